"""Würfelturm's state machine: its stages, the ways between them, and the commands that each accepts."""

from enum import StrEnum, auto

from turmbau.base.language import marked
from turmbau.play.dice import commands
from turmbau.play.messages import Command, GoOn, Wait


class Stage(StrEnum):
    THROW = auto()
    STACK = auto()
    AIM = auto()
    SETTLE = auto()
    FALLEN = auto()
    BYSTANDER = auto()
    OVER = auto()


_AT_REST = (Stage.THROW, Stage.STACK, Stage.BYSTANDER, Stage.OVER)
_IN_PLAY = (Stage.THROW, Stage.STACK, Stage.AIM, Stage.SETTLE)

NEXT_STAGES: dict[StrEnum, tuple[Stage, ...]] = {
    Stage.THROW: (Stage.SETTLE,),
    Stage.STACK: (Stage.AIM, Stage.SETTLE, Stage.THROW),
    Stage.AIM: (Stage.SETTLE,),
    Stage.SETTLE: (Stage.FALLEN, *_AT_REST),
    Stage.FALLEN: (Stage.SETTLE, *_AT_REST),
    Stage.BYSTANDER: (Stage.SETTLE, Stage.THROW, Stage.STACK),
    Stage.OVER: (),
}
COMMANDS: dict[type[Command], tuple[Stage, ...]] = {
    commands.ThrowDice: (Stage.THROW,),
    **dict.fromkeys((commands.PickUp, commands.Pass), (Stage.STACK,)),
    **dict.fromkeys((commands.Aim, commands.Release, commands.Withdraw), (Stage.AIM,)),
    commands.Straighten: (Stage.THROW, Stage.STACK),
    **dict.fromkeys((*commands.MISCHIEF, Wait), _IN_PLAY),
    GoOn: (Stage.FALLEN,),
    **dict.fromkeys((commands.Join, commands.Decline), (Stage.BYSTANDER,)),
}
WHY_NOT_NOW = {
    Stage.THROW: marked("the dice must be thrown first"),
    Stage.STACK: marked("the dice have been thrown"),
    Stage.AIM: marked("a die is in the hand"),
    Stage.SETTLE: marked("the table must come to rest first"),
    Stage.FALLEN: marked("the fallen dice must be handed over first"),
    Stage.BYSTANDER: marked("the bystander must first join or decline"),
    Stage.OVER: marked("the game is over"),
}
