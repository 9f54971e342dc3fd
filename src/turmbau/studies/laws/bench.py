"""What a law is run on, and what it finds."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from turmbau.base.sizes import ASSUMED, Sizes
from turmbau.judge import check
from turmbau.physics.engine_choice import engine_for
from turmbau.physics.episode import Episode
from turmbau.physics.world import World
from turmbau.scene.actions import Action
from turmbau.scene.model import Scene, scene_of
from turmbau.scene.pieces import Piece


@dataclass(frozen=True)
class Bench:
    holding: bool
    engine: str | None = None
    """With None, each scene gets its default."""
    sizes: Sizes = ASSUMED

    def scene(self, pieces: Iterable[Piece], *actions: Action, **keys: Any) -> Scene:
        return scene_of(self.sizes, pieces, actions=actions, **keys)

    def watch(self, scene: Scene, seconds: float) -> Iterator[World]:
        """Start all the scene's actions at once. Show the world then and after each tick, until it rests."""
        with Episode(scene, holding=self.holding, engine=engine_for(scene, self.engine, self.holding)) as episode:
            for action in scene.actions:
                episode.act(action)
            yield episode.world
            while not episode.world.at_rest and episode.undriven_s < seconds:
                episode.step()
                yield episode.world

    def run(self, scene: Scene, seconds: float) -> World:
        *_, world = self.watch(scene, seconds)
        return world

    def stands(self, scene: Scene) -> bool | None:
        return check(scene, engine=self.engine).stands


@dataclass(frozen=True)
class Finding:
    quantity: str
    value: float
    limit: float
    scene: Scene

    @property
    def violated(self) -> bool:
        return not self.value <= self.limit


def aside_mm(world: World, pieces: Iterable[Piece]) -> float:
    """The farthest that any of them is from its place, as seen from above."""
    return max(math.dist(world.position_of(piece.id)[:2], piece.position_mm[:2]) for piece in pieces)


def worst(scene: Scene, *demands: tuple[str, float, float]) -> Finding:
    """Of several quantities, each with its value and limit, the one that is nearest to its limit."""
    return Finding(*max(demands, key=lambda demand: demand[1] / demand[2]), scene)
