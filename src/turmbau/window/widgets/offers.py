"""The moves that a game offers just now, as buttons."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from turmbau.window.widgets.basics import button, restyle, row

Offer = tuple[str, Callable[[], object]]


class OfferButtons(QWidget):
    def __init__(self, most: int) -> None:
        super().__init__()
        self._offers: Sequence[Offer] = ()
        self._has_usual = False
        self.buttons = [button("", partial(self.choose, index)) for index in range(most)]
        self.setLayout(row(*reversed(self.buttons)))

    def choose(self, index: int) -> None:
        if index < len(self._offers):
            self._offers[index][1]()

    def choose_usual(self) -> None:
        if self._has_usual:
            self.choose(0)

    def offer(self, offers: Sequence[Offer], has_usual: bool = True) -> None:
        """The usual one, if there is any, comes first. It is yellow, and Space takes it."""
        self._offers, self._has_usual = offers, has_usual
        for index, widget in enumerate(self.buttons):
            widget.setVisible(index < len(offers))
            widget.setText(offers[index][0] if index < len(offers) else "")
            restyle(widget, "role", "primary" if has_usual and not index else "")
