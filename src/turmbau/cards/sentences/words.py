"""Cuts typed text into words that no longer belong to a language."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence

from msgspec import Struct

from turmbau.cards.sentences.vocabulary import LANGUAGES, Language, fold, vocabulary

_NUMBER = re.compile(r"-?[0-9]+(?:[.,][0-9]+)?")
_PIECE = re.compile(r"(?:(?<!\w)-)?[0-9]+(?:[.,][0-9]+)?|[^\W\d_]+(?:['’][^\W\d_]+)?|[^\s\"'„“”\u201a\u2018’«»-]")
_BROKEN_WORD = re.compile(r"(?<=[^\W\d])-[ \t\r]*\n\s*|\u00ad\s*|[\u200b\ufeff]")
_ABBREVIATION = re.compile(r"\b(mind|min|max)\.", re.IGNORECASE)
_INNERMOST_NOTE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_PUNCTUATION = {".": "STOP", "!": "STOP", ";": "SEMICOLON"}
_THOUSANDS = {"en": re.compile(r",[0-9]{3}$"), "de": re.compile(r"\.[0-9]{3}$")}


class Word(Struct, frozen=True, eq=False):
    """Equal only to itself, so that a fault can point at one of two like words."""

    kind: str
    value: str = ""
    typed: str = ""
    after_comma: bool = False


Edit = Mapping[Word, str]
"""Words to replace, each by terminals written as in the vocabulary."""


class Fault(Exception):
    """Why `word` cannot be read, with an edit for each thing it may have meant."""

    def __init__(self, word: Word, reason: str, *readings: Edit) -> None:
        super().__init__(reason)
        self.word, self.reason, self.readings = word, reason, readings


def first(words: Iterable[Word], *kinds: str) -> Word | None:
    return next((word for word in words if word.kind in kinds), None)


def words_for(meaning: str, typed: str = "", after_comma: bool = False) -> list[Word]:
    terminals = [terminal.partition(":") for terminal in meaning.split()]
    return [Word(kind, value, typed, after_comma and at == 0) for at, (kind, _, value) in enumerate(terminals)]


def split_text(text: str) -> list[str]:
    """The words, numbers and marks as typed, without the notes in brackets."""
    text = _ABBREVIATION.sub(r"\1 ", _BROKEN_WORD.sub("", unicodedata.normalize("NFC", text)))
    notes = 1
    while notes:
        text, notes = _INNERMOST_NOTE.subn(" ", text)
    return _PIECE.findall(text)


def language_of(pieces: Sequence[str]) -> Language:
    return max(LANGUAGES, key=lambda language: sum(fold(piece) in vocabulary(language).spellings for piece in pieces))


def look_up(pieces: Sequence[str], language: Language) -> list[Word]:
    """What no phrase covers becomes a word of the kind UNKNOWN."""
    known = vocabulary(language)
    typed: list[str] = []
    commas = set()
    for piece in pieces:
        if piece == ",":
            commas.add(len(typed))
        else:
            typed += _unglued(piece, language)
    folded = tuple(map(fold, typed))

    words: list[Word] = []
    at = 0
    while at < len(typed):
        ends = range(min(at + known.longest_phrase, len(typed)), at, -1)
        end = next((end for end in ends if folded[at:end] in known.phrases), at + 1)
        meaning = known.phrases.get(folded[at:end])
        if meaning is None:
            meaning = _number_or_mark(typed[at], language)
        words += words_for(meaning, " ".join(typed[at:end]), at in commas)
        at = end
    return words


def _number_or_mark(piece: str, language: Language) -> str:
    if _NUMBER.fullmatch(piece) and not _THOUSANDS[language].search(piece):
        return f"NUMBER:{piece.replace(',', '.')}"
    return _PUNCTUATION.get(piece, "UNKNOWN")


def _unglued(piece: str, language: Language) -> list[str]:
    """Text copied from a PDF loses spaces at line ends, as in "roterStein"."""
    spellings = vocabulary(language).spellings
    if fold(piece) not in spellings:
        for cut in range(1, len(piece)):
            if (
                piece[cut].isupper()
                and piece[cut - 1].islower()
                and {fold(piece[:cut]), fold(piece[cut:])} <= spellings
            ):
                return [piece[:cut], piece[cut:]]
    return [piece]
