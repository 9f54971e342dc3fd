"""What can be done with a selection by typed numbers and buttons."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QFrame, QPushButton

from turmbau.base.language import marked, tr
from turmbau.render.looks import PAINT
from turmbau.scene.colors import COLORS
from turmbau.scene.rotations import Vector
from turmbau.window.sandbox.stage import Command
from turmbau.window.widgets.basics import button, column, grid, label, row
from turmbau.window.widgets.keys import Work
from turmbau.window.widgets.numbers import NumberField

_MOST_MM = 100_000
_SWATCH_PIXELS = 16
_FREE_COLORS = {
    "#e3c08d": marked("Light wood"),
    "#9c7b55": marked("Dark wood"),
    "#f1ead8": marked("White"),
    "#e8853d": marked("Orange"),
    "#6db36b": marked("Green"),
}


class SelectionPanel(QFrame):
    shifted = Signal(int, float)
    """Along that axis, by so many millimetres."""
    turned = Signal(float)
    painted = Signal(str)
    entered = Signal()

    def __init__(self, commands: Sequence[Command], do: Callable[[Work], object]) -> None:
        super().__init__()
        self._heading, self._foot_mm = label(role="heading"), (0.0, 0.0, 0.0)
        about_place = tr("The place of the selection's foot, in millimetres")
        self.places = [NumberField(-_MOST_MM, _MOST_MM, 0, about_place, prefix=f"{axis} ") for axis in "xyz"]
        self.turn = NumberField(-360, 360, 0, tr("Turn it counter-clockwise by this angle"), "↺ ", "°")
        self.turn.setSingleStep(15)
        for axis, field in enumerate(self.places):
            field.valueChanged.connect(partial(self._place_typed, axis))
        self.turn.valueChanged.connect(self._turn_typed)
        for field in (*self.places, self.turn):
            field.entered.connect(self.entered)
        colors = _FREE_COLORS | {str(color): color.capitalize() for color in COLORS}
        self.swatches = {color: self._swatch(color, tr(name)) for color, name in colors.items()}
        buttons = [
            button(each.text, partial(do, each.work), each.tip, "tool", keys=each.keys or "Del") for each in commands
        ]
        fields = grid([*self.places, self.turn], 2, spacing=4)
        self.setLayout(column(self._heading, grid(buttons, 2, 4), fields, row(*self.swatches.values(), spacing=2)))

    def _swatch(self, color: str, name: str) -> QPushButton:
        swatch = button("", partial(self.painted.emit, color), name)
        swatch.setAccessibleName(name)
        swatch.setMinimumSize(_SWATCH_PIXELS, _SWATCH_PIXELS)
        paint = f"rgb{PAINT[color]}" if color in COLORS else color
        swatch.setStyleSheet(f"QPushButton {{ background: {paint}; padding: 2px 0; border-radius: 3px; }}")
        return swatch

    def _place_typed(self, axis: int, mm: float) -> None:
        self.shifted.emit(axis, mm - self._foot_mm[axis])

    def _turn_typed(self, degrees: float) -> None:
        with QSignalBlocker(self.turn):
            self.turn.setValue(0)
        self.turned.emit(degrees)

    def show_selection(self, count: int, foot_mm: Vector | None) -> None:
        """A selection in motion has no place."""
        self._heading.setText(tr("Selected: {count}", count=count))
        self._foot_mm = foot_mm or self._foot_mm
        for field, mm in zip(self.places, self._foot_mm, strict=True):
            if field.value() != round(mm, field.decimals()):
                with QSignalBlocker(field):
                    field.setValue(mm)
