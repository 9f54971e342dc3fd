"""Reads the rules in assets/grammar/idioms.txt."""

from functools import cache

from turmbau.base.files import read_text
from turmbau.base.resources import asset
from turmbau.cards.conditions import inverse
from turmbau.cards.sentences.rewriting.patterns import Groups, Rule, Template, caseless
from turmbau.cards.sentences.rewriting.verbs import main_clause
from turmbau.cards.sentences.words import Word, words_for


def _object_relative(found: Groups) -> list[Word]:
    """Turns "a brick that grey carries" into "a brick that rests on grey"."""
    _, noun, subject, (verb,) = found
    opening = words_for(f"RELATIVE IS RELATION:{inverse(verb.value or 'touches')}", verb)
    return found[0] if verb.value == "bridges" else [*noun, *opening, *map(caseless, subject), *words_for("END", verb)]


_FUNCTIONS: dict[str, Template] = {
    "@main_clause": lambda found: main_clause(found[1]),
    "@object_relative": _object_relative,
}


@cache
def idioms() -> list[Rule]:
    rules: list[Rule] = []
    for line in read_text(asset("grammar", "idioms.txt")).replace("\n    ", " ").splitlines():
        if line and not line.startswith("#"):
            needed, rest = line.split(maxsplit=1)
            pattern, template = map(str.strip, rest.split("->"))
            rules.append((needed, pattern, _FUNCTIONS.get(template, template)))
    return rules
