"""Runs the manual's examples. Those in Python with a prompt are doctests."""

import json
import re
import shlex
import sys
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType

import pytest

import turmbau
from turmbau.cards import challenges
from turmbau.physics.engines import ENGINES
from turmbau.studies import catalogue

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXCUSES = ["the window needs a display", *(f"{name} is not installed" for name in ENGINES if not find_spec(name))]


def examples(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


def commands(page):
    lines = (line for example in examples(page, "sh") for line in example.splitlines())
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("turmbau")]


@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)], ids=lambda page: page.name)
def test_the_commands_work_in_order(page, turmbau_command, host_command, tmp_path):
    for name, text in re.findall(r"ave this as `(.*)`:\n\n```.*\n((?s:.*?))```", page.read_text("utf-8")):
        (tmp_path / name).write_text(text, "utf-8")
    for arguments in commands(page):
        if arguments[:1] == ["host"]:
            assert host_command(*arguments[1:])[1]["url"].startswith(("http://127.0.0.1:", "https://turm.example.org/"))
            continue
        done = turmbau_command(*arguments)
        assert done.returncode == 0 or any(each in done.stderr for each in EXCUSES), (arguments, done.stderr)


def test_the_example_files_work(tmp_path):
    scene, deck = examples(ROOT / "docs" / "files.md", "json")
    for text in (scene, deck):
        (tmp_path / json.loads(text)["format"]).write_text(text, "utf-8")
    assert turmbau.simulate(turmbau.load_scene(tmp_path / "turmbau-scene")).fallen == {"d1": "Ben"}
    assert turmbau.load_deck(tmp_path / "turmbau-deck").cards[0].sentence().startswith("At least 1 purple")


def test_the_example_of_a_new_challenge_needs_no_other_change(monkeypatch):
    source, _ = examples(ROOT / "docs" / "architecture.md", "python")
    listed = (*challenges.challenges(), eval(source.rstrip(",\n"), vars(challenges)))
    monkeypatch.setattr(challenges, "challenges", lambda: listed)
    assert turmbau.solve(["A30"], challenge=15).status == "solved"
    game = turmbau.new_game("bricks", ["Ada", "Ben"], challenge=15, seed=1)
    game.submit(0, {"do": "deal"})
    with pytest.raises(turmbau.IllegalMove, match="nobody may talk"):
        game.submit(0, {"do": "say_no"})
    assert game.view(0)["time_left_s"] == 240
    bots = turmbau.new_game("bricks", bots=2, challenge=15, seed=1)
    bots.advance()
    assert bots.view(0)["won"] and sum(brick["on_floor"] for brick in bots.view(0)["facts"]["pieces"].values()) <= 2


def test_the_example_of_a_new_study_works(monkeypatch, tmp_path):
    [_, source], module = examples(ROOT / "docs" / "architecture.md", "python"), ModuleType("stairs")
    exec(source, vars(module))
    monkeypatch.setitem(sys.modules, "turmbau.studies.topics.stairs", module)
    monkeypatch.setattr(catalogue, "NAMES", (*catalogue.NAMES, "stairs"))
    result = turmbau.study("stairs", bricks=3, trials=30, sample=0, output=tmp_path)
    assert result.figures[0].low < 0.5 < result.figures[0].high and (tmp_path / "stairs-standing.png").exists()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for file, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings], (file, anchor)
