"""A host with six seats and ten watchers: how soon a move is seen, its traffic, its memory, and a slow network.

Usage: python benchmarks/hosting.py [bricks|dice|memory|delay…]
"""

import asyncio
import json
import math
import re
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

import numpy as np
from crowd import SEATS, Guest, crowd, hosting, seen_by_all
from delaying import delayed
from report import Report

from turmbau.host.page_files import page_files
from turmbau.physics.ticks import TICK_S, tick_of

COLORS = ("red", "blue", "yellow", "purple")
BRICKS = [f"{color}-{number}" for color in COLORS for number in (1, 2)]
TIMED_MOVES, LONG_GAME_MOVES, MOVES_A_READING = 600, 8064, 1008
COLLAPSES, TALLEST = 4, 21 - SEATS
AIM_GAP_S = 0.033  # as the page sends them
HELD_TICKS, TICKS_A_WORD = tick_of(1.0), 6  # while it holds a die still, a page speaks that often
DELAY_S = 0.15
QUIET_S = 0.06  # with no update for so long, all the guests have the same state
Waits = defaultdict[str, list[asyncio.Future[float]]]


async def report_waits(report: Report, game: str, waits: Waits) -> None:
    for kind, futures in waits.items():
        middle, most = 1000 * np.percentile(await asyncio.gather(*futures), [50, 95])
        told = f"median {middle:.0f} ms, 95th percentile {most:.0f} ms, of {len(futures)}"
        report.figure(f"{game}, {kind}: seen by all", told, "100 ms", most < 100)


def report_traffic(report: Report, when: str, guests: list[Guest], since: float) -> None:
    most = max(
        sum(size for at, size in arrivals if start <= at < start + 1)
        for guest in guests
        for arrivals in [[each for each in guest.arrivals if each[0] >= since]]
        for start, _ in arrivals
    )
    report.figure(f"the most that a guest gets in any second {when}", f"{most / 1000:.0f} kB", "100 kB", most < 100_000)


# TowerBrix


async def deal(guests: list[Guest]) -> None:
    await guests[0].move("deal")
    await guests[0].sees(lambda guest: guest["building"]["bricks"])


async def carry(guests: list[Guest], seat: int, brick: str, x: float, path_y: list[float], waits: Waits) -> None:
    """One move: take the brick, lead it along a straight path, and put it down."""
    mover, way = guests[seat], math.copysign(1, path_y[-1])

    def is_held(guest: Guest) -> bool:
        return guest["hand"].get("held") == brick or any(tag["on"] == brick for tag in guest["tags"])

    waits["taking a brick"].append(taken := seen_by_all(guests, is_held))
    grip_mm = mover[f"poses/{brick}"][:2]
    await mover.move("take", piece=brick)
    await mover.say("aim", eye_mm=[*grip_mm, 2000], direction=[0, 0, -1], snap=False)
    await taken
    for y in path_y:
        # An aim that a later one has overtaken counts as seen with that one.
        has_come = seen_by_all(guests, lambda guest, y=y: way * (guest[f"poses/{brick}"][1] - y) > -0.01)
        waits["carrying it"].append(has_come)
        await mover.say("aim", eye_mm=[x, y, 2000], direction=[0, 0, -1], snap=False)
        await asyncio.sleep(AIM_GAP_S)
    waits["placing it"].append(placed := seen_by_all(guests, lambda guest: not is_held(guest)))
    await mover.say("put_down")
    await placed


async def lay_the_bases(guests: list[Guest]) -> None:
    """In every other move, the first seat's brick lands on one, and the second seat's topples off the other."""
    await deal(guests)
    for brick, x in zip(BRICKS[SEATS:], (0, 104), strict=True):
        await carry(guests, 0, brick, x, [40], defaultdict(list))


async def all_build(guests: list[Guest], moves: int, aims: int, waits: Waits) -> None:
    async def build(seat: int) -> None:
        for move in range(moves // SEATS):
            path_y = np.linspace(-40, 40, aims + 1)[1:] * (-1) ** move
            await carry(guests, seat, BRICKS[seat], (0, 120, -70, -140, -210, 260)[seat], path_y.tolist(), waits)

    await asyncio.gather(*map(build, range(SEATS)))
    assert not any(guest.refusals for guest in guests)


async def bricks(report: Report) -> None:
    with hosting("bricks") as (link, _):
        async with crowd(link) as guests:
            await lay_the_bases(guests)
            began = time.perf_counter()
            await all_build(guests, TIMED_MOVES, 10, waits := defaultdict(list))
            await report_waits(report, "six build at once", waits)
            report_traffic(report, "while six build", guests, began)


async def memory(report: Report) -> None:
    with hosting("bricks") as (link, host):
        async with crowd(link) as guests:
            await lay_the_bases(guests)
            readings = []
            for _ in range(LONG_GAME_MOVES // MOVES_A_READING):
                await all_build(guests, MOVES_A_READING, 1, defaultdict(list))
                readings.append(sum(each.memory_info().rss for each in (host, *host.children())) / 2**20)
    told = f"{', '.join(f'{each:.1f}' for each in readings)} MB"
    report.figure(f"the host and its worker, after every {MOVES_A_READING} moves of one round", told)
    growth_mb = 1000 / MOVES_A_READING * np.polyfit(range(len(readings)), readings, 1)[0]
    report.figure("its growth in 1,000 moves", f"{growth_mb:.2f} MB", "0.1 MB", growth_mb < 0.1)


async def win_a_round(guests: list[Guest]) -> str:
    await deal(guests)
    for number, brick in enumerate(BRICKS):
        await carry(guests, number % SEATS, brick, 0, [1], defaultdict(list))
    first = guests[0]
    await first.sees(lambda guest: len(guest["building"]["about"]) == len(BRICKS))
    await first.move("finish")
    await first.sees(lambda guest: guest["cards"]["judging"])
    while first.is_offered("judge_next"):
        before = first["status"], first["cards"]
        await first.move("judge_next")
        await first.sees(lambda guest, before=before: (guest["status"], guest["cards"]) != before)
    return first["status"]["title"]


# Würfelturm


async def stack(guests: list[Guest], mover: Guest, waits: Waits) -> None:
    """As a page does: it names the ticks of the hold, and the host's hand follows. The steadied die goes after 1 s."""
    waits["picking a die up"].append(picked := seen_by_all(guests, lambda guest: guest["held"]))
    await mover.move("pick_up", steady=True, tick=0)
    await picked
    for tick in range(TICKS_A_WORD, HELD_TICKS + 1, TICKS_A_WORD):
        await asyncio.sleep(TICKS_A_WORD * TICK_S)
        await mover.move("aim", steady=True, tick=tick)
    waits["letting it go"].append(released := seen_by_all(guests, lambda guest: not guest["held"]))
    await mover.move("let_go", tick=HELD_TICKS)
    await released


async def play_dice(
    guests: list[Guest], waits: Waits, enough: Callable[[Guest], object], dice_kept: int
) -> list[float]:
    """How far off the one below each die came to lie. A seat passes once it has only `dice_kept`."""
    offsets_mm = {}
    while not enough(first := guests[0]):
        await asyncio.sleep(0.01)
        for seat, guest in enumerate(guests[:SEATS]):
            if time.perf_counter() - max(each.arrivals[-1][0] for each in guests) < QUIET_S:
                break
            dice, before = guest["dice"], [(each["looks"], each["dice"], each["news"]) for each in guests]
            do = next(
                (do for do in ("go_on", "pass") if guest.is_offered(do)), "throw" * bool(dice.get("most_to_throw"))
            )
            if do and len(tower := dice["tower"]) > 1 and not dice["fallen"]:
                offsets_mm[tower[-1]] = math.dist(*(guest[f"poses/{id}"][:2] for id in tower[-2:]))
            if dice.get("may_stack") and int(first["seats"][seat]["note"].split()[0]) > dice_kept:
                await stack(guests, guest, waits)
            elif do:
                was = dict(zip(guests, before, strict=True))
                done = seen_by_all(
                    guests, lambda each, was=was: (each["looks"], each["dice"], each["news"]) != was[each]
                )
                waits["a throw or a pass"].append(done)
                await guest.move(do)
                await done
    return list(offsets_mm.values())


async def dice(report: Report) -> None:
    """Again and again, the tower grows until every seat has one die left, and is then shaken down."""

    def is_tall(guest: Guest) -> bool:
        return len(guest["dice"]["tower"]) == TALLEST and not guest["dice"]["fallen"]

    with hosting("dice", "--hand", "no-sway") as (link, _):
        async with crowd(link) as guests:
            waits, first, began, fallen = defaultdict(list), guests[0], time.perf_counter(), []
            for _ in range(COLLAPSES):
                await play_dice(guests, waits, is_tall, dice_kept=1)
                await first.move("shake", strength=1)
                await seen_by_all(guests, lambda guest: guest["dice"]["fallen"])
                fallen.append(re.search(r"(\d+) dice fell", first["status"]["banner"])[1])
            await report_waits(report, "Würfelturm", waits)
            report_traffic(report, f"of a game with collapses of {', '.join(fallen)} dice", guests, began)


async def delay(report: Report) -> None:
    cards = [
        {"id": f"E{number}", "text": f"At least 1 {COLORS[number % 4]} brick is horizontal.", "value": 2 + number // 8}
        for number in range(12)
    ]
    with tempfile.TemporaryDirectory() as folder:
        deck = Path(folder) / "easy.json"
        deck.write_text(json.dumps({"format": "turmbau-deck", "version": 1, "bricks": "green", "cards": cards}))
        with hosting("bricks", "--deck", str(deck)) as (link, _), delayed(link, DELAY_S) as slow_link:
            async with crowd(slow_link) as guests:
                title = await win_a_round(guests)
    report.figure(f"TowerBrix, {1000 * DELAY_S:.0f} ms late each way", title, "a won round", "won" in title)
    for delay_s in (0, DELAY_S):
        with hosting("dice") as (link, _), delayed(link, delay_s) as slow_link:
            async with crowd(slow_link) as guests:
                offsets_mm = await play_dice(guests, defaultdict(list), lambda guest: guest["outcome"], dice_kept=0)
        told = (
            f"{guests[0]['outcome']['title']} {len(offsets_mm)} dice lie {np.mean(offsets_mm):.1f} mm off, on average"
        )
        report.figure(f"Würfelturm, {1000 * delay_s:.0f} ms late each way", told)


def main(names: list[str]) -> int:
    report = Report("Hosting, with six seats and ten watchers on loopback")
    weight = sum(len(file.content) for file in page_files().values())
    report.figure("all the page's files, in both languages", f"{weight / 1000:.0f} kB", "1 MB", weight < 10**6)
    for part in (bricks, dice, memory, delay):
        if not names or part.__name__ in names:
            asyncio.run(part(report))
    return report.exit_code


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
