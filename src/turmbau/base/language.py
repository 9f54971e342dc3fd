"""English and German. A text is its own key in assets/translations/.

The language is that of whoever is being served: it holds for one thread or task, and never for the process.
"""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache

from turmbau.base.resources import asset

LANGUAGES = ("en", "de")
_language = ContextVar("language", default="en")
_BRICK_ID = re.compile(r"(?<!')\b(yellow|purple|red|blue|grey)(?=-\d)")


def language() -> str:
    return _language.get()


@contextmanager
def speaking(code: str) -> Iterator[None]:
    before = _language.set(code)
    try:
        yield
    finally:
        _language.reset(before)


@cache
def _catalogue(code: str) -> dict[str, str]:
    return {} if code == "en" else dict(json.loads(asset("translations", f"{code}.json").read_text("utf-8")))


def tr(text: str, /, **values: object) -> str:
    """`text` in the present language, with the values filled in."""
    translated = _catalogue(_language.get()).get(text, text)
    if not values:
        return translated
    # red-1 becomes rot-1, except in quotes, where it is a name in a file.
    return _BRICK_ID.sub(lambda found: tr(found[1]), translated.format(**values))


def marked(text: str) -> str:
    """Marks a constant for translation; `tr` is applied where it is used."""
    return text
