"""TowerBrix's footer: what is going on, and the choices that go with it."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QSlider, QSpinBox, QWidget

from turmbau.base.language import tr
from turmbau.play.bricks import BrickView, Mix, Stage
from turmbau.window.widgets.basics import column, label, row
from turmbau.window.widgets.offers import Offer, OfferButtons


class BrickFooter(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.title, self.advice, self.offers = label(role="turn"), label(role="quiet"), OfferButtons(6)
        self.twos, self.threes = (QSpinBox(suffix=tr(" of value {value}", value=value), maximum=18) for value in (2, 3))
        self.extra_to = QComboBox()
        self.strength = QSlider(Qt.Orientation.Horizontal)
        self.strength.setRange(5, 100)
        self.strength.setValue(100)
        self.strength.setFixedWidth(160)
        self._strength_label = label(tr("Or click, with this strength:"), "quiet")
        self._strength_label.setWordWrap(False)
        self._choosing = False
        for box in (self.twos, self.threes):
            box.valueChanged.connect(lambda _: self.changed.emit())
        words = column(self.title, self.advice)
        words.setSpacing(0)
        line = row(
            words, self.twos, self.threes, self.extra_to, self._strength_label, self.strength, self.offers, margin=10
        )
        line.setStretch(0, 1)
        self.setLayout(line)
        self.setFixedHeight(84)

    @property
    def mix(self) -> Mix:
        return Mix(self.twos.value(), self.threes.value())

    def suggest(self, view: BrickView, anew: bool = False) -> None:
        """Once for each round."""
        was_choosing, self._choosing = self._choosing and not anew, view.suggested is not None
        if (mix := view.suggested) and not was_choosing:
            self.blockSignals(True)
            self.twos.setValue(mix.twos)
            self.threes.setValue(mix.threes)
            self.blockSignals(False)
            self.extra_to.clear()
            self.extra_to.addItems([tr("Extra cards: {name} first", name=mate.name) for mate in view.seats])

    def show_view(self, view: BrickView, title: str, offers: Sequence[Offer], has_usual: bool) -> None:
        self.title.setText(title)
        self.offers.offer(offers, has_usual)
        choosing = view.stage is Stage.CHOOSE
        for box in (self.twos, self.threes):
            box.setVisible(choosing and view.mode != "intro")
        self.extra_to.setVisible(choosing and self.mix.cards % len(view.seats) != 0)
        for widget in (self._strength_label, self.strength):
            widget.setVisible(view.stage is Stage.FINALE and view.limits.last_step != "pull_brick")
