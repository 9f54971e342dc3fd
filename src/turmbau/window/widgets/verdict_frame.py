"""A card on the screen, which lights its bricks while the pointer is on it."""

from collections.abc import Iterable

from PySide6.QtCore import QEvent, Signal
from PySide6.QtGui import QEnterEvent
from PySide6.QtWidgets import QFrame

from turmbau.cards.meaning import Verdict


class VerdictFrame(QFrame):
    hovered = Signal()

    def __init__(self, role: str) -> None:
        super().__init__()
        self.verdict: Verdict | None = None
        self.under_pointer = False
        self.setProperty("role", role)

    def enterEvent(self, event: QEnterEvent) -> None:
        self.under_pointer = True
        self.hovered.emit()

    def leaveEvent(self, event: QEvent) -> None:
        self.under_pointer = False
        self.hovered.emit()


def verdict_under_pointer(frames: Iterable[VerdictFrame]) -> Verdict | None:
    return next((frame.verdict for frame in frames if frame.under_pointer), None)
