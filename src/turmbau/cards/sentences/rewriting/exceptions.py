"""Phrases with "except", which may stand far from the bricks that they narrow."""

from collections.abc import Sequence

from turmbau.base.language import tr
from turmbau.cards.sentences.rewriting.patterns import Groups, find, rewritten
from turmbau.cards.sentences.rewriting.restrictions import aside
from turmbau.cards.sentences.words import Fault, Word, first, grouped, inside, words_for

_EXCEPTED = "(?:(?:THE|BOTH|OF)* (?:adjective+ noun? PLACE?|noun PLACE?|PLACE) WHICH*)"
_A_NUMBER = "(?!NUMBER:range) (?:ONE|A|SINGLE|NUMBER) (?!adjective) BRICK?"
_EXCEPTION = f"COMMA? (EXCEPT) ({_A_NUMBER}|{_EXCEPTED} (?:(?:joiner|COMMA) {_EXCEPTED})*)"


def with_exceptions(words: Sequence[Word]) -> list[Word]:
    """Makes one word of each, of the kind EXCEPTION."""
    return rewritten(words, [("EXCEPT", _EXCEPTION, _exception)])


def _exception(found: Groups) -> list[Word]:
    _, (word,), excepted = found
    if number := first(excepted[:1], "ONE", "A", "SINGLE", "NUMBER"):
        return [grouped("EXCEPTION", [], word, number.value if number.kind == "NUMBER" else "1")]
    if clause := find("COLOR BRICK? (WHICH:)", excepted):
        raise aside(clause[1][0])
    inner = words_for("IS NOT:neither", word)
    for each in excepted:
        if each.kind in ("AND", "OR", "COMMA"):
            inner += words_for("OR:nor", each)
        elif each.kind not in ("THE", "BOTH", "OF"):
            # Without its "and", since "except red and blue" excepts either.
            inner.append(Word(each.kind, each.value, each.typed, each.span) if each.kind == "COLOR" else each)
    return [grouped("EXCEPTION", inner, word)]


def with_exception_placed(words: list[Word], exception: Word) -> list[Word]:
    """For a clause in plain order. An exception belongs to the one phrase that it can narrow."""
    at = words.index(exception)
    words = words[:at] + words[at + 1 :]
    if exception.value:
        return _all_but_a_number(words, exception)
    inner = inside(exception)
    phrases = _phrases(words)
    if not (0 < at == phrases[0][1]):
        named = [word.kind for word in inner if word.kind == "COLOR"]
        phrases = [each for each in phrases if not first(words[slice(*each)], *named)]
        wide = [each for each in phrases if find("^(?:EVERY|NO|ANY|amount* OTHER? noun)", words[slice(*each)])]
        phrases = wide or [each for each in phrases[:1] if each[0] == 0]
    if not phrases or (len(phrases) > 1 and at != phrases[0][1]):
        raise Fault(exception, tr("could belong to either side; put it right after the bricks that it narrows"))
    end = phrases[0][1]
    return [*words[:end], grouped("WHICH", inner, exception), *words[end:]]


def _phrases(words: list[Word]) -> list[tuple[int, int]]:
    """Where the subject and each object start and end."""
    subject = find("^(?:THERE verb|TOWER verb)? (?:(?!verb).)*", words)
    spans = [(0, len(subject[0]) if subject else 0)]
    for at, word in enumerate(words):
        takes_object = word.kind in ("TOUCH", "RELATION", "HIGHER")
        if takes_object and (found := find("^. (NOT?) (amount* adjective* noun PLACE? WHICH*)", words[at:])):
            spans.append((at + 1 + len(found[1]), at + len(found[0])))
    return spans


def _all_but_a_number(words: list[Word], exception: Word) -> list[Word]:
    if not (found := find("^(EVERY|NO) ((?:(?!verb).)*) (verb) ((?:(?!NOT|joiner).)+) $", words)):
        raise Fault(exception, tr("needs “all” or “no” and one demand, when a number follows it"))
    _, (amount,), kind, verb, rest = found
    exactly = words_for(f"BOUND:exactly NUMBER:{exception.value}", exception)
    return [*exactly, *kind, *verb, *words_for("NOT:counted" * (amount.kind == "EVERY"), exception), *rest]
