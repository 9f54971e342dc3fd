"""What acts on the table for a while: shakes, slaps, jets of air, hands, and the paper being pulled."""

import math
from collections.abc import Collection
from itertools import compress

import numpy as np
from msgspec.structs import replace

from turmbau.base.tolerances import FAINTEST_DRAG, NEGLIGIBLE
from turmbau.physics.air import drag
from turmbau.physics.bodies import Body, boxes_of
from turmbau.physics.reach import Reach
from turmbau.physics.table_motion import Jolt, Pull
from turmbau.physics.ticks import GRAVITY_MM_S2, TICK_S
from turmbau.scene.actions import Blow, PullPaper, Shake, Slap
from turmbau.scene.model import Scene, Sheet
from turmbau.scene.rotations import ZERO, Vector, vector

_PAPER_HZ = 960

Loads = dict[Body, tuple[Vector, Vector]]


class Disturbances:
    """Positions are measured on the table, so a moving table shows as a changing gravity.

    Jolts and jets are kept by the number under which `reach` knows their action.
    """

    def __init__(self, scene: Scene, reach: Reach) -> None:
        self.gravity = vector(GRAVITY_MM_S2 * part for part in scene.table.down)
        self.riders: set[Body] = set()
        """The bodies on the paper, while it is pulled."""
        self._reach = reach
        self._jolts: dict[int, Jolt] = {}
        self._blows: dict[int, tuple[Blow, float]] = {}
        self._pull: Pull | None = None
        self._paper = scene.paper

    @property
    def active(self) -> bool:
        return bool(self._jolts or self._blows or self._pull)

    @property
    def pulling(self) -> bool:
        return self._pull is not None

    @property
    def least_hz(self) -> float:
        """The rate at which an engine must step to follow them."""
        if not self.active:
            return 0.0
        return max([_PAPER_HZ * self.pulling, *(jolt.steps_per_second for jolt in self._jolts.values())])

    def hammering(self, time_s: float) -> bool:
        """Whether the table is throwing pieces into the air."""
        return any(jolt.lift_mm_s2(time_s) > GRAVITY_MM_S2 for jolt in self._jolts.values())

    def start(
        self, action: Shake | Slap | Blow | PullPaper, number: int, time_s: float, bodies: Collection[Body]
    ) -> None:
        began_s = time_s - action.elapsed_s
        match action:
            case Shake() | Slap():
                self._jolts[number] = Jolt(action, began_s)
            case Blow():
                self._blows[number] = (action, began_s + action.seconds)
            case PullPaper() if self._paper and not self._pull:
                self._pull = Pull.passing(action, self._paper, time_s)
                self.riders = {body for body in bodies if self._paper.covers(body.motion.position_mm)}
                self._reach.link((number, *(body.piece.id for body in self.riders)))

    def going_on(self, time_s: float) -> list[Shake | Slap | Blow | PullPaper]:
        began_s: list[tuple[Shake | Slap | Blow | PullPaper, float]] = [
            *((each.action, each.start_s) for each in (*self._jolts.values(), self._pull) if each),
            *((blow, end_s - blow.seconds) for blow, end_s in self._blows.values()),
        ]
        return [replace(action, at_s=0.0, elapsed_s=max(time_s - start_s, 0.0)) for action, start_s in began_s]

    def end_finished(self, time_s: float) -> None:
        if not self.active:
            return
        now = time_s - NEGLIGIBLE
        self._jolts = {number: jolt for number, jolt in self._jolts.items() if now < jolt.end_s}
        self._blows = {number: blow for number, blow in self._blows.items() if now + TICK_S / 2 < blow[1]}
        if self._pull and (not self.riders or now >= self._pull.end_s):
            self._paper = self._pull.sheet_at(time_s) if self.riders else None
            self._pull, self.riders = None, set()

    def act_on(self, bodies: Collection[Body], gripped: Collection[Body], tick: int) -> tuple[Loads, set[Body]]:
        """The loads in this tick, and all the bodies that something drives in it."""
        time_s, loads = tick * TICK_S, self._air_loads(bodies)
        for body in gripped:
            if body.grip:
                fingers = body.grip.load(body.motion, tick, self.table_offset_mm(time_s), self.gravity)
                force, torque = map(vector, np.add(fingers, loads[body])) if body in loads else fingers
                loads[body] = (force, torque)
        return loads, {*loads, *self.riders, *self._jolted(bodies, time_s)}

    def _air_loads(self, bodies: Collection[Body]) -> Loads:
        if not self._blows:
            return {}
        boxes = boxes_of(list(bodies))
        weights_n = np.array([body.piece.mass_g for body in bodies]) * GRAVITY_MM_S2 * 1e-6
        total = np.zeros((len(bodies), 2, 3))
        for number, (blow, _) in self._blows.items():
            forces, torques = drag(blow, boxes)
            felt = np.linalg.norm(forces, axis=1) > FAINTEST_DRAG * weights_n
            total[felt] += np.stack([forces, torques], axis=1)[felt]
            self._reach.link((number, *(body.piece.id for body in compress(bodies, felt))))
        return {
            body: (vector(load[0]), vector(load[1])) for body, load in zip(bodies, total, strict=True) if load.any()
        }

    def _jolted(self, bodies: Collection[Body], time_s: float) -> list[Body]:
        """All but those held ones for which this tick's jolts turn gravity by less than their margin."""
        if not self._jolts:
            return []
        steps = math.ceil(self.least_hz * TICK_S) or 1
        felt = np.array([self.gravity_during(time_s + step * TICK_S / steps, TICK_S / steps) for step in range(steps)])
        cosines = felt @ self.gravity / (GRAVITY_MM_S2 * np.maximum(np.linalg.norm(felt, axis=1), NEGLIGIBLE))
        turned_deg = math.degrees(math.acos(np.clip(cosines.min(), -1, 1)))
        jolted = [body for body in bodies if not body.hold or turned_deg >= body.hold.margin_deg]
        if jolted:
            self._reach.link((*self._jolts, *(body.piece.id for body in jolted)))
        return jolted

    def paper_at(self, time_s: float) -> Sheet | None:
        return self._pull.sheet_at(time_s) if self._pull else self._paper

    def table_offset_mm(self, time_s: float) -> Vector:
        if not self._jolts:
            return ZERO
        return vector(np.sum([jolt.offset_mm(time_s) for jolt in self._jolts.values()], axis=0))

    def gravity_during(self, time_s: float, step_s: float) -> Vector:
        x, y, z = self.gravity
        for jolt in self._jolts.values():
            ax, ay, az = jolt.acceleration_mm_s2(time_s, step_s)
            x, y, z = x - ax, y - ay, z - az
        return (x, y, z)

    def paper_velocity_mm_s(self, time_s: float, step_s: float) -> Vector:
        return self._pull.velocity_mm_s(time_s, step_s) if self._pull else ZERO

    def rides(self, body: Body, tick_began_s: float, since_s: float) -> bool:
        """Whether the body is still on the paper: it is until its centre is past the edge."""
        if body in self.riders:
            sheet = self.paper_at(tick_began_s + since_s)
            if not (sheet and sheet.covers(body.position_after(since_s))):
                self.riders.discard(body)
        return body in self.riders
