"""The motion of a simulation, as arrays by time and piece."""

import io
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from os import PathLike
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

import msgspec
import numpy as np
from numpy.typing import NDArray

from turmbau.base.errors import InputError, require_between
from turmbau.base.files import require_suffix, writing
from turmbau.geometry.boxes import Boxes, Floats, axes_of
from turmbau.geometry.overlaps import eased_scene
from turmbau.physics.episode import Episode
from turmbau.physics.impacts import Impact, Moving, impacts_in_tick
from turmbau.physics.recording import POSITION, ROTATION, SPIN, VELOCITY, Motions, Packer
from turmbau.physics.ticks import TICK_HZ, TICK_S
from turmbau.physics.world import World
from turmbau.scene.actions import Action
from turmbau.scene.model import Scene, Sheet
from turmbau.scene.rotations import Vector, quaternion, vector

_MOST_POSES = 10**7  # a gigabyte, if all the arrays are asked for
_VALUES_AT_ONCE = 2**16  # in a file that is being written
_PARTS = {"positions_mm": POSITION, "rotations": ROTATION, "velocities_mm_s": VELOCITY, "spins_rad_s": SPIN}


class _State(NamedTuple):
    tick: int
    motions: Motions
    offset_mm: Vector
    paper: Sheet | None
    going_on: tuple[Action, ...]
    at_rest: bool


class _Knocked(NamedTuple):
    tick: int
    before: Motions
    ids: set[str]


def _tick_of_frame(frame: int, hz: float) -> int:
    return round(frame * TICK_HZ / hz)


def _frame_count(last_tick: int, hz: float) -> int:
    count = int((last_tick + 0.5) * hz / TICK_HZ) + 1
    return count - (_tick_of_frame(count - 1, hz) > last_tick)


@dataclass(frozen=True, eq=False, repr=False)
class Trajectory:
    """Each array's first axis is time, and its second follows `ids`. A piece that is not on the table has NaN.

    An array is built when it is first read. `scene` and `save` need none.
    """

    ids: tuple[str, ...]
    record_hz: float
    _frames: int
    _start: Scene
    _states: Sequence[_State]
    _knocks: Sequence[_Knocked]

    def __repr__(self) -> str:
        seconds = _tick_of_frame(self._frames - 1, self.record_hz) / TICK_HZ
        return f"<Trajectory of {len(self.ids)} pieces: {self._frames} frames over {seconds:.2f} s>"

    @cached_property
    def times_s(self) -> Floats:
        return self._array("times_s")

    @cached_property
    def positions_mm(self) -> Floats:
        return self._array("positions_mm")

    @cached_property
    def rotations(self) -> Floats:
        return self._array("rotations")

    @cached_property
    def velocities_mm_s(self) -> Floats:
        return self._array("velocities_mm_s")

    @cached_property
    def spins_rad_s(self) -> Floats:
        return self._array("spins_rad_s")

    @cached_property
    def table_offsets_mm(self) -> Floats:
        """By time alone: how far a shake has moved the table. All else is measured on the table."""
        return self._array("table_offsets_mm")

    @cached_property
    def impacts(self) -> tuple[Impact, ...]:
        """In order of time. They are looked for in every tick, however few are recorded."""
        found: list[Impact] = []
        for tick, before, knocked in self._knocks:
            pieces, rows = before.key.pieces, before.rows
            halves = np.array([piece.size_mm for piece in pieces]) / 2
            boxes = Boxes(rows[:, POSITION], axes_of(rows[:, ROTATION]), halves)
            moving = Moving([piece.id for piece in pieces], boxes, rows[:, VELOCITY], rows[:, SPIN])
            found += impacts_in_tick(moving, knocked, tick * TICK_S, self._start.table.down)
        return tuple(found)

    def scene(self, frame: int) -> Scene:
        """The table at `times_s[frame]`, with its motion and any action that is under way.

        Its pieces are in the order of `ids`, and then come any spare ones.
        """
        require_between("frame", frame, -self._frames, self._frames - 1)
        tick = _tick_of_frame(range(self._frames)[frame], self.record_hz)
        state = self._states[bisect_right(self._states, tick, key=lambda state: state.tick) - 1]
        rows = state.motions.rows
        if state.at_rest:  # what is left of a motion then is the solver's creep
            rows[:, VELOCITY] = rows[:, SPIN] = 0
        by_id = {
            piece.id: piece.moved(
                vector(row[POSITION]),
                quaternion(row[ROTATION]),
                velocity_mm_s=vector(row[VELOCITY]),
                spin_rad_s=vector(row[SPIN]),
            )
            for piece, row in zip(state.motions.key.pieces, rows.tolist(), strict=True)
        }
        spare = (piece for piece in self._start.pieces if piece.supply and piece.id not in self.ids)
        present = (by_id[id] for id in self.ids if id in by_id)
        scene = msgspec.structs.replace(self._start, pieces=(*present, *spare), actions=(), paper=state.paper)
        # In an impact, pieces are deeper in each other than a scene allows.
        return eased_scene(scene).with_actions(*state.going_on)

    def save(self, path: str | PathLike[str]) -> None:
        """As an .npz file for `numpy.load`, with an array for each attribute."""
        require_suffix(Path(path), "a trajectory", ".npz")
        with writing(Path(path)) as file:
            _write(self, file)

    def _shape(self, name: str) -> tuple[int, ...]:
        if part := _PARTS.get(name):
            return (self._frames, len(self.ids), part.stop - part.start)
        return (self._frames,) if name == "times_s" else (self._frames, 3)

    def _array(self, name: str) -> Floats:
        array, filled = np.empty(self._shape(name)), 0
        for stretch in self._stretches(name):
            array[filled : filled + len(stretch)] = stretch
            filled += len(stretch)
        return array

    def _stretches(self, name: str) -> Iterator[Floats]:
        """An array, a few frames at a time."""
        if name == "times_s":
            for first in range(0, self._frames, _VALUES_AT_ONCE):
                frames = np.arange(first, min(first + _VALUES_AT_ONCE, self._frames))
                yield np.rint(frames * TICK_HZ / self.record_hz) / TICK_HZ
            return
        shape, place_of = self._shape(name)[1:], {id: place for place, id in enumerate(self.ids)}
        for state, frames_shown in self._shown_states():
            if part := _PARTS.get(name):
                frame = np.full(shape, np.nan)
                frame[[place_of[piece.id] for piece in state.motions.key.pieces]] = state.motions.rows[:, part]
            else:
                frame = np.array(state.offset_mm, dtype=float)
            at_once = _VALUES_AT_ONCE // max(frame.size, 1) + 1
            for done in range(0, frames_shown, at_once):
                yield np.broadcast_to(frame, (min(at_once, frames_shown - done), *shape))

    def _shown_states(self) -> Iterator[tuple[_State, int]]:
        """Each with the number of frames that show it."""
        frames, hz = range(self._frames), self.record_hz
        firsts = [bisect_left(frames, each.tick, key=lambda frame: _tick_of_frame(frame, hz)) for each in self._states]
        for state, (first, end) in zip(self._states, pairwise([*firsts, self._frames]), strict=True):
            if end > first:
                yield state, end - first


def arrival_frames(trajectory: Trajectory) -> dict[str, int]:
    """For each piece that a frame shows, the first that does."""
    arrivals: dict[str, int] = {}
    frame = 0
    for state, frames_shown in trajectory._shown_states():
        for piece in state.motions.key.pieces:
            arrivals.setdefault(piece.id, frame)
        frame += frames_shown
    return arrivals


def places_visited(trajectory: Trajectory) -> Floats:
    """The points of `positions_mm`, with a resting piece's only once."""
    places, last = [], np.full((len(trajectory.ids), 3), np.nan)
    for now in (stretch[0] for stretch in trajectory._stretches("positions_mm")):
        places.append(now[(now != last).any(axis=1) & np.isfinite(now[:, 0])])
        last = now
    return np.concatenate(places)


def encoded_trajectory(trajectory: Trajectory) -> bytes:
    _write(trajectory, data := io.BytesIO())
    return data.getvalue()


def _write(trajectory: Trajectory, file: BinaryIO) -> None:
    """As `numpy.savez_compressed` would, but that needs every array whole."""
    impacts = trajectory.impacts
    place_of = {None: -1} | {id: index for index, id in enumerate(trajectory.ids)}
    small = {
        "ids": np.array(trajectory.ids, dtype=str),
        "impact_times_s": np.array([each.time_s for each in impacts]),
        "impact_pieces": np.array([(place_of[each.piece], place_of[each.other]) for each in impacts], int).reshape(
            -1, 2
        ),
        "impact_speeds_mm_s": np.array([each.speed_mm_s for each in impacts]),
        "impact_points_mm": np.array([each.at_mm for each in impacts]).reshape(-1, 3),
    }
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        for name, array in small.items():
            _add_array(archive, name, array.dtype, array.shape, [array])
        for name in ("times_s", *_PARTS, "table_offsets_mm"):
            _add_array(archive, name, np.dtype(float), trajectory._shape(name), trajectory._stretches(name))


def _add_array(
    archive: ZipFile, name: str, dtype: np.dtype[Any], shape: tuple[int, ...], stretches: Iterable[NDArray[Any]]
) -> None:
    with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
        np.lib.format.write_array_header_1_0(member, {"descr": dtype.str, "fortran_order": False, "shape": shape})
        for stretch in stretches:
            member.write(stretch.tobytes())


@dataclass
class Recorder:
    """Keeps a state only while the world runs, so a long rest costs nothing."""

    start: Scene
    hz: float
    states: list[_State] = field(default_factory=list)
    knocks: list[_Knocked] = field(default_factory=list)
    _packer: Packer = field(default_factory=Packer)
    _too_long: bool = False

    def __post_init__(self) -> None:
        require_between("record_hz", self.hz, 0.001, TICK_HZ)

    def step(self, episode: Episode, tick: int) -> None:
        world = episode.world
        if _tick_of_frame(round(tick * self.hz / TICK_HZ), self.hz) == tick:
            self.note(world, tick)
        before = world.motions
        episode.step()
        if world.knocks and not self._too_long:
            self.knocks.append(_Knocked(tick, self._packer.packed(before), {knock.piece for knock in world.knocks}))

    def note(self, world: World, tick: int) -> None:
        """This state holds until the next one. Past the limit nothing is kept, since nobody could ask for it."""
        if self._too_long or self._exceeds_limit(tick, len(world.bodies)):
            self.states, self.knocks, self._too_long = [], [], True
            return
        motions, going_on = self._packer.packed(world.motions), tuple(world.going_on)
        self.states.append(_State(tick, motions, world.table_offset_mm, world.paper, going_on, world.at_rest))

    def _exceeds_limit(self, last_tick: int, pieces: int) -> bool:
        return _frame_count(last_tick, self.hz) * max(pieces, 1) > _MOST_POSES

    def copy(self) -> "Recorder":
        return Recorder(self.start, self.hz, list(self.states), list(self.knocks), copy(self._packer), self._too_long)

    def trajectory(self, last_tick: int) -> Trajectory:
        met = (piece.id for key in dict.fromkeys(state.motions.key for state in self.states) for piece in key.pieces)
        ids = tuple(dict.fromkeys((*(each.id for each in self.start.tower), *met)))
        if self._too_long or self._exceeds_limit(last_tick, len(ids)):
            raise InputError(f"a trajectory has at most {_MOST_POSES:,} poses; record fewer seconds or frames")
        return Trajectory(ids, self.hz, _frame_count(last_tick, self.hz), self.start, self.states, self.knocks)
