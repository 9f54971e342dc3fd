"""Tells who felled what, once that is known."""

from dataclasses import replace
from typing import Self

from turmbau.base.language import tr
from turmbau.base.message import for_players, named, say
from turmbau.play.crew import is_large
from turmbau.presentation.glows import WILL_FALL
from turmbau.window.sandbox.blame_log import BlameLog
from turmbau.window.sandbox.stage import Feature, Picture, Stage
from turmbau.window.widgets.activity import Activity
from turmbau.window.widgets.basics import column, label, panel


class Blaming(Feature):
    def __init__(self, stage: Stage) -> None:
        super().__init__(stage)
        self.log = BlameLog()
        self.activity = Activity(stage.guarded(lambda: stage.sandbox.table.forget_blame()))
        self.side = panel(column(label(tr("Blame"), "heading"), self.activity, self.log))
        self.log.hovered.connect(stage.refresh)

    def follow(self) -> bool:
        stage, box = self.stage, self.stage.sandbox
        for collapse in box.table.take_collapses():
            stage.viewport.announce(self.log.tell(collapse))
            is_in_ruins = is_large(collapse.start) and 2 * len(collapse.causes) > len(collapse.start.pieces)
            if is_in_ruins and not (box.busy or stage.viewport.steering or stage.grip.piece):
                stage.viewport.glide_to(stage.framing)
        if box.put_away and not box.table.explaining:
            self.log.note(for_players(say("Rolled out of reach, and put away: {ids}.", ids=named(*box.put_away))))
            box.put_away.clear()
        takes_long = box.table.explaining and is_large(box.table.last_rest)
        self.activity.show_work(tr("Finding out who did it…") * takes_long, stage.shared.crew.blame.progress)
        return box.table.explaining

    def dress(self, picture: Picture) -> Picture:
        scene, overlay = picture
        return scene, replace(overlay, glows=dict.fromkeys(self.log.lit, WILL_FALL) | dict(overlay.glows))

    def changed(self) -> None:
        self.log.dim()

    def take_over(self, other: Self) -> None:
        for collapse in other.log.collapses:
            self.log.tell(collapse)
        self.log.dim()
