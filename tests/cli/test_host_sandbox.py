import signal

import pytest
from visitor import Visitor

from turmbau.base.errors import InputError
from turmbau.base.settings import user_file
from turmbau.cli.commands.host import host
from turmbau.games.saving import load_game
from turmbau.geometry.loading import load_scene
from turmbau.host.builds import builds_folder
from turmbau.play.together import MOST_PIECES
from turmbau.scene import buildings
from turmbau.scene.actions import Slap
from turmbau.scene.file import save_scene, write_scene
from turmbau.scene.model import Scene
from turmbau.scene.toys import toy


def kept_builds():
    return sorted(sorted(piece.id for piece in load_scene(file).pieces) for file in builds_folder().glob("*.json"))


def put_new(visitor, name, x_mm):
    visitor.move("take_new", name=name)
    piece = visitor.until(lambda: visitor.hand and visitor.hand["held"])
    visitor.aim(x_mm, 0)
    visitor.say("put_down")
    visitor.until(lambda: piece in visitor.sandbox["pieces"])


def test_a_killed_sandbox_goes_on_and_no_build_is_wiped(host_command, tmp_path):
    draft = Scene([toy("gate", "arch")], [Slap(by="Ana")], draft=True)
    write_scene(draft, start := tmp_path / "start.json", ["red touches blue"])
    process, told = host_command("sandbox", str(start), "--dice", "rounded", "--seed", "3", "--bots", "1")
    assert (told["game"], told["resumed"]) == ("sandbox", False)
    ana = Visitor(told["url"]).sit("Ana")
    ana.press("Start the game")
    ana.until(lambda: ana.sandbox)
    ben = Visitor(told["url"]).sit("Ben")
    put_new(ben, "die", 150)
    ana.say("pick_up", piece="gate")
    saved = user_file("hosted/game.json")
    ana.until(lambda: saved.exists() and (game := load_game(saved)).game.lifted and not game.under_way)
    process.kill()
    warnings = process.communicate()[1]
    assert all(words in warnings for words in ("actions are not played", "no drafts", "pinned ones are left out"))
    assert [move.told for move in load_game(saved).moves][:2] == ["Moved: gate.", "Moved: die 1."]

    process, again = host_command("sandbox")
    assert again == told | {"resumed": True}
    back = Visitor(again["url"], seat_key=ana.key)
    assert [seat["name"] for seat in back.seats] == ["Ana", "Ben"] and set(back.poses) == {"gate", "d1"}
    assert "Ben" in back.offers["Clear"]["question"]
    back.press("Clear")
    put_new(back, "plank", 0)
    process.send_signal(signal.SIGINT)
    assert process.communicate()[1].strip() == "turmbau: stopped"

    _, fresh = host_command("sandbox", "--new")
    assert not fresh["resumed"] and fresh["url"] != told["url"]
    assert kept_builds() == [["d1", "gate"], ["plank-1"]]


def test_it_takes_every_option_of_hosting_dice():
    dice, sandbox = ({each.name for each in host.commands[game].params} for game in ("dice", "sandbox"))
    assert sandbox == dice | {"scene"}


@pytest.mark.parametrize(
    ("arguments", "told"),
    [
        (["--edition", "it"], "edition"),
        (["--dice", "fuzzy"], "fuzzy"),
        (["missing.json"], "missing.json"),
        (["large.json"], f"a shared table takes {MOST_PIECES}"),
    ],
)
def test_a_bad_choice_is_refused_before_anyone_joins(arguments, told, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save_scene(buildings.domino_run(MOST_PIECES + 1), "large.json")
    with pytest.raises(InputError, match=told):
        host.main(["sandbox", "--bind", "127.0.0.1", *arguments], standalone_mode=False)
