"""The solver on other tables, under the house rule, and with other bricks."""

import random

import numpy as np
import pytest
from builders import named

import turmbau
from turmbau import InputError, Scene, Table, check, hint, load_deck, simulate, using_set
from turmbau.base.own_set import own_set
from turmbau.base.sizes import ASSUMED
from turmbau.cards.conditions import Not
from turmbau.cards.meaning import evaluate
from turmbau.geometry.boxes import Boxes
from turmbau.geometry.facts import find_facts
from turmbau.geometry.loading import require_clear
from turmbau.geometry.orientation import ORIENTATIONS
from turmbau.judge import stayed
from turmbau.scene.colors import COLORS
from turmbau.scene.model import BARE_TABLE
from turmbau.solver.bricks import BrickForm
from turmbau.solver.library import shelf, shelves
from turmbau.solver.proof import Prover
from turmbau.solver.refitting import refitted
from turmbau.solver.setting import USUAL, Setting
from turmbau.solver.spots import extended, find_spots, shape_of

PATIENT = 120
LEANING_HAND = ["A4", "A15", "A21", "A30", "A33"]
EIGHT = [color for color in COLORS[:4] for _ in range(2)]


def with_bricks(width_mm, length_mm, grazing_touches=False):
    sizes = own_set({"brick_width_mm": width_mm, "brick_length_mm": length_mm}, ASSUMED)
    return Setting(sizes, BARE_TABLE, grazing_touches)


def touched(masks, pieces):
    return [tuple(sorted(other.id for at, other in enumerate(pieces) if mask >> at & 1)) for mask in masks.tolist()]


@pytest.mark.slow
@pytest.mark.parametrize("table", [Table(friction=0.2), Table(tilt_deg=8, downhill_deg=30)], ids=["slippery", "tilted"])
def test_a_tower_stands_on_the_table_that_it_is_for(table):
    hand = ["G27", "G39", "G1", "G20"]
    for_wood = turmbau.solve(hand, seconds=PATIENT).scene
    assert not check(Scene(for_wood.pieces, table=table)).stands
    scene = turmbau.solve(hand, table=table, seconds=PATIENT).scene
    report = check(scene, hand, deck="green")
    assert scene.table == table and report.ok and report.tilt_margin_deg >= 1
    assert stayed(scene, simulate(scene, 0.5, holding=False).scene)


def test_a_scene_gives_its_table_and_nothing_else_is_a_table():
    scene = Scene([named("red-1", (0, 0, 25))], friction=0.3, bounce=0.1, table=Table(friction=0.9))
    assert turmbau.solve(["A4"], table=scene, seconds=PATIENT).scene.with_pieces(()) == scene.with_pieces(())
    with pytest.raises(InputError, match="Table"):
        turmbau.solve(["A4"], table="cloth")


@pytest.mark.slow
def test_the_house_rule_is_the_one_by_which_a_tower_is_found():
    hand = ["G20", "G11", "A21", "G1", "G7"]
    assert not check(turmbau.solve(hand, seconds=PATIENT).scene, hand, grazing_touches=True).ok
    scene = turmbau.solve(hand, grazing_touches=True, seconds=PATIENT).scene
    assert check(scene, hand, grazing_touches=True).ok
    assert not hint(scene, hand, grazing_touches=True).changes


def test_what_a_tower_meets_under_the_house_rule_is_never_proved_impossible():
    cards = [card.condition for card in load_deck("green").cards]
    with Prover("green", ASSUMED) as prover:
        for shape in range(0, 40_000, 2000):
            facts = find_facts(shelf(8).tower(shape, random.Random(shape).sample(EIGHT, 8)), grazing_touches=True)
            assert not prover.refutes([each if evaluate(each, facts).holds else Not(each) for each in cards])


@pytest.mark.slow
@pytest.mark.parametrize("length_mm", [30, 48, 60])
def test_the_rulebooks_hand_is_built_with_bricks_of_other_proportions(length_mm):
    with using_set(brick_width_mm=20, brick_length_mm=length_mm):
        scene = turmbau.solve(LEANING_HAND, seconds=PATIENT).scene
    assert {piece.size_mm for piece in scene.pieces} == {(20, 20, length_mm)}
    assert check(scene, LEANING_HAND, deck="green").ok


@pytest.mark.slow
@pytest.mark.parametrize(("width_mm", "length_mm", "challenge"), [(25, 37.5, 14), (35, 70, 11)])
def test_short_bricks_and_wide_ones_bridge_the_foundations(width_mm, length_mm, challenge):
    with using_set(brick_width_mm=width_mm, brick_length_mm=length_mm):
        scene = turmbau.solve(["A4"], challenge=challenge, seconds=PATIENT).scene
    assert check(scene, ["A4"], deck="green", challenge=challenge).ok


def test_bricks_that_were_flush_with_the_ends_of_a_beam_stay_so():
    crank, poses = np.array([[(-12.5, 0, 25), (12.5, 0, 100), (0, 0, 62.5)]]), np.array([[0, 0, 1]])
    moved = refitted(crank, poses, USUAL.form, BrickForm(25, 80), pinned=np.array([False]))[0]
    assert moved == pytest.approx(np.array([(-12.5, 0, 40), (42.5, 0, 145), (15, 0, 92.5)]), abs=1e-4)


@pytest.mark.slow
@pytest.mark.parametrize(
    "setting", [with_bricks(25, 50, True), with_bricks(20, 60), with_bricks(25, 37.5, True), with_bricks(25, 25)]
)
def test_fitted_shapes_and_spots_are_what_the_judge_sees(setting):
    content = next(shelves(8, setting))
    for shape in random.Random(0).sample(range(len(content.shapes)), 40):
        pieces, told = content.tower(shape, EIGHT, setting), content.shapes[shape]
        require_clear(pieces)
        facts = find_facts(pieces, setting.grazing_touches)
        seen = facts.pieces.values()
        assert facts.connected and facts.symmetric >= told.symmetric[0]
        assert touched(told.touches[:, 0], pieces) == [each.touches for each in seen]
        assert touched(told.rests_on[:, 0], pieces) == [tuple(ids) for ids in facts.supports.values()]
        assert [ORIENTATIONS[kind] for kind in told.orientations[:, 0]] == [each.orientation for each in seen]
        assert told.on_floor[:, 0].tolist() == [each.on_floor for each in seen]

    spots = find_spots(Boxes.of(pieces), setting, np.random.default_rng(0), 80)
    for index, masks in enumerate(extended(shape_of(pieces, setting), spots).touches.T):
        more = [*pieces, spots.brick(index, "grey-1", "grey")]
        seen = find_facts(more, setting.grazing_touches).pieces.values()
        assert touched(masks, more) == [each.touches for each in seen]
