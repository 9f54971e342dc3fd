"""Long work says how far it is, and whoever listens may cancel it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Listener = Callable[[str, float, float | None], object]
"""Takes what `report` is given. To stop the work, it raises `errors.Cancelled`."""

_listener: ContextVar[Listener | None] = ContextVar("progress", default=None)


def report(stage: str, done: float, total: float | None = None) -> None:
    """Call it often, and only where an exception leaves nothing broken. With no listener it costs next to nothing.

    `stage` is a short English text, `marked` for translation, such as "simulating". `total` is None if it is unknown.
    """
    if (listener := _listener.get()) is not None:
        listener(stage, done, total)


@contextmanager
def watching_progress(listener: Listener | None) -> Iterator[None]:
    """Inside, long work in this thread or task calls `listener(stage, done, total)`. It may raise `Cancelled`.

    None keeps the work inside quiet.
    """
    before = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(before)


@contextmanager
def as_step(stage: str, done: float, total: float) -> Iterator[None]:
    """The work inside is one of many steps. Whenever it reports, the listener hears only which step this is."""
    if (listener := _listener.get()) is not None:
        listener(stage, done, total)
    with watching_progress(listener and (lambda *_: listener(stage, done, total))):
        yield
