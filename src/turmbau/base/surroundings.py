"""The set of a program's `using_set` block. Only the public names read it; all below them is handed its set."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from os import PathLike
from typing import Any

from turmbau.base.sizes import ASSUMED, Sizes

_in_use = ContextVar("set", default=ASSUMED)


def set_in_use() -> Sizes:
    return _in_use.get()


@contextmanager
def using_sizes(sizes: Sizes) -> Iterator[None]:
    """For this thread or task."""
    before = _in_use.set(sizes)
    try:
        yield
    finally:
        _in_use.reset(before)


@contextmanager
def using_set(given: str | PathLike[str] | Mapping[str, Any] | None = None, /, **changes: Any) -> Iterator[None]:
    """Inside, pieces and scenes are made, judged, solved and played with these sizes, masses, friction and bounce."""
    from turmbau.base.own_set import own_set  # late: most commands start without it

    with using_sizes(own_set([given, changes], set_in_use())):
        yield
