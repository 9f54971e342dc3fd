"""A solid's triangles, against the solid and against closed form."""

import math

import numpy as np
import pytest
import trimesh
from scipy.spatial.transform import Rotation

from turmbau import block, die
from turmbau.scene.builders import convex, cylinder
from turmbau.scene.rotations import ZERO
from turmbau.scene.shapes.surfaces import surface_of
from turmbau.scene.specimens import SHAPES, gateway, prism, specimen


def edge_length_mm(piece):
    surface = surface_of(piece.solid)
    triangles, firsts = surface.edges.T
    sides = surface.corners[triangles, (firsts + 1) % 3] - surface.corners[triangles, firsts]
    return np.linalg.norm(sides, axis=1).sum() / 2


@pytest.mark.parametrize("mm", [8, 100])
@pytest.mark.parametrize("shape", SHAPES)
def test_a_surface_is_closed_and_within_a_tenth_of_a_millimetre_of_its_solid(shape, mm):
    solid = specimen(shape, mm).solid
    vertices, normals, triangles = surface_of(solid).indexed
    mesh = trimesh.Trimesh(vertices, triangles)
    assert mesh.is_watertight and mesh.is_winding_consistent
    assert abs(mesh.volume - solid.volume_mm3) < 0.05 * mesh.area
    ways = Rotation.random(200, 1).as_matrix()[:, 0]
    shortfalls = solid.reach(ways) - (ways @ vertices.T).max(axis=1)
    assert shortfalls.min() > -1e-3 and shortfalls.max() < 0.1
    assert ((normals[triangles] * mesh.face_normals[:, None]).sum(axis=2) > 0.9).all()


def test_only_true_edges_are_crisp():
    def pillar(sides):
        angles = 2 * math.pi * np.arange(sides) / sides
        return convex("p", prism(list(zip(10 * np.cos(angles), 10 * np.sin(angles), strict=True)), 30), 1)

    low_roof = convex("r", prism([(-50, 0), (50, 0), (50, 5), (0, 12), (-50, 5)], 60), 1)
    for piece, wanted_mm in (
        (block("b", (10, 20, 30), 1, ZERO), 4 * 60),
        (specimen("rounded"), 0),
        (specimen("ball"), 0),
        (cylinder("c", 10, 30, 1, ZERO), 4 * math.pi * 10),
        (die("d", ZERO, style="cut_corners"), 6 * 2 * math.pi * 16 * math.sqrt(0.68**2 - 0.25)),
        (pillar(6), 2 * 60 + 6 * 30),
        (pillar(32), 4 * math.pi * 10),
        (low_roof, 5 * 60 + 2 * (110 + 2 * math.hypot(50, 7))),
        (gateway("g", 60), 8 * 30 + 2 * 220),  # none where its parts meet
    ):
        assert edge_length_mm(piece) == pytest.approx(wanted_mm, rel=0.005)
