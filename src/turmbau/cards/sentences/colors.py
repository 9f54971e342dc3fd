"""Clauses that count colours: "every colour touches the floor", "one brick of each colour is vertical"."""

from typing import Any, cast

from msgspec.structs import replace

from turmbau.base.language import tr
from turmbau.cards.conditions import (
    BOTH,
    CONTACTS,
    EVERY,
    NO,
    SOME,
    AllOf,
    Amount,
    Bricks,
    Condition,
    Contact,
    Count,
    Lacks,
    PerColor,
    Related,
    Total,
    TouchesColors,
    Trait,
    inverse,
    parts_of,
)
from turmbau.cards.sentences.phrases import Phrase
from turmbau.cards.sentences.traits import ALL_DIFFERENT, ANY_BRICK, GREY, restricted
from turmbau.cards.sentences.words import Fault, first, words_for


def per_color(palette: Phrase, amount: Amount, bricks: Bricks) -> Condition:
    """The colours of the palette each have `amount` of `bricks`."""
    if stranger := first(palette.kind, "OTHER"):
        raise Fault(stranger, tr("does not fit here"))
    excepted = Bricks(cast(Any, " ".join(word.value for word in palette.kind if word.kind == "COLOR").split())).colors
    if palette.all_colors and not (bricks.colors or excepted):
        return AllOf(tuple(Total(amount, replace(bricks, colors=(color,))) for color in palette.all_colors))
    colors = palette.amount()
    if colors == BOTH:
        raise Fault(palette.start, tr("does not fit here"))
    return PerColor(colors, amount, bricks, excepted)


def colors_having(subject: Phrase, trait: Trait | None) -> Condition:
    """For a subject with a palette. Without a trait, the bricks need only be there."""
    palette = subject.palette
    assert palette
    bricks = subject.bricks("PALETTE", "OWN_COLOR")
    if first(subject.kind, "BRICK"):
        amount = _bricks_a_color(subject, palette)
    elif subject.opening:
        raise Fault(subject.start, tr("does not fit here"))
    elif (
        isinstance(trait, Related) and trait == Related(trait.relation, SOME, GREY) and not first(palette.kind, "COLOR")
    ):
        if trait.relation not in CONTACTS:
            raise Fault(palette.start, tr("does not fit here"))
        colors = Amount("exactly", 4) if len(palette.all_colors) == 4 else palette.amount()
        return Count(SOME, GREY, TouchesColors(colors, inverse(cast(Contact, trait.relation))))
    else:
        amount, trait = (NO, trait.trait) if isinstance(trait, Lacks) else (SOME, trait)
        if any(isinstance(part, Lacks) or (isinstance(part, Amount) and part != SOME) for part in parts_of(trait)):
            raise Fault(palette.start, tr("could mean one brick of the colour or both together; say “a brick of”"))
    if isinstance(trait, Related) and trait.bricks == GREY and palette.form == "EVERY":  # grey cannot touch itself
        palette = replace(palette, kind=[*palette.kind, *words_for("COLOR:grey", palette.start)])
    bricks = restricted(bricks, trait, subject.start) if trait else bricks
    if (palette.form, amount, bricks) == ("EVERY", SOME, ANY_BRICK):
        raise Fault(palette.start, tr("speaks only of the colours in the tower; say “all four” or “all five”"))
    return per_color(palette, amount, bricks)


def _bricks_a_color(subject: Phrase, palette: Phrase) -> Amount:
    if not subject.opening and palette.form.split()[:1] in (["BOUND"], ["NUMBER"], ["EVERY"], ["ONLY"]):
        return SOME
    if subject.form == "BOTH":
        return Amount("exactly", 2)
    if (amount := subject.amount()) == EVERY or (amount == NO and palette.form != "EVERY") or not palette.opening:
        raise Fault(subject.start, tr("does not fit here"))
    return amount


def of_one_color(subject: Phrase, trait: Trait) -> Condition:
    """Such as "no two bricks of the same colour touch the floor"."""
    bricks = restricted(subject.bricks("OWN_COLOR", "PALETTE"), trait, subject.start)
    if subject.start.value == "pair":
        return PerColor(*ALL_DIFFERENT, bricks)
    if subject.is_two:
        return PerColor(SOME, Amount("at_least", 2), bricks)
    raise Fault(first(subject.kind, "OWN_COLOR") or subject.start, tr("does not fit here"))
