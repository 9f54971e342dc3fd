"""Joins and denies selections of bricks and traits, and keeps them flat enough to be written as a sentence.

The set operations on `Bricks` give None where no `Bricks` can say the result.
"""

from collections.abc import Iterable, Sequence
from typing import Any

from msgspec.structs import astuple, replace

from turmbau.cards.conditions import (
    EVERY,
    SOME,
    Amount,
    Bricks,
    Bridges,
    Comparison,
    Count,
    HasAll,
    HasAny,
    Is,
    Lacks,
    Related,
    Trait,
)
from turmbau.cards.sentences.words import Word, too_much
from turmbau.geometry.orientation import ORIENTATIONS
from turmbau.scene.colors import COLORS

ANY_BRICK = Bricks()
GREY = Bricks(("grey",))
TOPMOST = Bricks(level="topmost")
BOTTOM = Bricks(level="bottom")
# The first two fields of a `PerColor`.
ONE_COLOR = (Amount("at_most", 1), SOME)
ALL_DIFFERENT = (EVERY, Amount("at_most", 1))
COMPARISONS: dict[str, Comparison] = {
    "exactly": "as_many",
    "over": "more",
    "under": "fewer",
    "at_least": "at_least_as_many",
    "at_most": "at_most_as_many",
}
OPPOSITE_BOUNDS = {"exactly": "exactly", "over": "under", "under": "over", "at_least": "at_most", "at_most": "at_least"}


def fields_used(bricks: Bricks) -> int:
    return sum(map(bool, (bricks.colors, bricks.orientations, bricks.level, bricks.that)))


def is_pair(bricks: Bricks) -> bool:
    """Whether these are just the two bricks of one colour."""
    return fields_used(bricks) == 1 and len(bricks.colors) == 1 and bricks != GREY


def in_the_box(colors: Sequence[str]) -> int:
    """How many bricks of these colours a set has; of any colour, if none is named."""
    return sum(1 if color == "grey" else 2 for color in colors or COLORS)


def differ(names: Sequence[str], others: Sequence[str]) -> bool:
    """Whether no brick can have one of each. No names allow any."""
    return bool(names and others) and set(names).isdisjoint(others)


def intersection(one: Bricks, other: Bricks) -> Bricks | None:
    fields: list[Any] = []
    for mine, theirs in zip(astuple(one), astuple(other), strict=True):
        shared = tuple(name for name in mine if name in theirs) if isinstance(mine, tuple) else mine == theirs and mine
        if mine and theirs and not shared:
            return None
        fields.append(shared or mine or theirs)
    return Bricks(*fields)


def union(one: Bricks, other: Bricks) -> Bricks | None:
    if one.colors and other.colors and replace(one, colors=other.colors) == other:
        return replace(one, colors=one.colors + other.colors)
    if one.orientations and other.orientations and replace(one, orientations=other.orientations) == other:
        return replace(one, orientations=one.orientations + other.orientations)
    return None


def complement(bricks: Bricks) -> Bricks | None:
    if fields_used(bricks) != 1 or bricks.level or bricks.that:
        return None
    if bricks.colors:
        rest = Bricks(tuple(color for color in COLORS if color not in bricks.colors))
    else:
        rest = Bricks(orientations=tuple(name for name in ORIENTATIONS if name not in bricks.orientations))
    return None if rest == ANY_BRICK else rest


def literals(trait: Trait) -> list[tuple[Trait, bool]]:
    """Each simple trait in it, and whether it is denied."""
    parts = trait.traits if isinstance(trait, HasAll | HasAny) else (trait,)
    return [(part.trait, True) if isinstance(part, Lacks) else (part, False) for part in parts]


def negation(trait: Trait) -> Trait:
    match trait:
        case Lacks(lacked):
            return lacked
        case HasAll(traits) | HasAny(traits):
            return (HasAny if isinstance(trait, HasAll) else HasAll)(tuple(map(negation, traits)))
    return Lacks(trait)


def required(trait: Trait | None) -> tuple[Trait, ...]:
    """The traits that it asks for, one by one."""
    return trait.traits if isinstance(trait, HasAll) else (trait,) if trait else ()


def conjunction(traits: Iterable[Trait], word: Word) -> Trait:
    parts: list[Trait] = []
    for trait in (part for each in traits for part in required(each)):
        match parts[-1:], trait:
            case [Is(some)], Is(more) if bricks := intersection(some, more):
                parts[-1] = Is(bricks)
            case [Lacks(one)], Lacks(other) if either := _either(one, other):
                parts[-1] = Lacks(either)
            case [Bridges() as any_bridge], Bridges() if any_bridge == Bridges():
                parts[-1] = trait
            case _:
                parts.append(trait)
    return parts[0] if len(parts) == 1 else HasAll(_sayable(parts, word))


def disjunction(traits: Iterable[Trait], word: Word) -> Trait:
    parts: list[Trait] = []
    for trait in (part for each in traits for part in (each.traits if isinstance(each, HasAny) else [each])):
        if parts and (either := _either(parts[-1], trait)):
            parts[-1] = either
        else:
            parts.append(trait)
    return parts[0] if len(parts) == 1 else HasAny(_sayable(parts, word))


def being(bricks: Bricks, word: Word) -> Trait:
    """The trait of being one of them."""
    plain = replace(bricks, that=None)
    return conjunction([Is(plain)] * (plain != ANY_BRICK or not bricks.that) + [*required(bricks.that)], word)


def restricted(bricks: Bricks, trait: Trait, word: Word) -> Bricks:
    """Those of them that have the trait."""
    rest = list(required(bricks.that))
    bricks = replace(bricks, that=None)
    for part in required(trait):
        if isinstance(part, Is) and (fewer := intersection(bricks, part.bricks)):
            bricks = fewer
        else:
            rest.append(part)
    return replace(bricks, that=conjunction(rest, word) if rest else None)


def as_object(bricks: Bricks, word: Word) -> Bricks:
    """After an object, "and" and "or" could as well go on about the subject."""
    if isinstance(bricks.that, HasAll | HasAny):
        raise too_much(word)
    return bricks


def counted(amount: Amount, bricks: Bricks, trait: Trait) -> Count:
    return Count(amount, bricks, trait.trait, True) if isinstance(trait, Lacks) else Count(amount, bricks, trait)


def exclude_each_other(one: Trait, other: Trait) -> bool:
    def clash(left: Trait, right: Trait) -> bool:
        if isinstance(left, Is) and isinstance(right, Is):
            return differ(left.bricks.orientations, right.bricks.orientations)
        return left == negation(right)

    return one == negation(other) or any(clash(left, right) for left in required(one) for right in required(other))


def _either(one: Trait, other: Trait) -> Trait | None:
    match one, other:
        case Is(some), Is(more) if bricks := union(some, more):
            return Is(bricks)
        case Related(relation, amount, some), Related(bricks=more) if amount == SOME and (bricks := union(some, more)):
            return Related(relation, SOME, bricks) if replace(other, bricks=some) == one else None
    return None


def _sayable(parts: list[Trait], word: Word) -> tuple[Trait, ...]:
    """A relative clause would swallow what follows it, so it goes last."""
    if any(isinstance(part, HasAll | HasAny) for part in parts) or sum(map(_ends_in_a_clause, parts)) > 1:
        raise too_much(word)
    return tuple(sorted(parts, key=_ends_in_a_clause))


def _ends_in_a_clause(trait: Trait) -> bool:
    trait = trait.trait if isinstance(trait, Lacks) else trait
    return isinstance(trait, Related | Bridges) and trait.bricks.that is not None
