"""The meaning of a clause with bricks for its subject: what each of them does, or what they do together."""

from typing import cast

from msgspec import Struct
from msgspec.structs import replace

from turmbau.base.language import tr
from turmbau.cards.conditions import (
    BOTH,
    CONTACTS,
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
    Not,
    OneTower,
    PerColor,
    Related,
    Relation,
    Total,
    TouchesOwnColor,
    Trait,
    inverse,
)
from turmbau.cards.sentences.patterns import find
from turmbau.cards.sentences.phrases import FORMS_OF_ALL, Phrase, number_of, whole_number
from turmbau.cards.sentences.predicates import Predicate, predicates_of, trait_of
from turmbau.cards.sentences.subjects import (
    all_of,
    colors_having,
    demand,
    each_kind,
    of_one_color,
    only_these,
    per_color,
    refuse_overlap,
    subject_amount,
    subject_bricks,
    subjects_of,
)
from turmbau.cards.sentences.syntax import Node
from turmbau.cards.sentences.traits import (
    ALL_DIFFERENT,
    ANY_BRICK,
    GREY,
    ONE_COLOR,
    as_object,
    being,
    conjunction,
    differ,
    is_pair,
    negation,
    restricted,
    union,
)
from turmbau.cards.sentences.words import Fault, Word, and_in, colors_in, first, misfit, too_much, words_for
from turmbau.geometry.orientation import ORIENTATIONS
from turmbau.scene.colors import COLORS


def count(clause: Node) -> Condition:
    return _count(*subjects_of(clause), clause)


def sole_count(clause: Node) -> Condition:
    """Such as "the grey brick is the only one on the floor"."""
    subjects, joiner = subjects_of(clause)
    if joiner and joiner.kind == "OR":
        raise too_much(joiner)
    return only_these(subjects, trait_of(predicates_of(clause)), asks=True)


def denied_count(clause: Node) -> Condition:
    """Such as "not every ...", and "neither red nor blue bricks ..."."""
    denial, (subjects, joiner) = clause.words[0], subjects_of(clause)
    if denial.value == "neither" and all(each.form in ("", "A", "THE", "ANY") or each.among for each in subjects):
        (none,) = words_for("NO", denial)
        return _count([replace(each, opening=[none], start=none) for each in _merged(subjects)], None, clause)
    if denial.value == "together":  # "red and blue cannot both touch the floor"
        subjects = each_kind(subjects[0]) if and_in(subjects[0].kind) else subjects
        return Not(_count([each if each.opening else each.opened("SOME") for each in subjects], joiner, clause))
    if joiner or not (subjects[0].form in ("EVERY", "BOTH", "ONLY") or find("^NOT PALETTE", clause.words)):
        raise Fault(denial, tr("can open a sentence only before “every”, “all” or “both”"))
    return Not(_count(subjects, None, clause))


def _merged(subjects: list[Phrase]) -> list[Phrase]:
    """Bricks that differ only in colour, as one subject."""
    outlines = {
        tuple("" if word.kind == "COLOR" else word.kind + word.value for word in each.kind) for each in subjects
    }
    if len(outlines) > 1 or not first(subjects[0].kind, "COLOR") or any(each.that for each in subjects):
        return subjects
    every = " ".join(colors_in(word for each in subjects for word in each.kind))
    kind = [Word("COLOR", every, word.typed) if word.kind == "COLOR" else word for word in subjects[0].kind]
    return [replace(subjects[0], kind=kind)]


def _count(subjects: list[Phrase], joiner: Word | None, clause: Node) -> Condition:
    for word in (word for subject in subjects for word in subject.opening if word.value == "object"):
        raise Fault(word, tr("marks an object, but the subject must come first"))
    predicates, (node,) = predicates_of(clause), clause.nodes("predicates")
    subject, denial = subjects[0], predicates[0].denial
    is_of_all = not joiner and subject.form in FORMS_OF_ALL
    if is_of_all and find("^IS NOT? ONE_TOWER NOT? $", node.words) and subject.bricks() == ANY_BRICK:
        return Not(OneTower()) if denial else OneTower()
    for each in subjects:
        _refuse_every_not(each, node)
    bonds = list(map(_bond_of, predicates))
    if any(bonds):
        others = [each for each, bond in zip(predicates, bonds, strict=True) if not bond]
        link = predicates[-1].joiner
        is_of_neither = denial and predicates[-1].denial is denial and link and link.kind == "OR"
        asks_all = link and (link.kind == "AND" or link.value == "nor" or is_of_neither)
        is_for_each = asks_all and subject.form in ("", "THE", "BOTH")
        if (joiner and joiner.kind == "OR") or (link and not is_for_each):
            raise too_much(link or joiner or subject.start)
        rest = [_each(each, others, node) for each in subjects if others]
        return all_of([*(_among(subjects, bond) for bond in bonds if bond), *rest])
    if predicates[0].phrase and predicates[0].phrase.form == "SAME":
        return _with_the_same(subjects, joiner, predicates)
    if joiner:
        return _joined(subjects, joiner, predicates, node)
    return all_of([_each(each, predicates, node) for each in subjects])


def _joined(subjects: list[Phrase], joiner: Word, predicates: list[Predicate], node: Node) -> Condition:
    """An "only" or a "no" before the first subject reaches over all."""
    subject, only = subjects[0], first(subjects[0].opening, "ONLY")
    if joiner.kind == "AND":
        if only:
            return only_these(subjects, trait_of(predicates), asks=only.value != "may")
        refuse_overlap(subjects, joiner)
        return all_of([_each(each, predicates, node) for each in subjects])
    if subject.form in ("ONLY THE", "ONLY BOTH") or (subject.form == "ONLY" and len(_merged(subjects)) > 1):
        return only_these(subjects, trait_of(predicates), asks=False)
    if subject.form in ("NO", "ONLY"):
        subjects = [replace(each, opening=subject.opening) for each in subjects]
        return all_of([_each(each, predicates, node) for each in _merged(subjects)])
    if only or predicates[0].denial:
        raise too_much(joiner)
    alike = all(each.form == "A" for each in subjects)
    parts = tuple(_each(each, predicates, node) for each in (_merged(subjects) if alike else subjects))
    return AnyOf(parts) if parts[1:] else parts[0]


def _refuse_every_not(subject: Phrase, predicates: Node) -> None:
    denial = first((word for word in predicates.nodes("predicate")[0].words if not word.value), "NOT")
    every = subject.palette if subject.palette and len(subject.kind) == 1 else subject
    if denial and every and every.form == "EVERY" and every.start.value != "generic" and not predicates.word("OR"):
        readings = [{every.start: opening, denial: ""} for opening in ("NO", "NOT EVERY")]
        readings = [{every.start: "EVERY:generic"}] if predicates.word("AND") else readings
        raise Fault(denial, tr("after “{word}” could mean none or not all", word=every.start.typed), *readings)


def _each(subject: Phrase, predicates: list[Predicate], node: Node) -> Condition:
    only = predicates[0] if len(predicates) == 1 else None
    had = only.phrase if only and not (only.relation or only.denial) else None
    if had and predicates[0].verb.kind == "HAS" and subject.palette and len(subject.kind) == 1:
        return per_color(subject.palette, number_of(had), had.bricks())  # "every colour has a vertical brick"
    if had and had.palette and subject.is_all:
        return per_color(had.palette, SOME, subject_bricks(subject))  # "the vertical bricks have 3+ colours"
    subject = _generic(subject, predicates, node)
    trait = trait_of(predicates, of_none=subject.form in ("NO", "NEITHER"))
    if first(subject.kind, "OWN_COLOR") or (subject.palette and subject.start.value == "pair"):
        return of_one_color(subject, trait)
    if subject.palette:
        return colors_having(subject, trait)
    is_unclear = subject.is_bare_color or predicates[0].relation or first(node.words, "PLACE", "LEVEL")
    if (joiner := and_in(subject.kind)) and not subject.opening and is_unclear:
        readings = ({subject.start: f"{opening} _"} for opening in ("SOME", "EVERY"))
        raise Fault(joiner, tr("could mean some of each kind, or all"), *readings)
    if only and only.relation and only.phrase and only.phrase.form in ("", "THE"):
        subject = _besides(subject, only.phrase, is_denied=bool(only.denial))
    return demand(subject, trait)


def _besides(subject: Phrase, named: Phrase, is_denied: bool) -> Phrase:
    """In "all (other) bricks touch the grey one", that one is not meant."""
    kind = [word for word in subject.kind if word.kind != "OTHER"]
    is_of_all = subject.form in FORMS_OF_ALL and not is_denied and find("^COLOR BRICK? $", named.kind)
    if is_of_all and (kind != subject.kind or (find("^BRICK $", kind) and named.bricks("AND") == GREY)):
        return replace(subject, kind=kind, that=[*subject.that, negation(being(named.bricks("AND"), named.start))])
    return replace(subject, kind=kind)


def _generic(subject: Phrase, predicates: list[Predicate], node: Node) -> Phrase:
    """Before "never" and "always", "a red brick" stands for all of them. So does "red" before a limit or a pose."""
    limits = any(each.denial or (each.phrase and each.phrase.form in ("NO", "ONLY")) for each in predicates)
    is_a_law = any(word.kind == "ALWAYS" or word.value == "never" for word in node.nodes("predicate")[0].words)
    is_bare = subject.is_bare_color or (not subject.opening and and_in(subject.kind))
    is_a_pose = find("^(?:IS|ALWAYS|ORIENTATION)+ $", node.words)
    is_generic = (is_a_law and subject.form == "A") or (is_bare and (is_a_law or limits or is_a_pose))
    if subject.is_bare_color and " " in subject.kind[0].value and not (is_generic or and_in(subject.kind)):
        return subject.opened("SOME")  # "red or blue touches the floor"
    if not is_generic or subject.palette or subject.bricks("AND", "OWN_COLOR") == GREY:
        return subject
    return subject.as_generic(subject.start)


def _with_the_same(subjects: list[Phrase], joiner: Word | None, predicates: list[Predicate]) -> Condition:
    """Such as "both yellow bricks touch the same red brick"."""
    predicate = predicates[0]
    shared, relation = predicate.phrase, predicate.relation
    assert shared
    if predicates[1:] or relation not in CONTACTS or shared.plural or (joiner and joiner.kind == "OR"):
        raise misfit(shared.start)
    bricks, traits = shared.bricks("OTHER"), []
    denied = bool(predicate.denial) != (subjects[0].start.value == "pair")
    for subject in subjects:
        kind = as_object(subject_bricks(subject), subject.start)
        if subject.form == "NUMBER" or subject.start.value == "pair":
            amount = Amount("at_least", whole_number(subject.opening[0]) if subject.form == "NUMBER" else 2)
        else:
            amount = SOME if joiner and subject.is_bare_color else subject_amount(subject)
        is_a_group = amount in (EVERY, BOTH) or amount.kind == "at_least"
        if not is_a_group or and_in(subject.kind) or (amount == SOME and not joiner):
            raise misfit(shared.start)
        if amount == EVERY and not differ(bricks.colors, kind.colors):
            bricks = restricted(bricks, negation(being(kind, subject.start)), subject.start)
        traits.append(Related(inverse(cast(Contact, relation)), amount, kind))
    return Count(NO if denied else SOME, bricks, conjunction(traits, shared.start))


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


def _bond_of(predicate: Predicate) -> Bond | None:
    verb, denial, phrase = predicate.verb, predicate.denial, predicate.phrase
    words = predicate.complement.words
    relation, opposite = None, False
    if predicate.relation in ("touches", "rests_on", "level", "same_color") and not phrase:
        relation = predicate.relation if not words or words[-1].kind == "EACH_OTHER" else None
    elif verb.kind != "TOUCH" and not predicate.relation:
        palette = phrase.palette if phrase and len(words) == 1 and not first(words[0].inner, "COLOR") else None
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


def _among(subjects: list[Phrase], bond: Bond) -> Condition:
    subject = subjects[0]
    if bond.word.kind == "SAME_WAY":
        return _turned_alike(subjects, bond)
    if len(subjects) == 1 and (joiner := and_in(subject.kind)):
        subjects = each_kind(subject)
        if len(subjects) > 2:
            raise Fault(joiner, tr("can keep only two colours apart"))
        is_clear = subject.form == "NO" or bond.denied or subject.is_bare_color or bond.is_likeness
        if len(subjects) == 2 and not is_clear:
            raise _unclear(bond)
    if len(subjects) > 2:
        raise _unclear(bond)
    return _between(subjects[0], subjects[1], bond) if len(subjects) == 2 else _within(subject, bond)


def _turned_alike(subjects: list[Phrase], bond: Bond) -> Condition:
    bricks = subject_bricks(subjects[0])
    amount, poses = subject_amount(subjects[0]), [Is(Bricks(orientations=(name,))) for name in ORIENTATIONS]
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
    are_all_apart = forms <= {"", "THE"} or (bond.for_each_pair and forms <= {*FORMS_OF_ALL, "A"})
    is_no_pair = one.form == "NO" and other.form in ("NO", "A")
    if (bond.denied and are_all_apart) or (is_no_pair and not bond.denied):
        return Count(NO, left, _to(bond, SOME, right, True))
    if bond.denied:
        raise _unclear(bond)
    amounts = [SOME if each.is_bare_color else subject_amount(each) for each in (one, other)]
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
    if isinstance(with_another, TouchesOwnColor):
        if not (subject.is_all and bricks == ANY_BRICK and bond.relation == "touches"):
            raise _unclear(bond)
        return Count(EVERY, Bricks(that=Related("same_color", SOME)), with_another)
    if subject.form == "BOTH" or (subject.is_all and is_pair(bricks) and not bond.is_likeness):
        return Count(BOTH if subject.form == "BOTH" else EVERY, bricks, _to(bond, SOME, bricks, True))
    if not (bond.is_likeness and (subject.is_all or subject.form == "EVERY")):
        raise _unclear(bond)
    if bond.relation == "same_color":
        return PerColor(*ONE_COLOR, bricks)
    return Count(EVERY, bricks, _to(bond, EVERY, bricks))
