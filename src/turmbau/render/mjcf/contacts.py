"""How stiff, rough and bouncy each contact is."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from turmbau.base.arrays import Floats
from turmbau.base.tolerances import ROLLING_RESISTANCE
from turmbau.geometry.solids import Solids
from turmbau.render.mjcf.geoms import MARGIN_M, PARTS_BIT, Geom, rolling_radius_mm
from turmbau.render.mjcf.writing import numbers
from turmbau.scene.materials import bounce_between, bounce_of, friction_between, friction_of
from turmbau.scene.model import Scene
from turmbau.scene.pieces import Piece

Attributes = dict[str, str]

# MuJoCo's contact is a spring and a damper. On a stiff spring, a contact opens and shuts from one step to the next, and
# a piece that needs its friction slips while it is open. On a weak one, a tall stack bends until it falls. So each
# piece gets the weakest spring that will bear what stands on it, and the damper takes the impacts.
STEP_S = 0.0005
_LEAST_STIFFNESS = 500.0  # in 1/s²; a piece's own weight presses it in by about a micrometre
_MOST_STIFFNESS = 0.1 / STEP_S**2  # a stiffer one would add to the bounce
UNYIELDING = {"solimp": "0.9999 0.9999 0.001"}  # as far as MuJoCo allows
TABLE = "table"  # the name of its geom
_MOST_PAIRS = 100_000  # MuJoCo looks at each in every step


def geom_name(place: int, number: int) -> str:
    return f"{place}.{number}"


class Contacts:
    """MuJoCo takes the greater of two geoms' values, or all from one. Where that breaks our rule, it gets a pair."""

    def __init__(self, scene: Scene, solids: Solids) -> None:
        self._scene, self._pieces, self._centres = scene, scene.tower, solids.centres
        leverages = _leverages(self._pieces, solids)
        self._stiffnesses = np.clip(_LEAST_STIFFNESS * leverages, _LEAST_STIFFNESS, _MOST_STIFFNESS)
        self._spots_m = [ROLLING_RESISTANCE * rolling_radius_mm(shape) / 1000 for shape in solids.shapes]

    def of_table(self) -> Attributes:
        scene = self._scene
        if scene.floor_friction >= scene.friction:
            return {
                "friction": numbers([scene.floor_friction, 0, 0]),
                "solref": _solref(_LEAST_STIFFNESS, scene.bounce),
            }
        solref = _solref(self._stiffnesses.max(initial=_LEAST_STIFFNESS), scene.bounce)
        return {"friction": numbers([scene.floor_friction, 0, 0]), "solref": solref, "priority": "1"}

    def of_piece(self, place: int) -> Attributes:
        (friction, bounce), spot_m = self._material(place), self._spots_m[place]
        own = {"friction": numbers((friction, friction * spot_m, spot_m)), "condim": _condim(friction, spot_m)}
        return own | {"solref": _solref(self._stiffnesses[place], bounce)}

    def pairs(self, geoms: Sequence[Sequence[Geom]]) -> Iterator[Attributes]:
        for place, piece in enumerate(self._pieces):
            if self._spots_m[place] or piece.friction is not None or piece.bounce is not None:
                between = self._between(place, None) | {"geom1": TABLE, "margin": numbers([2 * MARGIN_M])}
                parts = (number for number, geom in enumerate(geoms[place]) if geom.bit == PARTS_BIT)
                yield from (between | {"geom2": geom_name(place, number)} for number in parts)
        yield from islice(self._mixed_pairs(geoms), _MOST_PAIRS)

    def _mixed_pairs(self, geoms: Sequence[Sequence[Geom]]) -> Iterator[Attributes]:
        """The nearest pieces come first."""
        materials = np.reshape([self._material(place) for place in range(len(geoms))], (-1, 2))
        firsts, seconds = np.nonzero(np.triu((materials[:, None] != materials).any(axis=2)))
        order = np.linalg.norm(self._centres[firsts] - self._centres[seconds], axis=1).argsort(kind="stable")
        for first, second in zip(firsts[order].tolist(), seconds[order].tolist(), strict=True):
            between = self._between(first, second)
            for number, geom in enumerate(geoms[first]):
                for other_number, other in enumerate(geoms[second]):
                    if geom.bit == other.bit:
                        names = {"geom1": geom_name(first, number), "geom2": geom_name(second, other_number)}
                        yield between | names | {"margin": numbers([geom.margin_m + other.margin_m])}

    def _material(self, place: int) -> tuple[float, float]:
        return friction_of(self._scene, self._pieces[place]), bounce_of(self._scene, self._pieces[place])

    def _between(self, place: int, other: int | None) -> Attributes:
        """None is the table."""
        both = [place] if other is None else [place, other]
        pieces = self._scene, self._pieces[place], None if other is None else self._pieces[other]
        friction, spot_m = friction_between(*pieces), max(self._spots_m[each] for each in both)
        return {
            "condim": _condim(friction, spot_m),
            "friction": numbers((friction, friction, friction * spot_m, spot_m, spot_m)),
            "solref": _solref(self._stiffnesses[both].max(), bounce_between(*pieces)),
        }


def _condim(friction: float, spot_m: float) -> str:
    return "6" if friction and spot_m else "3"


def _leverages(pieces: Sequence[Piece], solids: Solids) -> Floats:
    """For each piece: the masses over it times their heights over it, in units of its own mass and width."""
    masses, heights = np.array([piece.mass_g for piece in pieces]), solids.centres[:, 2]
    starts_before_end = (solids.lows[:, None, :2] < solids.highs[:, :2]).all(axis=2)
    moments = ((starts_before_end & starts_before_end.T) * np.maximum(heights - heights[:, None], 0)) @ masses
    return np.asarray(moments / masses / solids.thicknesses)


def _solref(stiffness: float, bounce: float) -> str:
    """In one step, this damper stops an impact and gives back the share `bounce` of its speed."""
    return numbers([-round(stiffness), -(1 + bounce) / STEP_S])
