"""How far from where its player saw it a die is let go, in Chromium, with and without a slow network.

Usage: python benchmarks/fair_timing.py [DICE]
"""

import math
import random
import sys
import tempfile
from pathlib import Path

import numpy as np
from delaying import delayed
from report import Report

from turmbau.base.processes import AtOnce
from turmbau.host.hosting import Host
from turmbau.host.party import Party
from turmbau.host.saving import PartyFolder
from turmbau.physics.ticks import tick_of
from turmbau.play.dice import Stage, commands
from turmbau.presentation.choices import Choices, Wish

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from browsing import Browsing, chromium
from visitor import Visitor

NETWORKS = {"no delay": (0.0, 0.0), "300 ms and up to 100 ms of jitter, each way": (0.3, 0.1)}
TARGET_MM = 0.5
TALLEST = 4
NOTE_WHAT_IS_SEEN = """async () => {
    const { own } = await import('./table/table.js');
    addEventListener('pointerdown', () => ([window.seen] = own.poses.values()), true);
}"""
SAY = "async (command) => (await import('./link.js')).move(command)"
LET_GO_UNTIMED = """async () => {
    const [{ state, poses }, { move }] = [await import('./state.js'), await import('./link.js')];
    window.seen = poses.get(state.held.id);
    move({ do: 'let_go' });
}"""


def bring_a_die_that_fits(party: Party) -> None:
    """For the first seat. It fells a tower that grows tall, so that the game never ends."""
    with party.lock:
        game = party.game
        game.advance()
        if len(game.state.tower) >= TALLEST:
            game.submit(0, commands.PushTower(1, die=game.state.tower[0]))
            game.advance()
        while not game.allows(0, commands.PickUp()):
            game.submit(game.state.match.turn, commands.ThrowDice() if game.stage is Stage.THROW else commands.Pass())
            game.advance()
        party.on_change()


def miss_mm(party: Party, page: Browsing, is_timed: bool, rng: random.Random) -> float:
    """The player drags the die a little, steadies it every other time, and lets go at some moment."""
    bring_a_die_that_fits(party)
    state, is_steadied = party.game.state, rng.random() < 0.5
    page.until(lambda: page.section("dice")["may_stack"] and page.section("dice")["needed"] == state.match.needed)
    if is_timed:
        page.press(f"Stack the {state.match.needed}")
    else:
        page.page.evaluate(SAY, {"do": "pick_up", "steady": is_steadied})
    page.until(lambda: page.section("dice")["aiming"])
    page.armed()
    if is_timed:
        page.drag((180, 200), (180 + rng.uniform(-25, 25), 200 + rng.uniform(-25, 25)))
        if is_steadied:
            page.page.keyboard.down("Shift")
    page.page.wait_for_timeout(rng.uniform(300, 1200))
    page.press("Let go") if is_timed else page.page.evaluate(LET_GO_UNTIMED)
    page.page.keyboard.up("Shift")
    page.until(lambda: not page.section("held") and not party.busy)
    with party.lock:
        let_go = state.table.last_move.actions[-1]
        frame = dict(state.table.film)[tick_of(let_go.at_s)]
    return math.dist(frame.scene.piece(let_go.target).position_mm, page.page.evaluate("window.seen")[:3])


def misses_mm(browser: object, network: tuple[float, float], dice: int) -> dict[bool, list[float]]:
    with tempfile.TemporaryDirectory() as path:
        folder = PartyFolder(Path(path))
        host = Host(folder.new_party(Wish(Choices(game="dice", seed=1), 0), AtOnce()), folder)
        host.start("127.0.0.1")
        try:
            with delayed(host.link, *network) as link:
                page, other = Browsing(browser, link, draws=False).sit("Ana"), Visitor(host.link).sit("Ben")
                page.press("Start the game")
                page.until(lambda: host.party.game)
                page.page.evaluate(NOTE_WHAT_IS_SEEN)
                rng = random.Random(1)
                found = {timed: [miss_mm(host.party, page, timed, rng) for _ in range(dice)] for timed in (True, False)}
                page.leave()
                other.leave()
                return found
        finally:
            host.stop()


def main(dice: int = 20) -> int:
    report = Report(f"From the die on the screen to the die as it is let go: {dice} each, with the normal hand")
    with chromium() as browser:
        for name, network in NETWORKS.items():
            for is_timed, misses in misses_mm(browser, network, dice).items():
                told = f"median {np.median(misses):.2f} mm, at most {max(misses):.2f} mm"
                if is_timed:
                    report.figure(f"{name}, by the page's tick", told, f"{TARGET_MM} mm", max(misses) < TARGET_MM)
                else:
                    report.figure(f"{name}, by the time of arrival", told)
    return report.exit_code


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
