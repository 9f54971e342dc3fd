"""What a relation and its object say of a brick: "touches 2 or more red bricks", "rests on its own colour"."""

from collections.abc import Sequence
from typing import cast

from turmbau.base.language import tr
from turmbau.cards.conditions import (
    BOTH,
    CONTACTS,
    EVERY,
    NO,
    SOME,
    Amount,
    Bricks,
    Bridges,
    Contact,
    HasAll,
    HasAny,
    Lacks,
    Related,
    Relation,
    TouchesColors,
    TouchesOwnColor,
    Trait,
)
from turmbau.cards.sentences.phrases import Phrase, bare_number, refuse_superlative, whole_number
from turmbau.cards.sentences.rewriting.lists import and_in
from turmbau.cards.sentences.rewriting.patterns import find
from turmbau.cards.sentences.traits import (
    ANY_BRICK,
    BOTTOM,
    GREY,
    TOPMOST,
    as_object,
    being,
    complement,
    is_pair,
    negation,
    restricted,
)
from turmbau.cards.sentences.words import Fault, first, inside, unclear_denial
from turmbau.scene.colors import COLORS

_OF_EACH_KIND = ("", "EVERY", "ONLY")


def related(relation: str, phrase: Phrase, denied: bool, of_none: bool) -> Trait:
    """`denied` says that the verb has a "not", and `of_none` that the subject is "no ..." or "neither ..."."""
    _refuse_misfits(relation, phrase)
    if relation == "bridges":
        return _bridging(phrase)
    if relation in CONTACTS and (phrase.palette or first(phrase.kind, "OWN_COLOR")):
        return _by_color(cast(Contact, relation), phrase, denied, of_none)
    relation = cast(Relation, relation)
    bricks = as_object(phrase.bricks("OTHER", *["AND"] * (phrase.form in _OF_EACH_KIND)), phrase.start)
    if phrase.form == "ONLY":
        return Related(relation, NO, as_object(the_rest(bricks, phrase), phrase.start))
    if relation in ("higher", "lower") and not (phrase.opening or denied or of_none or bricks == GREY):
        return Related(relation, EVERY, bricks)  # "higher than blue"
    if (joiner := and_in(phrase.kind)) and not phrase.opening:
        if (denied or of_none) and joiner.value != "both":
            raise unclear_denial(joiner)
        if not phrase.is_bare_color:
            raise Fault(joiner, tr("could mean either kind or each kind here"), {joiner: "OR"})
        return HasAll(tuple(Related(relation, SOME, Bricks((color,))) for color in bricks.colors))
    return Related(relation, _amount(phrase, bricks, denied, of_none, of_each=relation not in CONTACTS), bricks)


def the_rest(bricks: Bricks, phrase: Phrase) -> Bricks:
    """All other bricks."""
    if bricks == ANY_BRICK:
        raise Fault(phrase.start, tr("does not fit here"))
    return complement(bricks) or restricted(ANY_BRICK, negation(being(bricks, phrase.start)), phrase.start)


def none_of(phrases: Sequence[Phrase]) -> Bricks:
    """The bricks that none of them names."""
    rest, word = ANY_BRICK, phrases[0].start
    for phrase in phrases:
        refuse_superlative(phrase)
        rest = restricted(rest, being(the_rest(phrase.bricks("OTHER", "AND"), phrase), word), word)
    return rest


def _refuse_misfits(relation: str, phrase: Phrase) -> None:
    if phrase.kind and all(word.kind == "PLACE" for word in phrase.kind) and not phrase.opening:
        raise Fault(phrase.start, tr("does not fit here"))
    if phrase.form == "BOTH" and not phrase.kind:
        raise Fault(phrase.start, tr("leaves open which bricks are meant"), formerly={phrase.start: "_ BRICK"})
    if phrase.form == "A" and not phrase.kind:
        raise Fault(phrase.start, tr("leaves the sentence unfinished"), {phrase.start: "_ BRICK"})
    article = next((word for word in phrase.opening if word.value == "subject"), None)
    if article and relation in CONTACTS:
        raise Fault(article, tr("marks a subject, which must come first"))
    noun = first(phrase.kind, "BRICK")
    late = first(phrase.kind[phrase.kind.index(noun) :], "ORIENTATION") if noun and relation == "rests_on" else None
    joiner = first((word for each in phrase.kind if each.kind == "WHICH" for word in inside(each)), "AND", "OR")
    if unclear := late or (joiner if joiner and joiner.value != "nor" else None):
        raise Fault(unclear, tr("could speak of either brick"))
    refuse_superlative(phrase)


def _bridging(phrase: Phrase) -> Bridges:
    bricks = as_object(phrase.bricks("OTHER"), phrase.start)
    if not (phrase.is_two or (phrase.form == "THE" and phrase.plural and is_pair(bricks))):
        raise Fault(phrase.start, tr("does not fit a bridge, which spans two bricks"))
    return Bridges(bricks)


def _by_color(how: Contact, phrase: Phrase, denied: bool, of_none: bool) -> Trait:
    if phrase.bricks("OWN_COLOR", "PALETTE", "OTHER") != ANY_BRICK:
        raise Fault(phrase.kind[0], tr("does not fit here"))
    if not (palette := phrase.palette):
        if phrase.form == "ONLY":
            return TouchesColors(NO, how, besides_own=True)
        if phrase.is_two and find("OWN_COLOR:", phrase.kind):  # "two bricks of the same colour"
            return HasAny(tuple(Related(how, BOTH, Bricks((color,))) for color in COLORS[:-1]))
        amount = SOME if phrase.form in ("", "ANY", "THE") else _amount(phrase, ANY_BRICK, denied, of_none)
        if amount not in (SOME, NO):
            raise Fault(first(phrase.kind, "OWN_COLOR") or phrase.start, tr("goes only with “a brick” or “no brick”"))
        return TouchesOwnColor(how) if amount == SOME else Lacks(TouchesOwnColor(how))
    if excepted := first(palette.kind, "COLOR"):
        raise Fault(excepted, tr("does not fit here"))
    besides_own = bool(first(palette.kind, "OTHER"))
    if palette.form in ("", "A") and (besides_own or (palette.opening and first(palette.kind, "DIFFERENT"))):
        if phrase.form == "ONLY":
            return Lacks(TouchesOwnColor(how))
        amount = SOME if phrase.form in ("", "ANY") else phrase.amount()
        if first(phrase.kind, "BRICK") and amount in (SOME, NO):  # "a brick of another colour"
            return TouchesColors(amount, how, besides_own=True)
    if phrase.form == "ONLY" and palette.form in ("A", "ONE", "SINGLE") and len(palette.kind) == 1:
        return TouchesColors(Amount("at_most", 1), how)
    if palette.form == "EVERY" and phrase.form.startswith("BOUND") and not besides_own and phrase.amount() != SOME:
        return HasAll(tuple(Related(how, phrase.amount(), Bricks((color,))) for color in COLORS[:-1]))
    if phrase.form and not (
        phrase.form in ("A", "ONE", "SOME", "BOUND ONE", "BOUND A") and palette.form.startswith("EVERY")
    ):
        raise Fault(phrase.start, tr("does not fit here"))
    if phrase.form.startswith("BOUND") and phrase.amount() != SOME:
        raise Fault(phrase.start, tr("does not fit here"))
    if palette.all_colors:
        if besides_own:
            return TouchesColors(Amount("at_least", len(palette.all_colors)), how, besides_own)
        return HasAll(tuple(Related(how, SOME, Bricks((color,))) for color in palette.all_colors))
    different = first(palette.kind, "DIFFERENT")
    if palette.form in ("", "A", "ONE", "SOME") or (different and palette.amount() in (SOME, NO, EVERY)):
        raise Fault(different or palette.start, tr("needs a number of colours, such as “at least 2”"))
    return TouchesColors(palette.amount(), how, besides_own)


def _amount(phrase: Phrase, bricks: Bricks, denied: bool, of_none: bool, of_each: bool = False) -> Amount:
    negative = denied or of_none
    match phrase.form:
        case "THE" if bricks == GREY or (first(phrase.kind, "OTHER") and bricks.colors and not phrase.plural):
            return SOME
        case "THE" if phrase.plural or (bricks in (TOPMOST, BOTTOM) and (negative or of_each)):
            return SOME if negative else EVERY
        case "" if negative or bricks == GREY or phrase.is_bare_color:
            return SOME
        case "NUMBER" if negative and whole_number(phrase.opening[0]) > 1:
            return Amount("at_least", whole_number(phrase.opening[0]))
        case "ANY" if negative:
            return SOME
        case "SINGLE" if denied:
            return SOME
        case "SINGLE" if of_none:
            raise Fault(
                phrase.start, tr("could mean any or exactly one"), {phrase.start: "A"}, {phrase.start: "ONLY ONE"}
            )
        case "ONE" if not phrase.among and bricks != GREY:
            raise bare_number(phrase.start, "1")
    return phrase.amount()


def as_high_as(bound: str, phrase: Phrase, denied: bool, of_none: bool) -> Trait:
    level = related("level", phrase, denied, of_none)
    if bound == "exactly":
        return level
    if (
        bound not in ("at_least", "at_most")
        or not isinstance(level, Related)
        or level.amount not in (SOME, EVERY, BOTH)
    ):
        raise Fault(phrase.start, tr("does not fit here"))
    short: Relation = "lower" if bound == "at_least" else "higher"
    return Lacks(Related(short, EVERY, level.bricks)) if level.amount == SOME else Related(short, NO, level.bricks)


def described(phrase: Phrase) -> Trait:
    """Such as "red", "a bridge" and "no vertical brick", after "is"."""
    has_article = phrase.form in ("", "A", "THE", "NO") or (phrase.form == "ONE" and phrase.among)
    if not has_article or not phrase.kind or phrase.start.value == "pair":
        raise Fault(phrase.start, tr("does not fit here"))
    refuse_superlative(phrase)
    trait = being(phrase.bricks(), phrase.start)
    return negation(trait) if phrase.form == "NO" else trait
