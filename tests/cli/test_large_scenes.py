"""Building large scenes, their files and their text, and the progress of long work."""

import json
import os
import pty
import random
import signal
import subprocess
import sys
from contextlib import suppress

import pytest
from click.testing import CliRunner
from msgspec.structs import replace

import turmbau
from turmbau import Cancelled, InputError, Push, Remove, Scene, Throw, load_scene, save_scene, watching_progress
from turmbau.base import progress
from turmbau.cards.meaning import evaluate
from turmbau.cli.main import app
from turmbau.cli.progress import showing_progress
from turmbau.geometry.facts import find_facts
from turmbau.physics.blame import Cause
from turmbau.physics.simulation import Outcome
from turmbau.play.narration import outcome_lines
from turmbau.scene import samples
from turmbau.scene.model import MAX_ACTIONS, MAX_PIECES


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda line: CliRunner().invoke(app, line.split(), catch_exceptions=False).output


@pytest.mark.parametrize(
    ("line", "scene"),
    [
        ("square-tower --layers 3 --across 3", turmbau.square_tower(3, 3)),
        ("round-tower --layers 4 --knocked-down-by Ben", turmbau.knocked_down(turmbau.round_tower(4), "Ben")),
        ("wall --across 2 --high 3 --set friction=0.3", replace(turmbau.wall(2, 3), friction=0.3)),
        ("pyramid --layers 2", turmbau.pyramid(2)),
        ("corbelled-dome --layers 3", turmbau.corbelled_dome(3)),
        ("domino-run --count 5 --knocked-down-by Ben", turmbau.toppled(turmbau.domino_run(5), "Ben")),
        ("domino-run --through -90,0 --through 0,0 --spacing-mm 30", turmbau.domino_run([(-90, 0), (0, 0)], 30)),
    ],
)
def test_the_command_builds_what_the_library_does(line, scene, run):
    told = json.loads(run(f"build {line} -o built.json --json"))
    assert told == {"output": "built.json", "pieces": len(scene.pieces), "actions": len(scene.actions)}
    assert load_scene("built.json") == scene


@pytest.mark.parametrize(
    ("given", "told"),
    [("--through 1,2", "two points"), ("--through 1 --through 2", "X,Y"), ("--count 9 --through 1,2", "either")],
)
def test_a_bad_path_is_refused(given, told, run):
    with pytest.raises(InputError, match=told):
        run(f"build domino-run {given} -o run.json")


def test_a_large_check_is_short_as_text_and_whole_as_json(run):
    run("build domino-run --count 61 -o run.json")
    assert run("check run.json").splitlines()[-1].startswith("  61 pieces, 48.0 mm high")
    assert len(json.loads(run("check run.json --json"))["pieces"]) == 61


def test_a_large_collapse_is_told_by_player():
    scene, players = turmbau.round_tower(25), ["Ben"] * 190 + [f"P{number}" for number in range(10)]
    pushes = [
        Push(by=by, target=piece.id, velocity_mm_s=(1, 0, 0)) for by, piece in zip(players, scene.pieces, strict=True)
    ]
    causes = {push.target: Cause(push.by, push) for push in pushes}
    lines = outcome_lines(Outcome(scene, 0, "", 1, True, causes, "rapier", None))
    assert lines[0] == "200 of 200 pieces fell." and len(lines) == 11 and max(map(len, lines)) < 200
    assert lines[1].startswith("Ben pushed plank-1-1, and did 189 more: plank-1-1, ")
    assert lines[-2] == "Through other causes: plank-25-6, plank-25-7, plank-25-8 fell."


def test_cards_speak_briefly_of_a_tall_tower_of_bricks():
    facts = find_facts(samples.wall(1, 600).tower)
    assert evaluate(turmbau.card("The tower has at least 3 layers").condition, facts).why.endswith(": 600")
    verdict = evaluate(turmbau.card("Every red brick is higher than a blue brick").condition, facts)
    assert (len(verdict.meeting), len(verdict.breaking)) == (149, 1) and len(verdict.why) < 200


def test_whatif_refuses_what_would_take_hours():
    with pytest.raises(InputError, match="at most 500 pieces, not 501"):
        turmbau.whatif(turmbau.domino_run(501))


@pytest.mark.slow
def test_the_largest_scene_of_moving_pieces_is_saved_and_opened(tmp_path):
    rng = random.Random(0)

    def small(count=3):
        return tuple(-rng.random() / 1000 for _ in range(count))

    pieces = [
        replace(each, rotation=(*small(), 1), velocity_mm_s=small(), spin_rad_s=small(), friction=rng.random())
        for each in turmbau.domino_run(MAX_PIECES).pieces
    ]
    actions = [Remove(by="Ben", target=piece.id) for piece in pieces]
    actions += [Throw(by="Ben", at_s=rng.random(), piece=piece, velocity_mm_s=small()) for piece in pieces]
    save_scene(scene := Scene(pieces, actions), tmp_path / "full.json")
    assert len(actions) == MAX_ACTIONS and load_scene(tmp_path / "full.json") == scene


def test_the_steps_of_long_work_hide_what_is_inside_them():
    heard = []
    with watching_progress(lambda *told: heard.append(told)):
        with progress.as_step("outer", 2, 5):
            progress.report("inner", 1)
        progress.report("after", 1)
    progress.report("unheard", 1)
    assert heard == [("outer", 2, 5), ("outer", 2, 5), ("after", 1, None)]


@pytest.mark.parametrize("name", ["old.npz", pytest.param("old.gif", marks=pytest.mark.slow)])
def test_cancelling_leaves_the_old_file(name, tmp_path):
    def cancel(stage, done, total):
        if done > total / 2:
            raise Cancelled

    (file := tmp_path / name).write_text("precious")
    trajectory = turmbau.simulate(samples.gate(), 0.2).trajectory
    with pytest.raises(Cancelled), watching_progress(cancel):
        trajectory.save(file) if name.endswith("npz") else turmbau.save_video(trajectory, file, size=(64, 48))
    assert [each.read_text() for each in tmp_path.iterdir()] == ["precious"]


def test_a_terminal_shows_progress_and_ctrl_c_ends_it_cleanly(tmp_path):
    shake = turmbau.Shake(by="Ben", amplitude_mm=30, hz=3, seconds=60)
    save_scene(turmbau.domino_run(200).with_actions(shake), tmp_path / "long.json")
    (screen, terminal), shown = pty.openpty(), b""
    command = [sys.executable, "-m", "turmbau", "simulate", "long.json", "-o", "end.json"]
    streams = {"stdout": subprocess.PIPE, "stderr": terminal}
    with subprocess.Popen(command, cwd=tmp_path, env=os.environ | {"TERM": "xterm"}, **streams) as process:
        os.close(terminal)
        while b"simulating" not in shown:
            shown += os.read(screen, 4096)
        process.send_signal(signal.SIGINT)
        with suppress(OSError):  # that is how a terminal ends
            while more := os.read(screen, 4096):
                shown += more
        assert (process.stdout.read(), process.wait()) == (b"", 130)
    os.close(screen)
    cursor_is_back = shown.rfind(b"\x1b[?25h") > shown.rfind(b"\x1b[?25l")
    assert shown.endswith(b"turmbau: stopped\r\n") and b"Traceback" not in shown and cursor_is_back
    assert [file.name for file in tmp_path.iterdir()] == ["long.json"]


@pytest.mark.parametrize(("terminal", "as_json"), [(False, False), (True, True)])
def test_no_bar_goes_into_a_pipe_or_beside_json(terminal, as_json, capsys, monkeypatch):
    monkeypatch.setattr("turmbau.cli.progress._QUIET_S", 0)
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    with showing_progress(unless=as_json):
        progress.report("simulating", 1, 2)
    assert capsys.readouterr() == ("", "")


def test_a_ctrl_c_that_python_drops_still_ends_the_command():
    program = """
import time, turmbau.__main__, turmbau.cli.main
class Dropping:
    def __del__(self):
        raise KeyboardInterrupt
turmbau.cli.main.run = lambda: (Dropping() and None, [time.sleep(0.01) for _ in range(6000)])
turmbau.__main__.main()
"""
    ended = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=False)
    assert (ended.returncode, ended.stderr) == (130, "turmbau: stopped\n")
