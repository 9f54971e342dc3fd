"""The sandbox: connects the panels, the keys and the view to a `Sandbox`."""

from collections.abc import Callable
from concurrent.futures import Executor
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QPlainTextEdit, QScrollArea, QWidget

from turmbau.errors import TurmbauError
from turmbau.geometry.picking import Hit
from turmbau.play import mischief
from turmbau.play.narration import blame_lines, piece_line, shape_line, stability_line
from turmbau.play.sandbox import Sandbox
from turmbau.render.looks import Rgb
from turmbau.render.renderer import Overlay
from turmbau.scene.model import Scene, standard_paper
from turmbau.scene.pieces import COLORS
from turmbau.window.card_panel import CardPanel
from turmbau.window.clock import Clock
from turmbau.window.handling import HOLDING_HINT, POINTED_AT, turning_keys, verdict_glows
from turmbau.window.tool_panel import PIECE_NAMES, Tool, ToolPanel
from turmbau.window.viewport import Viewport
from turmbau.window.widgets import column, label, row, show_error

_CAMERA_HINT = "Drag: orbit · Shift-drag: pan · Wheel: zoom · F: frame"


class SandboxScreen(QWidget):
    changed = Signal()

    def __init__(self, worker: Executor) -> None:
        super().__init__()
        self.sandbox = Sandbox(Scene(), worker)
        self.file: Path | None = None
        self.saved_scene = self.sandbox.scene
        self.view, self.tools, self.card_panel = Viewport(), ToolPanel(), CardPanel()
        self.stability, self.shape = label(), label(role="quiet")
        self.log = QPlainTextEdit(readOnly=True, placeholderText="Nothing has fallen yet.", maximumBlockCount=200)
        self.hint = label(role="hint")
        self.clock = Clock(self, self.sandbox.step, self._show)
        self._lay_out()
        self._connect()
        self.refresh()

    def _lay_out(self) -> None:
        self.tools.setFixedWidth(210)
        self.log.setFixedHeight(110)
        self.log.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        cards = QScrollArea(widgetResizable=True)
        cards.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        cards.setWidget(self.card_panel)
        side = QWidget()
        side.setFixedWidth(290)
        side.setLayout(
            column(
                label("The tower", "heading"),
                self.stability,
                self.shape,
                cards,
                label("Blame", "heading"),
                self.log,
                margin=10,
            )
        )
        middle = row(self.tools, self.view, side)
        middle.setSpacing(0)
        whole = column(middle, self.hint)
        whole.setSpacing(0)
        whole.setStretch(0, 1)
        self.setLayout(whole)
        self.setFocusProxy(self.view)

    def _connect(self) -> None:
        box = self.sandbox
        self.view.pointed.connect(self._show_table)
        self.view.clicked.connect(partial(self.do, self._click))
        self.view.dragged_piece.connect(partial(self.do, self._start_carrying))
        self.card_panel.changed.connect(self.refresh)
        self.card_panel.entered.connect(self.view.setFocus)
        self.tools.piece_chosen.connect(lambda name: self.do(partial(self._take, name)))
        self.tools.tool_chosen.connect(partial(self.do, box.put_back))
        self.tools.shaken.connect(partial(self.do, self._shake))
        self.tools.slapped.connect(partial(self.do, self._slap))
        self.tools.paper_used.connect(partial(self.do, self._use_paper))
        self.tools.players.activated.connect(lambda _: self.view.setFocus())
        keys: dict[str, Callable[[], object]] = {
            "Esc": box.put_back,
            "Del": self._remove,
            "Backspace": self._remove,
            "S": self._shake,
            "L": self._slap,
            "F": self.frame,
        }
        keys |= {key: partial(box.turn_held, change) for key, change in turning_keys(self.view).items()}
        keys |= {str(number): partial(self._take, name) for number, name in enumerate(PIECE_NAMES, 1)}
        keys |= {tool.value[0]: widget.click for tool, widget in self.tools.tool_buttons.items()}
        for key, work in keys.items():
            QShortcut(QKeySequence(key), self).activated.connect(partial(self.do, work))

    def do(self, work: Callable[[], object]) -> None:
        """Every change goes through here: as the chosen player, with errors shown and the view renewed."""
        self.sandbox.player = self.tools.player
        try:
            work()
        except TurmbauError as error:
            show_error(self, error)
        self.view.setFocus()
        self.refresh()

    def show_scene(self, scene: Scene, file: Path | None = None) -> None:
        self.sandbox.open(scene)
        # Saving stores no actions, so it must ask before it replaces a file that has some.
        self.file, self.saved_scene = None if scene.actions else file, scene.with_actions()
        self.frame()
        self.refresh()

    def frame(self) -> None:
        self.view.look(self.view.camera.framing(self.sandbox.scene, self.view.aspect, room=1.5))

    # The hand

    def _hit(self) -> Hit | None:
        scene = self.sandbox.scene
        return self.view.hit(scene.tower if self.sandbox.held else scene.pieces)

    @property
    def _snapping(self) -> bool:
        return not self.view.modifiers & Qt.KeyboardModifier.ShiftModifier

    def _take(self, name: str) -> None:
        self.tools.tool_buttons[Tool.MOVE].setChecked(True)
        if name == "die":
            self.sandbox.take_die()
        elif name == "block":
            self.sandbox.take_block(self.tools.block_size_mm)
        else:
            self.sandbox.take_brick(COLORS[PIECE_NAMES.index(name)])

    def _remove(self) -> None:
        if not self.sandbox.held and (hit := self._hit()) and hit.piece:
            self.sandbox.pick_up(hit.piece.id)
        self.sandbox.discard_held()

    def _start_carrying(self) -> None:
        if self.tools.tool is Tool.MOVE and not self.sandbox.held and (hit := self._hit()) and hit.piece:
            self.sandbox.pick_up(hit.piece.id)
            self.view.carrying = True

    def _click(self) -> None:
        box, tool, away = self.sandbox, self.tools.tool, self.view.camera.heading_deg
        if not (hit := self._hit()):
            return
        if box.held:
            box.place(hit, self._snapping)
        elif tool is Tool.BLOW:
            box.act(mischief.blow(box.player, hit.point_mm, away, self.tools.strength))
        elif tool is Tool.THROW:
            box.throw_die(hit.point_mm, away)
        elif hit.piece and tool is Tool.MOVE:
            box.pick_up(hit.piece.id)
        elif hit.piece and not hit.piece.supply:
            box.act(mischief.push(box.player, hit.piece.id, away, self.tools.strength))

    # The table

    @property
    def _rightwards_deg(self) -> float:
        return self.view.camera.heading_deg - 90

    def _shake(self) -> None:
        self.sandbox.act(mischief.shake(self.sandbox.player, self._rightwards_deg, self.tools.strength))

    def _slap(self) -> None:
        self.sandbox.act(mischief.slap(self.sandbox.player, self._rightwards_deg, self.tools.strength))

    def _use_paper(self) -> None:
        if self.sandbox.scene.paper:
            self.sandbox.act(mischief.pull_paper(self.sandbox.player, 0, self.tools.strength))
        else:
            self.sandbox.lay_paper(standard_paper())

    # Showing

    def refresh(self) -> None:
        if self._show():
            self.clock.wake()

    def _show(self) -> bool:
        box = self.sandbox
        self.card_panel.show_verdicts(box.verdicts(self.card_panel.cards))
        for collapse in box.table.take_collapses():
            lines = "\n".join(f"{line}." for line in blame_lines(collapse.causes))
            self.log.appendPlainText(lines)
            self.view.announce(lines)
        stability, facts = box.stability, box.facts
        self.stability.setText(
            f"{stability_line(stability)}." if stability else "In motion…" if box.table.moving else "…"
        )
        if not box.table.moving:
            self.shape.setText(shape_line(facts) if facts.pieces else "")
        self.tools.paper_button.setText("Pull the paper" if box.scene.paper else "Lay paper")
        self._show_table()
        self.changed.emit()
        return box.busy or box.table.explaining or stability is None

    def _show_table(self) -> None:
        box, hit = self.sandbox, self._hit()
        glows: dict[str, Rgb] = {}
        hint = HOLDING_HINT if box.held else f"{self.tools.tool.value[1]} · {_CAMERA_HINT}"
        if verdict := self.card_panel.hovered_verdict:
            glows = verdict_glows(verdict)
        elif hit and hit.piece and not box.held:
            glows[hit.piece.id] = POINTED_AT
            if not box.table.moving and hit.piece.id in box.facts.pieces:
                hint = f"{piece_line(box.facts.pieces[hit.piece.id])} · {self.tools.tool.value[1]}"
        if ghost := hit and box.ghost(hit, self._snapping):
            glows[ghost.id] = POINTED_AT
        self.hint.setText(hint)
        self.view.display(box.scene, Overlay(ghost or None, glows, box.table.offset_mm))
