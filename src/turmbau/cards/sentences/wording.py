"""What the English and the German writer decide alike."""

import math
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from turmbau.base.errors import InputError
from turmbau.cards.conditions import (
    BOTH,
    EVERY,
    NO,
    SOME,
    Amount,
    Bricks,
    Compare,
    Count,
    HasAll,
    HasAny,
    Lacks,
    Related,
    Total,
    Trait,
    least_layer,
)
from turmbau.cards.sentences.selections import ANY_BRICK, complement, fields_used, is_pair
from turmbau.cards.sentences.traits import negation

ONE_COLOR = (Amount("at_most", 1), SOME)
ALL_DIFFERENT = (EVERY, Amount("at_most", 1))


class Subject(NamedTuple):
    """What a predicate must know of its subject."""

    bricks: Bricks
    plural: bool
    is_none: bool = False
    is_relative: bool = False
    is_every_brick: bool = False
    """Then "the grey brick" would be taken as left out of it."""


def subject_of(count: Count, plural: bool) -> Subject:
    is_every_brick = (count.amount, count.bricks) == (EVERY, ANY_BRICK)
    return Subject(count.bricks, plural, count.amount == NO, is_every_brick=is_every_brick)


def listed(names: Sequence[str], joiner: str) -> str:
    return f" {joiner} ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def joined(*parts: str | None) -> str:
    return " ".join(filter(None, parts))


def is_plural(amount: Amount) -> bool:
    return amount == BOTH or amount.number > 1 or amount == Amount("at_least", 0)


def literals(trait: Trait) -> list[tuple[Trait, bool]]:
    """Each simple trait in it, and whether it is denied."""
    parts = trait.traits if isinstance(trait, HasAll | HasAny) else (trait,)
    return [(part.trait, True) if isinstance(part, Lacks) else (part, False) for part in parts]


def objects_of_one_verb(trait: Trait, subject: Subject) -> list[Related]:
    """Its parts, if it can be said as in "touches a red brick, a blue brick and a yellow brick"."""
    parts = literals(trait)
    touched = [
        part
        for part, negated in parts
        if isinstance(part, Related) and not negated and part == Related("touches", SOME, Bricks(part.bricks.colors))
    ]
    is_plain = len(touched) == len(parts) > 1 and not any(needs_other(each, subject.bricks) for each in touched)
    return touched if is_plain and not (subject.is_none or subject.is_relative) else []


def claimed(count: Count) -> Trait:
    return negation(count.trait) if count.negated else count.trait


def is_alike_in_height(count: Count) -> bool:
    of_both = count == Count(BOTH, count.bricks, Related("level", SOME, count.bricks))
    return of_both or count == Count(EVERY, count.bricks, Related("level", EVERY, count.bricks))


def keeps_pair_apart(count: Count) -> bool:
    return is_pair(count.bricks) and count == Count(NO, count.bricks, Related("touches", SOME, count.bricks))


def needs_other(related: Related, subject: Bricks, negated: bool = False) -> bool:
    """Whether to say "other", because a reader could take the subject for one of the objects."""
    if related.bricks == ANY_BRICK:
        return related.amount in (EVERY, BOTH) or (related.amount == SOME and not negated)  # "no other" means "only"
    return related.bricks == subject


def only_color(related: Related, negated: bool) -> Bricks | None:
    """The one colour that is left when a brick may touch none of the other four."""
    rest = complement(related.bricks)
    is_ban = related.relation in ("touches", "carries") and related.amount == NO and not negated
    return rest if is_ban and rest and len(rest.colors) == 1 else None


def says_or_more(amount: Amount, is_negative: bool) -> bool:
    """After a negation, "4 or more" reads better than "at least 4"."""
    return amount.kind == "at_least" and amount.number > 1 and is_negative


def level_goes_last(bricks: Bricks) -> bool:
    """Whether to say "red brick at the top", since "topmost red brick" suggests the highest of the red ones."""
    return bricks.level == "bottom" or (bricks.level == "topmost" and bool(bricks.colors or bricks.orientations))


def place_would_mislead(compare: Compare) -> bool:
    """Whether an "on the floor" meant for one side could be read as meant for both."""
    sides = compare.left, compare.right
    return not all(side.level for side in sides) and all(
        side.colors or side.orientations or side.that for side in sides
    )


def shares_noun(compare: Compare) -> bool:
    return all(fields_used(side) == 1 and not (side.level or side.that) for side in (compare.left, compare.right))


def layers(total: Total) -> Amount | None:
    """Of the tower, if that is what it limits."""
    if (layer := least_layer(total.bricks)) < 3:
        return None
    return {SOME: Amount("at_least", layer), NO: Amount("at_most", layer - 1)}.get(total.amount)


def decimal(mm: float) -> str:
    if not math.isfinite(mm):
        raise InputError(f"a height cannot be {mm}")
    return format(Decimal(repr(float(mm) + 0.0)).normalize(), "f")
