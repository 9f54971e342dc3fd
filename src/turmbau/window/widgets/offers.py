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
        self.buttons = [button("", partial(self.choose, index)) for index in range(most)]
        self.setLayout(row(*reversed(self.buttons)))

    def choose(self, index: int) -> None:
        if index < len(self._offers):
            self._offers[index][1]()

    def offer(self, offers: Sequence[Offer]) -> None:
        """The first is the usual one, which Space also takes."""
        self._offers = offers
        for index, widget in enumerate(self.buttons):
            widget.setVisible(index < len(offers))
            widget.setText(offers[index][0] if index < len(offers) else "")
            restyle(widget, "role", "" if index else "primary")
