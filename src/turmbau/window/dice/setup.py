"""Who plays Würfelturm, and with which hands."""

from dataclasses import replace

from PySide6.QtCore import QLocale
from PySide6.QtWidgets import QDoubleSpinBox, QSpinBox

from turmbau.base.language import language, tr
from turmbau.base.sizes import Sizes
from turmbau.games.starting import Setup
from turmbau.play.core import MOST_SEATS
from turmbau.play.dice import FEWEST_SEATS, FIT_RANGE, STEADINESS_PRESETS, DiceSeat, DiceSetup, Steadiness
from turmbau.presentation.choices import HANDS, OWN_FIGURES, hand_name, translated
from turmbau.window.widgets.basics import choice_box, choose, column, label, labelled, panel, row
from turmbau.window.widgets.setup_screen import SeatRow, SetupScreen


class DiceSetupScreen(SetupScreen):
    def __init__(self, sizes: Sizes) -> None:
        self._own_set = sizes
        self.hands = [choice_box(translated(HANDS), "normal") for _ in range(MOST_SEATS)]
        self.figures = [
            QDoubleSpinBox(prefix=f"{name} ", suffix=f" {unit}", maximum=most, singleStep=most / 100)
            for name, unit, most in ((tr("sway"), "mm", 10), (tr("aim"), "mm", 10), (tr("release"), "mm/s", 200))
        ]
        for box in self.figures:
            box.setLocale(QLocale(language()))
        self.falls_at = QSpinBox(prefix=tr("My real towers fall at about "), suffix=tr(" dice"))
        self.falls_at.setRange(*FIT_RANGE)
        figures = labelled(label(tr("Own figures")), panel(row(*self.figures)))
        self._figure_rows = panel(column(figures, labelled(label(tr("or fit them")), self.falls_at)))
        rows = [SeatRow(seat, hand) for seat, hand in enumerate(self.hands)]
        super().__init__(FEWEST_SEATS, rows, self._figure_rows)
        for hand in self.hands:
            hand.currentIndexChanged.connect(self._show)
        self.falls_at.valueChanged.connect(lambda: self._show_figures(self._fitted))
        self.show_setup(DiceSetup(sizes=sizes))
        self.falls_at.setValue(12)

    @property
    def _fitted(self) -> Steadiness:
        return Steadiness.falling_at(self.falls_at.value(), self._own_set.with_dice(self._choices.dice))

    def _choose(self, name: str, value: str) -> None:
        """Figures that were fitted stay so, with other dice."""
        were_fitted = self._own_figures == self._fitted
        super()._choose(name, value)
        if were_fitted:
            self._show_figures(self._fitted)

    def follow_set(self, sizes: Sizes) -> None:
        """If it has another kind of dice than before, those are chosen."""
        before, self._own_set = self._own_set, sizes
        if sizes.die_style != before.die_style:
            self._choose("dice", sizes.die_style)

    @property
    def _own_figures(self) -> Steadiness:
        return Steadiness(*(box.value() for box in self.figures))

    def _show_figures(self, steadiness: Steadiness) -> None:
        figures = (steadiness.sway_mm, steadiness.aim_error_mm, steadiness.release_mm_s)
        for box, figure in zip(self.figures, figures, strict=True):
            box.setValue(figure)

    def _show(self) -> None:
        super()._show()
        self._figure_rows.setVisible(OWN_FIGURES in [hand.currentData() for hand in self.hands[: self.count.value()]])

    def _show_hand(self, seat: int, steadiness: Steadiness) -> None:
        choose(self.hands[seat], name := hand_name(steadiness))
        if name == OWN_FIGURES:
            self._show_figures(steadiness)

    def show_setup(self, setup: Setup) -> None:
        assert isinstance(setup, DiceSetup)
        super().show_setup(setup)
        for seat, player in enumerate(setup.seats):
            self._show_hand(seat, player.steadiness)

    def take_over(self, other: "DiceSetupScreen") -> None:
        """Go on with all that was entered on another screen."""
        self.falls_at.setValue(other.falls_at.value())
        self.show_setup(other.take_setup())
        self._show_figures(other._own_figures)

    def show_steadiness(self, steadiness: Steadiness) -> None:
        """Give it to every person."""
        for seat, player in enumerate(self._seats):
            if not player.bot:
                self._show_hand(seat, steadiness)

    def take_setup(self) -> DiceSetup:
        seats = [
            DiceSeat(seat.name, seat.bot, STEADINESS_PRESETS.get(hand.currentData(), self._own_figures))
            for seat, hand in zip(self._seats, self.hands, strict=False)
        ]
        setup = super().take_setup()
        assert isinstance(setup, DiceSetup)
        return replace(setup, seats=seats)
