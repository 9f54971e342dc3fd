"""The hands at a shared table: one that builds, and one of limited force for the take-out game."""

import math
from typing import Annotated

import msgspec
import numpy as np

from turmbau.base.arrays import Floats
from turmbau.base.errors import IllegalMove, InputError
from turmbau.base.language import tr
from turmbau.geometry.picking import Hit
from turmbau.hand.gestures import Gesture, Pointer, Stroke
from turmbau.hand.sharing import SharedGrip
from turmbau.hand.steering import Steering, level_axes
from turmbau.hand.touching import USUAL_FORCE_N, Drawing, Tap
from turmbau.physics.ticks import tick_of
from turmbau.play.access import Access
from turmbau.play.building import Hand
from turmbau.play.messages import Command
from turmbau.play.together import Reach, SharedView, Stage, TableGame, commands
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import Vector, Z, heading, vector

_Heading = Annotated[float, msgspec.Meta(ge=-360, le=360)]
_STEP_MM = 15.0
_MOST_LEAD_MM = 150.0  # of the hand, ahead of where it gripped
_STEP_PATIENCE_TICKS, _DRAG_PATIENCE_TICKS = tick_of(2.5), tick_of(20)  # a hand that hears nothing then lets go


class Feel(Gesture, frozen=True):
    """Tap a block, as a player who looks along the heading."""

    piece: str
    heading_deg: _Heading


class Grab(Gesture, frozen=True):
    """Grip a block under the pointer. It then follows each aim, as far as the hand's force takes it."""

    piece: str
    pointer: Pointer


class Slide(Gesture, frozen=True):
    """A block by one step along its length, in the direction that is nearer to the heading."""

    piece: str
    heading_deg: _Heading


class Release(Gesture, frozen=True): ...


TowerGesture = Feel | Grab | Slide | Release


class TableGrip(SharedGrip):
    nudges_finely = True

    def __init__(self, game: Access[SharedView], seat: int) -> None:
        super().__init__()
        self.game, self.seat, self._lifted = game, seat, False
        self.catch_up()

    def _begin(self, piece: Piece | None, home: Piece | None = None) -> None:
        """A new piece comes on a free spot, where it can be placed at once."""
        super()._begin(piece, home)
        self.nudged = piece is not None and home is None

    def _was_lifted(self, hand: Hand) -> bool:
        return self._lifted

    def catch_up(self) -> None:
        view = self.game.view(self.seat)
        own = next((hand for hand in view.hands if hand.seat == self.seat and view.stage is Stage.BUILD), None)
        self._lifted = bool(own and own.lifted)
        self._follow(view.table.scene, Hand(own.held, own.steadied) if own else Hand(), not view.table.moving)

    def submit(self, command: Command) -> None:
        self.game.submit(self.seat, command)
        self.catch_up()

    def _stroke(self, stroke: Stroke) -> None:
        way = {"heading_deg": stroke.heading_deg, "strength": stroke.strength}
        if stroke.deed == "roll":
            self.submit(commands.Roll(stroke.from_mm, run_up=stroke.piece is not None, **way))
        elif stroke.deed == "push" and stroke.piece:
            self.submit(commands.Push(stroke.piece, **way))
        else:
            raise IllegalMove(tr("push a piece, or roll a ball"))


class TowerHand:
    """Its client calls `follow` as the table moves. Only the seat on turn can use it, so one serves them all."""

    def __init__(self, game: TableGame) -> None:
        self._game = game
        self._touching: Drawing | Tap | None = None
        self._reach: Reach | None = None
        self._steering: Steering | None = None
        self._gripped_at_mm: Vector = Z
        self._patient_until = 0

    def handle(self, seat: int | None, gesture: Gesture) -> None:
        """An aim or a release that comes after the hand has let go does nothing."""
        self.follow()
        own = self._touching if self._reach and self._reach.seat == seat else None
        drawing = own if isinstance(own, Drawing) and not own.released else None
        match gesture:
            case Feel():
                reach = self._game.reach(seat, tapping=True)
                block = self._free_for(reach, gesture.piece)
                self._touching, self._reach = Tap(reach, _middle_of(block), heading(gesture.heading_deg)), reach
            case Grab():
                self._grab(self._game.reach(seat), gesture.piece, _sound(gesture.pointer))
            case Slide():
                goes_on = drawing and drawing.piece.id == gesture.piece and not self._steering
                self._slide(
                    drawing if drawing and goes_on else self._grip(self._game.reach(seat), gesture.piece), gesture
                )
            case Pointer() if drawing and self._steering:
                goal_mm = self._steering.goal_after(drawing.goal_mm, _sound(gesture), lifting=False)
                self._lead(drawing, np.array(goal_mm), _DRAG_PATIENCE_TICKS)
            case Release() if drawing:
                drawing.release()

    def _free_for(self, reach: Reach, id: str) -> Piece:
        block = reach.block(id)
        if self._touching:
            self._touching.give_up()
        self._touching = self._steering = None
        return block

    def _grip(self, reach: Reach, id: str, pointer: Pointer | None = None) -> Drawing:
        """A finger may have come down just beside the block."""
        block = self._free_for(reach, id)
        hit = pointer.hit([block]) if pointer else None
        hit = hit if hit and hit.piece else _middle_of(block)
        self._touching = drawing = Drawing(reach, hit, USUAL_FORCE_N)
        self._reach, self._gripped_at_mm = reach, hit.point_mm
        self._steering = Steering(hit, reach.table.scene.tower, pointer) if pointer else None
        return drawing

    def _grab(self, reach: Reach, id: str, pointer: Pointer) -> None:
        drawing = self._grip(reach, id, pointer)
        self._lead(drawing, np.array(drawing.goal_mm), _DRAG_PATIENCE_TICKS)

    def _slide(self, drawing: Drawing, slide: Slide) -> None:
        way = level_axes(drawing.piece)[0].way
        step = math.copysign(_STEP_MM, way @ heading(slide.heading_deg)) * way
        lead_mm = np.subtract(drawing.goal_mm, drawing.tug.point_mm) @ step / _STEP_MM if drawing.tug else 0
        from_mm = np.array(drawing.goal_mm) - min(lead_mm, 0) * step / _STEP_MM  # a stuck block is not pulled on
        self._lead(drawing, from_mm + step, _STEP_PATIENCE_TICKS)

    def _lead(self, drawing: Drawing, goal_mm: Floats, patience_ticks: int) -> None:
        assert self._reach
        way = goal_mm - self._gripped_at_mm
        drawing.goal_mm = vector(self._gripped_at_mm + way * _MOST_LEAD_MM / max(math.hypot(*way), _MOST_LEAD_MM))
        self._patient_until = self._reach.table.ticks + patience_ticks

    def let_go(self, seat: int | None) -> None:
        self.handle(seat, Release())

    def follow(self) -> None:
        """Once its turn is over, the hand's last action runs out by itself."""
        touching, reach = self._touching, self._reach
        if touching and reach and reach.lasts:
            if isinstance(touching, Drawing) and reach.table.ticks >= self._patient_until:
                touching.release()
            touching.follow()
            if isinstance(touching, Tap) and touching.gave_mm is not None:
                reach.note_feel(touching.piece.id, touching.is_loose)
            if not touching.over:
                return
        self._touching = self._reach = self._steering = None


def _middle_of(block: Piece) -> Hit:
    return Hit(block, block.position_mm, vector(level_axes(block)[0].way))


def _sound(pointer: Pointer) -> Pointer:
    if math.hypot(*pointer.direction) < 1e-6 or pointer.eye_mm[2] <= 0:
        raise InputError(tr("an aim needs a direction, and an eye above the table"))
    return pointer
