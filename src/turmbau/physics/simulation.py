"""Runs a scene's actions from start to end, episode by episode."""

import hashlib
import math
import struct
from collections import deque
from dataclasses import dataclass

from turmbau.base.errors import located, require_between
from turmbau.geometry.frames import Frame
from turmbau.geometry.loading import require_clear
from turmbau.geometry.overlaps import eased_scene
from turmbau.physics.blame import Cause, find_causes
from turmbau.physics.engines import choose_engine
from turmbau.physics.episode import Episode
from turmbau.physics.ticks import TICK_S, tick_of
from turmbau.scene.actions import MAX_SECONDS, Place, Throw
from turmbau.scene.model import Scene
from turmbau.scene.rotations import Vector


@dataclass(frozen=True)
class Outcome:
    scene: Scene
    """The table at the end, with no actions."""
    max_drift_mm: float
    """The farthest that any piece's centre ended from where it started or was let go."""
    state_hash: str
    """The same for the same scene and actions, on one machine and version."""
    seconds: float
    at_rest: bool
    causes: dict[str, Cause | None]
    """For each fallen piece, the player and the action to blame; None if nobody is."""
    engine: str = "pybullet"
    """The one that moved the pieces."""

    @property
    def fallen(self) -> dict[str, str | None]:
        """For each fallen piece, who is to blame; None if nobody is."""
        return {id: cause.by if cause else None for id, cause in self.causes.items()}


def state_hash(scene: Scene) -> str:
    digest = hashlib.sha256()
    for piece in sorted(scene.tower, key=lambda piece: piece.id):
        # Adding zero turns −0.0 into 0.0.
        pose = (value + 0.0 for value in (*piece.position_mm, *piece.rotation))
        digest.update(piece.id.encode() + b"\0" + struct.pack("<7d", *pose))
    return digest.hexdigest()[:16]


def left_alone(scene: Scene, engine: str) -> tuple[Scene, bool]:
    """Where the pieces end, and whether they rest. Even on a knife's edge, it is the same at any place and heading."""
    frame = Frame.of(scene)
    with Episode(frame.inside(scene), engine=engine) as episode:
        moved = [piece for piece in episode.finish().pieces if piece not in episode.start.pieces]
    ends = {piece.id: piece for piece in frame.outside(moved)}
    return eased_scene(scene.with_pieces(ends.get(piece.id, piece) for piece in scene.pieces)), episode.world.at_rest


def simulate(scene: Scene, seconds: float | None = None, *, holding: bool = True, engine: str | None = None) -> Outcome:
    """Run the scene's actions for `seconds`, or else until all are done and the table rests.

    With `holding` off, statics has no say: the engine moves every piece for the whole time.
    `engine` is "pybullet" or "mujoco". By default it is PyBullet, if that is installed and there are at most 30 pieces.
    """
    if seconds is not None:
        require_between("seconds", seconds, 0, MAX_SECONDS)
    require_clear(scene.tower)
    origins: dict[str, Vector] = {piece.id: piece.position_mm for piece in scene.tower}
    added = {action.piece.id for action in scene.actions if isinstance(action, Place | Throw)}
    engine = choose_engine(engine, len(added | origins.keys()))
    end = math.inf if seconds is None else tick_of(seconds)
    waiting = deque(sorted(enumerate(scene.actions, 1), key=lambda entry: entry[1].at_s))
    causes: dict[str, Cause | None] = {}
    began = 0

    def next_tick() -> float:
        return tick_of(waiting[0][1].at_s) if waiting else math.inf

    while True:
        with Episode(scene, holding=holding, engine=engine) as episode:
            world = episode.world
            while (now := began + world.ticks) < end:
                while next_tick() <= now:
                    number, action = waiting.popleft()
                    with located(f"action {number}"):
                        episode.act(action)
                    if isinstance(action, Place | Throw):
                        origins[action.piece.id] = action.piece.position_mm
                        causes.pop(action.piece.id, None)
                if episode.over and (holding or min(end, next_tick()) == math.inf):
                    break
                episode.step()
        scene = world.scene
        causes |= find_causes(episode.record, episode.fallen)
        if next_tick() >= end:
            break
        began = int(next_tick())  # nothing happens on a resting table, so the wait is skipped

    scene = eased_scene(scene)  # in the middle of an impact, pieces are deeper in each other than a file allows
    return Outcome(
        scene=scene,
        causes={piece.id: causes[piece.id] for piece in scene.tower if piece.id in causes},
        max_drift_mm=max((math.dist(piece.position_mm, origins[piece.id]) for piece in scene.tower), default=0.0),
        state_hash=state_hash(scene),
        seconds=(now if seconds is None else end) * TICK_S,
        at_rest=world.at_rest,
        engine=engine,
    )
