"""Brings a clause of either language into the one order that the grammar knows: subject, verb, "not", the rest."""

from collections.abc import Sequence

from msgspec.structs import replace

from turmbau.base.language import tr
from turmbau.cards.sentences.rewriting.exceptions import with_exception_placed, with_exceptions
from turmbau.cards.sentences.rewriting.fronting import BARE_VERB, COMPARISONS, NO_VERB, ONE_ON_EACH, SUBJECT_FIRST
from turmbau.cards.sentences.rewriting.idioms import idioms
from turmbau.cards.sentences.rewriting.lists import CLAUSE_LISTS, RANGES_SPELT_OUT, with_groups
from turmbau.cards.sentences.rewriting.patterns import Groups, Rule, find, rewritten
from turmbau.cards.sentences.rewriting.restrictions import (
    SHORT_RESTRICTIONS,
    with_relative_clauses,
)
from turmbau.cards.sentences.rewriting.scope import SCOPE, WITH_MAY
from turmbau.cards.sentences.rewriting.verbs import demands_in, without_auxiliaries
from turmbau.cards.sentences.words import Fault, Word, first, words_for

_READINGS = {
    "over": ("HIGHER:higher", "RELATION:rests_on"),
    "under": ("HIGHER:lower", "RELATION:carries"),
    "beside": ("RELATION:touches",),
    "against": ("ORIENTATION:tilted RELATION:touches",),
}
_OF_SEVERAL = "EACH_OTHER|ON_EACH_OTHER|ALIKE|UNLIKE|verb NOT? (?:$|OWN_COLOR|PALETTE)"


def in_plain_words(sentence: Sequence[Word]) -> list[Word]:
    """What is done before a sentence is cut into clauses."""
    return with_exceptions(with_relative_clauses(with_groups(rewritten(sentence, idioms()))))


def in_plain_order(clause: Sequence[Word], is_demand: bool = True, bans: bool = True) -> list[Word]:
    """A relative clause or an "if" is no demand, so it may say "may". After "if", a ban is of every brick anyway."""
    words = rewritten(clause, CLAUSE_LISTS)
    if vague := first(words, "VAGUE"):
        readings = _READINGS[vague.value]
        reason = tr("could speak of height or of resting") if readings[1:] else tr("has no exact meaning")
        raise Fault(vague, reason, *({vague: reading} for reading in readings))
    modals = [word for word in words if word.kind == "MODAL" and word.value != "do"]
    opening = words[:1] if first(words[:1], "EXCEPTION") else []
    words = [*opening, *rewritten(without_auxiliaries(words[len(opening) :]), _ORDER)]
    if not any(word.kind != "EXCEPTION" for word in words):
        raise Fault(clause[0] if clause else Word("UNKNOWN"), tr("leaves the sentence unfinished"))
    while exception := first(words, "EXCEPTION"):
        words = with_exception_placed(words, exception)
    if is_demand:
        words = demands_in(words, modals)
    words = rewritten(words, SCOPE)
    if modals and modals[0].value == "may":
        words = rewritten(words, WITH_MAY)
    if (modals or first(words, "TOUCH", "PLACE", "RELATION")) and find(
        "^EVERY (?:OF? THE)? adjective (?:(?!verb).)* verb", words
    ):
        words[0] = replace(words[0], value="generic") if first(words, "NOT") else words[0]
    if bans and modals and first(words[:1], "A", "NUMBER", "ANY"):
        words = _as_a_law(words, modals[0])
    return rewritten(words, (*SHORT_RESTRICTIONS, *RANGES_SPELT_OUT))


def _as_a_law(words: list[Word], modal: Word) -> list[Word]:
    """With "must" or "may", "a brick" can stand for every brick."""
    article, denial = words[0], first(words, "NOT", "NO")
    if first(words, "ALWAYS") or (denial and denial.value == "never") or not find("^(?:A|NUMBER:2|ANY)", words):
        return words
    if denial and denial.kind == "NOT" and (find(_OF_SEVERAL, words) or article.kind == "ANY"):
        return [replace(word, value="never") if word is denial else word for word in words]
    is_a_ban = denial or modal.value == "may"
    if article.kind != "A" or not (is_a_ban or find("^. adjective* noun WHICH: verb", words)):
        return words
    if is_a_ban and (
        find("^. (?:ORIENTATION? noun PLACE?|adjective* noun WHICH) verb|^. COLOR:grey BRICK? verb", words)
    ):
        return [*words_for("THE" if words[1].value == "grey" else "EVERY:generic", article), *words[1:]]
    readings = {article: "EVERY:generic"}, {article: "SOME"}
    raise Fault(article, tr("could mean one brick or every brick"), *readings, formerly=None if denial else readings[1])


def _bricks_high(found: Groups) -> list[Word]:
    _, (noun,) = found
    readings = ({noun: reading} for reading in ("UNIT:layers", "ORIENTATION:vertical _", "ORIENTATION:horizontal _"))
    raise Fault(noun, tr("could count layers, or the lengths of bricks"), *readings)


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
        until=1,
    )


_FLOATING = (
    "(?=PLACE|FLOOR|RELATION|HIGHER|ALIKE|UNLIKE|OWN_COLOR|PALETTE|A|BOUND|NO|NOT|THE:object|THE COLOR:grey"
    "|ORIENTATION (?!adjective* noun))"
)
_APART = "NO BRICK TOUCH OWN_COLOR"
_ORDER: tuple[Rule, ...] = (
    # "never touches", "only rests on", "is touched by"
    *((kind, f"((?!THAN).) (adverb* {kind}) (verb)", "1 3 2") for kind in ("NOT", "ONLY", "EITHER", "ALWAYS")),
    ("EITHER", "EITHER", ""),
    ("ONLY", "(IS NOT?) (ONLY) (RELATION)", "1 3 2"),
    ("NOT", "(IS) (RELATION|HIGHER) (NOT:neither)", "1 3 2"),
    ("ONLY", "(TOUCH|RELATION) (adjective+ noun?) (ONLY) $", "1 3 2"),
    ("OF", "(TOUCH adverb*) OF (thing joiner) OF", "1 2"),
    ("OF", "(TOUCH adverb*) OF", "1"),
    (
        "TOWER",
        "^TOWER IS (?:.* NUMBER (?=. HIGH)|NOT? BOUND? (?:HIGHER|AS_HIGH_AS) NUMBER) (BRICK)",
        _bricks_high,
    ),
    ("PALETTE", "^(PALETTE:of) IS (amount+ BRICK) PLACED $", "THERE IS 2 1"),
    ("TOWER", "^(TOWER) (TOUCH:carries)", "1 2=HAS:"),  # "the tower holds"
    ("HAS", "^(?:TOWER (HAS:)|(HAS:) THERE)", "THERE 1 2"),
    ("THERE", "^THERE HAS: (NOT?) (?=BOTH|EVERY) (thing) (?=where)", "1 2* IS"),
    ("THERE", "^THERE HAS: (NOT?) (?=THE) (thing) (?=NOT? where)", "2* IS 1"),
    ("PLACED", "^THERE IS (things) (PLACED:vertical|PLACED:horizontal) $", "1 IS 2=ORIENTATION"),
    # "wird gelegt", "is not used"
    ("PLACED", "(IS adverb*) (PLACED:vertical|PLACED:horizontal) $", "1 2=ORIENTATION"),
    *(
        ("PLACED", f"^(?:THERE? IS ({NO_VERB})|((?!THERE|IT){NO_VERB}) IS) {denial} PLACED $", f"THERE HAS:{verb} 1 2")
        for denial, verb in (("NOT:left", "omit"), ("NOT", "ban"))
    ),
    ("PLACED", f"^(NOT?) ((?!THERE|IT){NO_VERB}) IS PLACED $", "THERE IS 1 2"),
    ("THERE", f"^(THERE HAS) ({NO_VERB}) (NOT) $", "1 3 2"),
    ("PLACED", "PLACED", ""),
    # "there is a red brick or a blue brick on the floor"
    (
        "BRICK",
        "^(?:THERE verb)? ((?:amount+ COLOR BRICK joiner)+ amount+ COLOR BRICK) (?=PLACE $|RELATION thing $)",
        "1 IS",
    ),
    # "there are no two upright bricks that touch", "there are two bricks of one colour on the floor"
    ("THERE", "^(THERE verb) NOT NUMBER:2 (?=thing (?:WHICH:touching|OWN_COLOR|ON_EACH_OTHER|ALIKE))", "1 NO:pair"),
    (
        "WHICH",
        "^THERE verb ((?:NO|NUMBER:2) adjective* BRICK OWN_COLOR?) WHICH:touching $",
        "1 TOUCH EACH_OTHER",
    ),
    ("THERE", "^THERE verb (amount+ (?:BRICK OWN_COLOR|OWN_COLOR BRICK)) (?=where)", "1 IS"),
    ("ONLY", "^THERE verb (ONLY things) (?=PLACE|RELATION)", "1 IS"),
    ("THERE", "^THERE verb (thing) (?=ON_EACH_OTHER|ALIKE)", "1 IS"),
    *COMPARISONS,
    *SUBJECT_FIRST,
    ("COLOR", f"^(COLOR verb?) (?:EVERY|BOTH) (?=verb|{_FLOATING})", "1"),  # "red and blue both touch the floor"
    # "the red bricks are both vertical", "the bricks on the floor all have the same colour"
    *(
        rule
        for kind in ("EVERY", "BOTH")
        for rule in (
            (kind, f"^(?:THE|(?=adjective|noun)) ({NO_VERB}) ({kind}) (verb)", "2 1 3"),
            (kind, f"^(?:THE|(?=adjective|noun)) ({NO_VERB} verb) (NOT?) ({kind}) {_FLOATING}", "2 3 1"),
            (kind, f"^(?:THE|(?=adjective|noun)) ({NO_VERB} IS) (NOT?) ({kind}) (?=COLOR? $)", "2 3 1"),
        )
    ),
    ("AND", f"^({NO_VERB} AND {NO_VERB} (?:noun|COLOR)) (?:EVERY|BOTH) (?=verb)", "1"),
    ("AND", f"^({NO_VERB} AND {NO_VERB} verb) (?:EVERY|BOTH) {_FLOATING}", "1"),
    ("BOTH", f"^(BOTH {NO_VERB} verb?) (?:EVERY|BOTH) (?=verb|{_FLOATING})", "1"),
    # "ein Stein liegt"
    ("IS", f"({BARE_VERB}) (NOT?|ONLY|ALWAYS) (?=$|joiner|THAN|EXCEPTION)", _with_orientation),
    ("PLACE", "(IS NOT?) (PLACE) (ORIENTATION)", "1 3 2"),
    # "bricks that touch each other have different colours"
    (
        "PALETTE",
        "^(?:NEIGHBOUR|(?:THE|EVERY|ANY|NUMBER:2)* BRICK WHICH:touching) (?:IS|HAS) ALWAYS? PALETTE:different $",
        _APART,
    ),
    (
        "OWN_COLOR",
        "^(?:NEIGHBOUR|(?:THE|EVERY|ANY|NUMBER:2)* BRICK WHICH:touching) (?:IS|HAS) (?:NOT OWN_COLOR|OWN_COLOR NOT) $",
        _APART,
    ),
    ("OWN_COLOR", "^NO BRICK WHICH:touching (?:IS|HAS) OWN_COLOR $", _APART),
    ONE_ON_EACH,
    (
        "OTHER",
        "^(?:A|ONE|NO|EVERY) (?!COLOR:grey) (COLOR) BRICK? verb NOT? RELATION? (?:A|NO|ANY) (OTHER) $",
        _unclear_other,
    ),
    # "one red brick rests on the other"
    ("OTHER", "^(amount+ (COLOR) .* (?:TOUCH|RELATION|HIGHER|AS_HIGH_AS) NOT? THE OTHER) (?:ONE|BRICK:)? $", "1 2"),
)
