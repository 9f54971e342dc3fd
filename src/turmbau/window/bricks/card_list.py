"""The cards that may be seen just now. A secret card has no widget at all until its seat looks."""

from collections.abc import Callable, Sequence

import shiboken6
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QGridLayout, QScrollArea, QWidget

from turmbau.cards.meaning import Verdict
from turmbau.play.bricks import BrickView, CardView, Stage
from turmbau.presentation.bricks.texts import AT_THE_WINDOW, listed_cards, owner_line
from turmbau.window.bricks.card_face import CardFace
from turmbau.window.widgets.basics import column, label
from turmbau.window.widgets.verdict_frame import verdict_under_pointer

LARGE_PIXELS, _GAP_PIXELS = 302, 6
_SMALL_PIXELS = (LARGE_PIXELS - _GAP_PIXELS) // 2
_MOST_LARGE = 2


class CardList(QWidget):
    hovered = Signal()

    def __init__(self, picture_of: Callable[[CardView], QPixmap | None]) -> None:
        super().__init__()
        self.faces: list[CardFace] = []
        self._picture_of = picture_of
        self._laid_out: object = None
        self.heading, self.note, self.tower = label(role="heading"), label(role="quiet"), label(role="quiet")
        self._grid = QGridLayout()
        self._grid.setSpacing(_GAP_PIXELS)
        self._grid.setAlignment(Qt.AlignmentFlag.AlignLeft)
        content = QWidget()
        content.setLayout(column(self._grid, self.note, None))
        self._scroll = QScrollArea(widgetResizable=True)
        self._scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._scroll.setWidget(content)
        self.setLayout(column(self.heading, self._scroll, self.tower, margin=8))
        self.setFixedWidth(LARGE_PIXELS + 32)

    @property
    def hovered_verdict(self) -> Verdict | None:
        return verdict_under_pointer(self.faces)

    def show_view(self, view: BrickView, peekers: Sequence[int]) -> None:
        heading, cards, note = listed_cards(view, AT_THE_WINDOW, peekers)
        self.heading.setText(heading)
        self.note.setText(note)
        large = 1 if view.stage is Stage.JUDGE else len(cards) if len(cards) <= _MOST_LARGE else 0
        owners = [owner_line(view, card) for card in cards]
        if (wanted := ([(card.id, card.text) for card in cards], owners, large)) != self._laid_out:
            self._laid_out = wanted
            self._lay_out(cards, owners, view.bricks, large)
        for face, card in zip(self.faces, cards, strict=True):
            face.show_card(card)

    def _lay_out(self, cards: Sequence[CardView], owners: Sequence[str], bricks: str, large: int) -> None:
        """The first few get the whole width, and the others half of it."""
        old, self.faces = self.faces, []
        for face in old:
            face.blockSignals(True)
            shiboken6.delete(face)
        for index, (card, owner) in enumerate(zip(cards, owners, strict=True)):
            face = CardFace(
                card, self._picture_of(card), bricks, owner, LARGE_PIXELS if index < large else _SMALL_PIXELS
            )
            face.hovered.connect(self.hovered)
            self.faces.append(face)
            line, place = divmod(index - large, 2)
            self._grid.addWidget(face, *((index, 0, 1, 2) if index < large else (large + line, place, 1, 1)))
        self._scroll.verticalScrollBar().setValue(0)
