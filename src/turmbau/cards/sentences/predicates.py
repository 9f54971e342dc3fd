"""What a clause says of its subject: "is red", "does not touch the floor and rests on a blue brick"."""

from collections.abc import Iterator
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from turmbau.base.language import tr
from turmbau.cards.conditions import Is, Trait
from turmbau.cards.sentences import objects
from turmbau.cards.sentences.phrases import Phrase
from turmbau.cards.sentences.rewriting.order import in_plain_order
from turmbau.cards.sentences.rewriting.patterns import find
from turmbau.cards.sentences.selections import BOTTOM
from turmbau.cards.sentences.syntax import Node, parse
from turmbau.cards.sentences.traits import conjunction, disjunction, negation
from turmbau.cards.sentences.words import Fault, Word, first, inside, words_for

_APART = "^TOUCH NOT EACH_OTHER? $|^TOUCH EACH_OTHER NOT $"


class Predicate(Struct, frozen=True, dict=True):
    joiner: Word | None
    verb: Word
    shares_verb: bool
    denial: Word | None
    """Its own, or one that reaches it from an earlier predicate."""
    complement: Node | None

    @property
    def relation(self) -> str | None:
        if self.complement and (word := self.complement.word("RELATION", "HIGHER", "AS_HIGH_AS")):
            return word.value or "level"
        return (self.verb.value or "touches") if self.verb.kind == "TOUCH" else None

    @cached_property
    def phrase(self) -> Phrase | None:
        return next(map(phrase_of, self.complement.nodes("phrase") if self.complement else ()), None)


def phrase_of(node: Node) -> Phrase:
    """Of a phrase, or of a kind alone."""
    kinds = [node] if node.rule == "kind" else node.nodes("kind")
    kind = kinds[0].words if kinds else [word for word in node.words if word.kind == "PALETTE"]
    among = [word for each in node.nodes("among") for word in each.words]
    opening = [word for word in node.words if word not in kind and word not in among]
    clauses = [(word, _ordered(word)) for word in kind if word.kind == "WHICH"]
    for word, clause in clauses:
        if find(_APART, clause[1:]) and opening and (opening[-1].value == "2" or opening[-1].kind == "BOTH"):
            return Phrase(
                node.words[0], opening, [replace(word, kind="APART") if each is word else each for each in kind]
            )
    that = [trait_of(predicates_of(parse(clause).nodes("predicates")[0])) for _, clause in clauses]
    return Phrase(node.words[0], opening, kind, that, bool(among))


def _ordered(which: Word) -> list[Word]:
    return in_plain_order([*words_for("RELATIVE", which), *inside(which)], is_demand=False)


def predicates_of(node: Node) -> list[Predicate]:
    def parts() -> Iterator[tuple[Word | None, Node]]:
        joiner = None
        for child in node.children:
            if isinstance(child, Node):
                yield joiner, child
            elif joiner and joiner.kind != child.kind and "nor" not in (joiner.value, child.value):
                raise Fault(child, tr("mixes “and” with “or”"), {child: joiner.kind})
            else:
                joiner = child

    found: list[Predicate] = []
    for joiner, part in parts():
        denials = [word for word in part.children if isinstance(word, Word) and word.kind == "NOT"]
        if len(denials) > 1:
            raise Fault(denials[1], tr("is a second negation"))
        shares_verb, denial = part.rule == "further", next(iter(denials), None)
        if joiner and not denial and (shares_verb or joiner.value in ("nor", "together")):
            denial = found[-1].denial or (joiner if joiner.value == "nor" else None)
        verb = found[-1].verb if shares_verb else part.words[0]
        complement = next(iter(part.nodes("complement")), None)
        if shares_verb and complement:
            verb, complement = _sharing(found[-1], complement)
        found.append(Predicate(joiner, verb, shares_verb, denial, complement))
    return found


def _sharing(before: Predicate, complement: Node) -> tuple[Word, Node]:
    """In "rests on a red or a blue brick", the second object shares the "on" too."""
    own = complement.words[0]
    if own.kind in ("RELATION", "HIGHER", "AS_HIGH_AS", "PLACE") or find("^ORIENTATION WHICH* $", complement.words):
        return replace(before.verb, kind="IS") if before.verb.kind == "HAS" else before.verb, complement
    lead = [word for word in before.complement.children if isinstance(word, Word)] if before.complement else []
    if first(lead, "RELATION", "HIGHER", "AS_HIGH_AS") and complement.nodes("phrase"):
        return before.verb, Node("complement", (*lead, *complement.children))
    if own.kind == "FLOOR" and before.relation == "rests_on":
        return replace(before.verb, kind="TOUCH", value=""), complement
    return before.verb, complement


def trait_of(predicates: list[Predicate], of_none: bool = False) -> Trait:
    """`of_none` says that the subject is "no ..." or "neither ..."."""
    runs: list[list[Predicate]] = []  # each under one denial, or under none
    for predicate in predicates:
        joiner, goes_on = predicate.joiner, bool(runs and predicate.denial and predicate.denial is runs[-1][0].denial)
        negative = goes_on or (of_none and predicate.shares_verb and not predicate.denial)
        adds_an_object = predicate.relation and predicate.phrase and predicate.phrase.form != "NO"
        is_plain_and = joiner and joiner.kind == "AND" and joiner.value not in ("both", "together")
        if joiner and is_plain_and and negative and (goes_on or adds_an_object):
            raise Fault(joiner, tr("after “not” could deny each part or just the two together"), {joiner: "OR"})
        if joiner and is_plain_and and predicate.shares_verb and predicate.phrase and predicate.phrase.form == "A":
            _refuse_another(predicate.phrase)
        if goes_on:
            runs[-1].append(predicate)
        else:
            runs.append([predicate])
    traits = [_denied(_joined(run, [_trait(each, of_none) for each in run]), run[0].denial) for run in runs]
    return _joined([run[0] for run in runs], traits)


def _refuse_another(phrase: Phrase) -> None:
    """The two objects of "touches a red brick and another brick" would be met by one."""
    if other := first(phrase.kind, "OTHER"):
        raise Fault(other, tr("asks for a further brick; say how many in all"), formerly={other: ""})


def _joined(predicates: list[Predicate], traits: list[Trait]) -> Trait:
    joiners = [each.joiner for each in predicates[1:] if each.joiner]
    if not joiners:
        return traits[0]
    kinds = [
        "AND" if each.denial is each.joiner else joiner.kind
        for each, joiner in zip(predicates[1:], joiners, strict=True)
    ]
    if len(set(kinds)) > 1:
        raise Fault(joiners[-1], tr("mixes “and” with “or”"))
    return (conjunction if kinds[0] == "AND" else disjunction)(traits, joiners[0])


def _denied(trait: Trait, denial: Word | None) -> Trait:
    return negation(trait) if denial else trait


def _trait(predicate: Predicate, of_none: bool) -> Trait:
    verb, complement, relation, phrase = predicate.verb, predicate.complement, predicate.relation, predicate.phrase
    if not complement:
        raise Fault(verb, tr("needs something to touch") if relation else tr("leaves the sentence unfinished"))
    if predicate.denial and phrase and phrase.form == "NO" and (not relation or first(phrase.kind, "OWN_COLOR")):
        raise Fault(predicate.denial, tr("is a second negation"))
    if complement.word("FLOOR") and verb.kind == "TOUCH" and not verb.value:
        return Is(BOTTOM)
    lead = complement.word("RELATION", "HIGHER", "AS_HIGH_AS")
    fits = (
        (verb.kind == "IS" or (verb.kind == "HAS" and relation in ("level", "same_color")))
        if lead
        else verb.kind != "HAS"
    )
    if not phrase or not fits:
        raise Fault(complement.words[0], tr("does not go with “{word}”", word=verb.typed))
    if relation is None:
        return objects.described(phrase)
    if relation == "rests_on" and first(phrase.kind, "APART"):
        return objects.related("bridges", replace(phrase, kind=phrase.kind[:-1]), False, of_none)
    if lead and lead.kind == "AS_HIGH_AS":
        bound = complement.word("BOUND")
        return objects.as_high_as(bound.value if bound else "exactly", phrase, bool(predicate.denial), of_none)
    return objects.related(relation, phrase, bool(predicate.denial), of_none)
