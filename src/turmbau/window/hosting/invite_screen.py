"""The lobby on the big screen: the QR code and the link, the seats, and the host's choices."""

import io
from collections.abc import Callable, Sequence
from functools import partial
from typing import Generic, TypeVar

import segno
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QImage, QPixmap
from PySide6.QtWidgets import QComboBox, QLabel, QLayout, QLineEdit, QPushButton, QWidget

from turmbau.base.errors import TurmbauError
from turmbau.base.language import tr
from turmbau.host import messages
from turmbau.host.addresses import QR_BORDER, home_addresses, is_loopback
from turmbau.host.choices import Field
from turmbau.host.screens.lobby import LobbySeat
from turmbau.host.screens.parts import Offer
from turmbau.play.core import LONGEST_NAME
from turmbau.window.hosting.hosting import Hosting
from turmbau.window.widgets.basics import (
    SeatFrame,
    button,
    choice_box,
    column,
    discard,
    form,
    label,
    panel,
    row,
    scrolling,
)
from turmbau.window.widgets.dialogs import confirm

_CODE_PIXELS = 380
_Content = TypeVar("_Content")


class _Remade(QWidget, Generic[_Content]):
    """It is made anew only when its content has changed, so that an open list stays open."""

    def __init__(self, make: Callable[[_Content], QLayout]) -> None:
        super().__init__()
        self._make, self._made, self._holder = make, QWidget(self), column()
        self._content: _Content | None = None
        self.setLayout(self._holder)

    def fill(self, content: _Content) -> None:
        if content != self._content:
            discard([self._made])
            self._content, self._made = content, panel(self._make(content))
            self._holder.addWidget(self._made)


class InviteScreen(QWidget):
    def __init__(self, hosting: Hosting) -> None:
        super().__init__()
        self._hosting = hosting
        self.code, self.link, self.reach = QLabel(), label(role="name"), label(role="quiet")
        self.link.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.network = QComboBox()
        self.network.textActivated.connect(self._listen_at)
        copy = button(tr("Copy the link"), lambda: QGuiApplication.clipboard().setText(self.link.text()))
        scan = label(tr("Scan this with your phone"), "turn")
        invitation = column(scan, self.code, self.link, row(copy, self.network, None), self.reach, None, margin=16)

        self.title, self.about, self.advice = label(role="title"), label(), label(role="quiet")
        self.problem, self.news = label(role="error"), label(role="quiet")
        self.name = QLineEdit(maxLength=LONGEST_NAME, placeholderText=tr("Your name, to play at this screen too"))
        self.sit_button = button(tr("Sit down"), self._sit)
        self.name.returnPressed.connect(self._sit)
        self._seats, self._fields, self._offers = _Remade(self._seat_list), _Remade(self._form), _Remade(self._buttons)
        parts = (self.title, self.about, self._seats, row(self.name, self.sit_button), self.news, self._fields)
        lobby = panel(column(scrolling(column(*parts, None)), self.problem, self.advice, self._offers, margin=16))
        lobby.setMaximumWidth(760)
        self.setLayout(row(panel(invitation, width=_CODE_PIXELS + 60), lobby))
        hosting.changed.connect(self._show)
        self._show()

    def _do(self, work: Callable[[], object]) -> None:
        self.problem.clear()
        try:
            work()
        except TurmbauError as error:
            self.problem.setText(tr("Not now: {error}.", error=error))

    def _listen_at(self, address: str) -> None:
        if host := self._hosting.host:
            self._do(partial(host.start, address))

    def _say(self, message: messages.Message) -> None:
        self._do(partial(self._hosting.say, message))

    def _sit(self) -> None:
        seats = self._hosting.lobby.seats if self._hosting.lobby else ()
        self._say(messages.Sit(self.name.text(), next((seat.seat for seat in seats if seat.may_take), None)))

    def _show(self) -> None:
        host, lobby = self._hosting.host, self._hosting.lobby
        if not (host and lobby):
            return
        if host.link != self.link.text():
            self._show_link(host.link, host.address)
        self.title.setText(lobby.title)
        self.about.setText(lobby.about)
        self.advice.setText(" ".join(filter(None, [lobby.advice, lobby.watching])))
        self.news.setText("\n".join(lobby.news))
        self.news.setVisible(bool(lobby.news))
        may_sit = lobby.may_sit or any(seat.may_take for seat in lobby.seats)
        for widget in (self.name, self.sit_button):
            widget.setVisible(may_sit and not any(seat.own for seat in lobby.seats))
        self._seats.fill(lobby.seats)
        self._fields.fill(lobby.fields)
        self._offers.fill(lobby.offers)

    def _show_link(self, link: str, address: str) -> None:
        code = segno.make_qr(link)
        scale = max(_CODE_PIXELS // int(code.symbol_size(border=QR_BORDER)[0]), 1)
        code.save(png := io.BytesIO(), kind="png", border=QR_BORDER, scale=scale)
        self.code.setPixmap(QPixmap.fromImage(QImage.fromData(png.getvalue())))
        self.link.setText(link)
        self.network.clear()
        self.network.addItems(list(dict.fromkeys([address, *home_addresses()])))
        self.network.setVisible(self.network.count() > 1)
        alone = tr("This machine is in no home network, so only its own browser can join.")
        self.reach.setText(alone if is_loopback(address) else tr("Guests must be in the same network as this machine."))

    def _button(self, offer: Offer) -> QPushButton:
        send = partial(self._say, offer.send)
        press = partial(confirm, self, offer.question, offer.text, send) if offer.question else send
        return button(offer.text, press, role="primary" if offer.usual else "")

    def _buttons(self, offers: Sequence[Offer]) -> QLayout:
        return row(None, *map(self._button, reversed(offers)))

    def _seat_list(self, seats: Sequence[LobbySeat]) -> QLayout:
        lines = list(map(self._seat_line, seats)) or [label(tr("Nobody has sat down yet."), "quiet")]
        return column(label(tr("Seats"), "heading"), *lines)

    def _seat_line(self, seat: LobbySeat) -> QWidget:
        name, note = label(seat.name, "name"), label(seat.note, "quiet", wraps=False)
        return SeatFrame(seat.paint, row(name, note, *map(self._button, seat.offers), margin=3, growing=0))

    def _form(self, fields: Sequence[Field]) -> QLayout:
        layout = form(*((field.label, self._list(field)) for field in fields))
        layout.setContentsMargins(0, 10, 0, 0)
        return layout

    def _list(self, field: Field) -> QComboBox:
        box = choice_box(dict(field.options), field.value)
        box.setMaxVisibleItems(len(field.options))
        box.activated.connect(lambda index: self._say(messages.Choose(field.name, field.options[index][0])))
        return box
