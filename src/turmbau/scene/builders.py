"""Makes pieces: the games' bricks and dice, and blocks of any shape."""

from collections.abc import Sequence
from typing import Any, TypedDict, Unpack

from turmbau.base.errors import require_between
from turmbau.base.records import choice
from turmbau.base.sizes import ASSUMED, DIE_STYLES, Sizes
from turmbau.scene.pieces import MOST_SIDE_MM, Kind, Piece
from turmbau.scene.rotations import UPRIGHT, Quaternion, Vector, quaternion, vector
from turmbau.scene.shapes.polyhedra import Polyhedron, centred, polyhedral_solid

Paint = str | Sequence[int] | None
"""A name, #rrggbb, or red, green and blue."""


class Material(TypedDict, total=False):
    """What any piece may have of its own."""

    friction: float | None
    bounce: float | None
    center_of_mass_mm: Vector
    inertia_g_mm2: tuple[float, ...]


def standard_keys(kind: Kind, sizes: Sizes, style: str | None = None) -> dict[str, Any]:
    """What the set says of a brick, or of a die in that style or else its own."""
    if kind == "brick":
        size_mm = (sizes.brick_width_mm, sizes.brick_width_mm, sizes.brick_length_mm)
        return {"size_mm": vector(size_mm), "mass_g": sizes.brick_mass_g, "edge_radius_mm": sizes.brick_edge_radius_mm}
    style = sizes.die_style if style is None else choice("style", style, DIE_STYLES)
    return {
        "size_mm": vector([sizes.die_edge_mm] * 3),
        "mass_g": sizes.die_mass_g,
        "shape": "cut_corners" if style == "cut_corners" else "box",
        "edge_radius_mm": sizes.die_edge_radius_mm if style == "rounded" else 0.0,
    }


def _piece(id: str, kind: Kind, at: Vector, rotation: Quaternion, mass_g: float, **keys: Any) -> Piece:
    return Piece(id=id, kind=kind, position_mm=vector(at), rotation=quaternion(rotation), mass_g=float(mass_g), **keys)


def brick(
    id: str,
    color: str,
    position_mm: Vector,
    rotation: Quaternion = UPRIGHT,
    *,
    sizes: Sizes = ASSUMED,
    **material: Unpack[Material],
) -> Piece:
    """A brick of the set. Unrotated, it is upright."""
    return _piece(id, "brick", position_mm, rotation, color=color, **standard_keys("brick", sizes), **material)


def die(
    id: str,
    position_mm: Vector,
    rotation: Quaternion = UPRIGHT,
    style: str | None = None,
    *,
    sizes: Sizes = ASSUMED,
    **material: Unpack[Material],
) -> Piece:
    """A die of the set: `casino`, `rounded` or `cut_corners`. Unrotated, it shows 1 on +z, 2 on +x and 3 on +y."""
    return _piece(id, "die", position_mm, rotation, **standard_keys("die", sizes, style), **material)


def block(
    id: str,
    size_mm: Vector,
    mass_g: float,
    position_mm: Vector,
    rotation: Quaternion = UPRIGHT,
    color: Paint = None,
    edge_radius_mm: float = 0.0,
    **material: Unpack[Material],
) -> Piece:
    """A box of any size, and of any colour: a name, #rrggbb, or red, green and blue. It is no brick to the cards."""
    keys = {"size_mm": vector(size_mm), "edge_radius_mm": float(edge_radius_mm), **material}
    return _piece(id, "block", position_mm, rotation, mass_g, color=color, **keys)


def cylinder(
    id: str,
    radius_mm: float,
    height_mm: float,
    mass_g: float,
    position_mm: Vector,
    rotation: Quaternion = UPRIGHT,
    color: Paint = None,
    **material: Unpack[Material],
) -> Piece:
    """Unrotated, it is upright."""
    require_between("radius_mm", radius_mm, 0.5, MOST_SIDE_MM / 2)
    require_between("height_mm", height_mm, 1, MOST_SIDE_MM)
    keys = {"size_mm": vector((2 * radius_mm, 2 * radius_mm, height_mm)), "shape": "cylinder", **material}
    return _piece(id, "block", position_mm, rotation, mass_g, color=color, **keys)


def ball(
    id: str,
    radius_mm: float,
    mass_g: float,
    position_mm: Vector,
    rotation: Quaternion = UPRIGHT,
    color: Paint = None,
    **material: Unpack[Material],
) -> Piece:
    require_between("radius_mm", radius_mm, 0.5, MOST_SIDE_MM / 2)
    keys = {"size_mm": vector([2 * radius_mm] * 3), "shape": "ball", **material}
    return _piece(id, "block", position_mm, rotation, mass_g, color=color, **keys)


def convex(
    id: str,
    vertices_mm: Sequence[Vector],
    mass_g: float,
    position_mm: Vector | None = None,
    rotation: Quaternion = UPRIGHT,
    color: Paint = None,
    **material: Unpack[Material],
) -> Piece:
    """The hull of these points. It stands where they are, unless its centre is given a position."""
    return compound(id, [vertices_mm], mass_g, position_mm, rotation, color, **material)


def compound(
    id: str,
    parts_mm: Sequence[Sequence[Vector]],
    mass_g: float,
    position_mm: Vector | None = None,
    rotation: Quaternion = UPRIGHT,
    color: Paint = None,
    **material: Unpack[Material],
) -> Piece:
    """One hollow or bent piece, from the points of each of its convex parts. It stands as a `convex` does."""
    shape, centre_mm = centred(Polyhedron(tuple(tuple(map(vector, points)) for points in parts_mm)))
    keys = {"size_mm": polyhedral_solid(shape).size_mm, "shape": shape, **material}
    return _piece(id, "block", centre_mm if position_mm is None else position_mm, rotation, mass_g, color=color, **keys)
