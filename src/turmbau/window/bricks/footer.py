"""TowerBrix's footer, with the choices that go with a deal and with a last step."""

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QComboBox, QSpinBox

from turmbau.base.language import tr
from turmbau.hand.bricks import last_stroke
from turmbau.play.bricks import BrickView, Mix, Stage
from turmbau.window.widgets.basics import label, percent_slider, row
from turmbau.window.widgets.footer import Footer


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
