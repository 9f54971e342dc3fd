"""Other shapes in the place of boxes, so that each law runs over them all."""

import random
from collections.abc import Callable, Sequence
from itertools import product

from msgspec.structs import replace

from turmbau.scene import specimens
from turmbau.scene.builders import compound, convex, cylinder, die
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import UPRIGHT, ZERO, Z, rotate, vector

_MOST_OBLONG = 2.5  # a longer piece bridges others, which a cylinder within it would not


def _is_cube(box: Piece) -> bool:
    return len(set(box.size_mm)) == 1


def _rounded(box: Piece, lone: bool) -> Piece:
    return replace(box, edge_radius_mm=min(box.size_mm) / 16)


def _cut_corners(box: Piece, lone: bool) -> Piece:
    return replace(box, shape=die("d", ZERO, style="cut_corners").shape) if _is_cube(box) else _rounded(box, lone)


def _cylinder(box: Piece, lone: bool) -> Piece:
    width, depth, height = box.size_mm
    upright = rotate(box.rotation, Z)[2] > 0.999
    if not (lone and (upright or _is_cube(box))) or max(width, depth) > _MOST_OBLONG * min(width, depth):
        return box
    made = cylinder(box.id, min(width, depth) / 2, height, 1, ZERO)
    return replace(box, shape=made.shape, size_mm=made.size_mm, rotation=box.rotation if upright else UPRIGHT)


def _chamfered(box: Piece, lone: bool) -> Piece:
    cut_mm, halves = min(box.size_mm) / 16, [side / 2 for side in box.size_mm]
    corners = [
        vector(
            sign * (half - cut_mm * (axis != face)) for axis, (sign, half) in enumerate(zip(signs, halves, strict=True))
        )
        for signs, face in product(product((-1, 1), repeat=3), range(3))
    ]
    return replace(box, shape=convex(box.id, corners, 1).shape)


def _hollow(box: Piece, lone: bool) -> Piece:
    """A tube along its own y, of four parts."""
    a, _, c = (side / 2 for side in box.size_mm)
    walls = [
        ((-a, a), (-c, -c / 2)),
        ((-a, a), (c / 2, c)),
        ((-a, -a / 2), (-c / 2, c / 2)),
        ((a / 2, a), (-c / 2, c / 2)),
    ]
    parts = [specimens.prism(list(product(*wall)), box.size_mm[1]) for wall in walls]
    return replace(box, shape=compound(box.id, parts, 1).shape)


CUTS: dict[str, Callable[[Piece, bool], Piece]] = {
    "box": lambda box, lone: box,
    "rounded": _rounded,
    "cut_corners": _cut_corners,
    "cylinder": _cylinder,
    "convex": _chamfered,
    "hollow": _hollow,
}


def recut(piece: Piece, cut: str, among: Sequence[Piece]) -> Piece:
    """A sharp box in another shape of the same height, mass and centre. A stack of them has the same closed forms."""
    if cut == "box" or not piece.is_sharp_box or piece.center_of_mass_mm != ZERO:
        return piece
    lone = not any(other is not piece and other.position_mm[2] == piece.position_mm[2] for other in among)
    return CUTS[cut](replace(piece, kind="block"), lone)


def any_shape(rng: random.Random, box: Piece) -> Piece:
    """One of the specimens, with the box's mass and pose, and within the same ball."""
    shape, probe_mm = rng.choice(list(specimens.SHAPES)), 30.0
    mm = probe_mm * box.solid.radius_mm / specimens.specimen(shape, probe_mm).solid.radius_mm
    made = specimens.specimen(shape, mm, box.id)
    return replace(made, mass_g=box.mass_g).moved(box.position_mm, box.rotation)
