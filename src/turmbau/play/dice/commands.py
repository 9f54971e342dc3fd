"""What a seat can ask to do in Würfelturm, and at which stages."""

from turmbau.base.language import marked
from turmbau.play.messages import AnyStage, Command, GoOn, Wait
from turmbau.play.throwing import USUAL_HEADING_DEG, USUAL_STRENGTH


class Stage(AnyStage):
    THROW = "throw", marked("the dice must be thrown first")
    STACK = "stack", marked("the dice have been thrown")
    AIM = "aim", marked("a die is in the hand")
    SETTLE = "settle", marked("the table must come to rest first")
    FALLEN = "fallen", marked("the fallen dice must be handed over first")
    BYSTANDER = "bystander", marked("the bystander must first join or decline")
    OVER = "over", marked("the game is over")


class ThrowDice(Command, frozen=True, tag="throw"):
    count: int | None = None
    """By default, as many as are allowed."""
    at_mm: tuple[float, float] | None = None
    """About where they are to stop; by default, well clear of the tower."""
    heading_deg: float = USUAL_HEADING_DEG
    strength: float = USUAL_STRENGTH


class Aim(Command, frozen=True):
    aim_mm: tuple[float, float] | None = None
    """By default, the aim stays as it is."""
    steady: bool = False
    tick: int | None = None
    """Of the hold, from which this aim counts. A hand that has named one is waited for; see `pacing.py`."""


class PickUp(Aim, frozen=True):
    """Take a thrown die, by default one that fits, and hold it over the tower."""

    die: str | None = None


class Release(Command, frozen=True, tag="let_go"):
    tick: int | None = None
    """Of the hold, at which the fingers open. By default, or if that is past, they open now."""


class Withdraw(Command, frozen=True):
    """The held die goes back among the thrown ones."""


class Pass(Command, frozen=True): ...


class Straighten(Command, frozen=True):
    """Slide a die of the tower, by default the most crooked, over the one below."""

    die: str | None = None


class Mischief(Command, frozen=True):
    """Any seat's move, in turn or not."""

    strength: float = 0.5
    heading_deg: float = 0.0


class AimedMischief(Mischief, frozen=True):
    die: str | None = None
    """One of the tower's; by default, one at or near its top."""


class PushTower(AimedMischief, frozen=True, tag="push"): ...


class BlowAtTower(AimedMischief, frozen=True, tag="blow"): ...


class ShakeTable(Mischief, frozen=True, tag="shake"): ...


class Join(Command, frozen=True):
    """The bystander takes a seat, with the dice that they felled."""

    name: str
    bot: bool = False


class Decline(Command, frozen=True): ...


MISCHIEF = (PushTower, BlowAtTower, ShakeTable)
COMMANDS: dict[type[Command], tuple[Stage, ...]] = {
    ThrowDice: (Stage.THROW,),
    **dict.fromkeys((PickUp, Pass), (Stage.STACK,)),
    **dict.fromkeys((Aim, Release, Withdraw), (Stage.AIM,)),
    Straighten: (Stage.THROW, Stage.STACK),
    **dict.fromkeys((*MISCHIEF, Wait), (Stage.THROW, Stage.STACK, Stage.AIM, Stage.SETTLE)),
    GoOn: (Stage.FALLEN,),
    **dict.fromkeys((Join, Decline), (Stage.BYSTANDER,)),
}
