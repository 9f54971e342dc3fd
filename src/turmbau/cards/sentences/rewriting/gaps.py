"""Clauses without a verb of their own: "the other horizontal", "a blue one does not"."""

from collections.abc import Sequence

from turmbau.base.language import tr
from turmbau.cards.sentences.rewriting.patterns import find
from turmbau.cards.sentences.words import Fault, Word, first, words_for

COUNT = "(?:(?!THE|ONLY (?!NUMBER|ONE))amount)+"
THE_OTHER = "(?:THE|A) OTHER (?:ONE|BRICK:)?"
THE_REST = "(?:THE|EVERY|NO)+ OF? THE? OTHER noun?"
_A_SUBJECT = "(?:amount+ adjective* (?:noun|ONE)?|(?:COLOR|ORIENTATION) BRICK:many?)"
_ECHO = f"^({_A_SUBJECT}) (?:(?:MODAL|IS:) (NOT)? IS:?|(NOT)) $"
_SUBJECT_ALONE = "^(amount+ COLOR BRICK?) () () $"
_REST = "NOT? (?:ORIENTATION|PLACE|FLOOR|COLOR|RELATION .+|amount .+)"
_GAPPED = f"^({THE_OTHER}|{THE_REST}|{COUNT} BRICK?|amount+ COLOR BRICK?|COLOR BRICK? (?!amount)) ({_REST}) $"
_DESCRIPTION = "^NOT? (?:ORIENTATION|PLACE|RELATION)"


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
    if find(f"^{THE_OTHER} $", subject):
        # After "a red brick", "the other red" is an object.
        colors = {word.value for word in rest[:1] if word.kind == "COLOR"}
        earlier = find("^(?:A|ONE) amount* (COLOR?)", before)
        return bool(earlier and colors.isdisjoint(word.value for word in earlier[1]))
    if first(before, "TOUCH", "HAS", "THERE", "HIGHER") or not find(_DESCRIPTION, rest):
        return False
    return not first(before, "RELATION") or bool(find("^amount* (?:OTHER|$)|^A:subject", subject))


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
        verb = words_for("IS", rest[0]) if find(_DESCRIPTION, rest) else said[1]
        return [*subject, *verb, *relation, *rest]
    return clause
