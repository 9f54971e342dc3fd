"""Brings a clause of either language into the one order that the grammar knows: subject, verb, "not", the rest."""

from collections.abc import Sequence

from msgspec.structs import replace

from turmbau.base.language import tr
from turmbau.cards.sentences.words import Fault, Word, first

VERBS = ("IS", "TOUCH", "HAS")


class Choice(Word, frozen=True, eq=False):
    """A list such as "red, blue or grey" as one word, with its values joined by spaces."""

    joiner: Word | None = None
    head: Word | None = None
    """The first of the words that were merged."""


def in_plain_order(words: Sequence[Word]) -> list[Word]:
    return _subject_first(_without_auxiliaries(_with_choices(_without_nor(list(words)))))


def without_relative_clause(words: list[Word]) -> list[Word]:
    """Turns "there is a brick that is red", and "es gibt einen Stein, der rot ist", into "a brick is red"."""
    if [word.kind for word in words[:2]] not in (["THERE", "IS"], ["THERE", "HAS"]):
        return words
    for at, word in enumerate(words[3:], 3):
        subject, rest = words[2:at], words[at + 1 :]
        if word.kind == "THE" and word.after_comma and rest and first(rest, *VERBS, "MODAL") is rest[-1]:
            rest = [rest[-1], *rest[:-1]]
        elif word.kind != "RELATIVE" or not rest:
            continue
        if not first(subject, *VERBS):
            return [replace(word, value="one") if word.value == "object" else word for word in subject] + rest
    return words


def _without_nor(words: list[Word]) -> list[Word]:
    """Turns "neither x nor y" into "not x or y"."""
    neither = first(words, "NEITHER")
    if not (neither and first(words, "NOR")):
        return words
    return [
        Word("NOT", "neither", word.typed)
        if word is neither
        else replace(word, kind="OR")
        if word.kind == "NOR"
        else word
        for word in words
    ]


def _with_choices(words: list[Word]) -> list[Word]:
    joiners = ("OR",) if first(words, "COMPARE") else ("OR", "AND")
    merged: list[Word] = []
    for word in words:
        if (
            word.kind in ("COLOR", "ORIENTATION")
            and len(merged) >= 2
            and merged[-1].kind in joiners
            and merged[-2].kind == word.kind
        ):
            joiner = merged.pop()
            listed = [word]
            while merged and merged[-1].kind == word.kind:
                listed.insert(0, merged.pop())
            if isinstance(listed[0], Choice) and listed[0].joiner and listed[0].joiner.kind != joiner.kind:
                raise Fault(joiner, tr("mixes “and” with “or”"), {joiner: listed[0].joiner.kind})
            values = " ".join(item.value for item in listed)
            word = Choice(word.kind, values, listed[0].typed, joiner=joiner, head=listed[0])
        merged.append(word)
    return merged


def _without_auxiliaries(words: list[Word]) -> list[Word]:
    """Puts the main verb where "does", "must", "darf" or the "is" of "is touching" stands."""
    at = 0
    while at < len(words) - 1:
        word = words[at]
        verb_at = at + 2 if words[at + 1].kind == "NOT" and at + 2 < len(words) else at + 1
        if word.kind == "MODAL":
            if words[verb_at].kind not in VERBS:
                verb_at = len(words) - 1
            if words[verb_at].kind not in VERBS:
                raise Fault(word, tr("lacks its verb"))
            _require_a_demand(word, words)
            words[at] = words.pop(verb_at)
        elif word.kind == "IS" and words[verb_at].kind == "TOUCH":
            words[at] = words.pop(verb_at)
        else:
            at += 1
    return words


def _require_a_demand(modal: Word, words: list[Word]) -> None:
    limited = any(
        word.kind in ("NO", "NOT", "NEITHER", "ONLY") or word.value in ("at_most", "under", "at_most_as_many")
        for word in words
    )
    if modal.value == "may" and not limited:
        raise Fault(modal, tr("allows something but demands nothing"), {modal: "MODAL:must"})
    if modal.value == "need" and any(word.kind == "NOT" and not word.value for word in words):
        raise Fault(modal, tr("with “nicht” demands nothing"), {modal: "MODAL:may"})
    if modal.value != "do" and words[0].kind == "A" and (denial := first(words, "NOT", "NO")):
        of_none = {words[0]: "NO", modal: "MODAL:do", denial: "A" if denial.kind == "NO" else ""}
        raise Fault(words[0], tr("in a ban could mean one brick or every brick"), of_none, {words[0]: "SOME"})


def _subject_first(words: list[Word]) -> list[Word]:
    match [word.kind for word in words]:
        case ["PLACE", "IS", _, *_] | ["FLOOR", "TOUCH", _, *_]:  # "Am Boden liegt ein roter Stein"
            return [*words[2:], words[1], words[0]]
        case ["THERE", "TOUCH", _, *_, "FLOOR"]:  # "Es berühren nur 2 Steine den Boden"
            return [*words[2:-1], words[1], words[-1]]
        case ["IS", "TOWER", *_]:  # "Zudem ist der Turm symmetrisch"
            return [words[1], words[0], *words[2:]]
    return words
