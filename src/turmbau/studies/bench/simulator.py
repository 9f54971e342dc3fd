"""What the benchmark asks of an engine, so that one procedure serves turmbau and the bare engines alike."""

from collections.abc import Callable, Sequence
from typing import Protocol

import numpy as np

from turmbau.base.arrays import Floats
from turmbau.physics.simulation import Simulation
from turmbau.physics.ticks import TICK_S
from turmbau.scene.model import Scene


class Run(Protocol):
    """A scene in motion: with its table's tilt, its pieces' own material and motion, and its actions."""

    ids: Sequence[str]
    """The scene's pieces, and then those that its actions bring."""
    step_s: float
    """Time passes in whole steps. What is left over is carried into the next `advance`."""

    def advance(self, seconds: float) -> None: ...

    def poses(self) -> Floats:
        """(ids, 7): as `position_mm` and `rotation`. NaN for a piece that is not on the table."""


Simulator = Callable[[Scene], Run]


class OwnRun:
    """turmbau, by default as `simulate` runs a scene."""

    step_s = TICK_S

    def __init__(self, scene: Scene, holding: bool = True, engine: str | None = None) -> None:
        self.ids: Sequence[str] = list(dict.fromkeys(piece.id for piece in (*scene.tower, *scene.brought)))
        self._simulation = Simulation(scene, record_hz=None, holding=holding, engine=engine)

    def advance(self, seconds: float) -> None:
        self._simulation.step(seconds)

    def poses(self) -> Floats:
        present = {piece.id: (*piece.position_mm, *piece.rotation) for piece in self._simulation.pieces}
        return np.array([present.get(id, (np.nan,) * 7) for id in self.ids]).reshape(-1, 7)
