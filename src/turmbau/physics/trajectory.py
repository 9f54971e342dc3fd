"""The motion of a simulation, as arrays by time and piece."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np

from turmbau.base.errors import InputError, require_between
from turmbau.base.files import encoded_arrays, require_suffix, write_atomically
from turmbau.geometry.boxes import Boxes, Floats, axes_of
from turmbau.physics.bodies import Motion
from turmbau.physics.episode import Episode
from turmbau.physics.impacts import Impact, Moving, impacts_in_tick
from turmbau.physics.ticks import TICK_HZ, TICK_S
from turmbau.physics.world import World
from turmbau.scene.model import Scene, Sheet
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import ZERO, Vector, quaternion, vector

_MOST_POSES = 10**7  # a gigabyte
_POSITION, _ROTATION, _VELOCITY, _SPIN = slice(0, 3), slice(3, 7), slice(7, 10), slice(10, 13)
_COLUMNS = _SPIN.stop


class _State(NamedTuple):
    tick: int
    pieces: Sequence[Piece]
    rows: Floats
    offset_mm: Vector
    paper: Sheet | None


class _Knocked(NamedTuple):
    before: _State
    ids: set[str]


@dataclass(frozen=True, eq=False, repr=False)
class Trajectory:
    """Each array's first axis is time, and its second follows `ids`. A piece that is not on the table has NaN."""

    ids: tuple[str, ...]
    times_s: Floats
    positions_mm: Floats
    rotations: Floats
    velocities_mm_s: Floats
    spins_rad_s: Floats
    table_offsets_mm: Floats
    """By time alone: how far a shake has moved the table. All else is measured on the table."""
    record_hz: float
    _start: Scene = field(repr=False)
    _states: Sequence[_State] = field(repr=False)
    _knocks: Sequence[_Knocked] = field(repr=False)

    def __repr__(self) -> str:
        return f"<Trajectory of {len(self.ids)} pieces: {len(self.times_s)} frames over {self.times_s[-1]:.2f} s>"

    @cached_property
    def impacts(self) -> tuple[Impact, ...]:
        """In order of time. They are looked for in every tick, however few are recorded."""
        found: list[Impact] = []
        for (tick, pieces, rows, _, _), knocked in self._knocks:
            halves = np.array([piece.size_mm for piece in pieces]) / 2
            boxes = Boxes(rows[:, _POSITION], axes_of(rows[:, _ROTATION]), halves)
            moving = Moving([piece.id for piece in pieces], boxes, rows[:, _VELOCITY], rows[:, _SPIN])
            found += impacts_in_tick(moving, knocked, tick * TICK_S, self._start.table.down)
        return tuple(found)

    def scene(self, frame: int) -> Scene:
        """The table at `times_s[frame]`, with its pieces in the order of `ids`, and then any spare ones."""
        require_between("frame", frame, -len(self.times_s), len(self.times_s) - 1)
        _, pieces, rows, _, paper = self._states[frame]
        posed = [
            piece.moved(
                vector(row[_POSITION]),
                quaternion(row[_ROTATION]),
                velocity_mm_s=vector(row[_VELOCITY]),
                spin_rad_s=vector(row[_SPIN]),
            )
            for piece, row in zip(pieces, rows.tolist(), strict=True)
        ]
        by_id = {piece.id: piece for piece in posed}
        spare = (piece for piece in self._start.pieces if piece.id not in self.ids)
        present = (by_id[id] for id in self.ids if id in by_id)
        return msgspec.structs.replace(self._start, pieces=(*present, *spare), actions=(), paper=paper)

    def save(self, path: str | PathLike[str]) -> None:
        """As an .npz file for `numpy.load`, with an array for each attribute."""
        require_suffix(Path(path), "a trajectory", ".npz")
        write_atomically(Path(path), encoded_trajectory(self))


def encoded_trajectory(trajectory: Trajectory) -> bytes:
    impacts = trajectory.impacts
    place_of = {None: -1} | {id: index for index, id in enumerate(trajectory.ids)}
    return encoded_arrays(
        ids=np.array(trajectory.ids, dtype=str),
        **{name: value for name, value in vars(trajectory).items() if isinstance(value, np.ndarray)},
        impact_times_s=np.array([each.time_s for each in impacts]),
        impact_pieces=np.array([(place_of[each.piece], place_of[each.other]) for each in impacts], int).reshape(-1, 2),
        impact_speeds_mm_s=np.array([each.speed_mm_s for each in impacts]),
        impact_points_mm=np.array([each.at_mm for each in impacts]).reshape(-1, 3),
    )


@dataclass
class Recorder:
    """Keeps a state only while the world runs, so a long rest costs nothing until the arrays are asked for."""

    start: Scene
    hz: float
    states: list[_State] = field(default_factory=list)
    knocks: list[_Knocked] = field(default_factory=list)

    def __post_init__(self) -> None:
        require_between("record_hz", self.hz, 0.001, TICK_HZ)

    def _tick_of(self, frame: int) -> int:
        return round(frame * TICK_HZ / self.hz)

    def step(self, episode: Episode, tick: int) -> None:
        world = episode.world
        if self._tick_of(round(tick * self.hz / TICK_HZ)) == tick:
            self.note(world, tick)
        before = world.motions
        episode.step()
        if world.knocks:
            self.knocks.append(_Knocked(_state(tick, before), {knock.piece for knock in world.knocks}))

    def note(self, world: World, tick: int) -> None:
        """This state holds until the next one."""
        self.states.append(_state(tick, world.motions, world.table_offset_mm, world.paper))

    def copy(self) -> "Recorder":
        return Recorder(self.start, self.hz, list(self.states), list(self.knocks))

    def trajectory(self, last_tick: int) -> Trajectory:
        met = (piece.id for state in self.states for piece in state.pieces)
        place_of = {id: at for at, id in enumerate(dict.fromkeys((*(each.id for each in self.start.tower), *met)))}
        count = int((last_tick + 0.5) * self.hz / TICK_HZ) + 1
        if count * max(len(place_of), 1) > _MOST_POSES:
            raise InputError(f"a trajectory has at most {_MOST_POSES:,} poses; record fewer seconds or frames")
        ticks = [tick for frame in range(count) if (tick := self._tick_of(frame)) <= last_tick]
        noted = [state.tick for state in self.states]
        states = [self.states[bisect_right(noted, tick) - 1] for tick in ticks]
        rows = np.full((len(ticks), len(place_of), _COLUMNS), np.nan)
        for frame, state in enumerate(states):
            rows[frame, [place_of[piece.id] for piece in state.pieces]] = state.rows
        arrays = (rows[..., part].copy() for part in (_POSITION, _ROTATION, _VELOCITY, _SPIN))
        positions, rotations, velocities, spins = arrays
        return Trajectory(
            ids=tuple(place_of),
            times_s=np.array(ticks) / TICK_HZ,
            positions_mm=positions,
            rotations=rotations,
            velocities_mm_s=velocities,
            spins_rad_s=spins,
            table_offsets_mm=np.array([state.offset_mm for state in states]),
            record_hz=self.hz,
            _start=self.start,
            _states=states,
            _knocks=self.knocks,
        )


def _state(
    tick: int, motions: Sequence[tuple[Piece, Motion]], offset_mm: Vector = ZERO, paper: Sheet | None = None
) -> _State:
    rows = [(*each.position_mm, *each.rotation, *each.velocity_mm_s, *each.spin_rad_s) for _, each in motions]
    return _State(tick, [piece for piece, _ in motions], np.array(rows).reshape(-1, _COLUMNS), offset_mm, paper)
