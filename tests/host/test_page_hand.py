"""The table and the hand, in a real browser."""

import io
import json

import msgspec
import numpy as np
import pytest
from browsing import LAPTOP, PHONE, fits_its_screen
from builders import easy_deck
from PIL import Image

from turmbau.geometry.posing import solids_of
from turmbau.host.screens.parts import table_sections
from turmbau.play.bricks import BrickSetup
from turmbau.play.building import PlaceHeld, Take
from turmbau.play.core import Seat
from turmbau.render.orbit import Orbit
from turmbau.render.picture import colours
from turmbau.scene.model import BARE_TABLE
from turmbau.scene.specimens import SHAPES, specimen

pytestmark = pytest.mark.slow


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
