"""The hosting window is one more screen of a TowerBrix team."""

from contextlib import closing

from visitor import Visitor

from turmbau.play.bricks import BrickSetup
from turmbau.play.core import Seat
from turmbau.window.hosting import hosting


def test_the_window_shares_the_choice_of_cards_and_asks_before_it_undoes_a_guests_move(person, monkeypatch):
    monkeypatch.setattr(hosting, "usual_address", lambda: "127.0.0.1")
    window, screen = person.window, person.window.brick_screen
    window.hosting.begin(BrickSetup([Seat("Ada")], "base", filtered=False, seed=1))
    person.click(window.invite_screen.name)
    person.type("Ada")
    person.press("Return")
    ben = Visitor(window.hosting.host.link).sit("Ben")
    with closing(ben.socket):
        person.click_button("Start the game")
        ben.until(lambda: ben.status)
        ben.say("choose", field="twos", value="4")
        person.until(lambda: screen.isVisible() and screen.fields.widgets[0].box.currentText() == "4")
        screen.fields.widgets[1].box.setFocus()
        person.press("3")
        ben.until(lambda: "Total value: 17" in ben.status["advice"])
        ben.press("Deal")
        ben.until(lambda: ben.building["bricks"])
        ben.put("red-1", 0, 0)
        person.until(lambda: screen.view.table.resting.pieces)

        person.click_button("Clear")
        assert "built by Ben" in person.until(lambda: person.question).text()
        person.answer("Cancel")
        person.press("ctrl+z")
        assert "made by Ben" in person.until(lambda: person.question).text()
        person.answer("Undo")
        ben.until(lambda: ben.notices == ["Ada undid a move by Ben."] and not ben.building["placed"])
        ben.press("Redo")
        person.until(lambda: "Ben redid a move." in person.reads)
