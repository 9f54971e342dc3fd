"""The cards."""

from dataclasses import dataclass

from turmbau.cards.conditions import BOTH, EVERY, NO, SOME, Amount, Bricks, Condition, Count, Is, Related
from turmbau.errors import unknown


@dataclass(frozen=True)
class Card:
    id: str
    text: str
    condition: Condition

    @property
    def label(self) -> str:
        return f"{self.id}: {self.text}" if self.id else self.text


_ANY, _RED, _PURPLE = Bricks(), Bricks(("red",)), Bricks(("purple",))
_HORIZONTAL = Bricks(orientations=("horizontal",))

KNOWN_CARDS = (
    Card(
        "A1",
        "At least 1 red brick touches both purple bricks.",
        Count(SOME, _RED, Related("touches", BOTH, _PURPLE)),
    ),
    Card(
        "A4",
        "At least 1 red brick touches exactly 1 brick.",
        Count(SOME, _RED, Related("touches", Amount("exactly", 1))),
    ),
    Card(
        "A5",
        "No yellow brick touches a red brick.",
        Count(NO, Bricks(("yellow",)), Related("touches", SOME, _RED)),
    ),
    Card("A15", "At least 3 bricks are horizontal.", Count(Amount("at_least", 3), _ANY, Is(_HORIZONTAL))),
    Card(
        "A21",
        "At least 2 bricks are tilted.",
        Count(Amount("at_least", 2), _ANY, Is(Bricks(orientations=("tilted",)))),
    ),
    Card("A30", "No blue brick touches the floor.", Count(NO, Bricks(("blue",)), Is(Bricks(level="bottom")))),
    Card(
        "A33",
        "Every topmost brick is purple or red.",
        Count(EVERY, Bricks(level="topmost"), Is(Bricks(("purple", "red")))),
    ),
    Card(
        "B2",
        "At least 1 vertical brick touches exactly 4 bricks.",
        Count(SOME, Bricks(orientations=("vertical",)), Related("touches", Amount("exactly", 4))),
    ),
    Card(
        "B4",
        "At least 1 purple brick touches at least 2 horizontal bricks.",
        Count(SOME, _PURPLE, Related("touches", Amount("at_least", 2), _HORIZONTAL)),
    ),
    Card(
        "B48",
        "No red brick touches a horizontal brick.",
        Count(NO, _RED, Related("touches", SOME, _HORIZONTAL)),
    ),
)


def card(name: str) -> Card:
    """The card with this id."""
    for known in KNOWN_CARDS:
        if known.id == name.replace(" ", "").upper():
            return known
    raise unknown("card", name, (known.id for known in KNOWN_CARDS))
