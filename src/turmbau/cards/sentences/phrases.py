"""What a noun phrase says: which bricks, and how many of them."""

from collections.abc import Sequence
from typing import Any, cast

from msgspec import Struct
from msgspec.structs import replace

from turmbau.base.language import tr
from turmbau.cards.conditions import BOTH, EVERY, NO, SOME, Amount, Bound, Bricks, Bridges, Is, Trait
from turmbau.cards.sentences.rewriting.lists import and_in
from turmbau.cards.sentences.traits import in_the_box, restricted
from turmbau.cards.sentences.words import Fault, Word, first, inside, words_for
from turmbau.scene.colors import COLORS, Color

FORMS_OF_ALL = ("", "THE", "EVERY")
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
    start: Word
    opening: list[Word]
    """The words that say how many: "at least 2", "the", "only", or none."""
    kind: list[Word]
    """The words that say which."""
    that: Sequence[Trait] = ()
    """What its relative clauses say."""
    among: bool = False
    """Whether "of the" follows the amount."""

    @property
    def form(self) -> str:
        """The kinds of the opening words, such as "ONLY THE"."""
        return " ".join(word.kind for word in self.opening)

    @property
    def plural(self) -> bool:
        return any(word.value == "many" for word in self.opening + self.kind)

    @property
    def is_two(self) -> bool:
        return self.form == "BOTH" or [word.value for word in self.opening] in (["2"], ["at_least", "2"])

    @property
    def most(self) -> int:
        """How many such bricks there can be."""
        named = [color for word in self.kind if word.kind == "COLOR" for color in word.value.split()]
        return in_the_box(
            named or [color for each in self.that if isinstance(each, Is) for color in each.bricks.colors]
        )

    @property
    def is_bare_color(self) -> bool:
        """Such as "red" in "red never touches blue"."""
        return not self.opening and [word.kind for word in self.kind] == ["COLOR"]

    @property
    def palette(self) -> "Phrase | None":
        """The part that counts colours, such as "every colour" in "a brick of every colour"."""
        if not (group := first(self.kind, "PALETTE")):
            return None
        kind = [word for word in inside(group) if word.kind in ("DIFFERENT", "OTHER", "HUE", "COLOR")]
        opening = [word for word in inside(group) if word not in kind]
        return Phrase(group, [word for word in opening if word.kind != "THE"] or opening, kind)

    @property
    def all_colors(self) -> tuple[Color, ...]:
        """What a palette such as "all four colours" names. Grey is the fifth."""
        is_all = self.form == "EVERY NUMBER" and self.opening[1].value in ("4", "5")
        return COLORS[: int(self.opening[1].value)] if is_all else ()

    def opened(self, opening: str) -> "Phrase":
        """With other words that say how many."""
        return replace(self, opening=words_for(opening, self.start))

    @property
    def exact(self) -> "Phrase":
        """As an item of a full list, in which "a red brick" is exactly one. It loses any "only"."""
        opening = [word for word in self.opening if word.kind != "ONLY"]
        is_a_count = len(opening) == 1 and first(opening, "A", "ONE", "NUMBER")
        return replace(self, opening=words_for("BOUND:exactly", self.start) + opening if is_a_count else opening)

    def as_generic(self, like: Word) -> "Phrase":
        """It stands for all bricks of its kind, as "a red brick" does before "never"."""
        (every,) = words_for("EVERY:generic", like)
        return replace(self, start=every, opening=[every])

    def bricks(self, *allowed: str) -> Bricks:
        """`allowed` names further kinds of word that the caller deals with; "AND" lets "red and blue" mean either."""
        fields: dict[str, Any] = {}
        for word in self.kind:
            if field := _FIELDS.get(word.kind):
                if field in fields:
                    raise Fault(word, tr("is a second word of its kind; join the two with “or”"))
                fields[field] = word.value if field == "level" else tuple(word.value.split())
                if (joiner := and_in([word])) and "AND" not in allowed:
                    raise Fault(joiner, tr("could mean either kind or each kind here"), {joiner: "OR"})
            elif word.kind == "BRIDGE":
                fields["that"] = Bridges()
            elif word.kind not in ("BRICK", "WHICH", *allowed):
                raise Fault(word, tr("does not fit here"))
        bricks = Bricks(**fields)
        for trait in self.that:
            bricks = restricted(bricks, trait, (self.kind or [self.start])[-1])
        return bricks

    def amount(self) -> Amount:
        """Only for phrases that name one; "the", "only" and "any" depend on their place in the clause."""
        if self.start.value == "pair":
            raise Fault(self.start, tr("is only for bricks that touch each other or are alike"))
        if share := first(self.opening, "SHARE"):
            raise Fault(share, tr("does not fit here"))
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
        kept = "" if self.opening else "_"
        is_named = self.that or first(
            self.kind, "COLOR", "ORIENTATION", "LEVEL", "PLACE", "BRIDGE"
        )  # or a word is lost
        readings = ({self.start: f"{opening} {kept}"} for opening in ("A", "EVERY") if is_named)
        return Fault(self.start, tr("leaves open how many are meant"), *readings)

    def _bounded(self, word: Word, number: int) -> Amount:
        bounds = [word for word in self.opening if word.kind in ("BOUND", "ONLY", "OR_MORE")]
        if not bounds:
            if number == 0:
                return NO
            if self.form == "NUMBER" and number == self.most:
                return Amount("at_least", number)
            raise bare_number(word, str(number))
        if len(bounds) > 1:
            raise Fault(bounds[1], tr("is a second limit on one number"), {bounds[1]: ""})
        match "exactly" if bounds[0].kind == "ONLY" else bounds[0].value:
            case "over":
                return Amount("at_least", number + 1)
            case "under" if number == 0:
                raise Fault(word, tr("is as few as there can be"), {bounds[0]: "BOUND:exactly"})
            case "under":
                return Amount("at_most", number - 1)
            case bound:
                return Amount(cast(Bound, bound), number)


def whole_number(word: Word) -> int:
    if not word.value.isdigit():
        raise Fault(word, tr("is not a count"))
    return int(word.value)


def bare_number(word: Word, number: str) -> Fault:
    readings = ({word: f"BOUND:{bound} NUMBER:{number}"} for bound in ("exactly", "at_least"))
    return Fault(word, tr("could mean exactly or at least that many"), *readings)


def refuse_superlative(phrase: Phrase) -> None:
    level = first(phrase.kind, "LEVEL")
    if level and "THE" in phrase.form and first(phrase.kind[phrase.kind.index(level) :], "COLOR", "ORIENTATION"):
        raise Fault(level, tr("is said of the whole tower, not of one kind of brick"), {phrase.start: "A"})
