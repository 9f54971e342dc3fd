"""Which engine moves which group of pieces, with which solver and at what rate."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from turmbau.physics.engine import Engine
from turmbau.scene.model import Scene

MOST_FOR_DIRECT = 30


def needs_direct_solver(size: int, has_tilted_brick: bool) -> bool:
    """The direct solver keeps tall stacks stiff, but it only estimates friction, and its cost is cubic."""
    return 2 < size <= MOST_FOR_DIRECT and not has_tilted_brick


def steps_per_second(direct: bool, size: int) -> int:
    """The direct solver's errors shrink with the square of the step, so a group gets all it can afford."""
    if not direct:
        return 960 if 1 < size <= MOST_FOR_DIRECT else 240
    return next(hz for most, hz in ((6, 960), (10, 480), (16, 240), (MOST_FOR_DIRECT, 120)) if size <= most)


@dataclass(eq=False)
class Arena:
    engine: Engine
    direct: bool
    booked: int = 0  # bodies, in this tick
    largest_group: int = 0

    @property
    def hz(self) -> int:
        return steps_per_second(self.direct, self.largest_group)


class Arenas:
    """Bullet solves all bodies within about 40 mm of each other as one, so large groups get their own."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self.all: list[Arena] = []

    def start_tick(self) -> None:
        for arena in self.all:
            arena.booked = arena.largest_group = 0

    def book(self, present: Sequence[Arena | None], has_tilted_brick: bool) -> Arena:
        """An arena for a group whose bodies are now in `present`; if possible, where most of them are."""
        size, votes = len(present), Counter(present)
        direct = needs_direct_solver(size, has_tilted_brick)
        fitting = [
            arena
            for arena in self.all
            if arena.direct == direct and (not direct or arena.booked + size <= MOST_FOR_DIRECT)
        ]
        if not fitting:
            fitting = [Arena(Engine(direct, self._scene.friction, self._scene.floor_friction), direct)]
            self.all += fitting
        arena = max(fitting, key=votes.__getitem__)
        arena.booked += size
        arena.largest_group = max(arena.largest_group, size)
        return arena

    def close(self) -> None:
        for arena in self.all:
            arena.engine.close()
