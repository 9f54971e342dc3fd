"""Where in a reel the viewer is, and how quickly it runs."""

import math
from typing import NamedTuple

from turmbau.base.arrays import Floats
from turmbau.physics.ticks import TICK_HZ
from turmbau.play.crew import is_large
from turmbau.play.hindsight.frames import Sight
from turmbau.play.hindsight.reel import Reel
from turmbau.scene.model import Scene
from turmbau.scene.rotations import Vector

_LEAD_IN_TICKS = TICK_HZ // 2


class Shown(NamedTuple):
    tick: float
    scene: Scene
    poses: Floats | None
    """For a large build, in place of its pieces' own."""
    offset_mm: Vector


class Playback:
    def __init__(self, reel: Reel) -> None:
        self.reel, self.playing = reel, False
        self.tick = float(self._beginning)
        self._shown: Shown | None = None

    @property
    def _beginning(self) -> int:
        """Shortly before the guilty move."""
        return max(mark.tick - _LEAD_IN_TICKS, 0) if (mark := self.reel.guilty) else 0

    @property
    def last_tick(self) -> int:
        return self.reel.frames.last_tick

    def play_or_pause(self) -> None:
        self.playing = not self.playing
        if self.playing and self.tick >= self.last_tick:
            self.tick = self._beginning

    def advance(self, seconds: float) -> None:
        if self.playing:
            self.tick = min(self.tick + seconds * TICK_HZ, self.last_tick)
            self.playing = self.tick < self.last_tick

    def seek(self, tick: float) -> None:
        self.tick, self.playing = min(max(tick, 0), self.last_tick), False

    def step(self, frames: int) -> None:
        """Onto a recorded frame, forwards or back."""
        stride, rounded = self.reel.frames.stride, math.floor if frames > 0 else math.ceil
        self.seek((rounded(self.tick / stride) + frames) * stride)

    @property
    def shown(self) -> Shown:
        """The very same, until it moves on."""
        if not self._shown or self._shown.tick != self.tick:
            self._shown = self._show(self.reel.frames.at(self.tick))
        return self._shown

    def _show(self, sight: Sight) -> Shown:
        if not is_large(self.reel.start):
            return Shown(self.tick, self.reel.scene(sight), None, sight.offset_mm)
        cast = self._shown.scene if self._shown else None
        if not cast or cast.pieces is not sight.pieces or cast.paper != sight.paper:
            cast = self.reel.cast(sight)
        return Shown(self.tick, cast, sight.poses, sight.offset_mm)
