"""A saved game takes back nothing that the players have seen."""

import json
import random

import pytest
from builders import STORED, easy_deck
from msgspec.structs import replace

from turmbau import InputError, using_set
from turmbau.base.processes import AtOnce
from turmbau.games.saving import Recorder, load_game, restore, resume, save_game
from turmbau.games.starting import start_game
from turmbau.play.bricks import BrickSetup, Stage, commands
from turmbau.play.building import PlaceHeld, PutBack, Steady, Take, Undo
from turmbau.play.core import Seat
from turmbau.play.dice import DiceSeat, DiceSetup, Stacked
from turmbau.play.dice import commands as dice
from turmbau.play.messages import GoOn


@pytest.fixture
def reopen(tmp_path):
    def reopened(recorder):
        recorder.follow()
        save_game(recorder.saved, tmp_path / "game.json")
        return resume(tmp_path / "game.json", AtOnce()).game

    return reopened


def dice_table(edition="de", seats=("Ana", "Ben", "Cleo", "Dora", "Emil", "Finn"), seed=1):
    """Leftover dice begin its tower."""
    recorder = Recorder(start_game(DiceSetup([*map(DiceSeat, seats)], edition, seed=seed), AtOnce()))
    recorder.follow()
    return recorder, recorder.game


def brick_table(team=(Seat("Ana"), Seat("Ben")), **options):  # noqa: B008
    options = {"mode": "base", "deck": easy_deck(), "filtered": False, "seed": 1} | options
    recorder = Recorder(game := start_game(BrickSetup(team, **options), AtOnce()))
    game.submit(0, commands.Deal())
    recorder.follow()
    return recorder, game


def settle(game):
    while game.pending:
        game.tick()


def put(recorder, brick, *at, seat=0):
    recorder.game.submit(seat, Take(brick))
    recorder.game.submit(seat, PlaceHeld(at))
    settle(recorder.game)
    recorder.follow()


def pieces(game):
    return set(game.view(None).table.resting.pieces)


@pytest.mark.parametrize("edition", ["de", "en", "fr"])
def test_a_collapse_stays_from_the_push_until_the_dice_are_handed_over(edition, reopen):
    recorder, game = dice_table(edition, ("Ana", "Ben", "Cleo", "Dora"))
    game.submit(1, dice.PushTower(strength=1))
    reopened = [reopen(recorder)]
    while not game.state.fall:
        game.tick()
        recorder.follow()
    reopened.append(reopen(recorder))
    game.submit(0, GoOn())
    for again in (game, *reopened):
        again.advance()
        assert again.state.match.collapses == 1 and (again.state.match, again.state.events) == (
            game.state.match,
            game.state.events,
        )
        assert pieces(again) == pieces(game)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2))
def test_a_dice_game_saved_at_any_moment_of_a_move_ends_that_move_alike(seed, reopen):
    rng, (recorder, game), kinds = random.Random(seed), dice_table(seed=seed), set()
    while kinds < {"throw", "LetGo", "shake"} and not game.over:
        turn = game.state.match.turn
        game.submit(turn, game.legal(turn)[0])
        for _ in range(rng.randrange(20)):
            game.tick()
        if game.state.arm:
            game.submit(turn, dice.Release())
            game.submit(turn - 1 if turn else 1, dice.ShakeTable(strength=rng.random()))
        if game.state.table.moving:
            again = reopen(recorder)
            kinds |= {type(action).__struct_config__.tag for action in recorder.saved.under_way.actions} - {"Carry"}
            game.advance()
            again.advance()
            assert (again.state.match, again.state.events, pieces(again)) == (
                game.state.match,
                game.state.events,
                pieces(game),
            )
        game.advance()
        assert recorder.follow() and recorder.saved.under_way is None
    assert kinds == {"throw", "LetGo", "shake"}


def test_blame_follows_a_seat_that_changed_hands_during_the_fall(reopen):
    recorder, game = dice_table()
    game.submit(1, dice.PushTower(strength=1))
    game.reseat(1, Seat("Gus"))
    again = reopen(recorder)
    again.advance()
    assert again.view(None).seats[1].name == "Gus" and again.state.match.owned[1] > game.state.match.owned[1]


def test_a_move_that_cannot_be_simulated_can_still_be_gone_back_from():
    recorder, game = dice_table()
    before = game.state.match, pieces(game)
    game.submit(1, dice.PushTower(strength=1))
    recorder.follow()
    again = restore(restore(recorder.saved, AtOnce()).last_move, AtOnce()).game
    assert (again.state.match, pieces(again)) == before and not again.busy


@pytest.mark.slow
def test_lifted_bricks_return_to_the_tower_whatever_else_has_happened_since(reopen):
    recorder, game = brick_table()
    for brick in ("red-1", "red-2", "blue-1"):
        put(recorder, brick, 0, 0)
    tower = pieces(game)
    game.submit(0, Take("blue-1"))
    assert pieces(reopen(recorder)) == tower
    settle(game)
    game.submit(1, Take("red-2"))
    settle(game)
    game.submit(0, commands.SayNo())
    again = reopen(recorder)
    assert pieces(again) == tower and not again.view(0).hands
    again.submit(0, Undo())
    assert {piece.id for piece in pieces(again)} == {"red-1", "red-2"}


def test_a_brick_that_is_caught_as_it_falls_is_put_back_into_the_supply():
    _, game = brick_table()
    for command in (Take("red-1"), PlaceHeld((0, 0, 100)), Take("red-1"), PutBack()):
        game.submit(0, command)
    assert len(game.view(0).supply) == 8


def test_a_second_hand_holds_on_and_paused_bots_go_on_waiting(reopen):
    recorder, game = brick_table((Seat("Ana"), Seat("Bot 1", True)), value=9)
    game.submit(0, commands.PauseBots())
    game.submit(0, Take("red-1"))
    game.submit(0, Steady((0, 0, 60)))
    again = reopen(recorder)
    assert again.view(0) == game.view(0) and again.view(0).bots_paused and again.state.setup.value == 9


def test_a_falling_brick_loses_a_challenge_in_which_bricks_stay(reopen):
    recorder, game = brick_table(mode="challenge", challenge=8)
    put(recorder, "red-1", 0, 0)
    game.submit(0, Take("red-2"))
    game.submit(0, PlaceHeld((0, 30, 38)))
    again = reopen(recorder)
    settle(again)
    assert again.view(0).result.reason == "fell_for_good"


def test_a_last_step_is_not_tried_again(reopen):
    recorder, game = brick_table(mode="challenge", challenge=5)
    for brick in game.view(0).supply:
        put(recorder, brick.id, 0, 0)
    game.submit(0, commands.Finish())
    while game.stage is Stage.JUDGE:
        game.submit(0, commands.JudgeNext())
    game.submit(0, commands.SlapTable(strength=0.1))
    again = reopen(recorder)
    for each in (game, again):
        settle(each)
    assert again.state.outcome == game.state.outcome and again.state.outcome.reason == "slapped"


class Slow(AtOnce):
    """Answers nothing once it is told to stall."""

    stalls = False

    def submit(self, work, /, *arguments):
        return type(super().submit(int))() if self.stalls else super().submit(work, *arguments)


def test_cards_that_were_laid_open_stay_open_while_the_solver_still_thinks():
    game = start_game(BrickSetup([Seat("Ana"), Seat("Ben")], "base", easy_deck(), filtered=False), worker := Slow())
    game.submit(0, commands.Deal())
    worker.stalls, recorder = True, Recorder(game)
    game.submit(0, commands.GiveUp())
    assert game.pending and recorder.follow()
    assert restore(recorder.saved, worker).game.stage is Stage.OPEN


@pytest.mark.parametrize("version", [1, 2, 3, 4])
@pytest.mark.parametrize("kind", ["dice", "brick"])
def test_each_scene_of_an_older_game_has_the_games_bounce_and_its_own_friction(kind, version, tmp_path):
    record = json.loads((STORED / f"{kind}-game-{version}.json").read_text("utf-8"))
    record["sizes"] |= {"restitution": 0.6, "friction": 0.8}
    if kind == "brick":
        record["game"]["undone"] = [record["moves"][-1]["scene"]]
    (tmp_path / "game.json").write_text(json.dumps(record))
    with using_set(bounce=0.1, friction=0.2):
        saved = load_game(tmp_path / "game.json")
    scenes = [move.scene for move in saved.moves]
    scenes += [*saved.game.earlier, *saved.game.undone] if kind == "brick" else []
    assert {(scene.bounce, scene.friction) for scene in scenes} == {(0.6, 0.5)}


@pytest.mark.slow
def test_the_stored_games_that_were_saved_mid_move_finish_it():
    game = resume(STORED / "dice-game-5.json", AtOnce()).game
    assert game.stage == "settle" and game.state.table.scene.bounce == 0.4
    game.advance(until=lambda view: True)
    assert isinstance(game.state.events[-1], Stacked)
    view = resume(STORED / "brick-game-5.json", AtOnce()).game.view(0)
    assert {piece.id for piece in view.table.resting.pieces} == {"red-1", "red-2", "blue-1"}
    assert view.bots_paused and not view.hands and view.table.resting.bounce == 0.4


@pytest.mark.parametrize(
    ("kind", "change", "told"),
    [
        ("dice", {"actions": None}, "hands|phase"),
        ("dice", {"actions": [{"do": "shake", "by": "Nobody"}]}, "actions"),
        ("brick", {"actions": [{"do": "LetGo", "by": "Ana", "target": "x", "velocity_mm_s": [0, 0, 0]}]}, "actions"),
        ("brick", {"actions": [{"do": "remove", "by": "Ana", "target": "x"}]}, "unknown target"),
        ("brick", {"game": json.loads((STORED / "dice-game-4.json").read_text())["game"]}, "does not fit"),
    ],
)
def test_a_damaged_move_is_refused_with_its_key(kind, change, told, tmp_path):
    record = json.loads((STORED / f"{kind}-game-5.json").read_text("utf-8"))
    record["under_way"] |= change
    (tmp_path / "bad.json").write_text(json.dumps(record))
    with pytest.raises(InputError, match=f"bad.json: under_way.*({told})"):
        resume(tmp_path / "bad.json", AtOnce())


def test_a_game_keeps_the_name_of_an_engine_that_is_missing(engine):
    other = {"mujoco": "pybullet", "pybullet": "mujoco"}[engine]
    saved = load_game(STORED / "dice-game-4.json")
    assert restore(replace(saved, engine=engine), AtOnce()).missing_engine is None
    recorder = restore(replace(saved, engine=other), AtOnce())
    assert recorder.follow() and recorder.game.engine == engine
    assert recorder.saved.engine == recorder.missing_engine == other


def test_bricks_that_are_placed_at_once_each_count_toward_the_moves_that_are_kept():
    recorder, game = brick_table()
    for y in range(8):
        for seat, brick in enumerate(("red-1", "red-2")):
            game.submit(seat, Take(brick))
            game.submit(seat, PlaceHeld((100 * seat, y)))
            settle(game)
        recorder.follow()
        recorder.keep_only_last(10)
    assert len(recorder.saved.moves) == len(game.state.builder.earlier) == 5


def test_an_endless_game_keeps_a_bounded_record_and_tells_each_move():
    recorder, game = brick_table()
    put(recorder, "red-1", 0, 0)
    for _ in range(100):
        game.submit(0, commands.Point("red-1"))
        recorder.follow()
        recorder.keep_only_last(10)
    assert len(game.state.events) <= 23 and type(game.state.events[0]).__name__ == "Dealt"

    recorder, game = dice_table()
    for _ in range(14):
        game.submit(0, dice.BlowAtTower(strength=0))
        game.advance()
        assert recorder.follow() and recorder.saved.moves[-1].told.count("Ana") == 1
        recorder.keep_only_last(5)
    assert len(game.state.events) <= 11


def test_a_bystanders_push_is_refused_in_a_game_that_has_no_bystander(tmp_path):
    recorder, game = dice_table("fr", ("Ana", "Ben", "Cleo", "Dora"))
    game.submit(-1, dice.PushTower(strength=1))
    recorder.follow()
    save_game(recorder.saved, file := tmp_path / "game.json")
    assert resume(file, AtOnce()).game.busy
    file.write_text(file.read_text().replace('"edition":"fr"', '"edition":"de"'))
    with pytest.raises(InputError, match="actions"):
        resume(file, AtOnce())
