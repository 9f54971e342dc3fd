import random

import pytest
from builders import seeds
from hypothesis import given
from hypothesis import strategies as st

from turmbau import load_deck
from turmbau.base.errors import IllegalMove, InputError
from turmbau.rules.bricks import Ending, Match, Mix, difficulty, rating

GREEN, PINK = load_deck("green").cards, load_deck("pink").cards


def sizes(match):
    return [len(hand) for hand in match.shares]


def test_the_rulebooks_first_scoring_example_gives_17():
    assert Match.start("base", 4, PINK, 0).deal(Mix(3, 2)).end_round(Ending.WON, bonus=3 + 2).score == 17


def test_the_rulebooks_second_example_is_repeated_with_a_lower_total():
    match = Match.start("base", 4, PINK, 0).deal(Mix(3, 3)).end_round(Ending.FAILED, bonus=5)
    assert (match.score, match.rounds_won, max(mix.total for mix in match.mixes)) == (0, 0, 14)
    with pytest.raises(IllegalMove, match="at most 14"):
        match.deal(Mix(3, 3))
    assert match.deal(Mix(4, 2)).end_round(Ending.WON).deal(Mix(4, 4)).shares


def test_the_total_stays_once_it_is_down_to_one_2_each():
    assert Match.start("base", 3, GREEN, 0).deal(Mix(3)).end_round(Ending.GAVE_UP).mixes == [Mix(3)]


@pytest.mark.parametrize("ending", [Ending.FELL, Ending.REDRAWN])
def test_a_fallen_tower_or_a_contradiction_does_not_lower_the_total(ending):
    match = Match.start("base", 3, GREEN, 0).deal(Mix(3, 2)).end_round(ending)
    assert Mix(3, 2) in match.mixes and len(match.attempts) == (ending is Ending.FELL)


def test_the_rulebooks_dealing_examples():
    second_round = Match.start("intro", 5, GREEN, 0).deal(Mix(5)).end_round(Ending.WON)
    assert sizes(second_round.deal(Mix(6), extra_to=[3])) == [1, 1, 1, 2, 1]
    medium = Match.start("base", 4, GREEN, 0).deal(Mix(2, 3), extra_to=[1])
    assert sizes(medium) == [1, 2, 1, 1] and sum(card.value for hand in medium.shares for card in hand) == 13
    assert Mix(3, 2) in Match.start("challenge", 2, GREEN, 0).mixes


def test_the_intro_adds_a_card_a_round_and_repeats_a_failed_one():
    match, counts = Match.start("intro", 2, GREEN, 0), []
    for ending in (Ending.WON, Ending.FAILED, Ending.WON, Ending.WON):
        [mix] = match.mixes
        counts.append((mix.twos, mix.threes))
        match = match.deal(mix).end_round(ending, bonus=5)
    assert counts == [(2, 0), (3, 0), (3, 0), (4, 0)]
    assert (match.won, len(match.attempts), match.score) == (True, 4, 0)


def test_a_challenge_has_its_totals_a_card_for_everyone_and_no_points():
    match = Match.start("challenge", 6, GREEN, 0)
    assert {mix.total for mix in match.mixes} == {12, 15, 18}
    with pytest.raises(IllegalMove, match="everyone must get a card"):
        match.deal(Mix(0, 4))
    won = match.deal(Mix(6)).end_round(Ending.WON, bonus=5)
    assert (won.won, won.score) == (True, 0)


@pytest.mark.parametrize(
    ("score", "expected"),
    [(0, 1), (42, 1), (43, 2), (54, 2), (55, 3), (66, 3), (67, 4), (78, 4), (79, 5), (89, 5), (90, 6), (150, 6)],
)
def test_every_rating_boundary(score, expected):
    assert rating(score) == expected


def test_the_difficulty_boundaries():
    assert [difficulty(total) for total in (12, 13, 19, 20)] == ["easy", "medium", "medium", "hard"]


@pytest.mark.parametrize(
    ("mode", "seats", "cards", "told"),
    [
        ("solo", 2, GREEN, "one player"),
        ("base", 7, GREEN, "1 to 6"),
        ("base", 4, GREEN[:3], "too few"),
        ("bsae", 2, GREEN, "'base'"),
    ],
)
def test_bad_setups_are_refused(mode, seats, cards, told):
    with pytest.raises(InputError, match=told):
        Match.start(mode, seats, cards, 0)


@pytest.mark.slow
@given(seeds, st.integers(1, 6))
def test_no_card_is_lost_or_doubled_through_discards_and_reshuffles(seed, seats):
    rng, match = random.Random(seed), Match.start("base", seats, GREEN, seed)
    for _ in range(12):
        before, mix = match, rng.choice(match.mixes)
        match = match.deal(mix)
        dealt = [card for hand in match.shares for card in hand]
        everywhere = [*dealt, *(card for pile in (*match.stocks, *match.discards) for card in pile)]
        assert sorted(card.id for card in everywhere) == sorted(card.id for card in GREEN)
        assert set(before.stocks[0][: mix.twos]) <= set(dealt)
        assert max(sizes(match)) - min(sizes(match)) <= 1 <= min(sizes(match))
        match = match.end_round(Ending.FELL)
