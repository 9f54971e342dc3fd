"""The hand that builds: it picks a piece up, turns it, finds where the pointer wants it, and sets it down."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence

from turmbau.base.errors import IllegalMove, InputError
from turmbau.base.language import tr
from turmbau.base.tolerances import TOUCH_MM
from turmbau.geometry.measures import within
from turmbau.geometry.picking import Hit
from turmbau.geometry.placing import let_down, lowered, squared_up, turned
from turmbau.geometry.poses import lying, tipped, tipped_over, upright
from turmbau.geometry.posing import solids_of
from turmbau.hand.aiming import bridged, place_meant, set_down, ways_to_lean
from turmbau.hand.carrying import Carrying
from turmbau.hand.gestures import Gesture, Lean, Nudge, PickUp, Pointer, PutDown, Stroke, Turn
from turmbau.hand.vicinity import Vicinity
from turmbau.physics.statics import stands_on
from turmbau.play.building import Building, Hand, PlaceHeld, PutBack, Steady, Stow, Swap, Take
from turmbau.play.crew import is_large
from turmbau.play.warning import Forecast, Outlook, is_quickly_judged, outlook
from turmbau.scene.model import BARE_TABLE, Scene
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import ZERO, heading

_POSES = {"upright": upright, "lying": lying}
TURNS_DEG = {"quarter": 90, "left": 15, "right": -15, "fine_left": 1, "fine_right": -1}
TILTS_DEG = {"tilt_left": -5, "tilt_right": 5}


def arrow_steps_mm(coarse_mm: float, finely: bool) -> dict[str, float]:
    """How far an arrow moves, by the key that is held with it."""
    return {"": 1.0, "Shift+": 0.1, "Alt+": coarse_mm} if finely else {"": coarse_mm, "Shift+": 1.0, "Alt+": coarse_mm}


def after_turn(piece: Piece, turn: Turn) -> Piece:
    if turn.how in _POSES:
        return squared_up(piece, _POSES[turn.how](piece.solid))
    if turn.how in TURNS_DEG:
        return turned(piece, TURNS_DEG[turn.how])
    if turn.how in TILTS_DEG:
        return tipped(piece, heading(turn.heading_deg), TILTS_DEG[turn.how])
    return tipped_over(piece, heading(turn.heading_deg))


class Grip(ABC):
    """Gestures only note what is wanted. The costly part is `find_pose`, which a client calls when it has time."""

    nudges_finely = False
    """Whether the arrows move a held piece by millimetres, and only with Alt by coarse steps."""

    def __init__(self) -> None:
        self.scene, self.hand = BARE_TABLE, Hand()
        self.supply: tuple[Piece, ...] = ()
        self.pointer: Pointer | None = None
        self.marked: str | None = None
        """The first piece of a swap."""
        self.grid_mm = 0.0
        """The spacing to which a piece's centre snaps; 0 for none."""
        self.forecast = Forecast()
        self._warns, self._rests = False, True
        self._placed_at_mm = ZERO
        self._begin(None)

    def _begin(self, piece: Piece | None, home: Piece | None = None) -> None:
        self.piece = piece
        """The held one, as the player has turned it. Snapping may show it otherwise."""
        self.pose: Piece | None = None
        """Where it would be put down."""
        self.outlook: Outlook | None = None
        """For that pose; None where the game gives no warning."""
        self.leaning = self.on_hint = False
        self.steadying = False
        """Whether it goes into the second hand when it is put down."""
        self.nudged = False
        """Whether it stays where nudges have brought it, whatever the pointer is on."""
        self._home, self._awaits_grip = home, home is not None
        self._carrying: Carrying | None = None
        self._aim: tuple[object, Piece | None] = (None, None)

    def _follow(self, scene: Scene, hand: Hand, rests: bool, warns: bool = True) -> None:
        if (held := hand.held) and held.id != (self.piece and self.piece.id):
            self._begin(held, home=held if self._was_lifted(hand) else None)
        elif self.piece and not held:
            self._begin(None)
        self.scene, self.hand, self._rests, self._warns = scene, hand, rests, warns
        self._note_grip()

    def _was_lifted(self, hand: Hand) -> bool:
        return hand.lifted_from is not None

    def _note_grip(self) -> None:
        """A page names the piece that it takes, and only then aims."""
        if self._awaits_grip and self._home and self.pointer:
            hit, self._awaits_grip = self.pointer.hit([self._home]), False
            self._carrying = Carrying(self._home, hit.point_mm) if hit and hit.piece else None

    @property
    def falls(self) -> bool:
        return self.outlook == "falls"

    @property
    def awaits_rest(self) -> bool:
        """Whether the outlook is unknown because the table moves, and not because a worker is on it."""
        return self.outlook == "awaited" and not self._rests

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
                self.pointer, self.nudged = gesture, False
                self._note_grip()
            case PickUp():
                self.submit(Take(gesture.piece))
                if gesture.at and self._home:
                    self.handle(gesture.at)
            case Stroke():
                self._stroke(gesture)
            case Turn() if self.piece:
                self.piece = after_turn(self.piece, gesture)
            case Lean() if self.piece:
                self.leaning, self.nudged = gesture.on, False
            case Nudge() if self.piece:
                self._nudge(self.piece, gesture)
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
        self.pose = self._wanted()
        if not (self.pose and self._warns) or self.on_hint:
            self.outlook = None
        elif self._goes_back and self.hand.home == self._home and not (self.hand.steadied or self.scene.draft):
            self.outlook = "stays"  # it has rested there
        else:
            self.outlook = self.forecast.of(self.scene, (*self._steadied, self.pose)) if self._rests else "awaited"

    def _wanted(self) -> Piece | None:
        if self.piece and self.nudged:
            return lowered(self.piece, self.others, self.piece.position_mm[2])
        return self._aimed(self.piece, self.pointer) if self.piece and self.pointer else None

    @property
    def _steadied(self) -> tuple[Piece, ...]:
        return (self.hand.steadied,) if self.hand.steadied else ()

    @property
    def others(self) -> tuple[Piece, ...]:
        """All that the held piece can be set on."""
        return (*self.scene.tower, *self._steadied)

    @property
    def _goes_back(self) -> bool:
        """Whether it is shown exactly where it came from."""
        pose, home = self.pose, self._home
        return bool(pose and home and (pose.position_mm, pose.rotation) == (home.position_mm, home.rotation))

    def _aimed(self, piece: Piece, pointer: Pointer) -> Piece | None:
        """None if the pointer is on nothing that would take it. Every frame asks again, so the answer is kept."""
        others = self.others
        if self._aim[0] != (asked := (piece, pointer, self.leaning, self.grid_mm, others)):
            self._aim = (asked, self._aimed_anew(piece, pointer, others))
        return self._aim[1]

    def _aimed_anew(self, piece: Piece, pointer: Pointer, others: Sequence[Piece]) -> Piece | None:
        hit, carrying = place_meant(pointer, others), None if self.leaning else self._carrying
        if carrying and carrying.is_little(pointer):
            return carrying.slid(piece, pointer, hit, others, self.grid_mm)
        vicinity = Vicinity(piece, hit, others) if hit and is_large(self.scene) else None
        near = vicinity.around if vicinity else () if is_large(self.scene) else others
        if self.leaning:
            pose = self._leant(piece, hit, near) if hit else None
        elif not (pose := bridged(piece, pointer, near)):
            if carrying and (slid := carrying.slid(piece, pointer, hit, others, self.grid_mm)):
                return slid
            arm_mm = carrying.arm_mm(piece) if carrying else ZERO
            pose = set_down(piece, pointer, hit, near, self.grid_mm, arm_mm) if hit else None
        if pose and vicinity and not vicinity.covers(pose):
            return lowered(pose, others, pose.position_mm[2])
        return pose

    def _leant(self, piece: Piece, hit: Hit, near: Sequence[Piece]) -> Piece | None:
        """The first way that holds. A wall of many pieces is taken to stay where it is."""
        first = None
        for pose in ways_to_lean(piece, hit, near):
            first, added = first or pose, (*self._steadied, pose)
            if is_quickly_judged(self.scene, added):
                if outlook(self.scene, added) == "stays":
                    return pose
            elif stands_on([pose], within(TOUCH_MM, solids_of([pose]), near), self.scene):
                return pose
        return first

    def _nudge(self, piece: Piece, nudge: Nudge) -> None:
        """From where it is shown, or came from, or the last piece went. It climbs onto what is in its way."""
        pose = self._wanted() or (self._home and piece.moved(self._home.position_mm))
        pose = pose or let_down(piece.moved(self._placed_at_mm), self.others)
        self.piece = self.pose = lowered(pose.moved(nudge.moved(pose.position_mm)), self.others, pose.position_mm[2])
        self.nudged, self.leaning = True, False

    def _find_final_pose(self) -> None:
        self.find_pose()

    def _put_down(self, steady: bool) -> None:
        self._find_final_pose()
        if not self.pose:
            leans = self.leaning and self.pointer
            raise IllegalMove(tr("there is nothing to lean it on there") if leans else tr("show where it should go"))
        if self._goes_back and not (steady or self.hand.steadied):
            self._put_back()
        else:
            self._place(self.pose, steady)

    def _put_back(self) -> None:
        """With all that has sunk since it was lifted."""
        self.submit(PutBack())

    def _place(self, pose: Piece, steady: bool) -> None:
        self.submit(self._command_for(pose, steady))
        self._placed_at_mm = pose.position_mm

    def _command_for(self, pose: Piece, steady: bool) -> Building:
        return (Steady if steady else PlaceHeld)(pose.position_mm, pose.rotation)
