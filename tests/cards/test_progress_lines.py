import re

import pytest

from turmbau import card, load_deck
from turmbau.base.language import speaking
from turmbau.cards.meaning import evaluate
from turmbau.cards.progress import progress_line
from turmbau.geometry.facts import find_facts
from turmbau.scene import samples


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("At least 3 bricks are tilted", "2 of 3 tilted"),
        ("At least 3 bricks are horizontal", "5 horizontal, 3 needed"),
        ("Exactly 3 bricks are horizontal", "5 horizontal, 3 allowed"),
        ("At most 4 bricks touch the floor", "3 on the floor, 4 allowed"),
        ("No purple brick touches the floor", "1 on the floor, none allowed"),
        ("No blue brick touches the floor", "none on the floor"),
        ("Every yellow brick is vertical", "0 of 2 vertical"),
        ("Every grey brick is vertical", "none built yet"),
        ("At least 1 brick touches at least 5 bricks", "4 of 5 touched"),
        ("At least 1 red brick touches both blue bricks", "1 of 2 touched"),
        ("There are as many vertical as horizontal bricks", "1 vertical, 5 horizontal"),
    ],
)
def test_a_card_stands_in_one_plain_line(text, line):
    assert progress_line(card(text).condition, find_facts(samples.buttressed_tower().pieces)) == line


@pytest.mark.parametrize("tower", [(), samples.gate().pieces, samples.buttressed_tower().pieces])
def test_no_line_names_a_brick_or_contradicts_the_verdict(tower):
    facts = find_facts(tower)
    for each in (*load_deck("green").cards, *load_deck("pink").cards):
        line = progress_line(each.condition, facts)
        with speaking("de"):
            assert not re.search(r"-\d", line + progress_line(each.condition, facts))
        if tally := re.match(r"(\d) of (\d)", line):
            assert (tally[1] == tally[2]) == evaluate(each.condition, facts).holds, (each.text, line)
