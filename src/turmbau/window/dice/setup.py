"""Who plays Würfelturm, with which hands, and by which edition."""

from dataclasses import replace

from PySide6.QtCore import QLocale
from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QSpinBox

from turmbau.base.language import language, tr
from turmbau.play.core import MOST_SEATS
from turmbau.play.dice import FEWEST_SEATS, FIT_RANGE, STEADINESS_PRESETS, DiceSeat, DiceSetup, Steadiness
from turmbau.presentation.options import DICE_RULES, EDITIONS, HANDS, OWN_FIGURES, translated
from turmbau.window.widgets.basics import choice_box, choose, row
from turmbau.window.widgets.setup_screen import SeatRow, SetupScreen


class DiceSetupScreen(SetupScreen):
    def __init__(self) -> None:
        self.hands = [choice_box(translated(HANDS), "normal") for _ in range(MOST_SEATS)]
        super().__init__(FEWEST_SEATS, [SeatRow(hand) for hand in self.hands])
        self.edition = choice_box(translated(EDITIONS))
        self.mischief = QCheckBox(tr("Anyone may push, blow or shake, and takes what falls"))
        self.figures = [
            QDoubleSpinBox(prefix=f"{name} ", suffix=f" {unit}", maximum=most, singleStep=most / 100)
            for name, unit, most in ((tr("sway"), "mm", 10), (tr("aim"), "mm", 10), (tr("release"), "mm/s", 200))
        ]
        for box in self.figures:
            box.setLocale(QLocale(language()))
        self._figure_row = row(*self.figures)
        self.falls_at = QSpinBox(prefix=tr("My real towers fall at about "), suffix=tr(" dice"))
        self.falls_at.setRange(*FIT_RANGE)
        self._lay_out(
            "Würfelturm",
            DICE_RULES,
            [(tr("Edition"), self.edition), (tr("Mischief"), self.mischief)],
            [(tr("Own figures"), self._figure_row), (tr("or fit them"), self.falls_at)],
        )
        for hand in self.hands:
            hand.currentIndexChanged.connect(self._show_rows)
        self.falls_at.valueChanged.connect(lambda dice: self._show_figures(Steadiness.falling_at(dice)))
        self.falls_at.setValue(12)
        self.show_setup(DiceSetup())

    @property
    def _own_figures(self) -> Steadiness:
        return Steadiness(*(box.value() for box in self.figures))

    def _show_figures(self, steadiness: Steadiness) -> None:
        figures = (steadiness.sway_mm, steadiness.aim_error_mm, steadiness.release_mm_s)
        for box, figure in zip(self.figures, figures, strict=True):
            box.setValue(figure)

    def _show_rows(self) -> None:
        super()._show_rows()
        own = any(hand.currentData() == OWN_FIGURES for hand in self.hands[: self.count.value()])
        self._form.setRowVisible(self._figure_row, own)
        self._form.setRowVisible(self.falls_at, own)

    def show_setup(self, setup: DiceSetup) -> None:
        self._seed = setup.seed
        choose(self.edition, setup.edition)
        self.mischief.setChecked(setup.mischief)
        for hand, seat in zip(self.hands, setup.seats, strict=False):
            preset = next((name for name, preset in STEADINESS_PRESETS.items() if preset == seat.steadiness), None)
            choose(hand, preset or OWN_FIGURES)
            if not preset:
                self._show_figures(seat.steadiness)
        self._show_seats(setup.seats)

    def take_over(self, other: "DiceSetupScreen") -> None:
        """Go on with all that was entered on another screen."""
        self.falls_at.setValue(other.falls_at.value())
        self.show_setup(other.take_setup())
        self._show_figures(other._own_figures)

    def show_steadiness(self, steadiness: Steadiness) -> None:
        """Give it to every person."""
        setup = self.take_setup()
        seats = [seat if seat.bot else DiceSeat(seat.name, False, steadiness) for seat in setup.seats]
        self.show_setup(replace(setup, seats=seats))

    def take_setup(self) -> DiceSetup:
        seats = [
            DiceSeat(seat.name, seat.bot, STEADINESS_PRESETS.get(hand.currentData(), self._own_figures))
            for seat, hand in zip(self._seats, self.hands, strict=False)
        ]
        return DiceSetup(seats, self.edition.currentData(), self.mischief.isChecked(), self._take_seed())
