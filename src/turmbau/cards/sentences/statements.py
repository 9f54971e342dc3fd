"""Joins clauses: by "and" and "or", by full stops and semicolons, in counted lists, and under "not true"."""

from collections import deque
from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise

from turmbau.base.language import tr
from turmbau.cards.conditions import AllOf, AnyOf, Condition, Not
from turmbau.cards.sentences.clauses import read_clause
from turmbau.cards.sentences.phrases import whole_number
from turmbau.cards.sentences.word_order import VERBS, without_relative_clause
from turmbau.cards.sentences.words import Fault, Word, first

_CLAUSE_OPENERS = frozenset(
    ["A", "BOTH", "BOUND", "COMPARE", "EVERY", "NEITHER", "NO", "NOT", "NUMBER", "ONE", "ONLY", "SEVERAL", "SINGLE"]
) | {"SOME", "THE", "THERE", "TOWER"}
_DEEPEST = 40


def read_words(words: Sequence[Word]) -> Condition:
    if stranger := first(words, "UNKNOWN"):
        unpaired = stranger.typed in ("(", ")", "[", "]")
        raise Fault(stranger, tr("has no matching bracket") if unpaired else tr("is not a word of the card language"))
    parts = []
    for sentence in _split(words, "STOP"):
        items = deque(_split(sentence, "SEMICOLON"))
        while items:
            parts.append(_statement(items.popleft(), items, 0))
    if not parts:
        raise Fault(words[0] if words else Word("UNKNOWN"), tr("says nothing"))
    return parts[0] if len(parts) == 1 else AllOf(tuple(parts))


def _split(words: Iterable[Word], mark: str) -> list[list[Word]]:
    return [list(run) for is_mark, run in groupby(words, lambda word: word.kind == mark) if not is_mark]


def _statement(words: list[Word], later: deque[list[Word]], depth: int) -> Condition:
    """A list takes its further items from `later`."""
    if depth > _DEEPEST:
        raise Fault(words[0], tr("is nested too deeply"))
    match [word.kind for word in words]:
        case ["UNTRUE", _, *_]:
            if words[0].value == "clause" and (joints := _joints(words[1:])):
                raise Fault(words[1 + joints[0]], tr("may or may not be denied too"), {words[0]: "UNTRUE:statement"})
            return Not(_statement(words[1:], later, depth + 1))
        case ["LIST", "NUMBER", "LIST_END", _, *_]:
            parts = [_statement(words[3:], later, depth + 1)]
            while later and len(parts) < whole_number(words[1]):
                parts.append(_statement(later.popleft(), later, depth + 1))
            if len(parts) != whole_number(words[1]):
                raise Fault(words[1], tr("is not the length of the list"), {words[1]: f"NUMBER:{len(parts)}"})
            return (AllOf if words[0].value == "all" else AnyOf)(tuple(parts))
    return _chain(without_relative_clause(words))


def _chain(words: list[Word]) -> Condition:
    joints = _joints(words)
    joiners = [words[at] for at in joints if words[at].kind in ("AND", "OR")]
    for joiner in joiners:
        if joiner.kind != joiners[0].kind:
            raise Fault(joiner, tr("mixes “and” with “or”; use a full stop for “and”"), {joiner: joiners[0].kind})
    clauses = [words[start:end] for start, end in pairwise([0, *joints, len(words)])]
    parts = tuple(read_clause(clause[1:] if clause[0] in joiners else clause) for clause in clauses)
    if len(parts) == 1:
        return parts[0]
    return AnyOf(parts) if first(joiners, "OR") else AllOf(parts)


def _joints(words: list[Word]) -> list[int]:
    """Where a new clause starts: at an "and", an "or" or a comma that has a verb on each side and a subject next."""
    candidates = [
        at
        for at, (word, following) in enumerate(pairwise(words))
        if (word.kind in ("AND", "OR") and following.kind in _CLAUSE_OPENERS)
        or (word.after_comma and word.kind in _CLAUSE_OPENERS)
    ]
    return [
        at
        for at, end in pairwise([*candidates, len(words)])
        if first(words[:at], *VERBS) and first(words[at:end], *VERBS)
    ]
