"""Lists of colours, of noun phrases and of predicates, and phrases that count colours."""

from collections.abc import Sequence

from msgspec.structs import replace

from turmbau.cards.sentences.rewriting.patterns import Groups, Rule, find, rewritten
from turmbau.cards.sentences.traits import in_the_box
from turmbau.cards.sentences.words import Word, first, grouped, inside, refuse_mixed, words_for

_COUNT_OF_COLORS = (
    "OF? (?:(?<!COMMA:) THE)? (?:(?:BOUND|ONLY) (?:NUMBER|ONE|A|SINGLE)|EVERY (?:OF? THE)? OTHER? NUMBER"
    "|(?:NUMBER|ONE|A) OR_MORE?"
    "|EVERY (?:OF? THE)?|BOTH|NO|SOME|ANY|SINGLE|SEVERAL)? (?:DIFFERENT|OTHER)* HUE (?:COMMA? EXCEPT COLOR (?!noun))?"
)
_ITEM = "(?:amount+ adjective* noun? PLACE?|FLOOR|COLOR|adjective+ noun)"


def with_groups(words: Sequence[Word]) -> list[Word]:
    """Makes one word of "red, blue or grey", of "2 or 3", and of "at least 2 colours"."""
    choices = [
        (needed, f"{kind} (?:(?:COMMA? joiner|COMMA)? {kind})* COMMA? joiner {kind}", _choice)
        for needed in ("OR", "AND")
        for kind in ("COLOR", "ORIENTATION")
        if sum(word.kind == kind for word in words) > 1
    ]
    return rewritten(words, [*choices, *_RANGES, ("HUE", _COUNT_OF_COLORS, _palette), ("BREAK", "BREAK", "")])


def and_in(kind: Sequence[Word]) -> Word | None:
    """The "and" of "red and blue bricks"."""
    return first((each for word in kind if word.kind in ("COLOR", "ORIENTATION") for each in inside(word)), "AND")


def _choice(found: Groups) -> list[Word]:
    head = found[0][0]
    joiners = [word for part in found[0] for word in inside(part) or [part] if word.kind in ("AND", "OR")]
    refuse_mixed(joiners)
    values = " ".join(word.value for word in found[0] if word.kind == head.kind)
    return [grouped(head.kind, joiners, head, values)]


def _range(found: Groups) -> list[Word]:
    _, before, numbers = found
    return [*before, grouped("NUMBER", numbers, numbers[0], "range")]


def _even_or_odd(found: Groups) -> list[Word]:
    (parity,) = found[0]
    numbers = " OR ".join(f"NUMBER:{number}" for number in range(int(parity.value), in_the_box(()) + 1, 2))
    return _range([[], [], words_for(numbers, parity)])


def _two_counts(found: Groups) -> list[Word]:
    """Turns "2 or 3 red bricks" into "exactly 2 red bricks or exactly 3 red bricks"."""
    _, (group,), kind = found
    numbers = [word.value if word.kind == "NUMBER" else "1" for word in inside(group)[::2]]
    if first(inside(group), "OR"):
        counts = [f"{'OR' * bool(at)} BOUND:exactly NUMBER:{number}" for at, number in enumerate(numbers)]
    else:
        counts = [f"BOUND:at_least NUMBER:{numbers[0]}", f"AND:both BOUND:at_most NUMBER:{numbers[1]}"]
    return [word for count in counts for word in (*words_for(count, group), *kind)]


_RANGES: tuple[Rule, ...] = (
    ("OR", "(^|(?!BOUND|ONLY).) BOUND:exactly? ((?:A|ONE|NUMBER) (?:COMMA NUMBER)* (?:OR NUMBER)+)", _range),
    ("BETWEEN", "() BETWEEN ((?:ONE|NUMBER) AND NUMBER)", _range),
    ("TO", "() (?:OF (?!THE))? ((?:ONE|NUMBER) TO NUMBER)", _range),
    ("PARITY", "PARITY", _even_or_odd),
)
RANGES_SPELT_OUT: tuple[Rule, ...] = (
    ("NUMBER", "(NUMBER:range) ((?:OF THE)? adjective* noun? PLACE? WHICH*) (?=verb|joiner|NOT? $)", _two_counts),
)


def _palette(found: Groups) -> list[Word]:
    words = [word for word in found[0] if word.kind not in ("OF", "COMMA", "EXCEPT")]
    value = "different" if find("^DIFFERENT HUE", words) else "of" if first(found[0][:1], "OF") else ""
    return [grouped("PALETTE", words, words[0], value)]


def _with_joiner(found: Groups) -> list[Word]:
    joiner = found[2][-1]
    joined = (
        words_for(f"{joiner.kind}:{joiner.value}", joiner) if word.kind == "COMMA" else [word] for word in found[1]
    )
    return [*(word for words in joined for word in words), joiner]


def _with_shared_noun(found: Groups) -> list[Word]:
    """Such as "the red and the blue bricks"."""
    _, listed, last, noun = found
    shared: list[Word] = []
    for word in listed:
        shared += [*map(replace, noun), word] if word.kind in ("AND", "OR") else [word]
    return [*shared, *last, *noun]


CLAUSE_LISTS: tuple[Rule, ...] = (
    # "a red, a blue and a yellow brick"; "is red, stands upright and touches the floor"
    ("COMMA", f"((?:{_ITEM} COMMA)+ {_ITEM}) (COMMA? joiner)", _with_joiner),
    ("COMMA", "((?:finite (?:(?!COMMA|joiner).)* COMMA)+ finite (?:(?!COMMA|joiner).)*) (COMMA? joiner)", _with_joiner),
    ("COMMA", "COMMA", ""),
    *(
        (joiner, "((?:amount+ adjective+ joiner)+) (amount+ adjective+) (noun PLACE? WHICH*)", _with_shared_noun)
        for joiner in ("AND", "OR")
    ),
)
