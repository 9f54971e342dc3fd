"""Dice drawn flat, beside and over the table."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPaintEvent, QPen, QPolygonF, QTransform
from PySide6.QtWidgets import QWidget

from turmbau.base.arrays import Floats
from turmbau.base.tolerances import ROUNDING_MM
from turmbau.geometry.posing import solids_of
from turmbau.play.dice import DiceView
from turmbau.presentation.glows import FITS
from turmbau.render.looks import IVORY, LEVEL_WAYS, PIP, PIP_RADIUS, PIPS, face_outline, pip_scale
from turmbau.render.orbit import Orbit
from turmbau.scene.pieces import FACE_NORMALS, Piece
from turmbau.scene.shapes.solid import Solid
from turmbau.scene.shapes.surfaces import surface_of
from turmbau.window.widgets.basics import smooth_painter


def _polygon(points: Floats) -> QPolygonF:
    """From above."""
    return QPolygonF([QPointF(x, y) for x, y in points[:, :2].tolist()])


def _top_flat(die: Piece) -> Floats:
    """The outline of what the next die can stand on."""
    corners = surface_of(die.solid).corners.reshape(-1, 3)
    heights = corners @ FACE_NORMALS[die.face_up]
    flat = corners[heights > heights.max() - ROUNDING_MM] @ solids_of([die]).axes[0] + die.position_mm
    return np.asarray(flat[(LEVEL_WAYS @ flat.T).argmax(axis=1)])


class DiceRow(QWidget):
    """Dice seen from above; face 0 is blank. They wrap onto further lines."""

    chosen = Signal(int)

    def __init__(self, side: int, in_a_line: int) -> None:
        super().__init__()
        self._side, self._in_a_line, self._pitch = side, in_a_line, side + max(side // 7, 2)
        self.faces: tuple[int, ...] = ()
        self.marked: int | None = None
        self._solid: Solid | None = None
        self.setFixedSize(self._pitch * in_a_line, self._pitch)

    def show_faces(self, solid: Solid, faces: Sequence[int], marked: int | None = None) -> None:
        if (solid, tuple(faces), marked) != (self._solid, self.faces, self.marked):
            self._solid, self.faces, self.marked = solid, tuple(faces), marked
            self.setFixedHeight(self._pitch * max(-(-len(faces) // self._in_a_line), 1))
            self.update()

    def square(self, index: int) -> QRectF:
        line, place = divmod(index, self._in_a_line)
        inset = (self._pitch - self._side) / 2
        return QRectF(place * self._pitch + inset, line * self._pitch + inset, self._side, self._side)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._solid:
            return
        outline = _polygon(face_outline(self._solid) * self._side / 2)
        pips_reach = pip_scale(self._solid) * self._side / 2
        with smooth_painter(self) as painter:
            for index, face in enumerate(self.faces):
                square, fits = self.square(index), face == self.marked
                painter.setOpacity(1 if fits or self.marked is None else 0.5)
                painter.setPen(QPen(QColor(*FITS), 4) if fits else QPen(Qt.PenStyle.NoPen))
                painter.setBrush(QColor(*IVORY))
                painter.drawPolygon(outline.translated(square.center()))
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(QColor(*PIP))
                for u, v in PIPS.get(face, ()):
                    radius = PIP_RADIUS * pips_reach
                    painter.drawEllipse(square.center() + QPointF(u, v) * pips_reach, radius, radius)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for index, face in enumerate(self.faces):
            if self.square(index).contains(event.position()):
                self.chosen.emit(face)


class AimInset(QWidget):
    """The held die over the top of the tower, seen from above, and the breath that is left."""

    _PIXELS_A_MM = 4.2

    def __init__(self) -> None:
        super().__init__()
        self.setFixedSize(160, 176)
        self._outlines: list[QPolygonF] = []
        self._flat = QPolygonF()
        self._breath = 1.0

    def show_aim(self, view: DiceView, camera: Orbit) -> None:
        self.setVisible(view.held is not None)
        if not view.held:
            return
        solids, (x, y, _) = solids_of([*view.tower, view.held.piece]), camera.basis[0] * self._PIXELS_A_MM
        origin = solids.centres[-2] if view.tower else np.zeros(3)
        as_seen = QTransform(x, y, y, -x, self.width() / 2, self.width() / 2)
        self._breath = view.held.breath
        self._outlines = [as_seen.map(_polygon(points - origin)) for points in solids.farthest_along(LEVEL_WAYS)]
        self._flat = as_seen.map(_polygon(_top_flat(view.tower[-1]) - origin)) if view.tower else QPolygonF()
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with smooth_painter(self) as painter:
            painter.setBrush(QColor(28, 25, 23, 230))
            painter.drawRoundedRect(self.rect(), 8, 8)
            for level, outline in enumerate(self._outlines[:-1], 2):
                painter.setBrush(QColor(186, 178, 164) if level == len(self._outlines) else QColor(110, 102, 94))
                painter.drawPolygon(outline)
            painter.setBrush(QColor(*IVORY))
            painter.drawPolygon(self._flat)
            painter.setBrush(QColor(224, 168, 60))
            painter.drawRoundedRect(QRectF(10, 161, 140 * self._breath, 6), 3, 3)
            painter.setBrush(QColor(*FITS, 70))
            painter.setPen(QPen(QColor(*FITS), 2))
            for outline in self._outlines[-1:]:
                painter.drawPolygon(outline)
