"""Joins and denies traits, and keeps them flat enough to be written as a sentence."""

from collections.abc import Iterable

from msgspec.structs import replace

from turmbau.cards.conditions import SOME, Amount, Bricks, Bridges, Count, HasAll, HasAny, Is, Lacks, Related, Trait
from turmbau.cards.sentences.selections import ANY_BRICK, intersection, union
from turmbau.cards.sentences.words import Word, too_much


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
            lies = left.bricks.orientations, right.bricks.orientations
            return all(lies) and set(lies[0]).isdisjoint(lies[1])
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
