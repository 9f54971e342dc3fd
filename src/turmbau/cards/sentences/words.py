"""Cuts typed text into words that no longer belong to a language."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from itertools import count

from msgspec import Struct, field

from turmbau.base.language import LANGUAGES, tr
from turmbau.cards.sentences.vocabulary import fold, vocabulary

VERBS = ("IS", "TOUCH", "HAS")
_NUMBER = re.compile(r"-?[0-9]+(?:[.,][0-9]+)?")
_PIECE = re.compile(r"(?:(?<!\w)-)?[0-9]+(?:[.,][0-9]+)?|[^\W\d_]+(?:['’][^\W\d_]+)?|[^\s\"'„“”\u201a\u2018’«»-]")
_BROKEN_WORD = re.compile(r"(?<=[^\W\d])-[ \t\r]*\n\s*|\u00ad\s*|[\u200b\ufeff]")
_IN_BRACKETS = re.compile(r"[(\[{][^()\[\]{}]*[)\]}]")
_MARKS = {".": "STOP", "!": "STOP", ";": "SEMICOLON", ",": "COMMA", ":": "COLON"} | {
    mark: f"{kind}:{shape}"
    for shape, pair in (("round", "()"), ("square", "[]"), ("curly", "{}"))
    for kind, mark in zip(("OPEN", "CLOSE"), pair, strict=True)
}
_THOUSANDS = {"en": re.compile(r",[0-9]{3}$"), "de": re.compile(r"\.[0-9]{3}$")}

Span = tuple[int, int]


class Word(Struct, frozen=True, eq=False):
    kind: str
    value: str = ""
    typed: str = ""
    span: Span = (0, 0)
    """Where it was typed. The words of one phrase share it."""
    singular: bool = False
    """Whether a verb has the ending of "touches" or "berührt"."""
    inner: tuple["Word", ...] = ()
    """Of a group: several words that the grammar takes as one."""
    serial: int = field(default_factory=count().__next__)
    """Tells two like words apart, and stays when a word is renamed."""

    @property
    def type(self) -> str:
        """All that Lark asks of a token."""
        return self.kind


Edit = Mapping[Word, str]
"""Words to replace, each by terminals written as in the vocabulary. "_" is the word itself."""


class Fault(Exception):
    """Why `word` cannot be read, with an edit for each thing it may have meant.

    `formerly` is for sentences that decks may hold `until` that version: the edit that spells out how they were taken.
    """

    def __init__(self, word: Word, reason: str, *readings: Edit, formerly: Edit | None = None, until: int = 2) -> None:
        super().__init__(reason)
        self.word, self.reason, self.readings, self.formerly, self.until = word, reason, readings, formerly, until


def unclear_denial(joiner: Word, formerly: str | None = None) -> Fault:
    reason = tr("after “not” could deny each part or just the two together")
    return Fault(
        joiner, reason, {joiner: "OR"}, {joiner: "AND:both"}, formerly={joiner: formerly} if formerly else None
    )


def misfit(word: Word) -> Fault:
    return Fault(word, tr("does not fit here"))


def unclear_bricks(word: Word, formerly: Edit | None = None, until: int = 2) -> Fault:
    return Fault(word, tr("leaves open which bricks are meant"), formerly=formerly, until=until)


def too_much(word: Word) -> Fault:
    return Fault(word, tr("asks too much in one clause; write two sentences"))


def refuse_mixed(joiners: Sequence[Word]) -> None:
    if other := next((joiner for joiner in joiners if joiner.kind != joiners[0].kind), None):
        raise Fault(other, tr("mixes “and” with “or”"), {other: joiners[0].kind})


def first(words: Iterable[Word], *kinds: str) -> Word | None:
    return next((word for word in words if word.kind in kinds), None)


def words_for(meaning: str, like: Word) -> list[Word]:
    """New words that stand where `like` was typed."""
    terminals = (terminal.partition(":") for terminal in meaning.split())
    return [
        like if kind == "_" else Word(kind, value, like.typed, like.span, like.singular) for kind, _, value in terminals
    ]


def grouped(kind: str, inner: Sequence[Word], head: Word, value: str = "") -> Word:
    return Word(kind, value, head.typed, head.span, serial=head.serial, inner=tuple(inner))


def and_in(kind: Sequence[Word]) -> Word | None:
    """The "and" of "red and blue bricks"."""
    return first((each for word in kind if word.kind in ("COLOR", "ORIENTATION") for each in word.inner), "AND")


def colors_in(words: Iterable[Word]) -> list[str]:
    return [color for word in words if word.kind == "COLOR" for color in word.value.split()]


def edited(words: Sequence[Word], edit: Edit) -> list[Word]:
    meanings = {word.serial: meaning for word, meaning in edit.items()}
    return [new for word in words for new in words_for(meanings.get(word.serial, "_"), word)]


def tidied(text: str) -> str:
    """Without the hyphens of line ends, and without invisible marks."""
    return _BROKEN_WORD.sub("", unicodedata.normalize("NFC", text))


def language_of(text: str) -> str:
    pieces = [fold(piece) for piece in _PIECE.findall(_IN_BRACKETS.sub(" ", text))]
    if all(piece in vocabulary("en").spellings for piece in pieces if piece.isalpha()):
        return "en"  # without loading the German words
    return max(LANGUAGES, key=lambda language: sum(piece in vocabulary(language).spellings for piece in pieces))


def look_up(text: str, language: str) -> list[Word]:
    """What no phrase covers becomes a word of the kind UNKNOWN."""
    known = vocabulary(language)
    spans = [span for piece in _PIECE.finditer(text) for span in _unglued(piece, language)]
    typed = [text[start:end] for start, end in spans]
    folded = tuple(map(fold, typed))

    words: list[Word] = []
    at = 0
    while at < len(typed):
        ends = range(min(at + known.longest_phrase, len(typed)), at, -1)
        end = next((end for end in ends if folded[at:end] in known.phrases), at + 1)
        phrase = folded[at:end]
        meaning = known.phrases[phrase] if phrase in known.phrases else _number_or_mark(typed[at], language)
        span, singular = (spans[at][0], spans[end - 1][1]), folded[at].endswith(known.singular_endings)
        words += words_for(meaning, Word("", "", " ".join(typed[at:end]), span, singular))
        at = end
    return words


def respelt(text: str, language: str, before: Sequence[Word], after: Sequence[Word]) -> str:
    """The text of `before`, changed only where `after` differs."""
    marks = {meaning: mark for mark, meaning in _MARKS.items()}

    def spelt(word: Word) -> str:
        meaning = f"{word.kind}:{word.value}".rstrip(":")
        return word.value if word.kind == "NUMBER" else marks.get(meaning) or vocabulary(language).usual(meaning)

    for start, end in sorted({word.span for word in before}, reverse=True):
        old, new = ([word for word in words if word.span == (start, end)] for words in (before, after))
        if old != new:
            kept = any(new[at : at + len(old)] == old for at in range(len(new)))
            said = [
                text[start:end] if kept and word is old[0] else spelt(word)
                for word in new
                if not kept or word not in old[1:]
            ]
            text = text[:start] + " ".join(said) + text[end:]
    return " ".join(text.split())


def _number_or_mark(piece: str, language: str) -> str:
    if _NUMBER.fullmatch(piece) and not _THOUSANDS[language].search(piece):
        return f"NUMBER:{piece.replace(',', '.')}"
    return _MARKS.get(piece, "UNKNOWN")


def _unglued(found: re.Match[str], language: str) -> list[Span]:
    """Text copied from a PDF loses spaces at line ends, as in "roterStein"."""
    piece, (start, end), spellings = found[0], found.span(), vocabulary(language).spellings
    if fold(piece) not in spellings:
        for cut in range(1, len(piece)):
            is_a_seam = piece[cut - 1].islower() and piece[cut].isupper()
            if is_a_seam and {fold(piece[:cut]), fold(piece[cut:])} <= spellings:
                return [(start, start + cut), (start + cut, end)]
    return [(start, end)]
