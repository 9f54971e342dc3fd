from types import SimpleNamespace

from PySide6.QtWidgets import QAbstractButton

from turmbau.host.messages import Hello, Sit
from turmbau.window.hosting import hosting, invite_screen


def test_a_double_click_removes_one_guest_and_the_host_corrects_their_name(person, monkeypatch):
    monkeypatch.setattr(hosting, "usual_address", lambda: "127.0.0.1")
    person.click_button("Invite")
    party, screen = person.window.hosting.host.party, person.window.invite_screen
    with party.lock:
        for name in ("Ben", "Cleo"):
            party.hear(party.admit(Hello()), Sit(name))
    person.until(lambda: "Cleo" in person.reads)
    monkeypatch.setattr(invite_screen, "time", SimpleNamespace(monotonic=lambda: 10))
    remove = next(each for each in screen.findChildren(QAbstractButton) if each.text() == "Remove")
    remove.click()
    remove.click()
    for name, text in (("Anna", "Sit down"), ("Ana", "Change my name")):
        screen.name.setText(name)
        person.click_button(text)
    assert [place.name for place in party.seating.places] == ["Cleo", "Ana"]
