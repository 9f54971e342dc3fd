"""Sentences with "if", "only if" and "unless"."""

from collections.abc import Callable

from msgspec import Struct
from msgspec.structs import replace

from turmbau.base.language import tr
from turmbau.cards.conditions import SOME, AnyOf, Condition, Not, Related, Trait
from turmbau.cards.sentences.clauses import subject_and_trait
from turmbau.cards.sentences.phrases import Phrase, refuse_superlative
from turmbau.cards.sentences.rewriting.order import in_plain_order
from turmbau.cards.sentences.rewriting.patterns import find
from turmbau.cards.sentences.rewriting.verbs import main_clause, verb_second
from turmbau.cards.sentences.selections import ANY_BRICK, is_pair
from turmbau.cards.sentences.subjects import demand
from turmbau.cards.sentences.traits import as_object, negation, restricted
from turmbau.cards.sentences.words import VERBS, Fault, Word, first, words_for

_CLAUSE = "(?:(?!THEN|finite).)* finite (?:(?!THEN|COMMA).|COMMA (?=joiner|amount adjective+ (?:COMMA|joiner)))*"
_HALVES = (
    "(.+?) COMMA? THEN (.+)",
    f"({_CLAUSE}) COMMA (.+)",
    "((?:(?!finite).)+ verb) (finite .+)",
    "(.* finite .*?) (IT .+)",
)
_TWO_THAT_TOUCH = "^(?:ANY? NUMBER:2)? BRICK:many TOUCH EACH_OTHER? $"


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
    elif stray := find("(ONLY) (?:THEN|ORIENTATION|PLACE|FLOOR)", conclusion):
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
        raise Fault(found.word, tr("does not fit here"))
    if any(find("IT|THE OTHER", half) for half in (found.premise, found.conclusion)):
        return _of_one_brick(found, read)
    premise = read(found.premise)
    conclusion = read(_as_a_fact(found.conclusion) if found.only else found.conclusion)
    premise, conclusion = (conclusion, premise) if found.only else (premise, conclusion)
    return AnyOf((premise if unless else Not(premise), conclusion))


def _of_one_brick(found: Conditional, read: Callable[[list[Word]], Condition]) -> Condition:
    """Such as "if a brick is tilted, it is red". That speaks of every brick."""
    premise_words = in_plain_order(found.premise, is_demand=False)
    conclusion_words = in_plain_order(found.conclusion, is_demand=not found.only, bans=False)
    unless, ends_in_premise = found.word.kind == "UNLESS", bool(find("^IT", premise_words))
    if find(_TWO_THAT_TOUCH, premise_words) and find("^IT", conclusion_words) and not (unless or found.only):
        return read([*words_for("NEIGHBOUR:many", found.word), *conclusion_words[1:]])
    leading, following = (conclusion_words, premise_words) if ends_in_premise else (premise_words, conclusion_words)
    subject, own = subject_and_trait(leading)
    told = _said_of_pronoun(following, subject)
    if subject.form == "NO" and ends_in_premise and not found.only:
        own = negation(own)
    elif subject.form not in ("A", "ONE", "ANY", "", "THE", *["EVERY"] * ends_in_premise):
        raise Fault(following[0], tr("leaves open which bricks are meant"))
    premise, conclusion = (told, own) if ends_in_premise != found.only else (own, told)
    that = [*subject.that, negation(premise) if unless else premise]
    refuse_superlative(subject)
    return demand(replace(subject.as_generic(found.word), that=that), conclusion)


def _said_of_pronoun(words: list[Word], subject: Phrase) -> Trait:
    """What is said of "it" or of "the other", as a trait of the subject."""
    pronoun = find("^(?:IT|THE OTHER (?:ONE|BRICK:)?)", words)
    if not pronoun or (first(pronoun[0], "OTHER") and not is_pair(subject.bricks())):
        raise Fault(first(words, "IT", "OTHER") or words[0], tr("leaves open which bricks are meant"))
    _, trait = subject_and_trait([*words_for("EVERY:generic BRICK", words[0]), *words[len(pronoun[0]) :]])
    if first(pronoun[0], "IT"):
        return trait
    return Related("same_color", SOME, as_object(restricted(ANY_BRICK, trait, words[0]), words[0]))


def _as_a_fact(words: list[Word]) -> list[Word]:
    return [replace(word, value="do") if word.kind == "MODAL" else word for word in words]
