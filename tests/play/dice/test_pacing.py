"""A hand that names its ticks takes the same path, however late its words come."""

import copy
import math
import random

import pytest
from test_dice_game import rest, throw_until_it_fits

from turmbau.base.errors import InputError
from turmbau.base.processes import AtOnce
from turmbau.games.starting import start_game
from turmbau.physics.episode import replay
from turmbau.play.dice import MOST_LAG_TICKS, DiceSeat, DiceSetup, Did, Stage
from turmbau.play.dice.commands import Aim, PickUp, PushTower, Release

LET_GO_AT = 260  # by then the breath has run out
AIMS = [Aim((math.sin(tick / 40), tick / 200), 30 <= tick < 250, tick) for tick in range(4, LET_GO_AT, 4)]


def holding():
    game = start_game(DiceSetup([DiceSeat(name) for name in ("Ada", "Ben", "Cleo")], "en", seed=1), AtOnce())
    throw_until_it_fits(game)
    game.submit(0, PickUp(tick=0))
    return game


def let_go_from_afar(late_ticks, jitter_ticks):
    game, rng, now = holding(), random.Random(0), 0
    for command in [*AIMS, Release(LET_GO_AT)]:
        arrives = command.tick + late_ticks + rng.randint(0, jitter_ticks)
        while now < arrives:
            game.tick()
            now += 1
        game.submit(0, command)
    return game


def seen_on_the_screen():
    arm, aims = copy.deepcopy(holding().state.arm), {aim.tick: aim for aim in AIMS}
    while arm.ticks < LET_GO_AT:
        if aim := aims.get(arm.ticks):
            arm.aim_at(*aim.aim_mm)
            arm.steadying = aim.steady
        arm.step()
    return arm.position_mm


@pytest.mark.slow
def test_the_die_is_let_go_where_it_was_seen_and_lands_alike_at_any_delay():
    near, far = let_go_from_afar(0, 0), let_go_from_afar(72, 36)
    assert math.dist(far.state.table.position_of(far.state.held_id), seen_on_the_screen()) < 0.3
    for game in (near, far):
        rest(game)
    assert far.state.table.scene == near.state.table.scene and far.state.events == near.state.events
    move = far.state.table.last_move
    episode = far.state.table._latest
    assert replay(move.start, episode.record.actions, engine=far.engine).world.scene == far.state.table.scene


def test_the_table_waits_only_so_long_and_a_past_tick_is_not_gone_back_to():
    game = holding()
    for _ in range(MOST_LAG_TICKS + 50):
        game.tick()
    assert game.state.arm.ticks == 50
    before = game.state.table.position_of(game.state.held_id)
    game.submit(0, Release(10))
    assert game.stage is Stage.SETTLE and game.state.table.position_of(game.state.held_id) == before


def test_a_tick_that_is_far_off_is_refused_and_only_the_holder_is_told_the_sway():
    game = holding()
    for command in (Release(MOST_LAG_TICKS + 1), Aim(tick=MOST_LAG_TICKS + 1), Aim(tick=-1)):
        with pytest.raises(InputError, match="tick"):
            game.submit(0, command)
    assert [game.view(seat).held.sway is not None for seat in (0, 1, None)] == [True, False, False]


def test_a_die_goes_back_if_the_tower_went_before_the_tick_at_which_it_was_let_go():
    game = holding()
    game.submit(1, PushTower(1))
    game.submit(0, Release(60))
    rest(game)
    assert game.state.match.owned[0] == 6 and Did(0, "keep") in game.state.events
