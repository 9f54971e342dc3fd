"""Joins clauses: by "and", "or" and "if", by full stops and semicolons, in counted lists, and under "not true"."""

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby, pairwise

from msgspec import Struct
from msgspec.structs import replace

from turmbau.base.language import tr
from turmbau.cards.conditions import SOME, AllOf, AnyOf, Condition, Is, Not, Related, Trait
from turmbau.cards.sentences.brackets import without_brackets
from turmbau.cards.sentences.clauses import read_clause, subject_and_trait
from turmbau.cards.sentences.patterns import Groups, find
from turmbau.cards.sentences.phrases import Phrase, refuse_superlative, whole_number
from turmbau.cards.sentences.references import Pronoun, leans_on, none_but, read_after, spelt_out, with_verb
from turmbau.cards.sentences.rewriting import in_plain_order, in_plain_words
from turmbau.cards.sentences.rules import main_clause, rewritten, verb_second
from turmbau.cards.sentences.subjects import all_of, demand
from turmbau.cards.sentences.traits import ANY_BRICK, as_object, being, is_pair, negation, restricted
from turmbau.cards.sentences.words import VERBS, Fault, Word, first, misfit, too_much, unclear_bricks, words_for

_OPENERS = "(?!OR_MORE|OF|SAME|PARITY) amount|COMPARE|NOT|HAS? THERE|TOWER|PALETTE|COLOR|PLACE|RELATION|TIMES|SOLE"
_DEEPEST = 40
_CLAUSE = "(?:(?!THEN|finite).)* finite (?:(?!THEN|COMMA).|COMMA (?=joiner|amount adjective+ (?:COMMA|joiner)))*"
_HALVES = (
    "(.+?) COMMA? THEN (.+)",
    f"({_CLAUSE}) COMMA (.+)",
    "(plain+ verb) (finite .+)",
    "(.* finite .*?) ((?:IT|EVERY THEM) .+)",
    "(plain+ finite plain+?) (amount+ adjective* noun? finite .+)",
)
_TWO_THAT_TOUCH = "^(?:ANY? NUMBER:2)? BRICK:many TOUCH EACH_OTHER? $"


def read_words(words: Sequence[Word]) -> Condition:
    words = without_brackets(words)
    if stranger := first(words, "UNKNOWN", "FOREIGN_COLOR"):
        is_color = stranger.kind == "FOREIGN_COLOR"
        reason = tr("is no colour of the bricks") if is_color else tr("is not a word of the card language")
        raise Fault(stranger, reason)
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
    may_be_it = not first(words, "EXCEPTION")
    opening = f"^(?:joiner|COMMA) (?:{_OPENERS})" + "|^(?:AND|COMMA) IT" * may_be_it
    joints = [at for at, word in enumerate(words) if at and word.kind in ("AND", "OR", "COMMA")]
    starts = [at for at in joints if find(opening, words[at : at + 3])]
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
    ends_in_infinitive = verb is stretch[-1] and not verb.singular and not first(stretch, "MODAL")
    shares_a_modal = ends_in_infinitive and find("MODAL .* verb $", before)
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


class Conditional(Struct, frozen=True):
    word: Word
    premise: list[Word]
    conclusion: list[Word]
    only: bool = False
    """Whether it is "only if", which runs the other way."""


def conditional_in(words: list[Word]) -> Conditional | None:
    if not (first(words, "IF", "UNLESS") or first(words[:1], *VERBS, "MODAL")):
        return None
    if found := next(filter(None, (find(f"^(IF|UNLESS) {halves}", words) for halves in _HALVES)), None):
        return Conditional(found[1][0], main_clause(found[2]), _subject_first(found[3]))
    if found := find(f"^(?=finite)({_CLAUSE}) (?:COMMA THEN|COMMA (?=finite)|THEN) (.+)", words):
        return Conditional(words[0], verb_second(found[1]), _subject_first(found[2]))  # "Steht ein Stein schräg, …"
    if not (found := find("^(.+?) COMMA? (ONLY THEN?)? COMMA? (IF|UNLESS) COMMA? (.+?) COMMA? $", words)):
        return None
    _, conclusion, only, (word,), premise = found
    if allowed := find("^(.* MODAL:may) ONLY THEN? (?!COLOR|NUMBER|ONE|A) (.+)", conclusion):
        conclusion, only = allowed[1] + allowed[2], [word]
    elif stray := find("(ONLY) (?:THEN|ORIENTATION|PLACE|FLOOR|verb $)", conclusion):
        conclusion, only = [each for each in conclusion if each not in stray[1] and each.kind != "THEN"], [word]
    return Conditional(word, main_clause(premise), conclusion, bool(only))


def _subject_first(words: list[Word]) -> list[Word]:
    if not find("^finite", words) or find("^. (?:RELATION IT|IT:object)|^IS .* RELATION IT $", words):
        return words
    return verb_second(words)


def read_conditional(found: Conditional, read: Callable[[list[Word]], Condition]) -> Condition:
    """`read` gives the meaning of either half, where neither leans on the other."""
    unless = found.word.kind == "UNLESS"
    if unless and found.only:
        raise misfit(found.word)
    said, otherwise = (find("^(.+?) COMMA? ELSE (.+)", found.conclusion) or [[], found.conclusion, []])[1:]
    found, runs_both_ways = replace(found, conclusion=said), found.word.value == "both"
    if (otherwise or runs_both_ways) and (unless or found.only):
        raise too_much(found.word)
    if any(find("IT|THEM|THE OTHER", half) for half in (found.premise, said)) or _names_again(found):
        if otherwise:
            raise too_much(found.word)
        ways = [found, replace(found, only=True)] if runs_both_ways else [found]
        return all_of([_of_one_brick(way, read) for way in ways])
    premise = read(rewritten(found.premise, "premise"))
    conclusion = read(rewritten(said, "fact") if found.only else said)
    if otherwise or runs_both_ways:
        other = read(_subject_first(otherwise)) if otherwise else Not(conclusion)
        return AllOf((AnyOf((Not(premise), conclusion)), AnyOf((premise, other))))
    premise, conclusion = (conclusion, premise) if found.only else (premise, conclusion)
    return AnyOf((premise if unless else Not(premise), conclusion))


def _of_one_brick(found: Conditional, read: Callable[[list[Word]], Condition]) -> Condition:
    """Such as "if a brick is tilted, it is red". That speaks of every brick."""
    premise_words = in_plain_order(found.premise, is_demand=False)
    in_full = with_verb(found.conclusion, premise_words)
    conclusion_words = in_plain_order(in_full, is_demand=not found.only, bans=False)
    if present := find("^THERE verb (phrase PLACE? WHICH*) $", premise_words):  # "if grey is used, it …"
        premise_words = [*present[1], *words_for("IS A BRICK", found.word)]
    pronoun = Pronoun.of(conclusion_words, premise_words)
    if pronoun and (halves := find("^(plain+) (verb .*)", premise_words)):
        if pronoun.amount:
            raise unclear_bricks(pronoun.word)
        conclusion_words = [*words_for("IT", pronoun.word), *pronoun.predicates]
        if meant := _object_meant(pronoun, halves[1], halves[2]):
            if found.only or found.word.kind == "UNLESS" or meant[0] != halves[2] or not find("^A $", meant[2]):
                raise too_much(pronoun.word)
            subject, trait = subject_and_trait([*halves[1], *none_but(meant, pronoun.predicates, pronoun.word)])
            return demand(subject.as_generic(found.word), trait)
    unless, ends_in_premise = found.word.kind == "UNLESS", bool(find("^IT", premise_words))
    if find(_TWO_THAT_TOUCH, premise_words) and find("^IT", conclusion_words) and not (unless or found.only):
        return read([*words_for("NEIGHBOUR:many", found.word), *conclusion_words[1:]])
    leading, following = (conclusion_words, premise_words) if ends_in_premise else (premise_words, conclusion_words)
    subject, own = subject_and_trait(leading)
    told, narrowing = _said_of_pronoun(following, subject)
    if subject.form == "NO" and ends_in_premise and not found.only:
        own = negation(own)
    elif subject.form not in ("A", "ONE", "ANY", "", "THE", *["EVERY"] * ends_in_premise):
        raise unclear_bricks(following[0])
    premise, conclusion = (told, own) if ends_in_premise != found.only else (own, told)
    that = [*subject.that, narrowing, negation(premise) if unless else premise]
    refuse_superlative(subject)
    return demand(replace(subject.as_generic(found.word), that=that), conclusion)


def _names_again(found: Conditional) -> bool:
    named = find("^THE (?!COLOR:grey) (COLOR|ORIENTATION) (?:BRICK:|ONE)? finite", found.conclusion)
    return bool(named and any(word.value == named[1][0].value for word in found.premise))


def _object_meant(pronoun: Pronoun, subject: list[Word], predicates: list[Word]) -> Groups | None:
    """After "if", "it" is the subject, unless that has a colour already."""
    has_its_color = first(subject, "COLOR") and find("^IS NOT? COLOR", pronoun.predicates)
    is_subject = pronoun.word.kind == "IT" and not has_its_color
    return None if is_subject else pronoun.object_meant(subject, predicates)


def _said_of_pronoun(words: list[Word], subject: Phrase) -> tuple[Trait, Trait]:
    """What is said of "it" or of "the other", as a trait of the subject; and what an exception leaves of that."""
    pronoun = find("^(?:IT|THE OTHER (?:ONE|BRICK:)?)", words)
    if not pronoun or (first(pronoun[0], "OTHER") and not is_pair(subject.bricks())):
        raise unclear_bricks(first(words, "IT", "OTHER") or words[0])
    meant, trait = subject_and_trait([*words_for("EVERY:generic BRICK", words[0]), *words[len(pronoun[0]) :]])
    if first(pronoun[0], "IT"):
        return trait, being(meant.bricks(), words[0])
    return Related("same_color", SOME, as_object(restricted(meant.bricks(), trait, words[0]), words[0])), Is(ANY_BRICK)
