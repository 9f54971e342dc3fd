"""Which bricks of a tower a description fits, and whether one brick has a trait."""

from collections.abc import Callable, Iterable
from itertools import combinations

from msgspec.structs import replace

from turmbau.base.language import listing, marked, tr
from turmbau.base.message import Message, Pieces, Text, joined, named, say
from turmbau.base.tolerances import ROUNDING_MM, TOPMOST_MM
from turmbau.cards.conditions import (
    NO,
    Bricks,
    Bridges,
    HasAll,
    HasAny,
    Is,
    Lacks,
    Related,
    Relation,
    TouchesColors,
    TouchesOwnColor,
    Trait,
)
from turmbau.cards.reasons import Case, counted
from turmbau.geometry.facts import Facts, PieceFacts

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
    examine = examiner(bricks.that, facts)
    return [brick for brick in chosen if examine(brick)[0]]


def _has_relation(brick: PieceFacts, relation: Relation, other: PieceFacts, facts: Facts) -> bool:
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


Finding = tuple[bool, Message]
"""Whether a brick has a trait, and the fact about it that decides."""


def examiner(trait: Trait, facts: Facts) -> Callable[[PieceFacts], Finding]:
    """What does not depend on the brick is worked out once."""
    match trait:
        case Lacks(lacked):
            examine = examiner(lacked, facts)
            return lambda brick: (not (found := examine(brick))[0], found[1])
        case HasAll(traits) | HasAny(traits):
            examiners = [examiner(each, facts) for each in traits]
            return lambda brick: _combined(
                all if isinstance(trait, HasAll) else any, [each(brick) for each in examiners]
            )
    chosen = select(trait.bricks if isinstance(trait, Is | Related | Bridges) else Bricks(), facts)
    if isinstance(trait, Is):
        return lambda brick: (brick in chosen, _described(brick, trait.bricks))
    return lambda brick: _towards(brick, trait, [other for other in chosen if other is not brick], facts)


def _combined(join: Callable[[Iterable[bool]], bool], findings: list[Finding]) -> Finding:
    has = join(each for each, _ in findings)
    return has, joined(dict.fromkeys(fact for each, fact in findings if each == has))


def _described(brick: PieceFacts, bricks: Bricks) -> Message:
    said = [say("is {what}", what=tr(str(brick.color)))] if bricks.colors else []
    said += [say("is {what}", what=tr(brick.orientation))] if bricks.orientations else []
    if bricks.level == "bottom":
        said.append(say("touches the floor") if brick.on_floor else say("is off the floor"))
    elif bricks.level:
        said.append(say("is topmost") if brick.topmost else say("is not topmost"))
    return joined(said) if said else say("is in the tower")


def _towards(
    brick: PieceFacts,
    trait: Related | TouchesOwnColor | TouchesColors | Bridges,
    others: list[PieceFacts],
    facts: Facts,
) -> Finding:
    relation = trait.relation if isinstance(trait, Related) else "rests_on" if isinstance(trait, Bridges) else trait.how
    found = [other for other in others if _has_relation(brick, relation, other, facts)]
    case = _CASES.get(relation, "nominative")
    what: Text | Pieces
    match trait:
        case Related(_, amount, bricks):
            has = amount.allows(len(found), len(others))
            if found and amount == NO:  # "only yellow" forbids four colours: name those that offend
                offending = {other.color for other in found}
                bricks = replace(bricks, colors=tuple(color for color in bricks.colors if color in offending))
            what = counted(bricks, found, case)
        case TouchesOwnColor():
            found = [other for other in found if other.color == brick.color]
            has = bool(found)
            what = named(*found) if has else say("{none} of its own colour", none=counted(Bricks(), [], case))
        case TouchesColors(amount, _, besides_own):
            in_tower = {other.color for other in others if not (besides_own and other.color == brick.color)}
            colors = sorted(tr(str(color)) for color in in_tower & {other.color for other in found})
            has, what = amount.allows(len(colors), len(in_tower)), listing(colors) or counted(Bricks(), [], case)
            what = tr("no other colour") if besides_own and not colors else what
        case Bridges(bricks):
            has = any(one.id not in other.touches for one, other in combinations(found, 2))
            what = counted(bricks, found, case)
            if len(found) > 1:
                what = say("{bricks} with a gap", bricks=what) if has else say("{bricks} with no gap", bricks=what)
    return has, say(_RELATIONS[relation], what=what)


def ids_of(bricks: Iterable[PieceFacts]) -> tuple[str, ...]:
    return tuple(sorted({brick.id for brick in bricks}))
