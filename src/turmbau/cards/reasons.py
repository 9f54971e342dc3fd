"""The phrases that a verdict's reason is made of, in the present language."""

from collections.abc import Sequence
from typing import Literal

from turmbau.base.language import language, marked, tr
from turmbau.base.message import Message, joined, named, reworded, say
from turmbau.cards.conditions import Amount, Bricks, Bridges
from turmbau.geometry.facts import PieceFacts

Case = Literal["nominative", "dative", "accusative"]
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
_GERMAN_LEVELS = {"bottom": "unterst", "topmost": "oberst"}


def said_of(bricks: Sequence[PieceFacts], fact: Message) -> Message:
    """The bricks, and a fact that is given in the singular."""
    return say("{bricks} {fact}", bricks=named(*bricks), fact=reworded(fact, _PLURALS) if len(bricks) > 1 else fact)


def counted(bricks: Bricks, found: Sequence[PieceFacts], case: Case = "nominative") -> Message:
    """Such as "2 red bricks (red-1 and red-2)"."""
    return joined((_census(bricks, len(found), case), named(*found, aside=True)), "")


def _census(bricks: Bricks, count: int, case: Case) -> str:
    if bricks == Bricks(that=Bridges()):
        return tr("no bridge") if not count else tr("1 bridge") if count == 1 else tr("{count} bridges", count=count)
    if language() == "de":
        ending = _GERMAN_ENDINGS[case][min(count, 2)]
        groups = [
            [_GERMAN_LEVELS[bricks.level]] if bricks.level else [],
            map(tr, bricks.orientations),
            map(tr, bricks.colors),
        ]
        words = [" oder ".join(word + ending * (word != "lila") for word in group) for group in groups]
        words.insert(0, f"solch{ending}" * bool(bricks.that))
        noun = "Stein" if count < 2 else "Steinen" if case == "dative" else "Steine"
        phrase = [str(count or _GERMAN_NONE[case]), *words, noun]
    else:
        words = [
            "such" * bool(bricks.that),
            bricks.level or "",
            " or ".join(bricks.orientations),
            " or ".join(bricks.colors),
        ]
        phrase = [str(count or "no"), *words, "brick" + "s" * (count > 1)]
    return " ".join(filter(None, phrase))


def wanted(amount: Amount) -> str:
    return tr(_BOUNDS[amount.kind], number=amount.number) if amount.kind in _BOUNDS else tr(amount.kind)
