"""The dice game's side and foot: the seats, the news, the number needed, and the throw."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QSpinBox, QWidget

from turmbau.base.language import tr
from turmbau.play.core import LONGEST_NAME
from turmbau.play.dice import BYSTANDER, MOST_THROWN, DiceView, Stage, commands, dice_count, event_line, seat_name
from turmbau.play.messages import name_of
from turmbau.presentation.glows import seat_paint
from turmbau.presentation.instructions import DEEDS
from turmbau.window.dice.drawings import DiceRow
from turmbau.window.widgets.basics import SeatFrame, button, column, discard, label, restyle, row, scrolling
from turmbau.window.widgets.footer import Footer

MakeMischief = Callable[[int, type[commands.Mischief]], None]


def shake_key(seat: int) -> str:
    return "0" if seat == BYSTANDER else str(seat + 1)


class SeatWidget(SeatFrame):
    def __init__(self, view: DiceView, seat: int, make_mischief: MakeMischief | None) -> None:
        self.name, self.count = label(seat_name(seat, view.seats), "name"), label(role="name", wraps=False)
        self.dice = DiceRow(8, 21)
        self.buttons = {
            name_of(kind): button(tr(DEEDS[name_of(kind)]), partial(make_mischief, seat, kind), role="small")
            for kind in commands.MISCHIEF
            if make_mischief
        }
        if make_mischief:
            self.buttons["shake"].setToolTip(tr("Key {key}", key=shake_key(seat)))
        top = row(self.name, self.count, growing=0)
        super().__init__(seat_paint(seat), column(top, self.dice, row(*self.buttons.values()), margin=5, spacing=2))

    def show_dice(self, count: int | None, on_turn: bool) -> None:
        self.count.setText("" if count is None else dice_count(count))
        self.dice.setVisible(count is not None)
        self.dice.show_faces([0] * (count or 0))
        restyle(self, "turn", on_turn)


class SeatPanel(QWidget):
    def __init__(self, make_mischief: MakeMischief) -> None:
        super().__init__()
        self.widgets: dict[int, SeatWidget] = {}
        self._make_mischief, self._seats = make_mischief, column(spacing=4)
        self._seated: object = None
        self._news, self._news_shown = QPlainTextEdit(readOnly=True), 0
        self._news.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._news.setMinimumHeight(48)
        self.setLayout(column(scrolling(column(self._seats, self._news, margin=8))))
        self.setFixedWidth(262)

    def seat(self, view: DiceView, seats_here: Sequence[int]) -> None:
        discard(self.widgets.values())
        self.widgets = {}
        for seat in (*range(len(view.seats)), *([] if view.unclaimed is None else [BYSTANDER])):
            mischievous = seat in seats_here and (view.mischief or seat == BYSTANDER)
            self.widgets[seat] = SeatWidget(view, seat, self._make_mischief if mischievous else None)
            self._seats.addWidget(self.widgets[seat])
        self._news.clear()
        self._seated, self._news_shown = (seats_here, [seat.name for seat in view.seats]), 0

    def show_view(self, view: DiceView, seats_here: Sequence[int]) -> None:
        has_forgotten = len(view.events) < self._news_shown  # as a long hosted game does
        if has_forgotten or self._seated != (seats_here, [seat.name for seat in view.seats]):
            self.seat(view, seats_here)
        for seat, widget in self.widgets.items():
            count = view.unclaimed or None if seat == BYSTANDER else view.seats[seat].dice
            widget.show_dice(count, seat == (view.turn if view.winner is None else view.winner))
        for event in view.events[self._news_shown :]:
            self._news.appendPlainText(event_line(event, view.seats))
        self._news_shown = len(view.events)


class _DiceCount(QSpinBox):
    confirmed = Signal()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Space, Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.interpretText()
            self.confirmed.emit()
        else:
            super().keyPressEvent(event)


class TurnPanel(Footer):
    def __init__(self) -> None:
        super().__init__(height=92, most_offers=3)
        self.needed, self.thrown = DiceRow(40, 1), DiceRow(34, MOST_THROWN)
        self.dice_count = _DiceCount(minimum=1, suffix=tr(" dice"))
        self._count_is_for: object = None
        self.newcomer = QLineEdit(tr("Newcomer"), maxLength=LONGEST_NAME)
        self.newcomer.setFixedWidth(120)
        needed = column(label(tr("Needed"), "quiet"), self.needed)
        parts = (needed, self.words, self.thrown, self.dice_count, self.newcomer, self.button_row)
        self.setLayout(row(*parts, margin=10, spacing=10, growing=1))

    def show_view(self, view: DiceView, may_throw: bool, may_join: bool) -> None:
        self.needed.show_faces([view.needed])
        faces = [] if view.fall else sorted(die.face_up for die in view.thrown)
        self.thrown.show_faces(faces, view.needed if view.stage is Stage.STACK else 0)
        self.thrown.setVisible(bool(faces))
        if may_throw and self._count_is_for != (asked := (view.events, view.most_to_throw)):
            self._count_is_for = asked
            self.dice_count.setMaximum(view.most_to_throw)
            self.dice_count.setValue(view.most_to_throw)
        for field, wanted in ((self.dice_count, may_throw), (self.newcomer, may_join)):
            if field.hasFocus() and not wanted and (screen := self.parentWidget()):
                screen.setFocus()  # or it would pass to the next button, which Enter would then press
            field.setVisible(wanted)
