"""English and German. A text is its own key in the gettext catalogue in assets/translations/.

The language is that of whoever is being served: it holds for one thread or task, and never for the process.
"""

import gettext
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache

from turmbau.base.resources import asset

LANGUAGES = ("en", "de")
_language = ContextVar("language", default="en")


def language() -> str:
    return _language.get()


@contextmanager
def speaking(code: str) -> Iterator[None]:
    before = _language.set(code)
    try:
        yield
    finally:
        _language.reset(before)


def use_language(code: str) -> None:
    """From now on, for this thread or task."""
    _language.set(code)


def with_decimal_mark(digits: str) -> str:
    """That of the present language."""
    return digits.replace(".", ",") if language() == "de" else digits


class _WithComma(float):
    def __format__(self, spec: str) -> str:
        return format(float(self), spec).replace(".", ",")


@cache
def catalogue(code: str) -> dict[str, str]:
    """Each text with its translation. gettext has no public name for that, and the page needs all of it."""
    found = gettext.translation("turmbau", asset("translations"), [code], fallback=code == "en")
    return {text: translated for text, translated in vars(found).get("_catalog", {}).items() if text}


def tr(text: str, /, **values: object) -> str:
    """`text` in the present language, with the values filled in."""
    translated = catalogue(_language.get()).get(text, text)
    if not values:
        return translated
    if language() == "de":
        values = {name: _WithComma(value) if isinstance(value, float) else value for name, value in values.items()}
    return translated.format(**values)


def marked(text: str) -> str:
    """Marks a constant for translation; `tr` is applied where it is used."""
    return text


def listing(names: Sequence[str]) -> str:
    """Such as "a, b and c"."""
    return tr("{first} and {last}", first=", ".join(names[:-1]), last=names[-1]) if names[1:] else "".join(names)


def capitalized(text: str) -> str:
    """Unlike `str.capitalize`, it leaves the other letters alone."""
    return text[:1].upper() + text[1:]
