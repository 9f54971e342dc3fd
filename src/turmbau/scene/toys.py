"""The toy box, which is in assets/toys.toml."""

import tomllib
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Unpack

import msgspec

from turmbau.base.errors import InputError, located
from turmbau.base.files import read_text
from turmbau.base.language import language
from turmbau.base.records import Record, as_record, build, choice
from turmbau.base.resources import asset
from turmbau.scene.builders import Material, Paint, piece_of
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import UPRIGHT, ZERO, Quaternion, Vector
from turmbau.scene.shape_keys import Keys, polyhedron_keys, with_shape_read

_FILE = asset("toys.toml")
_NOT_THE_TOYS = ("id", "kind", "position_mm", "rotation")


class _Titled(msgspec.Struct):
    title: dict[str, str]


@dataclass(frozen=True, eq=False)
class Toy:
    name: str
    _titles: dict[str, str]
    _record: Record

    @property
    def title(self) -> str:
        """For players, in the present language."""
        return self._titles.get(language()) or self._titles.get("en") or self.name

    @property
    def color(self) -> str | None:
        return self._piece.color

    @property
    def mass_g(self) -> float:
        return self._piece.mass_g

    @property
    def piece_keys(self) -> Keys:
        """All but its id and its pose."""
        return {key: value for key, value in msgspec.structs.asdict(self._piece).items() if key not in _NOT_THE_TOYS}

    @cached_property
    def _piece(self) -> Piece:
        from turmbau.scene.shapes.outlines import Outline  # late: each command reads scenes, and few have a toy

        with located(_FILE), located(self.name):
            record = dict(self._record)
            outline = {key: record.pop(key) for key in Outline.__struct_fields__ if key in record}
            record = (
                record | polyhedron_keys(build(Outline, outline).sawn()) if outline else with_shape_read(record, {})
            )
            return build(Piece, record | {"id": self.name, "kind": "block", "position_mm": ZERO})


@cache
def toy_box() -> dict[str, Toy]:
    """By name, in the order of the file. A toy's shape is made when it is first needed."""
    text, toys = read_text(_FILE), {}
    with located(_FILE):
        try:
            tables = as_record(tomllib.loads(text))
        except tomllib.TOMLDecodeError as error:
            raise InputError(f"is not valid TOML: {error}") from None
        for name, table in tables.items():
            with located(name):
                record = as_record(table)
                title = record.pop("title", {})
                titled = build(_Titled, {"title": {"en": title} if isinstance(title, str) else title})
                toys[name] = Toy(name, titled.title, record)
    return toys


def toy_called(name: object) -> Toy:
    return toy_box()[choice("toy", name, toy_box())]


def toy(
    id: str,
    name: str,
    position_mm: Vector | None = None,
    rotation: Quaternion = UPRIGHT,
    color: Paint = None,
    **material: Unpack[Material],
) -> Piece:
    """A block from the toy box, such as `plank`, `domino` or `arch`. Without a position, it is on the table's middle.

    >>> toy("first", "plank").position_mm
    (0.0, 0.0, 3.9)
    """
    keys = toy_called(name).piece_keys | {"position_mm": ZERO} | ({} if color is None else {"color": color})
    piece = piece_of(id, "block", keys, position_mm, rotation, material)
    if position_mm is not None:
        return piece
    return msgspec.structs.replace(piece, position_mm=(0.0, 0.0, -piece.solid.bounds(piece.rotation)[2]))
