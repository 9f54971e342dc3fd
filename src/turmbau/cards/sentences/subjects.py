"""What one subject and one trait ask of a tower."""

from msgspec.structs import replace

from turmbau.cards.conditions import (
    BOTH,
    EVERY,
    NO,
    SOME,
    AllOf,
    Amount,
    Bricks,
    Condition,
    Count,
    Is,
    Lacks,
    Related,
    Trait,
)
from turmbau.cards.sentences.objects import the_rest
from turmbau.cards.sentences.phrases import Phrase, refuse_superlative
from turmbau.cards.sentences.selections import GREY, fields_used, intersection
from turmbau.cards.sentences.traits import conjunction, counted, negation, required


def all_of(parts: list[Condition]) -> Condition:
    flat = [each for part in parts for each in (part.parts if isinstance(part, AllOf) else [part])]
    return flat[0] if len(flat) == 1 else AllOf(tuple(flat))


def subject_bricks(subject: Phrase, *allowed: str) -> Bricks:
    refuse_superlative(subject)
    return subject.bricks(*allowed, *["AND"] * (subject.form in ("", "THE", "EVERY", "ONLY", "NO")))


def subject_amount(subject: Phrase, bricks: Bricks) -> Amount:
    if subject.form in ("", "THE"):
        is_a_level = bricks.level and fields_used(bricks) == 1 and subject.kind[0].kind != "PLACE"
        if subject.plural or is_a_level:
            return SOME if bricks == GREY and not subject.plural else EVERY
        if replace(bricks, that=None) == GREY:
            return SOME
    return EVERY if subject.form == "ANY" else subject.amount()


def demand(subject: Phrase, trait: Trait) -> Condition:
    bricks = subject_bricks(subject)
    if subject.form in ("ONLY", "ONLY THE"):
        return _only(subject, bricks, trait)
    amount = subject_amount(subject, bricks)
    if subject.form == "NEITHER":
        amount, trait = BOTH, negation(trait)
    if subject.start.value == "generic":
        match trait:
            case Lacks(lacked):
                amount, trait = NO, lacked
            case Related(amount=none) if none == NO:
                amount, trait = NO, replace(trait, amount=SOME)
    if amount in (EVERY, BOTH) or (amount, bricks) == (SOME, GREY):
        return all_of([counted(amount, bricks, part) for part in required(trait)])

    # Counting the red bricks that are vertical and touch x is counting the vertical red bricks that touch x.
    remaining = list(required(trait))
    for part in required(trait):
        if len(remaining) > 1 and isinstance(part, Is) and (fewer := intersection(bricks, part.bricks)):
            bricks = fewer
            remaining.remove(part)
    return counted(amount, bricks, conjunction(remaining, subject.start))


def _only(subject: Phrase, bricks: Bricks, trait: Trait) -> Condition:
    if isinstance(trait, Is) and not bricks.that:
        no_others = Count(EVERY, trait.bricks, Is(bricks))
    else:
        no_others = counted(NO, the_rest(bricks, subject), trait)
    if subject.form == "ONLY":
        return no_others
    return all_of([demand(replace(subject, opening=subject.opening[1:]), trait), no_others])
