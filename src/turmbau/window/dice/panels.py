"""The dice game's side and foot: the seats, the number needed, the throw, and the moves on offer."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QScrollArea, QSpinBox, QWidget

from turmbau.base.language import tr
from turmbau.play.core import LONGEST_NAME
from turmbau.play.dice import BYSTANDER, MOST_THROWN, DiceView, Stage, event_line, seat_name
from turmbau.presentation.glows import BYSTANDER_PAINT
from turmbau.render.looks import SEAT_PAINTS
from turmbau.window.dice.widgets import DiceRow, SeatWidget
from turmbau.window.widgets.basics import column, label, row
from turmbau.window.widgets.offers import Offer, OfferButtons


class SeatPanel(QWidget):
    mischief = Signal(int, object)

    def __init__(self) -> None:
        super().__init__()
        self.widgets: dict[int, SeatWidget] = {}
        self._seats = column()
        self._seats.setSpacing(4)
        self._seated: object = None
        self.news = QPlainTextEdit(readOnly=True)
        self.news.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.news.setMinimumHeight(48)
        self._news_shown = 0
        content = QWidget()
        content.setLayout(column(self._seats, self.news, margin=8))
        scroll = QScrollArea(widgetResizable=True)
        scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        scroll.setWidget(content)
        self.setLayout(column(scroll))
        self.setFixedWidth(262)

    def seat(self, view: DiceView, seats_here: Sequence[int]) -> None:
        for widget in self.widgets.values():
            widget.hide()
            widget.deleteLater()
        self.widgets = {
            index: SeatWidget(seat.name, SEAT_PAINTS[index], str(index + 1), view.mischief and index in seats_here)
            for index, seat in enumerate(view.seats)
        }
        if view.unclaimed is not None:
            self.widgets[BYSTANDER] = SeatWidget(
                seat_name(BYSTANDER, view.seats), BYSTANDER_PAINT, "0", BYSTANDER in seats_here
            )
        for index, widget in self.widgets.items():
            widget.mischief.connect(partial(self.mischief.emit, index))
            self._seats.addWidget(widget)
        self.news.clear()
        self._seated, self._news_shown = (seats_here, [seat.name for seat in view.seats]), 0

    def show_view(self, view: DiceView, seats_here: Sequence[int]) -> None:
        has_forgotten = len(view.events) < self._news_shown  # as a long hosted game does
        if has_forgotten or self._seated != (seats_here, [seat.name for seat in view.seats]):
            self.seat(view, seats_here)
        for index, widget in self.widgets.items():
            count = view.unclaimed or None if index == BYSTANDER else view.seats[index].dice
            widget.show_dice(count, index == (view.turn if view.winner is None else view.winner))
        for event in view.events[self._news_shown :]:
            self.news.appendPlainText(event_line(event, view.seats))
        self._news_shown = len(view.events)


class _DiceCount(QSpinBox):
    confirmed = Signal()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Space, Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.interpretText()
            self.confirmed.emit()
        else:
            super().keyPressEvent(event)


class TurnPanel(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.title, self.advice = label(role="turn"), label(role="quiet")
        self.needed, self.thrown = DiceRow(40, 1), DiceRow(34, MOST_THROWN)
        self.dice_count = _DiceCount(minimum=1, suffix=tr(" dice"))
        self._count_is_for: object = None
        self.newcomer = QLineEdit(tr("Newcomer"), maxLength=LONGEST_NAME)
        self.newcomer.setFixedWidth(120)
        self.offers = OfferButtons(3)
        words = column(self.title, self.advice)
        words.setSpacing(0)
        line = row(
            column(label(tr("Needed"), "quiet"), self.needed),
            words,
            self.thrown,
            self.dice_count,
            self.newcomer,
            self.offers,
            margin=10,
        )
        line.setSpacing(10)
        line.setStretch(1, 1)
        self.setLayout(line)
        self.setFixedHeight(92)

    def show_view(self, view: DiceView, title: str, advice: str, offers: Sequence[Offer], may_join: bool) -> None:
        self.title.setText(title)
        self.advice.setText(advice)
        self.needed.show_faces([view.needed])
        faces = [] if view.fall else sorted(die.face_up for die in view.thrown)
        self.thrown.show_faces(faces, view.needed if view.stage is Stage.STACK else 0)
        self.thrown.setVisible(bool(faces))
        choosing = bool(offers) and view.stage is Stage.THROW
        if choosing and self._count_is_for != (asked := (view.events, view.most_to_throw)):
            self._count_is_for = asked
            self.dice_count.setMaximum(view.most_to_throw)
            self.dice_count.setValue(view.most_to_throw)
        for field, wanted in ((self.dice_count, choosing), (self.newcomer, may_join)):
            if field.hasFocus() and not wanted and (screen := self.parentWidget()):
                screen.setFocus()  # or it would pass to the next button, which Enter would then press
            field.setVisible(wanted)
        self.offers.offer(offers)
