import json
import os
import random
import signal
import subprocess
import sys

import pytest
from builders import STORED, seeds
from hypothesis import given, settings

from turmbau import Game, InputError, solve
from turmbau.base.processes import AtOnce
from turmbau.base.settings import Settings, load_settings
from turmbau.bots.bricks.transfers import Carrier
from turmbau.games.saving import Recorder, load_game, resume, save_game
from turmbau.games.starting import start_game
from turmbau.geometry.picking import Hit
from turmbau.geometry.placing import landing
from turmbau.play.bricks import BrickSetup, Stage, commands
from turmbau.play.bricks.game import BrickGame
from turmbau.play.building import Clear, PlaceHeld, Redo, Swap, Take, Undo
from turmbau.play.core import Seat
from turmbau.play.dice import DiceSeat, DiceSetup
from turmbau.play.messages import GoOn
from turmbau.rules.dice import face_at
from turmbau.scene.rotations import Z
from turmbau.solver.rebuilding import changes_between, renamed


def dice_game(moves, seed=0):
    recorder = Recorder(start_game(DiceSetup([DiceSeat(f"Bot {n}", True) for n in range(4)], seed=seed), AtOnce()))
    while (moves := moves - recorder.follow()) and recorder.game.state.match.winner is None:
        recorder.game.submit(None, GoOn()) if recorder.game.state.fall else recorder.game.tick()
    return recorder


def dealt_bricks(seed):
    game = start_game(BrickSetup([Seat("Ada"), Seat("Ben")], "base", filtered=False, seed=seed), AtOnce())
    game.submit(0, commands.Deal(2, 1))
    game.tick()
    return game


def random_move(game, rng):
    state = game.state
    ids, kind = [piece.id for piece in state.table.scene.pieces], rng.random()
    if kind < 0.2 and len(ids) > 1:
        game.submit(0, Swap(*rng.sample(ids, 2)))
    else:
        game.submit(0, Take(rng.choice(ids + [piece.id for piece in state.builder.supply])))
        hit = Hit(None, (rng.uniform(-40, 40), rng.uniform(-20, 20), 0), Z)
        pose = landing(state.builder.hands[0].held, hit, state.table.scene.pieces)
        game.submit(0, PlaceHeld(pose.position_mm, pose.rotation))
    while game.pending:
        game.tick()


def reopened(recorder, tmp_path):
    save_game(recorder.saved, tmp_path / "game.json")
    again = resume(tmp_path / "game.json", AtOnce())
    while isinstance(again.game, BrickGame) and again.game.pending:
        again.game.tick()
    assert again.follow()
    return again


@pytest.mark.slow
@given(seed=seeds)
@settings(max_examples=8)
def test_undo_redo_and_saving_return_the_exact_state(seed, tmp_path_factory):
    rng, recorder = random.Random(seed), Recorder(dealt_bricks(seed))
    states = [(recorder.game.state.table.scene, list(recorder.game.state.thumbs))]
    for _ in range(6):
        random_move(recorder.game, rng)
        recorder.follow()
        states.append((recorder.game.state.table.scene, list(recorder.game.state.thumbs)))
    again = reopened(recorder, tmp_path_factory.mktemp("saved"))
    assert again.saved == recorder.saved
    now = again.game.state
    for step, expected in [(Undo(), state) for state in states[-2::-1]] + [(Redo(), state) for state in states[1:]]:
        again.game.submit(1, step)
        assert (now.table.scene, list(now.thumbs)) == expected


@pytest.mark.long
def test_a_brick_game_opens_the_same_at_every_stage(tmp_path):
    game = start_game(
        BrickSetup([Seat(f"Bot {n}", True) for n in range(2)], "challenge", challenge=1, seed=1), AtOnce()
    )
    recorder, stages = Recorder(game), set()
    while game.stage is not Stage.OVER:
        recorder.follow()
        game.tick()
        if recorder.follow() and not recorder.saved.game.in_hands:  # opening puts a lifted brick back
            again = reopened(recorder, tmp_path)
            assert again.saved == recorder.saved and again.game.view(None).rulings == game.view(None).rulings
            stages.add(game.stage)
    assert stages >= {Stage.BUILD, Stage.JUDGE, Stage.RESULT, Stage.OVER}
    assert again.game.over and again.game.view(None).result == game.view(None).result


@pytest.mark.long
@pytest.mark.parametrize("seed", range(2))
def test_a_resumed_dice_game_goes_on_exactly_as_it_would_have(seed, tmp_path):
    recorder = dice_game(7, seed)
    again = reopened(recorder, tmp_path)
    assert again.saved == recorder.saved
    for each in (recorder, again):
        each.game.advance()
    assert (again.game.state.match, again.game.state.table.scene) == (
        recorder.game.state.match,
        recorder.game.state.table.scene,
    )


SAVER = """
import sys
from pathlib import Path
from msgspec.structs import replace
from turmbau.games.saving import load_game, save_game
path = Path(sys.argv[1])
saved = load_game(path)
while True:
    saved = replace(saved, moves=(*saved.moves, saved.moves[-1]))
    save_game(saved, path)
    print(len(saved.moves), flush=True)
"""


@pytest.mark.slow
@pytest.mark.parametrize("saves", [3, 17, 40])
def test_killing_the_process_while_it_saves_loses_at_most_the_last_move(saves, tmp_path):
    (tmp_path / "game.json").write_bytes((STORED / "dice-game-1.json").read_bytes())
    with subprocess.Popen([sys.executable, "-c", SAVER, tmp_path / "game.json"], stdout=subprocess.PIPE) as saver:
        lines = [saver.stdout.readline() for _ in range(saves)]
        os.kill(saver.pid, signal.SIGKILL)
        finished = int([*lines, *saver.stdout][-1])
    assert len(load_game(tmp_path / "game.json").moves) in (finished, finished + 1)


@pytest.mark.long
@pytest.mark.parametrize("version", [1, 2, 3, 4, 5, 6])
def test_a_stored_dice_game_plays_to_its_end(version):
    game = resume(STORED / f"dice-game-{version}.json", AtOnce()).game
    game.advance()
    assert game.over and game.view(None).seats[game.view(None).winner].dice == 0


def test_a_stored_game_goes_on_with_a_card_whose_brackets_are_now_refused(tmp_path):
    stored = (STORED / "brick-game-1.json").read_text("utf-8")
    (tmp_path / "game.json").write_text(stored.replace("exactly 1 brick.", "exactly 1 brick (edges count)."), "utf-8")
    with pytest.warns(UserWarning, match="may change the meaning"):
        game = resume(tmp_path / "game.json", AtOnce()).game
    assert "At least 1 red brick touches exactly 1 brick {edges count}." in [card.text for card in game.state.cards]


@pytest.mark.long
@pytest.mark.parametrize("version", [1, 2, 3, 4])
def test_a_stored_brick_game_plays_to_its_end(version, tmp_path):
    recorder = resume(STORED / f"brick-game-{version}.json", AtOnce())
    game = recorder.game
    while not game.over:
        if game.stage is Stage.BUILD:
            tower = renamed(solve(game.state.cards, seconds=100).scene.pieces, [])
            game.submit(0, Clear()) if game.allows(0, Clear()) else None
            carrier = Carrier(0, changes_between([], tower))
            while not carrier.done:
                game.submit(0, command) if (command := carrier.next_command(game.view(0))) else None
                game.tick()
            game.advance()
        game.submit(1, commands.Deal(2, 0) if game.stage is Stage.CHOOSE else game.legal(1)[0])
        game.advance()
    assert recorder.follow() and reopened(recorder, tmp_path).game.view(0).won


@pytest.mark.slow
def test_the_bots_level_their_shares_and_an_invitation_are_saved(tmp_path):
    recorder = resume(STORED / "brick-game-4.json", AtOnce())
    assert recorder.follow()
    view = reopened(recorder, tmp_path).game.view(0)
    assert (view.bot_level, view.bots_invited, [seat.brought for seat in view.seats]) == ("partner", True, [1, 0, 1])
    assert view == recorder.game.view(0)


@pytest.mark.slow
@pytest.mark.parametrize("version", [1, 2, 3])
def test_an_older_brick_game_goes_on_with_experts(version, tmp_path):
    recorder = resume(STORED / f"brick-game-{version}.json", AtOnce())
    assert recorder.follow() and reopened(recorder, tmp_path).game.view(0).bot_level == "expert"


def test_the_signals_of_an_older_game_are_shown_with_all_their_keys():
    view = Game(resume(STORED / "brick-game-3.json", AtOnce()).game, "en").view(0)
    assert view["signals"] and all(signal["movers"] == [] for signal in view["signals"])


@pytest.mark.parametrize("change", [{"bot_level": "genius"}, {"brought_by": {"red-1": 7}}, {"unread": [2]}])
def test_a_damaged_brick_save_is_refused_with_its_key(change, tmp_path):
    record = json.loads((STORED / "brick-game-4.json").read_text())
    record["game"] |= change
    (tmp_path / "bad.json").write_text(json.dumps(record))
    with pytest.raises(InputError, match=next(iter(change))):
        resume(tmp_path / "bad.json", AtOnce())


@pytest.mark.slow
def test_a_resumed_game_does_not_show_the_solution_again(tmp_path):
    recorder = Recorder(game := dealt_bricks(1))
    for command in (commands.GiveUp(), commands.ShowSolution(), Clear()):
        game.submit(0, command)
        game.advance()
    recorder.follow()
    again = reopened(recorder, tmp_path).game
    again.advance()
    assert not again.view(0).table.scene.pieces


def test_stored_version_1_files_open_whole():
    dice, bricks = (resume(STORED / f"{name}-game-1.json", AtOnce()).game for name in ("dice", "brick"))
    match, column = dice.state.match, dice.state.column
    assert sum(match.owned) + len(column) == 21
    assert [die.face_up for die in column] == [face_at(level) for level in range(match.height)]
    assert (bricks.stage, [len(hand) for hand in bricks.state.shares], len(bricks.state.builder.earlier)) == (
        Stage.BUILD,
        [2, 1],
        3,
    )
    stored = load_settings(STORED / "settings-1.json")
    assert stored == Settings("de", False, "cloth", True, "12", stored.sizes, True) and stored.sizes.die_edge_mm == 18


@pytest.mark.parametrize(
    ("change", "told"),
    [
        ({"hands": [9, 9, 9, 9]}, "add up to 21"),
        ({"tower": ["x"] * 30}, "add up"),
        ({"turn": 9}, "turn"),
        ({"seats": 3}, "seats"),
    ],
)
def test_a_damaged_save_is_refused_with_the_cause(change, told, tmp_path):
    record = json.loads((STORED / "dice-game-1.json").read_text())
    record["game"] |= change
    (tmp_path / "bad.json").write_text(json.dumps(record))
    with pytest.raises(InputError, match=f"bad.json: .*{told}"):
        resume(tmp_path / "bad.json", AtOnce())


def test_replay_lists_the_moves_without_a_display(turmbau_command):
    moves = [
        json.loads(line)
        for line in turmbau_command("replay", STORED / "dice-game-1.json", "--json").stdout.splitlines()
    ]
    assert [move["told"] for move in moves] == [move.told for move in load_game(STORED / "dice-game-1.json").moves]
    assert "by lot" in moves[0]["told"] and "throws" in moves[1]["told"]


def test_a_long_game_can_forget_its_beginning_and_is_still_saved_and_undone(tmp_path):
    recorder = Recorder(game := dealt_bricks(1))
    for x in range(14):
        game.submit(0, Take("red-1"))
        game.submit(0, PlaceHeld((x, 0)))
        game.advance()
        recorder.follow()
        recorder.keep_only_last(10)
    save_game(recorder.saved, tmp_path / "game.json")
    assert len(recorder.saved.moves) <= 11 and len(game.state.signals) <= 10 == len(game.state.builder.earlier)
    again = resume(tmp_path / "game.json", AtOnce()).game
    again.submit(0, Undo())
    assert again.view(0).table.resting.piece("red-1").position_mm[0] == pytest.approx(12)
