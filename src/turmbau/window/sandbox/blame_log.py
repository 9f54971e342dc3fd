"""Who felled what. Pointing at a name lights that piece, and at the rest of a line all that fell."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit

from turmbau.base.language import tr
from turmbau.base.message import Message, joined, named, say
from turmbau.play.narration import plain_blame
from turmbau.play.sandbox import by_name, named_phrases
from turmbau.play.table import Collapse
from turmbau.scene.pieces import Piece
from turmbau.window.widgets.names import NAME_PAINT, Spotlight, unbroken

_MOST_ENTRIES = 200
_EMPTY_PIXELS, _LEAST_PIXELS, _MOST_PIXELS = 30, 60, 110

Entry = Collapse | tuple[Piece, ...]
"""A collapse, or pieces that have rolled out of reach."""


def _lines(entry: Entry) -> list[tuple[Message, list[str]]]:
    if isinstance(entry, Collapse):
        return [(joined([line, "."], ""), ids) for line, ids in plain_blame(entry)]
    return [(say("Rolled out of reach, and put away: {ids}.", ids=named(*entry)), [])]


class BlameLog(QPlainTextEdit):
    hovered = Signal()

    def __init__(self, spotlight: Spotlight) -> None:
        super().__init__(readOnly=True, placeholderText=tr("Nothing has fallen yet."), undoRedoEnabled=False)
        self.fit(0)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setMouseTracking(True)
        self._spotlight = spotlight
        self.entries: tuple[Entry, ...] = ()
        self._fallen_by_line: list[list[str]] = []
        self._ids_by_anchor: dict[str, tuple[str, ...]] = {}
        self._pointed_at: list[str] = []
        self._latest: list[str] = []

    def fit(self, pixels: int) -> None:
        """About so high; but while it is empty, it leaves the room to the panels above."""
        self.setFixedHeight(
            _EMPTY_PIXELS if self.document().isEmpty() else min(max(pixels, _LEAST_PIXELS), _MOST_PIXELS)
        )

    @property
    def collapses(self) -> list[Collapse]:
        return [entry for entry in self.entries if isinstance(entry, Collapse)]

    @property
    def lit(self) -> list[str]:
        """The pieces of the line under the pointer; else those of the last collapse, until the next move."""
        return self._pointed_at or self._latest

    def tell(self, entry: Entry) -> str:
        """Returns the new lines."""
        self.entries = (*self.entries, entry)[-_MOST_ENTRIES:]
        if isinstance(entry, Collapse):
            self._latest = list(entry.causes)
        for line, fallen in (lines := _lines(entry)):
            self._append(line)
            self._fallen_by_line.append(fallen)
        return "\n".join(by_name(line) for line, _ in lines)

    def _append(self, line: Message) -> None:
        self.moveCursor(QTextCursor.MoveOperation.End)
        cursor = self.textCursor()
        if self._fallen_by_line:
            cursor.insertBlock()
        for phrase in named_phrases(line):
            style = QTextCharFormat()
            if phrase.ids:
                self._ids_by_anchor[anchor := str(len(self._ids_by_anchor))] = phrase.ids
                style.setAnchor(True)
                style.setAnchorHref(anchor)
                style.setForeground(QColor(*NAME_PAINT))
                style.setFontUnderline(True)
            cursor.insertText(unbroken(phrase), style)
        self.ensureCursorVisible()

    def start_over(self, entries: Sequence[Entry] = ()) -> None:
        self.clear()
        self.entries, self._fallen_by_line, self._ids_by_anchor, self._pointed_at = (), [], {}, []
        for entry in entries:
            self.tell(entry)
        self.dim()

    def dim(self) -> None:
        self._latest = []

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        place = event.position().toPoint()
        line, ids = self.cursorForPosition(place).blockNumber(), self._ids_by_anchor.get(self.anchorAt(place), ())
        self._point_at(self._fallen_by_line[line] if line < len(self._fallen_by_line) and not ids else [], ids)

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at([], ())

    def _point_at(self, fallen: list[str], named_ids: tuple[str, ...]) -> None:
        self._spotlight.turn_to(named_ids)
        if fallen != self._pointed_at:
            self._pointed_at = fallen
            self.hovered.emit()
