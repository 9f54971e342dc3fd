"""One card, with its verdict."""

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QEnterEvent, QPixmap
from PySide6.QtWidgets import QFrame

from turmbau.base.language import tr, without_ids
from turmbau.cards.meaning import Verdict
from turmbau.window.widgets.basics import button, column, label, restyle, row


class CardWidget(QFrame):
    hovered = Signal()
    dismissed = Signal()

    def __init__(self, text: str, picture: QPixmap | None = None, pinned: bool = True) -> None:
        super().__init__()
        self.text = text
        self.verdict: Verdict | None = None
        self.under_pointer = False
        self.setProperty("role", "card")
        self.title, self.why, self.picture = label(text), label(role="quiet"), label()
        self.picture.setPixmap(picture or QPixmap())
        self.picture.setWordWrap(False)
        self.picture.setAlignment(Qt.AlignmentFlag.AlignTop)
        beside = button("✕", self.dismissed.emit, tr("Unpin this card"), "flat") if pinned else self.picture
        whole = row(column(self.title, self.why, None), beside, margin=8)
        whole.setStretch(0, 1)
        self.setLayout(whole)

    def show_verdict(self, verdict: Verdict | None) -> None:
        self.verdict = verdict
        self.title.setText(f"{'' if not verdict else '✓ ' if verdict.holds else '✗ '}{self.text}")
        self.why.setText(without_ids(verdict.why) if verdict else "")
        restyle(self, "holds", verdict.holds if verdict else "")

    def enterEvent(self, event: QEnterEvent) -> None:
        self.under_pointer = True
        self.hovered.emit()

    def leaveEvent(self, event: QEvent) -> None:
        self.under_pointer = False
        self.hovered.emit()
