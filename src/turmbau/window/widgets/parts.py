"""The widgets for what presentation/parts.py describes: fields, offers, seats and a game's status."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, Generic, TypeVar

from PySide6.QtWidgets import QAbstractButton, QBoxLayout, QComboBox, QFrame, QWidget

from turmbau.presentation.parts import Field, Offer, SeatLine, Status
from turmbau.window.widgets.basics import Item, button, column, discard, label, labelled, restyle, row
from turmbau.window.widgets.dialogs import confirm
from turmbau.window.widgets.keys import Work

_Widget = TypeVar("_Widget", bound=QWidget)
_Item = TypeVar("_Item")
Send = Callable[[Any], object]
Choose = Callable[[str, str], object]
"""With a field's name and its new value."""
Direction = QBoxLayout.Direction


class Repeated(QBoxLayout, Generic[_Widget]):
    """A widget for each item of a list. They are used again, so none vanishes while it is pressed or has the focus."""

    def __init__(self, make: Callable[[], _Widget], direction: Direction = Direction.TopToBottom) -> None:
        super().__init__(direction)
        self.setSpacing(5)
        self.widgets: list[_Widget] = []
        self._make = make

    def add(self) -> _Widget:
        self.addWidget(widget := self._make())
        if self.widgets:
            QWidget.setTabOrder(self.widgets[-1], widget)
        self.widgets.append(widget)
        return widget

    def paired(self, items: Sequence[_Item]) -> Iterator[tuple[_Widget, _Item]]:
        discard(self.widgets[len(items) :])
        del self.widgets[len(items) :]
        while len(self.widgets) < len(items):
            self.add().show()
        return zip(self.widgets, items, strict=True)


class Buttons(Repeated[QAbstractButton]):
    def __init__(
        self,
        send: Send,
        role: str = "",
        direction: Direction = Direction.LeftToRight,
        make: Callable[[str, Work], QAbstractButton] = button,
    ) -> None:
        super().__init__(lambda: make("", partial(self._press, len(self.widgets))), direction)
        self._offers: Sequence[Offer] = ()
        self._send, self._role = send, role

    def show_offers(self, offers: Sequence[Offer]) -> None:
        self._offers = offers
        for widget, offer in self.paired(offers):
            widget.setText(offer.text)
            widget.setToolTip(offer.tip)
            widget.setChecked(bool(offer.on))
            restyle(widget, "role", "primary" if offer.usual else self._role)

    def _press(self, index: int) -> None:
        offer = self._offers[index]
        send = partial(self._send, offer.send)
        confirm(self.widgets[index].window(), offer.question, offer.text, send) if offer.question else send()

    def press_usual(self) -> None:
        if self._offers and self._offers[0].usual:
            self._press(0)


class FieldBox(QWidget):
    def __init__(self, choose: Choose, label_above: bool = False) -> None:
        super().__init__()
        self.field, self._choose = Field("", "", "", ()), choose
        self._label, self.box = label(role="quiet" if label_above else "", wraps=False), QComboBox()
        self.box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.setFocusProxy(self.box)
        self.setFocusPolicy(self.box.focusPolicy())  # or it has no place in the order of Tab
        self.box.activated.connect(self._pick)
        self.setLayout(column(None, self._label, self.box, None) if label_above else labelled(self._label, self.box))

    def _pick(self) -> None:
        value = self.box.currentData()
        self.box.setCurrentIndex(self.box.findData(self.field.value))  # until the choice has been accepted
        self._choose(self.field.name, value)

    def show_field(self, field: Field) -> None:
        if field != self.field:  # or a list that is open would jump
            self.field = field
            self._label.setText(field.label)
            self.box.setAccessibleName(field.label)
            self.box.setMaxVisibleItems(len(field.options))
            self.box.clear()
            for value, text in field.options:
                self.box.addItem(text, value)
            self.box.setCurrentIndex(self.box.findData(field.value))


class SeatFrame(QFrame):
    """With a stripe in the seat's colour. Each kind lays the name, the note and the buttons out among its own."""

    def __init__(self, send: Send, button_role: str = "", note_role: str = "quiet") -> None:
        super().__init__()
        self.setProperty("role", "seat")
        self.seat: int | None = None
        self.name, self.note = label(role="name"), label(role=note_role, wraps=False)
        self.name.setMinimumWidth(1)  # a long name must not widen the panel
        self.buttons = Buttons(send, button_role)

    def show_line(self, line: SeatLine, offers: Sequence[Offer]) -> None:
        if line.seat != self.seat:
            self.seat = line.seat
            self.setStyleSheet(f'QFrame[role="seat"] {{ border-left-color: rgb{line.paint}; }}')
        self.name.setText(line.name)
        self.note.setText(line.note)
        self.buttons.show_offers(offers)


class Footer(QWidget):
    """A game's status. A game puts its own things to the left and the right of the words."""

    def __init__(self, send: Send, left: Sequence[Item], right: Sequence[Item]) -> None:
        super().__init__()
        self.title, self.advice = label(role="turn"), label(role="quiet")
        self.buttons = Buttons(send, direction=Direction.RightToLeft)
        words = column(self.title, self.advice, spacing=0)
        self.setLayout(row(*left, words, *right, self.buttons, margin=10, spacing=10, growing=len(left)))
        self.setFixedHeight(88)

    def show_status(self, status: Status) -> None:
        self.title.setText(status.title)
        self.advice.setText(status.advice)
        self.buttons.show_offers(status.offers)
