"""A box with bevelled edges, of any size."""

from itertools import permutations, product

import numpy as np

from turmbau.base.arrays import Floats, cross
from turmbau.scene.pieces import Piece

BEVEL_MM = 0.8  # for the eye alone; the simulation's edges are sharp
FACE_VERTICES = 36  # these come first, and are all that a box with no bevel needs


def bevelled_box() -> tuple[Floats, Floats]:
    """Triangles' vertices, each as its corner (±1) and the normal of the face that it belongs to.

    A vertex lies at corner · (half size − bevel) + normal · bevel.
    """
    axes, polygons = np.eye(3), []
    for a, b, c in (order for order in permutations(range(3)) if order[1] < order[2]):
        for side in (-1, 1):
            ring = ((-1, -1), (1, -1), (1, 1), (-1, 1))
            polygons.append([(side * axes[a] + u * axes[b] + v * axes[c], side * axes[a]) for u, v in ring])
        for u, v in product((-1, 1), repeat=2):
            ends = ((-1, u * axes[b]), (1, u * axes[b]), (1, v * axes[c]), (-1, v * axes[c]))
            polygons.append([(end * axes[a] + u * axes[b] + v * axes[c], normal) for end, normal in ends])
    polygons += [[(np.array(corner), corner * axis) for axis in axes] for corner in product((-1.0, 1.0), repeat=3)]
    vertices = []
    polygons.sort(key=lambda polygon: any((normal != polygon[0][1]).any() for _, normal in polygon))
    for polygon in polygons:
        for index in range(1, len(polygon) - 1):
            triangle = [polygon[0], *polygon[index : index + 2]]
            p, q, r = (corner + normal for corner, normal in triangle)
            vertices += triangle if cross(q - p, r - p) @ p > 0 else triangle[::-1]
    return np.array([corner for corner, _ in vertices]), np.array([normal for _, normal in vertices])


def triangles_mm(piece: Piece) -> Floats:
    """Their vertices, along its own axes."""
    (corners, normals), bevel = bevelled_box(), min(BEVEL_MM, piece.solid.width_mm / 10)
    return corners * np.subtract(piece.solid.box_halves, bevel) + normals * bevel
