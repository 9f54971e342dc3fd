"""The motion of a simulation, as arrays by time and piece."""

import io
from collections.abc import Iterator
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import BinaryIO
from zipfile import ZIP_DEFLATED, ZipFile

import msgspec
import numpy as np
from numpy.typing import ArrayLike

from turmbau.base.errors import InputError, require_between
from turmbau.base.files import require_suffix, writing
from turmbau.geometry.boxes import Floats, Ints
from turmbau.geometry.overlaps import eased_scene
from turmbau.physics.impacts import Impact, impacts_in_tick
from turmbau.physics.recording import POSITION, ROTATION, SPIN, VELOCITY, Motions, Recording, State
from turmbau.physics.ticks import TICK_HZ
from turmbau.scene.model import Scene
from turmbau.scene.rotations import quaternion, vector

_POSES_AT_ONCE = 2**13  # in an array that is being built or written
_PARTS = {"positions_mm": POSITION, "rotations": ROTATION, "velocities_mm_s": VELOCITY, "spins_rad_s": SPIN}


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
        self._recording, self._state_ticks = recording, np.array([state.tick for state in recording.states])
        self._place_of = {id: place for place, id in enumerate(self.ids)}

    def __repr__(self) -> str:
        seconds = self._recording.tick_of(self._frames - 1) / TICK_HZ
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
        down = self._recording.start.table.down
        return tuple(impact for knock in self._recording.knocks for impact in impacts_in_tick(*knock, down))

    def scene(self, frame: int) -> Scene:
        """The table at `times_s[frame]`, with its motion and any action that is under way.

        Its pieces are in the order of `ids`, and then come any spare ones.
        """
        require_between("frame", frame, -self._frames, self._frames - 1)
        start, state = self._recording.start, self._recording.states[self._states_shown(range(self._frames)[frame])]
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
            for piece, row in zip(state.motions.pieces, rows.tolist(), strict=True)
        }
        spare = (piece for piece in start.pieces if piece.supply and piece.id not in self.ids)
        present = (by_id[id] for id in self.ids if id in by_id)
        scene = msgspec.structs.replace(start, pieces=(*present, *spare), actions=(), paper=state.paper)
        # In an impact, pieces are deeper in each other than a scene allows.
        return eased_scene(scene).with_actions(*state.going_on)

    def save(self, path: str | PathLike[str]) -> None:
        """As an .npz file for `numpy.load`, with an array for each attribute."""
        require_suffix(Path(path), "a trajectory", ".npz")
        with writing(Path(path)) as file:
            _write(self, file)

    def _ticks(self, frames: ArrayLike) -> Floats:
        return np.asarray(np.rint(np.multiply(frames, TICK_HZ) / self.record_hz))

    def _states_shown(self, frames: ArrayLike) -> Ints:
        """For each frame, the place of its state in the recording."""
        return np.asarray(self._state_ticks.searchsorted(self._ticks(frames).astype(int), side="right") - 1)

    def _shape(self, name: str) -> tuple[int, ...]:
        if part := _PARTS.get(name):
            return (self._frames, len(self.ids), part.stop - part.start)
        return (self._frames,) if name == "times_s" else (self._frames, 3)

    def _array(self, name: str) -> Floats:
        array = np.empty(self._shape(name))
        for frames in self._stretches():
            array[frames[0] : frames[-1] + 1] = self._values(name, frames)
        return array

    def _stretches(self) -> Iterator[Ints]:
        """All the frames, a few at a time."""
        at_once = _POSES_AT_ONCE // max(len(self.ids), 1) + 1
        return (np.arange(first, min(first + at_once, self._frames)) for first in range(0, self._frames, at_once))

    def _values(self, name: str, frames: Ints) -> Floats:
        if name == "times_s":
            return self._ticks(frames) / TICK_HZ
        places = self._states_shown(frames)
        values = [self._value(name, state) for state in self._recording.states[places[0] : places[-1] + 1]]
        return np.array(values, dtype=float).repeat(np.bincount(places - places[0]), axis=0)

    def _value(self, name: str, state: State) -> ArrayLike:
        if name == "table_offsets_mm":
            return state.offset_mm
        value = np.full(self._shape(name)[1:], np.nan)
        value[[self._place_of[piece.id] for piece in state.motions.pieces]] = state.motions.rows[:, _PARTS[name]]
        return value


def motions_by_frame(trajectory: Trajectory) -> dict[int, Motions]:
    """Each by the first frame that shows it, so a rest has only one."""
    places, frames = np.unique(trajectory._states_shown(range(trajectory._frames)), return_index=True)
    states = trajectory._recording.states
    return {frame: states[place].motions for frame, place in zip(frames.tolist(), places, strict=True)}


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
        for name in (*small, "times_s", *_PARTS, "table_offsets_mm"):
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                if name in small:
                    np.save(member, small[name])
                else:
                    header = {"descr": np.dtype(float).str, "fortran_order": False, "shape": trajectory._shape(name)}
                    np.lib.format.write_array_header_1_0(member, header)
                    member.writelines(trajectory._values(name, frames).tobytes() for frames in trajectory._stretches())
