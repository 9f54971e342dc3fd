"""How steady a player is, and the arm that this gives. People and bots have the same one."""

import math
import random
from dataclasses import dataclass

import numpy as np
from msgspec import Struct

from turmbau.base.errors import InputError, require_between, unknown
from turmbau.base.language import tr
from turmbau.base.sizes import ASSUMED, Sizes
from turmbau.physics.ticks import TICK_S, tick_of
from turmbau.scene.flats import flat_of_die
from turmbau.scene.rotations import Vector


@dataclass(frozen=True)
class Steadiness:
    """Each figure is a standard deviation along one level axis."""

    sway_mm: float
    aim_error_mm: float
    release_mm_s: float

    def __post_init__(self) -> None:
        require_between("sway_mm", self.sway_mm, 0, 10)
        require_between("aim_error_mm", self.aim_error_mm, 0, 10)
        require_between("release_mm_s", self.release_mm_s, 0, 200)

    @staticmethod
    def scaled(factor: float) -> "Steadiness":
        """All the presets have these proportions; the greater the factor, the more unsteady."""
        return Steadiness(round(3.2 * factor, 2), round(2.4 * factor, 2), round(32.0 * factor, 1))

    @staticmethod
    def falling_at(dice: float, sizes: Sizes = ASSUMED) -> "Steadiness":
        """That of a player whose towers typically fall at about this height, with the set's kind of dice."""
        require_between(tr("the height at which towers fall"), dice, FIT_RANGE[0], FIT_RANGE[1])
        heights, factors = zip(*_FALL_HEIGHTS, strict=True)
        with_sharp_dice = math.exp(np.interp(math.log(dice), np.log(heights), np.log(factors)))
        return Steadiness.scaled(with_sharp_dice * flat_of_die(sizes).like_square_mm / sizes.die_edge_mm)


# The median sharp die at which a bot's tower falls, by `Steadiness.scaled`'s factor; benchmarks/dice.py checks it.
_FALL_HEIGHTS = ((5, 1.7), (9, 1.26), (11, 1.1), (14, 0.97), (21, 0.82))
FIT_RANGE = (_FALL_HEIGHTS[0][0], _FALL_HEIGHTS[-1][0])
STEADINESS_PRESETS = {
    "steady": Steadiness.scaled(0.6),
    "normal": Steadiness.scaled(0.9),
    "shaky": Steadiness.scaled(1.5),
    "no-sway": Steadiness(0, 0, 0),
}


def parse_steadiness(text: str, sizes: Sizes = ASSUMED) -> Steadiness:
    """A preset's name, the height at which one's towers fall, or three figures between commas or slashes."""
    name = text.strip().lower().replace(" ", "-")
    if name in STEADINESS_PRESETS:
        return STEADINESS_PRESETS[name]
    try:
        numbers = [float(part) for part in text.replace("/", ",").split(",")]
    except ValueError:
        raise unknown("hand", text, (*STEADINESS_PRESETS, tr("a number of dice"), "SWAY,AIM,RELEASE")) from None
    if len(numbers) not in (1, 3):
        raise InputError(tr("hand {text!r}: give one number of dice, or three figures: SWAY,AIM,RELEASE", text=text))
    return Steadiness(*numbers) if len(numbers) == 3 else Steadiness.falling_at(numbers[0], sizes)


AIMING_S = 0.6  # how long a bot holds a die over the tower
_MOST_REACH_MM = 30.0  # from the top of the tower; it keeps a stray pointer from flinging the die
_BREATH_S = 1.6  # how long the hand can be steadied
_RECOVERY_S = 3.0
_STEADIED_SHARE = 0.35
_CALMING_S = 0.2
_ARM_LAG_S = 0.06
_UPWARD_SHARE = 0.4
_LEAST_CLEARANCE_MM = 0.7
_ARRIVING_FROM_MM, _ARRIVING_S = 12.0, 0.08
_WAVES_HZ = ((0.35, 0.6), (0.8, 1.3), (1.8, 2.8))
_WAVE_SHARES = (0.75, 0.6, 0.28)  # their squares add up to 1


class Sway(Struct, frozen=True):
    """All that a screen needs to move an `Arm` by itself, as assets/page/games/arm.js does."""

    start_mm: Vector
    error_mm: tuple[float, float]
    sway_mm: float
    waves: list[list[tuple[float, float, float]]]
    """Along each axis: their shares, rates and phases."""
    tick_s: float = TICK_S
    reach_mm: float = _MOST_REACH_MM
    breath_s: float = _BREATH_S
    recovery_s: float = _RECOVERY_S
    steadied_share: float = _STEADIED_SHARE
    calming_s: float = _CALMING_S
    lag_s: float = _ARM_LAG_S
    upward_share: float = _UPWARD_SHARE
    least_clearance_mm: float = _LEAST_CLEARANCE_MM
    arriving_from_mm: float = _ARRIVING_FROM_MM
    arriving_s: float = _ARRIVING_S


def _following(at_mm: float, aim_mm: float) -> float:
    return at_mm + (aim_mm - at_mm) * TICK_S / _ARM_LAG_S


class Arm:
    """One hand while it holds one die: from an aim to a path, a tick at a time."""

    def __init__(self, steadiness: Steadiness, rng: random.Random, aim_mm: Vector) -> None:
        self.aim_mm = aim_mm
        """Where the player wants the die to end up."""
        self.steadying = False
        self.breath = 1.0
        self._steadiness = steadiness
        self._spent = False
        self._calm = 0.0
        self.held_s = 0.0
        self._followed = self._first_aim_mm = aim_mm
        self._error = (rng.gauss(0, steadiness.aim_error_mm), rng.gauss(0, steadiness.aim_error_mm))
        rates = [[2 * math.pi * rng.uniform(*band) for band in _WAVES_HZ] for _ in "xyz"]
        self._waves = [
            [(share, rate, rng.uniform(0, 2 * math.pi)) for share, rate in zip(_WAVE_SHARES, along, strict=True)]
            for along in rates
        ]
        self.release_mm_s: Vector = (rng.gauss(0, steadiness.release_mm_s), rng.gauss(0, steadiness.release_mm_s), 0.0)
        """What the opening fingers will add to the die's own speed."""

    @property
    def ticks(self) -> int:
        return tick_of(self.held_s)

    @property
    def sway(self) -> Sway:
        return Sway(self._first_aim_mm, self._error, self._steadiness.sway_mm, self._waves)

    def aim_at(self, x_mm: float, y_mm: float) -> None:
        (x, y, z), reach = self._first_aim_mm, _MOST_REACH_MM
        self.aim_mm = (min(max(x_mm, x - reach), x + reach), min(max(y_mm, y - reach), y + reach), z)

    def wander_mm(self) -> Vector:
        """How far the hand is from its aim, just now."""
        time_s, peak_mm = self.held_s, math.sqrt(2) * self._sway_mm
        x, y, z = (
            peak_mm * sum(share * math.sin(rate * time_s + phase) for share, rate, phase in waves)
            for waves in self._waves
        )
        return (self._error[0] + x, self._error[1] + y, _UPWARD_SHARE * z)

    @property
    def _sway_mm(self) -> float:
        return self._steadiness.sway_mm * (1 - (1 - _STEADIED_SHARE) * self._calm)

    @property
    def position_mm(self) -> Vector:
        # A player keeps the die clear of most of the sway, but not of all: now and then it bumps the tower.
        arriving_mm = _ARRIVING_FROM_MM * math.exp(-self.held_s / _ARRIVING_S)
        clearance = _LEAST_CLEARANCE_MM + 2 * _UPWARD_SHARE * self._sway_mm + arriving_mm
        (x, y, z), (off_x, off_y, off_z) = self._followed, self.wander_mm()
        return (x + off_x, y + off_y, z + off_z + clearance)

    def step(self) -> None:
        self._spent = self.steadying and (self._spent or self.breath <= 0)
        steady = self.steadying and not self._spent
        self.breath = min(max(self.breath + TICK_S * (-1 / _BREATH_S if steady else 1 / _RECOVERY_S), 0), 1)
        self._calm += (steady - self._calm) * TICK_S / _CALMING_S
        (x, y, z), (aim_x, aim_y, aim_z) = self._followed, self.aim_mm
        self._followed = (_following(x, aim_x), _following(y, aim_y), _following(z, aim_z))
        self.held_s += TICK_S
