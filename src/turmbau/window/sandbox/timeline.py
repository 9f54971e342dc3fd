"""A collapse, watched again."""

from turmbau.window.sandbox.blaming import Blaming
from turmbau.window.sandbox.stage import Feature, Stage


class Timeline(Feature):
    def __init__(self, stage: Stage, blaming: Blaming) -> None:
        super().__init__(stage)
        self._blaming = blaming
