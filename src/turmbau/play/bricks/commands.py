"""What a seat can ask to do in TowerBrix, besides the commands of `play.building`."""

from typing import Literal

from turmbau.play.messages import Command

Activity = Literal["thinking", "building"]


class Deal(Command, frozen=True):
    """With neither number, the suggested mix."""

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
