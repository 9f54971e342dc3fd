"""Writes clauses in German."""

from collections.abc import Iterable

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

AND, OR, NOT = ", und ", ", oder ", "nicht"
UNTRUE_CLAUSE = UNTRUE_STATEMENT = "Folgendes gilt nicht:"
ALL_OF, ANY_OF = "jede dieser {} Aussagen gilt:", "mindestens eine dieser {} Aussagen gilt:"
SYMMETRIC, NOT_SYMMETRIC = "der Turm ist symmetrisch", "der Turm ist nicht symmetrisch"
ONE_TOWER = "die Steine bilden einen zusammenhängenden Turm"
NOT_ONE_TOWER = "die Steine bilden keinen zusammenhängenden Turm"

_STEMS = {
    "yellow": "gelb",
    "purple": "lila",
    "red": "rot",
    "blue": "blau",
    "grey": "grau",
    "vertical": "senkrecht",
    "horizontal": "waagerecht",
    "tilted": "schräg",
    "topmost": "oberst",
    "bottom": "unterst",
}
_PLACES = {"bottom": "am Boden", "topmost": "ganz oben"}
_BOUNDS = {"at_least": "mindestens", "at_most": "höchstens", "exactly": "genau"}
_COMPARISONS = {
    "more": ("mehr", "als"),
    "fewer": ("weniger", "als"),
    "as_many": ("genauso viele", "wie"),
    "at_least_as_many": ("mindestens so viele", "wie"),
    "at_most_as_many": ("höchstens so viele", "wie"),
}
_PLURAL_VERBS = {"ist": "sind", "steht": "stehen", "liegt": "liegen", "berührt": "berühren"}


def count(condition: Count, say_every: bool = False) -> str:
    amount, bricks, negated = condition.amount, condition.bricks, condition.negated
    plural = is_plural(amount)
    if wording.keeps_pair_apart(condition):
        return f"die {_kind(bricks, 'en', True)} berühren sich nicht"
    if (amount, bricks) == (SOME, GREY) or ((amount, bricks) == (EVERY, TOPMOST) and not say_every):
        subject = f"der {_kind(bricks, 'e', False)}"
    elif amount == EVERY and negated:  # "jeder Stein ist nicht rot" has two readings
        subject, plural = f"die {_kind(bricks, 'en', True)}", True
    elif amount == BOTH and negated:
        subject, plural, negated = f"keiner der beiden {_kind(bricks, 'en', True)}", False, False
    else:
        subject = _phrase(amount, bricks, accusative=False)
    verb, rest = _predicate(condition, plural, negated)
    return f"{subject} {_PLURAL_VERBS[verb] if plural else verb} {rest}"


def total(condition: Total) -> str:
    return f"es gibt {_phrase(condition.amount, condition.bricks, accusative=True)}"


def compare(condition: Compare) -> str:
    more, than = _COMPARISONS[condition.relation]
    level_first = wording.place_would_mislead(condition)
    left, right = (_kind(side, "e", True, level_first=level_first) for side in (condition.left, condition.right))
    return f"es gibt {more} {left.removesuffix(' Steine') if wording.shares_noun(condition) else left} {than} {right}"


def height(condition: Height) -> str:
    if bricks := wording.upright_bricks(condition.mm):
        length = f"{bricks} senkrechte Steine" if bricks > 1 else "1 senkrechter Stein"
    else:
        length = f"{wording.decimal(condition.mm).replace('.', ',')} mm"
    if condition.bound in ("over", "under"):
        return f"der Turm ist {'höher' if condition.bound == 'over' else 'niedriger'} als {length}"
    bound = _BOUNDS[condition.bound]
    return f"der Turm ist {bound} so hoch wie {length}" if bricks else f"der Turm ist {bound} {length} hoch"


def _adjectives(names: Iterable[str], ending: str) -> list[str]:
    return [_STEMS[name] + ("" if name == "purple" else ending) for name in names]


def _kind(bricks: Bricks, ending: str, plural: bool, other: bool = False, level_first: bool = False) -> str:
    place = _PLACES[bricks.level] if bricks.level and wording.level_goes_last(bricks) and not level_first else None
    groups = bricks.orientations, bricks.colors, [bricks.level] if bricks.level and not place else []
    adjectives = (listed(_adjectives(names, ending), "oder") for names in groups)
    return joined(f"ander{ending}" if other else None, *adjectives, "Steine" if plural else "Stein", place)


def _phrase(amount: Amount, bricks: Bricks, accusative: bool, other: bool = False) -> str:
    if amount == BOTH:
        opening, ending = "beide", "en"
    elif amount == EVERY:
        opening, ending = ("jeden", "en") if accusative else ("jeder", "e")
    elif amount == NO:
        opening, ending = ("keinen", "en") if accusative else ("kein", "er")
    else:
        opening = f"{_BOUNDS[amount.kind]} {amount.number}"
        ending = "e" if is_plural(amount) else "en" if accusative else "er"
    return f"{opening} {_kind(bricks, ending, is_plural(amount), other)}"


def _predicate(condition: Count, plural: bool, negated: bool) -> tuple[str, str]:
    """The verb in the singular, and what follows it."""
    nicht = "nicht" if negated else None
    match condition.trait:
        case Is(bricks) if bricks == BOTTOM:
            return "berührt", joined(nicht, "den Boden")
        case Is(bricks) if fields_used(bricks) == 1:
            names = _adjectives((*bricks.colors, *bricks.orientations), "") or ["ganz oben"]
            said = f"weder {names[0]} noch {names[1]}" if negated and len(names) == 2 else None
            return _verb_of_being(bricks), said or joined(nicht, listed(names, "oder"))
        case Is(bricks):
            article = ("keine" if negated else None) if plural else "kein" if negated else "ein"
            ending = ("en" if negated else "e") if plural else "er"
            return "ist", joined(article, _kind(bricks, ending, plural))
        case Related("touches") as related:
            return "berührt", joined(nicht, _object(related, condition, negated))
        case Related(relation) as related:
            than = "höher als" if relation == "higher" else "tiefer als"
            return "liegt", joined(nicht, than, _object(related, condition, negated))
        case TouchesOwnColor():
            return (
                "berührt",
                f"{'keinen' if negated else 'einen'} Stein {'ihrer' if plural else 'seiner'} eigenen Farbe",
            )
        case TouchesColors(amount):
            return "berührt", joined(nicht, _colors(amount))


def _verb_of_being(bricks: Bricks) -> str:
    if bricks.orientations == ("horizontal",):
        return "liegt"
    return "steht" if bricks.orientations and "horizontal" not in bricks.orientations else "ist"


def _object(related: Related, condition: Count, negated: bool) -> str:
    amount, bricks = related.amount, related.bricks
    accusative = related.relation == "touches"
    other = wording.needs_other(related, condition.bricks)
    if only := wording.only_color(related, negated):
        return f"nur {_kind(only, 'e', True)}"
    if wording.says_or_more(condition, amount):
        return f"{amount.number} oder mehr {_kind(bricks, 'e', True, other)}"
    if amount != SOME:
        return _phrase(amount, bricks, accusative, other)
    if bricks == GREY and not other:
        return "den grauen Stein" if accusative else "der graue Stein"
    if accusative:
        return f"{'einen einzigen' if negated else 'einen'} {_kind(bricks, 'en', False, other)}"
    return f"{'irgendein' if negated else 'ein'} {_kind(bricks, 'er', False, other)}"


def _colors(amount: Amount) -> str:
    if amount in (EVERY, BOTH):
        return "Steine jeder Farbe" if amount == EVERY else "Steine beider Farben"
    if amount == NO:
        return "genau 0 Farben"
    colors = "verschiedenen Farben" if is_plural(amount) else "Farbe"
    return f"Steine in {_BOUNDS[amount.kind]} {amount.number} {colors}"
