import json
import math
import random
from concurrent.futures import Executor, Future
from concurrent.futures.process import BrokenProcessPool

import numpy as np
import pytest
from msgspec.structs import replace

from turmbau import Scene, die, turn
from turmbau.base.errors import IllegalMove, InputError
from turmbau.base.processes import AtOnce
from turmbau.games.starting import start_game
from turmbau.physics.episode import replay
from turmbau.play.core import Seat
from turmbau.play.dice import (
    STEADINESS_PRESETS,
    DiceSeat,
    DiceSetup,
    Stage,
    Steadiness,
    column,
    moves,
    parse_steadiness,
)
from turmbau.play.dice.commands import (
    MISCHIEF,
    Aim,
    BlowAtTower,
    Decline,
    Join,
    Pass,
    PickUp,
    PushTower,
    Release,
    ShakeTable,
    Straighten,
    ThrowDice,
)
from turmbau.play.dice.events import ThrownAgain
from turmbau.play.dice.steadiness import Arm
from turmbau.play.messages import GoOn
from turmbau.rules.dice import BYSTANDER, EDITIONS, Phase, face_at
from turmbau.scene import samples
from turmbau.scene.actions import Carry, LetGo, Throw
from turmbau.scene.pieces import FACE_UP, carried


def rest(game):
    while game.stage is Stage.SETTLE or game.state.arm:
        game.tick()


def wait(game, seconds):
    for _ in range(round(120 * seconds)):
        game.tick()


def nine_high(edition="de", **options):
    """Ada's turn, with six dice each and nine stacked."""
    seats = [DiceSeat(name, steadiness=STEADINESS_PRESETS["no-sway"]) for name in ("Ada", "Ben")]
    game = start_game(DiceSetup(seats, "en", seed=0, **options), AtOnce())
    game.state.match = replace(game.state.match, edition=edition, turn=0)
    return game


def throw_until_it_fits(game):
    while game.state.match.phase is not Phase.STACK:
        game.state.match = replace(game.state.match, turn=0)
        game.submit(0, ThrowDice())
        rest(game)


def holding(edition="de"):
    game = nine_high(edition)
    throw_until_it_fits(game)
    game.submit(0, PickUp())
    wait(game, 0.5)
    return game


def assert_table_agrees_with_rules(game):
    state = game.state.match
    assert sum(state.owned) + state.height + state.unclaimed == 21
    assert tuple(piece.face_up for piece in game.state.column) == tuple(map(face_at, range(state.height)))
    assert column.standing(game.state.column, game.state.table.scene) == state.height
    if state.phase is Phase.STACK:
        assert sorted(game.state.table.scene.piece(id).face_up for id in game.state.thrown) == sorted(state.faces)


@pytest.mark.long
@pytest.mark.parametrize("edition", EDITIONS)
@pytest.mark.parametrize("seed", range(3))
def test_games_with_mischief_keep_the_table_and_the_rules_in_step(edition, seed):
    rng = random.Random(seed)
    seats = [DiceSeat(f"Seat {number}", number > 1, STEADINESS_PRESETS["shaky"]) for number in range(4 + seed)]
    game, tricks = start_game(DiceSetup(seats, edition, seed=seed), AtOnce()), 4
    while not game.over:
        game.tick()
        if game.stage is Stage.FALLEN:
            game.submit(0, GoOn())
        if game.stage is Stage.BYSTANDER:
            game.submit(BYSTANDER, Join(f"New {tricks}", True) if len(game.state.seats) < 6 else Decline())
        if game.stage not in (Stage.AIM, Stage.SETTLE):
            assert_table_agrees_with_rules(game)
        turn = game.state.match.turn
        if turn < 2 and (game.stage in (Stage.THROW, Stage.STACK) or (game.state.arm and game.state.arm.held_s > 0.6)):
            game.submit(turn, game.legal(turn)[0])
        trick = rng.choice(MISCHIEF)(0.7, rng.uniform(0, 360))
        culprit = rng.choice([0, 1, BYSTANDER] if edition == "fr" else [0, 1])
        if tricks and game.state.match.height > 2 and rng.random() < 0.004 and game.allows(culprit, trick):
            game.submit(culprit, trick)
            tricks -= 1
    assert game.state.match.owned.count(0) == 1


def test_a_throw_is_read_from_where_the_dice_lie():
    game = nine_high()
    throw_until_it_fits(game)
    assert len(game.state.thrown) == 6 and game.state.fitting_die
    assert_table_agrees_with_rules(game)
    with pytest.raises(IllegalMove, match="needs a 4"):
        game.submit(0, PickUp(die=next(die.id for die in game.view(0).thrown if die.face_up != 4)))


def test_a_die_that_is_cocked_or_off_the_table_is_thrown_again():
    assert not column.is_readable(die("d", (0, 0, 10), turn((0, 1, 0), 20)))
    assert not column.is_readable(die("d", (0, 0, 24)))
    game = nine_high()
    game.submit(0, ThrowDice(at_mm=(2000, 0)))
    rest(game)
    assert ThrownAgain(6) in game.view(1).events
    assert all(column.is_readable(game.state.table.scene.piece(id)) for id in game.state.thrown)


def test_a_thrown_die_that_fells_the_tower_is_the_throwers_fault(monkeypatch):
    def hurl(rng, by, ids, *_):
        return [Throw(by=by, piece=die(ids[0], (0, -60, 100)), velocity_mm_s=(0, 2000, 0))]

    monkeypatch.setattr(moves, "toss", hurl)
    game = nine_high()
    game.submit(0, ThrowDice(1))
    rest(game)
    assert set(game.state.fall.takers.values()) == {0} and game.state.match.turn == 1
    game.submit(0, GoOn())
    assert_table_agrees_with_rules(game)


def test_a_die_set_too_far_out_slips_back_to_its_owner():
    game = holding("en")
    game.submit(0, Aim((10, 0)))
    wait(game, 0.4)
    game.submit(0, Release())
    rest(game)
    assert game.state.fall.slip and (game.state.match.owned, game.state.match.height, game.state.match.turn) == (
        (6, 6),
        9,
        1,
    )


@pytest.mark.slow
@pytest.mark.parametrize("let_go", [True, False])
def test_a_shake_during_a_placement_lands_on_the_shaker(let_go):
    game = holding()
    game.submit(1, ShakeTable(0.8))
    wait(game, 0.02)
    if let_go:
        game.submit(0, Release())
    rest(game)
    assert set(game.state.fall.takers.values()) == {1}
    assert game.state.match.owned[0] == 6 - let_go
    game.submit(0, GoOn())
    assert_table_agrees_with_rules(game)


def test_a_move_out_of_turn_or_order_is_refused_with_its_reason():
    def assert_refused(seat, command, reason, error=IllegalMove):
        with pytest.raises(error, match=reason):
            game.submit(seat, command)

    game = nine_high()
    assert_refused(1, ThrowDice(), "it is Ada's turn")
    assert_refused(0, PickUp(), "must be thrown first")
    assert_refused(BYSTANDER, ShakeTable(), "no seat", InputError)
    for owned, most in (((10, 2), 6), ((5, 7), 5)):
        game.state.match = replace(game.state.match, owned=owned)
        assert_refused(0, ThrowDice(most + 1), f"from 1 to {most} dice")
    throw_until_it_fits(game)
    assert_refused(0, ThrowDice(), "have been thrown")
    assert_refused(1, Pass(), "it is Ada's turn")
    assert_refused(0, PickUp(die=game.state.tower[0]), "just thrown")
    assert_refused(0, Release(), "no die is in the hand")
    game.submit(0, PickUp())
    game.submit(0, Release())
    assert_refused(0, PickUp(), "come to rest")

    game = start_game(DiceSetup([*map(DiceSeat, "ABCDEF")], "fr", seed=0), AtOnce())
    assert_refused(BYSTANDER, Decline(), "must be thrown first")
    game.submit(BYSTANDER, PushTower(1))
    game.advance()
    assert_refused(game.state.match.turn, ThrowDice(), "join or decline")
    assert_refused(BYSTANDER, Join("Gus"), "seventh")
    game.state.match = replace(game.state.match, phase=Phase.OVER)
    assert_refused(0, ThrowDice(), "over")


@pytest.mark.parametrize(
    ("names", "told"), [("A", "2 to 6"), ("ABCDEFG", "2 to 6"), ("AA", "two players"), ("A ", "name")]
)
def test_bad_seats_are_refused(names, told):
    with pytest.raises(InputError, match=told):
        start_game(DiceSetup([*map(DiceSeat, names)]), AtOnce())


def test_mischief_can_be_switched_off():
    with pytest.raises(IllegalMove, match="switched off"):
        nine_high(mischief=False).submit(1, BlowAtTower())


def test_a_declining_bystanders_dice_are_restacked():
    game = nine_high("fr")
    game.submit(BYSTANDER, BlowAtTower(0.8))
    rest(game)
    assert game.state.match.unclaimed > 0
    game.submit(0, GoOn())
    game.submit(BYSTANDER, Decline())
    assert game.state.match.height == 9
    assert_table_agrees_with_rules(game)


def test_straightening_slides_the_crooked_die_back():
    game = holding("en")
    game.submit(0, Aim((5, 0)))
    wait(game, 0.4)
    game.submit(0, Release())
    rest(game)
    assert game.state.column[-1].position_mm[0] == pytest.approx(5, abs=0.3)
    game.submit(0, Straighten())
    rest(game)
    assert abs(game.state.column[-1].position_mm[0] - game.state.column[-2].position_mm[0]) < 1 and not game.state.fall


def test_what_counts_as_the_tower():
    dice = samples.column(4)
    turned = [*dice.pieces[:2], dice.pieces[2].moved(dice.pieces[2].position_mm, FACE_UP[6]), dice.pieces[3]]
    slid = carried(dice.pieces, (70, 0, 0))
    assert [column.standing(each, dice) for each in (dice.pieces, turned, slid, slid[:1])] == [4, 2, 4, 0]


def test_a_held_die_follows_the_hand_and_keeps_its_speed():
    path = [(tick * 100 / 120, 0, 208) for tick in range(60)]
    carry = Carry(by="Ada", piece=die("d", path[0]), path_mm=tuple(path))
    assert not replay(Scene(), [carry]).world.scene.pieces
    scene = replay(
        Scene(friction=5), [carry, LetGo(by="Ada", at_s=0.5, target="d", velocity_mm_s=(0, 0, 0))]
    ).world.scene
    assert scene.piece("d").position_mm[0] == pytest.approx(50 + 100 * math.sqrt(2 * 200 / 9810), abs=6)


def test_a_held_die_can_knock_the_tower_over():
    path = [(-25 + tick / 3, 0, 150) for tick in range(150)]
    assert "d10" in replay(samples.column(10), [Carry(by="Ada", piece=die("x", path[0]), path_mm=tuple(path))]).fallen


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
    game = start_game(DiceSetup([DiceSeat(f"Bot {number}", True) for number in range(1, 6)], "en", seed=3), AtOnce())
    game.advance()
    record, state = json.loads(done.stdout), game.state.match
    assert (done.returncode, record["winner"], record["turns"]) == (0, game.state.names[state.winner], state.turns)
    assert (list(record["hands"].values()), record["tower"]) == (
        list(state.owned),
        [*map(face_at, range(state.height))],
    )
    assert "2 to 6" in turmbau_command("play", "dice", "--bots", 1, "--headless").stderr


def test_no_action_changes_while_a_die_is_aimed_and_the_record_has_the_whole_path():
    game = holding()
    episode = game.state.table._episode
    [given] = episode.actions
    wait(game, 0.25)
    assert episode.actions == [given] and given.path_mm == ()
    assert len(episode.record.actions[0].path_mm) == 90
    game.submit(0, Release())
    rest(game)
    assert replay(episode.start, episode.record.actions, engine=game.engine).world.scene == game.state.table.scene


def test_a_push_is_blamed_on_its_seat_even_if_that_changes_hands_while_the_dice_fall():
    game = start_game(DiceSetup([DiceSeat("Ada"), DiceSeat("Ben")], seed=1), AtOnce())
    game.advance()
    before = game.view(None).seats[1].dice
    game.submit(1, PushTower(strength=1))
    game.reseat(1, Seat("Cleo"))
    while not game.view(None).fall:
        game.tick()
    assert [(seat.name, seat.dice) for seat in game.view(None).seats][1] == ("Cleo", before + 1)


def test_a_game_can_still_be_looked_at_when_the_worker_dies_over_a_slipped_die():
    class Dead(Executor):
        def submit(self, *_):
            (future := Future()).set_exception(BrokenProcessPool())
            return future

    game = start_game(DiceSetup([DiceSeat("Ada"), DiceSeat("Ben")], "en", seed=0), Dead())
    throw_until_it_fits(game)
    game.submit(0, PickUp((14, 0)))
    game.advance()
    game.submit(0, Release())
    with pytest.raises(BrokenProcessPool):
        game.advance()
    assert not game.over and game.view(None).stage is Stage.SETTLE
