"""No command replaces an input, another output or a read-only file, and each says so before any work."""

import os
import shutil
from importlib import import_module

import pytest
from builders import STORED

import turmbau
from turmbau import InputError, card, load_scene, save_scene
from turmbau.base import overwriting
from turmbau.base.overwriting import Use, require_safe_outputs
from turmbau.cli.main import app
from turmbau.play.sandbox import load_pinned, save_with_cards
from turmbau.scene import samples

OWN_STUDY = 'MEASURES = {"heads": "share"}\ndef trial(given, rng):\n    return {"heads": rng.random() < 0.5}\n'
WRITERS = [
    ("simulate gate.json -o", ".json"),
    ("simulate gate.json --trajectory", ".npz"),
    ("simulate gate.json --video", ".gif"),
    ("solve --card A4 -o", ".json"),
    ("solve --card A4 --plan", ".html"),
    ("whatif gate.json -o", ".png"),
    ("render gate.json -o", ".png"),
    ("export gate.json -o", ".glb"),
    ("trial done 1 -o", ".json"),
    ("demo -o", ".png"),
]
WORK = [
    "physics.simulation.simulate",
    "solver.solving.solve",
    "solver.hints.hint",
    "studies.what_if.whatif",
    "studies.running.make_plan",
    "studies.journal.Journal.numbered_trial",
    "cli.commands.render.save_picture",
    "cli.commands.export.save_model",
    "cli.commands.demo.check",
]


@pytest.fixture(scope="module")
def finished_study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("finished")
    (folder / "coin.py").write_text(OWN_STUDY)
    turmbau.study(folder / "coin.py", trials=2, output=folder / "done")
    return folder


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch, finished_study):
    shutil.copytree(finished_study, tmp_path, dirs_exist_ok=True)
    shutil.copy(STORED / "deck-2.json", tmp_path / "deck.json")
    save_scene(samples.gate(), tmp_path / "gate.json")
    (tmp_path / "set.json").write_text('{"friction": 0.6}')
    monkeypatch.chdir(tmp_path)


def run(line):
    app(line.split(), standalone_mode=False)


@pytest.fixture
def refused(tmp_path, monkeypatch):
    """Requires that the command is refused with these words, before any work and with every file as it was."""
    for module in ("render", "export", "demo"):  # or they would import the stand-ins, and keep them
        import_module(f"turmbau.cli.commands.{module}")
    for name in WORK:
        monkeypatch.setattr(f"turmbau.{name}", lambda *_, name=name, **__: pytest.fail(f"{name} was reached"))

    def contents():
        return {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")}

    def require(line, told):
        before = contents()
        with pytest.raises(InputError, match=told):
            run(line)
        assert contents() == before

    return require


@pytest.mark.slow
@pytest.mark.parametrize(("command", "suffix"), WRITERS)
def test_an_output_that_cannot_be_written_is_refused(refused, tmp_path, command, suffix):
    (tmp_path / f"folder{suffix}").mkdir()
    (tmp_path / f"loop{suffix}").symlink_to(f"loop{suffix}")
    (tmp_path / f"kept{suffix}").write_text("kept")
    (tmp_path / f"kept{suffix}").chmod(0o444)
    for name, cause in {
        "folder": "Is a directory",
        "loop": "symbolic links",
        f"loop{suffix}/inside": "symbolic links",
        "kept": "read-only",
        "missing/../kept": "read-only",
        "missing/new": "No such file",
        "gate.json/new": "Not a directory",
        "n" * 300: "too long",
    }.items():
        refused(f"{command} {name}{suffix}", f"cannot be written: .*{cause}")


@pytest.mark.parametrize("link", [os.symlink, os.link])
@pytest.mark.parametrize(("command", "suffix"), WRITERS[:-1])
def test_no_output_replaces_the_set_or_by_another_kind_the_scene(refused, command, suffix, link):
    link("set.json", f"other{suffix}")
    refused(f"{command} other{suffix} --set bounce=0 --set set.json", r"would replace the --set file \(set.json\)")
    if "gate.json" in command and suffix != ".json":
        link("gate.json", f"scene{suffix}")
        refused(f"{command} scene{suffix}", "would replace the scene")


def test_solve_keeps_its_deck_its_hint_and_both_outputs(refused, tmp_path):
    (tmp_path / "here").symlink_to(".")
    for spelling in ("deck.json", "./done/../deck.json", "here/deck.json", tmp_path / "deck.json"):
        refused(f"solve --card A4 --deck deck.json -o {spelling}", "-o would replace the --deck file")
    (tmp_path / "dangling.html").symlink_to("x.html")
    for spelling in ("x.html", "here/x.html", "dangling.html"):
        refused(f"solve --card A4 -o x.html --plan {spelling}", "--plan is also written as -o")
    shutil.copy("gate.json", "gate.html")
    refused("solve --card A4 --hint gate.html --plan gate.html", "--plan would replace the scene")
    refused("simulate gate.json -o x.npz --trajectory x.npz", "--trajectory is also written as -o")


def test_letter_case_counts_as_the_folder_counts_it(tmp_path, monkeypatch):
    both = [Use("-o", "Tür.html"), Use("--plan", "tu\u0308r.HTML")]
    if not (tmp_path / "GATE.JSON").exists():
        require_safe_outputs(both)
        monkeypatch.setattr(overwriting, "_ignores_case", lambda folder: True)
    with pytest.raises(InputError, match="is also written as"):
        require_safe_outputs(both)


@pytest.mark.parametrize("name", ["trials.sqlite", "study.json", "trials.csv", "report.html", "coin-heads.png"])
def test_a_studys_files_are_kept(refused, tmp_path, name):
    refused(f"trial done 1 -o done/{name}", "would replace a file of the study")
    (tmp_path / "done" / name).chmod(0o444)
    refused("study coin.py -o done", f"{name}: cannot be written: it is read-only")


def test_a_study_keeps_its_inputs(refused, tmp_path):
    for line, input in (("robustness", "gate"), ("deck --deck", "deck"), ("towers --set", "set")):
        shutil.copy(f"{input}.json", "study.json")
        refused(f"study {line} study.json -o .", "the study's output would replace its input")
    (tmp_path / "report.html").symlink_to("coin.py")
    for folder in (".", "missing/.."):
        refused(f"study coin.py -o {folder}", "would replace its own file")
    refused("study coin.py -o gate.json", "cannot be used as a folder")


def test_a_loop_of_links_is_no_input_and_no_folder(refused, tmp_path):
    for name in ("loop.json", "loop.py"):
        (tmp_path / name).symlink_to(name)
    for line in (
        "simulate loop.json -o new.json",
        "render gate.json --set loop.json -o new.png",
        "solve --card A4 --deck loop.json -o new.json",
        "study loop.py",
        "study coin.py -o loop.json",
        "study coin.py -o loop.json/inside",
        "trial loop.json 1 -o new.json",
    ):
        refused(line, r"loop\.\w+(/inside)?: .*symbolic links")


def test_a_scene_may_replace_the_one_it_came_from_and_keeps_its_cards(tmp_path):
    save_with_cards(samples.lean(72), [card("A5")], file := tmp_path / "falls.json")
    run("simulate falls.json -o ./falls.json")
    assert load_scene(file) == turmbau.simulate(samples.lean(72)).scene and load_pinned(file) == [card("A5")]


def test_harmless_outputs_are_written(tmp_path):
    for _ in range(2):
        run("trial done 1 -o done/first.json")
    assert not load_scene("done/first.json").pieces
    require_safe_outputs([Use("-o", os.devnull), Use("--plan", os.devnull)], [Use("--deck", os.devnull)])
    assert not list(tmp_path.rglob(".turmbau-*"))


def test_the_library_replaces_no_read_only_file_and_follows_no_loop(tmp_path):
    (tmp_path / "loop.json").symlink_to("loop.json")
    (tmp_path / "gate.json").chmod(0o444)
    for name, cause in (("gate.json", "read-only"), ("loop.json", "symbolic links")):
        with pytest.raises(InputError, match=cause):
            save_scene(samples.column(2), name)
    assert load_scene("gate.json") == samples.gate()
