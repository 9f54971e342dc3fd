"""The one search by small changes, and the way from one tower to another."""

import random
from dataclasses import replace
from math import inf

import numpy as np
import pytest
from builders import named

from turmbau import Scene, check, hint
from turmbau.cards.sentences import read_sentence
from turmbau.scene.pieces import carried
from turmbau.scene.rotations import LYING
from turmbau.solver.aims import CARD_COST, Aim
from turmbau.solver.rebuilding import changes_between, colors_of, renamed, swaps_towards
from turmbau.solver.search import Leeway, Search
from turmbau.solver.setting import USUAL
from turmbau.solver.solving import make_task
from turmbau.studies.random_towers import random_tower

IDS = [f"{color}-{number}" for color in ("yellow", "purple", "red", "blue") for number in (1, 2)]
POLE = tuple(named(id, (0, 0, 12.5 + 25 * level), LYING) for level, id in enumerate(IDS))
HAND = ["A1", "A5", "A33"]


def explored(tower, leeway, looks=3):
    aim = Aim.of(make_task(HAND, "green", None, USUAL)[0], change_cost=1.0)
    search = Search(aim, leeway, np.random.default_rng(0))
    search.offer(aim.appraise([tuple(tower)]))
    return list(filter(search.is_feasible, search.explore(looks)))


@pytest.mark.slow
def test_a_feasible_idea_stands_and_falls_short_by_what_the_judge_finds():
    complete = [idea for idea in explored(random_tower(1, "green"), Leeway()) if len(idea.tower) == 8]
    for idea in random.Random(0).sample(complete, 10):
        report = check(Scene(idea.tower), HAND, deck="green", static=True)
        broken = sum(not verdict.holds for verdict in (*report.cards, report.brick_rule))
        assert report.stands and idea.shortfall == CARD_COST * broken


def test_the_search_keeps_to_its_leeway():
    assert {change.kind for idea in explored(POLE[:5], Leeway(["add"])) for change in idea.changes} == {"add"}
    ideas = explored(POLE, Leeway(swaps=2, meddling_costs=dict.fromkeys(IDS[1::2], inf)))
    assert len(ideas) > 1 and all(set(POLE[1::2]) <= set(idea.tower) for idea in ideas)


def test_symmetry_counts_inside_a_longer_card_too():
    card = read_sentence("The tower is symmetric and no brick is tilted")
    aim = Aim.of(replace(make_task([], "green", None, USUAL)[0], cards=(card,)), change_cost=1.0)
    assert aim.appraise([POLE])[0].shortfall == 0


@pytest.mark.parametrize("seed", range(5))
def test_swaps_lead_to_any_colouring(seed):
    colors = random.Random(seed).sample(colors_of(POLE), 8)
    swaps = list(swaps_towards(POLE, colors))
    assert colors_of(swaps[-1].after) == colors and len(swaps) < 7


def test_the_way_to_another_tower_leaves_what_is_in_place():
    wanted = (*POLE[:5], *carried(POLE[5:6], (5, 0, 0)), *POLE[6:])
    lifting, *building = changes_between(POLE, renamed(wanted, POLE))
    assert (lifting.kind, lifting.bricks, lifting.after) == ("remove", ("blue-2", "blue-1", "red-2"), POLE[:5])
    assert len(building) == 3 and building[-1].after == wanted


@pytest.mark.slow
def test_a_hint_clears_a_table_of_more_bricks_than_any_deck_has():
    row = [named(f"red-{number}", (100 + 25 * number, 0, 25)) for number in range(20)]
    clearing = hint(Scene(row), HAND).changes[0]
    assert (clearing.kind, len(clearing.bricks), clearing.after) == ("remove", 20, ())
    assert changes_between(POLE, ())[0].bricks == tuple(reversed(IDS))


def test_the_search_adds_no_more_bricks_than_it_can_count():
    row = [named(f"red-{number}", (25 * number, 0, 25)) for number in range(12)]
    assert hint(Scene(row), ["A4"], challenge=8, seconds=1).is_stuck
