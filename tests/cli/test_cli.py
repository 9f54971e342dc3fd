import json
import pkgutil
from importlib import import_module

import click
import numpy as np
import pytest
import trimesh
from PIL import Image

import turmbau
from turmbau import Shake, load_scene, save_scene, simulate
from turmbau.cli import commands
from turmbau.cli.main import app
from turmbau.scene import samples


@pytest.fixture(autouse=True)
def scenes(tmp_path):
    save_scene(samples.gate(), tmp_path / "gate.json")
    save_scene(samples.lean(72), tmp_path / "falls.json")
    shake = Shake(by="[red]Ben", amplitude_mm=30, hz=3, seconds=1)
    save_scene(samples.column(7).with_actions(shake), tmp_path / "shaken.json")


def test_check_gives_the_contracts_keys(turmbau_command):
    done = turmbau_command("check", "gate.json", "--card", "a4", "--json")
    record = json.loads(done.stdout)
    assert (done.returncode, done.stderr) == (0, "")
    assert [record[key] for key in ("ok", "stands", "connected", "symmetric", "height_mm")] == [True] * 4 + [75]
    assert record["tilt_margin_deg"] == pytest.approx(18.43, abs=0.05)
    assert record["pieces"]["yellow-1"] == {
        "orientation": "horizontal",
        "on_floor": False,
        "topmost": True,
        "touches": ["blue-1", "red-1"],
    }
    assert (record["cards"][0]["card"], record["cards"][0]["holds"]) == ("A4", True)


def test_check_goes_on_after_a_bad_file_and_gives_the_worst_exit_code(turmbau_command):
    assert turmbau_command("check", "gate.json", "--card", "A5").returncode == 1
    done = turmbau_command("check", "falls.json", "missing.json", "gate.json", "--json")
    records = [json.loads(line) for line in done.stdout.splitlines()]
    assert [(record["stands"], record["tilt_margin_deg"] > 0) for record in records] == [(False, False), (True, True)]
    assert done.returncode == 2 and "missing.json: cannot be read" in done.stderr


def test_simulate_matches_the_library_across_processes(turmbau_command, tmp_path):
    done = turmbau_command("simulate", "shaken.json", "--seconds", 5, "-o", "after.json", "--json")
    outcome = simulate(load_scene(tmp_path / "shaken.json"), 5)
    assert (done.returncode, done.stderr) == (0, "")
    assert json.loads(done.stdout)["state_hash"] == outcome.state_hash
    assert json.loads(done.stdout)["fallen"]["d7"] == "[red]Ben"
    assert load_scene(tmp_path / "after.json") == outcome.scene


@pytest.mark.parametrize(
    ("arguments", "told"),
    [
        (("check", "gate.json", "--card", "A99"), "A99"),
        (("check", "gate.json", "--deck", "mauve"), "mauve"),
        (("simulate", "gate.json", "--seconds", "nan"), "seconds"),
        (("simulate", "gate.json", "-o", "no/such/folder.json"), "cannot be written"),
        (("render", "gate.json", "-o", "gate.txt"), ".png"),
        (("export", "gate.json", "-o", "gate.obj"), ".glb"),
        ((), "needs a display"),
    ],
)
def test_bad_input_exits_2_with_the_cause(turmbau_command, arguments, told):
    done = turmbau_command(*arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert told in done.stderr and "Traceback" not in done.stderr


def test_a_display_that_is_not_there_gets_a_message_not_an_abort(turmbau_command):
    done = turmbau_command(DISPLAY="nonsense", QT_QPA_PLATFORM="xcb")
    assert done.returncode == 2 and "display cannot be opened" in done.stderr


def test_render_draws_the_bricks_in_their_colours(turmbau_command, tmp_path):
    assert turmbau_command("render", "gate.json", "-o", "gate.png", "--width", 400, "--height", 300).returncode == 0
    red, green, blue = np.asarray(Image.open(tmp_path / "gate.png"), dtype=int).transpose(2, 0, 1)
    red_x, blue_x = np.nonzero(red > 3 * green)[1], np.nonzero(blue > 3 * red)[1]
    assert red.shape == (300, 400) and min(len(red_x), len(blue_x)) > 1000
    assert red_x.mean() < blue_x.mean()


@pytest.mark.parametrize("name", ["dice.glb", "dice.gltf"])
def test_a_model_is_in_metres_with_y_up(tmp_path, name):
    turmbau.save_model(samples.column(3), tmp_path / name)
    model = trimesh.load(tmp_path / name)
    assert model.bounds == pytest.approx(np.array([(-0.008, 0, -0.008), (0.008, 0.048, 0.008)]), abs=1e-4)
    assert {"d1", "d2", "d3", "d3 pips"} <= set(model.graph.nodes)


def test_the_demo_needs_no_display_and_never_imports_qt(turmbau_command, tmp_path):
    done = turmbau_command("demo", python_options=("-X", "importtime"))
    assert done.returncode == 0 and (tmp_path / "turmbau-demo.png").stat().st_size > 10_000
    assert ": ok" in done.stdout and "Red placed d11: d11 fell" in done.stdout and "Blue shook" in done.stdout
    assert "moderngl" in done.stderr and "PySide6" not in done.stderr


def test_cards_lists_both_decks_in_either_language(turmbau_command):
    records = [json.loads(line) for line in turmbau_command("cards", "--json").stdout.splitlines()]
    assert len(records) == 105
    assert records[2] == {
        "id": "A5",
        "deck": "green",
        "value": 2,
        "origin": "printed",
        "text": "No yellow brick touches a red brick.",
    }
    assert (
        "Kein roter Stein berührt einen waagerechten Stein."
        in turmbau_command("cards", "--deck", "pink", "--language", "de").stdout
    )


def test_a_hint_keeps_the_house_rule_and_gives_the_tower_after_each_change(turmbau_command, tmp_path):
    hand = [word for id in ("G20", "G11", "A21", "G1", "G7") for word in ("--card", id)]
    turmbau_command("solve", *hand, "--seconds", 100, "-o", "tower.json")
    answer = json.loads(turmbau_command("solve", *hand, "--grazing", "--hint", "tower.json", "--json").stdout)
    last = answer["scene"] | {"pieces": answer["changes"][-1]["after"]}
    (tmp_path / "last.json").write_text(json.dumps(last), "utf-8")
    assert turmbau_command("check", "last.json", *hand, "--grazing").returncode == 0


def test_a_solved_tower_passes_check_and_needs_no_hint(turmbau_command):
    hand = ("--card", "A21", "--card", "Kein blauer Stein berührt den Boden", "--deck", "green", "--challenge", 6)
    done = turmbau_command("solve", *hand, "-o", "tower.json", "--json", "--seconds", 100)
    assert (done.returncode, json.loads(done.stdout)["status"]) == (0, "solved")
    assert turmbau_command("check", "tower.json", *hand).returncode == 0
    assert "already meets" in turmbau_command("solve", *hand, "--hint", "tower.json").stdout


def test_an_impossible_hand_exits_1_and_leaves_the_output_alone(turmbau_command, tmp_path):
    done = turmbau_command(
        "solve", "--card", "A4", "--card", "A30", "--card", "a blue touches the floor", "-o", "gate.json", "--json"
    )
    assert (done.returncode, json.loads(done.stdout)["conflict"]) == (1, ["A30", "a blue touches the floor"])
    assert load_scene(tmp_path / "gate.json") == samples.gate()


def test_every_command_is_listed_once_with_its_modules_docstring():
    context = click.Context(app)
    listed = " ".join(app.get_help(context).partition("Commands:")[2].split())
    modules = {name: import_module(f"turmbau.cli.commands.{name}") for name in app.list_commands(context)}
    assert listed == " ".join(f"{name} {module.__doc__}" for name, module in modules.items())
    assert set(modules) == {each.name for each in pkgutil.iter_modules(commands.__path__)}
