"""Whether some vertical mirror maps the solids onto each other."""

import math
from collections.abc import Iterator
from itertools import combinations

import numpy as np

from turmbau.base.arrays import Floats, Ints
from turmbau.base.tolerances import ROUNDING_MM, SYMMETRY_MM
from turmbau.geometry.boxes import Boxes
from turmbau.geometry.images import Images
from turmbau.geometry.solids import Solids

# A guessed mirror only has to be good enough to pair the solids; it is then fitted to those pairs.
_PAIRING_MM = 4 * SYMMETRY_MM
_FEW = 60  # up to so many, each is held against each
_ZOOM_GRID = np.linspace(-1, 1, 9)


def is_symmetric(solids: Solids) -> bool:
    """A mirror that maps every piece onto itself counts only for a plumb column: any flat wall has one."""
    if not len(solids):
        return False
    middle = np.append(solids.centres[:, :2].mean(axis=0), 0)
    centred = solids.at(solids.centres - middle)
    if len(solids) <= _FEW and _lone_pieces_stray(centred.centres.tolist()):
        return False
    plumb = _on_one_plumb_line(centred.centres[:, :2])
    if not _are_like_boxes(solids):
        from turmbau.geometry.convex.mirrors import has_a_mirror  # late: a check of bricks starts quicker without it

        return has_a_mirror(centred, needs_a_swap=not plumb)
    tried, images_of = set(), Images(centred.centres, _PAIRING_MM)
    for angle in _guesses(centred):
        paired = _pair_up(centred, angle, images_of)
        if paired is None:
            continue
        partners, corner_order = paired
        key = partners.tobytes() + corner_order.tobytes()
        if key in tried or (not plumb and (partners == np.arange(len(solids))).all()):
            continue
        tried.add(key)
        images = centred.corners[partners[:, None], corner_order]
        if _best_fit(centred.corners.reshape(-1, 3), images.reshape(-1, 3), angle) <= SYMMETRY_MM + ROUNDING_MM:
            return True
    return False


def _are_like_boxes(solids: Solids) -> bool:
    """Whether all are boxes with the same edges, so that their corners say all."""
    if isinstance(solids, Boxes):
        return True
    edges = {box[3] if (box := shape.rounded_box) and box[0] else None for shape in solids.shapes}
    return len(edges) == 1 and None not in edges


def _lone_pieces_stray(centres: list[list[float]]) -> bool:
    """A quick no. A piece with no other at its height and radius lies on the mirror, and two such may not both."""
    rings = [(math.hypot(x, y), z) for x, y, z in centres]
    lone = [
        (x, y, ring[0])
        for (x, y, _), ring in zip(centres, rings, strict=True)
        if not any(math.dist(ring, other) <= _PAIRING_MM for other in rings if other is not ring)
    ]
    return any(abs(x * v - y * u) > _PAIRING_MM / 2 * (r + s) for (x, y, r), (u, v, s) in combinations(lone, 2))


def _on_one_plumb_line(points: Floats) -> bool:
    most_mm = SYMMETRY_MM + ROUNDING_MM
    outer = points[np.hypot(*points.T) > most_mm / 2]  # two that are too far apart cannot both be nearer the middle
    return all(np.hypot(*(points - point).T).max() <= most_mm for point in outer)


def _guesses(solids: Solids) -> Iterator[float]:
    """Headings of the mirror's normal. The outermost corner must map to some corner like it."""
    corners = solids.corners.reshape(-1, 3)
    radii = np.hypot(corners[:, 0], corners[:, 1])
    bearings = np.arctan2(corners[:, 1], corners[:, 0])
    outermost = radii.argmax()
    alike = (radii >= radii[outermost] - 2 * SYMMETRY_MM) & (
        np.abs(corners[:, 2] - corners[outermost, 2]) <= SYMMETRY_MM + ROUNDING_MM
    )
    for bearing in bearings[alike]:
        yield float((bearing + bearings[outermost] + np.pi) / 2)


def _pair_up(solids: Solids, angle: float, images: Images) -> tuple[Ints, Ints] | None:
    """Each box's partner in this mirror, and for each of its corners the partner's corner."""
    normal = np.array([np.cos(angle), np.sin(angle), 0])
    mirror = np.eye(3) - 2 * np.outer(normal, normal)
    partners = images.nearest(solids.centres @ mirror)
    if partners is None or (partners[partners] != np.arange(len(solids))).any():
        return None
    arms = solids.corners - solids.centres[:, None]
    return partners, np.linalg.norm((arms @ mirror)[:, :, None] - arms[partners][:, None], axis=3).argmin(axis=2)


def _best_fit(points: Floats, images: Floats, angle: float) -> float:
    """The least, over mirrors near `angle`, of the worst distance from a mirrored point to its image."""
    middles, spans = (points + images)[:, :2] / 2, points - images
    angle_span = min(np.pi / 8, _PAIRING_MM / np.hypot(points[:, 0], points[:, 1]).max())
    offset, offset_span, worst = 0.0, SYMMETRY_MM, np.inf
    for _ in range(14):
        angles, offsets = angle + angle_span * _ZOOM_GRID, offset + offset_span * _ZOOM_GRID
        normals = np.stack([np.cos(angles), np.sin(angles)])
        across = 2 * ((middles @ normals)[:, :, None] - offsets)
        in_plane = (spans * spans).sum(axis=1)[:, None] - (spans[:, :2] @ normals) ** 2
        errors = (across**2 + in_plane[:, :, None]).max(axis=0)
        row, column = np.unravel_index(errors.argmin(), errors.shape)
        angle, offset, worst = float(angles[row]), float(offsets[column]), np.sqrt(max(errors[row, column], 0))
        if worst <= SYMMETRY_MM:
            break
        angle_span, offset_span = angle_span / 2, offset_span / 2
    return float(worst)
