"""Clauses that say what there is."""

from typing import cast

from msgspec.structs import replace

from turmbau.base.language import tr
from turmbau.cards.conditions import (
    BOTH,
    EVERY,
    NO,
    SOME,
    Amount,
    AnyOf,
    Bound,
    Bricks,
    Condition,
    Is,
    Not,
    Total,
)
from turmbau.cards.sentences import colors
from turmbau.cards.sentences.objects import none_of
from turmbau.cards.sentences.phrases import Phrase, bare_number, whole_number
from turmbau.cards.sentences.rewriting.patterns import find
from turmbau.cards.sentences.subjects import all_of, demand, refuse_overlap, subjects_of
from turmbau.cards.sentences.syntax import Node
from turmbau.cards.sentences.traits import GREY, in_the_box, is_pair
from turmbau.cards.sentences.words import Fault, first, too_much, words_for
from turmbau.scene.colors import COLORS


def number_of(phrase: Phrase) -> Amount:
    if phrase.form == "ONLY":
        raise Fault(phrase.start, tr("needs a number here; or say what every brick is"))
    if phrase.form == "ONE":
        raise bare_number(phrase.start, "1")
    if (amount := phrase.amount()) in (EVERY, BOTH):
        raise Fault(phrase.start, tr("is not a number of bricks"))
    return amount


def total(clause: Node) -> Condition:
    """Such as "there is a bridge", and a clause with no verb: "at most 2 on the floor"."""
    subjects, joiner = subjects_of(clause)
    if (verb := clause.word("HAS")) and verb.value in ("omit", "ban"):
        if clause.word("NOT") or (joiner and joiner.kind == "OR" and first(subjects[0].opening, "A", "ONE", "NUMBER")):
            raise too_much(verb)
        return all_of(list(map(_left_out, subjects)))
    if joiner and subjects[0].form == "ONLY" and all(not each.opening for each in subjects[1:]):
        return Total(NO, none_of(subjects))
    if denial := clause.word("NOT"):
        if not joiner and subjects[0].form.startswith(("BOUND", "EVERY", "BOTH")):
            return Not(_present(subjects[0], clause))
        if (joiner and joiner.kind == "AND") or any(each.form not in ("", "A", "ANY", "THE") for each in subjects):
            raise Fault(denial, tr("does not fit here"))
        subjects = [replace(each, opening=words_for("NO", denial)) for each in subjects]
    if joiner and joiner.kind == "OR" and subjects[0].form == "NO":
        return all_of([_present(replace(each, opening=subjects[0].opening), clause) for each in subjects])
    refuse_overlap(subjects, joiner if joiner and joiner.kind == "AND" else None)
    parts = [_present(each, clause) for each in subjects]
    is_in_full = verb and verb.value == "only" and not denial and all(each.form == "BOUND NUMBER" for each in subjects)
    if is_in_full and joiner and joiner.kind == "AND" and {each.start.value for each in subjects} == {"exactly"}:
        parts.append(Total(NO, none_of(subjects)))  # "consists of 5 vertical and 3 horizontal bricks"
    return AnyOf(tuple(parts)) if joiner and joiner.kind == "OR" else all_of(parts)


def _left_out(phrase: Phrase) -> Condition:
    bricks = phrase.bricks("AND")
    if phrase.form in ("", "THE", "EVERY", "BOTH", "ANY"):
        return Total(NO, bricks)
    if bricks != Bricks(bricks.colors):
        raise Fault(phrase.start, tr("does not fit here"))
    amount = phrase.exact.amount()
    if amount.number > phrase.most:
        raise Fault(phrase.start, tr("is too large"))
    if amount == NO:
        return _all_used(bricks)
    kind = {"at_least": "at_most", "at_most": "at_least"}.get(amount.kind, amount.kind)
    return Total(Amount(cast(Bound, kind), phrase.most - amount.number), bricks)


def _all_used(bricks: Bricks) -> Total:
    """Whether the grey brick is in play is for the deck to say."""
    colors = bricks.colors or COLORS[:-1]
    return Total(Amount("exactly", in_the_box(colors)), Bricks(colors))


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
    if phrase.form in ("ONLY", "ONLY THE", "ONLY BOTH") and phrase.kind[1:]:
        return Total(NO, none_of([phrase]))
    if is_caption and not (first(phrase.kind, "BRIDGE") or find("^adjective+ BRICK:many $", phrase.kind)):
        raise Fault(clause.words[-1], tr("leaves the sentence unfinished"))
    if phrase.form == "BOTH" and is_pair(phrase.bricks()):
        return Total(Amount("exactly", 2), phrase.bricks())
    bricks = phrase.bricks(*["AND"] * (phrase.form == "NO"))
    if (phrase.form == "THE" and bricks == GREY) or phrase.is_bare_color:
        return Total(SOME, bricks)
    if phrase.form == "EVERY NUMBER":
        return Total(Amount("exactly", whole_number(phrase.opening[1])), bricks)
    if (phrase.form == "EVERY" or (phrase.form == "THE" and phrase.plural)) and bricks == Bricks(bricks.colors):
        return _all_used(bricks)
    return Total(number_of(phrase), bricks)
