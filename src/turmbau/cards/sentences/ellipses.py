"""Subjects that refer to the clause before: "the other", "the rest", or just a number."""

from typing import NamedTuple

from turmbau.base.language import tr
from turmbau.cards.conditions import EVERY, NO, SOME, Amount, Condition
from turmbau.cards.sentences.clauses import read_clause, subject_and_trait
from turmbau.cards.sentences.objects import the_rest
from turmbau.cards.sentences.phrases import whole_number
from turmbau.cards.sentences.rewriting.gaps import COUNT, THE_OTHER, THE_REST
from turmbau.cards.sentences.rewriting.patterns import find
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
from turmbau.cards.sentences.words import Fault, Word, first, too_much, words_for


class _Earlier(NamedTuple):
    """The clause before, in plain order."""

    words: list[Word]
    kind: list[Word]
    """Its subject, without the words that say how many."""
    predicates: list[Word]

    @classmethod
    def of(cls, words: list[Word]) -> "_Earlier | None":
        """None unless its subject is bricks."""
        found = None if first(words, "TOWER", "COMPARE", "PALETTE") else find("^((?:(?!verb).)+) (verb .*)", words)
        if not found:
            return None
        _, subject, predicates = found
        if first(subject, "THERE"):
            subject, predicates = [word for word in predicates[1:] if word.kind != "WHICH"], []
        return cls(words, [word for word in subject if not find("^amount", [word])], predicates)

    @property
    def has_plural_object(self) -> bool:
        """Then "one" could mean one of those."""
        return bool(find("(?:TOUCH|RELATION|HIGHER) .* (?:noun:many|BOTH)", self.predicates))


def read_after(words: list[Word], before: list[Word], is_alternative: bool) -> tuple[Condition, list[Word]]:
    """The meaning of a clause, and its words in full. `before` is the clause before it, in full; or empty."""
    if (of_each := find("^amount+ (BRICK PALETTE) verb", before)) and (
        one := find(f"^(?:ONE|A|{THE_OTHER}) (verb .*)", words)
    ):
        words = [*words_for("A", words[0]), *of_each[1], *one[1]]  # "one of each colour stands, and one lies"
        if not exclude_each_other(subject_and_trait(before)[1], subject_and_trait(words)[1]):
            raise too_much(words[0])
    if not (earlier := _Earlier.of(before) if before else None):
        return read_clause(words), words
    second = find(f"^({THE_OTHER}{'' if earlier.has_plural_object else '|ONE|A:subject'}) (verb .*)", words)
    if second and earlier.predicates and earlier.kind and not is_alternative:
        full = [*words_for("SOME", words[0]), *earlier.kind, *second[2]]
        if find("^(?:A|ONE) (?!OR_MORE)", before):
            return _another(before, full), full
        if first(second[1], "OTHER") and find("^(?:BOUND:exactly|ONLY) (?:A|ONE|NUMBER:1)", before):
            return _one_that_lacks_it(before, full), full
    if rest := find(f"^({THE_REST}) (verb .*)", words):
        return _the_rest(before, rest[1], rest[2]), words
    words = _with_kind(earlier, words)
    return read_clause(words), words


def _with_kind(earlier: _Earlier, words: list[Word]) -> list[Word]:
    """In "both red bricks touch the floor, and at least one is vertical", that one is red."""
    found = find(f"^({COUNT}) (verb .*)", words)
    is_a_kind = find("^(?!BRICK $|LEVEL:topmost|BRICK PLACE:topmost) .", earlier.kind)
    if not (found and is_a_kind and _are_enough(earlier.kind, found[1])):
        return words
    _, count, predicates = found
    if earlier.has_plural_object:
        raise Fault(count[-1], tr("leaves open which bricks are meant"), formerly={count[-1]: "_ BRICK"}, until=1)
    return [*count, *earlier.kind, *predicates]


def _are_enough(kind: list[Word], count: list[Word]) -> bool:
    """After "a red brick", "at least three" cannot mean red ones."""
    colors = [color for word in kind if word.kind == "COLOR" for color in word.value.split()]
    return not colors or all(whole_number(word) <= in_the_box(colors) for word in count if word.kind == "NUMBER")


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
    amount, word = subject_amount(subject, bricks), opening[0]
    _, trait = subject_and_trait(
        [*words_for("NO BRICK" if word.kind == "NO" else "EVERY:generic BRICK", word), *predicates]
    )
    if subject.form in ("", "THE", "EVERY", "BOTH") and bricks != ANY_BRICK:
        rest = the_rest(bricks, subject)
    elif subject.form in ("A", "ONE", "BOUND ONE", "BOUND NUMBER") and word.kind == "NO" and trait == earlier:
        return counted(Amount("at_most", amount.number), ANY_BRICK, trait)
    elif amount.kind == "exactly" and amount != NO and bricks == ANY_BRICK and trait != earlier:
        rest = restricted(bricks, negation(earlier), word)
    else:
        raise Fault(first(opening, "OTHER") or word, tr("leaves open which bricks are meant"))
    if not (first(opening, "EVERY", "NO") or any(each.value == "many" for each in opening)):
        raise Fault(word, tr("leaves open which bricks are meant"))
    return counted(NO if word.kind == "NO" else EVERY, rest, trait)
