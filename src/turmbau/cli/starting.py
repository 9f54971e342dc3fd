"""Keeps the garbage collector out of a command's start."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def loading() -> Iterator[None]:
    """Modules and the grammar make no garbage, and looking for it takes a tenth of the time that they take to load."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
