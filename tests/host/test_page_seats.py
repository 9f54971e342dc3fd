"""Seats, in a real browser."""

import time

import pytest
from browsing import PHONE, SIDEWAYS
from builders import easy_deck

from turmbau.host.attendance import RELOAD_S

pytestmark = pytest.mark.slow


NOTING_NOTICES = """
window.told = new Set();
new MutationObserver(() => document.querySelectorAll("#notice div").forEach((each) => told.add(each.textContent)))
    .observe(document, { childList: true, subtree: true, characterData: true });
"""
AS_ANOTHER_TAB_SITS = """async key => {
    (await import("./memory.js")).remember(`seat ${location.pathname}`, "of a seat that this tab had earlier");
    localStorage.setItem(`turmbau seat ${location.pathname}`, key);
    document.querySelector("dialog form").requestSubmit();
}"""


@pytest.mark.long
def test_a_second_tab_takes_no_second_seat_and_a_page_that_was_away_is_told_the_news(building, browse):
    running, ana, ben = building(deck="own", own_deck=easy_deck())
    tab = browse(running.link, draws=False)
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


LONG_NAMES = [f"{name} of the Long Table Round" for name in ("Ana", "Ben", "Cleo", "Dora", "Emil")]
CUT_OFF = """() => [...document.querySelectorAll("#team :is(.note, .seat-mark)")].filter((each) => {
    const [own, seat] = [each, each.closest(".seat")].map((element) => element.getBoundingClientRect());
    return each.scrollWidth > each.clientWidth + 1 || own.right > Math.min(seat.right, innerWidth);
}).map((each) => each.textContent)"""


def test_a_phone_shows_six_seats_whole_and_goes_on_without_the_absent(host, visit, browse):
    running = host(game="dice")
    party, skipped_s = running.party, 0
    party.attendance.clock = lambda: time.monotonic() + skipped_s
    phone = browse(f"{running.link}#host={party.host_key}", draws=False).sit("Fay")
    guests = [visit(running.link).sit(name) for name in LONG_NAMES]
    phone.until(lambda: len(phone.section("lobby")["seats"]) == 6)
    phone.armed()
    phone.button("Remove").dblclick(delay=60)
    guests[0].until(lambda: guests[0].lobby["loss"])
    guests[0].sit("Ana")
    phone.press("Change my name")
    phone.page.fill("dialog input", "Faye")
    phone.press("OK")
    phone.press("Start the game")
    phone.until(lambda: phone.section("seats"))
    assert [seat["name"] for seat in phone.section("seats")] == ["Faye", *LONG_NAMES[1:], "Ana"]

    for guest in guests:
        guest.leave()
    phone.until(lambda: [seat["presence"] for seat in phone.section("lobby")["seats"]].count("away") == 5)
    skipped_s = RELOAD_S
    party.on_change()
    phone.sees("The table is waiting for")
    phone.press("Hand to a bot")
    phone.page.locator("#team [data-mark=bot]").wait_for()
    assert phone.page.locator("#team [data-own] [data-mark=host]").count() == 1
    for width, height in (PHONE, SIDEWAYS):
        phone.page.set_viewport_size({"width": width, "height": height})
        assert phone.page.evaluate(CUT_OFF) == []
        assert all("dice" in count for count in phone.page.locator("#team .note").all_inner_texts())
