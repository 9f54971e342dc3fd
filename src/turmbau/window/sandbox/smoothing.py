"""Fills in the poses between a worker's reports, so that a slow simulation looks like slow motion."""

from turmbau.base.arrays import Floats
from turmbau.play.hindsight.frames import between
from turmbau.scene.model import Scene

_LONGEST_S = 0.6  # a longer wait was a pause, not a slow tick
# More frames would take the processor from the simulation. The slower that is, the less moves from one to the next.
_FRAME_S, _SLOWEST_FRAME_S, _FRAMES_A_REPORT = 1 / 30, 1 / 12, 2


class Smoother:
    """It glides from what it shows to the latest poses, in the time that the next are expected to take."""

    def __init__(self) -> None:
        self._cast: Scene | None = None
        self._start: Floats | None = None
        self._goal: Floats | None = None
        self._shown: Floats | None = None
        self._start_s = self._reported_s = self._shown_s = 0.0
        self._expected_s = _FRAME_S

    @property
    def gliding(self) -> bool:
        return self._shown is not self._goal

    def poses(self, cast: Scene, latest: Floats | None, now_s: float) -> Floats | None:
        """The very same array, until it is time for another frame."""
        if latest is None or self._shown is None or self._cast is None or cast.pieces is not self._cast.pieces:
            self._cast, self._reported_s = cast, now_s
            self._start = self._goal = self._shown = latest
        elif latest is not self._goal:
            self._expected_s += (min(now_s - self._reported_s, _LONGEST_S) - self._expected_s) / 2
            self._start_s = self._shown_s if self.gliding else now_s - _FRAME_S
            self._start, self._goal, self._reported_s = self._shown, latest, now_s
        frame_s = min(max(self._expected_s / _FRAMES_A_REPORT, _FRAME_S), _SLOWEST_FRAME_S)
        if self._start is not None and self._goal is not None and self.gliding and now_s - self._shown_s >= frame_s:
            share = (now_s - self._start_s) / (self._reported_s + self._expected_s - self._start_s)
            self._shown, self._shown_s = self._goal if share >= 1 else between(self._start, self._goal, share), now_s
        return self._shown
