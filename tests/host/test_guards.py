import json
import socket
from contextlib import ExitStack, suppress
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from visitor import open_socket
from websockets.exceptions import ConnectionClosed, InvalidStatus

from turmbau.host import limits
from turmbau.host.conversation import FULL


def get(running, path, method="GET", **headers):
    connection = HTTPConnection("127.0.0.1", running.party.port, timeout=60)
    connection.request(method, path, headers=headers)
    answer = connection.getresponse()
    answer.body = answer.read()
    connection.close()
    return answer


def closing_code(websocket):
    with pytest.raises(ConnectionClosed) as closed:
        while True:
            websocket.recv(60)
    return closed.value.rcvd and closed.value.rcvd.code


def test_nothing_is_served_without_the_links_key(host):
    running = host()
    key = running.party.link_key
    near_miss = key[:-1] + ("A" if key[-1] != "A" else "B")
    for path in (
        "/",
        "/main.js",
        f"/{near_miss}/",
        f"/{key[:-1]}/",
        f"/{key}x/",
        f"/{running.party.host_key}/",
        "/%ff/",
    ):
        assert get(running, path).status == 403
    assert "gilt nicht" in get(running, "/", **{"Accept-Language": "de-DE"}).body.decode()
    with pytest.raises(InvalidStatus, match="403"):
        open_socket(running.link.replace(key, near_miss)).__enter__()
    page = get(running, f"/{key}/")
    assert page.status == 200 and page.headers["Referrer-Policy"] == "no-referrer"
    assert page.headers["Content-Security-Policy"].startswith("default-src 'self'")
    assert get(running, f"/{key}").headers["Location"] == f"{key}/"
    assert get(running, f"/{key}/", "POST").status == 405
    assert {
        get(running, f"/{key}/{path}").status for path in ("../decks/green.json", "%2e%2e/sizes.toml", "types.d.ts")
    } == {404}
    assert len(key) >= 22 and host().party.link_key != key


def test_what_a_chat_adds_to_the_link_leads_to_the_game(host):
    running = host()
    for link in (running.link, running.link[:-1]):
        for added in (")", ",", ").", "/", "//", "%22", "%3E", "%E2%80%9C", "!%20Come/on", "%0A"):
            if link + added != running.link:
                answer = get(running, urlsplit(link + added).path, Accept="text/html")
                assert answer.status == 302
                *steps_up, rest = answer.headers["Location"].split("../")
                folder = (link + added).rsplit("/", len(steps_up) + 1)[0]
                assert f"{folder}/{rest}" == running.link


@pytest.mark.parametrize(
    "origin", [None, "null", "http://example.invalid", "http://127.0.0.1:1", "{own}.example.invalid"]
)
def test_a_foreign_origin_is_refused(host, origin):
    running = host()
    origin = origin and origin.format(own=f"http://{urlsplit(running.link).netloc}")
    with pytest.raises(InvalidStatus, match="403"):
        open_socket(running.link, origin=origin).__enter__()
    assert running.party.guests == []


@pytest.mark.slow
def test_a_wrong_key_gives_neither_a_seat_nor_the_hosts_rights(building, visit):
    running, ana, ben = building()
    stranger = visit(running.link, seat_key=ben.key[:-1], host_key=ana.key)
    assert stranger.refusal() == "That is not the host’s key."
    assert (stranger.key, stranger.lobby["is_host"], stranger.cards["cards"]) == (None, False, [])
    stranger.move("take", piece="red-1")
    assert stranger.refusal() == "Not now: someone who only watches cannot move."
    stranger.say("sit", name="Mallory", seat=1)
    assert "that seat is not free" in stranger.refusal()
    for guest in (stranger, ben):
        for wish, fields in (("free", {"seat": 0}), ("hand_to_bot", {"seat": 0}), ("end", {}), ("start", {})):
            guest.say(wish, **fields)
            assert guest.refusal() == "Not now: only the host can do that."
    assert [(seat["name"], seat["presence"]) for seat in ben.lobby["seats"]] == [("Ana", "here"), ("Ben", "here")]


@pytest.mark.slow
def test_a_guest_acts_only_as_their_own_seat(building):
    running, ana, ben = building()
    ana.take("red-1")
    ben.say("move", seat=0, command={"do": "stow"})
    assert "unknown field `seat`" in ben.refusal()
    ben.move("stow", seat=0)
    assert "unknown key 'seat'" in ben.refusal()
    for wish in (lambda: ben.move("stow"), lambda: ben.say("put_down"), lambda: ben.move("announce")):
        wish()
        assert ben.refusal()
    ben.say("hello", seat_key=ana.key)
    assert ben.refusal() == "Not now: hello is said only once."
    assert [(hand.seat, hand.held.id) for hand in running.party.game.view(None).hands] == [(0, "red-1")]


MALFORMED = [
    "",
    "{",
    "[]",
    "null",
    '"move"',
    b"\xff\x00",
    "[" * 1000,
    '{"say": "move", "command": ' + "[" * 900 + "]" * 900 + "}",
    '{"say": 1}',
    '{"say": "__class__"}',
    '{"say": "move"}',
    '{"say": "move", "command": 5}',
    '{"say": "move", "command": {"do": "take"}}',
    '{"say": "move", "command": {"do": "take", "piece": ["red-1"]}}',
    '{"say": "move", "command": {"do": "hold", "position_mm": [NaN, 0, 0]}}',
    '{"say": "move", "command": {"do": "hold", "position_mm": [1e999, 0, 0]}}',
    '{"say": "move", "command": {"do": "place", "position_mm": [0, 0, 50], "rotation": [0, 0, 0, 0]}}',
    '{"say": "aim", "eye_mm": [0, 0, 100], "direction": [0, 0, 0]}',
    '{"say": "aim", "eye_mm": [0, 0, 1e300], "direction": [0, 0, -1]}',
    '{"say": "turn", "how": "inside out"}',
    '{"say": "stroke", "deed": "throw", "from_mm": [0, 0, 0], "piece": null, "heading_deg": 0, "strength": 0.5}',
    '{"say": "nudge", "right_mm": 1e9, "away_mm": 0, "heading_deg": 0}',
    '{"say": "speak", "language": "../de"}',
    '{"say": "choose", "field": "seed", "value": "1"}',
    '{"say": "sit", "name": "\\ud800"}',
    '{"say": "free", "seat": -5}',
    '{"say": "hand_to_bot", "seat": 99999999999999999999}',
]


@pytest.mark.slow
def test_each_malformed_message_gets_a_refusal_and_harms_no_game(building, caplog):
    running, ana, _ = building()
    ana.take("red-1")
    before = running.party.game.view(0)
    for message in MALFORMED:
        ana.socket.send(message)
        ana.say("seen", update=0, receipt=ana.receipt + 1)
        ana.until(lambda receipt=ana.receipt: ana.receipt > receipt)
        assert ana.notices and ana.notices.pop().startswith("Not now: "), message
    assert running.party.game.view(0) == before and caplog.text == ""
    ana.aim(0, 0)
    ana.say("put_down")
    ana.until(lambda: "red-1" in ana.building["about"])


@pytest.mark.slow
def test_a_message_over_the_limit_ends_only_that_connection(building, visit):
    running, ana, ben = building()
    message = json.dumps({"say": "move", "command": {"do": "take", "piece": "red-1"}})
    ben.socket.send(message.ljust(limits.MOST_MESSAGE_BYTES))
    ben.until(lambda: ben.hand)
    ben.socket.send(message.ljust(limits.MOST_MESSAGE_BYTES + 1))
    assert closing_code(ben.socket) == 1009
    ana.put("blue-1", 0, 0)
    assert visit(running.link, seat_key=ben.key).cards["cards"][0]["id"] == ben.cards["cards"][0]["id"]


def test_a_flood_is_cut_off(host, visit, monkeypatch):
    monkeypatch.setattr(limits, "MESSAGES_A_SECOND", 1)  # so that even a busy machine sends faster
    running = host()
    calm, flooding = visit(running.link), visit(running.link)
    with suppress(ConnectionClosed):
        for _ in range(2 * limits.MOST_MESSAGES_AT_ONCE):
            flooding.say("seen", update=0)
    assert closing_code(flooding.socket) in (1008, None)
    calm.until(lambda: calm.sit("Ana").lobby["watching"] == "")


def test_the_first_message_must_be_a_timely_hello(host, monkeypatch):
    running = host()
    with open_socket(running.link) as rude:
        rude.send('{"say": "start"}')
        assert closing_code(rude) == 1008
    monkeypatch.setattr("turmbau.host.connection.limits", type("Limits", (), {**vars(limits), "MOST_SILENCE_S": 0.1}))
    with open_socket(running.link) as silent:
        assert closing_code(silent) == 1008
    assert running.party.guests == []


@pytest.mark.slow
def test_watchers_cannot_crowd_out_a_player_or_the_host(host, visit):
    running = host()
    ana = visit(running.link).sit("Ana")
    ana.leave()
    for _ in range(limits.MOST_WATCHERS):
        visit(running.link)
    with open_socket(running.link) as late:
        late.send('{"say": "hello"}')
        assert closing_code(late) == FULL
    assert visit(running.link, seat_key=ana.key).key == ana.key
    assert visit(running.link, host_key=running.party.host_key).lobby["is_host"]


def test_idle_connections_make_way_for_a_guest(host, visit):
    running = host()
    with ExitStack() as held:
        idle = [
            held.enter_context(socket.create_connection(("127.0.0.1", running.party.port), timeout=60))
            for _ in range(limits.MOST_STRANGERS + 5)
        ]
        assert idle[0].recv(1) == b""
        silent = [held.enter_context(open_socket(running.link)) for _ in range(limits.MOST_UNGREETED + 1)]
        assert closing_code(silent[0]) in (1013, 1008)
        assert visit(running.link).sit("Ana").key


@pytest.mark.parametrize(
    ("name", "why"),
    [
        (" ", "needs a name"),
        ("Ana ", "two players"),
        ("a\nb", "printed"),
        ("x" * 41, "at most 40"),
        ("\x1b[2J", "printed"),
    ],
)
def test_a_bad_name_is_refused(host, visit, name, why):
    running = host()
    visit(running.link).sit("Ana")
    (late := visit(running.link)).say("sit", name=name)
    assert why in late.refusal() and len(late.lobby["seats"]) == 1
