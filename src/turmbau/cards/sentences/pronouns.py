"""Subjects that stand for bricks of the clause before: "it", "they", "that one", "one of them"."""

from typing import NamedTuple

from turmbau.base.language import tr
from turmbau.cards.sentences.rewriting.gaps import COUNT
from turmbau.cards.sentences.rewriting.patterns import Groups, caseless, find
from turmbau.cards.sentences.words import Fault, Word, first, grouped, words_for

_LIMITED = "^(?:BOUND:exactly|BOUND:at_most|BOUND:under|ONLY|SINGLE|NUMBER)"
_DEFINITE = "^(?:THE|EVERY|BOTH|adjective|noun)"
_SEVERAL = "noun:many|BOTH|NUMBER (?<!NUMBER:1)"
_TAKES_AN_OBJECT = "(TOUCH|IS (?:RELATION|HIGHER))"
_OBJECT = f"{_TAKES_AN_OBJECT} (?!THE|EVERY|BOTH|NO) (amount+) (adjective* noun? PLACE?) $"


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
            found = find(f"^(?=(?:BOTH|EVERY) verb|{COUNT} IS NOT? COLOR $) (amount+) (.*)", words)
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
    if not (found := find("^THERE verb ((?:(?!verb).)+) () $", before) or find("^((?:(?!verb).)+) (verb .*)", before)):
        raise Fault(word, tr("leaves open which bricks are meant"))
    _, subject, predicates = found
    if (counts := find("^.* (joiner) (BOUND .*)", subject)) and counts[1][0].span == counts[2][0].span:
        subject = counts[2]  # "2 or 3 bricks" was spelt out
    own = predicates[: next((at for at, each in enumerate(predicates) if each.value == "them"), None)]
    is_the_floor = first(own, "FLOOR") and find("^IS NOT? RELATION:touches", said)
    if first(subject, "EXCEPTION", "TOWER", "COMPARE", "SOLE", "NOT") or is_the_floor:
        raise Fault(word, tr("could mean either brick"))
    if found := pronoun.object_meant(subject, own):
        return _of_the_object(pronoun, before, found), True
    kind = [each for each in subject if not find("^amount", [each])] or words_for("BRICK:many", word)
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
            raise Fault(word, tr("leaves open which bricks are meant"))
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
