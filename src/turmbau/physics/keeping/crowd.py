"""Who among thousands of bodies is awake, who is in which hold, and which holds can be reached."""

from collections.abc import Collection

import numpy as np

from turmbau.base.arrays import Floats, Ints
from turmbau.base.tolerances import CALM_MM_S, REACH_MM
from turmbau.geometry.graphs import components
from turmbau.physics.bodies import Body
from turmbau.physics.keeping.places import Places
from turmbau.physics.ticks import GRAVITY_MM_S2, TICK_S

_MOST_HASTE = 1.5  # a piece may send a lighter one off faster than itself
_CALM_WAY_MM = REACH_MM + 0.1 * CALM_MM_S  # in the longest leg
_SHARE_THROUGH_A_JUMBLE = 0.5  # of the speed, at most, that a hit passes on through pieces that lie askew
_NO_HOLD = -1
_GAIN_MM = REACH_MM / 10  # a way that is longer by less is not followed up again


class Crowd(Places):
    def __init__(self, bodies: Collection[Body]) -> None:
        super().__init__(bodies)
        self._hold_of = np.full(len(bodies), _NO_HOLD)
        """A hold goes by the number of its first body."""
        self._leans = np.zeros(len(bodies), bool)
        self._note_holds(np.arange(len(bodies)))
        masses_g = [body.moving_mass_g for body in self.bodies] or [1]
        self._haste = min(max(masses_g) / min(masses_g), _MOST_HASTE)

    def update(self, numbers: Ints) -> None:
        super().update(numbers)
        self._note_holds(numbers)

    def _note_holds(self, numbers: Ints) -> None:
        holds = [body.hold for body in self.at(numbers)]
        self._hold_of[numbers], self._leans[numbers] = _NO_HOLD, False
        if held := [hold for hold in holds if hold]:
            numbers = numbers[[hold is not None for hold in holds]]
            self._hold_of[numbers] = self.numbers(hold.bodies[0] for hold in held)
            self._leans[numbers] = [bool(hold.footing) for hold in held]
        self.awake, self.held = np.flatnonzero(self._hold_of == _NO_HOLD), np.flatnonzero(self._hold_of != _NO_HOLD)

    def ways_mm(self, numbers: Ints, ticks: int) -> Floats:
        """How far each may get by itself in so many ticks."""
        seconds = ticks * TICK_S
        return REACH_MM + self._haste * seconds * (self.speeds_mm_s(numbers) + GRAVITY_MM_S2 * seconds / 2)

    def farthest_way_mm(self, ticks: int) -> float:
        """Any awake body may go that far, since a hit passes the speed on."""
        return float(self.ways_mm(self.awake, ticks).max(initial=0))

    def neighbourhoods(self, numbers: Ints, ticks: int) -> list[list[Body]]:
        """Those that may meet in so many ticks, or may have met in as many."""
        ways_mm = np.where(self.speeds_mm_s(numbers) > 0, self.ways_mm(numbers, ticks), REACH_MM / 2)
        return self._joined(numbers, *self.near_pairs(numbers, ways_mm[:, None]))

    def clusters(self, numbers: Ints) -> tuple[list[list[Body]], Ints]:
        """Those that touch each other; and by its number, how many others each body touches."""
        first, second = self.touching(numbers)
        touches = np.bincount(numbers[np.concatenate([first, second])], minlength=len(self.bodies))
        return self._joined(numbers, first, second), touches

    def _joined(self, numbers: Ints, first: Ints, second: Ints) -> list[list[Body]]:
        bodies, links = self.at(numbers), zip(first.tolist(), second.tolist(), strict=True)
        return [[bodies[member] for member in members] for members in components(len(bodies), links)]

    def neighbours(self, bodies: Collection[Body]) -> list[Body]:
        """The others that touch these."""
        numbers = self.numbers(bodies)
        return self.at(self.reached(numbers, REACH_MM, np.delete(np.arange(len(self.bodies)), numbers)))

    def reached(self, sources: Ints, way_mm: float, targets: Ints) -> Ints:
        """The targets that are no farther than that from any of the sources."""
        if not (len(sources) and len(targets := self.around(sources, way_mm, targets))):
            return targets[:0]
        return targets.compress(self.way_left_mm(sources, np.full(len(sources), way_mm), targets) >= 0)

    def within_reach(self, way_mm: float) -> tuple[Ints, Ints]:
        """The bodies of the holds that may be hit, and the props: the other held ones that may be touched.

        A hold that leans passes no hit on, or none could be held while anything moved at its far end.
        """
        holds, leans = self._hold_of[self.held], self._leans[self.held]
        ready = self._hit_one_by_another(self.held[~leans], way_mm)
        if not leans.any():
            return ready, ready[:0]
        moving = [body for body in self.at(self.awake) if not body.calm_ticks]
        may_be_hit = np.zeros(len(self.bodies), bool)
        may_be_hit[self._hold_of[ready]] = True
        may_be_hit[self._hold_of[self.reached(self.numbers(moving), way_mm, self.held[leans])]] = True
        ready, others = self.held[may_be_hit[holds]], self.held[~may_be_hit[holds]]
        return ready, self.reached(np.concatenate([self.awake, ready]), _CALM_WAY_MM, others)

    def _hit_one_by_another(self, held: Ints, way_mm: float) -> Ints:
        """Each gap that a hit must cross takes from its way."""
        holds, left_mm = self._hold_of[held], np.full(len(self.bodies), -np.inf)
        sources, is_still = self.awake, [body.still_ticks > 0 for body in self.at(self.awake)]
        ways_mm = way_mm * np.where(self.askew(sources) & np.array(is_still, bool), _SHARE_THROUGH_A_JUMBLE, 1)
        while len(sources) and len(held):
            farthest_mm, before_mm = ways_mm.max(), left_mm[holds]
            if not len(targets := self.around(sources, farthest_mm, held[before_mm + _GAIN_MM < farthest_mm])):
                break
            np.maximum.at(left_mm, self._hold_of[targets], self.way_left_mm(sources, ways_mm, targets))
            sources = held[left_mm[holds] > np.maximum(before_mm + _GAIN_MM, 0)]
            ways_mm = left_mm[self._hold_of[sources]]
        return held.compress(left_mm[holds] >= 0)
