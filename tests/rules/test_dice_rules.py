import random

import pytest
from builders import seeds
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from turmbau.rules.dice import BYSTANDER, EDITIONS, Match, Phase, face_at

ADA, BEN, CY = range(3)


def game(edition="de", owned=(5, 5, 5), height=6):
    return Match(edition, owned, height, turn=ADA)


def tower(match):
    return tuple(map(face_at, range(match.height)))


@pytest.mark.parametrize(
    ("edition", "seats", "each", "height"),
    [
        ("de", 2, 10, 1),
        ("de", 3, 7, 0),
        ("de", 4, 5, 1),
        ("fr", 6, 3, 3),
        ("en", 2, 6, 9),
        ("en", 3, 6, 3),
        ("en", 5, 4, 1),
    ],
)
def test_dealing_is_equal_and_leftovers_start_the_tower(edition, seats, each, height):
    state = Match.deal(seats, 0, edition)
    assert (state.owned, state.height) == ((each,) * seats, height)


def test_the_tower_starts_with_1_and_goes_on_with_1_after_6():
    assert (game(height=0).needed, game(height=6).needed, tower(game(height=8))) == (1, 1, (1, 2, 3, 4, 5, 6, 1, 2))


def test_a_run_is_stacked_one_at_a_time_and_then_play_passes_left():
    state = game().throw([2, 1, 4]).stack().settle()
    assert (state.turn, state.faces) == (ADA, (2, 4))
    state = state.stack().settle()
    assert (state.turn, state.owned, state.height, state.phase) == (BEN, (3, 5, 5), 8, Phase.THROW)


def test_a_throw_without_a_match_or_a_pass_ends_the_turn():
    assert game().throw([2, 3]).turn == game().throw([1]).pass_on().turn == BEN


def test_in_the_english_edition_one_throws_again_until_nothing_fits():
    state = game("en").throw([1, 5]).stack().settle()
    assert (state.turn, state.phase) == (ADA, Phase.THROW)
    assert state.throw([5]).turn == BEN


def test_the_culprit_takes_what_fell_and_the_count_follows_the_top_die_left():
    state = game().settle([BEN, BEN])
    assert (state.owned, state.needed, state.collapses, state.turn) == ((5, 7, 5), 5, 1, ADA)


def test_a_collapse_ends_only_the_culprits_turn():
    thrown = game().throw([1, 5])
    assert thrown.settle([ADA]).turn == BEN
    assert (thrown.settle([BEN, BEN]).turn, thrown.settle([BEN, BEN]).phase) == (ADA, Phase.STACK)
    assert thrown.settle([BEN]).turn == BEN  # nothing that Ada threw fits any more


def test_blame_goes_die_by_die_and_nobodys_dice_are_restacked():
    state = game().settle([CY, None, BEN, BEN])
    assert (state.owned, tower(state)) == ((5, 7, 6), (1, 2, 3))
    assert game().settle([None, None]) == game()


@pytest.mark.parametrize("edition", EDITIONS)
def test_a_die_that_alone_slips_off_goes_back_and_is_no_collapse(edition):
    state = game(edition).throw([1, 1]).stack().settle([ADA])
    assert state == replace(game(edition), turn=BEN, turns=2)


def test_in_the_english_edition_the_culprit_of_the_lowest_die_takes_the_whole_tower():
    assert game("en").settle([BEN]).owned == (5, 11, 5)
    split = game("en").throw([1]).stack().settle([BEN, BEN, ADA])
    assert (split.owned, split.height) == ((5, 11, 5), 0)


def test_one_wins_only_at_rest_but_even_if_another_felled_the_last_die():
    placing = game(owned=(1, 7, 7)).throw([1]).stack()
    assert placing.winner is None and placing.settle([ADA]).winner is None
    assert placing.settle().winner == placing.settle([BEN]).winner == ADA


def test_a_bystander_joins_with_the_fallen_dice_or_declines():
    waiting = game("fr").settle([BYSTANDER] * 4)
    joined = waiting.bystander_joins()
    assert (joined.owned, joined.height, joined.phase) == ((5, 5, 5, 4), 2, Phase.THROW)
    assert waiting.bystander_declines() == replace(game("fr"), collapses=1)


@pytest.mark.parametrize("edition", EDITIONS)
@given(seeds, st.integers(2, 6))
def test_random_games_keep_21_dice_and_have_one_winner(edition, seed, seats):
    rng = random.Random(seed)
    state = Match.deal(seats, rng.randrange(seats), edition)

    def falls():
        suspects = [*range(len(state.owned)), None] + [BYSTANDER] * (edition == "fr")
        return [rng.choice(suspects) for _ in range(rng.randint(0, state.height))] if rng.random() < 0.08 else []

    for _ in range(20_000):
        if state.phase is Phase.BYSTANDER:
            joins = len(state.owned) < 6 and rng.random() < 0.5
            state = state.bystander_joins() if joins else state.bystander_declines()
        elif state.phase is Phase.PLACING or rng.random() < 0.2:
            state = state.settle(falls())
        elif state.phase is Phase.THROW:
            state = state.throw([rng.randint(1, 6) for _ in range(state.most_to_throw)])
        else:
            state = state.stack() if rng.random() < 0.95 else state.pass_on()
        assert sum(state.owned) + state.height + state.unclaimed == 21 and min(state.owned) >= 0
        assert tower(state) == ((1, 2, 3, 4, 5, 6) * 4)[: state.height]
        assert len(state.faces) <= state.owned[state.turn]
        if state.phase is Phase.OVER:
            break
    assert state.owned[state.winner] == 0 and state.owned.count(0) == 1
