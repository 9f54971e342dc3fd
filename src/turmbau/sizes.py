"""The sizes of the game material, from assets/sizes.toml."""

from functools import cache
from typing import Annotated

import msgspec

from turmbau.errors import InputError
from turmbau.files import read_text
from turmbau.resources import asset

_Positive = Annotated[float, msgspec.Meta(gt=0, le=1000)]


class Sizes(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    die_edge_mm: _Positive
    die_mass_g: _Positive
    brick_width_mm: _Positive
    brick_length_mm: _Positive
    brick_mass_g: _Positive
    tray_edge_mm: _Positive
    paper_mm: tuple[_Positive, _Positive]
    box_sides_mm: tuple[_Positive, _Positive]
    foundation_card_mm: tuple[_Positive, _Positive]
    friction: Annotated[float, msgspec.Meta(ge=0, le=5)]
    restitution: Annotated[float, msgspec.Meta(ge=0, le=0.7)]


@cache
def sizes() -> Sizes:
    path = asset("sizes.toml")
    try:
        return msgspec.toml.decode(read_text(path), type=Sizes)
    except msgspec.DecodeError as error:
        raise InputError(f"{path}: {error}") from None
