"""Regular expressions over words.

KIND or KIND:value is one word, "." is any word, and a name in lower case is from assets/grammar/names.txt.
"""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import count

from turmbau.base.resources import asset
from turmbau.cards.sentences.words import Word

_TOKEN = re.compile(r"([A-Z_]+|[a-z_]+)(?::(\w*))?|\.| ")
_INNERMOST = re.compile(r"\((?:(\?<?!)|\?<?[:=])?([^()]*)\)([?*]?)")
_NOT_OPTIONAL = re.compile(r"(?:(\^) *)?\b([A-Z_]+)(?::(\w*))?(?![\w:?*])")
_LETTERS: dict[str, str] = {}
_FREE_CODES = count(0x80)  # beyond the signs of regular expressions

Groups = list[list[Word]]
"""The words that matched, and then those of each group."""


def find(pattern: str, words: Sequence[Word]) -> Groups | None:
    """The first match."""
    found = search(pattern, words, 0)
    return found[1] if found else None


def search(pattern: str, words: Sequence[Word], at: int) -> tuple[int, Groups] | None:
    """The first match from that word on, and where it starts."""
    codes, text = _encoded(tuple(words))
    if not all(code in f"^{text}" for code in _required(pattern)):
        return None
    if not (found := _compiled(pattern).search(text, sum(map(len, codes[:at])))):
        return None
    spans = [[text.count("<", 0, max(end, 0)) for end in found.span(group)] for group in range(found.re.groups + 1)]
    return spans[0][0], [list(words[start:end]) for start, end in spans]


@lru_cache(maxsize=16)  # many patterns in a row are tried on the same words
def _encoded(words: tuple[Word, ...]) -> tuple[list[str], str]:
    codes = [f"<{_letter(word.kind)}{word.value}>" for word in words]
    return codes, "".join(codes)


@cache
def _letter(kind: str) -> str:
    """Patterns compile far quicker with one letter for each kind. `setdefault` makes threads agree on it."""
    return _LETTERS.setdefault(kind, chr(next(_FREE_CODES)))


@cache
def _required(pattern: str) -> list[str]:
    """How the codes begin that any match holds; "^" marks the first word. This saves compiling most patterns."""

    def opened(group: re.Match[str]) -> str:
        return " . " if group[1] or group[3] or "|" in group[2] else f" {group[2]} "

    while "(" in pattern:
        pattern = _INNERMOST.sub(opened, pattern)
    terminals = [] if "|" in pattern else _NOT_OPTIONAL.findall(pattern)
    return [f"{start}<{_letter(kind)}{value}" for start, kind, value in terminals]


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    def translated(token: re.Match[str]) -> str:
        if not token[1]:
            return "(?:<[^>]*>)" if token[0] == "." else ""
        named = _names().get(token[1], token[1])
        if not re.fullmatch("[A-Z_|]+", named):
            return f"(?:{_TOKEN.sub(translated, named)})"
        letters = "".join(map(_letter, named.split("|")))
        return f"(?:<[{letters}]{'[^>]*' if token[2] is None else token[2]}>)"

    return re.compile(_TOKEN.sub(translated, pattern))


@cache
def _names() -> dict[str, str]:
    return dict(line.split(maxsplit=1) for line in grammar_lines("names.txt"))


def grammar_lines(name: str) -> list[str]:
    lines = asset("grammar", name).read_text("utf-8-sig").replace("\n    ", " ").splitlines()
    return [line for line in lines if line and not line.startswith("#")]
