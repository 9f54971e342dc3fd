"""Cuts what has been shot into what a browser needs: the motion, and who did what and when. It has no words."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from turmbau.base.arrays import Floats, Ints
from turmbau.physics.bodies import POSITION, ROTATION, Knock
from turmbau.physics.ticks import TICK_HZ
from turmbau.physics.world import KNOCK_MM_S
from turmbau.play.hindsight.frames import Frames, moved_mm
from turmbau.play.hindsight.tracks import Poses, tracks_of
from turmbau.scene.actions import AnyAction, Carry, Drag
from turmbau.scene.model import Scene
from turmbau.scene.pieces import Piece

_MOST_POSES = 2_000_000  # in memory at once; with more, the frames lie further apart
_LEAD_IN_TICKS = TICK_HZ // 2
_DRAWING_TICKS = 2 * TICK_HZ  # of a piece that is drawn by hand, before the first gives way
_MOVED_MM = 1.0  # at a corner
_UNTURNED = (0, 0, 0, 1)


class Deed(NamedTuple):
    """What a player does as one move."""

    tick: int
    actions: tuple[AnyAction, ...]
    felled: tuple[str, ...] = ()


@dataclass(frozen=True)
class Footage:
    """Its ticks count from its first frame."""

    start: Scene
    pieces: dict[str, Piece]
    """All that the deeds speak of, by id."""
    cast: list[Piece]
    """One for each stay of a piece on the table."""
    stays: list[range]
    tracks: list[list[int]]
    """Of the cast, and then of the table in the room, and of any paper."""
    last_tick: int
    cuts: list[tuple[int, int]]
    """Where a long rest has been shortened, and by how many ticks."""
    knocks: list[tuple[int, Knock]]
    """Each with its tick: of a frame, the hardest of each kind of piece."""
    deeds: list[Deed]
    fell_anyway: list[str]
    set_up: tuple[str, str] | None
    """Who made those fall, as a `Collapse` has it."""
    first_to_move: tuple[int, str] | None
    """Of the fallen pieces: when, and which."""
    sight_mm: Floats
    """The lowest and the highest corner of what is worth seeing."""


@dataclass
class Take:
    """All that has been shot."""

    start: Scene
    pieces: dict[str, Piece]
    frames: Frames = field(default_factory=Frames)
    deeds: list[Deed] = field(default_factory=list)
    fell_anyway: list[str] = field(default_factory=list)
    set_up: tuple[str, str] | None = None
    cuts: list[tuple[int, int]] = field(default_factory=list)

    def footage(self, most_keys: int, from_the_cause: bool) -> Footage:
        guilty = [deed for deed in self.deeds if deed.felled]
        fallen = {*self.fell_anyway, *(id for deed in guilty for id in deed.felled)}
        self.frames.trim(max((deed.tick + _LEAD_IN_TICKS for deed in self.deeds), default=0), _MOVED_MM)
        ticks = self._sampled_ticks()
        cast, poses = self._poses_at(ticks)
        radii_mm = np.array([piece.solid.radius_mm for piece in cast] + [0.0] * (poses.shape[1] - len(cast)))
        mover = _first_to_move(cast, poses, radii_mm, fallen - _handled(self.deeds))
        moved_at = int(ticks[mover[0]]) if mover else None
        deeds = [_timed(deed, moved_at) for deed in self.deeds]
        first = _frame_before_the_cause(ticks, deeds, moved_at) if from_the_cause else 0
        origin = int(ticks[first])
        are_seen = np.asarray(~np.isnan(poses[first:, :, 0]).all(axis=0))
        cast = [piece for piece, is_seen in zip(cast, are_seen, strict=False) if is_seen]
        ticks, poses, radii_mm = ticks[first:] - origin, poses[first:, are_seen], radii_mm[are_seen]
        stays = [ticks[~np.isnan(xs)] for xs in poses[:, : len(cast), 0].T]
        tracks, _ = tracks_of(ticks, poses, radii_mm, most_keys)
        seen = (deed for deed in deeds if deed.felled or deed.tick >= origin)
        return Footage(
            start=self.start,
            pieces=self.pieces,
            cast=cast,
            stays=[range(stay[0], stay[-1] + 1) for stay in stays],
            tracks=tracks,
            last_tick=int(ticks[-1]),
            cuts=self.cuts,
            knocks=_knocks(ticks, cast, poses),
            deeds=[deed._replace(tick=max(deed.tick - origin, 0)) for deed in seen],
            fell_anyway=self.fell_anyway,
            set_up=self.set_up,
            first_to_move=(int(ticks[mover[0] - first]), mover[1]) if mover else None,
            sight_mm=_worth_seeing(cast, poses, radii_mm, fallen | _handled(guilty)),
        )

    def _sampled_ticks(self) -> Ints:
        last, stride = self.frames.last_tick, self.frames.stride
        stride *= math.ceil((last // stride + 1) * max(len(self.pieces), 1) / _MOST_POSES)
        return np.array([*range(0, last, stride), last])

    def _poses_at(self, ticks: Ints) -> tuple[list[Piece], Poses]:
        """The cast; and the poses of the cast, the table and any paper."""
        cast: list[Piece] = []
        frames, pieces, places = [], None, dict[tuple[object, ...], int]()
        for sight in map(self.frames.at, ticks.tolist()):
            if sight.pieces is not pieces:
                pieces, before, places = sight.pieces, places, {}
                for piece in pieces:
                    if (same := (piece.id, piece.solid, piece.color)) not in before:
                        cast.append(piece)
                    places[same] = before.get(same, len(cast) - 1)
                columns = np.array(list(places.values()), int)
            frames.append((columns, sight.poses.astype(np.float32), sight.offset_mm, sight.paper))
        poses = np.full((len(ticks), len(cast) + 2, ROTATION.stop), np.nan, np.float32)
        for frame, (columns, present, offset_mm, paper) in zip(poses, frames, strict=True):
            frame[columns], frame[-2] = present, (*offset_mm, *_UNTURNED)
            frame[-1] = (*paper.center_mm, 0, *_UNTURNED) if paper else np.nan
        return cast, poses


def _knocks(ticks: Ints, cast: Sequence[Piece], poses: Poses) -> list[tuple[int, Knock]]:
    """As a world hears them, by a sudden change of velocity."""
    gaps, knocks = np.diff(ticks)[:, None], list[tuple[int, Knock]]()
    for kind in sorted({piece.kind for piece in cast}):
        places = [place for place, piece in enumerate(cast) if piece.kind == kind]
        velocities_mm_s = np.diff(poses[:, places, POSITION], axis=0) * TICK_HZ / gaps[..., None]
        changes_mm_s = np.nan_to_num(np.linalg.norm(np.diff(velocities_mm_s, axis=0), axis=2))
        for frame in np.flatnonzero((changes_mm_s > KNOCK_MM_S * gaps[:-1]).any(axis=1)):
            hardest = changes_mm_s[frame].argmax()
            knock = Knock(kind, float(changes_mm_s[frame, hardest]), cast[places[hardest]].id)
            knocks.append((int(ticks[frame + 1]), knock))
    return sorted(knocks, key=itemgetter(0))


def _handled(deeds: Sequence[Deed]) -> set[str]:
    """Those that a hand has moved, which is no giving way."""
    held = (action for deed in deeds for action in deed.actions if isinstance(action, Carry | Drag))
    return {action.piece.id if isinstance(action, Carry) else action.target for action in held}


def _timed(deed: Deed, moved_at: int | None) -> Deed:
    """A die may be held for long before it bumps the tower."""
    is_bump = deed.felled and isinstance(deed.actions[-1], Carry)
    return deed._replace(tick=max(deed.tick, moved_at or 0)) if is_bump else deed


def _frame_before_the_cause(ticks: Ints, deeds: Sequence[Deed], moved_at: int | None) -> int:
    begins = [] if moved_at is None else [moved_at]
    for deed in (deed for deed in deeds if deed.felled):
        is_drawn = isinstance(deed.actions[-1], Drag)
        begins.append(max(deed.tick, (moved_at or 0) - _DRAWING_TICKS) if is_drawn else deed.tick)
    return max(int(np.searchsorted(ticks, min(begins, default=0) - _LEAD_IN_TICKS, side="right")) - 1, 0)


def _firsts_and_lasts(poses: Poses) -> tuple[Poses, Poses]:
    is_there, pieces = ~np.isnan(poses[..., 0]), np.arange(poses.shape[1])
    return poses[is_there.argmax(axis=0), pieces], poses[-1 - is_there[::-1].argmax(axis=0), pieces]


def _first_to_move(cast: Sequence[Piece], poses: Poses, radii_mm: Floats, ids: set[str]) -> tuple[int, str] | None:
    """Its frame and id. Of several, the one that has got farthest."""
    watched = [place for place, piece in enumerate(cast) if piece.id in ids]
    origins = _firsts_and_lasts(poses)[0][watched].astype(float)
    origins[:, ROTATION] /= np.linalg.norm(origins[:, ROTATION], axis=1, keepdims=True)
    for frame, now in enumerate(poses):
        ways_mm = np.nan_to_num(moved_mm(origins, now[watched].astype(float), radii_mm[watched]))
        if ways_mm.max(initial=0) > _MOVED_MM:
            return frame, cast[watched[int(ways_mm.argmax())]].id
    return None


def _worth_seeing(cast: Sequence[Piece], poses: Poses, radii_mm: Floats, ids: set[str]) -> Floats:
    """Where those pieces stood, what stood near them, and where they lie, unless that is far away."""
    if not cast:
        return np.zeros((2, 3))
    starts, ends = (each[: len(cast), POSITION] for each in _firsts_and_lasts(poses))
    radii_mm = radii_mm[: len(cast), None]
    involved = np.array([piece.id in ids for piece in cast])
    involved |= not involved.any()
    low, high = starts[involved].min(axis=0), starts[involved].max(axis=0)
    reach_mm = 0.6 * high[2] + 2 * radii_mm[involved].max()
    are_near = ((starts >= low - reach_mm) & (starts <= high + reach_mm))[:, :2].all(axis=1)
    places = np.vstack([starts[are_near], np.clip(ends[involved], low - reach_mm, high + reach_mm)])
    margins_mm = np.vstack([radii_mm[are_near], radii_mm[involved]])
    return np.array([(*(places - margins_mm).min(axis=0)[:2], 0), (places + margins_mm).max(axis=0)])
