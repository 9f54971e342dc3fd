"""The way to the host without a WebSocket has the same keys, limits and secrets."""

import json
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

from turmbau.host import limits
from turmbau.host.conversation import FULL, REPLACED


@pytest.fixture(autouse=True)
def patience(monkeypatch):
    """These guests ask only now and then, and a busy machine must not take them for gone."""
    monkeypatch.setattr(limits, "MOST_ABSENCE_S", 600)


def post(link, path, body="", origin=None):
    """The answer, or the status if there is none."""
    site = urlsplit(link)
    with closing(HTTPConnection(site.netloc, timeout=60)) as connection:
        connection.request("POST", site.path + path, body, {"Origin": origin or f"http://{site.netloc}"})
        answer = connection.getresponse()
        return json.loads(answer.read()) if answer.status == 200 else answer.status


class Poller:
    def __init__(self, link, **hello):
        self.link, self.sections = link, {}
        self.path = f"poll/{post(link, 'poll', json.dumps({'say': 'hello', **hello}))['key']}"
        self.until(lambda: "lobby" in self.sections)

    def say(self, number, *messages):
        return post(self.link, f"{self.path}/{number}", "\n".join(map(json.dumps, messages)))

    def until(self, condition):
        while not condition():
            self.sections |= post(self.link, f"{self.path}/next")["changes"]

    def closing_code(self):
        while "closed" not in (answer := post(self.link, f"{self.path}/next")):
            pass
        return answer["closed"]


def test_it_needs_the_links_key_the_own_origin_and_a_hello(host, monkeypatch):
    running, hello = host(), '{"say": "hello"}'
    assert post(running.link[:-2] + "/", "poll", hello) == 403
    for origin in ("null", "http://127.0.0.1:1"):
        assert post(running.link, "poll", hello, origin) == 403
    assert post(running.link, "poll", '{"say": "start"}') == {"closed": 1008}
    assert post(running.link, "poll/guessed/next") == 410 and running.party.guests == []
    ana = Poller(running.link)
    assert post(running.link, f"{ana.path}/next", origin="null") == 403
    monkeypatch.setattr("turmbau.host.company.MOST_WATCHERS", 1)
    assert post(running.link, "poll", hello) == {"closed": FULL}


def test_batches_count_once_and_in_order(host):
    running = host()
    ana = Poller(running.link)
    for _ in range(2):
        ana.say(1, {"say": "sit", "name": "Ana"}, {"say": "add_bot"})
    assert len(running.party.seating.places) == 2
    ana.say(3, {"say": "add_bot"})
    assert ana.closing_code() == 1008 and len(running.party.seating.places) == 2


def test_it_has_the_sockets_limits(host, monkeypatch):
    monkeypatch.setattr(limits, "MESSAGES_A_SECOND", 1)
    running = host()
    wordy, flooding = Poller(running.link), Poller(running.link)
    assert wordy.say(1, "x" * limits.MOST_POST_BYTES) == 413
    wordy.say(1, "x" * limits.MOST_MESSAGE_BYTES)
    flooding.say(1, *[{"say": "seen", "update": 0}] * 2 * limits.MOST_MESSAGES_AT_ONCE)
    assert (wordy.closing_code(), flooding.closing_code(), running.party.guests) == (1009, 1008, [])


def test_a_page_that_asks_no_more_has_left(host, visit, monkeypatch):
    running = host()
    ben = visit(running.link).sit("Ben")
    monkeypatch.setattr(limits, "MOST_ABSENCE_S", 0.05)
    key = post(running.link, "poll", '{"say": "hello"}')["key"]
    ben.until(lambda: len(running.party.guests) == 1)
    ben.until(lambda: post(running.link, f"poll/{key}/1") == 410)


@pytest.mark.slow
def test_it_shows_a_seat_what_a_socket_does_and_says_why_it_ends(building, visit):
    running, ana, ben = building()
    polling = Poller(running.link, seat_key=ben.key)
    assert [card["id"] for card in polling.sections["cards"]["cards"]] == [card["id"] for card in ben.cards["cards"]]
    watcher = Poller(running.link)
    assert not [card for card in ana.cards["cards"] if card["text"] in str([polling.sections, watcher.sections])]
    visit(running.link, seat_key=ben.key)
    assert polling.closing_code() == REPLACED
