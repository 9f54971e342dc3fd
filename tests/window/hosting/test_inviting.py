import shutil

import psutil
import pytest
from builders import STORED
from msgspec.structs import replace
from visitor import Visitor

from turmbau.base.processes import AtOnce
from turmbau.base.settings import Settings, user_file
from turmbau.base.sizes import ASSUMED
from turmbau.games.autosave import game_autosave
from turmbau.games.saving import Recorder, load_game
from turmbau.games.starting import start_game
from turmbau.physics import engines
from turmbau.play.bricks import BrickSetup
from turmbau.play.core import Seat
from turmbau.window.hosting import hosting


def listening():
    return {each.laddr.ip for each in psutil.Process().net_connections() if each.status == psutil.CONN_LISTEN}


@pytest.fixture
def invite(person, monkeypatch):
    """Keeps the window on loopback, and lets guests join a seeded game."""
    monkeypatch.setattr(hosting, "usual_address", lambda: "127.0.0.1")
    guests = []

    def join(name, **hello):
        party = person.window.hosting.host.party
        party.choices = replace(party.choices, seed=1)
        guests.append(guest := Visitor(person.window.invite_screen.link.text(), **hello))
        return guest.sit(name) if name else guest

    yield join
    for guest in guests:
        guest.leave()


def sit_down(person, name):
    person.click(person.window.invite_screen.name)
    person.type(name)
    person.press("Return")


@pytest.mark.long
def test_the_big_screen_shows_the_guests_building_and_none_of_their_cards(person, invite):
    window, before = person.window, listening()
    person.click_button("Invite")
    assert listening() - before <= {"127.0.0.1"} and window.invite_screen.link.text().startswith("http://127.0.0.1:")
    ana, ben = invite("<b>Ana</b>"), invite("Ben")
    person.until(lambda: "Ben" in person.reads and "<b>Ana</b>" in person.reads)
    person.click_button("Start the game")
    ana.press("Deal")
    ana.until(lambda: ana.building["bricks"])
    ana.put("red-1", 0, 0)
    ben.take("blue-1")
    ben.aim(0, 0)
    screen = window.brick_screen
    person.until(screen.isVisible)
    person.until(lambda: any(hand.seat == 1 and 37 < hand.held.position_mm[2] < 38 for hand in screen.view.hands))
    person.press("1", "n")
    assert not any(card["text"] in person.reads for guest in (ana, ben) for card in guest.cards["cards"])
    ben.leave()
    person.until(lambda: "Away: Ben" in person.reads or "waiting for Ben" in person.reads)

    link = window.invite_screen.link.text()
    person.choose_language("de")
    person.click_button("Einladung beenden")
    person.answer("Einladung beenden")
    assert listening() == before and window.start_screen.isVisible()
    person.click_button("Einladen")
    assert window.invite_screen.link.text() == link
    assert invite(None, seat_key=ana.key).cards == ana.cards


def test_the_window_hosts_with_the_settings_set_and_shows_who_changes_seats(person, invite):
    window = person.window
    window._use(Settings(sizes=replace(ASSUMED, die_edge_mm=12)))
    person.click_button("Invite")
    party = window.hosting.host.party
    assert party.choices.sizes.die_edge_mm == 12
    window._use(Settings(sizes=replace(ASSUMED, die_edge_mm=20)))
    _, ben = invite("Ana"), invite("Ben")
    person.click_button("Start the game")
    ben.say("stand")
    person.until(lambda: "Ben has left their seat." in person.reads)
    assert party.game.view(None).sizes.die_edge_mm == 20


@pytest.mark.long
def test_the_window_asks_before_a_game_goes_on_without_its_engine(person, invite, monkeypatch):
    monkeypatch.setattr(engines, "installed_engines", lambda: ("pybullet",))
    window = person.window
    shutil.copytree(STORED / "party-1", user_file("hosted"))
    shutil.copy(STORED / "dice-game-2.json", game_autosave())
    for choice, has_begun in (("resume", window.dice_screen.isVisible), ("invite", lambda: window.hosting.host)):
        person.press("ctrl+Home")
        window.start_screen.buttons[choice].click()
        if choice == "invite":
            person.click(person.button("Another game", person.question))
        assert "played on mujoco, which is not installed" in person.question.text() and not has_begun()
        person.answer("Go on")
        assert has_begun()
    window.replay(load_game(STORED / "dice-game-2.json"))
    assert "played on mujoco" in person.question.text()


def test_the_windows_own_failed_autosave_is_told_retried_and_not_lost_by_closing(person):
    window = person.window
    game_autosave().mkdir(parents=True)
    window._current._play(Recorder(start_game(BrickSetup([Seat("Ada")], "solo"), AtOnce())))
    assert "autosave has failed" in person.until(lambda: person.question).text()
    person.answer("OK")
    assert not window.close() and "lose its latest moves" in person.question.text()
    person.answer("Cancel")
    game_autosave().rmdir()
    person.until(game_autosave().is_file)


@pytest.mark.long
def test_the_window_keeps_a_seat_through_a_challenge_and_starts_the_rematch(person, invite):
    window, screen = person.window, person.window.brick_screen
    person.click(window.start_screen.buttons["bricks"])
    window.brick_setup.show_setup(BrickSetup([Seat("Ada")], mode="challenge", challenge=5))
    person.click_button("Invite…")
    sit_down(person, "Ada")
    ben = invite("Ben")
    person.click_button("Start the game")
    person.press("space")
    ben.until(lambda: ben.building and ben.building["bricks"])
    person.until(lambda: screen.view.stage == "build")
    own = window.hosting.game.view(0).cards
    assert own and not any(card.text in person.reads for card in own)
    person.xdotool("keydown", "1")
    person.until(lambda: own[0].text in person.reads)
    person.xdotool("keyup", "1")
    assert not any(card["text"] in person.reads for card in ben.cards["cards"])

    person.click_at(screen, screen.view.supply[0].position_mm)
    held = person.until(lambda: screen.view.hands and screen.view.hands[0].held).id
    person.point_at(screen.viewport, screen.viewport.pixel_of((50, 0, 0)))
    person.until(lambda: ben.until(lambda: ben.poses)[held][:2] == pytest.approx([50, 0], abs=3))
    person.click_at(screen, (50, 0, 0))
    ben.until(lambda: held in ben.building["about"])

    ben.press("Give up")
    ben.until(lambda: ben.offers.get("Go on", {}).get("usual"))
    ben.press("Go on")
    ben.press("See the result")
    person.until(window.result_screen.isVisible)
    person.click_button("Rematch")
    ben.until(lambda: "Deal" in ben.offers)
    person.until(screen.isVisible)


@pytest.mark.long
def test_the_window_changes_to_wuerfelturm_throws_and_sees_a_guests_push(person, invite):
    window, screen = person.window, person.window.dice_screen
    person.click_button("Invite")
    sit_down(person, "Ada")
    ben = invite("Ben")
    person.press("ctrl+Home")
    person.click(window.start_screen.buttons["dice"])
    person.click_button("Invite…")
    ben.until(lambda: ben.lobby["title"] == "Würfelturm")
    invite(None)  # seeds the new choices
    person.click_button("Start the game")
    person.until(lambda: screen.isVisible() and screen.view.stage == "throw")
    person.press("space") if screen.view.turn == 0 else ben.move("throw")
    person.until(lambda: screen.view.thrown and screen.view.stage in ("throw", "stack"))
    ben.move("push", strength=1)
    person.until(lambda: screen.view.fall)
    person.until(lambda: "Ben pushed the tower" in person.reads)
    ben.press("Go on")
    person.until(lambda: not screen.view.fall and not screen.showing)
