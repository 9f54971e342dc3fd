import pytest
from PySide6.QtWidgets import QFileDialog, QMessageBox

from turmbau import load_deck
from turmbau.window.shell.deck_editor import DeckEditor, kept_draft


def open_editor(person):
    person.focus(person.window)
    person.click(person.window.start_screen.buttons["decks"])
    editor = next(each for each in person.window.findChildren(DeckEditor) if each.isVisible())
    person.focus(editor)
    return editor


def typed(editor):
    return [(each.number.text(), each.text.text()) for each in editor.rows]


@pytest.fixture
def editor(person):
    """With a card that cannot be read, and one that has only its number."""
    editor = open_editor(person)
    person.click(editor.rows[0].text)
    person.type("red is nice")
    person.press("Return", "7")
    return editor


def test_cards_that_cannot_be_saved_yet_outlast_a_crash_and_a_break(person, editor, tmp_path, monkeypatch):
    cards = [("", "red is nice"), ("7", ""), ("", "")]
    person.until(lambda: kept_draft() and len(kept_draft().cards) == 2)
    assert typed(DeckEditor(person.window)) == cards

    editor.name.setText("Ours\a")
    person.click(person.button("Go on later", editor))
    editor = open_editor(person)
    assert typed(editor) == cards and editor.name.text().startswith("Ours")

    editor.rows[0].text.clear()
    editor.rows[1].text.setText("No red brick touches the floor.")
    monkeypatch.setattr(QFileDialog, "exec", lambda dialog: True)
    monkeypatch.setattr(QFileDialog, "selectedFiles", lambda dialog: [str(tmp_path / "ours")])
    person.click(editor.save_button)
    assert [card.id for card in load_deck(tmp_path / "ours.json").cards] == ["7"] and not kept_draft()


def test_closing_discards_only_when_told_to(person, editor, monkeypatch):
    person.until(kept_draft)
    monkeypatch.setattr(QMessageBox, "question", lambda *_: QMessageBox.StandardButton.No)
    person.press("Escape")
    assert editor.isVisible() and kept_draft()
    monkeypatch.setattr(QMessageBox, "question", lambda *_: QMessageBox.StandardButton.Yes)
    person.press("Escape")
    assert typed(open_editor(person)) == [("", "")]
