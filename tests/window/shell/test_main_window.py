import json
import math
import re

import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFileDialog, QLabel, QMessageBox, QWidget

from turmbau import Push, Scene, die, load_deck
from turmbau.base.processes import AtOnce
from turmbau.base.settings import load_settings
from turmbau.games.autosave import game_autosave
from turmbau.games.saving import Recorder, load_game, save_game
from turmbau.games.starting import start_game
from turmbau.physics.disturbances import Disturbances
from turmbau.play.bricks import BrickSetup
from turmbau.play.core import Seat
from turmbau.play.dice import DiceSeat, DiceSetup
from turmbau.scene import samples
from turmbau.window.shell.deck_editor import DeckEditor
from turmbau.window.shell.settings_dialog import SettingsDialog


@pytest.mark.long
def test_a_crash_loses_nothing(person, qt):
    screen, _ = person.start_bricks(BrickSetup([Seat("Ada"), Seat("Bot 1", bot=True)], seed=1))
    person.click(person.button("The bots wait"), QPointF(8, 8))
    person.press("n", "Up", "Return")
    person.until(lambda: not screen.game.pending and len(load_game(game_autosave()).moves) == 2)
    before = (screen.game.state.table.scene, screen.game.state.match)

    person.leave()
    person.__init__(qt)
    person.click(person.window.start_screen.buttons["resume"])
    game = person.window.brick_screen.game
    assert person.window.brick_screen.isVisible() and (game.state.table.scene, game.state.match) == before
    assert not person.window.brick_screen.cards.faces[0].picture.pixmap.isNull()

    person.window.replay(load_game(game_autosave()))
    person.press("space", "Right")
    assert person.window.replay_screen.told.text() == "2/2  Moved: yellow."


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
    assert load_settings().sizes.die_edge_mm == person.window.shared.sizes.die_edge_mm == 19

    person.window.dice_setup.count.setValue(2)
    person.window.dice_setup.started.emit()
    game = person.window.dice_screen.game
    assert (
        game.state.column[0].size_mm[0],
        game.state.table.scene.floor_friction,
        game.state.seats[0].steadiness.sway_mm,
    ) == (
        19,
        0.9,
        4.8,
    )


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


def test_a_bad_file_gets_a_dialog_and_the_open_game_is_untouched(person, tmp_path, monkeypatch):
    window, bad = person.window, tmp_path / "<b>.json"
    window.dice_setup.show_setup(DiceSetup([DiceSeat("Ada"), DiceSeat("Ben")], seed=1))
    window.dice_setup.started.emit()
    game, autosave = window.dice_screen.game, game_autosave().read_text()
    before = (game.state.match, game.state.table.scene, window.shared.sizes)
    record = json.loads(autosave)
    record["sizes"]["die_edge_mm"], record["game"]["turn"] = 30, 7
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(bad), ""))
    [open_game] = [action for action in window.findChildren(QAction) if action.text() == "&Open a game…"]
    for text, told in ((autosave[:200], "cut off"), (json.dumps(record), "turn does not fit")):
        bad.write_text(text)
        open_game.trigger()
        [dialog] = [each for each in window.findChildren(QMessageBox) if each.isVisible()]
        assert told in dialog.text() and dialog.textFormat() == Qt.TextFormat.PlainText
        dialog.close()
        assert (
            window.dice_screen.game is game
            and (game.state.match, game.state.table.scene, window.shared.sizes) == before
        )
        assert game_autosave().read_text() == autosave


def test_a_name_with_markup_stays_text_in_every_widget(person):
    window, name = person.window, "<b>=1+1"
    window.dice_setup.show_setup(DiceSetup([DiceSeat(name), DiceSeat("Ben")], seed=1))
    window.dice_setup.started.emit()
    window.brick_setup.show_setup(BrickSetup([Seat(name), Seat("Ben")]))
    window.brick_setup.started.emit()
    person.answer("Replace it")
    showing = [each for each in window.findChildren(QLabel) if name in each.text()]
    assert len(showing) >= 2 and {each.textFormat() for each in showing} == {Qt.TextFormat.PlainText}
    assert not [each for each in window.findChildren(QWidget) if name in each.toolTip()]


def test_the_sandbox_takes_50_cards_and_survives_a_piece_that_leaves_the_world(person):
    screen = person.open_sandbox()
    for card in load_deck("pink").cards[:51]:
        screen.card_panel.pin(card)
    assert len(screen.card_panel.cards) == 50 and "limit of 50" in screen.card_panel.refusal.text()
    far = Scene([die("d", (9.9999e6, 0, 8))], [Push(by="Ben", target="d", velocity_mm_s=(5000, 0, 0))])
    screen.show_scene(far)
    assert "10 km" in person.until(lambda: screen.findChild(QMessageBox)).text()
    assert screen.sandbox.scene == far.with_actions() and not screen.sandbox.busy


def make_steps_diverge(patch):
    patch.setattr(Disturbances, "gravity_during", lambda self, time_s, step_s: (math.nan, 0, -9810))


def test_a_diverged_step_puts_the_sandbox_back_with_one_dialog(person, monkeypatch):
    screen, gate = person.open_sandbox(), samples.gate()
    screen.show_scene(gate)
    make_steps_diverge(monkeypatch)
    screen.do(lambda: screen.sandbox.act(Push(by="Ben", target=gate.pieces[0].id, velocity_mm_s=(50, 0, 0))))
    person.until(lambda: screen.findChild(QMessageBox) and not screen.clock.running)
    [dialog] = screen.findChildren(QMessageBox)
    assert "diverged" in dialog.text() and screen.sandbox.scene == gate


@pytest.mark.long
def test_a_diverged_step_breaks_a_game_off_and_it_goes_on_from_the_last_move(person, monkeypatch):
    window = person.window
    window.dice_setup.show_setup(DiceSetup([DiceSeat("Ada"), DiceSeat("Ben")], seed=1))
    window.dice_setup.started.emit()
    before = (window.dice_screen.game.state.match, window.dice_screen.game.state.table.scene)
    with monkeypatch.context() as patch:
        make_steps_diverge(patch)
        person.press("space")
        dialog = person.until(lambda: window.findChild(QMessageBox))
    assert "broken off" in dialog.text() and "diverged" in dialog.text()
    dialog.close()
    person.focus(window)
    person.click(window.start_screen.buttons["resume"])
    game = window.dice_screen.game
    assert window.dice_screen.isVisible() and (game.state.match, game.state.table.scene) == before


@pytest.mark.long
def test_a_new_game_replaces_an_unfinished_one_only_if_the_player_says_so(person, qt):
    _, game = person.start_bricks(BrickSetup([Seat("Ada")], "solo", filtered=False, seed=1))
    kept = game_autosave().read_text()
    for restarted in (False, True):
        person.press("ctrl+Home")
        person.click_button("Würfelturm")
        person.click_button("Start the game")
        person.focus(person.until(lambda: person.question))
        person.press("space")
        person.until(lambda: not person.question)
        assert person.window.dice_setup.isVisible() and game_autosave().read_text() == kept
        if not restarted:
            person.leave()
            person.__init__(qt)
    person.focus(person.window)
    person.press("ctrl+Home")
    person.click(person.window.start_screen.buttons["learn_dice"])
    person.click_button("Leave the lesson")
    person.click_button("Go on with the last game")
    assert person.window.brick_screen.game.state.match == game.state.match

    person.window.dice_setup.started.emit()
    person.answer("Replace it")
    assert person.window.dice_screen.isVisible()


@pytest.mark.long
def test_a_new_language_shows_at_once_and_everything_goes_on_where_it_was(person):
    window, gate = person.window, samples.gate()
    window.sandbox_screen.show_scene(gate)
    _, game = person.start_bricks(BrickSetup([Seat("Ada")], "challenge", challenge=1, filtered=False, seed=1))
    person.press("n", "Up", "Return")
    person.until(lambda: "25.0 mm high" in person.reads and "Challenge 1: Tight spot" in person.reads)

    person.choose_language("de")
    assert "25,0 mm hoch" in person.reads and "Platzmangel" in person.reads and "brick" not in person.reads
    assert person.button("Rückgängig") and not person.button("Zurück")
    assert window.brick_screen.game is game and window.sandbox_screen.sandbox.scene == gate
    person.press("ctrl+z")
    assert not game.state.table.scene.pieces
    person.press("ctrl+Home")
    person.click_button("TowerBrix")
    assert person.button("Zurück") and window.brick_setup.rows[0].name.text() == "Ada"
    assert window.dice_setup.figures[0].locale().decimalPoint() == ","

    person.choose_language("en")
    assert person.button("Back") and load_settings().language == "en"


@pytest.mark.long
def test_a_dice_game_ends_with_its_standings(person):
    game = start_game(DiceSetup([DiceSeat("Ada", True), DiceSeat("Ben", True)], seed=1), AtOnce())
    game.advance()
    recorder = Recorder(game)
    recorder.follow()
    save_game(recorder.saved, game_autosave())
    person.window.go_to(person.window.start_screen)
    assert not person.button("Go on with the last game")

    person.window.start_screen.buttons["resume"].click()
    view = game.view(None)
    winner, loser = view.seats[view.winner], view.seats[1 - view.winner]
    standings = re.search(rf"1\. {winner.name}\n0\n(\d+)\n(\d+)\n2\. {loser.name}\n{loser.dice}\n", person.reads)
    assert f"{winner.name} wins!" in person.reads and int(standings[1]) >= 10 and int(standings[2]) <= view.collapses
    person.press("space", "space")
    person.click_button("Rematch")
    assert not person.question and [seat.name for seat in person.window.dice_screen.view.seats] == ["Ada", "Ben"]
