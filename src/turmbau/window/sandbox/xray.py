"""The X-ray view. A worker analyses the table, with the piece in the hand counted as placed."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Self

from PySide6.QtCore import QTimer

from turmbau.base.language import tr
from turmbau.base.tolerances import MOVING_MM_S, TOUCH_MM
from turmbau.geometry.posing import solids_of
from turmbau.play.crew import is_large
from turmbau.presentation.examination import Case, Examination
from turmbau.render.xray.diagram import Diagram
from turmbau.render.xray.explaining import in_motion
from turmbau.scene.model import Scene
from turmbau.window.sandbox.handles import LEGEND_PIXELS
from turmbau.window.sandbox.stage import Command, Feature, Picture, Stage

_POLL_MS = 15
_LEAST_FIXTURE_G = 1000.0


class Xray(Feature):
    def __init__(self, stage: Stage) -> None:
        super().__init__(stage)
        self.on = False
        self._present, self._past = Examination(), Examination()
        # The screen's clock may sleep while the pointer moves the piece in the hand.
        self._timer = QTimer(stage.viewport, interval=_POLL_MS)
        self._timer.timeout.connect(self._poll)

    def commands(self) -> Sequence[Command]:
        tip = tr("See why it stands or falls: forces, centre of mass, weakest joint, and what can be taken out")
        return (Command("view", tr("X-ray"), self.toggle, "I", tip, lambda: self.on),)

    def toggle(self) -> None:
        self.on = not self.on
        self._forget()
        if self.on and self._legend_hides_the_top:
            self.stage.viewport.glide_to(self.stage.framing)
        self.stage.refresh()

    @property
    def _legend_hides_the_top(self) -> bool:
        view, tower = self.stage.viewport, self.stage.sandbox.table.sight[0].tower
        return 0 < min((view.pixel_of(piece.position_mm).y() for piece in tower), default=0) < LEGEND_PIXELS

    def rewound(self) -> None:
        self._past = Examination()

    def changed(self) -> None:
        self._past = Examination()

    def take_over(self, other: Self) -> None:
        self.on, other.on = other.on, False
        other._forget()

    @property
    def awaited(self) -> bool:
        return bool(self._present.job or self._past.job)

    def dress(self, picture: Picture) -> Picture:
        if not self.on:
            return picture
        (scene, overlay), grip, table = picture, self.stage.grip, self.stage.sandbox.table
        if table.moving and not table.settling and (table.going_on or not _lies_still(*table.sight)):
            self._present.collect()
            return scene, replace(overlay, diagram=in_motion(scene, self._present.anatomy, overlay.poses))
        box, held = self.stage.sandbox, grip.pose if grip.piece else None
        has_stood = table.has_rested and not (table.moving or box.drafting or held or box.hand.steadied)
        pointed = held.id if held else grip.pointed
        diagram = self._diagram(self._present, Case(scene, held, self._fixtures_in(scene), has_stood), pointed)
        return scene, replace(overlay, diagram=diagram, pointed=pointed)

    def explain(self, picture: Picture, still: bool) -> Picture:
        """Another scene than the table's, such as a past one. Unless it is `still`, no forces are shown."""
        if not self.on:
            return picture
        scene, overlay = picture
        if still:
            diagram = self._diagram(self._past, Case(scene, fixtures=self._fixtures_in(scene)), None)
        else:
            self._past.collect()
            diagram = in_motion(scene, self._past.anatomy, overlay.poses)
        return scene, replace(overlay, diagram=diagram)

    def _diagram(self, examination: Examination, case: Case, pointed: str | None) -> Diagram:
        shared = self.stage.shared
        if examination.is_overdue(case.table):
            shared.crew.xray.stop()
        diagram = examination.diagram_of(case, shared.crew.xray if is_large(case.table) else shared.worker, pointed)
        if examination.job:
            self._timer.start()
        return diagram

    def _poll(self) -> None:
        jobs = [job for job in (self._present.job, self._past.job) if job]
        if not jobs or any(job.done() for job in jobs):
            self._timer.stop()
            self._present.collect()
            self._past.collect()
            if self.stage.viewport.isVisible():
                self.stage.refresh()

    def _forget(self) -> None:
        if self.awaited:
            self.stage.shared.crew.xray.stop()
        self._timer.stop()
        self._present, self._past = Examination(), Examination()

    def _fixtures_in(self, scene: Scene) -> frozenset[str]:
        """Locked slabs on the table, such as its edge, are ground. A puzzle's load is not."""
        locked = self.stage.sandbox.locked
        heavy = [piece for piece in scene.pieces if piece.id in locked and piece.mass_g >= _LEAST_FIXTURE_G]
        return frozenset(piece.id for piece in heavy if solids_of([piece]).bottoms[0] < TOUCH_MM)


def _lies_still(scene: Scene, poses: object) -> bool:
    return poses is None and all(math.hypot(*piece.velocity_mm_s) < MOVING_MM_S for piece in scene.pieces)
