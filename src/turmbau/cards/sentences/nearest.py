"""Finds valid sentences near one that was refused. They are only ever offered, never taken.

Nothing is left out to make a sentence valid: each keeps all colours, numbers and negations of what was typed.
"""

from collections.abc import Iterator, Sequence
from difflib import get_close_matches

from msgspec.structs import replace

from turmbau.cards.conditions import (
    BOTH,
    CONTACTS,
    EVERY,
    NO,
    Bricks,
    Condition,
    Count,
    Is,
    Lacks,
    Related,
    Total,
    parts_of,
)
from turmbau.cards.sentences.statements import read_words
from turmbau.cards.sentences.traits import GREY, in_the_box, intersection, literals
from turmbau.cards.sentences.vocabulary import fold, vocabulary
from turmbau.cards.sentences.words import Fault, Word, edited, first, look_up, respelt
from turmbau.cards.sentences.writing import write_sentence

_MOST_OFFERED = 4
_MOST_WORDS_READ = 2000
_MOST_RESPELT = 8
_LEAST_LIKENESS = 0.8
_WITHOUT_ENDINGS = ("BOUND", "NUMBER", "HIGHER", "RELATION", "AND", "OR", "NOT", "PLACE", "BRICK")
"""Words that can be put into a typed sentence without spoiling its grammar."""
_NEGATIONS = ("NO", "NOT", "NEITHER", "EXCEPT", "EXCEPTED", "UNLESS")


def nearest(text: str, language: str) -> list[str]:
    """One sentence for each reading, after slips of the pen are mended. In standard wording, if that keeps all."""
    typed = look_up(text, language)
    text = _without_slips(text, typed, language)
    words = look_up(text, language)
    if _negations(words) != _negations(typed):
        return []
    named = [word for word in words if word.kind in ("COLOR", "NUMBER")]
    found: dict[Condition, str] = {}
    for reading, condition in _readings(words):
        if not all(map(_makes_sense, parts_of(condition))):
            continue
        sentences = [write_sentence(condition, language)]
        # A sentence cannot show every detail of a condition's form, so it may also mean what the standard one does.
        meanings = {condition, _meaning(look_up(sentences[0], language)) or condition}
        if all(word.kind in _WITHOUT_ENDINGS for word in {*reading} - {*words}):
            sentences.append(respelt(text, language, words, reading))
        for sentence in sentences:
            offered = look_up(sentence, language)
            if _keeps([*typed, *named], offered) and _meaning(offered) in meanings:
                found.setdefault(condition, sentence)
    return list(found.values())[:_MOST_OFFERED]


def _makes_sense(part: object) -> bool:
    """False if it asks a brick to be what it is or cannot be, or for more bricks than a set has or one can touch."""
    if isinstance(part, Count | Total | Related):
        colors, most = part.bricks.colors, in_the_box(part.bricks.colors)
        if part.amount.number > most or (part.amount == BOTH and most != 2 and part.bricks == Bricks(colors)):
            return False
    if isinstance(part, Related) and part.amount == EVERY:
        return bool(most > 1 and (part.relation not in CONTACTS or colors or part.bricks.level))
    if isinstance(part, Lacks):
        return not (isinstance(part.trait, Related) and part.trait.amount == NO)
    if not isinstance(part, Count | Bricks):
        return True
    bricks, trait = (part.bricks, part.trait) if isinstance(part, Count) else (replace(part, that=None), part.that)
    said = [each for each, _ in literals(trait)] if trait else []
    is_news = all(intersection(bricks, each.bricks) not in (None, bricks) for each in said if isinstance(each, Is))
    is_alone = bricks.colors == GREY.colors and any(isinstance(each, Related) and each.bricks == GREY for each in said)
    return is_news and not is_alone and len(set(said)) == len(said)


def _without_slips(text: str, words: Sequence[Word], language: str) -> str:
    spellings = sorted(vocabulary(language).spellings)
    strangers = [word for word in words if word.kind == "UNKNOWN" and word.typed.isalpha()]
    for word in reversed(strangers[:_MOST_RESPELT]):
        typed = fold(word.typed)
        alike = [each for each in spellings if each[0] == typed[0] and each != typed]
        shuffled = [each for each in alike if sorted(each) == sorted(typed)]
        for near in (shuffled or get_close_matches(typed, alike, 1, _LEAST_LIKENESS))[:1]:
            text = text[: word.span[0]] + near + text[word.span[1] :]
    return text


def _readings(words: list[Word]) -> Iterator[tuple[list[Word], Condition]]:
    """Depth first, over the readings of each fault."""
    stack, effort, seen = [words], 0, set()
    while stack and effort < _MOST_WORDS_READ:
        tried = stack.pop()
        if (key := tuple((word.kind, word.value) for word in tried)) in seen:
            continue
        seen.add(key)
        effort += len(tried)
        try:
            yield tried, read_words(tried)
        except Fault as fault:
            if fault.word.value == "may" and first(tried[:-1], "COMMA", "AND", "STOP", "SEMICOLON"):
                continue  # it may be an exception to the other clause
            stack += [edited(tried, edit) for edit in reversed(fault.readings)]


def _meaning(words: list[Word]) -> Condition | None:
    try:
        return read_words(words)
    except Fault:
        return None


def _negations(words: Sequence[Word]) -> int:
    return sum(word.kind in _NEGATIONS for word in words)


def _keeps(typed: Sequence[Word], offered: Sequence[Word]) -> bool:
    def named(words: Sequence[Word]) -> set[str]:
        return {word.value for word in words if word.kind in ("COLOR", "NUMBER")}

    return named(typed) <= named(offered) and _negations(typed) <= _negations(offered)
