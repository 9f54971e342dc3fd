"""The one mechanism for time: a resting scene plus timed actions gives an episode."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from typing import Self

from msgspec.structs import replace

from turmbau.base.tolerances import RESTLESS_S
from turmbau.geometry.loading import require_clear
from turmbau.physics.dragging import grip_on
from turmbau.physics.falls import Falls
from turmbau.physics.grouping import Reach
from turmbau.physics.ticks import TICK_HZ, tick_of
from turmbau.physics.world import World
from turmbau.scene.actions import AnyAction, Carry, Drag, LetGo, Place, Remove, Throw
from turmbau.scene.model import Scene
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import Vector

# Ticks times pieces. These keep a restless crowd from hanging a command: 5 s for 500 pieces, or in bulk 10 s for 5,000.
_MOST_WORK, _MOST_WORK_IN_BULK = 300_000, 6_000_000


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

    def __init__(
        self, start: Scene, *, holding: bool = True, engine: str | None = None, reach: Reach | None = None
    ) -> None:
        self.start = start.with_actions().let_go()
        self.actions: list[AnyAction] = []
        self.world = World(self.start, holding=holding, engine=engine, reach=reach)
        self._began_at_rest = self.world.at_rest
        self._falls = Falls(start.tower, {body.piece.id for body in self.world.newly_resting})
        self._fallen_by_rest: dict[int, set[str]] = {}
        self._paths_mm: dict[int, list[Vector]] = {}
        """Of each piece that is carried, by the place of its action."""
        self._hit = frozenset[str]()
        self._last_action_tick = self._work_by_then = self._restless_since = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.world.close()

    def act(self, action: AnyAction, number: int | None = None) -> None:
        """Do it now, and record it with the present time. A piece inside another, or a grip beside one, is refused.

        The world's reach knows it by its `number`, or else by its place among the actions.
        """
        world, place = self.world, len(self.actions)
        if isinstance(action, Place | Throw):
            require_clear([action.piece], among=world.scene.tower)
        elif isinstance(action, Drag) and (gripped := world.bodies.get(action.target)):
            grip_on(gripped, action)
        if not world.holding and world.at_rest:
            self._fallen_by_rest[place] = self.fallen
        match action:
            case Place(piece=piece):
                self._falls.let_go(piece, world.scene.tower)
            case LetGo() if body := world.bodies.get(action.target):
                self._falls.let_go(body.posed, world.scene.tower)
            case Throw(piece=piece) | Carry(piece=piece):
                self._falls.forget(piece.id)
            case Remove():
                self._falls.forget(action.target)
        self.actions.append(replace(action, at_s=world.time_s))
        self._note_action()
        world.apply(action, place if number is None else number)
        if isinstance(action, Carry) and (grip := world.bodies[action.piece.id].grip):
            self._paths_mm[place] = grip.path_mm

    def lead(self, id: str, point_mm: Vector) -> None:
        """Take a carried piece one point further. The record has the whole path, so a replay needs no hand."""
        if grip := self.world.bodies[id].grip:
            grip.path_mm.append(point_mm)

    def branch(self, reach: Reach) -> Self:
        """A copy that goes on by itself. No live hand may lead a piece in it."""
        twin = copy(self)
        twin.world, twin.actions, twin._falls = self.world.branch(reach), list(self.actions), self._falls.copy()
        twin._fallen_by_rest, twin._paths_mm = dict(self._fallen_by_rest), dict(self._paths_mm)
        return twin

    def step(self) -> None:
        self.world.step()
        for body in self.world.disturbances.released:
            self._falls.set_down(body.posed, self.world.scene.tower)
        if self.world.newly_resting:
            borne = set(self.world.disturbances.borne)  # a pause of the hand is no end of their way
            self._falls.come_to_rest([body.posed for body in self.world.newly_resting if body not in borne])
        if self.world.driven:
            self._note_action()
        elif self.world.only_rolls:  # that does end, however long it takes
            self._restless_since = self.world.ticks
        elif not self._hit.issuperset(hit := [body.piece.id for body in self.world.newly_hit]):  # so does a domino run
            self._hit = self._hit.union(hit)
            self._restless_since, self._work_by_then = self.world.ticks, self.world.work

    def hurry(self) -> None:
        """As `step`, where nobody watches and no action is to come: pieces that only roll away get there at once."""
        self.world.roll_out()
        self._restless_since = self.world.ticks if self.world.only_rolls else self._restless_since
        self.step()

    def _note_action(self) -> None:
        self._last_action_tick = self._restless_since = self.world.ticks
        self._work_by_then = self.world.work

    @property
    def undriven_s(self) -> float:
        """Since the last action ended."""
        return (self.world.ticks - self._last_action_tick) / TICK_HZ

    @property
    def over(self) -> bool:
        """Whether it rests, or has moved for so long that it never will, as on a table that is too steep."""
        restless = self.world.ticks - self._restless_since >= RESTLESS_S * TICK_HZ
        most_work = _MOST_WORK_IN_BULK if self.world.in_bulk else _MOST_WORK
        return self.world.at_rest or restless or self.world.work - self._work_by_then >= most_work

    def playing(self, actions: Iterable[tuple[int, AnyAction]], until: Callable[[Self], bool]) -> Iterator[None]:
        """Do numbered actions, each at its time, and go on until it is over or `until` holds. It yields each tick."""
        for number, action in actions:
            while self.world.ticks < tick_of(action.at_s):
                self.step()
                yield
            self.act(action, number)
        while not (self.over or (self.world.between_legs and until(self))):
            self.hurry()
            yield

    def finish(self) -> Scene:
        while not self.over:
            self.hurry()
        return self.world.scene

    @property
    def fallen(self) -> set[str]:
        """Those that have fallen, if they end where they are now."""
        bodies, borne = self.world.bodies.values(), set(self.world.disturbances.borne)
        return self._falls.among(body.posed for body in bodies if body not in borne)

    def are_down_for_good(self, ids: Iterable[str]) -> bool:
        """Whether all of these that are on the table have fallen so far that they cannot come back."""
        bodies, disturbances = filter(None, map(self.world.bodies.get, ids)), self.world.disturbances
        in_hand = {*disturbances.dragged, *disturbances.borne}
        return all(body not in in_hand and self._falls.is_down_for_good(body) for body in bodies)

    @property
    def record(self) -> Record:
        world, actions = self.world, list(self.actions)
        for place, path_mm in self._paths_mm.items():
            actions[place] = replace(actions[place], path_mm=tuple(path_mm))
        set_down = (action.piece for action in actions if isinstance(action, Place | Throw | Carry))
        poses = (*self.start.tower, *set_down, *world.scene.tower)
        return Record(
            self.start,
            self._began_at_rest,
            world.holding,
            world.engine,
            tuple(actions),
            self._fallen_by_rest,
            world.reach,
            poses,
        )


def run_through(ticks: Iterator[None]) -> None:
    for _ in ticks:
        pass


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
        run_through(episode.playing(enumerate(actions), until))
    return episode
