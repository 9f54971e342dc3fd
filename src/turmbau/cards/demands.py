"""What a game asks of a tower besides the cards: the deck's bricks, the bonuses and the challenges."""

from dataclasses import dataclass
from functools import cache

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
    Related,
    Symmetric,
    Total,
)
from turmbau.errors import InputError, unknown
from turmbau.scene.pieces import COLORS
from turmbau.sizes import sizes

_PAIRED = [Bricks((color,)) for color in COLORS if color != "grey"]
_GREY = Bricks(("grey",))
_BOTTOM = Bricks(level="bottom")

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


def _on_floor(bound: Bound, number: int) -> Condition:
    return Count(Amount(bound, number), Bricks(), Is(_BOTTOM))


@cache
def bonus_tiers() -> tuple[tuple[int, Condition], ...]:
    """Each number of bonus points, highest first, with what earns at least that many."""
    high, higher = (Height("over", side) for side in sizes().box_sides_mm)
    narrow = _on_floor("at_most", 2)
    return (
        (5, AllOf((higher, narrow))),
        (3, AnyOf((higher, AllOf((high, narrow))))),
        (2, AnyOf((higher, narrow))),
        (1, AnyOf((high, narrow))),
        (0, AllOf(())),
    )


@dataclass(frozen=True)
class Challenge:
    """The geometric part of a challenge: what can be seen of it in the finished tower."""

    number: int
    name: str
    demands: tuple[Condition, ...] = ()
    foundations: int = 0
    """How many foundations it must bridge."""
    spare_brick: bool = False
    """Whether a floor brick that touches three others must be free to slide out, leaving the rest standing."""


SPARE_BRICK_NEIGHBOURS = 3


@cache
def challenges() -> tuple[Challenge, ...]:
    upright = sizes().brick_length_mm
    well_connected = Count(SOME, _BOTTOM, Related("touches", Amount("at_least", SPARE_BRICK_NEIGHBOURS)))
    return (
        Challenge(1, "Platzmangel", (_on_floor("at_most", 2),)),
        Challenge(2, "Zeitdruck"),
        Challenge(3, "Berufsgeheimnis"),
        Challenge(4, "Maßarbeit", (_on_floor("exactly", 2), Height("exactly", 4 * upright))),
        Challenge(5, "Pfusch am Bau", (_on_floor("at_most", 3), Total(Amount("at_least", 6)))),
        Challenge(6, "Wahre Kunst", (Symmetric(),)),
        Challenge(7, "Sparmaßnahmen", (_on_floor("at_most", 3), well_connected), spare_brick=True),
        Challenge(8, "Personalmangel"),
        Challenge(9, "Einstein", (_on_floor("exactly", 1),)),
        Challenge(10, "Blinder Erfolg"),
        Challenge(11, "Tower Bridge", (_on_floor("at_least", 2),), foundations=2),
        Challenge(12, "Umzug", (_on_floor("at_most", 4),)),
        Challenge(13, "Hohe Ansprüche", (Height("at_least", 5 * upright),)),
        Challenge(14, "Abwegiges Vorhaben", (_on_floor("at_least", 3),), foundations=3),
    )


def challenge(number: int) -> Challenge:
    if not 1 <= number <= len(challenges()):
        raise InputError(f"there is no challenge {number}; they run from 1 to {len(challenges())}")
    return challenges()[number - 1]
