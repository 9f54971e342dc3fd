"""The lobby on the big screen: the QR code and the link, the seats, and the host's choices."""

import io
from collections.abc import Callable
from functools import partial

import segno
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QImage, QPixmap
from PySide6.QtWidgets import QComboBox, QFormLayout, QFrame, QLabel, QLineEdit, QPushButton, QScrollArea, QWidget

from turmbau.base.errors import TurmbauError
from turmbau.base.language import tr
from turmbau.host import messages
from turmbau.host.addresses import QR_BORDER, home_addresses, is_loopback
from turmbau.host.choices import Field
from turmbau.host.screens.lobby import Lobby, LobbySeat
from turmbau.host.screens.parts import Offer
from turmbau.play.core import LONGEST_NAME
from turmbau.window.hosting.hosting import Hosting
from turmbau.window.widgets.basics import button, column, label, row
from turmbau.window.widgets.questions import confirm

_CODE_PIXELS = 380


class InviteScreen(QWidget):
    def __init__(self, hosting: Hosting) -> None:
        super().__init__()
        self._hosting = hosting
        self._shown: dict[QWidget, object] = {}
        self.code, self.link, self.reach = QLabel(), label(role="name"), label(role="quiet")
        self.link.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.network = QComboBox()
        self.network.textActivated.connect(lambda address: self._do(partial(hosting.listen_at, address)))
        copy = button(tr("Copy the link"), lambda: QGuiApplication.clipboard().setText(self.link.text()))
        invitation = QWidget()
        invitation.setFixedWidth(_CODE_PIXELS + 60)
        scan = label(tr("Scan this with your phone"), "turn")
        invitation.setLayout(
            column(scan, self.code, self.link, row(copy, self.network, None), self.reach, None, margin=16)
        )

        self.title, self.about, self.advice = label(role="title"), label(), label(role="quiet")
        self.problem, self.news = label(role="error"), label(role="quiet")
        self.name = QLineEdit(maxLength=LONGEST_NAME, placeholderText=tr("Your name, to play at this screen too"))
        self.sit_button = button(tr("Sit down"), self._sit)
        self.name.returnPressed.connect(self._sit)
        self._seats, self._fields, self._offers = QWidget(), QWidget(), QWidget()
        for holder in (self._seats, self._fields, self._offers):
            holder.setLayout(column())
        content, scroll = QWidget(), QScrollArea(widgetResizable=True)
        parts = (self.title, self.about, self._seats, row(self.name, self.sit_button), self.news, self._fields)
        content.setLayout(column(*parts, None))
        scroll.setWidget(content)
        lobby = QWidget()
        lobby.setMaximumWidth(760)
        lobby.setLayout(column(scroll, self.problem, self.advice, self._offers, margin=16))
        self.setLayout(row(invitation, lobby))
        hosting.changed.connect(self._show)
        self._show()

    def _do(self, work: Callable[[], object]) -> None:
        self.problem.clear()
        try:
            work()
        except TurmbauError as error:
            self.problem.setText(tr("Not now: {error}.", error=error))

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
            self._show_link(host.link, self._hosting.address)
        self.title.setText(lobby.title)
        self.about.setText(lobby.about)
        self.advice.setText(" ".join(filter(None, [lobby.advice, lobby.watching])))
        self.news.setText("\n".join(lobby.news))
        self.news.setVisible(bool(lobby.news))
        may_sit = lobby.may_sit or any(seat.may_take for seat in lobby.seats)
        for widget in (self.name, self.sit_button):
            widget.setVisible(may_sit and not any(seat.own for seat in lobby.seats))
        self._fill(self._seats, lobby.seats, partial(self._seat_list, lobby))
        self._fill(self._fields, lobby.fields, partial(self._form, lobby))
        self._fill(self._offers, lobby.offers, partial(self._button_row, lobby))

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

    def _fill(self, holder: QWidget, content: object, make: Callable[[], QWidget]) -> None:
        """Only when the content has changed, so that an open list stays open."""
        if self._shown.get(holder) == content or not (layout := holder.layout()):
            return
        self._shown[holder] = content
        if (item := layout.takeAt(0)) and (old := item.widget()):
            old.hide()
            old.deleteLater()
        layout.addWidget(make())

    def _button(self, offer: Offer) -> QPushButton:
        send = partial(self._say, offer.send)
        press = partial(confirm, self, offer.question, offer.text, send) if offer.question else send
        return button(offer.text, press, role="primary" if offer.usual else "")

    def _seat_list(self, lobby: Lobby) -> QWidget:
        widget, nobody = QWidget(), [] if lobby.seats else [label(tr("Nobody has sat down yet."), "quiet")]
        widget.setLayout(column(label(tr("Seats"), "heading"), *map(self._seat_row, lobby.seats), *nobody))
        return widget

    def _seat_row(self, seat: LobbySeat) -> QFrame:
        frame, note = QFrame(), label(seat.note, "quiet")
        frame.setProperty("role", "seat")
        frame.setStyleSheet(f'QFrame[role="seat"] {{ border-left-color: rgb{seat.paint}; }}')
        note.setWordWrap(False)
        line = row(label(seat.name, "name"), note, *map(self._button, seat.offers), margin=3)
        line.setStretch(0, 1)
        frame.setLayout(line)
        return frame

    def _form(self, lobby: Lobby) -> QWidget:
        widget, form = QWidget(), QFormLayout()
        form.setContentsMargins(0, 10, 0, 0)
        for field in lobby.fields:
            form.addRow(field.label, self._list(field))
        widget.setLayout(form)
        return widget

    def _list(self, field: Field) -> QComboBox:
        box = QComboBox(maxVisibleItems=len(field.options))
        box.setObjectName(field.name)
        for value, text in field.options:
            box.addItem(text, value)
        box.setCurrentIndex(box.findData(field.value))
        box.activated.connect(lambda index: self._say(messages.Choose(field.name, field.options[index][0])))
        return box

    def _button_row(self, lobby: Lobby) -> QWidget:
        widget = QWidget()
        widget.setLayout(row(None, *map(self._button, reversed(lobby.offers))))
        return widget
