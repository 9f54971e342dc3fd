"""The one mechanism for time: a resting scene plus timed actions gives an episode."""

from collections.abc import Callable, Iterable, Sequence
from copy import copy
from dataclasses import dataclass

import msgspec

from turmbau.base.tolerances import RESTLESS_S, STILL_ALONE_S
from turmbau.geometry.loading import require_clear
from turmbau.physics.branch import Branch
from turmbau.physics.falls import Falls
from turmbau.physics.reach import Reach
from turmbau.physics.ticks import TICK_HZ, tick_of
from turmbau.physics.world import World
from turmbau.scene.actions import AnyAction, Carry, LetGo, Place, Remove, Throw
from turmbau.scene.model import Scene
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import Vector

_MOST_WORK = 300_000  # 5 s for 500 pieces; it keeps hundreds of restless ones from hanging a command
_REST_TICKS = tick_of(STILL_ALONE_S)


@dataclass(frozen=True)
class Record:
    """What blame needs to know of an episode."""

    start: Scene
    began_at_rest: bool
    holding: bool
    engine: str
    actions: tuple[AnyAction, ...]
    fallen_by_rest: dict[int, set[str]]
    """With holding off, an episode outlasts its rests. By the place of an action after one: what had fallen."""
    reach: Reach
    poses: tuple[Piece, ...]
    """Each piece where it began or was set down, and where it ended."""


class Episode:
    """All that happens from one rest to the next, in a freshly built world. It is a context manager."""

    def __init__(self, start: Scene, *, holding: bool = True, engine: str | None = None) -> None:
        self.start = start.with_actions()
        self.actions: list[AnyAction] = []
        self.holding = holding
        self.world = World(self.start, holding=holding, engine=engine)
        self._began_at_rest = self.world.at_rest
        self._falls = Falls(start.tower, {body.piece.id for body in self.world.newly_held})
        self._fallen_by_rest: dict[int, set[str]] = {}
        self._led: dict[str, list[Vector]] = {}
        self._last_action_tick = self._work_by_then = 0

    def __enter__(self) -> "Episode":
        return self

    def __exit__(self, *_: object) -> None:
        self.world.close()

    def act(self, action: AnyAction) -> None:
        """Do it now, and record it with the present time. A piece inside another is refused, and changes nothing."""
        world, number = self.world, len(self.actions)
        if isinstance(action, Place | Throw):
            require_clear([action.piece], among=world.scene.tower)
        if not self.holding and world.at_rest:
            self._fallen_by_rest[number] = self.fallen
        match action:
            case Place(piece=piece):
                self._falls.let_go(piece, world.scene.tower)
            case LetGo() if body := world.bodies.get(action.target):
                self._falls.let_go(body.posed, world.scene.tower)
            case Throw(piece=piece) | Carry(piece=piece):
                self._falls.forget(piece.id)
            case Remove():
                self._falls.forget(action.target)
        self.actions.append(msgspec.structs.replace(action, at_s=world.time_s))
        self._note_action()
        world.apply(action, number)

    def lead(self, id: str, point_mm: Vector) -> None:
        """Take a carried piece one point further. The record has the whole path, so a replay needs no hand."""
        self._led.setdefault(id, []).append(point_mm)
        self.world.lead(id, point_mm)

    def _with_whole_path(self, action: AnyAction) -> AnyAction:
        if not isinstance(action, Carry):
            return action
        return msgspec.structs.replace(action, path_mm=(*action.path_mm, *self._led.get(action.piece.id, ())))

    def branch(self) -> "Episode":
        """A copy that goes on by itself. No live hand may lead a piece in it."""
        twin = copy(self)
        twin.world, twin.actions, twin._falls = Branch(self.world), list(self.actions), self._falls.copy()
        twin._fallen_by_rest = dict(self._fallen_by_rest)
        return twin

    def step(self) -> None:
        self.world.step()
        long_still = (body for body in self.world.bodies.values() if body.still_ticks == _REST_TICKS and not body.hold)
        if rested := [body.posed for body in (*self.world.newly_held, *long_still)]:
            self._falls.come_to_rest(rested)
        if self.world.driven:
            self._note_action()

    def _note_action(self) -> None:
        self._last_action_tick, self._work_by_then = self.world.ticks, self.world.work

    @property
    def undriven_s(self) -> float:
        """Since the last action ended."""
        return (self.world.ticks - self._last_action_tick) / TICK_HZ

    @property
    def restless(self) -> bool:
        """Whether it has moved for so long that it will never rest, as on a table that is too steep."""
        return self.undriven_s >= RESTLESS_S or self.world.work - self._work_by_then >= _MOST_WORK

    @property
    def over(self) -> bool:
        return self.world.at_rest or self.restless

    def finish(self) -> Scene:
        while not self.over:
            self.step()
        return self.world.scene

    @property
    def fallen(self) -> set[str]:
        """Those that have fallen, if they end where they are now."""
        return self._falls.among(body.posed for body in self.world.bodies.values())

    def are_down_for_good(self, ids: Iterable[str]) -> bool:
        """Whether all of these that are on the table have fallen so far that they cannot come back."""
        bodies = self.world.bodies
        return all(self._falls.is_down_for_good(bodies[id]) for id in ids if id in bodies)

    @property
    def record(self) -> Record:
        set_down = (action.piece for action in self.actions if isinstance(action, Place | Throw | Carry))
        return Record(
            self.start,
            self._began_at_rest,
            self.holding,
            self.world.engine,
            tuple(map(self._with_whole_path, self.actions)),
            self._fallen_by_rest,
            self.world.reach,
            (*self.start.tower, *set_down, *self.world.scene.tower),
        )


def replay(
    start: Scene,
    actions: Sequence[AnyAction],
    *,
    holding: bool = True,
    engine: str | None = None,
    until: Callable[[Episode], bool] = lambda episode: False,
) -> Episode:
    """Run recorded actions, each at its time, and then on until the table rests or `until` holds."""
    with Episode(start, holding=holding, engine=engine) as episode:
        for action in actions:
            while episode.world.ticks < tick_of(action.at_s):
                episode.step()
            episode.act(action)
        while not (episode.over or until(episode)):
            episode.step()
    return episode
