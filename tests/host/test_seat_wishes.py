"""A wish about a seat hits whom it meant, and whoever loses something by it is told."""

from dataclasses import replace

import pytest
from evening import Evening

from turmbau.base.errors import IllegalMove, InputError
from turmbau.base.processes import AtOnce
from turmbau.games.saving import Recorder
from turmbau.games.starting import start_game
from turmbau.host.messages import End, Free, HandToBot, Move, Noted, Rename, Sit, Stand, StandBy, Start
from turmbau.host.saving import Keeper, PartyFolder
from turmbau.play.core import Seat
from turmbau.play.dice import BYSTANDER
from turmbau.presentation.choices import Choices


def restarted(party, folder):
    if party.recorder:
        party.recorder.follow()
    Keeper(party, PartyFolder(folder)).write()
    return PartyFolder(folder).former_party(AtOnce())


def test_a_late_or_double_removal_hits_nobody_else():
    evening = Evening(hosted=True, names=("Ana", "Ben", "Cleo", "Dora"))
    ana = evening.guests[0]
    remove_ben, remove_cleo = (evening.offers(ana, seat)["Remove"].send for seat in (1, 2))
    for wish in (remove_ben, remove_ben, remove_cleo):
        evening.hear(ana, wish)
    evening.hear(evening.come(), Sit("Ben"))
    evening.hear(ana, remove_ben)
    assert evening.names == ["Ana", "Dora", "Ben"]


def test_nor_the_next_guest_in_that_seat_even_under_the_same_name():
    evening = Evening(hosted=True)
    ana = evening.guests[0]
    evening.hear(ana, Start())
    offers = evening.offers(ana, 1)
    evening.hear(ana, offers["Free the seat"].send)
    evening.hear(successor := evening.come(), Sit("Ben", 1))
    for offer in offers.values():
        evening.hear(ana, offer.send)
    assert evening.party.seat_of(successor) == 1


@pytest.mark.parametrize(
    ("playing", "wish", "told"),
    [(False, Free(1), "freed your seat"), (True, Free(1), "freed your seat"), (True, HandToBot(1), "to a bot")],
)
def test_a_guest_who_loses_their_seat_is_told_until_they_have_read_it(playing, wish, told, tmp_path):
    evening = Evening(hosted=True)
    ana, ben, cleo = evening.guests
    if playing:
        evening.hear(ana, Start())
    evening.hear(ana, wish)
    assert told in evening.lobby(ben).loss and not evening.lobby(cleo).loss and not evening.lobby(evening.come()).loss
    evening.party = restarted(evening.party, tmp_path)
    back = evening.come(ben.key)
    assert told in evening.lobby(back).loss
    evening.hear(back, Noted())
    assert not evening.lobby(back).loss


def test_a_full_lobby_does_not_say_sit_down():
    evening = Evening(names=tuple("ABCDEF"))
    lobby = evening.lobby(evening.come())
    assert not lobby.may_sit and lobby.advice == "All the seats are taken, so you are watching."


@pytest.mark.parametrize("game", ["bricks", "dice"])
def test_a_name_is_corrected_in_the_lobby_and_in_the_game_and_everyone_is_told(game, tmp_path):
    evening = Evening(game=game)
    ana, ben, cleo = evening.guests
    evening.hear(ben, Rename("Benn"))
    evening.hear(ana, Start())
    evening.party.recorder.follow()
    evening.hear(ben, Rename("Benno"))
    for guest, name in ((ben, "Ana"), (ben, " "), (ben, "x" * 41), (evening.come(), "Dora")):
        with pytest.raises((InputError, IllegalMove)):
            evening.hear(guest, Rename(name))
    assert list(cleo.notices) == ["Ben is now called Benn.", "Benn is now called Benno."]
    again = restarted(evening.party, tmp_path)
    assert again.game.view(None).seats[again.seating.seat_of(ben.key)].name == "Benno"


def test_in_the_next_game_a_guest_has_their_seat_back_and_a_bot_gives_up_a_leavers_name():
    evening = Evening(hosted=True)
    ana, ben, cleo = evening.guests
    for guest, wish in ((ana, Start()), (ana, HandToBot(1)), (ana, HandToBot(2)), (cleo, Stand()), (ana, End())):
        evening.hear(guest, wish)
    evening.hear(cleo, Sit("Cleo"))
    evening.hear(ana, Start())
    assert evening.names == ["Ana", "Ben", "Cleo", "Bot 1"]
    assert evening.party.seat_of(ben) == 1 and not evening.lobby(ben).loss


def test_neither_a_rematch_nor_a_late_end_wipes_a_result_unseen(monkeypatch):
    setup = Choices.setup
    monkeypatch.setattr(Choices, "setup", lambda *given: replace(setup(*given), quick=True))
    evening = Evening(hosted=True, game="dice")
    (ana, ben, _), party = evening.guests, evening.party

    def play_to_the_end():
        while not party.game.over:
            seat = party.game.view(None).turn
            party.move(evening.guests[seat], party.game.legal(seat)[0])
            party.game.advance()
        party.follow_up()
        return evening.names[party.game.view(None).winner]

    evening.hear(ana, Start())
    late = evening.offers(ana)["End the game"].send
    winner = play_to_the_end()
    evening.hear(ana, late)
    evening.press(ana, "Rematch")
    assert evening.lobby(ben).missed_outcome and evening.lobby(ben).last_outcome["title"] == f"{winner} wins!"
    play_to_the_end()
    evening.wait(60)
    evening.press(ana, "Rematch")
    assert not evening.lobby(ben).missed_outcome


def test_a_shared_table_is_joined_while_it_runs_has_no_bots_and_is_ended_by_whoever_leads():
    evening = Evening(game="sandbox", names=tuple("ABCDE"))
    (first, second, *_), sixth, seventh = evening.guests, evening.come(), evening.come()
    assert "Add a bot" not in evening.offers(first)
    evening.hear(first, Start())
    evening.hear(sixth, Sit("F"))
    assert first.notices[-1] == "F has sat down." and not evening.lobby(seventh).may_sit
    evening.hear(second, Stand())
    evening.hear(seventh, Sit("G"))
    assert [seat.name for seat in evening.party.game.view(None).seats] == evening.names == list("AGCDEF")
    assert not evening.offers(sixth) and not evening.lobby(sixth).waiting
    evening.press(first, "To the lobby")
    assert not evening.party.game


def adopted(**choices):
    evening = Evening(names=(), **choices)
    party = evening.party
    window, setup = party.open_window("en"), party.choices.setup([Seat("Ana"), Seat("Ben"), Seat("Bot 1", True)])
    party.adopt(Recorder(start_game(setup, AtOnce(), watched=True)))
    return evening, party, window


def test_a_seat_at_the_window_goes_to_a_guest_with_its_secrets_and_comes_back(tmp_path):
    evening, party, window = adopted()
    party.move(window, party.game.legal(1)[0], 1)
    cards, guest = party.view_for(window, party.game, 1).cards, evening.come()
    assert cards and party.seats_of(window) == [0, 1] and all(seat.may_take for seat in evening.lobby(guest).seats)
    evening.hear(guest, Sit("Ben", 1))
    assert party.seats_of(window) == [0] and party.view_for(guest, party.game, 1).cards == cards
    evening.hear(guest, Stand())
    with pytest.raises(IllegalMove, match="cards of another seat"):
        evening.hear(guest, Sit("Spy", 0))
    again = restarted(party, tmp_path)
    assert again.seating.adopted and again.seats_of(again.open_window("en")) == party.seats_of(window) == [0, 1]
    for wish in (End(), Start()):
        evening.hear(window, wish)
    assert party.seats_of(window) == [0, 1] and not party.seating.adopted


def test_the_windows_bystander_makes_way_for_a_guest():
    evening, party, window = adopted(game="dice", edition="fr")
    assert party.seats_of(window) == [BYSTANDER, 0, 1]
    evening.hear(guest := evening.come(), StandBy())
    evening.hear(guest, Move({"do": "shake"}))
    assert party.seats_of(window) == [0, 1]
