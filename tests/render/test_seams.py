"""Flush pieces of one colour can be told apart from every side."""

import numpy as np
import pytest

from turmbau.render.orbit import Orbit
from turmbau.render.picture import draw
from turmbau.scene.builders import block, convex
from turmbau.scene.model import Scene
from turmbau.scene.specimens import prism

pytestmark = pytest.mark.slow
LEAST_STEP = 40  # of 255


def plank(layer, color=None, **keys):
    return block(f"plank-{layer}", (117, 23.4, 7.8), 15, (0, 0, 7.8 * (layer + 0.5)), color=color, **keys)


def bevelled(layer):
    outline = [(x, 7.8 * (layer + up)) for x, up in ((-58, 0), (58, 0), (55, 1), (-58, 1))]
    return convex(f"plank-{layer}", prism(outline, 23.4), 15)


KINDS = {
    "plain": plank,
    "dark": lambda layer: plank(layer, "#504030"),
    "purple": lambda layer: plank(layer, "#8a54b2"),
    "rounded": lambda layer: plank(layer, edge_radius_mm=0.5),
    "bevelled": bevelled,
}


@pytest.mark.parametrize("heading_deg", [70, 250], ids=["lit", "shaded"])
@pytest.mark.parametrize("kind", KINDS)
def test_a_seam_stands_out_all_along(kind, heading_deg):
    wall = Scene([KINDS[kind](layer) for layer in range(6)])
    camera = Orbit((0, 0, 23), 300, heading_deg).camera_on(wall.table)
    picture = draw(wall, camera, (200, 200))
    grey, mask = picture.rgb @ (0.3, 0.59, 0.11), picture.mask
    rows, columns = np.nonzero((mask[:-1] == 4) & (mask[1:] == 3))
    middle = np.abs(columns - 100) < 35
    steps = [
        np.abs(grey[row : row + 2, column] - grey[[row - 3, row + 4], column].mean()).max()
        for row, column in zip(rows[middle], columns[middle], strict=True)
    ]
    assert len(steps) > 60 and min(steps) >= LEAST_STEP
