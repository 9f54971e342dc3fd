"""Seats, in a real browser."""

import pytest
from builders import easy_deck

pytestmark = pytest.mark.slow


NOTING_NOTICES = """
window.told = new Set();
new MutationObserver(() => document.querySelectorAll("#notice div").forEach((each) => told.add(each.textContent)))
    .observe(document, { childList: true, subtree: true, characterData: true });
"""
AS_ANOTHER_TAB_SITS = """key => {
    localStorage.setItem(`turmbau seat ${location.pathname}`, key);
    document.querySelector("dialog form").requestSubmit();
}"""


def test_a_second_tab_takes_no_second_seat_and_a_page_that_was_away_is_told_the_news(building, browse):
    running, ana, ben = building(deck="own", own_deck=easy_deck())
    tab = browse(running.link)
    tab.context.add_init_script(NOTING_NOTICES)
    tab.page.goto("about:blank")
    ben.say("stand")
    ana.until(lambda: ana.lobby["news"])
    tab.page.goto(running.link)
    tab.press("Take Ben’s seat")
    tab.page.fill("dialog input", "Spy")
    tab.page.evaluate(AS_ANOTHER_TAB_SITS, ana.key)
    told = {"Ben has left their seat.", "Not now: you have a seat already."}
    tab.until(lambda: set(tab.page.evaluate("[...told]")) == told)
