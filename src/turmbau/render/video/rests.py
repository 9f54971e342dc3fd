"""What the X-ray shows in each frame of a film. Statics knows forces only at rest, so only the rests are analysed."""

from bisect import bisect
from operator import attrgetter

import numpy as np

from turmbau.base.tolerances import MOVING_MM_S
from turmbau.physics.bodies import SPIN, VELOCITY
from turmbau.physics.recording import State
from turmbau.physics.statics.anatomy import Anatomy, anatomy_of
from turmbau.physics.trajectory import Trajectory, states_shown
from turmbau.render.xray.diagram import Diagram
from turmbau.render.xray.explaining import explained, in_motion
from turmbau.scene.model import Scene

_LEAST_REST_S = 0.2
_MOST_RESTS = 12  # the longest; each takes about as long as a verdict
_TRIALS = 20_000  # for each; enough for all of 140 pieces
_ARM_MM = 25.0  # at which a spin counts as a speed


class Rests:
    def __init__(self, trajectory: Trajectory) -> None:
        self._trajectory, least = trajectory, _LEAST_REST_S * trajectory.record_hz
        first, *later = _still_runs(trajectory)
        lasting = [run for run in later if len(run) >= least or run.stop == len(trajectory.times_s)]
        self._rests = [first, *sorted(sorted(lasting, key=len)[1 - _MOST_RESTS :], key=attrgetter("start"))]
        self._known: dict[int, tuple[Anatomy, Diagram]] = {}
        self.begins_briefly = 0 < len(first) < max(least, 2)

    def diagram_at(self, frame: int, scene: Scene) -> Diagram:
        """`scene` is that frame's."""
        rest = self._rests[bisect(self._rests, frame, key=attrgetter("start")) - 1]
        if not rest:
            return in_motion(scene)
        if rest.start not in self._known:
            anatomy = anatomy_of(self._trajectory.scene(rest.start), seen_standing=rest.start > 0, trials=_TRIALS)
            self._known[rest.start] = anatomy, explained(anatomy)
        anatomy, diagram = self._known[rest.start]
        return diagram if frame in rest else in_motion(scene, anatomy)


def _still_runs(trajectory: Trajectory) -> list[range]:
    """The frames in which the same pieces lie still and untouched. The first run begins the film, and may be empty."""
    runs, pieces = [range(0)], None
    for frames, state in states_shown(trajectory):
        if _is_still(state) and not state.going_on:
            goes_on = runs[-1].stop == frames.start and (pieces is None or _ids(state) == pieces)
            runs.append(range(runs.pop().start, frames.stop) if goes_on else frames)
            pieces = _ids(state)
        elif frames.start == 0 and _is_still(state):  # an action that begins at once has moved nothing yet
            runs = [range(1)]
    return runs


def _ids(state: State) -> list[str]:
    return [piece.id for piece in state.motions.pieces]


def _is_still(state: State) -> bool:
    rows = state.motions.rows
    return bool((np.abs(rows[:, VELOCITY]) + _ARM_MM * np.abs(rows[:, SPIN]) < MOVING_MM_S).all())
