import pytest
from PySide6.QtWidgets import QFileDialog

from turmbau import load_deck
from turmbau.play.brick_game import Stage
from turmbau.play.saving import load_game
from turmbau.settings import load_settings
from turmbau.sizes import sizes, use_sizes
from turmbau.window.deck_editor import DeckEditor
from turmbau.window.keeping import game_autosave
from turmbau.window.settings_dialog import SettingsDialog


@pytest.fixture(autouse=True)
def assumed_sizes_again():
    yield
    use_sizes(None)


def test_a_newcomer_is_guided_and_a_crash_loses_nothing(person, qt):
    screen = person.window.brick_screen
    person.click(person.window.start_screen.buttons["tour"])
    person.press("space")
    person.until(lambda: screen.game.stage is Stage.BUILD)
    person.click(screen.team.bots_wait)
    assert "secret card" in screen.view.banner.text() and load_settings().guide_seen
    person.press("1")
    assert "Click a brick" in screen.view.banner.text()
    person.press("n", "Up", "Return")
    person.until(lambda: not screen.game.pending and len(load_game(game_autosave()).moves) == 2)
    before = (screen.game.round.table.scene, screen.game.match)

    person.leave()
    person.__init__(qt)
    person.click(person.window.start_screen.buttons["resume"])
    game = person.window.brick_screen.game
    assert person.window.brick_screen.isVisible() and (game.round.table.scene, game.match) == before

    person.window.replay(load_game(game_autosave()))
    person.press("space", "Right")
    assert person.window.replay_screen.told.text() == "2/2  Moved: yellow-1."


def test_settings_are_kept_and_ones_own_sizes_are_used(person):
    person.click(person.window.start_screen.buttons["settings"])
    dialog = person.window.findChild(SettingsDialog)
    dialog.hand.setEditText("wobbly")
    dialog.save_button.click()
    assert "unknown hand" in dialog.refusal.text()
    dialog.hand.setEditText("shaky")
    dialog.sizes["die_edge_mm"].setValue(19)
    dialog.surface.setCurrentIndex(2)
    dialog.save_button.click()
    assert load_settings().sizes.die_edge_mm == sizes().die_edge_mm == 19

    person.window.dice_setup.count.setValue(2)
    person.window.dice_setup.started.emit()
    game = person.window.dice_screen.game
    assert (game.column[0].size_mm[0], game.table.scene.floor_friction, game.seats[0].hand.sway_mm) == (19, 0.9, 4.8)


def test_the_deck_editor_shows_mistakes_as_they_are_typed(person, tmp_path, monkeypatch):
    monkeypatch.setattr(QFileDialog, "exec", lambda dialog: True)
    monkeypatch.setattr(QFileDialog, "selectedFiles", lambda dialog: [str(tmp_path / "mine.json")])
    person.click(person.window.start_screen.buttons["decks"])
    editor = person.window.findChild(DeckEditor)
    person.focus(editor)
    first = editor.rows[0]
    person.click(first.text)
    person.type("no red tuches the floor")
    assert "tuches" in first.reading.text() and len(editor.rows) == 2
    first.text.setText("no red touches the floor")
    assert first.reading.text() == "✓ No red brick touches the floor."
    person.click(editor.save_button)
    assert "id must not be empty" in editor.status.text() and not (tmp_path / "mine.json").exists()
    first.number.setText("A7")
    person.click(editor.save_button)
    assert [(card.id, card.value) for card in load_deck(tmp_path / "mine.json").cards] == [("A7", 2)]
