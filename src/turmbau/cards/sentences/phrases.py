"""What a noun phrase says: which bricks, and how many of them."""

from typing import Any, cast

from msgspec import Struct

from turmbau.base.language import tr
from turmbau.cards.conditions import BOTH, EVERY, NO, SOME, Amount, Bound, Bricks
from turmbau.cards.sentences.selections import ANY_BRICK
from turmbau.cards.sentences.syntax import Node
from turmbau.cards.sentences.word_order import Choice
from turmbau.cards.sentences.words import Fault, Word, first

_FIELDS = {"COLOR": "colors", "ORIENTATION": "orientations", "LEVEL": "level", "PLACE": "level"}
_FIXED_AMOUNTS = {
    "A": SOME,
    "ONE": SOME,
    "SOME": SOME,
    "SINGLE": Amount("exactly", 1),
    "SEVERAL": Amount("at_least", 2),
    "NO": NO,
    "NEITHER": NO,
    "EVERY": EVERY,
    "BOTH": BOTH,
}


class Phrase(Struct, frozen=True):
    node: Node
    opening: list[Word]
    """The words that say how many: "at least 2", "the", "only", or none."""
    kind: list[Word]
    """The words that say which."""

    @classmethod
    def of(cls, node: Node) -> "Phrase":
        amounts, kinds = node.nodes("amount"), node.nodes("kind")
        opening = [word for amount in amounts for word in amount.words]
        opening += [child for child in node.children if isinstance(child, Word) and child.kind in _AROUND_THE_KIND]
        return cls(node, opening, kinds[0].words if kinds else [])

    @property
    def start(self) -> Word:
        return self.node.words[0]

    @property
    def form(self) -> str:
        """The kinds of the opening words, such as "ONLY THE"."""
        return " ".join(word.kind for word in self.opening)

    @property
    def plural(self) -> bool:
        return any(word.value == "many" for word in self.opening + self.kind)

    def bricks(self, *allowed: str) -> Bricks:
        return bricks_of(self.kind, *allowed) if self.kind else ANY_BRICK

    def amount(self) -> Amount:
        """Only for phrases that name one; "the", "only" and "any" depend on their place in the clause."""
        if self.start.value == "pair":
            raise Fault(self.start, tr("is only for bricks that touch each other"), {self.start: "NO"})
        if number := first(self.opening, "NUMBER"):
            return self._bounded(number, whole_number(number))
        if len(self.opening) > 1 and (one := first(self.opening, "A", "ONE", "SINGLE")):
            if self.form == "ONLY A" and not one.value:
                raise Fault(self.start, tr("could limit the number or the kind"), {one: "NUMBER:1"}, {one: ""})
            return self._bounded(one, 1)
        if self.form not in _FIXED_AMOUNTS:
            raise self.lacks_amount()
        return _FIXED_AMOUNTS[self.form]

    def lacks_amount(self) -> Fault:
        start = self.start
        while isinstance(start, Choice) and start.head:
            start = start.head
        kept = "" if self.opening else f"{start.kind}:{start.value}"
        return Fault(start, tr("leaves open how many are meant"), {start: f"A {kept}"}, {start: f"EVERY {kept}"})

    def _bounded(self, word: Word, number: int) -> Amount:
        bounds = [word for word in self.opening if word.kind in ("BOUND", "ONLY", "OR_MORE")]
        if not bounds:
            if number == 0:
                return NO
            raise bare_number(word, str(number))
        if len(bounds) > 1:
            raise Fault(bounds[1], tr("is a second limit on one number"), {bounds[1]: ""})
        match bounds[0].value or "exactly":
            case "over":
                return Amount("at_least", number + 1)
            case "under" if number == 0:
                raise Fault(word, tr("is as few as there can be"), {bounds[0]: "BOUND:exactly"})
            case "under":
                return Amount("at_most", number - 1)
            case bound:
                return Amount(cast(Bound, bound), number)


_AROUND_THE_KIND = ("ONLY", "THE", "OR_MORE")


def bricks_of(kind: list[Word], *allowed: str) -> Bricks:
    """`allowed` names further kinds of word that the caller deals with; "AND" lets "red and blue" mean either."""
    fields: dict[str, Any] = {}
    for word in kind:
        if field := _FIELDS.get(word.kind):
            if field in fields:
                raise Fault(word, tr("is a second word of its kind; join the two with “or”"), {word: ""})
            fields[field] = word.value if field == "level" else tuple(word.value.split())
            if (joiner := and_in([word])) and "AND" not in allowed:
                raise Fault(joiner, tr("could mean either kind or each kind here"), {joiner: "OR"})
        elif word.kind != "BRICK" and word.kind not in allowed:
            raise Fault(word, tr("does not fit here"))
    return Bricks(**fields)


def and_in(kind: list[Word]) -> Word | None:
    """The "and" of "red and blue bricks"."""
    return first((word.joiner for word in kind if isinstance(word, Choice) and word.joiner), "AND")


def whole_number(word: Word) -> int:
    if not word.value.isdigit():
        raise Fault(word, tr("is not a count"), {word: f"NUMBER:{word.value.lstrip('-').partition('.')[0]}"})
    return int(word.value)


def bare_number(word: Word, number: str) -> Fault:
    readings = ({word: f"BOUND:{bound} NUMBER:{number}"} for bound in ("exactly", "at_least"))
    return Fault(word, tr("could mean exactly or at least that many"), *readings)
