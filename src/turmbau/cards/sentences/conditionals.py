"""Sentences with "if", "only if" and "unless"."""

from collections.abc import Callable

from msgspec import Struct
from msgspec.structs import replace

from turmbau.base.language import tr
from turmbau.cards.conditions import SOME, AnyOf, Condition, Not, Related, Trait
from turmbau.cards.sentences.clauses import subject_and_trait
from turmbau.cards.sentences.phrases import Phrase
from turmbau.cards.sentences.rewriting.order import in_plain_order
from turmbau.cards.sentences.rewriting.patterns import find
from turmbau.cards.sentences.rewriting.verbs import verb_second, verbs_first
from turmbau.cards.sentences.selections import ANY_BRICK, is_pair
from turmbau.cards.sentences.subjects import demand, subject_bricks
from turmbau.cards.sentences.traits import as_object, negation, restricted
from turmbau.cards.sentences.words import Fault, Word, first, words_for

_CLAUSE = "(?:(?!THEN|finite).)* finite (?:(?!THEN|COMMA).|COMMA (?=joiner|amount adjective+ (?:COMMA|joiner)))*"
_TWO_THAT_TOUCH = "^(?:ANY? NUMBER:2)? BRICK:many TOUCH EACH_OTHER? $"


class Conditional(Struct, frozen=True):
    word: Word
    premise: list[Word]
    conclusion: list[Word]
    only: bool = False
    """Whether it is "only if", which runs the other way."""


def conditional_in(words: list[Word]) -> Conditional | None:
    if found := find(f"^(IF|UNLESS) ({_CLAUSE}) (?:COMMA THEN?|THEN) (.+)", words) or find(
        "^(IF|UNLESS) (.* finite .*?) (IT .+)", words
    ):
        return Conditional(found[1][0], _main_clause(found[2]), _subject_first(found[3]))
    if found := find(f"^(?=finite)({_CLAUSE}) (?:COMMA THEN|COMMA (?=finite)|THEN) (.+)", words):
        return Conditional(words[0], verb_second(found[1]), _subject_first(found[2]))  # "Steht ein Stein schräg, …"
    if not (found := find("^(.+?) COMMA? (ONLY THEN?)? COMMA? (IF|UNLESS) COMMA? (.+?) COMMA? $", words)):
        return None
    _, conclusion, only, (word,), premise = found
    if allowed := find("^(.* MODAL:may) ONLY THEN? (?!COLOR|NUMBER|ONE|A) (.+)", conclusion):
        conclusion, only = allowed[1] + allowed[2], [word]
    elif stray := find("(ONLY) (?:THEN|ORIENTATION|PLACE|FLOOR)", conclusion):
        conclusion, only = [each for each in conclusion if each not in stray[1] and each.kind != "THEN"], [word]
    return Conditional(word, _main_clause(premise), conclusion, bool(only))


def _main_clause(words: list[Word]) -> list[Word]:
    """Turns "ein Stein schräg steht" into "ein Stein steht schräg"."""
    is_verb_last = find("^(?:(?!finite).)+ finite+ (?:$|joiner)", words)
    return verb_second(verbs_first(words)) if is_verb_last else words


def _subject_first(words: list[Word]) -> list[Word]:
    if not find("^finite", words) or find("^. (?:RELATION IT|IT:object)|^IS .* RELATION IT $", words):
        return words
    return verb_second(words)


def read_conditional(found: Conditional, read: Callable[[list[Word]], Condition]) -> Condition:
    """`read` gives the meaning of either half, where neither leans on the other."""
    unless = found.word.kind == "UNLESS"
    if unless and found.only:
        raise Fault(found.word, tr("does not fit here"))
    if not any(find("IT|THE OTHER", half) for half in (found.premise, found.conclusion)):
        premise = read(found.premise)
        conclusion = read(_as_a_fact(found.conclusion) if found.only else found.conclusion)
        premise, conclusion = (conclusion, premise) if found.only else (premise, conclusion)
        return AnyOf((premise if unless else Not(premise), conclusion))

    premise_words = in_plain_order(found.premise, is_demand=False)
    conclusion_words = in_plain_order(found.conclusion, is_demand=not found.only, bans=False)
    if find(_TWO_THAT_TOUCH, premise_words) and find("^IT", conclusion_words) and not (unless or found.only):
        return read([*words_for("NEIGHBOUR:many", found.word), *conclusion_words[1:]])
    leading, following = (
        (conclusion_words, premise_words) if find("^IT", premise_words) else (premise_words, conclusion_words)
    )
    if not (pronoun := find("^(?:IT|THE OTHER (?:ONE|BRICK:)?)", following)):
        raise Fault(first(following, "IT", "OTHER") or found.word, tr("leaves open which bricks are meant"))
    subject, own = subject_and_trait(leading)
    _, told = subject_and_trait([*words_for("EVERY:generic BRICK", following[0]), *following[len(pronoun[0]) :]])
    if first(pronoun[0], "OTHER"):
        if not is_pair(subject.bricks()):
            raise Fault(following[1], tr("leaves open which bricks are meant"))
        told = Related("same_color", SOME, as_object(restricted(ANY_BRICK, told, found.word), found.word))
    if subject.form == "NO" and leading is conclusion_words and not found.only:
        own = negation(own)
    elif subject.form not in ("A", "ONE", "ANY", "", "THE", "EVERY") or (
        subject.form == "EVERY" and leading is premise_words
    ):
        raise Fault(following[0], tr("leaves open which bricks are meant"))
    premise, conclusion = (told, own) if leading is conclusion_words else (own, told)
    premise, conclusion = (conclusion, premise) if found.only else (premise, conclusion)
    return _for_each(subject, negation(premise) if unless else premise, conclusion, found.word)


def _as_a_fact(words: list[Word]) -> list[Word]:
    return [replace(word, value="do") if word.kind == "MODAL" else word for word in words]


def _for_each(subject: Phrase, premise: Trait, conclusion: Trait, word: Word) -> Condition:
    (every,) = words_for("EVERY:generic", word)
    subject_bricks(subject)
    return demand(replace(subject, start=every, opening=[every], that=[*subject.that, premise]), conclusion)
