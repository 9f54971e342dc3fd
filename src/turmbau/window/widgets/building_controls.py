"""The building keys and buttons that the sandbox and TowerBrix share: turning, leaning, a second hand, swapping."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QPushButton, QWidget

from turmbau.base.errors import IllegalMove
from turmbau.base.language import tr
from turmbau.geometry.placing import squared_up, tipped, turned
from turmbau.play.aids import aimed, would_fall
from turmbau.play.building import Building, Hand, Hold, PlaceHeld, Steady, Swap
from turmbau.presentation.glows import POINTED_AT, STEADIED, WILL_FALL
from turmbau.render.looks import Rgb
from turmbau.scene.model import BARE_TABLE, Scene
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import LYING, UPRIGHT, Quaternion, Vector, heading
from turmbau.window.widgets.basics import button
from turmbau.window.widgets.key_names import with_native_keys
from turmbau.window.widgets.viewport import Viewport


class _Toolbar(QWidget):
    """At the foot of a view: in one row, or in two where the view is too narrow."""

    _MARGIN = 8

    def __init__(self, view: QWidget, buttons: Sequence[QPushButton]) -> None:
        super().__init__(view)
        self._view, self._buttons, self._in_a_row = view, buttons, 0
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(3)
        self.place()
        self.hide()

    def place(self) -> None:
        count, view = len(self._buttons), self._view
        needed = sum(widget.sizeHint().width() + self._grid.spacing() for widget in self._buttons)
        if (in_a_row := count if needed <= view.width() - self._MARGIN else count // 2) != self._in_a_row:
            self._in_a_row = in_a_row
            for index, widget in enumerate(self._buttons):
                self._grid.removeWidget(widget)
                self._grid.addWidget(widget, *divmod(index, in_a_row))
            self._grid.activate()
        self.adjustSize()
        self.move((view.width() - self.width()) // 2, view.height() - self.height() - self._MARGIN)


class BuildingControls:
    """`do` runs a move for the screen, and `submit` gives a command for the person at the mouse."""

    def __init__(
        self, view: Viewport, submit: Callable[[Building], None], do: Callable[[Callable[[], object]], None]
    ) -> None:
        self._view, self._submit = view, submit
        self._scene, self._hand = BARE_TABLE, Hand()
        self._marked: str | None = None
        self._leaning = self._steadying = False
        self._warned: tuple[object, bool] = (None, False)
        self.keys: dict[str, Callable[[], object]] = {
            "U": partial(self._pose, UPRIGHT),
            "L": partial(self._pose, LYING),
            "K": self._toggle_leaning,
            "G": partial(self._at_pointer, steadying=True),
            "C": self._swap,
        }
        turns = {"R": 90, "Q": 15, "E": -15, "Shift+Q": 1, "Shift+E": -1}
        self.keys |= {key: partial(self._turn, degrees) for key, degrees in turns.items()}
        self.keys |= {key: partial(self._tip, degrees) for key, degrees in {"T": 90, "Z": -5, "X": 5}.items()}

        clicks = self.keys | {"G": self._toggle_steadying}
        self.buttons = {
            key: button(f"{text}\n({key})", partial(do, clicks[key]), tip)
            for key, text, tip in (
                ("U", tr("Upright"), ""),
                ("L", tr("Lying"), ""),
                ("R", tr("Turn"), tr("A quarter turn")),
                ("T", tr("Tip over"), tr("A quarter turn to the right, onto its next side")),
                ("Z", "↶ 5°", tr("Tilt it to the left")),
                ("X", "↷ 5°", tr("Tilt it to the right")),
                ("K", tr("Lean"), tr("Then click the side to lean it on")),
                ("G", tr("Second hand"), tr("Then click: it is held there until the next piece is on")),
            )
        }
        for key in "KG":
            self.buttons[key].setCheckable(True)
        self.bar = _Toolbar(view, list(self.buttons.values()))
        view.take_aim = self._take_aim

    @property
    def leaning(self) -> bool:
        return self._leaning

    def _toggle_leaning(self) -> None:
        if not self._hand.held:
            raise IllegalMove(tr("take a piece into the hand first"))
        self._leaning = not self._leaning

    def _toggle_steadying(self) -> None:
        self._steadying = not self._steadying

    def _change(self, change: Callable[[Piece], Piece]) -> None:
        if held := self._hand.held:
            self._submit(Hold(held.position_mm, change(held).rotation))

    def _pose(self, pose: Quaternion) -> None:
        self._change(partial(squared_up, pose=pose))

    def _turn(self, degrees: float) -> None:
        self._change(partial(turned, degrees=degrees))

    def _tip(self, degrees: float) -> None:
        """Sideways, as the player sees it."""
        self._change(lambda piece: tipped(piece, heading(self._view.camera.heading_deg), degrees))

    def _swap(self) -> None:
        hit, first, self._marked = self._view.hit(self._scene.tower), self._marked, None
        if not (hit and hit.piece):
            raise IllegalMove(tr("point at a piece to swap it"))
        if first and first in {piece.id for piece in self._scene.tower} - {hit.piece.id}:
            self._submit(Swap(first, hit.piece.id))
        elif first != hit.piece.id:
            self._marked = hit.piece.id

    def ghost(self) -> Piece | None:
        held, steadied, view = self._hand.held, tuple(filter(None, [self._hand.steadied])), self._view
        if not (held and (ray := view.ray)):
            return None
        snap = not view.modifiers & Qt.KeyboardModifier.ShiftModifier and not view.keyed
        return aimed(held, ray, self._scene, steadied, self._leaning, snap)

    def _take_aim(self) -> Vector | None:
        """The arrows go on from the ghost, as it has snapped and turned."""
        if self._leaning or not (ghost := self.ghost()):
            return None
        if self._hand.held and ghost.rotation != self._hand.held.rotation:
            self._change(lambda _: ghost)
        return ghost.position_mm

    def _at_pointer(self, steadying: bool = False) -> None:
        if not self._hand.held:
            raise IllegalMove(tr("take a piece into the hand first"))
        if ghost := self.ghost():
            self._submit((Steady if steadying or self._steadying else PlaceHeld)(ghost.position_mm, ghost.rotation))
            self._leaning = self._steadying = False
        elif self._leaning:
            raise IllegalMove(tr("there is nothing to lean it on there"))

    def put_down(self) -> None:
        self._at_pointer()

    def show(self, scene: Scene, hand: Hand, warns: bool) -> tuple[Piece | None, dict[str, Rgb], str]:
        """The ghost, what glows, and a line of advice. The keys then work on this scene and this hand."""
        self._scene, self._hand, holding = scene, hand, hand.held is not None
        self._leaning, self._steadying = self._leaning and holding, self._steadying and holding
        self.buttons["K"].setChecked(self._leaning)
        self.buttons["G"].setChecked(self._steadying)
        self.bar.place()
        self.bar.setVisible(holding)
        glows, advice = dict.fromkeys(filter(None, [self._marked]), STEADIED), ""
        if self._marked:
            advice = tr("Point at the piece to swap it with, and press C again.")
        if hand.steadied:
            glows[hand.steadied.id] = STEADIED
            advice = tr("Your second hand holds it until you place the next piece.")
        if holding:
            advice = with_native_keys(
                tr("Click to place it · Shift: no snapping · Del: remove · Esc: put back · F1: all keys")
            )
        if self._leaning:
            advice = tr("Point at the side to lean it on, and click · K: stop leaning")
        if ghost := self.ghost():
            added = (*filter(None, [hand.steadied]), ghost)
            if warns and self._warned[0] != (asked := (scene, added)):
                self._warned = (asked, would_fall(scene, added))
            falls = warns and self._warned[1]
            glows[ghost.id] = WILL_FALL if falls else POINTED_AT
            advice = tr("This would fall. A second hand (G) can hold it for a counterweight.") if falls else advice
        return ghost, glows, advice
