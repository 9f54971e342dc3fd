"""Meshes as users make them, for any test that needs a file."""

import numpy as np
import trimesh


def bowl(radius_mm=50.0, wall_mm=4.0, sections=16, rings=4):
    """Half a hollow ball with a flat foot, on the table. Its inside is lowest at (0, 0, wall_mm)."""
    angles = np.linspace(0, np.pi / 2, rings + 1)
    arc = np.column_stack([np.sin(angles), -np.cos(angles)])
    outside, inside = (radius_mm + wall_mm) * arc, radius_mm * arc
    outside[1, 1] = outside[0, 1]
    outline = np.vstack([outside, inside[::-1]]) + np.array([0, radius_mm + wall_mm])
    return trimesh.creation.revolve(outline, sections=sections)


def cup(radius_mm=30.0, height_mm=50.0, wall_mm=4.0, sections=24):
    outer = radius_mm + wall_mm
    outline = [(0, 0), (outer, 0), (outer, height_mm), (radius_mm, height_mm), (radius_mm, wall_mm), (0, wall_mm)]
    return trimesh.creation.revolve(np.array(outline), sections=sections)


def bar(low, high):
    return trimesh.creation.box(bounds=np.array([low, high], dtype=float))


def saved(mesh, path, **options):
    mesh.export(path, **options)
    return path
