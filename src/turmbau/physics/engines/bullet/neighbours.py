"""How the pieces of a group stand to each other, as far as its tuning depends on that."""

import math
from functools import cached_property

import numpy as np

from turmbau.base.arrays import Floats
from turmbau.base.tolerances import BEARING_GAP_MM, CALM_MM_S, STEEP_DEG, TOUCH_MM
from turmbau.geometry.boxes import Boxes
from turmbau.geometry.orientation import tilted
from turmbau.geometry.separation import separate
from turmbau.physics.bodies import Body, Group, posed_solids
from turmbau.physics.ticks import GRAVITY_MM_S2, TICK_S

_BEARING = math.cos(math.radians(STEEP_DEG))  # the height of a unit normal
_UPRIGHT = 0.05  # the same; upright flanks seldom press on each other


def _boxes_around(group: Group) -> Boxes:
    """They are near enough for choosing a tuning, and cost no more for a bowl of a thousand parts than for a die."""
    solids = posed_solids(group)
    return solids if isinstance(solids, Boxes) else Boxes(solids.corners.mean(axis=1), solids.axes, solids.sizes / 2)


class Neighbours:
    """How the pieces of a group bear on and move against each other: the near pairs, with the lower piece first."""

    def __init__(self, group: Group) -> None:
        self._group, self._boxes = group, _boxes_around(group)
        boxes, speeds = self._boxes, np.array([body.speed_mm_s for body in group])
        first, second = boxes.near_pairs(TOUCH_MM + TICK_S * speeds[:, None])
        apart = separate(boxes[first], boxes[second])
        self._gaps, normals = apart.widest, apart.widest_normals
        upwards = normals[:, 2] >= 0
        self._lower, self._upper = np.where(upwards, (first, second), (second, first))
        self._normals = np.where(upwards[:, None], normals, -normals)
        self._touching = self._gaps < TOUCH_MM
        self._bearing = self._touching & (self._normals[:, 2] > _BEARING)
        self._leans = tilted(boxes)
        self._radii = np.array([body.radius_mm for body in group])
        self._velocities = np.array([body.motion.velocity_mm_s for body in group])
        self._slips = self._velocities[self._upper] - self._velocities[self._lower]

        pressed = (self._gaps < BEARING_GAP_MM) & (self._normals[:, 2] > _UPRIGHT)
        self.joints = int(pressed.sum() + (boxes.bottoms < BEARING_GAP_MM).sum())
        self.something_leans = bool(((self._leans[self._lower] | self._leans[self._upper]) & self._touching).any())

    @property
    def interlock(self) -> bool:
        """Whether a piece reaches into the box around another. The boxes then say nothing of how those two meet."""
        return bool((self._gaps < -TOUCH_MM).any())

    @cached_property
    def softness(self) -> float:
        """How hard the weight above bends the softest stack, per mm. It is about n³ / 96 for n dice.

        The iterative solver makes each joint a spring, as stiff as its piece is heavy and wide.
        """
        masses, heights = [body.moving_mass_g for body in self._group], self._boxes.centres[:, 2].tolist()
        widths = (2 * self._boxes.extents[:, :2].min(axis=1)).tolist()
        supports: list[list[int]] = [[] for _ in masses]
        for lower, upper in zip(self._lower[self._bearing].tolist(), self._upper[self._bearing].tolist(), strict=True):
            supports[upper].append(lower)
        loads, moments, softnesses = list(masses), [0.0] * len(masses), [0.0] * len(masses)
        for upper in sorted(range(len(masses)), key=heights.__getitem__, reverse=True):
            softnesses[upper] += moments[upper] / (masses[upper] * widths[upper] ** 2)
            for lower in supports[upper]:
                share = 1 / len(supports[upper])
                loads[lower] += share * loads[upper]
                moments[lower] += share * (moments[upper] + loads[upper] * (heights[upper] - heights[lower]))
                softnesses[lower] = max(softnesses[lower], softnesses[upper])
        return max(softnesses)

    @property
    def loaded(self) -> set[Body]:
        """The pieces that bear another, and slip against it."""
        slipping = np.linalg.norm(self._slips, axis=1) > CALM_MM_S
        return {self._group[lower] for lower in self._lower[self._bearing & slipping].tolist()}

    @property
    def fastest_slip_mm_s(self) -> float:
        return float(np.linalg.norm(self._slips, axis=1).max(initial=0))

    @cached_property
    def gliders(self) -> dict[Body, float]:
        """The pieces that slide over flush tops with nothing else near them, and how fast."""
        lower, upper, tops, bottoms = self._lower, self._upper, self._boxes.tops, self._boxes.bottoms
        speeds = np.linalg.norm(self._slips, axis=1)
        flush = (np.abs(bottoms[upper] - tops[lower]) < BEARING_GAP_MM) & ~(self._leans[lower] | self._leans[upper])
        found = {}
        for pair in np.flatnonzero(flush & self._bearing & (speeds > CALM_MM_S)).tolist():
            glider = upper[pair]
            has_seams = (np.abs(tops - bottoms[glider]) < BEARING_GAP_MM).sum() > 1
            others = np.append(lower[upper == glider], upper[lower == glider])
            if has_seams and (tops[others] < bottoms[glider] + TOUCH_MM).all():
                found[self._group[glider]] = float(speeds[pair])
        return found

    def landings(self, closed_mm: float) -> tuple[Floats, int]:
        """The speeds of the gaps that may close within this tick, and how many pieces have nothing under them."""
        lower, upper, radii, bottoms = self._lower, self._upper, self._radii, self._boxes.bottoms
        falling = np.array([not body.grip for body in self._group]) & (bottoms > closed_mm)
        falling[upper[(self._gaps <= closed_mm) & self._bearing]] = False
        drops_mm_s = falling * GRAVITY_MM_S2 * TICK_S

        spins = np.array([body.motion.spin_rad_s for body in self._group])
        whirls = np.linalg.norm(spins[upper] - spins[lower], axis=1) * np.maximum(radii[upper], radii[lower])
        on_pieces = whirls - (self._slips * self._normals).sum(axis=1)
        on_table = np.linalg.norm(spins, axis=1) * radii - self._velocities[:, 2]
        gaps, closing_mm_s = np.append(self._gaps, bottoms), np.append(on_pieces, on_table)
        gains_mm_s = np.append(drops_mm_s[upper] * self._normals[:, 2], drops_mm_s)
        lands = (gaps > closed_mm) & (gaps < (closing_mm_s + gains_mm_s) * TICK_S)
        speeds_mm_s = np.sqrt(closing_mm_s[lands] ** 2 + 2 * gains_mm_s[lands] / TICK_S * gaps[lands])
        return speeds_mm_s, int(falling.sum())
