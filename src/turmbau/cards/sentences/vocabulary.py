"""The phrases that each language knows, from assets/grammar."""

import tomllib
from functools import cache, cached_property
from itertools import product

from msgspec import Struct

from turmbau.base.resources import asset

_ADJECTIVE_ENDINGS = ("", "e", "er", "es", "en", "em")
_UMLAUTS_SPELT_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "’": "'"})
_UMLAUTS_DROPPED = str.maketrans("äöü", "aou")


class Vocabulary(Struct, frozen=True, dict=True):
    singular_endings: tuple[str, ...]
    patterns: dict[str, str]
    """The phrases as they are listed."""
    remarks: dict[str, str]
    """Lists of words by which to tell what brackets hold."""

    @cached_property
    def spellings(self) -> frozenset[str]:
        return frozenset().union(*map(_spellings, " ".join(self.patterns.values()).replace(",", " ").split()))

    @cached_property
    def phrases(self) -> dict[tuple[str, ...], str]:
        """From folded spellings to the terminals they stand for, such as "COLOR:red BRICK:many"."""
        return {phrase: meaning for meaning, patterns in self.patterns.items() for phrase in _phrases(patterns)}

    @cached_property
    def longest_phrase(self) -> int:
        return max(map(len, self.phrases))

    def usual(self, terminal: str) -> str:
        """Its first spelling; or, if it has none, that of its kind."""
        kind = terminal.partition(":")[0]
        listed = self.patterns.get(terminal) or next(
            (each for key, each in self.patterns.items() if " " not in key and key.partition(":")[0] == kind), ""
        )
        return " ".join(word.partition("/")[0].rstrip("*") for word in listed.partition(",")[0].split())

    def without_remarks(self, text: str) -> tuple[set[str], str]:
        """The names of those `remarks` that have a phrase in the text, and the text without these phrases."""
        text, names = f" {fold(text)} ", set[str]()
        for name, patterns in self.remarks.items():
            for phrase in sorted(map(" ".join, _phrases(patterns)), key=len, reverse=True):
                while f" {phrase} " in text:
                    text, names = text.replace(f" {phrase} ", " "), names | {name}
        return names, text


def fold(typed: str) -> str:
    return typed.casefold().translate(_UMLAUTS_SPELT_OUT)


@cache
def vocabulary(language: str) -> Vocabulary:
    listed = tomllib.loads(asset("grammar", f"{language}.toml").read_text("utf-8-sig"))
    numbers = {f"NUMBER:{number}": name for number, name in enumerate(listed["numbers"].split())}
    return Vocabulary(tuple(listed["singular_endings"]), numbers | listed["phrases"], listed["remarks"])


@cache
def _phrases(patterns: str) -> list[tuple[str, ...]]:
    return [phrase for pattern in patterns.split(",") for phrase in product(*map(_spellings, pattern.split()))]


@cache
def _spellings(pattern: str) -> set[str]:
    if pattern.isascii() and pattern.isalpha():
        return {pattern.lower()}
    written = {pattern} if pattern.isascii() else {pattern, pattern.translate(_UMLAUTS_DROPPED)}
    return {
        choice.rstrip("*") + ending
        for each in written
        for choice in (fold(each).split("/") if each != "/" else [each])
        for ending in (_ADJECTIVE_ENDINGS if choice.endswith("*") else ("",))
    }
