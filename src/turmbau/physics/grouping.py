"""What can reach what: the groups of bodies within a tick, and the pieces and actions within an episode."""

import math
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from weakref import WeakKeyDictionary

from turmbau.base.tolerances import REACH_MM
from turmbau.geometry.graphs import components
from turmbau.physics.bodies import Body, Group, Hold
from turmbau.physics.ticks import TICK_S, tick_of
from turmbau.scene.shapes.solid import Bounds

_REVIEW_TICKS = tick_of(0.1)
_AHEAD_S = 1.5 * TICK_S  # a piece may speed up within the tick

Node = str | int
"""A piece's id, or an action's number in its episode."""


@dataclass
class Reach:
    """Pieces that could touch are linked, and so is an action with what it acts on."""

    linked: dict[Node, frozenset[Node]] = field(default_factory=dict)

    def link(self, nodes: Iterable[Node]) -> None:
        parts = {self.linked.get(node) or frozenset([node]) for node in nodes}
        if len(parts) > 1:
            joined = frozenset().union(*parts)
            self.linked.update(dict.fromkeys(joined, joined))

    def are_linked(self, nodes: Iterable[Node]) -> bool:
        parts = set(map(self.linked.get, nodes))
        return len(parts) == 1 and None not in parts

    def actions_on(self, id: str) -> tuple[int, ...]:
        """Those that can have had any effect on this piece. Two pieces have the same, or none in common."""
        return _actions_among(self.linked.get(id, frozenset()))


@lru_cache(maxsize=16)
def _actions_among(nodes: frozenset[Node]) -> tuple[int, ...]:
    return tuple(sorted(node for node in nodes if isinstance(node, int)))


@dataclass(slots=True)
class Sweep:
    """The space that a group may take up within a tick: its bounds, and those of each body."""

    bounds: Bounds
    parts: list[Bounds]

    @staticmethod
    def of(bodies: Sequence[Body]) -> "Sweep":
        if len(bodies) == 1:
            return Sweep(bounds := _swept(bodies[0], bodies[0].speed_mm_s + bodies[0].gain_mm_s), [bounds])
        fastest_mm_s = max(body.speed_mm_s + body.gain_mm_s for body in bodies)
        parts = [_swept(body, fastest_mm_s) for body in bodies]
        x0, y0, z0, x1, y1, z1 = zip(*parts, strict=True)
        return Sweep((min(x0), min(y0), min(z0), max(x1), max(y1), max(z1)), parts)

    def gap_mm(self, other: "Sweep") -> float:
        """At most the distance between the two; 0 or less if they meet."""
        least_mm = _gap_mm(self.bounds, other.bounds)
        if least_mm > 0 or len(self.parts) == len(other.parts) == 1:
            return least_mm
        least_mm = math.inf
        for own in self.parts:
            for theirs in other.parts if _gap_mm(own, other.bounds) < least_mm else ():
                if (least_mm := min(least_mm, _gap_mm(own, theirs))) <= 0:
                    return least_mm
        return least_mm


_HELD_SWEEPS = WeakKeyDictionary[Hold, Sweep]()


def _held_sweep(hold: Hold) -> Sweep:
    """It never changes, so it is kept for as long as the hold lasts."""
    return _HELD_SWEEPS.get(hold) or _HELD_SWEEPS.setdefault(hold, Sweep.of(hold.bodies))


def _gap_mm(a: Bounds, b: Bounds) -> float:
    return max(a[0] - b[3], a[1] - b[4], a[2] - b[5], b[0] - a[3], b[1] - a[4], b[2] - a[5])


def _swept(body: Body, fastest_mm_s: float) -> Bounds:
    """It sweeps along its path. What it may have of speed beyond that, by spin or by a hit, can go any way."""
    (x, y, z), (vx, vy, vz) = body.motion.position_mm, body.motion.velocity_mm_s
    x0, y0, z0, x1, y1, z1 = body.solid.bounds(body.motion.rotation)
    lands = z + z0 + _AHEAD_S * vz < REACH_MM  # the table may turn it any way, too
    any_way = REACH_MM / 2 + _AHEAD_S * (fastest_mm_s if lands else fastest_mm_s - math.hypot(vx, vy, vz))
    dx, dy, dz = _AHEAD_S / 2 * vx, _AHEAD_S / 2 * vy, _AHEAD_S / 2 * vz
    x, y, z, dx, dy, dz = x + dx, y + dy, z + dz, any_way + abs(dx), any_way + abs(dy), any_way + abs(dz)
    return (x + x0 - dx, y + y0 - dy, z + z0 - dz, x + x1 + dx, y + y1 + dy, z + z1 + dz)


class Grouping:
    """Works the groups out only when they may have changed.

    It keeps the least gap between any two, and in each tick takes off what the fastest piece can travel. So they join
    as soon as they could touch. That they have parted is looked for only now and then.
    """

    def __init__(self, bodies: Collection[Body]) -> None:
        self._bodies = bodies
        self._groups: list[Group] | None = None
        self._clearance_mm = 0.0
        """Any group with a body awake is at least this far from any other."""
        self._ticks_since_review = 0

    def forget(self) -> None:
        """A body has come, gone or been woken."""
        self._groups = None

    def awake(self) -> list[Group]:
        """The groups for the next tick, but for those in which all is held."""
        self._ticks_since_review += 1
        if self._groups is None:
            return self._regroup(())
        self._groups = groups = [group for group in self._groups if not all(body.hold for body in group)]
        if not groups:
            return groups
        if self._ticks_since_review >= _REVIEW_TICKS and any(len(group) > 1 for group in groups):
            return self._regroup(())
        self._clearance_mm -= 2 * _AHEAD_S * max(body.speed_mm_s + body.gain_mm_s for group in groups for body in group)
        return groups if self._clearance_mm > 0 else self._regroup(groups)

    def _regroup(self, kept: Sequence[Group]) -> list[Group]:
        if not kept:
            self._ticks_since_review = 0
        self._groups, self._clearance_mm = awake_groups(self._bodies, kept)
        return self._groups


def awake_groups(bodies: Iterable[Body], kept: Sequence[Group] = ()) -> tuple[list[Group], float]:
    """The groups with a body that is not held, and their clearance. Neither a hold nor a `kept` group is split."""
    kept_in = {body: number for number, group in enumerate(kept) for body in group}
    places, parts = dict[Body, int](), dict[Hold | Body | int, list[Body]]()
    for body in bodies:
        places[body] = len(places)
        parts.setdefault(kept_in.get(body, body.hold or body), []).append(body)
    groups = [tuple(part) for part in parts.values()]
    holds = [key if isinstance(key, Hold) else None for key in parts]
    while len(groups) > 1 and not all(holds):
        sweeps = [_held_sweep(hold) if hold else Sweep.of(group) for group, hold in zip(groups, holds, strict=True)]
        links, clearance_mm = _meetings(sweeps, holds)
        if not links:
            return [group for group, hold in zip(groups, holds, strict=True) if not hold], clearance_mm
        # What is joined is swept anew, since a piece that is hit passes the speed on within the same tick.
        joined = components(len(groups), links)
        groups = [tuple(sorted((b for part in each for b in groups[part]), key=places.__getitem__)) for each in joined]
        holds = [holds[each[0]] if len(each) == 1 else None for each in joined]
    return ([] if all(holds) else groups), math.inf


def _meetings(sweeps: Sequence[Sweep], holds: Sequence[Hold | None]) -> tuple[list[tuple[int, int]], float]:
    """The pairs that meet, and the least gap between the others. Two holds never meet."""
    lows = list(zip(*(sweep.bounds[:3] for sweep in sweeps), strict=True))
    axis = max(range(3), key=lambda axis: max(lows[axis]) - min(lows[axis]))
    order = sorted(range(len(sweeps)), key=lows[axis].__getitem__)
    links, clearance_mm = [], math.inf
    for place, first in enumerate(order, 1):
        end = sweeps[first].bounds[3 + axis]
        for second in order[place:]:
            if lows[axis][second] - end > clearance_mm:
                break
            if holds[first] and holds[second]:
                continue
            if (gap_mm := sweeps[first].gap_mm(sweeps[second])) <= 0:
                links.append((first, second))
            clearance_mm = min(clearance_mm, max(gap_mm, 0))
    return links, clearance_mm
