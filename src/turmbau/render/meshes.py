"""What the shaders draw a piece from, in the window and on the page."""

from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import product

import numpy as np
from numpy.typing import NDArray

from turmbau.base.arrays import Floats, cross
from turmbau.base.tolerances import NEGLIGIBLE
from turmbau.render.looks import pip_scale
from turmbau.scene.pieces import Piece, box_solid
from turmbau.scene.shapes.parts import Hull, Part
from turmbau.scene.shapes.solid import Solid
from turmbau.scene.shapes.surfaces import surface_of

CONTACT_SHADOW_MM = 12.0  # how far from a piece it darkens the table
_BAND_MM = 2.0  # as wide as the widest line that `seam_tint` in light.glsl draws
_LEAST_CURVING = 0.05  # radians
_CELL_MM, _MOST_CELLS = 2.5, 40
_POINTS_AT_ONCE = 512  # their heights over all planes then stay in the processor's cache
_MOST_PLAIN_PARTS = 64  # more are small, and finding their faces would take seconds
_ROLLING_ROUNDNESS, _MARBLE_ROUNDNESS = 0.02, 0.95  # a thin coin has more than the first
_GRAIN, _BOLD_GRAIN = 0.28, 0.9  # bold on a log, which is then seen to roll


@dataclass(frozen=True, eq=False)
class Mesh:
    """Its places run from −1 to 1 across the box that just holds the solid, so all sharp boxes can share one."""

    solid: Solid

    @property
    def is_box(self) -> bool:
        """The shaders then find its edges and its contact shadow by themselves, which is quicker."""
        return self.solid.box_halves is not None

    @cached_property
    def rolls(self) -> bool:
        """Whether it is round enough to get far from where it was put."""
        return len(self.solid.parts) == 1 and surface_of(self.solid).roundness > _ROLLING_ROUNDNESS

    @cached_property
    def uniforms(self) -> dict[str, float | tuple[float, ...]]:
        surface = surface_of(self.solid)
        has_edges = len(surface.edges) > 0
        return {
            "middle": tuple(self.solid.lows_and_highs.mean(axis=0).tolist()),
            "has_bands": float(has_edges),
            "has_swirl": float(self.rolls and not has_edges and surface.roundness > _MARBLE_ROUNDNESS),
            "grain": _BOLD_GRAIN if self.rolls and has_edges else _GRAIN,
            "pip_scale": pip_scale(self.solid),
        }

    @cached_property
    def vertices(self) -> NDArray[np.float32]:
        """(n, 6): a place and a normal."""
        places, normals, _ = surface_of(self.solid).indexed
        return np.hstack([self._within_box(places), normals]).astype("<f4")

    @cached_property
    def triangles(self) -> NDArray[np.uint32]:
        return surface_of(self.solid).indexed[2].astype("<u4")

    @cached_property
    def bands(self) -> NDArray[np.float32]:
        """(n, 4): the corners of triangles that lie on the surface along its true edges, and how far from those."""
        surface = surface_of(self.solid)
        if self.is_box or not len(surface.edges):
            return np.zeros((0, 4), "<f4")
        places, normals, triangles = surface.indexed
        owners, firsts = surface.edges.T
        starts, ends, others = (triangles[owners, (firsts + step) % 3] for step in range(3))
        lengths = np.linalg.norm(places[ends] - places[starts], axis=1, keepdims=True)
        along = (places[ends] - places[starts]) / lengths
        inwards = cross(cross(along, places[others] - places[starts]), along)
        inwards /= np.linalg.norm(inwards, axis=1, keepdims=True)
        # Where the surface curves away from the edge, a band ends with its triangle, or it would stand off.
        curving = np.abs(((normals[others] - normals[starts]) * inwards).sum(axis=1)) > _LEAST_CURVING
        heights = np.where(curving, ((places[others] - places[starts]) * inwards).sum(axis=1), np.inf)
        width = np.minimum(heights, min(_BAND_MM, min(self.solid.size_mm) / 4))[:, None]

        def inner(own: NDArray[np.intp], meeting: NDArray[np.intp], way: Floats) -> Floats:
            """Mitred with the band that it meets there, so that it neither juts out nor leaves a gap."""
            inwards_at = np.zeros_like(places)
            inwards_at[meeting] = inwards
            theirs = inwards_at[own]
            slant = (theirs * way).sum(axis=1) / np.maximum(1 + (theirs * inwards).sum(axis=1), NEGLIGIBLE)
            return np.asarray(
                places[own] + width * inwards + way * np.clip(width * slant[:, None], -width, lengths / 2)
            )

        quads = np.stack([places[starts], places[ends], inner(ends, starts, -along), inner(starts, ends, along)], 1)
        from_edge = (width * (0, 0, 1, 1))[..., None]
        corners = np.concatenate([self._within_box(quads), from_edge], axis=2)
        return corners[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 4).astype("<f4")

    @cached_property
    def gaps(self) -> NDArray[np.uint8]:
        """How far the solid is, by z, y and x, in and around its box. They run from −CONTACT_SHADOW_MM to that."""
        if self.is_box:
            return np.zeros((0, 0, 0), np.uint8)
        lows, highs = self.solid.lows_and_highs + np.array([[-CONTACT_SHADOW_MM], [CONTACT_SHADOW_MM]])
        counts = np.minimum(np.ceil((highs - lows) / _CELL_MM), _MOST_CELLS)
        rulers = [
            low + (np.arange(count) + 0.5) * (high - low) / count
            for low, high, count in zip(lows, highs, counts, strict=True)
        ]
        points = np.stack(np.meshgrid(*rulers, indexing="ij"), axis=-1).astype(np.float32)
        gaps_mm = np.full(points.shape[:3], CONTACT_SHADOW_MM)
        is_plain = len(self.solid.parts) <= _MOST_PLAIN_PARTS
        for part in self.solid.parts:
            reach = part.reach(np.array([-np.eye(3), np.eye(3)])) + CONTACT_SHADOW_MM
            near = tuple(
                slice(*np.searchsorted(ruler, (-back, ahead)))
                for ruler, back, ahead in zip(rulers, *reach, strict=True)
            )
            gaps_mm[near] = np.minimum(gaps_mm[near], _gaps_mm(part, points[near], is_plain))
        shares = np.clip(gaps_mm.T / CONTACT_SHADOW_MM / 2 + 0.5, 0, 1)
        return np.ascontiguousarray((255 * shares).round(), dtype=np.uint8)

    def _within_box(self, places: Floats) -> Floats:
        lows, highs = self.solid.lows_and_highs
        return np.asarray((2 * places - lows - highs) / (highs - lows))


BOX = Mesh(box_solid((2.0, 2.0, 2.0)))
_mesh_of = lru_cache(maxsize=4096)(Mesh)


def mesh_of(piece: Piece) -> Mesh:
    return BOX if piece.is_sharp_box else _mesh_of(piece.solid)


def _gaps_mm(part: Part, points: NDArray[np.float32], with_own_faces: bool) -> Floats:
    """A point is as far from a convex part as from the farthest of the planes that touch it."""
    ways = _all_ways()
    if with_own_faces and isinstance(part, Hull) and len(part.corners) < len(ways):
        ways = np.vstack([ways, part.normals])
    planes = np.column_stack([ways, -part.reach(ways)]).astype(np.float32)
    flat = points.reshape(-1, 3)
    runs = np.array_split(flat, len(flat) // _POINTS_AT_ONCE + 1)
    gaps_mm = [(planes[:, :3] @ run.T + planes[:, 3:]).max(axis=0) for run in runs]
    return np.concatenate(gaps_mm).reshape(points.shape[:-1])


@cache
def _all_ways() -> Floats:
    steps = np.tan(np.radians([-45, -22.5, 0, 22.5, 45])).round(9)
    ways = np.array([way for way in product(steps, repeat=3) if max(map(abs, way)) == 1])
    return np.asarray(ways / np.linalg.norm(ways, axis=1, keepdims=True))
