"""Würfelturm in a real browser."""

import math

import pytest
from browsing import LAPTOP, PHONE, fits_its_screen

from turmbau.play.dice import commands

pytestmark = pytest.mark.slow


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
