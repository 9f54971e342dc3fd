"""Whoever drops out, and whenever, those who are there can go on."""

import random
from dataclasses import replace

import pytest
from evening import Evening

from turmbau.base.errors import IllegalMove
from turmbau.host.attendance import DOZE_S, HOSTS_TURN_S, IDLE_S, RELOAD_S
from turmbau.host.messages import AddBot, End, Free, HandToBot, Move, Rest, Sit, StandBy, Start, TakeBack, Wake
from turmbau.play.dice import BYSTANDER
from turmbau.presentation.choices import Choices

WAYS_OUT = ["Hand to a bot", "Free the seat", "End the game"]


def dealt(**choices):
    evening = Evening(**choices)
    evening.hear(evening.guests[0], Start())
    evening.hear(evening.guests[0], Move({"do": "deal"}))
    return evening, *evening.guests


def is_refused(evening, guest, *wishes):
    for wish in wishes:
        with pytest.raises(IllegalMove):
            evening.hear(guest, wish)
    return True


def test_without_a_host_the_players_may_unseat_a_guest_who_is_gone_for_longer_than_a_reload():
    evening, _, ben, cleo = dealt()
    watcher = evening.come()
    evening.leave(ben)
    assert evening.party.next_change_s == pytest.approx(RELOAD_S)
    assert not evening.lobby(cleo).waiting and is_refused(evening, cleo, Free(1), HandToBot(1), End())
    evening.wait(RELOAD_S)
    assert evening.lobby(watcher).waiting.line == "The table is waiting for Ben, who is away."
    assert list(evening.ways_out(cleo)) == WAYS_OUT and not evening.ways_out(watcher)
    assert is_refused(evening, watcher, Free(1), HandToBot(1), End())
    assert is_refused(evening, cleo, Free(0), HandToBot(0))
    evening.hear(cleo, evening.ways_out(cleo)["Free the seat"].send)
    assert watcher.notices[-1] == "Ben was away, so Cleo has freed their seat."
    assert evening.lobby(cleo).waiting.line == "Nobody is in Ben’s seat."
    evening.press(cleo, "Stand up", 2)
    assert is_refused(evening, cleo, Sit("Spy", 1))


@pytest.mark.parametrize("hosted", [False, True])
def test_a_way_out_does_not_hit_a_guest_who_has_come_back_meanwhile(hosted):
    evening, ana, ben, _ = dealt(hosted=hosted)
    evening.leave(ben)
    evening.wait(RELOAD_S)
    offers, back = evening.ways_out(ana), evening.come(ben.key)
    assert is_refused(evening, ana, offers["Hand to a bot"].send, offers["Free the seat"].send)
    assert evening.party.seat_of(back) == 1 and not evening.lobby(ana).waiting


def test_a_host_who_is_there_has_the_first_word_but_not_the_only_one():
    evening, ana, ben, cleo = dealt(hosted=True)
    evening.leave(ben)
    evening.wait(RELOAD_S)
    assert list(evening.ways_out(ana)) == WAYS_OUT and not evening.ways_out(cleo)
    evening.wait(HOSTS_TURN_S)
    assert list(evening.ways_out(cleo)) == WAYS_OUT[:2]


def test_a_page_that_sleeps_neither_leads_nor_holds_the_table_up_until_it_wakes():
    evening, ana, ben, _ = dealt(hosted=True)
    evening.hear(ana, Rest())
    evening.wait(RELOAD_S)
    assert [list(seat.marks) for seat in evening.lobby(ben).seats] == [["host"], [], []]
    evening.wait(DOZE_S)
    assert [list(seat.marks) for seat in evening.lobby(ben).seats] == [["host", "away"], ["leads"], []]
    assert list(evening.ways_out(ben)) == WAYS_OUT
    evening.hear(ana, Wake())
    assert not evening.lobby(ben).leads and not evening.lobby(ben).waiting


def test_a_game_in_which_nobody_moves_can_be_ended_by_any_player():
    evening, _, _, cleo = dealt()
    evening.wait(IDLE_S)
    evening.press(cleo, "End the game")
    assert not evening.party.game


def test_wuerfelturm_waits_only_for_the_seat_on_turn():
    evening = Evening(game="dice")
    evening.hear(evening.guests[0], Start())
    on_turn, second, third = (evening.guests[(evening.party.game.view(None).turn + step) % 3] for step in range(3))
    evening.leave(second)
    evening.wait(RELOAD_S)
    assert not evening.lobby(third).waiting and "End the game" not in evening.offers(third)
    evening.leave(on_turn)
    evening.wait(RELOAD_S)
    assert evening.lobby(third).waiting.seat == evening.party.seat_of(on_turn)


@pytest.mark.slow
@pytest.mark.parametrize("sleeps", [False, True])
def test_a_bystander_who_goes_before_deciding_declines(sleeps):
    evening = Evening(game="dice", edition="fr", names=("Ana", "Ben", "Cleo", "Dora"))
    ana, bystander, party = evening.guests[0], evening.come(), evening.party
    for guest, message in ((ana, Start()), (bystander, StandBy()), (bystander, Move({"do": "push", "strength": 1}))):
        evening.hear(guest, message)
    evening.settle()
    evening.hear(ana, Move({"do": "go_on"}))
    evening.hear(bystander, Rest()) if sleeps else evening.leave(bystander)
    assert party.game.stage == "bystander"
    evening.wait(DOZE_S if sleeps else RELOAD_S)
    assert party.game.stage == "throw" and "no longer the bystander" in evening.lobby(evening.come(bystander.key)).loss


def test_no_game_starts_with_absent_seats_unasked():
    evening = Evening()
    ana, ben, cleo = evening.guests
    seen_before = evening.offers(ana)["Start the game"]
    evening.leave(ben)
    asked = evening.offers(ana)["Start the game"]
    assert "Ben" in asked.question and is_refused(evening, ana, seen_before.send, Start(("Ben",), without_them=True))
    evening.leave(cleo)
    assert is_refused(evening, ana, asked.send)
    evening.come(cleo.key)
    evening.hear(ana, asked.send)
    assert [seat.bot for seat in evening.party.game.view(None).seats] == [False, True, False]
    back = evening.come(ben.key)
    assert "A bot took your seat" in evening.lobby(back).loss
    evening.press(back, "Take my seat back", 1)
    assert evening.party.seat_of(back) == 1 and not evening.lobby(back).loss


def test_a_start_without_the_absent_that_fails_costs_nobody_their_seat():
    evening = Evening(game="dice", names=("Ana", "Ben"))
    ana, ben = evening.guests
    evening.leave(ben)
    evening.wait(RELOAD_S)
    with pytest.raises(Exception, match="players"):
        evening.press(ana, "Start without them")
    assert evening.names == ["Ana", "Ben"]
    evening.hear(ana, AddBot())
    evening.press(ana, "Start without them")
    assert evening.names == ["Ana", "Bot 1"] and "while you were away" in evening.lobby(evening.come(ben.key)).loss


def play_a_move(evening, rng):
    """By anyone who is there. Giving up is left out, since it starts the solver."""
    party = evening.party
    awake = [guest for guest in party.guests if not guest.resting]
    moves = [(guest, party.game.legal(party.seat_of(guest))) for guest in awake]
    moves = [(guest, legal[0]) for guest, legal in moves if legal and type(legal[0]).__name__ != "GiveUp"]
    if moves:
        party.move(*rng.choice(moves))
    for _ in range(10):
        party.game.tick()
    evening.settle()
    if party.game.stage == "aim" and party.game.view(None).edition != "fr":  # a quick game cannot take a die back
        play_a_move(evening, rng)


def get_going(evening, guest, rng):
    """With only what that guest's page offers. It is true once they play, and nobody absent is waited for."""
    party, lobby = evening.party, evening.lobby(guest)
    own = next((seat for seat in lobby.seats if seat.own), None)
    free = [seat.seat for seat in lobby.seats if seat.may_take]
    if not party.unfinished:
        offers = evening.offers(guest)
        removals = [offer for seat in lobby.seats for offer in seat.offers if offer.text == "Remove"]
        if not own and lobby.may_sit:
            wish = Sit(f"Guest {rng.random()}")
        elif lobby.leads and len(party.seating.for_next_game) < 2:
            wish = (offers.get("Add a bot") or offers["To the lobby"]).send
        else:
            wish = (
                offers.get("Start the game") or offers.get("Rematch") or offers.get("To the lobby") or removals[0]
            ).send
    elif own and own.presence == "bot":
        wish = TakeBack()
    elif not own and free:
        wish = Sit(f"Guest {rng.random()}", free[0])
    elif lobby.waiting:
        wish = rng.choice(lobby.waiting.offers).send
    else:
        return True
    evening.hear(guest, wish)
    return False


SETUPS = [
    {"game": "dice"},
    {"game": "dice", "edition": "en"},
    {"game": "dice", "edition": "fr"},
    {"thumbs": "by hand"},
    {"mode": "challenge", "challenge": "10"},
]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(10))
def test_whoever_drops_out_when_those_present_can_go_on(seed, monkeypatch):
    rng, setup, choices = random.Random(seed), Choices.setup, SETUPS[seed % len(SETUPS)]
    if choices.get("edition") != "fr":  # the bystander's mischief needs an engine
        monkeypatch.setattr(Choices, "setup", lambda *given: replace(setup(*given), quick=True))
    evening = Evening(hosted=seed % 2 == 0, **choices)
    party, gone = evening.party, []
    evening.hear(evening.guests[0], Start())
    for _ in range(8):
        if party.may_stand_by(newcomer := evening.come()):
            evening.hear(newcomer, StandBy())
        for _ in range(rng.randrange(8) if party.unfinished else 0):
            play_a_move(evening, rng)
        if gone and rng.random() < 0.5:
            back = gone.pop(rng.randrange(len(gone)))
            evening.come(back.key, back.is_host)
        for guest in rng.sample(party.guests, rng.randint(1, len(party.guests))):
            evening.hear(guest, Rest()) if rng.random() < 0.3 else evening.leave(guest)
            gone.append(guest)
        evening.wait(DOZE_S)

        awake = [guest for guest in party.guests if not guest.resting] or [evening.come()]
        seated = {guest: guest.key for guest in awake if party.seating.place_of(guest.key) is not None}
        hosts = [guest for guest in awake if guest.is_host]
        actor = hosts[0] if hosts else min(seated, key=lambda each: party.seating.place_of(each.key), default=awake[0])
        if actor.key == party.seating.bystander_key and actor.key:
            evening.press(actor, "Stand up", -1)
        assert any(get_going(evening, actor, rng) for _ in range(20))

        assert all(party.seating.knows(key) for key in seated.values())
        view, played = party.game.view(None), {party.seat_of(guest) for guest in awake}
        for seat in range(len(view.seats)) if view.turn is None else [view.turn]:
            assert seat in played or (seat != BYSTANDER and view.seats[seat].bot)
        bots_play = any(seat.bot for seat in view.seats)
        assert party.game.busy or any(map(party.game.legal, played)) or (bots_play and not played - {None})
