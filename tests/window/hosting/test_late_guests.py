"""A game that was begun in the window alone takes guests."""

import shutil

import pytest
from builders import STORED
from visitor import Visitor

from turmbau.base.errors import SetupError
from turmbau.base.settings import user_file
from turmbau.games.autosave import game_autosave
from turmbau.games.saving import load_game
from turmbau.host import hosting as running_host
from turmbau.host import messages
from turmbau.host.saving import PartyFolder
from turmbau.play.bricks import BrickSetup
from turmbau.play.core import Seat
from turmbau.play.dice import DiceSeat, DiceSetup
from turmbau.window.hosting import hosting


@pytest.fixture
def join(person, monkeypatch):
    monkeypatch.setattr(hosting, "usual_address", lambda: "127.0.0.1")
    guests = []

    def visit(**hello):
        guests.append(Visitor(person.window.hosting.host.link, **hello))
        return guests[-1]

    yield visit
    for guest in guests:
        guest.leave()


def games_to_go_on_with():
    parties = [folder for folder in map(PartyFolder, user_file("").glob("hosted*")) if folder.party_file.exists()]
    return sorted(path for path in (game_autosave(), *(each.game_file for each in parties)) if path.exists())


def reads_while_peeking(person, key):
    person.xdotool("keydown", key)
    reads = person.reads
    person.xdotool("keyup", key)
    return reads


@pytest.mark.long
def test_a_guest_takes_a_seat_with_its_cards_and_the_game_is_only_ever_in_one_place(person, join):
    window = person.window
    screen, game = person.start_bricks(BrickSetup([Seat("Ada"), Seat("Bea"), Seat("Cem")], seed=1, filtered=False))
    person.click_at(screen, screen.view.supply[0].position_mm)
    person.click_at(screen, (0, 0, 0))
    person.until(lambda: screen.view.table.resting.pieces)
    tower, cards = screen.view.table.resting, [[card.text for card in game.view(seat).cards] for seat in range(3)]

    person.click_button("Invite guests")
    assert window.invite_screen.isVisible() and games_to_go_on_with() == [user_file("hosted/game.json")]
    assert load_game(user_file("hosted/game.json")).moves[-1].scene == tower
    link, watcher, bea = window.hosting.host.link, join(), join().sit("Bea", seat=1)
    assert [card["text"] for card in bea.until(lambda: bea.cards["cards"])] == cards[1]
    assert tower.pieces[0].id in watcher.poses and not watcher.cards["cards"]
    person.click_button("To the table")
    assert cards[1][0] not in reads_while_peeking(person, "2") and cards[2][0] in reads_while_peeking(person, "3")
    bea.put(screen.view.supply[0].id, 70, 0)
    person.until(lambda: len(screen.view.table.resting.pieces) == 2)
    person.click_at(screen, screen.view.supply[0].position_mm)
    person.click_at(screen, (-70, 0, 0))
    bea.until(lambda: len(bea.building["about"]) == 3)
    person.until(lambda: len(screen.view.table.resting.pieces) == 3)

    def stop_and_go_on(how):
        person.click_button("Stop hosting")
        person.answer("Stop hosting")
        assert games_to_go_on_with() == [user_file("hosted/game.json")]
        person.click_button("Go on with the last game")
        assert "Bea" in person.question.text() and not window.hosting.host
        person.answer(how)
        assert screen.isVisible() and len(screen.view.table.resting.pieces) == 3

    stop_and_go_on("Invite")
    assert window.hosting.host.link == link and screen.game.seats_here == [0, 2]
    assert [card["text"] for card in join(seat_key=bea.key).cards["cards"]] == cards[1]
    stop_and_go_on("Play all seats here")
    assert screen.game.seats_here == [0, 1, 2] and games_to_go_on_with() == [game_autosave()]


@pytest.mark.long
def test_a_resumed_game_takes_guests_beside_another_hosted_one_and_comes_back_without_them(person, join):
    window, screen = person.window, person.window.dice_screen
    shutil.copytree(STORED / "party-1", other := user_file("hosted"))
    window._current.start(DiceSetup([DiceSeat("Ada"), DiceSeat("Bea"), DiceSeat("Bot", True)], "fr", seed=1))
    person.until(lambda: screen.view.stage == "throw" and screen.view.turn < 2)
    person.press("ctrl+Home")
    window._current._autosave.recorder = None  # as in a new window
    person.click_button("Invite")
    person.answer("That game")
    assert games_to_go_on_with() == sorted([other / "game.json", user_file("hosted-2/game.json")])

    cem = join().sit("Cem", seat=2)
    person.click_button("To the table")
    turns = person.until(lambda: screen.view.seats[2].name == "Cem" and screen.view).turns
    person.press("space")
    cem.until(lambda: cem.dice["thrown"])
    cem.say("stand")
    person.until(lambda: 2 in screen.game.seats_here)
    events = screen.view.events
    person.click_button("Stop hosting")
    assert screen.isVisible() and not screen.game.has_guests and screen.view.turns >= turns
    assert screen.view.events[: len(events)] == events
    assert games_to_go_on_with() == sorted([other / "game.json", game_autosave()])
    assert (other / "game.json").read_bytes() == (STORED / "party-1/game.json").read_bytes()


def test_the_game_stays_in_the_window_if_it_cannot_be_stored_or_hosted(person, join, monkeypatch):
    def refuse(*arguments):
        raise SetupError("no port is free")

    window = person.window
    window._current.start(DiceSetup([DiceSeat("Ada"), DiceSeat("Bea")], seed=1))
    (in_the_way := user_file("hosted/game.json")).mkdir(parents=True)
    person.click_button("Invite guests")
    assert "not being saved" in person.question.text()
    person.answer("OK")
    in_the_way.rmdir()
    monkeypatch.setattr(running_host, "listen", refuse)
    person.click_button("Invite guests")
    assert "no port is free" in person.question.text()
    person.answer("OK")
    assert window.dice_screen.isVisible() and not window.hosting.host and games_to_go_on_with() == [game_autosave()]


@pytest.mark.long
def test_a_waiting_guest_keeps_the_link_and_the_window_then_shows_a_shared_sandbox(person, join):
    window = person.window
    person.click_button("Invite")
    link = window.hosting.host.link
    window._current.start(DiceSetup([DiceSeat("Ada"), DiceSeat("Bea")], seed=1))
    person.click_button("Invite guests")
    assert window.hosting.host.link == link
    bea = join().sit("Bea", seat=1)
    for message in (messages.End(midway=True), messages.Choose("game", "sandbox"), messages.Start()):
        window.hosting.say(message)
    bea.until(lambda: bea.lobby["game"] == "sandbox" and bea.lobby["playing"])
    bea.move("play", layers=6)
    person.until(lambda: "Bea is drawing a block" in person.reads)
    person.choose_language("de")
    assert window.shared_table.isVisible() and len(window.shared_table.view.table.scene.pieces) == 18


@pytest.mark.long
def test_a_window_that_is_left_with_the_blind_seat_sees_no_tower_and_quitting_loses_nothing(person, join):
    window = person.window
    screen, _ = person.start_bricks(
        BrickSetup([Seat("Ada"), Seat("Bea")], mode="challenge", challenge=10, filtered=False)
    )
    person.click_button("Invite guests")
    ada = join().sit("Ada", seat=0)
    ada.put("red-1", 0, 0)
    person.click_button("To the table")
    assert screen.view.table is None
    ada.say("stand")
    person.until(lambda: screen.view.table and screen.view.table.resting.pieces)
    window.hosting._release()  # as on quitting
    person.press("ctrl+Home")
    person.click_button("Go on with the last game")
    assert screen.isVisible() and not window.hosting.host and games_to_go_on_with() == [game_autosave()]
    assert [piece.id for piece in screen.view.table.resting.pieces] == ["red-1"]
