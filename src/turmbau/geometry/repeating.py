"""Copies of a group of pieces: in a row, in a ring, mirrored, or one on another. A count includes the group itself."""

import math
from collections.abc import Sequence
from functools import cache

import numpy as np

from turmbau.base.arrays import Floats
from turmbau.base.tolerances import TOUCH_MM
from turmbau.geometry.arranging import foot_of, moved_as_one, set_down, set_each_down
from turmbau.geometry.bounds import close_points
from turmbau.geometry.picking import solids_in_sight
from turmbau.geometry.placing import level_directions
from turmbau.geometry.posing import solids_of
from turmbau.scene.buildings import JOINT_MM
from turmbau.scene.model import require_room
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import ZERO, Quaternion, Vector, X, Y, Z, heading, quaternion, then, turn, vector
from turmbau.scene.shapes.solid import Solid

_HIGHEST_ORDER = 64
_PROBES = np.random.default_rng(0).normal(size=(64, 3))


def across_deg(group: Sequence[Piece]) -> float:
    """The heading in which the group is narrowest, of those along its first piece's sides. From 0 up to 180."""
    ways = [math.degrees(math.atan2(y, x)) % 180 for x, y, _ in level_directions(solids_of(group[:1]))[0]]
    return round(min(sorted(ways), key=lambda way: round(width_mm(group, way), 3)), 6) % 180


def width_mm(group: Sequence[Piece], heading_deg: float) -> float:
    return _ahead_mm(group, heading_deg) + _ahead_mm(group, heading_deg + 180)


def _ahead_mm(group: Sequence[Piece], heading_deg: float) -> float:
    """How far it reaches from its foot."""
    solids, way = solids_in_sight(group), np.array(heading(heading_deg))
    return float(((solids.centres - foot_of(group)) @ way + solids.reach_along(way[None])[:, 0]).max())


def in_a_row(
    group: Sequence[Piece], others: Sequence[Piece], count: int, gap_mm: float, heading_deg: float
) -> list[Piece]:
    require_room(len(others) + count * len(group))
    step = np.array(heading(heading_deg)) * (width_mm(group, heading_deg) + gap_mm)
    return set_each_down([moved_as_one(group, vector(place * step)) for place in range(1, count)], others)


def tightest_radius_mm(group: Sequence[Piece], count: int, heading_deg: float) -> float:
    """From the foot to the middle of a ring whose neighbours leave a joint open. The middle lies along the heading."""
    half = 180 / count
    # The group must stay in its own slice of the ring, whose sides face these ways.
    beyond_mm = max(_ahead_mm(group, heading_deg + side * (90 - half)) for side in (1, -1))
    return (beyond_mm + JOINT_MM / 2) / math.sin(math.radians(half))


def in_a_ring(
    group: Sequence[Piece], others: Sequence[Piece], count: int, radius_mm: float, heading_deg: float
) -> list[Piece]:
    require_room(len(others) + count * len(group))
    middle = vector(foot_of(group) + radius_mm * np.array(heading(heading_deg)))
    copies = [moved_as_one(group, ZERO, turn(Z, 360 * place / count), middle) for place in range(1, count)]
    return set_each_down(copies, others)


def mirrored(group: Sequence[Piece], others: Sequence[Piece], gap_mm: float, heading_deg: float) -> list[Piece]:
    """A piece that has no mirror plane of its own cannot become its image. It is turned to look most like that."""
    require_room(len(others) + 2 * len(group))
    normal = np.array(heading(heading_deg))
    plane_mm = foot_of(group) @ normal + _ahead_mm(group, heading_deg) + gap_mm / 2
    # Two mirrors make a turn: the piece's own, and then this one.
    half_turn = quaternion((*normal, 0))
    images = [
        piece.moved(
            vector(piece.position_mm + 2 * (plane_mm - piece.position_mm @ normal) * normal),
            then(then(_half_turn_about_mirror(piece.solid, piece.center_of_mass_mm), piece.rotation), half_turn),
        )
        for piece in group
    ]
    return set_down(images, others)


@cache
def _half_turn_about_mirror(solid: Solid, centre_mm: Vector) -> Quaternion:
    """About the normal of the plane, through two of its axes, that mirrors it best."""
    probes = _PROBES / np.linalg.norm(_PROBES, axis=1, keepdims=True)

    def misfit_mm(normal: Vector) -> float:
        images = probes * (1 - 2 * np.array(normal))
        return round(float(np.abs(solid.reach(images) - solid.reach(probes)).max() + abs(np.dot(centre_mm, normal))), 6)

    return quaternion((*min((X, Y, Z), key=misfit_mm), 0))


def bonding_twist_deg(group: Sequence[Piece]) -> float:
    """Half the least turn that leaves the group as it is, which puts pieces over joints. 0 if there is none."""
    corners = solids_in_sight(group).corners.reshape(-1, 3) - foot_of(group)
    orders = (order for order in range(min(max(len(group), 2), _HIGHEST_ORDER), 1, -1) if len(corners) % order == 0)
    return next((180 / order for order in orders if _is_unchanged(corners, 360 / order)), 0.0)


def _is_unchanged(corners: Floats, turn_deg: float) -> bool:
    cos, sin, _ = heading(turn_deg)
    images = corners @ np.array([(cos, sin, 0), (-sin, cos, 0), Z])
    if np.linalg.norm(corners - images[0], axis=1).min() > 2 * TOUCH_MM:  # a quick no
        return False
    return len(np.unique(close_points(images, corners, 2 * TOUCH_MM)[0])) == len(corners)


def upward(group: Sequence[Piece], others: Sequence[Piece], count: int, twist_deg: float) -> list[Piece]:
    """Each copy lies on the one before it, turned about their axis."""
    require_room(len(others) + count * len(group))
    foot = foot_of(group)
    height_mm = float(solids_in_sight(group).tops.max()) - foot[2]
    second = set_down(moved_as_one(group, (0, 0, height_mm), turn(Z, twist_deg), foot), group)
    # One that would drop past the group, as into a wider ring, stays above it: the preview then shows that it falls.
    rise_mm = second[0].position_mm[2] - group[0].position_mm[2]
    rise_mm = rise_mm if rise_mm > TOUCH_MM else height_mm
    layers = (moved_as_one(group, (0, 0, n * rise_mm), turn(Z, n * twist_deg), foot) for n in range(1, count))
    return [piece for layer in layers for piece in layer]
