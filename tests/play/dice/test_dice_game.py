import json
import math
import random
from dataclasses import replace

import numpy as np
import pytest

from turmbau import Scene, die, turn
from turmbau.base.errors import IllegalMove, InputError
from turmbau.base.processes import AtOnce
from turmbau.physics.episode import replay
from turmbau.play.dice import column
from turmbau.play.dice import game as dice_game
from turmbau.play.dice.bots import DiceBots, play_out
from turmbau.play.dice.game import DiceGame, DiceSetup, Seat
from turmbau.play.dice.steadiness import STEADINESS_PRESETS, Arm, Steadiness, parse_steadiness
from turmbau.rules.dice import BYSTANDER, EDITIONS, Phase
from turmbau.scene import samples
from turmbau.scene.actions import Carry, LetGo, Throw
from turmbau.scene.pieces import FACE_UP


def rest(game):
    while game.busy:
        game.step()


def wait(game, seconds):
    for _ in range(round(120 * seconds)):
        game.step()


def nine_high(edition="de", **options):
    """Ada's turn, with six dice each and nine stacked."""
    seats = [Seat(name, hand=STEADINESS_PRESETS["no-sway"]) for name in ("Ada", "Ben")]
    game = DiceGame(DiceSetup(seats, "en", seed=0, **options), AtOnce())
    game.state = replace(game.state, edition=edition, turn=0)
    return game


def throw_until_it_fits(game):
    while game.state.phase is not Phase.STACK:
        game.state = replace(game.state, turn=0)
        game.throw()
        rest(game)


def holding(edition="de"):
    game = nine_high(edition)
    throw_until_it_fits(game)
    game.pick_up()
    wait(game, 0.5)
    return game


def assert_table_agrees_with_rules(game):
    state = game.state
    assert sum(state.hands) + state.height + state.unclaimed == 21
    assert tuple(piece.face_up for piece in game.column) == state.tower
    assert column.standing(game.column, game.table.scene) == state.height
    if state.phase is Phase.STACK:
        assert sorted(game.table.scene.piece(id).face_up for id in game.thrown) == sorted(state.thrown)


@pytest.mark.parametrize("edition", EDITIONS)
@pytest.mark.parametrize("seed", range(3))
def test_games_with_mischief_keep_the_table_and_the_rules_in_step(edition, seed):
    rng = random.Random(seed)
    seats = [Seat(f"Bot {number}", True, STEADINESS_PRESETS["shaky"]) for number in range(4 + seed)]
    game = DiceGame(DiceSetup(seats, edition, seed=seed), AtOnce())
    bots, tricks = DiceBots(game), 4
    while game.state.phase is not Phase.OVER:
        bots.step()
        game.carry_on()
        if game.state.phase is Phase.BYSTANDER:
            game.bystander_decides(Seat(f"New {tricks}", True) if game.state.bystander_may_join else None)
        if not game.busy:
            assert_table_agrees_with_rules(game)
        if tricks and game.state.height > 2 and game.state.winner is None and rng.random() < 0.004:
            suspects = [*range(4), BYSTANDER] if edition == "fr" else range(4)
            game.make_mischief(rng.choice(suspects), rng.choice(["push", "blow", "shake"]), 0.7, rng.uniform(0, 360))
            tricks -= 1
    assert game.state.hands.count(0) == 1


def test_a_throw_is_read_from_where_the_dice_lie():
    game = nine_high()
    throw_until_it_fits(game)
    assert len(game.thrown) == 6 and game.matching
    assert_table_agrees_with_rules(game)
    with pytest.raises(IllegalMove, match="needs a 4"):
        game.pick_up(next(id for id in game.thrown if id not in game.matching))


def test_a_die_that_is_cocked_or_off_the_table_is_thrown_again():
    assert not column.is_readable(die("d", (0, 0, 10), turn((0, 1, 0), 20)))
    assert not column.is_readable(die("d", (0, 0, 24)))
    game = nine_high()
    game.throw((2000, 0, 0))
    rest(game)
    assert "6 cocked or off the table: thrown again." in game.news
    assert all(column.is_readable(game.table.scene.piece(id)) for id in game.thrown)


def test_a_thrown_die_that_fells_the_tower_is_the_throwers_fault(monkeypatch):
    def hurl(rng, by, ids, *_):
        return [Throw(by=by, piece=die(ids[0], (0, -60, 100)), velocity_mm_s=(0, 2000, 0))]

    monkeypatch.setattr(dice_game, "toss", hurl)
    game = nine_high()
    game.throw(dice_count=1)
    rest(game)
    assert set(game.fall.takers.values()) == {0} and game.state.turn == 1
    game.carry_on()
    assert_table_agrees_with_rules(game)


def test_a_die_set_too_far_out_slips_back_to_its_owner():
    game = holding("en")
    game.aim(10, 0)
    wait(game, 0.4)
    game.let_go()
    rest(game)
    assert game.fall.slip and (game.state.hands, game.state.height, game.state.turn) == ((6, 6), 9, 1)


@pytest.mark.parametrize("let_go", [True, False])
def test_a_shake_during_a_placement_lands_on_the_shaker(let_go):
    game = holding()
    game.make_mischief(1, "shake", 0.8)
    wait(game, 0.02)
    if let_go:
        game.let_go()
    rest(game)
    assert set(game.fall.takers.values()) == {1}
    assert game.state.hands[0] == 6 - let_go
    game.carry_on()
    assert_table_agrees_with_rules(game)


def test_mischief_can_be_switched_off():
    with pytest.raises(IllegalMove, match="switched off"):
        nine_high(mischief=False).make_mischief(1, "blow")


def test_a_declining_bystanders_dice_are_restacked():
    game = nine_high("fr")
    game.make_mischief(BYSTANDER, "blow", 0.8)
    rest(game)
    assert game.state.unclaimed > 0
    game.bystander_decides(None)
    assert game.state.height == 9
    assert_table_agrees_with_rules(game)


def test_straightening_slides_the_crooked_die_back():
    game = holding("en")
    game.aim(5, 0)
    wait(game, 0.4)
    game.let_go()
    rest(game)
    assert game.column[-1].position_mm[0] == pytest.approx(5, abs=0.3)
    game.straighten()
    rest(game)
    assert abs(game.column[-1].position_mm[0] - game.column[-2].position_mm[0]) < 1 and not game.fall


def test_what_counts_as_the_tower():
    dice = samples.column(4)
    turned = [*dice.pieces[:2], dice.pieces[2].moved(dice.pieces[2].position_mm, FACE_UP[6]), dice.pieces[3]]
    slid = samples.carried(dice.pieces, (70, 0, 0))
    assert [column.standing(each, dice) for each in (dice.pieces, turned, slid, slid[:1])] == [4, 2, 4, 0]


def test_a_held_die_follows_the_hand_and_keeps_its_speed():
    path = [(tick * 100 / 120, 0, 208) for tick in range(60)]
    carry = Carry(by="Ada", piece=die("d", path[0]), path_mm=path)
    assert not replay(Scene(), [carry]).world.scene.pieces
    scene = replay(
        Scene(friction=5), [carry, LetGo(by="Ada", at_s=0.5, target="d", velocity_mm_s=(0, 0, 0))]
    ).world.scene
    assert scene.piece("d").position_mm[0] == pytest.approx(50 + 100 * math.sqrt(2 * 200 / 9810), abs=6)


def test_a_held_die_can_knock_the_tower_over():
    path = [(-25 + tick / 3, 0, 150) for tick in range(150)]
    assert "d10" in replay(samples.column(10), [Carry(by="Ada", piece=die("x", path[0]), path_mm=path)]).fallen


def test_the_hand_sways_by_its_figure_and_can_be_steadied_only_for_a_moment():
    wander = []
    for seed in range(150):
        arm, track = Arm(Steadiness(2, 0, 0), random.Random(seed), (0, 0, 0)), []
        arm.steadying = True
        for _ in range(360):
            arm.step()
            track.append(arm.wander_mm()[0])
        wander.append((track[0], track[150], track[-1]))
    assert np.std(wander, axis=0) == pytest.approx([2, 0.7, 2], rel=0.2)


def test_hands_are_named_fitted_or_given():
    assert (parse_steadiness("No sway"), parse_steadiness("1, 2, 30")) == (Steadiness(0, 0, 0), Steadiness(1, 2, 30))
    assert parse_steadiness("7").sway_mm > parse_steadiness("14").sway_mm
    for text in ("wobbly", "1,2", "99", "nan"):
        with pytest.raises(InputError):
            parse_steadiness(text)


def test_the_headless_command_plays_the_same_game_as_the_library(turmbau_command):
    done = turmbau_command("play", "dice", "--bots", 5, "--headless", "--edition", "en", "--seed", 3, "--json")
    game = DiceGame(DiceSetup([Seat(f"Bot {number}", True) for number in range(1, 6)], "en", seed=3), AtOnce())
    play_out(game)
    record, state = json.loads(done.stdout), game.state
    assert (done.returncode, record["winner"], record["turns"]) == (0, state.names[state.winner], state.turns)
    assert (list(record["hands"].values()), record["tower"]) == (list(state.hands), list(state.tower))
    assert "2 to 6" in turmbau_command("play", "dice", "--bots", 1, "--headless").stderr
