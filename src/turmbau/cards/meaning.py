"""When a condition holds for a tower, why, and which bricks meet or break it."""

import operator
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from turmbau.base.language import listing, marked, tr
from turmbau.base.tolerances import ROUNDING_MM, TOPMOST_MM
from turmbau.cards.conditions import (
    AllOf,
    Amount,
    AnyOf,
    Bricks,
    Compare,
    Condition,
    Count,
    Height,
    Is,
    Not,
    OneTower,
    Related,
    Symmetric,
    Total,
    TouchesColors,
    TouchesOwnColor,
    Trait,
)
from turmbau.cards.reasons import census, names, said_of, wanted
from turmbau.geometry.facts import Facts, PieceFacts

COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    "more": operator.gt,
    "fewer": operator.lt,
    "as_many": operator.eq,
    "at_least_as_many": operator.ge,
    "at_most_as_many": operator.le,
}
TIE_MM = TOPMOST_MM + ROUNDING_MM
_RELATIONS = {
    "touches": marked("touches {what}"),
    "higher": marked("is higher than {what}"),
    "lower": marked("is lower than {what}"),
}
_MOST_FACTS = 3


@dataclass(frozen=True)
class Verdict:
    holds: bool
    why: str
    meeting: tuple[str, ...] = ()
    """The ids of the bricks that do what the condition asks."""
    breaking: tuple[str, ...] = ()
    """The ids of the bricks that stand in its way; empty when it holds."""


def evaluate(condition: Condition, facts: Facts) -> Verdict:
    facts = facts.of_bricks
    match condition:
        case Count():
            return _count(condition, facts)
        case Total(amount, bricks):
            found = select(bricks, facts)
            return _tally(
                amount,
                found,
                [],
                tr("{bricks}; it needs {amount}", bricks=_census(bricks, found), amount=wanted(amount)),
            )
        case Compare(left, relation, right):
            lefts, rights = select(left, facts), select(right, facts)
            holds = COMPARISONS[relation](len(lefts), len(rights))
            return _whole(
                holds,
                tr("{left}, against {right}", left=_census(left, lefts), right=_census(right, rights, as_object=True)),
                lefts + rights,
            )
        case Height():
            top = [brick for brick in facts.pieces.values() if brick.topmost]
            why = tr("the tower is {mm:.1f} mm high", mm=facts.height_mm)
            return _whole(bool(height_meets(condition, facts.height_mm)), why, top)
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
            return Verdict(not verdict.holds, verdict.why, verdict.breaking, verdict.meeting if verdict.holds else ())
        case AllOf(parts) | AnyOf(parts):
            verdicts = [evaluate(part, facts) for part in parts]
            holds = (all if isinstance(condition, AllOf) else any)(verdict.holds for verdict in verdicts)
            deciding = [verdict for verdict in verdicts if verdict.holds == holds]
            return Verdict(
                holds,
                "; ".join(verdict.why for verdict in deciding),
                tuple(sorted({id for verdict in deciding for id in verdict.meeting})),
                tuple(sorted({id for verdict in deciding for id in verdict.breaking})),
            )


def height_meets(condition: Height, height_mm: Any) -> Any:
    """Takes one height or an array of them."""
    excess = height_mm - condition.mm
    return {
        "at_least": excess >= -TIE_MM,
        "at_most": excess <= TIE_MM,
        "exactly": abs(excess) <= TIE_MM,
        "over": excess > ROUNDING_MM,
        "under": excess < -ROUNDING_MM,
    }[condition.bound]


def _is(brick: PieceFacts, bricks: Bricks) -> bool:
    return (
        (not bricks.colors or brick.color in bricks.colors)
        and (not bricks.orientations or brick.orientation in bricks.orientations)
        and {None: True, "bottom": brick.on_floor, "topmost": brick.topmost}[bricks.level]
    )


def select(bricks: Bricks, facts: Facts) -> list[PieceFacts]:
    return [brick for _, brick in sorted(facts.pieces.items()) if _is(brick, bricks)]


def _examine(brick: PieceFacts, trait: Trait, facts: Facts, related: list[PieceFacts]) -> tuple[bool, str]:
    """Whether the brick has the trait, and the fact about it that decides. A relation is to those `related`."""
    neighbours = [facts.pieces[id] for id in brick.touches]
    match trait:
        case Is(bricks):
            said = [tr("is {what}", what=tr(str(brick.color)))] if bricks.colors else []
            said += [tr("is {what}", what=tr(brick.orientation))] if bricks.orientations else []
            if bricks.level == "bottom":
                said.append(tr("touches the floor") if brick.on_floor else tr("is off the floor"))
            elif bricks.level:
                said.append(tr("is topmost") if brick.topmost else tr("is not topmost"))
            return _is(brick, bricks), listing(said) or tr("is in the tower")
        case Related(relation, amount, bricks):
            others = [other for other in related if other is not brick]
            if relation == "touches":
                found = [other for other in others if other.id in brick.touches]
            else:
                sign = 1 if relation == "higher" else -1
                found = [other for other in others if sign * (brick.top_mm - other.top_mm) > TIE_MM]
            return amount.allows(len(found), len(others)), tr(
                _RELATIONS[relation], what=_census(bricks, found, relation == "touches")
            )
        case TouchesOwnColor():
            found = [other for other in neighbours if other.color == brick.color]
            return bool(found), tr("touches {what}", what=names(_ids(found)) or tr("no brick of its own colour"))
        case TouchesColors(amount):
            colors = sorted({tr(str(other.color)) for other in neighbours})
            in_tower = {other.color for other in facts.pieces.values() if other is not brick}
            return amount.allows(len(colors), len(in_tower)), tr(
                "touches {what}", what=listing(colors) or _census(Bricks(), [], True)
            )


def examine_all(condition: Count, facts: Facts) -> dict[str, tuple[bool, str]]:
    """For each brick that is counted: whether it has the trait, and the fact that decides."""
    related = select(condition.trait.bricks, facts) if isinstance(condition.trait, Related) else []
    return {brick.id: _examine(brick, condition.trait, facts, related) for brick in select(condition.bricks, facts)}


def _count(condition: Count, facts: Facts) -> Verdict:
    subjects, examined = select(condition.bricks, facts), examine_all(condition, facts)
    having = [brick for brick in subjects if examined[brick.id][0] != condition.negated]
    lacking = [brick for brick in subjects if examined[brick.id][0] == condition.negated]
    verdict = _tally(condition.amount, having, lacking, "")

    by_fact: dict[str, list[str]] = {}
    for id in verdict.breaking or verdict.meeting or examined:
        by_fact.setdefault(examined[id][1], []).append(id)
    told = [said_of(ids, fact) for fact, ids in list(by_fact.items())[:_MOST_FACTS]]
    told += [tr("and so on")] * (len(by_fact) > _MOST_FACTS)
    if not subjects:
        told = [tr("there is {bricks}", bricks=_census(condition.bricks, [], as_object=True))]
    elif condition.amount.kind == "both" and len(subjects) != 2:
        told = [
            tr(
                "“both” needs two, but the tower has {bricks}",
                bricks=_census(condition.bricks, subjects, as_object=True),
            )
        ]
    elif condition.amount.number > 1 or (condition.amount.number == 1 and condition.amount.kind != "at_least"):
        told.append(tr("that makes {count}, and it needs {amount}", count=len(having), amount=wanted(condition.amount)))
    return Verdict(verdict.holds, "; ".join(told), verdict.meeting, verdict.breaking)


def _tally(amount: Amount, having: list[PieceFacts], lacking: list[PieceFacts], why: str) -> Verdict:
    if amount.allows(len(having), len(having) + len(lacking)):
        return Verdict(True, why, _ids(having or lacking))
    if amount.kind in ("at_most", "exactly") and len(having) > amount.number:
        return Verdict(False, why, (), _ids(having))
    return Verdict(False, why, _ids(having), _ids(lacking))


def _whole(holds: bool, why: str, bricks: Iterable[PieceFacts]) -> Verdict:
    ids = _ids(bricks)
    return Verdict(holds, why, ids if holds else (), () if holds else ids)


def _ids(bricks: Iterable[PieceFacts]) -> tuple[str, ...]:
    return tuple(sorted({brick.id for brick in bricks}))


def _census(bricks: Bricks, found: Iterable[PieceFacts], as_object: bool = False) -> str:
    return census(bricks, _ids(found), as_object)
