"""The building keys and buttons that the sandbox and TowerBrix share: turning, leaning, a second hand, swapping."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from turmbau.base.errors import IllegalMove
from turmbau.base.language import tr
from turmbau.cards.meaning import Verdict
from turmbau.geometry.placing import landing, squared_up, tipped
from turmbau.play.aids import leant, would_fall
from turmbau.play.building import Building, Hand, Hold, PlaceHeld, Steady, Swap
from turmbau.render.looks import Rgb
from turmbau.scene.model import Scene
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import LYING, UPRIGHT, Quaternion, Z, heading, then, turn
from turmbau.window.widgets.basics import button, row
from turmbau.window.widgets.key_names import with_native_keys
from turmbau.window.widgets.viewport import Viewport

POINTED_AT: Rgb = (255, 255, 255)
WILL_FALL: Rgb = (255, 70, 50)
_STEADIED: Rgb = (255, 210, 90)
_MEETS: Rgb = (90, 255, 140)
_BREAKS: Rgb = (255, 110, 220)


def verdict_glows(verdict: Verdict) -> dict[str, Rgb]:
    return dict.fromkeys(verdict.meeting, _MEETS) | dict.fromkeys(verdict.breaking, _BREAKS)


class BuildingControls:
    """`do` runs a move for the screen, and `submit` gives a command for the person at the mouse."""

    def __init__(
        self, view: Viewport, submit: Callable[[Building], None], do: Callable[[Callable[[], object]], None]
    ) -> None:
        self._view, self._submit = view, submit
        self._scene, self._hand = Scene(), Hand()
        self._marked: str | None = None
        self._leaning = self._steadying = False
        self._warned: tuple[object, bool] = (None, False)
        self.keys: dict[str, Callable[[], object]] = {
            "U": partial(self._pose, UPRIGHT),
            "L": partial(self._pose, LYING),
            "K": partial(self._at_pointer, leaning=True),
            "G": partial(self._at_pointer, steadying=True),
            "C": self._swap,
        }
        turns = {"R": 90, "Q": 15, "E": -15, "Shift+Q": 1, "Shift+E": -1}
        self.keys |= {key: partial(self._turn, degrees) for key, degrees in turns.items()}
        self.keys |= {key: partial(self._tip, degrees) for key, degrees in {"T": 90, "Z": -5, "X": 5}.items()}

        self.bar = QWidget(view)
        self.buttons = {
            key: button(f"{text} ({key})", partial(do, work), tip)
            for key, text, work, tip in (
                ("U", tr("Upright"), self.keys["U"], ""),
                ("L", tr("Lying"), self.keys["L"], ""),
                ("R", tr("Turn"), self.keys["R"], tr("A quarter turn")),
                ("K", tr("Lean"), self._toggle_leaning, tr("Then click the side to lean it on")),
                (
                    "G",
                    tr("Second hand"),
                    self._toggle_steadying,
                    tr("Then click: it is held there until the next piece is on"),
                ),
            )
        }
        for key in "KG":
            self.buttons[key].setCheckable(True)
        self.bar.setLayout(row(*self.buttons.values()))
        self.bar.hide()

    def _toggle_leaning(self) -> None:
        self._leaning = not self._leaning

    def _toggle_steadying(self) -> None:
        self._steadying = not self._steadying

    def _change(self, change: Callable[[Piece], Piece]) -> None:
        if held := self._hand.held:
            self._submit(Hold(held.position_mm, change(held).rotation))

    def _pose(self, pose: Quaternion) -> None:
        self._change(partial(squared_up, pose=pose))

    def _turn(self, degrees: float) -> None:
        self._change(lambda piece: piece.moved(piece.position_mm, then(piece.rotation, turn(Z, degrees))))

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

    def _ghost(self, leaning: bool) -> Piece | None:
        held, steadied = self._hand.held, tuple(filter(None, [self._hand.steadied]))
        if not (held and (hit := self._view.hit((*self._scene.tower, *steadied)))):
            return None
        if leaning:
            return leant(held, hit, self._scene, steadied)
        snap = not self._view.modifiers & Qt.KeyboardModifier.ShiftModifier and not self._view.keyed
        return landing(held, hit, (*self._scene.tower, *steadied), snap)

    def _at_pointer(self, leaning: bool = False, steadying: bool = False) -> None:
        if not self._hand.held:
            raise IllegalMove(tr("take a piece into the hand first"))
        if ghost := self._ghost(leaning or self._leaning):
            self._submit((Steady if steadying or self._steadying else PlaceHeld)(ghost.position_mm, ghost.rotation))
            self._leaning = self._steadying = False
        elif leaning or self._leaning:
            raise IllegalMove(tr("there is nothing to lean it on there"))

    def put_down(self) -> None:
        self._at_pointer()

    def show(self, scene: Scene, hand: Hand, warns: bool) -> tuple[Piece | None, dict[str, Rgb], str]:
        """The ghost, what glows, and a line of advice. The keys then work on this scene and this hand."""
        self._scene, self._hand, holding = scene, hand, hand.held is not None
        self._leaning, self._steadying = self._leaning and holding, self._steadying and holding
        self.buttons["K"].setChecked(self._leaning)
        self.buttons["G"].setChecked(self._steadying)
        self.bar.adjustSize()
        self.bar.move((self._view.width() - self.bar.width()) // 2, self._view.height() - self.bar.height() - 8)
        self.bar.setVisible(holding)
        glows, advice = dict.fromkeys(filter(None, [self._marked]), _STEADIED), ""
        if self._marked:
            advice = tr("Point at the piece to swap it with, and press C again.")
        if hand.steadied:
            glows[hand.steadied.id] = _STEADIED
            advice = tr("Your second hand holds it until you place the next piece.")
        if holding:
            advice = with_native_keys(
                tr("Click to place it · Shift: no snapping · Del: remove · Esc: put back · F1: all keys")
            )
        if ghost := self._ghost(self._leaning):
            added = (*filter(None, [hand.steadied]), ghost)
            if warns and self._warned[0] != (asked := (scene, added)):
                self._warned = (asked, would_fall(scene, added))
            falls = warns and self._warned[1]
            glows[ghost.id] = WILL_FALL if falls else POINTED_AT
            advice = tr("This would fall. A second hand (G) can hold it for a counterweight.") if falls else advice
        return ghost, glows, advice
