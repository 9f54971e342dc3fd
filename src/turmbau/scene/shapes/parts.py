"""The convex parts of a solid, along the piece's own axes and from its centre."""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, product
from typing import Any, ClassVar

import numpy as np

from turmbau.base.arrays import Floats, Ints, cross
from turmbau.base.tolerances import TINY
from turmbau.scene.rotations import Vector

CORNER_SIGNS: Floats = np.array(list(product((-1.0, 1.0), repeat=3)))
_BOX_FACES = np.array([(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)])
_FLAT_MM = 1e-5  # a corner this near to a face's plane belongs to it, so that typed numbers give whole faces
_MOST_PLAIN_FACES = 12  # so few make no curve
_MOST_FLATS = 64
_CREASE_COSINE = math.cos(math.radians(25))
_SAME_FACE_COSINE = math.cos(math.radians(1))
_LIKE_AREA_SHARE = 0.2


@dataclass(frozen=True, eq=False)
class Hull:
    """All that is within `rounding_mm` of the hull of these corners. With a single one, that is a ball."""

    corners: Floats
    rounding_mm: float = 0.0
    halves: Vector | None = None
    """Where the corners are those of a box about the centre, for which there are quicker ways."""

    @staticmethod
    def box(halves: Vector, rounding_mm: float = 0.0) -> "Hull":
        return Hull(CORNER_SIGNS * halves, rounding_mm, halves)

    @staticmethod
    def around(points: Floats) -> "Hull":
        """It keeps only those that are its corners. They must span a volume."""
        return Hull(points[_qhull(points).vertices])

    @property
    def is_ball(self) -> bool:
        return len(self.corners) == 1

    def reach(self, directions: Floats) -> Floats:
        """How far it goes along each of (..., 3) unit directions."""
        return np.asarray((directions @ self.corners.T).max(axis=-1) + self.rounding_mm)

    def support(self, directions: Floats) -> Floats:
        """A point that goes that far."""
        return np.asarray(self.corners[(directions @ self.corners.T).argmax(axis=-1)] + self.rounding_mm * directions)

    @property
    def radius_mm(self) -> float:
        """Of the ball about the piece's centre that holds it."""
        return float(np.linalg.norm(self.corners, axis=1).max()) + self.rounding_mm

    @cached_property
    def faces(self) -> list[Ints]:
        """The corners of each, counter-clockwise from outside."""
        if self.halves:
            return list(_BOX_FACES)
        return [] if self.is_ball else _whole_faces(self.corners)

    @cached_property
    def _area_vectors(self) -> Floats:
        if not self.faces:
            return np.zeros((0, 3))
        a, b, c = self.corners[self.triangles].transpose(1, 0, 2)
        counts = np.array([len(face) - 2 for face in self.faces])
        return np.add.reduceat(cross(b - a, c - a), counts.cumsum() - counts) / 2

    @cached_property
    def areas(self) -> Floats:
        return np.asarray(np.linalg.norm(self._area_vectors, axis=1))

    @cached_property
    def normals(self) -> Floats:
        """(faces, 3), outwards."""
        return self._area_vectors / self.areas[:, None]

    @cached_property
    def offsets(self) -> Floats:
        """How far along its normal each face of the core is."""
        return np.asarray((self.normals * self.corners[[face[0] for face in self.faces]]).sum(axis=1))

    @cached_property
    def edges(self) -> list[dict[int, int]]:
        """For each corner, those that an edge leads to, each with the face on that edge's left."""
        edges: list[dict[int, int]] = [{} for _ in self.corners]
        for number, face in enumerate(self.faces):
            for start, end in pairwise([*face.tolist(), int(face[0])]):
                edges[start][end] = number
        return edges

    @cached_property
    def flats(self) -> list[int]:
        """The faces that are not facets of a curved surface. A facet has one like itself at a slight angle."""
        if len(self.faces) <= _MOST_PLAIN_FACES:
            return list(range(len(self.faces)))
        largest = np.argsort(-self.areas, kind="stable")[:_MOST_FLATS]
        cosines = self.normals[largest] @ self.normals.T
        slight = (cosines > _CREASE_COSINE) & (cosines < _SAME_FACE_COSINE)
        is_facet = (slight & (self.areas > _LIKE_AREA_SHARE * self.areas[largest, None])).any(axis=1)
        return sorted(largest[~is_facet].tolist())

    @cached_property
    def triangles(self) -> Ints:
        """(n, 3): the faces, each as a fan."""
        fans = [(face[0], face[at], face[at + 1]) for face in self.faces for at in range(1, len(face) - 1)]
        return np.array(fans, dtype=np.intp).reshape(-1, 3)


@dataclass(frozen=True, eq=False)
class Cylinder:
    """About the piece's own z axis."""

    rim_radius_mm: float
    half_height_mm: float
    is_ball: ClassVar[bool] = False

    def reach(self, directions: Floats) -> Floats:
        across = np.hypot(directions[..., 0], directions[..., 1])
        return np.asarray(self.rim_radius_mm * across + self.half_height_mm * np.abs(directions[..., 2]))

    def support(self, directions: Floats) -> Floats:
        across = np.maximum(np.hypot(directions[..., :1], directions[..., 1:2]), TINY)
        on_rim = self.rim_radius_mm * directions[..., :2] / across
        return np.concatenate([on_rim, np.copysign(self.half_height_mm, directions[..., 2:])], axis=-1)

    @property
    def radius_mm(self) -> float:
        return float(np.hypot(self.rim_radius_mm, self.half_height_mm))


Part = Hull | Cylinder


def _qhull(points: Floats) -> Any:
    from scipy.spatial import ConvexHull  # late: it takes as long to import as a check of boxes takes in all

    return ConvexHull(points)


def _whole_faces(corners: Floats) -> list[Ints]:
    hull, faces = _qhull(corners), []
    in_plane = np.abs(hull.equations[:, :3] @ corners.T + hull.equations[:, 3:]) < _FLAT_MM
    waiting = np.ones(len(in_plane), bool)
    for triangle in np.argsort(-in_plane.sum(axis=1), kind="stable"):
        if waiting[triangle]:
            members = np.flatnonzero(in_plane[triangle])
            waiting &= ~in_plane[triangle][hull.simplices].all(axis=1)
            arms = corners[members] - corners[members].mean(axis=0)
            angles = np.arctan2(cross(arms[0], arms) @ hull.equations[triangle, :3], arms @ arms[0])
            faces.append(members[np.argsort(angles)])
    return faces
