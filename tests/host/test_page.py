"""The page, its connection and its dead ends, in a real browser."""

import pytest
from aiohttp import web
from browsing import LAPTOP, card_texts
from builders import easy_deck
from delaying import Relay

from turmbau.host.server import Server

pytestmark = pytest.mark.slow
EASY = {"mode": "solo", "deck": "own", "own_deck": easy_deck(), "filtered": False}

# All within one task of the page, so that no machine is too slow for the second tap to be a quick one.
TAPS_AS_BUTTONS_CHANGE = """async () => {
    const [{ button }, { show }] = await Promise.all([import("./controls.js"), import("./dom.js")]);
    const [done, row] = [[], document.body.appendChild(document.createElement("div"))];
    const offer = async (...texts) => show(row, texts.map((text) => button(text, () => done.push(text))));
    const fire = (type) => row.lastChild.dispatchEvent(new PointerEvent(type, { bubbles: true, detail: 1 }));
    const tap = () => ["pointerdown", "pointerup", "click"].forEach(fire);
    const frame = () => new Promise(requestAnimationFrame);
    const armed = async () => { while (row.querySelector("[aria-disabled]")) await frame(); };
    await offer("new"); tap();
    const enter = new KeyboardEvent("keydown", { key: "Enter", bubbles: true, cancelable: true });
    if (row.lastChild.dispatchEvent(enter)) done.push("Enter");
    await armed(); await offer("new"); tap();
    fire("pointerdown"); await offer("swapped under the finger"); await armed(); fire("pointerup"); fire("click");
    await offer("a wide one that pushes it far aside", "swapped under the finger"); tap();
    row.remove();
    return done;
}"""
READABLE = """() => innerWidth === 360 && document.documentElement.scrollWidth <= 360 &&
    parseFloat(getComputedStyle(document.querySelector("p:not([hidden])")).fontSize) >= 16"""


def focused(page):
    return page.page.evaluate("document.activeElement.name || document.activeElement.tagName")


def test_only_what_was_seen_is_pressed_and_keys_and_back_stay_in_the_game(host, browse):
    running = host(**EASY)
    ana = browse(running.host_link + ").", LAPTOP, draws=False).sit("Ana")
    assert ana.section("lobby")["is_host"]
    assert ana.page.evaluate(TAPS_AS_BUTTONS_CHANGE) == ["new"]

    ana.page.focus("select[name=game]")
    for key, game in (("ArrowDown", "dice"), ("ArrowUp", "bricks")):
        ana.key(key)
        ana.until(lambda game=game: ana.section("lobby")["game"] == game)
        assert focused(ana) == "game"
    ana.press("Start the game")
    ana.sees("Deal")
    ana.key("Enter")
    ana.until(lambda: card_texts(ana))
    ana.press("Show the whole table")
    assert focused(ana) == "BODY"

    ana.reach_by_keys("Seats, link and language")
    ana.reach_by_keys("End the game")
    ana.sees("End this game")
    ana.page.go_back()
    ana.until(lambda: "End this game" not in ana.reads)
    assert "Back to the table" in ana.reads
    ana.page.go_back()
    ana.until(lambda: "Back to the table" not in ana.reads)
    assert ana.page.url == running.link and running.party.game


@pytest.mark.long
def test_a_page_says_that_its_host_is_away_does_nothing_later_and_returns_to_its_seat(host, browse):
    running = host(**EASY)
    with Relay(running.link, each_way_s=0) as relay:
        ana = browse(f"{relay.link}#host={running.party.host_key}", draws=False).sit("Ana")
        ana.press("Start the game")
        ana.press("Deal")
        cards = ana.until(lambda: card_texts(ana))
        ana.press("Seats, link and language")
        ana.press("End the game")
        # The network has gone, and the page does not know yet.
        ana.page.evaluate("window.sending = WebSocket.prototype.send; void (WebSocket.prototype.send = () => {})")
        ana.press("End the game")
        ana.sees("Waiting for the host")
        relay.cut()
        ana.sees("The connection is lost")
        ana.page.evaluate("void (WebSocket.prototype.send = sending)")
        relay.restore()
        ana.sees("may not have reached the host")
        assert "End this game" in ana.reads and running.party.game
        ana.press("Cancel")
        ana.press("Back to the table")

        ana.take("red-1")
        running.stop()
        ana.sees("The host has stopped")
        host(resume=running)
        ana.until(lambda: "The host has stopped" not in ana.reads)
        assert card_texts(ana) == cards and not ana.section("hand")["held"]


@pytest.mark.long
def test_a_guest_plays_where_the_websocket_is_refused_or_hangs(host, browse, monkeypatch):
    async def refuse(server, request):
        raise web.HTTPBadGateway

    monkeypatch.setattr(Server, "_connect", refuse)
    monkeypatch.setattr("turmbau.host.polling._FAREWELL_S", 60)  # for a busy machine
    running = host(**EASY)
    ana = browse(running.link, draws=False).sit("Ana")
    ana.press("Start the game")
    ana.press("Deal")
    cards = ana.until(lambda: card_texts(ana))

    ana.context.add_init_script("window.WebSocket = class { close() {} }")
    ana.page.reload()
    ana.until(lambda: card_texts(ana) == cards)
    ana.take("red-1")
    ana.place((0, 0, 0))
    ana.until(lambda: "red-1" in ana.section("building")["about"])
    running.stop()
    ana.sees("The host has stopped")


@pytest.mark.long
def test_files_that_fail_are_fetched_again_or_done_without(host, browse):
    def spoil(page):
        page.route("**/{*.jpg,*.png,words/de.json}", lambda route: route.abort())
        for name in ("kit.json", "dom.js", "basics.css"):
            page.route(f"**/{name}", lambda route: route.abort(), times=1)
        page.route("**/invitation.txt", lambda route: route.abort(), times=2)

    ana = browse(host(bots=1, game="dice").link, locale="de-DE", draws=False, prepare=spoil, joins=False)
    ana.page.locator("#lobby input").wait_for()
    ana.sees(ana.page.url)
    ana.sit("Ana").press("Spiel starten")
    ana.until(lambda: ana.section("dice") and "WebGL2" not in ana.reads)
    assert ana.page.evaluate("async () => (await import('./kit.js')).markings.width")
    ana.page.unroute_all()
    ana.sees("Gesucht")
    ana.until(lambda: ana.page.evaluate("async () => Boolean((await import('./kit.js')).wood)"))
    ana.until(lambda: ana.page.evaluate("getComputedStyle(document.body).margin") == "0px")


def test_every_dead_end_can_be_read_on_a_phone(host, browse):
    running = host()
    ana = browse(running.link + "),", draws=False)
    assert ana.page.url == running.link
    ana.page.goto(running.link[:-3])
    assert "This link is not valid" in ana.reads and ana.page.evaluate(READABLE)
    ana.errors, ana.requests = [error for error in ana.errors if "403" not in error], []

    ana.context.add_init_script("HTMLCanvasElement.prototype.getContext = () => null")
    ana.page.goto(running.link)
    ana.sees("It needs WebGL2")
    ana.context.add_init_script("delete window.structuredClone")
    ana.page.goto(running.link)
    ana.sees("This browser is too old")
    assert ana.page.evaluate(READABLE)
