"""What acts on the table for a while: shakes, slaps, jets of air, hands, and the paper being pulled."""

import math
from collections.abc import Collection
from itertools import compress

import numpy as np
from msgspec.structs import replace

from turmbau.base.arrays import cross
from turmbau.base.tolerances import FAINTEST_DRAG, NEGLIGIBLE
from turmbau.physics.bodies import Body, Motion, posed_solids
from turmbau.physics.dragging import Fingers
from turmbau.physics.grouping import Reach
from turmbau.physics.table_motion import Jolt, Pull
from turmbau.physics.ticks import GRAVITY_MM_S2, TICK_S
from turmbau.physics.wind import drag
from turmbau.scene.actions import Blow, Drag, PullPaper, Shake, Slap
from turmbau.scene.model import Scene
from turmbau.scene.rotations import ZERO, Vector, vector

_PAPER_HZ = 960

Lasting = Shake | Slap | Blow | PullPaper | Drag


class Disturbances:
    """As they are in the tick that begins at `time_s`.

    Positions are measured on the table, so a moving table shows as a changing gravity. Jolts and jets are kept by the
    number under which `reach` knows their action.
    """

    def __init__(self, scene: Scene, reach: Reach) -> None:
        self.time_s, self.paper = 0.0, scene.paper
        self.pull: Pull | None = None
        self.loads: dict[Body, tuple[Vector, Vector]] = {}
        """The force (N), and the torque about its centre of mass (N·mm), of air and fingers on a body."""
        self.riders: set[Body] = set()
        """The bodies on the paper, while it is pulled."""
        self.fingers: list[Fingers] = []
        """Of the drags. Their loads change from step to step, so an engine asks `load_on` for them."""
        self.released: list[Body] = []
        """Those that a hand bore until the end of the last tick."""
        self._gravity, self._reach = vector(GRAVITY_MM_S2 * part for part in scene.table.down), reach
        self._jolts: dict[int, Jolt] = {}
        self._blows: dict[int, tuple[Blow, float]] = {}

    @property
    def active(self) -> bool:
        return self.stirring or bool(self.fingers)

    @property
    def stirring(self) -> bool:
        """Whether it may move a stack to and fro. Beside a hand that draws one piece, a stack must keep still."""
        return bool(self._jolts or self._blows or self.pull)

    @property
    def needs_every_tick(self) -> bool:
        """Whether what it does depends on where the bodies are."""
        return bool(self._blows or self.pull or self.fingers)

    @property
    def least_hz(self) -> float:
        """The rate at which an engine must step to follow them."""
        if not self.active:
            return 0
        of_jolts = (jolt.steps_per_second for jolt in self._jolts.values())
        return max([_PAPER_HZ if self.pull else 0, *of_jolts, *(fingers.hz for fingers in self.fingers)])

    @property
    def hammering(self) -> bool:
        """Whether the table is throwing pieces into the air."""
        return any(jolt.lift_mm_s2(self.time_s) > GRAVITY_MM_S2 for jolt in self._jolts.values())

    @property
    def table_offset_mm(self) -> Vector:
        offsets_mm = [jolt.offset_mm(self.time_s) for jolt in self._jolts.values()]
        return vector(np.sum(offsets_mm, axis=0)) if offsets_mm else ZERO

    @property
    def going_on(self) -> list[Lasting]:
        began_s: list[tuple[Lasting, float]] = [
            *((each.action, each.start_s) for each in (*self._jolts.values(), self.pull) if each),
            *((blow, end_s - blow.seconds) for blow, end_s in self._blows.values()),
        ]
        begun = [replace(action, at_s=0.0, elapsed_s=max(self.time_s - start_s, 0.0)) for action, start_s in began_s]
        return [*begun, *(fingers.going_on(self.time_s) for fingers in self.fingers)]

    @property
    def dragged(self) -> list[Body]:
        return list(dict.fromkeys(fingers.body for fingers in self.fingers))

    @property
    def borne(self) -> list[Body]:
        """Those that a drag has in hand or that ride on those, and so have not fallen, wherever they are."""
        return [body for fingers in self.fingers for body in fingers.borne(self.time_s)]

    def continue_drag(self, drag: Drag) -> bool:
        """Whether a hand already has that grip, and so goes on with it."""
        if fingers := next((each for each in self.fingers if each.is_continued_by(drag)), None):
            fingers.go_on(drag, self.time_s)
        return fingers is not None

    def forget(self, body: Body) -> None:
        """It is no longer on the table."""
        self.riders.discard(body)
        self.fingers = [fingers for fingers in self.fingers if fingers.body is not body]
        for fingers in self.fingers:
            fingers.forget(body)

    def load_on(self, body: Body, motion: Motion, since_s: float, step_s: float) -> tuple[Vector, Vector]:
        """Of the drags on it, for the step that begins so long into the tick. Several hands share its stiffness."""
        own = [fingers for fingers in self.fingers if fingers.body is body]
        loads = [fingers.load(motion, self.time_s + since_s, step_s, 1 / len(own)) for fingers in own]
        force, torque = loads[0] if len(own) == 1 else map(vector, np.sum(loads, axis=0))
        return force, torque

    def start(self, action: Shake | Slap | Blow | PullPaper, number: int, bodies: Collection[Body]) -> None:
        began_s = self.time_s - action.elapsed_s
        match action:
            case Shake() | Slap():
                self._jolts[number] = Jolt(action, began_s)
            case Blow():
                self._blows[number] = (action, began_s + action.seconds)
            case PullPaper() if self.paper and not self.pull:
                self.riders = {body for body in bodies if self.paper.covers(body.motion.position_mm)}
                self._reach.link((number, *(body.piece.id for body in self.riders)))
                self.pull = Pull.passing(action, self.paper, self.time_s)
                self.paper = self.pull.sheet_at(self.time_s)

    def begin_leg(self, bodies: Collection[Body], gripped: Collection[Body], tick: int, ticks: int) -> set[Body]:
        """Work out the loads, and give all the bodies that something drives in the next so many ticks."""
        self.loads = loads = self._air_loads(bodies) if self._blows else {}
        for body in gripped:
            if body.grip:
                fingers = body.grip.load(body.motion, tick, self.table_offset_mm, self._gravity)
                force, torque = map(vector, np.add(fingers, loads[body])) if body in loads else fingers
                loads[body] = (force, torque)
        for body in self.dragged:
            body.gain_mm_s = sum(fingers.gain_mm_s(self.time_s) for fingers in self.fingers if fingers.body is body)
        return {*loads, *self.dragged, *self.riders, *(self._jolted(bodies, ticks) if self._jolts else ())}

    def end_tick(self, time_s: float) -> None:
        self.time_s, now = time_s, time_s - NEGLIGIBLE
        self.released = []
        if not self.active:
            return
        for fingers in [each for each in self.fingers if now + TICK_S / 2 >= each.end_s]:
            self.fingers.remove(fingers)
            fingers.body.gain_mm_s = 0.0
            self.released += fingers.borne(time_s)
        self._jolts = {number: jolt for number, jolt in self._jolts.items() if now < jolt.end_s}
        self._blows = {number: blow for number, blow in self._blows.items() if now + TICK_S / 2 < blow[1]}
        if self.pull:
            self.paper = self.pull.sheet_at(time_s) if self.riders else None
            if not self.riders or now >= self.pull.end_s:
                self.pull, self.riders = None, set()

    def _air_loads(self, bodies: Collection[Body]) -> dict[Body, tuple[Vector, Vector]]:
        solids = posed_solids(list(bodies))
        weights_n = np.array([body.piece.mass_g for body in bodies]) * GRAVITY_MM_S2 * 1e-6
        total = np.zeros((len(bodies), 2, 3))
        for number, (blow, _) in self._blows.items():
            loads = drag(blow, solids)
            felt = np.linalg.norm(loads[:, 0], axis=1) > FAINTEST_DRAG * weights_n
            total[felt] += loads[felt]
            self._reach.link((number, *(body.piece.id for body in compress(bodies, felt))))
        to_mass_centres = np.reshape([body.piece.center_of_mass_mm for body in bodies], (-1, 1, 3)) @ solids.axes
        total[:, 1] -= cross(to_mass_centres[:, 0], total[:, 0])
        return {
            body: (vector(load[0]), vector(load[1])) for body, load in zip(bodies, total, strict=True) if load.any()
        }

    def _jolted(self, bodies: Collection[Body], ticks: int) -> list[Body]:
        """All but those held ones for which the jolts turn gravity by less than their margin."""
        turned_deg = self._most_turned_deg(ticks) if any(body.hold for body in bodies) else 0
        jolted = [body for body in bodies if not body.hold or turned_deg >= body.hold.margin_deg]
        if jolted:
            self._reach.link((*self._jolts, *(body.piece.id for body in jolted)))
        return jolted

    def _most_turned_deg(self, ticks: int) -> float:
        steps = math.ceil(self.least_hz * TICK_S) or 1
        starts_s = (self.time_s + step * TICK_S / steps for step in range(steps * ticks))
        felt = np.array([self.gravity_during(start_s, TICK_S / steps) for start_s in starts_s])
        cosines = felt @ self._gravity / (GRAVITY_MM_S2 * np.maximum(np.linalg.norm(felt, axis=1), NEGLIGIBLE))
        return math.degrees(math.acos(np.clip(cosines.min(), -1, 1)))

    def gravity_during(self, time_s: float, step_s: float) -> Vector:
        x, y, z = self._gravity
        for jolt in self._jolts.values():
            ax, ay, az = jolt.acceleration_mm_s2(time_s, step_s)
            x, y, z = x - ax, y - ay, z - az
        return (x, y, z)

    def rides(self, body: Body, since_s: float) -> bool:
        """Whether the body is still on the paper, so long into the tick: it is until its centre is past the edge."""
        if self.pull and body in self.riders:
            (x, y, z), (vx, vy, _) = body.motion.position_mm, body.motion.velocity_mm_s
            if not self.pull.sheet_at(self.time_s + since_s).covers((x + vx * since_s, y + vy * since_s, z)):
                self.riders.discard(body)
        return body in self.riders
