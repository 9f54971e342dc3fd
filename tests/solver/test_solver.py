import random
from functools import cache

import numpy as np
import pytest
from builders import named, random_pile, seeds
from card_strategies import narrowed_clauses
from house_cards import planted_hand
from hypothesis import given, settings
from hypothesis import strategies as st

import turmbau
from turmbau import InputError, Place, Scene, check, hint, load_deck, simulate, solve
from turmbau.base.sizes import ASSUMED
from turmbau.cards import conditions as c
from turmbau.cards.decks import built_in_decks
from turmbau.cards.formulas import COMPARISONS
from turmbau.cards.meaning import evaluate
from turmbau.geometry.boxes import Boxes
from turmbau.geometry.facts import find_facts
from turmbau.geometry.loading import require_clear
from turmbau.geometry.orientation import ORIENTATIONS
from turmbau.judge import bonus_points, stayed
from turmbau.physics.statics import stability
from turmbau.scene import samples
from turmbau.scene.colors import COLORS
from turmbau.scene.pieces import carried
from turmbau.scene.rotations import LYING
from turmbau.solver import generator
from turmbau.solver.building import building_order, survives_building
from turmbau.solver.colouring import colourings
from turmbau.solver.library import BRICK_COUNTS, shelf
from turmbau.solver.masks import Towers, color_masks
from turmbau.solver.proof import Prover
from turmbau.solver.setting import USUAL
from turmbau.solver.solving import first_confirmed, from_near_misses, make_task
from turmbau.solver.spots import extended, find_spots, shape_of
from turmbau.solver.task import Examiner
from turmbau.studies.random_towers import random_tower

PATIENT = 120  # seconds; so that no test depends on the machine's speed
RULEBOOK_HAND = ["A4", "A15", "A21", "A30", "A33"]

some_bricks = st.builds(
    c.Bricks,
    st.lists(st.sampled_from(COLORS), max_size=2).map(tuple),
    st.lists(st.sampled_from(ORIENTATIONS), max_size=1).map(tuple),
    st.sampled_from([None, None, "bottom", "topmost"]),
)
amounts = st.builds(c.Amount, st.sampled_from(["at_least", "at_most", "exactly"]), st.integers(0, 4)) | st.sampled_from(
    [c.EVERY, c.BOTH]
)
traits = st.one_of(
    st.builds(c.Is, some_bricks),
    st.builds(c.Related, st.sampled_from(["touches", "touches", "higher", "lower"]), amounts, some_bricks),
    st.just(c.TouchesOwnColor()),
    st.builds(c.TouchesColors, amounts),
)
counts = st.builds(c.Count, amounts, some_bricks, traits, st.booleans())
simple = st.one_of(
    counts,
    counts.map(c.Not),
    narrowed_clauses,
    narrowed_clauses.map(c.Not),
    st.builds(c.Total, amounts, some_bricks),
    st.builds(c.Compare, some_bricks, st.sampled_from(list(COMPARISONS)), some_bricks),
    st.builds(
        c.Height,
        st.sampled_from(["at_least", "at_most", "exactly", "over", "under"]),
        st.sampled_from([25, 50, 75, 100, 130, 250]),
    ),
    st.sampled_from([c.Symmetric(), c.OneTower()]),
)
conditions = simple | st.builds(c.AllOf, st.tuples(simple, simple)) | st.builds(c.AnyOf, st.tuples(simple, simple))
planted = cache(random_tower)


def assert_sound(solution, cards, **rules):
    assert solution.status == "solved"
    report = check(solution.scene, cards, deck=solution.deck, **rules)
    assert report.ok and report.tilt_margin_deg >= 1
    assert sorted(id for step in solution.order for id in step) == sorted(report.facts.pieces)


@pytest.mark.slow
@given(seeds, st.lists(conditions, min_size=10, max_size=10))
def test_masks_mean_what_the_judge_means(seed, hand):
    pieces = random_pile(seed, 5 + seed % 5).pieces
    facts = find_facts(pieces)
    masks = dict(zip(COLORS, color_masks(pieces), strict=True))
    towers = Towers(shape_of(pieces, USUAL, facts.symmetric), np.array([0]), masks)
    assert [bool(towers.meet(condition)[0]) for condition in hand] == [
        evaluate(condition, facts).holds for condition in hand
    ]


@pytest.mark.long
@given(st.integers(0, 14), st.sampled_from(["green", "pink"]), st.lists(conditions, min_size=15, max_size=15))
def test_what_a_real_tower_meets_is_never_proved_impossible(seed, deck, drawn):
    facts = find_facts(planted(seed, deck))
    drawn += [c.Height("exactly", facts.height_mm), *(card.condition for card in load_deck(deck).cards)]
    with Prover(deck, ASSUMED) as prover:
        assert prover.conflict([each if evaluate(each, facts).holds else c.Not(each) for each in drawn]) is None


@pytest.mark.slow
@given(st.integers(0, 14), seeds)
def test_a_further_brick_rests_and_carries_as_in_the_whole_tower(tower, seed):
    pieces = planted(tower, "green")[:6]
    spots = find_spots(Boxes.of(pieces), USUAL, np.random.default_rng(seed), 40)
    shapes = extended(shape_of(pieces, USUAL), spots)
    for index in range(len(spots)):
        whole = shape_of([*pieces, spots.brick(index, "grey-1", "grey")], USUAL)
        assert (whole.rests_on[:, 0] == shapes.rests_on[:, index]).all()


def test_a_card_that_names_the_grey_brick_gets_the_pink_bricks():
    cards = ("The grey brick touches all four colours", "Grey touches 3 or more colours", "Only reds touch a red")
    assert [make_task([each], None, None, USUAL)[0].deck for each in cards] == ["pink", "pink", "green"]


def test_the_number_of_colourings():
    assert [colourings(*case).shape[1] for case in (("green", 8), ("pink", 5), ("pink", 9))] == [2520, 120, 22680]


@pytest.mark.long
@pytest.mark.parametrize("bricks", BRICK_COUNTS)
def test_the_library_holds_what_it_says(bricks):
    content = shelf(bricks)
    for shape in random.Random(0).sample(range(len(content.shapes)), 12):
        pieces = content.tower(shape, ["red"] * bricks)
        require_clear(pieces)
        facts, found = find_facts(pieces), shape_of(pieces, USUAL)
        assert facts.connected and facts.symmetric == content.symmetric[shape]
        for name in ("touches", "rests_on", "orientations", "on_floor"):
            assert (getattr(found, name)[:, 0] == getattr(content.shapes, name)[:, shape]).all()
        assert stability(Scene(pieces)).tilt_margin_deg >= 1


@pytest.mark.slow
def test_the_generator_repeats_and_keeps_to_its_family():
    family = generator.Family(12, symmetric=True)
    first, second = (generator.grow_family(family, 3, 1.0) for _ in range(2))
    assert first.keys() == second.keys() and len(first) > 10
    assert all(symmetric for _, symmetric, _ in first)


@pytest.mark.slow
@pytest.mark.parametrize("card", [card for deck in built_in_decks() for card in deck.cards], ids=lambda card: card.id)
def test_every_card_alone_has_a_tower(card):
    solution = solve([card.id], seconds=PATIENT)
    assert solution.deck == card.deck
    assert_sound(solution, [card])


@pytest.mark.slow
def test_the_rulebooks_hand_needs_leaning_bricks_and_stands_without_holding():
    solution = solve(RULEBOOK_HAND, seconds=PATIENT)
    assert_sound(solution, RULEBOOK_HAND)
    assert stayed(solution.scene, simulate(solution.scene, 2, holding=False).scene)
    built = []
    for step in solution.order:
        built += map(solution.scene.piece, step)
        assert check(Scene(built)).stands


@pytest.mark.slow
@pytest.mark.parametrize(("seed", "deck"), [(seed, deck) for seed in range(3) for deck in ("green", "pink")])
def test_planted_hands_are_solved(seed, deck):
    facts = find_facts(planted(seed, deck))
    hand = random.Random(seed).sample(
        [card for card in load_deck(deck).cards if evaluate(card.condition, facts).holds], 7
    )
    assert_sound(solve(hand, deck=deck, seconds=PATIENT), hand)


@pytest.mark.slow
@pytest.mark.parametrize(("seed", "deck"), [(seed, deck) for seed in range(2) for deck in ("green", "pink")])
def test_planted_hands_of_house_cards_are_solved(seed, deck):
    hand, _ = planted_hand(seed, deck)
    assert_sound(solve(hand, deck=deck, seconds=PATIENT), hand)


def test_changing_near_misses_finds_a_tower_too():
    task, _ = make_task(["A1", "A5", "A15", "A30", "At least 1 brick touches at least 5 bricks"], "green", None, USUAL)
    assert first_confirmed(task, from_near_misses(task), Examiner(PATIENT), PATIENT).report.ok


@pytest.mark.parametrize(
    ("at_odds", "rules"),
    [
        (["A5", "Every yellow brick touches a red brick"], {}),
        (["A15", "A21", "At least 4 bricks are vertical"], {}),
        (["No brick touches the floor"], {}),
        (["The grey brick is vertical"], {"deck": "green"}),
        (["Every brick touches exactly 1 brick"], {}),
        (["A5", "A yellow brick rests on a red brick"], {}),
        (["There is a bridge", "No brick rests on 2 or more bricks"], {}),
        (["Every colour touches the floor", "At most 3 bricks touch the floor"], {}),
        (["Both red bricks are equally high", "One red brick is higher than the other"], {}),
        (["No brick is tilted", "The topmost brick carries another brick"], {}),
        (["Every red brick is higher than every blue brick", "The topmost brick is blue"], {}),
        (["At least 3 bricks touch the floor"], {"challenge": 1}),
        (["At least 6 bricks touch the floor"], {"challenge": 13}),
    ],
)
def test_a_proof_names_the_cards_at_odds_and_no_others(at_odds, rules):
    solution = solve(["A4", *at_odds, "Some purple brick touches a blue brick"], seconds=PATIENT, **rules)
    assert solution.status == "impossible" and solution.scene is None
    assert [card.id or card.text for card in solution.conflict] == at_odds


def test_without_a_proof_the_answer_is_unknown():
    # Eight bricks cannot all touch each other, but only geometry says so.
    assert solve(["Every brick touches at least 7 bricks"], seconds=0.3).status == "unknown"


@pytest.mark.slow
@pytest.mark.parametrize("number", range(1, 15))
@pytest.mark.parametrize("hand", [["A4", "A15", "A33"], ["B4", "The grey brick touches the floor"]])
def test_every_challenge_is_met(number, hand):
    assert_sound(solve(hand, challenge=number, seconds=PATIENT), hand, challenge=number)


@pytest.mark.slow
def test_the_judge_of_challenges():
    def met(scene):
        return {number for number in range(1, 15) if check(scene, challenge=number).challenge.holds} - {2, 3, 8, 10}

    bridge = [named("red-1", (-25, 0, 25)), named("red-2", (25, 0, 25)), named("blue-1", (0, 0, 62.5), LYING)]
    assert met(Scene(bridge)) == {1, 6, 11, 12}
    assert met(Scene(bridge[:2])) == {1, 6, 12}
    assert met(samples.gate()) == {1, 6, 12}  # its posts cover the unmarked part
    assert 11 in met(Scene([*bridge, named("grey-1", (25, 41, 25))]))  # beside the card, against a foundation
    assert 11 not in met(Scene([*bridge, named("grey-1", (25, 50, 25))]))
    assert met(Scene([named(f"red-{level}", (0, 0, 25 + 50 * level)) for level in range(5)])) == {1, 6, 9, 12, 13}


@pytest.mark.slow
def test_bonus_points_are_maximised():
    assert solve(["A4", "A33"], bonus=True, seconds=PATIENT).bonus_points == 5
    wide = solve(["At least 4 bricks touch the floor"], bonus=True, seconds=PATIENT)
    assert wide.bonus_points == bonus_points(check(wide.scene).facts) == 3
    assert bonus_points(check(samples.buttressed_tower()).facts) == 1
    assert bonus_points(check(samples.gate()).facts) == 2


def test_a_counterweight_takes_two_hands():
    pieces = [named("grey-1", (3.5, 0, 100)), named("blue-1", (16, 0, 62.5), LYING), named("red-1", (0, 0, 25))]
    assert building_order(pieces) == (("red-1",), ("blue-1", "grey-1"))


@pytest.mark.slow
def test_hints_are_small_changes_that_lead_to_a_solution():
    tower = samples.buttressed_tower()
    assert hint(tower, RULEBOOK_HAND).text == "The tower already meets every card."

    swap = hint(tower, [*RULEBOOK_HAND, "The topmost brick is red"], seconds=PATIENT)
    assert [change.kind for change in swap.changes] == ["swap"] and "purple-2" in swap.text

    unfinished = Scene(carried(tower.pieces[:-1], (31.7, -8.2, 0), 23))
    add = hint(unfinished, RULEBOOK_HAND, seconds=PATIENT)
    assert [(change.kind, change.bricks) for change in add.changes] == [("add", ("yellow-2",))]
    assert set(unfinished.pieces) < set(add.solution.scene.pieces)
    assert_sound(add.solution, RULEBOOK_HAND)

    assert hint(tower, ["A30", "Some blue brick touches the floor"]).solution.status == "impossible"
    assert len(hint(Scene(), RULEBOOK_HAND, seconds=PATIENT).changes) == 8


@pytest.mark.slow
@given(st.integers(0, 14))
@settings(max_examples=5)
def test_every_step_of_a_hint_stands(seed):
    advice = hint(Scene(planted(seed, "green")), ["A1", "A5", "A33"], seconds=PATIENT)
    assert all(check(Scene(change.after)).stands for change in advice.changes)
    assert len(advice.changes) <= 4 and check(advice.solution.scene, ["A1", "A5", "A33"], deck="green").ok


@pytest.mark.parametrize(("rules", "told"), [({"challenge": 15}, "1 to 14"), ({"deck": "pnik"}, "did you mean 'pink'")])
def test_bad_rules_are_refused(rules, told):
    with pytest.raises(InputError, match=told):
        solve(["A4"], **rules)


def test_a_set_of_another_size_uses_the_same_library():
    with turmbau.using_set(brick_width_mm=21.3):
        solution = turmbau.solve(RULEBOOK_HAND, seconds=PATIENT)
    assert_sound(solution, RULEBOOK_HAND)
    assert {piece.size_mm for piece in solution.scene.pieces} == {(21.3, 21.3, 42.6)}


@pytest.mark.slow
@pytest.mark.parametrize("hand", [RULEBOOK_HAND, ["A21", "B2"], ["A21", "A30", "A1"], ["B48", "A21", "B4"]])
def test_a_solved_tower_survives_being_built_with_each_brick_let_go_a_little_high(hand):
    solution = solve(hand, seconds=PATIENT)
    high = {piece.id: carried([piece], (0, 0, 0.1))[0] for piece in solution.scene.pieces}
    steps = [Place(by="Ada", at_s=3 * n, piece=high[id]) for n, step in enumerate(solution.order) for id in step]
    outcome = simulate(Scene((), steps))
    assert not outcome.fallen and stayed(solution.scene, outcome.scene)


def test_the_rehearsal_refuses_a_tower_that_the_last_brick_fells():
    order = [(piece.id,) for piece in samples.staircase(4).pieces]
    assert survives_building(samples.staircase(4, 0.8), order)
    assert not survives_building(samples.staircase(4, 1.02), order)
