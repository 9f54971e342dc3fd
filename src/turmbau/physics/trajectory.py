"""The motion of a simulation, as arrays by time and piece."""

import io
from bisect import bisect
from collections.abc import Iterator
from functools import cached_property
from operator import attrgetter
from os import PathLike
from pathlib import Path
from typing import BinaryIO
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
from msgspec.structs import replace

from turmbau.base.arrays import Floats
from turmbau.base.errors import InputError, require_between
from turmbau.base.files import require_suffix, writing
from turmbau.base.language import marked
from turmbau.base.progress import report
from turmbau.geometry.overlaps import eased_scene
from turmbau.physics.bodies import POSITION, ROTATION, SPIN, VELOCITY
from turmbau.physics.impacts import Impact, impacts_in_tick
from turmbau.physics.recording import Recording, State
from turmbau.physics.ticks import TICK_HZ
from turmbau.scene.model import Scene

_POSES_AT_ONCE = 2**13  # in an array that is being written
_PARTS = {"positions_mm": POSITION, "rotations": ROTATION, "velocities_mm_s": VELOCITY, "spins_rad_s": SPIN}
_ARRAYS = ("times_s", *_PARTS, "table_offsets_mm")


class Trajectory:
    """Each array's first axis is time, and its second follows `ids`. A piece that is not on the table has NaN.

    An array is built when it is first read. `scene` and `save` need none.
    """

    ids: tuple[str, ...]
    record_hz: float

    def __init__(self, recording: Recording) -> None:
        if recording.refusal:
            raise InputError(recording.refusal)
        self.ids, self.record_hz, self._frames = tuple(recording.ids), recording.hz, recording.frames
        self._recording = recording
        self._place_of = {id: place for place, id in enumerate(self.ids)}

    def __repr__(self) -> str:
        seconds = self._recording.tick_of(self._frames - 1) / TICK_HZ
        return f"<Trajectory of {len(self.ids)} pieces: {self._frames} frames over {seconds:.2f} s>"

    @cached_property
    def times_s(self) -> Floats:
        return self._times_s(range(self._frames))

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
        """In order of time. They are looked for in every tick, by simulating once more when first read."""
        down = self._recording.start.table.down
        knocks = (knock for run in self._recording.runs for knock in run.knocks())
        return tuple(impact for knock in knocks for impact in impacts_in_tick(*knock, down))

    def scene(self, frame: int) -> Scene:
        """The table at `times_s[frame]`, with its motion and any action that is under way.

        Its pieces are in the order of `ids`, and then come any spare ones.
        """
        require_between("frame", frame, -self._frames, self._frames - 1)
        start, states = self._recording.start, self._recording.states
        state = states[bisect(states, range(self._frames)[frame], key=attrgetter("frame")) - 1]
        by_id = {piece.id: piece for piece in state.tower}
        spare = (piece for piece in start.pieces if piece.supply and piece.id not in self.ids)
        present = (by_id[id] for id in self.ids if id in by_id)
        scene = replace(start, pieces=(*present, *spare), actions=(), paper=state.paper)
        # In an impact, pieces are deeper in each other than a scene allows.
        return eased_scene(scene).with_actions(*state.going_on)

    def save(self, path: str | PathLike[str]) -> None:
        """As an .npz file for `numpy.load`, with an array for each attribute."""
        require_suffix(Path(path), "a trajectory", ".npz")
        with writing(Path(path)) as file:
            _write(self, file)

    def _times_s(self, frames: range) -> Floats:
        return np.asarray(np.rint(np.arange(frames.start, frames.stop) * TICK_HZ / self.record_hz) / TICK_HZ)

    def _value(self, name: str, state: State) -> Floats:
        """An array's entry for each frame that shows this state."""
        if name == "table_offsets_mm":
            return np.array(state.offset_mm, dtype=float)
        present = state.motions.rows[:, _PARTS[name]]
        value = np.full((len(self.ids), present.shape[1]), np.nan)
        value[[self._place_of[piece.id] for piece in state.motions.pieces]] = present
        return value

    def _shape(self, name: str) -> tuple[int, ...]:
        entry = () if name == "times_s" else self._value(name, self._recording.states[0]).shape
        return (self._frames, *entry)

    def _array(self, name: str) -> Floats:
        array = np.empty(self._shape(name))
        for frames, state in states_shown(self):
            array[frames.start : frames.stop] = self._value(name, state)
        return array

    def _chunks(self, name: str) -> Iterator[bytes]:
        """The array, a few frames at a time."""
        at_once = _POSES_AT_ONCE // max(len(self.ids), 1) + 1
        for frames, state in states_shown(self):
            for first in range(0, len(frames), at_once):
                done = _ARRAYS.index(name) + frames[first] / self._frames
                report(marked("saving the trajectory"), done, len(_ARRAYS))
                few = frames[first : first + at_once]
                if name == "times_s":
                    yield self._times_s(few).tobytes()
                else:
                    yield self._value(name, state).tobytes() * len(few)


def states_shown(trajectory: Trajectory) -> list[tuple[range, State]]:
    """Each with the frames that show it, so a rest has only one."""
    states = trajectory._recording.states
    ends = [*(state.frame for state in states[1:]), trajectory._frames]
    return [(frames, state) for state, end in zip(states, ends, strict=True) if (frames := range(state.frame, end))]


def encoded_trajectory(trajectory: Trajectory) -> bytes:
    _write(trajectory, data := io.BytesIO())
    return data.getvalue()


def _write(trajectory: Trajectory, file: BinaryIO) -> None:
    """As `numpy.savez_compressed` would, but that needs every array whole."""
    impacts, place_of = trajectory.impacts, {None: -1} | trajectory._place_of
    pairs = [(place_of[each.piece], place_of[each.other]) for each in impacts]
    small = {
        "ids": np.array(trajectory.ids, dtype=str),
        "impact_times_s": np.array([each.time_s for each in impacts]),
        "impact_pieces": np.array(pairs, int).reshape(-1, 2),
        "impact_speeds_mm_s": np.array([each.speed_mm_s for each in impacts]),
        "impact_points_mm": np.array([each.at_mm for each in impacts]).reshape(-1, 3),
    }
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        for name in (*small, *_ARRAYS):
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                if name in small:
                    np.save(member, small[name])
                else:
                    header = {"descr": np.dtype(float).str, "fortran_order": False, "shape": trajectory._shape(name)}
                    np.lib.format.write_array_header_1_0(member, header)
                    member.writelines(trajectory._chunks(name))
