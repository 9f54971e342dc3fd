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
    HasAll,
    Height,
    Is,
    OneTower,
    Related,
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


def is_ruled_out(condition: Condition, deck: str) -> bool:
    """Whether it plainly asks for other bricks than the deck's, or for a brick outside the one tower."""
    if isinstance(condition, AllOf):
        return any(is_ruled_out(part, deck) for part in condition.parts)
    if not isinstance(condition, Total | Count):
        return False
    amount, colors = condition.amount, condition.bricks.colors or COLORS
    is_plain, pairs = condition.bricks == Bricks(condition.bricks.colors), len(set(colors) - {"grey"})
    greys = int(deck == "pink" and "grey" in colors)
    counts = range((pairs * (1 if deck == "pink" else 2) + greys) * is_plain, 2 * pairs + greys + 1)
    if isinstance(condition, Total):
        return not any(amount.allows(count, count) for count in counts)
    traits = condition.trait.traits if isinstance(condition.trait, HasAll) else (condition.trait,)
    is_loose = not condition.negated and Related("touches", NO) in traits
    return (is_loose or counts[-1] == 0) and not amount.allows(0, counts[0])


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
