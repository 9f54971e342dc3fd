"""Draws the answers of `whatif` on the tower."""

from collections.abc import Mapping

import msgspec
import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colorbar import Colorbar
from matplotlib.colors import Normalize
from matplotlib.ticker import MaxNLocator
from scipy.ndimage import distance_transform_edt

from turmbau.render.orbit import Orbit
from turmbau.render.picture import Picture, colours, draw
from turmbau.render.renderer import Overlay
from turmbau.scene.model import Scene
from turmbau.studies.plots import encoded, new_canvas

_SIZE = (600, 720)
_SCOUTING_SIZE = (150, 180)
_HEADINGS_DEG = [112 + 45 * step for step in range(8)]
_CLEARER = 1.3  # another heading must show the most hidden piece this many times as well as the usual one
_LEAST_LABELLED_PIXELS = 4  # from the label's middle to the edge of its piece
_MOST_NAMED = 12
_ById = Mapping[str, float]


def draw_answers(scene: Scene, counts: _ById, chances: _ById, error_mm: float, format: str) -> bytes:
    seen = _clearest_view(scene)
    with new_canvas((11, 7.4)) as canvas:
        left, right = canvas.subplots(1, 2)
        left.set_title("How many pieces fall without it")
        _paint(left, scene, seen, counts, max(*counts.values(), 1), "{x:.0f}").locator = MaxNLocator(integer=True)
        right.set_title(f"Its chance to fall, if built with an error of {error_mm:g} mm")
        _paint(right, scene, seen, chances, 1, "{x:.0%}")
        return encoded(canvas, format)


def _clearest_view(scene: Scene) -> Picture:
    def clarity(orbit: Orbit) -> float:
        mask = draw(scene, orbit.camera_on(scene.table), _SCOUTING_SIZE).mask
        areas = np.bincount(mask.ravel(), minlength=len(scene.pieces) + 1)[1:]
        return float(1 / np.mean(1 / (areas + 1))) * (_CLEARER if orbit.heading_deg == _HEADINGS_DEG[0] else 1)

    orbits = (Orbit(heading_deg=each).framing(scene, _SIZE[0] / _SIZE[1], room=1.1) for each in _HEADINGS_DEG)
    return draw(scene, max(orbits, key=clarity).camera_on(scene.table), _SIZE)


def _paint(axes: Axes, scene: Scene, seen: Picture, values: _ById, most: float, as_text: str) -> Colorbar:
    """As plain blocks, since pips and symbols would be in the labels' way."""
    scale = ScalarMappable(Normalize(0, most), "YlOrRd")
    shades = scale.to_rgba(np.array(list(values.values())), bytes=True).tolist()
    paints = {id: (red, green, blue) for id, (red, green, blue, _) in zip(values, shades, strict=True)}
    blocks = scene.with_pieces(msgspec.structs.replace(piece, kind="block", color=None) for piece in scene.pieces)
    axes.imshow(colours(blocks, _SIZE, seen.camera, Overlay(paints=paints)))
    axes.set_axis_off()
    for number, (id, value) in enumerate(values.items(), 1):
        room = distance_transform_edt(seen.mask == number)
        if room.max() >= _LEAST_LABELLED_PIXELS:
            row, column = np.argwhere(room > 0.95 * room.max()).mean(axis=0)
            name = f"{id[:14]}: " * (len(values) <= _MOST_NAMED)
            box = {"boxstyle": "round,pad=0.15", "facecolor": "white", "alpha": 0.8, "linewidth": 0}
            axes.text(column, row, name + as_text.format(x=value), ha="center", va="center", fontsize=8, bbox=box)
    return axes.figure.colorbar(scale, ax=axes, location="bottom", shrink=0.8, pad=0.02, format=as_text)
