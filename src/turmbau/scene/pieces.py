"""Bricks, dice and blocks: boxes with a pose and a motion."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, Literal, get_args

import msgspec

from turmbau.base.errors import InputError, located, require_between, unknown
from turmbau.base.language import marked, tr
from turmbau.base.message import Mention, Pieces
from turmbau.base.names import look_of, require_visible
from turmbau.base.sizes import ASSUMED, Sizes
from turmbau.scene.colors import COLORS, any_color, brick_color
from turmbau.scene.rotations import UPRIGHT, ZERO, Quaternion, Vector, X, Y, Z, quaternion, rotate, then, turn, vector

Kind = Literal["brick", "die", "block"]
KINDS: tuple[Kind, ...] = get_args(Kind)

TABLE_REACH_MM = 1e7
_MOST_A_SECOND = 1e6  # millimetres or radians; a fall from the table's reach gives less
IN_METRES = marked("these look like metres, but the unit is millimetres")

FACE_NORMALS: dict[int, Vector] = {
    1: (0, 0, 1),
    2: (1, 0, 0),
    3: (0, 1, 0),
    4: (0, -1, 0),
    5: (-1, 0, 0),
    6: (0, 0, -1),
}
FACE_UP: dict[int, Quaternion] = {
    1: UPRIGHT,
    2: turn(Y, -90),
    3: turn(X, 90),
    4: turn(X, -90),
    5: turn(Y, 90),
    6: turn(X, 180),
}


class Piece(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A box of even density. `position_mm` is its centre; `rotation` is a quaternion (x, y, z, w)."""

    id: str
    kind: Kind
    color: str | None = None
    """One of the bricks' five; or for a die or a block, also #rrggbb."""
    position_mm: Vector
    rotation: Quaternion = UPRIGHT
    size_mm: Vector
    mass_g: float
    supply: bool = False
    """True for a piece that waits beside the table: it is neither simulated nor judged."""
    velocity_mm_s: Vector = ZERO
    spin_rad_s: Vector = ZERO
    """About the table's axes."""

    def __post_init__(self) -> None:
        if not (self.id.isascii() and self.id.isprintable() and self.id.strip()):  # most are, and this is quick
            _require_id(self.id)
        if self.kind not in KINDS:
            raise unknown("kind", self.kind, KINDS)
        if self.color is None and self.kind == "brick":
            raise InputError(f"color is missing; a brick is one of: {', '.join(COLORS)}")
        if self.color is not None and not (isinstance(self.color, str) and self.color in COLORS):
            read = brick_color if self.kind == "brick" else any_color
            msgspec.structs.force_setattr(self, "color", read(self.color))
        for coordinate in self.position_mm:
            require_between("position_mm", coordinate, -TABLE_REACH_MM, TABLE_REACH_MM)
        if all(0 < side < 1 for side in self.size_mm):
            raise InputError(f"size_mm: {tr(IN_METRES)}")
        for side in self.size_mm:
            require_between("size_mm", side, 1, 2000)
        require_between("mass_g", self.mass_g, 0.001, 1e5)
        if self.velocity_mm_s is not ZERO or self.spin_rad_s is not ZERO:
            self._check_motion()
        length = math.hypot(*self.rotation)
        if not 1e-6 < length < math.inf:
            raise InputError("rotation must be four finite numbers (x, y, z, w), not all zero")
        # Leaving a unit quaternion alone keeps a saved scene the same bit for bit.
        if abs(length - 1) > 1e-12:
            msgspec.structs.force_setattr(self, "rotation", tuple(part / length for part in self.rotation))

    def _check_motion(self) -> None:
        for field in ("velocity_mm_s", "spin_rad_s"):
            values = vector(getattr(self, field))
            for value in values:
                require_between(field, value, -_MOST_A_SECOND, _MOST_A_SECOND)
            # A file leaves out only the default itself, not its equal.
            msgspec.structs.force_setattr(self, field, values if any(values) else ZERO)

    def moved(
        self,
        position_mm: Vector,
        rotation: Quaternion | None = None,
        *,
        velocity_mm_s: Vector = ZERO,
        spin_rad_s: Vector = ZERO,
    ) -> "Piece":
        """The same piece at another pose. It is at rest there, unless it is given a motion."""
        return msgspec.structs.replace(
            self,
            position_mm=vector(position_mm),
            rotation=self.rotation if rotation is None else quaternion(rotation),
            velocity_mm_s=velocity_mm_s,
            spin_rad_s=spin_rad_s,
        )

    @property
    def face_up(self) -> int:
        """The number that a die in this pose shows."""
        return max(FACE_NORMALS, key=lambda face: rotate(self.rotation, FACE_NORMALS[face])[2])


def _require_id(id: str) -> None:
    with located("id"):
        require_visible(id)
    if not look_of(id):
        raise InputError(tr("id must not be empty"))


def bricks_called(*ids: str) -> Pieces:
    """For a message, where only the ids are left. Those of a game's bricks begin with their colour."""
    stems = (id.partition("-")[0] for id in ids)
    return Pieces(
        tuple(Mention(id, "brick", stem if stem in COLORS else None) for id, stem in zip(ids, stems, strict=True))
    )


def upwards(pieces: Iterable[Piece]) -> list[Piece]:
    """Lowest first: an order in which neither the ids nor the order in a file have a say."""
    return sorted(pieces, key=lambda piece: piece.position_mm[::-1])


def standard_size_and_mass(kind: Kind, sizes: Sizes = ASSUMED) -> tuple[Vector, float]:
    """Of a die or a brick; a block has none."""
    if kind == "die":
        return (sizes.die_edge_mm, sizes.die_edge_mm, sizes.die_edge_mm), sizes.die_mass_g
    return (sizes.brick_width_mm, sizes.brick_width_mm, sizes.brick_length_mm), sizes.brick_mass_g


def with_bricks_of(pieces: Iterable[Piece], sizes: Sizes) -> Sizes:
    """The set, with the commonest of these bricks in place of its own."""
    bricks = sorted((min(each.size_mm), max(each.size_mm), each.mass_g) for each in pieces if each.kind == "brick")
    if not bricks:
        return sizes
    width_mm, length_mm, mass_g = Counter(bricks).most_common(1)[0][0]
    return msgspec.structs.replace(sizes, brick_width_mm=width_mm, brick_length_mm=length_mm, brick_mass_g=mass_g)


def _piece(id: str, kind: Kind, color: Any, at: Vector, rotation: Quaternion, size: Vector, mass: float) -> Piece:
    return Piece(
        id=id,
        kind=kind,
        color=color,
        position_mm=vector(at),
        rotation=quaternion(rotation),
        size_mm=vector(size),
        mass_g=float(mass),
    )


def brick(id: str, color: str, position_mm: Vector, rotation: Quaternion = UPRIGHT, *, sizes: Sizes = ASSUMED) -> Piece:
    """A brick of the set. Unrotated, it is upright."""
    return _piece(id, "brick", color, position_mm, rotation, *standard_size_and_mass("brick", sizes))


def die(id: str, position_mm: Vector, rotation: Quaternion = UPRIGHT, *, sizes: Sizes = ASSUMED) -> Piece:
    """A die of the set. Unrotated, it shows 1 on +z, 2 on +x and 3 on +y."""
    return _piece(id, "die", None, position_mm, rotation, *standard_size_and_mass("die", sizes))


def block(
    id: str,
    size_mm: Vector,
    mass_g: float,
    position_mm: Vector,
    rotation: Quaternion = UPRIGHT,
    color: str | Sequence[int] | None = None,
) -> Piece:
    """A box of any size, and of any colour: a name, #rrggbb, or red, green and blue. It is no brick to the cards."""
    return _piece(id, "block", color, position_mm, rotation, size_mm, mass_g)


def carried(pieces: Sequence[Piece], by_mm: Vector, turn_deg: float = 0.0) -> list[Piece]:
    """The pieces turned about the z axis and then moved, as a whole."""
    rotation = turn(Z, turn_deg)
    result = []
    for piece in pieces:
        x, y, z = rotate(rotation, piece.position_mm)
        velocity, spin = (
            rotate(rotation, each) if any(each) else ZERO for each in (piece.velocity_mm_s, piece.spin_rad_s)
        )
        place = (x + by_mm[0], y + by_mm[1], z + by_mm[2])
        result.append(piece.moved(place, then(piece.rotation, rotation), velocity_mm_s=velocity, spin_rad_s=spin))
    return result
