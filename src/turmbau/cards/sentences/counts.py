"""The meaning of a clause with bricks for its subject."""

from msgspec.structs import replace

from turmbau.base.language import tr
from turmbau.cards.conditions import (
    BOTH,
    EVERY,
    NO,
    SOME,
    AllOf,
    Amount,
    Bricks,
    Condition,
    Count,
    Is,
    Not,
    OneTower,
    Related,
    TouchesOwnColor,
)
from turmbau.cards.sentences.phrases import Phrase, and_in, bricks_of
from turmbau.cards.sentences.predicates import Claim, claims_of, refuse_superlative
from turmbau.cards.sentences.selections import ANY_BRICK, GREY, complement, fields_used, intersection, is_pair
from turmbau.cards.sentences.syntax import Node
from turmbau.cards.sentences.words import Fault, Word, first

_SPEAKING_OF_ALL = ("", "THE", "EVERY")


def count(clause: Node) -> Condition:
    return _count(Phrase.of(clause.nodes("phrase")[0]), clause.nodes("predicates")[0])


def denied_count(clause: Node) -> Condition:
    """Such as "not every ...", and "neither red nor blue bricks ..."."""
    denial, subject, predicates = clause.words[0], Phrase.of(clause.nodes("phrase")[0]), clause.nodes("predicates")[0]
    if denial.value == "neither" and subject.form in ("", "A", "THE"):
        return _count(replace(subject, opening=[Word("NO", typed=denial.typed)]), predicates)
    if subject.form not in ("EVERY", "BOTH"):
        raise Fault(denial, tr("can open a sentence only before “every”, “all” or “both”"), {denial: ""})
    return Not(_count(subject, predicates))


def caption(clause: Node) -> Condition:
    """A clause with no verb, such as "at most 2 on the floor"."""
    phrase = Phrase.of(clause.nodes("phrase")[0])
    kinds = [word.kind for word in phrase.kind]
    if not phrase.opening or (kinds[-1:] != ["PLACE"] and kinds[-2:] != ["BRICK", "ORIENTATION"]):
        raise Fault(clause.words[-1], tr("leaves the sentence unfinished"))
    return _with_claims(replace(phrase, kind=phrase.kind[:-1]), [Claim(Is(bricks_of(phrase.kind[-1:])))], None)


def _count(subject: Phrase, predicates: Node) -> Condition:
    for word in subject.opening:
        if word.value == "object":
            raise Fault(word, tr("marks an object, but the subject must come first"), {word: f"{word.kind}:subject"})
    denial = first(predicates.words, "NOT")
    match [word.kind for word in predicates.words if word is not denial]:
        case ["TOUCH"] | ["TOUCH", "EACH_OTHER"]:
            return _mutual(subject, predicates.words[0], denial)
        case ["IS", "ONE_TOWER"] if subject.form in _SPEAKING_OF_ALL and subject.bricks() == ANY_BRICK:
            return Not(OneTower()) if denial else OneTower()
    if denial and not denial.value and subject.form == "EVERY":
        raise _every_not(subject, denial)
    claims = claims_of(predicates, of_none=subject.form in ("NO", "NEITHER"))
    return _with_claims(subject, claims, predicates.word("AND", "OR"))


def _every_not(subject: Phrase, denial: Word) -> Fault:
    readings = ({subject.start: opening, denial: ""} for opening in ("NO", "NOT EVERY"))
    return Fault(denial, tr("after “{word}” could mean none or not all", word=subject.start.typed), *readings)


def _with_claims(subject: Phrase, claims: list[Claim], joiner: Word | None) -> Condition:
    refuse_superlative(subject)
    bricks = subject.bricks(*(["AND"] if subject.form in ("THE", "EVERY", "ONLY") else []))
    if subject.form in ("ONLY", "ONLY THE"):
        if len(claims) > 1:
            raise Fault(joiner or subject.start, tr("adds a second demand to “only”; write two sentences"))
        return _only(subject, bricks, claims[0])
    amount = _subject_amount(subject, bricks)
    if subject.form == "NEITHER":
        if len(claims) > 1:
            raise Fault(joiner or subject.start, tr("adds a second demand to “neither”; write two sentences"))
        return Count(BOTH, bricks, claims[0].trait, not claims[0].negated)
    if len(claims) == 1 or amount in (EVERY, BOTH) or (amount, bricks) == (SOME, GREY):
        counts = tuple(Count(amount, bricks, claim.trait, claim.negated) for claim in claims)
        return counts[0] if len(counts) == 1 else AllOf(counts)

    # Counting the red bricks that are vertical and touch x is counting the vertical red bricks that touch x.
    remaining = []
    for claim in claims:
        if isinstance(claim.trait, Is) and not claim.negated and (fewer := intersection(bricks, claim.trait.bricks)):
            bricks = fewer
        else:
            remaining.append(claim)
    if len(remaining) != 1:
        raise Fault(
            joiner or subject.start, tr("asks two things of one brick, which a card can ask only of every brick")
        )
    return Count(amount, bricks, remaining[0].trait, remaining[0].negated)


def _subject_amount(subject: Phrase, bricks: Bricks) -> Amount:
    if subject.form in ("", "THE"):
        if subject.plural or (bricks.level and fields_used(bricks) == 1 and subject.kind[0].kind != "PLACE"):
            return EVERY
        if bricks == GREY:
            return SOME
    return subject.amount()


def _only(subject: Phrase, bricks: Bricks, claim: Claim) -> Condition:
    if isinstance(claim.trait, Is) and not claim.negated:
        no_others = Count(EVERY, claim.trait.bricks, Is(bricks))
    elif rest := complement(bricks):
        no_others = Count(NO, rest, claim.trait, claim.negated)
    else:
        raise Fault(
            subject.start, tr("can limit the colours or the orientations, and nothing else"), {subject.start: "A"}
        )
    if subject.form == "ONLY":
        return no_others
    amount = _subject_amount(replace(subject, opening=subject.opening[1:]), bricks)
    return AllOf((Count(amount, bricks, claim.trait, claim.negated), no_others))


def _mutual(subject: Phrase, verb: Word, denial: Word | None) -> Condition:
    """Such as "the red bricks do not touch each other"."""
    bricks = subject.bricks("AND", "OWN_COLOR")
    own_color, joiner = first(subject.kind, "OWN_COLOR"), and_in(subject.kind)
    if denial and subject.form == "EVERY":
        raise _every_not(subject, denial)
    if subject.form in ("", "THE") if denial else subject.form == "NO":
        if joiner:
            if own_color or len(bricks.colors) != 2 or fields_used(bricks) != 1:
                raise Fault(joiner, tr("can keep only two colours apart"))
            one, other = (Bricks((color,)) for color in bricks.colors)
            return Count(NO, one, Related("touches", SOME, other))
        if subject.plural:
            return Count(NO, bricks, TouchesOwnColor() if own_color else Related("touches", SOME, bricks))
    elif not (own_color or joiner):
        touches_another = Related("touches", SOME, bricks)
        if subject.form == "BOTH":
            return Count(BOTH, bricks, touches_another, bool(denial))
        if subject.form in _SPEAKING_OF_ALL and subject.plural and is_pair(bricks):
            return Count(EVERY, bricks, touches_another)
    raise Fault(verb, tr("leaves open which bricks must touch which"))
