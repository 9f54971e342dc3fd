"""Writes any condition as text that reads back to it."""

import math
import re
from decimal import Decimal

from msgspec.structs import replace

from turmbau.base.errors import InputError, unknown
from turmbau.base.language import LANGUAGES, speaking
from turmbau.base.language import language as present_language
from turmbau.cards.conditions import (
    BOTH,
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
    Height,
    Not,
    OneTower,
    PerColor,
    Related,
    Symmetric,
    Total,
    TouchesColors,
    Trait,
    least_layer,
)
from turmbau.cards.sentences import traits, wording
from turmbau.cards.sentences.wording import Kind, Subject, about, count_of, is_plural, so_many, worded

_ALWAYS = Total(Amount("at_least", 0))
_FEWEST_LAYERS = 3
"""Below it, "a brick rests on another" is plainer."""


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
    plurals, words = wording.phrasebook()["de"]["plurals"], clause.split()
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
    return f"{subject} {wording.predicates(trait, Subject(bricks, plural, amount))}"


def _total(total: Total) -> str:
    amount, bricks, layer = total.amount, total.bricks, least_layer(total.bricks)
    if layer >= _FEWEST_LAYERS and amount in (SOME, NO):
        layers = Amount("at_least", layer) if amount == SOME else Amount("at_most", layer - 1)
        return worded("layers", count=count_of(layers))
    phrase, is_bridge = so_many(amount, bricks, "accusative"), bricks == Bricks(that=Bridges())
    return worded("total", plural=is_plural(amount), bridge=is_bridge, count=count_of(amount), phrase=phrase)


def _per_color(condition: PerColor) -> str:
    colors, amount, bricks = condition.colors, condition.amount, condition.bricks
    if (colors, amount) in (traits.ONE_COLOR, traits.ALL_DIFFERENT) and not condition.excepted:
        return about("all_different" if colors == EVERY else "one_color", bricks)
    names = wording.listed([worded(color, "noun") for color in condition.excepted], "and")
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
