"""The meaning of one clause: what there is, which bricks are more, or what the tower is like. Or see `counts.py`."""

import math
from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import Any, cast

from msgspec.structs import replace

from turmbau.base.language import tr
from turmbau.cards.conditions import (
    NO,
    SOME,
    Amount,
    AnyOf,
    Bound,
    Bricks,
    Compare,
    Condition,
    Height,
    Is,
    Not,
    OneTower,
    Symmetric,
    Total,
    Trait,
    from_layer,
)
from turmbau.cards.sentences import counts
from turmbau.cards.sentences.patterns import find
from turmbau.cards.sentences.phrases import Phrase, bare_number, none_of, number_of, whole_number
from turmbau.cards.sentences.predicates import phrase_of, predicates_of, trait_of
from turmbau.cards.sentences.subjects import all_of, colors_having, compared, demand, refuse_overlap, subjects_of
from turmbau.cards.sentences.syntax import Node, parse
from turmbau.cards.sentences.traits import GREY, OPPOSITE_BOUNDS, fields_used, in_the_box, is_pair, restricted
from turmbau.cards.sentences.words import Fault, Word, first, misfit, too_much, unclear_bricks, words_for
from turmbau.scene.colors import COLORS


def read_clause(words: Sequence[Word]) -> Condition:
    """The words are in plain order."""
    clause = parse(words)
    return _MEANINGS[clause.rule](clause)


def subject_and_trait(words: Sequence[Word]) -> tuple[Phrase, Trait]:
    """For a clause that another one speaks of."""
    clause = parse(words)
    subjects = subjects_of(clause)[0] if clause.rule == "count" else []
    if len(subjects) != 1:
        raise unclear_bricks(words[0])
    return subjects[0], trait_of(predicates_of(clause), of_none=subjects[0].form == "NO")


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
        shared = trait_of(predicates_of(clause))
        left, right = (restricted(side, shared, predicates.words[0]) for side in (left, right))
    return Not(_compared(left, clause, right)) if clause.word("NOT") else _compared(left, clause, right)


def _comparison_within(clause: Node) -> Condition:
    """Such as "more bricks are vertical than horizontal"."""
    group, sides = phrase_of(clause.nodes("kind")[0]), predicates_of(clause)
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
    if (joiner := first(clause.words, "THAN")) and joiner.value == "and" and relation != "as_many":
        raise Fault(joiner, tr("does not compare"), {joiner: "THAN"})
    if not (times := more.word("TIMES")):
        return Compare(left, cast(Any, relation), right)
    if times.value not in ("-2", *"23456789"):
        raise misfit(times)
    bound = more.word("BOUND")
    return compared(left, bound.value if bound else "exactly", right, int(times.value))


def _tower(clause: Node) -> Condition:
    condition: Condition = Symmetric() if clause.word("SYMMETRIC") else OneTower()
    for height in clause.nodes("height") + clause.nodes("stack"):
        condition = _height(height)
    return Not(condition) if clause.word("NOT") else condition


def _height(node: Node) -> Condition:
    number = next(word for word in node.words if word.kind in ("NUMBER", "ONE", "A"))
    if number.inner:
        low, link, high = (*number.inner, number, number)[:3]
        if link.kind not in ("AND", "TO") or node.children[0] is not number:
            raise too_much(number)
        ends = (words_for(f"BOUND:{bound} _", end) for bound, end in (("at_least", low), ("at_most", high)))
        return all_of([_height(Node(node.rule, [*end, *node.children[1:]])) for end in ends])
    bound = _bound_of(node)
    if (unit := node.word("UNIT")) and unit.value == "layers":
        return _layers(Phrase(number, words_for(f"BOUND:{bound} _" if bound else "_", number), []))
    if unit:
        units, measure = float(Decimal(number.value) * Decimal(unit.value)), "mm"
    else:
        lie = next(word for word in node.words if word.kind == "ORIENTATION")
        if lie.value == "tilted":
            raise Fault(lie, tr("gives a brick no fixed height"), {lie: "ORIENTATION:vertical"})
        units, measure = float(str(whole_number(number) if number.kind == "NUMBER" else 1)), lie.value
    if not math.isfinite(units):
        raise Fault(number, tr("is too large"))
    if not (bound or node.word("AS_HIGH_AS")):
        raise bare_number(number, number.value)
    return Height(cast(Any, bound or "exactly"), units, cast(Any, measure))


def _bound_of(height: Node) -> str:
    """Empty if it names none."""
    word = height.word("HIGHER", "BOUND")
    return {"higher": "over", "lower": "under"}.get(word.value, word.value) if word else ""


def _layers(count: Phrase) -> Condition:
    amount = count.amount()
    if not 0 < amount.number <= in_the_box(()):
        raise misfit(count.start)
    reached, not_passed = Total(SOME, from_layer(amount.number)), Total(NO, from_layer(amount.number + 1))
    return {"at_least": reached, "at_most": not_passed}.get(amount.kind) or all_of([reached, not_passed])


def _total(clause: Node) -> Condition:
    """Such as "there is a bridge", and a clause with no verb: "at most 2 on the floor"."""
    subjects, joiner = subjects_of(clause)
    if (verb := clause.word("HAS")) and verb.value in ("omit", "ban"):
        if clause.word("NOT") or (joiner and joiner.kind == "OR" and first(subjects[0].opening, "A", "ONE", "NUMBER")):
            raise too_much(verb)
        return all_of(list(map(_left_out, subjects)))
    if joiner and subjects[0].form == "ONLY" and all(not each.opening for each in subjects[1:]):
        return Total(NO, none_of(subjects))
    if denial := clause.word("NOT"):
        if not joiner and subjects[0].form.startswith(("BOUND", "EVERY", "BOTH")):
            return Not(_present(subjects[0], clause))
        if (joiner and joiner.kind == "AND") or any(each.form not in ("", "A", "ANY", "THE") for each in subjects):
            raise misfit(denial)
        subjects = [replace(each, opening=words_for("NO", denial)) for each in subjects]
    if joiner and joiner.kind == "OR" and subjects[0].form == "NO":
        return all_of([_present(replace(each, opening=subjects[0].opening), clause) for each in subjects])
    refuse_overlap(subjects, joiner)
    parts = [_present(each, clause) for each in subjects]
    is_in_full = verb and verb.value == "only" and not denial and all(each.form == "BOUND NUMBER" for each in subjects)
    if is_in_full and joiner and joiner.kind == "AND" and {each.start.value for each in subjects} == {"exactly"}:
        parts.append(Total(NO, none_of(subjects)))  # "consists of 5 vertical and 3 horizontal bricks"
    return AnyOf(tuple(parts)) if joiner and joiner.kind == "OR" else all_of(parts)


def _left_out(phrase: Phrase) -> Condition:
    bricks = phrase.bricks("AND")
    if phrase.form in ("", "THE", "EVERY", "BOTH", "ANY"):
        return Total(NO, bricks)
    if bricks != Bricks(bricks.colors):
        raise misfit(phrase.start)
    amount = phrase.exact.amount()
    if amount.number > phrase.most:
        raise Fault(phrase.start, tr("is too large"))
    if amount == NO:
        return _all_used(bricks)
    return Total(Amount(cast(Bound, OPPOSITE_BOUNDS[amount.kind]), phrase.most - amount.number), bricks)


def _all_used(bricks: Bricks) -> Total:
    """Whether the grey brick is in play is for the deck to say."""
    colors = bricks.colors or COLORS[:-1]
    return Total(Amount("exactly", in_the_box(colors)), Bricks(colors))


def _present(phrase: Phrase, clause: Node) -> Condition:
    if phrase.palette:
        return colors_having(phrase, None)
    is_caption = clause.rule == "caption"
    last = phrase.kind[-1] if phrase.kind else phrase.start
    if last.kind == "WHICH" and phrase.that and (last.value == "short" or not is_caption):
        subject = replace(phrase, kind=phrase.kind[:-1], that=phrase.that[:-1])
        if subject.form in ("NO", "A", "ANY"):
            subject = replace(subject, kind=[word for word in subject.kind if word.kind != "OTHER"])
        if subject.form == "ANY":
            raise subject.lacks_amount()
        return demand(subject, phrase.that[-1])
    if is_caption and find("(?:PLACE|noun ORIENTATION) $", phrase.kind) and (phrase.opening or phrase.kind[1:]):
        said = Phrase(last, [], [last]).bricks()
        return demand(replace(phrase, kind=phrase.kind[:-1]), Is(said))
    if phrase.form in ("ONLY", "ONLY THE", "ONLY BOTH") and phrase.kind[1:]:
        return Total(NO, none_of([phrase]))
    if is_caption and not (first(phrase.kind, "BRIDGE") or find("^adjective+ BRICK:many $", phrase.kind)):
        raise Fault(clause.words[-1], tr("leaves the sentence unfinished"))
    if phrase.form == "BOTH" and is_pair(phrase.bricks()):
        return Total(Amount("exactly", 2), phrase.bricks())
    bricks = phrase.bricks(*["AND"] * (phrase.form == "NO"))
    if (phrase.form == "THE" and bricks == GREY) or phrase.is_bare_color:
        return Total(SOME, bricks)
    if phrase.form == "EVERY NUMBER":
        return Total(Amount("exactly", whole_number(phrase.opening[1])), bricks)
    if (phrase.form == "EVERY" or (phrase.form == "THE" and phrase.plural)) and bricks == Bricks(bricks.colors):
        return _all_used(bricks)
    return Total(number_of(phrase), bricks)


_MEANINGS: dict[str, Callable[[Node], Condition]] = {
    "count": counts.count,
    "denied_count": counts.denied_count,
    "sole_count": counts.sole_count,
    "caption": _total,
    "total": _total,
    "comparison": _comparison,
    "comparison_within": _comparison_within,
    "tower": _tower,
}
