"""Runs the manual's examples. Those in Python with a prompt are doctests."""

import csv
import os
import re
import shlex
import subprocess
import sys
import time
from pathlib import Path
from types import ModuleType

import pytest

import turmbau
from turmbau.base.resources import asset
from turmbau.cards import challenges
from turmbau.cards.sentences import read_sentence
from turmbau.studies import catalogue

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


def commands(page):
    lines = (line for example in examples(page, "sh") for line in example.splitlines())
    return [shlex.split(line, comments=True)[1:] for line in lines if re.match(r"turmbau|python \w+\.py", line)]


def save_examples(page, folder):
    for name, text in re.findall(r"ave this as `(.*)`:\n\n```.*\n((?s:.*?))```", page.read_text("utf-8")):
        (folder / name).write_text(text, "utf-8")


def opens_a_window(arguments):
    return arguments[:1] in ([], ["open"], ["play"]) and "--headless" not in arguments


def show_window(arguments, folder, display):
    """Fails if the command ends before its window is up."""
    environment = os.environ | {"DISPLAY": display, "QT_QPA_PLATFORM": "xcb"}
    command = [sys.executable, "-m", "turmbau", *arguments]
    with subprocess.Popen(command, cwd=folder, env=environment, stderr=subprocess.PIPE, text=True) as window:
        try:
            search = ["xdotool", "search", "--onlyvisible", "--all", "--pid", str(window.pid), "--name", "turmbau"]
            deadline = time.monotonic() + 120
            while subprocess.run(search, env=environment, capture_output=True).returncode:
                assert time.monotonic() < deadline, arguments
                with pytest.raises(subprocess.TimeoutExpired):
                    window.wait(0.2)
        finally:
            window.kill()
        assert "Traceback" not in window.communicate(timeout=120)[1]


@pytest.mark.long
@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)], ids=lambda page: page.name)
def test_the_commands_work_in_order(page, turmbau_command, host_command, display, tmp_path):
    save_examples(page, tmp_path)
    for arguments in commands(page):
        if arguments[:1] == ["host"]:
            assert host_command(*arguments[1:])[1]["url"].startswith(("http://127.0.0.1:", "https://turm.example.org/"))
        elif len(arguments) == 1 and arguments[0].endswith(".py"):
            subprocess.run([sys.executable, *arguments], cwd=tmp_path, check=True)
        elif opens_a_window(arguments):
            show_window(arguments, tmp_path, display)
        else:
            done = turmbau_command(*arguments)
            assert done.returncode == 0, (arguments, done.stderr)


def test_the_example_files_work(tmp_path):
    save_examples(ROOT / "docs" / "research.md", tmp_path)
    save_examples(ROOT / "docs" / "box.md", tmp_path)
    assert turmbau.simulate(turmbau.load_scene(tmp_path / "tower.json")).fallen["d2"] == "Ada"
    assert turmbau.load_deck(tmp_path / "house.json").cards[0].sentence() == "No red brick touches a blue brick."


def table(name):
    return list(csv.DictReader(asset("grammar", name).read_text("utf-8").splitlines(), delimiter="\t"))


def test_the_example_cards_mean_the_same_in_both_languages():
    listed = [(row["English"], row["German"]) for row in table("examples.tsv")]
    shown = re.findall(r"`(.+)` \| `(.+)`", (ROOT / "docs" / "sentences.md").read_text("utf-8"))
    assert len(listed) > len(shown) > 10 and set(shown) <= set(listed)
    assert [english for english, german in listed if read_sentence(english) != read_sentence(german)] == []


@pytest.mark.parametrize("row", table("refused.tsv"), ids=lambda row: row["sentence"])
def test_each_refused_example_names_its_word(row):
    with pytest.raises(turmbau.InputError) as refusal:
        turmbau.card(row["sentence"])
    assert refusal.value.word == row["word at fault"]


@pytest.mark.long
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
