"""How a study runs: its files, its workers, and what it survives."""

import base64
import csv
import json
import os
import re
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, suppress

import psutil
import pytest
from builders import STORED

from turmbau import InputError, SetupError, load_scene, study
from turmbau.studies import plan
from turmbau.studies.bench.answering import answer
from turmbau.studies.catalogue import NAMES
from turmbau.studies.journal import VERSION, open_journal

QUICK = {"error_mm": "2,3", "release_mm_s": 0, "friction": 0.5, "sample": 1}
LONG = [
    "dice-height",
    "--error-mm",
    "2",
    "--release-mm-s",
    "0",
    "--friction",
    "0.5",
    "--sample",
    "0",
    "--trials",
    "900",
]
NAME = "<b>=1+1"


@pytest.fixture(scope="module")
def undisturbed():
    return study("dice-height", error_mm=2, release_mm_s=0, friction=0.5, sample=0, trials=900).result_hash


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def trials_in(folder):
    with (
        suppress(sqlite3.Error),
        closing(sqlite3.connect(f"file:{folder}/trials.sqlite?mode=ro", uri=True)) as database,
    ):
        return database.execute("SELECT count(*) FROM trials").fetchone()[0]
    return 0


@pytest.fixture
def under_way(tmp_path):
    """Starts the long study in a process group of its own, and returns once it has finished some trials."""
    started = []

    def start(*arguments):
        command = [sys.executable, "-m", "turmbau", "study", *LONG, "-o", tmp_path, "--json", *arguments]
        process = subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, start_new_session=True
        )
        started.append(process)
        while not trials_in(tmp_path):
            assert process.poll() is None, process.stderr.read()
            time.sleep(0.01)
        return process

    yield start
    for process in started:
        process.kill()
        process.communicate()


def assert_whole(folder, undisturbed):
    assert json.loads((folder / "study.json").read_text())["result_hash"] == undisturbed
    assert [int(row["trial"]) for row in read_csv(folder / "trials.csv")] == list(range(1, 901))


@pytest.mark.long
def test_the_command_writes_every_file_and_matches_the_library(turmbau_command, tmp_path):
    arguments = ("--error-mm", "2:3", "--release-mm-s", 0, "--friction", 0.5, "--sample", 1, "--trials", 7, "--seed", 5)
    done = turmbau_command("study", "dice-height", *arguments, "--jobs", 2, "--json")
    result, record, folder = (
        study("dice-height", trials=7, seed=5, **QUICK),
        json.loads(done.stdout),
        tmp_path / "dice-height-study",
    )
    assert done.returncode == 0 and "14/14" in done.stderr
    assert record["result_hash"] == result.result_hash != study("dice-height", trials=7, seed=6, **QUICK).result_hash
    assert json.loads((folder / "study.json").read_text()).items() <= record.items()
    assert record["parameters"] == {"error_mm": [2, 3], "release_mm_s": [0], "friction": [0.5], "hand": [], "dice": 21}
    assert {"turmbau", "numpy", record["engine"]} <= record["versions"].keys()
    assert [int(row["height"]) for row in read_csv(folder / "trials.csv")] == [row["height"] for row in result.trials()]
    assert [float(row["value"]) for row in read_csv(folder / "figures.csv")] == [each.value for each in result.figures]
    [embedded] = re.findall('base64,([^"]*)', (folder / "report.html").read_text())
    assert base64.b64decode(embedded) == (folder / "dice-height-survival.png").read_bytes()

    assert turmbau_command("trial", folder, 9, "-o", "ninth.json").returncode == 0
    assert load_scene(tmp_path / "ninth.json") == result.scene(9)
    assert "between 1 and 14" in turmbau_command("trial", folder, 15, "-o", "ninth.json").stderr


@pytest.mark.long
def test_a_game_with_sets_and_a_solver_in_it_comes_out_the_same_in_any_process(turmbau_command):
    arguments = ("study", "brick-game", "--mode", "challenge", "--challenge", 1, "--challenge-total", 15, "--sample", 0)
    done = turmbau_command(*arguments, "--jobs", 1, "--json", PYTHONHASHSEED="7")
    here = study("brick-game", mode="challenge", challenge=1, challenge_total=15, sample=0)
    assert json.loads(done.stdout)["result_hash"] == here.result_hash


@pytest.mark.long
def test_more_trials_and_a_wider_sweep_reuse_what_is_there(tmp_path):
    study("dice-height", trials=4, output=tmp_path, **QUICK)
    wider = {**QUICK, "error_mm": "1,2,3"}
    again = study("dice-height", trials=6, output=tmp_path, **wider)
    assert (again.resumed, again.result_hash) == (8, study("dice-height", trials=6, **wider).result_hash)
    assert study("dice-height", trials=6, output=tmp_path, dice=20, **wider).resumed == 0


def stored_trials(folder):
    with closing(sqlite3.connect(folder / "trials.sqlite")) as database:
        return database.execute("PRAGMA user_version").fetchone()[0], set(database.execute("SELECT * FROM trials"))


@pytest.mark.long
@pytest.mark.parametrize("version", range(1, VERSION + 1))
def test_a_stored_folder_opens_and_is_upgraded_by_a_study_that_keeps_its_trials_and_resumes(version, tmp_path):
    folder = shutil.copytree(STORED / f"study-{version}", tmp_path / "study")
    with open_journal(folder) as journal:
        scene, engine = journal.numbered_trial(2)
    assert (len(scene.pieces), engine) == (3, "pybullet" if version == 1 else "mujoco")
    found_version, before = stored_trials(folder)
    given = {"kind": "blocks", "pieces": 3, "spread_mm": 5, "sample": 1, "output": folder}
    first, again = (study("towers", trials=trials, **given) for trials in (2, 3))
    assert (first.engine, first.resumed, again.resumed) == ("mujoco", 0, 2)
    assert [key for key in next(again.trials()) if key.startswith("by_")] == ["by_statics", "by_mujoco"]
    new_version, after = stored_trials(folder)
    assert (found_version, new_version) == (version, VERSION) and before < after and len(after) == len(before) + 3
    with open_journal(folder) as journal:
        assert journal.numbered_trial(3) == (again.scene(3), "mujoco")


@pytest.mark.long
@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_study_resumes_with_no_trial_lost_or_doubled(how, under_way, undisturbed, turmbau_command, tmp_path):
    process = under_way("--jobs", "2")
    workers = psutil.Process(process.pid).children()
    (os.killpg if how == signal.SIGINT else os.kill)(process.pid, how)
    _, told = process.communicate(timeout=60)
    psutil.wait_procs(workers, timeout=1)
    assert not [each for each in workers if each.is_running() and each.status() != psutil.STATUS_ZOMBIE]
    if how == signal.SIGINT:
        assert process.returncode == 130 and "resumes" in told and "Traceback" not in told
    resumed = json.loads(turmbau_command("study", *LONG, "-o", tmp_path, "--jobs", 1, "--json").stdout)["resumed"]
    assert 0 < resumed < 900
    assert_whole(tmp_path, undisturbed)


@pytest.mark.long
def test_a_study_goes_on_when_a_worker_is_killed(under_way, undisturbed, tmp_path):
    process = under_way("--jobs", "2")
    next(each for each in psutil.Process(process.pid).children() if "spawn_main" in " ".join(each.cmdline())).kill()
    _, told = process.communicate(timeout=100)
    assert process.returncode == 0 and "Traceback" not in told
    assert_whole(tmp_path, undisturbed)


OWN_STUDY = """
import os, turmbau
MEASURES = {"edge_mm": "mean"}
def trial(given, rng):
    return {"edge_mm": turmbau.die("d", (0, 0, 8)).size_mm[0], "process": os.getpid()}
def predict(question):
    return os.getpid()
"""


@pytest.mark.long
def test_a_dask_cluster_survives_a_lost_worker_and_runs_a_users_own_study(under_way, undisturbed, tmp_path):
    from distributed import LocalCluster

    loopback = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": None}
    with LocalCluster(
        n_workers=2, threads_per_worker=1, scheduler_kwargs={"dashboard_address": "127.0.0.1:0"}, **loopback
    ) as cluster:
        process = under_way("--scheduler", cluster.scheduler_address)
        os.kill(cluster.workers[0].pid, signal.SIGKILL)
        process.communicate(timeout=100)
        (own := tmp_path / "own.py").write_text(OWN_STUDY, "utf-8")
        result = study(own, trials=2, set="die_edge_mm=10,12", scheduler=cluster.scheduler_address)
        answered = answer(str(own), ["who-did-it"], tmp_path / "bench", scheduler=cluster.scheduler_address)
    assert answered.rows and os.getpid() not in {int(row.answer) for row in answered.rows}
    assert process.returncode == 0
    assert_whole(tmp_path, undisturbed)
    assert [row["edge_mm"] for row in result.trials() if row["process"] != os.getpid()] == [10, 10, 12, 12]


@pytest.mark.parametrize("address", ["", "no such://", "127.0.0.1", "tcp://127.0.0.1:port"])
def test_a_malformed_scheduler_address_is_refused(address):
    with pytest.raises(InputError, match="tcp://HOST:PORT"):
        study("dice-height", trials=1, scheduler=address, **QUICK)


def test_a_worker_with_other_code_is_refused(monkeypatch):
    [series, _] = plan.make_plan("dice-height", {"error_mm": "2,3", "friction": 0.5, "release_mm_s": 0}, 1, 0, 0).series
    monkeypatch.setitem(plan.versions(), "numpy", "0.1")
    with pytest.raises(SetupError, match=r"a worker has numpy 0\.1"):
        plan.run_trials(series, [0])


@pytest.mark.long
def test_a_players_name_stays_text_in_the_terminal_the_report_and_the_csv(turmbau_command, tmp_path):
    names = ("--player", NAME, "--player", "=1+1", "--player", r"$\x$ [red]")
    arguments = ("--edition", "de", "--players", 3, "--hand", "steady", "--trials", 20, "--sample", 0, "--jobs", 1)
    done = turmbau_command("study", "dice-game", *names, *arguments, "-o", "out")
    assert f"{NAME} begins" in done.stdout and r"$\x$ [red]" in done.stdout
    page = (tmp_path / "out" / "report.html").read_text()
    assert NAME not in page and "&lt;b&gt;=1+1" in page
    assert {row["winner"] for row in read_csv(tmp_path / "out" / "trials.csv")} == {NAME, "'=1+1", r"$\x$ [red]"}


@pytest.mark.parametrize(
    ("name", "given", "told"),
    [
        ("dice-hight", {}, "did you mean 'dice-height'"),
        ("dice-height", {"eror_mm": 1}, "did you mean 'error_mm'"),
        ("dice-height", {"error_mm": "1,x"}, "error_mm: expected a number, such as 12.5, but got 'x'"),
        ("dice-height", {"error_mm": 11}, "between 0 and 10"),
        ("dice-height", {"error_mm": "3:1"}, "FIRST:LAST:STEP"),
        ("dice-height", {"error_mm": "0:10:1e-9"}, "FIRST:LAST:STEP"),
        ("dice-height", {"error_mm": "0:10:0.1", "friction": "0:5:0.05"}, "cases"),
        ("dice-height", {"trials": 0}, "trials"),
        ("dice-height", {"jobs": 0}, "jobs"),
        ("dice-game", {"players": 2.5}, "whole number"),
        ("dice-game", {"player": ["Ada", "Ada"]}, "two players are called"),
        ("brick-game", {"challenge_total": 13}, "12, 15, 18"),
        ("dice-game", {"hand": "wobbly"}, "unknown hand"),
        ("robustness", {"scene": "missing.json"}, "cannot be read"),
    ],
)
def test_bad_parameters_are_refused_before_anything_is_written(name, given, told, tmp_path):
    with pytest.raises(InputError, match=re.escape(told)):
        study(name, output=tmp_path / "out", **given)
    assert not (tmp_path / "out").exists()


def test_a_folder_that_cannot_be_used_is_left_alone(tmp_path):
    (tmp_path / "trials.sqlite").write_text("my notes, and no database at all" * 9)
    for output, told in ((tmp_path, "not a database"), (tmp_path / "trials.sqlite", "cannot be used as a folder")):
        with pytest.raises(InputError, match=told):
            study("dice-height", trials=1, output=output, **QUICK)
    assert (tmp_path / "trials.sqlite").read_text().startswith("my notes")


def test_the_help_lists_every_study(turmbau_command):
    assert set(NAMES) <= set(turmbau_command("study", "--help").stdout.split())
