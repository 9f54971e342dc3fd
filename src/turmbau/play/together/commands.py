"""The stages of a shared table, and what can be done in each."""

from typing import Annotated

import msgspec

from turmbau.base.language import marked
from turmbau.play.building import BUILDING, Swap
from turmbau.play.messages import AnyStage, Command
from turmbau.scene.rotations import Vector

FEWEST_LAYERS, MOST_LAYERS = 4, 18
Layers = Annotated[int, msgspec.Meta(ge=FEWEST_LAYERS, le=MOST_LAYERS)]


class Stage(AnyStage):
    BUILD = "build", marked("no game is being played")
    DRAW = "draw", marked("a block is to be drawn out")
    LAY = "lay", marked("the block is to be laid on top")
    SETTLE = "settle", marked("the table must come to rest first")
    RESULT = "result", marked("the tower has fallen")


class TakeNew(Command, frozen=True):
    """A piece of the palette, in place of the one in the hand."""

    name: str
    color: str | None = None
    """None for its own. A brick always keeps that."""


class SetUp(Command, frozen=True):
    """A ready-made building, beside what is there."""

    name: str


class Knocking(Command, frozen=True, kw_only=True):
    heading_deg: Annotated[float, msgspec.Meta(ge=-360, le=360)] = 90.0
    strength: Annotated[float, msgspec.Meta(ge=0, le=1)] = 0.5


class Push(Knocking, frozen=True):
    piece: str


class Roll(Knocking, frozen=True):
    """A ball, from that point; or with `run_up`, from a little way off and through it."""

    point_mm: Vector
    run_up: bool = False


class Play(Command, frozen=True):
    """Begin the take-out game. The build waits meanwhile."""

    layers: Layers = MOST_LAYERS


class Hover(Command, frozen=True):
    """Hold the block over one of the free places on top."""

    place: int


class Lay(Command, frozen=True):
    place: int


class Skip(Command, frozen=True):
    """End another player's turn. The next goes on with the tower as it is, and with any block in the hand."""


class BuildOn(Command, frozen=True):
    """Leave the take-out game, and have the build back."""


_FREE = (*(kind for kind in BUILDING if kind is not Swap), TakeNew, SetUp, Push, Roll)
COMMANDS: dict[type[Command], tuple[Stage, ...]] = {
    **dict.fromkeys(_FREE, (Stage.BUILD,)),
    Play: (Stage.BUILD, Stage.RESULT),
    Hover: (Stage.LAY,),
    Lay: (Stage.LAY,),
    Skip: (Stage.DRAW, Stage.LAY),
    BuildOn: (Stage.DRAW, Stage.LAY, Stage.SETTLE, Stage.RESULT),
}
