"""The foot of a game's screen: what is going on, and the moves on offer as buttons."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from turmbau.window.widgets.basics import button, column, label, restyle, row
from turmbau.window.widgets.keys import Work

Offer = tuple[str, Work]


class Footer(QWidget):
    """Each game lays out `words` and `button_row` among its own things."""

    def __init__(self, height: int, most_offers: int) -> None:
        super().__init__()
        self._offers: Sequence[Offer] = ()
        self._has_usual = False
        self.title, self.advice = label(role="turn"), label(role="quiet")
        self._buttons = [button("", partial(self._choose, index)) for index in range(most_offers)]
        self.words, self.button_row = column(self.title, self.advice, spacing=0), row(*reversed(self._buttons))
        self.setFixedHeight(height)

    def _choose(self, index: int) -> None:
        if index < len(self._offers):
            self._offers[index][1]()

    def choose_usual(self) -> None:
        if self._has_usual:
            self._choose(0)

    def offer(self, offers: Sequence[Offer], has_usual: bool = True) -> None:
        """The usual one, if there is any, comes first. It is yellow, and Space takes it."""
        self._offers, self._has_usual = offers, has_usual
        for index, widget in enumerate(self._buttons):
            widget.setVisible(index < len(offers))
            widget.setText(offers[index][0] if index < len(offers) else "")
            restyle(widget, "role", "primary" if has_usual and not index else "")
