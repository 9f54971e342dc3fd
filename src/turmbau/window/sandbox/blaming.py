"""Tells who felled what, once that is known, and lights the pieces whose names are pointed at."""

from collections import deque
from dataclasses import replace
from typing import Self

from turmbau.base.language import tr
from turmbau.play.crew import is_large
from turmbau.play.table import Collapse
from turmbau.presentation.glows import WILL_FALL
from turmbau.render.renderer import Marker
from turmbau.scene.model import Scene
from turmbau.scene.rotations import vector
from turmbau.window.sandbox.blame_log import BlameLog, Entry
from turmbau.window.sandbox.stage import Feature, Picture, Stage
from turmbau.window.widgets.activity import Activity
from turmbau.window.widgets.basics import column, label, panel
from turmbau.window.widgets.names import NAME_PAINT, Spotlight

_MOST_SHELVED = 16
_DOT_SHARE = 0.008  # of the camera's distance


class Blaming(Feature):
    def __init__(self, stage: Stage) -> None:
        super().__init__(stage)
        self.spotlight = Spotlight(stage.viewport)
        self.log = BlameLog(self.spotlight)
        self.activity = Activity(stage.guarded(lambda: stage.sandbox.table.forget_blame()))
        self.side = panel(column(label(tr("Blame"), "heading"), self.activity, self.log))
        self._announced = ""
        self._table = stage.sandbox.table.last_rest
        self._shelved: deque[tuple[Scene, tuple[Entry, ...]]] = deque(maxlen=_MOST_SHELVED)
        """The tables that were left by an undo or the like, each with its log."""
        self.log.hovered.connect(stage.refresh)
        self.spotlight.moved.connect(stage.refresh)

    @property
    def latest(self) -> Collapse | None:
        return next((entry for entry in reversed(self.log.entries) if isinstance(entry, Collapse)), None)

    def follow(self) -> bool:
        stage, box = self.stage, self.stage.sandbox
        self._table = box.table.last_rest
        for collapse in (collapses := box.take_collapses()):
            self._announced = self.log.tell(collapse)
            stage.viewport.announce(self._announced)
            is_in_ruins = is_large(collapse.start) and 2 * len(collapse.causes) > len(collapse.start.pieces)
            if is_in_ruins and not (box.busy or stage.viewport.steering or stage.grip.piece):
                stage.viewport.glide_to(stage.framing)
        if box.put_away and not box.table.explaining:
            self.log.tell(tuple(box.put_away))
            box.put_away.clear()
        takes_long = box.table.explaining and is_large(box.table.last_rest)
        self.activity.show_work(tr("Finding out who did it…") * takes_long, stage.shared.crew.blame.progress)
        return box.table.explaining or bool(collapses)  # the features before this one hear of it in the next frame

    def dress(self, picture: Picture) -> Picture:
        self.log.fit(self.stage.viewport.height() // 5)
        scene, overlay = picture
        glows = dict.fromkeys(self.log.lit, WILL_FALL) | dict(overlay.glows)
        return self.with_spotlight((scene, replace(overlay, glows=glows)))

    def with_spotlight(self, picture: Picture, otherwise: tuple[str, ...] = ()) -> Picture:
        """A single piece gets a dot, which shows through those that hide it; or a ghost, if it has been taken away."""
        if not (ids := self.spotlight.ids or otherwise):
            return picture
        scene, overlay = picture
        overlay = replace(overlay, glows=dict(overlay.glows) | dict.fromkeys(ids, NAME_PAINT))
        if len(ids) > 1:
            return scene, overlay
        place = next((place for place, piece in enumerate(scene.pieces) if piece.id in ids), None)
        if place is None:
            was = self.latest.start.pieces if self.latest and self.spotlight.ids else ()
            return scene, replace(overlay, ghosts=(*overlay.ghosts, *(piece for piece in was if piece.id in ids)))
        centre_mm = scene.pieces[place].position_mm if overlay.poses is None else vector(overlay.poses[place, :3])
        side_mm = _DOT_SHARE * self.stage.viewport.camera.distance_mm
        dot = Marker(centre_mm, (side_mm, side_mm, side_mm), NAME_PAINT)
        return scene, replace(overlay, markers=(*overlay.markers, dot))

    def take_banner_down(self) -> None:
        if self._announced and self.stage.viewport.banner.text() == self._announced:
            self.stage.viewport.announce("", 0)

    def changed(self) -> None:
        self.log.dim()

    def rewound(self) -> None:
        """Blame goes with its ruins, and comes back with them, as by a redo."""
        box = self.stage.sandbox
        if box.table.explaining:
            box.table.forget_blame()
        box.put_away.clear()
        self.take_banner_down()
        left, self._table = (self._table, self.log.entries), box.table.last_rest
        self.log.start_over(next((log for table, log in reversed(self._shelved) if table == self._table), ()))
        if left[1]:
            self._shelved.append(left)

    def take_over(self, other: Self) -> None:
        self._table, self._shelved = other._table, other._shelved
        self.log.start_over(other.log.entries)
