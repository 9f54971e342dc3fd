"""English and German. A text is its own key in assets/translations/.

The language is that of whoever is being served: it holds for one thread or task, and never for the process.
"""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache

from turmbau.base.resources import asset

LANGUAGES = ("en", "de")
_language = ContextVar("language", default="en")
_BRICK_ID = re.compile(r"(?<!')\b(yellow|purple|red|blue|grey)(?=-\d)")
_ID = re.compile(r"\b(yellow|purple|red|blue|grey|gelb|lila|rot|blau|grau|die|block|d)(?:-|(?<=\bd))\d+\b")
_IDS = rf"{_ID.pattern}(?:(?:, | and | und ){_ID.pattern})*"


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


class _WithComma(float):
    def __format__(self, spec: str) -> str:
        return format(float(self), spec).replace(".", ",")


@cache
def catalogue(code: str) -> dict[str, str]:
    return {} if code == "en" else dict(json.loads(asset("translations", f"{code}.json").read_text("utf-8")))


def tr(text: str, /, **values: object) -> str:
    """`text` in the present language, with the values filled in."""
    translated = catalogue(_language.get()).get(text, text)
    if not values:
        return translated
    if language() == "de":
        values = {name: _WithComma(value) if isinstance(value, float) else value for name, value in values.items()}
    # red-1 becomes rot-1, except in quotes, where it is a name in a file.
    return _BRICK_ID.sub(lambda found: tr(found[1]), translated.format(**values))


def marked(text: str) -> str:
    """Marks a constant for translation; `tr` is applied where it is used."""
    return text


def listing(names: Sequence[str]) -> str:
    """Such as "a, b and c"."""
    return tr("{first} and {last}", first=", ".join(names[:-1]), last=names[-1]) if names[1:] else "".join(names)


def without_ids(text: str) -> str:
    """For players, who know a brick by its colour: "red-1 touches blue-1, blue-2" becomes "red touches 2 blues"."""

    def counted(ids: re.Match[str]) -> str:
        kinds = Counter("die" if kind == "d" else kind for kind in _ID.findall(ids[0]))
        return listing([_pieces(kind, count) for kind, count in kinds.items()])

    return re.sub(_IDS, counted, re.sub(rf" \({_IDS}\)", "", text))


def _pieces(kind: str, count: int) -> str:
    if kind == "die":
        return tr("1 die") if count == 1 else tr("{count} dice", count=count)
    if kind == "block":
        return tr("1 block") if count == 1 else tr("{count} blocks", count=count)
    color = tr(kind).capitalize() if language() == "de" else kind
    return color if count == 1 else tr("{count} {color}s", count=count, color=color)
