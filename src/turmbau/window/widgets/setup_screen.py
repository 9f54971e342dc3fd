"""What the setups of both games share: the choices, the seats, and the ways on."""

from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QSpinBox, QWidget

from turmbau.base.language import tr
from turmbau.games.starting import Setup
from turmbau.play.core import LONGEST_NAME, MOST_SEATS, Seat
from turmbau.play.dice import DiceSetup
from turmbau.presentation.choices import GAMES, Choices, choices_of
from turmbau.presentation.parts import Field
from turmbau.window.widgets.basics import button, choice_box, column, label, labelled, panel, row
from turmbau.window.widgets.parts import FieldBox, Repeated


class SeatRow(QWidget):
    def __init__(self, number: int, *more: QWidget) -> None:
        super().__init__()
        self.name = QLineEdit("Bot", maxLength=LONGEST_NAME)
        self.kind = choice_box({"person": tr("a person"), "bot": tr("a bot")}, "bot")
        self.setLayout(labelled(label(tr("Seat {number}", number=number + 1)), self.name, self.kind, *more))

    @property
    def seat(self) -> Seat:
        return Seat(self.name.text().strip(), self.kind.currentData() == "bot")


class SetupScreen(QWidget):
    started = Signal()
    invited = Signal()
    left = Signal()

    def __init__(self, fewest_seats: int, rows: Sequence[SeatRow], *below: QWidget) -> None:
        super().__init__()
        self._choices, self._title, self._about = Choices(), label(role="title"), label()
        self.fields = Repeated(partial(FieldBox, self._choose))
        self.fields.add()  # now, so that Tab reaches the fields before the seats
        self.count, self.rows = QSpinBox(minimum=fewest_seats, maximum=MOST_SEATS), rows
        self._count_row = panel(labelled(label(tr("Seats")), self.count))
        self.start_button = button(tr("Start the game"), self.started.emit, role="primary")
        invite = button(tr("Invite…"), self.invited.emit, tr("Others join from their phones"), "large")
        buttons = row(button(tr("Back"), self.left.emit), None, invite, self.start_button)
        content = column(self._title, self._about, self.fields, self._count_row, *rows, *below, buttons)
        self.setLayout(column(None, row(None, panel(content, width=640), None), None))
        self.count.valueChanged.connect(self._show)
        for seat_row in rows:
            seat_row.kind.activated.connect(self._show)

    def _choose(self, name: str, value: str) -> None:
        self._choices = self._choices.choose(name, value)
        self._show()

    @property
    def _is_solo(self) -> bool:
        return self._choices.mode == "solo"

    @property
    def _seats(self) -> list[Seat]:
        return [seat_row.seat for seat_row in self.rows[: 1 if self._is_solo else self.count.value()]]

    def _fields(self) -> list[Field]:
        """The game is given, each seat has its own hand, and the bots' level counts only beside people."""
        is_mixed = {seat.bot for seat in self._seats} == {True, False}
        left_out = ("game", "hand") if is_mixed else ("game", "hand", "bot_level")
        return [field for field in self._choices.fields if field.name not in left_out]

    def _show(self) -> None:
        """The seats that nobody has named are numbered, as players or as bots."""
        self._title.setText(GAMES[self._choices.game])
        self._about.setText(self._choices.about)
        for box, field in self.fields.paired(self._fields()):
            box.show_field(field)
        self._count_row.setVisible(not self._is_solo)
        counts = {"Player": 0, "Bot": 0}
        for index, seat_row in enumerate(self.rows):
            seat_row.setVisible(index < len(self._seats))
            stem = "Bot" if seat_row.seat.bot else "Player"
            counts[stem] += 1
            if seat_row.seat.name.rstrip("0123456789 ") in (*counts, tr("Player")):
                seat_row.name.setText(tr(stem) + f" {counts[stem]}")

    def show_setup(self, setup: Setup) -> None:
        self._choices, seats = choices_of(setup), setup.seats if isinstance(setup, DiceSetup) else setup.team
        self.count.setValue(len(seats))
        for seat_row, seat in zip(self.rows, seats, strict=False):
            seat_row.kind.setCurrentIndex(seat.bot)
            seat_row.name.setText(seat.name)
        self._show()

    def take_setup(self) -> Setup:
        """A seed is used once, so that the next game is a new one."""
        setup, self._choices = self._choices.game_setup(self._seats), replace(self._choices, seed=None)
        return setup
