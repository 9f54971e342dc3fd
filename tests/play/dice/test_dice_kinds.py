"""Würfelturm with each kind of dice."""

import math
import random
from collections import Counter

import pytest
from builders import STORED
from scipy.stats import chisquare

from turmbau import InputError, die, new_game, study
from turmbau.base.own_set import own_set
from turmbau.base.processes import AtOnce
from turmbau.base.sizes import ASSUMED, DIE_STYLES
from turmbau.games.saving import Recorder, resume, save_game
from turmbau.games.starting import make_setup, rematch, start_game
from turmbau.geometry.placing import lowered
from turmbau.physics.episode import replay
from turmbau.physics.statics import static_verdict
from turmbau.play.dice import Steadiness
from turmbau.play.dice.column import is_readable
from turmbau.play.throwing import toss
from turmbau.presentation.choices import Choices, choices_of
from turmbau.scene.flats import flat_of_die
from turmbau.scene.model import BARE_TABLE
from turmbau.scene.rotations import X, Y, then, turn
from turmbau.scene.samples import dice_at, joint_margins_mm, random_walk
from turmbau.studies.figures import select

each_kind = pytest.mark.parametrize("style", DIE_STYLES)
each_new_kind = pytest.mark.parametrize("style", DIE_STYLES[1:])


def has_style(piece, style):
    return piece.solid is die("like", (0, 0, 8), style=style).solid


def test_the_flats_are_a_square_and_a_disc():
    assert flat_of_die(own_set("die_edge_radius_mm=2", ASSUMED)).area_mm2 == pytest.approx(12**2)
    disc = flat_of_die(ASSUMED.with_dice("cut_corners"))
    ball_mm = die("d", (0, 0, 8), style="cut_corners").solid.radius_mm
    assert disc.area_mm2 == pytest.approx(math.pi * (ball_mm**2 - 8**2), rel=0.01)


@pytest.mark.slow
@each_new_kind
def test_the_closed_form_of_a_column_agrees_with_statics(style):
    rng, sizes, verdicts = random.Random(1), own_set({"die_style": style, "die_edge_mm": 20}, ASSUMED), []
    while len(verdicts) < 16:
        places = random_walk(rng, rng.randint(2, 6), 5)
        if 0.05 < abs(margin_mm := min(joint_margins_mm(places, sizes=sizes))) < 1:
            verdicts.append(static_verdict(dice_at(places, sizes=sizes)) is True)
            assert verdicts[-1] == (margin_mm > 0)
    assert set(verdicts) == {True, False}


@each_kind
def test_only_a_die_on_a_flat_is_read(style):
    def lying(rotation):
        return lowered(die("d", (100, 0, 0), rotation, style=style), [], 0)

    assert is_readable(lying(turn(X, 90)))
    assert not any(map(is_readable, map(lying, (turn(X, 10), turn(X, 45), then(turn(X, 45), turn(Y, 35.26))))))


@pytest.mark.slow
@pytest.mark.parametrize(("style", "count"), [("rounded", 60), ("cut_corners", 18)])
def test_throws_are_fair_and_seldom_cocked(style, count, engine):
    """benchmarks/dice_kinds.py throws 6,000."""
    sizes, seeds = ASSUMED.with_dice(style), range(count // 6)
    handfuls = (toss(random.Random(seed), "Ada", "abcdef", (150, 0, 0), 90, [], sizes=sizes) for seed in seeds)
    dice = [piece for throws in handfuls for piece in replay(BARE_TABLE, throws, engine=engine).world.scene.pieces]
    faces = Counter(piece.face_up for piece in dice if is_readable(piece))
    assert faces.total() >= count - 2 and chisquare([faces[face] for face in range(1, 7)]).pvalue > 0.001


@pytest.mark.slow
@each_new_kind
def test_the_kind_stays_through_a_save_and_into_a_rematch(style, tmp_path):
    setup = make_setup("dice", {"bots": 6, "seed": 3, "dice": style, "hand": "steady"})
    recorder = Recorder(start_game(setup, AtOnce()))
    while not (recorder.follow() and len(recorder.game.state.tower) > 1):
        recorder.game.tick()
    save_game(recorder.saved, tmp_path / "game.json")
    game = resume(tmp_path / "game.json", AtOnce()).game
    game.advance(until=lambda view: len(view.tower) > 2)
    view = game.view(None)
    assert len(view.tower) > 2 and all(has_style(piece, style) for piece in view.table.scene.pieces)
    assert rematch(game).sizes.die_style == style


@pytest.mark.parametrize(("version", "style"), [(1, "casino"), (5, "casino"), (6, "rounded")])
def test_a_stored_game_has_the_dice_that_it_was_played_with(version, style):
    view = resume(STORED / f"dice-game-{version}.json", AtOnce()).game.view(None)
    assert view.sizes.die_style == style and all(has_style(piece, style) for piece in view.tower)


def test_dice_that_stray_are_thrown_farther_from_the_tower():
    views = (new_game("dice", ["Ada", "Ben"], dice=style).view(0) for style in DIE_STYLES)
    sharp, rounded, cut = (view["safe_throw_mm"][0] for view in views)
    assert sharp == 150 < rounded < 160 and cut >= 200


def test_the_option_overrides_the_set_and_keeps_its_radius():
    def sizes(**options):
        found = new_game("dice", ["Ada", "Ben"], **options).view(0)["sizes"]
        return found["die_style"], found["die_edge_radius_mm"]

    assert sizes(set={"die_edge_radius_mm": 2}) == ("rounded", 2)
    assert sizes(set={"die_edge_radius_mm": 2}, dice="Casino") == ("casino", 2)
    assert sizes(set={"die_style": "cut_corners"}, dice="rounded") == ("rounded", 1.5)


@pytest.mark.parametrize(
    ("game", "dice", "told"),
    [("dice", "round", "rounded"), ("dice", 21, "casino"), ("bricks", "rounded", "Würfelturm")],
)
def test_a_kind_that_is_not_there_is_refused(game, dice, told):
    with pytest.raises(InputError, match=told):
        new_game(game, ["Ada", "Ben"], dice=dice)


def test_the_choices_begin_with_the_sets_dice():
    choices, seats = (
        Choices(game="dice", sizes=own_set("die_edge_radius_mm=2", ASSUMED)),
        make_setup("dice", {"bots": 2}).seats,
    )
    assert [field.value for field in choices.fields if field.name == "dice"] == ["rounded"]
    setup = choices.choose("dice", "cut_corners").setup(seats)
    assert setup.sizes.die_style == choices_of(setup).dice == "cut_corners"


def test_whose_towers_of_rounded_dice_get_as_high_has_the_steadier_hand():
    sharp, rounded = (Steadiness.falling_at(9, own_set({"die_edge_radius_mm": mm}, ASSUMED)) for mm in (0, 2))
    assert rounded.sway_mm == pytest.approx(sharp.sway_mm * 12 / 16, abs=0.01)


@pytest.mark.slow
def test_the_study_finds_the_highest_columns_with_sharp_dice():
    result = study("dice-kinds", hand="shaky", trials=30, sample=1)
    sharp, *others = select(result.figures, "height")
    assert sharp.where["die_style"] == "casino" and len(others) == 2
    assert all(each.value < sharp.value for each in others)
    assert has_style(result.scene(31).pieces[0], "rounded")


def test_any_study_can_sweep_the_kind_or_the_radius():
    for entry in ("die_style=casino,rounded", "die_edge_radius_mm=0,1.5"):
        result = study("dice-height", error_mm=1, release_mm_s=0, friction=0.5, trials=1, sample=0, set=entry)
        assert has_style(result.scene(1).pieces[0], "casino") and has_style(result.scene(2).pieces[0], "rounded")
