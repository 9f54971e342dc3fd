"""A die that is meant for a tower goes back, if that tower is knocked from under it."""

import pytest
from msgspec.structs import replace

from turmbau.base.processes import AtOnce
from turmbau.games.saving import Recorder, load_game, restore, save_game
from turmbau.games.starting import start_game
from turmbau.play.core import Seat
from turmbau.play.dice import STEADINESS_PRESETS, DiceSeat, DiceSetup, Did, Stage, column, moves
from turmbau.play.dice.commands import BlowAtTower, PickUp, PushTower, Release, ShakeTable
from turmbau.play.messages import GoOn
from turmbau.rules.dice import EDITIONS, Phase, face_at
from turmbau.scene.model import Table

ADA, BEN = 0, 1


def aiming_at(height, edition="de", adas=6, **options):
    """Ada holds a die over the tower. She has also thrown a 6."""
    seats = [DiceSeat(name, steadiness=STEADINESS_PRESETS["no-sway"]) for name in ("Ada", "Ben")]
    game = start_game(DiceSetup(seats, "de", seed=0, **options), AtOnce())
    state, faces = game.state, (face_at(height), 6)[:adas]
    owned = (adas, 21 - adas - height)
    state.match = replace(state.match, edition=edition, owned=owned, height=height, turn=ADA)
    state.match, state.thrown = state.match.throw(faces), tuple(state.new_id() for _ in faces)
    moves.tidy(state)
    game.submit(ADA, PickUp())
    wait(game, 50)
    return game


def wait(game, ticks):
    for _ in range(ticks):
        game.tick()


def let_go_and_settle(game):
    if game.allows(ADA, Release()):
        game.submit(ADA, Release())
    while game.stage is Stage.SETTLE:
        game.tick()


@pytest.mark.parametrize("edition", EDITIONS)
@pytest.mark.parametrize(("mischief", "ticks"), [(PushTower(), 0), (PushTower(), 30), (BlowAtTower(1), 90)])
def test_only_the_lone_die_is_charged(edition, mischief, ticks):
    game = aiming_at(1, edition)
    game.submit(BEN, mischief)
    wait(game, ticks)
    let_go_and_settle(game)
    assert game.state.match.owned == (6, 15) and list(game.state.fall.takers.values()) == [BEN]
    assert Did(ADA, "keep") in game.state.events


def test_a_lone_die_that_is_shaken_away_is_charged_alone():
    game = aiming_at(1, table=Table(friction=0.1))
    game.submit(BEN, ShakeTable(1))
    wait(game, 130)
    let_go_and_settle(game)
    assert game.state.match.owned[ADA] == 6 and Did(ADA, "keep") in game.state.events


def test_a_last_die_that_finds_no_tower_wins_nothing_even_if_it_was_let_go_first():
    game = aiming_at(1, adas=1)
    game.submit(ADA, Release())
    game.submit(BEN, PushTower(die=game.state.tower[0]))
    let_go_and_settle(game)
    assert game.state.match.owned == (1, 20) and game.state.match.winner is None


def test_a_die_that_has_landed_falls_with_the_tower():
    game = aiming_at(1)
    game.submit(ADA, Release())
    wait(game, 12)
    game.submit(BEN, PushTower(die=game.state.tower[0]))
    let_go_and_settle(game)
    assert game.state.match.owned == (5, 16)


def test_a_die_that_is_only_shifted_on_the_tray_can_still_be_aimed_at():
    game = aiming_at(1)
    game.submit(BEN, PushTower(0.1))
    wait(game, 60)
    assert game.stage is Stage.AIM and game.state.column[0].position_mm[0] > 2


@pytest.mark.parametrize("strength", [0.15, 0.23])
def test_the_die_goes_back_among_the_thrown_ones_when_the_tower_slides_away_whole(strength):
    game = aiming_at(1)
    game.submit(BEN, PushTower(strength))
    wait(game, 60)
    let_go_and_settle(game)
    assert (game.stage, game.state.match.owned, game.state.match.faces) == (Stage.STACK, (6, 14), (2, 6))
    assert column.standing(game.state.column, game.state.table.scene) == 1 and game.allows(ADA, PickUp())


@pytest.mark.parametrize("quick", [False, True])
def test_the_die_goes_back_when_its_seat_changes_hands(quick):
    game = aiming_at(1, quick=quick)
    game.reseat(ADA, Seat("Cleo"))
    game.advance()
    assert sorted(die.face_up for die in game.view(ADA).thrown) == [2, 6]
    assert len(game.state.table.scene.pieces) == 3 and game.allows(ADA, PickUp())


@pytest.mark.parametrize("ticks", [0, 12])
def test_a_game_that_is_saved_as_the_die_misses_goes_on_alike(ticks, tmp_path):
    game = aiming_at(1, "en")
    game.reseat(ADA, game.state.seats[ADA])
    game.advance()
    (recorder := Recorder(game)).follow()
    game.submit(ADA, PickUp())
    wait(game, 50)
    game.submit(BEN, PushTower())
    game.submit(ADA, Release())
    wait(game, ticks)
    recorder.follow()
    save_game(recorder.saved, tmp_path / "game.json")
    twin = restore(load_game(tmp_path / "game.json"), AtOnce()).game
    for each in (game, twin):
        let_go_and_settle(each)
        each.submit(ADA, GoOn())
    assert twin.state.match == game.state.match and twin.state.events == game.state.events
    assert (game.state.match.owned, game.state.match.turn, game.state.match.phase) == ((6, 15), BEN, Phase.THROW)
