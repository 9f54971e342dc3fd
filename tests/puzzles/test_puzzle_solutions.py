"""Each puzzle can be solved by hand, and its figures are what theory gives."""

import math
from itertools import combinations, permutations, product

import pytest
from msgspec.structs import replace
from puzzle_shelf import FILES, puzzle, shifted, without

from turmbau.base.processes import AtOnce
from turmbau.physics.statics import static_verdict
from turmbau.play.building import PlaceHeld, Stow, Take
from turmbau.play.sandbox import Sandbox
from turmbau.puzzles import scenery
from turmbau.puzzles.judging import flaw_of, judge
from turmbau.puzzles.playing import Attempt, Playing
from turmbau.scene.model import BARE_TABLE
from turmbau.scene.rotations import Y, turn

DRAFTED = {"seesaw", "counterweight", "bridge", "cards", "overhang-4", "overhang-10"}


@pytest.mark.parametrize("name", FILES)
def test_the_solution_earns_three_stars_in_the_sandbox(name):
    asked, playing = puzzle(name), Playing(box := Sandbox(BARE_TABLE, AtOnce()))
    playing.begin(attempt := Attempt(asked))
    if name in DRAFTED:
        box.begin_draft()
    for piece in asked.solution.pieces:
        box.take_new(playing.sample(asked, asked.entry_of(piece)))
        box.submit(PlaceHeld(piece.position_mm, piece.rotation))
        box.finish()
    for id in reversed(asked.solution.remove):
        box.submit(Take(id))
        box.submit(Stow())
        box.finish()
    box.end_draft()
    judgement = judge(asked, box.finish())
    assert (judgement.obstacle, judgement.stars) == (None, 3)
    assert playing.note(attempt, box.scene, judgement) == (True, True)
    if asked.score and asked.score.best_known:
        assert judgement.score == pytest.approx(asked.score.best_known, rel=0.003)
        assert not asked.score.beats(judgement.score, asked.score.best_known)


def test_they_are_sound_in_both_languages_and_get_harder():
    puzzles = list(map(puzzle, FILES))
    assert len(puzzles) >= 12 and len({each.fingerprint for each in puzzles}) == len(puzzles)
    assert [each.difficulty for each in puzzles] == sorted(each.difficulty for each in puzzles)
    for each in puzzles:
        texts = (each.title, each.task, each.hint, each.lesson, *(entry.name for entry in each.stock))
        assert all(words.en and words.de for words in texts) and not flaw_of(each)
        camera, marks = scenery.camera(each, aspect=1.3), [at for at, _ in scenery.drawing(each).captions]
        seen = [camera.project(at, 1.3) for at in (*marks, *(piece.position_mm for piece in each.solved.pieces))]
        assert max(abs(share) for point in seen for share in point) < 0.9
        assert len(scenery.cover(each).pieces) >= len(each.scene.pieces) + sum(entry.count for entry in each.stock)


@pytest.mark.parametrize(
    ("name", "best_mm"),
    [
        ("edge", 50),
        ("counterweight", 200 - 100 * 40 / (40 + 160)),
        ("overhang-3", 100),
        ("overhang-4", 100 * (15 - 4 * math.sqrt(2)) / 8),
        ("overhang-10", 178.713),
    ],
)
def test_statics_refuses_an_overhang_beyond_the_best_known(name, best_mm):
    asked = puzzle(name)
    assert asked.score.best_known == pytest.approx(best_mm, abs=1e-3)
    ids = [piece.id for piece in asked.solution.pieces]
    outermost = max(asked.solution.pieces, key=lambda piece: piece.position_mm[0]).id
    for pushed in (ids, [outermost]):
        judgement = judge(asked, shifted(asked.solved, pushed, x=1.2))
        assert judgement.score > best_mm and not judgement.stars and "would fall" in judgement.obstacle.why


def test_the_staircase_of_three_has_its_harmonic_overhang():
    asked = puzzle("overhang-3")
    block, reaches = asked.stock[0].piece, (100 / 6, 100 / 6 + 25, 100 / 6 + 25 + 50)
    steps = [replace(block.moved((0.999 * mm - 50, 0, 67.5 + 15 * n)), id=f"b{n}") for n, mm in enumerate(reaches)]
    judgement = judge(asked, asked.scene.with_pieces((*asked.scene.pieces, *steps)))
    assert (judgement.score, judgement.stars) == (91.5, 3)


def test_only_the_heaviest_at_the_bottom_earns_three_stars():
    asked, stars = puzzle("low-centre"), {}
    for order in permutations(entry.piece for entry in asked.stock):
        column = [replace(piece.moved((0, 0, 20 + 40 * n)), id=f"b{n}") for n, piece in enumerate(order)]
        slopes = []
        for n, piece in enumerate(column):
            moment = sum(each.mass_g * (each.position_mm[2] - 40 * n) for each in column[n:])
            half_mm = 25 if n == 0 and piece.size_mm[0] == 50 else 20
            slopes.append(half_mm * sum(each.mass_g for each in column[n:]) / moment)
        judgement = judge(asked, asked.scene.with_pieces(column))
        assert judgement.score == pytest.approx(math.degrees(math.atan(min(slopes))), abs=0.15)
        stars[tuple(piece.mass_g for piece in order)] = judgement.stars
    assert [order for order, earned in stars.items() if earned == 3] == [(320, 80, 20, 10)]


@pytest.mark.slow
def test_no_more_can_be_taken_from_the_wall():
    asked = puzzle("wall")
    blocks, statues = asked.scene.pieces[:14], asked.scene.pieces[14:]

    def rests(upper, lower):
        return all(any(abs(a.position_mm[0] - b.position_mm[0]) < 40 for b in lower) for a in upper)

    rows = [blocks[:4], blocks[4:7], blocks[7:11], blocks[11:]]
    choices = ([kept for count in range(1, 5) for kept in combinations(row, count)] for row in rows)
    walls = (kept for kept in product(*choices) if sum(map(len, kept)) < len(blocks) - asked.score.best_known)
    hopeful = [sum(kept, statues) for kept in walls if all(map(rests, (*kept[1:], statues), kept))]
    assert len(hopeful) > 10 and {static_verdict(asked.scene.with_pieces(wall)) for wall in hopeful} == {False}


def column_on_end(asked, count):
    block = asked.stock[0].piece
    return asked.scene.with_pieces(
        replace(block.moved((0, 0, 40 + 80 * n), turn(Y, 90)), id=f"b{n}") for n in range(count)
    )


def test_a_tilt_fells_what_statics_says_it_does():
    asked = puzzle("tilt")
    assert judge(asked, column_on_end(asked, 1)).obstacle is None
    judgement = judge(asked, column_on_end(asked, 2))
    assert judgement.obstacle.why == f"it gives way at {math.degrees(math.atan(10 / 80)):.1f}°"
    assert max(piece.position_mm[2] for piece in judgement.film[-1].scene.pieces) < 50


def test_a_shake_fells_a_slender_column_whichever_way_it_faces():
    asked = puzzle("shake")
    along = column_on_end(asked, 3)
    across = along.with_pieces(piece.moved(piece.position_mm, (0.5, 0.5, -0.5, 0.5)) for piece in along.pieces)
    for column in (along, across):
        judgement = judge(asked, column)
        assert judgement.stands and judgement.score == 240 and not judgement.stars
        assert "b2" in judgement.obstacle.breaking and any(any(frame.offset_mm) for frame in judgement.film)


def test_a_bridge_that_bears_itself_need_not_bear_the_load():
    asked = puzzle("load")
    judgement = judge(asked, without(asked.solved, "block-3", "block-4"))
    assert judgement.stands and not judgement.stars and "weight-1" in judgement.obstacle.breaking
    assert judge(asked, asked.scene).lines[-1].verdict.why == "nothing is under the load"
    untested = judge(asked, asked.solved, testing=False)
    assert (untested.stars, untested.obstacle, untested.lines[-1].verdict, untested.film) == (0, None, None, ())
