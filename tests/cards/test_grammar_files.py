"""The files in assets/grammar are read lazily, so a slip in one would show only for the rare card that needs it."""

import re

from turmbau.cards.conditions import BOTH, SOME, Bricks, PerColor
from turmbau.cards.sentences import patterns, rules, write_sentence
from turmbau.cards.sentences.writing import phrasebook

RULES = [rule for section in rules.sections().values() for rule in section]


def test_each_rule_uses_only_names_groups_and_functions_that_exist():
    for _, pattern, template in RULES:
        assert set(re.findall(r"(?<![:\w])[a-z][a-z_]*", pattern)) <= patterns._names().keys(), pattern
        groups = patterns._compiled(pattern).groups
        if template.startswith("@"):
            assert callable(getattr(rules, template[1:]))
        else:
            assert all(int(number) <= groups for number in re.findall(r"(?<!\S)\d+", template)), pattern


def test_both_languages_have_the_same_phrases():
    assert phrasebook()["en"].keys() == phrasebook()["de"].keys()


def test_both_colours_can_be_written_in_german():
    assert write_sentence(PerColor(BOTH, SOME, Bricks()), "de") == "Beide Farben haben mindestens 1 Stein."
