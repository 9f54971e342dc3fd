import pytest
from builders import named

from turmbau import InputError, Scene, check, die
from turmbau.cards.conditions import (
    BOTH,
    EVERY,
    SOME,
    AllOf,
    Amount,
    AnyOf,
    Bricks,
    Compare,
    Count,
    Height,
    Is,
    Not,
    Related,
    Symmetric,
    TouchesColors,
    TouchesOwnColor,
)
from turmbau.scene import samples
from turmbau.scene.rotations import LYING

GATE, TOWER = samples.gate(), samples.buttressed_tower()
RED, BLUE, YELLOW, PURPLE = (Bricks((color,)) for color in ("red", "blue", "yellow", "purple"))


def row(*ids):
    return Scene([named(id, (25 * place, 0, 25)) for place, id in enumerate(ids)])


def stack(*ids):
    return Scene([named(id, (0, 0, 12.5 + 25 * level), LYING) for level, id in enumerate(ids)])


CROSS = Scene([*row("red-1", "grey-1", "red-2").pieces, named("blue-1", (25, 25, 25)), named("blue-2", (25, 0, 75))])


def verdict(condition, scene):
    return check(scene, [condition], static=True).cards[0]


@pytest.mark.parametrize(
    ("id", "met_by", "meeting", "broken_by", "breaking"),
    [
        ("A1", row("purple-1", "red-1", "purple-2"), ["red-1"], row("purple-1", "red-1"), ["red-1"]),
        ("A4", GATE, ["red-1"], row("blue-1", "red-1", "blue-2"), ["red-1"]),
        ("A5", row("yellow-1", "blue-1", "red-1"), ["yellow-1"], GATE, ["yellow-1"]),
        ("A15", stack("red-1", "red-2", "blue-1"), ["blue-1", "red-1", "red-2"], GATE, ["blue-1", "red-1"]),
        ("A21", TOWER, ["red-2", "yellow-2"], samples.lean(), ["blue-1"]),
        ("A30", TOWER, ["blue-1", "blue-2"], GATE, ["blue-1"]),
        ("A33", row("purple-1", "red-1"), ["purple-1", "red-1"], row("purple-1", "blue-1"), ["blue-1"]),
        ("B2", CROSS, ["grey-1"], GATE, ["blue-1", "red-1"]),
        ("B4", stack("red-1", "purple-1", "blue-1"), ["purple-1"], stack("red-1", "purple-1"), ["purple-1"]),
        ("B48", row("red-1", "blue-1"), ["red-1"], GATE, ["red-1"]),
    ],
)
def test_the_known_cards(id, met_by, meeting, broken_by, breaking):
    met, broken = verdict(id, met_by), verdict(id, broken_by)
    assert (met.holds, list(met.meeting), met.breaking) == (True, meeting, ())
    assert (broken.holds, list(broken.breaking)) == (False, breaking)
    assert meeting[0] in met.why and breaking[0] in broken.why


def test_every_and_no_hold_of_nothing_but_both_needs_two():
    assert verdict(Count(EVERY, PURPLE, Related("touches", SOME, RED)), GATE).holds
    assert verdict("A30", row("red-1")).holds
    assert "needs two" in verdict(Count(BOTH, RED, Is(Bricks(level="bottom"))), GATE).why


@pytest.mark.parametrize(
    ("condition", "holds"),
    [
        (Count(EVERY, YELLOW, Related("higher", EVERY, RED)), True),
        (Count(SOME, RED, Related("lower", SOME, BLUE)), False),
        (Count(SOME, YELLOW, TouchesColors(Amount("exactly", 2))), True),
        (Count(SOME, Bricks(), TouchesOwnColor()), False),
        (Compare(Bricks(orientations=("vertical",)), "more", Bricks(orientations=("horizontal",))), True),
        (Height("exactly", 76), True),
        (Height("over", 75), False),
        (AllOf((Symmetric(), Height("at_least", 100))), False),
        (AnyOf((Symmetric(), Height("at_least", 100))), True),
        (Not(Symmetric()), False),
    ],
)
def test_conditions_compose(condition, holds):
    assert verdict(condition, GATE).holds is holds


def test_dice_are_not_bricks():
    scene = Scene([*row("blue-1", "red-1").pieces, die("d", (25, 0, 58))])
    assert verdict("A4", scene).holds
    assert verdict("A33", scene).breaking == ("blue-1",)


def test_the_decks_brick_rules():
    five = row("yellow-1", "purple-1", "red-1", "blue-1", "grey-1")
    assert check(TOWER, deck="green").ok and not check(TOWER, deck="pink").ok
    assert check(five, deck="pink").ok and not check(five, deck="green").ok
    assert (
        "do not form one tower"
        in check(Scene([*TOWER.pieces, named("grey-1", (200, 0, 25))]), deck="pink").brick_rule.why
    )
    with pytest.raises(InputError, match="did you mean 'green'"):
        check(TOWER, deck="gren")
