"""The judge, the masks and the proofs all go by one lowering. Each is held to a reading that does not."""

from functools import cache
from itertools import product, starmap
from typing import get_args

import numpy as np
import pytest
from builders import random_pile, seeds
from card_strategies import CONTACTS, RELATIONS, any_conditions
from hypothesis import given
from hypothesis import strategies as st
from plain_reading import Reader

from turmbau import load_deck
from turmbau.base.sizes import ASSUMED
from turmbau.cards import conditions as c
from turmbau.cards.meaning import evaluate, meets
from turmbau.cards.progress import progress_line
from turmbau.geometry.facts import find_facts
from turmbau.scene import samples
from turmbau.scene.colors import COLORS
from turmbau.solver.masks import Shapes, Towers, color_masks, colors_named
from turmbau.solver.proof import Prover
from turmbau.solver.setting import USUAL
from turmbau.solver.spots import shape_of
from turmbau.studies.random_towers import random_tower

hands = st.lists(any_conditions, min_size=8, max_size=8)
planted = cache(random_tower)


@cache
def printed(deck):
    return [card.condition for card in load_deck(deck).cards]


@pytest.mark.slow
@given(seeds, hands)
def test_the_judge_reads_a_card_plainly_and_has_words_for_it(seed, hand):
    facts = find_facts(random_pile(seed, seed % 10).pieces)
    for condition in hand:
        verdict = evaluate(condition, facts)
        assert verdict.holds is meets(condition, facts) is Reader(facts).holds(condition)
        assert not (verdict.holds and verdict.breaking)
        assert isinstance(verdict.why, str) and progress_line(condition, facts)


def test_the_judge_takes_more_bricks_than_a_machine_word_has_bits():
    facts = find_facts(samples.wall(10, 7).pieces)
    for condition in printed("green"):
        assert evaluate(condition, facts).holds is Reader(facts).holds(condition)


@pytest.mark.long
@given(seeds, hands)
def test_the_masks_read_a_card_plainly_from_the_colours_that_it_names(seed, hand):
    piles = [random_pile(seed + number, 5 + seed % 5).pieces for number in range(3)]
    facts = [find_facts(pile) for pile in piles]
    shapes = Shapes.joined([shape_of(pile, USUAL, each.symmetric) for pile, each in zip(piles, facts, strict=True)])
    colors = dict(zip(COLORS, np.hstack([color_masks(pile) for pile in piles]), strict=True))
    for condition in hand:
        towers = Towers(shapes, np.arange(3), {color: colors[color] for color in colors_named(condition)})
        assert towers.meet(condition).tolist() == [Reader(each).holds(condition) for each in facts]


@pytest.mark.long
@given(st.integers(0, 5), st.sampled_from(["green", "pink"]), hands)
def test_what_a_real_tower_plainly_meets_is_never_proved_impossible(seed, deck, hand):
    reader = Reader(find_facts(planted(seed, deck)))
    hand += [c.Height("exactly", reader.facts.height_mm), *printed(deck)[seed::6]]
    with Prover(deck, ASSUMED) as prover:
        assert not prover.refutes([each if reader.holds(each) else c.Not(each) for each in hand])


def every_simple_trait():
    amounts = [c.SOME, c.NO, c.EVERY, c.BOTH, *(c.Amount(bound, 2) for bound in get_args(c.Bound))]
    some_bricks = [c.Bricks(), c.Bricks(("red",)), c.Bricks(("red", "blue")), c.Bricks(level="bottom")]
    yield from starmap(c.Related, product(RELATIONS, amounts, some_bricks))
    yield from starmap(c.TouchesColors, product(amounts, CONTACTS, (False, True)))
    yield from map(c.TouchesOwnColor, CONTACTS)
    yield from map(c.Bridges, some_bricks)


@pytest.mark.slow
@pytest.mark.parametrize(("seed", "deck"), [(0, "green"), (1, "green"), (0, "pink"), (1, "pink")])
def test_all_count_the_same_bricks_for_every_simple_trait(seed, deck):
    """Most random cards are true or false by a wide margin. In an exact count, one brick that is misread shows."""
    pieces = planted(seed, deck)
    facts = find_facts(pieces)
    towers = Towers(shape_of(pieces, USUAL), np.array([0]), dict(zip(COLORS, color_masks(pieces), strict=True)))
    reader, truths = Reader(facts), []
    for trait in every_simple_trait():
        having = sum(reader.has(brick, trait) for brick in reader.bricks)
        truths.append(c.Count(c.Amount("exactly", having), c.Bricks(), trait))
    assert [each for each in truths if not (meets(each, facts) and towers.meet(each)[0])] == []
    with Prover(deck, ASSUMED) as prover:
        assert not prover.refutes(truths)
