"""Words for bricks and their traits, in the present language, from the phrases in assets/grammar/writing.toml."""

import tomllib
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

from msgspec.structs import replace

from turmbau.base.errors import InputError
from turmbau.base.files import read_text
from turmbau.base.language import language
from turmbau.base.resources import asset
from turmbau.cards.conditions import (
    BOTH,
    EVERY,
    NO,
    SOME,
    Amount,
    Bricks,
    Bridges,
    HasAny,
    Is,
    Related,
    TouchesColors,
    TouchesOwnColor,
    Trait,
)
from turmbau.cards.sentences.traits import ANY_BRICK, BOTTOM, GREY, complement, fields_used, literals

# Of a relation's object. The others take the nominative.
_CASES = {"touches": "accusative", "carries": "accusative", "rests_on": "dative"}


@cache
def phrasebook() -> dict[str, dict[str, Any]]:
    """For each language."""
    return tomllib.loads(read_text(asset("grammar", "writing.toml")))


def worded(key: str, /, *features: str, **values: object) -> str:
    """That phrase, with the values filled in. The name of a value that is True counts as a feature."""
    phrase: str | dict[str, str] = phrasebook()[language()][key]
    if isinstance(phrase, dict):
        holding = {"_", *features, *(name for name, value in values.items() if value is True)}
        phrase = next(text for needs, text in reversed(phrase.items()) if holding.issuperset(needs.split()))
    return " ".join(phrase.format_map(values).split()) if values else phrase


def listed(names: Sequence[str], joiner: str) -> str:
    return f"{', '.join(names[:-1])} {worded(joiner)} {names[-1]}" if names[1:] else "".join(names)


def is_plural(amount: Amount) -> bool:
    return amount == BOTH or amount.number > 1 or amount == Amount("at_least", 0)


class Subject(NamedTuple):
    """What a predicate must know of its subject."""

    bricks: Bricks
    plural: bool
    amount: Amount | None = None
    """None in a relative clause."""


class Kind(NamedTuple):
    """Some bricks, as a phrase names them. Its format is the ending of its adjectives."""

    bricks: Bricks
    plural: bool
    case: str = ""
    other: bool = False
    level_first: bool = False
    has_noun: bool = True

    def __format__(self, ending: str) -> str:
        bricks, level = self.bricks, self.bricks.level
        # "The topmost red brick" would suggest the highest of the red ones.
        is_a_place = (level == "bottom" or bricks.colors or bricks.orientations) and not self.level_first
        place = worded(level, "place") if level and is_a_place else ""
        groups = ["other"] * self.other, bricks.orientations, bricks.colors, [level] if level and not place else []
        adjectives = " ".join(_adjectives(names, ending) for names in groups)
        if not self.has_noun:
            return adjectives
        said = bricks.that and predicates(bricks.that, Subject(replace(bricks, that=None), self.plural))
        that = worded("that", plural=self.plural, predicates=said) if said else ""
        is_bridge = bricks.that == Bridges()
        return worded(
            "kind", self.case, plural=self.plural, bridge=is_bridge, adjectives=adjectives, place=place, that=that
        )


def _adjectives(names: Sequence[str], ending: str = "") -> str:
    return listed([worded(name, ending=ending) for name in names], "or")


def about(key: str, bricks: Bricks, case: str = "", other: bool = False, **values: object) -> str:
    """A phrase that names these bricks, in the singular or the plural as it likes."""
    one, several = (Kind(bricks, plural, case, other) for plural in (False, True))
    return worded(key, case, other=other, brick=one, bricks=several, **values)


def count_of(amount: Amount) -> str:
    """Such as "no" and "at least 2"."""
    word = _word_for(amount)
    return worded("count", word) if word else f"{worded('bound', amount.kind)} {amount.number}"


def so_many(amount: Amount, bricks: Bricks, case: str = "", other: bool = False) -> str:
    return about(_word_for(amount) or "number", bricks, case, other, plural=is_plural(amount), count=count_of(amount))


def _word_for(amount: Amount) -> str:
    """Empty if it takes a number."""
    return amount.kind if amount.kind in ("every", "both") else "no" if amount == NO else ""


def predicates(trait: Trait, subject: Subject) -> str:
    parts, joiner = literals(trait), "or" if isinstance(trait, HasAny) else "and"
    said = [_in_agreement(_predicate(part, denied, subject), subject) for part, denied in parts]
    if objects := _objects_of_one_verb(trait, subject):
        return listed([said[0], *(_object(each, subject, False) for each in objects[1:])], joiner)
    text = f" {worded(joiner)} ".join(said)
    # Without "either", a "not" would reach past the "or".
    needs_either = joiner == "or" and any(denied for _, denied in parts[:-1])
    return f"{worded('either')} {text}".lstrip() if needs_either else text


def _in_agreement(predicate: str, subject: Subject) -> str:
    verb, rest = predicate.split(maxsplit=1)
    verb = worded("plurals", verb) if subject.plural else verb
    return f"{verb} {rest}" if subject.amount else worded("relative_predicate", verb=verb, rest=rest)


def _objects_of_one_verb(trait: Trait, subject: Subject) -> list[Related]:
    """Its parts, if it can be said as in "touches a red brick, a blue brick and a yellow brick"."""
    parts = literals(trait)
    touched = [
        part
        for part, denied in parts
        if isinstance(part, Related) and not denied and part == Related("touches", SOME, Bricks(part.bricks.colors))
    ]
    is_plain = len(touched) == len(parts) > 1 and not any(_needs_other(each, subject) for each in touched)
    return touched if is_plain and subject.amount not in (NO, None) else []


def _predicate(trait: Trait, denied: bool, subject: Subject) -> str:
    match trait:
        case Is(bricks) if bricks == BOTTOM:
            return f"{worded('touches', denied=denied)} {worded('floor')}"
        case Is(bricks) if fields_used(bricks) == 1 and not bricks.that:
            return _quality(bricks, denied)
        case Is(bricks):
            return about("is_a", bricks, denied=denied, plural=subject.plural)
        case Related(relation):
            return f"{worded(relation, denied=denied)} {_object(trait, subject, denied)}"
        case TouchesOwnColor(how):
            verb, its = worded(how, denied=denied), worded("its", plural=subject.plural)
            return worded("own_color", _CASES[how], denied=denied, verb=verb, affirmed=worded(how), its=its)
        case TouchesColors(amount, how, other):
            plain = Kind(ANY_BRICK, True, _CASES[how])
            features = _word_for(amount), "other" * other, "plural" * is_plural(amount)
            return f"{worded(how, denied=denied)} {worded('colors', *features, count=count_of(amount), bricks=plain)}"
        case Bridges(bricks):
            key = "is_bridge" if bricks == ANY_BRICK else "bridges"
            return about(key, bricks, denied=denied, plural=subject.plural)
    raise InputError("this condition is nested too deeply for a sentence")


def _quality(bricks: Bricks, denied: bool) -> str:
    """Such as "is red", "liegt waagerecht" and "is at the top"."""
    names, poses = (*bricks.colors, *bricks.orientations), bricks.orientations
    verb = worded("is", lying=poses == ("horizontal",), standing=bool(poses) and "horizontal" not in poses)
    if denied and len(names) == 2:
        return f"{verb} {worded('neither_nor', one=_adjectives(names[:1]), another=_adjectives(names[1:]))}"
    said = _adjectives(names) or worded("topmost", "place")
    return f"{verb} {worded('not')} {said}" if denied else f"{verb} {said}"


def _object(related: Related, subject: Subject, denied: bool) -> str:
    amount, bricks, case = related.amount, related.bricks, _CASES.get(related.relation, "")
    other, rest = _needs_other(related, subject, denied), complement(bricks)
    if case == "accusative" and amount == NO and not denied and rest and len(rest.colors) == 1:
        return about("only", rest, case)  # the one colour that is left
    if amount.kind == "at_least" and amount.number > 1 and (denied or subject.amount == NO):
        return about("or_more", bricks, case, other, number=amount.number)  # it reads better than "not at least"
    if amount != SOME:
        return so_many(amount, bricks, case, other)
    # After "every brick", "the grey brick" would be taken as left out of it.
    is_the_grey = bricks == GREY and not other and (subject.amount, subject.bricks) != (EVERY, ANY_BRICK)
    return about("the" if is_the_grey else "a", bricks, case, other, denied=denied)


def _needs_other(related: Related, subject: Subject, denied: bool = False) -> bool:
    """Whether to say "other", because a reader could take the subject for one of the objects."""
    if related.bricks == ANY_BRICK:
        return related.amount in (EVERY, BOTH) or (related.amount == SOME and not denied)  # "no other" means "only"
    return related.bricks == subject.bricks
