"""The phrases that each language knows, from assets/grammar."""

import tomllib
from collections.abc import Iterable
from functools import cache
from itertools import product
from typing import Literal, get_args

from msgspec import Struct

from turmbau.base.files import read_text
from turmbau.base.resources import asset

Language = Literal["en", "de"]
LANGUAGES: tuple[Language, ...] = get_args(Language)

_ADJECTIVE_ENDINGS = ("", "e", "er", "es", "en", "em")
_UMLAUTS_SPELT_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "’": "'"})
_UMLAUTS_DROPPED = str.maketrans("äöü", "aou")


class Vocabulary(Struct, frozen=True):
    phrases: dict[tuple[str, ...], str]
    """From folded spellings to the terminals they stand for, such as "COLOR:red BRICK:many"."""
    spellings: frozenset[str]
    longest_phrase: int
    singular_endings: tuple[str, ...]
    patterns: dict[str, str]
    """The phrases as they are listed."""
    remarks: dict[str, str]
    """Lists of words by which to tell what brackets hold."""

    def usual(self, terminal: str) -> str:
        """Its first spelling; or, if it has none, that of its kind."""
        kind = terminal.partition(":")[0]
        listed = self.patterns.get(terminal) or next(
            (each for key, each in self.patterns.items() if " " not in key and key.partition(":")[0] == kind), ""
        )
        return " ".join(word.partition("/")[0].rstrip("*") for word in listed.partition(",")[0].split())

    def lists_with(self, folded: Iterable[str]) -> list[str]:
        """The names of those `remarks` that have a phrase in these words."""
        text = f" {' '.join(folded)} "
        return [
            name
            for name, patterns in self.remarks.items()
            if any(f" {' '.join(phrase)} " in text for phrase in _phrases(patterns))
        ]


def fold(typed: str) -> str:
    return typed.casefold().translate(_UMLAUTS_SPELT_OUT)


@cache
def vocabulary(language: Language) -> Vocabulary:
    listed = tomllib.loads(read_text(asset("grammar", f"{language}.toml")))
    phrases: dict[tuple[str, ...], str] = {}
    for number, name in enumerate(listed["numbers"].split()):
        phrases |= {(spelling,): f"NUMBER:{number}" for spelling in _spellings(name)}
    for meaning, patterns in listed["phrases"].items():
        phrases |= dict.fromkeys(_phrases(patterns), meaning)
    spellings = frozenset(spelling for phrase in phrases for spelling in phrase)
    endings = tuple(listed["singular_endings"])
    return Vocabulary(phrases, spellings, max(map(len, phrases)), endings, listed["phrases"], listed["remarks"])


@cache
def _phrases(patterns: str) -> list[tuple[str, ...]]:
    return [phrase for pattern in patterns.split(",") for phrase in product(*map(_spellings, pattern.split()))]


def _spellings(pattern: str) -> set[str]:
    written = {pattern} if pattern.isascii() else {pattern, pattern.translate(_UMLAUTS_DROPPED)}
    return {
        choice.rstrip("*") + ending
        for each in written
        for choice in fold(each).split("/")
        for ending in (_ADJECTIVE_ENDINGS if choice.endswith("*") else ("",))
    }
