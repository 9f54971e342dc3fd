import json
import shutil
import signal
from pathlib import Path

import psutil
import pytest
from visitor import Visitor, open_socket

from turmbau.base.processes import AtOnce
from turmbau.base.settings import user_file
from turmbau.host.saving import PartyFolder
from turmbau.play.saving import load_game

STORED = Path(__file__).parents[1] / "stored" / "party-1"


def test_a_killed_host_goes_on_under_the_same_link_with_the_same_seats_and_cards(host_command):
    process, told = host_command("bricks", "--seed", "4", "--engine", "mujoco")
    assert (told["game"], told["engine"], told["resumed"]) == ("bricks", "mujoco", False)
    assert {each.laddr.ip for each in psutil.Process(process.pid).net_connections()} == {"127.0.0.1"}
    ana, ben = Visitor(told["url"]).sit("Ana"), Visitor(told["url"]).sit("Ben")
    ana.press("Start the game")
    ben.press("Deal")
    ben.until(lambda: ben.building["bricks"])
    ben.put("red-1", 0, 0)
    ben.take("blue-1")
    ana.until(lambda: ana.building["about"] and load_game(user_file("hosted/game.json")).moves[-1].scene.pieces)
    assert user_file("hosted").stat().st_mode & 0o077 == 0
    process.kill()
    process.wait()

    process, again = host_command("bricks", "--seed", "4", "--engine", "mujoco")
    assert again == told | {"resumed": True}
    for before in (ana, ben):
        back = Visitor(again["url"], seat_key=before.key)
        assert back.cards == before.cards and back.poses["red-1"] == before.poses["red-1"] and not back.hand
    back.put("blue-1", 0, 0)
    process.send_signal(signal.SIGINT)
    assert process.communicate()[1].strip() == "turmbau: stopped"
    assert len(load_game(user_file("hosted/game.json")).moves[-1].scene.pieces) == 2

    _, fresh = host_command("bricks", "--new")
    assert not fresh["resumed"] and Visitor(fresh["url"], seat_key=ana.key).lobby["seats"] == []
    assert user_file("hosted/party-before.json").exists()


def test_a_link_ends_with_its_lobby_and_a_second_host_keeps_its_own_files(host_command):
    first, told = host_command("dice", "--bots", "2", "--public-url", "https://turm.example.invalid/")
    _, second = host_command("dice")
    key = told["url"].split("/")[-2]
    assert told["url"] == f"https://turm.example.invalid/{key}/" and key not in second["url"]
    with open_socket(f"http://127.0.0.1:{told['port']}/{key}/", origin="https://turm.example.invalid") as proxied:
        proxied.send(json.dumps({"say": "hello", "host_key": told["host_url"].split("=")[-1]}))
        lobby = json.loads(proxied.recv(60))["changes"]["lobby"]
    assert lobby["is_host"] and [seat["name"] for seat in lobby["seats"]] == ["Bot 1", "Bot 2"]
    first.terminate()
    assert first.wait() == 143 and not user_file("hosted/party.json").exists()


@pytest.mark.parametrize(
    ("arguments", "why"),
    [
        (["bricks", "--challenge", "99"], "there is no challenge 99"),
        (["dice", "--edition", "xx"], "unknown edition 'xx'"),
        (["dice", "--public-url", "turm.example.invalid"], "--public-url must be like"),
    ],
)
def test_a_bad_option_is_refused_before_anything_listens(turmbau_command, arguments, why):
    run = turmbau_command("host", *arguments, "--bind", "127.0.0.1")
    assert (run.returncode, run.stdout) == (2, "") and why in run.stderr and "Traceback" not in run.stderr


def test_a_spoilt_autosave_is_named_and_left_as_it_is(turmbau_command):
    shutil.copytree(STORED, user_file("hosted"))
    user_file("hosted/game.json").write_text("{")
    run = turmbau_command("host", "bricks", "--bind", "127.0.0.1")
    assert run.returncode == 2 and "game.json" in run.stderr and "--new" in run.stderr
    assert user_file("hosted/party.json").read_bytes() == (STORED / "party.json").read_bytes()


def test_a_stored_version_1_party_opens_whole():
    folder = PartyFolder(STORED)
    saved = folder.load()
    party = folder.restore(saved, AtOnce())
    assert [(place.name, place.bot, place.free) for place in party.seating.places] == [
        ("Ana", False, False),
        ("Ben", True, False),
        ("Cleo", False, True),
    ]
    assert [party.seating.seat_of(place.key) for place in saved.places] == [0, None, None]
    assert (party.choices.own_deck.name, party.choices.challenge) == ("easy", "13")
    assert [piece.id for piece in party.game.view(0).table.resting.pieces] == ["red-1"]
