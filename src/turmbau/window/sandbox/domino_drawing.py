"""A line that is drawn on the table becomes a run of dominoes."""

import math
from typing import Self

import numpy as np
from PySide6.QtCore import QPointF

from turmbau.base.errors import IllegalMove
from turmbau.base.language import tr
from turmbau.base.tolerances import LEVEL_JOINT_COSINE
from turmbau.geometry.domino_lines import HEIGHT_MM, TALLEST_MM, dominoes_along
from turmbau.geometry.pointing import on_level
from turmbau.play.sandbox import Edit
from turmbau.scene.buildings import SPACING_MM, SPACINGS_MM
from turmbau.window.sandbox.previewing import Previewing
from turmbau.window.sandbox.stage import Feature, Stage
from turmbau.window.sandbox.tool_panel import Tool
from turmbau.window.widgets.basics import column, label, labelled, panel
from turmbau.window.widgets.numbers import NumberField
from turmbau.window.widgets.viewport import Dragging

_LEAST_STEP_MM = 3.0
_OVERVIEW_DEG, _OVERVIEW_MM = 50.0, 2000.0


class DominoDrawing(Feature):
    def __init__(self, stage: Stage, preview: Previewing) -> None:
        super().__init__(stage)
        self._preview, self._points, self._level_mm = preview, list[tuple[float, float]](), 0.0
        self.spacing = NumberField(*SPACINGS_MM, SPACING_MM, tr("From one domino's middle to the next"), suffix=" mm")
        about_last = tr("The run grows to this height at its end, so that it can fell something heavy")
        self.last = NumberField(HEIGHT_MM, TALLEST_MM, HEIGHT_MM, about_last, suffix=" mm")
        self.last.setSingleStep(HEIGHT_MM / 2)
        rows = []
        for text, field in ((tr("Spacing"), self.spacing), (tr("Height of the last"), self.last)):
            field.entered.connect(stage.viewport.setFocus)
            rows.append(labelled(label(text), field))
        self._panel = self.side = panel(column(label(tr("Dominoes"), "heading"), *rows))
        self._panel.hide()

    def follow(self) -> bool:
        is_on = self.stage.tools.tool is Tool.LINE
        if is_on and self._panel.isHidden():
            self._make_room()
        self._panel.setVisible(is_on)
        return False

    def _make_room(self) -> None:
        """A run is long, and is best drawn from above."""
        camera = (view := self.stage.viewport).camera
        raised = camera.orbited(0, _OVERVIEW_DEG - camera.pitch_deg) if camera.pitch_deg < _OVERVIEW_DEG else camera
        view.glide_to(raised.zoomed(min(camera.distance_mm / _OVERVIEW_MM, 1)))

    def click(self) -> bool:
        if self.stage.tools.tool is Tool.LINE:
            raise IllegalMove(tr("hold the button down, and draw the line"))
        return False

    def take_drag(self, start: QPointF) -> Dragging | None:
        if self.stage.tools.tool is not Tool.LINE:
            return None
        hit = self.stage.viewport.pointing_at(start).hit(self.stage.sandbox.scene.tower)
        if not hit:
            return None
        is_on_top = (
            hit.piece is not None and hit.normal[2] > LEVEL_JOINT_COSINE and hit.piece.id in self.stage.sandbox.locked
        )
        self._points, self._level_mm = [], hit.point_mm[2] if is_on_top else 0.0
        self._add_point(start)
        return self

    def _add_point(self, pixel: QPointF) -> bool:
        point = on_level(*self.stage.viewport.pointing_at(pixel).ray, self._level_mm)
        if point is None or (self._points and math.dist(point[:2], self._points[-1]) < _LEAST_STEP_MM):
            return False
        self._points.append((point[0], point[1]))
        return True

    def move(self) -> None:
        if (pixel := self.stage.viewport.pointer) is not None and self._add_point(pixel):
            self._preview.show_soon(self._propose)

    def _propose(self) -> None:
        box, sizes = self.stage.sandbox, (self.spacing.value(), self.last.value())
        run = dominoes_along(np.array(self._points), self._level_mm, box.scene.tower, *sizes)
        self._preview.show(Edit(added=box.new_pieces(run)) if run else None, tr("Dominoes: {count}", count=len(run)))

    def end(self) -> None:
        self._preview.commit_or_drop()

    def cancel(self) -> None:
        self.stage.do(lambda: self._preview.show(None))

    def take_over(self, other: Self) -> None:
        self.spacing.setValue(other.spacing.value())
        self.last.setValue(other.last.value())
