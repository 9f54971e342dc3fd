"""What statics says of one assembly. Each answer depends on the assembly alone, and is remembered by its digest."""

import cmath
import math
from collections.abc import Callable
from functools import lru_cache, partial, wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

import numpy as np

from turmbau.base.arrays import UP, Floats
from turmbau.base.tolerances import MARGIN_DEG, NEGLIGIBLE
from turmbau.physics.statics.assemblies import GROUND, Assembly
from turmbau.physics.statics.determinate import determinate_weakness
from turmbau.physics.statics.equilibrium import Equilibrium
from turmbau.physics.statics.failures import Weakness, weakest_contact
from turmbau.physics.statics.margins import degrees_of, least_failing, nearest_border, tips_nowhere
from turmbau.physics.statics.plumb import Plumb
from turmbau.physics.statics.settling import elastic_forces, settled_forces, unwedged_motion

_MOST_REMEMBERED = 20_000  # answers of a few hundred bytes: all those about the largest scene

_Given = ParamSpec("_Given")
_Answer = TypeVar("_Answer")


@lru_cache(_MOST_REMEMBERED)
def _memory(*_question: object) -> list[Any]:
    """Empty, or with the answer. Two threads may both add it, and then add the same."""
    return []


def forget() -> None:
    _memory.cache_clear()


def _remembered(
    rule: Callable[Concatenate[Assembly, _Given], _Answer],
) -> Callable[Concatenate[Assembly, _Given], _Answer]:
    @wraps(rule)
    def recalled(assembly: Assembly, /, *given: _Given.args, **named: _Given.kwargs) -> _Answer:
        if not (known := _memory(rule, assembly.digest, *given, *named.items())):
            known.append(rule(assembly, *given, **named))
        answer: _Answer = known[0]
        return answer

    return recalled


def _is_determinate(assembly: Assembly) -> bool:
    return len(assembly.pairs) == 1


@_remembered
def balances(assembly: Assembly) -> bool | None:
    """By any forces within the cones, however they might come about. None if the solver cannot tell."""
    if _is_determinate(assembly):
        return stands(assembly)
    return Equilibrium(assembly, gripping=True).balances()


@_remembered
def stands(assembly: Assembly) -> bool:
    """By forces that weight alone produces."""
    if _is_determinate(assembly):
        return determinate_weakness(assembly).tilt_deg >= -NEGLIGIBLE
    if assembly.is_stacked:
        if Plumb(assembly, assembly.down).carries():
            return True
        # A stack may need friction against the table's tilt, but not against its own weight. Else a post could be
        # held upright by opposite pulls at its two ends, though it would have fallen before its load was on it.
        if assembly.is_on_the_level or not Plumb(assembly, -UP).carries():
            return False
    elif assembly.seats.all() and Plumb(assembly, assembly.down).carries():
        return True
    return settled_forces(Equilibrium(assembly)) is not None


@_remembered
def bears(assembly: Assembly, tilt_deg: float) -> bool:
    """Whether it surely bears this tilt in every heading. Quicker than `weakness`, and up to 30% too strict."""
    if _is_determinate(assembly):
        return determinate_weakness(assembly).tilt_deg >= tilt_deg - NEGLIGIBLE
    if not stands(assembly):
        return False
    slope = math.sqrt(2) * math.tan(math.radians(tilt_deg))
    return all(_is_borne(assembly, slope * 1j**quarter) for quarter in range(4))


def _is_borne(assembly: Assembly, slope: complex) -> bool:
    if assembly.is_stacked and Plumb(assembly, assembly.gravity(slope)).carries():
        return True
    return settled_forces(Equilibrium(assembly), slope) is not None


@_remembered
def weakness(assembly: Assembly) -> Weakness | None:
    """Of one that stands. None if the solver fails."""
    if _is_determinate(assembly):
        return determinate_weakness(assembly)
    gripping = _gripping_slope(assembly) if assembly.is_stacked else 0.0
    surely_borne = gripping if gripping > 0 and tips_nowhere(assembly, gripping) else 0.0
    if surely_borne and (sliding := _sliding_whole(assembly, surely_borne)):
        return sliding
    if not (border := nearest_border(assembly, surely_borne)):
        return None
    slope, weakest, heading = border.slope, border.weakness, border.heading
    if not border.is_plumb and (lesser := least_failing(partial(_is_borne, assembly), border)) is not None:
        slope, slipping = abs(lesser), unwedged_motion(Equilibrium(assembly), lesser)
        weakest = weakest_contact(assembly, slipping) if slipping else weakest
        heading = cmath.rect(1, cmath.phase(lesser))
    return weakest._replace(tilt_deg=degrees_of(slope), heading=heading)


def _gripping_slope(assembly: Assembly) -> float:
    """Up to which plumb forces slide at no level joint."""
    cosines, frictions = -assembly.normals[assembly.seats] @ assembly.down, assembly.frictions[assembly.seats]
    return math.tan((np.arctan(frictions) - np.arccos(np.minimum(cosines, 1))).min())


def _sliding_whole(assembly: Assembly, slope: float) -> Weakness | None:
    """If all of it slides off its ground at that slope."""
    feet = np.flatnonzero((assembly.pairs == GROUND).any(axis=1))
    if not assembly.seats[feet].all() or (assembly.pairs[feet, 1] != GROUND).any():
        return None
    tilt = math.acos(min(-assembly.down[2], 1))
    steepest = math.atan(assembly.frictions[feet].max()) + math.acos(min(assembly.normals[feet, 2].min(), 1))
    if math.degrees(steepest - tilt) > degrees_of(slope) + MARGIN_DEG:
        return None
    return Weakness(degrees_of(slope), int(feet[assembly.loads[assembly.pairs[feet, 0]].round(6).argmax()]), True, None)


def forces(assembly: Assembly) -> Floats | None:
    """Of one that stands, as `Equilibrium.forces`."""
    plumb = Plumb(assembly, assembly.down)
    if assembly.is_stacked and assembly.is_on_the_level and (found := plumb.least_squares()) is not None:
        return found
    equilibrium = Equilibrium(assembly)
    # Near its limit, an assembly may come to rest only as it did when it was found to stand.
    for way in (elastic_forces, settled_forces):
        if (found := way(equilibrium)) is not None:
            return found
    return plumb.least_squares()
