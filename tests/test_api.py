"""The promise to programs. promised.txt may gain lines, but none may ever change or go."""

import inspect
import json
import pickle
import re
import shutil
from pathlib import Path

import click

import turmbau
from turmbau.cards.meaning import Verdict
from turmbau.cli.main import app
from turmbau.envs import brick_solo, common, dice_tower, towerbrix_v0, wuerfelturm_v0
from turmbau.geometry.facts import Facts, PieceFacts
from turmbau.physics.blame import Cause
from turmbau.physics.statics import Joint
from turmbau.solver.rebuilding import Change
from turmbau.studies.journal import open_journal
from turmbau.studies.what_if import PieceWhatIf

PROMISED = Path(__file__).parent / "stored" / "promised.txt"
RESULTS = {
    "Report",
    "Outcome",
    "Solution",
    "Hint",
    "StudyResult",
    "Figure",
    "Card",
    "Deck",
    "Game",
    "Picture",
    "Trajectory",
    "Impact",
    "WhatIf",
}  # read, never built


ENVIRONMENTS = {
    "every environment": common.Options,
    "DiceTower-v0": dice_tower.DiceTower,
    "BrickSolo-v0": brick_solo.BrickSolo,
    "wuerfelturm_v0": wuerfelturm_v0.raw_env,
    "towerbrix_v0": towerbrix_v0.raw_env,
}


def parameter_lines(name, function):
    for place, each in enumerate(inspect.signature(function).parameters.values()):
        where = f"at {place}" if each.kind is each.POSITIONAL_OR_KEYWORD else each.kind.description
        default = "" if each.default is each.empty else f" = {each.default!r}"
        yield f"{name}({each.name}{default}) {where}"


def member_lines(kind):
    fields = getattr(kind, "__struct_fields__", None) or getattr(kind, "__dataclass_fields__", ())
    for name in sorted({*fields, *vars(kind)}):
        if not name.startswith("_") and name != "condition":
            yield f"{kind.__name__}.{name}"
            if inspect.isfunction(vars(kind).get(name)):
                yield from parameter_lines(f"{kind.__name__}.{name}", vars(kind)[name])


def command_lines(path, command):
    context = click.Context(command)
    yield from (f"{path} {flag}" for each in command.params for flag in (*each.opts, *each.secondary_opts))
    for name in command.list_commands(context) if isinstance(command, click.Group) else ():
        yield from command_lines(f"{path} {name}", command.get_command(context, name))


def surface():
    for name in turmbau.__all__:
        thing = getattr(turmbau, name)
        yield name
        if name not in RESULTS and not (inspect.isclass(thing) and issubclass(thing, Exception)):
            yield from parameter_lines(name, thing)
        if inspect.isclass(thing):
            yield from member_lines(thing)
    for reached in (Verdict, Facts, PieceFacts, Joint, Cause, Change, PieceWhatIf):
        yield from member_lines(reached)
    yield from command_lines("turmbau", app)
    for name, made_by in ENVIRONMENTS.items():
        yield from parameter_lines(name, made_by.__init__)


def test_the_public_names_arguments_and_flags_are_exactly_the_promised_ones():
    assert list(surface()) == PROMISED.read_text("utf-8").splitlines()


def test_every_public_name_is_documented():
    page = (Path(__file__).parents[1] / "docs" / "api.md").read_text("utf-8")
    assert [name for name in turmbau.__all__ if not re.search(rf"`{name}\b", page)] == []


def test_a_stored_version_1_study_opens_whole(turmbau_command, tmp_path):
    folder = PROMISED.with_name("study-1")
    assert turmbau_command("trial", folder, 2, "-o", "second.json").returncode == 0
    scene = turmbau.load_scene(tmp_path / "second.json")
    assert [piece.kind for piece in scene.pieces] == ["block"] * 3
    stored = json.loads((folder / "study.json").read_text("utf-8"))
    today = turmbau.study("towers", kind="blocks", pieces=3, spread_mm=5, trials=2, sample=0).as_dict()
    assert stored.keys() <= today.keys() and stored["figures"][0].keys() <= today["figures"][0].keys()


def test_a_stored_version_3_study_and_its_scene_with_free_colours_open_whole():
    with open_journal(PROMISED.with_name("study-3")) as journal:
        scene, engine = journal.numbered_trial(2)
    assert scene == turmbau.load_scene(PROMISED.with_name("scene-3.json")) and engine == "mujoco"
    assert [piece.color[0] for piece in scene.pieces] == ["#"] * 3


def test_a_trial_of_an_older_study_has_the_bounce_that_it_ran_with(turmbau_command, tmp_path):
    folder = shutil.copytree(PROMISED.with_name("study-3"), tmp_path / "swept")
    stored = json.loads((folder / "study.json").read_text("utf-8"))
    stored["cases"] = [{"restitution": 0.1, "trials": 1}, {"restitution": 0.6, "trials": 1}]
    (folder / "study.json").write_text(json.dumps(stored))
    assert turmbau_command("trial", folder, 2, "-o", "second.json").returncode == 0
    assert turmbau.load_scene(tmp_path / "second.json").bounce == 0.6


def test_the_public_functions_can_be_sent_to_another_process():
    functions = [each for name in turmbau.__all__ if inspect.isfunction(each := getattr(turmbau, name))]
    assert pickle.loads(pickle.dumps(functions)) == functions
