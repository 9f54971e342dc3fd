"""The page, in a real browser."""

import io
import json
import math
from contextlib import ExitStack

import msgspec
import numpy as np
import pytest
from browsing import LAPTOP, PHONE, SIDEWAYS, Browsing, chromium
from builders import easy_deck
from delaying import delayed
from PIL import Image

from turmbau.geometry.posing import solids_of
from turmbau.host.screens.parts import table_sections
from turmbau.play.bricks import BrickSetup
from turmbau.play.building import PlaceHeld, Take
from turmbau.play.core import Seat
from turmbau.play.dice import commands
from turmbau.render.orbit import Orbit
from turmbau.render.picture import colours
from turmbau.scene.model import BARE_TABLE
from turmbau.scene.specimens import SHAPES, specimen

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def browse(browser, host):
    """No page may meet an error, or ask for anything but its host."""
    pages = []

    def open_page(link, *arguments, **options):
        pages.append((Browsing(browser, link, *arguments, **options), link.partition("#")[0]))
        return pages[-1][0]

    yield open_page
    for page, _ in pages:
        page.leave()
    for page, link in pages:
        assert [error for error in page.errors if "WebSocket connection" not in error] == []
        assert [url for url in page.requests if not url.startswith(link)] == []


@pytest.fixture
def from_afar():
    """A link by which everything is 150 ms late, each way."""
    with ExitStack() as relays:
        yield lambda link: relays.enter_context(delayed(link, 0.15))


def card_texts(page):
    return page.page.locator(".card b").all_inner_texts()


def fits_its_screen(page):
    """The page does not scroll, and every button of the game's foot is in sight and large enough for a finger."""
    size = page.page.viewport_size
    scrolls = "() => document.documentElement.scrollWidth > innerWidth"
    boxes = [each.bounding_box() for each in page.page.locator("#moves button:visible").all()]
    return not page.page.evaluate(scrolls) and all(
        box["x"] + box["width"] <= size["width"] and box["y"] + box["height"] <= size["height"] and box["height"] >= 36
        for box in boxes
    )


def test_two_phones_build_a_round_of_towerbrix_at_the_same_time_and_one_reloads(host, from_afar, browse):
    running = host(own_deck=easy_deck(), value=12)
    ana = browse(running.host_link, PHONE).sit("Ana")
    ben = browse(from_afar(running.link), SIDEWAYS, "de-DE").sit("<i>Ben</i>")
    assert "#" not in ana.page.url
    ana.choose("deck", "own")
    ana.press("Start the game")
    ben.press("Austeilen")
    hands = [each.until(lambda each=each: card_texts(each)) for each in (ana, ben)]
    assert hands == [[card.text for card in share] for share in running.party.game.state.shares]
    assert "<i>Ben</i>" in ana.reads

    ben.take("blue-1")
    ben.tap((60, 0, 0))
    ana.until(lambda: ana.pose("blue-1")[:2] == pytest.approx([60, 0], abs=3))
    assert "<i>Ben</i>" in ana.page.locator(".tag").all_inner_texts() and fits_its_screen(ana) and fits_its_screen(ben)
    ben.page.reload()
    ben.until(lambda: card_texts(ben) == hands[1])
    ana.until(lambda: ana.pose("blue-1")[1] < -100 and "blue-1" not in ana.section("glows"))

    top = (0, 0, 0)
    for color in ("red", "blue", "yellow", "purple"):
        ana.take(f"{color}-1")
        ben.take(f"{color}-2")
        ana.until(lambda color=color: f"{color}-2" in ana.section("glows"))
        for each, brick in ((ana, f"{color}-1"), (ben, f"{color}-2")):
            each.place(top)
            ben.until(lambda brick=brick: brick in ben.section("building")["about"])
            top = np.add(ben.pose(brick)[:3], (0, 0, 12.5)).tolist()
    assert top[2] == pytest.approx(200, abs=0.1)
    ana.until(lambda: all(seat["thumb"] for seat in ana.section("seats")))
    ana.press("Finished!")
    for count in range(sum(map(len, hands))):
        ben.until(lambda count=count: ben.section("cards")["judging"] and len(card_texts(ben)) == count)
        ben.press("Nächste Karte")
    ben.until(lambda: len(card_texts(ben)) == count + 1)
    ana.press("Go on")
    ben.until(lambda: ben.section("status")["banner"])
    assert running.party.game.view(None).result.ending.value == "won"


TURNS = {"u": "Upright", "q": "15° left", "shift+q": "1° left", "shift+e": "1° right", "z": "Tilt left"}


@pytest.mark.parametrize("size", [LAPTOP, PHONE])
def test_the_same_gestures_give_the_same_pose_in_the_window_and_on_the_page(person, host, browse, size):
    keys, top = ["u", "q", "shift+q", "shift+q", "shift+q", "shift+e", "z"], (1, 1, 25)
    screen, _ = person.start_bricks(BrickSetup([Seat("Ada")], "solo", easy_deck(), filtered=False, seed=1))
    for command in (Take("red-1"), PlaceHeld((0, 0)), Take("blue-1")):
        screen.give(command)
        person.until_calm(screen)
    person.press(*keys)
    person.point_at(screen.viewport, screen.viewport.pixel_of(top))
    in_the_window = [*screen.grip.pose.position_mm, *screen.grip.pose.rotation]

    running = host(mode="solo", deck="own", own_deck=easy_deck(), filtered=False)
    ana = browse(running.link, size).sit("Ana")
    ana.press("Start the game")
    ana.press("Deal")
    ana.until(lambda: ana.section("building")["bricks"])
    with running.party.lock:
        for command in (Take("red-1"), PlaceHeld((0, 0))):
            running.party.move(running.party.guests[0], command)
    ana.until(lambda: ana.section("building")["about"])
    ana.take("blue-1")
    for key in keys:
        ana.press(TURNS[key]) if ana.touch else ana.page.keyboard.press(key.replace("shift+", "Shift+"))
    ana.tap(top) if ana.touch else ana.page.mouse.move(*ana.pixel(top))
    ana.until(lambda: ana.pose("blue-1") == pytest.approx(in_the_window, abs=0.01) and ana.section("hand")["aimed"])
    assert ana.pose("blue-1")[3:] == pytest.approx(in_the_window[3:], abs=1e-4) and fits_its_screen(ana)

    if ana.touch:
        ana.press("Put back")
        ana.until(lambda: not ana.section("hand")["held"])
        x, y, z = home = ana.pose("red-1")[:3]
        ana.tap((x + 4, y, 2 * z))
        ana.until(lambda: ana.section("hand")["aimed"])
        assert ana.pose("red-1")[:3] == pytest.approx(home, abs=0.01)
        ana.tap((x + 12, y, 2 * z))
        ana.until(lambda: ana.pose("red-1")[:3] == pytest.approx((x + 8, y, z), abs=2))


def throw_until_a_die_fits(game, pages):
    """The page whose turn it then is."""
    while True:
        pages[0].until(lambda: game.stage in ("throw", "stack"))
        page = pages[game.view(None).turn]
        if game.stage == "stack" and game.allows(pages.index(page), commands.PickUp()):
            return page
        events = len(game.view(None).events)
        page.until(lambda page=page: page.section("dice")["most_to_throw"])
        x, y, _ = game.view(None).safe_throw_mm
        page.drag(page.pixel((x, y - 70, 0)), page.pixel((x, y - 20, 0)))
        page.until(lambda events=events: len(game.view(None).events) > events)


def pick_up(page):
    page.page.locator("button.thrown:enabled").first.click()
    page.until(lambda: page.section("held") and page.section("dice")["aiming"])
    page.page.wait_for_timeout(300)  # a die that has only just been picked up is not dropped


def test_wuerfelturm_is_played_by_finger_and_mouse_through_a_reload_and_a_collapse(host, from_afar, browse):
    running = host(game="dice", hand="no-sway")
    pages = [browse(running.host_link, PHONE).sit("Ana"), browse(from_afar(running.link), LAPTOP).sit("Ben")]
    pages[0].press("Start the game")
    game = pages[0].until(lambda: running.party.game)

    page = throw_until_a_die_fits(game, pages)
    pick_up(page)
    assert fits_its_screen(page)
    page.page.reload()
    page.until(lambda: page.section("dice")["may_stack"])
    pick_up(page)
    page.press("Let go")
    page.until(lambda: len(page.section("dice")["tower"]) == 2)

    page = throw_until_a_die_fits(game, pages)
    pick_up(page)
    before = page.section("held")["aim"]
    x, y = page.pixel((0, 0, 16))
    page.drag((x, y), (x + 25, y))  # a mouse lets go where its drag ends
    if page.touch:
        page.until(lambda: 1 < math.dist(page.section("held")["aim"], before) < 3)
        page.press("Let go")
    page.until(lambda: len(page.section("dice")["tower"]) == 3 and game.stage != "settle")

    ana, ben = pages
    dice_before = game.view(None).seats[0].dice
    ana.press("Push")
    x, y = ana.pixel(game.view(None).tower[1].position_mm)
    ana.drag((x, y), (x + 170, y))
    for each in pages:
        each.sees("Ana pushed the tower")
    assert game.view(None).seats[0].dice > dice_before
    assert set(ben.section("glows")) == set(game.view(None).fall.takers) and fits_its_screen(ana)
    ben.press("Slow replay")
    ana.press("Go on")
    ben.until(lambda: not ben.section("dice")["fallen"] and game.stage in ("throw", "stack"))


@pytest.mark.parametrize("style", ["casino", "cut_corners"])
def test_the_page_draws_the_table_as_the_window_does(host, browse, visit, style):
    running = host(game="dice", dice=style)
    ana = browse(running.link, LAPTOP).sit("Ana")
    visit(running.link).sit("Ben")
    ana.press("Start the game")
    ana.until(lambda: ana.section("dice") and running.party.game.stage == "throw")
    scene = running.party.game.view(None).table.scene
    ana.page.mouse.move(*ana.pixel((0, 0, 8)))
    ana.page.mouse.wheel(0, -1000)
    ana.until(lambda: ana.camera["distance"] < 200)
    ana.pixel((0, 0, 0))
    seen = ana.camera
    camera = Orbit(tuple(seen["target"]), seen["distance"], seen["heading"], seen["pitch"])
    drawn = Image.open(io.BytesIO(ana.page.locator("#canvas").screenshot())).convert("RGB")
    ours = (colours(each, drawn.size, camera.camera_on(scene.table)) for each in (scene, scene.with_pieces(())))
    page, window, bare = (np.asarray(each, float) for each in (drawn, *ours))
    of_the_die = np.abs(window - bare).max(axis=2) > 10
    assert of_the_die.sum() > 5000
    assert np.abs(page - window).mean() < 2 and np.abs(page - window)[of_the_die].mean() < 5


ENTRIES = """async ([changes, eye, ways]) => {
    const modules = ["./state.js", "./table/table.js", "./table/picking.js"];
    const [{ take }, { pieces }, { entry }] = await Promise.all(modules.map((name) => import(name)));
    take({ update: 2, changes });
    return ways.map((way) => pieces().map((piece) => Math.min(entry(piece, eye, way), 9999)));
}"""


def test_the_page_picks_every_shape_by_its_true_surface(host, browse):
    pieces = [specimen(shape, 40).moved((0, 0, 20), (1, 2, 3, n)) for n, shape in enumerate(SHAPES)]
    sections = json.loads(msgspec.json.encode(table_sections(BARE_TABLE, pieces, {})))
    sections |= {f"poses/{id}": pose for id, pose in sections.pop("poses").items()}
    eye, ways = np.array([0.0, -200, 20]), np.random.default_rng(1).normal((0, 1, 0), 0.06, (150, 3))
    ways /= np.linalg.norm(ways, axis=1, keepdims=True)
    theirs = np.array(browse(host().link).page.evaluate(ENTRIES, [sections, eye.tolist(), ways.tolist()]))
    ours = np.minimum([solids_of(pieces).ray_entries(eye[None], way)[0] for way in ways], 9999)
    assert (ours < 9999).sum(axis=0).min() > 20 and (np.abs(ours - theirs) > 0.3).sum(axis=0).max() <= 2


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
