import json
import shutil
import signal
import sys
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest
import segno
from msgspec.structs import replace
from visitor import Visitor, open_socket

from turmbau.base.processes import AtOnce
from turmbau.base.settings import Settings, save_settings, user_file
from turmbau.base.sizes import ASSUMED
from turmbau.cli.commands import host as hosting
from turmbau.cli.commands.replay import replay
from turmbau.games.saving import load_game
from turmbau.host.party import Party
from turmbau.host.saving import PartyFolder
from turmbau.physics import engines
from turmbau.presentation.choices import Choices, Wish

STORED = Path(__file__).parents[1] / "stored" / "party-1"


@pytest.mark.long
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


def test_the_lobby_begins_with_the_dice_of_the_command_and_a_restart_keeps_those_it_chose(host_command):
    process, told = host_command("dice", "--bots", "1", "--dice", "cut_corners")
    ana = Visitor(told["url"]).sit("Ana")
    assert [field["value"] for field in ana.lobby["fields"] if field["name"] == "dice"] == ["cut_corners"]
    ana.say("choose", field="dice", value="rounded")
    ana.press("Start the game")
    ana.until(lambda: ana.dice)
    process.terminate()
    process.wait()
    _, again = host_command("dice", "--bots", "1", "--dice", "cut_corners")
    back = Visitor(again["url"], seat_key=ana.key)
    assert again["resumed"] and back.until(lambda: back.dice)["kind"] == "Rounded dice"


def test_other_options_drop_no_unfinished_game_and_the_set_is_the_options_or_the_settings(host_command):
    save_settings(Settings(sizes=replace(ASSUMED, die_edge_mm=20)))
    process, told = host_command("dice", "--bots", "2", "--set", "die_edge_mm=12")
    ana = Visitor(told["url"]).sit("Ana")
    ana.press("Start the game")
    ana.until(lambda: ana.dice)
    process.terminate()
    process.wait()
    assert load_game(user_file("hosted/game.json")).sizes.die_edge_mm == 12

    process, again = host_command("bricks", "--bots", "3")
    assert again == told | {"resumed": True}
    assert "unfinished game of Würfelturm goes on" in process.stderr.readline()
    owner = Visitor(told["url"], seat_key=ana.key, host_key=told["host_url"].split("=")[-1])
    owner.press("End the game")
    owner.press("Start the game")
    owner.until(lambda: owner.cards and len(owner.seats) == 4)
    process.terminate()
    process.wait()
    assert load_game(user_file("hosted/game.json")).sizes.die_edge_mm == 20


@pytest.mark.slow
def test_the_terminal_is_told_of_a_missing_engine(capsys, monkeypatch):
    monkeypatch.setattr(engines, "installed_engines", lambda: ("pybullet",))
    folder = PartyFolder(STORED)
    party = folder.former_party(AtOnce())
    assert hosting._goes_on(party, party.asked, Wish(party.choices))
    replay.callback(folder.game_file, headless=True, as_json=False)
    assert capsys.readouterr().err.count("played on mujoco, which is not installed") == 2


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


@pytest.mark.slow
def test_a_stored_version_1_party_opens_whole():
    folder = PartyFolder(STORED)
    saved = folder.load()
    party = folder.former_party(AtOnce())
    assert [(place.name, place.bot, place.free) for place in party.seating.places] == [
        ("Ana", False, False),
        ("Ben", True, False),
        ("Cleo", False, True),
    ]
    assert [party.seating.seat_of(place.key) for place in saved.places] == [0, None, None]
    assert (party.choices.own_deck.name, party.choices.challenge) == ("easy", "13")
    assert [piece.id for piece in party.game.view(0).table.resting.pieces] == ["red-1"]


def test_the_terminals_code_is_dark_on_light_whatever_the_terminals_own_colours(capsys, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    link = "http://127.0.0.1:8000/key/"
    running = SimpleNamespace(party=Party(AtOnce(), Choices()), address="127.0.0.1", link=link, host_link=link)
    hosting._announce(running, resumed=False, as_json=False)
    white_on_black = "\x1b[38;5;231m\x1b[48;5;16m"
    printed = [line for line in capsys.readouterr().out.splitlines() if line.startswith(white_on_black)]
    lines = [line.removeprefix(white_on_black).removesuffix("\x1b[0m") for line in printed]
    dark = [[letter not in inked for letter in line] for line in lines for inked in ("▀█", "▄█")]
    modules = [list(map(bool, row)) for row in segno.make_qr(link).matrix_iter(border=3)]
    assert dark[: len(modules)] == modules
