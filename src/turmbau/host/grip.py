"""A guest's hand in TowerBrix. The page sends only the pointer's ray; here it becomes a pose, as in the window."""

import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import numpy as np

from turmbau.base.errors import IllegalMove, InputError
from turmbau.base.language import tr
from turmbau.geometry.boxes import Floats
from turmbau.geometry.picking import pick
from turmbau.geometry.placing import lowered, squared_up, tipped, turned
from turmbau.host.messages import AimRay, Handling, Lean, PutDown, Turn
from turmbau.play.aids import aimed, would_fall
from turmbau.play.bricks import BrickView
from turmbau.play.building import Hold, PlaceHeld, Steady, Stow
from turmbau.play.core import Core
from turmbau.presentation.bricks.hint_ghost import HintGhost
from turmbau.scene.model import BARE_TABLE, Scene
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import LYING, UPRIGHT, heading

_LIFT_MM = 30.0
_REST_FACTOR = 5  # a hand waits this many times as long as its last pose took, so that six leave the host some time
_LONGEST_REST_S = 0.25


def _turning(turn: Turn) -> Callable[[Piece], Piece]:
    if turn.how in ("upright", "lying"):
        return partial(squared_up, pose=UPRIGHT if turn.how == "upright" else LYING)
    if degrees := {"quarter": 90, "left": 15, "right": -15}.get(turn.how):
        return partial(turned, degrees=degrees)
    degrees = {"tip": 90, "tilt_left": -5, "tilt_right": 5}[turn.how]
    return partial(tipped, away=heading(turn.heading_deg), degrees=degrees)


class Grip:
    def __init__(self, game: Core[BrickView], seat: int) -> None:
        self.game, self.seat = game, seat
        self.hint_ghost = HintGhost()
        self._free_at = 0.0
        self._begin(None)

    def _begin(self, piece: Piece | None) -> None:
        self._piece = piece
        """As the guest has turned it. Snapping may show it otherwise."""
        self._ray: tuple[Floats, Floats] | None = None
        self._snap, self._posed_on = True, BARE_TABLE
        self.pose: Piece | None = None
        """Where it would be put down."""
        self.leaning = self.falls = False
        self.due = piece is not None
        """Whether the pose has yet to be worked out."""

    def follow(self, view: BrickView, at_once: bool = False) -> None:
        """Bring the pose up to date with the pointer and the table."""
        hand = next((hand for hand in view.hands if hand.seat == self.seat), None)
        held = hand.held if hand else None
        self.hint_ghost.follow(view, held)
        if (held and held.id) != (self._piece and self._piece.id):
            self._begin(held)
        if not (hand and self._piece and view.table):
            return
        self.due = self.due or (not view.table.moving and view.table.resting is not self._posed_on)
        if self.due and (at_once or time.perf_counter() >= self._free_at):
            began = time.thread_time()
            self._pose(self._piece, view.table.scene, [*filter(None, [hand.steadied])], view)
            self.due, self._posed_on = False, view.table.resting
            self._free_at = time.perf_counter() + min(_REST_FACTOR * (time.thread_time() - began), _LONGEST_REST_S)

    def _pose(self, piece: Piece, scene: Scene, steadied: list[Piece], view: BrickView) -> None:
        before, ray = self.pose, self._ray
        self.pose = ray and (
            self._on_hint(piece, ray, scene) or aimed(piece, ray, scene, steadied, self.leaning, self._snap)
        )
        warns = view.limits.aided and view.table is not None and not view.table.moving
        if not (self.pose and warns):
            self.falls = False
        elif self.pose != before or scene is not self._posed_on:
            self.falls = would_fall(scene, (*steadied, self.pose))
        shown = self.pose or self._hovering(piece, scene)
        with suppress(IllegalMove, InputError):  # the round has ended, or the pointer is far out on the table
            self.game.submit(self.seat, Hold(shown.position_mm, shown.rotation))

    def _on_hint(self, piece: Piece, ray: tuple[Floats, Floats], scene: Scene) -> Piece | None:
        ghost = self.hint_ghost.piece
        hit = pick((*scene.tower, ghost), *ray) if ghost and self.hint_ghost.takes(piece) else None
        return piece.moved(ghost.position_mm, ghost.rotation) if ghost and hit and hit.piece is ghost else None

    def _hovering(self, piece: Piece, scene: Scene) -> Piece:
        """Over the pointer; before there is one, over where it was taken."""
        hit = pick(scene.tower, *self._ray) if self._ray else None
        at = hit.point_mm if hit else piece.position_mm
        x, y, z = lowered(piece.moved(at), scene.tower, at[2]).position_mm
        return piece.moved((x, y, z + _LIFT_MM))

    def handle(self, message: Handling) -> None:
        # An aim that comes just after the brick has left the hand is no mistake.
        if isinstance(message, AimRay):
            self._aim(message)
            return
        if not self._piece:
            raise IllegalMove(tr("take a piece into the hand first"))
        match message:
            case Turn():
                self._piece, self.due = _turning(message)(self._piece), True
            case Lean():
                self.leaning, self.due = message.on, True
            case PutDown():
                self._put_down(message.steady)

    def _aim(self, aim: AimRay) -> None:
        if (length := float(np.linalg.norm(aim.direction))) < 1e-6 or aim.eye_mm[2] <= 0:
            raise InputError(tr("an aim needs a direction, and an eye above the table"))
        if self._piece:
            self._ray, self._snap, self.due = (np.array(aim.eye_mm), np.array(aim.direction) / length), aim.snap, True

    def _put_down(self, steady: bool) -> None:
        view = self.game.view(self.seat)
        self.follow(view, at_once=True)
        if not (pose := self.pose):
            leans = self.leaning and self._ray
            raise IllegalMove(tr("there is nothing to lean it on there") if leans else tr("show where it should go"))
        kind = Steady if steady else PlaceHeld
        over_supply = view.supply_area.covers(pose.position_mm)
        self.game.submit(self.seat, Stow() if over_supply else kind(pose.position_mm, pose.rotation))
        self._begin(None)
