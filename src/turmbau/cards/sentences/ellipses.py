"""Clauses that lean on the one before: "one red brick is vertical, and the other is not"."""

from collections.abc import Sequence

from turmbau.base.language import tr
from turmbau.cards.conditions import EVERY, NO, Amount, Condition
from turmbau.cards.sentences.clauses import read_clause, subject_and_trait
from turmbau.cards.sentences.objects import the_rest
from turmbau.cards.sentences.phrases import whole_number
from turmbau.cards.sentences.rewriting.order import in_plain_order
from turmbau.cards.sentences.rewriting.patterns import find
from turmbau.cards.sentences.selections import ANY_BRICK
from turmbau.cards.sentences.subjects import all_of, subject_amount, subject_bricks
from turmbau.cards.sentences.traits import counted, disjunction, exclude_each_other, negation, restricted
from turmbau.cards.sentences.words import Fault, Word, first, grouped, words_for

LIMITED = "^(?:THERE verb)? (?:BOUND:exactly|BOUND:at_most|BOUND:under|ONLY (?:NUMBER|ONE|A|SINGLE)|SINGLE|NUMBER)"
"""A subject after which "they" means all the bricks that were counted."""
_COUNT = "(?:(?!THE|ONLY (?!NUMBER|ONE))amount)+"
_THE_OTHER = "(?:THE|A) OTHER (?:ONE|BRICK:)?"
_THE_REST = "(?:THE|EVERY|NO)+ OF? THE? OTHER noun?"
_A_SUBJECT = "(?:amount+ adjective* (?:noun|ONE)?|COLOR)"
_ECHO = f"^({_A_SUBJECT}) (?:(?:MODAL|IS:) (NOT)? IS:?|(NOT)) $"
_SUBJECT_ALONE = "^(amount+ COLOR BRICK?) () () $"
_REST = "NOT? (?:ORIENTATION|PLACE|FLOOR|COLOR|RELATION .+|amount .+)"
_GAPPED = f"^({_THE_OTHER}|{_THE_REST}|{_COUNT}|amount+ COLOR BRICK?) ({_REST}) $"


def leans_on(clause: Sequence[Word], before: Sequence[Word]) -> bool:
    """Whether these words without a verb are a clause, and no further object of `before`."""
    if find(_ECHO, clause):
        return True
    if find(_SUBJECT_ALONE, clause) and find("^amount+ COLOR", before):
        # A German object has a case of its own, except after "als" and "wie".
        takes_a_case = find("TOUCH|RELATION:rests_on", before) and clause[0].value == "subject"
        return bool(takes_a_case) or not first(before, "TOUCH", "HAS", "RELATION", "HIGHER", "AS_HIGH_AS")
    if not (found := find(_GAPPED, clause)):
        return False
    if find(f"^{_THE_OTHER} $", found[1]):
        color = first(found[2][:1], "COLOR")  # "the other red" after "a red brick" is an object
        return bool(find("^(?:A|ONE)", before)) and not (
            color and find(f"^amount+ COLOR:{color.value.split()[0]}", before)
        )
    is_plain = not first(before, "TOUCH", "HAS", "THERE", "HIGHER") and find(
        "^NOT? (?:ORIENTATION|PLACE|RELATION)", found[2]
    )
    return bool(is_plain and (not first(before, "RELATION") or find("^amount* (?:OTHER|$)|^A:subject", found[1])))


def with_verb(clause: list[Word], before: list[Word]) -> list[Word]:
    """`before` is in plain order."""
    said = find("^(?:(?!verb).)+ (verb) (.*)", before)
    if said and (echo := find(_ECHO, clause) or find(_SUBJECT_ALONE, clause)):
        _, subject, denial, bare_denial = echo
        if first(said[2], "NOT", "NO", "AND", "OR"):
            raise Fault(clause[-1], tr("leaves open what is meant; say it in full"))
        return [*subject, *said[1], *denial, *bare_denial, *said[2]]
    if said and not first(clause, "IS", "TOUCH", "HAS") and (gapped := find(_GAPPED, clause)):
        _, subject, rest = gapped
        relation = said[2][:1] if first(said[2][:1], "RELATION", "HIGHER") and find("^amount", rest) else []
        verb = words_for("IS", rest[0]) if find("^NOT? (?:ORIENTATION|PLACE|RELATION)", rest) else said[1]
        return [*subject, *verb, *relation, *rest]
    return clause


def read_after(clause: list[Word], before: list[Word], is_alternative: bool) -> tuple[Condition, list[Word]]:
    """The meaning of a clause, and its words in full. `before` is the clause before it, in full; or empty."""
    words = in_plain_order(with_verb(clause, before) if before else clause)
    earlier = before and find("^((?:(?!verb).)+) (verb .*)", before)
    if not earlier or first(before, "TOWER", "COMPARE", "PALETTE"):
        return read_clause(words), words
    if first(earlier[1], "THERE"):
        earlier = [before, [word for word in earlier[2][1:] if word.kind != "WHICH"], []]
    kind = [word for word in earlier[1] if not find("^amount", [word])]
    if find("^IT", words) and find(LIMITED, before) and not is_alternative:
        if find("(?:TOUCH|RELATION|HIGHER) amount", earlier[2]) or (not earlier[2] and first(before, "WHICH")):
            raise Fault(words[0], tr("could mean either brick"))
        which = [grouped("WHICH", earlier[2], words[0])] if earlier[2] else []
        counted_ones = [*(kind or words_for("BRICK:many", words[0])), *which]
        return read_clause([*words_for("THE:many", words[0]), *counted_ones, *words[1:]]), before
    has_plural_object = find("(?:TOUCH|RELATION|HIGHER) .* (?:noun:many|BOTH)", earlier[2])
    found = find(f"^({_THE_OTHER}{'' if has_plural_object else '|ONE|A:subject'}) (verb .*)", words)
    if found and find("^(?:A|ONE) (?!OR_MORE)", earlier[1]) and earlier[2] and kind and not is_alternative:
        full = [*words_for("SOME", words[0]), *kind, *found[2]]
        return _another(before, full), full
    if found := find(f"^({_THE_REST}) (verb .*)", words):
        return _the_rest(before, words, found[1], found[2]), words
    found = find(f"^({_COUNT}) (verb .*)", words)
    if found and find("^(?!BRICK $|LEVEL:topmost|BRICK PLACE:topmost) .", kind) and _are_enough(kind, found[1]):
        if has_plural_object:
            last = found[1][-1]
            raise Fault(last, tr("leaves open which bricks are meant"), formerly={last: "_ BRICK"})
        words = [*found[1], *kind, *found[2]]
    return read_clause(words), words


def _are_enough(kind: list[Word], count: list[Word]) -> bool:
    """After "a red brick", "at least three" cannot mean red ones."""
    colors = [color for word in kind if word.kind == "COLOR" for color in word.value.split()]
    most = sum(1 if color == "grey" else 2 for color in colors)
    return not colors or all(whole_number(word) <= most for word in count if word.kind == "NUMBER")


def _another(one: list[Word], other: list[Word]) -> Condition:
    """That a second brick has the other trait. Where one brick could have both, two must have either."""
    (subject, first_trait), (_, trait) = subject_and_trait(one), subject_and_trait(other)
    if exclude_each_other(first_trait, trait):
        return read_clause(other)
    either = disjunction([first_trait, trait], other[0])
    return all_of([read_clause(other), counted(Amount("at_least", 2), subject_bricks(subject), either)])


def _the_rest(before: list[Word], words: list[Word], opening: list[Word], predicates: list[Word]) -> Condition:
    """Such as "the grey brick is tilted, and no other brick is"."""
    subject, earlier = subject_and_trait(before)
    bricks = subject_bricks(subject)
    amount, word = subject_amount(subject, bricks), opening[0]
    _, trait = subject_and_trait(
        [*words_for("NO BRICK" if word.kind == "NO" else "EVERY:generic BRICK", word), *predicates]
    )
    if subject.form in ("", "THE", "EVERY", "BOTH") and bricks != ANY_BRICK:
        rest = the_rest(bricks, subject)
    elif amount.kind == "exactly" and amount != NO and bricks == ANY_BRICK and trait != earlier:
        rest = restricted(bricks, negation(earlier), word)
    else:
        raise Fault(first(opening, "OTHER") or word, tr("leaves open which bricks are meant"))
    if not (first(opening, "EVERY", "NO") or any(each.value == "many" for each in opening)):
        raise Fault(word, tr("leaves open which bricks are meant"))
    return counted(NO if word.kind == "NO" else EVERY, rest, trait)
