"""Writes clauses in English."""

from turmbau.cards.conditions import (
    BOTH,
    EVERY,
    NO,
    SOME,
    Amount,
    Bricks,
    Compare,
    Count,
    Height,
    Is,
    Related,
    Total,
    TouchesColors,
    TouchesOwnColor,
)
from turmbau.cards.sentences import wording
from turmbau.cards.sentences.selections import BOTTOM, GREY, TOPMOST, fields_used
from turmbau.cards.sentences.wording import is_plural, joined, listed

AND, OR, NOT = ", and ", ", or ", "not"
UNTRUE_CLAUSE, UNTRUE_STATEMENT = "it is not true that", "this is not true:"
ALL_OF, ANY_OF = "all of these {} hold:", "at least one of these {} holds:"
SYMMETRIC, NOT_SYMMETRIC = "the tower is symmetric", "the tower is not symmetric"
ONE_TOWER, NOT_ONE_TOWER = "the bricks form one tower", "the bricks do not form one tower"

_PLACES = {"bottom": "on the floor", "topmost": "at the top"}
_COMPARISONS = {
    "more": ("more", "than"),
    "fewer": ("fewer", "than"),
    "as_many": ("as many", "as"),
    "at_least_as_many": ("at least as many", "as"),
    "at_most_as_many": ("at most as many", "as"),
}


def count(condition: Count, say_every: bool = False) -> str:
    amount, bricks, negated = condition.amount, condition.bricks, condition.negated
    plural = is_plural(amount)
    if wording.keeps_pair_apart(condition):
        return f"the {_kind(bricks, True)} do not touch each other"
    if (amount, bricks) == (SOME, GREY) or ((amount, bricks) == (EVERY, TOPMOST) and not say_every):
        subject = f"the {_kind(bricks, False)}"
    elif amount == EVERY and negated:  # "every brick is not red" has two readings
        subject, plural = f"the {_kind(bricks, True)}", True
    elif amount == BOTH and negated:
        subject, plural, negated = f"neither {_kind(bricks, False)}", False, False
    else:
        subject = f"{_amount(amount)} {_kind(bricks, plural)}"
    return f"{subject} {_predicate(condition, plural, negated)}"


def total(condition: Total) -> str:
    plural = is_plural(condition.amount)
    return f"there {'are' if plural else 'is'} {_amount(condition.amount)} {_kind(condition.bricks, plural)}"


def compare(condition: Compare) -> str:
    more, than = _COMPARISONS[condition.relation]
    level_first = wording.place_would_mislead(condition)
    left, right = (_kind(side, True, level_first) for side in (condition.left, condition.right))
    return f"there are {more} {left.removesuffix(' bricks') if wording.shares_noun(condition) else left} {than} {right}"


def height(condition: Height) -> str:
    bricks = wording.upright_bricks(condition.mm)
    length = f"{bricks} upright brick{'s' * (bricks > 1)}" if bricks else f"{wording.decimal(condition.mm)} mm"
    if condition.bound in ("over", "under"):
        return f"the tower is {'higher' if condition.bound == 'over' else 'lower'} than {length}"
    bound = condition.bound.replace("_", " ")
    return f"the tower is {bound} as high as {length}" if bricks else f"the tower is {bound} {length} high"


def _amount(amount: Amount) -> str:
    if amount in (EVERY, BOTH):
        return amount.kind
    return "no" if amount == NO else f"{amount.kind.replace('_', ' ')} {amount.number}"


def _kind(bricks: Bricks, plural: bool, level_first: bool = False) -> str:
    place = _PLACES[bricks.level] if bricks.level and wording.level_goes_last(bricks) and not level_first else None
    adjectives = listed(bricks.orientations, "or"), listed(bricks.colors, "or"), None if place else bricks.level
    return joined(*adjectives, "bricks" if plural else "brick", place)


def _predicate(condition: Count, plural: bool, negated: bool) -> str:
    be = joined("are" if plural else "is", "not" if negated else None)
    touch = f"{'do' if plural else 'does'} not touch" if negated else "touch" if plural else "touches"
    match condition.trait:
        case Is(bricks) if bricks == BOTTOM:
            return f"{touch} the floor"
        case Is(bricks) if fields_used(bricks) == 1:
            names = (*bricks.colors, *bricks.orientations) or ("at the top",)
            if negated and len(names) == 2:
                return f"{be.removesuffix(' not')} neither {names[0]} nor {names[1]}"
            return f"{be} {listed(names, 'or')}"
        case Is(bricks):
            return joined(be, None if plural else "a", _kind(bricks, plural))
        case Related(relation) as related:
            verb = touch if relation == "touches" else f"{be} {relation} than"
            return f"{verb} {_object(related, condition, negated)}"
        case TouchesOwnColor():
            return f"{touch} a brick of {'their' if plural else 'its'} own colour"
        case TouchesColors(amount):
            if amount == NO:
                return f"{touch} exactly 0 colours"
            colours = "colours" if amount == BOTH else "different colours" if is_plural(amount) else "colour"
            return f"{touch} bricks of {_amount(amount)} {colours}"


def _object(related: Related, condition: Count, negated: bool) -> str:
    amount, bricks = related.amount, related.bricks
    other = "other" if wording.needs_other(related, condition.bricks) else None
    if only := wording.only_color(related, negated):
        return f"only {_kind(only, True)}"
    if wording.says_or_more(condition, amount):
        return joined(f"{amount.number} or more", other, _kind(bricks, True))
    if amount == SOME and bricks == GREY and not other:
        return "the grey brick"
    if amount == SOME:
        article = joined("any", other) if negated else "another" if other else "a"
        return f"{article} {_kind(bricks, False)}"
    if amount == EVERY and other:  # "every other" can mean every second
        return f"all other {_kind(bricks, True)}"
    return joined(_amount(amount), other, _kind(bricks, is_plural(amount)))
