"""Runs a scene in any engine, and sees what moves and what falls. Every limit is one of simulated time."""

import math
from collections import deque
from collections.abc import Iterator
from itertools import compress
from typing import NamedTuple

import numpy as np

from turmbau.base.arrays import Floats
from turmbau.base.tolerances import FOR_GOOD_SHARE, STANDS_DEG, STANDS_MM, STILL_MM
from turmbau.geometry.orientation import turned_deg
from turmbau.physics.falls import Falls
from turmbau.physics.table_motion import Jolt
from turmbau.scene.actions import Action, Shake, Slap
from turmbau.scene.model import Scene
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import quaternion, vector
from turmbau.studies.bench.simulator import Run, Simulator

LOOK_S = 0.1
WATCH_S, WATCH_FOR_MANY_S, MANY = 0.6, 0.3, 100
"""Half a degree beyond its edge, a piece slides 3 mm in a quarter of a second. Watching on mostly finds creep."""
SETTLING_S = 1.2
"""After the last action."""
_ACTION_PLAY_S = 0.01  # an action is done at the nearest step


def _posed(piece: Piece, pose: Floats) -> Piece:
    return piece.moved(vector(pose[:3]), quaternion(pose[3:]))


def ways_mm(before: Floats, after: Floats) -> Floats:
    return np.asarray(np.linalg.norm(after[:, :3] - before[:, :3], axis=1))


def turns_rad(before: Floats, after: Floats) -> Floats:
    """By the chord, which single precision resolves well."""
    chords = (np.linalg.norm(after[:, 3:] + sign * before[:, 3:], axis=1) for sign in (1, -1))
    return np.asarray(4 * np.arcsin(np.minimum(*chords) / 2))


def _farthest_mm(before: Floats, after: Floats, radii_mm: Floats) -> float:
    """That any corner has gone, at most."""
    return float(np.nan_to_num(ways_mm(before, after) + radii_mm * turns_rad(before, after)).max(initial=0))


class Look(NamedTuple):
    time_s: float
    poses: Floats
    rests: bool
    """Whether nothing has moved since the last look, and no action has begun or gone on."""


def _over_s(action: Action) -> float:
    return Jolt(action, action.at_s).end_s if isinstance(action, Shake | Slap) else action.at_s


def pieces_of(scene: Scene) -> dict[str, Piece]:
    """With those that its actions bring."""
    return {piece.id: piece for piece in (*scene.tower, *scene.brought)}


def looks_at(scene: Scene, run: Run, seconds: float) -> Iterator[Look]:
    """For that long, or until it rests with no action to come."""
    pieces, spans_s = pieces_of(scene), [(action.at_s, _over_s(action)) for action in scene.actions]
    radii_mm, poses = np.array([pieces[id].solid.radius_mm for id in run.ids]), run.poses()
    for look in range(1, round(seconds / LOOK_S) + 1):
        run.advance(LOOK_S)
        time_s, before, poses = look * LOOK_S, poses, run.poses()
        starts_s = [start_s for start_s, end_s in spans_s if end_s > time_s - LOOK_S - _ACTION_PLAY_S]
        is_quiet = all(start_s > time_s + _ACTION_PLAY_S for start_s in starts_s)
        rests = is_quiet and _farthest_mm(before, poses, radii_mm) <= STILL_MM
        yield Look(time_s, poses, rests)
        if rests and not starts_s:
            return


def way_it_goes_deg(scene: Scene, simulator: Simulator) -> float | None:
    """None if it stands when left alone. Otherwise the heading in which its mass has moved."""
    alone, pieces = scene.with_actions(), scene.tower
    run = simulator(alone)
    start, seconds = run.poses(), WATCH_S if len(pieces) < MANY else WATCH_FOR_MANY_S
    for _, poses, _ in looks_at(alone, run, seconds):
        turned = np.flatnonzero(turns_rad(start, poses) > math.radians(STANDS_DEG))
        if (ways_mm(start, poses) > STANDS_MM).any() or any(
            turned_deg(pieces[each], _posed(pieces[each], poses[each])) > STANDS_DEG for each in turned
        ):
            x, y, _ = np.array([piece.mass_g for piece in pieces]) @ (poses - start)[:, :3]
            return math.degrees(math.atan2(y, x))
    return None


def dropped(scene: Scene, simulator: Simulator, seconds: float, drop_mm: float) -> set[str]:
    """The pieces of the scene that are more than so much lower after that time."""
    run = simulator(scene)
    start = run.poses()
    (last,) = deque(looks_at(scene, run, seconds), 1)
    return set(compress(run.ids, start[:, 2] - last.poses[:, 2] > drop_mm))


class Fate(NamedTuple):
    falls: bool
    safe_until_s: float
    """When the table last rested with the piece not fallen; negative if it never did."""


def fate_of(id: str, scene: Scene, simulator: Simulator) -> Fate:
    piece = pieces_of(scene).get(id)
    if piece is None:
        return Fate(False, -1)
    run, falls, fate = simulator(scene), Falls([piece], [id]), Fate(False, -1)
    for time_s, poses, rests in looks_at(scene, run, max(map(_over_s, scene.actions), default=0) + SETTLING_S):
        pose = poses[run.ids.index(id)]
        is_down = not math.isnan(pose[0]) and bool(falls.among([_posed(piece, pose)]))
        fate = Fate(is_down, time_s if rests and not is_down else fate.safe_until_s)
        if is_down and piece.position_mm[2] - pose[2] > FOR_GOOD_SHARE * piece.solid.width_mm:
            break
    return fate
