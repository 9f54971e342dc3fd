"""Where a piece's mass lies, and how it resists turning."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from turmbau.base.arrays import Floats
from turmbau.base.errors import InputError
from turmbau.base.language import tr
from turmbau.base.tolerances import NEGLIGIBLE, TINY
from turmbau.scene.rotations import UPRIGHT, ZERO, Quaternion, Vector, quaternion, vector
from turmbau.scene.shapes.parts import Hull
from turmbau.scene.shapes.solid import Solid

_LEAST_GYRATION = 0.02  # of the radius, about the axis that resists most; a finer point of mass would spin out of hand
_ASYMMETRY = 1e-6  # of the largest entry: what single precision leaves


class MassFrame(NamedTuple):
    """The centre of mass and the principal axes, seen from the piece's centre and along its own axes."""

    centre_mm: Vector
    rotation: Quaternion
    gyration_mm2: Vector
    """The moment of inertia about each principal axis, for each gram."""

    @property
    def is_own(self) -> bool:
        """Whether it is the piece's own frame, as for any box of even density."""
        return self.centre_mm == ZERO and self.rotation == UPRIGHT


def inertia_entries(given: Any) -> tuple[float, ...]:
    """From those entries, from the whole 3 × 3 tensor, or from None."""
    try:
        entries = np.array(() if given is None else given, dtype=float)
    except (TypeError, ValueError, OverflowError):
        entries = np.array(np.nan)
    if entries.shape not in ((0,), (3,), (6,), (3, 3)) or not np.isfinite(entries).all():
        raise InputError(tr("inertia_g_mm2 is three numbers (xx, yy, zz), six (then xy, xz, yz), or a 3 × 3 tensor"))
    if entries.ndim == 1:
        return tuple(entries.tolist())
    if np.abs(entries - entries.T).max() > _ASYMMETRY * np.abs(entries).max():
        raise InputError(tr("inertia_g_mm2: a tensor must be symmetric"))
    products = entries[np.triu_indices(3, 1)].tolist()
    return (*entries.diagonal().tolist(), *(products if any(products) else ()))


@lru_cache(maxsize=4096)
def mass_frame(solid: Solid, centre_mm: Vector, inertia_mm2: tuple[float, ...]) -> MassFrame:
    """The inertia is for each gram: xx, yy and zz, and maybe xy, xz and yz. Without one, it is that of even density."""
    if any(centre_mm):
        _require_inside(solid, np.array(centre_mm))
    if inertia_mm2:
        tensor = _possible_tensor(inertia_mm2, solid.radius_mm + float(np.linalg.norm(centre_mm)))
    else:
        tensor = np.eye(3) * solid.spread_mm2.trace() - solid.spread_mm2
    if np.abs(np.triu(tensor, 1)).max() <= NEGLIGIBLE * tensor.trace():
        return MassFrame(centre_mm, UPRIGHT, vector(tensor.diagonal()))
    from scipy.spatial.transform import Rotation  # late, as it is slow to import

    moments, columns = np.linalg.eigh(tensor)
    right_handed = columns * np.sign(np.linalg.det(columns))
    return MassFrame(centre_mm, quaternion(Rotation.from_matrix(right_handed).as_quat()), vector(moments))


def _require_inside(solid: Solid, centre: Floats) -> None:
    if not (np.abs(centre).max() < solid.radius_mm and _is_inside(solid, centre)):
        raise InputError(tr("center_of_mass_mm lies outside the piece; it is measured from the piece's centre"))


def _is_inside(solid: Solid, point: Floats) -> bool:
    """Inside its hull: the centre of a ring lies in its hole."""
    hulls = [part for part in solid.parts if isinstance(part, Hull)]
    outwards = [point, point * (1, 1, 0), *np.eye(3), *-np.eye(3)]
    if len(hulls) > 1:
        outwards += list(Hull.around(np.concatenate([hull.corners for hull in hulls])).normals)
    elif hulls:
        beyond_core = point - np.clip(point, hulls[0].corners.min(axis=0), hulls[0].corners.max(axis=0))
        outwards += [beyond_core, *hulls[0].normals]
    ways = np.array([way / np.linalg.norm(way) for way in outwards if np.linalg.norm(way) > TINY])
    return bool((ways @ point < solid.reach(ways)).all())


def _possible_tensor(entries: tuple[float, ...], farthest_mm: float) -> Floats:
    xx, yy, zz, xy, xz, yz = (*entries, 0.0, 0.0, 0.0)[:6]
    tensor = np.array([(xx, xy, xz), (xy, yy, yz), (xz, yz, zz)])
    least, middle, most = np.linalg.eigvalsh(tensor)
    if least <= 0 or least + middle < most:
        raise InputError(tr("inertia_g_mm2: each moment must be above 0, and at most the sum of the other two"))
    if not (_LEAST_GYRATION * farthest_mm) ** 2 <= most <= farthest_mm**2:
        raise InputError(tr("inertia_g_mm2 does not fit a piece of this size and mass; its unit is g·mm²"))
    return tensor
