"""Nobody reads a second seat's cards, and nobody takes a seat unannounced."""

import json

import pytest
from builders import easy_deck

from turmbau.base.errors import IllegalMove
from turmbau.base.processes import AtOnce
from turmbau.host import messages
from turmbau.host.messages import Free, HandToBot, Hello, Move, Sit, Stand, StandBy, TakeBack
from turmbau.host.saving import Keeper, party_folder
from turmbau.host.screens.screens import screens_of
from turmbau.host.shared_game import SharedGame
from turmbau.presentation.choices import Choices, Wish


@pytest.fixture
def folder():
    with party_folder() as folder:
        yield folder


@pytest.fixture
def table(folder):
    """Ana at the host's window, Ben and Cleo, with their cards."""

    def begin(bots=0, **choices):
        party = folder.new_party(
            Wish(Choices(deck="own", own_deck=easy_deck(), filtered=False, **choices), bots), AtOnce()
        )
        guests = [party.open_window("en"), party.admit(Hello()), party.admit(Hello("de"))]
        for guest, name in zip(guests, ("Ana", "Ben", "Cleo"), strict=True):
            party.hear(guest, Sit(name))
        party.hear(guests[0], messages.Start())
        if party.choices.game == "bricks":
            party.hear(guests[0], Move({"do": "deal"}))
        return party, *guests

    return begin


def section(party, guest, name):
    return json.loads(screens_of(party)[guest].get(name, "null"))


def is_refused(party, guest, seat, **known):
    with pytest.raises(IllegalMove, match=r"cards of another seat|a seat already"):
        party.hear(guest, Sit("Spy", seat, **known))
    return party.seat_of(guest) is None


@pytest.mark.slow
@pytest.mark.parametrize("freed", [2, 3], ids=["a guest's", "a bot's"])
@pytest.mark.parametrize("way_out", ["stands", "is freed", "stands behind a bot"])
def test_whoever_has_seen_a_seats_cards_can_take_only_that_seat(table, way_out, freed):
    party, ana, ben, _ = table(bots=1)
    earlier_tab, key, cards = party.admit(Hello()), ben.key, section(party, ben, "cards")
    party.hear(ana, Free(freed))
    assert is_refused(party, earlier_tab, freed, stored_key=key)
    if way_out == "stands behind a bot":
        party.hear(ana, HandToBot(1))
    party.hear(ana, Free(1)) if way_out == "is freed" else party.hear(ben, Stand())
    later_tab = party.admit(Hello(seat_key=key))
    assert all(is_refused(party, each, freed) for each in (ben, later_tab))
    assert is_refused(party, earlier_tab, freed, stored_key=key)
    offered = [
        [seat["seat"] for seat in section(party, each, "lobby")["seats"] if seat["may_take"]]
        for each in (ben, earlier_tab)
    ]
    assert offered == [[1], [1, freed]]
    party.hear(later_tab, Sit("Ben", 1))
    assert section(party, later_tab, "cards") == cards and party.news[-1].line() == "Ben has their seat back."


def test_that_holds_for_the_hosts_window_and_after_a_restart(table, folder):
    party, ana, ben, _ = table()
    for guest, message in ((ana, Free(2)), (ana, Stand()), (ben, Stand())):
        party.hear(guest, message)
    assert is_refused(party, ana, 2)
    party.recorder.follow()
    Keeper(party, folder).write()
    again = folder.former_party(AtOnce())
    assert is_refused(again, again.open_window("en"), 2) and is_refused(again, again.admit(Hello(seat_key=ben.key)), 2)
    assert again.news == party.news


@pytest.mark.slow
def test_once_the_cards_have_been_shown_any_free_seat_can_be_taken(table):
    party, ana, ben, cleo = table()
    for guest in (ben, cleo):
        party.hear(guest, Stand())
    for command in ("give_up", "go_on", "go_on", "deal"):
        party.hear(ana, Move({"do": command}))
    party.hear(ben, Sit("Ben 2", 2))
    assert section(party, ben, "cards")["cards"]


def test_every_change_of_a_seats_holder_is_told_to_all_and_a_new_phone_gets_the_seat(table):
    party, ana, ben, cleo = table()
    watcher, new_phone, cards = party.admit(Hello()), party.admit(Hello()), section(party, ben, "cards")
    for guest, message in (
        (ana, HandToBot(1)),
        (ben, TakeBack()),
        (ana, Free(1)),
        (new_phone, Sit("Ben", 1)),
        (cleo, Stand()),
    ):
        party.hear(guest, message)
    told = [
        "A bot now plays for Ben.",
        "Ben has their seat back.",
        "The host has freed Ben’s seat.",
        "Someone has taken Ben’s seat, under the name Ben.",
        "Cleo has left their seat.",
    ]
    assert list(watcher.notices) == list(ben.notices) == list(ana.notices) == told and len(cleo.notices) == len(told)
    assert section(party, party.admit(Hello()), "lobby")["news"] == told
    assert section(party, new_phone, "cards") == cards and not section(party, ben, "cards")["cards"]


def test_wuerfelturm_has_no_secrets_so_seats_are_changed_freely_but_not_silently(table):
    party, _, ben, cleo = table(game="dice", edition="fr")
    for guest, message in ((ben, Stand()), (cleo, Stand()), (ben, Sit("Benno", 2)), (cleo, StandBy()), (cleo, Stand())):
        party.hear(guest, message)
    assert [news.what for news in party.news] == ["left", "left", "taken", "stands_by", "stood_down"]


@pytest.mark.parametrize("way_out", [None, Stand(), HandToBot(2)])
def test_the_blind_player_sees_the_table_by_no_way_of_watching(table, way_out):
    party, ana, ben, cleo = table(mode="challenge", challenge="10")
    if way_out:
        party.hear(cleo if way_out == Stand() else ana, way_out)
    for guest in (cleo, party.admit(Hello())):
        assert section(party, guest, "blind") is not None and section(party, guest, "looks") is None
        assert bool(section(party, guest, "cards")["cards"]) == (guest is cleo and not way_out)
    assert section(party, ben, "looks") and SharedGame(party, ana, party.game).view(None).table


def test_nor_does_the_window_show_it_while_it_is_the_blind_seat(table):
    party, ana, _, _ = table(mode="challenge", challenge="10")
    for message in (messages.End(), messages.Shift(), messages.Shift(), messages.Start(), Move({"do": "deal"})):
        party.hear(ana, message)
    shared = SharedGame(party, ana, party.game)
    assert shared.view(2).cards and not shared.view(None).cards and not shared.view(None).table
    party.hear(ana, Stand())
    assert not shared.view(None).table


def test_a_failed_simulation_takes_no_seat_from_its_new_holder(table):
    party, ana, _, _ = table()
    party.recorder.follow()
    party.hear(ana, Free(1))
    party.hear(late := party.admit(Hello()), Sit("Dora", 1))
    party.go_back_to_last_move()
    assert party.seat_of(late) == 1 and party.game.view(1).seats[1].name == "Dora"
