"""The sizes of the game material, from assets/sizes.toml. Like the language, they hold for one thread or task."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, lru_cache
from typing import Annotated, TypeVar

import msgspec

from turmbau.base.errors import InputError
from turmbau.base.files import read_text
from turmbau.base.resources import asset

MAX_BOUNCE = 0.7
_Result = TypeVar("_Result")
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


_in_use: ContextVar[Sizes | None] = ContextVar("sizes", default=None)
_MOST_CACHED = 20


def sizes() -> Sizes:
    return _in_use.get() or assumed_sizes()


def use_sizes(own: Sizes | None) -> None:
    """From now on, this client builds with its user's own set, or with the assumed one. A game keeps its own."""
    _in_use.set(own)


@contextmanager
def using_sizes(own: Sizes) -> Iterator[None]:
    before = _in_use.set(own)
    try:
        yield
    finally:
        _in_use.reset(before)


def cached_for_sizes(work: Callable[..., _Result]) -> Callable[..., _Result]:
    """As functools.cache, for a result that depends on the sizes."""
    cached = lru_cache(_MOST_CACHED)(lambda _, *arguments: work(*arguments))
    return lambda *arguments: cached(sizes(), *arguments)


@cache
def assumed_sizes() -> Sizes:
    path = asset("sizes.toml")
    try:
        return msgspec.toml.decode(read_text(path), type=Sizes)
    except msgspec.DecodeError as error:
        raise InputError(f"{path}: {error}") from None
