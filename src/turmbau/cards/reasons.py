"""The phrases that a verdict's reason is made of, in the present language."""

from collections.abc import Sequence

from turmbau.base.language import language, listing, marked, tr
from turmbau.cards.conditions import Amount, Bricks

_MOST_NAMED = 9
_BOUNDS = {
    "at_least": marked("at least {number}"),
    "at_most": marked("at most {number}"),
    "exactly": marked("exactly {number}"),
}
_PLURALS = {
    "en": {"is": "are", "touches": "touch", "its": "their"},
    "de": {"ist": "sind", "berührt": "berühren", "seiner": "ihrer"},
}
_GERMAN_LEVELS = {"bottom": "unterst", "topmost": "oberst"}


def names(ids: Sequence[str]) -> str:
    if len(ids) > _MOST_NAMED:
        ids = [*ids[: _MOST_NAMED - 1], tr("{count} more", count=len(ids) - _MOST_NAMED + 1)]
    return listing(ids)


def said_of(ids: Sequence[str], fact: str) -> str:
    """The bricks, and a fact that is given in the singular."""
    plural = _PLURALS[language()] if len(ids) > 1 else {}
    return tr("{bricks} {fact}", bricks=names(ids), fact=" ".join(plural.get(word, word) for word in fact.split()))


def census(bricks: Bricks, ids: Sequence[str], as_object: bool = False) -> str:
    """Such as "2 red bricks (red-1 and red-2)"."""
    count = len(ids)
    if language() == "de":
        ending = "e" if count > 1 else "en" if as_object else "er"
        groups = [
            [_GERMAN_LEVELS[bricks.level]] if bricks.level else [],
            map(tr, bricks.orientations),
            map(tr, bricks.colors),
        ]
        words = [" oder ".join(word + ending * (word != "lila") for word in group) for group in groups]
        phrase = [str(count or "kein" + "en" * as_object), *words, "Stein" + "e" * (count > 1)]
    else:
        words = [bricks.level or "", " or ".join(bricks.orientations), " or ".join(bricks.colors)]
        phrase = [str(count or "no"), *words, "brick" + "s" * (count > 1)]
    return " ".join(filter(None, [*phrase, f"({names(ids)})" * bool(ids)]))


def wanted(amount: Amount) -> str:
    return tr(_BOUNDS[amount.kind], number=amount.number) if amount.kind in _BOUNDS else tr(amount.kind)
