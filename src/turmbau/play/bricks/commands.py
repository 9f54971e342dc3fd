"""What a seat can ask to do in TowerBrix, besides the commands of `play.building`, and at which stages."""

from typing import Literal

from turmbau.base.language import marked
from turmbau.play.building import BUILDING
from turmbau.play.messages import AnyStage, Command, GoOn, Wait

Activity = Literal["thinking", "building"]
MOST_OF_A_VALUE = 18
"""How many cards of one value can be picked."""


class Stage(AnyStage):
    CHOOSE = "choose", marked("the cards have not been dealt yet")
    DEALING = "dealing", marked("the cards are being dealt")
    BUILD = "build", marked("the tower is still being built")
    SETTLE = "settle", marked("the tower must come to rest first")
    JUDGE = "judge", marked("the tower is being judged")
    FINALE = "finale", marked("the challenge's last step comes first")
    PERFORMING = "performing", marked("there is only one try")
    OPEN = "open", marked("the team has given up")
    RESULT = "result", marked("the round is over")
    OVER = "over", marked("the game is over")


class Pick(Command, frozen=True):
    """Change the team's choice for the next deal. What is left out stays."""

    twos: int | None = None
    threes: int | None = None
    extra_to: int | None = None
    """The seat that gets the first left-over card."""


class Deal(Command, frozen=True):
    """With neither number, the suggested mix, as far as the team has picked no other."""

    twos: int | None = None
    threes: int | None = None
    extra_to: tuple[int, ...] = ()
    """The seats that get left-over cards first."""


class Ready(Command, frozen=True):
    """The seat has read its cards. A time limit starts once all have, and partners wait for it."""


class Thumb(Command, frozen=True):
    up: bool = True


class SayNo(Command, frozen=True): ...


class Point(Command, frozen=True):
    piece: str


class Waive(Command, frozen=True):
    """Give up one card of any seat, unread."""

    owner: int
    index: int


class AskHint(Command, frozen=True): ...


class PauseBots(Command, frozen=True):
    paused: bool = True


class Invite(Command, frozen=True):
    """The people ask the partners to help with the whole tower, until the round ends."""

    invited: bool = True


class Announce(Command, frozen=True):
    """A bot tells the table what it is doing."""

    doing: Activity | None = None


class Finish(Command, frozen=True): ...


class JudgeNext(Command, frozen=True):
    """Read out the next card; after the last, go on."""


class GiveUp(Command, frozen=True):
    """Lay the cards open; the team may go on building, and the solver has a try. Or leave the last step undone."""


class ShowSolution(Command, frozen=True): ...


class LastStep(Command, frozen=True, kw_only=True):
    """Its name is the challenge's `last_step`."""

    heading_deg: float = 0.0


class SlapTable(LastStep, frozen=True, tag="slap"):
    strength: float = 1.0


class PullOutPaper(LastStep, frozen=True, tag="pull_paper"):
    strength: float = 1.0


class PullBrick(LastStep, frozen=True):
    """By whichever way is nearest to the heading."""

    piece: str


PASSING = (Stage.DEALING, Stage.SETTLE, Stage.PERFORMING)
"""These end by themselves."""
AT_WORK = (Stage.BUILD, Stage.OPEN)

COMMANDS: dict[type[Command], tuple[Stage, ...]] = {
    **dict.fromkeys((Pick, Deal), (Stage.CHOOSE,)),
    **dict.fromkeys((*BUILDING, Point, AskHint, Wait), AT_WORK),
    **dict.fromkeys((Ready, Thumb, SayNo, Waive, Finish, Invite), (Stage.BUILD,)),
    **dict.fromkeys((PauseBots, Announce), tuple(Stage)[:-1]),
    JudgeNext: (Stage.JUDGE,),
    **dict.fromkeys((SlapTable, PullBrick, PullOutPaper), (Stage.FINALE,)),
    GiveUp: (Stage.BUILD, Stage.FINALE),
    ShowSolution: (Stage.OPEN,),
    GoOn: (Stage.OPEN, Stage.RESULT),
}
