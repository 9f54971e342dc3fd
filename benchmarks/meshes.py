"""How users' meshes are split into convex parts. Usage: python benchmarks/meshes.py

Depths are found by rays against the parts' planes, which shares no code with the splitting.
"""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import trimesh
from report import Report
from scipy.spatial import ConvexHull

from turmbau import mesh

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from mesh_samples import bowl, cup, saved

MESHES = {
    "cup": lambda: cup(sections=48),
    "tube": lambda: trimesh.creation.annulus(20, 25, 60, 256),
    "torus": lambda: trimesh.creation.torus(30, 10, 64, 32),
    "coarse bowl": lambda: bowl(sections=24, rings=6),
    "bowl": lambda: bowl(sections=48, rings=12),
    "fine bowl": lambda: bowl(sections=128, rings=32),
    "globe": lambda: trimesh.creation.icosphere(5, 50),
}
RAYS = 20_000
LEEWAY_MM = 1.0  # each ray starts this far out, which no part should reach
SEAM_MM = 0.002


def heights_mm(parts: list[np.ndarray], original: trimesh.Trimesh) -> np.ndarray:
    """Of what collides, over random points of the mesh."""
    points, faces = trimesh.sample.sample_surface(original, RAYS, seed=0)
    points += (original.triangles_center[faces] - points) / 50  # right in a corner, a ray would run along a wall
    normals, heights = original.face_normals[faces], np.full(RAYS, -np.inf)
    for corners in parts:
        near = np.flatnonzero(np.all((points > corners.min(0) - LEEWAY_MM) & (points < corners.max(0) + LEEWAY_MM), 1))
        planes = ConvexHull(corners).equations
        rooms, rates = SEAM_MM - planes[:, 3] - points[near] @ planes[:, :3].T, normals[near] @ planes[:, :3].T
        ways = rooms / np.where(np.abs(rates) < 1e-12, 1e-12, rates)
        top = np.where(rates > -1e-12, ways, np.inf).min(axis=1)
        bottom = np.where(rates <= -1e-12, ways, -np.inf).max(axis=1)
        is_hit = (bottom <= top) & (bottom < LEEWAY_MM)
        heights[near[is_hit]] = np.maximum(heights[near[is_hit]], top[is_hit])
    return heights - SEAM_MM


def main() -> int:
    report = Report(f"Meshes of 50 to 110 mm from STL files, each probed by {RAYS} rays")
    with tempfile.TemporaryDirectory() as folder:
        mesh("warm", saved(cup(), Path(folder, "warm.stl")), 50)
        for name, make in MESHES.items():
            path, began = saved(original := make(), Path(folder, "mesh.stl")), time.process_time()
            piece = mesh(name, path, 50)
            seconds = time.process_time() - began
            heights = heights_mm([part.corners + piece.position_mm for part in piece.solid.parts], original)
            moments = np.linalg.eigvalsh(original.moment_inertia / original.mass)
            error = np.abs(np.sort(piece.mass_frame.gyration_mm2) / moments - 1).max()
            report.figure(
                f"{name}, {len(original.faces)} triangles",
                f"{len(piece.solid.parts)} parts in {seconds:.1f} s of CPU, inertia off by {error:.0e}, "
                f"surface off by {heights.min():+.3f} to {heights.max():+.3f} mm",
                "0.33 mm",
                np.abs(heights).max() <= 0.33,
            )
    return report.exit_code


if __name__ == "__main__":
    sys.exit(main())
