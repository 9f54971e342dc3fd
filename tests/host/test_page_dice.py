"""Würfelturm in a real browser."""

import math
import random
from contextlib import ExitStack

import msgspec
import numpy as np
import pytest
from browsing import LAPTOP, PHONE, SIDEWAYS, fits_its_screen
from delaying import Relay

from turmbau.play.dice import STEADINESS_PRESETS, Did, Felled, Stacked, Threw
from turmbau.play.dice.steadiness import Arm

pytestmark = pytest.mark.slow
SHORT_GAME = 8  # a seed: seven throws, and every seat has a turn
ONE_FITS = 2  # a seed: the first seat begins, and of five dice it can stack just one
# No update can come in while this runs, so whatever moves has not waited for the host.
SHIFT_WITHOUT_THE_HOST = """async () => {
    const { shiftAim } = await import('./games/aiming.js');
    const { own, beforeFrames } = await import('./table/table.js');
    const [before] = own.poses.values(), began = performance.now();
    shiftAim(2, 0);
    while (performance.now() < began + 40);
    for (const ms of [40, 340]) beforeFrames.forEach((listener) => listener(began + ms));
    const [after] = own.poses.values();
    return Math.hypot(after[0] - before[0], after[1] - before[1]);
}"""
DOUBLE_TAP = """async (button) => {
    const row = button.parentNode;
    await button.click();
    row.firstChild.click();
}"""
PATH_OF_THE_ARM = """async ([sway, aims]) => {
    const arm = new (await import('./games/arm.js')).Arm(sway);
    return aims.map(([aim, steady]) => {
        Object.assign(arm, { aim: arm.withinReach(aim), steadying: steady }).step();
        return [...arm.position, arm.breath];
    });
}"""


def middle_of(page, text):
    box = page.button(text).bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def button_at(page, pixel):
    return page.page.evaluate("([x, y]) => document.elementFromPoint(x, y).closest('button')?.innerText", pixel)


def waits_for(page, offer):
    page.until(lambda: page.section("dice")[offer])


@pytest.fixture
def relay():
    with ExitStack() as relays:
        yield lambda link, seed: relays.enter_context(Relay(link, each_way_s=0.1, jitter_s=0.1, seed=seed))


@pytest.mark.long
def test_three_phones_play_to_the_end_from_afar_and_one_drops_out(host, relay, browse):
    running = host(game="dice", edition="en", hand="no-sway", seed=SHORT_GAME)
    relays = [relay(running.link, seed) for seed in range(3)]
    guests = zip(relays, (PHONE, SIDEWAYS, PHONE), ("Ana", "Ben", "Cleo"), strict=True)
    pages = [browse(each.link, size, draws=False).sit(name) for each, size, name in guests]
    pages[0].press("Start the game")
    game = pages[0].until(lambda: running.party.game)

    knock_the_top_die_off(game, *pages)
    while game.stage != "stack":
        make_a_move(running.party, pages[game.state.match.turn])
    drop_out_with_a_die_in_hand(game, pages[game.state.match.turn], relays[game.state.match.turn])
    while not game.over:
        make_a_move(running.party, pages[game.state.match.turn])

    winner = game.state.names[game.state.match.winner]
    for page in pages:
        page.until(lambda page=page: winner in (page.section("outcome")["title"] or ""))
        assert fits_its_screen(page)
    assert {event.seat for event in game.state.events if isinstance(event, Threw)} == {0, 1, 2}


def knock_the_top_die_off(game, ana, ben, cleo):
    ben.until(lambda: any(each["allowed"] for each in ben.section("dice")["mischief"] or ()))
    ben.armed()
    ben.button("Push").evaluate(DOUBLE_TAP)
    assert ben.button("Push").get_attribute("aria-pressed") == "true"
    ben.tap(game.state.column[-1].position_mm)
    for page in (ana, ben, cleo):
        page.sees("Ben pushed the tower: 1 die fell.")
        assert "Ben takes 3 dice: in the English edition" in page.reads and fits_its_screen(page)
    ana.press("Go on")
    waits_for(cleo, "most_to_throw")
    assert "Ben pushed the tower" in cleo.reads and "in the English edition" in cleo.reads

    heading = cleo.camera["heading"]
    x, y = cleo.pixel((0, 0, 0))
    cleo.drag((x, y), (x + 30, y))
    assert cleo.camera["heading"] != heading and game.stage == "throw"


def drop_out_with_a_die_in_hand(game, page, relay):
    page.hit(page.page.locator("button.thrown:enabled").first)
    waits_for(page, "aiming")
    put_back = middle_of(page, "Put back")
    relay.cut()
    page.until(lambda: game.stage == "stack" and page.page.locator("#trouble").is_visible())
    relay.restore()
    waits_for(page, "may_stack")
    assert button_at(page, put_back).startswith("Stack the")


def make_a_move(party, page):
    game = party.game
    stage, told = game.stage, len(game.state.events)
    if stage == "throw":
        waits_for(page, "most_to_throw")
        page.press("Throw")
    else:
        page.press(f"Stack the {game.state.match.needed}")
        waits_for(page, "aiming")
        page.press("Let go")

    def is_made():
        with party.lock:
            return (Threw if stage == "throw" else Stacked) in map(type, game.state.events[told:]) and not game.busy

    page.until(is_made)


@pytest.mark.long
def test_a_laptop_plays_by_keys_and_by_mouse(host, browse, visit):
    running = host(game="dice", edition="en", hand="no-sway", seed=ONE_FITS)
    ana = browse(running.host_link, LAPTOP, draws=False).sit("Ana")
    visit(running.link).sit("Ben")
    ana.press("Start the game")
    waits_for(ana, "most_to_throw")
    game, mouse = running.party.game, ana.page.mouse

    ana.key("5", "Enter")
    waits_for(ana, "may_stack")
    assert len(game.state.match.faces) == 5
    ana.key("Space")
    waits_for(ana, "aiming")
    aim_mm = game.state.arm.aim_mm
    mouse.move(*ana.pixel(aim_mm))
    mouse.move(*middle_of(ana, "Let go"), steps=5)
    ana.page.keyboard.down("Shift")
    ana.until(lambda: game.state.arm.steadying)
    assert game.state.arm.aim_mm == aim_mm
    assert ana.page.evaluate(SHIFT_WITHOUT_THE_HOST) == pytest.approx(2, abs=0.1)
    ana.key("ArrowLeft", "ArrowLeft")
    ana.page.keyboard.up("Shift")
    ana.until(lambda: not game.state.arm.steadying and math.dist(game.state.arm.aim_mm, aim_mm) < 1.1)
    ana.key("Enter")
    waits_for(ana, "most_to_throw")
    assert math.dist(game.state.column[-1].position_mm, aim_mm) == pytest.approx(1, abs=0.3)

    told = len(game.state.events)
    ana.press("Push")
    ana.tap(game.state.column[-1].position_mm)
    waits_for(ana, "fallen")
    assert game.state.events[told : told + 2] == (Did(0, "push"), Felled(0, "push", 1))
    ana.key("Enter")
    ana.until(lambda: not ana.section("dice")["fallen"])
    ana.key("s", "1", "Enter")
    ana.until(lambda: game.state.events[-1] == Did(0, "shake"))

    arm, aims, path = Arm(STEADINESS_PRESETS["shaky"], random.Random(1), (3, -2, 40)), [], []
    for tick in range(600):  # beyond the reach, and until the breath is spent and comes back
        aims.append(((tick / 10, -2.0), tick % 300 > 40))
        arm.aim_at(*aims[-1][0])
        arm.steadying = aims[-1][1]
        arm.step()
        path.append((*arm.position_mm, arm.breath))
    assert np.array(ana.page.evaluate(PATH_OF_THE_ARM, [msgspec.to_builtins(arm.sway), aims])) == pytest.approx(
        np.array(path), abs=1e-6
    )
