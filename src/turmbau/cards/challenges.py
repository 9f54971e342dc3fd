"""TowerBrix's challenges, as data. No other module knows one by its number."""

from functools import cache
from typing import Literal

from msgspec import Struct

from turmbau.base.errors import InputError
from turmbau.base.language import marked, tr
from turmbau.cards.conditions import SOME, Amount, Condition, Count, Height, Related, Symmetric, Total
from turmbau.cards.demands import BOTTOM, on_floor

LastStep = Literal["slap", "pull_brick", "pull_paper"]


class Limits(Struct, frozen=True):
    """What a challenge changes in the play."""

    time_s: float | None = None
    silent: bool = False
    """No "no" and no hints; only thumbs and pointing."""
    bricks_stay: bool = False
    """A placed brick may not be moved again, and a collapse loses."""
    blind_seat: bool = False
    """The last seat neither sees nor builds."""
    one_waiver: bool = False
    last_step: LastStep | None = None
    """Done to the tower once the cards have been judged."""

    @property
    def aided(self) -> bool:
        """Whether a screen may warn of a fall, and show why the tower stands."""
        return not (self.silent or self.bricks_stay or self.last_step == "slap")


NO_LIMITS = Limits()


class Challenge(Struct, frozen=True):
    number: int
    name: str
    text: str
    demands: tuple[Condition, ...] = ()
    """What must be seen in the finished tower."""
    limits: Limits = NO_LIMITS
    foundations: int = 0
    """How many foundations it must bridge."""

    @property
    def spare_brick(self) -> bool:
        """Whether a floor brick that touches three others must be free to slide out, leaving the rest standing."""
        return self.limits.last_step == "pull_brick"


SPARE_BRICK_NEIGHBOURS = 3


@cache
def challenges() -> tuple[Challenge, ...]:
    well_connected = Count(SOME, BOTTOM, Related("touches", Amount("at_least", SPARE_BRICK_NEIGHBOURS)))
    return (
        Challenge(1, marked("Tight spot"), marked("At most 2 bricks may touch the floor."), (on_floor("at_most", 2),)),
        Challenge(
            2,
            marked("Against the clock"),
            marked("Finish in under 2:30. The clock starts once everyone has read their cards."),
            limits=Limits(time_s=150),
        ),
        Challenge(
            3,
            marked("Trade secret"),
            marked("No talk: no “no” and no hints. There are only thumbs, and pointing at a brick."),
            limits=Limits(silent=True),
        ),
        Challenge(
            4,
            marked("Made to measure"),
            marked("Exactly 2 bricks on the floor, and exactly as high as 4 upright bricks."),
            (on_floor("exactly", 2), Height("exactly", 4, "vertical")),
        ),
        Challenge(
            5,
            marked("Botched job"),
            marked("At most 3 on the floor. Then one slap must leave at least 6 there, so use 6 or more."),
            (on_floor("at_most", 3), Total(Amount("at_least", 6))),
            Limits(last_step="slap"),
        ),
        Challenge(6, marked("Fine art"), marked("The tower must be symmetric, whatever its colours."), (Symmetric(),)),
        Challenge(
            7,
            marked("Cutbacks"),
            marked("At most 3 on the floor. Then slide out one that touches 3 or more bricks; the rest must stand."),
            (on_floor("at_most", 3), well_connected),
            Limits(last_step="pull_brick"),
        ),
        Challenge(
            8,
            marked("Short-handed"),
            marked("A brick that has been placed stays there. If any falls, you lose."),
            limits=Limits(bricks_stay=True),
        ),
        Challenge(
            9,
            marked("One stone"),
            marked("Only 1 brick may touch the floor. The team may waive one card, unread."),
            (on_floor("exactly", 1),),
            Limits(one_waiver=True),
        ),
        Challenge(
            10,
            marked("Blind faith"),
            marked("The last seat neither sees nor builds. It gets the tower in words, and its cards count."),
            limits=Limits(blind_seat=True),
        ),
        Challenge(
            11,
            marked("Tower Bridge"),
            marked("Bridge the two grey foundations. On the floor, stay inside them, or against them off the card."),
            (on_floor("at_least", 2),),
            foundations=2,
        ),
        Challenge(
            12,
            marked("Moving house"),
            marked("Build on paper, and then pull it right out. At most 4 bricks may then touch the floor."),
            (on_floor("at_most", 4),),
            Limits(last_step="pull_paper"),
        ),
        Challenge(
            13,
            marked("High hopes"),
            marked("At least as high as 5 upright bricks. The team may waive one card, unread."),
            (Height("at_least", 5, "vertical"),),
            Limits(one_waiver=True),
        ),
        Challenge(
            14,
            marked("Off the beaten track"),
            marked("Bridge all three grey foundations. On the floor, stay inside them, or against them off the cards."),
            (on_floor("at_least", 3),),
            foundations=3,
        ),
    )


def challenge(number: int) -> Challenge:
    if not 1 <= number <= len(challenges()):
        raise InputError(
            tr("there is no challenge {number}; they run from 1 to {last}", number=number, last=len(challenges()))
        )
    return challenges()[number - 1]
