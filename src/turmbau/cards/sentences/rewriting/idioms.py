"""Reads the rules in assets/grammar/idioms.txt."""

from functools import cache

from turmbau.base.files import read_text
from turmbau.base.resources import asset
from turmbau.cards.sentences.rewriting.patterns import Rule, Template
from turmbau.cards.sentences.rewriting.verbs import main_clause

_FUNCTIONS: dict[str, Template] = {"@main_clause": lambda found: main_clause(found[1])}


@cache
def idioms() -> list[Rule]:
    rules: list[Rule] = []
    for line in read_text(asset("grammar", "idioms.txt")).replace("\n    ", " ").splitlines():
        if line and not line.startswith("#"):
            needed, rest = line.split(maxsplit=1)
            pattern, template = map(str.strip, rest.split("->"))
            rules.append((needed, pattern, _FUNCTIONS.get(template, template)))
    return rules
