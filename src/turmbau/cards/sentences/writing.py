"""Writes any condition as text that reads back to it, with each language's phrases in assets/grammar/writing.toml."""

import math
import re
import tomllib
from collections.abc import Sequence
from decimal import Decimal
from functools import cache
from typing import Any, NamedTuple

from msgspec.structs import replace

from turmbau.base.errors import InputError, unknown
from turmbau.base.language import LANGUAGES, speaking
from turmbau.base.language import language as present_language
from turmbau.base.resources import asset
from turmbau.cards.conditions import (
    BOTH,
    BRIDGES,
    EVERY,
    NO,
    SOME,
    AllOf,
    Amount,
    AnyOf,
    Bricks,
    Bridges,
    Compare,
    Condition,
    Count,
    HasAny,
    Height,
    Is,
    Not,
    OneTower,
    PerColor,
    Related,
    Symmetric,
    Total,
    TouchesColors,
    TouchesOwnColor,
    Trait,
    least_layer,
)
from turmbau.cards.sentences import traits

_ALWAYS = Total(Amount("at_least", 0))
_FEWEST_LAYERS = 3
"""Below it, "a brick rests on another" is plainer."""
# Of a relation's object. The others take the nominative.
_CASES = {"touches": "accusative", "carries": "accusative", "rests_on": "dative"}


def write_sentence(condition: Condition, language: str = "en") -> str:
    """
    >>> write_sentence(Not(Symmetric()), "de")
    'Der Turm ist nicht symmetrisch.'
    """
    if language not in LANGUAGES:
        raise unknown("language", language, LANGUAGES)
    condition = sayable(condition)
    parts: tuple[Condition, ...] = (condition,)
    with speaking(language):
        if isinstance(condition, AllOf) and (len(condition.parts) > 2 or not _chain(condition)):
            parts = condition.parts
        text = " ".join(f"{_statement(part)}." for part in parts)
    text = re.sub(r",+(?=[,.;])", "", text.replace(" ,", ","))  # the commas around a German relative clause
    starts = r"^\w|(?<=[.:] )\w" if language == "de" else r"^\w|(?<=\. )\w"
    return re.sub(starts, lambda letter: letter[0].upper(), text)


def sayable(condition: Condition) -> Condition:
    """An equivalent condition without the forms that no sentence tells apart, such as a list of one."""
    match condition:
        case AllOf(()):
            return _ALWAYS
        case AnyOf(()):
            return Not(_ALWAYS)
        case AllOf((part,)) | AnyOf((part,)):
            return sayable(part)
        case AllOf(parts) | AnyOf(parts):
            return type(condition)(tuple(map(sayable, parts)))
        case Not(part):
            return Not(sayable(part))
        case Total(Amount("every"), bricks):
            return Total(Amount("at_least", 0), bricks)
        case Total(Amount("both"), bricks):
            return Total(Amount("exactly", 2), bricks)
        case Count(amount, bricks, trait, negated):
            if isinstance(trait, Related | TouchesColors):
                trait = replace(trait, amount=_without_unused_number(trait.amount))
            return Count(_without_unused_number(amount), bricks, trait, negated)
    return condition


def _without_unused_number(amount: Amount) -> Amount:
    return Amount(amount.kind) if amount.kind in ("every", "both") else amount


def _statement(condition: Condition) -> str:
    if text := _clause(condition):
        return text
    if isinstance(condition, Not):
        return worded("untrue", one_clause=bool(_clause(condition.part)), statement=_statement(condition.part))
    assert isinstance(condition, AllOf | AnyOf)
    if text := _conditional(condition) or _chain(condition):
        return text
    # A nested list has no brackets, so it says how long it is.
    key, statements = "all_of" if isinstance(condition, AllOf) else "any_of", list(map(_statement, condition.parts))
    return worded(key, number=len(statements), statements="; ".join(statements))


def _conditional(condition: AllOf | AnyOf) -> str | None:
    if not (isinstance(condition, AnyOf) and len(condition.parts) == 2 and isinstance(condition.parts[0], Not)):
        return None
    premise, conclusion = _clause(condition.parts[0].part), _clause(condition.parts[1])
    if premise and conclusion and present_language() == "de":
        premise = _reordered(premise, "{subject} {rest} {verb}")
        conclusion = _reordered(conclusion, "{verb} {subject} {rest}")
    return worded("if", premise=premise, conclusion=conclusion) if premise and conclusion else None


def _reordered(clause: str, order: str) -> str | None:
    """None unless the German clause has one verb, which "wenn" and "dann" can move."""
    plurals, words = phrasebook()["de"]["plurals"], clause.split()
    verbs = [word for word in words if word in plurals or word in plurals.values()]
    if len(verbs) != 1 or "," in clause:
        return None
    subject, rest = clause.split(f" {verbs[0]} ")
    return order.format(subject=subject, verb=verbs[0], rest=rest)


def _chain(condition: AllOf | AnyOf) -> str | None:
    clauses = [clause for part in condition.parts if (clause := _clause(part))]
    joiner = worded("and" if isinstance(condition, AllOf) else "or")
    return f", {joiner} ".join(clauses) if len(clauses) == len(condition.parts) else None


def _clause(condition: Condition) -> str | None:
    """None for what takes more than one clause."""
    match condition:
        case Count():
            return _count(condition)
        case Total():
            return _total(condition)
        case PerColor():
            return _per_color(condition)
        case Compare():
            return _compare(condition)
        case Height():
            return _height(condition)
        case Symmetric() | Not(Symmetric()):
            return worded("symmetric", denied=isinstance(condition, Not))
        case OneTower() | Not(OneTower()):
            return worded("one_tower", denied=isinstance(condition, Not))
        case Not(Count(amount, negated=False) as count) if amount in (EVERY, BOTH) and not _begins_with_not(count):
            return f"{worded('not')} {_count(count, say_every=True)}"
    return None


def _claimed(count: Count) -> Trait:
    return traits.negation(count.trait) if count.negated else count.trait


def _begins_with_not(count: Count) -> bool:
    _, denied = traits.literals(_claimed(count))[0]
    return denied


def _count(count: Count, say_every: bool = False) -> str:
    amount, bricks, trait, plural = count.amount, count.bricks, _claimed(count), is_plural(count.amount)
    for all_of_them, others in ((BOTH, SOME), (EVERY, EVERY)):
        if count == Count(all_of_them, bricks, Related("level", others, bricks)):
            return about("alike_in_height", bricks, both=amount == BOTH)
    if traits.is_pair(bricks) and count == Count(NO, bricks, Related("touches", SOME, bricks)):
        return about("kept_apart", bricks)
    if (amount, bricks) == (SOME, traits.GREY) or ((amount, bricks) == (EVERY, traits.TOPMOST) and not say_every):
        subject = about("the", bricks)
    elif amount == EVERY and _begins_with_not(count):  # "every brick is not red" has two readings
        subject, plural = about("the", bricks, plural=True), True
    elif amount == BOTH and count.negated:
        subject, plural, trait = about("neither", bricks), False, count.trait
    else:
        subject = so_many(amount, bricks)
    return f"{subject} {predicates(trait, Subject(bricks, plural, amount))}"


def _total(total: Total) -> str:
    amount, bricks, layer = total.amount, total.bricks, least_layer(total.bricks)
    if layer >= _FEWEST_LAYERS and amount in (SOME, NO):
        layers = Amount("at_least", layer) if amount == SOME else Amount("at_most", layer - 1)
        return worded("layers", count=count_of(layers))
    phrase, is_bridge = so_many(amount, bricks, "accusative"), bricks == BRIDGES
    return worded("total", plural=is_plural(amount), bridge=is_bridge, count=count_of(amount), phrase=phrase)


def _per_color(condition: PerColor) -> str:
    colors, amount, bricks = condition.colors, condition.amount, condition.bricks
    if (colors, amount) in (traits.ONE_COLOR, traits.ALL_DIFFERENT) and not condition.excepted:
        return about("all_different" if colors == EVERY else "one_color", bricks)
    names = listed([worded(color, "noun") for color in condition.excepted], "and")
    excepted, phrase = names and worded("except", colors=names), so_many(amount, bricks, "accusative")
    return worded("per_color", plural=is_plural(colors), count=count_of(colors), excepted=excepted, phrase=phrase)


def _compare(compare: Compare) -> str:
    sides = compare.left, compare.right
    # An "on the floor" that is meant for one side could be read as meant for both.
    are_described = all(side.colors or side.orientations or side.that for side in sides)
    level_first = are_described and not all(side.level for side in sides)
    share_noun = all(traits.fields_used(side) == 1 and not (side.level or side.that) for side in sides)
    left = Kind(compare.left, True, level_first=level_first, has_noun=not share_noun)
    right = Kind(compare.right, True, level_first=level_first)
    bound = next(bound for bound, relation in traits.COMPARISONS.items() if relation == compare.relation)
    times = worded("times", twice=compare.times == 2, number=compare.times)
    form = compare.relation if compare.times == 1 else "multiple"
    return worded("compare", form, bound=worded("bound", bound), times=times, left=left, right=right)


def _height(height: Height) -> str:
    if not math.isfinite(height.units):
        raise InputError(f"a height cannot be {height.units}")
    digits = format(Decimal(repr(float(height.units) + 0.0)).normalize(), "f")  # adding 0 takes the sign from -0
    number = digits.replace(".", worded("decimal_point"))
    length = worded("length", height.unit, plural=height.units != 1, number=number)
    return worded("height", height.unit, height.bound, bound=worded("bound", height.bound), length=length)


@cache
def phrasebook() -> dict[str, dict[str, Any]]:
    """For each language."""
    return tomllib.loads(asset("grammar", "writing.toml").read_text("utf-8-sig"))


def worded(key: str, /, *features: str, **values: object) -> str:
    """That phrase, with the values filled in. The name of a value that is True counts as a feature."""
    phrase: str | dict[str, str] = phrasebook()[present_language()][key]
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
    parts, joiner = traits.literals(trait), "or" if isinstance(trait, HasAny) else "and"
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
    parts = traits.literals(trait)
    touched = [
        part
        for part, denied in parts
        if isinstance(part, Related) and not denied and part == Related("touches", SOME, Bricks(part.bricks.colors))
    ]
    is_plain = len(touched) == len(parts) > 1 and not any(_needs_other(each, subject) for each in touched)
    return touched if is_plain and subject.amount not in (NO, None) else []


def _predicate(trait: Trait, denied: bool, subject: Subject) -> str:
    match trait:
        case Is(bricks) if bricks == traits.BOTTOM:
            return f"{worded('touches', denied=denied)} {worded('floor')}"
        case Is(bricks) if traits.fields_used(bricks) == 1 and not bricks.that:
            return _quality(bricks, denied)
        case Is(bricks):
            return about("is_a", bricks, denied=denied, plural=subject.plural)
        case Related(relation):
            return f"{worded(relation, denied=denied)} {_object(trait, subject, denied)}"
        case TouchesOwnColor(how):
            verb, its = worded(how, denied=denied), worded("its", plural=subject.plural)
            return worded("own_color", _CASES[how], denied=denied, verb=verb, affirmed=worded(how), its=its)
        case TouchesColors(amount, how, other):
            plain = Kind(traits.ANY_BRICK, True, _CASES[how])
            features = _word_for(amount), "other" * other, "plural" * is_plural(amount)
            return f"{worded(how, denied=denied)} {worded('colors', *features, count=count_of(amount), bricks=plain)}"
        case Bridges(bricks):
            key = "is_bridge" if bricks == traits.ANY_BRICK else "bridges"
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
    other, rest = _needs_other(related, subject, denied), traits.complement(bricks)
    if case == "accusative" and amount == NO and not denied and rest and len(rest.colors) == 1:
        return about("only", rest, case)  # the one colour that is left
    if amount.kind == "at_least" and amount.number > 1 and (denied or subject.amount == NO):
        return about("or_more", bricks, case, other, number=amount.number)  # it reads better than "not at least"
    if amount != SOME:
        return so_many(amount, bricks, case, other)
    # After "every brick", "the grey brick" would be taken as left out of it.
    is_the_grey = bricks == traits.GREY and not other and (subject.amount, subject.bricks) != (EVERY, traits.ANY_BRICK)
    return about("the" if is_the_grey else "a", bricks, case, other, denied=denied)


def _needs_other(related: Related, subject: Subject, denied: bool = False) -> bool:
    """Whether to say "other", because a reader could take the subject for one of the objects."""
    if related.bricks == traits.ANY_BRICK:
        return related.amount in (EVERY, BOTH) or (related.amount == SOME and not denied)  # "no other" means "only"
    return related.bricks == subject.bricks
