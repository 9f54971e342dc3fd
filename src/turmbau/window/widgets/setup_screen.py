"""What the setups of both games share: the seats, and the ways on."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QSpinBox, QWidget

from turmbau.base.language import tr
from turmbau.play.core import LONGEST_NAME, MOST_SEATS, Seat
from turmbau.window.widgets.basics import FormRow, button, centred, choice_box, column, form, label, row


class SeatRow(QWidget):
    def __init__(self, *more: QWidget) -> None:
        super().__init__()
        self.name = QLineEdit("Bot", maxLength=LONGEST_NAME)
        self.kind = choice_box({"person": tr("a person"), "bot": tr("a bot")}, "bot")
        self.setLayout(row(self.name, self.kind, *more))

    @property
    def seat(self) -> Seat:
        return Seat(self.name.text().strip(), self.kind.currentData() == "bot")


class SetupScreen(QWidget):
    started = Signal()
    invited = Signal()
    left = Signal()

    def __init__(self, fewest_seats: int, rows: Sequence[SeatRow]) -> None:
        super().__init__()
        self._seed: int | None = None
        self.count, self.rows = QSpinBox(minimum=fewest_seats, maximum=MOST_SEATS), rows
        self.start_button = button(tr("Start the game"), self.started.emit, role="primary")
        self.count.valueChanged.connect(self._show_rows)
        for seat_row in rows:
            seat_row.kind.activated.connect(self._show_rows)

    def _lay_out(
        self, title: str, rules: str, above: Sequence[FormRow], below: Sequence[FormRow], *notes: QWidget
    ) -> None:
        """The seats come between the rows `above` and `below`."""
        seats = [(tr("Seat {number}", number=number), seat_row) for number, seat_row in enumerate(self.rows, 1)]
        self._form = form(*above, (tr("Seats"), self.count), *seats, *below)
        invite = button(tr("Invite…"), self.invited.emit, tr("Others join from their phones"), "large")
        buttons = row(button(tr("Back"), self.left.emit), None, invite, self.start_button)
        self.setLayout(centred(column(label(title, "title"), label(tr(rules)), self._form, *notes, buttons), 640))

    @property
    def _seats(self) -> list[Seat]:
        return [seat_row.seat for seat_row in self.rows[: self.count.value()]]

    def _show_seats(self, seats: Sequence[Seat]) -> None:
        self.count.setValue(len(seats))
        for seat_row, seat in zip(self.rows, seats, strict=False):
            seat_row.kind.setCurrentIndex(seat.bot)
            seat_row.name.setText(seat.name)
        self._show_rows()

    def _show_rows(self) -> None:
        """The seats that nobody has named are numbered, as players or as bots."""
        counts = {"Player": 0, "Bot": 0}
        for index, seat_row in enumerate(self.rows):
            self._form.setRowVisible(seat_row, index < len(self._seats))
            stem = "Bot" if seat_row.seat.bot else "Player"
            counts[stem] += 1
            if seat_row.seat.name.rstrip("0123456789 ") in (*counts, tr("Player")):
                seat_row.name.setText(f"{tr(stem)} {counts[stem]}")

    def _take_seed(self) -> int | None:
        """A seed is used once, so that the next game is a new one."""
        seed, self._seed = self._seed, None
        return seed
