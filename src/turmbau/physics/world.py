"""The table in motion: holds what statics vouches for, and lets PyBullet move the rest."""

import math

import msgspec
import numpy as np

from turmbau.geometry.orientation import tilted
from turmbau.physics.arenas import MOST_FOR_DIRECT, Arena, Arenas, needs_direct_solver
from turmbau.physics.bodies import Body, Hold, Knock, boxes_of, groups_within_reach, seat
from turmbau.physics.disturbances import GRAVITY_MM_S2, Disturbances, Loads
from turmbau.physics.engine import Motion
from turmbau.physics.grip import Grip
from turmbau.physics.statics import structures
from turmbau.scene.actions import (
    AnyAction,
    Blow,
    Carry,
    LetGo,
    Place,
    PullPaper,
    Push,
    Remove,
    Shake,
    Shift,
    Slap,
    Throw,
)
from turmbau.scene.model import Scene
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import ZERO, Vector, vector
from turmbau.tolerances import STILL_ALONE_S, STILL_BEFORE_HOLD_S

TICK_HZ = 120
TICK_S = 1 / TICK_HZ
_MOST_STEPS_A_TICK = 32
_HOLD_TICKS = round(STILL_BEFORE_HOLD_S * TICK_HZ)
_REST_TICKS = round(STILL_ALONE_S * TICK_HZ)
_KNOCK_MM_S = 1.5 * GRAVITY_MM_S2 * TICK_S  # more than falling gives in a tick


class World:
    def __init__(self, scene: Scene, *, holding: bool = True) -> None:
        self.ticks = 0
        self.work = 0
        """The engines' steps so far, times the bodies in each."""
        self.knocks: list[Knock] = []
        """The impacts in the last tick."""
        self._scene = scene
        self._seen: Scene | None = None
        self._holding = holding
        self._arenas = Arenas(scene)
        self._disturbances = Disturbances(scene)
        self._gripped: list[Body] = []
        self._listed = {piece.id: piece for piece in scene.pieces}
        # Sorted, so that the order in the file has no say in the outcome.
        self._bodies = {
            piece.id: Body(piece, Motion(piece.position_mm, piece.rotation))
            for piece in sorted(scene.tower, key=lambda piece: piece.id)
        }
        self._regroup(start_engines=False)

    def close(self) -> None:
        self._arenas.close()

    @property
    def time_s(self) -> float:
        return self.ticks * TICK_S

    @property
    def driven(self) -> bool:
        """Whether a shake, slap, blow or pull is going on, or a hand is at work."""
        return self._disturbances.active or bool(self._gripped)

    @property
    def at_rest(self) -> bool:
        return not self.driven and all(body.hold or body.still_ticks > _REST_TICKS for body in self._bodies.values())

    @property
    def table_offset_mm(self) -> Vector:
        """Where the table is in the room."""
        return self._disturbances.table_offset_mm(self.time_s)

    @property
    def scene(self) -> Scene:
        if self._seen is None:
            pieces = (self._bodies[id].posed if id in self._bodies else piece for id, piece in self._listed.items())
            paper = self._disturbances.paper_at(self.time_s)
            self._seen = msgspec.structs.replace(self._scene, pieces=tuple(pieces), actions=(), paper=paper)
        return self._seen

    def position_of(self, id: str) -> Vector:
        return self._bodies[id].motion.position_mm

    def apply(self, action: AnyAction) -> None:
        """Start an action now. In a replay its target may be missing; then nothing happens."""
        self._seen = None
        match action:
            case Place(piece=piece):
                self._add(piece, ZERO, ZERO)
            case Throw(piece=piece):
                self._add(piece, action.velocity_mm_s, action.spin_rad_s)
            case Remove():
                self._remove(action.target)
            case Push() if action.target in self._bodies:
                self._push(self._bodies[action.target], action.velocity_mm_s)
            case Carry(piece=piece):
                self._add(piece, ZERO, ZERO)
                self._set_grip(self._bodies[piece.id], Grip(action, piece, self.ticks))
            case Shift() if body := self._bodies.get(action.target):
                self._set_grip(body, Grip(action, body.posed, self.ticks))
            case LetGo() if body := self._bodies.get(action.target):
                self._set_grip(body, None)
                self._push(body, action.velocity_mm_s)
            case Shake() | Slap() | Blow() | PullPaper():
                self._disturbances.start(action, self.time_s, self._bodies.values())

    def _add(self, piece: Piece, velocity: Vector, spin: Vector) -> None:
        self._remove(piece.id)
        self._listed[piece.id] = piece = msgspec.structs.replace(piece, supply=False)
        self._bodies[piece.id] = Body(piece, Motion(piece.position_mm, piece.rotation, velocity, spin))

    def _remove(self, id: str) -> None:
        if body := self._bodies.pop(id, None):
            del self._listed[id]
            self._disturbances.riders.discard(body)
            self._wake(body)
            self._move_to(body, None)
            for other in self._bodies.values():
                other.still_ticks = 0

    def _push(self, body: Body, velocity: Vector) -> None:
        self._wake(body)
        body.motion.velocity_mm_s = vector(np.add(body.motion.velocity_mm_s, velocity))
        body.still_ticks = 0
        if body.arena:
            body.arena.engine.set_velocity(body.handle, body.motion)

    def _set_grip(self, body: Body, grip: Grip | None) -> None:
        self._wake(body)
        self._move_to(body, None)  # it comes back with or without the fingers' mass
        body.grip, body.still_ticks = grip, 0
        self._gripped = [each for each in self._bodies.values() if each.grip]

    def _open_finished_grips(self) -> None:
        for body in self._gripped:
            if (grip := body.grip) and not grip.holds_at(self.ticks):
                self._set_grip(body, None)
                if isinstance(grip.action, Carry):
                    self._remove(body.piece.id)

    def _wake(self, body: Body) -> None:
        if hold := body.hold:
            for other in (body, *self._bodies.values()):
                if other.hold is hold:
                    other.hold, other.still_ticks = None, 0

    def step(self) -> None:
        """Advance by one tick."""
        self.knocks, self._seen = [], None
        self._open_finished_grips()
        loads = self._disturbances.air_loads(self._bodies.values())
        for body in (*loads, *self._disturbances.riders, *self._upset_by_jolts()):
            self._wake(body)
        self._regroup(start_engines=True)
        for arena in self._arenas.all:
            if moving := [body for body in self._bodies.values() if body.arena is arena]:
                self._run(arena, moving, loads)
        self.ticks += 1
        if self.driven:
            self._disturbances.end_finished(self.time_s, TICK_S)
            for body in self._bodies.values():
                body.still_ticks = 0

    def _steps_a_tick(self, hz: float) -> int:
        return min(max(math.ceil(max(hz, self._disturbances.least_hz) / TICK_HZ), 1), _MOST_STEPS_A_TICK)

    def _upset_by_jolts(self) -> list[Body]:
        """The held bodies for which this tick's jolts turn gravity by more than their margin."""
        held = [body for body in self._bodies.values() if body.hold] if self._disturbances.jolting else []
        if not held:
            return []
        steps = self._steps_a_tick(TICK_HZ)
        turned_deg = self._disturbances.turn_of_gravity_deg(self.time_s, TICK_S / steps, steps)
        return [body for body in held if body.hold and turned_deg >= body.hold.margin_deg]

    def _regroup(self, start_engines: bool) -> None:
        bodies = list(self._bodies.values())
        if all(body.hold for body in bodies):
            return
        boxes = boxes_of(bodies)
        leans = tilted(boxes).tolist()
        self._arenas.start_tick()
        for members in groups_within_reach(bodies, boxes, TICK_S):
            group = [bodies[index] for index in members]
            if all(body.hold for body in group) or self._try_to_hold(group) or not start_engines:
                continue
            if any(body.arena is None for body in group):
                seat(group, boxes[members])
            has_tilted_brick = any(leans[index] and bodies[index].piece.kind != "die" for index in members)
            direct = needs_direct_solver([body.speed_mm_s for body in group], has_tilted_brick)
            arena = self._arenas.book([body.arena for body in group], direct)
            for body in group:
                self._wake(body)
                self._move_to(body, arena)
                body.in_heap = len(group) > MOST_FOR_DIRECT

    def _try_to_hold(self, group: list[Body]) -> bool:
        if not self._holding or self.driven:
            return False
        still_ticks = min((body.still_ticks for body in group if not body.untouched), default=None)
        # Asking ever more rarely keeps a group that statics cannot vouch for from costing an LP each tick.
        if still_ticks not in (None, _HOLD_TICKS, 2 * _HOLD_TICKS, 4 * _HOLD_TICKS, _REST_TICKS):
            return False
        parts = structures([body.posed for body in group], self._scene)
        long_still = still_ticks == _REST_TICKS
        if not all(part.might_stand if long_still and not part.huge else part.surely_stands for part in parts):
            return False
        hold = Hold(parts)
        for body in group:
            self._move_to(body, None)
            body.hold, body.motion = hold, Motion(body.motion.position_mm, body.motion.rotation)
        return True

    def _move_to(self, body: Body, arena: Arena | None) -> None:
        if body.arena is arena:
            return
        if body.arena:
            body.arena.engine.remove(body.handle)
        if arena:
            body.handle = arena.engine.add(body.piece.size_mm, body.moving_mass_g, body.motion)
        body.arena, body.on_paper = arena, False

    def _run(self, arena: Arena, bodies: list[Body], loads: Loads) -> None:
        engine, forces = arena.engine, self._disturbances
        steps = self._steps_a_tick(arena.hz(max(body.speed_mm_s for body in bodies)))
        step_s = TICK_S / steps
        self.work += steps * len(bodies)
        for step in range(steps):
            time_s = self.time_s + step * step_s
            for body, load in loads.items():
                if body.arena is arena:
                    engine.press(body.handle, *load)
            for body in self._gripped:
                if body.grip and body.arena is arena:
                    now = engine.motion(body.handle)
                    engine.press(
                        body.handle, *body.grip.load(now, self.ticks, TICK_S, self.table_offset_mm, forces.gravity)
                    )
            paper_velocity = forces.drag_paper(engine, bodies, self.time_s, time_s, step_s)
            engine.step(step_s, forces.gravity_during(time_s, step_s), paper_velocity)
        for body in bodies:
            now = engine.motion(body.handle)
            if (change := math.dist(now.velocity_mm_s, body.motion.velocity_mm_s)) > _KNOCK_MM_S:
                self.knocks.append(Knock(body.piece.kind, change))
            body.moved_to(now, TICK_S)
