"""A card on the screen, which lights its bricks while the pointer is on it."""

from collections.abc import Iterable

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QFrame

from turmbau.cards.meaning import Verdict
from turmbau.window.widgets.basics import restyle
from turmbau.window.widgets.keys import Work


class VerdictFrame(QFrame):
    def __init__(self, role: str, on_hover: Work) -> None:
        """It is called when the pointer comes, and when it goes."""
        super().__init__()
        self._on_hover = on_hover
        self.verdict: Verdict | None = None
        self.setProperty("role", role)

    def _mark(self, verdict: Verdict | None, text: str) -> str:
        """The frame shows the verdict, and the text gets its tick or cross."""
        self.verdict = verdict
        restyle(self, "holds", verdict.holds if verdict else "")
        return f"{'✓' if verdict.holds else '✗'} {text}" if verdict else text

    def enterEvent(self, event: QEvent) -> None:
        self._on_hover()

    leaveEvent = enterEvent


def verdict_under_pointer(frames: Iterable[VerdictFrame]) -> Verdict | None:
    return next((frame.verdict for frame in frames if frame.underMouse()), None)
