"""TowerBrix's side and foot: all that everyone may see of the seats, and the choices for a deal and a last step."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QMenu, QSpinBox, QWidget

from turmbau.base.language import tr
from turmbau.hand.bricks import last_stroke
from turmbau.play.bricks import BrickView, Mix, Stage, commands
from turmbau.play.messages import Command
from turmbau.presentation.bricks import texts
from turmbau.presentation.bricks.scenery import DECK_PAINTS
from turmbau.presentation.glows import seat_paint
from turmbau.window.bricks.cards import CardBacks
from turmbau.window.bricks.peeking import Peeking
from turmbau.window.widgets.basics import (
    SeatFrame,
    button,
    column,
    discard,
    label,
    percent_slider,
    restyle,
    row,
    scrolling,
)
from turmbau.window.widgets.footer import Footer

Allows = Callable[[int | None, Command], bool]
Give = Callable[[Command, int | None], None]
"""With the seat at which the button is."""


class MateWidget(SeatFrame):
    def __init__(self, view: BrickView, seat: int, give: Give, peeking: Peeking) -> None:
        self._seat, self._give, self._thumb_up = seat, give, False
        name, self.backs = label(view.seats[seat].name, "name"), CardBacks(DECK_PAINTS[view.bricks])
        name.setMinimumWidth(1)  # a long name must not widen the panel
        self.thumb, self.doing, self.remark = (label(role=role, wraps=False) for role in ("thumb", "quiet", "remark"))
        small = partial(button, role="small")
        peek_tip = tr("Hold this, or key {seat}, to see your cards", seat=seat + 1)
        self.peek_button = small(tr("Cards"), lambda: None, peek_tip)
        self.peek_button.pressed.connect(partial(peeking.peek, seat))
        self.peek_button.released.connect(peeking.stop)
        self.thumb_button = small(tr("Thumb"), self._turn_thumb, tr("Raise or lower it"))
        self.no_button = small(tr("No!"), partial(give, commands.SayNo(), seat), tr("Object to the last move"))
        self.waive_button = small(tr("Waive"), lambda: None, tr("Give up one of these cards, unread"))
        self.waive_button.setMinimumWidth(84)
        self.waive_menu = QMenu(self.waive_button)
        self.waive_button.setMenu(self.waive_menu)
        top = row(name, self.thumb, growing=0)
        middle = row(self.backs, self.doing, self.remark, self.waive_button, growing=0)
        bottom = row(self.peek_button, self.thumb_button, self.no_button)
        super().__init__(seat_paint(seat), column(top, middle, bottom, margin=5, spacing=2))

    def _turn_thumb(self) -> None:
        self._give(commands.Thumb(not self._thumb_up), self._seat)

    def show_seat(self, view: BrickView, allows: Allows, builder: int | None, peekers: Sequence[int]) -> None:
        seat, mate = self._seat, view.seats[self._seat]
        self._thumb_up = mate.thumb
        self.thumb.setText(texts.thumb_line(view, seat))
        restyle(self.thumb, "up", mate.thumb)
        self.doing.setText(texts.doing_line(view, seat))
        self.remark.setText(texts.remark_line(view, seat))
        self.remark.setVisible(bool(self.remark.text()))
        self.peek_button.setVisible(view.stage is Stage.BUILD and seat in peekers)
        self.thumb_button.setVisible(allows(seat, commands.Thumb()))
        self.no_button.setVisible(allows(seat, commands.SayNo()))
        self.waive_button.setVisible(allows(builder, commands.Waive(seat, 0)))
        if mate.backs != self.backs.values:
            self.backs.show_backs(mate.backs)
            self.waive_menu.clear()
            for index, value in enumerate(mate.backs):
                text = tr("Card {index} (value {value})", index=index + 1, value=value)
                self.waive_menu.addAction(text, partial(self._give, commands.Waive(seat, index), seat))


class TeamPanel(QWidget):
    def __init__(self, give: Give, peeking: Peeking) -> None:
        super().__init__()
        self.mates: list[MateWidget] = []
        self._give, self._peeking, self._seats = give, peeking, column(spacing=4)
        self.standing, self.challenge = label(role="name"), label(role="quiet")
        self.bots_wait, self.bots_help = QCheckBox(tr("The bots wait")), QCheckBox(tr("The bots help out"))
        self.bots_help.setToolTip(tr("For this round, they may use any brick, and work on your cards too"))
        self.bots_wait.clicked.connect(lambda on: give(commands.PauseBots(on), None))
        self.bots_help.clicked.connect(lambda on: give(commands.Invite(on), None))
        for box in (self.bots_wait, self.bots_help):
            box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        parts = (self.standing, self.challenge, self._seats, self.bots_help, self.bots_wait)
        scroll = scrolling(column(*parts, None, margin=8))
        scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setLayout(column(scroll))
        self.setFixedWidth(244)

    def seat(self, view: BrickView) -> None:
        discard(self.mates)
        self.mates = [MateWidget(view, seat, self._give, self._peeking) for seat in range(len(view.seats))]
        for mate in self.mates:
            self._seats.addWidget(mate)
        self.challenge.setText(view.challenge.text if view.challenge else "")
        self.challenge.setVisible(view.challenge is not None)

    def show_view(self, view: BrickView, allows: Allows, builder: int | None) -> None:
        self.standing.setText(texts.standing_line(view))
        self.bots_wait.setChecked(view.bots_paused)
        self.bots_wait.setVisible(view.stage is Stage.BUILD and allows(builder, commands.PauseBots()))
        self.bots_help.setChecked(view.bots_invited)
        self.bots_help.setVisible(allows(builder, commands.Invite(not view.bots_invited)))
        for mate in self.mates:
            mate.show_seat(view, allows, builder, self._peeking.peekers)


class BrickFooter(Footer):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__(height=84, most_offers=6)
        self.twos, self.threes = (QSpinBox(suffix=tr(" of value {value}", value=value), maximum=18) for value in (2, 3))
        self.extra_to = QComboBox()
        self.strength = percent_slider(least=5, value=100)
        self.strength.setFixedWidth(160)
        self._strength_label = label(tr("Or click, with this strength:"), "quiet", wraps=False)
        self.has_suggested = False
        for box in (self.twos, self.threes):
            box.valueChanged.connect(lambda _: self.changed.emit())
        choices = (self.twos, self.threes, self.extra_to, self._strength_label, self.strength)
        self.setLayout(row(self.words, *choices, self.button_row, margin=10, growing=0))

    @property
    def mix(self) -> Mix:
        return Mix(self.twos.value(), self.threes.value())

    def show_choices(self, view: BrickView) -> None:
        if (mix := view.suggested) and not self.has_suggested:  # once for each round
            with QSignalBlocker(self):
                self.twos.setValue(mix.twos)
                self.threes.setValue(mix.threes)
            self.extra_to.clear()
            self.extra_to.addItems([tr("Extra cards: {name} first", name=mate.name) for mate in view.seats])
        self.has_suggested, choosing = mix is not None, view.stage is Stage.CHOOSE
        for box in (self.twos, self.threes):
            box.setVisible(choosing and view.mode != "intro")
        self.extra_to.setVisible(choosing and self.mix.cards % len(view.seats) != 0)
        for widget in (self._strength_label, self.strength):
            widget.setVisible(last_stroke(view) is not None)
