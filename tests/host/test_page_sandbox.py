"""Building together and the take-out game, through the page."""

from contextlib import ExitStack

import pytest
from browsing import LAPTOP, SIDEWAYS, fits_its_screen
from delaying import Relay

pytestmark = pytest.mark.slow
LOOSE_MIDDLES = 0  # a seed whose two lowest layers have a loose middle block


def take_new(page, title):
    page.press(title)
    return page.until(lambda: page.section("hand")["held"])


def draw_by_finger(page, block, end_mm, way):
    page.until(lambda: block in page.section("sandbox")["blocks"])
    page.armed()
    start, end = page.pixel(end_mm), page.pixel([at + 95 * part for at, part in zip(end_mm, way, strict=True)])
    page.drag(start, end, lift=False)
    page.until(lambda: not page.section("sandbox")["draws"])
    page.fingers("End")


def test_three_guests_build_and_play_the_take_out_game_while_one_drops_out(host, browse):
    running = host(game="sandbox", seed=LOOSE_MIDDLES)
    with ExitStack() as held:
        relays = [held.enter_context(Relay(running.link, 0.15, 0.03, seed)) for seed in range(3)]
        ana, ben = (
            browse(relay.link, draws=False).sit(name) for relay, name in zip(relays, ("Ana", "Ben"), strict=False)
        )
        ana.press("Start the game")
        cem = browse(relays[2].link, SIDEWAYS, draws=False)
        cem.press("Sit down")
        cem.sit("Cem")
        guests = (ana, ben, cem)

        plank, domino, die = (take_new(*each) for each in zip(guests, ("Plank", "Domino", "Die"), strict=True))
        ana.sees("Cem")
        ana.place((0, 0, 0))
        ben.until(lambda: plank in ben.section("sandbox")["pieces"])
        ben.place((0, 0, 7.8))
        assert cem.until(lambda: domino in cem.section("sandbox")["pieces"] and cem.pose(domino))[2] > 30
        relays[2].cut()
        ana.until(lambda: not ana.pose(die))
        relays[2].restore()
        cem.until(lambda: not cem.section("hand"))

        ana.press("Clear")
        ana.sees("That removes what was built by Ben.")
        ana.press("Cancel")
        cem.press("Push")
        cem.tap(cem.pose(domino))
        ana.sees("Cem pushed domino 1: domino 1 fell.")
        assert all(map(fits_its_screen, guests))

        ana.press("Take-out game…")
        ana.press("Tiny: 4 layers")
        ana.sees("Your turn: draw a block")
        ana.tap((37.5, 0, 7.5))
        ana.sees("That one is loose.")
        draw_by_finger(ana, "block-1-2", (37.5, 0, 7.5), (1, 0, 0))
        ana.press("Another place")
        ana.until(lambda: ana.section("sandbox")["place"] == 1)
        ana.press("Lay it there")

        draw_by_finger(ben, "block-2-2", (0, -37.5, 22.5), (0, -1, 0))
        relays[1].cut()
        cem.sees("Your turn: lay it on top")
        assert "Ben is away" in cem.reads
        relays[1].restore()
        cem.press("Lay it there")

        ana.sees("Your turn: draw a block")
        assert all(ana.pose(block)[2] > 60 for block in ("block-1-2", "block-2-2"))
        draw_by_finger(ana, "block-1-1", (37.5, -25, 7.5), (1, 0, 0))
        for each in guests:
            each.sees("Ana drew at a block of layer 1, and the tower fell.")
            assert "Ana loses" in each.reads and fits_its_screen(each)

        cem.press("Watch again")
        ben.press("Back to building")
        assert ana.until(lambda: ana.section("sandbox")["pieces"]) == [plank, domino]
        cem.press("Back to the table")


def test_a_laptop_builds_and_draws_a_block_by_keys_alone_and_another_by_mouse(host, browse):
    ana = browse(host(game="sandbox", seed=LOOSE_MIDDLES).link, LAPTOP, draws=False).sit("Ana")
    ana.press("Start the game")
    ana.until(lambda: ana.section("stock"))
    ana.key("3")
    domino = ana.until(lambda: ana.section("hand")["held"])
    ana.key("ArrowRight", "Enter")
    ana.until(lambda: domino in ana.section("sandbox")["pieces"])
    ana.key("b", "n", "Enter")
    ana.sees("Ana rolled a ball: domino 1 fell.")

    ana.press("Take-out game…")
    ana.press("Tiny: 4 layers")
    ana.sees("Your turn: draw a block")
    ana.key("n", "n", "Space")
    ana.sees("That one is loose.")
    ana.key(*"s" * 7)
    ana.sees("Your turn: lay it on top")
    ana.key("Enter")
    ana.sees("1 laid")

    ana.sees("Your turn: draw a block")
    ana.armed()
    ana.drag(ana.pixel((0, -37.5, 22.5)), ana.pixel((0, -135, 22.5)))
    ana.sees("Your turn: lay it on top")
    assert ana.pose("block-2-2")[2] > 60
