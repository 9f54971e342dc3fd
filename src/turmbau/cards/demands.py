"""What a game asks of a tower besides the cards: the deck's bricks and the bonuses."""

from turmbau.base.errors import unknown
from turmbau.base.sizes import Sizes
from turmbau.cards import formulas
from turmbau.cards.conditions import (
    NO,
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
    Related,
    Total,
)
from turmbau.scene.colors import COLORS, Color

BOTTOM = Bricks(level="bottom")
STOCK: dict[str, dict[Color, tuple[int, int]]] = {
    "green": {color: (0, 0) if color == "grey" else (2, 2) for color in COLORS},
    "pink": {color: (1, 1) if color == "grey" else (1, 2) for color in COLORS},
}
"""For each deck, the fewest and the most bricks of each colour that a tower may have."""
_LOOSE = formulas.lower(Related("touches", NO))


def _one_tower_of(stock: dict[Color, tuple[int, int]]) -> Condition:
    totals: list[Condition] = []
    for color, (fewest, most) in stock.items():
        amounts = [Amount("exactly", most)] if fewest == most else [Amount("at_least", fewest), Amount("at_most", most)]
        totals += [Total(amount, Bricks((color,))) for amount in amounts]
    return AllOf((*totals, OneTower()))


BRICK_RULES = {deck: _one_tower_of(stock) for deck, stock in STOCK.items()}


def brick_rule(deck: str) -> Condition:
    """One tower: of all eight bricks (green), or with each of the five colours (pink)."""
    if deck not in BRICK_RULES:
        raise unknown("deck", deck, BRICK_RULES)
    return BRICK_RULES[deck]


def is_ruled_out(formula: formulas.Formula, deck: str) -> bool:
    """Whether it plainly asks for other bricks than the deck's, or for a brick outside the one tower."""
    if isinstance(formula, formulas.And):
        return any(is_ruled_out(part, deck) for part in formula.parts)
    if not isinstance(formula, formulas.Count) or formula.per_color:
        return False
    amount, bricks, trait = formula.amount, formula.among.called, formula.having
    limits = [STOCK[deck][color] for color in bricks.colors or COLORS]
    fewest = sum(low for low, _ in limits) if bricks == Bricks(bricks.colors) else 0
    most = sum(high for _, high in limits)
    if trait is None:
        return not any(amount.allows(count, count) for count in range(fewest, most + 1))
    is_loose = _LOOSE in (trait.parts if type(trait) is formulas.And else [trait])
    return (is_loose or most == 0) and not amount.allows(0, fewest)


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
