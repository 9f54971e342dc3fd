"""A table that is played on in real time."""

from concurrent.futures import Executor, Future
from dataclasses import dataclass

from turmbau.physics.blame import Cause, find_causes
from turmbau.physics.episode import Episode
from turmbau.scene.actions import Action
from turmbau.scene.model import Scene, require_possible
from turmbau.scene.rotations import ZERO, Vector


@dataclass(frozen=True)
class Collapse:
    start: Scene
    actions: tuple[Action, ...]
    causes: dict[str, Cause | None]


def _explain(start: Scene, actions: tuple[Action, ...], fallen: set[str]) -> Collapse:
    return Collapse(start, actions, find_causes(start, actions, fallen))


class LiveTable:
    """Steps one episode after another. Blame is worked out by `worker`, so that nobody waits for it."""

    def __init__(self, scene: Scene, worker: Executor) -> None:
        self._worker = worker
        self._episode: Episode | None = None
        self._explaining: list[Future[Collapse]] = []
        self.reset(scene)

    def reset(self, scene: Scene) -> None:
        """Start from this scene, dropping whatever is in motion."""
        self.close()
        self.last_rest = scene.with_actions()
        self._episode = Episode(self.last_rest)
        self._end_if_over()

    def close(self) -> None:
        if self._episode:
            self._episode.world.close()
            self._episode = None

    @property
    def moving(self) -> bool:
        return self._episode is not None

    @property
    def explaining(self) -> bool:
        return bool(self._explaining)

    @property
    def scene(self) -> Scene:
        return self._episode.world.scene if self._episode else self.last_rest

    @property
    def offset_mm(self) -> Vector:
        return self._episode.world.table_offset_mm if self._episode else ZERO

    def act(self, action: Action) -> None:
        scene = self.scene
        require_possible(action, {piece.id for piece in scene.tower}, scene.paper)
        self._episode = self._episode or Episode(self.last_rest)
        self._episode.act(action)

    def step(self) -> None:
        if self._episode:
            self._episode.step()
            self._end_if_over()

    def _end_if_over(self) -> None:
        episode = self._episode
        if episode and episode.over:
            self.last_rest = episode.world.scene
            if fallen := episode.fallen:
                self._explaining.append(self._worker.submit(_explain, episode.start, tuple(episode.actions), fallen))
            self.close()

    def take_collapses(self) -> list[Collapse]:
        """Those whose blame has been worked out since the last call, in order."""
        done = []
        while self._explaining and self._explaining[0].done():
            done.append(self._explaining.pop(0).result())
        return done
