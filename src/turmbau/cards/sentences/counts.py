"""The meaning of a clause with bricks for its subject."""

from itertools import combinations

from msgspec.structs import replace

from turmbau.base.language import tr
from turmbau.cards.conditions import (
    BOTH,
    EVERY,
    NO,
    SOME,
    Amount,
    AnyOf,
    Condition,
    Count,
    Is,
    Not,
    OneTower,
    Related,
    Total,
)
from turmbau.cards.sentences import colors
from turmbau.cards.sentences.collectives import among, bond_of
from turmbau.cards.sentences.objects import CONTACTS
from turmbau.cards.sentences.phrases import Phrase, bare_number, whole_number
from turmbau.cards.sentences.predicates import Predicate, phrase_of, predicates_of, trait_of
from turmbau.cards.sentences.rewriting.lists import and_in
from turmbau.cards.sentences.rewriting.order import INVERSES
from turmbau.cards.sentences.rewriting.patterns import find
from turmbau.cards.sentences.selections import ANY_BRICK, GREY
from turmbau.cards.sentences.subjects import all_of, demand, subject_amount, subject_bricks
from turmbau.cards.sentences.syntax import Node
from turmbau.cards.sentences.traits import as_object, being, conjunction, negation, restricted
from turmbau.cards.sentences.words import Fault, Word, first, inside, words_for

_SPEAKING_OF_ALL = ("", "THE", "EVERY")


def count(clause: Node) -> Condition:
    subjects, joiner = subjects_of(clause)
    return _count(subjects, joiner, clause.nodes("predicates")[0])


def denied_count(clause: Node) -> Condition:
    """Such as "not every ...", and "neither red nor blue bricks ..."."""
    denial, (subjects, joiner) = clause.words[0], subjects_of(clause)
    predicates = clause.nodes("predicates")[0]
    if denial.value == "neither" and all(each.form in ("", "A", "THE", "ANY") or each.among for each in subjects):
        (none,) = words_for("NO", denial)
        return _count([replace(each, opening=[none], start=none) for each in _merged(subjects)], None, predicates)
    if joiner or not (subjects[0].form in ("EVERY", "BOTH") or find("^NOT PALETTE", clause.words)):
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


def subjects_of(clause: Node) -> tuple[list[Phrase], Word | None]:
    node = clause.nodes("subjects")[0]
    joiners = [child for child in node.children if isinstance(child, Word)]
    if other := next((joiner for joiner in joiners if joiner.kind != joiners[0].kind), None):
        raise Fault(other, tr("mixes “and” with “or”"), {other: joiners[0].kind})
    return list(map(phrase_of, node.nodes("phrase"))), next(iter(joiners), None)


def _count(subjects: list[Phrase], joiner: Word | None, node: Node) -> Condition:
    for word in (word for subject in subjects for word in subject.opening if word.value == "object"):
        raise Fault(word, tr("marks an object, but the subject must come first"), {word: f"{word.kind}:subject"})
    predicates = predicates_of(node)
    subject, denial = subjects[0], predicates[0].denial
    if find("^IS NOT? ONE_TOWER $", node.words) and subject.form in _SPEAKING_OF_ALL and subject.bricks() == ANY_BRICK:
        return Not(OneTower()) if denial else OneTower()
    for each in subjects:
        _refuse_every_not(each, node)
    if bonds := [bond for bond in map(bond_of, predicates) if bond]:
        others = [each for each in predicates if not bond_of(each)]
        link = predicates[-1].joiner
        if (joiner and joiner.kind == "OR") or (link and (link.kind == "OR" or subject.form not in ("THE", "BOTH"))):
            raise Fault(link or joiner or subject.start, tr("asks too much in one clause; write two sentences"))
        rest = [_each(each, others, node) for each in subjects if others]
        return all_of([*(among(subjects, bond) for bond in bonds), *rest])
    if predicates[0].phrase and predicates[0].phrase.form == "SAME":
        return _with_the_same(subjects, joiner, predicates)
    if not joiner or joiner.kind == "AND":
        _refuse_overlap(subjects, joiner)
        return all_of([_each(each, predicates, node) for each in subjects])
    if subject.form in ("NO", "ONLY"):
        subjects = [replace(each, opening=subject.opening) for each in subjects]
        if subject.form == "NO" or len(_merged(subjects)) == 1:
            return all_of([_each(each, predicates, node) for each in _merged(subjects)])
    if subject.form == "ONLY" or denial:
        raise Fault(joiner, tr("asks too much in one clause; write two sentences"))
    alike = all(each.form == "A" for each in subjects)
    parts = tuple(_each(each, predicates, node) for each in (_merged(subjects) if alike else subjects))
    return AnyOf(parts) if parts[1:] else parts[0]


def _refuse_every_not(subject: Phrase, predicates: Node) -> None:
    denial = next(
        (word for word in predicates.nodes("predicate")[0].words if word.kind == "NOT" and not word.value), None
    )
    every = subject.palette if subject.palette and len(subject.kind) == 1 else subject
    if denial and every and every.form == "EVERY" and every.start.value != "generic" and not predicates.word("OR"):
        readings = ({every.start: opening, denial: ""} for opening in ("NO", "NOT EVERY"))
        raise Fault(denial, tr("after “{word}” could mean none or not all", word=every.start.typed), *readings)


def _refuse_overlap(subjects: list[Phrase], joiner: Word | None) -> None:
    """One brick could be both "a red brick" and "a vertical brick". "Only" would have to span both."""
    for one, other in combinations(subjects, 2) if joiner else ():
        left, right = subject_bricks(one, "PALETTE"), subject_bricks(other, "PALETTE")
        apart = any(
            mine and theirs and set(mine).isdisjoint(theirs)
            for mine, theirs in ((left.colors, right.colors), (left.orientations, right.orientations))
        )
        if joiner and (one.form.startswith("ONLY") or (not apart and {one.form, other.form} <= {"A", "ONE"})):
            raise Fault(joiner, tr("asks too much in one clause; write two sentences"))


def _each(subject: Phrase, predicates: list[Predicate], node: Node) -> Condition:
    only = predicates[0] if len(predicates) == 1 else None
    if only and only.verb.kind == "HAS" and only.phrase and not only.relation and not only.denial:
        if subject.palette and len(subject.kind) == 1:
            return colors.per_color(subject.palette, _number_of(only.phrase), only.phrase.bricks())
    if only and not only.relation and only.phrase and only.phrase.palette and not only.denial:
        if subject.form in _SPEAKING_OF_ALL and subject.plural:  # "the bricks on the floor have 3 or more colours"
            return colors.per_color(only.phrase.palette, SOME, subject_bricks(subject))
    subject = _generic(subject, predicates, node)
    trait = trait_of(predicates, of_none=subject.form in ("NO", "NEITHER"))
    if first(subject.kind, "OWN_COLOR") or (subject.palette and subject.start.value == "pair"):
        return colors.of_one_color(subject, trait)
    if subject.palette:
        return colors.colors_having(subject, trait)
    if (joiner := and_in(subject.kind)) and not subject.opening and predicates[0].verb.kind == "TOUCH":
        raise Fault(joiner, tr("could mean some of each kind, or all"), {subject.start: "EVERY _"})
    for predicate in predicates:
        refuse_unclear_reach(subject, predicate.relation, predicate.phrase)
    if (other := first(subject.kind, "OTHER")) and only and only.relation and only.phrase and only.phrase.form == "THE":
        subject = replace(subject, kind=[word for word in subject.kind if word is not other])
    return demand(subject, trait)


def refuse_unclear_reach(subject: Phrase, relation: str | None, object: Phrase | None) -> None:
    """In "a brick rests on every red brick", it need not be the same one."""
    if relation == "rests_on" and object and object.form == "EVERY" and not object.plural and subject.form != "NO":
        if not (subject.form in _SPEAKING_OF_ALL or subject.form == "BOTH"):
            raise Fault(object.start, tr("could mean one brick on all of them, or one on each; say “carries”"))


def _generic(subject: Phrase, predicates: list[Predicate], node: Node) -> Phrase:
    """Before "never" and "always", "a red brick" stands for all of them. So does "red" before any limit."""
    limits = any(each.denial or (each.phrase and each.phrase.form in ("NO", "ONLY")) for each in predicates)
    is_a_law = any(word.kind == "ALWAYS" or word.value == "never" for word in node.words)
    is_bare = subject.is_bare_color or (not subject.opening and and_in(subject.kind))
    if (is_a_law and (subject.form == "A" or is_bare)) or (limits and is_bare):
        if subject.bricks("AND") != GREY:
            (every,) = words_for("EVERY:generic", subject.start)
            return replace(subject, opening=[every], start=every)
    return subject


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
        traits.append(Related(INVERSES.get(relation, relation), amount, kind))  # type: ignore[arg-type]
    return Count(NO if denied else SOME, bricks, conjunction(traits, shared.start))


def _number_of(phrase: Phrase) -> Amount:
    if phrase.form == "ONLY":
        raise Fault(phrase.start, tr("needs a number here; or say what every brick is"))
    if phrase.form == "ONE":
        raise bare_number(phrase.start, "1")
    if (amount := phrase.amount()) in (EVERY, BOTH):
        raise Fault(phrase.start, tr("is not a number of bricks"), {phrase.start: "BOUND:exactly NUMBER:2"})
    return amount


def total(clause: Node) -> Condition:
    """Such as "there is a bridge", and a clause with no verb: "at most 2 on the floor"."""
    subjects, joiner = subjects_of(clause)
    if denial := clause.word("NOT"):
        if (joiner and joiner.kind == "AND") or any(each.form not in ("", "A", "ANY") for each in subjects):
            raise Fault(denial, tr("does not fit here"))
        subjects = [replace(each, opening=words_for("NO", denial)) for each in subjects]
    if joiner and joiner.kind == "OR" and subjects[0].form == "NO":
        return all_of([_present(replace(each, opening=subjects[0].opening), clause) for each in subjects])
    _refuse_overlap(subjects, joiner if joiner and joiner.kind == "AND" else None)
    parts = [_present(each, clause) for each in subjects]
    return AnyOf(tuple(parts)) if joiner and joiner.kind == "OR" else all_of(parts)


def _present(phrase: Phrase, clause: Node) -> Condition:
    if phrase.palette:
        return colors.colors_having(phrase, None)
    is_caption = clause.rule == "caption"
    last = phrase.kind[-1] if phrase.kind else phrase.start
    if last.kind == "WHICH" and phrase.that and (last.value == "short" or not is_caption):
        if (every := find("^IS RELATION:rests_on (EVERY) adjective* BRICK: $", inside(last))) and phrase.form != "NO":
            raise Fault(every[1][0], tr("could mean one brick on all of them, or one on each; say “carries”"))
        subject = replace(phrase, kind=phrase.kind[:-1], that=phrase.that[:-1])
        if subject.form in ("NO", "A", "ANY"):
            subject = replace(subject, kind=[word for word in subject.kind if word.kind != "OTHER"])
        if subject.form == "ANY":
            raise subject.lacks_amount()
        return demand(subject, phrase.that[-1])
    if is_caption and find("(?:PLACE|noun ORIENTATION) $", phrase.kind) and (phrase.opening or phrase.kind[1:]):
        said = Phrase(last, [], [last]).bricks()
        return demand(replace(phrase, kind=phrase.kind[:-1]), Is(said))
    if is_caption and not (first(phrase.kind, "BRIDGE") or find("^adjective+ BRICK:many $", phrase.kind)):
        raise Fault(clause.words[-1], tr("leaves the sentence unfinished"))
    if phrase.form in ("THE", "BOTH") and first(clause.words, "THERE", "HAS") and phrase.bricks().colors:
        if phrase.form == "BOTH" or phrase.bricks() == GREY:
            return Total(Amount("exactly", 2) if phrase.form == "BOTH" else SOME, phrase.bricks())
    return Total(_number_of(phrase), phrase.bricks())
