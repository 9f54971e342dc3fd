"""Writes clauses in English."""

from msgspec.structs import replace

from turmbau.base.errors import InputError
from turmbau.cards.conditions import (
    BOTH,
    EVERY,
    NO,
    SOME,
    Amount,
    Bricks,
    Bridges,
    Compare,
    Count,
    HasAny,
    Height,
    Is,
    PerColor,
    Related,
    Total,
    TouchesColors,
    TouchesOwnColor,
    Trait,
)
from turmbau.cards.sentences import wording
from turmbau.cards.sentences.selections import ANY_BRICK, BOTTOM, GREY, TOPMOST, fields_used
from turmbau.cards.sentences.wording import Subject, is_plural, joined, listed

AND, OR, NOT = ", and ", ", or ", "not"
UNTRUE_CLAUSE, UNTRUE_STATEMENT = "it is not true that", "this is not true:"
ALL_OF, ANY_OF = "all of these {} hold:", "at least one of these {} holds:"
SYMMETRIC, NOT_SYMMETRIC = "the tower is symmetric", "the tower is not symmetric"
ONE_TOWER, NOT_ONE_TOWER = "the bricks form one tower", "the bricks do not form one tower"

_PLACES = {"bottom": "on the floor", "topmost": "at the top"}
_VERBS = {
    "touches": ("touches", "touch"),
    "rests_on": ("rests on", "rest on"),
    "carries": ("carries", "carry"),
    "same_color": ("has the same colour as", "have the same colour as"),
    "bridges": ("bridges", "bridge"),
}
_HEIGHTS = {"higher": "higher than", "lower": "lower than", "level": "as high as"}
_COMPARISONS = {
    "more": ("more", "than"),
    "fewer": ("fewer", "than"),
    "as_many": ("as many", "as"),
    "at_least_as_many": ("at least as many", "as"),
    "at_most_as_many": ("at most as many", "as"),
}


def count(condition: Count, say_every: bool = False) -> str:
    amount, bricks, trait = condition.amount, condition.bricks, wording.claimed(condition)
    plural, negated = is_plural(amount), wording.literals(trait)[0][1]
    if wording.is_alike_in_height(condition):
        return f"{'both' if amount == BOTH else 'all'} {_kind(bricks, True)} are equally high"
    if wording.keeps_pair_apart(condition):
        return f"the {_kind(bricks, True)} do not touch each other"
    if (amount, bricks) == (SOME, GREY) or ((amount, bricks) == (EVERY, TOPMOST) and not say_every):
        subject = f"the {_kind(bricks, False)}"
    elif amount == EVERY and negated:  # "every brick is not red" has two readings
        subject, plural = f"the {_kind(bricks, True)}", True
    elif amount == BOTH and condition.negated:
        subject, plural, trait = f"neither {_kind(bricks, False)}", False, condition.trait
    else:
        subject = f"{_amount(amount)} {_kind(bricks, plural)}"
    return f"{subject} {_predicates(trait, wording.subject_of(condition, plural))}"


def total(condition: Total) -> str:
    if layers := wording.layers(condition):
        return f"the tower has {_amount(layers)} layers"
    plural = is_plural(condition.amount)
    return f"there {'are' if plural else 'is'} {_amount(condition.amount)} {_kind(condition.bricks, plural)}"


def per_color(condition: PerColor) -> str:
    colors, amount, bricks = condition.colors, condition.amount, condition.bricks
    if (colors, amount) in (wording.ONE_COLOR, wording.ALL_DIFFERENT) and not condition.excepted:
        return f"the {_kind(bricks, True)} all have {'different colours' if colors == EVERY else 'the same colour'}"
    noun, has = ("colours", "have") if is_plural(colors) else ("colour", "has")
    but = f"except {listed(condition.excepted, 'and')}" * bool(condition.excepted)
    return joined(_amount(colors), noun, but, has, _amount(amount), _kind(bricks, is_plural(amount)))


def conditional(premise: str, conclusion: str) -> str | None:
    return f"if {premise}, then {conclusion}"


def compare(condition: Compare) -> str:
    more, than = _COMPARISONS[condition.relation]
    if condition.times != 1:
        bound = f"{more} than" if than == "than" else more.removesuffix("as many").strip() or "exactly"
        more, than = f"{bound} {'twice' if condition.times == 2 else f'{condition.times} times'} as many", "as"
    level_first = wording.place_would_mislead(condition)
    left, right = (_kind(side, True, level_first) for side in (condition.left, condition.right))
    return f"there are {more} {left.removesuffix(' bricks') if wording.shares_noun(condition) else left} {than} {right}"


def height(condition: Height) -> str:
    bricks = {"vertical": "upright brick", "horizontal": "lying brick"}.get(condition.unit)
    length = f"{wording.decimal(condition.units)} {bricks + 's' * (condition.units != 1) if bricks else 'mm'}"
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
    if bricks.that == Bridges():
        return joined(*adjectives, "bridges" if plural else "bridge", place)
    subject = Subject(replace(bricks, that=None), plural, is_relative=True)
    that = f"that {_predicates(bricks.that, subject)}" if bricks.that else None
    return joined(*adjectives, "bricks" if plural else "brick", place, that)


def _predicates(trait: Trait, subject: Subject) -> str:
    parts = wording.literals(trait)
    if objects := wording.objects_of_one_verb(trait, subject):
        rest = [_object(each, subject, False) for each in objects[1:]]
        return listed([_predicate(objects[0], False, subject), *rest], "or" if isinstance(trait, HasAny) else "and")
    said = [_predicate(part, negated, subject) for part, negated in parts]
    if not isinstance(trait, HasAny):
        return " and ".join(said)
    # Without "either", a "not" would reach past the "or".
    return joined("either" * any(negated for _, negated in parts[:-1]), " or ".join(said))


def _predicate(trait: Trait, negated: bool, subject: Subject) -> str:
    plural = subject.plural
    be = joined("are" if plural else "is", "not" if negated else None)

    def verb(relation: str) -> str:
        if relation in _HEIGHTS:
            return f"{be} {_HEIGHTS[relation]}"
        return f"{'do' if plural else 'does'} not {_VERBS[relation][1]}" if negated else _VERBS[relation][plural]

    match trait:
        case Is(bricks) if bricks == BOTTOM:
            return f"{verb('touches')} the floor"
        case Is(bricks) if fields_used(bricks) == 1 and not bricks.that:
            names = (*bricks.colors, *bricks.orientations) or ("at the top",)
            if negated and len(names) == 2:
                return f"{be.removesuffix(' not')} neither {names[0]} nor {names[1]}"
            return f"{be} {listed(names, 'or')}"
        case Is(bricks):
            return joined(be, None if plural else "a", _kind(bricks, plural))
        case Related(relation):
            return f"{verb(relation)} {_object(trait, subject, negated)}"
        case TouchesOwnColor(how):
            return f"{verb(how)} a brick of {'their' if plural else 'its'} own colour"
        case TouchesColors(amount, how, besides_own):
            if amount == NO:
                return joined(verb(how), "exactly 0", "other" * besides_own, "colours")
            which = "other" if besides_own else "different" * (is_plural(amount) and amount != BOTH)
            return joined(verb(how), "bricks of", _amount(amount), which, "colour" + "s" * is_plural(amount))
        case Bridges(bricks) if bricks == ANY_BRICK:
            return f"{be} {'bridges' if plural else 'a bridge'}"
        case Bridges(bricks):
            return f"{verb('bridges')} 2 {_kind(bricks, True)}"
    raise InputError("this condition is nested too deeply for a sentence")


def _object(related: Related, subject: Subject, negated: bool) -> str:
    amount, bricks = related.amount, related.bricks
    other = "other" if wording.needs_other(related, subject.bricks, negated) else None
    if only := wording.only_color(related, negated):
        return f"only {_kind(only, True)}"
    if wording.says_or_more(amount, negated or subject.is_none):
        return joined(f"{amount.number} or more", other, _kind(bricks, True))
    if amount == SOME and bricks == GREY and not other and not subject.is_every_brick:
        return "the grey brick"
    if amount == SOME:
        article = joined("any", other) if negated else "another" if other else "a"
        return f"{article} {_kind(bricks, False)}"
    if amount == EVERY and (other or related.relation == "rests_on"):  # "every other" can mean every second
        return joined("all", other, _kind(bricks, True))
    return joined(_amount(amount), other, _kind(bricks, is_plural(amount)))
