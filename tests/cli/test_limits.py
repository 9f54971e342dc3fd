"""Large scenes, interruptions, and commands that fail."""

import signal
import subprocess
import sys
from pathlib import Path

import msgspec
import pytest

from turmbau import InputError, Push, Scene, Shake, Table, check, die, new_game, save_scene, simulate
from turmbau.physics import episode
from turmbau.physics.bodies import Body, Motion
from turmbau.scene import samples
from turmbau.scene.pieces import carried


@pytest.mark.slow
def test_a_wall_gets_its_margin_at_any_size():
    large, huge = (
        check(samples.wall(7, 7)),
        check(samples.wall(25, 20), ["Every red brick is higher than a blue brick"]),
    )
    assert (large.stands, large.tilt_margin_deg) == (True, pytest.approx(8.13, abs=0.02))  # atan(1 / 7)
    assert (huge.stands, huge.tilt_margin_deg, huge.cards[0].holds) == (True, pytest.approx(2.862, abs=0.02), False)
    assert check(Scene(samples.wall(13, 10).pieces, table=Table(tilt_deg=1)), static=True).stands is True


@pytest.mark.slow
def test_a_heap_of_dice_comes_to_rest():
    columns = [carried(samples.column(12).pieces, (17 * n, 0, 0)) for n in range(5)]
    dice = [msgspec.structs.replace(die, id=f"{n}{die.id}") for n, column in enumerate(columns) for die in column]
    outcome = simulate(Scene(dice, [Shake(by="Ben", amplitude_mm=30, hz=3, seconds=0.5, heading_deg=80)]))
    assert outcome.at_rest and outcome.seconds < 5 and len(outcome.fallen) > 40


def test_a_rotations_other_quaternion_is_no_motion():
    body = Body(die("d", (0, 0, 8)), Motion((0, 0, 8), (0.6, 0, 0.8, 0)))
    body.moved_to(Motion((0, 0, 8), (-0.6, 0, -0.8, 0)))
    assert body.still_ticks == 1


def test_the_work_on_a_restless_table_is_bounded_and_leaves_the_verdict_open(monkeypatch):
    monkeypatch.setattr(episode, "_MOST_WORK", 6)
    assert check(Scene([die("d", (0, 0, 8.5))], table=Table(tilt_deg=26))).stands is None


def test_a_piece_that_leaves_the_world_is_named():
    with pytest.raises(InputError, match="'d' has got over 10 km away"):
        simulate(Scene([die("d", (9.9999e6, 0, 8))], [Push(by="Ben", target="d", velocity_mm_s=(5000, 0, 0))]))


def test_too_many_cards_and_unprintable_names_are_refused():
    with pytest.raises(InputError, match="limit of 50"):
        check(samples.gate(), ["A4"] * 51)
    for name, told in (("\x1b[2J", "cannot be printed"), ("x" * 41, "at most 40"), ("Bo\u0308", "two players")):
        with pytest.raises(InputError, match=told):
            new_game("dice", ["Bö", name])


def test_ctrl_c_stops_a_command_cleanly(tmp_path):
    save_scene(samples.gate(), tmp_path / "gate.json")
    save_scene(Scene(samples.wall(10, 10).pieces, table=Table(tilt_deg=40)), tmp_path / "long.json")
    command = [sys.executable, "-m", "turmbau", "check", "gate.json", "long.json", "--json"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert (process.communicate()[1].strip(), process.returncode) == ("turmbau: stopped", 130)


INTERRUPTED_PROOF = """
import subprocess, os
from itertools import combinations
from turmbau.solver import logic
logic._MOST_CONFLICTS = 10**9
pigeons = logic.Logic()
holes = [[pigeons.variable() for _ in range(13)] for _ in range(14)]
for row in holes:
    pigeons.require(*row)
for one, other in combinations(holes, 2):
    for a, b in zip(one, other):
        pigeons.require(-a, -b)
for _ in range(3):
    try:
        subprocess.Popen(["sh", "-c", f"sleep 0.3; kill -INT {os.getpid()}"])
        pigeons.refutes([])
    except KeyboardInterrupt:
        print("stopped")
"""


@pytest.mark.slow
def test_ctrl_c_in_the_middle_of_a_proof_is_an_ordinary_interrupt_each_time():
    done = subprocess.run([sys.executable, "-c", INTERRUPTED_PROOF], capture_output=True, text=True, timeout=60)
    assert (done.stdout, done.stderr) == ("stopped\n" * 3, "")


@pytest.mark.parametrize(
    "arguments",
    [
        ("simulate", "bad.json", "-o", "old.json"),
        ("render", "gate.json", "--width", 5, "-o", "old.png"),
        ("export", "empty.json", "-o", "old.glb"),
        ("solve", "--card", "A99", "-o", "old.json"),
        ("trial", ".", 1, "-o", "old.json"),
    ],
    ids=lambda arguments: arguments[0],
)
def test_a_command_that_fails_leaves_its_output_file_alone(arguments, turmbau_command, tmp_path):
    save_scene(samples.gate(), tmp_path / "gate.json")
    save_scene(Scene(), tmp_path / "empty.json")
    (tmp_path / "bad.json").write_text("{")
    (tmp_path / arguments[-1]).write_text("precious")
    done = turmbau_command(*arguments)
    assert done.returncode == 2 and "Traceback" not in done.stderr
    assert (tmp_path / arguments[-1]).read_text() == "precious"


@pytest.mark.slow
@pytest.mark.parametrize(
    "arguments", [("check", "gate.json"), ("simulate", "gate.json", "--json"), ("cards",), ("-h",)]
)
def test_a_full_disk_under_standard_output_gets_a_message(arguments, tmp_path):
    save_scene(samples.gate(), tmp_path / "gate.json")
    with Path("/dev/full").open("w") as full:
        command = [sys.executable, "-m", "turmbau", *arguments]
        done = subprocess.run(command, cwd=tmp_path, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr) == (2, "turmbau: the output could not be written: No space left on device\n")
