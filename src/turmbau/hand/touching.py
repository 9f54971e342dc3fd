"""Drawing and tapping a piece in real time. Both are done as `Drag` actions, so a saved move needs no player."""

import math
from abc import ABC, abstractmethod
from typing import Protocol

import numpy as np
from msgspec.structs import replace

from turmbau.base.arrays import Floats
from turmbau.base.errors import IllegalMove
from turmbau.base.language import tr
from turmbau.base.message import named, say
from turmbau.base.tolerances import TOUCH_MM
from turmbau.geometry.picking import Hit
from turmbau.geometry.placing import lowered
from turmbau.hand.steering import level_axes
from turmbau.physics.dragging import Tug, own_point
from turmbau.physics.ticks import GRAVITY_MM_S2, TICK_S, tick_of
from turmbau.scene.actions import BRAKING_S, MAX_FORCE_N, Drag
from turmbau.scene.materials import friction_between, friction_of
from turmbau.scene.model import MAX_ACTIONS, Scene
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import Quaternion, Vector, Z, rotate, then, turn, vector

USUAL_FORCE_N = 2.0  # it lifts eleven Jenga blocks, and does not budge one that bears twenty
_PINCH_MM = 20.0  # the lever with which fingers hold against turning
_STRIDE_TICKS = tick_of(0.05)  # from one action to the next
_HOLD_S = 2.0  # a hand that stays still renews its grip after half of this
_HAND_MM_S, _LOWERING_MM_S = 600.0, 200.0
_MOST_ACTIONS = MAX_ACTIONS - 100  # in a move; with more, it could not be saved
_LETTING_GO_S = 2 * TICK_S
_TAP_MM, _TAP_S = 2.0, 0.15
_TAP_FRICTIONS, _LEAST_TAP_WEIGHTS = 2.0, 0.2  # a piece that bears half its own weight then stays


class _Table(Protocol):
    """As `CrewedTable` has them."""

    ticks: int
    resets: int

    @property
    def ticks_seen(self) -> int: ...
    @property
    def sight(self) -> tuple[Scene, Floats | None]: ...
    @property
    def scene(self) -> Scene: ...
    @property
    def tugs(self) -> tuple[Tug, ...]: ...
    @property
    def action_count(self) -> int: ...


class Touchable(Protocol):
    """The sandbox, or a seat at a shared table."""

    @property
    def table(self) -> _Table: ...
    @property
    def player(self) -> str: ...
    @property
    def drafting(self) -> bool: ...
    @property
    def locked(self) -> frozenset[str]: ...
    def act(self, drag: Drag, /, *, goes_on: bool) -> None: ...


def weight_n(piece: Piece) -> float:
    return piece.mass_g * GRAVITY_MM_S2 * 1e-6


def landing_of(piece: Piece, scene: Scene) -> Piece | None:
    """Where it would be, if it were let straight down. None if it is there already."""
    z = piece.position_mm[2]
    below_mm = z - piece.solid.width_mm / 4
    landed = lowered(piece, [each for each in scene.tower if each.position_mm[2] < below_mm and each.id != piece.id], z)
    return landed if landed.position_mm[2] < z - TOUCH_MM else None


class Touching(ABC):
    """A hand on a piece. Its client calls `follow` as the table moves, until it is `over`."""

    def __init__(self, sandbox: Touchable, hit: Hit, force_n: float) -> None:
        assert hit.piece
        if sandbox.drafting:
            raise IllegalMove(tr("nothing moves in a draft; let go first"))
        if hit.piece.id in sandbox.locked or hit.piece.supply:
            raise IllegalMove(say("{piece} must stay where it is", piece=named(hit.piece)))
        self._sandbox, self._table, self.piece, self.force_n = sandbox, sandbox.table, hit.piece, force_n
        self.grip_mm = own_point(hit.point_mm, hit.piece.position_mm, hit.piece.rotation)
        self._last = Drag(
            by=sandbox.player, target=hit.piece.id, at_mm=hit.point_mm, to_mm=hit.point_mm, grip_mm=self.grip_mm
        )
        self._sent_at, self._resets = self._table.ticks, self._table.resets
        self.over = self._has_begun = False

    @property
    def tug(self) -> Tug | None:
        """As it was last seen."""
        own = (tug for tug in self._table.tugs if (tug.by, tug.target) == (self._last.by, self.piece.id))
        return next(own, None)

    @property
    def _hand_mm(self) -> Vector:
        return self._last.hand_after((self._table.ticks - self._sent_at) * TICK_S)[0]

    @property
    def _has_arrived(self) -> bool:
        """And the table has been seen so."""
        return self._table.ticks_seen >= self._sent_at + tick_of(self._last.seconds)

    @property
    def _is_cut_off(self) -> bool:
        """Whether the table has been replaced, or the piece taken away."""
        return self._table.resets != self._resets or all(self.piece.id != p.id for p in self._table.sight[0].pieces)

    def _send(self, to_mm: Vector, seconds: float, hold_s: float, rotation: Quaternion | None = None) -> None:
        self._last = replace(
            self._last,
            at_mm=self._hand_mm,
            to_mm=to_mm,
            seconds=seconds,
            hold_s=hold_s,
            max_force_n=self.force_n,
            max_torque_n_mm=self.force_n * _PINCH_MM if rotation else 0.0,
            rotation=rotation,
        )
        self._sent_at = self._table.ticks
        self._sandbox.act(self._last, goes_on=self._has_begun)
        self._has_begun = True

    def give_up(self) -> None:
        """Let go at once."""
        if not (self.over or self._is_cut_off):
            self._send(self._hand_mm, _LETTING_GO_S, 0.0, self._last.rotation)
        self.over = True

    @abstractmethod
    def follow(self) -> None: ...


class Drawing(Touching):
    """The hand goes to `goal_mm`. Once it is released, it sets the piece down on whatever is below."""

    def __init__(self, sandbox: Touchable, hit: Hit, force_n: float) -> None:
        super().__init__(sandbox, hit, force_n)
        self.goal_mm, self.rotation = hit.point_mm, self.piece.rotation
        self.around = sandbox.table.scene
        """The table when the piece was gripped."""
        self.released = self._lowering = False
        self._go_for_the_goal()

    @property
    def seen(self) -> Piece:
        """The piece, where it is."""
        if not (tug := self.tug):
            return self.piece
        return self.piece.moved(vector(np.subtract(tug.point_mm, rotate(tug.rotation, self.grip_mm))), tug.rotation)

    def turn(self, degrees: float) -> None:
        """About the upright through the piece's centre."""
        lever_mm = rotate(self.rotation, self.grip_mm)
        self.rotation = then(self.rotation, turn(Z, degrees))
        self.goal_mm = vector(np.subtract(self.goal_mm, lever_mm) + rotate(self.rotation, self.grip_mm))

    def release(self) -> None:
        self.released = True

    def follow(self) -> None:
        self.over = self.over or self._is_cut_off
        if self.over:
            return
        last, ticks = self._last, self._table.ticks - self._sent_at
        self.released |= self._table.action_count >= _MOST_ACTIONS
        is_news = math.dist(last.to_mm, self.goal_mm) > 0 or last.max_force_n != self.force_n
        if self._lowering:
            self.over = self._has_arrived
        elif is_news or last.rotation != self.rotation:
            if ticks >= _STRIDE_TICKS:
                self._go_for_the_goal()
        elif self.released and self._has_arrived:
            self._set_down()
        elif ticks >= tick_of(last.seconds + _HOLD_S / 2):
            self._go_for_the_goal()

    def _go_for_the_goal(self) -> None:
        way_s = math.dist(self._hand_mm, self.goal_mm) / _HAND_MM_S
        self._send(self.goal_mm, min(BRAKING_S + way_s, 60), _HOLD_S, self.rotation)
        self.rotation = self._last.rotation or self.rotation

    def _set_down(self) -> None:
        """From where the piece is, which may be short of the hand."""
        self._lowering, piece = True, self.seen
        if (tug := self.tug) and (landed := landing_of(piece, self._table.scene)):
            (x, y, z), way_mm = tug.point_mm, piece.position_mm[2] - landed.position_mm[2]
            self._send((x, y, z - way_mm), min(2 * BRAKING_S + way_mm / _LOWERING_MM_S, 60), BRAKING_S, self.rotation)
        else:
            self.give_up()


class Tap(Touching):
    """A gentle push along the piece's length, away from the eye. Only a piece that bears next to nothing gives."""

    def __init__(self, sandbox: Touchable, hit: Hit, looking: Vector) -> None:
        piece = hit.piece
        assert piece
        scene = sandbox.table.sight[0]
        friction = max(friction_of(scene, piece), friction_between(scene, piece, None))
        weights = max(_TAP_FRICTIONS * friction, _LEAST_TAP_WEIGHTS)
        super().__init__(sandbox, hit, min(weights * weight_n(piece), MAX_FORCE_N))
        way = max(level_axes(piece), key=lambda axis: (round(axis.length_mm), abs(axis.way @ looking))).way
        self._way, self.start_mm = math.copysign(1, way @ looking) * way, hit.point_mm
        self.gave_mm: float | None = None
        """Once it is known."""
        self._send(vector(hit.point_mm + _TAP_MM * self._way), _TAP_S, _HOLD_S, piece.rotation)

    @property
    def is_loose(self) -> bool:
        return (self.gave_mm or 0) > _TAP_MM / 2

    def follow(self) -> None:
        self.over = self.over or self._is_cut_off
        if not self.over and self._has_arrived:
            if tug := self.tug:
                self.gave_mm = max(float(np.subtract(tug.point_mm, self.start_mm) @ self._way), 0.0)
            self.give_up()
