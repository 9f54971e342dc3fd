"""TowerBrix's cards from the back, and those that may be seen from the front. A secret one has no widget at all."""

from collections.abc import Sequence

import shiboken6
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPaintEvent, QPen, QPixmap
from PySide6.QtWidgets import QGridLayout, QWidget

from turmbau.base.language import tr
from turmbau.cards.meaning import Verdict
from turmbau.play.bricks import BrickView, CardView, Stage
from turmbau.presentation.bricks.scenery import DECK_PAINTS, PICTURE_SHAPE, card_picture
from turmbau.presentation.bricks.texts import listed_cards, owner_line, reason_line
from turmbau.presentation.instructions import AT_THE_WINDOW
from turmbau.render.looks import IVORY, Rgb
from turmbau.render.renderer import Overlay
from turmbau.window.widgets.basics import column, label, restyle, scrolling, show_text, smooth_painter, write_bold
from turmbau.window.widgets.canvas import Canvas
from turmbau.window.widgets.keys import Work
from turmbau.window.widgets.verdict_frame import VerdictFrame, verdict_under_pointer

_LARGE_PIXELS, _GAP_PIXELS, _FRAME_PIXELS = 302, 6, 14
_SMALL_PIXELS = (_LARGE_PIXELS - _GAP_PIXELS) // 2
_MOST_LARGE = 2


def _paint_value(painter: QPainter, place: QRectF, value: int, paint: Rgb, radius: float) -> None:
    painter.setPen(QPen(QColor(*IVORY), 1.5))
    painter.setBrush(QColor(*paint))
    painter.drawRoundedRect(place, radius, radius)
    write_bold(painter, round(0.55 * place.height()))
    painter.drawText(place, Qt.AlignmentFlag.AlignCenter, str(value))


class CardBacks(QWidget):
    _WIDTH, _HEIGHT, _PITCH = 22, 31, 26

    def __init__(self) -> None:
        super().__init__()
        self.values: Sequence[int] = ()
        self._paint = IVORY
        self.setFixedHeight(self._HEIGHT + 2)

    def show_backs(self, values: Sequence[int], paint: Rgb) -> None:
        if (values, paint) != (self.values, self._paint):
            self.values, self._paint = values, paint
            self.setAccessibleName(tr("cards: {values}", values=" ".join(map(str, values))))
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        pitch = min(self._PITCH, (self.width() - self._WIDTH - 2) / max(len(self.values) - 1, 1))
        with smooth_painter(self) as painter:
            for index, value in enumerate(self.values):
                _paint_value(painter, QRectF(1 + index * pitch, 1, self._WIDTH, self._HEIGHT), value, self._paint, 3)


class _Picture(QWidget):
    """The middle of a square picture, with the card's value in a corner."""

    def __init__(self, pixmap: QPixmap | None, value: int | None, paint: Rgb, width: int) -> None:
        super().__init__()
        self.pixmap, self.value, self._paint = pixmap, value, paint
        self._badge = 34 if width > _SMALL_PIXELS else 24
        self.setFixedHeight(round(PICTURE_SHAPE * width) if pixmap else self._badge + 8 if value else 0)

    def paintEvent(self, event: QPaintEvent) -> None:
        with smooth_painter(self) as painter:
            if self.pixmap:
                outline, side = QPainterPath(), self.width()
                outline.addRoundedRect(self.rect(), 6, 6)
                painter.setClipPath(outline)
                painter.drawPixmap(0, (self.height() - side) // 2, side, side, self.pixmap)
            if self.value:
                _paint_value(painter, QRectF(4, 4, self._badge, self._badge), self.value, self._paint, self._badge / 2)


class CardFace(VerdictFrame):
    def __init__(self, view: BrickView, card: CardView, pixmap: QPixmap | None, large: bool, on_hover: Work) -> None:
        super().__init__("face", on_hover)
        self.reason = ""
        self.setFixedWidth(width := _LARGE_PIXELS if large else _SMALL_PIXELS)
        self.owner, self.line = label(owner_line(view, card), "owner"), label(role="standing")
        self.sentence = label(card.text, "sentence" if large else "small sentence")
        self.picture = _Picture(pixmap, card.value, DECK_PAINTS[view.bricks], width - _FRAME_PIXELS)
        self.setLayout(column(self.owner, self.picture, self.sentence, None, self.line, margin=5, spacing=3))
        self.owner.setVisible(bool(self.owner.text()))
        # A grid does not ask a widget that spans two columns how high its wrapped text is.
        self.sentence.ensurePolished()
        self.sentence.setMinimumHeight(self.sentence.heightForWidth(width - _FRAME_PIXELS))

    def show_card(self, card: CardView, reason: str) -> None:
        self.reason = reason
        show_text(self.line, self._mark(card.verdict, card.progress))
        restyle(self.line, "holds", self.property("holds"))


class CardList(QWidget):
    def __init__(self, canvas: Canvas, on_hover: Work) -> None:
        """The canvas draws the cards' pictures."""
        super().__init__()
        self.faces: list[CardFace] = []
        self.pictures: dict[object, QPixmap | None] = {}
        self._canvas, self._on_hover = canvas, on_hover
        self._laid_out: object = None
        self.heading, self.note, self.tower = label(role="heading"), label(role="quiet"), label(role="quiet")
        self._grid = QGridLayout()
        self._grid.setSpacing(_GAP_PIXELS)
        self._grid.setAlignment(Qt.AlignmentFlag.AlignLeft)
        self._scroll = scrolling(column(self._grid, self.note, None))
        self._scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setLayout(column(self.heading, self._scroll, self.tower, margin=8))
        self.setFixedWidth(_LARGE_PIXELS + 32)

    @property
    def hovered_verdict(self) -> Verdict | None:
        return verdict_under_pointer(self.faces)

    @property
    def hovered_reason(self) -> str:
        return next((face.reason for face in self.faces if face.underMouse()), "")

    def show_view(self, view: BrickView, peekers: Sequence[int]) -> None:
        heading, cards, note = listed_cards(view, AT_THE_WINDOW, peekers)
        self.heading.setText(heading)
        self.note.setText(note)
        large = 1 if view.stage is Stage.JUDGE else len(cards) if len(cards) <= _MOST_LARGE else 0
        if (wanted := ([(card.id, card.text, owner_line(view, card)) for card in cards], large)) != self._laid_out:
            self._laid_out = wanted
            self._lay_out(view, cards, large)
        for face, card in zip(self.faces, cards, strict=True):
            face.show_card(card, reason_line(view, card))

    def _lay_out(self, view: BrickView, cards: Sequence[CardView], large: int) -> None:
        """The first few get the whole width, and the others half of it."""
        old, self.faces = self.faces, []
        for face in old:
            shiboken6.delete(face)
        for index, card in enumerate(cards):
            self.faces.append(face := CardFace(view, card, self._picture_of(card), index < large, self._on_hover))
            line, place = divmod(index - large, 2)
            self._grid.addWidget(face, *((index, 0, 1, 2) if index < large else (large + line, place, 1, 1)))
        self._scroll.verticalScrollBar().setValue(0)

    def _picture_of(self, card: CardView) -> QPixmap | None:
        if (example := card.example) and not self.pictures.get(example):
            scene, camera, glows = card_picture(example.tower, example.meeting)
            band = camera.zoomed(PICTURE_SHAPE)  # a card shows the middle of the square
            self.pictures[example] = self._canvas.snapshot(scene, band, Overlay(glows=glows), _LARGE_PIXELS)
        return self.pictures.get(example)
