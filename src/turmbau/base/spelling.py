"""Words, names and numbers as people type them."""

import math
import re
import unicodedata

from turmbau.base.errors import InputError
from turmbau.base.language import tr
from turmbau.base.names import without_invisibles

_SYNONYMS = {
    "grey": ("gray", "grau"),
    "yellow": ("gelb",),
    "purple": ("lila", "violett", "violet"),
    "red": ("rot",),
    "blue": ("blau",),
    "green": ("grün", "gruen"),
    "pink": ("rosa",),
    "brick": ("stein",),
    "die": ("dice", "würfel", "wuerfel"),
    "block": ("klotz",),
    "de": ("deutsch", "german"),
    "en": ("english", "englisch"),
    "color": ("colour",),
    "center_mm": ("centre_mm",),
    "center_of_mass_mm": ("centre_of_mass_mm",),
}
_STANDARD = {other: standard for standard, others in _SYNONYMS.items() for other in others}
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff]")
_DECIMAL_COMMA = re.compile(r"[-+]?(0,\d+|\d+,(\d{1,2}|\d{4,}))")  # 1,250 could be either
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?", re.ASCII | re.IGNORECASE)


def word(value: object) -> str:
    """A key or a keyword, in its standard spelling."""
    plain = (
        unicodedata.normalize("NFKC", str(value)).strip().removesuffix(".").lower().replace("-", "_").replace(" ", "_")
    )
    return _STANDARD.get(plain, plain)


def printable(text: str) -> str:
    """Texts that look the same are the same. One that could drive a terminal is refused."""
    if found := _UNPRINTABLE.search(text):
        raise InputError(tr("holds a character that cannot be printed, {character!a}", character=found[0]))
    return unicodedata.normalize("NFC", without_invisibles(text)).strip()


def as_number(value: object) -> float:
    """
    >>> as_number(" −12,5 "), as_number("7"), as_number(7.0)
    (-12.5, 7, 7.0)
    """
    number = value
    if isinstance(value, str) and len(value) < 100:
        text = value.strip().replace("−", "-")
        text = text.replace(",", ".") if _DECIMAL_COMMA.fullmatch(text) else text
        if _NUMBER.fullmatch(text):
            number = int(text) if text.lstrip("+-").isdigit() else float(text)
    if isinstance(number, bool) or not isinstance(number, int | float) or not -math.inf < number < math.inf:
        raise InputError(tr("expected a number, such as 12.5, but got {value}", value=shortened(value)))
    return number


def as_whole(value: object) -> int:
    number = as_number(value)
    if isinstance(number, float) and (number % 1 or abs(number) > 2**53):  # beyond that, digits have been lost
        raise InputError(tr("expected a whole number, but got {value}", value=shortened(value)))
    return int(number)


def shortened(value: object) -> str:
    text = "NaN" if isinstance(value, float) and math.isnan(value) else repr(value)
    return text if len(text) <= 40 else f"{text[:40]}…"
