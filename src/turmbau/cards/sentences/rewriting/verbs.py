"""Moves each verb to its place: after the subject, and before all else."""

import math
from collections.abc import Sequence

from msgspec.structs import replace

from turmbau.base.language import tr
from turmbau.cards.sentences.rewriting.patterns import find
from turmbau.cards.sentences.words import VERBS, Fault, Word, first, inside, unclear_denial

_ONE_SUBJECT = (
    "(?:IT|TOWER|THERE|NOT? (?:amount* adjective* noun"
    " (?:(?:OWN_COLOR|PALETTE|PLACE) (?=NOT? (?!NOT|joiner|PLACED|verb).))*"
    "|PALETTE|amount* OTHER? LEVEL? COLOR|amount+ OTHER? LEVEL?) WHICH*)"
)
_SUBJECT = f"^{_ONE_SUBJECT} (?:joiner {_ONE_SUBJECT})*"


def verbs_first(words: Sequence[Word]) -> list[Word]:
    """Turns "rot ist und den Boden berührt" into "ist rot und berührt den Boden"."""
    ordered: list[Word] = []
    rest = list(words)
    while found := find("^((?:(?!finite).)* (?:verb (?=MODAL))?) (finite) ($|joiner)", rest):
        whole, complement, verb, joiner = found
        is_a_kind = find("^amount adjective* noun PLACE? IS: $", complement + verb)
        if ordered and complement and complement[0].value == "subject" and not is_a_kind:
            complement, verb = verb_second(verb + complement), []
        ordered += [*verb, *complement, *joiner]
        rest = rest[len(whole) :]
    return ordered + rest


def verb_second(words: Sequence[Word]) -> list[Word]:
    """Turns "berührt er den Boden" into "er berührt den Boden"."""
    subject = find(_SUBJECT, words[1:])
    return [*subject[0], words[0], *words[1 + len(subject[0]) :]] if subject else list(words)


def main_clause(words: list[Word]) -> list[Word]:
    """Turns "ein Stein schräg steht" into "ein Stein steht schräg"."""
    is_verb_last = find("^(?:(?!finite).)+ finite+ (?:$|joiner)", words)
    return verb_second(verbs_first(words)) if is_verb_last else words


def without_auxiliaries(words: list[Word]) -> list[Word]:
    """Puts the main verb where "does", "must" or "darf" stands."""
    while modal := first(words, "MODAL"):
        at = words.index(modal)
        end = next((end for end in range(at + 1, len(words)) if words[end].kind == "MODAL"), len(words))
        governed = words[at + 1 : end]
        if not (verb := first(governed, *VERBS)):
            raise Fault(modal, tr("lacks its verb"))
        if (ordered := verbs_first(governed))[0] is not verb:
            ordered = [verb, *(word for word in governed if word is not verb)]
        words = [*words[:at], *_with_reach_of_denial(modal, ordered, first(words[:at], "EITHER")), *words[end:]]
    return words


def _with_reach_of_denial(modal: Word, words: list[Word], either: Word | None) -> list[Word]:
    """In "must not stand upright or touch the floor", the "not" holds for both."""
    if either or not find("^verb (?:(?!joiner).)* NOT", words):
        return words
    for at, word in enumerate(words[:-1]):
        verb = words[at + 1]
        if verb.kind not in VERBS or verb.singular or find("^. . NOT", words[at:]):
            continue
        if word.kind == "OR":
            words[at] = replace(word, value="nor")
        elif word.kind == "AND" and not word.value and verb.typed.lower() != "are":
            if modal.value != "do" or modal.typed.lower().startswith("does"):
                raise unclear_denial(word, formerly="BUT" if modal.value == "do" else None)
        elif word.value == "both":
            words[at] = replace(word, value="together")
    return words


def demands_in(words: list[Word], modals: Sequence[Word]) -> list[Word]:
    """For a clause in plain order. Of "may touch red but not blue", only the ban is left."""
    subject = find("^(?:(?!verb).)*", words)
    is_limited = bool(subject and _limits(subject[0]))
    ends = [*(modal.span for modal in modals[1:]), (math.inf,)]
    for modal, end in zip(modals, ends, strict=False):
        governed = [word for word in words if (modal is modals[0] or modal.span < word.span) and word.span < end]
        if modal.value == "need" and any(
            word.kind == "NOT" and not word.value and modal.span < word.span for word in governed
        ):
            raise Fault(modal, tr("with “nicht” demands nothing"), {modal: "MODAL:may"})
        if modal.value != "may" or is_limited:
            continue
        allowing = (
            find("^((?:(?!verb).)+) (verb) ((?:(?!AND).)*) AND (verb?) (.+)", words) if modal is modals[0] else None
        )
        afterthought = find("AND:but (.+)", governed)
        if allowing and not _limits(allowing[3]) and not first(allowing[5], "OTHER") and _limits(allowing[5]):
            words = [*allowing[1], *(allowing[4] or allowing[2]), *allowing[5]]
        elif not all(map(_limits, [governed, *(allowing or ())[3:4], *(afterthought or ())[1:]])):
            formerly = {modal: "MODAL:must"} if _limits(words) else None
            number = None if first(words, "BOUND") else first(words, "NUMBER", "ONE")
            reading = {number: "BOUND:at_most _"} if number else {modal: "MODAL:must"}
            raise Fault(modal, tr("allows something but demands nothing"), reading, formerly=formerly)
    return words


def _limits(words: Sequence[Word]) -> bool:
    return any(
        word.kind in ("NO", "NOT", "NEITHER", "ONLY", "SOLE")
        or word.value in ("at_most", "under", "at_most_as_many", "ban")
        or (word.kind == "PALETTE" and _limits(inside(word)))
        for word in words
    )
