"""Clauses that lean on the one before: for their verb, or for their subject, as "it" and "the other" do."""

from collections.abc import Sequence
from typing import NamedTuple

from turmbau.base.language import tr
from turmbau.cards.conditions import EVERY, NO, SOME, Amount, Condition
from turmbau.cards.sentences.clauses import read_clause, subject_and_trait
from turmbau.cards.sentences.patterns import Groups, find
from turmbau.cards.sentences.phrases import the_rest, whole_number
from turmbau.cards.sentences.rules import caseless
from turmbau.cards.sentences.subjects import all_of, subject_amount, subject_bricks
from turmbau.cards.sentences.traits import (
    ANY_BRICK,
    counted,
    disjunction,
    exclude_each_other,
    in_the_box,
    negation,
    restricted,
)
from turmbau.cards.sentences.words import (
    VERBS,
    Fault,
    Word,
    colors_in,
    first,
    grouped,
    too_much,
    unclear_bricks,
    words_for,
)

_HALVES = "^(nonverb+) (verb .*)"
_A_SUBJECT = "(?:amount+ adjective* (?:noun|ONE)?|(?:COLOR|ORIENTATION) BRICK:many?)"
_ECHO = f"^({_A_SUBJECT}) (?:(?:MODAL|IS:) (NOT)? IS:?|(NOT)) $"
_SUBJECT_ALONE = "^(amount+ COLOR BRICK?) () () $"
_REST = "NOT? (?:ORIENTATION|PLACE|FLOOR|COLOR|RELATION .+|amount .+)"
_GAPPED = f"^(the_other|the_rest|count BRICK?|amount+ COLOR BRICK?|COLOR BRICK? (?!amount)) ({_REST}) $"
_DESCRIPTION = "^NOT? (?:ORIENTATION|PLACE|RELATION)"
_LIMITED = "^(?:BOUND:exactly|BOUND:at_most|BOUND:under|ONLY|SINGLE|NUMBER)"
_DEFINITE = "^(?:THE|EVERY|BOTH|adjective|noun)"
_SEVERAL = "noun:many|BOTH|NUMBER (?<!NUMBER:1)"
_TAKES_AN_OBJECT = "(TOUCH|IS (?:RELATION|HIGHER))"
_OBJECT = f"{_TAKES_AN_OBJECT} (?!THE|EVERY|BOTH|NO) (amount+) (adjective* noun? PLACE?) $"


def leans_on(clause: Sequence[Word], before: Sequence[Word]) -> bool:
    """Whether these words without a verb are a clause, and no further object of `before`."""
    if find(_ECHO, clause):  # but not "muss liegen und blau sein"
        return not (find("IS: $", clause) and find("MODAL .* verb $", before))
    if find(_SUBJECT_ALONE, clause) and find("^amount+ COLOR", before):
        # A German object has a case of its own, except after "als" and "wie".
        takes_a_case = find("TOUCH|RELATION:rests_on", before) and clause[0].value == "subject"
        return bool(takes_a_case) or not first(before, "TOUCH", "HAS", "RELATION", "HIGHER", "AS_HIGH_AS")
    if not (found := find(_GAPPED, clause)):
        return False
    _, subject, rest = found
    if find("^the_other $", subject):
        # After "a red brick", "the other red" is an object.
        colors = {word.value for word in rest[:1] if word.kind == "COLOR"}
        earlier = find("^(?:A|ONE) amount* (COLOR?)", before)
        return bool(earlier and colors.isdisjoint(word.value for word in earlier[1]))
    if first(before, "TOUCH", "HAS", "THERE", "HIGHER") or not find(_DESCRIPTION, rest):
        return False
    return not first(before, "RELATION") or bool(find("^amount* (?:OTHER|$)|^A:subject", subject))


def with_verb(clause: list[Word], before: list[Word]) -> list[Word]:
    """`before` is in plain order."""
    said = find("^nonverb+ (verb) (.*)", before)
    if said and (echo := find(_ECHO, clause) or find(_SUBJECT_ALONE, clause)):
        _, subject, denial, bare_denial = echo
        if first(said[2], "NOT", "NO", "AND", "OR"):
            raise Fault(clause[-1], tr("leaves open what is meant; say it in full"))
        return [*subject, *said[1], *denial, *bare_denial, *said[2]]
    if said and not first(clause, *VERBS) and (gapped := find(_GAPPED, clause)):
        _, subject, rest = gapped
        relation = said[2][:1] if first(said[2][:1], "RELATION", "HIGHER") and find("^amount", rest) else []
        verb = words_for("IS", rest[0]) if find(_DESCRIPTION, rest) else said[1]
        return [*subject, *verb, *relation, *rest]
    return clause


class Pronoun(NamedTuple):
    word: Word
    amount: list[Word]
    """Empty if it stands for all of those bricks."""
    predicates: list[Word]

    @classmethod
    def of(cls, words: list[Word], before: list[Word]) -> "Pronoun | None":
        found, word = find("^(?:IT|(amount+) THEM) (verb .*)", words), first(words, "IT", "THEM") or words[0]
        named = find("^THE (?!COLOR:grey) (COLOR|ORIENTATION) (?:BRICK:|ONE)? (verb .*)", words)
        if named and (again := find(f"(?:A|ONE|NUMBER:1) {named[1][0].kind}:{named[1][0].value.split()[0]}", before)):
            return cls(again[0][1], [], named[2])  # "… touches a blue brick, the blue one is vertical"
        if not found and find("NUMBER (?<!NUMBER:1)", before):  # "…, both are red", "…, and one is red"
            found = find("^(?=(?:BOTH|EVERY) verb|count IS NOT? COLOR $) (amount+) (.*)", words)
        return cls(word, [] if find("^(?:EVERY|BOTH) $", found[1]) else found[1], found[2]) if found else None

    def object_meant(self, subject: list[Word], predicates: list[Word]) -> Groups | None:
        """The verb, the amount and the kind of the object, if it means that and not the subject."""
        if not (objects := find(f"{_TAKES_AN_OBJECT} NOT? (amount .*)", predicates)):
            return None
        found, names_a_color = find(_OBJECT, predicates), find("^IS NOT? A? COLOR", self.predicates)
        is_plural = bool(self.amount) or self.word.value == "many" or self.word.kind in ("BOTH", "EVERY")

        def fits(phrase: list[Word]) -> bool:
            if self.word.kind in ("COLOR", "ORIENTATION"):
                return self.word in phrase
            has_number = self.word.value == "object" or bool(find(_SEVERAL, phrase)) >= is_plural
            return has_number and not (names_a_color and first(phrase, "COLOR"))

        is_singular = self.word.kind == "IT" and not self.word.value
        if not fits(objects[2]) or (is_singular and find(_SEVERAL, objects[2])):
            return None
        if not found and self.word.kind != "IT" and find("^THE COLOR:grey", objects[2]):
            return None
        is_nearest = self.word.kind == "THEM" and not is_plural and first(found[2] if found else [], "BOUND", "ONLY")
        is_clear = is_nearest or not fits(subject) or (self.word.kind == "THEM" and find(_DEFINITE, subject))
        if not (found and found[0] == objects[0] and is_clear) or first(subject + predicates, "NOT", "NO", "OR"):
            raise Fault(self.word, tr("could mean either brick"))
        return found


def spelt_out(pronoun: Pronoun, before: list[Word]) -> tuple[list[Word], bool]:
    """The clause without its pronoun, and whether it now holds the clause before, too."""
    word, amount, said = pronoun
    if not (found := find("^THERE verb (nonverb+) () $", before) or find(_HALVES, before)):
        raise unclear_bricks(word)
    _, subject, predicates = found
    if (counts := find("^.* (joiner) (BOUND .*)", subject)) and counts[1][0].span == counts[2][0].span:
        subject = counts[2]  # "2 or 3 bricks" was spelt out
    own = predicates[: next((at for at, each in enumerate(predicates) if each.value == "them"), None)]
    is_the_floor = first(own, "FLOOR") and find("^IS NOT? RELATION:touches", said)
    if first(subject, "EXCEPTION", "TOWER", "COMPARE", "SOLE", "NOT") or is_the_floor:
        raise Fault(word, tr("could mean either brick"))
    if found := pronoun.object_meant(subject, own):
        return _of_the_object(pronoun, before, found), True
    kind = _without_amount(subject) or words_for("BRICK:many", word)
    if subject[0].kind == "NO" and not amount:
        return [*words_for("EVERY:generic", word), *kind, *said], False
    if find("THE OTHER (?:ONE|BRICK:)? $", said) and (color := first(subject, "COLOR")):
        said = [*(each for each in said if each.kind not in ("ONE", "BRICK")), color]
    if find(_DEFINITE, subject) and (amount or not find("(?:NO|ANY) OTHER", said)):
        opening = amount or [each for each in subject if each not in kind]
        is_generic = first(opening, "EVERY") or find("^COLOR (?<!COLOR:grey) $", subject)
        return [*(words_for("EVERY:generic", word) if is_generic else opening), *kind, *said], False
    if amount or find(_LIMITED, subject) or (word.kind != "IT" and word.value == "many"):
        if first(subject, "AND", "OR", "NO", "PALETTE"):
            raise unclear_bricks(word)
        which = [grouped("WHICH", predicates, word)] if predicates else []
        every = "BOTH" if find("^BOUND:exactly NUMBER:2", subject) and first(said, "EACH_OTHER") else "EVERY:generic"
        return [*(amount or words_for(every, word)), *kind, *which, *said], False
    return [*subject, *predicates, *words_for("AND:both" * bool(predicates), word), *said], True


def none_but(found: Groups, said: list[Word], word: Word) -> list[Word]:
    """The predicate that this is said of every such object."""
    _, verb, _, kind = found
    if find("^OTHER? BRICK? $", kind) and find("^IS (?:COLOR|ORIENTATION) $", said):
        return [*verb, *words_for("ONLY:bricks", word), said[1], *words_for("BRICK:many", word)]
    return [*verb, *words_for("NO", word), *(kind or words_for("BRICK", word)), grouped("WHICH", said, word, "denied")]


def _of_the_object(pronoun: Pronoun, before: list[Word], found: Groups) -> list[Word]:
    word, amount, said = pronoun
    _, verb, count, kind = found
    narrowed = [*words_for("BRICK" * (not first(kind, "BRICK", "BRIDGE")), word), grouped("WHICH", said, word)]
    if amount:
        amount = words_for("SOME", word) if find("^(?:ONE|A) $", amount) else list(map(caseless, amount))
        return [*before, *words_for("AND:them", word), *verb, *amount, *kind, *narrowed]
    if find(_LIMITED, count) or find(_SEVERAL, count + kind):
        return [*before, *words_for("AND:them", word), *none_but(found, said, word)]
    return [*before, *narrowed]


def read_after(words: list[Word], before: list[Word], is_alternative: bool) -> tuple[Condition, list[Word]]:
    """The meaning of a clause, and its words in full. `before` is the clause before it, in full; or empty."""
    of_each = find("^amount+ (BRICK PALETTE) verb", before)
    if of_each and (one := find("^(?:ONE|A|the_other) (verb .*)", words)):
        words = [*words_for("A", words[0]), *of_each[1], *one[1]]  # "one of each colour stands, and one lies"
        if not exclude_each_other(subject_and_trait(before)[1], subject_and_trait(words)[1]):
            raise too_much(words[0])
    if not before or first(before, "TOWER", "COMPARE", "PALETTE") or not (earlier := find(_HALVES, before)):
        return read_clause(words), words
    _, subject, predicates = earlier
    if first(subject, "THERE"):
        subject, predicates = [word for word in predicates[1:] if word.kind != "WHICH"], []
    kind = _without_amount(subject)
    # After "touches two red bricks", "one" could mean one of those.
    has_plural_object = find("(?:TOUCH|RELATION|HIGHER) .* (?:noun:many|BOTH)", predicates)
    second = find(f"^(the_other{'' if has_plural_object else '|ONE|A:subject'}) (verb .*)", words)
    if second and predicates and kind and not is_alternative:
        full = [*words_for("SOME", words[0]), *kind, *second[2]]
        if find("^(?:A|ONE) (?!OR_MORE)", before):
            return _another(before, full), full
        if first(second[1], "OTHER") and find("^(?:BOUND:exactly|ONLY) (?:A|ONE|NUMBER:1)", before):
            return _one_that_lacks_it(before, full), full
    if rest := find("^(the_rest) (verb .*)", words):
        return _the_rest(before, rest[1], rest[2]), words
    if (counting := find("^(count) (verb .*)", words)) and _is_counted_again(kind, counting[1]):
        _, count, said = counting
        if has_plural_object:
            raise unclear_bricks(count[-1], formerly={count[-1]: "_ BRICK"}, until=1)
        words = [*count, *kind, *said]
    return read_clause(words), words


def _without_amount(subject: list[Word]) -> list[Word]:
    return [word for word in subject if not find("^amount", [word])]


def _is_counted_again(kind: list[Word], count: list[Word]) -> bool:
    """In "both red bricks touch the floor, and at least one is vertical", that one is red. Three could not be."""
    colors, is_a_kind = colors_in(kind), find("^(?!BRICK $|LEVEL:topmost|BRICK PLACE:topmost) .", kind)
    numbers = (whole_number(word) for word in count if word.kind == "NUMBER")
    return bool(is_a_kind) and (not colors or all(number <= in_the_box(colors) for number in numbers))


def _another(one: list[Word], other: list[Word]) -> Condition:
    """That a second brick has the other trait. Where one brick could have both, two must have either."""
    (subject, first_trait), (_, trait) = subject_and_trait(one), subject_and_trait(other)
    if exclude_each_other(first_trait, trait):
        return read_clause(other)
    either = disjunction([first_trait, trait], other[0])
    return all_of([read_clause(other), counted(Amount("at_least", 2), subject_bricks(subject), either)])


def _one_that_lacks_it(one: list[Word], other: list[Word]) -> Condition:
    """After "exactly one", the other is one that lacks the first trait."""
    (subject, first_trait), (_, trait) = subject_and_trait(one), subject_and_trait(other)
    return counted(SOME, restricted(subject_bricks(subject), negation(first_trait), other[0]), trait)


def _the_rest(before: list[Word], opening: list[Word], predicates: list[Word]) -> Condition:
    """Such as "the grey brick is tilted, and no other brick is"."""
    subject, earlier = subject_and_trait(before)
    bricks = subject_bricks(subject)
    amount, word = subject_amount(subject), opening[0]
    all_or_none = words_for("NO BRICK" if word.kind == "NO" else "EVERY:generic BRICK", word)
    _, trait = subject_and_trait([*all_or_none, *predicates])
    if subject.form in ("", "THE", "EVERY", "BOTH") and bricks != ANY_BRICK:
        rest = the_rest(bricks, subject)
    elif subject.form in ("A", "ONE", "BOUND ONE", "BOUND NUMBER") and word.kind == "NO" and trait == earlier:
        return counted(Amount("at_most", amount.number), ANY_BRICK, trait)
    elif amount.kind == "exactly" and amount != NO and bricks == ANY_BRICK and trait != earlier:
        rest = restricted(bricks, negation(earlier), word)
    else:
        raise unclear_bricks(first(opening, "OTHER") or word)
    if not (first(opening, "EVERY", "NO") or any(each.value == "many" for each in opening)):
        raise unclear_bricks(word)
    return counted(NO if word.kind == "NO" else EVERY, rest, trait)
