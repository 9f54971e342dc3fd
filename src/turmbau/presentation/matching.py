"""Which of many commands a few typed letters mean."""

import re
import unicodedata
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple

MOST_LETTERS = 60
_WORD = re.compile(r"\w+")
_SPELLINGS = (("ae", "a"), ("oe", "o"), ("ue", "u"))  # of German typed without its dots
_LEAST_LIKENESS = 0.75  # one slip in four letters
_TIP_WEIGHT = 0.4


class Wording(NamedTuple):
    names: Sequence[str]
    """In each language."""
    about: str = ""
    """Its tip and its group, which count for less."""
    keys: str = ""


@lru_cache(maxsize=4096)
def _words(text: str) -> tuple[str, ...]:
    plain = "".join(each for each in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(each))
    for spelling, standard in _SPELLINGS:
        plain = plain.replace(spelling, standard)
    return tuple(_WORD.findall(plain))


def _fit(typed: str, name: Sequence[str]) -> float:
    """From 0 for none to 1."""
    joined = "".join(name)
    if joined.startswith(typed):
        return 1.0
    if any(word.startswith(typed) for word in name):
        return 0.9
    if len(typed) > 1 and "".join(word[0] for word in name).startswith(typed):
        return 0.6
    if len(typed) > 2 and typed in joined:
        return 0.7
    if len(typed) < 4:
        return 0.0
    starts = {word[: len(typed) + more] for word in name for more in (0, 1)}
    likeness = max((SequenceMatcher(None, typed, start).ratio() for start in starts), default=0.0)
    return 0.35 * likeness if likeness >= _LEAST_LIKENESS else 0.0


def _score(typed: Sequence[str], wording: Wording) -> float:
    names, about = [_words(name) for name in wording.names], _words(wording.about)
    if any("".join(name) == "".join(typed) for name in names) or _words(wording.keys) == tuple(typed):
        return 2.0
    fits = [
        max(*(_fit(word, name) for name in names), _TIP_WEIGHT * any(each.startswith(word) for each in about))
        for word in typed
    ]
    return sum(fits) / len(fits) if all(fits) else 0.0


def best_matches(query: str, wordings: Sequence[Wording]) -> list[int]:
    """Their indices, the best first. Case, accents, the order of words and a slip of the finger do not matter."""
    if not (typed := _words(query[:MOST_LETTERS])):
        return list(range(len(wordings)))
    scores = [_score(typed, wording) for wording in wordings]
    return sorted((index for index, score in enumerate(scores) if score), key=lambda index: -scores[index])
