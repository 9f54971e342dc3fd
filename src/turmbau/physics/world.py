"""The table in motion: holds what statics vouches for, and has the rest moved."""

import math
from copy import deepcopy
from itertools import chain

import numpy as np
from msgspec.structs import replace

from turmbau.base.arrays import Floats
from turmbau.physics.bodies import REST_TICKS, Body, Grip, Group, Knock, Motion, copies_of
from turmbau.physics.disturbances import Disturbances, Lasting
from turmbau.physics.dragging import Fingers, Tug
from turmbau.physics.engines import BulkEngine, choose_engine, open_engine
from turmbau.physics.grouping import Reach
from turmbau.physics.keeping.bulk import BulkKeeper
from turmbau.physics.keeping.groups import GroupKeeper
from turmbau.physics.keeping.keeper import Keeper
from turmbau.physics.rolling import Roller, have_clear_ways
from turmbau.physics.ticks import GRAVITY_MM_S2, TICK_S
from turmbau.scene.actions import AnyAction, Carry, Drag, LetGo, Place, Push, Remove, Shift, Throw
from turmbau.scene.model import Scene
from turmbau.scene.pieces import Piece, upwards
from turmbau.scene.rotations import Vector, vector

KNOCK_MM_S = 1.5 * GRAVITY_MM_S2 * TICK_S  # more than falling gives in a tick


class World:
    """It runs in legs, and only between two does it decide what rests and what wakes. To look at it changes nothing."""

    def __init__(
        self, scene: Scene, *, holding: bool = True, engine: str | None = None, reach: Reach | None = None
    ) -> None:
        self.holding, self.engine, self.reach = holding, choose_engine(engine, among=scene.tower), reach or Reach()
        self.ticks = 0
        self.work = 0
        """The ticks so far, times the pieces in the engine in each."""
        self.newly_resting: list[Body] = []
        """Those found at rest in the last tick, or at the start."""
        self.newly_hit: list[Body] = []
        """Those that were held, and were found disturbed in the last tick."""
        self.rolling: dict[Body, Roller] = {}
        """Those that rolled freely in the last tick, and so needed no engine."""
        self.only_rolls = False
        """Whether nothing else moved then."""
        self.disturbances = Disturbances(scene, self.reach)
        self._bodies = {piece.id: Body(piece, Motion.of(piece)) for piece in upwards(scene.tower)}
        self._start, self._listed = scene, {piece.id: piece for piece in scene.pieces}
        self._seen: Scene | None = None
        self._gripped: list[Body] = []
        self._driven: set[Body] = set()
        self._moved: list[Body] = []
        self._leg_began = self._leg_ends = self._read_at = 0
        self._before: tuple[int, dict[Body, Motion]] = (0, {})
        """When the engine was read last but one, and what it gave."""
        self._open()
        self.in_bulk = isinstance(self._keeper, BulkKeeper)
        self.newly_resting += self._keeper.plan(set(), 0, 1)[1]

    def _open(self) -> None:
        self._mover = mover = open_engine(self.engine, self._start, self.disturbances)
        self._groups: list[Group] = []
        kept = (self._bodies.values(), self._start)
        self._keeper: Keeper = (
            BulkKeeper(*kept, mover, self.reach, self.holding)
            if isinstance(mover, BulkEngine)
            else GroupKeeper(*kept, mover, self.reach, self.holding)
        )

    def close(self) -> None:
        """Free all that the engine holds. A fresh one takes its place, which holds nothing until it moves a piece."""
        self._end_leg()
        self._open()

    def branch(self, reach: Reach) -> "World":
        """A copy that goes on by itself.

        An engine's memory of its contacts cannot be copied, so the two agree only to within a step's error.
        """
        known: dict[int, object] = {id(body): twin for body, twin in copies_of(self.bodies.values()).items()}
        shared = (self._start, self._seen, self._mover, self._keeper, *self._listed.values())
        known |= {id(each): each for each in shared} | {id(self.reach): reach, id(self._before): (0, {})}
        twin = deepcopy(self, known)
        twin._open()
        twin._end_leg()
        return twin

    @property
    def bodies(self) -> dict[str, Body]:
        self._read()
        return self._bodies

    @property
    def rows(self) -> tuple[list[Piece], Floats]:
        """Every piece, and its motion as a row."""
        return self._keeper.rows(engine_is_ahead=not self.between_legs and bool(self._moved))

    @property
    def between_legs(self) -> bool:
        """Then it costs nothing to look."""
        return self._leg_began == self.ticks

    @property
    def knocks(self) -> list[Knock]:
        """The impacts since the tick in which it was last looked at."""
        self._read()
        tick, motions = self._before
        changes = ((body, math.dist(body.motion.velocity_mm_s, was.velocity_mm_s)) for body, was in motions.items())
        least_mm_s = KNOCK_MM_S * (self.ticks - tick)
        return [Knock(body.piece.kind, change, body.piece.id) for body, change in changes if change > least_mm_s]

    @property
    def time_s(self) -> float:
        return self.ticks * TICK_S

    @property
    def driven(self) -> bool:
        """Whether a shake, slap, blow or pull is going on, or a hand is at work."""
        return self.disturbances.active or bool(self._gripped)

    @property
    def at_rest(self) -> bool:
        # The search ends soonest among those that have just moved.
        return not self.driven and all(body.rests for body in chain(self._moved, self.rolling, self._bodies.values()))

    @property
    def table_offset_mm(self) -> Vector:
        """Where the table is in the room."""
        return self.disturbances.table_offset_mm

    @property
    def going_on(self) -> list[Lasting]:
        """The actions that have begun and not ended, as a scene that starts now would have them."""
        return self.disturbances.going_on

    @property
    def tugs(self) -> tuple[Tug, ...]:
        """A drag makes each leg one tick, so its piece's motion is up to date."""
        return tuple(fingers.tug(self.time_s) for fingers in self.disturbances.fingers)

    @property
    def scene(self) -> Scene:
        if self._seen is None:
            self._read()
            at_rest = self.at_rest  # what is left of a motion then is the solver's creep
            now = {id: body.posed if at_rest else body.motion.given_to(body.piece) for id, body in self._bodies.items()}
            pieces = tuple(now.get(id, piece) for id, piece in self._listed.items())
            self._seen = replace(self._start, pieces=pieces, actions=(), paper=self.disturbances.paper)
        return self._seen

    def position_of(self, id: str) -> Vector:
        return self.bodies[id].motion.position_mm

    def apply(self, action: AnyAction, number: int) -> None:
        """Start an action now; `reach` knows it by `number`. In a replay its target may be missing."""
        self._end_leg()
        if isinstance(action, Drag):
            self._drag(action, number)
            return
        self._seen, self.only_rolls = None, False
        self._forget()
        match action:
            case Place() | Throw() | Carry():
                self.reach.link((number, action.piece.id))
                self._add(action)
            case Remove() | Push() | Shift() | LetGo():
                self.reach.link((number, action.target))
                if body := self._bodies.get(action.target):
                    self._handle(body, action)
            case _:
                self.disturbances.start(action, number, self._bodies.values())

    def _drag(self, drag: Drag, number: int) -> None:
        self.reach.link((number, drag.target))
        if (body := self._bodies.get(drag.target)) and not self.disturbances.continue_drag(drag):
            self.disturbances.fingers.append(Fingers(drag, body, self.time_s, self._bodies.values()))
            self._seen, self.only_rolls = None, False
            body.wake()
            self._forget()

    def _add(self, action: Place | Throw | Carry) -> None:
        piece = replace(action.piece, supply=False)
        if twin := self._bodies.get(piece.id):
            self._remove(twin)
        motion = Motion.of(piece)
        if isinstance(action, Throw):
            velocity, spin = np.add((piece.velocity_mm_s, piece.spin_rad_s), (action.velocity_mm_s, action.spin_rad_s))
            motion = replace(motion, velocity_mm_s=vector(velocity), spin_rad_s=vector(spin))
        self._listed[piece.id] = piece
        self._bodies[piece.id] = body = Body(piece, motion)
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
        self._keeper.wake_around(body)
        del self._bodies[body.piece.id], self._listed[body.piece.id]
        self.disturbances.forget(body)
        self._set_grip(body, None)

    def _set_grip(self, body: Body, grip: Grip | None) -> None:
        self._mover.remove(body)  # it comes back with or without the fingers' mass
        body.grip = grip
        self._forget()
        self._gripped = [each for each in self._bodies.values() if each.grip]

    def step(self) -> None:
        """Advance by one tick."""
        self.newly_resting, self.newly_hit, self._seen = [], [], None
        if self.between_legs:
            self._plan_leg()
        if not self.only_rolls:
            self._mover.advance(self._groups)
        self.work += len(self._moved)
        for body, roller in self.rolling.items():
            body.moved_to(roller.a_tick_later(body.motion))
        self.ticks += 1
        if self.ticks == self._leg_ends:
            self._end_leg()
        self.disturbances.end_tick(self.time_s)

    def _plan_leg(self) -> None:
        self._open_finished_grips()
        ticks = 1 if self._gripped or self.disturbances.needs_every_tick else self._keeper.longest_leg()
        self._driven = self.disturbances.begin_leg(self._bodies.values(), self._gripped, self.ticks, ticks)
        for body in self._driven:
            if body.hold:
                self._forget()
            body.wake()
        groups, newly_held = self._keeper.plan(self._driven, self.ticks, ticks)
        self.newly_resting += newly_held
        self.rolling = self._rolling_alone(groups)
        others = [group for group in groups if group[0] not in self.rolling]
        # What counts as resting would have ended the episode, and need not creep on while a ball rolls elsewhere.
        self.only_rolls = bool(self.rolling) and all(body.rests for group in others for body in group)
        if others != self._groups:  # the same list tells an engine that nothing has changed
            self._groups = others
        self._moved = [] if self.only_rolls else [body for group in others for body in group]
        self._leg_ends = self.ticks + (1 if self.rolling else ticks)

    def _read(self) -> None:
        if self._read_at < self.ticks:
            self._before = (self._read_at, {body: body.motion for body in self._moved})
            self._read_at = self.ticks
            for body, motion in self._mover.motions().items() if self._moved else ():
                body.set_motion(motion)

    def _end_leg(self) -> None:
        ticks, self._leg_began = self.ticks - self._leg_began, self.ticks
        if not ticks:
            return
        self._read()
        for body in self._moved:
            if body.hold and body.has_left_its_hold:
                self.newly_hit += body.hold.bodies
                body.wake()
        for body in self._moved:
            body.has_moved(ticks)
        for body in self._driven:
            body.still_ticks = 0
        self.newly_resting += [b for b in self._moved if 0 <= b.still_ticks - REST_TICKS < ticks and not b.hold]
        self._seen = None
        self._keeper.end_leg()

    def _forget(self) -> None:
        self._groups, self._moved, self.rolling = [], [], {}
        self._keeper.forget()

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
        if not (self.only_rolls and have_clear_ways(self.rolling, self._bodies.values())):
            return
        if ticks := min(roller.ticks_left(body.motion) for body, roller in self.rolling.items()):
            for body, roller in self.rolling.items():
                for _ in range(ticks):
                    body.moved_to(roller.a_tick_later(body.motion))
            self.ticks = self._leg_began = self.ticks + ticks
            self._seen = None
            self.disturbances.end_tick(self.time_s)
            self._forget()

    def _open_finished_grips(self) -> None:
        for body in self._gripped:
            if body.grip and self.ticks >= body.grip.start_tick + len(body.grip.path_mm):
                if isinstance(body.grip.action, Carry):
                    self._remove(body)
                self._set_grip(body, None)
