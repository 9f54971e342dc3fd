"""Which bodies could touch each other within a tick. That is worked out only when it may have changed."""

import math
from collections.abc import Collection, Iterable, Sequence

from turmbau.geometry.graphs import components
from turmbau.physics.bodies import Body, Group, Hold
from turmbau.physics.sweeps import AHEAD_S, Sweep
from turmbau.physics.ticks import tick_of

_REVIEW_TICKS = tick_of(0.1)


class Grouping:
    """Groups join as soon as they could touch. That they have parted is looked for only now and then."""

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
        self._clearance_mm -= 2 * AHEAD_S * max(body.speed_mm_s for group in groups for body in group)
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
        sweeps = [hold.sweep if hold else Sweep.of(group) for group, hold in zip(groups, holds, strict=True)]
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
