"""When a condition holds for a tower, why, and which bricks meet or break it."""

import operator
from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any

import msgspec

from turmbau.base.language import listing, tr
from turmbau.base.message import Message, Text, joined, say
from turmbau.base.tolerances import ROUNDING_MM
from turmbau.cards.conditions import (
    NO,
    SOME,
    AllOf,
    Amount,
    AnyOf,
    Bricks,
    Compare,
    Condition,
    Count,
    Height,
    Not,
    OneTower,
    PerColor,
    Symmetric,
    Total,
    from_layer,
    least_layer,
)
from turmbau.cards.examining import TIE_MM, Finding, examiner, ids_of, select
from turmbau.cards.reasons import counted, said_of, wanted
from turmbau.geometry.facts import Facts, PieceFacts

COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    "more": operator.gt,
    "fewer": operator.lt,
    "as_many": operator.eq,
    "at_least_as_many": operator.ge,
    "at_most_as_many": operator.le,
}
_MOST_FACTS = 3


class Verdict(msgspec.Struct, frozen=True):
    holds: bool
    reason: Text = msgspec.field(name="why")
    meeting: tuple[str, ...] = ()
    """The ids of the bricks that do what the condition asks."""
    breaking: tuple[str, ...] = ()
    """The ids of the bricks that stand in its way; empty when it holds."""

    @property
    def why(self) -> str:
        return str(self.reason)


def evaluate(condition: Condition, facts: Facts) -> Verdict:
    facts = facts.of_bricks
    match condition:
        case Count():
            return _count(condition, facts)
        case Total(amount, bricks) if least_layer(bricks) > 2 and amount in (SOME, NO):
            layers = next(layer for layer in range(len(facts.pieces) + 1) if not select(from_layer(layer + 1), facts))
            return _tally(amount, select(bricks, facts), [], say("layers in the tower: {count}", count=layers))
        case Total(amount, bricks):
            found = select(bricks, facts)
            return _tally(
                amount,
                found,
                [],
                say("{bricks}; it needs {amount}", bricks=counted(bricks, found), amount=wanted(amount)),
            )
        case Compare(left, relation, right, times):
            lefts, rights = select(left, facts), select(right, facts)
            holds = COMPARISONS[relation](len(lefts), times * len(rights))
            return _whole(
                holds,
                say("{left}, against {right}", left=counted(left, lefts), right=counted(right, rights, "accusative")),
                lefts + rights,
            )
        case PerColor():
            return _per_color(condition, facts)
        case Height():
            top = [brick for brick in facts.pieces.values() if brick.topmost]
            why = tr("the tower is {mm:.1f} mm high", mm=facts.height_mm)
            return _whole(bool(height_meets(condition, facts.height_mm, *facts.brick_mm)), why, top)
        case Symmetric():
            why = (
                tr("a vertical mirror maps the bricks onto each other")
                if facts.symmetric
                else tr("no vertical mirror maps the bricks onto each other")
            )
            return _whole(facts.symmetric, why, facts.pieces.values())
        case OneTower():
            why = tr("the bricks form one tower") if facts.connected else tr("the bricks do not form one tower")
            return _whole(facts.connected, why, facts.pieces.values())
        case Not(part):
            verdict = evaluate(part, facts)
            return Verdict(
                not verdict.holds, verdict.reason, verdict.breaking, verdict.meeting if verdict.holds else ()
            )
        case AllOf(parts) | AnyOf(parts):
            verdicts = [evaluate(part, facts) for part in parts]
            holds = (all if isinstance(condition, AllOf) else any)(verdict.holds for verdict in verdicts)
            deciding = [verdict for verdict in verdicts if verdict.holds == holds]
            return Verdict(
                holds,
                joined((verdict.reason for verdict in deciding), "; "),
                tuple(sorted({id for verdict in deciding for id in verdict.meeting})),
                tuple(sorted({id for verdict in deciding for id in verdict.breaking})),
            )


def height_meets(condition: Height, height_mm: Any, brick_width_mm: Any, brick_length_mm: Any) -> Any:
    """Takes one tower's measures, or arrays of them."""
    excess = height_mm - condition.mm(brick_width_mm, brick_length_mm)
    return {
        "at_least": excess >= -TIE_MM,
        "at_most": excess <= TIE_MM,
        "exactly": abs(excess) <= TIE_MM,
        "over": excess > ROUNDING_MM,
        "under": excess < -ROUNDING_MM,
    }[condition.bound]


def examine_all(condition: Count, facts: Facts) -> dict[str, Finding]:
    """For each brick that is counted."""
    examine = examiner(condition.trait, facts)
    return {brick.id: examine(brick) for brick in select(condition.bricks, facts)}


def by_color(condition: PerColor, facts: Facts) -> dict[str, tuple[bool, list[PieceFacts]]]:
    """For each colour in the tower: whether it has the right number of the bricks, and those that it has."""
    chosen = select(condition.bricks, facts)
    colors = Counter(str(brick.color) for brick in select(Bricks(), facts) if brick.color not in condition.excepted)
    found = {color: [brick for brick in chosen if brick.color == color] for color in colors}
    return {color: (condition.amount.allows(len(found[color]), count), found[color]) for color, count in colors.items()}


def _per_color(condition: PerColor, facts: Facts) -> Verdict:
    colors = by_color(condition, facts)
    holds = condition.colors.allows(sum(has for has, _ in colors.values()), len(colors))
    chosen = select(condition.bricks, facts)
    counts = listing([f"{len(found)} {tr(color)}" for color, (_, found) in colors.items()])
    why = counted(condition.bricks, chosen)
    why = say("{bricks}; by colour: {counts}", bricks=why, counts=counts) if counts else why
    if holds or condition.colors.kind in ("at_most", "exactly"):
        return _whole(holds, why, chosen)
    lacking = {color for color, (has, _) in colors.items() if not has}
    wrong = [brick for brick in select(Bricks(), facts) if brick.color in lacking]
    return Verdict(False, why, ids_of(brick for brick in chosen if brick not in wrong), ids_of(wrong))


def _count(condition: Count, facts: Facts) -> Verdict:
    subjects, examined = select(condition.bricks, facts), examine_all(condition, facts)
    having = [brick for brick in subjects if examined[brick.id][0] != condition.negated]
    lacking = [brick for brick in subjects if examined[brick.id][0] == condition.negated]
    verdict = _tally(condition.amount, having, lacking, "")

    by_fact: dict[Message, list[PieceFacts]] = {}
    for id in verdict.breaking or verdict.meeting or examined:
        by_fact.setdefault(examined[id][1], []).append(facts.pieces[id])
    told: list[Text] = [said_of(bricks, fact) for fact, bricks in list(by_fact.items())[:_MOST_FACTS]]
    told += [tr("and so on")] * (len(by_fact) > _MOST_FACTS)
    if not subjects:
        told = [say("there is {bricks}", bricks=counted(condition.bricks, [], "accusative"))]
    elif condition.amount.kind == "both" and len(subjects) != 2:
        told = [
            say(
                "“both” needs two, but the tower has {bricks}",
                bricks=counted(condition.bricks, subjects, "accusative"),
            )
        ]
    elif condition.amount.number > 1 or (condition.amount.number == 1 and condition.amount.kind != "at_least"):
        told.append(tr("that makes {count}, and it needs {amount}", count=len(having), amount=wanted(condition.amount)))
    return Verdict(verdict.holds, joined(told, "; "), verdict.meeting, verdict.breaking)


def _tally(amount: Amount, having: list[PieceFacts], lacking: list[PieceFacts], why: Text) -> Verdict:
    if amount.allows(len(having), len(having) + len(lacking)):
        return Verdict(True, why, ids_of(having or lacking))
    if amount.kind in ("at_most", "exactly") and len(having) > amount.number:
        return Verdict(False, why, (), ids_of(having))
    return Verdict(False, why, ids_of(having), ids_of(lacking))


def _whole(holds: bool, why: Text, bricks: Iterable[PieceFacts]) -> Verdict:
    ids = ids_of(bricks)
    return Verdict(holds, why, ids if holds else (), () if holds else ids)
