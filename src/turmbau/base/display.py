"""How a value looks in a notebook. Its class offers the method, and `notebook`, which can draw, gives the look."""

from functools import singledispatch


@singledispatch
def as_png(value: object) -> bytes | None:
    """None makes a notebook show the text instead."""
    return None


@singledispatch
def as_html(value: object) -> str | None:
    return None
