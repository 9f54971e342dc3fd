"""A save writes what is seen into the build's own file, and changes nothing."""

from concurrent.futures import Future

import pytest
from filming import film_in, verdict_of
from PySide6.QtCore import QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFileDialog, QMessageBox

from turmbau import Remove, Shake, card, load_scene, save_scene, solve
from turmbau.games.autosave import sandbox_autosave
from turmbau.play.building import Stow, Take
from turmbau.play.sandbox import load_pinned, save_with_cards
from turmbau.scene import samples

A, B = (samples.gate(), [card("A5")]), (samples.column(3), [card("A21")])


class Dialogs:
    """Stands in for the file dialogs, which choose the file `name`, or are cancelled if it is None."""

    def __init__(self, folder, monkeypatch):
        self.name, self.asked, self.meanwhile = None, 0, lambda: None
        monkeypatch.setattr(QFileDialog, "exec", lambda dialog: self.ask())
        monkeypatch.setattr(QFileDialog, "selectedFiles", lambda dialog: [str(folder / self.name)])
        monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(folder / self.name), ""))

    def ask(self):
        self.asked += 1
        self.meanwhile()
        return self.name is not None


@pytest.fixture
def dialogs(tmp_path, monkeypatch):
    return Dialogs(tmp_path, monkeypatch)


@pytest.fixture
def screen(person, tmp_path, monkeypatch):
    """With a.json open, and b.json beside it."""
    monkeypatch.setattr(QMessageBox, "question", lambda *_: QMessageBox.StandardButton.Discard)
    save_with_cards(*A, tmp_path / "a.json")
    save_with_cards(*B, tmp_path / "b.json")
    screen = person.open_sandbox()
    screen.show_scene(A[0], tmp_path / "a.json")
    return screen


def stored(file):
    return load_scene(file), load_pinned(file)


def shown(person):
    screen = person.window.sandbox_screen
    return (screen.sandbox.scene, screen.card_panel.cards), person.window.windowTitle().split(" – ")[0]


def choose(person, text):
    next(each for each in person.window.findChildren(QAction) if each.text() == text).trigger()


def solved(cards):
    (future := Future()).set_result(solve(cards, seconds=100))
    return future


def test_undo_and_redo_take_the_file_and_the_cards_along(person, screen, dialogs, tmp_path):
    dialogs.name = "b.json"
    person.press("ctrl+o")
    person.choose_language("de")
    person.press("ctrl+z", "ctrl+s")
    assert shown(person) == (A, "a.json")
    person.press("ctrl+shift+z", "ctrl+s")
    assert shown(person) == (B, "b.json")
    assert (stored(tmp_path / "a.json"), stored(tmp_path / "b.json"), dialogs.asked) == (A, B, 0)


@pytest.mark.long
@pytest.mark.parametrize("way", ["&Clear the table", "Gate on paper", "solver", "recovery"])
def test_a_build_from_elsewhere_has_its_own_file(person, screen, dialogs, tmp_path, way):
    if way == "solver":
        screen.solving.search = solved(A[1])
        screen.refresh()
    elif way == "recovery":
        save_with_cards(*B, sandbox_autosave())
        screen.recover()
    else:
        choose(person, way)
    dialogs.name, (other, _) = "other.json", shown(person)
    other = (other[0], list(other[1]))
    person.press("ctrl+s", "ctrl+z")
    assert shown(person) == (A, "a.json")
    person.press("ctrl+s", "ctrl+shift+z", "ctrl+s")
    assert (stored(tmp_path / "a.json"), stored(tmp_path / "other.json"), dialogs.asked) == (A, other, 1)


def test_a_file_that_another_build_or_program_has_written_is_not_replaced_unasked(person, screen, dialogs, tmp_path):
    screen.show_scene(B[0])
    dialogs.name = "a.json"
    person.press("ctrl+s")
    dialogs.name = None
    person.press("ctrl+z", "ctrl+s")
    assert shown(person) == (A, "Sandbox *") and load_scene(tmp_path / "a.json") == B[0]

    screen.show_scene(B[0], tmp_path / "b.json")
    save_scene(samples.column(2), tmp_path / "b.json")
    person.press("ctrl+s")
    assert load_scene(tmp_path / "b.json") == samples.column(2) and dialogs.asked == 3


def test_a_card_that_is_stored_nowhere_survives_an_undo(person, screen, tmp_path):
    screen.show_scene(B[0], tmp_path / "b.json")
    screen.card_panel.pin(card("A30"))
    person.press("ctrl+z")
    assert shown(person) == ((A[0], [*A[1], card("A30")]), "a.json *")


def test_a_paused_scene_is_saved_as_it_is_seen(person, screen, dialogs, tmp_path):
    falling = samples.staircase(5, 1.3).with_actions(Shake(by="Ben", at_s=0.5, amplitude_mm=9, hz=3, seconds=1))
    person.press("space")
    screen.show_scene(falling)
    box = screen.sandbox
    assert not screen.sandbox.unsaved
    for dialogs.name in (None, "seen.json"):
        person.press("ctrl+shift+s")
        assert box.snapshot() == falling and screen.tools.speed == 0
    assert load_scene(tmp_path / "seen.json") == falling and not screen.sandbox.unsaved

    person.press("period")
    lifted, a_tick_later = falling.pieces[-1].id, box.scene
    screen.do(lambda: box.submit(Take(lifted)))
    table, hand = box.scene, box.hand
    dialogs.name = "model.xml"
    person.press("ctrl+s")
    choose(person, "Export a &model…")
    assert (box.scene, box.hand) == (table, hand) and not screen.sandbox.unsaved
    for file in (tmp_path / "seen.json", sandbox_autosave()):
        assert load_scene(file).pieces[:-1] == table.pieces and load_scene(file).pieces[-1].id == lifted
    assert f'"{lifted}"' in (tmp_path / "model.xml").read_text()
    person.press("ctrl+z")
    assert box.scene == a_tick_later


def test_the_table_and_its_last_collapse_are_exported_as_web_pages(person, screen, dialogs, tmp_path):
    screen.show_scene(samples.column(3))
    dialogs.name = "table"
    choose(person, "Export a web &page…")
    assert len(film_in(tmp_path / "table.html")["pieces"]) == 3
    screen.do(lambda: (screen.sandbox.act(Remove(by="Ben", target="d2")), screen.sandbox.finish()))
    person.until(lambda: screen.blaming.latest)
    dialogs.name = "fall"
    choose(person, "Export the collapse as a &web page…")
    assert verdict_of(film_in(tmp_path / "fall.html")) == ["Ben took die 2 away: die 3 fell"]


def test_nothing_happens_behind_a_dialog(person, screen, dialogs, tmp_path):
    screen.show_scene(samples.gate().with_actions(Shake(by="Ben", amplitude_mm=1, hz=1, seconds=60)))
    seen, screen.solving.search = screen.sandbox.snapshot(), solved(A[1])
    dialogs.name, dialogs.meanwhile = "seen.json", lambda: (screen.refresh(), person.pause(0.1))
    choose(person, "Save &as…")
    assert load_scene(tmp_path / "seen.json") == seen
    assert len(screen.sandbox.scene.pieces) == 8 and screen.document.file is None


def test_closing_asks_about_the_build_that_the_solver_has_replaced(person, screen, tmp_path, monkeypatch):
    screen.sandbox.submit(Take("yellow-1"))
    screen.sandbox.submit(Stow())
    own, tower = screen.sandbox.finish(), solved(A[1])
    for _ in range(2):
        screen.solving.search = tower
        screen.refresh()
    answers = [QMessageBox.StandardButton.Discard, QMessageBox.StandardButton.Save]
    monkeypatch.setattr(QMessageBox, "question", lambda *_: answers.pop(0))
    assert person.window.close() and not answers and stored(tmp_path / "a.json") == (own, A[1])


def test_a_read_only_file_is_kept_and_the_build_stays_unsaved(person, screen, tmp_path):
    (tmp_path / "a.json").chmod(0o444)
    screen.card_panel.pin(card("A30"))
    person.press("ctrl+s")
    assert "it is read-only" in person.question.text() and screen.sandbox.unsaved and stored(tmp_path / "a.json") == A


@pytest.mark.parametrize(("answer", "kept"), [("No", B), ("Yes", A)])
def test_a_name_that_gets_its_suffix_replaces_no_file_unasked(person, screen, dialogs, tmp_path, answer, kept):
    dialogs.name = "b"
    QTimer.singleShot(0, lambda: person.question.button(getattr(QMessageBox.StandardButton, answer)).click())
    choose(person, "Save &as…")
    assert stored(tmp_path / "b.json") == kept and not (tmp_path / "b").exists()


def test_a_clock_that_is_behind_does_not_catch_up_behind_a_dialog(person, screen, monkeypatch):
    steps = []
    monkeypatch.setattr(screen.sandbox, "step", lambda: steps.append(1))
    screen.clock.wake()
    screen.clock._owed_s = 0.1  # as on a machine that cannot keep up
    with screen.standing_still():
        person.until(lambda: not screen.clock.running)
        assert not steps
