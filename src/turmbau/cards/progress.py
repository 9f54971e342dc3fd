"""How a card stands, in one short line that names no brick: "1 of 2 tilted"."""

from turmbau.base.language import marked, tr
from turmbau.cards.conditions import BOTH, BRIDGES, CONTACTS, EVERY, SOME, Amount, Bricks, Condition, Height
from turmbau.cards.examining import Tower
from turmbau.cards.formulas import SAME_COLOR, And, Compare, Count, Fact, Formula, Not, Or, Selection, Spans, lower
from turmbau.geometry.facts import Facts

_LEVELS = {"bottom": marked("on the floor"), "topmost": marked("on top")}
_RELATIONS = {
    "touches": marked("touching"),
    "rests_on": marked("resting on one"),
    "carries": marked("carrying one"),
    "higher": marked("higher"),
    "lower": marked("lower"),
    "level": marked("equally high"),
    "same_color": marked("of the same colour"),
}


def progress_line(condition: Condition, facts: Facts) -> str:
    return _line(lower(condition), Tower(facts))


def _line(formula: Formula, tower: Tower) -> str:
    holds, facts = tower.holds(formula), tower.facts
    match formula:
        case Count(amount):
            count, out_of = tower.numbers(formula)
            return _nearest_brick(formula, tower) or _tally(count, amount, out_of, _what_counts(formula))
        case Compare(left, _, right):
            return ", ".join(f"{len(tower.select(side))} {_kind(side.called)}" for side in (left, right))
        case Height(_, _, "vertical" | "horizontal") if not facts.pieces:
            return tr("none built yet")
        case Height():
            return tr("{mm:.0f} mm high, against {wanted:.0f}", mm=facts.height_mm, wanted=formula.mm(*facts.brick_mm))
        case Fact("symmetric"):
            return tr("symmetric") if holds else tr("not symmetric")
        case And(parts) | Or(parts) if parts:
            return _line(next(part for part in parts if tower.holds(part) == holds), tower)
    return tr("met") if holds else tr("not met")


def _kind(bricks: Bricks) -> str:
    if bricks.that:
        return tr("as a bridge") if bricks == BRIDGES else tr("like this")
    groups = (bricks.orientations, bricks.colors, [_LEVELS[bricks.level]] if bricks.level else [])
    return " ".join(tr(" or ").join(map(tr, group)) for group in groups if group) or tr("in the tower")


def _what_counts(count: Count) -> str:
    if count.per_color:
        return tr("of the colours")
    match count.having or count.among:
        case Selection(_, called):
            return _kind(called)
        case Count(amount, _, Fact(relation), None) if relation not in CONTACTS or amount == SOME:
            return tr(_RELATIONS[relation])
        case Spans():
            return tr("as a bridge")
    return tr("like this")


def _nearest_brick(count: Count, tower: Tower) -> str | None:
    """Where one brick must touch a number of things: how the brick that comes nearest does."""
    touched, subjects = count.having, tower.select(count.among)
    one_will_do = count.amount == SOME or (count.amount == EVERY and len(subjects) == 1)
    if not (subjects and one_will_do and isinstance(touched, Count) and touched.having == Fact("touches")):
        return None
    amount, goal = touched.amount, 2 if touched.amount == BOTH else touched.amount.number
    if touched.per_color:
        what, is_a_number = tr("colours touched"), amount.number > 0 and Not(SAME_COLOR) not in touched.among.parts
    else:
        what, is_a_number = tr("touched"), goal > 0 and amount != SOME
    if not is_a_number:
        return None
    numbers = [tower.numbers(touched, brick)[0] for brick in subjects]
    nearest = min(numbers, key=lambda number: (not amount.allows(number, number), abs(number - goal)))
    return _tally(nearest, amount, nearest, what)


def _tally(count: int, amount: Amount, out_of: int, what: str) -> str:
    needed = {"every": out_of, "both": 2}.get(amount.kind, amount.number)
    if amount.kind == "every" and not out_of:
        return tr("none built yet")
    if amount.kind == "exactly" and not needed:
        told = marked("{count} {what}, none allowed") if count else marked("none {what}")
    elif amount.kind == "at_most" or (amount.kind != "at_least" and count > needed):
        told = marked("{count} {what}, {most} allowed")
    else:
        told = marked("{count} {what}, {needed} needed") if count > needed else marked("{count} of {needed} {what}")
    return tr(told, count=count, what=what, needed=needed, most=needed)
