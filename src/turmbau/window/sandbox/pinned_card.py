"""A pinned card, with its verdict."""

from PySide6.QtCore import QEvent, Signal
from PySide6.QtGui import QEnterEvent
from PySide6.QtWidgets import QFrame

from turmbau.base.language import tr, without_ids
from turmbau.cards.meaning import Verdict
from turmbau.window.widgets.basics import button, column, label, restyle, row


class PinnedCard(QFrame):
    hovered = Signal()
    dismissed = Signal()

    def __init__(self, text: str) -> None:
        super().__init__()
        self.text = text
        self.verdict: Verdict | None = None
        self.under_pointer = False
        self.setProperty("role", "card")
        self.title, self.why = label(text), label(role="quiet")
        unpin = button("✕", self.dismissed.emit, tr("Unpin this card"), "flat")
        whole = row(column(self.title, self.why, None), unpin, margin=8)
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
