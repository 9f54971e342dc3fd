"""The vertical mirrors that map solids of any shape onto each other.

Two convex solids lie within some distance of each other just if they reach equally far, to that much, in every
direction. So no corner is needed, and it does not matter how a round piece is turned.
"""

import math
from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from turmbau.base.arrays import UP, Floats, Ints
from turmbau.base.tolerances import ROUNDING_MM, SYMMETRY_MM
from turmbau.geometry.bounds import close_points
from turmbau.geometry.convex.pairs import Pair
from turmbau.geometry.convex.seams import lie_in
from turmbau.geometry.images import Images, cheapest
from turmbau.geometry.solids import Solids
from turmbau.scene.shapes.parts import Hull
from turmbau.scene.shapes.solid import Solid

_MOST_MM = SYMMETRY_MM + ROUNDING_MM
_PAIRING_MM = 4 * SYMMETRY_MM
_STEP_MM = SYMMETRY_MM / 2  # how far the outermost point's image may be off at the best of the headings tried
_ZOOM_GRID = np.linspace(-1, 1, 5)
_OFFSETS_MM = np.linspace(-SYMMETRY_MM, SYMMETRY_MM, 81)
_ZOOMS = 6
_MOST_PROBES = 150
_MOST_TIPS = 12
_POINT = Solid((Hull(np.zeros((1, 3))),), 0.0, np.zeros((3, 3)))

# Directions across the mirror, along it, and up; and for each, which of them is its image.
_HEADINGS, _SLOPES = np.meshgrid(np.radians(np.arange(0, 360, 15)), np.radians(np.arange(-90, 91, 15)))
_WAYS = np.stack([np.cos(_SLOPES) * np.sin(_HEADINGS), np.cos(_SLOPES) * np.cos(_HEADINGS), np.sin(_SLOPES)], axis=-1)
_WAYS = np.unique(_WAYS.reshape(-1, 3).round(12) + 0.0, axis=0)
_IMAGES = (_WAYS * (-1, 1, 1) @ _WAYS.T).argmax(axis=1)


def has_a_mirror(solids: Solids, needs_a_swap: bool) -> bool:
    """They lie around the origin. With `needs_a_swap`, a mirror that maps each onto itself does not count."""
    step = _STEP_MM / float((np.hypot(*solids.centres[:, :2].T) + solids.radii).max())
    rough, all_convex = [], all(len(shape.parts) == 1 for shape in solids.shapes)
    for angle, partners in _pairings(solids, np.arange(0, math.pi, step)):
        if not (needs_a_swap and (partners == np.arange(len(solids))).all()):
            rough.append((_misfit(solids, partners, angle)[0], angle, partners))
            if all_convex and rough[-1][0] <= _MOST_MM:
                return True
    for misfit_mm, angle, partners in sorted(rough, key=lambda each: each[0]):
        if misfit_mm > _MOST_MM + _STEP_MM:
            break
        misfit_mm, offset_mm, angle = _fitted(solids, partners, angle, step / 2)
        if misfit_mm <= _MOST_MM and _hollows_match(solids, partners, angle, offset_mm):
            return True
    return False


def _frame(angle: float) -> Floats:
    return np.array([(math.cos(angle), math.sin(angle), 0), (-math.sin(angle), math.cos(angle), 0), UP])


def _mirrored(points: Floats, angle: float, offset_mm: float = 0.0) -> Floats:
    normal = _frame(angle)[0]
    return np.asarray(points - 2 * (points @ normal - offset_mm)[..., None] * normal)


def _reaches(solids: Solids, angle: float) -> Floats:
    ways = _WAYS @ _frame(angle)
    return np.asarray(solids.reach_along(ways) + solids.centres @ ways.T)


def _pairings(solids: Solids, angles: Floats) -> Iterator[tuple[float, Ints]]:
    """The headings of a mirror's normal at which each has a partner in about the right place, and those partners."""
    centres = solids.centres
    outermost = centres[np.hypot(*centres[:, :2].T).argmax()]
    normals = np.column_stack([np.cos(angles), np.sin(angles), np.zeros(len(angles))])
    images = outermost - 2 * (normals @ outermost)[:, None] * normals
    possible, images_of = np.unique(close_points(images, centres, _PAIRING_MM)[0]), Images(centres, _PAIRING_MM)
    for angle in angles[possible].tolist():
        if found := images_of.candidates(_mirrored(centres, angle)):
            (own, other, _), reaches = found, _reaches(solids, angle)
            yield angle, cheapest(own, other, np.abs(reaches[own][:, _IMAGES] - reaches[other]).max(axis=1))


def _misfit(solids: Solids, partners: Ints, angle: float) -> tuple[float, float]:
    """At the best offset of the mirror from the origin, and that offset."""
    reaches = _reaches(solids, angle)
    excess, shifts = reaches[:, _IMAGES] - reaches[partners], 2 * _OFFSETS_MM[:, None] * _WAYS[:, 0]
    misfits = np.maximum(excess.max(axis=0) + shifts, -excess.min(axis=0) - shifts).max(axis=1)
    return float(misfits.min()), float(_OFFSETS_MM[misfits.argmin()])


def _fitted(solids: Solids, partners: Ints, angle: float, span: float) -> tuple[float, float, float]:
    """The least misfit near that heading, with its offset and its heading."""
    for _ in range(_ZOOMS):
        best = min((*_misfit(solids, partners, each), each) for each in (angle + span * _ZOOM_GRID).tolist())
        angle, span = best[2], span / 2
    return best


def _hollows_match(solids: Solids, partners: Ints, angle: float, offset_mm: float) -> bool:
    """How far a solid reaches says nothing of its hollows. So the image of its partner must not lie in them."""
    for index, partner in enumerate(partners.tolist()):
        if len(solids.shapes[partner].parts) > 1:
            images = _mirrored(
                _probes(solids.shapes[index]) @ solids.axes[index] + solids.centres[index], angle, offset_mm
            )
            images = images[
                ~lie_in(solids.shapes[partner], (images - solids.centres[partner]) @ solids.axes[partner].T)
            ]
            points = Solids(images, np.tile(np.eye(3), (len(images), 1, 1)), [_POINT] * len(images))
            if not all(any(Pair(solids, partner, points, at).within(_MOST_MM)) for at in range(len(points))):
                return False
    return True


@lru_cache(maxsize=64)
def _probes(solid: Solid) -> Floats:
    """Points all over it: of each part, its middle, where it goes farthest, and what lies halfway between those."""
    found = []
    for part in solid.parts[:: math.ceil(len(solid.parts) / _MOST_PROBES)]:
        tips = np.unique(part.support(_WAYS), axis=0)
        tips = tips[:: math.ceil(len(tips) / _MOST_TIPS)]
        first, second = np.triu_indices(len(tips))
        found += [tips.mean(axis=0, keepdims=True), (tips[first] + tips[second]) / 2]
    points = np.concatenate(found)
    return np.asarray(points[np.random.default_rng(0).permutation(len(points))[:_MOST_PROBES]])
