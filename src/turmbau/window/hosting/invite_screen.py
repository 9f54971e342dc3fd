"""The lobby on the big screen: the QR code and the link, the seats, and the host's choices."""

import io
import time
from collections.abc import Callable, Sequence
from functools import partial

import segno
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QImage, QPixmap
from PySide6.QtWidgets import QComboBox, QLabel, QLineEdit, QWidget

from turmbau.base.errors import TurmbauError
from turmbau.base.language import tr
from turmbau.host import messages
from turmbau.host.addresses import QR_BORDER, home_addresses, is_loopback
from turmbau.host.screens.lobby import Lobby, LobbySeat
from turmbau.play.core import LONGEST_NAME
from turmbau.window.hosting.hosting import Hosting
from turmbau.window.widgets.basics import button, column, label, panel, row, scrolling, show_text
from turmbau.window.widgets.parts import Buttons, Direction, FieldBox, Repeated, SeatFrame

_CODE_PIXELS = 380
_SECOND_CLICK_S = 0.6


class InviteScreen(QWidget):
    def __init__(self, hosting: Hosting) -> None:
        super().__init__()
        self._hosting = hosting
        self._names: list[str] = []
        self._seats_moved_at = -_SECOND_CLICK_S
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
        self._seats, self._nobody = Repeated(self._seat_frame), label(tr("Nobody has sat down yet."), "quiet")
        self._fields = Repeated(partial(FieldBox, lambda name, value: self._say(messages.Choose(name, value))))
        self._buttons = Buttons(self._say, direction=Direction.RightToLeft)
        seats = column(label(tr("Seats"), "heading"), self._nobody, self._seats, row(self.name, self.sit_button))
        choices = scrolling(column(self.title, self.about, seats, self.news, self._fields, None, spacing=10))
        lobby = panel(column(choices, self.problem, self.advice, row(None, self._buttons), margin=16))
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

    def _say_of_a_seat(self, message: messages.Message) -> None:
        """A click that comes just as another guest has moved up into that row was not meant for them."""
        if not isinstance(message, messages.Unseat) or time.monotonic() - self._seats_moved_at > _SECOND_CLICK_S:
            self._say(message)

    def _sit(self) -> None:
        if not (lobby := self._hosting.lobby):
            return
        if any(seat.own for seat in lobby.seats):
            self._say(messages.Rename(self.name.text()))
        else:
            free = next((seat.seat for seat in lobby.seats if seat.may_take), None)
            self._say(messages.Sit(self.name.text(), free))
        if not self.problem.text():
            self.setFocus()  # or the field goes on taking the window's keys

    def _show(self) -> None:
        host, lobby = self._hosting.host, self._hosting.lobby
        if not (host and lobby):
            return
        if host.link != self.link.text():
            self._show_link(host.link, host.address)
        self.title.setText(lobby.title)
        self.about.setText(lobby.about)
        self.advice.setText(" ".join(filter(None, [lobby.advice, lobby.watching])))
        show_text(self.news, "\n".join(lobby.news))
        self._show_name_field(lobby)
        self._show_seats(lobby.seats)
        for box, field in self._fields.paired(lobby.fields):
            box.show_field(field)
        self._buttons.show_offers(lobby.offers)

    def _show_name_field(self, lobby: Lobby) -> None:
        own = [seat for seat in lobby.seats if seat.own]
        has_room = lobby.may_sit or any(seat.may_take for seat in lobby.seats)
        may_sit = has_room and lobby.game != "sandbox"  # the window only shows a shared table
        for widget in (self.name, self.sit_button):
            widget.setVisible(any("window" not in seat.marks for seat in own) if own else may_sit)
        self.sit_button.setText(tr("Change my name") if own else tr("Sit down"))

    def _show_seats(self, seats: Sequence[LobbySeat]) -> None:
        names = [seat.name for seat in seats]
        if any(name != former and name in self._names for name, former in zip(names, self._names, strict=False)):
            self._seats_moved_at = time.monotonic()
        self._names = names
        self._nobody.setVisible(not seats)
        for frame, seat in self._seats.paired(seats):
            frame.show_line(seat, seat.offers)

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

    def _seat_frame(self) -> SeatFrame:
        frame = SeatFrame(self._say_of_a_seat)
        frame.setLayout(row(frame.name, frame.note, frame.buttons, margin=3, growing=0))
        return frame
