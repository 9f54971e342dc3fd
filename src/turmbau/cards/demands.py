"""What a game asks of a tower besides the cards: the deck's bricks and the bonuses."""

from turmbau.base.errors import unknown
from turmbau.base.sizes import Sizes
from turmbau.cards.conditions import (
    NO,
    SOME,
    AllOf,
    Amount,
    AnyOf,
    Bound,
    Bricks,
    Condition,
    Count,
    Height,
    Is,
    OneTower,
    Total,
)
from turmbau.scene.colors import COLORS

_PAIRED = [Bricks((color,)) for color in COLORS if color != "grey"]
_GREY = Bricks(("grey",))
BOTTOM = Bricks(level="bottom")

BRICK_RULES: dict[str, Condition] = {
    "green": AllOf((*(Total(Amount("exactly", 2), pair) for pair in _PAIRED), Total(NO, _GREY), OneTower())),
    "pink": AllOf(
        (
            *(Total(amount, pair) for pair in _PAIRED for amount in (SOME, Amount("at_most", 2))),
            Total(Amount("exactly", 1), _GREY),
            OneTower(),
        )
    ),
}


def brick_rule(deck: str) -> Condition:
    """One tower: of all eight bricks (green), or with each of the five colours (pink)."""
    if deck not in BRICK_RULES:
        raise unknown("deck", deck, BRICK_RULES)
    return BRICK_RULES[deck]


def on_floor(bound: Bound, number: int) -> Condition:
    return Count(Amount(bound, number), Bricks(), Is(BOTTOM))


def bonus_tiers(sizes: Sizes) -> tuple[tuple[int, Condition], ...]:
    """Each number of bonus points, highest first, with what earns at least that many."""
    high, higher = (Height("over", side) for side in sizes.box_sides_mm)
    narrow = on_floor("at_most", 2)
    return (
        (5, AllOf((higher, narrow))),
        (3, AnyOf((higher, AllOf((high, narrow))))),
        (2, AnyOf((higher, narrow))),
        (1, AnyOf((high, narrow))),
        (0, AllOf(())),
    )
