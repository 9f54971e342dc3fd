"""Which kind of game is hosted how."""

from concurrent.futures import Executor
from typing import Any

from turmbau.host.hosted.base import Hosted
from turmbau.host.hosted.bricks import HostedBricks
from turmbau.host.hosted.dice import HostedDice
from turmbau.host.hosted.sandbox import HostedSandbox
from turmbau.host.seating import Seating
from turmbau.play.bricks import BrickView
from turmbau.play.core import Core
from turmbau.play.dice import DiceView
from turmbau.play.together import SharedView

_BY_VIEW: dict[type, type[Hosted[Any]]] = {BrickView: HostedBricks, DiceView: HostedDice, SharedView: HostedSandbox}


def hosted(game: Core[Any], seating: Seating, worker: Executor) -> Hosted[Any]:
    return _BY_VIEW[type(game.view(None))](game, seating, worker)
