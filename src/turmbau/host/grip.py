"""A guest's hand. Its page shows the table as it was a moment ago, and it shares the host's time with the others."""

import math
import time
from collections import deque
from typing import NamedTuple

from msgspec.structs import replace

from turmbau.base.errors import IllegalMove
from turmbau.base.language import tr
from turmbau.base.sizes import ASSUMED
from turmbau.base.tolerances import TOUCH_MM
from turmbau.geometry.measures import Measures, measure, within
from turmbau.geometry.placing import is_clear
from turmbau.geometry.posing import solids_of
from turmbau.hand.bricks import BrickGrip
from turmbau.hand.gestures import Gesture, Nudge, Pointer, PutDown, Turn, Turning
from turmbau.hand.grip import after_turn
from turmbau.hand.sharing import SharedGrip
from turmbau.play.bricks import BrickView
from turmbau.scene.model import Scene
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import Quaternion, axes

_REST_FACTOR = 5  # a hand waits this many times as long as its last pose took, so that six leave the host some time
_LONGEST_REST_S = 0.25
_MOST_SIGHTS = 256  # six seconds of a table that moves
_UNNOTICED_MM = 0.5
_ABOVE_ALL_MM = 1e5


class Answer(NamedTuple):
    """What has become of the page's gestures, up to the one with that serial."""

    serial: int = 0
    pose: Piece | None = None
    shown: Piece | None = None
    measures: Measures | None = None
    rotations: dict[Turning, Quaternion] | None = None
    """Those that the page cannot guess: upright and lying."""
    by_pointer: bool = False


class _Sight(NamedTuple):
    number: int
    scene: Scene
    answer: Answer


def _look_alike(one: Piece, other: Piece) -> bool:
    turned_mm = one.solid.radius_mm * max(map(math.dist, axes(one.rotation), axes(other.rotation)))
    return math.dist(one.position_mm, other.position_mm) + turned_mm <= _UNNOTICED_MM


class RemoteGrip(SharedGrip):
    """Its game calls `catch_up` and then `pace` after every move, and in every frame while it is `due`."""

    answer = Answer()
    sight = 0
    """The number of the picture that the page is being sent."""
    coarse_step_mm = ASSUMED.brick_width_mm / 2
    _heard = 0
    _free_at = 0.0
    _seen: _Sight | None = None

    def _begin(self, piece: Piece | None, home: Piece | None = None) -> None:
        super()._begin(piece, home)
        self.pointer = None  # a finger has long left the place where it last aimed
        self._found_for: object = None
        self._sights = deque[_Sight](maxlen=_MOST_SIGHTS)
        self.answer = Answer(self.answer.serial)

    def handle(self, gesture: Gesture) -> None:
        try:
            if isinstance(gesture, PutDown):
                self._note_what_was_seen(gesture)
            super().handle(replace(gesture, serial=0))
        finally:  # a refusal is an answer too
            self._heard = gesture.serial or self._heard

    def _note_what_was_seen(self, put_down: PutDown) -> None:
        if self.piece and put_down.serial > self._heard + 1:  # the aim before it was dropped, and an older one holds
            raise IllegalMove(tr("show where it should go"))
        number = math.inf if put_down.sight is None else put_down.sight
        self._seen = next((sight for sight in self._sights if sight.number >= number), None)

    def _nudge(self, piece: Piece, nudge: Nudge) -> None:
        """Leaning then starts from there, as after the window's arrows."""
        super()._nudge(piece, nudge)
        if self.pose:
            self.pointer = Pointer((*self.pose.position_mm[:2], _ABOVE_ALL_MM), (0, 0, -1), snap=False)
            self._awaits_grip, self._carrying = False, None

    # Pacing

    @property
    def _asked(self) -> object:
        """While the table moves, only a piece more or less is worth a new pose."""
        table = self.others if self._rests else len(self.others)
        return self.piece, self.pointer, self.leaning, self.nudged, self.grid_mm, table

    @property
    def _is_behind(self) -> bool:
        return self.piece is not None and self._asked != self._found_for

    @property
    def due(self) -> bool:
        """Whether the pose has yet to be found, or the worker to say whether it will stay."""
        return self._is_behind or (self.outlook == "awaited" and self._rests)

    def pace(self) -> None:
        """Finding a pose takes a while, so each hand leaves time for the others."""
        if self.due and time.perf_counter() >= self._free_at:
            began, was_behind, self._found_for = time.thread_time(), self._is_behind, self._asked
            self.find_pose()
            if was_behind and self.piece:
                self.answer = self._answer_with(self.piece)
            self._free_at = time.perf_counter() + min(_REST_FACTOR * (time.thread_time() - began), _LONGEST_REST_S)
        if not self._is_behind:
            self.answer = self.answer._replace(serial=self._heard)
        last = self._sights[-1] if self._sights else None
        if self.piece and not (last and (last.scene, last.answer) == (self.scene, self.answer)):
            self.sight += 1
            self._sights.append(_Sight(self.sight, self.scene, self.answer))

    def _answer_with(self, piece: Piece) -> Answer:
        measures = measure(self.pose, self.others, self.grid_mm) if self.pose else measure(piece, ())
        rotations = {turn.how: after_turn(piece, turn).rotation for turn in (Turn("upright"), Turn("lying"))}
        return Answer(self._heard, self.pose, self.shown, measures, rotations, bool(self.pose and not self.nudged))

    # Landing where it was seen

    def _find_final_pose(self) -> None:
        """Others may have built since the player looked. The piece goes where it was meant to, or nowhere."""
        meant = self._seen and self._meant_in(self._seen)
        self.find_pose()
        if not (self._seen and meant) or (self.pose and _look_alike(self.pose, meant)):
            return
        own = solids_of([meant])
        before, now = ({each.id for each in within(TOUCH_MM, own, at.tower)} for at in (self._seen.scene, self.scene))
        if not (before <= now and is_clear(meant, self.others)):
            raise IllegalMove(tr("the tower has just changed there, so the piece is still in your hand"))
        self.pose = meant

    def _meant_in(self, sight: _Sight) -> Piece | None:
        """The pose that was shown; or if the page was only guessing, the one for its last gesture at that table."""
        if sight.answer.serial == self._heard:
            return sight.answer.pose
        present, self.scene = self.scene, sight.scene
        try:
            return self._wanted()
        finally:
            self.scene = present


class GuestGrip(RemoteGrip, BrickGrip):
    def keep_up(self, view: BrickView) -> None:
        self.coarse_step_mm = view.sizes.brick_width_mm / 2
        self.follow(view)
        self.pace()
