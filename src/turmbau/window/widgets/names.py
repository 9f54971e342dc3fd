"""Text in which pointing at a piece's name lights that piece."""

from html import escape
from itertools import count

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QLabel, QWidget

from turmbau.base.message import Phrase, Text
from turmbau.play.sandbox import named_phrases
from turmbau.render.looks import Rgb

NAME_PAINT: Rgb = (120, 210, 255)
"""Of a name, and of its piece while it is pointed at."""


class Spotlight(QObject):
    """The pieces whose name is under the pointer. It is a child of a view, and hears the labels of that screen."""

    moved = Signal()

    def __init__(self, view: QWidget) -> None:
        super().__init__(view)
        self.ids: tuple[str, ...] = ()

    def turn_to(self, ids: tuple[str, ...]) -> None:
        if ids != self.ids:
            self.ids = ids
            self.moved.emit()


class NamesLabel(QLabel):
    def __init__(self, role: str = "") -> None:
        super().__init__(textFormat=Qt.TextFormat.RichText, wordWrap=True)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.LinksAccessibleByMouse)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setProperty("role", role)
        self.phrases: list[Phrase] = []
        self._message: Text = ""
        self._lights = False
        self.linkHovered.connect(self._point_at)

    def tell(self, message: Text, end: str = "") -> None:
        """`end` follows any words, as a full stop does. It costs little to tell the same again."""
        if message == self._message:
            return
        self._message, phrases = message, named_phrases(message)
        phrases += [Phrase(end)] if phrases and end else []
        if phrases != self.phrases:
            self.phrases = phrases
            super().setText(f'<span style="white-space: pre-wrap">{"".join(map(_marked_up, phrases, count()))}</span>')
            self._point_at("")

    def setText(self, text: str) -> None:
        """Plain words, as in any other label."""
        self.tell(text)

    def clear(self) -> None:
        self.tell("")

    def text(self) -> str:
        return "".join(phrase.words for phrase in self.phrases)

    def _point_at(self, link: str) -> None:
        if (link or self._lights) and (spotlight := self._nearest_spotlight()):
            self._lights = bool(link)
            spotlight.turn_to(self.phrases[int(link)].ids if link else ())

    def _nearest_spotlight(self) -> Spotlight | None:
        around = self.parentWidget()
        while around and not around.findChild(Spotlight):
            around = around.parentWidget()
        return around.findChild(Spotlight) if around else None

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at("")

    def hideEvent(self, event: QHideEvent) -> None:
        self._point_at("")


def unbroken(phrase: Phrase) -> str:
    """Its words, so that no line ends between a piece and its number."""
    return "\N{NO-BREAK SPACE}".join(phrase.words.rsplit(" ", 1)) if phrase.ids else phrase.words


def _marked_up(phrase: Phrase, number: int) -> str:
    words = escape(unbroken(phrase))
    return f'<a href="{number}" style="color: rgb{NAME_PAINT}">{words}</a>' if phrase.ids else words
