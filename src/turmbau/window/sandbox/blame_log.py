"""Who felled what. Pieces are not named; those of one line are lit instead."""

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QPlainTextEdit

from turmbau.base.language import tr
from turmbau.play.narration import plain_blame
from turmbau.play.table import Collapse

_MOST_COLLAPSES = 200


class BlameLog(QPlainTextEdit):
    hovered = Signal()

    def __init__(self) -> None:
        super().__init__(readOnly=True, placeholderText=tr("Nothing has fallen yet."))
        self.setFixedHeight(110)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setMouseTracking(True)
        self.collapses: list[Collapse] = []
        self._fallen_by_line: list[list[str]] = []
        self._pointed_at: list[str] = []
        self._latest: list[str] = []

    @property
    def lit(self) -> list[str]:
        """The pieces of the line under the pointer; else those of the last collapse, until the next move."""
        return self._pointed_at or self._latest

    def tell(self, collapse: Collapse) -> str:
        """Returns the new lines."""
        lines = plain_blame(collapse)
        self.collapses = [*self.collapses, collapse][-_MOST_COLLAPSES:]
        self._fallen_by_line += [ids for _, ids in lines]
        self._latest = list(collapse.causes)
        told = "\n".join(f"{line}." for line, _ in lines)
        self.appendPlainText(told)
        return told

    def note(self, line: str) -> None:
        self._fallen_by_line.append([])
        self.appendPlainText(line)

    def dim(self) -> None:
        self._latest = []

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        line = self.cursorForPosition(event.position().toPoint()).blockNumber()
        self._pointed_at = self._fallen_by_line[line] if line < len(self._fallen_by_line) else []
        self.hovered.emit()

    def leaveEvent(self, event: QEvent) -> None:
        self._pointed_at = []
        self.hovered.emit()
