"""When a condition holds for a tower, why, and which bricks meet or break it."""

import operator
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from turmbau.base.language import listing, marked, tr
from turmbau.base.tolerances import ROUNDING_MM, TOPMOST_MM
from turmbau.cards.conditions import (
    AllOf,
    Amount,
    AnyOf,
    Bricks,
    Bridges,
    Compare,
    Condition,
    Count,
    HasAll,
    HasAny,
    Height,
    Is,
    Lacks,
    Not,
    OneTower,
    PerColor,
    Related,
    Relation,
    Symmetric,
    Total,
    TouchesColors,
    TouchesOwnColor,
    Trait,
)
from turmbau.cards.reasons import Case, census, names, said_of, wanted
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
    "rests_on": marked("rests on {what}"),
    "carries": marked("carries {what}"),
    "level": marked("is as high as {what}"),
    "same_color": marked("has the same colour as {what}"),
    "higher": marked("is higher than {what}"),
    "lower": marked("is lower than {what}"),
}
_CASES: dict[str, Case] = {"touches": "accusative", "carries": "accusative", "rests_on": "dative"}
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
                tr("{left}, against {right}", left=_census(left, lefts), right=_census(right, rights, "accusative")),
                lefts + rights,
            )
        case PerColor():
            return _per_color(condition, facts)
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
    chosen = [brick for _, brick in sorted(facts.pieces.items()) if _is(brick, bricks)]
    if not bricks.that:
        return chosen
    examine = _examiner(bricks.that, facts)
    return [brick for brick in chosen if examine(brick)[0]]


def has_relation(brick: PieceFacts, relation: Relation, other: PieceFacts, facts: Facts) -> bool:
    match relation:
        case "touches":
            return other.id in brick.touches
        case "rests_on":
            return other.id in facts.supports[brick.id]
        case "carries":
            return brick.id in facts.supports[other.id]
        case "same_color":
            return brick.color == other.color
    excess = brick.top_mm - other.top_mm
    return {"higher": excess > TIE_MM, "lower": excess < -TIE_MM, "level": abs(excess) <= TIE_MM}[relation]


_Finding = tuple[bool, str]
"""Whether a brick has a trait, and the fact about it that decides."""


def _examiner(trait: Trait, facts: Facts) -> Callable[[PieceFacts], _Finding]:
    """What does not depend on the brick is worked out once."""
    match trait:
        case Lacks(lacked):
            examine = _examiner(lacked, facts)
            return lambda brick: (not (found := examine(brick))[0], found[1])
        case HasAll(traits) | HasAny(traits):
            examiners = [_examiner(each, facts) for each in traits]
            return lambda brick: _combined(
                all if isinstance(trait, HasAll) else any, [each(brick) for each in examiners]
            )
    chosen = select(trait.bricks if isinstance(trait, Is | Related | Bridges) else Bricks(), facts)
    if isinstance(trait, Is):
        return lambda brick: (brick in chosen, _described(brick, trait.bricks))
    return lambda brick: _towards(brick, trait, [other for other in chosen if other is not brick], facts)


def _combined(join: Callable[[Iterable[bool]], bool], findings: list[_Finding]) -> _Finding:
    has = join(each for each, _ in findings)
    return has, listing(list(dict.fromkeys(fact for each, fact in findings if each == has)))


def _described(brick: PieceFacts, bricks: Bricks) -> str:
    said = [tr("is {what}", what=tr(str(brick.color)))] if bricks.colors else []
    said += [tr("is {what}", what=tr(brick.orientation))] if bricks.orientations else []
    if bricks.level == "bottom":
        said.append(tr("touches the floor") if brick.on_floor else tr("is off the floor"))
    elif bricks.level:
        said.append(tr("is topmost") if brick.topmost else tr("is not topmost"))
    return listing(said) or tr("is in the tower")


def _towards(
    brick: PieceFacts,
    trait: Related | TouchesOwnColor | TouchesColors | Bridges,
    others: list[PieceFacts],
    facts: Facts,
) -> _Finding:
    relation = trait.relation if isinstance(trait, Related) else "rests_on" if isinstance(trait, Bridges) else trait.how
    found = [other for other in others if has_relation(brick, relation, other, facts)]
    case = _CASES.get(relation, "nominative")
    match trait:
        case Related(_, amount, bricks):
            has, what = amount.allows(len(found), len(others)), _census(bricks, found, case)
        case TouchesOwnColor():
            found = [other for other in found if other.color == brick.color]
            has, what = (
                bool(found),
                names(_ids(found)) or tr("{none} of its own colour", none=_census(Bricks(), [], case)),
            )
        case TouchesColors(amount, _, besides_own):
            in_tower = {other.color for other in others if not (besides_own and other.color == brick.color)}
            colors = sorted(tr(str(color)) for color in in_tower & {other.color for other in found})
            has, what = amount.allows(len(colors), len(in_tower)), listing(colors) or _census(Bricks(), [], case)
            what = tr("no other colour") if besides_own and not colors else what
        case Bridges(bricks):
            has = any(one.id not in other.touches for one, other in combinations(found, 2))
            what = _census(bricks, found, case)
            if len(found) > 1:
                what = tr("{bricks} with a gap", bricks=what) if has else tr("{bricks} with no gap", bricks=what)
    return has, tr(_RELATIONS[relation], what=what)


def examine_all(condition: Count, facts: Facts) -> dict[str, _Finding]:
    """For each brick that is counted."""
    examine = _examiner(condition.trait, facts)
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
    why = _census(condition.bricks, chosen)
    why = tr("{bricks}; by colour: {counts}", bricks=why, counts=counts) if counts else why
    if holds or condition.colors.kind in ("at_most", "exactly"):
        return _whole(holds, why, chosen)
    lacking = {color for color, (has, _) in colors.items() if not has}
    wrong = [brick for brick in select(Bricks(), facts) if brick.color in lacking]
    return Verdict(False, why, _ids(brick for brick in chosen if brick not in wrong), _ids(wrong))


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
        told = [tr("there is {bricks}", bricks=_census(condition.bricks, [], "accusative"))]
    elif condition.amount.kind == "both" and len(subjects) != 2:
        told = [
            tr(
                "“both” needs two, but the tower has {bricks}",
                bricks=_census(condition.bricks, subjects, "accusative"),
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


def _census(bricks: Bricks, found: Iterable[PieceFacts], case: Case = "nominative") -> str:
    return census(bricks, _ids(found), case)
