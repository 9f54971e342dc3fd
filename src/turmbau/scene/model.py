"""A scene: pieces on a table, and the actions that are to follow."""

import math
from collections.abc import Collection, Iterable
from functools import cached_property
from typing import Any

import msgspec
import numpy as np

from turmbau.base.display import as_png
from turmbau.base.errors import InputError, located, require_at_most, require_between, unknown
from turmbau.base.language import tr
from turmbau.base.names import doubled, look_of
from turmbau.base.sizes import ASSUMED, MAX_BOUNCE, Sizes
from turmbau.base.surroundings import set_in_use
from turmbau.scene.actions import Action, AnyAction, Drag, Place, PullPaper, Push, Remove, Throw
from turmbau.scene.pieces import TABLE_REACH_MM, Piece
from turmbau.scene.rotations import Vector, heading

MAX_PIECES = 5000
MAX_ACTIONS = 10_000
_MOST_TILT_DEG = 60
_OF_THE_SET = -math.inf  # stands for a friction that was not given, until the scene is made


class Table(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """The table top. Positions are measured on it, so tilting it turns gravity, not the pieces."""

    tilt_deg: float = 0.0
    downhill_deg: float = 0.0
    friction: float | None = None
    """Between the table and a piece; None for the scene's own."""

    def __post_init__(self) -> None:
        require_between("tilt_deg", self.tilt_deg, 0, _MOST_TILT_DEG)
        require_between("downhill_deg", self.downhill_deg, -360, 360)
        if self.friction is not None:
            require_between("friction", self.friction, 0, 5)

    @property
    def down(self) -> Vector:
        """The direction of gravity."""
        x, y, _ = heading(self.downhill_deg)
        tilt = math.radians(self.tilt_deg)
        return (x * math.sin(tilt), y * math.sin(tilt), -math.cos(tilt))

    def tilted_further(self, tilt_deg: float, downhill_deg: float) -> "Table":
        """With gravity turned by so much more towards that heading, as far as a table can be tilted."""
        if self.tilt_deg:
            down, way, tilt = np.array(self.down), np.array(heading(downhill_deg)), math.radians(tilt_deg)
            aside = way - (way @ down) * down
            x, y, z = down * math.cos(tilt) + aside / np.linalg.norm(aside) * math.sin(tilt)
            tilt_deg, downhill_deg = math.degrees(math.atan2(math.hypot(x, y), -z)), math.degrees(math.atan2(y, x))
        return msgspec.structs.replace(self, tilt_deg=min(tilt_deg, _MOST_TILT_DEG), downhill_deg=downhill_deg)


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


class Scene(msgspec.Struct, frozen=True, dict=True):
    """Pieces, actions and all that their motion depends on. Friction and bounce are by default those of `using_set`."""

    pieces: tuple[Piece, ...] = ()
    actions: tuple[Action, ...] = ()
    friction: float = msgspec.field(default_factory=lambda: _OF_THE_SET)
    table: Table = Table()
    tray: Sheet | None = None
    paper: Sheet | None = None
    bounce: float = msgspec.field(default_factory=lambda: set_in_use().restitution)
    """The share of its speed that a piece keeps in an impact."""
    draft: bool = False
    """Unfinished: in the sandbox nothing moves until it is let go. A simulation lets go at once."""

    def __post_init__(self) -> None:
        if self.friction is _OF_THE_SET:
            for key, value in frictions_of(set_in_use(), self.table).items():
                msgspec.structs.force_setattr(self, key, value)
        msgspec.structs.force_setattr(self, "pieces", tuple(self.pieces))
        msgspec.structs.force_setattr(self, "actions", tuple(self.actions))
        msgspec.structs.force_setattr(self, "draft", bool(self.draft))
        require_between("friction", self.friction, 0, 5)
        require_between("bounce", self.bounce, 0, MAX_BOUNCE)
        require_room(len(self.pieces), len(self.actions))
        if twice := doubled(piece.id for piece in self.pieces):
            told = tr("piece {id!r}: id is used {count} times; each piece needs its own", id=twice[0], count=twice[1])
            raise InputError(told)
        if self.actions:
            self._validate_actions()

    def _validate_actions(self) -> None:
        rehearsal = Rehearsal(self)
        for number, action in sorted(enumerate(self.actions, 1), key=lambda entry: entry[1].at_s):
            with located(tr("action {number}", number=number)):
                rehearsal.do(action)

    @cached_property
    def tower(self) -> tuple[Piece, ...]:
        """Every piece that is not in the supply."""
        return tuple(piece for piece in self.pieces if not piece.supply)

    @property
    def brought(self) -> tuple[Piece, ...]:
        """The pieces that its actions place or throw."""
        return tuple(action.piece for action in self.actions if isinstance(action, Place | Throw))

    @property
    def floor_friction(self) -> float:
        return self.friction if self.table.friction is None else self.table.friction

    @cached_property
    def _by_id(self) -> dict[str, Piece]:
        return {piece.id: piece for piece in self.pieces}

    def piece(self, id: str) -> Piece:
        if not isinstance(id, str) or id not in self._by_id:
            raise unknown("piece", id, self._by_id)
        return self._by_id[id]

    def with_pieces(self, pieces: Iterable[Piece]) -> "Scene":
        """The same table with these pieces on it, and no actions."""
        return msgspec.structs.replace(self, pieces=tuple(pieces), actions=())

    def with_actions(self, *actions: Action) -> "Scene":
        return msgspec.structs.replace(self, actions=actions)

    def let_go(self) -> "Scene":
        """The same, but no draft."""
        return msgspec.structs.replace(self, draft=False) if self.draft else self

    def _repr_png_(self) -> bytes | None:
        return as_png(self)


def frictions_of(sizes: Sizes, table: Table) -> dict[str, Any]:
    """The keys that a set gives to a scene that states no friction. A table that states its own keeps it."""
    if table.friction is None and sizes.table_friction is not None:
        table = msgspec.structs.replace(table, friction=sizes.table_friction)
    return {"friction": sizes.friction, "table": table}


def scene_of(sizes: Sizes, pieces: Iterable[Piece] = (), **keys: Any) -> Scene:
    """With that set's friction and bounce, unless the keys give their own."""
    if "friction" not in keys:
        keys |= frictions_of(sizes, keys.get("table", Table()))
    return Scene(tuple(pieces), **{"bounce": sizes.restitution, **keys})


def require_room(pieces: int, actions: int = 0) -> None:
    require_at_most("pieces", pieces, MAX_PIECES)
    require_at_most("actions", actions, MAX_ACTIONS)


class Rehearsal:
    """Follows which pieces are on a scene's table, from one action to the next."""

    def __init__(self, scene: Scene) -> None:
        self._present, self._paper = {piece.id for piece in scene.tower}, scene.paper
        self._looks = set(map(look_of, self._present))

    def do(self, action: Action) -> None:
        """One that cannot be done is refused, and changes nothing."""
        require_possible(action, self._present, self._paper, self._looks)
        if isinstance(action, Place | Throw):
            self._present.add(action.piece.id)
            self._looks.add(look_of(action.piece.id))
        elif isinstance(action, Remove):
            self._present.remove(action.target)
            self._looks.remove(look_of(action.target))


def require_possible(
    action: AnyAction, present: Collection[str], paper: Sheet | None, looks: Collection[str] | None = None
) -> None:
    """Refuse an action that cannot be done with the pieces `present` on the table. Knowing their `looks` saves time."""
    if isinstance(action, Place | Throw):
        if look_of(action.piece.id) in (map(look_of, present) if looks is None else looks):
            raise InputError(tr("piece {id!r}: id is already on the table", id=action.piece.id))
        require_room(len(present) + 1)
    elif isinstance(action, Remove | Push | Drag) and action.target not in present:
        raise unknown("target", action.target, sorted(present))
    elif isinstance(action, PullPaper) and paper is None:
        raise InputError(tr('pull_paper needs paper on the table; add "paper": {} to the scene'))


BARE_TABLE = scene_of(ASSUMED)
