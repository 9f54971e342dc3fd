"""Sentences with "if", "only if" and "unless"."""

from collections.abc import Callable

from msgspec import Struct
from msgspec.structs import replace

from turmbau.base.language import tr
from turmbau.cards.conditions import SOME, AllOf, AnyOf, Condition, Is, Not, Related, Trait
from turmbau.cards.sentences.clauses import subject_and_trait
from turmbau.cards.sentences.phrases import Phrase, refuse_superlative
from turmbau.cards.sentences.pronouns import Pronoun, none_but
from turmbau.cards.sentences.rewriting.gaps import with_verb
from turmbau.cards.sentences.rewriting.order import in_plain_order
from turmbau.cards.sentences.rewriting.patterns import Groups, find, rewritten
from turmbau.cards.sentences.rewriting.verbs import main_clause, verb_second
from turmbau.cards.sentences.subjects import all_of, demand
from turmbau.cards.sentences.traits import ANY_BRICK, as_object, being, is_pair, negation, restricted
from turmbau.cards.sentences.words import VERBS, Fault, Word, first, too_much, words_for

_CLAUSE = "(?:(?!THEN|finite).)* finite (?:(?!THEN|COMMA).|COMMA (?=joiner|amount adjective+ (?:COMMA|joiner)))*"
_HALVES = (
    "(.+?) COMMA? THEN (.+)",
    f"({_CLAUSE}) COMMA (.+)",
    "((?:(?!finite).)+ verb) (finite .+)",
    "(.* finite .*?) ((?:IT|EVERY THEM) .+)",
    "(plain+ finite plain+?) (amount+ adjective* noun? finite .+)",
)
_TWO_THAT_TOUCH = "^(?:ANY? NUMBER:2)? BRICK:many TOUCH EACH_OTHER? $"
_IN_A_PREMISE = (
    ("COLOR", "^(?!COLOR:grey) (COLOR) (?=finite (?:(?!NOT|NO|ONLY).)* $)", "SOME 1"),
    ("ANY", "ANY", "SOME"),
)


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
        raise Fault(found.word, tr("does not fit here"))
    said, otherwise = (find("^(.+?) COMMA? ELSE (.+)", found.conclusion) or [[], found.conclusion, []])[1:]
    found, runs_both_ways = replace(found, conclusion=said), found.word.value == "both"
    if (otherwise or runs_both_ways) and (unless or found.only):
        raise too_much(found.word)
    if any(find("IT|THEM|THE OTHER", half) for half in (found.premise, said)) or _names_again(found):
        if otherwise:
            raise too_much(found.word)
        ways = [found, replace(found, only=True)] if runs_both_ways else [found]
        return all_of([_of_one_brick(way, read) for way in ways])
    premise = read(rewritten(found.premise, _IN_A_PREMISE))
    conclusion = read(_as_a_fact(said) if found.only else said)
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
    if present := find(
        "^THERE verb (amount* adjective* noun? PLACE? WHICH*) $", premise_words
    ):  # "if grey is used, it …"
        premise_words = [*present[1], *words_for("IS A BRICK", found.word)]
    if (pronoun := Pronoun.of(conclusion_words, premise_words)) and (
        halves := find("^(plain+) (verb .*)", premise_words)
    ):
        if pronoun.amount:
            raise Fault(pronoun.word, tr("leaves open which bricks are meant"))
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
        raise Fault(following[0], tr("leaves open which bricks are meant"))
    premise, conclusion = (told, own) if ends_in_premise != found.only else (own, told)
    that = [*subject.that, narrowing, negation(premise) if unless else premise]
    refuse_superlative(subject)
    return demand(replace(subject.as_generic(found.word), that=that), conclusion)


def _names_again(found: Conditional) -> bool:
    named = find("^THE (?!COLOR:grey) (COLOR|ORIENTATION) (?:BRICK:|ONE)? finite", found.conclusion)
    return bool(named and any(word.value == named[1][0].value for word in found.premise))


def _object_meant(pronoun: Pronoun, subject: list[Word], predicates: list[Word]) -> Groups | None:
    """After "if", "it" is the subject, unless that has a colour already."""
    is_subject = pronoun.word.kind == "IT" and not (
        first(subject, "COLOR") and find("^IS NOT? COLOR", pronoun.predicates)
    )
    return None if is_subject else pronoun.object_meant(subject, predicates)


def _said_of_pronoun(words: list[Word], subject: Phrase) -> tuple[Trait, Trait]:
    """What is said of "it" or of "the other", as a trait of the subject; and what an exception leaves of that."""
    pronoun = find("^(?:IT|THE OTHER (?:ONE|BRICK:)?)", words)
    if not pronoun or (first(pronoun[0], "OTHER") and not is_pair(subject.bricks())):
        raise Fault(first(words, "IT", "OTHER") or words[0], tr("leaves open which bricks are meant"))
    meant, trait = subject_and_trait([*words_for("EVERY:generic BRICK", words[0]), *words[len(pronoun[0]) :]])
    if first(pronoun[0], "IT"):
        return trait, being(meant.bricks(), words[0])
    return Related("same_color", SOME, as_object(restricted(meant.bricks(), trait, words[0]), words[0])), Is(ANY_BRICK)


def _as_a_fact(words: list[Word]) -> list[Word]:
    return [replace(word, value="do") if word.kind == "MODAL" else word for word in words]
