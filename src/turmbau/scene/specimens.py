"""Scenes of other shapes than boxes, with their answers in closed form. Examples, laws and tests share them."""

import math
from collections.abc import Callable
from itertools import combinations, product
from typing import Unpack

import numpy as np
from msgspec.structs import replace

from turmbau.base.sizes import ASSUMED, Sizes
from turmbau.scene.builders import Material, ball, block, compound, convex, cylinder, die
from turmbau.scene.model import Scene, Table, scene_of
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import LYING_ACROSS, UPRIGHT, ZERO, Quaternion, Vector

LEAST_LOG_FRICTION = 2 - math.sqrt(3)
_WOOD_G_MM3 = 0.0007


def prism(outline_mm: list[tuple[float, float]], depth_mm: float) -> list[Vector]:
    """The corners of an outline in x and z that reaches so deep along y."""
    return [(x, side * depth_mm / 2, z) for (x, z), side in product(outline_mm, (-1, 1))]


def _bar(left: float, right: float, bottom: float, top: float, depth_mm: float) -> list[Vector]:
    return prism(list(product((left, right), (bottom, top))), depth_mm)


def wooden(piece: Piece) -> Piece:
    return replace(piece, mass_g=piece.solid.volume_mm3 * _WOOD_G_MM3)


def on_table(piece: Piece, x: float = 0.0, y: float = 0.0, rotation: Quaternion | None = None) -> Piece:
    return piece.moved((x, y, -piece.solid.bounds(rotation or piece.rotation)[2]), rotation)


def arch(count: int = 9, thickness_share: float = 0.2, radius_mm: float = 100.0, *, sizes: Sizes = ASSUMED) -> Scene:
    """A half circle of wedges, as thick as that share of its mid-line's radius. It is so rough that none can slide."""
    inner, outer = (radius_mm * (1 + side * thickness_share / 2) for side in (-1, 1))
    stones = []
    for number in range(count):
        angles = (math.pi * number / count, math.pi * (number + 1) / count)
        outline = [(far * math.cos(angle), far * math.sin(angle)) for far, angle in product((inner, outer), angles)]
        stones.append(wooden(convex(f"stone-{number + 1}", prism(outline, 0.4 * radius_mm), 1)))
    return scene_of(sizes, stones, friction=0.8)


def least_arch_thickness(count: int) -> float:
    """As that share. With ever more stones it tends to 0.1075.

    By Heyman's safe theorem it stands if some level thrust, at some height, passes inside every joint.
    """
    joints = np.pi * np.arange(count // 2 + 1) / count
    middles = joints + np.pi / (2 * count)
    shares = np.where(np.arange(len(joints)) < count // 2, 1.0, count % 2 / 2)  # of each stone, on this side

    def stands(share: float) -> bool:
        inner, outer, half = 1 - share / 2, 1 + share / 2, np.pi / (2 * count)
        centres = 2 / 3 * (outer**3 - inner**3) / (outer**2 - inner**2) * np.cos(half) * np.cos(middles)
        weights, moments = (np.cumsum(each[::-1])[::-1] for each in (shares, shares * centres))
        # At each joint: moment of the weights − thrust · height + radius · (thrust · sin + weight · cos) = 0.
        planes = np.array(
            [
                (side * far * np.sin(angle), -side, side * (far * weight * np.cos(angle) - moment))
                for angle, weight, moment in zip(joints, weights, moments, strict=True)
                for far, side in ((outer, 1), (inner, -1))
            ]
        )
        pairs = np.array(list(combinations(planes, 2)))
        corners = np.cross(pairs[:, 0], pairs[:, 1])
        corners = corners[np.abs(corners[:, 2]) > 1e-12]
        return bool(((corners / corners[:, 2:]) @ planes.T >= -1e-9).all(axis=1).any())

    thin, thick = 0.0, 0.2
    while thick - thin > 1e-6:
        middle = (thin + thick) / 2
        thin, thick = (thin, middle) if stands(middle) else (middle, thick)
    return thick


def logs(friction: float, radius_mm: float = 15.0, *, sizes: Sizes = ASSUMED) -> Scene:
    """One on two, on a rough table. They stand with more than LEAST_LOG_FRICTION between them."""
    places = [(-radius_mm, 0, radius_mm), (radius_mm, 0, radius_mm), (0, 0, radius_mm * (1 + math.sqrt(3)))]
    three = (
        wooden(cylinder(id, radius_mm, 5 * radius_mm, 1, place, LYING_ACROSS))
        for id, place in zip(("left", "right", "top"), places, strict=True)
    )
    return scene_of(sizes, three, friction=friction, table=Table(friction=1.0))


def ell(id: str, post_mm: float = 20.0, arm_mm: float = 10.0, **material: Unpack[Material]) -> Piece:
    """A post three times as high as wide, with an arm at its top that sticks out along +x. Its foot begins at x = 0."""
    post, top = _bar(0, post_mm, 0, 3 * post_mm, post_mm), 3 * post_mm
    return wooden(compound(id, [post, _bar(post_mm, post_mm + arm_mm, top - post_mm, top, post_mm)], 1, **material))


def ramp(id: str, length_mm: float = 60.0, height_mm: float = 25.0, **material: Unpack[Material]) -> Piece:
    """It falls towards +x."""
    return wooden(convex(id, prism([(0, 0), (length_mm, 0), (0, height_mm)], length_mm / 2), 1, **material))


def gateway(id: str, width_mm: float = 60.0, **material: Unpack[Material]) -> Piece:
    """Two legs and a beam in one piece, half as high as wide."""
    half, leg = width_mm / 2, width_mm / 6
    parts = [_bar(-half, leg - half, 0, 2 * leg, half), _bar(half - leg, half, 0, 2 * leg, half)]
    return wooden(compound(id, [*parts, _bar(-half, half, 2 * leg, half, half)], 1, **material))


def _loaded(id: str, mm: float) -> Piece:
    return block(id, (mm, mm, mm), 1, ZERO, center_of_mass_mm=(mm / 5, 0, -mm / 8))


SHAPES: dict[str, Callable[[str, float], Piece]] = {
    "box": lambda id, mm: block(id, (mm, 0.7 * mm, 0.5 * mm), 1, ZERO),
    "rounded": lambda id, mm: block(id, (mm, 0.7 * mm, 0.5 * mm), 1, ZERO, edge_radius_mm=mm / 10),
    "cut_corners": lambda id, mm: replace(die(id, ZERO, style="cut_corners"), size_mm=(mm, mm, mm)),
    "pillar": lambda id, mm: cylinder(id, mm / 3, mm, 1, ZERO),
    "coin": lambda id, mm: cylinder(id, mm / 2, mm / 8, 1, ZERO),
    "ball": lambda id, mm: ball(id, mm / 2, 1, ZERO),
    "ramp": lambda id, mm: ramp(id, mm, mm / 2),
    "ell": lambda id, mm: ell(id, mm / 3, mm / 6),
    "gateway": gateway,
    "loaded": _loaded,
}


def specimen(shape: str, mm: float = 30.0, id: str | None = None, rotation: Quaternion = UPRIGHT) -> Piece:
    """A wooden piece of one of the SHAPES, about so large, on the table."""
    return on_table(wooden(SHAPES[shape](id or shape, mm)), rotation=rotation)


def temple(pillars: int = 4, *, sizes: Sizes = ASSUMED) -> Scene:
    """A row of round pillars, under lintels and a gable."""
    pitch, height, beam, span = 60.0, 80.0, 16.0, 60.0 * (pillars - 1)
    places = [pitch * number - span / 2 for number in range(pillars)]
    pieces = [
        cylinder(f"pillar-{n}", 14, height, 1, (x, 0, height / 2), color="ivory") for n, x in enumerate(places, 1)
    ]
    for number, x in enumerate(places[:-1], 1):
        pieces.append(block(f"lintel-{number}", (pitch, 28, beam), 1, (x + pitch / 2, 0, height + beam / 2)))
    eaves = height + beam
    gable = convex(
        "gable", prism([(-span / 2, eaves), (span / 2, eaves), (0, eaves + span / 5)], 28), 1, color="sienna"
    )
    return scene_of(sizes, map(wooden, (*pieces, gable)))
