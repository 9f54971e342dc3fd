"""How far "only", "no", "not" and "exactly" reach over "and" and "or", in a clause in plain order."""

from turmbau.base.language import tr
from turmbau.cards.sentences.rewriting.patterns import Groups, Rule
from turmbau.cards.sentences.words import Fault, Word, first, words_for

_KIND = "(?:OF THE)? adjective* noun? PLACE? WHICH*"
_COUNT = "(?:NUMBER|ONE|A:subject|A:object|A:one)"
_OBJECT = f"(?:RELATION? amount* {_KIND}|FLOOR)"
_SEVERAL = "(?:THE|EVERY|BOTH)? adjective* BRICK:many PLACE? WHICH*"


def _with_shared_bound(found: Groups) -> list[Word]:
    """Turns "exactly one red and two blue bricks" into "exactly one red and exactly two blue bricks"."""
    _, (bound,), counts = found
    words = [bound]
    for before, word in zip([bound, *counts], counts, strict=False):
        if before.kind in ("AND", "OR", "RELATION") and word.kind != "RELATION":
            if (joiner := first(counts, "OR")) and bound.value != "at_least":
                apart = {word: f"BOUND:{bound.value} _"}
                reason = tr("could count each kind by itself, or both together")
                raise Fault(joiner, reason, apart, {word: ""}, formerly={word: "BOUND:at_least _"})
            words += words_for(f"BOUND:{bound.value}", bound)
        words.append(word)
    return words


def _unclear_no(found: Groups) -> list[Word]:
    _, (no,), (joiner,), (article,) = found
    apart = {joiner: "_ IS" if first(found[0], "RELATION") else "_ TOUCH"}
    raise Fault(no, tr("may or may not reach past “or”"), {joiner: "AND", article: "NO"}, apart, formerly=apart)


def _unclear_only(found: Groups) -> list[Word]:
    _, (joiner,) = found
    together = {joiner: "_ TOUCH"}
    raise Fault(joiner, tr("could mean either kind or each kind here"), {joiner: "OR"}, together, formerly=together)


def _unclear_the(found: Groups) -> list[Word]:
    _, (article,) = found
    every = {article: "EVERY"}
    raise Fault(article, tr("leaves open which bricks must touch which"), {article: "SOME"}, every, formerly=every)


def _unclear_count(found: Groups) -> list[Word]:
    _, (joiner,), (bare,) = found
    reason = tr("could count each kind by itself, or both together")
    raise Fault(joiner, reason, {joiner: "OR"}, formerly={bare: "EVERY _"})


_THE_MANY = "(?:THE:many (?=adjective)|THE? (?=adjective+ noun:many)) (?!OWN_COLOR|DIFFERENT|.* AND)"
ANY_OF_THEM: Rule = ("RELATIVE", f"((?:TOUCH:|TOUCH:carries|RELATION:rests_on) NOT?) {_THE_MANY}", "1 SOME")
SCOPE: tuple[Rule, ...] = (
    # "berührt den Boden oder einen roten Stein nicht"
    ("NOT", f"(TOUCH|IS) ({_OBJECT} (?:joiner {_OBJECT})+) (NOT) $", "1 3 2"),
    # "only yellow bricks touch the red bricks", which is any of them
    ("ONLY", f"^(ONLY (?!NUMBER|ONE) plain+ (?:TOUCH|IS RELATION)) {_THE_MANY}", "1 SOME"),
    ("RELATION", "^(?:THERE verb)? (?:NO|NOT (?:ANY|A)) (adjective* noun) (?=RELATION plain+ $)", "NO 1 IS"),
    # "purple bricks rest on blue bricks", "the red bricks touch the blue bricks"
    (
        "BRICK:many",
        f"^({_SEVERAL} (?:TOUCH|IS RELATION:rests_on)) (?=(?:COLOR|ORIENTATION) BRICK? $)(?!COLOR $)",
        "1 SOME",
    ),
    (
        "THE",
        f"^{_SEVERAL} (?:TOUCH|IS RELATION:rests_on) (THE) (?:(?<=THE:many) COLOR|COLOR BRICK:many) BRICK? $",
        _unclear_the,
    ),
    # "only red bricks touch the floor and the grey brick"
    ("ONLY+AND", f"^ONLY (?!NUMBER|ONE|A) plain+ TOUCH: {_OBJECT} (AND:) (?=FLOOR|THE|A|COLOR)", _unclear_only),
    # "never stands or touches the floor"
    ("NOT:never+OR", "(verb NOT:never (?:(?!AND).)*) (OR) (?=verb (?!NOT))", "1 2=OR:nor"),
    # "touches no red brick or the floor"
    ("NO+OR", f"(?:TOUCH|RELATION) (NO) {_KIND} (OR:) RELATION? (A) (?!.* verb)", _unclear_no),
    (
        "NO+OR",
        f"(verb) (RELATION?) NO ({_KIND} OR:) (?=RELATION? (?:FLOOR|PLACE|THE|ANY|adjective|noun))",
        "1 NOT 2 ANY 3",
    ),
    ("BOUND", f"(BOUND) ((?:{_COUNT}|A) {_KIND} (?:joiner RELATION? {_COUNT} {_KIND})+)", _with_shared_bound),
    ("NUMBER", f"^amount* NUMBER {_KIND} (joiner) (adjective) adjective* noun:many", _unclear_count),
    # "touches only the floor", "stands only on the floor or on a red brick", "is only vertical"
    ("ONLY", "(ONLY) FLOOR", "1 PLACE:bottom"),
    ("ONLY", "(IS) (ONLY PLACE:bottom) (?=joiner RELATION:rests_on)", "1 RELATION:rests_on 2"),
    ("ONLY", "(IS) (ONLY) (ORIENTATION) (RELATION)", "1 3 AND:both 1 4 2"),
    ("ONLY", "^((?!THERE) .+ IS) ONLY (?=(?:ORIENTATION|COLOR|PLACE) (?!adjective* noun))", "1"),
    ("ONLY", "^(amount* (COLOR) BRICK? TOUCH ONLY (?:. joiner)?) EACH_OTHER", "1 2 BRICK:many"),
    ("ONLY", "(RELATION) (ONLY) (?=adjective .* NOT (?:FLOOR|PLACE:bottom))", "1 2=ONLY:bricks"),
    # Some brick is on the floor in any tower.
    ("ONLY", "^((?:EVERY|THE)? BRICK IS RELATION) (ONLY) (?=adjective)", "1 2=ONLY:bricks"),
)

_NOT_LISTED = f"(?!(?:A|ONE|NUMBER|SINGLE) {_KIND} joiner (?!verb))"
WITH_MAY: tuple[Rule, ...] = (
    # "darf keinen roten Stein berühren oder senkrecht stehen"
    (
        "NO+OR",
        f"^((?!NO|THERE) (?:(?!verb).)+ verb RELATION? NO {_KIND}) (OR) (?=verb (?!NOT|RELATION? NO))",
        "1 2=OR:nor",
    ),
    # One brick is on the floor in any tower.
    ("ONLY", "^ONLY (?=(?:A|ONE|NUMBER:1|SINGLE) BRICK? (?:TOUCH FLOOR|IS PLACE) $)", "BOUND:exactly"),
    ("ONLY", "(RELATION) (ONLY) A (?=adjective)", "1 2"),
    ("ONLY", f"ONLY (?=NUMBER|ONE|SINGLE|SHARE|A:subject|A:object|A:one) {_NOT_LISTED}", "BOUND:at_most"),
    ("ONLY", "(ONLY:) (?:THE|BOTH|A)?", "1=ONLY:may"),
)
"""What only some bricks may do, none of them need do."""
