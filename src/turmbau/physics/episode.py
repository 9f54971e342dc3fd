"""The one mechanism for time: a resting scene plus timed actions gives an episode."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import compress

import msgspec
import numpy as np

from turmbau.base.tolerances import CALM_MM_S, RESTLESS_S
from turmbau.geometry.boxes import Boxes
from turmbau.geometry.loading import require_clear
from turmbau.physics.falls import Falls
from turmbau.physics.ticks import TICK_HZ, tick_of
from turmbau.physics.world import World
from turmbau.scene.actions import AnyAction, Carry, LetGo, Place, Remove, Throw
from turmbau.scene.model import Scene
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import Vector

_MOST_WORK = 300_000  # 5 s for 500 pieces; it keeps hundreds of restless ones from hanging a command


@dataclass(frozen=True)
class Record:
    """What blame needs to know of an episode."""

    start: Scene
    began_at_rest: bool
    holding: bool
    engine: str
    actions: tuple[AnyAction, ...]
    reached_by: dict[str, tuple[int, ...]]
    """For a piece, the places in `actions` of those that can have had an effect on it."""
    down_before: dict[str, int]
    """For a piece, the place of the first action that came after it had fallen."""
    on_calm_table: frozenset[int]
    """The places of the actions that found nothing moving fast."""


class Episode:
    """All that happens from one rest to the next, in a freshly built world. It is a context manager."""

    def __init__(self, start: Scene, *, holding: bool = True, engine: str | None = None) -> None:
        self.start = start.with_actions()
        self.actions: list[AnyAction] = []
        self.holding = holding
        self.world = World(self.start, holding=holding, engine=engine)
        self._began_at_rest = self.world.at_rest
        self._falls = Falls(start.tower, {body.piece.id for body in self.world.newly_held})
        self._first_poses = list(start.tower)
        self._down_before: dict[str, int] = {}
        self._on_calm_table: set[int] = set()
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
        for id in self.fallen_for_good:
            self._down_before.setdefault(id, number)
        if all(body.speed_mm_s < CALM_MM_S for body in world.bodies.values()):
            self._on_calm_table.add(number)
        match action:
            case Place(piece=piece):
                self._falls.let_go(piece, world.scene.tower)
            case LetGo() if body := world.bodies.get(action.target):
                self._falls.let_go(body.posed, world.scene.tower)
            case Throw(piece=piece) | Carry(piece=piece):
                self._falls.forget(piece.id)
            case Remove():
                self._falls.forget(action.target)
        if isinstance(action, Place | Throw | Carry):
            self._down_before.pop(action.piece.id, None)
        if isinstance(action, Place | Carry):
            self._link_with_former_supports(action.piece)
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

    def _link_with_former_supports(self, piece: Piece) -> None:
        """Whoever has just moved a support away has had an effect on the piece, without ever coming near it."""
        own, boxes = Boxes.of([piece]), Boxes.of(self._first_poses)
        under = np.all(
            np.abs(boxes.centres - own.centres)[:, :2] < (boxes.extents + own.extents)[:, :2], axis=1
        ).tolist()
        self.world.reach.link((piece.id, *(each.id for each in compress(self._first_poses, under))))
        self._first_poses.append(piece)

    def step(self) -> None:
        self.world.step()
        if self.world.newly_held:
            self._falls.come_to_rest(self.world.newly_held)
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
        """The pieces that are now well below where they last rested or were set down."""
        return self._falls.among(self.world.bodies.values())

    @property
    def fallen_for_good(self) -> set[str]:
        return self._falls.among(self.world.bodies.values(), for_good=True)

    @property
    def record(self) -> Record:
        reached_by = self.world.reach.actions_by_piece()
        return Record(
            self.start,
            self._began_at_rest,
            self.holding,
            self.world.engine,
            tuple(map(self._with_whole_path, self.actions)),
            reached_by,
            self._down_before,
            frozenset(self._on_calm_table),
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
