"""The table in motion: holds what statics vouches for, and has the rest moved."""

import math
from bisect import bisect
from copy import deepcopy

import numpy as np
from msgspec.structs import replace

from turmbau.base.tolerances import STILL_BEFORE_HOLD_S
from turmbau.physics.bodies import REST_TICKS, Body, Grip, Group, Hold, Knock, Motion
from turmbau.physics.disturbances import Disturbances, Lasting
from turmbau.physics.engines import choose_engine, open_engine
from turmbau.physics.grouping import Grouping, Reach, awake_groups
from turmbau.physics.rolling import Roller, have_clear_ways
from turmbau.physics.statics import structures
from turmbau.physics.ticks import GRAVITY_MM_S2, TICK_S, tick_of
from turmbau.scene.actions import AnyAction, Carry, LetGo, Place, Push, Remove, Shift, Throw
from turmbau.scene.model import Scene
from turmbau.scene.pieces import upwards
from turmbau.scene.rotations import Vector, vector

# Asking ever more rarely keeps a group that statics cannot vouch for from costing an LP each tick.
_ASKING_TICKS = (*(tick_of(times * STILL_BEFORE_HOLD_S) for times in (1, 2, 4)), REST_TICKS)
_KNOCK_MM_S = 1.5 * GRAVITY_MM_S2 * TICK_S  # more than falling gives in a tick


class World:
    def __init__(
        self, scene: Scene, *, holding: bool = True, engine: str | None = None, reach: Reach | None = None
    ) -> None:
        self.holding, self.engine, self.reach = holding, choose_engine(engine), reach or Reach()
        self.ticks = 0
        self.work = 0
        """The ticks so far, times the pieces awake in each."""
        self.knocks: list[Knock] = []
        """The impacts in the last tick."""
        self.newly_held: list[Body] = []
        """Those found at rest in the last tick, or at the start."""
        self.rolling: dict[Body, Roller] = {}
        """Those that rolled freely in the last tick, and so needed no engine."""
        self.only_rolls = False
        """Whether nothing else moved then."""
        self.disturbances = Disturbances(scene, self.reach)
        self.bodies = {piece.id: Body(piece, Motion.of(piece)) for piece in upwards(scene.tower)}
        self._start, self._listed = scene, {piece.id: piece for piece in scene.pieces}
        self._seen: Scene | None = None
        self._gripped: list[Body] = []
        self._mover = open_engine(self.engine, scene, self.disturbances)
        self._grouping = Grouping(self.bodies.values())
        self._asked: dict[Group, int] = {}
        """For each awake group, how many of the times for asking statics had come by the last tick."""
        self._awake_groups(set())

    def close(self) -> None:
        """Free all that the engine holds. A fresh one takes its place, which holds nothing until it moves a piece."""
        self._mover = open_engine(self.engine, self._start, self.disturbances)

    def branch(self, reach: Reach) -> "World":
        """A copy that goes on by itself.

        An engine's memory of its contacts cannot be copied, so the two agree only to within a step's error.
        """
        shared: list[object] = [self._start, self._seen, self._mover, self._grouping, *self._listed.values()]
        for body in self.bodies.values():
            shared += [body.piece, body.solid, body.mass_frame, body.motion, body.hold and body.hold.parts]
            shared += [body.grip.action, body.grip.path_mm] if body.grip else []
        twin = deepcopy(self, {id(each): each for each in shared} | {id(self.reach): reach, id(self._asked): {}})
        twin._mover = open_engine(self.engine, self._start, twin.disturbances)
        twin._grouping = Grouping(twin.bodies.values())
        return twin

    @property
    def time_s(self) -> float:
        return self.ticks * TICK_S

    @property
    def driven(self) -> bool:
        """Whether a shake, slap, blow or pull is going on, or a hand is at work."""
        return self.disturbances.active or bool(self._gripped)

    @property
    def at_rest(self) -> bool:
        # What moves has mostly come last.
        return not self.driven and all(body.rests for body in reversed(self.bodies.values()))

    @property
    def table_offset_mm(self) -> Vector:
        """Where the table is in the room."""
        return self.disturbances.table_offset_mm

    @property
    def going_on(self) -> list[Lasting]:
        """The actions that have begun and not ended, as a scene that starts now would have them."""
        return self.disturbances.going_on

    @property
    def scene(self) -> Scene:
        if self._seen is None:
            at_rest = self.at_rest  # what is left of a motion then is the solver's creep
            now = {id: body.posed if at_rest else body.motion.given_to(body.piece) for id, body in self.bodies.items()}
            pieces = tuple(now.get(id, piece) for id, piece in self._listed.items())
            self._seen = replace(self._start, pieces=pieces, actions=(), paper=self.disturbances.paper)
        return self._seen

    def position_of(self, id: str) -> Vector:
        return self.bodies[id].motion.position_mm

    def apply(self, action: AnyAction, number: int) -> None:
        """Start an action now; `reach` knows it by `number`. In a replay its target may be missing."""
        self._seen, self.only_rolls = None, False
        self._grouping.forget()
        match action:
            case Place() | Throw() | Carry():
                self.reach.link((number, action.piece.id))
                self._add(action)
            case Remove() | Push() | Shift() | LetGo():
                self.reach.link((number, action.target))
                if body := self.bodies.get(action.target):
                    self._handle(body, action)
            case _:
                self.disturbances.start(action, number, self.bodies.values())

    def _add(self, action: Place | Throw | Carry) -> None:
        piece = replace(action.piece, supply=False)
        if twin := self.bodies.get(piece.id):
            self._remove(twin)
        motion = Motion.of(piece)
        if isinstance(action, Throw):
            velocity, spin = np.add((piece.velocity_mm_s, piece.spin_rad_s), (action.velocity_mm_s, action.spin_rad_s))
            motion = replace(motion, velocity_mm_s=vector(velocity), spin_rad_s=vector(spin))
        self._listed[piece.id] = piece
        self.bodies[piece.id] = body = Body(piece, motion)
        if isinstance(action, Carry):
            self._set_grip(body, Grip(action, piece, self.ticks, list(action.path_mm)))

    def _handle(self, body: Body, action: Remove | Push | Shift | LetGo) -> None:
        body.wake()
        match action:
            case Remove():
                self._remove(body)
            case Shift():
                self._set_grip(body, Grip(action, body.posed, self.ticks, list(action.path_mm)))
            case LetGo():
                self._set_grip(body, None)
        if isinstance(action, Push | LetGo):
            velocity = vector(np.add(body.motion.velocity_mm_s, action.velocity_mm_s))
            body.set_motion(replace(body.motion, velocity_mm_s=velocity))
            self._mover.set_velocity(body)

    def _remove(self, body: Body) -> None:
        body.wake()
        group = next(group for group in awake_groups(self.bodies.values())[0] if body in group)
        self._wake(group)
        for neighbour in group:
            neighbour.still_ticks = 0
        del self.bodies[body.piece.id], self._listed[body.piece.id]
        self.disturbances.riders.discard(body)
        self._set_grip(body, None)
        self._grouping.forget()

    def _set_grip(self, body: Body, grip: Grip | None) -> None:
        self._mover.remove(body)  # it comes back with or without the fingers' mass
        body.grip = grip
        self._gripped = [each for each in self.bodies.values() if each.grip]

    def _wake(self, group: Group) -> None:
        self.reach.link(body.piece.id for body in group)
        for body in group:
            if body.hold:
                body.wake()

    def step(self) -> None:
        """Advance by one tick."""
        self.knocks, self.newly_held, self._seen = [], [], None
        self._open_finished_grips()
        driven = self.disturbances.begin_tick(self.bodies.values(), self._gripped, self.ticks)
        groups = self._awake_groups(driven)
        self.rolling = self._rolling_alone(groups)
        others = [group for group in groups if group[0] not in self.rolling]
        # What counts as resting would have ended the episode, and need not creep on while a ball rolls elsewhere.
        self.only_rolls = bool(self.rolling) and all(body.rests for group in others for body in group)
        motions = {} if self.only_rolls else self._mover.advance(others)
        self.work += len(motions)
        for body, roller in self.rolling.items():
            motions[body] = roller.a_tick_later(body.motion)
        for body, now in motions.items():
            if (change := math.dist(now.velocity_mm_s, body.motion.velocity_mm_s)) > _KNOCK_MM_S:
                self.knocks.append(Knock(body.piece.kind, change, body.piece.id))
            body.moved_to(now)
        for body in driven:
            body.still_ticks = 0
        self.ticks += 1
        self.disturbances.end_tick(self.time_s)

    def _rolling_alone(self, groups: list[Group]) -> dict[Body, Roller]:
        rolling = {}
        for body, *others in groups if self.holding and not self.driven else ():
            roller = None if others or body.solid.box_halves else Roller.of(body, self._start)
            if roller and roller.rolls(body.motion):
                self._mover.remove(body)
                rolling[body] = roller
        return rolling

    def roll_out(self) -> None:
        """If all that moves is rolling, and will meet nothing, skip to just before the first of them stops."""
        if not (self.only_rolls and have_clear_ways(self.rolling, self.bodies.values())):
            return
        if ticks := min(roller.ticks_left(body.motion) for body, roller in self.rolling.items()):
            for body, roller in self.rolling.items():
                for _ in range(ticks):
                    body.moved_to(roller.a_tick_later(body.motion))
            self.ticks, self._seen = self.ticks + ticks, None
            self.disturbances.end_tick(self.time_s)
            self._grouping.forget()

    def _open_finished_grips(self) -> None:
        for body in self._gripped:
            if body.grip and self.ticks >= body.grip.start_tick + len(body.grip.path_mm):
                if isinstance(body.grip.action, Carry):
                    self._remove(body)
                self._set_grip(body, None)

    def _awake_groups(self, driven: set[Body]) -> list[Group]:
        for body in driven:
            if body.hold:
                self._grouping.forget()
            body.wake()
        asked, self._asked = self._asked, {}
        for group in self._grouping.awake():
            if group not in asked or any(body.hold for body in group):
                self._wake(group)
            still_ticks = min((body.still_ticks for body in group if not body.untouched), default=None)
            due = 1 if still_ticks is None else bisect(_ASKING_TICKS, still_ticks)
            asks = self.holding and due > asked.get(group, 0) and driven.isdisjoint(group)
            if not (asks and self._try_to_hold(group, long_still=due == len(_ASKING_TICKS))):
                self._asked[group] = due
        return list(self._asked)

    def _try_to_hold(self, group: Group, long_still: bool) -> bool:
        parts = structures([body.posed for body in group], self._start)
        if not all(part.might_stand if long_still and not part.huge else part.surely_stands for part in parts):
            return False
        hold = Hold(group, parts)
        for body in group:
            body.hold, body.simulated = hold, False
            body.set_motion(Motion(body.motion.position_mm, body.motion.rotation))
            self._mover.remove(body)
        self.newly_held += group
        return True
