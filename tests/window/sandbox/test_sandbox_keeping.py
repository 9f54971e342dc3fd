import pytest
from builders import STORED
from PySide6.QtWidgets import QFileDialog, QMenu, QMessageBox

from turmbau import card, load_scene
from turmbau.base.language import speaking
from turmbau.games.autosave import Autosave
from turmbau.play.building import Stow, Take, Undo
from turmbau.scene import samples
from turmbau.window.sandbox.screen import SandboxScreen

CARDS = [card("A5"), card("At least 1 red brick touches the floor.")]
ANSWERS = QMessageBox.StandardButton


@pytest.fixture
def screen(person, tmp_path, monkeypatch):
    """With two cards and an unsaved build. Its file dialogs choose mine.json."""
    monkeypatch.setattr(QFileDialog, "exec", lambda dialog: True)
    monkeypatch.setattr(QFileDialog, "selectedFiles", lambda dialog: [str(tmp_path / "mine.json")])
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(tmp_path / "mine.json"), ""))
    screen = person.open_sandbox()
    screen.show_scene(samples.gate())
    for command in (Take("yellow-1"), Stow()):
        screen.sandbox.submit(command)
    screen.sandbox.finish()
    for each in CARDS:
        screen.card_panel.pin(each)
    return screen


def test_pinned_cards_are_saved_and_come_back(person, screen, tmp_path, monkeypatch):
    monkeypatch.setattr(QMessageBox, "question", lambda *_: ANSWERS.Discard)
    screen.keep(Autosave())
    recovered = SandboxScreen(person.window.shared)
    recovered.setParent(person.window)
    recovered.recover()
    assert (
        recovered.card_panel.cards == CARDS
        and recovered.sandbox.scene == screen.sandbox.scene
        and recovered.sandbox.unsaved
    )

    person.press("ctrl+s")
    assert "*" not in person.window.windowTitle() and load_scene(tmp_path / "mine.json") == screen.sandbox.scene
    screen.card_panel.pinned.widgets[0].unpin_button.click()
    assert "mine.json *" in person.window.windowTitle()
    person.press("ctrl+o")
    assert screen.card_panel.cards == CARDS and not screen.sandbox.unsaved

    unreadable = tmp_path / "newer.json"
    unreadable.write_bytes((STORED / "scene-2.json").read_bytes().replace(b"A5", b"A999"))
    screen.show_scene(load_scene(unreadable), unreadable)
    assert "there is no card 'A999'" in screen.findChild(QMessageBox).text()
    assert len(screen.sandbox.scene.pieces) == 1 and screen.document.file is None


def test_an_unsaved_build_is_not_replaced_unasked(person, screen, tmp_path, monkeypatch):
    built, defaults = screen.sandbox.scene, []
    (tmp_path / "mine.json").write_bytes((STORED / "scene-2.json").read_bytes())
    monkeypatch.setattr(QMessageBox, "question", lambda *asked: defaults.append(asked[-1]) or ANSWERS.Cancel)
    person.press("ctrl+n", "ctrl+o")
    menus = person.window.menuBar().findChildren(QMenu)
    next(action for menu in menus for action in menu.actions() if action.text() == "Gate on paper").trigger()
    assert defaults == [ANSWERS.Save] * 3 and screen.sandbox.scene == built

    monkeypatch.setattr(QMessageBox, "question", lambda *_: ANSWERS.Save)
    person.press("ctrl+n")
    assert not screen.sandbox.scene.pieces and load_scene(tmp_path / "mine.json") == built


def test_a_new_screen_takes_everything_over_in_its_own_language(person, screen):
    screen.tools.players.setEditText("Ada")
    person.press("ctrl+s", "ctrl+Left")
    with speaking("de"):
        german = SandboxScreen(person.window.shared)
        german.setParent(person.window)
        german.take_over(screen)
        assert german.shape.text().startswith("50,0 mm")
        assert "den Boden" in german.card_panel.pinned.widgets[1].why.text()
        assert (
            german.card_panel.cards == CARDS and german.document.file.name == "mine.json" and not german.sandbox.unsaved
        )
        assert (german.viewport.camera, german.tools.player) == (screen.viewport.camera, "Ada")
        german.do(lambda: german.sandbox.submit(Undo()))
        assert german.sandbox.scene == samples.gate()
