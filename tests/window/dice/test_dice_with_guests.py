import pytest
from visitor import Visitor

from turmbau.presentation.choices import Choices
from turmbau.window.hosting import hosting


@pytest.mark.long
def test_a_guest_who_goes_on_does_not_end_the_windows_replay(person, monkeypatch):
    monkeypatch.setattr(hosting, "usual_address", lambda: "127.0.0.1")
    window, screen = person.window, person.window.dice_screen
    person.click_button("Invite")
    window.hosting.host.party.choices = Choices(game="dice", edition="en", seed=1)
    ana, ben = (Visitor(window.invite_screen.link.text()).sit(name) for name in ("Ana", "Ben"))
    person.click_button("Start the game")
    window.resize(1, 1)
    ben.move("push", die=ben.until(lambda: ben.dice)["tower"][-1])
    person.until(lambda: "Ben takes 9 dice: in the English edition" in person.reads)
    advice = screen.turn.advice
    assert advice.heightForWidth(advice.width()) <= advice.height()

    person.press("space")
    replay = person.until(lambda: screen.showing)
    ana.press("Go on")
    person.until(lambda: not screen.view.fall and person.button("Back to the table (Esc)"))
    assert screen.showing is replay
    person.press("Escape")
    assert screen.showing is None and "in the English edition" in person.reads
    for guest in (ana, ben):
        guest.leave()
