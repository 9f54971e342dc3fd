"""What is said of several bricks together: that they touch each other, are equally high, or share a colour."""

from typing import cast

from msgspec import Struct
from msgspec.structs import replace

from turmbau.base.language import tr
from turmbau.cards.conditions import (
    BOTH,
    EVERY,
    NO,
    SOME,
    Amount,
    AnyOf,
    Bricks,
    Condition,
    Contact,
    Count,
    HasAny,
    Is,
    PerColor,
    Related,
    Relation,
    Total,
    TouchesOwnColor,
    Trait,
)
from turmbau.cards.sentences.phrases import FORMS_OF_ALL, Phrase, whole_number
from turmbau.cards.sentences.predicates import Predicate
from turmbau.cards.sentences.rewriting.lists import and_in
from turmbau.cards.sentences.rewriting.patterns import find
from turmbau.cards.sentences.subjects import all_of, each_kind, subject_amount, subject_bricks
from turmbau.cards.sentences.traits import ALL_DIFFERENT, ANY_BRICK, ONE_COLOR, as_object, is_pair, union
from turmbau.cards.sentences.words import Fault, Word, first, inside
from turmbau.geometry.orientation import ORIENTATIONS
from turmbau.scene.colors import COLORS


class Bond(Struct, frozen=True):
    """A relation among the subjects."""

    relation: Relation
    word: Word
    denied: bool
    for_each_pair: bool = False
    """Whether the denial is of every pair, as in "have different colours" and "never touch"."""

    @property
    def is_likeness(self) -> bool:
        return self.relation in ("level", "same_color")


def bond_of(predicate: Predicate) -> Bond | None:
    verb, denial, phrase = predicate.verb, predicate.denial, predicate.phrase
    words = predicate.complement.words if predicate.complement else []
    relation, opposite = None, False
    if predicate.relation in ("touches", "rests_on", "level", "same_color") and not phrase:
        relation = predicate.relation if not words or words[-1].kind == "EACH_OTHER" else None
    elif verb.kind != "TOUCH" and not predicate.relation:
        palette = phrase.palette if phrase and len(words) == 1 and not first(inside(words[0]), "COLOR") else None
        if find("^ON_EACH_OTHER $", words):
            relation = "rests_on"
        elif find("^(?:ALIKE|UNLIKE) $", words):
            relation, opposite = "level", words[0].kind == "UNLIKE"
        elif find("^SAME_WAY $", words):
            return Bond("level", words[0], bool(words[0].value) != bool(denial), bool(words[0].value))
        elif find("^OWN_COLOR $", words) or (palette and _is_one_color(palette)):
            relation = "same_color"
        elif palette and palette.form in ("", "EVERY", "A") and first(palette.kind, "DIFFERENT", "OTHER"):
            relation, opposite = "same_color", True
    if not relation:
        return None
    if opposite and denial:
        raise Fault(denial, tr("is a second negation"))
    for_each_pair = opposite or bool(denial and denial.value == "never")
    return Bond(cast(Relation, relation), verb, opposite or bool(denial), for_each_pair)


def _is_one_color(palette: Phrase) -> bool:
    return palette.form in ("ONE", "A", "SINGLE", "ONLY ONE", "ONLY A") and len(palette.kind) == 1


def among(subjects: list[Phrase], bond: Bond) -> Condition:
    subject = subjects[0]
    if bond.word.kind == "SAME_WAY":
        return _turned_alike(subjects, bond)
    if len(subjects) == 1 and (joiner := and_in(subject.kind)):
        subjects = each_kind(subject)
        if len(subjects) > 2:
            raise Fault(joiner, tr("can keep only two colours apart"))
        if (
            len(subjects) == 2
            and subject.form != "NO"
            and not bond.denied
            and not (subject.is_bare_color or bond.is_likeness)
        ):
            raise _unclear(bond)
    if len(subjects) == 2:
        return _between(subjects[0], subjects[1], bond)
    if len(subjects) > 2:
        raise _unclear(bond)
    return _within(subject, bond)


def _turned_alike(subjects: list[Phrase], bond: Bond) -> Condition:
    bricks = subject_bricks(subjects[0])
    amount, poses = subject_amount(subjects[0], bricks), [Is(Bricks(orientations=(name,))) for name in ORIENTATIONS]
    if subjects[1:] or and_in(subjects[0].kind) or amount not in (EVERY, BOTH):
        raise _unclear(bond)
    if not bond.denied:
        return AnyOf(tuple(Count(amount, bricks, pose) for pose in poses))
    if not (bond.for_each_pair or is_pair(bricks)):
        raise Fault(bond.word, tr("could mean that no two are alike, or that not all are"))
    two: list[Condition] = [Total(Amount("exactly", 2), bricks)] * (amount == BOTH)
    return all_of([*two, *(Count(Amount("at_most", 1), bricks, pose) for pose in poses)])


def _unclear(bond: Bond) -> Fault:
    if bond.is_likeness:
        return Fault(bond.word, tr("leaves open which bricks must be alike"))
    return Fault(bond.word, tr("leaves open which bricks must touch which"))


def _to(bond: Bond, amount: Amount, bricks: Bricks, either_way: bool = False) -> Trait:
    related = Related(bond.relation, amount, as_object(bricks, bond.word))
    if either_way and bond.relation == "rests_on":
        if bricks.that:
            raise _unclear(bond)
        return HasAny((related, replace(related, relation="carries")))
    return related


def _between(one: Phrase, other: Phrase, bond: Bond) -> Condition:
    left, right = subject_bricks(one), subject_bricks(other)
    forms = {one.form, other.form}
    if bond.denied:
        if forms <= {"", "THE"} or (bond.for_each_pair and forms <= {*FORMS_OF_ALL, "A"}):
            return Count(NO, left, _to(bond, SOME, right, True))
        raise _unclear(bond)
    if "NO" in forms and forms <= {"NO", "A"} and one.form == "NO":
        return Count(NO, left, _to(bond, SOME, right, True))
    amounts = [
        SOME if each.is_bare_color else subject_amount(each, bricks) for each, bricks in ((one, left), (other, right))
    ]
    if one.plural or other.plural:
        if bond.is_likeness and set(amounts) <= {EVERY, BOTH} and (every := union(left, right)):
            return Count(EVERY, every, _to(bond, EVERY, every))
        raise _unclear(bond)
    if not set(amounts) <= {SOME, EVERY} or "EVERY" in forms:
        raise _unclear(bond)
    return Count(amounts[0], left, _to(bond, amounts[1], right, True))


def _within(subject: Phrase, bond: Bond) -> Condition:
    bricks = subject_bricks(subject, "OWN_COLOR", "PALETTE")
    palette = subject.palette
    own_color = bool(first(subject.kind, "OWN_COLOR") or palette)
    if palette and not (_is_one_color(palette) and first(subject.kind, "BRICK")):
        if palette.form != "NO" or subject.kind[1:] or palette.kind[1:] or bond.denied or bond.is_likeness:
            raise _unclear(bond)
        subject = replace(subject, opening=palette.opening, kind=[Word("BRICK", "many")])
    if own_color and bond.relation == "level" and subject.form in FORMS_OF_ALL and not bricks.colors:
        plain = [word for word in subject.kind if word.kind not in ("OWN_COLOR", "PALETTE")]
        return all_of([_within(replace(subject, kind=[Word("COLOR", color), *plain]), bond) for color in COLORS[:-1]])
    if own_color and (bond.is_likeness or bricks != ANY_BRICK) and bond.relation != "touches":
        raise _unclear(bond)
    # A shared colour is counted by colours, which takes bricks of any description.
    others = ANY_BRICK if bond.relation == "same_color" and subject.form != "BOTH" else bricks
    with_another = TouchesOwnColor(cast(Contact, bond.relation)) if own_color else _to(bond, SOME, others)
    size = _least_size(subject)

    if bond.denied and subject.form == "BOTH" and not own_color:
        return Count(BOTH, bricks, with_another, True)
    if bond.denied:
        of_all = subject.form in ("", "THE") and subject.plural
        if of_all and bond.is_likeness and not (bond.for_each_pair or is_pair(bricks)):
            raise Fault(bond.word, tr("could mean that no two are alike, or that not all are"))
        if not (of_all or (bond.for_each_pair and (subject.form in ("EVERY", "NUMBER") and size in (None, 2)))):
            raise _unclear(bond)
    elif subject.form != "NO" or not subject.plural:
        return _bonded(subject, bricks, bond, with_another, size)
    if bond.relation == "same_color":
        return PerColor(*ALL_DIFFERENT, bricks)
    return Count(NO, bricks, with_another)


def _least_size(subject: Phrase) -> int | None:
    """Of a group such as "two bricks" or "at least 3 bricks"."""
    if subject.form == "NUMBER":
        return whole_number(subject.opening[0])
    is_counted = first(subject.opening, "NUMBER", "SEVERAL")
    return subject.amount().number if is_counted and subject.amount().kind == "at_least" else None


def _bonded(subject: Phrase, bricks: Bricks, bond: Bond, with_another: Trait, size: int | None) -> Condition:
    if size and bond.relation == "same_color" and size > 1:
        return PerColor(SOME, Amount("at_least", size), bricks)
    if size == 2:
        return Count(SOME, bricks, with_another)
    if size and size > 2 and bond.relation == "level":
        return Count(SOME, bricks, _to(bond, Amount("at_least", size - 1), bricks))
    of_all = subject.form in FORMS_OF_ALL and subject.plural
    if isinstance(with_another, TouchesOwnColor):
        if not (of_all and bricks == ANY_BRICK and bond.relation == "touches"):
            raise _unclear(bond)
        return Count(EVERY, Bricks(that=Related("same_color", SOME)), with_another)
    if subject.form == "BOTH" or (of_all and is_pair(bricks) and not bond.is_likeness):
        return Count(BOTH if subject.form == "BOTH" else EVERY, bricks, _to(bond, SOME, bricks, True))
    if not (bond.is_likeness and (of_all or subject.form == "EVERY")):
        raise _unclear(bond)
    if bond.relation == "same_color":
        return PerColor(*ONE_COLOR, bricks)
    return Count(EVERY, bricks, _to(bond, EVERY, bricks))
