"""The cards that may be seen just now. A secret card has no widget at all until its seat looks."""

from collections.abc import Callable, Sequence

import shiboken6
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QScrollArea, QWidget

from turmbau.cards.meaning import Verdict
from turmbau.play.bricks import CardView
from turmbau.window.widgets.basics import column, label
from turmbau.window.widgets.card_widget import CardWidget


class CardList(QWidget):
    hovered = Signal()

    def __init__(self, picture_of: Callable[[CardView], QPixmap | None]) -> None:
        super().__init__()
        self.views: list[CardWidget] = []
        self._picture_of = picture_of
        self.heading, self.note, self.tower = label(role="heading"), label(role="quiet"), label(role="quiet")
        self._list = column()
        content = QWidget()
        content.setLayout(column(self._list, self.note, None))
        scroll = QScrollArea(widgetResizable=True)
        scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        scroll.setWidget(content)
        self.setLayout(column(self.heading, scroll, self.tower, margin=8))
        self.setFixedWidth(320)

    @property
    def hovered_verdict(self) -> Verdict | None:
        return next((view.verdict for view in self.views if view.under_pointer), None)

    def show_cards(self, heading: str, shown: Sequence[CardView], note: str = "") -> None:
        self.heading.setText(heading)
        self.note.setText(note)
        if [each.label for each in shown] != [view.text for view in self.views]:
            old, self.views = self.views, []
            for view in old:
                view.blockSignals(True)
                shiboken6.delete(view)
            self.views = [CardWidget(each.label, self._picture_of(each), pinned=False) for each in shown]
            for view in self.views:
                view.hovered.connect(self.hovered)
                self._list.addWidget(view)
        for view, each in zip(self.views, shown, strict=True):
            view.show_verdict(each.verdict)
