"""The sizes of the game material, from assets/sizes.toml."""

from collections.abc import Callable
from functools import cache
from typing import Annotated, TypeVar

import msgspec

from turmbau.base.errors import InputError
from turmbau.base.files import read_text
from turmbau.base.resources import asset

_Result = TypeVar("_Result")
_Positive = Annotated[float, msgspec.Meta(ge=1, le=1000)]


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


_in_use: Sizes | None = None
_dependants: list[Callable[[], None]] = []


def sizes() -> Sizes:
    return _in_use or assumed_sizes()


def use_sizes(own: Sizes | None) -> None:
    """Go over to a player's own set, or back to the assumed one. Only the window does."""
    global _in_use
    if (own or assumed_sizes()) != sizes():
        _in_use = own
        for forget in _dependants:
            forget()


def cached_for_sizes(work: Callable[..., _Result]) -> Callable[..., _Result]:
    """As functools.cache, for a result that depends on the sizes."""
    cached = cache(work)
    _dependants.append(cached.cache_clear)
    return cached


@cache
def assumed_sizes() -> Sizes:
    path = asset("sizes.toml")
    try:
        return msgspec.toml.decode(read_text(path), type=Sizes)
    except msgspec.DecodeError as error:
        raise InputError(f"{path}: {error}") from None
