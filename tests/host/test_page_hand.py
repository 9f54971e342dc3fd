"""The table and the hand, in a real browser."""

import io
import json
import re

import msgspec
import numpy as np
import pytest
from browsing import LAPTOP, PHONE, fits_its_screen
from builders import easy_deck
from PIL import Image

from turmbau.geometry.posing import solids_of
from turmbau.host.messages import Start
from turmbau.host.screens.parts import table_sections
from turmbau.play.bricks import BrickSetup
from turmbau.play.bricks.commands import Deal
from turmbau.play.building import PlaceHeld, Take
from turmbau.play.core import Seat
from turmbau.render.orbit import Orbit
from turmbau.render.picture import colours
from turmbau.scene.model import BARE_TABLE
from turmbau.scene.rotations import UPRIGHT
from turmbau.scene.specimens import SHAPES, specimen

pytestmark = pytest.mark.slow


TURNS = {"u": "Upright", "q": "15° left", "shift+q": "1° left", "shift+e": "1° right", "z": "Tilt left"}


# While `window.late` is a list, what the page says waits there, as on a connection that is as slow as can be.
HOLDING_BACK = """const send = WebSocket.prototype.send;
WebSocket.prototype.send = function (text) {
    window.late && !text.includes('"seen"') ? window.late.push(() => send.call(this, text)) : send.call(this, text);
};"""
SHOWN = "async id => (await import('./table/table.js')).own.poses.get(id)"

# In one go, since a busy machine would pause between the steps of a real mouse.
TO_THE_BUTTON = """([from, to]) => {
    const events = Array.from({ length: 51 }, (_, step) => {
        const [clientX, clientY] = from.map((start, axis) => start + (step / 50) * (to[axis] - start));
        const type = document.elementFromPoint(clientX, clientY) === canvas ? "pointermove" : "pointerleave";
        return new PointerEvent(type, { clientX, clientY, pointerType: "mouse" });
    });
    for (const event of events) canvas.dispatchEvent(event);
}"""
# Each leg goes to a pixel in so many steps of so many ms, and rests there. The very last step leaves the table.
MEANT = """async ([before, at, legs]) => {
    const [trail, steps] = [new (await import("./table/trail.js")).Trail(), []];
    let time = 0;
    for (const [to, count, ms, rest] of legs) {
        for (let step = 1; step <= count; step++) {
            steps.push([at.map((from, axis) => from + (step / count) * (to[axis] - from)), (time += ms)]);
        }
        [at, time] = [to, time + rest];
    }
    trail.startAt(before);
    for (const step of steps.slice(0, -1)) trail.add(...step);
    return trail.meant(...steps.at(-1));
}"""
AIM, EXIT, ABOVE, BELOW, ASIDE = (400, 300), (800, 600), (0, 0), (400, 590), (0, 300)
WAYS_TO_A_BUTTON = {
    "a short pause": (None, ABOVE, [(AIM, 20, 16, 150), (EXIT, 20, 16, 0)]),
    "no pause, but a turn": (None, BELOW, [(AIM, 20, 16, 0), (EXIT, 20, 16, 0)]),
    "no pause, but a corner": (None, ASIDE, [(AIM, 20, 16, 0), ((400, 600), 20, 16, 0)]),
    "a slow way": (None, ABOVE, [(AIM, 20, 16, 400), (EXIT, 400, 16, 0)]),
    "a page that stutters": (None, BELOW, [(AIM, 1, 400, 0), (EXIT, 5, 400, 0)]),
    "a touchpad": (None, ABOVE, [(AIM, 20, 16, 900), ((600, 440), 20, 16, 400), (EXIT, 20, 16, 0)]),
    "a second thought": (None, ABOVE, [((300, 100), 20, 16, 2000), (AIM, 20, 16, 200), (EXIT, 20, 16, 0)]),
    "a fine correction": (None, ABOVE, [((398, 298), 20, 16, 2000), (AIM, 2, 16, 200), (EXIT, 20, 16, 0)]),
    "one jump": (None, ABOVE, [(AIM, 20, 16, 0), (EXIT, 1, 16, 0)]),
    "jumps alone": (None, BELOW, [(ASIDE, 1, 16, 500), (AIM, 1, 16, 0), (EXIT, 1, 16, 0)]),
    "on from a view button": (AIM, (800, 50), [((780, 300), 20, 16, 300), (EXIT, 20, 16, 0)]),
    "the same, stuttering": (AIM, (800, 50), [(EXIT, 6, 400, 0)]),
    "a new aim after a button": ((7, 7), BELOW, [(AIM, 20, 16, 0), (EXIT, 20, 16, 0)]),
}
LOSING_THE_CONTEXT = """async () => {
    const losing = canvas.getContext("webgl2").getExtension("WEBGL_lose_context");
    const event = (type) => new Promise((done) => canvas.addEventListener(type, () => setTimeout(done)));
    await Promise.all([event("webglcontextlost"), losing.loseContext()]);
    await Promise.all([event("webglcontextrestored"), losing.restoreContext()]);
}"""


@pytest.fixture
def alone(host, browse):
    """Ana's page, with a post in the middle of the table."""

    def begin(size, **options):
        running = host(mode="solo", deck="own", own_deck=easy_deck(), filtered=False)
        options = {"draws": False, "prepare": lambda page: page.add_init_script(HOLDING_BACK)} | options
        ana = browse(running.link, size, **options).sit("Ana")
        with running.party.lock:
            [guest] = running.party.guests
            running.party.hear(guest, Start())
            running.party.move(guest, Deal())
        ana.until(lambda: ana.section("building")["bricks"])
        with running.party.lock:
            for command in (Take("red-1"), PlaceHeld((0, 0), UPRIGHT)):
                running.party.move(guest, command)
        ana.until(lambda: ana.section("building")["about"] and not running.party.game.view(None).table.moving)
        return ana

    return begin


def shown(page, id):
    return page.page.evaluate(SHOWN, id)


def comes_to(page, id, *position_mm, within=0.1):
    page.until(lambda: page.pose(id)[: len(position_mm)] == pytest.approx(position_mm, abs=within))


@pytest.mark.long
def test_the_piece_follows_a_finger_before_the_host_has_heard_of_it(alone):
    ana = alone(PHONE)
    ana.page.evaluate("window.late = []")
    ana.tap(ana.pose("blue-1"))
    ana.tap((-70, 0, 0))
    assert shown(ana, "blue-1")[:2] == pytest.approx([-70, 0], abs=15)
    ana.drag(ana.pixel((-70, 0, 0)), ana.pixel((-70, 40, 0)))
    guess = shown(ana, "blue-1")
    assert guess[:2] == pytest.approx([-70, 40], abs=15)
    ana.press("Turn")
    assert abs(np.dot(shown(ana, "blue-1")[3:], guess[3:])) == pytest.approx(0.5**0.5, abs=0.01)
    ana.press("Place")
    assert not ana.section("hand")
    ana.page.evaluate("for (const send of window.late.splice(0)) send(); window.late = null")
    comes_to(ana, "blue-1", -70, 40, within=2)
    ana.until(lambda: not shown(ana, "blue-1"))

    # All that the keys can do
    ana.take("yellow-1")
    ana.press("Upright")
    ana.tap((3, 0, 50))
    comes_to(ana, "yellow-1", 0, 0, 75, within=0.3)
    ana.sees("It will stay")
    ana.armed()
    box = ana.button("1° left").bounding_box()
    ana.fingers("Start", (box["x"] + 20, box["y"] + 20))
    ana.until(lambda: ana.section("grip")["angle"] % 90 >= 3)
    ana.fingers("End")
    ana.press("More")
    ana.press("No snapping")
    comes_to(ana, "yellow-1", 3, within=1)
    x = ana.pose("yellow-1")[0]
    ana.press("To the right")
    comes_to(ana, "yellow-1", x + 1)
    ana.press("1 mm")
    ana.press("To the right")
    ana.sees("It would fall")
    assert fits_its_screen(ana)
    ana.press("Put away")
    ana.until(lambda: not ana.section("hand"))

    # A second finger calls a drag off, and the two move the view.
    (x, y), before = ana.pixel((0, 0, 30)), ana.camera
    ana.drag((x, y), (x + 30, y), lift=False)
    ana.until(lambda: ana.section("hand")["held"] == "red-1")
    for down in (0, 20, 40):
        ana.fingers("Move" if down else "Start", (x + 30, y + down), (x - 50, y + down))
    ana.fingers("End")
    ana.until(lambda: not ana.section("hand"))
    comes_to(ana, "red-1", 0, 0, 25)
    assert ana.pixel((0, 0, 30)) == pytest.approx((x, y + 40), abs=10)
    assert ana.camera["heading"] == pytest.approx(before["heading"], abs=1)
    assert not ana.page.get_by_role("button", name="Keys").count()


@pytest.mark.long
def test_a_laptop_builds_by_mouse_or_by_keys_alone(alone):
    ana = alone(LAPTOP)
    ana.take("blue-1")
    ana.key("u")
    ana.page.mouse.move(*ana.pixel((0, 0, 50)))
    comes_to(ana, "blue-1", 0, 0, 75, within=0.3)
    box, (x, y) = ana.button("Turn").bounding_box(), ana.pixel((0, 0, 50))
    ana.armed()
    ana.page.evaluate(TO_THE_BUTTON, [[x, y], [box["x"] + 20, box["y"] + 20]])
    ana.press("Turn")
    ana.until(lambda: ana.section("grip")["angle"] == 90)
    ana.key("Space")  # which places it, and does not turn it again
    ana.until(lambda: not ana.section("hand"))
    assert ana.pose("blue-1")[:3] == pytest.approx((0, 0, 75), abs=0.3)

    for way, steps in WAYS_TO_A_BUTTON.items():
        assert ana.page.evaluate(MEANT, steps) == pytest.approx(AIM, abs=1), way

    before = ana.camera
    ana.key("Control+ArrowLeft", "+")
    assert ana.camera["heading"] == before["heading"] + 15 and ana.camera["distance"] < before["distance"]
    ana.key("f", "ArrowUp", "ArrowRight", "Enter")
    brick = ana.until(lambda: ana.section("hand")["held"])
    ana.key("u", "ArrowRight", "ArrowRight", "ArrowRight", "Shift+ArrowUp")
    comes_to(ana, brick, 37.5, 1, 25, within=0.3)
    ana.page.mouse.move(*ana.pixel((-80, 0, 0)))
    ana.key("Enter")
    ana.until(lambda: not ana.section("hand"))
    assert ana.pose(brick)[:3] == pytest.approx((37.5, 1, 25), abs=0.3)

    ana.key("?")
    listed = ana.page.inner_text("dialog[open]")
    assert all(text in listed for text in ("Shift+Q", "1° left", "Ctrl+arrows", "Move it by 12.5 mm"))


def test_the_table_is_drawn_without_its_textures_and_after_a_lost_context(alone):
    def without_images(page):
        page.route(re.compile(r"\.(jpg|png)$"), lambda route: route.fulfill(body="no image"))

    def is_red_there():
        picture = Image.open(io.BytesIO(ana.page.screenshot())).convert("RGB")
        red, green, _ = picture.getpixel(ana.pixel((0, 0, 35)))
        return red > 2 * green

    ana = alone(PHONE, draws=True, prepare=without_images)
    ana.until(is_red_there)
    ana.page.evaluate(LOSING_THE_CONTEXT)
    ana.until(is_red_there)


@pytest.mark.long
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
    ana = browse(running.link, size, draws=False).sit("Ana")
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


@pytest.mark.long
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
