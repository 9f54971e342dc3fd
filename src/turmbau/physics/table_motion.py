"""How shakes and slaps move the table, and how a pull moves the paper."""

import math
from dataclasses import dataclass

from msgspec.structs import replace

from turmbau.scene.actions import PullPaper, Shake, Slap
from turmbau.scene.model import Sheet
from turmbau.scene.rotations import ZERO, Vector, heading

SLAP_HZ = 30.0
SLAP_DECAY_S = 0.03
SLAP_SIDEWAYS = 0.3  # a purely vertical slap fells almost nothing
ARM_REACH_MM = 600.0
ARM_RAMP_S = 0.05  # an arm takes this long to reach its speed, and to stop


@dataclass(frozen=True)
class Jolt:
    """A shake or a slap that began at `start_s`."""

    action: Shake | Slap
    start_s: float

    @property
    def end_s(self) -> float:
        return self.start_s + (self.action.seconds if isinstance(self.action, Shake) else 8 * SLAP_DECAY_S)

    @property
    def steps_per_second(self) -> float:
        return 16 * (self.action.hz if isinstance(self.action, Shake) else SLAP_HZ)

    def lift_mm_s2(self, time_s: float) -> float:
        """The peak of its upward acceleration, about then."""
        if isinstance(self.action, Shake):
            return 0.0
        fading = math.exp((self.start_s - time_s) / SLAP_DECAY_S)
        return self.action.amplitude_mm * (2 * math.pi * SLAP_HZ) ** 2 * fading

    def offset_mm(self, time_s: float) -> Vector:
        action, t = self.action, min(max(time_s, self.start_s), self.end_s) - self.start_s
        x, y, _ = heading(action.heading_deg)
        if isinstance(action, Shake):
            swing = math.sin(2 * math.pi * action.hz * t) * math.sin(math.pi * t / action.seconds)
            return (action.amplitude_mm * swing * x, action.amplitude_mm * swing * y, 0.0)
        dip = action.amplitude_mm * math.exp(-t / SLAP_DECAY_S) * math.sin(2 * math.pi * SLAP_HZ * t)
        return (SLAP_SIDEWAYS * dip * x, SLAP_SIDEWAYS * dip * y, -dip)

    def acceleration_mm_s2(self, time_s: float, step_s: float) -> Vector:
        """The mean over one step. Taken from velocities, it adds up rightly across sudden starts and stops."""
        first, last = self._velocity_mm_s(time_s), self._velocity_mm_s(time_s + step_s)
        return ((last[0] - first[0]) / step_s, (last[1] - first[1]) / step_s, (last[2] - first[2]) / step_s)

    def _velocity_mm_s(self, time_s: float) -> Vector:
        """In the last microsecond, but for its very end."""
        before, now = self.offset_mm(time_s - 1e-6), self.offset_mm(time_s - 1e-9)
        return ((now[0] - before[0]) / 0.999e-6, (now[1] - before[1]) / 0.999e-6, (now[2] - before[2]) / 0.999e-6)


@dataclass(frozen=True)
class Pull:
    """A pull on `sheet` that began at `start_s`."""

    action: PullPaper
    sheet: Sheet
    start_s: float

    @staticmethod
    def passing(action: PullPaper, sheet: Sheet, time_s: float) -> "Pull":
        """The one that has brought the sheet to where it is at `time_s`."""
        backwards = replace(action, heading_deg=action.heading_deg % 360 - 180)
        start_s = time_s - action.elapsed_s
        return Pull(action, Pull(backwards, sheet, start_s).sheet_at(time_s), start_s)

    @property
    def _braking_s(self) -> float:
        return ARM_REACH_MM / self.action.speed_mm_s

    @property
    def end_s(self) -> float:
        return self.start_s + self._braking_s + ARM_RAMP_S

    def travel_mm(self, time_s: float) -> float:
        def ramped(t: float) -> float:
            return max(t, 0) ** 2 / (2 * ARM_RAMP_S) if t < ARM_RAMP_S else t - ARM_RAMP_S / 2

        t = time_s - self.start_s
        return self.action.speed_mm_s * (ramped(t) - ramped(t - self._braking_s))

    def velocity_mm_s(self, time_s: float, step_s: float) -> Vector:
        if time_s >= self.end_s:
            return ZERO
        speed = (self.travel_mm(time_s + step_s) - self.travel_mm(time_s)) / step_s
        x, y, _ = heading(self.action.heading_deg)
        return (speed * x, speed * y, 0.0)

    def sheet_at(self, time_s: float) -> Sheet:
        x, y, _ = heading(self.action.heading_deg)
        travel, (start_x, start_y) = self.travel_mm(time_s), self.sheet.center_mm
        return replace(self.sheet, center_mm=(start_x + travel * x, start_y + travel * y))
