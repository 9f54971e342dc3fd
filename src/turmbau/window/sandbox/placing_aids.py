"""The grid, and the tag beside the ghost: whether it will stay, and its measures."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Self

from PySide6.QtCore import QPointF, QTimer
from PySide6.QtGui import QPolygonF

from turmbau.base.language import tr
from turmbau.geometry.measures import Measures, measure
from turmbau.geometry.posing import solids_of
from turmbau.play.sandbox import edge_of
from turmbau.presentation.instructions import OUTLOOKS
from turmbau.presentation.measures import measure_lines
from turmbau.render.renderer import Overlay
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import vector
from turmbau.window.sandbox.stage import Command, Feature, Picture, Stage
from turmbau.window.widgets.basics import column, floating, label, panel, restyle

_SPACINGS_MM = (1, 5, 10, 25, 50)
_ASKING_MS = 30
_GAP_PIXELS, _TOOLBAR_PIXELS = 14, 60


class PlacingAids(Feature):
    def __init__(self, stage: Stage) -> None:
        super().__init__(stage)
        self._spacing_mm = 10
        self._measured: tuple[object, Measures] | None = None
        self._verdict, self._numbers = label(role="outlook", wraps=False), label(wraps=False)
        content = column(self._verdict, self._numbers, margin=5, spacing=1)
        self.tag = floating(panel(content, "measures"), over=stage.viewport)
        self._asking = QTimer(stage.viewport, singleShot=True, interval=_ASKING_MS)
        self._asking.timeout.connect(stage.viewport.pointed)
        stage.viewport.displayed.connect(self._follow_the_ghost)
        stage.grip.forecast.worker = stage.shared.worker

    @property
    def grid_mm(self) -> float:
        """0 while it is off."""
        return self.stage.grip.grid_mm

    def commands(self) -> Sequence[Command]:
        tip = tr("A piece’s centre snaps to it, where no neighbour is nearer")
        return [
            Command("view", tr("Grid"), self._switch_grid, "F6", tip, lambda: bool(self.grid_mm)),
            Command("view", tr("Next grid spacing"), self._next_spacing, "Shift+F6", tr("From 1 to 50 mm")),
        ]

    def _switch_grid(self) -> None:
        self._set_grid(0 if self.grid_mm else self._spacing_mm)

    def _next_spacing(self) -> None:
        if self.grid_mm:
            self._spacing_mm = next((mm for mm in _SPACINGS_MM if mm > self._spacing_mm), _SPACINGS_MM[0])
        self._set_grid(self._spacing_mm)

    def _set_grid(self, mm: int) -> None:
        self.stage.grip.grid_mm = mm
        text = tr("Grid of {mm} mm · Shift+F6: another spacing", mm=mm) if mm else tr("No grid")
        self.stage.viewport.announce(text, 2.5)

    def take_over(self, other: Self) -> None:
        self._spacing_mm = other._spacing_mm

    def dress(self, picture: Picture) -> Picture:
        (scene, overlay), grip = picture, self.stage.grip
        if grip.outlook == "awaited" and not self.stage.sandbox.table.moving:
            self._asking.start()
        return scene, replace(overlay, grid_mm=self.grid_mm)

    def _follow_the_ghost(self, overlay: Overlay) -> None:
        """Another feature may show a picture without it."""
        if pose := overlay.ghost and self.stage.grip.pose:
            self._show_tag(pose)
        self.tag.setVisible(pose is not None)

    def _show_tag(self, pose: Piece) -> None:
        grip = self.stage.grip
        if not self._measured or self._measured[0] != (pose, grip.others, self.grid_mm):
            measures = measure(pose, grip.others, self.grid_mm, edge_of(grip.scene))
            self._measured = ((pose, grip.others, self.grid_mm), measures)
        self._verdict.setText(tr(OUTLOOKS[grip.outlook or "awaited"]))
        restyle(self._verdict, "outlook", grip.outlook)
        self._numbers.setText("\n".join(measure_lines(self._measured[1])))
        self.tag.adjustSize()
        self._place_tag(pose)

    def _place_tag(self, pose: Piece) -> None:
        """To the upper right of the ghost, where it hides least of a tower; else to the left, or clear above it."""
        view, tag = self.stage.viewport, self.tag
        corners = (view.pixel_of(vector(corner)) for corner in solids_of([pose]).corners[0])
        ghost = QPolygonF(list(corners)).boundingRect()
        x = ghost.right() + _GAP_PIXELS
        if x + tag.width() > view.width():
            x = ghost.left() - _GAP_PIXELS - tag.width()
        y = min(ghost.center().y() - tag.height(), view.height() - tag.height() - _TOOLBAR_PIXELS)
        if x < 0:
            y = ghost.top() - _GAP_PIXELS - tag.height()
            x, y = ghost.center().x() - tag.width() / 2, y if y >= 0 else ghost.bottom() + _GAP_PIXELS
        tag.move(QPointF(min(max(x, 0), view.width() - tag.width()), max(y, 0)).toPoint())
