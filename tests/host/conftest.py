import re
from contextlib import ExitStack

import pytest
from browsing import Browsing, chromium
from delaying import delayed
from visitor import Visitor

from turmbau.base.processes import AtOnce
from turmbau.host.hosting import Host
from turmbau.host.saving import party_folder
from turmbau.presentation.choices import Choices, Wish

_NETWORK_TROUBLE = re.compile("WebSocket connection|net::ERR_|410 .Gone")


@pytest.fixture
def host():
    """Starts one on loopback. It must not have failed by the end."""
    with ExitStack() as held:
        folders = {}

        def start(bots=0, resume=None, **choices):
            folder = folders[resume] if resume else held.enter_context(party_folder())
            if resume:
                party = folder.former_party(AtOnce())
            else:
                party = folder.new_party(Wish(Choices(**{"seed": 1} | choices), bots), AtOnce())
            running = Host(party, folder)
            held.callback(running.stop)
            running.start("127.0.0.1", resume.party.port if resume else 0)
            folders[running] = folder
            return running

        yield start
    assert [each.failure for each in folders if each.failure] == []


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


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def browse(browser, host):
    """No page may meet an error, or ask for anything but its host."""
    pages = []

    def open_page(link, *arguments, **options):
        pages.append((Browsing(browser, link, *arguments, **options), re.sub(r"[^/]*$", "", link)))
        return pages[-1][0]

    yield open_page
    for page, _ in pages:
        page.leave()
    for page, link in pages:
        assert [error for error in page.errors if not _NETWORK_TROUBLE.search(error)] == []
        assert [url for url in page.requests if not url.startswith(link)] == []


@pytest.fixture
def from_afar():
    """A link by which everything is 150 ms late, each way."""
    with ExitStack() as relays:
        yield lambda link: relays.enter_context(delayed(link, 0.15))
