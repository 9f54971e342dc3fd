"""Brings a clause of either language into the one order that the grammar knows: subject, verb, "not", the rest."""

from collections.abc import Sequence

from msgspec.structs import replace

from turmbau.base.language import tr
from turmbau.cards.conditions import inverse
from turmbau.cards.sentences.rewriting.idioms import IDIOMS
from turmbau.cards.sentences.rewriting.lists import CLAUSE_LISTS, RANGES_SPELT_OUT, with_groups
from turmbau.cards.sentences.rewriting.patterns import Groups, Rule, find, rewritten
from turmbau.cards.sentences.rewriting.restrictions import (
    SHORT_RESTRICTIONS,
    with_exception_placed,
    with_relative_clauses,
)
from turmbau.cards.sentences.rewriting.verbs import require_demands, verb_second, without_auxiliaries
from turmbau.cards.sentences.words import Fault, Word, first, words_for

_READINGS = {
    "over": ("HIGHER:higher", "RELATION:rests_on"),
    "under": ("HIGHER:lower", "RELATION:carries"),
    "beside": ("RELATION:touches",),
    "against": ("ORIENTATION:tilted RELATION:touches",),
}
_NO_VERB = "(?:(?!verb).)+"
_OF_SEVERAL = "EACH_OTHER|ON_EACH_OTHER|ALIKE|UNLIKE|verb NOT? (?:$|OWN_COLOR|PALETTE)"


def in_plain_words(sentence: Sequence[Word]) -> list[Word]:
    """What is done before a sentence is cut into clauses."""
    return with_relative_clauses(with_groups(rewritten(sentence, IDIOMS)))


def in_plain_order(clause: Sequence[Word], is_demand: bool = True, bans: bool = True) -> list[Word]:
    words = rewritten(clause, CLAUSE_LISTS)
    if vague := first(words, "VAGUE"):
        readings = _READINGS[vague.value]
        reason = tr("could speak of height or of resting") if readings[1:] else tr("has no exact meaning")
        raise Fault(vague, reason, *({vague: reading} for reading in readings))
    modals = [word for word in words if word.kind == "MODAL" and word.value != "do"]
    opening = words[:1] if first(words[:1], "EXCEPTION") else []
    words = [*opening, *rewritten(without_auxiliaries(words[len(opening) :]), _ORDER)]
    while exception := first(words, "EXCEPTION"):
        words = with_exception_placed(words, exception)
    if is_demand:
        require_demands(modals, words)
    if modals and modals[0].value == "may":  # "only the grey brick may be tilted" does not ask that it is
        words = rewritten(words, [("ONLY", "(ONLY) THE", "1")])
    if bans and modals and find("^(?:A|NUMBER:2|ANY) .* (?:NOT|NO)", words):
        words = _as_a_ban(words, modals[0])
    return rewritten(words, (*SHORT_RESTRICTIONS, *RANGES_SPELT_OUT))


def _as_a_ban(words: list[Word], modal: Word) -> list[Word]:
    denial = first(words, "NOT", "NO")
    if denial is None or denial.value == "never":
        return words
    if denial.kind == "NOT" and (find(_OF_SEVERAL, words) or words[0].kind == "ANY"):
        return [replace(word, value="never") if word is denial else word for word in words]
    if words[0].kind != "A":
        return words
    readings = {words[0]: "EVERY:generic"}, {words[0]: "SOME"}
    raise Fault(words[0], tr("in a ban could mean one brick or every brick"), *readings)


def _turned_round(found: Groups) -> list[Word]:
    """Turns "auf dem grauen Stein liegt kein Stein" into "der graue Stein trägt keinen Stein"."""
    _, (relation,), lower, verb, denial, upper = found
    turned = replace(relation, value=inverse(relation.value))
    return [*map(_caseless, lower), *verb, *denial, turned, *map(_caseless, upper)]


def _one_on_each(found: Groups) -> list[Word]:
    """In "a brick rests on each red brick", it need not be the same one."""
    _, upper, relation, lower = found
    upper = [replace(word, kind="A", value="one") if word.kind == "ONE" else word for word in upper]
    return _turned_round([[], relation, lower, words_for("IS", relation[0]), [], upper])


def _caseless(word: Word) -> Word:
    if word.value not in ("subject", "object"):
        return word
    return replace(word, value="one" if word.kind == "A" else "")


def _pronoun_first(found: Groups) -> list[Word]:
    _, subject, (verb,), denial, pronoun = found
    relation = words_for(f"RELATION:{verb.value or 'touches'}", verb)
    return _turned_round([[], relation, pronoun, words_for("IS", verb), denial, subject])


def _with_orientation(found: Groups) -> list[Word]:
    _, (verb,), denial = found
    return [verb, *denial, *words_for(f"ORIENTATION:{verb.value}", verb)]


def _unclear_other(found: Groups) -> list[Word]:
    _, (color,), (other,) = found
    any_brick = {other: "_ BRICK"}
    raise Fault(
        other,
        tr("could mean any other brick, or one of that colour"),
        {other: f"_ COLOR:{color.value}"},
        any_brick,
        formerly=any_brick,
    )


def _unclear_pronoun(found: Groups) -> list[Word]:
    raise Fault(found[1][0], tr("could mean either brick"))


_BARE_VERB = "(?:IS:vertical|IS:horizontal|IS:tilted)"
_FLOATING = (
    "(?=PLACE|FLOOR|RELATION|HIGHER|ALIKE|UNLIKE|OWN_COLOR|PALETTE|A|BOUND|NO|THE:object"
    "|ORIENTATION (?!adjective* noun))"
)
_APART = "NO BRICK TOUCH OWN_COLOR"
_ORDER: tuple[Rule, ...] = (
    # "never touches", "only rests on", "is touched by"
    *((kind, f"(.) (adverb* {kind}) (verb)", "1 3 2") for kind in ("NOT", "ONLY", "EITHER", "ALWAYS")),
    ("EITHER", "EITHER", ""),
    ("ONLY", "(IS NOT?) (ONLY) (RELATION)", "1 3 2"),
    ("NOT", "(IS) (RELATION|HIGHER) (NOT:neither)", "1 3 2"),
    ("ONLY", "(TOUCH|RELATION) (adjective+ noun?) (ONLY) $", "1 3 2"),
    ("OF", "(TOUCH adverb*) OF", "1"),
    ("PLACED", "^(amount (?:(?!verb).)*) IS (NOT?) PLACED $", "THERE IS 2 1"),
    ("PLACED", "PLACED", ""),
    # "it" for the subject
    ("IT", "(?:TOUCH|RELATION|HIGHER) amount (?:(?!IT).)* AND verb? (IT) (?=.)", _unclear_pronoun),
    ("IT", "EXCEPTION .* joiner verb? (IT) (?=.)", _unclear_pronoun),
    ("IT", "(joiner verb?) IT (?=.)", "1"),
    ("IT", f"^({_NO_VERB}) (TOUCH) (NOT?) (IT) $", _pronoun_first),
    ("IT", f"^({_NO_VERB} IS NOT?) (RELATION IT) $", "2 1"),
    ("IT", f"^(RELATION IT) ({_NO_VERB}) (IS NOT?) $", "1 3 2"),
    ("IT", f"^(IS) (RELATION IT) ({_NO_VERB}) $", "2 1 3"),
    ("IT", f"^(IS) ({_NO_VERB}) (RELATION IT) $", "3 1 2"),
    ("IT", f"^(TOUCH) (IT:object) ({_NO_VERB}) $", "2 1 3"),
    # Something other than the subject comes first.
    ("THERE", f"^THERE (?=(?:TOUCH|{_BARE_VERB}) (?!COMPARE))", ""),
    ("IS", "^(IS:) (?=amount* adjective* noun WHICH* $)", "THERE 1"),
    *((verb, f"^{verb} (?!THERE|COMPARE) .+", lambda found: verb_second(found[0])) for verb in ("TOUCH", "IS")),
    ("HAS", "^HAS (?=IT|TOWER|PALETTE|.* (?:RELATION|OWN_COLOR|ALIKE)) .+", lambda found: verb_second(found[0])),
    ("PALETTE", "^(PALETTE:of) (?:HAS THERE|THERE verb) (amount+ adjective* BRICK) (.*)", "THERE HAS 2 1 3"),
    ("PALETTE", "^(PALETTE:of) (verb?) (amount+ adjective* BRICK) (.+)", "3 1 2 4"),
    ("PLACE", "^(PLACE:topmost) (IS) (COLOR) $", "THE 1=LEVEL BRICK 2 3"),
    *((kind, f"^({kind}) ({_NO_VERB}?) THERE? (IS) (NOT?) (.+)", _turned_round) for kind in ("RELATION", "HIGHER")),
    ("PLACE", "^(PLACE) THERE? (IS) (NOT?) (amount (?:(?!verb).)*|COLOR|PALETTE|adjective* noun) $", "4 2 3 1"),
    ("ORIENTATION", "^(ORIENTATION) (IS) (NOT?) (amount (?:(?!verb).)*) $", "4 2 3 1"),
    ("FLOOR", f"^(FLOOR) (TOUCH) (NOT?) ({_NO_VERB}) $", "4 2 3 1"),
    # "the red bricks are both vertical", "the bricks on the floor all have the same colour"
    *(
        rule
        for kind in ("EVERY", "BOTH")
        for rule in (
            (kind, f"^(?:THE|(?=adjective|noun)) ({_NO_VERB}) ({kind}) (verb)", "2 1 3"),
            (kind, f"^(?:THE|(?=adjective|noun)) ({_NO_VERB} verb) (NOT?) ({kind}) {_FLOATING}", "2 3 1"),
            (kind, f"^(?:THE|(?=adjective|noun)) ({_NO_VERB} IS) (NOT?) ({kind}) (?=COLOR $)", "2 3 1"),
        )
    ),
    ("AND", f"^({_NO_VERB} AND {_NO_VERB} (?:noun|COLOR)) (?:EVERY|BOTH) (?=verb)", "1"),
    ("BOTH", f"^(BOTH {_NO_VERB} verb?) (?:EVERY|BOTH) (?=verb|BOUND)", "1"),
    # "ein Stein liegt", but "steht oder liegt auf einem Stein"
    ("OR", f"{_BARE_VERB} OR (?={_BARE_VERB} (?:RELATION|PLACE))", ""),
    ("IS", f"({_BARE_VERB}) (NOT?) (?=$|joiner|THAN)", _with_orientation),
    ("PLACE", "(IS NOT?) (PLACE) (ORIENTATION)", "1 3 2"),
    # "bricks that touch each other have different colours"
    ("PALETTE", "^(?:NEIGHBOUR|amount* BRICK WHICH:touching) (?:IS|HAS) PALETTE:different $", _APART),
    ("OWN_COLOR", "^(?:NEIGHBOUR|amount* BRICK WHICH:touching) (?:IS|HAS) (?:NOT OWN_COLOR|OWN_COLOR NOT) $", _APART),
    ("OWN_COLOR", "^NO BRICK WHICH:touching (?:IS|HAS) OWN_COLOR $", _APART),
    (
        "EVERY",
        "^(?:THERE verb)? ((?:A|ONE|SOME|BOUND|NUMBER) (?:(?!verb|joiner).)*) IS? (RELATION:rests_on)"
        " (EVERY:each adjective* BRICK?|EVERY adjective* BRICK: PLACE?) $",
        _one_on_each,
    ),
    (
        "OTHER",
        "^(?:A|ONE|NO|EVERY) (?!COLOR:grey) (COLOR) BRICK? verb NOT? RELATION? (?:A|NO|ANY) (OTHER) $",
        _unclear_other,
    ),
    # "one red brick rests on the other"
    ("OTHER", "^(amount+ (COLOR) .* (?:TOUCH|RELATION|HIGHER|AS_HIGH_AS) NOT? THE OTHER) (?:ONE|BRICK:)? $", "1 2"),
)
