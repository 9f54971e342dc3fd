"""Gives each word of several uses its one meaning, and turns figures of speech into plain words."""

from turmbau.cards.sentences.rewriting.patterns import Rule
from turmbau.cards.sentences.rewriting.verbs import main_clause

_PHRASE = "amount* adjective* noun?"
_BEFORE_A_COUNT = "^|THERE IS|HAS THERE?|TOUCH NOT?|joiner|RELATION"

IDIOMS: tuple[Rule, ...] = (
    # "over 13 cm" and "touches over 2 bricks", but "lies over 2 bricks"
    ("OVER", "(OVER) (?=NUMBER (?:UNIT|(?:(?!joiner|finite).)* (?:HIGH|TOUCH $)))", "1=BOUND"),
    ("OVER", f"({_BEFORE_A_COUNT}) (OVER) (?=NUMBER|ONE|A:object)", "1 2=BOUND"),
    ("OVER", "(OVER)", "1=VAGUE"),
    # "bridges the gap between two red bricks", "a bridge over both red bricks"
    ("BRIDGE", "(BRIDGE) (?=NUMBER|BOUND|GAP)", "1=TOUCH:bridges"),
    ("BRIDGE", "(BRICK|MODAL NOT?|RELATIVE|IT|joiner) (BRIDGE) (?=BOTH|THE)", "1 2=TOUCH:bridges"),
    ("BRIDGE", "(BRIDGE) (?:BETWEEN|VAGUE:over|RELATION:rests_on) (?=NUMBER:2|BOTH)", "1 RELATION:bridges"),
    ("BRIDGE", "(BRIDGE) (?:BETWEEN|VAGUE:over)", "1 RELATION:bridges"),
    # In "auf einer Brücke", the article marks no subject.
    *(("BRIDGE", f"({kind}:subject) (?=adjective* BRIDGE)", f"1={kind}:") for kind in ("A", "NO", "THE", "EVERY")),
    ("GAP", "GAP BETWEEN", ""),
    ("GAP", "GAP", "NUMBER:2 BRICK:many"),
    # "all but the grey one", "no brick but red ones"
    ("BUT", "(^(?:(?!finite).)+|EVERY|(?:NO|EVERY|ANY) OTHER? BRICK) (BUT) (?!finite|NOT)", "1 2=EXCEPT"),
    ("BUT", "(BUT)", "1=AND"),
    ("EXCEPT", "(EXCEPT) COMMA? (?=IT)", "1=UNLESS"),
    ("EXCEPTED", "(COMMA) (THE? adjective+ BRICK?) (EXCEPTED)", "1 3=EXCEPT 2"),
    ("EXCEPTED", "(EXCEPTED)", "1=EXCEPT"),
    ("INCLUDING", "INCLUDING", ""),
    ("COMPARE", "(COMPARE adjective+ noun? PLACE?) (AND)", "1 2=THAN:and"),
    ("EACH_OTHER", "(IF|THAT|(?:^|THERE|COMMA|THEN) finite) (EACH_OTHER) ((?:amount|adjective|joiner|noun)+)", "1 3 2"),
    # "of the two red bricks, one is tilted"
    ("OF", "^OF ((?:THE|BOTH) adjective+ noun?) COMMA? (finite?) ((?:BOUND|ONLY)? (?:A|ONE|NUMBER|NO))", "3 OF 1 2"),
    # "the tower is symmetric and higher than 13 cm"
    ("TOWER", "^(TOWER) MODAL ((?:(?!finite|NOT).)+ joiner (?:(?!finite|NOT).)+) (IS) $", "1 3 2"),
    (
        "TOWER",
        "^(TOWER MODAL? IS) ((?:(?!finite|NOT).)+ joiner) (?=NOT? (?:SYMMETRIC|HIGHER|OVER|BOUND NUMBER UNIT))",
        "1 2 1",
    ),
    ("TOWER", "^(TOWER) (MODAL? verb (?:(?!finite|NOT).)+ joiner) (?=finite (?!THERE))", "1 2 1"),
    ("AND", "COMMA (finite EACH_OTHER?) (AND) (?=NOT|NO)", "2 1"),
    ("NUMBER", "(NUMBER) (?=NUMBER)", "1 TO"),  # "2-4"
    ("ONE", "(LEVEL) (ONE)", "1 2=BRICK"),
    ("ONE", "THE (ONE)", "1"),
    ("A", "(^|joiner) THE:subject (A:one) (?=COLOR|finite)", "1 2=A:subject"),
    # "never put a red brick on a blue one"
    ("NOT", "^MODAL:do? (NOT) (?:THERE HAS|ING IS|HAS) (?=amount|adjective|noun)", "THERE HAS 1"),
    ("ING", "^ING IS (?=amount)", "THERE HAS"),
    ("NOT", "^(NOT:never) (?=(?:COLOR|A) (?:(?!finite).)+ $)", "THERE HAS 1"),
    ("HAS", f"^THERE? HAS (THE) ({_PHRASE}) (?=A BRIDGE|ORIENTATION|PLACE|RELATION)", "1=THE: 2 IS"),
    ("HAS", "^(THERE HAS .* noun) A:subject $", "1"),  # "baut eine Brücke ein"
    ("KEEP", f"^(MODAL:do NOT|NOT:never)? KEEP ({_PHRASE}) (?=verb)", "2 1"),
    ("KEEP", f"^KEEP ({_PHRASE})", "1 IS"),
    # "neither red nor blue"
    ("NOR", "(NEITHER) (?=(?:(?!NEITHER).)* NOR)", "1=NOT:neither"),
    ("NOR", "COMMA? (NOR)", "1=OR:nor"),
    # "both a red and a blue brick", "sowohl … als auch"
    ("BOTH", "BOTH (?=(?:A|ONE|FLOOR|PLACE|RELATION) .* AND|THE adjective+ BRICK:? AND)", "AS_WELL"),
    ("BOTH", "BOTH (?=(?:COLOR|ORIENTATION) AND (?:COLOR|ORIENTATION|PLACE) (?!noun))", "AS_WELL"),
    ("BOTH", "(BRICK:|COLOR|MODAL) BOTH (?=verb .* AND)", "1 AS_WELL"),
    ("AS_WELL", "AS_WELL ((?:(?!AND).)+) (AND)", "1 2=AND:both"),
    ("AS_WELL", "(AND) ((?:(?!AND).)+) AS_WELL", "1=AND:both 2"),
    ("AS_WELL", "AS_WELL", ""),
    # "horizontally placed bricks", "standing upright", "lying on a red brick"
    ("ING", "(ORIENTATION) ING IS (?=adjective* noun)", "1"),
    ("POSED", "(ORIENTATION) POSED", "1"),
    ("POSED", "POSED (ORIENTATION)", "1"),
    ("STACKED", "(STACKED) (?=RELATION|ON_EACH_OTHER|VAGUE)", "1=ING IS"),
    ("POSED", "(POSED) (?=RELATION|VAGUE|ON_EACH_OTHER)", "1=ING IS"),
    ("POSED", "(noun NOT?) (POSED) (?=PLACE)", "1 2=ING IS"),
    ("POSED", f"((?:^|amount|joiner) NOT? (?:PLACE|RELATION {_PHRASE})) (POSED) (?=adjective* noun)", "1 2=ING IS"),
    ("POSED", "(POSED)", "1=ORIENTATION"),
    # "alle den Boden berührenden Steine", "sich berührende Steine", "touching bricks", "non-red bricks"
    (
        "ING",
        f"(^|amount|joiner) (NOT?) (FLOOR|PLACE|EACH_OTHER|RELATION {_PHRASE}) (NOT?) ING (verb) (adjective* noun)",
        "1 6 RELATIVE 5 2 4 3 END",
    ),
    (
        "ING",
        "(amount) (NOT?) (COLOR|amount+ adjective* noun) ING:before (verb) (adjective* noun)",
        "1 5 RELATIVE 4 2 3 END",
    ),
    ("ING", "(^(?:NO|EVERY|ANY|NUMBER)*) ING (TOUCH) (noun)", "1 3 RELATIVE 2 END"),
    ("NOT", "(^|amount) (?:NOT:|NOT:non) (COLOR|ORIENTATION) (adjective* noun)", "1 3 RELATIVE IS NOT 2 END"),
    # "has a brick on top of it", "has no contact with", "has two neighbours"
    ("IT", f"(HAS) (NOT? {_PHRASE}) (?:ING IS)? (RELATION:rests_on) IT", "1=TOUCH:carries 2"),
    ("IT", f"(HAS) (NOT? {_PHRASE}) (?:ING IS)? (VAGUE:under) IT", "1=IS VAGUE:over 2"),
    ("HAS", f"^((?:(?!TOWER|HUE|THERE|HAS).)+) (HAS) (NOT? {_PHRASE}) PLACE:topmost", "1 2=TOUCH:carries 3"),
    ("CONTACT", "(NO) CONTACT", "1=NOT: CONTACT"),
    ("CONTACT", "(HAS) ((?:amount+ adjective* noun)? adverb*) CONTACT", "1=TOUCH 2"),
    ("CONTACT", "CONTACT ((?:(?!finite).)+) (HAS)", "1 2=TOUCH"),
    ("NEIGHBOUR", "(HAS) ((?:(?!finite).)*) (NEIGHBOUR)", "1=TOUCH 2 3=BRICK"),
    ("NEIGHBOUR", "(NEIGHBOUR) (HAS)", "1=BRICK 2=TOUCH"),
    # "is touching", "must be placed", "wird von … berührt", "every brick touching the floor"
    ("ING", "(MODAL (?:adverb|EVERY|BOTH)*) IS (adverb*) ING", "1 2"),
    ("ING", "(IS) ((?:adverb|EVERY|BOTH)*) ING", "1=MODAL:do 2"),
    ("ING", "(joiner adverb*) ING", "1"),
    ("ING", "COMMA? (NOT?) (ING) (verb)", "2=RELATIVE:short 3 1"),
    ("OF", "(IS) (adverb* OF (?:(?!finite).)+ TOUCH) (?=$|joiner|COMMA)", "1=MODAL:do 2"),
    ("THAT", "^SEE_THAT COMMA? THAT (.+)", lambda found: main_clause(found[1])),
    # "no bridges allowed", "Brücken sind verboten"
    ("ALLOWED", "^(adjective* noun PLACE?) IS? NOT ALLOWED $", "THERE IS NO 1"),
    ("ALLOWED", "^((?:NO|ONLY|BOUND:at_most|BOUND:under) (?:(?!finite).)+) IS? ALLOWED $", "THERE IS 1"),
    ("ALLOWED", "(IS) (NOT?) ALLOWED (?=PLACE|RELATION)", "1=MODAL:may 2 IS"),
)
