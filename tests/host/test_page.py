"""The page and its connection, in a real browser."""

import pytest
from browsing import card_texts

pytestmark = pytest.mark.slow


def test_a_page_that_loses_its_host_says_so_and_returns_to_its_seat(host, browse):
    running = host(bots=1)
    ana = browse(running.link).sit("Ana")
    ana.press("Start the game")
    ana.press("Deal")
    cards = ana.until(lambda: card_texts(ana))
    ana.take("red-1")
    link = running.link
    running.stop()
    ana.sees("The connection is lost")
    again = host(resume=running)
    assert again.link == link
    ana.until(lambda: "The connection is lost" not in ana.reads)
    assert card_texts(ana) == cards and not ana.section("hand")
    # After a few tries, the page asks whether its link still holds.
    ana.errors = [error for error in ana.errors if "net::ERR_CONNECTION_REFUSED" not in error]
