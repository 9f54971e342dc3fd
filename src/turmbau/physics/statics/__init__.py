"""Whether pieces can stand as they are, by what margin, and where they would give way."""

from dataclasses import dataclass

from turmbau.base.tolerances import BEARING_GAP_MM, STANDS_MM
from turmbau.geometry.contacts import find_contacts, narrowed
from turmbau.geometry.posing import solids_of
from turmbau.physics.statics.doubts import without_filled_gaps
from turmbau.physics.statics.failures import Joint
from turmbau.physics.statics.shortcut import Shortcut, carries_its_weight
from turmbau.physics.statics.structure import Structure, split, structures
from turmbau.scene.model import Scene
from turmbau.scene.pieces import upwards

__all__ = ["Joint", "Stability", "Structure", "carries_its_weight", "stability", "static_verdict", "structures"]


@dataclass(frozen=True)
class Stability:
    stands: bool | None
    """None where only the simulation can tell."""
    tilt_margin_deg: float | None
    """The least tilt of the table, in the worst direction, that tips or slides something; 0 if it falls.

    None with `stands`, for a huge structure, and where statics cannot see how it stands.
    """
    weakest_joint: Joint | None


def _judge(scene: Scene, shortcut: Shortcut) -> tuple[bool | None, list[Structure]]:
    pieces = upwards(scene.tower)
    # A piece may close a small gap and still count as having stood; about a near edge, its far side closes twice that.
    loose = find_contacts(solids_of(pieces), STANDS_MM, far_side_mm=STANDS_MM)
    bearing = narrowed(loose, BEARING_GAP_MM)
    parts = split(pieces, scene, shortcut, bearing)
    if all(part.surely_stands for part in parts):
        return True, parts
    if bearing != loose:
        loose = without_filled_gaps(loose)
    hopeful = parts if bearing == loose else split(pieces, scene, shortcut, loose)
    return None if all(part.might_stand for part in hopeful) else False, parts


def static_verdict(scene: Scene) -> bool | None:
    """`stability(scene).stands`, without the work of finding the margin."""
    shortcut = Shortcut(scene.tower, scene)
    return _judge(scene, shortcut)[0] if shortcut.stands is None else shortcut.stands


def stability(scene: Scene, *, seen: bool | None = None) -> Stability:
    """Judge a scene by statics. `seen` is whether it stood in the simulation, which settles any doubt."""
    if seen is None:
        stands, parts = _judge(scene, Shortcut(scene.tower, scene))
    else:
        stands, parts = seen, structures(upwards(scene.tower), scene)
    if stands is None:
        return Stability(None, None, None)
    if not stands:
        falling = (part for part in parts if not (part.huge or part.surely_stands))
        return Stability(False, 0.0, next((part.collapse() for part in falling), None))
    if any(part.huge for part in parts) or not all(part.limit for part in parts):
        return Stability(True, None, None)
    weakest = min((part.limit for part in parts if part.limit), key=lambda limit: limit.tilt_deg, default=(90.0, None))
    return Stability(True, *weakest)
