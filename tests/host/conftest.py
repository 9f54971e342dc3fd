from contextlib import ExitStack

import pytest
from visitor import Visitor

from turmbau.base.processes import AtOnce
from turmbau.host.choices import Choices
from turmbau.host.hosting import Host
from turmbau.host.saving import party_folder


@pytest.fixture
def host():
    """Starts one on loopback. It must not have failed by the end."""
    with ExitStack() as held:
        started = []

        def start(bots=0, **choices):
            folder = held.enter_context(party_folder())
            running = Host(folder.new_party(Choices(**{"seed": 1} | choices), bots, AtOnce()), folder, "")
            held.callback(running.stop)
            running.start("127.0.0.1")
            started.append(running)
            return running

        yield start
    assert [each.failure for each in started if each.failure] == []


@pytest.fixture
def visit():
    visitors = []

    def join(link, **hello):
        visitors.append(Visitor(link, **hello))
        return visitors[-1]

    yield join
    for visitor in visitors:
        visitor.leave()


@pytest.fixture
def building(host, visit):
    """Ana, who is the host, and Ben, with their cards dealt and read."""

    def begin(bots=0, **choices):
        running = host(bots, **choices)
        ana = visit(running.link, host_key=running.party.host_key).sit("Ana")
        ben = visit(running.link).sit("Ben")
        ana.press("Start the game")
        ana.press("Deal")
        for each in (ana, ben):
            each.until(lambda each=each: each.cards and each.cards["cards"])
        return running, ana, ben

    return begin
