"""What a game asks of a tower besides the cards."""

from turmbau.cards.conditions import NO, SOME, AllOf, Amount, Bricks, Condition, OneTower, Total
from turmbau.errors import unknown
from turmbau.scene.pieces import COLORS

_PAIRED = [Bricks((color,)) for color in COLORS if color != "grey"]
_GREY = Bricks(("grey",))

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
    if (name := deck.strip().lower()) not in BRICK_RULES:
        raise unknown("deck", deck, BRICK_RULES)
    return BRICK_RULES[name]
