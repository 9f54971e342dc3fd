import json
from typing import get_args
from urllib.request import ProxyHandler, build_opener

import pytest
from mates import BRICKS, team

from turmbau.base.language import speaking
from turmbau.cards.decks import shown_text
from turmbau.host import messages
from turmbau.host.page_files import page_files
from turmbau.host.screens.screens import screens_of

pytestmark = pytest.mark.slow

EXTRAS = get_args(messages.Extra)


def traces(card):
    """Its id, and its sentence in both languages."""
    with speaking("de"):
        return [f'"{card.id}"', card.text, shown_text(card)]


def all_bytes(visitor):
    visitor.say("nonsense")
    visitor.refusal()  # it comes after all that was on its way
    raw = "\n".join(visitor.received)
    return raw + json.dumps([json.loads(each) for each in visitor.received], ensure_ascii=False)


def show_all(*visitors):
    for visitor in visitors:
        for what in EXTRAS:
            visitor.socket.send(json.dumps({"say": "show", "what": what}))


def cards_in(text, cards):
    return {card.id for card in cards if any(trace in text for trace in traces(card))}


@pytest.mark.parametrize("choices", [{}, {"mode": "challenge", "challenge": "9", "deck": "pink"}])
def test_no_byte_sent_to_a_guest_holds_the_card_or_key_of_another_seat(building, visit, choices):
    running, ana, ben = building(bots=1, thumbs="by hand", value=18, filtered=False, **choices)
    party, watcher = running.party, visit(running.link, language="de")
    shares = [list(share) for share in party.game.state.shares]
    deck = party.game.state.setup.deck.cards
    ana.move("pause_bots")
    show_all(ana, ben, watcher)
    ben.say("speak", language="de")
    for number, brick in enumerate(BRICKS[::2]):
        (ana, ben)[number % 2].put(brick, 0, 0)
    ben.move("take", piece="red-2")
    ben.move("place", position_mm=[18, 0])
    for each in (ana, ben, watcher):
        each.until(lambda each=each: each.replay and each.replay["film"] and each.xray and each.knocks and each.moment)
    assert all(card["reason"] for card in ben.cards["cards"])
    for prying in ({"do": "ask_hint"}, {"do": "show_solution"}, {"do": "judge_next"}, {"do": "finish"}):
        for each in (ben, watcher):
            each.say("move", command=prying)
            assert each.refusal()
    ben.move("waive", owner=0, index=0)
    ben.move("say_no")
    ben.move("point", piece="red-1")
    ben.until(lambda: ben.seats[1]["remark"])
    ben.notices.clear()
    ana.say("hand_to_bot", seat=0)
    ana.say("take_back")
    sent = {"ben": all_bytes(ben)}
    again = visit(running.link, seat_key=ben.key)
    show_all(again)
    sent = {"ana": all_bytes(ana), "ben": sent["ben"] + all_bytes(again), "watcher": all_bytes(watcher)}

    assert cards_in(sent["ana"], deck) == {card.id for card in shares[0]}
    assert cards_in(sent["ben"], deck) == {card.id for card in shares[1]}
    assert cards_in(sent["watcher"], deck) == set()
    assert set(again.pictures) <= {card.id for card in shares[1]} and not watcher.pictures
    for name, keys in {"ana": [again.key], "ben": [ana.key], "watcher": [ana.key, again.key]}.items():
        assert [key for key in (*keys, party.host_key) if key in sent[name]] == []

    fetch = build_opener(ProxyHandler({})).open
    files = "".join(
        fetch(running.link + name).read().decode(errors="replace") for name in (*page_files(), "invitation.txt")
    )
    assert cards_in(files, deck) == set() and party.host_key not in files


def test_the_judging_gives_away_one_card_at_a_time(building):
    running, ana, ben = building(thumbs="by hand")
    for brick in BRICKS:
        ana.put(brick, 0, 0)
    for each in (ana, ben):
        each.until(lambda each=each: len(each.building["about"]) == len(BRICKS))
        each.press("Thumb")
    ana.until(lambda: all(seat["thumb"] for seat in ana.seats))
    ana.press("Finished!")
    anas = running.party.game.state.shares[0]
    for count in range(len(anas)):
        ben.until(lambda count=count: ben.cards["judging"] and len(ben.cards["cards"]) == count)
        assert cards_in(all_bytes(ben), anas) == {card.id for card in anas[:count]}
        ben.press("Next card")


def test_the_blind_seat_is_sent_words_and_no_pose_or_verdict(building):
    _, ana, ben = building(mode="challenge", challenge="10")
    ben.received.clear()
    show_all(ben)
    ana.put("red-1", 0, 0)
    ben.until(lambda: "red" in " ".join(ben.blind).lower())
    ben.move("take", piece="blue-1")
    assert ben.refusal() == "Not now: Ben can neither see nor build."
    assert "poses/" not in all_bytes(ben) and not ben.poses and not ben.building["bricks"]
    assert {(card["holds"], card["progress"], card["reason"]) for card in ben.cards["cards"]} == {(None, "", "")}
    ben.press("Thumb")
    ana.until(lambda: ana.seats[1]["thumb"])


def screens_through_a_collapse(party, ana, guests, x=0):
    """With all that a page can ask for. The keys and the collapse's name are random."""
    for guest in guests:
        guest.shows = frozenset(EXTRAS)
    seen = []
    for brick, along in (("red-1", 0), ("blue-1", 0), ("red-2", 32)):
        ana.put(brick, x + along)
        screens_of(party)  # which starts the worker on the X-ray and the film
        seen += [screens_of(party)[guest] for guest in guests]
    for screen in seen:
        screen.pop("you", None)
        if name := screen.pop("fall", None):
            screen["replay"] = screen["replay"].replace(name, b"")
    return seen


def test_a_screen_with_every_extra_is_the_same_whatever_cards_the_others_hold():
    def seen(exchanged):
        party, ana, ben, _ = team(deck="green", thumbs="by hand")
        state = party.game.state
        if exchanged:
            spare = {2: list(state.match.stocks[0]), 3: list(state.match.stocks[1])}
            others = [tuple(spare[card.value].pop() for card in share) for share in state.shares]
            state.shares = (others[0], state.shares[1], others[2])
        return screens_through_a_collapse(party, ana, [ben.guest, party.admit(messages.Hello())])

    screens = seen(exchanged=False)
    assert {"moment", "replay", "xray", "knocks"} <= screens[-1].keys() and screens == seen(exchanged=True)


def test_no_extra_shows_the_tower_to_the_blind_seat_or_to_a_watcher_who_may_be_that_person():
    def seen(x):
        party, ana, _, blind = team(mode="challenge", challenge="10", deck="green")
        screens = screens_through_a_collapse(party, ana, [blind.guest, party.admit(messages.Hello())], x)
        assert ana.sees("fall")
        return screens

    screens = seen(x=0)
    told_in_words = {"lobby", "status", "standing", "seats", "cards", "pictures", "blind", "building", "moment"}
    assert {name for screen in screens for name in screen if not name.startswith("meshes/")} == told_in_words
    assert screens[:4] == seen(x=100)[:4]  # until it falls, the words are the same wherever it stands
