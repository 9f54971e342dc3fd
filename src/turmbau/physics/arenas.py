"""Which engine moves which group of pieces, with which solver and at what rate."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from turmbau.physics.engine import Engine
from turmbau.scene.model import Scene
from turmbau.tolerances import STEP_TRAVEL_MM

MOST_FOR_DIRECT = 30
_MOST_FOR_FINE_STEPS = 10
_TUMBLING_MM_S = 300.0  # when most of a group is this fast, there is no stack left to keep stiff


def needs_direct_solver(speeds_mm_s: Sequence[float], has_tilted_brick: bool) -> bool:
    """The direct solver keeps tall stacks stiff, but it only estimates friction, and its cost is cubic."""
    tumbling = sum(speed > _TUMBLING_MM_S for speed in speeds_mm_s) > len(speeds_mm_s) / 2
    return 2 < len(speeds_mm_s) <= MOST_FOR_DIRECT and not has_tilted_brick and not tumbling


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

    def hz(self, fastest_mm_s: float) -> float:
        # Twice the usual travel is the price of a tall tower's collapse keeping up with real time.
        travel_mm = STEP_TRAVEL_MM * (2 if self.direct and self.largest_group > _MOST_FOR_FINE_STEPS else 1)
        return max(steps_per_second(self.direct, self.largest_group), fastest_mm_s / travel_mm)


class Arenas:
    """Bullet solves all bodies within about 40 mm of each other as one, so large groups get their own."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self.all: list[Arena] = []

    def start_tick(self) -> None:
        for arena in self.all:
            arena.booked = arena.largest_group = 0

    def book(self, present: Sequence[Arena | None], direct: bool) -> Arena:
        """An arena for a group whose bodies are now in `present`; if possible, where most of them are."""
        size, votes = len(present), Counter(present)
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
