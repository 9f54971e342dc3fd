"""The X-ray, the sound and the buzz in a real browser."""

import pytest
from browsing import fits_its_screen

pytestmark = pytest.mark.slow

LISTEN = """
window.heard = [];
for (const [kind, name] of [[AudioBufferSourceNode, "knock"], [OscillatorNode, "chime"]]) {
  const start = kind.prototype.start;
  kind.prototype.start = function (...when) { heard.push(name); start.apply(this, when); };
}
navigator.vibrate = () => heard.push("buzz") > 0;
"""
INK_AT = """([x, y]) => {
  const sheet = document.querySelector(".xray-ink"), box = sheet.getBoundingClientRect();
  return sheet.getContext("2d").getImageData(x - box.x, y - box.y, 1, 1).data[3];
}"""
CROWDING = """async () => {
  const { xray } = (await import("./state.js")).state;
  xray.forces = Array(100).fill(xray.forces[0]);
  (await import("./table/table.js")).drawSoon();
}"""


def test_the_xray_follows_the_camera_and_a_first_tap_only_shows_a_pieces_forces(host, visit, browse):
    running = host()
    ben, ana = visit(running.link, host_key=running.party.host_key).sit("Ben"), browse(running.link, draws=False)
    ana.sit("Ana")
    ben.press("Start the game")
    ben.press("Deal")
    ben.until(lambda: ben.building and ben.building["bricks"])
    ben.put("red-1", 40, 0)
    ana.press("X-ray")
    ana.until(lambda: ana.section("xray")["forces"])
    ana.press("Legend")
    ana.sees("Centre of mass, with its plumb line")
    assert "It stands" in ana.reads and "greatest only" not in ana.reads and fits_its_screen(ana)
    ana.until(lambda: ana.page.evaluate(CROWDING) or "(the greatest only)" in ana.reads)
    ana.press("Legend")

    centre = ben.poses["red-1"]
    before = ana.pixel(centre)
    ana.drag((30, 150), (200, 150))
    assert ana.pixel(centre) != before
    ana.until(lambda: ana.page.evaluate(INK_AT, ana.pixel(centre)) == 255)
    ana.tap(centre)
    assert not ana.page.evaluate("async () => (await import('./games/carrying.js')).holding()")
    ana.take("red-1")
    ana.press("X-ray")
    ana.until(lambda: not ana.section("xray") and "Legend" not in ana.reads)


def test_a_phone_buzzes_once_a_turn_and_plays_only_new_knocks_unless_muted(host, visit, browse):
    running = host(game="dice", hand="no-sway")
    ben = visit(running.link, host_key=running.party.host_key).sit("Ben")
    ana = browse(running.link, draws=False, prepare=lambda page: page.add_init_script(LISTEN)).sit("Ana")

    def heard(what):
        return ana.page.evaluate("heard").count(what)

    def throw_and_pass(seat, move):
        game = running.party.game
        move("throw", count=1)
        ben.until(lambda: game.view(None).turn != seat or game.stage == "stack")
        if game.view(None).turn == seat:
            move("pass")
        ben.until(lambda: game.view(None).turn != seat)

    def anas_move(do, **fields):
        ana.until(lambda: ana.section("turn") and (do == "throw" or ana.section("dice")["may_stack"]))
        ana.page.evaluate("async command => (await import('./link.js')).move(command)", {"do": do, **fields})

    def back_to_ana():
        throw_and_pass(1, anas_move)
        ana.until(lambda: "Your turn" not in ana.page.title())
        throw_and_pass(0, ben.move)
        ana.until(lambda: "Your turn" in ana.page.title())

    ben.press("Start the game")
    ben.until(lambda: ben.dice)
    if ben.turn:
        throw_and_pass(0, ben.move)
    ana.until(lambda: heard("buzz") == 1)
    back_to_ana()
    assert heard("buzz") == 2 and heard("knock") > 0 and not heard("chime")

    ana.page.evaluate("async () => { heard.length = 0; (await import('./link.js')).connect(); }")
    ana.page.evaluate("navigator.vibrate = undefined")  # as on an iPhone
    ana.press("Mute")
    ana.until(lambda: not ana.section("knocks"))
    ana.press("Mute")
    ana.until(lambda: ana.section("knocks"))
    assert ana.page.evaluate("heard") == []
    back_to_ana()
    assert heard("chime")

    ana.press("Mute")
    ana.page.reload()
    ana.until(lambda: "Your turn" in ana.page.title())
    assert ana.button("Mute").get_attribute("aria-pressed") == "true"
    assert ana.page.evaluate("heard") == [] and not ana.section("knocks")
