"""Writes clauses in German."""

from collections.abc import Iterable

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
from turmbau.cards.reasons import Case
from turmbau.cards.sentences import wording
from turmbau.cards.sentences.selections import ANY_BRICK, BOTTOM, GREY, TOPMOST, fields_used
from turmbau.cards.sentences.wording import Subject, is_plural, joined, listed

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
_PLURAL_VERBS = {
    "ist": "sind",
    "steht": "stehen",
    "liegt": "liegen",
    "berührt": "berühren",
    "trägt": "tragen",
    "hat": "haben",
    "bildet": "bilden",
    "überbrückt": "überbrücken",
    "gibt": "geben",
}
# The verb, what comes before the object, and the object's case.
_RELATIONS: dict[str, tuple[str, str, Case]] = {
    "touches": ("berührt", "", "accusative"),
    "carries": ("trägt", "", "accusative"),
    "rests_on": ("liegt", "auf", "dative"),
    "higher": ("liegt", "höher als", "nominative"),
    "lower": ("liegt", "tiefer als", "nominative"),
    "level": ("ist", "genauso hoch wie", "nominative"),
    "same_color": ("hat", "dieselbe Farbe wie", "nominative"),
}
# In the singular: of "der" and "jeder", of "ein" and "kein", of an adjective after those, and of one after a number.
_ENDINGS = {"nominative": ("er", "", "er", "er"), "dative": ("em", "em", "en", "em"), "accusative": ("en",) * 4}


def count(condition: Count, say_every: bool = False) -> str:
    amount, bricks, trait = condition.amount, condition.bricks, wording.claimed(condition)
    plural, negated = is_plural(amount), wording.literals(trait)[0][1]
    if wording.is_alike_in_height(condition):
        return f"{'beide' if amount == BOTH else 'alle'} {_kind(bricks, 'en', True)} sind gleich hoch"
    if wording.keeps_pair_apart(condition):
        return f"die {_kind(bricks, 'en', True)} berühren sich nicht"
    if (amount, bricks) == (SOME, GREY) or ((amount, bricks) == (EVERY, TOPMOST) and not say_every):
        subject = f"der {_kind(bricks, 'e', False)}"
    elif amount == EVERY and negated:  # "jeder Stein ist nicht rot" has two readings
        subject, plural = f"die {_kind(bricks, 'en', True)}", True
    elif amount == BOTH and condition.negated:
        subject, plural, trait = f"keiner der beiden {_kind(bricks, 'en', True)}", False, condition.trait
    else:
        subject = _phrase(amount, bricks, "nominative")
    return f"{subject} {_predicates(trait, wording.subject_of(condition, plural))}"


def total(condition: Total) -> str:
    amount = condition.amount
    if layers := wording.layers(condition):
        return f"der Turm hat {_BOUNDS[layers.kind]} {layers.number} Ebenen"
    if condition.bricks == Bricks(that=Bridges()):
        number = "keine" if amount == NO else f"{_BOUNDS[amount.kind]} {amount.number}"
        return f"es gibt {number} Brücke{'n' * is_plural(amount)}"
    return f"es gibt {_phrase(amount, condition.bricks, 'accusative')}"


def per_color(condition: PerColor) -> str:
    colors, amount, bricks = condition.colors, condition.amount, condition.bricks
    if (colors, amount) in (wording.ONE_COLOR, wording.ALL_DIFFERENT) and not condition.excepted:
        had = "verschiedene Farben" if colors == EVERY else "dieselbe Farbe"
        return f"die {_kind(bricks, 'en', True)} haben alle {had}"
    number = {EVERY: "jede", NO: "keine"}.get(colors) or f"{_BOUNDS[colors.kind]} {colors.number}"
    noun, has = ("Farben", "haben") if is_plural(colors) else ("Farbe", "hat")
    excepted = listed([name.capitalize() for name in _adjectives(condition.excepted, "")], "und")
    return joined(number, noun, excepted and f"außer {excepted}", has, _phrase(amount, bricks, "accusative"))


def conditional(premise: str, conclusion: str) -> str | None:
    """None unless each has one verb, which "wenn" and "dann" move."""
    halves = []
    for clause in (premise, conclusion):
        words = clause.split()
        verbs = [at for at, word in enumerate(words) if word in {*_PLURAL_VERBS, *_PLURAL_VERBS.values()}]
        if len(verbs) != 1 or "," in clause:
            return None
        halves.append((" ".join(words[: verbs[0]]), words[verbs[0]], " ".join(words[verbs[0] + 1 :])))
    (subject, verb, rest), (next_subject, next_verb, next_rest) = halves
    return f"wenn {subject} {rest} {verb}, dann {next_verb} {next_subject} {next_rest}"


def compare(condition: Compare) -> str:
    more, than = _COMPARISONS[condition.relation]
    if condition.times != 1:
        bound = f"{more} als" if than == "als" else more.split()[0].removesuffix("so")
        more, than = f"{bound} {'doppelt' if condition.times == 2 else f'{condition.times}-mal'} so viele", "wie"
    level_first = wording.place_would_mislead(condition)
    left, right = (_kind(side, "e", True, level_first=level_first) for side in (condition.left, condition.right))
    return f"es gibt {more} {left.removesuffix(' Steine') if wording.shares_noun(condition) else left} {than} {right}"


def height(condition: Height) -> str:
    number = wording.decimal(condition.units).replace(".", ",")
    if bricks := _STEMS.get(condition.unit):
        length = f"1 {bricks}er Stein" if condition.units == 1 else f"{number} {bricks}e Steine"
    else:
        length = f"{number} mm"
    if condition.bound in ("over", "under"):
        return f"der Turm ist {'höher' if condition.bound == 'over' else 'niedriger'} als {length}"
    bound = _BOUNDS[condition.bound]
    return f"der Turm ist {bound} so hoch wie {length}" if bricks else f"der Turm ist {bound} {length} hoch"


def _adjectives(names: Iterable[str], ending: str) -> list[str]:
    return [_STEMS[name] + ("" if name == "purple" else ending) for name in names]


def _kind(
    bricks: Bricks, ending: str, plural: bool, other: bool = False, level_first: bool = False, case: Case = "nominative"
) -> str:
    place = _PLACES[bricks.level] if bricks.level and wording.level_goes_last(bricks) and not level_first else None
    groups = bricks.orientations, bricks.colors, [bricks.level] if bricks.level and not place else []
    adjectives = (listed(_adjectives(names, ending), "oder") for names in groups)
    noun = "Stein" if not plural else "Steinen" if case == "dative" else "Steine"
    kind = joined(f"ander{ending}" if other else None, *adjectives, noun, place)
    if not bricks.that:
        return kind
    clause = _predicates(bricks.that, Subject(replace(bricks, that=None), plural, is_relative=True))
    return f"{kind}, {'die' if plural else 'der'} {clause},"


def _phrase(amount: Amount, bricks: Bricks, case: Case, other: bool = False) -> str:
    strong, weak, after_article, after_number = _ENDINGS[case]
    if amount == BOTH:
        opening, ending = "beiden" if case == "dative" else "beide", "en"
    elif amount == EVERY and case == "dative":  # "auf jedem" would allow another brick on each
        return f"allen {_kind(bricks, 'en', True, other, case=case)}"
    elif amount == EVERY:
        opening, ending = f"jed{strong}", "e" if case == "nominative" else "en"
    elif amount == NO:
        opening, ending = f"kein{weak}", after_article
    else:
        opening = f"{_BOUNDS[amount.kind]} {amount.number}"
        ending = _plural_ending(case) if is_plural(amount) else after_number
    return f"{opening} {_kind(bricks, ending, is_plural(amount), other, case=case)}"


def _plural_ending(case: Case) -> str:
    return "en" if case == "dative" else "e"


def _predicates(trait: Trait, subject: Subject) -> str:
    joiner = "oder" if isinstance(trait, HasAny) else "und"
    said: list[str] = []
    shares_verb = wording.objects_of_one_verb(trait, subject)
    for part, negated in wording.literals(trait):
        verb, rest = _predicate(part, negated, subject)
        verb = _PLURAL_VERBS[verb] if subject.plural else verb
        said.append(f"{rest} {verb}" if subject.is_relative else rest if said and shares_verb else f"{verb} {rest}")
    return listed(said, joiner) if shares_verb else f" {joiner} ".join(said)


def _predicate(trait: Trait, negated: bool, subject: Subject) -> tuple[str, str]:
    """The verb in the singular, and what follows it."""
    nicht, plural = "nicht" if negated else None, subject.plural
    match trait:
        case Is(bricks) if bricks == BOTTOM:
            return "berührt", joined(nicht, "den Boden")
        case Is(bricks) if fields_used(bricks) == 1 and not bricks.that:
            names = _adjectives((*bricks.colors, *bricks.orientations), "") or ["ganz oben"]
            said = f"weder {names[0]} noch {names[1]}" if negated and len(names) == 2 else None
            return _verb_of_being(bricks), said or joined(nicht, listed(names, "oder"))
        case Is(bricks):
            article = ("keine" if negated else None) if plural else "kein" if negated else "ein"
            ending = ("en" if negated else "e") if plural else "er"
            return "ist", joined(article, _kind(bricks, ending, plural))
        case Related(relation):
            verb, lead, case = _RELATIONS[relation]
            return verb, joined(nicht, lead, _object(trait, subject, negated, case))
        case TouchesOwnColor(how):
            verb, lead, case = _RELATIONS[how]
            article = "k" * negated + "ein" + _ENDINGS[case][1]
            return verb, joined(lead, article, f"Stein {'ihrer' if plural else 'seiner'} eigenen Farbe")
        case TouchesColors(amount, how, besides_own):
            verb, lead, case = _RELATIONS[how]
            return verb, joined(nicht, lead, _colors(amount, besides_own, "Steinen" if case == "dative" else "Steine"))
        case Bridges(bricks) if bricks == ANY_BRICK:
            return "bildet", "keine Brücke" if negated else "eine Brücke"
        case Bridges(bricks):
            return "überbrückt", joined(nicht, "2", _kind(bricks, "e", True))
    raise InputError("this condition is nested too deeply for a sentence")


def _verb_of_being(bricks: Bricks) -> str:
    if bricks.orientations == ("horizontal",):
        return "liegt"
    return "steht" if bricks.orientations and "horizontal" not in bricks.orientations else "ist"


def _object(related: Related, subject: Subject, negated: bool, case: Case) -> str:
    amount, bricks = related.amount, related.bricks
    other = wording.needs_other(related, subject.bricks, negated)
    strong, weak, ending, _ = _ENDINGS[case]
    if only := wording.only_color(related, negated):
        return f"nur {_kind(only, _plural_ending(case), True, case=case)}"
    if wording.says_or_more(amount, negated or subject.is_none):
        return f"{amount.number} oder mehr {_kind(bricks, _plural_ending(case), True, other, case=case)}"
    if amount != SOME:
        return _phrase(amount, bricks, case, other)
    if bricks == GREY and not other and not subject.is_every_brick:
        return f"d{strong} {_kind(bricks, 'e' if case == 'nominative' else 'en', False)}"
    article = f"ein{weak}" if not negated else "irgendein" if case == "nominative" else f"ein{weak} einzigen"
    return f"{article} {_kind(bricks, ending, False, other)}"


def _colors(amount: Amount, besides_own: bool, bricks: str) -> str:
    other = "anderen" * besides_own
    if amount in (EVERY, BOTH):
        return joined(bricks, "jeder", other, "Farbe") if amount == EVERY else joined(bricks, "beider", other, "Farben")
    if amount == NO:
        return joined("genau 0", other[:-1], "Farben")
    colors = f"{other or 'verschiedenen'} Farben" if is_plural(amount) else joined(other, "Farbe")
    return f"{bricks} in {_BOUNDS[amount.kind]} {amount.number} {colors}"
