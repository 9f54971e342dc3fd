"""The phrases that a verdict's reason is made of, in the present language."""

from collections.abc import Sequence
from typing import Literal

from turmbau.base.language import language, listing, marked, tr
from turmbau.cards.conditions import Amount, Bricks, Bridges

Case = Literal["nominative", "dative", "accusative"]
_MOST_NAMED = 9
_BOUNDS = {
    "at_least": marked("at least {number}"),
    "at_most": marked("at most {number}"),
    "exactly": marked("exactly {number}"),
}
_PLURALS = {
    "en": {"is": "are", "touches": "touch", "rests": "rest", "carries": "carry", "has": "have", "its": "their"},
    "de": {
        "ist": "sind",
        "berührt": "berühren",
        "liegt": "liegen",
        "trägt": "tragen",
        "hat": "haben",
        "seiner": "ihrer",
    },
}
_GERMAN_NONE = {"nominative": "kein", "dative": "keinem", "accusative": "keinen"}
# Of an adjective, after "kein", after 1 and after a larger number.
_GERMAN_ENDINGS = {"nominative": ("er", "er", "e"), "dative": ("en", "em", "en"), "accusative": ("en", "en", "e")}
_GERMAN_LEVELS = {"bottom": "unterst", "topmost": "oberst"}


def names(ids: Sequence[str]) -> str:
    if len(ids) > _MOST_NAMED:
        ids = [*ids[: _MOST_NAMED - 1], tr("{count} more", count=len(ids) - _MOST_NAMED + 1)]
    return listing(ids)


def said_of(ids: Sequence[str], fact: str) -> str:
    """The bricks, and a fact that is given in the singular."""
    plural = _PLURALS[language()] if len(ids) > 1 else {}
    return tr("{bricks} {fact}", bricks=names(ids), fact=" ".join(plural.get(word, word) for word in fact.split()))


def census(bricks: Bricks, ids: Sequence[str], case: Case = "nominative") -> str:
    """Such as "2 red bricks (red-1 and red-2)"."""
    count = len(ids)
    if bricks == Bricks(that=Bridges()):
        bridges = tr("no bridge") if not count else tr("1 bridge") if count == 1 else tr("{count} bridges", count=count)
        return f"{bridges} ({names(ids)})" if ids else bridges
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
    return " ".join(filter(None, [*phrase, f"({names(ids)})" * bool(ids)]))


def wanted(amount: Amount) -> str:
    return tr(_BOUNDS[amount.kind], number=amount.number) if amount.kind in _BOUNDS else tr(amount.kind)
