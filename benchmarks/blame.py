"""How the time for blame grows with the actions of one episode. Usage: python benchmarks/blame.py"""

import sys
import time
from collections.abc import Callable

from report import Report

from turmbau import Blow, Place, Push, die
from turmbau.physics.blame import find_causes
from turmbau.physics.episode import replay
from turmbau.scene import samples
from turmbau.scene.actions import Action

PLAYERS = ("Ada", "Ben", "Cy")
GAP_S = 1 / 40
FEW, MANY = 250, 1000


def push(by: str, at_s: float, target: str, speed_mm_s: float) -> Push:
    return Push(by=by, at_s=at_s, target=target, velocity_mm_s=(speed_mm_s, 0, 0))


def touches(count: int) -> list[Action]:
    return [push(PLAYERS[n % 3], n * GAP_S, "d1", (-1) ** n) for n in range(count)]


def last_push(count: int) -> tuple[list[Action], set[str]]:
    return [*touches(count - 1), push("Eve", count * GAP_S, "d2", 600)], {"Eve"}


def in_a_draught(count: int) -> tuple[list[Action], set[str]]:
    actions, culprits = last_push(count - 1)
    return [Blow(by="Dee", at_mm=(0, 5000, 8), seconds=count * GAP_S), *actions], culprits


def spoilt_placement(count: int) -> tuple[list[Action], set[str]]:
    placement = Place(by="Ada", at_s=count * GAP_S, piece=die("n", (-5, 0, 40.2)))
    return [*touches(count - 2), push("Eve", 0.9 * count * GAP_S, "d2", 220), placement], {"Eve"}


def many_falls(count: int) -> tuple[list[Action], set[str]]:
    """Every tenth action drops a die beside the column."""
    actions = touches(count)
    for n in range(0, count, 10):
        place = (30 + 30 * (n // 100), 3 * (n % 100), 40)
        actions[n] = Place(by=actions[n].by, at_s=actions[n].at_s, piece=die(f"x{n}", place))
    return actions, set(PLAYERS)


def blame_s(episode_of: Callable[[int], tuple[list[Action], set[str]]], count: int) -> tuple[float, float]:
    """The time for blame, and that for the episode itself."""
    actions, culprits = episode_of(count)
    began = time.process_time()
    episode = replay(samples.column(2), sorted(actions, key=lambda action: action.at_s))
    played = time.process_time()
    causes = find_causes(episode.record, episode.fallen)
    assert {cause.by for cause in causes.values()} == culprits, causes
    return time.process_time() - played, played - began


def main() -> int:
    report = Report(f"Blame for {MANY} actions over {FEW}, where linear is {MANY // FEW}")
    episodes = {
        "touches, and a last push": last_push,
        "the same in a draught that lasts throughout": in_a_draught,
        "a sound placement that an earlier push spoils": spoilt_placement,
        "a fall at every tenth action": many_falls,
    }
    for name, episode_of in episodes.items():
        (few_s, _), (many_s, played_s) = (blame_s(episode_of, count) for count in (FEW, MANY))
        told = f"{many_s / few_s:.1f} ({many_s:.1f} s against {few_s:.1f} s; the episode itself takes {played_s:.1f} s)"
        report.figure(name, told, "6", many_s <= 6 * few_s)
    return report.exit_code


if __name__ == "__main__":
    sys.exit(main())
