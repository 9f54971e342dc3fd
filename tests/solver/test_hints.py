"""Following hints, with nothing remembered from one to the next."""

import random
from itertools import count

import msgspec
import pytest
from builders import named

from turmbau import Scene, Table, check, hint, load_deck
from turmbau.cards.decks import draw_cards
from turmbau.scene import samples
from turmbau.scene.rotations import LYING
from turmbau.solver import hints
from turmbau.solver.hints import describe
from turmbau.solver.rebuilding import Change
from turmbau.studies.random_towers import random_tower

pytestmark = pytest.mark.slow

ONCE_ENDLESS = [["G12", "G32", "G39", "A21", "G1"], ["A21", "G10", "G19", "G36", "G37"]]


def follow(scene, hand, seconds=(4.5,), **rules):
    """The changes that were made. Each tower is judged on the scene's table, and goes on with its bricks shuffled."""
    made, rng = [], random.Random(0)
    while changes := hint(scene, hand, seconds=rng.choice(seconds), **rules).changes:
        made.append(changes[0])
        report = check(scene.with_pieces(rng.sample(changes[0].after, len(changes[0].after))))
        assert report.stands and len(made) <= 20
        scene = report.scene
    assert check(scene, hand, **{"deck": "green"} | rules).ok
    return made


@pytest.mark.parametrize("hand", ONCE_ENDLESS, ids="-".join)
def test_from_a_bare_table_hints_only_add(hand):
    made = follow(Scene(), hand)
    assert {change.kind for change in made} == {"add"} and sum(len(change.bricks) for change in made) == 8


@pytest.mark.long
@pytest.mark.parametrize(("seed", "deck", "bricks"), [(0, "green", 8), (1, "pink", 4)])
def test_hints_end_in_a_tower_however_much_each_may_search(seed, deck, bricks):
    hand = draw_cards(load_deck(deck), 12, random.Random(seed))
    assert follow(Scene(random_tower(seed, deck)[:bricks]), hand, seconds=(0, 0.3, 1), deck=deck)


def test_the_clock_has_no_say(monkeypatch):
    scene, hand = Scene(random_tower(3, "green")), ["A1", "A5", "A33"]
    usual = hint(scene, hand).changes
    monkeypatch.setattr("time.monotonic", count(step=1000).__next__)
    hints._goal.cache_clear()
    assert hint(scene, hand).changes == usual


@pytest.mark.long
def test_a_tower_that_would_slip_is_not_hinted_at_on_a_slippery_table():
    scene = Scene(random_tower(5, "green")[:1], table=Table(friction=0.2))
    assert follow(scene, ["G27", "G39", "G1", "G20"], seconds=(0.5,))


def test_a_hint_adds_bricks_like_those_on_the_table():
    long_brick = msgspec.structs.replace(named("red-1", (100, 0, 30)), size_mm=(20, 20, 60))
    assert {piece.size_mm for piece in hint(Scene([long_brick]), ["A4"]).solution.scene.pieces} == {(20, 20, 60)}


def test_starting_afresh_takes_bricks_off_so_that_the_rest_stands():
    scene = samples.buttressed_tower()
    clearing = hint(scene, ["A1", "A5"], seconds=0).changes[0]
    assert clearing.kind == "remove" and len(clearing.bricks) == 8
    for taken in range(1, 8):
        assert check(Scene([scene.piece(id) for id in clearing.bricks[taken:]])).stands


def test_a_step_for_two_hands_is_one_change():
    made = follow(Scene(), ["G29"], challenge=13)
    assert any(len(change.bricks) == 2 for change in made)


def test_a_step_for_two_hands_is_told_in_its_order():
    pieces = (named("red-1", (0, 0, 25)), named("blue-1", (16, 0, 62.5), LYING), named("grey-1", (3.5, 0, 100)))
    assert str(describe(Change("add", ("blue-1", "grey-1"), pieces))) == (
        "Add blue-1 so that it is horizontal and touches red-1. Your second hand holds it until you place the next "
        "piece. Add grey-1 so that it is vertical and touches blue-1."
    )


@pytest.mark.parametrize("placed", [0, 3])
def test_where_placed_bricks_stay_hints_only_add(placed):
    hand = draw_cards(load_deck("green"), 8, random.Random(2))
    made = follow(Scene(random_tower(2, "green")[:placed]), hand, challenge=8)
    assert {change.kind for change in made} == {"add"}


def test_a_tower_that_only_a_forbidden_move_would_mend_gets_no_change_and_the_reason():
    scene, hand = Scene([named("red-1", (0, 0, 25))]), ["No red brick touches the floor."]
    assert any(change.kind != "add" for change in hint(scene, hand, seconds=0.3).changes)
    stuck = hint(scene, hand, challenge=8, seconds=0.3)
    assert (stuck.changes, stuck.solution.status, stuck.solution.scene) == ((), "unknown", None)
    assert stuck.text == stuck.solution.advice and stuck.text.startswith("Placed bricks must stay")
