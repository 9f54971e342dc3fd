"""Clauses that say what there is."""

from msgspec.structs import replace

from turmbau.base.language import tr
from turmbau.cards.conditions import (
    BOTH,
    EVERY,
    SOME,
    Amount,
    AnyOf,
    Condition,
    Is,
    Not,
    Total,
)
from turmbau.cards.sentences import colors
from turmbau.cards.sentences.phrases import Phrase, bare_number
from turmbau.cards.sentences.rewriting.patterns import find
from turmbau.cards.sentences.selections import GREY, is_pair
from turmbau.cards.sentences.subjects import all_of, demand, refuse_overlap, subjects_of
from turmbau.cards.sentences.syntax import Node
from turmbau.cards.sentences.words import Fault, first, words_for


def number_of(phrase: Phrase) -> Amount:
    if phrase.form == "ONLY":
        raise Fault(phrase.start, tr("needs a number here; or say what every brick is"))
    if phrase.form == "ONE":
        raise bare_number(phrase.start, "1")
    if (amount := phrase.amount()) in (EVERY, BOTH):
        raise Fault(phrase.start, tr("is not a number of bricks"), {phrase.start: "BOUND:exactly NUMBER:2"})
    return amount


def total(clause: Node) -> Condition:
    """Such as "there is a bridge", and a clause with no verb: "at most 2 on the floor"."""
    subjects, joiner = subjects_of(clause)
    if denial := clause.word("NOT"):
        if not joiner and subjects[0].form.startswith("BOUND"):
            return Not(_present(subjects[0], clause))
        if (joiner and joiner.kind == "AND") or any(each.form not in ("", "A", "ANY") for each in subjects):
            raise Fault(denial, tr("does not fit here"))
        subjects = [replace(each, opening=words_for("NO", denial)) for each in subjects]
    if joiner and joiner.kind == "OR" and subjects[0].form == "NO":
        return all_of([_present(replace(each, opening=subjects[0].opening), clause) for each in subjects])
    refuse_overlap(subjects, joiner if joiner and joiner.kind == "AND" else None)
    parts = [_present(each, clause) for each in subjects]
    return AnyOf(tuple(parts)) if joiner and joiner.kind == "OR" else all_of(parts)


def _present(phrase: Phrase, clause: Node) -> Condition:
    if phrase.palette:
        return colors.colors_having(phrase, None)
    is_caption = clause.rule == "caption"
    last = phrase.kind[-1] if phrase.kind else phrase.start
    if last.kind == "WHICH" and phrase.that and (last.value == "short" or not is_caption):
        subject = replace(phrase, kind=phrase.kind[:-1], that=phrase.that[:-1])
        if subject.form in ("NO", "A", "ANY"):
            subject = replace(subject, kind=[word for word in subject.kind if word.kind != "OTHER"])
        if subject.form == "ANY":
            raise subject.lacks_amount()
        return demand(subject, phrase.that[-1])
    if is_caption and find("(?:PLACE|noun ORIENTATION) $", phrase.kind) and (phrase.opening or phrase.kind[1:]):
        said = Phrase(last, [], [last]).bricks()
        return demand(replace(phrase, kind=phrase.kind[:-1]), Is(said))
    if is_caption and not (first(phrase.kind, "BRIDGE") or find("^adjective+ BRICK:many $", phrase.kind)):
        raise Fault(clause.words[-1], tr("leaves the sentence unfinished"))
    if phrase.form == "BOTH" and is_pair(phrase.bricks()):
        return Total(Amount("exactly", 2), phrase.bricks())
    if phrase.form == "THE" and phrase.bricks() == GREY:
        return Total(SOME, GREY)
    return Total(number_of(phrase), phrase.bricks())
