"""The meaning of one clause."""

import math
from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import Any, cast

from msgspec.structs import replace

from turmbau.base.language import tr
from turmbau.cards.conditions import (
    NO,
    SOME,
    Bricks,
    Compare,
    Condition,
    Height,
    Not,
    OneTower,
    Symmetric,
    Total,
    Trait,
    from_layer,
)
from turmbau.cards.sentences import counts
from turmbau.cards.sentences.phrases import Phrase, bare_number, whole_number
from turmbau.cards.sentences.predicates import phrase_of, predicates_of, trait_of
from turmbau.cards.sentences.subjects import all_of, compared, subjects_of
from turmbau.cards.sentences.syntax import Node, parse
from turmbau.cards.sentences.totals import total
from turmbau.cards.sentences.traits import fields_used, in_the_box, restricted
from turmbau.cards.sentences.words import Fault, Word, first, inside, too_much, words_for


def read_clause(words: Sequence[Word]) -> Condition:
    """The words are in plain order."""
    clause = parse(words)
    if clause.rule not in _MEANINGS:
        raise Fault(words[0], tr("does not fit here"))
    return _MEANINGS[clause.rule](clause)


def subject_and_trait(words: Sequence[Word]) -> tuple[Phrase, Trait]:
    """For a clause that another one speaks of."""
    clause = parse(words)
    subjects = subjects_of(clause)[0] if clause.rule == "count" else []
    if len(subjects) != 1:
        raise Fault(words[0], tr("leaves open which bricks are meant"))
    return subjects[0], trait_of(predicates_of(clause.nodes("predicates")[0]), of_none=subjects[0].form == "NO")


def _comparison(clause: Node) -> Condition:
    left_words, right_words = (kind.words for kind in clause.nodes("kind"))
    left, right = (phrase_of(kind).bricks() for kind in clause.nodes("kind"))
    both_have_nouns = first(left_words, "BRICK", "BRIDGE") and first(right_words, "BRICK", "BRIDGE")
    place = first(left_words + right_words, "PLACE")
    if place and not (left.level and right.level) and all(side.colors or side.orientations for side in (left, right)):
        if both_have_nouns:
            raise Fault(place, tr("could belong to one side or to both"), {left_words[-1]: ""})
        left, right = (replace(side, level=left.level or right.level) for side in (left, right))
    if not both_have_nouns and fields_used(left) != fields_used(right) and fields_used(left) and fields_used(right):
        raise Fault(right_words[0], tr("leaves open what the two sides share; name the bricks on each side in full"))
    for predicates in clause.nodes("predicates"):
        shared = trait_of(predicates_of(predicates))
        left, right = (restricted(side, shared, predicates.words[0]) for side in (left, right))
    return Not(_compared(left, clause, right)) if clause.word("NOT") else _compared(left, clause, right)


def _comparison_within(clause: Node) -> Condition:
    """Such as "more bricks are vertical than horizontal"."""
    group, said = phrase_of(clause.nodes("kind")[0]), Node("predicates", clause.children[2:])
    sides = predicates_of(said)
    if sides[1:] and sides[1].shares_verb and sides[1].phrase:
        noun = None if sides[0].relation else first(sides[1].phrase.kind, "BRICK")
        if noun or (first(group.kind, "COLOR") and first(sides[1].phrase.kind, "COLOR")):
            raise Fault(sides[1].phrase.start, tr("could speak of either brick"))
    if len(sides) != 2 or (sides[1].shares_verb and sides[0].denial):
        raise too_much(group.start)
    left, right = (restricted(group.bricks(), trait_of([side]), side.verb) for side in sides)
    return _compared(left, clause, right)


def _compared(left: Bricks, clause: Node, right: Bricks) -> Compare:
    (more,) = clause.nodes("more")
    relation = more.words[-1].value
    if (joiner := clause.word("THAN")) and joiner.value == "and" and relation != "as_many":
        raise Fault(joiner, tr("does not compare"), {joiner: "THAN"})
    if not (times := more.word("TIMES")):
        return Compare(left, cast(Any, relation), right)
    if times.value not in ("-2", *"23456789"):
        raise Fault(times, tr("does not fit here"))
    bound = more.word("BOUND")
    return compared(left, bound.value if bound else "exactly", right, int(times.value))


def _tower(clause: Node) -> Condition:
    condition: Condition = Symmetric() if clause.word("SYMMETRIC") else OneTower()
    for height in clause.nodes("height") + clause.nodes("stack"):
        condition = _height(height)
    return Not(condition) if clause.word("NOT") else condition


def _height(node: Node) -> Condition:
    number = next(word for word in node.words if word.kind in ("NUMBER", "ONE", "A"))
    if inside(number):
        low, link, high = (*inside(number), number, number)[:3]
        if link.kind not in ("AND", "TO") or node.children[0] is not number:
            raise too_much(number)
        ends = (words_for(f"BOUND:{bound} _", end) for bound, end in (("at_least", low), ("at_most", high)))
        return all_of([_height(Node(node.rule, [*end, *node.children[1:]])) for end in ends])
    if (unit := node.word("UNIT")) and unit.value == "layers":
        return _layers(node, number)
    if unit:
        units, measure = float(Decimal(number.value) * Decimal(unit.value)), "mm"
    else:
        lie = next(word for word in node.words if word.kind == "ORIENTATION")
        if lie.value == "tilted":
            raise Fault(lie, tr("gives a brick no fixed height"), {lie: "ORIENTATION:vertical"})
        units, measure = float(str(whole_number(number) if number.kind == "NUMBER" else 1)), lie.value
    if not math.isfinite(units):
        raise Fault(number, tr("is too large"))
    if higher := node.word("HIGHER"):
        return Height("over" if higher.value == "higher" else "under", units, cast(Any, measure))
    if bound := node.word("BOUND"):
        return Height(cast(Any, bound.value), units, cast(Any, measure))
    if not node.word("AS_HIGH_AS"):
        raise bare_number(number, number.value)
    return Height("exactly", units, cast(Any, measure))


def _layers(node: Node, number: Word) -> Condition:
    opening = [word for word in node.words if word.kind in ("BOUND", "NUMBER")]
    if higher := node.word("HIGHER"):
        opening = words_for(f"BOUND:{'over' if higher.value == 'higher' else 'under'} _", number)
    amount = Phrase(number, opening, []).amount()
    if not 0 < amount.number <= in_the_box(()):
        raise Fault(number, tr("does not fit here"))
    reached, not_passed = Total(SOME, from_layer(amount.number)), Total(NO, from_layer(amount.number + 1))
    return {"at_least": reached, "at_most": not_passed}.get(amount.kind) or all_of([reached, not_passed])


_MEANINGS: dict[str, Callable[[Node], Condition]] = {
    "count": counts.count,
    "denied_count": counts.denied_count,
    "sole_count": counts.sole_count,
    "caption": total,
    "total": total,
    "comparison": _comparison,
    "comparison_within": _comparison_within,
    "tower": _tower,
}
