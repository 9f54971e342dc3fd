"""A user's own set, their own study, and the data sets that they make."""

import json
import re
import shlex
from collections import Counter

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

import turmbau
from turmbau import InputError, study, using_set
from turmbau.base.sizes import ASSUMED
from turmbau.base.surroundings import set_in_use
from turmbau.cli.main import app
from turmbau.physics.engines import ENGINES, installed_engines
from turmbau.studies.catalogue import find_study

QUICK = {"trials": 40, "sample": 0}


def run(*arguments):
    """In this process, which is quicker than the real command."""
    return CliRunner().invoke(app, list(map(str, arguments)), standalone_mode=False)


def test_a_set_comes_from_keywords_or_a_file_and_what_is_left_out_follows(tmp_path):
    (tmp_path / "mine.toml").write_text("brick_width_mm = 20\nbounce = 0.1\npaper_mm = [100, 200]", "utf-8")
    with using_set(tmp_path / "mine.toml", die_edge_mm=8):
        small, brick = turmbau.die("d", (0, 0, 4)), turmbau.brick("b", "red", (0, 0, 20))
        assert (set_in_use().restitution, set_in_use().paper_mm) == (0.1, (100, 200))
    assert (small.size_mm, small.mass_g) == ((8, 8, 8), pytest.approx(4.9 / 8))
    assert (brick.size_mm, brick.mass_g) == ((20, 20, 40), pytest.approx(22 * 0.8**3))
    assert set_in_use() == ASSUMED


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ("die_edge=12", "did you mean 'die_edge_mm'"),
        ("die_edge_mm=12,16", "only a study sweeps"),
        ("die_edge_mm=big", "expected a number"),
        ("bounce=0.9", "restitution must be between 0 and 0.7"),
        ("brick_length_mm=10", "at least brick_width_mm"),
        ("die_edge_mm", "neither a file nor KEY=VALUE"),
        ("missing.toml", "cannot be read"),
    ],
)
def test_a_bad_set_is_named(given, cause):
    assert re.search(cause, str(run("solve", "--card", "A4", "--set", given).exception))


def test_the_bounce_of_a_set_is_the_one_that_is_simulated(engine):
    with using_set(bounce=0.6):
        simulation = turmbau.Simulation(turmbau.Scene([turmbau.die("d", (0, 0, 208))]))
    simulation.step(0.5)
    first, second, *_ = simulation.outcome.trajectory.impacts
    assert second.speed_mm_s / first.speed_mm_s == pytest.approx(0.6, abs=0.05)


def test_check_solve_and_play_take_a_set(tmp_path):
    dice = [{"id": f"d{level}", "kind": "die", "position_mm": [0, 0, 6 + 12 * level]} for level in range(3)]
    (tmp_path / "small.json").write_text(json.dumps({"format": "turmbau-scene", "version": 1, "pieces": dice}))
    assert json.loads(run("check", tmp_path / "small.json", "--set", "die_edge_mm=12", "--json").stdout)["ok"]
    solved = json.loads(run("solve", "--card", "A4", "--set", "brick_width_mm=20", "--seconds", 100, "--json").stdout)
    assert solved["scene"]["pieces"][0]["size_mm"] == [20, 20, 40]
    game = turmbau.new_game("dice", ["Ada", "Ben"], seed=1, set={"die_edge_mm": 10})
    assert game.view(0)["tower"][0]["size_mm"] == [10, 10, 10]


def test_solve_builds_with_bricks_of_other_proportions(tmp_path):
    hand, long_bricks = ("--card", "A21", "--card", "A33"), ("--set", "brick_length_mm=75")
    assert run("solve", *hand, *long_bricks, "--seconds", 100, "-o", tmp_path / "tower.json").exit_code == 0
    assert {piece.size_mm for piece in turmbau.load_scene(tmp_path / "tower.json").pieces} == {(25, 25, 75)}
    assert run("check", tmp_path / "tower.json", *hand, "--deck", "green").exit_code == 0


@pytest.mark.slow
def test_people_and_bots_play_with_bricks_of_other_proportions():
    game = turmbau.new_game("bricks", ["Ada"], bots=1, seed=1, set={"brick_width_mm": 20, "brick_length_mm": 60})
    while not game.view(0)["table"]["scene"]["pieces"]:
        game.submit(0, game.legal(0)[0])
        game.advance()
    assert game.view(0)["table"]["scene"]["pieces"][0]["size_mm"] == [20, 20, 60]


@pytest.mark.slow
def test_a_swept_set_scales_as_similarity_says_it_must():
    """A die half as large, missed by half as much, makes the very same columns."""
    given = {"release_mm_s": 0, "friction": 0.5, "set": {"die_edge_mm": [8, 16]}, **QUICK}
    result = study("dice-height", error_mm=2, **given)
    small, usual = (each for each in result.figures if each.measure == "height")
    assert small.where["die_edge_mm"] == 8 and small.high < usual.low
    assert usual.value == study("dice-height", error_mm=2, **given | {"set": None}).figures[0].value
    halved = study("dice-height", error_mm=1, **given).figures[0]
    assert halved.low < usual.high and usual.low < halved.high
    assert result.findings[0].startswith("die_edge_mm 8: ") and result.scene(1).pieces[0].size_mm == (8, 8, 8)
    assert result.as_dict()["parameters"]["die_edge_mm"] == [8, 16]


def test_a_shaky_seat_loses_among_steady_ones_and_the_plot_has_the_fair_share():
    result = study("dice-game", players=3, hand="steady+8/8/80+steady", dice=9, edition="de", **QUICK)
    wins = [each.value for each in result.figures if each.measure == "wins_overall"]
    assert wins[1] < 0.1 and all(row["height"] <= 9 for row in result.trials())
    assert list(find_study("dice-game", None).charts[0].levels({"players": 4})) == [(0.25, "fair share")]
    for given, cause in (({"hand": "shaky+steady+normal"}, "more hands than 2 players"), ({"dice": 4}, "at least 6")):
        with pytest.raises(InputError, match=cause):
            study("dice-game", **given)


@pytest.mark.slow
def test_the_simulated_game_gives_each_hand_to_its_seat_in_the_order_of_play():
    given = {"players": 2, "hand": "no-sway+10/10/200", "dice": 4, "edition": "de", "model": "simulated"}
    assert {
        row["winning_seat"] for row in study("dice-game", trials=2, sample=0, engine="mujoco", **given).trials()
    } == {1}


OWN = '''"""How heavy?"""
from dataclasses import dataclass
import turmbau
PARAMETERS = {"count": range(1, 3), "way": "up"}
MEASURES = {"mass_g": "mean", "heads": "share"}
def trial(given, rng):
    die = turmbau.die("d", (0, 0, 8))
    return {"mass_g": -given["count"] * die.mass_g, "heads": rng.random() < 0.5, "scene": turmbau.Scene([die])}
'''


@pytest.mark.slow
def test_a_study_runs_from_a_file_and_an_edit_starts_it_afresh(tmp_path):
    (file := tmp_path / "weigh.py").write_text(OWN, "utf-8")
    result = study(file, count=[1, 3], set="die_mass_g=2", output=tmp_path / "out", **QUICK)
    assert [each.value for each in result.figures if each.measure == "mass_g"] == [-2, -6]
    assert "How heavy?" in (tmp_path / "out" / "report.html").read_text("utf-8") and result.scene(1).pieces
    file.write_text(OWN.replace("0.5", "0.6"), "utf-8")
    assert study(file, count=[1, 3], set="die_mass_g=2", output=tmp_path / "out", **QUICK).resumed == 0


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("rng.random()", "1 / 0", "weigh.py, line 8: ZeroDivisionError"),
        ("def trial(", "def trial((", "weigh.py, line 6: SyntaxError"),
        ("def trial", "def attempt", "needs a function"),
        ('"way"', '"seed"', "'seed' cannot be a name"),
        ('"heads": "share"', '"engines_agree": "share"', "'engines_agree' cannot be a name"),
        ('"scene":', '"by_mujoco": 1, "scene":', "by_mujoco: a column .* not taken"),
        ("< 0.5", "", "heads must be True or False"),
        ('"mean"', '"median"', "unknown mass_g 'median'"),
    ],
)
def test_a_fault_in_a_users_study_is_named(tmp_path, old, new, cause):
    (tmp_path / "weigh.py").write_text(OWN.replace(old, new), "utf-8")
    with pytest.raises(InputError, match=cause):
        study(tmp_path / "weigh.py", trials=1)


@pytest.mark.long
def test_a_balanced_data_set_has_all_that_its_card_says(tmp_path):
    flags = dict.fromkeys(("balanced", "depth", "masks", "trajectories", "colors"), True)
    given = {"pieces": 4, "spread_mm": 6, "views": 2, "pixels": 48, "test_share": 0.5, "set": "die_edge_mm=12"}
    result = study("towers", trials=4, sample=0, engine="mujoco", output=tmp_path, **flags, **given)
    towers = [json.loads(line) for line in (tmp_path / "towers.jsonl").read_text("utf-8").splitlines()]
    counts = Counter((tower["kind"], tower["split"], tower["stands"]) for tower in towers)
    assert len(counts) == len(towers) == 12
    for tower in towers:
        scene, view = turmbau.load_scene(tower["scene"]), tower["views"][1]
        again = turmbau.draw(scene, turmbau.Camera(view["eye_mm"], view["target_mm"], view["fov_deg"]), (48, 48))
        assert (np.asarray(Image.open(tmp_path / view["mask"])) == again.mask).all()
        assert np.load(tmp_path / view["depth"])["depth_mm"] == pytest.approx(again.depth_mm)
        assert view["extrinsics"] == again.extrinsics.tolist() != tower["views"][0]["extrinsics"]
        moved = np.ptp(np.load(tmp_path / tower["trajectory"])["positions_mm"], axis=0).max()
        assert (moved > 0.5) != tower["stands"]
        assert scene.pieces[0].color.startswith("#") if tower["kind"] == "blocks" else True
    card = (tmp_path / "DATA_CARD.md").read_text("utf-8")
    assert "| bricks | test | 1 | 1 | 0 |" in card
    command = shlex.split(re.search("turmbau (study.*)", card)[1])
    assert (
        json.loads(run(*command, "--jobs", 1, "-o", tmp_path / "again", "--json").stdout)["result_hash"]
        == result.result_hash
    )


@pytest.mark.slow
@pytest.mark.skipif(installed_engines() != ENGINES, reason="PyBullet is not installed")
@pytest.mark.parametrize("sample_engine", ["pybullet", "both"])
def test_a_data_cards_command_asks_the_same_engines(sample_engine, tmp_path):
    given = {"kind": "dice", "pieces": 2, "spread_mm": 1, "sample_engine": sample_engine}
    result = study("towers", trials=1, output=tmp_path, **given)
    command = shlex.split(re.search("turmbau (study.*)", (tmp_path / "DATA_CARD.md").read_text("utf-8"))[1])
    assert json.loads(run(*command, "--jobs", 1, "-o", tmp_path, "--json").stdout)["result_hash"] == result.result_hash


def test_a_label_that_the_spread_cannot_give_is_got_by_changing_it_or_refused():
    rows = list(study("towers", kind="dice", pieces=3, spread_mm=0, balanced=True, trials=2, sample=0).trials())
    assert [(row["stands"], row["spread_changed"]) for row in rows] == [(True, False), (False, True)]
    with pytest.raises(InputError, match="one piece cannot fall"):
        study("towers", pieces=1, balanced=True)
