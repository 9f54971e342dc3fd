"""The sandbox's left side: pieces to add, what a click does, and mischief."""

from enum import Enum
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QIcon, QPixmap
from PySide6.QtWidgets import QButtonGroup, QComboBox, QGridLayout, QPushButton, QSlider, QSpinBox, QWidget

from turmbau.render.looks import BARE_WOOD, IVORY, PAINT, Rgb
from turmbau.scene.pieces import COLORS
from turmbau.scene.rotations import Vector, vector
from turmbau.window.widgets import button, column, label, row

PIECE_NAMES = (*COLORS, "die", "block")


class Tool(Enum):
    """With its key, and what it tells the player."""

    MOVE = ("M", "Click a piece to pick it up, or add one with 1–7")
    PUSH = ("P", "Click a piece to flick it away from you")
    BLOW = ("B", "Click where to blow")
    THROW = ("W", "Click where to throw a die")


def _swatch(paint: Rgb) -> QIcon:
    pixels = QPixmap(14, 14)
    pixels.fill(QColor(*paint))
    return QIcon(pixels)


def _two_columns(buttons: list[QPushButton]) -> QGridLayout:
    grid = QGridLayout()
    for index, widget in enumerate(buttons):
        grid.addWidget(widget, index // 2, index % 2)
    return grid


class ToolPanel(QWidget):
    piece_chosen = Signal(str)
    tool_chosen = Signal()
    shaken = Signal()
    slapped = Signal()
    paper_used = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.piece_buttons: dict[str, QPushButton] = {}
        for number, (name, paint) in enumerate(zip(PIECE_NAMES, (*PAINT.values(), IVORY, BARE_WOOD), strict=True), 1):
            self.piece_buttons[name] = button(name.capitalize(), partial(self.piece_chosen.emit, name), f"Key {number}")
            self.piece_buttons[name].setIcon(_swatch(paint))
        self._block_sides = [QSpinBox(minimum=2, maximum=400, value=side) for side in (100, 40, 10)]

        self.tool_buttons = {
            tool: button(tool.name.capitalize(), self.tool_chosen.emit, f"Key {tool.value[0]}") for tool in Tool
        }
        group = QButtonGroup(self)
        for widget in self.tool_buttons.values():
            widget.setCheckable(True)
            group.addButton(widget)
        self.tool_buttons[Tool.MOVE].setChecked(True)

        self.players = QComboBox(editable=True)
        self.players.setToolTip("Choose a player, or type a name")
        self.players.addItems([f"Player {number}" for number in range(1, 7)])
        self._strength = QSlider(Qt.Orientation.Horizontal)
        self._strength.setRange(1, 100)
        self._strength.setValue(50)
        self._strength.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.shake_button = button("Shake", self.shaken.emit, "Key S")
        self.paper_button = button("Lay paper", self.paper_used.emit)
        self.setLayout(
            column(
                label("Acting as", "heading"),
                self.players,
                label("Add", "heading"),
                _two_columns(list(self.piece_buttons.values())),
                label("A block's size, in mm", "quiet"),
                row(*self._block_sides),
                label("A click will", "heading"),
                _two_columns(list(self.tool_buttons.values())),
                label("The table", "heading"),
                row(self.shake_button, button("Slap", self.slapped.emit, "Key L")),
                self.paper_button,
                label("Strength", "heading"),
                self._strength,
                None,
                margin=10,
            )
        )

    @property
    def tool(self) -> Tool:
        return next(tool for tool, widget in self.tool_buttons.items() if widget.isChecked())

    @property
    def player(self) -> str:
        return self.players.currentText().strip() or "Player 1"

    @property
    def strength(self) -> float:
        """From just above 0 to 1."""
        return self._strength.value() / 100

    @property
    def block_size_mm(self) -> Vector:
        return vector(side.value() for side in self._block_sides)
