"""The meaning of a clause with bricks for its subject."""

from typing import cast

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
    Condition,
    Contact,
    Count,
    Not,
    OneTower,
    Related,
    inverse,
)
from turmbau.cards.sentences import colors
from turmbau.cards.sentences.collectives import among, bond_of
from turmbau.cards.sentences.phrases import FORMS_OF_ALL, Phrase, whole_number
from turmbau.cards.sentences.predicates import Predicate, predicates_of, trait_of
from turmbau.cards.sentences.rewriting.lists import and_in
from turmbau.cards.sentences.rewriting.patterns import find
from turmbau.cards.sentences.subjects import (
    all_of,
    demand,
    each_kind,
    only_these,
    refuse_overlap,
    subject_amount,
    subject_bricks,
    subjects_of,
)
from turmbau.cards.sentences.syntax import Node
from turmbau.cards.sentences.totals import number_of
from turmbau.cards.sentences.traits import ANY_BRICK, GREY, as_object, being, conjunction, negation, restricted
from turmbau.cards.sentences.words import Fault, Word, first, too_much, words_for


def count(clause: Node) -> Condition:
    subjects, joiner = subjects_of(clause)
    return _count(subjects, joiner, clause.nodes("predicates")[0])


def sole_count(clause: Node) -> Condition:
    """Such as "the grey brick is the only one on the floor"."""
    subjects, joiner = subjects_of(clause)
    if joiner and joiner.kind == "OR":
        raise too_much(joiner)
    return only_these(subjects, trait_of(predicates_of(clause.nodes("predicates")[0])), asks=True)


def denied_count(clause: Node) -> Condition:
    """Such as "not every ...", and "neither red nor blue bricks ..."."""
    denial, (subjects, joiner) = clause.words[0], subjects_of(clause)
    predicates = clause.nodes("predicates")[0]
    if denial.value == "neither" and all(each.form in ("", "A", "THE", "ANY") or each.among for each in subjects):
        (none,) = words_for("NO", denial)
        return _count([replace(each, opening=[none], start=none) for each in _merged(subjects)], None, predicates)
    if denial.value == "together":  # "red and blue cannot both touch the floor"
        subjects = each_kind(subjects[0]) if and_in(subjects[0].kind) else subjects
        return Not(_count([each if each.opening else each.opened("SOME") for each in subjects], joiner, predicates))
    if joiner or not (subjects[0].form in ("EVERY", "BOTH", "ONLY") or find("^NOT PALETTE", clause.words)):
        raise Fault(denial, tr("can open a sentence only before “every”, “all” or “both”"))
    return Not(_count(subjects, None, predicates))


def _merged(subjects: list[Phrase]) -> list[Phrase]:
    """Bricks that differ only in colour, as one subject."""
    outlines = {
        tuple("" if word.kind == "COLOR" else word.kind + word.value for word in each.kind) for each in subjects
    }
    if len(outlines) > 1 or not first(subjects[0].kind, "COLOR") or any(each.that for each in subjects):
        return subjects
    every = " ".join(word.value for each in subjects for word in each.kind if word.kind == "COLOR")
    kind = [Word("COLOR", every, word.typed) if word.kind == "COLOR" else word for word in subjects[0].kind]
    return [replace(subjects[0], kind=kind)]


def _count(subjects: list[Phrase], joiner: Word | None, node: Node) -> Condition:
    for word in (word for subject in subjects for word in subject.opening if word.value == "object"):
        raise Fault(word, tr("marks an object, but the subject must come first"))
    predicates = predicates_of(node)
    subject, denial = subjects[0], predicates[0].denial
    is_of_all = not joiner and subject.form in FORMS_OF_ALL
    if is_of_all and find("^IS NOT? ONE_TOWER NOT? $", node.words) and subject.bricks() == ANY_BRICK:
        return Not(OneTower()) if denial else OneTower()
    for each in subjects:
        _refuse_every_not(each, node)
    bonds = list(map(bond_of, predicates))
    if any(bonds):
        others = [each for each, bond in zip(predicates, bonds, strict=True) if not bond]
        link = predicates[-1].joiner
        is_of_neither = denial and predicates[-1].denial is denial and link and link.kind == "OR"
        is_for_each = (
            link
            and (link.kind == "AND" or link.value == "nor" or is_of_neither)
            and subject.form in ("", "THE", "BOTH")
        )
        if (joiner and joiner.kind == "OR") or (link and not is_for_each):
            raise too_much(link or joiner or subject.start)
        rest = [_each(each, others, node) for each in subjects if others]
        return all_of([*(among(subjects, bond) for bond in bonds if bond), *rest])
    if predicates[0].phrase and predicates[0].phrase.form == "SAME":
        return _with_the_same(subjects, joiner, predicates)
    if joiner and (only := first(subject.opening, "ONLY")) and (joiner.kind == "AND" or subject.form != "ONLY"):
        if joiner.kind == "AND" or subject.form in ("ONLY THE", "ONLY BOTH"):
            return only_these(subjects, trait_of(predicates), asks=joiner.kind == "AND" and only.value != "may")
        raise too_much(joiner)
    if joiner and subject.form == "ONLY" and len(_merged(subjects)) > 1:
        return only_these(subjects, trait_of(predicates), asks=False)
    if not joiner or joiner.kind == "AND":
        refuse_overlap(subjects, joiner)
        return all_of([_each(each, predicates, node) for each in subjects])
    if subject.form in ("NO", "ONLY"):
        subjects = [replace(each, opening=subject.opening) for each in subjects]
        if subject.form == "NO" or len(_merged(subjects)) == 1:
            return all_of([_each(each, predicates, node) for each in _merged(subjects)])
    if subject.form == "ONLY" or denial:
        raise too_much(joiner)
    alike = all(each.form == "A" for each in subjects)
    parts = tuple(_each(each, predicates, node) for each in (_merged(subjects) if alike else subjects))
    return AnyOf(parts) if parts[1:] else parts[0]


def _refuse_every_not(subject: Phrase, predicates: Node) -> None:
    denial = next(
        (word for word in predicates.nodes("predicate")[0].words if word.kind == "NOT" and not word.value), None
    )
    every = subject.palette if subject.palette and len(subject.kind) == 1 else subject
    if denial and every and every.form == "EVERY" and every.start.value != "generic" and not predicates.word("OR"):
        readings = [{every.start: opening, denial: ""} for opening in ("NO", "NOT EVERY")]
        readings = [{every.start: "EVERY:generic"}] if predicates.word("AND") else readings
        raise Fault(denial, tr("after “{word}” could mean none or not all", word=every.start.typed), *readings)


def _each(subject: Phrase, predicates: list[Predicate], node: Node) -> Condition:
    only = predicates[0] if len(predicates) == 1 else None
    had = only.phrase if only and not (only.relation or only.denial) else None
    if had and predicates[0].verb.kind == "HAS" and subject.palette and len(subject.kind) == 1:
        return colors.per_color(subject.palette, number_of(had), had.bricks())  # "every colour has a vertical brick"
    if had and had.palette and subject.form in FORMS_OF_ALL and subject.plural:
        return colors.per_color(had.palette, SOME, subject_bricks(subject))  # "the vertical bricks have 3+ colours"
    subject = _generic(subject, predicates, node)
    trait = trait_of(predicates, of_none=subject.form in ("NO", "NEITHER"))
    if first(subject.kind, "OWN_COLOR") or (subject.palette and subject.start.value == "pair"):
        return colors.of_one_color(subject, trait)
    if subject.palette:
        return colors.colors_having(subject, trait)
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
        raise Fault(shared.start, tr("does not fit here"))
    bricks, traits = shared.bricks("OTHER"), []
    denied = bool(predicate.denial) != (subjects[0].start.value == "pair")
    for subject in subjects:
        kind = as_object(subject_bricks(subject), subject.start)
        if subject.form == "NUMBER" or subject.start.value == "pair":
            amount = Amount("at_least", whole_number(subject.opening[0]) if subject.form == "NUMBER" else 2)
        else:
            amount = SOME if joiner and subject.is_bare_color else subject_amount(subject, kind)
        is_a_group = amount in (EVERY, BOTH) or amount.kind == "at_least"
        if not is_a_group or and_in(subject.kind) or (amount == SOME and not joiner):
            raise Fault(shared.start, tr("does not fit here"))
        if amount == EVERY and not (bricks.colors and kind.colors and set(bricks.colors).isdisjoint(kind.colors)):
            bricks = restricted(bricks, negation(being(kind, subject.start)), subject.start)
        traits.append(Related(inverse(cast(Contact, relation)), amount, kind))
    return Count(NO if denied else SOME, bricks, conjunction(traits, shared.start))
