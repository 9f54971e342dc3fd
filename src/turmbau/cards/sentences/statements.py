"""Joins clauses: by "and" and "or", by full stops and semicolons, in counted lists, and under "not true"."""

from collections import deque
from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise

from turmbau.base.language import tr
from turmbau.cards.conditions import AllOf, AnyOf, Condition, Not
from turmbau.cards.sentences.clauses import read_clause
from turmbau.cards.sentences.conditionals import conditional_in, read_conditional
from turmbau.cards.sentences.ellipses import read_after
from turmbau.cards.sentences.phrases import whole_number
from turmbau.cards.sentences.pronouns import Pronoun, spelt_out
from turmbau.cards.sentences.rewriting.brackets import without_brackets
from turmbau.cards.sentences.rewriting.gaps import leans_on, with_verb
from turmbau.cards.sentences.rewriting.order import in_plain_order, in_plain_words
from turmbau.cards.sentences.rewriting.patterns import find
from turmbau.cards.sentences.subjects import all_of
from turmbau.cards.sentences.words import VERBS, Fault, Word, first, too_much

_OPENERS = frozenset(
    ["A", "ANY", "BOTH", "BOUND", "COMPARE", "EVERY", "NEITHER", "NO", "NOT", "NUMBER", "ONE", "ONLY", "SEVERAL"]
) | {"SINGLE", "SOME", "THE", "THERE", "TOWER", "PALETTE", "COLOR", "PLACE", "RELATION", "SHARE", "TIMES", "SOLE"}
_DEEPEST = 40


def read_words(words: Sequence[Word]) -> Condition:
    words = without_brackets(words)
    if stranger := first(words, "UNKNOWN", "FOREIGN_COLOR"):
        is_color = stranger.kind == "FOREIGN_COLOR"
        raise Fault(
            stranger, tr("is no colour of the bricks") if is_color else tr("is not a word of the card language")
        )
    parts, reader = [], _Reader()
    for sentence in _split(words, "STOP"):
        items = deque(_split(sentence, "SEMICOLON"))
        while items:
            parts.append(reader.statement(items.popleft(), items, 0))
    if not parts:
        raise Fault(words[0] if words else Word("UNKNOWN"), tr("says nothing"))
    return parts[0] if len(parts) == 1 else AllOf(tuple(parts))


def _split(words: Iterable[Word], mark: str) -> list[list[Word]]:
    runs = [list(run) for is_mark, run in groupby(words, lambda word: word.kind == mark) if not is_mark]
    return [stripped for run in runs if (stripped := _stripped(run, "COMMA"))]


class _Reader:
    def __init__(self) -> None:
        self._before: list[Word] = []
        """The last clause, on which the next may lean."""
        self._is_last = False
        """Whether no clause with a pronoun has come after it."""

    def statement(self, words: list[Word], later: deque[list[Word]], depth: int) -> Condition:
        """A list takes its further items from `later`."""
        if depth > _DEEPEST:
            raise Fault(words[0], tr("is nested too deeply"))
        match [word.kind for word in words]:
            case ["UNTRUE", _, *_]:
                if words[0].value == "clause" and (joiner := _cut(in_plain_words(words[1:]))[1:]):
                    raise Fault(joiner[0][0], tr("may or may not be denied too"), {words[0]: "UNTRUE:statement"})
                return Not(self.statement(words[1:], later, depth + 1))
            case ["LIST", "NUMBER", "LIST_END", _, *_]:
                parts = [self.statement(words[3:], later, depth + 1)]
                while later and len(parts) < whole_number(words[1]):
                    parts.append(self.statement(later.popleft(), later, depth + 1))
                if len(parts) != whole_number(words[1]):
                    raise Fault(words[1], tr("is not the length of the list"))
                return (AllOf if words[0].value == "all" else AnyOf)(tuple(parts))
        if not (plain := in_plain_words(words)):
            raise Fault(words[0], tr("says nothing"))
        conditional = conditional_in(plain)
        return read_conditional(conditional, self._chain) if conditional else self._chain(plain)

    def _chain(self, words: list[Word]) -> Condition:
        clauses = _cut(words)
        joiners = [clause[0] for clause in clauses[1:] if clause[0].kind in ("AND", "OR")]
        for joiner in joiners:
            if joiner.kind != joiners[0].kind:
                raise Fault(joiner, tr("mixes “and” with “or”; use a full stop for “and”"))
            if joiner.value == "nor":
                raise too_much(joiner)
        parts: list[Condition] = []
        for clause in clauses:
            bare = clause[1:] if clause[0] in joiners else clause
            before, is_alternative = self._before, bool(first(joiners, "OR"))
            plain = in_plain_order(with_verb(bare, before) if before else bare)
            if before and not is_alternative and (pronoun := Pronoun.of(plain, before)):
                plain, holds_both = spelt_out(pronoun, before)
                part = read_clause(plain)
                if holds_both:
                    self._before, parts = plain, parts[:-1] if self._is_last else parts
                self._is_last = holds_both
            else:
                (part, self._before), self._is_last = read_after(plain, before, is_alternative), True
            parts.append(part)
        if len(parts) == 1:
            return parts[0]
        return AnyOf(tuple(parts)) if first(joiners, "OR") else all_of(parts)


def _cut(words: list[Word]) -> list[list[Word]]:
    """A clause starts at an "and", an "or" or a comma that has a verb on each side and a subject next.

    Each later clause begins with its joiner, if it has one.
    """
    starts = [
        at
        for at, (word, following) in enumerate(pairwise(words))
        if at
        and word.kind in ("AND", "OR", "COMMA")
        and (
            following.kind in _OPENERS
            or (following.kind == "IT" and word.kind != "OR" and not first(words, "EXCEPTION"))
            or (following.kind == "HAS" and first(words[at + 2 : at + 3], "THERE"))
        )
    ]
    clauses: list[list[Word]] = []
    pending: list[list[Word]] = []  # stretches without a verb: further objects, or the first of several subjects
    for start, end in pairwise([0, *starts, len(words)]):
        stretch = words[start:end]
        if not clauses or not (first(clauses[-1], *VERBS) or find("MODAL NOT? COMMA? $", clauses[-1])):
            clauses[-1:] = [[*(clauses[-1] if clauses else ()), *stretch]]
        elif _is_a_clause(stretch, clauses[-1]) or leans_on(_bare(stretch), _bare(clauses[-1])):
            subjects = _further_subjects(clauses[-1], pending, stretch)
            clauses[-1] += [word for each in pending[: len(pending) - subjects] for word in each]
            clauses.append([word for each in (*pending[len(pending) - subjects :], stretch) for word in each])
            pending = []
        else:
            pending.append(stretch)
    clauses[-1] += [word for each in pending for word in each]
    return [_stripped(clause, "COMMA") or clause for clause in clauses]


def _is_a_clause(stretch: list[Word], before: list[Word]) -> bool:
    if not (verb := first(stretch, *VERBS)) or find("^. NOT* verb (?!THERE)", stretch):
        return False
    shares_a_modal = (
        find("MODAL .* verb $", before) and not first(stretch, "MODAL") and verb is stretch[-1] and not verb.singular
    )
    return not shares_a_modal or bool(find("^. amount* adjective* noun? (?:IS:vertical|IS:horizontal) $", stretch))


def _stripped(words: list[Word], *kinds: str) -> list[Word]:
    kept = [at for at, word in enumerate(words) if word.kind not in kinds]
    return words[kept[0] : kept[-1] + 1] if kept else []


def _bare(stretch: list[Word]) -> list[Word]:
    return _stripped(stretch, "AND", "OR", "COMMA")


def _further_subjects(before: list[Word], pending: list[list[Word]], stretch: list[Word]) -> int:
    """How many of the stretches without a verb belong to the clause after them. A comma tells, or else its verb."""
    parts = [before, *pending]
    if not pending or parts[-1][-1].kind == "COMMA":
        return 0
    if commas := [at for at, part in enumerate(parts[:-1]) if part[-1].kind == "COMMA"]:
        return len(pending) - commas[-1]
    verb = first(stretch, *VERBS, "MODAL")
    is_one = find("^. (?:A|ONE|THE) adjective* (?:BRICK:)? (?:verb|MODAL:do)", stretch)
    return int(bool(is_one and verb and not verb.singular))
