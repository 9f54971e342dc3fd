"""The party without a network, so that many cases are quick."""

import json
import random

import msgspec
import pytest
from builders import easy_deck

from turmbau.base.errors import TurmbauError
from turmbau.base.language import speaking
from turmbau.base.processes import AtOnce
from turmbau.cards.challenges import challenges
from turmbau.hand.gestures import Gesture, Pointer, PutDown
from turmbau.host import messages
from turmbau.host.party import Party
from turmbau.host.screens.screens import screens_of
from turmbau.presentation.choices import Choices

pytestmark = pytest.mark.slow


def new_party(**choices):
    party = Party(AtOnce(), Choices(seed=2, filtered=False, **choices))
    guests = [party.admit(messages.Hello(host_key=party.host_key)), party.admit(messages.Hello("de"))]
    for guest, name in zip(guests, ("Ana", "Ben"), strict=True):
        party.hear(guest, messages.Sit(name))
    party.hear(guests[0], messages.Start())
    return party, guests


def offers_in(screen):
    lobby, status = (json.loads(screen.get(name, b'{"offers": []}')) for name in ("lobby", "status"))
    return [*status["offers"], *lobby["offers"], *(offer for seat in lobby["seats"] for offer in seat["offers"])]


def press(party, guest, offer):
    party.hear(guest, messages.read_message(json.dumps(offer["send"])))


@pytest.mark.parametrize("number", range(1, len(challenges()) + 1))
def test_every_challenge_is_dealt_built_on_and_given_up_by_the_pages_own_buttons(number):
    party, (ana, ben) = new_party(mode="challenge", challenge=str(number))

    def press_if_offered(guest, do):
        party.follow_up()
        for offer in offers_in(screens_of(party)[guest]):
            if offer["send"].get("command", {}).get("do") == do:
                press(party, guest, offer)

    press_if_offered(ben, "deal")
    for guest in (ana, ben):
        press_if_offered(guest, "ready")
    party.hear(ana, messages.Move({"do": "take", "piece": "red-1"}))
    party.hear(ana, Pointer((0, 0, 500), (0, 0, -1)))
    party.hear(ana, PutDown())
    party.game.advance()
    screen = screens_of(party)[ana]
    assert json.loads(screen["poses/red-1"])[:3] == [0, 0, 12.5]
    assert json.loads(screen["standing"])["about"] == challenges()[number - 1].text
    assert any(offer["send"].get("command") == {"do": "give_up"} for offer in offers_in(screen))


def test_the_lobby_translates_its_own_words_but_not_the_name_of_a_users_deck():
    with speaking("de"):
        decks = next(dict(field.options) for field in Choices(own_deck=easy_deck()).fields if field.name == "deck")
    assert decks["own"] == "easy" and decks["green"].startswith("Grün")


WAY = {"heading_deg": 30, "strength": 0.3}


def random_message(rng, party, guest, screen):
    seat = rng.randrange(-2, 7)
    point = [rng.uniform(-100, 100) for _ in range(3)]
    choices = [
        {"say": "sit", "name": rng.choice(["Ana", "Cleo", "Dora", "Bot 1", "The bystander"]), "seat": seat},
        {
            "say": rng.choice(
                ["stand", "take_back", "stand_by", "shift", "add_bot", "start", "rest", "put_down", "lean"]
            )
        },
        {"say": rng.choice(["free", "hand_to_bot"]), "seat": seat},
        {
            "say": "aim",
            "eye_mm": [*point[:2], 300],
            "direction": [rng.gauss(0, 0.1), rng.gauss(0, 0.1), rng.uniform(-1, 0.1)],
        },
        {"say": "turn", "how": rng.choice(["upright", "tip", "left", "tilt_left"])},
        {"say": "nudge", "right_mm": point[0], "away_mm": point[1], "heading_deg": point[2]},
        {"say": "stroke", "deed": rng.choice(["throw", "push", "slap"]), "from_mm": point, "piece": None, **WAY},
        {"say": "choose", "field": rng.choice(["twos", "extra_to", "game"]), "value": rng.choice(["1", "3", "dice"])},
    ]
    # Giving up starts the solver, which is slow; and a game that keeps being ended gets nowhere.
    offered = [offer["send"] for offer in offers_in(screen) if offer["send"]["say"] != "end" or rng.random() < 0.2]
    legal = party.game.legal(party.seat_of(guest)) if party.game else []
    moves = [{"say": "move", "command": msgspec.to_builtins(each, enc_hook=float)} for each in legal[:4]]
    message = rng.choice(rng.choice([pool for pool in (choices, choices, offered, moves, moves) if pool]))
    return {"say": "rest"} if "give_up" in str(message) else message


@pytest.mark.long
@pytest.mark.parametrize("seed", range(6))
def test_whatever_guests_say_the_seats_and_the_game_agree_and_a_refusal_changes_nothing(seed):
    rng = random.Random(seed)
    party, guests = new_party(game=("bricks", "dice")[seed % 2], edition="fr")
    guests.append(party.admit(messages.Hello()))
    for _ in range(200):
        index, before = rng.randrange(3), screens_of(party)
        guest = guests[index]
        if rng.random() < 0.05:
            party.leave(guest) if rng.random() < 0.5 else None
            guests[index] = party.admit(messages.Hello(seat_key=guest.key, host_key=None if index else party.host_key))
            party.leave(guest)
        else:
            message = messages.read_message(json.dumps(random_message(rng, party, guest, before[guest])))
            try:
                party.hear(guest, message)
            except TurmbauError:
                assert isinstance(message, Gesture) or screens_of(party) == before, message
        for _ in range(rng.choice([0, 0, 20]) if party.game else 0):
            party.game.tick()
        party.follow_up()
        keys = [place.key for place in party.seating.places if place.key]
        assert len(set(keys)) == len(keys)
        if party.game:
            seats = [(seat.name, seat.bot) for seat in party.game.view(None).seats]
            assert seats == [(place.name, place.bot) for place in party.seating.places]
