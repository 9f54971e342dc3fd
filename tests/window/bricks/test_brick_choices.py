import msgspec
import pytest
from PySide6.QtWidgets import QApplication, QFileDialog

from turmbau import load_deck
from turmbau.base.errors import InputError
from turmbau.bots.bricks.levels import LEVELS
from turmbau.cards.decks import Deck, save_deck
from turmbau.games.starting import make_setup
from turmbau.play.bricks import BrickSetup
from turmbau.play.core import Seat
from turmbau.presentation.choices import Choices


def boxes(screen):
    return {each.field.name: each.box for each in screen.fields.widgets}


def pick(box, text):
    box.setCurrentIndex(next(index for index in range(box.count()) if box.itemText(index).startswith(text)))
    box.activated.emit(box.currentIndex())


@pytest.fixture
def setup(person):
    person.click_button("TowerBrix")
    return person.window.brick_setup


def test_the_setup_shows_the_fields_that_apply_and_is_worked_by_keys(person, setup):
    assert list(boxes(setup)) == ["mode", "thumbs", "bot_level"]
    person.press("Tab", "Down")
    assert list(boxes(setup)) == ["mode", "deck", "thumbs", "bot_level"]
    person.press("Down")
    assert "bot_level" not in boxes(setup) and len(setup.take_setup().team) == 1
    person.press("Down", "Tab", "Down", "Tab", "Down", "Tab", "Down", "Tab", "Down", "Tab")
    assert QApplication.focusWidget() is setup.count
    chosen = setup.take_setup()
    assert (chosen.challenge, chosen.deck.name, chosen.automatic_thumbs) == (2, "pink", False)
    assert chosen.bot_level == "expert" and len(chosen.team) == 3


def test_an_own_deck_is_opened_from_the_list_of_decks(person, setup, tmp_path, monkeypatch):
    save_deck(Deck("mine", "green", load_deck("green").cards), file := tmp_path / "mine.json")
    pick(boxes(setup)["mode"], "Base game")
    for answer, shown in (("", "Green"), (str(file), "mine")):
        monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_, answer=answer: (answer, ""))
        pick(boxes(setup)["deck"], "Your own")
        assert boxes(setup)["deck"].currentText().startswith(shown)
    assert setup.take_setup().deck.name == "mine"


def test_a_new_bot_level_needs_only_its_entry(person, setup, monkeypatch):
    with pytest.raises((InputError, msgspec.ValidationError), match="novice"):
        msgspec.convert({"bot_level": "novice"}, Choices)
    monkeypatch.setitem(LEVELS, "novice", LEVELS["expert"]._replace(text="Novices"))
    setup.show_setup(BrickSetup())
    pick(boxes(setup)["bot_level"], "Novices")
    assert setup.take_setup().bot_level == make_setup("bricks", {"bot_level": "novice"}).bot_level == "novice"
    assert msgspec.convert({"bot_level": "novice"}, Choices).bot_level == "novice"


@pytest.mark.long
def test_the_mix_and_the_seat_for_extra_cards_are_picked_before_the_deal(person, setup):
    setup.show_setup(BrickSetup([Seat("Ada"), Seat("Ben")], "base", filtered=False, seed=1))
    person.click(setup.start_button)
    screen = person.window.brick_screen
    for name, key in (("twos", "3"), ("threes", "2")):
        boxes(screen)[name].setFocus()
        person.press(key)
    pick(boxes(screen)["extra_to"], "Ben")
    person.press("space")
    person.until(lambda: screen.view.stage == "build")
    assert [len(seat.backs) for seat in screen.view.seats] == [2, 3] and not boxes(screen)
    assert sorted(value for seat in screen.view.seats for value in seat.backs) == [2, 2, 2, 3, 3]
