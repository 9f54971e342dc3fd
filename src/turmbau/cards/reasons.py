"""The phrases that a verdict's reason is made of, in the present language."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Literal

from msgspec.structs import replace

from turmbau.base.language import language, listing, marked, tr
from turmbau.base.message import Message, Pieces, Text, joined, named, reworded, say
from turmbau.cards.conditions import BRIDGES, NO, Amount, Bricks
from turmbau.cards.examining import Tower
from turmbau.cards.formulas import SAME_COLOR, And, Count, Fact, Formula, Not, Or, Selection, Spans
from turmbau.geometry.facts import PieceFacts

Case = Literal["nominative", "dative", "accusative"]
_CASES: dict[str, Case] = {"touches": "accusative", "carries": "accusative", "rests_on": "dative"}
_RELATIONS = {
    "touches": marked("touches {what}"),
    "rests_on": marked("rests on {what}"),
    "carries": marked("carries {what}"),
    "level": marked("is as high as {what}"),
    "same_color": marked("has the same colour as {what}"),
    "higher": marked("is higher than {what}"),
    "lower": marked("is lower than {what}"),
}
_BOUNDS = {
    "at_least": marked("at least {number}"),
    "at_most": marked("at most {number}"),
    "exactly": marked("exactly {number}"),
}
_PLURALS = {
    "is {what}": marked("are {what}"),
    "is in the tower": marked("are in the tower"),
    "is off the floor": marked("are off the floor"),
    "is topmost": marked("are topmost"),
    "is not topmost": marked("are not topmost"),
    "is as high as {what}": marked("are as high as {what}"),
    "is higher than {what}": marked("are higher than {what}"),
    "is lower than {what}": marked("are lower than {what}"),
    "touches the floor": marked("touch the floor"),
    "touches {what}": marked("touch {what}"),
    "rests on {what}": marked("rest on {what}"),
    "carries {what}": marked("carry {what}"),
    "has the same colour as {what}": marked("have the same colour as {what}"),
    "{none} of its own colour": marked("{none} of their own colour"),
}
_GERMAN_NONE = {"nominative": "kein", "dative": "keinem", "accusative": "keinen"}
# Of an adjective, after "kein", after 1 and after a larger number.
_GERMAN_ENDINGS = {"nominative": ("er", "er", "e"), "dative": ("en", "em", "en"), "accusative": ("en", "en", "e")}
_LEVELS = {"bottom": marked("bottom"), "topmost": marked("topmost")}


def deciding_fact(formula: Formula, brick: PieceFacts, tower: Tower) -> Message:
    """What it is about the brick that makes the formula hold for it, or fail."""
    match formula:
        case Selection(_, called):
            return _described(brick, called)
        case Count(having=Fact(relation)):
            what = _related(formula, tower.select(formula.found, brick), _CASES.get(relation, "nominative"))
            return say(_RELATIONS[relation], what=what)
        case Spans(piers):
            found = tower.select(formula.found, brick)
            gap = marked("{bricks} with a gap") if tower.holds(formula, brick) else marked("{bricks} with no gap")
            below = counted(piers.called, found, _CASES["rests_on"])
            return say(_RELATIONS["rests_on"], what=say(gap, bricks=below) if len(found) > 1 else below)
        case Not(part):
            return deciding_fact(part, brick, tower)
        case And(parts) | Or(parts):
            deciding = (part for part in parts if tower.holds(part, brick) == tower.holds(formula, brick))
            return joined(dict.fromkeys(deciding_fact(part, brick, tower) for part in deciding))
    raise TypeError(f"{formula} does not speak of a brick")


def _described(brick: PieceFacts, bricks: Bricks) -> Message:
    said = [say("is {what}", what=tr(str(brick.color)))] if bricks.colors else []
    said += [say("is {what}", what=tr(brick.orientation))] if bricks.orientations else []
    if bricks.level == "bottom":
        said.append(say("touches the floor") if brick.on_floor else say("is off the floor"))
    elif bricks.level:
        said.append(say("is topmost") if brick.topmost else say("is not topmost"))
    return joined(said) if said else say("is in the tower")


def _related(count: Count, found: list[PieceFacts], case: Case) -> Text | Pieces:
    """The bricks or colours that one brick's count has found."""
    bricks, colors = count.among.called, {str(other.color) for other in found}
    if count.per_color and found:
        return listing(sorted(map(tr, colors)))
    if count.per_color and Not(SAME_COLOR) in count.among.parts:
        return tr("no other colour")
    if SAME_COLOR in count.among.parts:
        return named(*found) if found else say("{none} of its own colour", none=counted(bricks, [], case))
    if found and count.amount == NO:  # "only yellow" forbids four colours: name those that offend
        bricks = replace(bricks, colors=tuple(color for color in bricks.colors if color in colors))
    return counted(bricks, found, case)


def said_of(bricks: Sequence[PieceFacts], fact: Message) -> Message:
    """The bricks, and a fact that is given in the singular."""
    return say("{bricks} {fact}", bricks=named(*bricks), fact=reworded(fact, _PLURALS) if len(bricks) > 1 else fact)


def counted(bricks: Bricks, found: Sequence[PieceFacts], case: Case = "nominative") -> Message:
    """Such as "2 red bricks (red-1 and red-2)"."""
    return joined((_census(bricks, len(found), case, language()), named(*found, aside=True)), "")


@lru_cache(maxsize=1024)
def _census(bricks: Bricks, count: int, case: Case, spoken: str) -> str:
    if bricks == BRIDGES:
        return tr("no bridge") if not count else tr("1 bridge") if count == 1 else tr("{count} bridges", count=count)
    groups = (
        [marked("such")] if bricks.that else [],
        [_LEVELS[bricks.level]] if bricks.level else [],
        bricks.orientations,
        bricks.colors,
    )
    ending = _GERMAN_ENDINGS[case][min(count, 2)]
    adjectives = [tr(" or ").join(declined(name, ending) for name in group) for group in groups if group]
    none = _GERMAN_NONE[case] if spoken == "de" else "no"
    noun = tr("brick") if count < 2 else declined(marked("bricks"), "n" if case == "dative" else "")
    return " ".join([str(count or none), *adjectives, noun])


def declined(word: str, german_ending: str) -> str:
    """In the present language. "Lila" takes no ending."""
    return tr(word) + german_ending if language() == "de" and word != "purple" else tr(word)


def wanted(amount: Amount) -> str:
    return tr(_BOUNDS[amount.kind], number=amount.number) if amount.kind in _BOUNDS else tr(amount.kind)
