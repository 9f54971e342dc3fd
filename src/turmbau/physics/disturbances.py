"""What acts on the whole table for a while: shakes, slaps, jets of air, and the paper being pulled."""

import math
from collections.abc import Collection, Sequence

import numpy as np

from turmbau.physics.air import drag
from turmbau.physics.bodies import Body, boxes_of
from turmbau.physics.engine import Engine
from turmbau.physics.table_motion import Jolt, Pull
from turmbau.scene.actions import Blow, PullPaper, Shake, Slap
from turmbau.scene.model import Scene, Sheet
from turmbau.scene.rotations import ZERO, Vector, vector

GRAVITY_MM_S2 = 9810.0
_PAPER_HZ = 960
_FAINTEST_DRAG = 1e-4  # of a piece's weight

Loads = dict[Body, tuple[Vector, Vector]]


class Disturbances:
    """Positions are measured on the table, so a moving table shows as a changing gravity."""

    def __init__(self, scene: Scene) -> None:
        self.gravity = vector(GRAVITY_MM_S2 * part for part in scene.table.down)
        self.riders: set[Body] = set()
        """The bodies on the paper, while it is pulled."""
        self._jolts: list[Jolt] = []
        self._blows: list[tuple[Blow, float]] = []
        self._pull: Pull | None = None
        self._paper = scene.paper

    @property
    def active(self) -> bool:
        return bool(self._jolts or self._blows or self._pull)

    @property
    def jolting(self) -> bool:
        return bool(self._jolts)

    @property
    def least_hz(self) -> float:
        """The rate at which an engine must step to follow them."""
        return max([_PAPER_HZ if self._pull else 0, *(jolt.steps_per_second for jolt in self._jolts)])

    def start(self, action: Shake | Slap | Blow | PullPaper, time_s: float, bodies: Collection[Body]) -> None:
        match action:
            case Shake() | Slap():
                self._jolts.append(Jolt(action, time_s))
            case Blow():
                self._blows.append((action, time_s + action.seconds))
            case PullPaper() if self._paper and not self._pull:
                self._pull = Pull(action, self._paper, time_s)
                self.riders = {body for body in bodies if self._paper.covers(body.motion.position_mm)}

    def end_finished(self, time_s: float, tick_s: float) -> None:
        now = time_s - 1e-9
        self._jolts = [jolt for jolt in self._jolts if now < jolt.end_s]
        self._blows = [(blow, end_s) for blow, end_s in self._blows if now + tick_s / 2 < end_s]
        if self._pull and (not self.riders or now >= self._pull.end_s):
            self._paper = self._pull.sheet_at(time_s) if self.riders else None
            self._pull, self.riders = None, set()

    def paper_at(self, time_s: float) -> Sheet | None:
        return self._pull.sheet_at(time_s) if self._pull else self._paper

    def table_offset_mm(self, time_s: float) -> Vector:
        if not self._jolts:
            return ZERO
        return vector(sum((np.array(jolt.offset_mm(time_s)) for jolt in self._jolts), np.zeros(3)))

    def gravity_during(self, time_s: float, step_s: float) -> Vector:
        x, y, z = self.gravity
        for jolt in self._jolts:
            ax, ay, az = jolt.acceleration_mm_s2(time_s, step_s)
            x, y, z = x - ax, y - ay, z - az
        return (x, y, z)

    def turn_of_gravity_deg(self, time_s: float, step_s: float, steps: int) -> float:
        """The most in any of these steps."""
        felt = np.array([self.gravity_during(time_s + step * step_s, step_s) for step in range(steps)])
        cosines = felt @ self.gravity / (GRAVITY_MM_S2 * np.maximum(np.linalg.norm(felt, axis=1), 1e-9))
        return math.degrees(math.acos(np.clip(cosines.min(), -1, 1)))

    def air_loads(self, bodies: Collection[Body]) -> Loads:
        if not self._blows:
            return {}
        boxes = boxes_of(list(bodies))
        forces, torques = np.sum([drag(blow, boxes) for blow, _ in self._blows], axis=0)
        return {
            body: (vector(force), vector(torque))
            for body, force, torque in zip(bodies, forces, torques, strict=True)
            if math.hypot(*force) > _FAINTEST_DRAG * body.piece.mass_g * GRAVITY_MM_S2 * 1e-6
        }

    def drag_paper(
        self, engine: Engine, bodies: Sequence[Body], tick_began_s: float, time_s: float, step_s: float
    ) -> Vector:
        """The paper's velocity in this step. A piece rides it until its centre is past the edge."""
        if not self._pull:
            return ZERO
        engine.lay_paper([body.handle for body in bodies])
        sheet = self._pull.sheet_at(time_s)
        for body in bodies:
            if not sheet.covers(body.position_after(time_s - tick_began_s)):
                self.riders.discard(body)
            if body.on_paper != (body in self.riders):
                body.on_paper = not body.on_paper
                engine.put_on_paper(body.handle, body.on_paper)
        return self._pull.velocity_mm_s(time_s, step_s)
