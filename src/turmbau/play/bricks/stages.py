"""TowerBrix's state machine: its stages, the ways between them, and the commands that each accepts."""

from enum import StrEnum, auto

from turmbau.base.language import marked
from turmbau.play.bricks import commands
from turmbau.play.building import BUILDING
from turmbau.play.messages import Command, GoOn, Wait


class Stage(StrEnum):
    CHOOSE = auto()
    DEALING = auto()
    BUILD = auto()
    SETTLE = auto()
    JUDGE = auto()
    FINALE = auto()
    PERFORMING = auto()
    OPEN = auto()
    RESULT = auto()
    OVER = auto()


NEXT_STAGES: dict[StrEnum, tuple[Stage, ...]] = {
    Stage.CHOOSE: (Stage.DEALING,),
    Stage.DEALING: (Stage.BUILD,),
    Stage.BUILD: (Stage.SETTLE, Stage.OPEN, Stage.RESULT),
    Stage.SETTLE: (Stage.JUDGE, Stage.RESULT),
    Stage.JUDGE: (Stage.FINALE, Stage.RESULT),
    Stage.FINALE: (Stage.PERFORMING, Stage.RESULT),
    Stage.PERFORMING: (Stage.RESULT,),
    Stage.OPEN: (Stage.RESULT,),
    Stage.RESULT: (Stage.CHOOSE, Stage.OVER),
    Stage.OVER: (),
}
PASSING = (Stage.DEALING, Stage.SETTLE, Stage.PERFORMING)
"""These end by themselves."""
AT_WORK = (Stage.BUILD, Stage.OPEN)

COMMANDS: dict[type[Command], tuple[Stage, ...]] = {
    commands.Deal: (Stage.CHOOSE,),
    **dict.fromkeys((*BUILDING, commands.Point, commands.AskHint, Wait), AT_WORK),
    **dict.fromkeys((commands.Ready, commands.Thumb, commands.SayNo, commands.Waive, commands.Finish), (Stage.BUILD,)),
    commands.Invite: (Stage.BUILD,),
    **dict.fromkeys((commands.PauseBots, commands.Announce), tuple(Stage)[:-1]),
    commands.JudgeNext: (Stage.JUDGE,),
    **dict.fromkeys((commands.SlapTable, commands.PullBrick, commands.PullOutPaper), (Stage.FINALE,)),
    commands.GiveUp: (Stage.BUILD, Stage.FINALE),
    commands.ShowSolution: (Stage.OPEN,),
    GoOn: (Stage.OPEN, Stage.RESULT),
}
WHY_NOT_NOW = {
    Stage.CHOOSE: marked("the cards have not been dealt yet"),
    Stage.DEALING: marked("the cards are being dealt"),
    Stage.BUILD: marked("the tower is still being built"),
    Stage.SETTLE: marked("the tower must come to rest first"),
    Stage.JUDGE: marked("the tower is being judged"),
    Stage.FINALE: marked("the challenge's last step comes first"),
    Stage.PERFORMING: marked("there is only one try"),
    Stage.OPEN: marked("the team has given up"),
    Stage.RESULT: marked("the round is over"),
    Stage.OVER: marked("the game is over"),
}
