"""The meaning of one clause."""

import math
from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import Any, cast

from msgspec.structs import replace

from turmbau.base.language import tr
from turmbau.base.sizes import sizes
from turmbau.cards.conditions import (
    BOTH,
    EVERY,
    Bricks,
    Compare,
    Condition,
    Height,
    Is,
    Not,
    OneTower,
    Symmetric,
    Total,
)
from turmbau.cards.sentences import counts
from turmbau.cards.sentences.phrases import Phrase, bare_number, bricks_of, whole_number
from turmbau.cards.sentences.predicates import Claim, claims_of
from turmbau.cards.sentences.selections import fields_used, intersection
from turmbau.cards.sentences.syntax import Node, parse
from turmbau.cards.sentences.word_order import in_plain_order
from turmbau.cards.sentences.words import Fault, Word, first


def read_clause(words: Sequence[Word]) -> Condition:
    ordered = in_plain_order(words)
    if (verb := ordered[-1]).kind == "IS" and verb.value:
        raise Fault(verb, tr("does not say how or where"), {verb: f"IS ORIENTATION:{verb.value}"})
    clause = parse(ordered)
    return _MEANINGS[clause.rule](clause)


def _total(clause: Node) -> Condition:
    phrase = Phrase.of(clause.nodes("phrase")[0])
    if phrase.form == "ONLY":
        raise Fault(phrase.start, tr("needs a number here; or say what every brick is"))
    if phrase.form == "ONE":
        raise bare_number(phrase.start, "1")
    if (amount := phrase.amount()) in (EVERY, BOTH):
        raise Fault(phrase.start, tr("is not a number of bricks"), {phrase.start: "BOUND:exactly NUMBER:2"})
    return Total(amount, phrase.bricks())


def _comparison(clause: Node) -> Condition:
    left_words, right_words = (kind.words for kind in clause.nodes("kind"))
    left, right = bricks_of(left_words), bricks_of(right_words)
    both_have_nouns = first(left_words, "BRICK") and first(right_words, "BRICK")
    place = first(left_words + right_words, "PLACE")
    if place and not (left.level and right.level) and all(side.colors or side.orientations for side in (left, right)):
        if both_have_nouns:
            raise Fault(place, tr("could belong to one side or to both"), {left_words[-1]: ""})
        left, right = (replace(side, level=left.level or right.level) for side in (left, right))
    if not both_have_nouns and fields_used(left) != fields_used(right) and fields_used(left) and fields_used(right):
        raise Fault(right_words[0], tr("leaves open what the two sides share; name the bricks on each side in full"))
    for predicates in clause.nodes("predicates"):
        match claims_of(predicates, of_none=False):
            case [Claim(Is(shared), False)]:
                left, right = (_narrowed(side, shared, predicates.words[-1]) for side in (left, right))
            case _:
                raise Fault(predicates.words[0], tr("can compare only by colour, orientation, top and floor"))
    return _compared(left, clause, right)


def _comparison_within(clause: Node) -> Condition:
    """Such as "more bricks are vertical than horizontal"."""
    group, *sides = (kind.words for kind in clause.nodes("kind"))
    if noun := first(sides[1], "BRICK"):
        raise Fault(noun, tr("does not fit here"), {noun: ""})
    left, right = (_narrowed(bricks_of(group), bricks_of(side), side[0]) for side in sides)
    return _compared(left, clause, right)


def _narrowed(bricks: Bricks, by: Bricks, word: Word) -> Bricks:
    if not (narrowed := intersection(bricks, by)):
        raise Fault(word, tr("is a second word of its kind"))
    return narrowed


def _compared(left: Bricks, clause: Node, right: Bricks) -> Compare:
    relation = next(word.value for word in clause.words if word.kind == "COMPARE")
    if (joiner := clause.word("AND")) and relation != "as_many":
        raise Fault(joiner, tr("does not compare"), {joiner: "THAN"})
    return Compare(left, cast(Any, relation), right)


def _tower(clause: Node) -> Condition:
    condition: Condition = Symmetric() if clause.word("SYMMETRIC") else OneTower()
    for height in clause.nodes("height") + clause.nodes("stack"):
        condition = _height(height)
    return Not(condition) if clause.word("NOT") else condition


def _height(node: Node) -> Height:
    number = next(word for word in node.words if word.kind in ("NUMBER", "ONE", "A"))
    if unit := node.word("UNIT"):
        mm = float(Decimal(number.value) * int(unit.value))
    else:
        lie = next(word for word in node.words if word.kind == "ORIENTATION")
        each_mm = {"vertical": sizes().brick_length_mm, "horizontal": sizes().brick_width_mm}.get(lie.value)
        if each_mm is None:
            raise Fault(lie, tr("gives a brick no fixed height"), {lie: "ORIENTATION:vertical"})
        mm = float(str(whole_number(number) if number.kind == "NUMBER" else 1)) * each_mm
    if not math.isfinite(mm):
        raise Fault(number, tr("is too large"))
    if higher := node.word("HIGHER"):
        return Height("over" if higher.value == "higher" else "under", mm)
    if bound := node.word("BOUND"):
        return Height(cast(Any, bound.value), mm)
    if not node.word("AS_HIGH_AS"):
        raise bare_number(number, number.value)
    return Height("exactly", mm)


_MEANINGS: dict[str, Callable[[Node], Condition]] = {
    "count": counts.count,
    "denied_count": counts.denied_count,
    "caption": counts.caption,
    "total": _total,
    "comparison": _comparison,
    "comparison_within": _comparison_within,
    "tower": _tower,
}
