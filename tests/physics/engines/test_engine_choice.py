"""The engine that is asked for reaches every simulation, is named in each result, and is kept in each file."""

import json
import pickle
import shutil
from concurrent.futures import Executor
from pathlib import Path

import pytest
from builders import STORED
from click.testing import CliRunner
from msgspec.structs import asdict

import turmbau
from turmbau import InputError, Push, SetupError, study
from turmbau.base.processes import AtOnce
from turmbau.cli.main import app
from turmbau.games.saving import Recorder, load_game, resume, save_game
from turmbau.games.starting import start_game
from turmbau.physics import engines, world
from turmbau.physics.engines import ENGINES
from turmbau.play.bricks import BrickSetup, commands
from turmbau.play.core import Seat
from turmbau.play.dice import DiceSeat, DiceSetup
from turmbau.scene import samples
from turmbau.studies import plan, witnesses
from turmbau.studies.journal import open_journal

TOWERS = {"kind": "blocks", "pieces": 3, "spread_mm": 5}
TOWERS_COMMAND = ("study", "towers", "--kind", "blocks", "--pieces", 3, "--spread-mm", 5, "--jobs", 1)
BOTS = [DiceSeat(f"Bot {number}", True) for number in range(2)]
needs_both = pytest.mark.skipif(engines.installed_engines() != ENGINES, reason="PyBullet is not installed")


class ByPickle(Executor):
    """Like a worker process, it gets only what pickles; but what it opens can be seen."""

    def submit(self, work, /, *arguments, **keywords):
        work, arguments, keywords = pickle.loads(pickle.dumps((work, arguments, keywords)))
        return AtOnce().submit(work, *arguments, **keywords)


@pytest.fixture
def opened(monkeypatch):
    """The engines that have been opened. Whichever a test asks for, a call that loses the choice may add the other."""
    names = set()

    def open_engine(name, *arguments):
        names.add(name)
        return engines.open_engine(name, *arguments)

    monkeypatch.setattr(world, "open_engine", open_engine)
    return names


@pytest.fixture
def uninstall(monkeypatch):
    def forget():
        engines.installed_engines.cache_clear()
        plan.versions.cache_clear()

    def hide(missing):
        monkeypatch.setattr(engines, "find_spec", lambda name: name != missing)
        forget()

    yield hide
    forget()


@pytest.fixture
def command(tmp_path, monkeypatch):
    """Runs in this process, in a folder with a column that Ada and Ben both push."""
    monkeypatch.chdir(tmp_path)
    pushes = [Push(by=by, target="d3", velocity_mm_s=(speed, 0, 0)) for by, speed in (("Ada", 10), ("Ben", 600))]
    turmbau.save_scene(samples.column(3).with_actions(*pushes), "pushed.json")
    turmbau.save_scene(samples.staircase(3, 1.3), "falling.json")
    return lambda *arguments: CliRunner().invoke(app, [*map(str, arguments)], catch_exceptions=False).stdout


@pytest.mark.slow
@pytest.mark.parametrize(
    "line",
    [
        "check falling.json",
        "simulate pushed.json",
        "solve --card A21 --challenge 7 --seconds 60",
        "solve --card A4 --hint falling.json --seconds 0.2",
        "play dice --headless --bots 6 --hand steady --seed 1",
        "play bricks --headless --bots 1 --challenge 1 --seed 1",
    ],
)
def test_a_command_simulates_only_on_its_engine_and_names_it(line, command, opened):
    assert json.loads(command(*line.split(), "--json", "--engine", "MuJoCo"))["engine"] == "mujoco"
    assert opened == {"mujoco"}


@pytest.mark.slow
@needs_both
def test_without_a_choice_the_default_is_used_and_named(command, opened):
    assert json.loads(command("check", "falling.json", "--json"))["engine"] == "pybullet"
    assert turmbau.solve(["A4"], seconds=60).engine == "pybullet"
    assert json.loads(command("check", "falling.json", "--static", "--json"))["engine"] is None
    assert opened == {"pybullet"}
    opened.clear()
    assert json.loads(command("simulate", "pushed.json", "--json"))["engine"] == "mujoco"
    assert opened == {"mujoco"}  # blame's replays too


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "given"),
    [
        ("dice-height", {"error_mm": 2, "release_mm_s": 50, "friction": 0.5, "dice": 2}),
        ("dice-height", {"hand": "steady", "friction": 0.5, "dice": 2}),
        ("robustness", {"scene": samples.column(2), "test": "slap"}),
        ("dice-game", {"model": "simulated", "edition": "de", "players": 6, "hand": "steady"}),
        ("dice-kinds", {"model": "simulated", "die_style": "rounded", "players": 6, "hand": "shaky"}),
        ("brick-game", {"mode": "challenge", "challenge": 1, "challenge_total": 12, "players": 1}),
        ("deck", {"part": "hands", "total": 8}),
        ("towers", {**TOWERS, "sample": 1}),
        ("fidelity", {"experiment": "sliding,free-fall,paper-pull,bounce", "friction": 0.5}),
    ],
)
def test_a_study_simulates_only_on_its_engine(name, given, opened, monkeypatch):
    monkeypatch.setattr("turmbau.studies.workers.AtOnce", ByPickle)
    monkeypatch.setattr("turmbau.studies.topics.dice_game.MOST_TURNS", 2)
    result = study(name, trials=1, engine="mujoco", **{"sample": 0, **given})
    assert result.engine == result.as_dict()["engine"] == "mujoco"
    assert opened == {"mujoco"}


@pytest.mark.slow
@needs_both
def test_a_real_worker_process_uses_the_engine():
    def result_hash(**given):
        return study("fidelity", experiment="paper-pull", friction=0.5, trials=1, sample=0, **given).result_hash

    assert result_hash(engine="mujoco", jobs=1) == result_hash(engine="mujoco") != result_hash(engine="pybullet")


@pytest.mark.slow
def test_the_dealer_hints_and_giving_up_use_the_games_engine(opened):
    game = start_game(BrickSetup([Seat("Ada")], "solo", seed=1, engine="mujoco"), ByPickle())
    for move in (commands.Deal(1, 2), commands.AskHint(), commands.GiveUp()):
        opened.clear()
        game.submit(0, move)
        assert opened == {"mujoco"}
    assert game.state.hint.engine == game.state.solution.engine == "mujoco"


@pytest.mark.slow
def test_bots_plan_and_rehearse_a_finale_on_the_games_engine(opened):
    team = [Seat("Bot", bot=True)]
    setup = BrickSetup(team, "challenge", challenge=12, filtered=False, seed=1, engine="mujoco")
    game = start_game(setup, ByPickle())
    game.advance()
    assert game.view(None).result.reason == "pulled" and opened == {"mujoco"}


def test_the_window_gives_its_engine_to_the_sandbox_to_games_and_to_rematches(qt, opened, monkeypatch):
    import shiboken6

    from turmbau.window.shell import current_game, main_window
    from turmbau.window.widgets.shared import Shared

    monkeypatch.setattr(current_game, "confirm", lambda parent, question, yes, then: then())
    window = main_window.MainWindow(Shared(qt, engine="mujoco"))
    try:
        window.sandbox_screen.show_scene(samples.gate())
        for setup, screen in ((window.dice_setup, window.dice_screen), (window.brick_setup, window.brick_screen)):
            setup.started.emit()
            first = screen.game
            window.result_screen.again_button.click()
            assert screen.game is not first and screen.game.engine == first.engine == "mujoco"
    finally:
        shiboken6.delete(window)
    assert opened == {"mujoco"}


@pytest.mark.parametrize(
    ("module", "line"), [("open", "open"), ("play", "play dice"), ("play", "play bricks --mode solo")]
)
def test_a_command_hands_its_engine_to_the_window(module, line, command, monkeypatch):
    handed = []
    monkeypatch.setattr(f"turmbau.cli.commands.{module}.run", lambda *_, engine=None, **__: handed.append(engine))
    command(*line.split(), "--engine", "mujoco")
    assert handed == ["mujoco"]


@pytest.mark.parametrize(
    ("engine", "error", "told"),
    [("mojoco", InputError, "did you mean 'mujoco'"), ("pybullet", SetupError, "pybullet is not installed")],
)
def test_an_engine_that_cannot_be_used_is_refused_before_any_work(engine, error, told, command, opened, uninstall):
    uninstall("pybullet")
    lines = ("check missing.json", "simulate pushed.json -o out", "solve -o out", "study towers -o out", "demo -o out")
    for line in (*lines, "study towers -o out --sample-engine", "play dice", "play bricks", "open"):
        with pytest.raises(error, match=told):
            command(*line.split(), *["--engine"] * ("engine" not in line), engine)
    for call in (
        lambda: turmbau.solve(["A4"], engine=engine),
        lambda: turmbau.hint(samples.gate(), ["A4"], engine=engine),
        lambda: study("towers", output="out", engine=engine),
    ):
        with pytest.raises(error, match=told):
            call()
    assert not opened and not Path("out").exists()


@needs_both
def test_a_sample_compares_each_engine_with_statics_and_with_the_other(monkeypatch):
    by_statics = iter([True, True, False, None])
    by_engine = {"pybullet": iter([True, True, False, True]), "mujoco": iter([True, False, True, True])}
    monkeypatch.setattr(witnesses, "static_verdict", lambda scene: next(by_statics))
    monkeypatch.setattr(witnesses, "stands_in_simulation", lambda scene, engine: next(by_engine[engine]))
    result = study("towers", trials=4, engine="mujoco", sample_engine="both", **TOWERS)
    assert {each.measure: (round(each.value * each.n), each.n) for each in result.figures if not each.where} == {
        "agreement_pybullet": (3, 3),
        "agreement_mujoco": (1, 3),
        "engines_agree": (2, 4),
        "undecided": (1, 4),
    }
    assert [line.split(" (")[0] for line in result.findings[-3:]] == [
        "Statics and MuJoCo agree on 33%",
        "Statics and PyBullet agree on 100%",
        "PyBullet and MuJoCo agree on 50%",
    ]


@pytest.mark.slow
@needs_both
def test_a_sample_of_both_runs_both_and_needs_both(opened, uninstall):
    [row] = study("towers", trials=1, sample_engine="both", **TOWERS).trials()
    assert row["by_statics"] == row["by_pybullet"] == row["by_mujoco"] and "by_simulation" not in row
    assert opened == {"pybullet", "mujoco"}
    uninstall("pybullet")
    with pytest.raises(SetupError, match="pybullet is not installed"):
        study("towers", trials=1, sample_engine="both", **TOWERS)


@pytest.mark.slow
def test_a_study_and_a_doubt_of_statics_get_the_engine_that_is_right_in_motion():
    assert study("robustness", scene=samples.column(2), test="slap", trials=1, sample=0).engine == "mujoco"
    hovering = turmbau.Scene([turmbau.die("d", (0, 0, 9))])
    assert turmbau.check(hovering, static=True).stands is None and turmbau.check(hovering).engine == "mujoco"


@pytest.mark.slow
@needs_both
def test_a_study_resumes_on_its_own_engine_and_on_no_other(command, opened, uninstall, monkeypatch):
    study("towers", trials=1, engine="mujoco", output="out", **TOWERS)
    again = study("towers", trials=2, output="out", **TOWERS)
    assert (again.engine, again.resumed, opened) == ("mujoco", 1, {"mujoco"})
    page = Path("out/report.html").read_text("utf-8")
    assert "statics and MuJoCo agree" in page and "PyBullet" not in page and "engine}" not in page

    files = {path: path.read_bytes() for path in Path("out").iterdir()}
    with pytest.raises(InputError, match="ran on mujoco, and a study never mixes engines"):
        command(*TOWERS_COMMAND, "-o", "out", "--engine", "pybullet")
    handed = []
    monkeypatch.setattr("turmbau.window.shell.launch.run", lambda setup, engine, **_: handed.append(engine))
    command("trial", "out", 2)
    uninstall("mujoco")
    command("trial", "out", 2)
    assert handed == ["mujoco", None]
    with pytest.raises(SetupError, match="ran on mujoco, which is not installed"):
        study("towers", trials=2, output="out", **TOWERS)
    assert files == {path: path.read_bytes() for path in Path("out").iterdir()}


@needs_both
def test_a_worker_needs_the_studys_engine_and_no_other(uninstall):
    series = {name: plan.make_plan("towers", TOWERS, 1, 0, 0, name).series[0] for name in ENGINES}
    uninstall("pybullet")
    assert len(plan.run_trials(series["mujoco"], [0])[0]) == 1
    with pytest.raises(SetupError, match="a worker has no pybullet"):
        plan.run_trials(series["pybullet"], [0])


@pytest.mark.parametrize(("version", "own", "other"), [(1, "pybullet", "mujoco"), (2, "mujoco", "pybullet")])
def test_a_stored_study_opens_without_its_engine(version, own, other, command, uninstall):
    uninstall(own)
    told = json.loads(command("trial", STORED / f"study-{version}", 2, "-o", "second.json", "--json"))
    assert told["engine"] == own and len(turmbau.load_scene("second.json").pieces) == 3
    assert engines.installed_engines() == (other, "rapier")


def test_a_version_1_folder_takes_a_new_study_and_keeps_its_trials(tmp_path, uninstall):
    folder = shutil.copytree(STORED / "study-1", tmp_path / "study")
    with open_journal(folder) as journal:
        before = set(journal._database.execute("SELECT * FROM trials"))
    uninstall("pybullet")
    result = study("towers", trials=2, sample=0, output=folder, **TOWERS)
    assert (result.engine, result.resumed) == ("mujoco", 0)
    with open_journal(folder) as journal:
        assert before < set(journal._database.execute("SELECT * FROM trials"))
        assert journal.numbered_trial(1)[1] == "mujoco"


def test_a_saved_game_goes_on_exactly_as_it_would_have_on_its_engine(tmp_path, opened):
    recorder = Recorder(start_game(DiceSetup(BOTS, seed=1, engine="mujoco"), AtOnce()))
    assert recorder.follow()
    save_game(recorder.saved, tmp_path / "game.json")
    again = resume(tmp_path / "game.json", AtOnce()).game
    for game in (recorder.game, again):
        game.advance(until=lambda view: view.turns > 1)
    assert (again.state.match, again.state.table.scene) == (recorder.game.state.match, recorder.game.state.table.scene)
    assert opened == {"mujoco"}


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["dice", "brick"])
@pytest.mark.parametrize(("version", "own", "other"), [(1, "pybullet", "mujoco"), (2, "mujoco", "pybullet")])
@needs_both
def test_a_stored_game_opens_whole_with_or_without_its_engine(kind, version, own, other, opened, uninstall):
    path = STORED / f"{kind}-game-{version}.json"
    saved = load_game(path)
    assert saved.engine == resume(path, AtOnce()).game.engine == own
    uninstall(own)
    opened.clear()
    recorder = resume(path, AtOnce())
    assert recorder.follow()
    assert recorder.saved.moves[: len(saved.moves)] == saved.moves
    old, new = (asdict(each.game) for each in (saved, recorder.saved))
    assert {key for key in old if old[key] != new[key]} <= {"news", "events", "ending", "outcome"}
    assert [event.text for event in new["events"]] == list(old.get("news", ()))
    assert recorder.saved.engine == recorder.missing_engine == own and opened == {other}


def test_a_saved_game_with_an_unknown_engine_is_refused(tmp_path):
    record = json.loads((STORED / "dice-game-2.json").read_text("utf-8"))
    (tmp_path / "bad.json").write_text(json.dumps(record | {"engine": "ode"}))
    with pytest.raises(InputError, match=r"bad\.json: unknown engine 'ode'"):
        load_game(tmp_path / "bad.json")
