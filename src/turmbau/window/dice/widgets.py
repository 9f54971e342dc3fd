"""What the dice game shows beside and over the table."""

import math
from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QFrame, QWidget

from turmbau.base.language import tr
from turmbau.geometry.boxes import Boxes, Floats
from turmbau.play.dice import commands, dice_count
from turmbau.play.messages import name_of
from turmbau.presentation.glows import FITS
from turmbau.render.looks import IVORY, PIP, PIP_RADIUS, PIPS, Rgb
from turmbau.scene.pieces import Piece
from turmbau.window.widgets.basics import button, column, label, restyle, row


def _smooth_painter(widget: QWidget) -> QPainter:
    painter = QPainter(widget)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    return painter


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
        with _smooth_painter(self) as painter:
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


class SeatWidget(QFrame):
    mischief = Signal(object)

    def __init__(self, name: str, paint: Rgb, key: str, mischievous: bool) -> None:
        super().__init__()
        self.setProperty("role", "seat")
        self.setStyleSheet(f"SeatWidget {{ border-left-color: rgb{paint}; }}")
        self.name, self.count, self.dice = label(name, "name"), label(role="name"), DiceRow(8, 21)
        self.count.setWordWrap(False)
        self.buttons = {
            name_of(kind): button(
                tr(name_of(kind).capitalize()),
                partial(self.mischief.emit, kind),
                tr("Key {key}", key=key) if kind is commands.ShakeTable else "",
                "small",
            )
            for kind in commands.MISCHIEF
            if mischievous
        }
        top = row(self.name, self.count)
        top.setStretch(0, 1)
        whole = column(top, self.dice, row(*self.buttons.values()), margin=5)
        whole.setSpacing(2)
        self.setLayout(whole)

    def show_dice(self, count: int | None, on_turn: bool) -> None:
        self.count.setText("" if count is None else dice_count(count))
        self.dice.setVisible(count is not None)
        self.dice.show_faces([0] * (count or 0))
        restyle(self, "turn", on_turn)


class AimInset(QWidget):
    """The held die over the top of the tower, seen from above, and the breath that is left."""

    _PIXELS_A_MM = 4.2

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setFixedSize(160, 176)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._outlines: list[QPolygonF] = []
        self._breath = 1.0

    def show_aim(self, held: Piece, column: Sequence[Piece], right: Floats, breath: float) -> None:
        boxes = Boxes.of([*column, held])
        origin = boxes.centres[-2, :2] if column else (0, 0)
        self._outlines, self._breath = [], breath
        for corners, centre in zip(boxes.corners, boxes.centres, strict=True):
            lid = corners[corners[:, 2] > centre[2], :2]
            lid = sorted(lid, key=lambda point: math.atan2(*(point - centre[:2])))
            offsets = [(point - origin) * self._PIXELS_A_MM for point in lid]
            self._outlines.append(
                QPolygonF(
                    [QPointF(80 + x * right[0] + y * right[1], 80 + x * right[1] - y * right[0]) for x, y in offsets]
                )
            )
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with _smooth_painter(self) as painter:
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
