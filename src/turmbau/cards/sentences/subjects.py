"""What one subject and one trait ask of a tower, whether that subject counts bricks or colours."""

from itertools import combinations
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
    Compare,
    Condition,
    Contact,
    Count,
    Is,
    Lacks,
    PerColor,
    Related,
    Total,
    TouchesColors,
    Trait,
    inverse,
    parts_of,
)
from turmbau.cards.sentences.phrases import Phrase, none_of, refuse_superlative, the_rest, whole_number
from turmbau.cards.sentences.predicates import phrase_of
from turmbau.cards.sentences.syntax import Node
from turmbau.cards.sentences.traits import (
    ALL_DIFFERENT,
    ANY_BRICK,
    COMPARISONS,
    GREY,
    OPPOSITE_BOUNDS,
    complement,
    conjunction,
    counted,
    differ,
    fields_used,
    intersection,
    negation,
    required,
    restricted,
)
from turmbau.cards.sentences.words import (
    Fault,
    Word,
    and_in,
    colors_in,
    first,
    misfit,
    refuse_mixed,
    too_much,
    words_for,
)
from turmbau.geometry.orientation import ORIENTATIONS
from turmbau.scene.colors import COLORS


def all_of(parts: list[Condition]) -> Condition:
    flat = [each for part in parts for each in (part.parts if isinstance(part, AllOf) else [part])]
    return flat[0] if len(flat) == 1 else AllOf(tuple(flat))


def subjects_of(clause: Node) -> tuple[list[Phrase], Word | None]:
    node = clause.nodes("subjects")[0]
    joiners = [child for child in node.children if isinstance(child, Word)]
    refuse_mixed(joiners)
    return list(map(phrase_of, node.nodes("phrase"))), next(iter(joiners), None)


def refuse_overlap(subjects: list[Phrase], joiner: Word | None) -> None:
    """One brick could be both "a red brick" and "a vertical brick". "Only" would have to span both."""
    if not joiner or joiner.kind != "AND":
        return
    for one, other in combinations(subjects, 2):
        left, right = subject_bricks(one, "PALETTE"), subject_bricks(other, "PALETTE")
        apart = differ(left.colors, right.colors) or differ(left.orientations, right.orientations)
        if one.form.startswith("ONLY") or (not apart and {one.form, other.form} <= {"A", "ONE"}):
            raise too_much(joiner)


def subject_bricks(subject: Phrase, *allowed: str) -> Bricks:
    refuse_superlative(subject)
    return subject.bricks(*allowed, *["AND"] * (subject.form in ("", "THE", "EVERY", "ONLY", "NO")))


def subject_amount(subject: Phrase) -> Amount:
    if subject.form in ("", "THE"):
        bricks = subject_bricks(subject)
        is_a_level = bricks.level and fields_used(bricks) == 1 and subject.kind[0].kind != "PLACE"
        if subject.plural or is_a_level:
            return EVERY
        if replace(bricks, that=None) == GREY:
            return SOME
    return EVERY if subject.form == "ANY" else subject.amount()


def each_kind(subject: Phrase) -> list[Phrase]:
    """Of "red and blue bricks", the red and the blue ones."""
    choice = next(word for word in subject.kind if and_in([word]))
    values = sorted(choice.value.split(), key=(*COLORS, *ORIENTATIONS).index)
    return [
        replace(subject, kind=[Word(word.kind, value, word.typed) if word is choice else word for word in subject.kind])
        for value in values
    ]


def demand(subject: Phrase, trait: Trait) -> Condition:
    if subject.form == "SOME" and and_in(subject.kind):
        return all_of([demand(each, trait) for each in each_kind(subject)])
    bricks = subject_bricks(subject)
    if subject.form in ("ONLY", "ONLY THE", "ONLY BOTH"):
        return _only(subject, bricks, trait)
    if first(subject.opening, "SHARE"):
        return _share(subject, bricks, trait)
    if subject.form == "EVERY NUMBER":
        there = Total(Amount("exactly", whole_number(subject.opening[1])), bricks)
        return all_of([there, demand(subject.opened("EVERY"), trait)])
    amount = subject_amount(subject)
    if subject.form == "NEITHER":
        amount, trait = BOTH, negation(trait)
    if subject.start.value == "generic":
        match trait:
            case Lacks(lacked):
                amount, trait = NO, lacked
            case Related(amount=none) if none == NO:
                amount, trait = NO, replace(trait, amount=SOME)
    if amount in (EVERY, BOTH) or (amount, bricks) == (SOME, GREY):
        if len(required(trait)) > 2:
            return Count(amount, bricks, trait)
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


def only_these(subjects: list[Phrase], trait: Trait, asks: bool) -> Condition:
    """No other brick has the trait. If it `asks`, those that are named one by one have it."""
    named = [each.opened("SOME") if each.is_bare_color and not subjects[1:] else each.exact for each in subjects]
    parts = [demand(each, trait) for each in named if asks and each.opening]
    is_full = not any(word.value in ("at_least", "over") for each in subjects for word in each.opening)
    if is_full and not (parts and any(each.bricks("AND") == ANY_BRICK for each in subjects)):
        parts.append(counted(NO, none_of(subjects), trait))
    return all_of(parts)


def compared(left: Bricks, bound: str, right: Bricks, times: int) -> Compare:
    """Negative `times` are a fraction: -2 is "half as many"."""
    if times < 0:
        return compared(right, OPPOSITE_BOUNDS[bound], left, -times)
    return Compare(left, COMPARISONS[bound], right, times)


def _share(subject: Phrase, bricks: Bricks, trait: Trait) -> Condition:
    """A third have it if twice as many lack it. SHARE:3 is one part in three, and SHARE:-3 all parts but one."""
    share, bound = first(subject.opening, "SHARE"), first(subject.opening, "BOUND", "ONLY", "OR_MORE")
    assert share
    if not bound:
        readings = ({share: f"BOUND:{each} _"} for each in ("exactly", "at_least"))
        raise Fault(share, tr("could mean exactly or at least that many"), *readings)
    others = complement(trait.bricks) if isinstance(trait, Is) else None
    having, lacking = (restricted(bricks, each, share) for each in (trait, Is(others) if others else negation(trait)))
    parts = int(share.value)
    times = 1 if parts == 2 else 1 - parts if parts > 0 else -parts - 1
    return compared(having, "exactly" if bound.kind == "ONLY" else bound.value, lacking, times)


def per_color(palette: Phrase, amount: Amount, bricks: Bricks) -> Condition:
    """The colours of the palette each have `amount` of `bricks`."""
    if stranger := first(palette.kind, "OTHER"):
        raise misfit(stranger)
    excepted = Bricks(cast(Any, colors_in(palette.kind))).colors
    if palette.all_colors and not (bricks.colors or excepted):
        return AllOf(tuple(Total(amount, replace(bricks, colors=(color,))) for color in palette.all_colors))
    colors = palette.amount()
    if colors == BOTH:
        raise misfit(palette.start)
    return PerColor(colors, amount, bricks, excepted)


def colors_having(subject: Phrase, trait: Trait | None) -> Condition:
    """For a subject with a palette. Without a trait, the bricks need only be there."""
    palette = subject.palette
    assert palette
    bricks = subject.bricks("PALETTE", "OWN_COLOR")
    if first(subject.kind, "BRICK"):
        amount = _bricks_a_color(subject, palette)
    elif subject.opening:
        raise misfit(subject.start)
    elif isinstance(trait, Related) and (trait.amount, trait.bricks) == (SOME, GREY) and not colors_in(palette.kind):
        if trait.relation not in CONTACTS:
            raise misfit(palette.start)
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
        raise misfit(subject.start)
    return amount


def of_one_color(subject: Phrase, trait: Trait) -> Condition:
    """Such as "no two bricks of the same colour touch the floor"."""
    bricks = restricted(subject.bricks("OWN_COLOR", "PALETTE"), trait, subject.start)
    if subject.start.value == "pair":
        return PerColor(*ALL_DIFFERENT, bricks)
    if subject.is_two:
        return PerColor(SOME, Amount("at_least", 2), bricks)
    raise misfit(first(subject.kind, "OWN_COLOR") or subject.start)
