"""The replay in a real browser: on the guests' page, and in the files that are saved from it or exported."""

import pytest
from browsing import LAPTOP, Browsing
from filming import film_in

from turmbau import Push, Scene, die, save_model
from turmbau.play.dice import commands

pytestmark = pytest.mark.slow
MARKUP = "</script><!--\"'<b>"


def tick_of(page):
    return float(page.page.input_value(".player input"))


def tag_place(page):
    return page.page.locator(".tags > .shown").first.get_attribute("style")


@pytest.fixture
def open_file(browser):
    """None may meet an error, or ask for anything."""
    pages = []

    def open_one(file, **options):
        pages.append((page := Browsing(browser, file.as_uri(), joins=False, **options), file))
        page.sees("turmbau is unofficial")
        return page

    yield open_one
    for page, file in pages:
        page.leave()
        assert (page.errors, page.requests) == ([], [file.as_uri()])


def saved(page, file):
    with page.page.expect_download() as download:
        page.press("Save as a page")
    download.value.save_as(file)
    return file


@pytest.mark.long
def test_a_guest_watches_at_their_own_pace_while_the_game_goes_on_and_saves_it(
    host, visit, browse, open_file, tmp_path
):
    running = host(game="dice", hand="no-sway")
    party = running.party
    ana = visit(running.link, host_key=party.host_key).sit(MARKUP)
    ben = browse(running.link, draws=False).sit("Ben")
    ana.press("Start the game")
    game = ana.until(lambda: party.game)

    def play(until):
        with party.lock:
            while not until(view := game.view(None)):
                game.submit(view.turn, commands.Release() if view.held else game.legal(view.turn)[0])
                for _ in range(60):
                    game.tick()
                while game.stage == "settle":
                    game.tick()
        party.on_change()

    play(lambda view: len(view.tower) >= 2 and view.stage == "throw")
    ana.move("push", strength=1)
    ben.until(lambda: ben.section("fall"))
    ben.page.reload()
    ben.press("Watch again")
    ben.sees(f"{MARKUP} pushed the tower: ")
    ben.until(lambda: tick_of(ben) > 0)
    slider = ben.page.locator(".player input").bounding_box()
    ben.page.touchscreen.tap(slider["x"] + 2, slider["y"] + slider["height"] / 2)
    ben.until(lambda: tick_of(ben) == 0)

    ana.move("go_on")
    ana.until(lambda: game.stage == "throw")
    play(lambda view: view.turn == 1 and view.stage == "throw")
    ben.until(lambda: "Your turn" in ben.page.inner_text("#replay header"))
    events, place = game.view(None).events, ben.until(lambda: tag_place(ben))
    ben.drag((120, 300), (220, 240))
    ben.until(lambda: tag_place(ben) != place)
    ben.key("ArrowRight", "ArrowRight")
    ben.until(lambda: tick_of(ben) == 2)
    collapse = saved(ben, tmp_path / "collapse.html")
    ben.press("Back to the table")
    assert game.view(None).events == events

    ben.press("Seats, link and language")
    table = saved(ben, tmp_path / "table.html")
    assert len(film_in(table)["pieces"]) == len(game.state.table.scene.pieces)
    for file in (collapse, table):
        secrets = (party.link_key, party.host_key, ben.section("you")["key"], "127.0.0.1")
        assert not any(secret in file.read_text("utf-8") for secret in secrets)
    open_file(table, draws=False)
    open_file(collapse, draws=False).sees(f"{MARKUP} pushed the tower: ")


def test_an_exported_file_is_drawn_and_played_by_keys_and_keeps_markup_as_text(open_file, tmp_path):
    push = Push(by=MARKUP, target=MARKUP, velocity_mm_s=(900, 0, 0), at_s=0.2)
    save_model(Scene([die("low", (0, 0, 8)), die(MARKUP, (0, 0, 24))]).with_actions(push), tmp_path / "a&b.html")
    page = open_file(tmp_path / "a&b.html", size=LAPTOP)
    page.page.set_viewport_size({"width": 400, "height": 400})
    page.sees(f"0.20 s\n{MARKUP} pushed {MARKUP}: {MARKUP} fell")
    assert page.page.title() == "a&b – turmbau" and page.page.locator("script").count() == 3

    page.key("Home")
    page.until(lambda: tick_of(page) == 0)
    before = page.page.locator("canvas").screenshot(mask=[page.page.locator(".caption")])
    page.key("ArrowUp", "ArrowUp", " ")
    page.until(lambda: tick_of(page) == film_in(tmp_path / "a&b.html")["ticks"])
    assert page.page.input_value("select") == "1" and "WebGL2" not in page.reads
    assert page.page.locator("canvas").screenshot(mask=[page.page.locator(".caption")]) != before
