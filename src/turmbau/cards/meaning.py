"""Whether a condition holds for a tower, why, and which bricks meet or break it."""

from collections import Counter
from collections.abc import Iterable

import msgspec

from turmbau.base.language import listing, marked, tr
from turmbau.base.message import Message, Text, joined, say
from turmbau.cards.conditions import NO, SOME, Amount, Condition, Height, least_layer
from turmbau.cards.examining import Tower
from turmbau.cards.formulas import And, Compare, Count, Fact, Formula, Not, Or, Selection, lower
from turmbau.cards.reasons import counted, deciding_fact, said_of, wanted
from turmbau.geometry.facts import Facts, PieceFacts

_MOST_FACTS = 3
_MOST_EXPLAINED = 100  # bricks; the fact about each may speak of all the others
_OF_THE_TOWER = {
    ("symmetric", True): marked("a vertical mirror maps the bricks onto each other"),
    ("symmetric", False): marked("no vertical mirror maps the bricks onto each other"),
    ("connected", True): marked("the bricks form one tower"),
    ("connected", False): marked("the bricks do not form one tower"),
}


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
    return _verdict(lower(condition), Tower(facts))


def meets(condition: Condition, facts: Facts) -> bool:
    """Several times as quick as `evaluate`, for it finds no words."""
    return Tower(facts).holds(lower(condition))


def _verdict(formula: Formula, tower: Tower) -> Verdict:
    holds = tower.holds(formula)
    match formula:
        case Count(amount, among, having, per_color):
            if per_color and isinstance(having, Selection):
                return _of_colors(formula, per_color, having, tower)
            if having:
                return _of_bricks(formula, having, tower)
            return _blaming(holds, _total(amount, among, tower), amount, tower.select(among), [])
        case Compare(left, _, right):
            lefts, rights = tower.select(left), tower.select(right)
            sides = {"left": counted(left.called, lefts), "right": counted(right.called, rights, "accusative")}
            return _alike(holds, say("{left}, against {right}", **sides), lefts + rights)
        case Height():
            why = tr("the tower is {mm:.1f} mm high", mm=tower.facts.height_mm)
            return _alike(holds, why, tower.select(Fact("topmost")))
        case Fact(name):
            return _alike(holds, tr(_OF_THE_TOWER[name, holds]), tower.bricks)
        case Not(part):
            opposite = _verdict(part, tower)
            return Verdict(holds, opposite.reason, opposite.breaking, () if holds else opposite.meeting)
        case And(parts) | Or(parts):
            deciding = [_verdict(part, tower) for part in parts if tower.holds(part) == holds]
            return Verdict(
                holds,
                joined((verdict.reason for verdict in deciding), "; "),
                tuple(sorted({id for verdict in deciding for id in verdict.meeting})),
                tuple(sorted({id for verdict in deciding for id in verdict.breaking})),
            )
    raise TypeError(f"{formula} does not speak of a tower")


def _total(amount: Amount, among: Selection, tower: Tower) -> Message:
    if least_layer(among.called) > 2 and amount in (SOME, NO):
        return say("layers in the tower: {count}", count=tower.layers())
    return say("{bricks}; it needs {amount}", bricks=counted(among.called, tower.select(among)), amount=wanted(amount))


def _of_colors(count: Count, per_color: Amount, chosen: Selection, tower: Tower) -> Verdict:
    holds, bricks = tower.holds(count), tower.select(chosen)
    in_tower = Counter(str(brick.color) for brick in tower.select(count.among))
    found = Counter(str(brick.color) for brick in bricks)
    why = counted(chosen.called, bricks)
    if in_tower:
        counts = listing([f"{found[color]} " + tr(color) for color in in_tower])
        why = say("{bricks}; by colour: {counts}", bricks=why, counts=counts)
    if holds or count.amount.kind in ("at_most", "exactly"):
        return _alike(holds, why, bricks)
    lacking = {color for color in in_tower if not per_color.allows(found[color], in_tower[color])}
    wrong = [brick for brick in tower.bricks if brick.color in lacking]
    return Verdict(False, why, _ids(brick for brick in bricks if brick.color not in lacking), _ids(wrong))


def _of_bricks(count: Count, trait: Formula, tower: Tower) -> Verdict:
    amount, subjects, having = count.amount, tower.select(count.among), tower.select(count.found)
    lacking = [brick for brick in subjects if not tower.holds(trait, brick)]
    verdict = _blaming(tower.holds(count), "", amount, having, lacking)
    told: list[Text]
    if not subjects:
        told = [say("there is {bricks}", bricks=counted(count.among.called, [], "accusative"))]
    elif amount.kind == "both" and len(subjects) != 2:
        present = counted(count.among.called, subjects, "accusative")
        told = [say("“both” needs two, but the tower has {bricks}", bricks=present)]
    else:
        by_fact: dict[Message, list[PieceFacts]] = {}
        deciding = verdict.breaking or verdict.meeting or _ids(subjects)
        for id in deciding[:_MOST_EXPLAINED]:
            brick = tower.facts.pieces[id]
            by_fact.setdefault(deciding_fact(trait, brick, tower), []).append(brick)
        told = [said_of(bricks, fact) for fact, bricks in list(by_fact.items())[:_MOST_FACTS]]
        if len(by_fact) > _MOST_FACTS or len(deciding) > _MOST_EXPLAINED:
            told.append(tr("and so on"))
        if amount.number and amount != SOME:
            told.append(tr("that makes {count}, and it needs {amount}", count=len(having), amount=wanted(amount)))
    return msgspec.structs.replace(verdict, reason=joined(told, "; "))


def _blaming(holds: bool, why: Text, amount: Amount, having: list[PieceFacts], lacking: list[PieceFacts]) -> Verdict:
    """Too many are the fault of those that count, and too few of those that do not."""
    if holds:
        return Verdict(True, why, _ids(having or lacking))
    if amount.kind in ("at_most", "exactly") and len(having) > amount.number:
        return Verdict(False, why, (), _ids(having))
    return Verdict(False, why, _ids(having), _ids(lacking))


def _alike(holds: bool, why: Text, bricks: Iterable[PieceFacts]) -> Verdict:
    """All these bricks meet it, or all break it."""
    return Verdict(True, why, _ids(bricks)) if holds else Verdict(False, why, (), _ids(bricks))


def _ids(bricks: Iterable[PieceFacts]) -> tuple[str, ...]:
    return tuple(sorted({brick.id for brick in bricks}))
