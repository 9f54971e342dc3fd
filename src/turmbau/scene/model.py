"""A scene: pieces on a table, and the actions that are to follow."""

import math
from collections.abc import Iterable
from typing import Any

import msgspec

from turmbau.base.display import as_png
from turmbau.base.errors import InputError, located, require_between, unknown
from turmbau.base.language import tr
from turmbau.base.names import doubled, look_of
from turmbau.base.sizes import ASSUMED, MAX_BOUNCE, Sizes
from turmbau.base.surroundings import set_in_use
from turmbau.scene.actions import Action, AnyAction, Place, PullPaper, Push, Remove, Throw
from turmbau.scene.pieces import TABLE_REACH_MM, Piece
from turmbau.scene.rotations import Vector, heading

MAX_PIECES = 500
MAX_ACTIONS = 1000


class Table(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """The table top. Positions are measured on it, so tilting it turns gravity, not the pieces."""

    tilt_deg: float = 0.0
    downhill_deg: float = 0.0
    friction: float | None = None
    """Between the table and a piece; None for the scene's own."""

    def __post_init__(self) -> None:
        require_between("tilt_deg", self.tilt_deg, 0, 60)
        require_between("downhill_deg", self.downhill_deg, -360, 360)
        if self.friction is not None:
            require_between("friction", self.friction, 0, 5)

    @property
    def down(self) -> Vector:
        """The direction of gravity."""
        x, y, _ = heading(self.downhill_deg)
        tilt = math.radians(self.tilt_deg)
        return (x * math.sin(tilt), y * math.sin(tilt), -math.cos(tilt))


class Sheet(msgspec.Struct, frozen=True, kw_only=True):
    """A rectangle of no thickness on the table: the dice tray, or a sheet of paper."""

    center_mm: tuple[float, float] = (0.0, 0.0)
    size_mm: tuple[float, float]

    def __post_init__(self) -> None:
        for coordinate, side in zip(self.center_mm, self.size_mm, strict=True):
            require_between("center_mm", coordinate, -TABLE_REACH_MM, TABLE_REACH_MM)
            require_between("size_mm", side, 1, 2000)

    def covers(self, point: Vector) -> bool:
        return all(abs(point[axis] - self.center_mm[axis]) <= self.size_mm[axis] / 2 for axis in (0, 1))


def standard_tray(sizes: Sizes) -> Sheet:
    return Sheet(size_mm=(sizes.tray_edge_mm, sizes.tray_edge_mm))


def standard_paper(sizes: Sizes) -> Sheet:
    return Sheet(size_mm=sizes.paper_mm)


class Scene(msgspec.Struct, frozen=True):
    """Pieces, actions and all that their motion depends on. Friction and bounce are by default those of `using_set`."""

    pieces: tuple[Piece, ...] = ()
    actions: tuple[Action, ...] = ()
    friction: float = msgspec.field(default_factory=lambda: set_in_use().friction)
    table: Table = Table()
    tray: Sheet | None = None
    paper: Sheet | None = None
    bounce: float = msgspec.field(default_factory=lambda: set_in_use().restitution)
    """The share of its speed that a piece keeps in an impact."""

    def __post_init__(self) -> None:
        msgspec.structs.force_setattr(self, "pieces", tuple(self.pieces))
        msgspec.structs.force_setattr(self, "actions", tuple(self.actions))
        require_between("friction", self.friction, 0, 5)
        require_between("bounce", self.bounce, 0, MAX_BOUNCE)
        require_room(len(self.pieces), len(self.actions))
        if twice := doubled(piece.id for piece in self.pieces):
            told = tr("piece {id!r}: id is used {count} times; each piece needs its own", id=twice[0], count=twice[1])
            raise InputError(told)
        self._validate_actions()

    def _validate_actions(self) -> None:
        present = {piece.id for piece in self.tower}
        for number, action in sorted(enumerate(self.actions, 1), key=lambda entry: entry[1].at_s):
            with located(tr("action {number}", number=number)):
                rehearse(action, present, self.paper)

    @property
    def tower(self) -> tuple[Piece, ...]:
        """Every piece that is not in the supply."""
        return tuple(piece for piece in self.pieces if not piece.supply)

    @property
    def floor_friction(self) -> float:
        return self.friction if self.table.friction is None else self.table.friction

    def piece(self, id: str) -> Piece:
        for piece in self.pieces:
            if piece.id == id:
                return piece
        raise unknown("piece", id, (piece.id for piece in self.pieces))

    def with_pieces(self, pieces: Iterable[Piece]) -> "Scene":
        """The same table with these pieces on it, and no actions."""
        return msgspec.structs.replace(self, pieces=tuple(pieces), actions=())

    def with_actions(self, *actions: Action) -> "Scene":
        return msgspec.structs.replace(self, actions=actions)

    def _repr_png_(self) -> bytes | None:
        return as_png(self)


def scene_of(sizes: Sizes, pieces: Iterable[Piece] = (), **keys: Any) -> Scene:
    """With that set's friction and bounce, unless the keys give their own."""
    return Scene(tuple(pieces), **{"friction": sizes.friction, "bounce": sizes.restitution, **keys})


def require_room(pieces: int, actions: int = 0) -> None:
    for key, count, most in (("pieces", pieces, MAX_PIECES), ("actions", actions, MAX_ACTIONS)):
        if count > most:
            raise InputError(tr("{key}: {count} are more than the limit of {most}", key=key, count=count, most=most))


def rehearse(action: Action, present: set[str], paper: Sheet | None) -> None:
    """As `require_possible`, and then change `present` as the action would."""
    require_possible(action, present, paper)
    if isinstance(action, Place | Throw):
        present.add(action.piece.id)
    elif isinstance(action, Remove):
        present.remove(action.target)


def require_possible(action: AnyAction, present: set[str], paper: Sheet | None) -> None:
    """Refuse an action that cannot be done with the pieces `present` on the table."""
    if isinstance(action, Place | Throw):
        if look_of(action.piece.id) in map(look_of, present):
            raise InputError(tr("piece {id!r}: id is already on the table", id=action.piece.id))
        require_room(len(present) + 1)
    elif isinstance(action, Remove | Push) and action.target not in present:
        raise unknown("target", action.target, sorted(present))
    elif isinstance(action, PullPaper) and paper is None:
        raise InputError(tr('pull_paper needs paper on the table; add "paper": {} to the scene'))


BARE_TABLE = scene_of(ASSUMED)
