"""The sandbox's left side: pieces to add, what a click does, and mischief."""

from enum import Enum

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QButtonGroup, QComboBox, QSpinBox, QWidget

from turmbau.base.language import marked, tr
from turmbau.base.settings import SURFACE_FRICTIONS
from turmbau.hand.gestures import Deed
from turmbau.scene.model import Table
from turmbau.window.sandbox.palette import Palette
from turmbau.window.widgets.basics import button, choice_box, column, grid, label, percent_slider, row
from turmbau.window.widgets.keys import Work


class Tool(Enum):
    MOVE = ("M", None, marked("Move"), marked("Click a piece to pick it up, or add one with 1–7"))
    SELECT = ("A", None, marked("Select"), marked("Click pieces, or drag a box around them"))
    LINE = ("D", None, marked("Dominoes"), marked("Draw a line on the table to set dominoes along it"))
    GRAB = ("N", None, marked("Grab"), marked("Drag a piece to draw it by hand, or click to tap it"))
    PUSH = ("P", "push", marked("Push"), marked("Drag from a piece to flick it that way, or click it"))
    BLOW = ("B", "blow", marked("Blow"), marked("Drag the way to blow, or click where"))
    THROW = ("W", "throw", marked("Throw"), marked("Drag the way to throw a die, or click where it should land"))
    ROLL = ("V", "roll", marked("Roll"), marked("Click what a ball should hit, or drag the way to roll it"))
    SLAP = ("H", "slap", marked("Slap"), marked("Drag to slap the table that way, or click it"))
    PULL = ("O", "pull_paper", marked("Pull"), marked("Drag the way to pull the paper, or click it"))

    def __init__(self, key: str, deed: Deed | None, text: str, advice: str) -> None:
        self.key, self.deed, self.text, self.advice = key, deed, text, advice


def surface_choice(value: str | None = None) -> QComboBox:
    return choice_box(dict(zip(SURFACE_FRICTIONS, (tr("Wood"), tr("Slippery"), tr("Cloth")), strict=True)), value)


class _Players(QComboBox):
    picked = Signal()
    """From the list, as opposed to typed."""

    def hidePopup(self) -> None:
        was_open = self.view().isVisible()
        super().hidePopup()
        if was_open:
            self.picked.emit()


class ToolPanel(QWidget):
    tool_chosen = Signal()
    table_changed = Signal()

    def __init__(self, pieces: Palette, shake: Work, use_paper: Work, step: Work, change_speed: Work) -> None:
        super().__init__()
        self.players = _Players(editable=True)
        self.players.setToolTip(tr("Choose a player, or type a name"))
        self.players.addItems([tr("Player {number}", number=number) for number in range(1, 7)])

        self.pieces = pieces
        self.tool_buttons = {
            tool: button(
                tr(tool.text), self.tool_chosen.emit, tr("Key {key}", key=tool.key), role="tool", checkable=True
            )
            for tool in Tool
        }
        group = QButtonGroup(self)
        for widget in self.tool_buttons.values():
            group.addButton(widget)
        move_button, *deed_buttons = self.tool_buttons.values()
        move_button.setChecked(True)

        self._table, self.surface = Table(), surface_choice()
        self.tilt = QSpinBox(maximum=45, prefix=tr("tilt "), suffix="°")
        self.tilt.setKeyboardTracking(False)
        for changed in (self.surface.activated, self.tilt.valueChanged):
            changed.connect(lambda _: self.table_changed.emit())
        self.shake_button, self.paper_button = button(tr("Shake"), shake, tr("Key S")), button("", use_paper)
        self.pause_button = button(tr("Pause"), change_speed, tr("Space"), checkable=True)
        self.slow_button = button(tr("Slow"), change_speed, tr("A fifth of the speed"), checkable=True)
        self._strength = percent_slider(least=1, value=50)
        self._strength.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setFixedWidth(228)
        self.setLayout(
            column(
                row(label(tr("Acting as"), "name", wraps=False), self.players, growing=1),
                self.pieces,
                label(tr("A click or a drag will"), "heading"),
                grid([move_button, *deed_buttons], 3),
                label(tr("The table"), "heading"),
                row(self.shake_button, self.paper_button),
                row(self.surface, self.tilt),
                row(self.pause_button, button(tr("Step"), step, tr("Key .")), self.slow_button),
                label(tr("Strength of a click or a key"), "heading"),
                self._strength,
                None,
                margin=10,
                spacing=5,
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
        self.pieces.take_over(other.pieces)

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
