"""A hosted game through a failing disk, a stop and a restart."""

import shutil

import pytest
from builders import STORED, easy_deck
from msgspec.structs import replace

from turmbau.base.processes import AtOnce
from turmbau.base.settings import user_file
from turmbau.base.sizes import ASSUMED
from turmbau.games.saving import load_game
from turmbau.host import messages, saving
from turmbau.host.saving import PartyFolder, party_folder
from turmbau.presentation.choices import Choices, Wish

QUICK = {"deck": "own", "own_deck": easy_deck(), "filtered": False}


def saved_bricks():
    file = user_file("hosted/game.json")
    return {piece.id for piece in load_game(file).moves[-1].scene.pieces} if file.is_file() else set()


@pytest.mark.slow
def test_each_failure_to_save_is_told_to_all_and_made_good_while_the_table_is_idle(building, visit, monkeypatch):
    monkeypatch.setattr(saving, "RETRY_S", 0.05)
    running, ana, ben = building(**QUICK)
    told, file = [], user_file("hosted/game.json")
    running.party.on_trouble, running.party.on_saved_again = told.append, lambda: told.append("saved")
    for brick in ("red-1", "red-2"):
        ana.until(lambda: file.is_file() and load_game(file).game == running.party.recorder.saved.game)
        file.unlink()
        file.mkdir()
        ana.put(brick, 0, 0)
        assert "cannot save" in ben.refusal() and "cannot save" in visit(running.link).lobby["warning"]
        assert "hosted" not in "".join(ben.received)
        file.rmdir()
        assert "saved again" in ben.refusal()
        ben.until(lambda brick=brick: not ben.lobby["warning"] and brick in saved_bricks() and told[-1] == "saved")
    assert ["game.json" in str(each) for each in told] == [True, False, True, False]


def test_a_folder_that_has_gone_is_made_anew_whole_and_private(building):
    running, ana, _ = building(**QUICK)
    ana.until(lambda: user_file("hosted/game.json").exists())
    user_file("hosted").rename(user_file("gone"))
    ana.put("red-1", 0, 0)
    running.stop()
    assert user_file("hosted").stat().st_mode & 0o077 == 0
    assert PartyFolder(user_file("hosted")).load().playing and saved_bricks() == {"red-1"}


def test_a_stop_keeps_the_collapse_that_a_lifted_brick_caused(building, host):
    running, ana, ben = building(**QUICK)
    for brick in ("red-1", "blue-1"):
        ana.put(brick, 0, 0)
    ben.take("red-1")
    ana.until(lambda: ana.poses["blue-1"][2] < 13)
    running.stop()
    view = host(resume=running).party.game.view(None)
    assert view.table.resting.piece("blue-1").position_mm[2] < 13 and not view.hands


def test_a_stop_returns_a_held_brick_to_the_tower_and_keeps_the_bots_waiting(building, host):
    running, ana, ben = building(bots=1, **QUICK)
    ana.move("pause_bots")
    ana.put("red-1", 0, 0)
    ben.take("red-1")
    ana.put("blue-1", 80, 0)
    running.stop()
    view = host(resume=running).party.game.view(None)
    assert {piece.id for piece in view.table.resting.pieces} == {"red-1", "blue-1"} and view.bots_paused


@pytest.mark.parametrize("game", ["dice", "bricks"])
def test_the_set_holds_through_a_restart_and_for_the_lobbys_next_game(game, host, visit):
    own = replace(ASSUMED, die_edge_mm=12, restitution=0.5)
    running = host(bots=1, game=game, sizes=own)
    ana = visit(running.link).sit("Ana")
    ana.press("Start the game")
    ana.until(lambda: ana.status)
    running.stop()
    party = host(resume=running).party
    with party.lock:
        first, owner = party.game, party.admit(messages.Hello(host_key=party.host_key))
        for message in (messages.End(), messages.Start(away=("Ana",))):
            party.hear(owner, message)
        assert party.game is not first and party.game.view(None).sizes == first.view(None).sizes == own


def test_the_stored_version_2_party_opens_whole_and_its_wish_waits_for_the_lobby():
    folder = PartyFolder(STORED / "party-2")
    saved, party = folder.load(), folder.former_party(AtOnce())
    assert party.choices.sizes.restitution == 0.4 and [news.line() for news in party.news] == [
        "Ben has left their seat."
    ]
    assert party.seating.leaver(saved.leavers[0].key).seat == 1 and party.wish == Wish(Choices(game="dice"), 2)
    party.hear(party.open_window("en"), messages.End())
    assert party.choices.game == "dice" and [place.name for place in party.seating.places] == ["Ana", "Bot 1", "Bot 2"]


def test_the_stored_version_3_party_goes_on_with_its_kind_of_dice():
    party = PartyFolder(STORED / "party-3").former_party(AtOnce())
    assert party.choices.dice == party.game.sizes.die_style == "cut_corners"


def test_a_version_1_party_takes_its_set_from_its_game(tmp_path):
    folder = PartyFolder(shutil.copytree(STORED / "party-1", tmp_path / "party"))
    folder.game_file.write_text(folder.game_file.read_text().replace('"die_edge_mm":16.0', '"die_edge_mm":12.0'))
    assert folder.former_party(AtOnce()).choices.sizes.die_edge_mm == 12


def test_a_version_1_party_with_names_that_look_alike_keeps_its_seats(tmp_path):
    folder = PartyFolder(shutil.copytree(STORED / "party-1", tmp_path / "party"))
    for file in (folder.party_file, folder.game_file):
        file.write_text(file.read_text().replace('"Ben"', r'"Ana\u200b"'))
    saved, party = folder.load(), folder.former_party(AtOnce())
    assert party.seating.places == list(saved.places) and saved.places[1].name == "Ana\ufffd"


def test_the_game_of_a_second_host_is_found_once_that_runs_alone():
    shutil.copytree(STORED / "party-1", user_file("hosted-2"))
    with party_folder("bricks") as folder, party_folder("bricks") as other:
        assert (folder.party_file.parent.name, other.party_file.parent.name) == ("hosted-2", "hosted")


def test_everyone_is_told_of_a_missing_engine_and_the_lobby_can_start_another_game(engine):
    folder = PartyFolder(STORED / "party-1")
    party = folder.former_party(AtOnce())
    assert ["played on mujoco" in news.line() for news in party.news] == [True] * (engine != "mujoco")
    window = party.open_window("en")
    for message in (messages.End(), messages.Start(away=("Ana", "Ben"))):
        party.hear(window, message)
    assert party.game.engine == engine and not party.news
