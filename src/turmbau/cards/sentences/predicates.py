"""What a clause says of its subject: "is red", "does not touch the floor and rests on a blue brick"."""

from collections.abc import Iterator
from functools import cached_property, partial
from itertools import takewhile
from typing import cast

from msgspec import Struct
from msgspec.structs import replace

from turmbau.base.language import tr
from turmbau.cards.conditions import NO, Is, Related, Relation, Trait
from turmbau.cards.sentences import objects
from turmbau.cards.sentences.phrases import Phrase
from turmbau.cards.sentences.rewriting.lists import and_in
from turmbau.cards.sentences.rewriting.order import in_plain_order
from turmbau.cards.sentences.rewriting.patterns import find, rewritten
from turmbau.cards.sentences.rewriting.scope import ANY_OF_THEM
from turmbau.cards.sentences.syntax import Node, parse
from turmbau.cards.sentences.traits import ANY_BRICK, BOTTOM, as_object, conjunction, disjunction, negation
from turmbau.cards.sentences.words import Fault, Word, first, inside, unclear_denial, words_for

_APART = "^TOUCH NOT EACH_OTHER? $|^TOUCH EACH_OTHER NOT $"
_NOTHING_ELSE = "^verb? (?:RELATION? NO|NOT RELATION? (?:ANY|A)) OTHER BRICK? $"


class Predicate(Struct, frozen=True, dict=True):
    joiner: Word | None
    verb: Word
    shares_verb: bool
    denial: Word | None
    """Its own, or one that reaches it from an earlier predicate."""
    complement: Node | None
    listed: tuple["Predicate", ...] = ()
    """The further objects over which its "only" reaches."""
    closed_by: Word | None = None
    """The last word of "and nothing else", which says "only" too."""

    @property
    def is_floor(self) -> bool:
        return bool(self.complement and find("^RELATION? ONLY? (?:FLOOR|PLACE:bottom) $", self.complement.words))

    @property
    def only(self) -> Word | None:
        return self.closed_by or (first(self.phrase.opening, "ONLY") if self.phrase and self.relation else None)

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
    clauses = [(word, _ordered(word, opening)) for word in kind if word.kind == "WHICH"]
    for word, clause in clauses:
        if find(_APART, clause[1:]) and opening and (opening[-1].value == "2" or opening[-1].kind == "BOTH"):
            return Phrase(
                node.words[0], opening, [replace(word, kind="APART") if each is word else each for each in kind]
            )
    that = [trait_of(predicates_of(parse(clause).nodes("predicates")[0])) for _, clause in clauses]
    that = [
        negation(trait) if word.value == "denied" else trait for (word, _), trait in zip(clauses, that, strict=True)
    ]
    return Phrase(node.words[0], opening, kind, that, bool(among))


def _ordered(which: Word, opening: list[Word]) -> list[Word]:
    """In "every brick that touches the red bricks", touching one of them is enough."""
    words = in_plain_order([*words_for("RELATIVE", which), *inside(which)], is_demand=False)
    return words if first(opening, "A", "ONE", "SOME", "NUMBER") else rewritten(words, [ANY_OF_THEM])


def predicates_of(node: Node) -> list[Predicate]:
    def parts() -> Iterator[tuple[Word | None, Node]]:
        joiner = None
        for child in node.children:
            if isinstance(child, Node):
                yield joiner, child
            elif joiner and joiner.kind != child.kind and "nor" not in (joiner.value, child.value):
                raise Fault(child, tr("mixes “and” with “or”"))
            else:
                joiner = child

    found: list[Predicate] = []
    for joiner, part in parts():
        denials = [word for word in part.children if isinstance(word, Word) and word.kind == "NOT"]
        if len(denials) > 1:
            raise Fault(denials[1], tr("is a second negation"))
        shares_verb, denial = part.rule == "further", next(iter(denials), None)
        if joiner and not denial and joiner.value != "but" and (shares_verb or joiner.value in ("nor", "together")):
            denial = found[-1].denial or (joiner if joiner.value == "nor" else None)
        verb = found[-1].verb if shares_verb else part.words[0]
        complement = next(iter(part.nodes("complement")), None)
        if shares_verb and complement:
            verb, complement = _sharing(found[-1], complement)
        predicate = Predicate(joiner, verb, shares_verb, denial, complement)
        earlier = list(takewhile(partial(_goes_with, predicate), reversed(found)))[::-1]
        if earlier and find(_NOTHING_ELSE, part.words) and joiner and joiner.kind == "AND":
            head = replace(earlier[0], listed=(*earlier[0].listed, *earlier[1:]), closed_by=part.words[-1])
            found[-len(earlier) :] = [head]
        elif shares_verb and found[-1].only and not denials and _is_an_item(predicate, found[-1]):
            found[-1] = replace(found[-1], listed=(*found[-1].listed, predicate))
        else:
            found.append(predicate)
    return found


def _goes_with(predicate: Predicate, earlier: Predicate) -> bool:
    """Whether the earlier one names something to which the brick has the same relation."""
    is_named = earlier.is_floor or (earlier.phrase and earlier.phrase.form != "NO" and not earlier.phrase.palette)
    return bool(is_named and not earlier.denial and earlier.relation and earlier.relation == predicate.relation)


def _is_an_item(predicate: Predicate, head: Predicate) -> bool:
    """Of the list in "only red bricks, the grey brick or the floor"."""
    if predicate.joiner and predicate.joiner.value == "but":
        return False
    is_plain = predicate.phrase and predicate.phrase.form in ("", "THE", "BOTH", "A", "ONE", "NUMBER")
    return predicate.is_floor or bool(is_plain and predicate.relation == head.relation)


def _sharing(before: Predicate, complement: Node) -> tuple[Word, Node]:
    """In "rests on a red or a blue brick", the second object shares the "on" too."""
    own = complement.words[0]
    if own.kind in ("RELATION", "HIGHER", "AS_HIGH_AS", "PLACE") or find("^ORIENTATION WHICH* $", complement.words):
        return replace(before.verb, kind="IS") if before.verb.kind == "HAS" else before.verb, complement
    lead = [word for word in before.complement.children if isinstance(word, Word)] if before.complement else []
    if first(lead, "RELATION", "HIGHER", "AS_HIGH_AS") and complement.nodes("phrase"):
        return before.verb, Node("complement", [*lead, *complement.children])
    if own.kind == "FLOOR" and before.relation == "rests_on":
        return replace(before.verb, kind="TOUCH", value=""), complement
    return before.verb, complement


def trait_of(predicates: list[Predicate], of_none: bool = False) -> Trait:
    """`of_none` says that the subject is "no ..." or "neither ..."."""
    runs: list[list[Predicate]] = []  # each under one denial, or under none
    for predicate in predicates:
        joiner, goes_on = predicate.joiner, bool(runs and predicate.denial and predicate.denial is runs[-1][0].denial)
        negative = goes_on or (of_none and predicate.shares_verb and not predicate.denial)
        adds_an_object = predicate.relation and (not predicate.phrase or predicate.phrase.form != "NO")
        is_plain_and = joiner and joiner.kind == "AND" and joiner.value not in ("both", "together", "but")
        if joiner and is_plain_and and negative and (goes_on or adds_an_object):
            raise unclear_denial(joiner, formerly=None if goes_on or predicate.phrase else "_ TOUCH")
        if joiner and is_plain_and and predicate.shares_verb and predicate.phrase and predicate.phrase.form == "A":
            _refuse_another(predicate.phrase)
        has_object = any(each.relation and each.phrase for run in runs for each in run)
        if has_object and is_plain_and and predicate.phrase and first(predicate.phrase.opening, "NUMBER", "ONE"):
            _refuse_another(predicate.phrase if predicate.phrase.most > 2 else None, until=2)
        if goes_on:
            runs[-1].append(predicate)
        else:
            runs.append([predicate])
    traits = [_denied(_joined(run, [_trait(each, of_none) for each in run]), run[0].denial) for run in runs]
    return _joined([run[0] for run in runs], traits)


def _refuse_another(phrase: Phrase | None, until: int = 1) -> None:
    """The two objects of "touches a red brick and another brick" would be met by one."""
    if phrase and (other := first(phrase.kind, "OTHER")) and (until == 1 or len(phrase.kind) < 3):
        raise Fault(other, tr("asks for a further brick; say how many in all"), formerly={other: ""}, until=until)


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
    if predicate.closed_by:
        return _nothing_but(predicate, of_none)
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
    if predicate.only and (predicate.listed or phrase.form in ("ONLY", "ONLY THE", "ONLY BOTH")):
        return _nothing_but(predicate, of_none)
    if relation is None:
        return objects.described(phrase)
    if relation == "rests_on" and first(phrase.kind, "APART"):
        return objects.related("bridges", replace(phrase, kind=phrase.kind[:-1]), False, of_none)
    if lead and lead.kind == "AS_HIGH_AS":
        bound = complement.word("BOUND")
        return objects.as_high_as(bound.value if bound else "exactly", phrase, bool(predicate.denial), of_none)
    return objects.related(relation, phrase, bool(predicate.denial), of_none)


def _nothing_but(head: Predicate, of_none: bool) -> Trait:
    """All that "only" lists is allowed. What it names one by one and joins by "and" is asked for as well."""
    only, relation, items = head.only, head.relation, (head, *head.listed)
    assert only and relation and head.complement
    phrases = [each.phrase for each in items if each.phrase and not each.is_floor]
    has_floor, joiner = len(phrases) < len(items), items[-1].joiner if head.listed else None
    if head.denial or relation == "bridges" or (has_floor and relation not in ("touches", "rests_on")):
        raise Fault(only, tr("does not fit here"))
    named = [each if only.value == "hue" else each.exact for each in phrases if each.exact.opening]
    named = [each.opened("SOME") if first(each.kind, "OWN_COLOR") else each for each in named]
    named += [each.opened("SOME") for each in phrases if head.closed_by and not each.opening and not and_in(each.kind)]
    asks = only.value != "may" and not (joiner and joiner.kind == "OR")
    if joiner and not asks and (count := first((word for each in phrases for word in each.opening), "NUMBER", "ONE")):
        raise Fault(count, tr("could limit the number or the kind"), {count: ""}, formerly={joiner: "_ TOUCH"})
    if joiner and asks and has_floor and len(named) < len(phrases):
        apart = {joiner: "_ TOUCH"}
        asked = {only: "", head.listed[0].joiner or joiner: "_ ONLY"} if head.is_floor else apart
        raise Fault(joiner, tr("could allow the floor, or ask for it"), {joiner: "OR"}, asked, formerly=apart)
    if relation == "rests_on" and not (has_floor or (asks and named) or only.value == "bricks"):
        last = (items[-1].complement or head.complement).words[-1]
        if not first(phrases[0].kind, "PALETTE", "OWN_COLOR", "WHICH"):
            banned, allowed = {last: "_ AND:but NOT PLACE:bottom"}, {last: "_ OR PLACE:bottom"}
            raise Fault(only, tr("could allow the floor, or not"), banned, allowed, formerly=allowed)
    traits = [objects.related(relation, each, False, of_none) for each in named if asks]
    traits += [Is(BOTTOM)] * (has_floor and (asks or not phrases))
    if len(phrases) == 1 and not (named and phrases[0].bricks("OTHER") == ANY_BRICK):
        traits.append(objects.related(relation, phrases[0].opened("ONLY"), False, of_none))
    elif len(phrases) != 1:
        rest = as_object(objects.none_of(phrases), only) if phrases else ANY_BRICK
        traits.append(Related(cast(Relation, relation), NO, rest))
    return conjunction(traits, only)
