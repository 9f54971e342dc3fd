"""Building together and the take-out game, through the page."""

from contextlib import ExitStack
from functools import partial

import pytest
from browsing import LAPTOP, SIDEWAYS, fits_its_screen
from delaying import Relay

pytestmark = pytest.mark.slow
LOOSE_MIDDLES = 0  # a seed whose two lowest layers have a loose middle block
# Nobody looks, so not even the palette's pictures are drawn, and ten frames a second are enough.
SPARING_FRAMES = """
for (const name of ["drawArrays", "drawElements", "drawArraysInstanced", "drawElementsInstanced", "clear"])
    WebGL2RenderingContext.prototype[name] = () => {};
CanvasRenderingContext2D.prototype.drawImage = () => {};
window.requestAnimationFrame = (frame) => setTimeout(() => frame(performance.now()), 100);"""


@pytest.fixture
def browse(browse):
    return partial(browse, prepare=lambda page: page.add_init_script(SPARING_FRAMES))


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


@pytest.mark.long
def test_two_phones_and_a_laptop_build_and_play_the_take_out_game_while_one_drops_out(host, browse):
    running = host(game="sandbox", seed=LOOSE_MIDDLES)
    with ExitStack() as held:
        relays = [held.enter_context(Relay(running.link, 0.15, 0.03, seed)) for seed in range(3)]
        ana, ben = browse(relays[0].link).sit("Ana"), browse(relays[1].link, LAPTOP).sit("Ben")
        ana.press("Start the game")
        cem = browse(relays[2].link, SIDEWAYS)
        cem.press("Sit down")
        cem.sit("Cem")
        guests = (ana, ben, cem)

        ben.until(lambda: ben.section("stock"))
        ben.key("3")
        domino = ben.until(lambda: ben.section("hand")["held"])
        ben.key("ArrowRight", "Enter")
        ben.until(lambda: domino in ben.section("sandbox")["pieces"])
        ben.key("b", "n", "Enter")
        ben.sees("Ben rolled a ball: domino 1 fell.")
        ben.press("Clear")
        ana.until(lambda: not ana.pose(domino))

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
        ana.sees("Cem pushed domino 2: domino 2 fell.")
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

        ben.sees("Your turn: draw a block")
        ben.key(*"n" * 4, "Space")
        ben.sees("That one is loose.")
        ben.key(*"s" * 7)
        ben.sees("Your turn: lay it on top")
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
