"""The colours of the bricks, which cards speak of, and the free ones of dice and blocks."""

import re
from typing import Any, Literal, get_args

from turmbau.base.errors import InputError, unknown
from turmbau.base.spelling import shortened, word

Color = Literal["yellow", "purple", "red", "blue", "grey"]
COLORS: tuple[Color, ...] = get_args(Color)
_STANDARD = re.compile(r"#[0-9a-f]{6}")
_HEX = re.compile(r"#([0-9a-f]{3}){1,2}")


def brick_color(given: object) -> str:
    if word(given) not in COLORS:
        raise unknown("color", given, COLORS)
    return word(given)


def any_color(given: Any) -> str:
    """A brick's colour keeps its name. Any other name from CSS, or red, green and blue up to 255, becomes #rrggbb.

    >>> any_color("Rot"), any_color("teal"), any_color("#F80"), any_color((0, 16, 255))
    ('red', '#008080', '#ff8800', '#0010ff')
    """
    if isinstance(given, str) and _STANDARD.fullmatch(given):
        return given

    from PIL.ImageColor import colormap, getrgb  # late: it is slow to import, and few scenes need it

    if not isinstance(given, str):
        parts = list(given) if hasattr(given, "__iter__") else []
        if len(parts) != 3 or not all(hasattr(part, "__index__") and 0 <= part <= 255 for part in parts):
            raise InputError(f"color must be a name, #rrggbb or three whole numbers up to 255, not {shortened(given)}")
    elif (name := word(given).replace("_", "")) in COLORS:
        return name
    elif name in colormap or _HEX.fullmatch(name):
        parts = list(getrgb(name))
    else:
        raise unknown("color", given, dict.fromkeys((*COLORS, "#rrggbb", *colormap)))
    return f"#{bytes(map(int, parts)).hex()}"
