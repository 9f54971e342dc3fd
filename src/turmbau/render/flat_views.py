"""Views from the front, the side and the top, nearly without perspective."""

from dataclasses import replace
from typing import Literal

from turmbau.render.orbit import Orbit

View = Literal["front", "side", "top", "usual"]
_FLAT_FOV_DEG = 2.0  # a piece that is nearer by the picture's height looks 3.5% larger
_DIRECTIONS: dict[View, Orbit] = {
    "front": Orbit(heading_deg=90, pitch_deg=0, fov_deg=_FLAT_FOV_DEG),
    "side": Orbit(heading_deg=180, pitch_deg=0, fov_deg=_FLAT_FOV_DEG),
    "top": Orbit(heading_deg=90, pitch_deg=90, fov_deg=_FLAT_FOV_DEG),
    "usual": Orbit(),
}
_LOWEST_EYE = 0.05  # in distances of the target; from the table's own height, it could not be seen


def seen_from(view: View, camera: Orbit) -> Orbit:
    """The same place, at the same size."""
    (x, y, z), direction = camera.target_mm, _DIRECTIONS[view]
    if direction.pitch_deg == 0:
        z = max(z, _LOWEST_EYE * camera.distance_mm)
    return replace(direction, target_mm=(x, y, z), distance_mm=camera.distance_mm)
