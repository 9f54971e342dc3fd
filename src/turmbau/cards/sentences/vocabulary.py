"""The phrases that each language knows, from assets/grammar."""

import tomllib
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


def fold(typed: str) -> str:
    return typed.casefold().translate(_UMLAUTS_SPELT_OUT)


@cache
def vocabulary(language: Language) -> Vocabulary:
    listed = tomllib.loads(read_text(asset("grammar", f"{language}.toml")))
    phrases: dict[tuple[str, ...], str] = {}
    for number, name in enumerate(listed["numbers"].split()):
        phrases |= {(spelling,): f"NUMBER:{number}" for spelling in _spellings(name)}
    for meaning, patterns in listed["phrases"].items():
        for pattern in patterns.split(","):
            phrases |= dict.fromkeys(product(*map(_spellings, pattern.split())), meaning)
    spellings = frozenset(spelling for phrase in phrases for spelling in phrase)
    return Vocabulary(phrases, spellings, max(map(len, phrases)))


def _spellings(pattern: str) -> set[str]:
    written = {pattern} if pattern.isascii() else {pattern, pattern.translate(_UMLAUTS_DROPPED)}
    return {
        choice.rstrip("*") + ending
        for each in written
        for choice in fold(each).split("/")
        for ending in (_ADJECTIVE_ENDINGS if choice.endswith("*") else ("",))
    }
