"""Who plays Würfelturm, with which hands, and by which edition."""

from dataclasses import replace

from PySide6.QtCore import QLocale, Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QDoubleSpinBox, QFormLayout, QSpinBox, QWidget

from turmbau.base.language import language, marked, tr
from turmbau.play.core import MOST_SEATS
from turmbau.play.dice import FEWEST_SEATS, FIT_RANGE, STEADINESS_PRESETS, DiceSeat, DiceSetup, Steadiness
from turmbau.presentation.options import DICE_RULES, EDITIONS, HANDS, OWN_FIGURES
from turmbau.window.widgets.basics import button, centred, column, label, row
from turmbau.window.widgets.seat_rows import SeatRow, number_unnamed


class _SeatRow(SeatRow):
    def __init__(self) -> None:
        super().__init__(steadiness := QComboBox())
        self.steadiness = steadiness
        for name, text in HANDS.items():
            self.steadiness.addItem(tr(text), name)
        self.steadiness.setCurrentIndex(self.steadiness.findData("normal"))


class DiceSetupScreen(QWidget):
    started = Signal()
    invited = Signal()
    left = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._seed: int | None = None
        self.edition, self.mischief = QComboBox(), QCheckBox(tr("Anyone may push, blow or shake, and takes what falls"))
        for code, text in EDITIONS.items():
            self.edition.addItem(tr(text), code)
        self.count = QSpinBox(minimum=FEWEST_SEATS, maximum=MOST_SEATS)
        self.rows = [_SeatRow() for _ in range(MOST_SEATS)]
        self.figures = [
            QDoubleSpinBox(prefix=f"{tr(name)} ", suffix=f" {unit}", maximum=most, singleStep=most / 100)
            for name, unit, most in (
                (marked("sway"), "mm", 10),
                (marked("aim"), "mm", 10),
                (marked("release"), "mm/s", 200),
            )
        ]
        for box in self.figures:
            box.setLocale(QLocale(language()))
        self.falls_at = QSpinBox(
            minimum=FIT_RANGE[0],
            maximum=FIT_RANGE[1],
            value=12,
            prefix=tr("My real towers fall at about "),
            suffix=tr(" dice"),
        )
        self.invite_button = button(tr("Invite…"), self.invited.emit, tr("Others join from their phones"), "large")
        self.start_button = button(tr("Start the game"), self.started.emit, role="primary")

        self._form = form = QFormLayout()
        form.addRow(tr("Edition"), self.edition)
        form.addRow(tr("Mischief"), self.mischief)
        form.addRow(tr("Seats"), self.count)
        for number, seat_row in enumerate(self.rows, 1):
            form.addRow(tr("Seat {number}", number=number), seat_row)
        form.addRow(tr("Own figures"), row(*self.figures))
        form.addRow(tr("or fit them"), self.falls_at)
        self.setLayout(
            centred(
                column(
                    label("Würfelturm", "title"),
                    label(tr(DICE_RULES)),
                    form,
                    row(button(tr("Back"), self.left.emit), None, self.invite_button, self.start_button),
                ),
                640,
            )
        )

        self.count.valueChanged.connect(self._show_rows)
        self.falls_at.valueChanged.connect(lambda dice: self._show_figures(Steadiness.falling_at(dice)))
        for seat_row in self.rows:
            seat_row.steadiness.currentIndexChanged.connect(self._show_rows)
            seat_row.kind.activated.connect(self._show_rows)
        self._show_figures(Steadiness.falling_at(self.falls_at.value()))
        self.show_setup(DiceSetup())

    def _show_figures(self, steadiness: Steadiness) -> None:
        for box, value in zip(
            self.figures, (steadiness.sway_mm, steadiness.aim_error_mm, steadiness.release_mm_s), strict=True
        ):
            box.setValue(value)

    def _show_rows(self) -> None:
        first = self._form.rowCount() - 2 - MOST_SEATS
        for index in range(MOST_SEATS):
            self._form.setRowVisible(first + index, index < self.count.value())
        own = any(seat_row.steadiness.currentData() == OWN_FIGURES for seat_row in self.rows[: self.count.value()])
        for index in (first + MOST_SEATS, first + MOST_SEATS + 1):
            self._form.setRowVisible(index, own)
        number_unnamed(self.rows)

    def show_setup(self, setup: DiceSetup) -> None:
        self._seed = setup.seed
        self.edition.setCurrentIndex(self.edition.findData(setup.edition))
        self.mischief.setChecked(setup.mischief)
        self.count.setValue(len(setup.seats))
        for seat_row, seat in zip(self.rows, setup.seats, strict=False):
            preset = next(
                (name for name, steadiness in STEADINESS_PRESETS.items() if steadiness == seat.steadiness), OWN_FIGURES
            )
            seat_row.show_seat(seat.name, seat.bot)
            seat_row.steadiness.setCurrentIndex(seat_row.steadiness.findData(preset))
            if preset == OWN_FIGURES:
                self._show_figures(seat.steadiness)
        self._show_rows()

    def take_over(self, other: "DiceSetupScreen") -> None:
        """Go on with all that was entered on another screen."""
        self.falls_at.setValue(other.falls_at.value())
        self.show_setup(other.take_setup())
        for box, old in zip(self.figures, other.figures, strict=True):
            box.setValue(old.value())

    def show_steadiness(self, steadiness: Steadiness) -> None:
        """Give it to every person."""
        setup = self.take_setup()
        self.show_setup(
            replace(setup, seats=[seat if seat.bot else DiceSeat(seat.name, False, steadiness) for seat in setup.seats])
        )

    def take_setup(self) -> DiceSetup:
        """A seed is used once, so that the next game is a new one."""
        own = Steadiness(*(box.value() for box in self.figures))
        seats = [
            DiceSeat(*each.seat, STEADINESS_PRESETS.get(each.steadiness.currentData(), own))
            for each in self.rows[: self.count.value()]
        ]
        seed, self._seed = self._seed, None
        return DiceSetup(seats, self.edition.currentData(), self.mischief.isChecked(), seed)
