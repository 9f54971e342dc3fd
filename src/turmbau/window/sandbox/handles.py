"""The arrows and the ring by which a selection is moved and turned, and the box that selects."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPainterPathStroker, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QWidget

from turmbau.scene.rotations import Vector, X, Y, Z, heading, vector
from turmbau.window.widgets.basics import floating, smooth_painter, write_bold
from turmbau.window.widgets.viewport import Viewport

Handle = Literal["x", "y", "z", "ring"]
WAYS: dict[Handle, Vector] = {"x": X, "y": Y, "z": Z}
_PAINTS = {"x": QColor("#e8853d"), "y": QColor("#4cc2a8"), "z": QColor("#6aa7ff"), "ring": QColor("#f0e9df")}
_INK, _LIT = QColor(28, 25, 23, 220), QColor("#ffe078")
_ARROW_PIXELS, _RING_PIXELS, _KNOB_PIXELS, _GRIP_PIXELS = 82, 52, 10, 12
_LEAST_ARROW_PIXELS = 24  # a shorter one points at the eye, and cannot be dragged
LEGEND_PIXELS = 95  # the X-ray's, at the top of the view


class Handles(QWidget):
    """It lies over the whole view. The handles keep their size on the screen."""

    def __init__(self, view: Viewport) -> None:
        super().__init__()
        self._view = view
        floating(self, over=view)
        self._shown: object = None
        self.anchor_mm: Vector | None = None
        self.arrows: dict[Handle, QLineF] = {}
        self.ring = QPolygonF()
        self._box: QRectF | None = None
        self._lit: Handle | None = None

    def show_at(self, places_mm: Sequence[Vector], box: QRectF | None, has_legend: bool) -> None:
        """At the first of the places that leaves them room below the view's top, or the X-ray's legend."""
        view, least_y = self._view, _ARROW_PIXELS + _KNOB_PIXELS + LEGEND_PIXELS * has_legend
        roomy = (place for place in places_mm if least_y < view.pixel_of(place).y() < view.height())
        self.anchor_mm = anchor_mm = next(roomy, places_mm[0] if places_mm else None)
        if (shown := (anchor_mm, box, view.camera, view.size())) != self._shown:
            self._shown, self._box = shown, box
            self._lay_out(anchor_mm)
            self.resize(view.size())
            self.setVisible(bool(self.arrows) or box is not None)
            self.update()
        if (lit := None if view.pointer is None else self.at(view.pointer)) != self._lit:
            self._lit = lit
            self.update()

    def _lay_out(self, anchor_mm: Vector | None) -> None:
        view, self.arrows, self.ring = self._view, {}, QPolygonF()
        right, _, forward = view.camera.basis
        if anchor_mm is None or (anchor_mm - view.camera.eye) @ forward <= 1:
            return
        middle = view.pixel_of(anchor_mm)
        mm_a_pixel = 1 / QLineF(middle, view.pixel_of(vector(anchor_mm + right))).length()

        def out(way: Vector, pixels: float) -> QPointF:
            return view.pixel_of(vector(anchor_mm + pixels * mm_a_pixel * np.array(way)))

        arrows = {name: QLineF(middle, out(way, _ARROW_PIXELS)) for name, way in WAYS.items()}
        self.arrows = {name: line for name, line in arrows.items() if line.length() > _LEAST_ARROW_PIXELS}
        self.ring = QPolygonF([out(heading(degrees), _RING_PIXELS) for degrees in range(0, 361, 10)])

    def at(self, pixel: QPointF) -> Handle | None:
        """An arrow is gripped by its outer half, so that the pieces under the middle can still be dragged."""
        for name, line in self.arrows.items():
            if _is_near(QPolygonF([line.pointAt(0.7), line.pointAt(1.1)]), pixel, 2 * _GRIP_PIXELS):
                return name
        return "ring" if _is_near(self.ring, pixel, _GRIP_PIXELS) else None

    def paintEvent(self, event: QPaintEvent) -> None:
        with smooth_painter(self) as painter:
            if self._box is not None:
                painter.setPen(QPen(_LIT, 1.5, Qt.PenStyle.DashLine))
                painter.setBrush(QColor(255, 224, 120, 40))
                painter.drawRect(self._box)
            self._paint_line(painter, self.ring, "ring")
            write_bold(painter, 12)
            for name, line in self.arrows.items():
                self._paint_line(painter, QPolygonF([line.p1(), line.p2()]), name)
                knob = QRectF(0, 0, 2 * _KNOB_PIXELS, 2 * _KNOB_PIXELS)
                knob.moveCenter(line.p2())
                painter.setBrush(painter.pen().color())
                painter.setPen(QPen(_INK, 1.5))
                painter.drawEllipse(knob)
                painter.drawText(knob, Qt.AlignmentFlag.AlignCenter, name)

    def _paint_line(self, painter: QPainter, line: QPolygonF, name: Handle) -> None:
        for pen in (QPen(_INK, 5), QPen(_LIT if name == self._lit else _PAINTS[name], 3)):
            painter.setPen(pen)
            painter.drawPolyline(line)


def _is_near(line: QPolygonF, pixel: QPointF, width: float) -> bool:
    path, stroker = QPainterPath(), QPainterPathStroker()
    path.addPolygon(line)
    stroker.setWidth(width)
    return stroker.createStroke(path).contains(pixel)
