"""What a clause says of its subject: "is red", "does not touch the floor and is vertical"."""

from typing import Literal, cast

from msgspec import Struct
from msgspec.structs import replace

from turmbau.base.language import tr
from turmbau.cards.conditions import EVERY, NO, SOME, Amount, Bricks, Is, Related, TouchesColors, TouchesOwnColor, Trait
from turmbau.cards.sentences.phrases import Phrase, bare_number
from turmbau.cards.sentences.selections import ANY_BRICK, BOTTOM, GREY, complement, intersection, union
from turmbau.cards.sentences.syntax import Node
from turmbau.cards.sentences.words import Fault, Word, first

_Relation = Literal["touches", "higher", "lower"]


class Claim(Struct, frozen=True):
    trait: Trait
    negated: bool = False


def claims_of(predicates: Node, of_none: bool) -> list[Claim]:
    """The claims that must all hold of a brick. `of_none` says that the subject is "no ..." or "neither ..."."""
    claims: list[Claim] = []
    joiner = None
    for child in predicates.children:
        if isinstance(child, Word):
            if joiner and joiner.kind != child.kind:
                raise Fault(child, tr("mixes “and” with “or”"), {child: joiner.kind})
            joiner = child
            continue
        shares_verb = child.rule == "complement"
        if not shares_verb:
            verb, denial = child.words[0], _denial(child)
            if not child.nodes("complement"):
                raise Fault(verb, tr("needs something to touch"))
        claim = _claim(verb, child if shares_verb else child.nodes("complement")[0], denial, of_none)
        if denial:
            if claim.negated:
                raise Fault(denial, tr("is a second negation"), {denial: ""})
            claim = replace(claim, negated=True)
        if joiner is None:
            claims = [claim]
        elif shares_verb and denial:
            if joiner.kind == "AND":
                raise Fault(joiner, tr("after “not” could deny each part or just the two together"), {joiner: "OR"})
            either = _either(claims[-1].trait, claim.trait)
            claims[-1:] = [Claim(either, True)] if either else [claims[-1], claim]
        elif joiner.kind == "AND":
            claims[-1:] = _both(claims[-1], claim)
        elif not (claim.negated or claims[-1].negated) and (either := _either(claims[-1].trait, claim.trait)):
            claims[-1] = Claim(either)
        else:
            raise Fault(joiner, tr("can only choose among colours, among orientations, or between whole clauses"))
    return claims


def _denial(predicate: Node) -> Word | None:
    denials = [word for word in predicate.words if word.kind == "NOT"]
    if len(denials) > 1:
        raise Fault(denials[1], tr("is a second negation"), {denials[1]: ""})
    return denials[0] if denials else None


def _both(one: Claim, other: Claim) -> list[Claim]:
    match one, other:
        case Claim(Is(some), False), Claim(Is(more), False) if bricks := intersection(some, more):
            return [Claim(Is(bricks))]
    return [one, other]


def _either(one: Trait, other: Trait) -> Trait | None:
    match one, other:
        case Is(some), Is(more) if bricks := union(some, more):
            return Is(bricks)
        case Related(relation, amount, some), Related() if (
            amount == SOME and Related(other.relation, other.amount, some) == one
        ):
            return Related(relation, SOME, bricks) if (bricks := union(some, other.bricks)) else None
    return None


def _claim(verb: Word, node: Node, denial: Word | None, of_none: bool) -> Claim:
    phrase = next(map(Phrase.of, node.nodes("phrase") + node.nodes("palette")), None)
    higher = node.word("HIGHER")
    if verb.kind == "IS" and phrase and not node.nodes("palette"):
        if higher:
            return Claim(_related(cast(_Relation, higher.value), phrase, bool(denial), of_none))
        return _being(phrase)
    if verb.kind == "TOUCH" and node.word("FLOOR"):
        return Claim(Is(BOTTOM))
    if verb.kind == "IS" or higher or not phrase:
        raise Fault(
            node.words[0],
            tr("does not go with “{word}”", word=verb.typed),
            {verb: "TOUCH" if verb.kind == "IS" else "IS"},
        )
    if first(node.words, "HUE"):
        return Claim(_touches_colors(phrase))
    if any(word.value == "subject" for word in phrase.opening):
        article = next(word for word in phrase.opening if word.value == "subject")
        raise Fault(article, tr("marks a subject, which must come first"), {article: f"{article.kind}:object"})
    if own := first(phrase.kind, "OWN_COLOR"):
        amount = SOME if phrase.form in ("", "ANY") else _object_amount(phrase, ANY_BRICK, bool(denial), of_none)
        if phrase.bricks("OWN_COLOR", "OTHER") != ANY_BRICK or amount not in (SOME, NO):
            raise Fault(own, tr("goes only with “a brick” or “no brick”"))
        return Claim(TouchesOwnColor(), amount == NO)
    return Claim(_related("touches", phrase, bool(denial), of_none))


def _being(phrase: Phrase) -> Claim:
    if phrase.form not in ("", "A", "THE", "NO") or not phrase.kind or phrase.start.value == "pair":
        raise Fault(phrase.start, tr("does not fit here"))
    refuse_superlative(phrase)
    return Claim(Is(phrase.bricks()), phrase.form == "NO")


def _touches_colors(phrase: Phrase) -> TouchesColors:
    for word in phrase.kind:
        if word.kind not in ("DIFFERENT", "HUE"):
            raise Fault(word, tr("does not fit here"))
    different = first(phrase.node.words, "DIFFERENT")
    if phrase.form in ("", "A", "ONE", "SOME") or (different and phrase.amount() in (SOME, NO, EVERY)):
        raise Fault(different or phrase.node.words[-1], tr("needs a number of colours, such as “at least 2”"))
    return TouchesColors(phrase.amount())


def _related(relation: _Relation, phrase: Phrase, denied: bool, of_none: bool) -> Related:
    if phrase.kind and all(word.kind == "PLACE" for word in phrase.kind) and not phrase.opening:
        raise Fault(phrase.start, tr("does not fit here"))
    if phrase.form == "A" and not phrase.kind:
        raise Fault(phrase.start, tr("leaves the sentence unfinished"), {phrase.start: "A BRICK"})
    refuse_superlative(phrase)
    bricks = phrase.bricks("OTHER", *(["AND"] if phrase.form in ("EVERY", "ONLY") else []))
    if phrase.form != "ONLY":
        return Related(relation, _object_amount(phrase, bricks, denied, of_none), bricks)
    if denied or not (rest := complement(bricks)):
        raise Fault(
            phrase.start, tr("can limit the colours or the orientations, and nothing else"), {phrase.start: "A"}
        )
    return Related(relation, NO, rest)


def _object_amount(phrase: Phrase, bricks: Bricks, denied: bool, of_none: bool) -> Amount:
    negative = denied or of_none
    match phrase.form:
        case "THE" if bricks == GREY or (first(phrase.kind, "OTHER") and bricks.colors and not phrase.plural):
            return SOME
        case "THE" if phrase.plural and not negative:
            return EVERY
        case "" if negative or bricks == GREY:
            return SOME
        case "ANY" if negative:
            return SOME
        case "SINGLE" if denied:
            return SOME
        case "SINGLE" if of_none:
            raise Fault(
                phrase.start, tr("could mean any or exactly one"), {phrase.start: "A"}, {phrase.start: "ONLY ONE"}
            )
        case "ONE" if not phrase.node.nodes("among"):
            raise bare_number(phrase.start, "1")
    return phrase.amount()


def refuse_superlative(phrase: Phrase) -> None:
    level = first(phrase.kind, "LEVEL")
    if level and "THE" in phrase.form and first(phrase.kind[phrase.kind.index(level) :], "COLOR", "ORIENTATION"):
        raise Fault(level, tr("is said of the whole tower, not of one kind of brick"), {phrase.start: "A"})
