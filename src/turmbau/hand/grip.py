"""The hand that builds: it picks a piece up, turns it, finds where the pointer wants it, and sets it down."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence

from turmbau.base.errors import IllegalMove, InputError
from turmbau.base.language import tr
from turmbau.geometry.bridging import bridging
from turmbau.geometry.picking import Hit
from turmbau.geometry.placing import landing, leaning_poses, lowered, squared_up, turned
from turmbau.geometry.poses import lying, tipped, tipped_over, upright
from turmbau.hand.gestures import Gesture, Lean, Pointer, PutDown, Stroke, Turn
from turmbau.hand.vicinity import Vicinity
from turmbau.play.building import Building, Hand, PlaceHeld, Steady, Stow, Swap, Take
from turmbau.play.crew import is_large
from turmbau.play.warning import would_fall
from turmbau.scene.model import BARE_TABLE, Scene
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import Vector, heading

_POSES = {"upright": upright, "lying": lying}
_TURNS_DEG = {"quarter": 90, "left": 15, "right": -15, "fine_left": 1, "fine_right": -1}
_TILTS_DEG = {"tilt_left": -5, "tilt_right": 5}


def _after_turn(piece: Piece, turn: Turn) -> Piece:
    if turn.how in _POSES:
        return squared_up(piece, _POSES[turn.how](piece.solid))
    if turn.how in _TURNS_DEG:
        return turned(piece, _TURNS_DEG[turn.how])
    if turn.how in _TILTS_DEG:
        return tipped(piece, heading(turn.heading_deg), _TILTS_DEG[turn.how])
    return tipped_over(piece, heading(turn.heading_deg))


class Grip(ABC):
    """Gestures only note what is wanted. The costly part is `find_pose`, which a client calls when it has time."""

    def __init__(self) -> None:
        self.scene, self.hand = BARE_TABLE, Hand()
        self.supply: tuple[Piece, ...] = ()
        self.pointer: Pointer | None = None
        self.marked: str | None = None
        """The first piece of a swap."""
        self._warns = False
        self._warned: tuple[object, bool] = (None, False)
        self._begin(None)

    def _begin(self, piece: Piece | None) -> None:
        self.piece = piece
        """The held one, as the player has turned it. Snapping may show it otherwise."""
        self.pose: Piece | None = None
        """Where it would be put down."""
        self.leaning = self.falls = self.on_hint = False
        self.steadying = False
        """Whether it goes into the second hand when it is put down."""

    def _follow(self, scene: Scene, hand: Hand, warns: bool) -> None:
        if (hand.held and hand.held.id) != (self.piece and self.piece.id):
            self._begin(hand.held)
        self.scene, self.hand, self._warns = scene, hand, warns

    @abstractmethod
    def submit(self, command: Building) -> None:
        """And follow the table as it then is."""

    @abstractmethod
    def _stroke(self, stroke: Stroke) -> None: ...

    def handle(self, gesture: Gesture) -> None:
        match gesture:
            case Pointer():
                if math.hypot(*gesture.direction) < 1e-6 or gesture.eye_mm[2] <= 0:
                    raise InputError(tr("an aim needs a direction, and an eye above the table"))
                self.pointer = gesture
            case Stroke():
                self._stroke(gesture)
            case Turn() if self.piece:
                self.piece = _after_turn(self.piece, gesture)
            case Lean() if self.piece:
                self.leaning = gesture.on
            case PutDown() if self.piece:
                self._put_down(gesture.steady or self.steadying)
            case _:
                raise IllegalMove(tr("take a piece into the hand first"))

    # Picking

    @property
    def hit(self) -> Hit | None:
        return self.pointer.hit((*self.scene.pieces, *self.supply)) if self.pointer else None

    @property
    def pointed(self) -> str | None:
        """The piece under the pointer."""
        return hit.piece.id if (hit := self.hit) and hit.piece else None

    def pick_up(self) -> None:
        if not self.piece and (id := self.pointed):
            self.submit(Take(id))

    def click(self) -> None:
        self.handle(PutDown()) if self.piece else self.pick_up()

    def remove(self) -> None:
        """The held piece, or else the one under the pointer."""
        self.pick_up()
        if self.piece:
            self.submit(Stow())

    def swap(self) -> None:
        """Once on each of two pieces. Twice on one, it is called off."""
        first, second, self.marked = self.marked, self.pointed, None
        placed = {piece.id for piece in self.scene.tower}
        if second not in placed:
            raise IllegalMove(tr("point at a piece to swap it"))
        if first not in placed:
            self.marked = second
        elif first != second:
            self.submit(Swap(first, second))

    # Setting down

    def find_pose(self) -> None:
        self.pose = self._aimed(self.piece, self.pointer) if self.piece and self.pointer else None
        self.falls = self.pose is not None and self._warns and not self.on_hint and self._would_fall(self.pose)

    def _aimed(self, piece: Piece, pointer: Pointer) -> Piece | None:
        """None if the pointer is on nothing that would take it."""
        others = (*self.scene.tower, *self._steadied)
        if not is_large(self.scene):
            return self._aimed_among(piece, pointer, others)
        if not (hit := pointer.hit(others)):
            return None
        vicinity = Vicinity(piece, hit, others)
        pose = self._aimed_among(piece, pointer, vicinity.around)
        if pose is None or vicinity.covers(pose):
            return pose
        return lowered(pose, vicinity.over_and_under, pose.position_mm[2])

    def _aimed_among(self, piece: Piece, pointer: Pointer, others: Sequence[Piece]) -> Piece | None:
        if pointer.snap and not self.leaning and (bridge := bridging(piece, *pointer.ray, others)):
            return bridge
        if not (hit := pointer.hit(others)):
            return None
        if not self.leaning:
            return landing(piece, hit, others, pointer.snap)
        poses = list(leaning_poses(piece, hit, others))
        return next((pose for pose in poses if not self._would_fall(pose)), poses[0] if poses else None)

    @property
    def _steadied(self) -> tuple[Piece, ...]:
        return (self.hand.steadied,) if self.hand.steadied else ()

    def _would_fall(self, pose: Piece) -> bool:
        """A snapped pose stays the same over many moves of the pointer, so statics is asked only once."""
        asked = (self.scene, (*self._steadied, pose))
        if asked != self._warned[0]:
            self._warned = (asked, would_fall(*asked))
        return self._warned[1]

    def keep_pose(self) -> Vector | None:
        """The piece stays as it has snapped and turned, for keys to move it on from there."""
        if self.leaning or not self.pose:
            return None
        self.piece = self.pose
        return self.pose.position_mm

    def _put_down(self, steady: bool) -> None:
        self.find_pose()
        if not self.pose:
            leans = self.leaning and self.pointer
            raise IllegalMove(tr("there is nothing to lean it on there") if leans else tr("show where it should go"))
        self.submit(self._command_for(self.pose, steady))

    def _command_for(self, pose: Piece, steady: bool) -> Building:
        return (Steady if steady else PlaceHeld)(pose.position_mm, pose.rotation)
