"""What a noun phrase says: which bricks, how many of them, and what a brick must do to have them as its object."""

from collections.abc import Sequence
from typing import Any, cast

from msgspec import Struct
from msgspec.structs import replace

from turmbau.base.language import tr
from turmbau.cards.conditions import (
    BOTH,
    CONTACTS,
    EVERY,
    NO,
    SOME,
    Amount,
    Bound,
    Bricks,
    Bridges,
    Contact,
    HasAll,
    HasAny,
    Is,
    Lacks,
    Related,
    Relation,
    TouchesColors,
    TouchesOwnColor,
    Trait,
)
from turmbau.cards.sentences.patterns import find
from turmbau.cards.sentences.traits import (
    ANY_BRICK,
    BOTTOM,
    GREY,
    TOPMOST,
    as_object,
    being,
    complement,
    in_the_box,
    is_pair,
    negation,
    restricted,
)
from turmbau.cards.sentences.words import (
    Fault,
    Word,
    and_in,
    colors_in,
    first,
    misfit,
    unclear_bricks,
    unclear_denial,
    words_for,
)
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
_OF_EACH_KIND = ("", "EVERY", "ONLY")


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
    def is_all(self) -> bool:
        """Such as "red bricks", "the red bricks" and "all red bricks"."""
        return self.form in FORMS_OF_ALL and self.plural

    @property
    def is_two(self) -> bool:
        return self.form == "BOTH" or [word.value for word in self.opening] in (["2"], ["at_least", "2"])

    @property
    def most(self) -> int:
        """How many such bricks there can be."""
        told = [color for each in self.that if isinstance(each, Is) for color in each.bricks.colors]
        return in_the_box(colors_in(self.kind) or told)

    @property
    def is_bare_color(self) -> bool:
        """Such as "red" in "red never touches blue"."""
        return not self.opening and [word.kind for word in self.kind] == ["COLOR"]

    @property
    def palette(self) -> "Phrase | None":
        """The part that counts colours, such as "every colour" in "a brick of every colour"."""
        if not (group := first(self.kind, "PALETTE")):
            return None
        kind = [word for word in group.inner if word.kind in ("DIFFERENT", "OTHER", "HUE", "COLOR")]
        opening = [word for word in group.inner if word not in kind]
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
                raise misfit(word)
        bricks = Bricks(**fields)
        for trait in self.that:
            bricks = restricted(bricks, trait, (self.kind or [self.start])[-1])
        return bricks

    def amount(self) -> Amount:
        """Only for phrases that name one; "the", "only" and "any" depend on their place in the clause."""
        if self.start.value == "pair":
            raise Fault(self.start, tr("is only for bricks that touch each other or are alike"))
        if share := first(self.opening, "SHARE"):
            raise misfit(share)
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
        # Without a description, a word was more likely lost.
        is_named = self.that or first(self.kind, *_FIELDS, "BRIDGE")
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


def number_of(phrase: Phrase) -> Amount:
    if phrase.form == "ONLY":
        raise Fault(phrase.start, tr("needs a number here; or say what every brick is"))
    if phrase.form == "ONE":
        raise bare_number(phrase.start, "1")
    if (amount := phrase.amount()) in (EVERY, BOTH):
        raise Fault(phrase.start, tr("is not a number of bricks"))
    return amount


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


def related(relation: str, phrase: Phrase, denied: bool, of_none: bool) -> Trait:
    """`denied` says that the verb has a "not", and `of_none` that the subject is "no ..." or "neither ..."."""
    _refuse_misfits(relation, phrase)
    if relation == "bridges":
        return _bridging(phrase)
    if relation in CONTACTS and (phrase.palette or first(phrase.kind, "OWN_COLOR")):
        return _by_color(cast(Contact, relation), phrase, denied, of_none)
    relation = cast(Relation, relation)
    bricks = as_object(phrase.bricks("OTHER", *["AND"] * (phrase.form in _OF_EACH_KIND)), phrase.start)
    if phrase.form == "ONLY":
        return Related(relation, NO, as_object(the_rest(bricks, phrase), phrase.start))
    if relation in ("higher", "lower") and not (phrase.opening or denied or of_none or bricks == GREY):
        return Related(relation, EVERY, bricks)  # "higher than blue"
    if (joiner := and_in(phrase.kind)) and not phrase.opening:
        if (denied or of_none) and joiner.value != "both":
            raise unclear_denial(joiner)
        if not phrase.is_bare_color:
            raise Fault(joiner, tr("could mean either kind or each kind here"), {joiner: "OR"})
        return HasAll(tuple(Related(relation, SOME, Bricks((color,))) for color in bricks.colors))
    return Related(relation, _amount(phrase, bricks, denied, of_none, of_each=relation not in CONTACTS), bricks)


def the_rest(bricks: Bricks, phrase: Phrase) -> Bricks:
    """All other bricks."""
    if bricks == ANY_BRICK:
        raise misfit(phrase.start)
    return complement(bricks) or restricted(ANY_BRICK, negation(being(bricks, phrase.start)), phrase.start)


def none_of(phrases: Sequence[Phrase]) -> Bricks:
    """The bricks that none of them names."""
    rest, word = ANY_BRICK, phrases[0].start
    for phrase in phrases:
        refuse_superlative(phrase)
        rest = restricted(rest, being(the_rest(phrase.bricks("OTHER", "AND"), phrase), word), word)
    return rest


def _refuse_misfits(relation: str, phrase: Phrase) -> None:
    if phrase.kind and all(word.kind == "PLACE" for word in phrase.kind) and not phrase.opening:
        raise misfit(phrase.start)
    if phrase.form == "BOTH" and not phrase.kind:
        raise unclear_bricks(phrase.start, formerly={phrase.start: "_ BRICK"})
    if phrase.form == "A" and not phrase.kind:
        raise Fault(phrase.start, tr("leaves the sentence unfinished"), {phrase.start: "_ BRICK"})
    article = next((word for word in phrase.opening if word.value == "subject"), None)
    if article and relation in CONTACTS:
        raise Fault(article, tr("marks a subject, which must come first"))
    noun = first(phrase.kind, "BRICK")
    late = first(phrase.kind[phrase.kind.index(noun) :], "ORIENTATION") if noun and relation == "rests_on" else None
    joiner = first((word for each in phrase.kind if each.kind == "WHICH" for word in each.inner), "AND", "OR")
    if unclear := late or (joiner if joiner and joiner.value != "nor" else None):
        raise Fault(unclear, tr("could speak of either brick"))
    refuse_superlative(phrase)


def _bridging(phrase: Phrase) -> Bridges:
    bricks = as_object(phrase.bricks("OTHER"), phrase.start)
    if not (phrase.is_two or (phrase.form == "THE" and phrase.plural and is_pair(bricks))):
        raise Fault(phrase.start, tr("does not fit a bridge, which spans two bricks"))
    return Bridges(bricks)


def _by_color(how: Contact, phrase: Phrase, denied: bool, of_none: bool) -> Trait:
    if phrase.bricks("OWN_COLOR", "PALETTE", "OTHER") != ANY_BRICK:
        raise misfit(phrase.kind[0])
    if not (palette := phrase.palette):
        if phrase.form == "ONLY":
            return TouchesColors(NO, how, besides_own=True)
        if phrase.is_two and find("OWN_COLOR:", phrase.kind):  # "two bricks of the same colour"
            return HasAny(tuple(Related(how, BOTH, Bricks((color,))) for color in COLORS[:-1]))
        amount = SOME if phrase.form in ("", "ANY", "THE") else _amount(phrase, ANY_BRICK, denied, of_none)
        if amount not in (SOME, NO):
            raise Fault(first(phrase.kind, "OWN_COLOR") or phrase.start, tr("goes only with “a brick” or “no brick”"))
        return TouchesOwnColor(how) if amount == SOME else Lacks(TouchesOwnColor(how))
    if excepted := first(palette.kind, "COLOR"):
        raise misfit(excepted)
    besides_own = bool(first(palette.kind, "OTHER"))
    if palette.form in ("", "A") and (besides_own or (palette.opening and first(palette.kind, "DIFFERENT"))):
        if phrase.form == "ONLY":
            return Lacks(TouchesOwnColor(how))
        amount = SOME if phrase.form in ("", "ANY") else phrase.amount()
        if first(phrase.kind, "BRICK") and amount in (SOME, NO):  # "a brick of another colour"
            return TouchesColors(amount, how, besides_own=True)
    if phrase.form == "ONLY" and palette.form in ("A", "ONE", "SINGLE") and len(palette.kind) == 1:
        return TouchesColors(Amount("at_most", 1), how)
    if palette.form == "EVERY" and phrase.form.startswith("BOUND") and not besides_own and phrase.amount() != SOME:
        return HasAll(tuple(Related(how, phrase.amount(), Bricks((color,))) for color in COLORS[:-1]))
    is_one_of_each = phrase.form in ("A", "ONE", "SOME", "BOUND ONE", "BOUND A") and palette.form.startswith("EVERY")
    if phrase.form and not (is_one_of_each and (len(phrase.opening) == 1 or phrase.amount() == SOME)):
        raise misfit(phrase.start)
    if palette.all_colors:
        if besides_own:
            return TouchesColors(Amount("at_least", len(palette.all_colors)), how, besides_own)
        return HasAll(tuple(Related(how, SOME, Bricks((color,))) for color in palette.all_colors))
    different = first(palette.kind, "DIFFERENT")
    if palette.form in ("", "A", "ONE", "SOME") or (different and palette.amount() in (SOME, NO, EVERY)):
        raise Fault(different or palette.start, tr("needs a number of colours, such as “at least 2”"))
    return TouchesColors(palette.amount(), how, besides_own)


def _amount(phrase: Phrase, bricks: Bricks, denied: bool, of_none: bool, of_each: bool = False) -> Amount:
    negative = denied or of_none
    match phrase.form:
        case "THE" if bricks == GREY or (first(phrase.kind, "OTHER") and bricks.colors and not phrase.plural):
            return SOME
        case "THE" if phrase.plural or (bricks in (TOPMOST, BOTTOM) and (negative or of_each)):
            return SOME if negative else EVERY
        case "" if negative or bricks == GREY or phrase.is_bare_color:
            return SOME
        case "NUMBER" if negative and whole_number(phrase.opening[0]) > 1:
            return Amount("at_least", whole_number(phrase.opening[0]))
        case "ANY" if negative:
            return SOME
        case "SINGLE" if denied:
            return SOME
        case "SINGLE" if of_none:
            readings = {phrase.start: "A"}, {phrase.start: "ONLY ONE"}
            raise Fault(phrase.start, tr("could mean any or exactly one"), *readings)
        case "ONE" if not phrase.among and bricks != GREY:
            raise bare_number(phrase.start, "1")
    return phrase.amount()


def as_high_as(bound: str, phrase: Phrase, denied: bool, of_none: bool) -> Trait:
    level = related("level", phrase, denied, of_none)
    if bound == "exactly":
        return level
    if not (bound in ("at_least", "at_most") and isinstance(level, Related) and level.amount in (SOME, EVERY, BOTH)):
        raise misfit(phrase.start)
    short: Relation = "lower" if bound == "at_least" else "higher"
    return Lacks(Related(short, EVERY, level.bricks)) if level.amount == SOME else Related(short, NO, level.bricks)


def described(phrase: Phrase) -> Trait:
    """Such as "red", "a bridge" and "no vertical brick", after "is"."""
    has_article = phrase.form in ("", "A", "THE", "NO") or (phrase.form == "ONE" and phrase.among)
    if not has_article or not phrase.kind or phrase.start.value == "pair":
        raise misfit(phrase.start)
    refuse_superlative(phrase)
    trait = being(phrase.bricks(), phrase.start)
    return negation(trait) if phrase.form == "NO" else trait
