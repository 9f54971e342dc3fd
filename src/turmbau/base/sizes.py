"""A set: the sizes of the game material, its friction and its bounce. The assumed one is in assets/sizes.toml."""

from pathlib import Path
from typing import Annotated, Literal, get_args

import msgspec

from turmbau.base.errors import InputError
from turmbau.base.resources import asset

MAX_BOUNCE = 0.7
DieStyle = Literal["casino", "rounded", "cut_corners"]
DIE_STYLES: tuple[DieStyle, ...] = get_args(DieStyle)
_Radius = Annotated[float, msgspec.Meta(ge=0, le=500)]
_Positive = Annotated[float, msgspec.Meta(ge=1, le=1000)]
_Mass = Annotated[float, msgspec.Meta(ge=0.001, le=1e5)]


class Sizes(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    die_edge_mm: _Positive
    die_mass_g: _Mass
    brick_width_mm: _Positive
    brick_length_mm: _Positive
    brick_mass_g: _Mass
    tray_edge_mm: _Positive
    paper_mm: tuple[_Positive, _Positive]
    box_sides_mm: tuple[_Positive, _Positive]
    foundation_card_mm: tuple[_Positive, _Positive]
    friction: Annotated[float, msgspec.Meta(ge=0, le=5)]
    restitution: Annotated[float, msgspec.Meta(ge=0, le=MAX_BOUNCE)]
    # Sets in older files do not state these.
    die_style: DieStyle = "casino"
    die_edge_radius_mm: _Radius = 2.0
    """Of a rounded die."""
    brick_edge_radius_mm: _Radius = 0.0


def _read(path: Path) -> Sizes:
    try:
        return msgspec.toml.decode(path.read_text("utf-8-sig"), type=Sizes)
    except msgspec.DecodeError as error:
        raise InputError(f"{path}: {error}") from None


ASSUMED = _read(asset("sizes.toml"))
