"""How a card stands, in one short line that names no brick: "1 of 2 tilted"."""

from turmbau.base.language import marked, tr
from turmbau.cards.conditions import (
    BOTH,
    CONTACTS,
    EVERY,
    SOME,
    AllOf,
    Amount,
    AnyOf,
    Bricks,
    Bridges,
    Compare,
    Condition,
    Count,
    Height,
    Is,
    PerColor,
    Related,
    Symmetric,
    Total,
    TouchesColors,
    TouchesOwnColor,
)
from turmbau.cards.examining import select
from turmbau.cards.meaning import by_color, evaluate, examine_all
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
    facts = facts.of_bricks
    match condition:
        case Count():
            return _nearest_brick(condition, facts) or _counted(condition, facts)
        case Total(amount, bricks):
            count = len(select(bricks, facts))
            return _tally(count, amount, count, _kind(bricks))
        case Compare(left, _, right):
            return ", ".join(f"{len(select(side, facts))} {_kind(side)}" for side in (left, right))
        case PerColor(colors):
            enough = [has for has, _ in by_color(condition, facts).values()]
            return _tally(sum(enough), colors, len(enough), tr("of the colours"))
        case Height(_, _, "vertical" | "horizontal") if not facts.pieces:
            return tr("none built yet")
        case Height():
            return tr(
                "{mm:.0f} mm high, against {wanted:.0f}", mm=facts.height_mm, wanted=condition.mm(*facts.brick_mm)
            )
        case Symmetric():
            return tr("symmetric") if facts.symmetric else tr("not symmetric")
        case AllOf(parts) | AnyOf(parts) if parts:
            holds = evaluate(condition, facts).holds
            return progress_line(next(part for part in parts if evaluate(part, facts).holds == holds), facts)
    return tr("met") if evaluate(condition, facts).holds else tr("not met")


def _kind(bricks: Bricks) -> str:
    if bricks.that:
        return tr("as a bridge") if bricks == Bricks(that=Bridges()) else tr("like this")
    groups = (bricks.orientations, bricks.colors, [_LEVELS[bricks.level]] if bricks.level else [])
    return " ".join(tr(" or ").join(map(tr, group)) for group in groups if group) or tr("in the tower")


def _counted(condition: Count, facts: Facts) -> str:
    has_trait = [has for has, _ in examine_all(condition, facts).values()]
    match condition.trait:
        case Is(bricks) if not condition.negated:
            what = _kind(bricks)
        case Related(relation, amount) if not condition.negated and (relation not in CONTACTS or amount == SOME):
            what = tr(_RELATIONS[relation])
        case TouchesOwnColor(how) if not condition.negated:
            what = tr(_RELATIONS[how])
        case Bridges() if not condition.negated:
            what = tr("as a bridge")
        case _:
            what = tr("like this")
    return _tally(has_trait.count(not condition.negated), condition.amount, len(has_trait), what)


def _nearest_brick(condition: Count, facts: Facts) -> str | None:
    """Where one brick must touch a number of things: how the brick that comes nearest does."""
    trait, subjects = condition.trait, select(condition.bricks, facts)
    one_will_do = condition.amount == SOME or (condition.amount == EVERY and len(subjects) == 1)
    if condition.negated or not subjects or not one_will_do:
        return None
    match trait:
        case Related("touches", amount, bricks) if amount == BOTH or (amount.number and amount != SOME):
            wanted, what = {brick.id for brick in select(bricks, facts)}, tr("touched")
            counts = [len(wanted.intersection(brick.touches)) for brick in subjects]
        case TouchesColors(amount, "touches", False) if amount.number:
            what = tr("colours touched")
            counts = [len({facts.pieces[id].color for id in brick.touches}) for brick in subjects]
        case _:
            return None
    goal = 2 if amount == BOTH else amount.number
    nearest = min(counts, key=lambda count: (not amount.allows(count, count), abs(count - goal)))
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
