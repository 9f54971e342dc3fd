"""Rays and wind, for every shape."""

import math
import random

import numpy as np
import pytest

from turmbau import Blow, ball, block, cylinder, turn
from turmbau.geometry.posing import solids_of
from turmbau.geometry.solids import Solids
from turmbau.physics.wind import drag
from turmbau.scene.shapes.parts import Cylinder
from turmbau.scene.specimens import SHAPES, gateway, specimen

JET = Blow(by="Ada", at_mm=(0, 0, 0), radius_mm=10_000)
FLAT_N_MM2 = 0.5 * 1.2 * 1.05 * 10**2 * 1e-6


def depths_mm(solid, points):
    """Inside, by each part's own inequality."""
    depths = []
    for part in solid.parts:
        if isinstance(part, Cylinder):
            across, along = np.hypot(*points[:, :2].T), abs(points[:, 2])
            depths.append(np.minimum(part.rim_radius_mm - across, part.half_height_mm - along))
        elif part.rounding_mm:
            depths.append(part.rounding_mm - np.linalg.norm(np.maximum(abs(points) - (part.halves or 0), 0), axis=1))
        else:
            depths.append((part.reach(part.normals) - points @ part.normals.T).min(axis=1))
    return np.max(depths, axis=0)


@pytest.mark.parametrize("shape", SHAPES)
def test_a_ray_enters_where_a_walk_along_it_first_is_inside(shape):
    rng, walk, hits = random.Random(shape), np.arange(0, 100, 0.05), 0
    for _ in range(15):
        piece = specimen(shape, rotation=turn([rng.gauss(0, 1) for _ in range(3)], rng.uniform(0, 180)))
        solids, way = solids_of([piece]), np.array([rng.gauss(0, 1) for _ in range(3)])
        way /= np.linalg.norm(way)
        origin = solids.centres[0] - 50 * way + [rng.uniform(-12, 12) for _ in range(3)]
        inside = depths_mm(piece.solid, (origin + walk[:, None] * way - solids.centres[0]) @ solids.axes[0].T) >= 0
        entry = solids.ray_entries(origin[None], way)[0, 0]
        assert entry == pytest.approx(walk[inside].min(initial=np.inf), abs=0.051)
        if inside.any():
            hits, normal = hits + 1, solids.normal_met(0, origin, way)
            above = (origin + entry * way + 0.01 * normal - solids.centres) @ solids.axes[0].T
            assert depths_mm(piece.solid, above)[0] == pytest.approx(-0.01, abs=1e-4)
    assert hits >= 4


def test_a_ray_passes_under_a_gateway():
    entries = solids_of([gateway("gate")]).ray_entries(np.array([(0, -50, 10.0), (25, -50, 10)]), np.array([0, 1.0, 0]))
    assert entries[:, 0].tolist() == [math.inf, pytest.approx(35)]


@pytest.mark.parametrize(
    ("piece", "area_mm2", "coefficient"),
    [
        (ball("a", 10, 1, (0, 0, 0), turn((1, 2, 3), 40)), math.pi * 100, 0.47),
        (cylinder("a", 10, 40, 1, (0, 0, 0), turn((0, 0, 1), 25)), 800, 0.7),
        (cylinder("a", 10, 40, 1, (0, 0, 0), turn((0, 1, 0), 90)), math.pi * 100, 1.05),
    ],
)
def test_round_things_have_their_own_drag(piece, area_mm2, coefficient):
    force, torque = drag(JET, solids_of([piece]))[0]
    assert force[0] == pytest.approx(FLAT_N_MM2 / 1.05 * coefficient * area_mm2, rel=0.05)
    assert np.abs(torque).max() < 0.2 * force[0]


def test_a_box_feels_the_same_wind_beside_other_shapes():
    boxes = solids_of([block("a", (10, 20, 40), 1, (0, 0, 0), turn((1, 2, 3), 40))])
    assert drag(JET, Solids(boxes.centres, boxes.axes, boxes.shapes)) == pytest.approx(drag(JET, boxes), abs=1e-6)
