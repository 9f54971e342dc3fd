"""Rules for clauses that do not begin with their subject, or that speak of it as "it"."""

from msgspec.structs import replace

from turmbau.base.language import tr
from turmbau.cards.conditions import inverse
from turmbau.cards.sentences.rewriting.patterns import Groups, Rule, caseless
from turmbau.cards.sentences.rewriting.verbs import verb_second
from turmbau.cards.sentences.words import Fault, Word, words_for

NO_VERB = "(?:(?!verb).)+"
BARE_VERB = "(?:IS:vertical|IS:horizontal|IS:tilted)"


def _turned_round(found: Groups) -> list[Word]:
    """Turns "auf dem grauen Stein liegt kein Stein" into "der graue Stein trägt keinen Stein"."""
    _, (relation,), lower, verb, denial, upper = found
    turned = replace(relation, value=inverse(relation.value))
    return [*map(caseless, lower), *words_for("IS", verb[0]), *denial, turned, *map(caseless, upper)]


def _one_on_each(found: Groups) -> list[Word]:
    """In "a brick rests on each red brick", it need not be the same one."""
    _, upper, relation, lower = found
    upper = [replace(word, kind="A", value="one") if word.kind == "ONE" else word for word in upper]
    return _turned_round([[], relation, lower, words_for("IS", relation[0]), [], upper])


def _pronoun_first(found: Groups) -> list[Word]:
    _, subject, (verb,), denial, pronoun = found
    relation = words_for(f"RELATION:{verb.value or 'touches'}", verb)
    return _turned_round([[], relation, pronoun, words_for("IS", verb), denial, subject])


def _object_first(found: Groups) -> list[Word]:
    whole, object_, verb, denial, subject = found
    return _pronoun_first([whole, subject, verb, denial, object_])


def _counted_first(found: Groups) -> list[Word]:
    """Turns "grey carries more red than blue bricks" into "more red than blue bricks rest on grey"."""
    _, grey, (relation,), counted = found
    return [*counted, *words_for(f"IS RELATION:{inverse(relation.value or 'touches')}", relation), *map(caseless, grey)]


def _unclear_pronoun(found: Groups) -> list[Word]:
    raise Fault(found[1][0], tr("could mean either brick"))


_MORE = "(?:BOUND? TIMES)? COMPARE"
COMPARISONS: tuple[Rule, ...] = (
    ("COMPARE", f"^THERE (TOUCH|{BARE_VERB}) ({_MORE} adjective+ noun? THAN adjective+ noun?) (.*)", "2 1 3"),
    ("COMPARE", f"^THERE (IS) ({_MORE} adjective+ noun? THAN adjective+ noun?) (RELATION .*|ORIENTATION $)", "2 1 3"),
    (
        "COMPARE",
        f"^THERE (verb) ({_MORE} adjective* noun) (?=THAN verb|RELATION|FLOOR|(?:THE? COLOR|A) .* THAN)",
        "2 1",
    ),
    ("COMPARE", f"^(PLACE|FLOOR|RELATION thing) (verb) THERE? ({_MORE} phrase THAN phrase) $", "3 2 1"),
    (
        "COMPARE",
        f"^(THE? COLOR:grey BRICK?) IS? (TOUCH|RELATION) ({_MORE} adjective+ noun? THAN thing) $",
        _counted_first,
    ),
    *(
        ("COMPARE", f"^({_MORE} {kind} noun?) (verb (?:(?!{kind}).)+) (THAN {kind} noun?) IS? $", "1 3 2")
        for kind in ("COLOR", "ORIENTATION")
    ),
)
SUBJECT_FIRST: tuple[Rule, ...] = (
    # "it" for the subject
    ("IT", "(?:TOUCH|RELATION|HIGHER) amount (?:(?!IT).)* AND verb? (IT) (?=.)", _unclear_pronoun),
    ("IT", "EXCEPTION .* joiner verb? (IT) (?=.)", _unclear_pronoun),
    ("IT", "(joiner verb?) IT (?=.)", "1"),
    ("IT", f"^({NO_VERB}) (TOUCH) (NOT?) (IT) $", _pronoun_first),
    ("IT", f"^({NO_VERB} IS NOT?) (RELATION IT) $", "2 1"),
    ("IT", f"^(RELATION IT) ({NO_VERB}) (IS NOT?) $", "1 3 2"),
    ("IT", f"^(IS) (RELATION IT) ({NO_VERB}) $", "2 1 3"),
    ("IT", f"^(IS) ({NO_VERB}) (RELATION IT) $", "3 1 2"),
    ("IT", f"^(TOUCH) (IT:object) ({NO_VERB}) $", "2 1 3"),
    # Something other than the subject comes first.
    ("THERE", f"^THERE (?=(?:TOUCH|{BARE_VERB}) (?!COMPARE))", ""),
    ("RELATION", "^(IS) (RELATION amount* (?:adjective* noun|adjective+)) (?=amount)", "2 1"),
    ("PLACE", "^(IS) (PLACE) (?=amount|COLOR)", "2 1"),
    ("IS", "^(IS:) (?=amount* adjective* noun WHICH* $)", "THERE 1"),
    *((verb, f"^{verb} (?!THERE|COMPARE) .+", lambda found: verb_second(found[0])) for verb in ("TOUCH", "IS")),
    ("HAS", "^HAS (?=IT|TOWER|PALETTE|.* (?:RELATION|OWN_COLOR|ALIKE)) .+", lambda found: verb_second(found[0])),
    ("PALETTE", "^(PALETTE:of verb? amount+) (?!amount|adjective* BRICK)", "1 BRICK"),
    ("PALETTE", "^(PALETTE:of) (?:HAS THERE|THERE verb) (amount+ adjective* BRICK) (.*)", "THERE HAS 2 1 3"),
    ("PALETTE", "^(PALETTE:of) (verb?) (amount+ adjective* BRICK) (.*)", "3 1 2 4"),
    ("PALETTE", "(TOUCH) (PALETTE:of) (amount+ BRICK) $", "1 3 2"),
    ("PLACE", "^(PLACE:topmost) (IS) (COLOR) $", "THE 1=LEVEL BRICK 2 3"),
    *((kind, f"^({kind}) ({NO_VERB}?) THERE? (IS) (NOT?) (.+)", _turned_round) for kind in ("RELATION", "HIGHER")),
    ("PLACE", "^(PLACE) THERE? (IS) (NOT?) (amount (?:(?!verb).)*|COLOR|PALETTE|adjective* noun) $", "4 2 3 1"),
    ("ORIENTATION", "^(ORIENTATION) (IS) (NOT?) (amount (?:(?!verb).)*) $", "4 2 3 1"),
    ("THE:object", f"^(THE:object adjective+ BRICK?) (TOUCH) (NOT?) ({NO_VERB}) $", _object_first),
    ("NO:subject", f"^((?:THE|BOTH)? adjective+ BRICK?) (TOUCH) () (NO:subject {NO_VERB}) $", _object_first),
    ("COLOR:grey", "^(thing) (TOUCH) (NOT?) (THE:subject COLOR:grey BRICK?) (NOT?) $", "4* 2 3 5 1"),
    ("FLOOR", f"^(FLOOR) (TOUCH) (NOT?) ({NO_VERB}) $", "4 2 3 1"),
)
ONE_ON_EACH: Rule = (
    "EVERY",
    "^(?:THERE verb)? ((?:A|ONE|SOME|BOUND|NUMBER) (?:(?!verb|joiner).)*) IS? (RELATION:rests_on)"
    " (EVERY:each adjective* BRICK?|EVERY adjective* BRICK: PLACE?) $",
    _one_on_each,
)
