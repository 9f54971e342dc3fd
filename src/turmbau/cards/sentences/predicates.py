"""What a clause says of its subject: "is red", "does not touch the floor and rests on a blue brick"."""

from functools import cached_property, partial
from itertools import pairwise, takewhile
from typing import cast

from msgspec import Struct
from msgspec.structs import replace

from turmbau.base.language import tr
from turmbau.cards.conditions import NO, Is, Related, Relation, Trait
from turmbau.cards.sentences.patterns import find
from turmbau.cards.sentences.phrases import Phrase, as_high_as, described, none_of, related
from turmbau.cards.sentences.rewriting import in_plain_order
from turmbau.cards.sentences.rules import rewritten
from turmbau.cards.sentences.syntax import Node, parse
from turmbau.cards.sentences.traits import ANY_BRICK, BOTTOM, as_object, conjunction, disjunction, negation
from turmbau.cards.sentences.words import Fault, Word, and_in, first, misfit, unclear_denial, words_for

_LEADS = ("RELATION", "HIGHER", "AS_HIGH_AS")
"""Words that stand between a verb and its object."""
_APART = "^RELATIVE TOUCH (?:NOT EACH_OTHER?|EACH_OTHER NOT) $"
_NOTHING_ELSE = "^verb? (?:RELATION? NO|NOT RELATION? (?:ANY|A)) OTHER BRICK? $"


class Predicate(Struct, frozen=True, dict=True):
    joiner: Word | None
    verb: Word
    shares_verb: bool
    denial: Word | None
    """Its own, or one that reaches it from an earlier predicate."""
    complement: Node
    """It has no children if the verb stands alone."""
    listed: tuple["Predicate", ...] = ()
    """The further objects over which its "only" reaches."""
    closed_by: Word | None = None
    """The last word of "and nothing else", which says "only" too."""

    @property
    def is_floor(self) -> bool:
        return bool(find("^RELATION? ONLY? (?:FLOOR|PLACE:bottom) $", self.complement.words))

    @property
    def only(self) -> Word | None:
        return self.closed_by or (first(self.phrase.opening, "ONLY") if self.phrase and self.relation else None)

    @property
    def relation(self) -> str | None:
        if word := self.complement.word(*_LEADS):
            return word.value or "level"
        return (self.verb.value or "touches") if self.verb.kind == "TOUCH" else None

    @cached_property
    def phrase(self) -> Phrase | None:
        return next(map(phrase_of, self.complement.nodes("phrase")), None)


def phrase_of(node: Node) -> Phrase:
    """Of a phrase, or of a kind alone."""
    kinds = [node] if node.rule == "kind" else node.nodes("kind")
    kind = kinds[0].words if kinds else [word for word in node.words if word.kind == "PALETTE"]
    among = [word for each in node.nodes("among") for word in each.words]
    opening = [word for word in node.words if word not in kind and word not in among]
    clauses = {word: _ordered(word, opening) for word in kind if word.kind == "WHICH"}
    for which, clause in clauses.items():
        if find(_APART, clause) and find("(?:NUMBER:2|BOTH) $", opening):
            kind[kind.index(which)] = replace(which, kind="APART")
            return Phrase(node.words[0], opening, kind)
    said = {which: trait_of(predicates_of(parse(clause))) for which, clause in clauses.items()}
    that = [negation(trait) if which.value == "denied" else trait for which, trait in said.items()]
    return Phrase(node.words[0], opening, kind, that, bool(among))


def _ordered(which: Word, opening: list[Word]) -> list[Word]:
    words = in_plain_order([*words_for("RELATIVE", which), *which.inner], is_demand=False)
    return words if first(opening, "A", "ONE", "SOME", "NUMBER") else rewritten(words, "any of them")


def predicates_of(clause: Node) -> list[Predicate]:
    (node,) = clause.nodes("predicates")
    joiners = [child for child in node.children if isinstance(child, Word)]
    parts = [child for child in node.children if isinstance(child, Node)]
    for one, other in pairwise(joiners):
        if one.kind != other.kind and "nor" not in (one.value, other.value):
            raise Fault(other, tr("mixes “and” with “or”"))
    found: list[Predicate] = []
    for joiner, part in zip([None, *joiners], parts, strict=True):
        denials = [word for word in part.children if isinstance(word, Word) and word.kind == "NOT"]
        if len(denials) > 1:
            raise Fault(denials[1], tr("is a second negation"))
        shares_verb, denial = part.rule == "further", next(iter(denials), None)
        if joiner and not denial and joiner.value != "but" and (shares_verb or joiner.value in ("nor", "together")):
            denial = found[-1].denial or (joiner if joiner.value == "nor" else None)
        complement = next(iter(part.nodes("complement")), Node("complement", []))
        verb, complement = _sharing(found[-1], complement) if shares_verb else (part.words[0], complement)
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
    if own.kind in (*_LEADS, "PLACE") or find("^ORIENTATION WHICH* $", complement.words):
        return replace(before.verb, kind="IS") if before.verb.kind == "HAS" else before.verb, complement
    lead = [word for word in before.complement.children if isinstance(word, Word)]
    if first(lead, *_LEADS) and complement.nodes("phrase"):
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
        if joiner and joiner.kind == "AND" and joiner.value not in ("both", "together", "but"):
            if negative and (goes_on or adds_an_object):
                raise unclear_denial(joiner, formerly=None if goes_on or predicate.phrase else "_ TOUCH")
            _refuse_another(predicate, has_object=any(each.relation and each.phrase for run in runs for each in run))
        if goes_on:
            runs[-1].append(predicate)
        else:
            runs.append([predicate])
    traits = [_trait_of_run(run, of_none) for run in runs]
    return _joined([run[0] for run in runs], traits)


def _refuse_another(predicate: Predicate, has_object: bool) -> None:
    """The two objects of "touches a red brick and another brick" would be met by one."""
    if not ((phrase := predicate.phrase) and (other := first(phrase.kind, "OTHER"))):
        return
    is_another = predicate.shares_verb and phrase.form == "A"
    is_counted = has_object and first(phrase.opening, "NUMBER", "ONE") and phrase.most > 2 and len(phrase.kind) < 3
    if is_another or is_counted:
        reason = tr("asks for a further brick; say how many in all")
        raise Fault(other, reason, formerly={other: ""}, until=1 if is_another else 2)


def _joined(predicates: list[Predicate], traits: list[Trait]) -> Trait:
    links = [(each.joiner, each.denial) for each in predicates[1:] if each.joiner]
    if not links:
        return traits[0]
    kinds = ["AND" if joiner is denial else joiner.kind for joiner, denial in links]
    if len(set(kinds)) > 1:
        raise Fault(links[-1][0], tr("mixes “and” with “or”"))
    return (conjunction if kinds[0] == "AND" else disjunction)(traits, links[0][0])


def _trait_of_run(run: list[Predicate], of_none: bool) -> Trait:
    trait = _joined(run, [_trait(each, of_none) for each in run])
    return negation(trait) if run[0].denial else trait


def _trait(predicate: Predicate, of_none: bool) -> Trait:
    verb, complement, relation, phrase = predicate.verb, predicate.complement, predicate.relation, predicate.phrase
    if not complement.children:
        raise Fault(verb, tr("needs something to touch") if relation else tr("leaves the sentence unfinished"))
    if predicate.denial and phrase and phrase.form == "NO" and (not relation or first(phrase.kind, "OWN_COLOR")):
        raise Fault(predicate.denial, tr("is a second negation"))
    if predicate.closed_by:
        return _nothing_but(predicate, of_none)
    if complement.word("FLOOR") and verb.kind == "TOUCH" and not verb.value:
        return Is(BOTTOM)
    lead = complement.word(*_LEADS)
    verbs = (("IS", "HAS") if relation in ("level", "same_color") else ("IS",)) if lead else ("IS", "TOUCH")
    if not phrase or verb.kind not in verbs:
        raise Fault(complement.words[0], tr("does not go with “{word}”", word=verb.typed))
    if predicate.only and (predicate.listed or phrase.form in ("ONLY", "ONLY THE", "ONLY BOTH")):
        return _nothing_but(predicate, of_none)
    if relation is None:
        return described(phrase)
    if relation == "rests_on" and first(phrase.kind, "APART"):
        return related("bridges", replace(phrase, kind=phrase.kind[:-1]), False, of_none)
    if lead and lead.kind == "AS_HIGH_AS":
        bound = complement.word("BOUND")
        return as_high_as(bound.value if bound else "exactly", phrase, bool(predicate.denial), of_none)
    return related(relation, phrase, bool(predicate.denial), of_none)


def _nothing_but(head: Predicate, of_none: bool) -> Trait:
    """All that "only" lists is allowed. What it names one by one and joins by "and" is asked for as well."""
    only, relation, items = head.only, head.relation, (head, *head.listed)
    assert only and relation
    phrases = [each.phrase for each in items if each.phrase and not each.is_floor]
    has_floor, joiner = len(phrases) < len(items), items[-1].joiner if head.listed else None
    if head.denial or relation == "bridges" or (has_floor and relation not in ("touches", "rests_on")):
        raise misfit(only)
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
        last = items[-1].complement.words[-1]
        if not first(phrases[0].kind, "PALETTE", "OWN_COLOR", "WHICH"):
            banned, allowed = {last: "_ AND:but NOT PLACE:bottom"}, {last: "_ OR PLACE:bottom"}
            raise Fault(only, tr("could allow the floor, or not"), banned, allowed, formerly=allowed)
    traits = [related(relation, each, False, of_none) for each in named if asks]
    traits += [Is(BOTTOM)] * (has_floor and (asks or not phrases))
    if len(phrases) == 1 and not (named and phrases[0].bricks("OTHER") == ANY_BRICK):
        traits.append(related(relation, phrases[0].opened("ONLY"), False, of_none))
    elif len(phrases) != 1:
        rest = as_object(none_of(phrases), only) if phrases else ANY_BRICK
        traits.append(Related(cast(Relation, relation), NO, rest))
    return conjunction(traits, only)
