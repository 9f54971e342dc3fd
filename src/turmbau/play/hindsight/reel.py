"""Runs a collapse once more, bit for bit, and keeps what there is to see."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from turmbau.base.arrays import Floats
from turmbau.base.language import marked
from turmbau.base.message import Message, joined, named, say
from turmbau.base.progress import report
from turmbau.physics.bodies import POSITION, ROTATION, VELOCITY
from turmbau.physics.statics import stability
from turmbau.physics.ticks import TICK_S
from turmbau.play.hindsight.frames import MOST_BYTES, Frames, Sight, moved_mm
from turmbau.play.hindsight.rerun import Rerun
from turmbau.play.hindsight.turning_point import TurningPoint, moves_in, turning_point
from turmbau.play.narration import move_line, pieces_in
from turmbau.play.table import Collapse
from turmbau.scene.actions import Drag, Place, Remove, Throw
from turmbau.scene.model import Scene
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import quaternion, vector

_MOVED_MM = 0.5  # at a corner; more than a piece sinks or sways when it wakes
_SETTLED_MM = 1.0
_UNDER_WAY_MM_S = 2.0


class Mark(NamedTuple):
    tick: int
    """The last in which the move is still to come."""
    line: Message
    is_guilty: bool


class FirstMover(NamedTuple):
    tick: int
    piece: Piece


@dataclass(frozen=True, eq=False)
class Reel:
    start: Scene
    frames: Frames
    marks: tuple[Mark, ...]
    turning_point: TurningPoint
    first: FirstMover
    brink: Scene | None
    """The table as it was left to itself, with nothing yet moved. None if it fell through a blow or the like."""
    failing_joint: Message | None
    """There, by statics."""

    @property
    def guilty(self) -> Mark | None:
        return next((mark for mark in self.marks if mark.is_guilty), None)

    @property
    def cause_line(self) -> Message:
        mark, piece = self.guilty, named(self.first.piece)
        cause = joined(filter(None, [mark.line if mark else say("It could not stand"), self.failing_joint]), ": ")
        seconds = (self.first.tick - (mark.tick if mark else 0)) * TICK_S
        text = marked("{cause}. The first to move, after {seconds:.2f} s, was {piece}.")
        return say(text, cause=cause, seconds=seconds, piece=piece)

    def at_rest(self, tick: float) -> Scene | None:
        """The table then, exactly, if it is still as it was built. Statics can explain that one."""
        mark = self.guilty
        if self.brink and (not mark or tick > mark.tick) and tick <= self.first.tick:
            return self.brink
        return self.start if tick == 0 else None

    def cast(self, sight: Sight) -> Scene:
        """Its pieces are to be shown at the sight's poses."""
        return replace(self.start, pieces=sight.pieces, paper=sight.paper)

    def scene(self, sight: Sight) -> Scene:
        """Slower than `cast`, with every piece in its place."""
        poses = zip(sight.pieces, sight.poses.tolist(), strict=True)
        pieces = tuple(piece.moved(vector(pose[POSITION]), quaternion(pose[ROTATION])) for piece, pose in poses)
        return self.cast(sight._replace(pieces=pieces))


class _Lookout:
    """Finds the first piece to leave the place where it is first seen. One that is under way then must also fall."""

    def __init__(self, fallen: Collection[str], ignored: Collection[str]) -> None:
        self._fallen, self._ignored = fallen, ignored
        self._pieces: list[Piece] = []
        self._origins: dict[str, tuple[Floats, bool]] = {}
        self._poses, self._radii_mm, self._watched = np.zeros((0, ROTATION.stop)), np.zeros(0), np.zeros(0, bool)

    def mover(self, pieces: Sequence[Piece], rows: Floats) -> Piece | None:
        """Of several, the one that has got farthest."""
        if not pieces:
            return None
        if list(pieces) != self._pieces:
            self._recast(pieces, rows)
        ways_mm = moved_mm(self._poses, rows, self._radii_mm) * self._watched
        return pieces[int(ways_mm.argmax())] if ways_mm.max() > _MOVED_MM else None

    def _recast(self, pieces: Sequence[Piece], rows: Floats) -> None:
        are_still = np.linalg.norm(rows[:, VELOCITY], axis=1) < _UNDER_WAY_MM_S
        now = zip(pieces, rows[:, : ROTATION.stop].copy(), are_still.tolist(), strict=True)
        self._origins = {piece.id: self._origins.get(piece.id, (pose, is_still)) for piece, pose, is_still in now}
        self._pieces, self._poses = list(pieces), np.array([pose for pose, _ in self._origins.values()])
        self._radii_mm = np.array([piece.solid.radius_mm for piece in pieces])
        self._watched = np.array(
            [id not in self._ignored and (still or id in self._fallen) for id, (_, still) in self._origins.items()]
        )


def _not_part_of_it(collapse: Collapse) -> set[str]:
    """What is thrown or drawn is a cause, and what is set down may settle a little."""
    actions = collapse.actions
    handled = {each.piece.id for each in actions if isinstance(each, Place)}
    thrown = {each.piece.id for each in actions if isinstance(each, Throw)}
    drawn = {each.target for each in actions if isinstance(each, Drag)}
    return (handled - collapse.causes.keys()) | thrown | (drawn if collapse.causes.keys() - drawn else set())


def _failing_joint(brink: Scene) -> Message | None:
    found = stability(brink)
    joint = found.weakest_joint if found.stands is False else None
    return joint.told(lambda id: named(brink.piece(id))) if joint else None


def record(collapse: Collapse, engine: str | None, most_bytes: int = MOST_BYTES) -> Reel:
    turn, actions, pieces = turning_point(collapse, engine), collapse.actions, pieces_in(collapse)
    table, frames = Rerun(collapse.start, actions, engine), Frames(most_bytes)
    lookout = _Lookout(collapse.causes, _not_part_of_it(collapse))
    only_builds = all(isinstance(actions[place], Place | Remove) for place in turn.move)
    brink = None if turn.move else collapse.start
    first: FirstMover | None = None
    done_in: list[int] = []
    tick = 0  # the table's own count leaps where a ball only rolls out of sight
    frames.add(tick, table.sight)
    while table.moving or len(done_in) < len(actions):
        report(marked("recording"), tick * TICK_S)
        while len(done_in) < len(actions) and table.is_time_for(action := actions[len(done_in)]):
            table.act(action)
            done_in.append(tick)
            if only_builds and len(done_in) == turn.move.stop:
                brink = table.scene.with_pieces(piece.moved(piece.position_mm) for piece in table.scene.pieces)
        has_turned = not turn.move or len(done_in) > turn.move.start
        if has_turned and not first and (mover := lookout.mover(*table.rows)):
            first = FirstMover(tick, mover)
        table.step(listening=False)
        tick += 1
        if tick % frames.stride == 0 or not table.moving:
            frames.add(tick, table.sight)
    marks = tuple(
        Mark(done_in[move.start], move_line(actions[move.start : move.stop], pieces), move == turn.move)
        for move in moves_in(actions)
    )
    first = first or FirstMover(tick, pieces[min(collapse.causes)])
    frames.trim(max([first.tick, *done_in]) + 1, _SETTLED_MM)
    return Reel(collapse.start, frames, marks, turn, first, brink, _failing_joint(brink) if brink else None)
