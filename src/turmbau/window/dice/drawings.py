"""Dice drawn flat, beside and over the table."""

import math
from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPaintEvent, QPen, QPolygonF, QTransform
from PySide6.QtWidgets import QWidget

from turmbau.geometry.posing import solids_of
from turmbau.play.dice import DiceView
from turmbau.presentation.glows import FITS
from turmbau.render.looks import IVORY, PIP, PIP_RADIUS, PIPS
from turmbau.render.orbit import Orbit
from turmbau.window.widgets.basics import smooth_painter


class DiceRow(QWidget):
    """Dice seen from above; face 0 is blank. They wrap onto further lines."""

    chosen = Signal(int)

    def __init__(self, side: int, in_a_line: int) -> None:
        super().__init__()
        self._side, self._in_a_line, self._pitch = side, in_a_line, side + max(side // 7, 2)
        self.faces: tuple[int, ...] = ()
        self.marked: int | None = None
        self.setFixedSize(self._pitch * in_a_line, self._pitch)

    def show_faces(self, faces: Sequence[int], marked: int | None = None) -> None:
        if (tuple(faces), marked) != (self.faces, self.marked):
            self.faces, self.marked = tuple(faces), marked
            self.setFixedHeight(self._pitch * max(-(-len(faces) // self._in_a_line), 1))
            self.update()

    def square(self, index: int) -> QRectF:
        line, place = divmod(index, self._in_a_line)
        inset = (self._pitch - self._side) / 2
        return QRectF(place * self._pitch + inset, line * self._pitch + inset, self._side, self._side)

    def paintEvent(self, event: QPaintEvent) -> None:
        with smooth_painter(self) as painter:
            for index, face in enumerate(self.faces):
                square, fits = self.square(index), face == self.marked
                painter.setOpacity(1 if fits or self.marked is None else 0.5)
                painter.setPen(QPen(QColor(*FITS), 4) if fits else QPen(Qt.PenStyle.NoPen))
                painter.setBrush(QColor(*IVORY))
                painter.drawRoundedRect(square, self._side / 7, self._side / 7)
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(QColor(*PIP))
                for u, v in PIPS.get(face, ()):
                    radius = PIP_RADIUS * self._side / 2
                    painter.drawEllipse(square.center() + QPointF(u, v) * self._side / 2, radius, radius)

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
        self._breath = 1.0

    def show_aim(self, view: DiceView, camera: Orbit) -> None:
        self.setVisible(view.held is not None)
        if not view.held:
            return
        solids, (x, y, _) = solids_of([*view.tower, view.held.piece]), camera.basis[0] * self._PIXELS_A_MM
        origin = solids.centres[-2, :2] if view.tower else (0, 0)
        as_seen = QTransform(x, y, y, -x, self.width() / 2, self.width() / 2)
        self._outlines, self._breath = [], view.held.breath
        for corners, centre in zip(solids.corners, solids.centres, strict=True):
            lid = sorted(corners[corners[:, 2] > centre[2], :2], key=lambda point: math.atan2(*(point - centre[:2])))
            self._outlines.append(as_seen.map(QPolygonF([QPointF(*(point - origin)) for point in lid])))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with smooth_painter(self) as painter:
            painter.setBrush(QColor(28, 25, 23, 230))
            painter.drawRoundedRect(self.rect(), 8, 8)
            for level, outline in enumerate(self._outlines[:-1], 2):
                painter.setBrush(QColor(*IVORY) if level == len(self._outlines) else QColor(110, 102, 94))
                painter.drawPolygon(outline)
            painter.setBrush(QColor(224, 168, 60))
            painter.drawRoundedRect(QRectF(10, 161, 140 * self._breath, 6), 3, 3)
            painter.setBrush(QColor(*FITS, 70))
            painter.setPen(QPen(QColor(*FITS), 2))
            for outline in self._outlines[-1:]:
                painter.drawPolygon(outline)
