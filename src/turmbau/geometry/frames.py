"""A scene seen from its own place and heading, so that moving, turning or renaming it changes no number."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import msgspec
import numpy as np

from turmbau.geometry.posing import solids_of
from turmbau.scene.model import Scene
from turmbau.scene.pieces import Piece, carried
from turmbau.scene.rotations import ZERO, Vector, quaternion, vector

# Far below anything physical and far above rounding errors. Powers of two, so that no typed number lies on a tie.
_GRID_MM = 2.0**-20
_GRID_OF_QUATERNION = 2.0**-30


def _on_grid(values: Sequence[float], grid: float) -> list[float]:
    return [round(value / grid) * grid for value in values]


def _rounded(piece: Piece) -> Piece:
    sign = math.copysign(1, next(part for part in piece.rotation if abs(part) > 0.1))
    rotation = _on_grid([sign * part for part in piece.rotation], _GRID_OF_QUATERNION)
    place, velocity, spin = (
        vector(_on_grid(each, _GRID_MM)) for each in (piece.position_mm, piece.velocity_mm_s, piece.spin_rad_s)
    )
    return piece.moved(place, quaternion(rotation), velocity_mm_s=velocity, spin_rad_s=spin)


def _all_but_names(piece: Piece) -> tuple[float, ...]:
    own = [-1.0 if value is None else value for value in (piece.friction, piece.bounce)]
    shape = (piece.solid.volume_mm3, *piece.solid.spread_mm2.ravel().tolist())
    masses = (*piece.center_of_mass_mm, *piece.inertia_g_mm2)
    return (*piece.position_mm, *piece.rotation, *piece.size_mm, piece.mass_g, *own, *shape, *masses)


@dataclass(frozen=True)
class Frame:
    origin_mm: Vector
    heading_deg: float

    @staticmethod
    def of(scene: Scene) -> "Frame":
        """From the middle of the pieces: downhill, or else along the lowest and innermost of them."""
        tower, solids = scene.tower, solids_of(scene.tower)
        origin = vector((*solids.centres[:, :2].mean(axis=0), 0))
        if scene.table.tilt_deg:
            return Frame(origin, scene.table.downhill_deg)
        ranks = [_on_grid((piece.position_mm[2], math.dist(piece.position_mm, origin)), _GRID_MM) for piece in tower]
        lowest, frames = min(ranks), []
        for axes, rank in zip(solids.axes, ranks, strict=True):
            if rank == lowest:
                x, y, _ = axes[np.argmax(np.abs(axes[:, 2]) < 0.81)]  # its first axis that is not steep
                frames.append(Frame(origin, math.degrees(math.atan2(y, x))))
        return min(frames, key=lambda frame: frame._description(tower))

    def _description(self, pieces: Sequence[Piece]) -> list[tuple[float, ...]]:
        return sorted(map(_all_but_names, self._inside(pieces)))

    def _inside(self, pieces: Sequence[Piece]) -> list[Piece]:
        centred = carried(pieces, vector(-part for part in self.origin_mm))
        return [_rounded(piece) for piece in carried(centred, ZERO, -self.heading_deg)]

    def inside(self, scene: Scene) -> Scene:
        """Its tower and its table alone."""
        table = msgspec.structs.replace(scene.table, downhill_deg=0.0)
        return Scene(tuple(self._inside(scene.tower)), friction=scene.friction, table=table, bounce=scene.bounce)

    def outside(self, pieces: Sequence[Piece]) -> list[Piece]:
        return carried(pieces, self.origin_mm, self.heading_deg)
