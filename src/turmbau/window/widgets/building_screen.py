"""The mouse, the keys and the toolbar of a hand that builds, in TowerBrix and in the sandbox."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QWidget

from turmbau.base.errors import IllegalMove
from turmbau.base.language import tr
from turmbau.hand.gestures import Lean, Nudge, PutDown, Stroke, Turn, Turning
from turmbau.hand.grip import TURNS_DEG, Grip, arrow_steps_mm
from turmbau.presentation.instructions import AT_THE_WINDOW, grip_advice
from turmbau.window.widgets.basics import button
from turmbau.window.widgets.keys import Work, bind_keys, with_native_keys
from turmbau.window.widgets.shared import Shared
from turmbau.window.widgets.stability import Margins
from turmbau.window.widgets.table_screen import TableScreen

TURN_KEYS: dict[str, Turning] = {
    "U": "upright",
    "L": "lying",
    "R": "quarter",
    "Q": "left",
    "E": "right",
    "Shift+Q": "fine_left",
    "Shift+E": "fine_right",
    "T": "tip",
    "Z": "tilt_left",
    "X": "tilt_right",
}
TURNS_DEG_BY_KEY = {key: TURNS_DEG[how] for key, how in TURN_KEYS.items() if how in TURNS_DEG}
_ARROWS = {"Up": (0, 1), "Left": (-1, 0), "Down": (0, -1), "Right": (1, 0)}
_WITH_AN_ARROW = ("", "Shift+", "Alt+")


class Toolbar(QWidget):
    """At the foot of a view: in one row, or where the view is too narrow in two, with the keys only in the tips."""

    _MARGIN = 8

    def __init__(self, view: QWidget, press: Callable[[str], object]) -> None:
        super().__init__(view)
        self._view, self._in_a_row = view, 0
        self.buttons = {
            key: button(f"{text}\n({key})", partial(press, key), tip, checkable=key not in TURN_KEYS, keys=key)
            for key, text, tip in (
                ("U", tr("Upright"), tr("Stand it on its smallest face")),
                ("L", tr("Lying"), tr("Lay it on its largest face")),
                ("R", tr("Turn"), tr("A quarter turn")),
                ("T", tr("Tip over"), tr("A quarter turn to the right, onto its next side")),
                ("Z", "↶ 5°", tr("Tilt it to the left")),
                ("X", "↷ 5°", tr("Tilt it to the right")),
                ("K", tr("Lean"), tr("Then click the side to lean it on, or a tilted piece to make an A")),
                ("G", tr("Second hand"), tr("Then click: it is held there until the next piece is on")),
            )
        }
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(3)
        self.place()
        self.hide()

    def place(self) -> None:
        count, view = len(self.buttons), self._view
        needed = sum(widget.sizeHint().width() + self._grid.spacing() for widget in self.buttons.values())
        if (in_a_row := count if needed <= view.width() - self._MARGIN else count // 2) != self._in_a_row:
            self._in_a_row = in_a_row
            for index, (key, widget) in enumerate(self.buttons.items()):
                widget.setText(widget.text().partition("\n")[0] + f"\n({key})" * (in_a_row == count))
                self._grid.removeWidget(widget)
                self._grid.addWidget(widget, *divmod(index, in_a_row))
            self._grid.activate()
        self.adjustSize()
        self.move((view.width() - self.width()) // 2, view.height() - self.height() - self._MARGIN)


class BuildingScreen(TableScreen):
    grip: Grip

    def __init__(self, shared: Shared) -> None:
        super().__init__(shared)
        self._margins = Margins(shared.worker)
        self.toolbar = Toolbar(self.viewport, self.guarded(self._use_tool))
        self.viewport.pointed.connect(self._show_table)
        # What floats over the view follows its size, once the layout is done.
        self.viewport.resized.connect(self._follow_size, Qt.ConnectionType.QueuedConnection)
        self.viewport.dragged.connect(self.guarded(self._start_carrying))
        self._nudged_to: tuple[float, float] | None = None

    def _show_table(self) -> None:
        raise NotImplementedError

    def _follow_size(self) -> None:
        if self.isVisible():
            self.viewport.pointed.emit()

    def _bind_keys(self, own: Mapping[str, Work]) -> None:
        keys: dict[str, Work] = {
            **{key: partial(self._use_tool, key) for key in (*TURN_KEYS, "K")},
            "G": lambda: self.grip.handle(PutDown(steady=True)),
            "C": lambda: self.grip.swap(),
            "Del": lambda: self.grip.remove(),
            "Backspace": lambda: self.grip.remove(),
        }
        keys |= {**own, **self.viewport.camera_keys(), **dict.fromkeys(("Return", "Enter"), self.viewport.clicked.emit)}
        keys |= {held + arrow: partial(self._step_aim, held, arrow) for held in _WITH_AN_ARROW for arrow in _ARROWS}
        bind_keys(self, {key: partial(self._press, key, work) for key, work in keys.items()}, self.do)

    def _press(self, key: str, usual: Work) -> None:
        usual()

    def do(self, work: Work = lambda: None) -> None:
        self._point()
        super().do(work)

    def _point(self) -> None:
        self.grip.pointer = self.viewport.pointing
        self.grip.nudged &= self.viewport.keyed == self._nudged_to

    def _step_aim(self, modifier: str, arrow: str) -> None:
        """Along the table's axis that is nearest to the arrow."""
        grip, view = self.grip, self.viewport
        step_mm = arrow_steps_mm(grip.grid_mm or view.grid_mm, bool(grip.piece) and grip.nudges_finely)[modifier]
        right_mm, away_mm = (share * step_mm for share in _ARROWS[arrow])
        nudge = Nudge(right_mm, away_mm, 90 * round(view.camera.heading_deg / 90))
        if grip.piece and grip.pose:
            grip.handle(nudge)
            view.keyed = self._nudged_to = grip.pose.position_mm[:2]
        else:
            view.step_pointer(nudge)

    def _use_tool(self, key: str) -> None:
        if key == "G":  # its button waits for a click, since the mouse is on the button and not on the place
            self.grip.steadying = not self.grip.steadying
        elif key == "K":
            self.grip.handle(Lean(not self.grip.leaning))
        else:
            self.grip.handle(Turn(TURN_KEYS[key], self.viewport.camera.heading_deg))

    def _stroke(self, stroke: Stroke) -> None:
        self.grip.handle(stroke)

    def _start_carrying(self) -> None:
        if not self.grip.piece:
            with suppress(IllegalMove):  # the drag then orbits
                self.grip.pick_up()
            self.viewport.carrying = self.grip.piece is not None

    def _show_grip(self) -> str:
        """Let it follow the pointer. Returns its advice, if it has any."""
        grip = self.grip
        self._point()
        grip.find_pose()
        self.toolbar.buttons["K"].setChecked(grip.leaning)
        self.toolbar.buttons["G"].setChecked(grip.steadying)
        self.toolbar.place()
        self.toolbar.setVisible(grip.piece is not None)
        return with_native_keys(grip_advice(grip, AT_THE_WINDOW))
