"""What a game asks of a tower besides the cards: the deck's bricks, the bonuses and the challenges."""

from dataclasses import dataclass

from turmbau.base.errors import InputError, unknown
from turmbau.base.language import marked, tr
from turmbau.base.sizes import cached_for_sizes, sizes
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
from turmbau.scene.pieces import COLORS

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


@cached_for_sizes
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
    """`demands` and the fields after it are the geometric part: what can be seen in the finished tower."""

    number: int
    name: str
    text: str
    demands: tuple[Condition, ...] = ()
    foundations: int = 0
    """How many foundations it must bridge."""
    spare_brick: bool = False
    """Whether a floor brick that touches three others must be free to slide out, leaving the rest standing."""


SPARE_BRICK_NEIGHBOURS = 3


@cached_for_sizes
def challenges() -> tuple[Challenge, ...]:
    upright = sizes().brick_length_mm
    well_connected = Count(SOME, _BOTTOM, Related("touches", Amount("at_least", SPARE_BRICK_NEIGHBOURS)))
    return (
        Challenge(1, "Platzmangel", marked("At most 2 bricks may touch the floor."), (_on_floor("at_most", 2),)),
        Challenge(2, "Zeitdruck", marked("Finish in under 2:30. The clock starts once everyone has read their cards.")),
        Challenge(
            3,
            "Berufsgeheimnis",
            marked("No talk: no “no” and no hints. There are only thumbs, and pointing at a brick."),
        ),
        Challenge(
            4,
            "Maßarbeit",
            marked("Exactly 2 bricks on the floor, and exactly as high as 4 upright bricks."),
            (_on_floor("exactly", 2), Height("exactly", 4 * upright)),
        ),
        Challenge(
            5,
            "Pfusch am Bau",
            marked("At most 3 on the floor. Then one slap must leave at least 6 there, so use 6 or more."),
            (_on_floor("at_most", 3), Total(Amount("at_least", 6))),
        ),
        Challenge(6, "Wahre Kunst", marked("The tower must be symmetric, whatever its colours."), (Symmetric(),)),
        Challenge(
            7,
            "Sparmaßnahmen",
            marked("At most 3 on the floor. Then slide out one that touches 3 or more bricks; the rest must stand."),
            (_on_floor("at_most", 3), well_connected),
            spare_brick=True,
        ),
        Challenge(8, "Personalmangel", marked("A brick that has been placed stays there. If any falls, you lose.")),
        Challenge(
            9,
            "Einstein",
            marked("Only 1 brick may touch the floor. The team may waive one card, unread."),
            (_on_floor("exactly", 1),),
        ),
        Challenge(
            10,
            "Blinder Erfolg",
            marked("The last seat neither sees nor builds. It gets the tower in words, and its cards count."),
        ),
        Challenge(
            11,
            "Tower Bridge",
            marked("Bridge the two grey foundations. On the floor, stay inside them, or against them off the card."),
            (_on_floor("at_least", 2),),
            foundations=2,
        ),
        Challenge(
            12,
            "Umzug",
            marked("Build on paper, and then pull it right out. At most 4 bricks may then touch the floor."),
            (_on_floor("at_most", 4),),
        ),
        Challenge(
            13,
            "Hohe Ansprüche",
            marked("At least as high as 5 upright bricks. The team may waive one card, unread."),
            (Height("at_least", 5 * upright),),
        ),
        Challenge(
            14,
            "Abwegiges Vorhaben",
            marked("Bridge all three grey foundations. On the floor, stay inside them, or against them off the cards."),
            (_on_floor("at_least", 3),),
            foundations=3,
        ),
    )


def challenge(number: int) -> Challenge:
    if not 1 <= number <= len(challenges()):
        raise InputError(
            tr(
                "there is no challenge {number}; they run from 1 to {last}",
                number=number,
                last=len(challenges()),
            )
        )
    return challenges()[number - 1]
