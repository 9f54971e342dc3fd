"""TowerBrix's seats: all that everyone may see of them."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QFrame, QMenu, QScrollArea, QWidget

from turmbau.base.language import tr
from turmbau.play.bricks import BrickView, Stage, commands
from turmbau.play.messages import Command
from turmbau.presentation.bricks import texts
from turmbau.render.looks import SEAT_PAINTS
from turmbau.window.bricks.card_face import CardBacks
from turmbau.window.widgets.basics import button, column, label, restyle, row

Allows = Callable[[int | None, Command], bool]


class MateWidget(QFrame):
    commanded = Signal(object)

    def __init__(self, name: str, seat: int) -> None:
        super().__init__()
        self.setProperty("role", "seat")
        self.setStyleSheet(f"MateWidget {{ border-left-color: rgb{SEAT_PAINTS[seat]}; }}")
        self.name, self.thumb, self.backs = label(name, "name"), label(role="thumb"), CardBacks()
        self.name.setMinimumWidth(1)  # a long name must not widen the panel
        self.doing, self.remark = label(role="quiet"), label(role="remark")
        for word in (self.thumb, self.doing, self.remark):
            word.setWordWrap(False)
        self.peek_button = button(
            tr("Cards"), lambda: None, tr("Hold this, or key {seat}, to see your cards", seat=seat + 1), "small"
        )
        self._thumb_up = False
        self.thumb_button = button(
            tr("Thumb"),
            lambda: self.commanded.emit(commands.Thumb(not self._thumb_up)),
            tr("Raise or lower it"),
            "small",
        )
        self.no_button = button(
            tr("No!"), partial(self.commanded.emit, commands.SayNo()), tr("Object to the last move"), "small"
        )
        self.waive_button = button(tr("Waive"), lambda: None, tr("Give up one of these cards, unread"), "small")
        self.waive_button.setMinimumWidth(84)
        self.waive_menu = QMenu(self)
        self.waive_button.setMenu(self.waive_menu)
        top, middle = row(self.name, self.thumb), row(self.backs, self.doing, self.remark, self.waive_button)
        for line in (top, middle):
            line.setStretch(0, 1)
        whole = column(top, middle, row(self.peek_button, self.thumb_button, self.no_button), margin=5)
        whole.setSpacing(2)
        self.setLayout(whole)
        self._backs: tuple[int, ...] = ()

    def show_seat(self, view: BrickView, index: int, allows: Allows, builder: int | None, peeks: bool) -> None:
        seat, building = view.seats[index], view.stage is Stage.BUILD
        self._thumb_up = seat.thumb
        self.thumb.setText(texts.thumb_line(view, index))
        restyle(self.thumb, "up", seat.thumb)
        self.backs.show_backs(seat.backs, view.bricks)
        self.doing.setText(texts.doing_line(view, index))
        self.remark.setText(texts.remark_line(view, index))
        self.remark.setVisible(bool(self.remark.text()))
        self.peek_button.setVisible(building and peeks)
        self.thumb_button.setVisible(allows(index, commands.Thumb()))
        self.no_button.setVisible(allows(index, commands.SayNo()))
        self.waive_button.setVisible(allows(builder, commands.Waive(index, 0)))
        if seat.backs != self._backs:
            self._backs = seat.backs
            self.waive_menu.clear()
            for place, value in enumerate(seat.backs):
                text = tr("Card {index} (value {value})", index=place + 1, value=value)
                self.waive_menu.addAction(text, partial(self.commanded.emit, commands.Waive(index, place)))


class TeamPanel(QWidget):
    commanded = Signal(int, object)
    peeked = Signal(object)
    """With the seat whose button is down, or None."""

    def __init__(self) -> None:
        super().__init__()
        self.mates: list[MateWidget] = []
        self._seats = column()
        self._seats.setSpacing(4)
        self.standing, self.challenge = label(role="name"), label(role="quiet")
        self.bots_wait, self.bots_help = QCheckBox(tr("The bots wait")), QCheckBox(tr("The bots help out"))
        self.bots_help.setToolTip(tr("For this round, they may use any brick, and work on your cards too"))
        for box in (self.bots_wait, self.bots_help):
            box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        content, scroll = QWidget(), QScrollArea(widgetResizable=True)
        parts = (self.standing, self.challenge, self._seats, self.bots_help, self.bots_wait)
        content.setLayout(column(*parts, None, margin=8))
        scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        scroll.setWidget(content)
        self.setLayout(column(scroll))
        self.setFixedWidth(244)

    def seat(self, view: BrickView) -> None:
        for mate in self.mates:
            mate.hide()
            mate.deleteLater()
        self.mates = [MateWidget(seat.name, index) for index, seat in enumerate(view.seats)]
        for index, mate in enumerate(self.mates):
            mate.commanded.connect(partial(self.commanded.emit, index))
            mate.peek_button.pressed.connect(partial(self.peeked.emit, index))
            mate.peek_button.released.connect(partial(self.peeked.emit, None))
            self._seats.addWidget(mate)
        self.challenge.setText(view.challenge.text if view.challenge else "")
        self.challenge.setVisible(view.challenge is not None)

    def show_view(self, view: BrickView, allows: Allows, builder: int | None, peekers: Sequence[int]) -> None:
        self.standing.setText(texts.standing_line(view))
        self.bots_wait.setChecked(view.bots_paused)
        self.bots_wait.setVisible(view.stage is Stage.BUILD and allows(builder, commands.PauseBots()))
        self.bots_help.setChecked(view.bots_invited)
        self.bots_help.setVisible(allows(builder, commands.Invite(not view.bots_invited)))
        for index, mate in enumerate(self.mates):
            mate.show_seat(view, index, allows, builder, index in peekers)
