"""Mends the contacts of pieces that are not boxes: their gaps, their points, and those that are only passed by."""

import math

import numpy as np

from turmbau.base.arrays import Bools, Floats, Ints, cross
from turmbau.base.tolerances import CALM_MM_S, IMPACT_MM_S
from turmbau.physics.engines.mujoco.courses import (
    BRUSHING_MM,
    PASSING_MM_S,
    SAME_FACE_COSINE,
    parting_planes,
    swellings_mm,
)
from turmbau.physics.engines.mujoco.faces import has_wide_faces, is_faceted
from turmbau.physics.engines.mujoco.geoms import SIDES, TABLE, TRIM_MM
from turmbau.physics.engines.mujoco.models import Model
from turmbau.physics.engines.mujoco.patches import put_next_corner, put_patches

_SKIMMING = 0.005  # a sine; a contact that is met at a flatter angle costs a piece nothing
_ASKEW_COSINE = math.cos(math.radians(1))
_ROLLING_MM_S = 30.0  # at its surface; a faceted piece that turns faster goes from corner to corner, and needs no patch
_MOST_PATCHED_PARTS = 64  # a solid of more has small faces, and so many contacts that MuJoCo's own will do


class ShapedContacts:
    def __init__(self, built: Model) -> None:
        self._built, self._data, self._gravity = built, built.data, built.model.opt.gravity
        self._swollen = bool(built.swellings.any())
        self._round = (built.rolling_radii_mm > 0) & ~built.boxes
        self._patched = ~built.balls & (built.part_counts <= _MOST_PATCHED_PARTS)
        on_table = np.flatnonzero(built.model.geom_conaffinity & TABLE).tolist()
        self._wide_feet = np.zeros(len(built.bodies), bool)
        self._wide_feet[on_table] = [has_wide_faces(built.parts[geom]) for geom in on_table]
        self._patched[on_table] = ~built.balls[on_table]
        self._faceted = np.array([False, *map(is_faceted, built.parts.values())])
        self._only_table = built.model.nbody == 2 and not (self._wide_feet | self._faceted).any()
        # A contact across a gap lies on the surface of the geom with the higher rank, so that a ball keeps its lever.
        self._ranks = np.sign(built.bodies) + built.balls

    def mend(self, step_s: float, speeds_mm_s: Floats) -> bool:
        """Whether a round piece is about to strike another elsewhere than at their present contact."""
        built, contacts = self._built, self._data.contact
        geoms, normals, dists, points = contacts.geom, contacts.frame[:, :3], contacts.dist, contacts.pos
        if self._swollen:
            ends = points[:, None] - normals[:, None] * (dists[:, None] * SIDES / 2)[..., None]
            dists -= np.add.reduce(swellings_mm(built, geoms, normals, ends), axis=1)
        ranks = self._ranks[geoms]
        points += normals * (np.sign(ranks[:, 1] - ranks[:, 0]) * (dists / 2 - TRIM_MM))[:, None]
        if self._only_table:
            return False
        rolling = self._faceted & (speeds_mm_s[built.bodies - 1, 1] > _ROLLING_MM_S)
        of_pieces, shaped = geoms[:, 0] > 0, ~np.logical_and.reduce(built.boxes[geoms], axis=1)
        feet = (rolling[geoms[:, 1]] & ~of_pieces).nonzero()[0].tolist()
        for number in {geoms[at, 1]: at for at in feet}.values():  # one for each geom
            put_next_corner(built, number, step_s)
        touching = geoms[of_pieces & (dists < 2 * TRIM_MM + BRUSHING_MM)]
        between = np.where(of_pieces, shaped, self._may_tip(speeds_mm_s, touching)[geoms[:, 1]]).nonzero()[0]
        if not len(between):
            return False
        # The contacts of one pair of geoms stand in a row.
        starts = np.ones(len(between), bool)
        np.logical_or.reduce(geoms[between[1:]] != geoms[between[:-1]], axis=1, out=starts[1:])
        pairs = starts.cumsum() - 1
        nearest = between[np.lexsort((dists[between], pairs))[starts]]
        passing, askew = np.zeros(len(nearest), bool), False
        if np.count_nonzero(of_pieces := of_pieces[nearest]):
            passing[of_pieces], askew = self._look_ahead(nearest[of_pieces], step_s)
        patched = np.logical_and.reduce((self._patched & ~rolling)[geoms[nearest]], axis=1) & ~passing
        # A log on the table has its two ends, and needs no more.
        patched &= of_pieces | ~built.cylinders[geoms[nearest, 1]] | (np.bincount(pairs) > 2)
        contacts.exclude[between[(passing | patched)[pairs]]] = 1
        if np.count_nonzero(patched):
            put_patches(built, nearest[patched])
        return askew

    def _may_tip(self, speeds_mm_s: Floats, touching: Ints) -> Bools:
        """Which geoms need their whole patch, if they are on the table. Those `touching` meet another piece.

        MuJoCo's points follow the lowest one of a piece that tumbles, and carry an even one that only lies there.
        """
        bodies = self._built.bodies
        sliding, tumbling = (speeds_mm_s[bodies - 1] > CALM_MM_S).T
        if self._gravity[0] or self._gravity[1] or np.count_nonzero(self._data.xfrc_applied):
            return np.asarray(self._wide_feet & ~tumbling)
        burdened = np.bincount(bodies[touching].ravel(), minlength=len(speeds_mm_s) + 1)[bodies] > 0
        return np.asarray(self._wide_feet & ~tumbling & (sliding | burdened | self._built.lopsided))

    def _look_ahead(self, nearest: Ints, step_s: float) -> tuple[Bools, bool]:
        """Which of these contacts are only passed by, and whether any is askew."""
        built, contacts = self._built, self._data.contact
        geoms, normals, gaps_mm = contacts.geom[nearest], contacts.frame[nearest, :3], contacts.dist[nearest]
        gaps_mm -= 2 * TRIM_MM
        travels_mm = step_s * self._velocities(geoms, contacts.pos[nearest], normals)
        closings_mm = -np.add.reduce(normals * travels_mm, axis=1)
        lengths_mm = np.sqrt(np.add.reduce(np.square(travels_mm), axis=1))
        passing = (lengths_mm > PASSING_MM_S * step_s) & (closings_mm > _SKIMMING * lengths_mm)
        passing &= gaps_mm - closings_mm < BRUSHING_MM
        doubtful = passing.nonzero()[0]
        if not len(doubtful):
            return passing, False
        geoms, gaps_mm, travels_mm, planes = geoms[doubtful], gaps_mm[doubtful], travels_mm[doubtful], normals[doubtful]
        parting_planes(built, geoms, planes, gaps_mm, travels_mm)
        cosines = np.add.reduce(planes * normals[doubtful], axis=1)
        closings_mm = -np.add.reduce(planes * travels_mm, axis=1)
        turned, meeting = cosines < SAME_FACE_COSINE, closings_mm > np.maximum(gaps_mm, 0) + TRIM_MM / 2
        passing[doubtful] = turned & ~meeting
        # A ball meets a hull in the same way wherever it is along the plane, so its contact can simply be turned.
        round_sides, has_ball = self._round[geoms].sum(axis=1), np.logical_or.reduce(built.balls[geoms], axis=1)
        aimed = turned & meeting & has_ball & (round_sides == 1)
        if np.count_nonzero(aimed):
            self._aim(nearest[doubtful[aimed]], planes[aimed], gaps_mm[aimed])
        hard = closings_mm > IMPACT_MM_S * step_s
        return passing, bool((meeting & hard & ~aimed & (round_sides > 0) & (cosines < _ASKEW_COSINE)).any())

    def _velocities(self, geoms: Ints, points: Floats, normals: Floats) -> Floats:
        """Of the second geom's core against the first's, near each point. A spin that leaves it in place is none."""
        built, data = self._built, self._data
        bodies = built.bodies[geoms]
        speeds = data.qvel.reshape(-1, 6)[bodies - 1]
        spins = (data.xmat[bodies].reshape(-1, 2, 3, 3) @ speeds[..., 3:, None])[..., 0]
        centres = data.site_xpos[bodies]
        cores = points[:, None] - normals[:, None] * (built.paddings_mm[geoms] * SIDES)[..., None]
        axes = data.site_xmat[bodies][..., 2::3] * built.cylinders[geoms][..., None]
        turning = spins - axes * np.add.reduce(axes * spins, axis=2, keepdims=True)
        velocities = speeds[..., :3] + cross(spins, centres - data.xpos[bodies])
        velocities += cross(turning, cores - centres) * ~built.balls[geoms][..., None]
        return np.asarray(velocities[:, 1] - velocities[:, 0])

    def _aim(self, chosen: Ints, normals: Floats, gaps_mm: Floats) -> None:
        """MuJoCo puts the ball of a contact first."""
        contacts = self._data.contact
        balls, across = contacts.geom[chosen, 0], contacts.frame[chosen, 3:6]
        across = cross(across, normals)
        across /= np.linalg.norm(across, axis=1, keepdims=True)
        contacts.frame[chosen] = np.concatenate([normals, across, cross(normals, across)], axis=1)
        contacts.pos[chosen] = self._data.geom_xpos[balls] + self._built.rolling_radii_mm[balls, None] * normals
        contacts.dist[chosen] = gaps_mm + 2 * TRIM_MM
