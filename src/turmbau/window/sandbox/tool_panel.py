"""The sandbox's left side: pieces to add, what a click does, and mischief."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QColor, QIcon, QPixmap
from PySide6.QtWidgets import QButtonGroup, QComboBox, QGridLayout, QPushButton, QSlider, QSpinBox, QWidget

from turmbau.base.language import tr
from turmbau.base.settings import SURFACE_FRICTIONS
from turmbau.render.looks import BARE_WOOD, IVORY, PAINT, Rgb
from turmbau.scene.colors import COLORS
from turmbau.scene.model import Table
from turmbau.scene.rotations import Vector, vector
from turmbau.window.sandbox.tools import Tool
from turmbau.window.widgets.basics import button, column, label, row

PIECE_NAMES = (*COLORS, "die", "block")


def surface_choice() -> QComboBox:
    choice = QComboBox()
    for text, name in zip((tr("Wood"), tr("Slippery"), tr("Cloth")), SURFACE_FRICTIONS, strict=True):
        choice.addItem(text, name)
    return choice


def _swatch(paint: Rgb) -> QIcon:
    pixels = QPixmap(14, 14)
    pixels.fill(QColor(*paint))
    return QIcon(pixels)


def _two_columns(buttons: list[QPushButton]) -> QGridLayout:
    grid = QGridLayout()
    for index, widget in enumerate(buttons):
        grid.addWidget(widget, index // 2, index % 2)
    return grid


class _Players(QComboBox):
    picked = Signal()
    """From the list, as opposed to typed."""

    def hidePopup(self) -> None:
        was_open = self.view().isVisible()
        super().hidePopup()
        if was_open:
            self.picked.emit()


class ToolPanel(QWidget):
    piece_chosen = Signal(str)
    tool_chosen = Signal()
    shaken = Signal()
    paper_used = Signal()
    table_changed = Signal()
    speed_changed = Signal()
    stepped = Signal()
    player_picked = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.piece_buttons: dict[str, QPushButton] = {}
        for number, (name, paint) in enumerate(zip(PIECE_NAMES, (*PAINT.values(), IVORY, BARE_WOOD), strict=True), 1):
            self.piece_buttons[name] = button(
                tr(name.capitalize()), partial(self.piece_chosen.emit, name), tr("Key {number}", number=number)
            )
            self.piece_buttons[name].setIcon(_swatch(paint))
        self._block_sides = [QSpinBox(minimum=2, maximum=400, value=side) for side in (100, 40, 10)]

        self.tool_buttons = {
            tool: button(tr(tool.deed), self.tool_chosen.emit, tr("Key {key}", key=tool.key)) for tool in Tool
        }
        group = QButtonGroup(self)
        for widget in self.tool_buttons.values():
            widget.setCheckable(True)
            group.addButton(widget)
        self.tool_buttons[Tool.MOVE].setChecked(True)

        self.players = _Players(editable=True)
        self.players.picked.connect(self.player_picked)
        self.players.setToolTip(tr("Choose a player, or type a name"))
        self.players.addItems([tr("Player {number}", number=number) for number in range(1, 7)])
        self._strength = QSlider(Qt.Orientation.Horizontal)
        self._strength.setRange(1, 100)
        self._strength.setValue(50)
        self._strength.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.shake_button = button(tr("Shake"), self.shaken.emit, tr("Key S"))
        self.paper_button = button(tr("Lay paper"), self.paper_used.emit)
        self._table = Table()
        self.surface, self.tilt = (
            surface_choice(),
            QSpinBox(maximum=45, prefix=tr("tilt "), suffix="°"),
        )
        self.tilt.setKeyboardTracking(False)
        self.surface.activated.connect(lambda _: self.table_changed.emit())
        self.tilt.valueChanged.connect(lambda _: self.table_changed.emit())
        self.pause_button = button(tr("Pause"), self.speed_changed.emit, tr("Space"))
        self.slow_button = button(tr("Slow"), self.speed_changed.emit, tr("A fifth of the speed"))
        for widget in (self.pause_button, self.slow_button):
            widget.setCheckable(True)
        self.setLayout(
            column(
                label(tr("Acting as"), "heading"),
                self.players,
                label(tr("Add"), "heading"),
                _two_columns(list(self.piece_buttons.values())),
                label(tr("A block's size, in mm"), "quiet"),
                row(*self._block_sides),
                label(tr("A click or a drag will"), "heading"),
                _two_columns(list(self.tool_buttons.values())),
                label(tr("The table"), "heading"),
                row(self.shake_button, self.paper_button),
                row(self.surface, self.tilt),
                row(self.pause_button, button(tr("Step"), self.stepped.emit, tr("Key .")), self.slow_button),
                label(tr("Strength of a click or a key"), "heading"),
                self._strength,
                None,
                margin=10,
            )
        )

    def take_over(self, other: "ToolPanel") -> None:
        """Names that were typed stay as they are; the numbered players follow the language."""
        numbered = self.players.count()
        self.players.addItems([other.players.itemText(index) for index in range(numbered, other.players.count())])
        if (listed := other.players.findText(other.player)) >= 0:
            self.players.setCurrentIndex(listed)
        else:
            self.players.setEditText(other.player)
        self.tool_buttons[other.tool].setChecked(True)
        self._strength.setValue(other._strength.value())
        self.pause_button.setChecked(other.pause_button.isChecked())
        self.slow_button.setChecked(other.slow_button.isChecked())
        for side, old in zip(self._block_sides, other._block_sides, strict=True):
            side.setValue(old.value())

    @property
    def tool(self) -> Tool:
        return next(tool for tool, widget in self.tool_buttons.items() if widget.isChecked())

    @property
    def speed(self) -> float:
        return 0.0 if self.pause_button.isChecked() else 0.2 if self.slow_button.isChecked() else 1.0

    @property
    def table(self) -> Table:
        surface = self.surface.currentData()
        friction = SURFACE_FRICTIONS[surface] if surface else self._table.friction
        return Table(tilt_deg=self.tilt.value(), downhill_deg=self._table.downhill_deg, friction=friction)

    def show_table(self, table: Table) -> None:
        if table != self._table:
            self._table = table
            with QSignalBlocker(self.tilt):
                self.tilt.setValue(round(table.tilt_deg))
            frictions = list(SURFACE_FRICTIONS.values())
            self.surface.setCurrentIndex(frictions.index(table.friction) if table.friction in frictions else -1)

    @property
    def player(self) -> str:
        return self.players.currentText().strip() or tr("Player {number}", number=1)

    @property
    def strength(self) -> float:
        """From just above 0 to 1."""
        return self._strength.value() / 100

    @property
    def block_size_mm(self) -> Vector:
        return vector(side.value() for side in self._block_sides)
