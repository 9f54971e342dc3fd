"""TowerBrix's foot: what is going on, and the choices that go with it."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QSlider, QSpinBox, QWidget

from turmbau.base.language import tr
from turmbau.play.bricks import finales
from turmbau.play.bricks.game import BrickGame, Stage
from turmbau.rules.bricks import Match, Mix
from turmbau.window.widgets.basics import column, label, row
from turmbau.window.widgets.offers import Offer, OfferButtons


class BrickFoot(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.title, self.advice, self.offers = label(role="turn"), label(role="quiet"), OfferButtons(5)
        self.twos, self.threes = (QSpinBox(suffix=tr(" of value {value}", value=value), maximum=18) for value in (2, 3))
        self.extra_to = QComboBox()
        self.strength = QSlider(Qt.Orientation.Horizontal)
        self.strength.setRange(5, 100)
        self.strength.setValue(100)
        self.strength.setFixedWidth(160)
        self._chosen_for: Match | None = None
        for box in (self.twos, self.threes):
            box.valueChanged.connect(lambda _: self.changed.emit())
        words = column(self.title, self.advice)
        words.setSpacing(0)
        line = row(words, self.twos, self.threes, self.extra_to, self.strength, self.offers, margin=10)
        line.setStretch(0, 1)
        self.setLayout(line)
        self.setFixedHeight(84)

    @property
    def mix(self) -> Mix:
        return Mix(self.twos.value(), self.threes.value())

    def extra_order(self, seats: int) -> list[int]:
        """The chosen seat, and then those to its left."""
        return [(self.extra_to.currentIndex() + step) % seats for step in range(seats)]

    def suggest(self, game: BrickGame) -> None:
        """Once for each round: the last round's total, as far as the rules allow."""
        match = game.match
        if game.stage is Stage.CHOOSE and match is not self._chosen_for:
            self._chosen_for = match
            mix = match.mix_near(match.attempts[-1].mix.total if match.attempts else 12)
            self.blockSignals(True)
            self.twos.setValue(mix.twos)
            self.threes.setValue(mix.threes)
            self.blockSignals(False)
            self.extra_to.clear()
            self.extra_to.addItems([tr("Extra cards: {name} first", name=mate.name) for mate in game.setup.team])

    def show_game(self, game: BrickGame, title: str, offers: Sequence[Offer]) -> None:
        self.title.setText(title)
        self.offers.offer(offers)
        choosing = game.stage is Stage.CHOOSE
        for box in (self.twos, self.threes):
            box.setVisible(choosing and game.setup.mode != "intro")
        self.extra_to.setVisible(choosing and self.mix.cards % len(game.setup.team) != 0)
        self.strength.setVisible(game.stage is Stage.FINALE and game.setup.challenge != finales.PULL_BRICK)
