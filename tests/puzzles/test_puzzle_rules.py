"""What does not count, and how an attempt begins and ends."""

import dataclasses

import pytest
from msgspec.structs import replace
from puzzle_shelf import puzzle, shifted, with_changed, without

import turmbau
from turmbau.base.errors import IllegalMove
from turmbau.base.processes import AtOnce
from turmbau.play.building import PlaceHeld, Redo, Steady, Take, Undo
from turmbau.play.sandbox import Sandbox
from turmbau.puzzles.goals import BearTilt
from turmbau.puzzles.judging import judge, shortfall
from turmbau.puzzles.playing import Attempt, Playing, judge_live
from turmbau.puzzles.trials import try_out
from turmbau.scene.model import BARE_TABLE, Sheet, Table
from turmbau.scene.rotations import Z, turn

BLOCKS = ("block-1", "block-2", "block-3", "block-4")


def with_another(scene, id, at_mm):
    return scene.with_pieces((*scene.pieces, replace(scene.piece(id).moved(at_mm), id="another")))


@pytest.mark.parametrize(
    ("name", "cheat", "why"),
    [
        ("edge", lambda scene: replace(scene, friction=2.0), "tilt and surface"),
        ("edge", lambda scene: replace(scene, table=Table(friction=2.0)), "tilt and surface"),
        ("edge", lambda scene: replace(scene, table=Table(tilt_deg=5, downhill_deg=180)), "tilt and surface"),
        ("edge", lambda scene: replace(scene, paper=Sheet(size_mm=(99, 99))), "tilt and surface"),
        ("edge", lambda scene: with_changed(scene, "block-1", center_of_mass_mm=(-9, 0, 0)), "not allow for block-1"),
        ("edge", lambda scene: with_changed(scene, "block-1", mass_g=31), "not allow for block-1"),
        ("edge", lambda scene: with_changed(scene, "block-1", friction=3), "not allow for block-1"),
        ("edge", lambda scene: with_changed(scene, "block-1", size_mm=(110, 30, 15)), "not allow for block-1"),
        ("edge", lambda scene: with_another(scene, "block-1", (-30, 0, 82.5)), "not allow for another"),
        ("edge", lambda scene: with_changed(scene, "block-1", velocity_mm_s=(90, 0, 0)), "block-1 would fall"),
        ("edge", lambda scene: with_changed(scene, "block-1", rotation=turn(Z, 15)), "block-1 must not be turned"),
        ("edge", lambda scene: with_changed(scene, "ledge-1", size_mm=(300, 70, 60)), "it needs ledge-1"),
        ("edge", lambda scene: with_changed(scene, "ledge-1", supply=True), "it needs ledge-1"),
        ("edge", lambda scene: shifted(scene, ["block-1"], x=200, z=-60), "block-1 must not touch the table"),
        ("edge", lambda scene: shifted(scene, ["block-1"], x=200), "block-1 would fall"),
        ("edge", lambda scene: shifted(scene, ["block-1"], x=-40), "the first star is at 25 mm"),
        ("overhang-3", lambda s: with_another(without(s, *BLOCKS[1:]), "block-1", (-120, 32, 67.5)), "in one row"),
        ("bridge", lambda scene: shifted(scene, ["bank-1"], x=1), "bank-1 must stay in place"),
        ("bridge", lambda scene: without(scene, "block-4"), "not joined"),
        ("seesaw", lambda s: shifted(shifted(s, ["block-2"], x=55), ["block-3"], x=-110, z=30), "the marked space"),
        ("seesaw", lambda scene: without(scene, "block-2", "block-3"), "2 left in the stock"),
        ("arch", lambda s: s.with_pieces((*s.pieces, puzzle("arch").scene.piece("centring-1"))), "centring-1 must"),
        ("hollow-tower", lambda scene: without(scene, "weight-1"), "it needs weight-1"),
        ("hollow-tower", lambda scene: shifted(scene, ["block-6"], x=-5), "block-6 must stay in place"),
        ("low-centre", lambda scene: shifted(scene, ["block-4"], x=90, z=-120), "only 120 mm high"),
        ("cards", lambda scene: shifted(scene, ["red-2"], x=90, z=-150), "floor"),
    ],
)
def test_a_cheat_earns_no_star(name, cheat, why):
    asked = puzzle(name)
    judgement = judge(asked, cheat(asked.solved))
    assert judgement.stars == 0 and why in str(shortfall(asked, judgement))


def test_what_changes_nothing_is_no_cheat():
    asked = puzzle("edge")
    painted = with_changed(asked.solved, "block-1", color="#00ff00")
    assert judge(asked, replace(painted, table=Table(downhill_deg=90, friction=painted.friction))).stars == 3


def test_a_table_that_cannot_be_judged_says_why():
    asked = puzzle("edge")
    assert "overlap" in judge_live(asked, shifted(asked.solved, ["block-1"], z=-5), False, None).obstacle.why


@pytest.fixture
def playing():
    return Playing(Sandbox(BARE_TABLE, AtOnce()))


def test_an_attempt_ends_and_resumes_with_its_document(playing):
    box, free = playing.box, playing.box.locked
    playing.begin(attempt := Attempt(puzzle("edge")))
    with pytest.raises(IllegalMove, match="must stay"):
        box.submit(Take("ledge-1"))
    steps = (Undo(), None), (Redo(), attempt), (BARE_TABLE, None), (Undo(), attempt)
    for step, expected in steps:
        box.open(step) if step is BARE_TABLE else box.submit(step)
        playing.follow()
        assert playing.attempt is expected and (box.locked == free) == (expected is None)
    playing.leave()
    assert (playing.attempt, box.locked, len(box.scene.pieces)) == (None, free, 1)


def test_the_stock_comes_to_hand_until_it_is_used_up(playing):
    box, asked, masses = playing.box, puzzle("seesaw"), []
    playing.begin(attempt := Attempt(asked))
    playing.hand_out(asked)
    for piece, setting in zip(asked.solution.pieces, (PlaceHeld, Steady, PlaceHeld), strict=True):
        playing.supply_the_hand(asked)
        masses.append((box.hand.held.mass_g, sum(playing.left(asked)), bool(playing.why_it_waits)))
        box.submit(setting(piece.position_mm))
        box.finish()
    playing.supply_the_hand(asked)
    assert masses == [(120, 3, False), (80, 2, False), (40, 1, True)] and not box.hand.held
    with pytest.raises(IllegalMove, match="no such piece is left"):
        playing.sample(asked, 0)
    assert box.build_is_unsaved and playing.note(attempt, box.scene, judge(asked, box.scene))
    playing.keep(box.scene)
    assert not box.build_is_unsaved


def test_neither_a_draft_nor_the_shown_solution_counts(playing):
    asked = puzzle("edge")
    judgement = judge(asked, asked.solved)
    for attempt, scene in (
        (Attempt(asked, counts=False), asked.solved),
        (Attempt(asked), replace(asked.solved, draft=True)),
    ):
        playing.begin(attempt, scene)
        assert playing.note(attempt, scene, judgement) is None and playing.bests.of(asked) is None


def test_a_tilt_comes_on_top_of_the_tables_own_in_the_test_as_in_statics():
    post = turmbau.block("post", (20, 20, 80), 100, (0, 0, 40))  # it tips at 14.04°
    report = turmbau.check(turmbau.Scene([post], table=Table(tilt_deg=8)))
    for standing in (report, dataclasses.replace(report, tilt_margin_deg=None)):
        assert try_out(BearTilt(tilt_deg=4), standing, None).verdict.holds
        verdict, film = try_out(BearTilt(tilt_deg=9), standing, None)
        assert not verdict.holds and film[-1].scene.piece("post").position_mm[2] < 20
