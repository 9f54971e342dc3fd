"""Finds an arena's contacts, and puts them on the true surfaces of its pieces.

The `dist` of each is then its gap plus both trims, whatever its geoms are.
"""

import math

import mujoco
import numpy as np

from turmbau.base.arrays import Bools, Floats, Ints, cross
from turmbau.base.tolerances import FLANK_COSINE, SIDE_COSINE, SQUARE_COSINE, TINY, TOUCH_MM
from turmbau.physics.engines.mujoco.faces import FACING_COSINE
from turmbau.physics.engines.mujoco.geoms import TRIM_MM
from turmbau.physics.engines.mujoco.models import Model
from turmbau.physics.engines.mujoco.patches import put_patches
from turmbau.physics.engines.mujoco.shaped import ShapedContacts
from turmbau.physics.engines.mujoco.surfaces import Surfaces

_TRUE_NORMAL_COSINE = 0.999
_FAR_MM = 1e3
_ON_EDGE_MM = 0.05


class Collisions:
    def __init__(self, built: Model, surfaces: Surfaces) -> None:
        self._built, self._surfaces, self._model, self._data = built, surfaces, built.model, built.data
        self._shaped = None if built.only_boxes else ShapedContacts(built)
        self._plain = built.only_boxes and surfaces.usual
        self._alone = built.model.nbody == 2
        self._geom_margins, self._body_margins = built.model.geom_margin[1:], built.model.body_margin[1:]
        self._owners = built.bodies[1:] - 1
        self._sharp_ridges = True
        self.with_ridges = False
        """Whether to look for boxes that lean on each other edge to edge."""
        self.askew = False
        """Whether a round piece is about to strike another elsewhere than at their present contact."""

    def set_margins(self, margins_mm: Floats) -> None:
        """For each body. They are set as `mj_setConst` would set them, which is too slow for every step."""
        if self._built.padded:
            np.add(margins_mm, self._built.body_paddings_mm[1:], out=self._body_margins)
            np.add(margins_mm[self._owners], self._built.margin_paddings_mm, out=self._geom_margins)
        else:
            self._body_margins[:] = margins_mm
            margins_mm.take(self._owners, out=self._geom_margins, mode="clip")

    def find(self, step_s: float, speeds_mm_s: Floats) -> None:
        """In place of `mj_fwdPosition`, whose other stages serve nothing that a table has.

        For each body it takes the speed of its centre, and the most that its turning adds at its surface.
        """
        model, data = self._model, self._data
        if self._alone and self._plain:
            mujoco.mj_fwdPosition(model, data)  # one call is quicker, and a lone piece meets no box
            return
        mujoco.mj_kinematics(model, data)
        mujoco.mj_comPos(model, data)
        mujoco.mj_makeM(model, data)
        mujoco.mj_factorM(model, data)
        mujoco.mj_collision(model, data)
        self.askew = False
        if data.ncon:
            if self._built.padded:
                self._pad()
            elif not self._alone:
                self._choose_among_twins()
            if self.with_ridges:
                # Sharp edges meet so exactly only where they have been put, so one look in vain ends the search.
                self._sharp_ridges = self._sharp_ridges and self._level_sharp_ridges()
                self._complete_ridges()
            if self._shaped:
                self.askew = self._shaped.mend(step_s, speeds_mm_s)
            if not self._surfaces.usual:
                self._surfaces.set_frictions(data.contact)
        mujoco.mj_makeConstraint(model, data)
        mujoco.mj_island(model, data)

    def _pad(self) -> None:
        contacts = self._data.contact
        paddings_mm = self._built.paddings_mm[contacts.geom]
        if np.count_nonzero(paddings_mm):
            contacts.dist[:] -= paddings_mm[:, 0] + paddings_mm[:, 1]
            contacts.pos[:] += contacts.frame[:, :3] * ((paddings_mm[:, :1] - paddings_mm[:, 1:]) / 2)
            self._choose_among_twins(np.logical_or.reduce(paddings_mm, axis=1))
        elif not self._alone:
            self._choose_among_twins()

    def _choose_among_twins(self, padded: Bools | None = None) -> None:
        """The contacts of one pair of bodies stand in a row."""
        contacts = self._data.contact
        geoms = contacts.geom
        of_boxes = self._built.twins[geoms[:, 1]]
        if not np.count_nonzero(of_boxes):
            return
        bodies = self._built.bodies[geoms]
        pairs = np.zeros(len(geoms), int)
        np.logical_or.reduce(bodies[1:] != bodies[:-1], axis=1).cumsum(out=pairs[1:])
        if padded is None:
            boxes_suffice = np.bincount(pairs, of_boxes - 0.5) >= 0
            contacts.exclude[boxes_suffice[pairs] & ~of_boxes] = 1
            return
        sound = of_boxes & (~padded | _agree(contacts.frame[:, :3], pairs, ~of_boxes))
        boxes_suffice = np.bincount(pairs, np.where(of_boxes, sound, -1)) >= 0
        spare = np.where(of_boxes, ~sound, boxes_suffice[pairs])
        contacts.exclude[spare], contacts.dist[spare] = 1, _FAR_MM

    def _level_sharp_ridges(self) -> bool:
        """Give each one contact that presses midway between its faces, as in statics. Whether there are any.

        MuJoCo would take either face, or the line between the trimmed edges, which the least shift swings round.
        """
        built, data, contacts = self._built, self._data, self._data.contact
        sharp = np.logical_and.reduce((built.boxes & (built.paddings_mm == 0))[contacts.geom], axis=1)
        found = (sharp & (contacts.exclude == 0) & (contacts.dist < 2 * TRIM_MM + TOUCH_MM)).nonzero()[0]
        bodies = built.bodies[contacts.geom[found]]
        axes = data.site_xmat[bodies].reshape(-1, 2, 3, 3)
        places = ((contacts.pos[found, None] - data.site_xpos[bodies])[:, :, None] @ axes)[:, :, 0]
        level = np.abs(axes[:, :, 2]) < FLANK_COSINE
        sides = np.sign(places) * (np.abs(places) > built.core_halves_mm[bodies] - _ON_EDGE_MM) * ~level
        # For each box, the line of its edge, and the way in which that points.
        along, outwards = (axes @ level[..., None])[..., 0], (axes @ sides[..., None])[..., 0] / math.sqrt(2)
        normals = outwards[:, 0] - outwards[:, 1]
        normals /= np.linalg.norm(normals, axis=1, keepdims=True) + TINY
        ridges = (np.count_nonzero(sides, axis=2) == 2).all(axis=1) & (np.abs(normals[:, 2]) < FLANK_COSINE)
        ridges &= np.abs(np.vecdot(along[:, 0], along[:, 1])) > SQUARE_COSINE
        ridges &= np.vecdot(outwards[:, 0], outwards[:, 1]) < -FLANK_COSINE  # else two of the faces lie flush
        for row in ridges.nonzero()[0][np.unique(bodies[ridges], axis=0, return_index=True)[1]]:
            normal, across = normals[row], cross(normals[row], along[row, 0])
            across /= np.linalg.norm(across)
            contacts.exclude[found[(bodies == bodies[row]).all(axis=1)]] = 1
            contacts.exclude[found[row]] = 0
            contacts.frame[found[row]] = *normal, *across, *cross(normal, across)
        return bool(ridges.any())

    def _complete_ridges(self) -> None:
        """Where level, parallel edges of two boxes meet, as atop an A-frame, MuJoCo gives only one end of that line."""
        built, contacts = self._built, self._data.contact
        geoms = contacts.geom
        found = ((np.abs(contacts.frame[:, 2]) < SIDE_COSINE) & (contacts.exclude == 0)).nonzero()[0]
        if not len(found):
            return
        bodies = built.bodies[geoms[found]]
        codes = bodies[:, 0] * self._model.nbody + bodies[:, 1]
        lone = (np.bincount(codes)[codes] == 1) & np.logical_and.reduce(built.boxes[geoms[found]], axis=1)
        if not np.count_nonzero(lone):
            return
        found, axes = found[lone], self._data.site_xmat[bodies[lone]].reshape(-1, 2, 3, 3)
        level_axes = axes[:, 0] * (np.abs(axes[:, 0, 2:]) < FLANK_COSINE)
        parallel = np.abs(level_axes.transpose(0, 2, 1) @ axes[:, 1]).max(axis=(1, 2)) > SQUARE_COSINE
        off_faces = np.abs(contacts.frame[found, None, None, :3] @ axes).max(axis=(1, 2, 3)) < FACING_COSINE
        ridges = parallel & off_faces & (contacts.dist[found] < 2 * TRIM_MM + TOUCH_MM)
        if np.count_nonzero(ridges):
            put_patches(built, found[ridges])

    def deepest_overlap_mm(self) -> float:
        """Among the contacts that were last found."""
        return 2 * TRIM_MM - float(np.minimum.reduce(self._data.contact.dist)) if self._data.ncon else 0.0

    def overlap_now_mm(self) -> float:
        """The deepest, to within the trim. The contacts that this leaves are not fit for a step."""
        mujoco.mj_kinematics(self._model, self._data)
        mujoco.mj_collision(self._model, self._data)
        if self._built.padded and self._data.ncon and not self._alone:
            contacts = self._data.contact
            contacts.dist[:] -= np.add.reduce(self._built.trusted_paddings_mm[contacts.geom], axis=1)
        return self.deepest_overlap_mm()


def _agree(normals: Floats, pairs: Ints, of_meshes: Bools) -> Bools:
    """Whether each contact has the normal that its pair's meshes have, which is the true one."""
    true_normals = np.zeros_like(normals)
    true_normals[pairs[of_meshes]] = normals[of_meshes]
    return np.asarray(np.add.reduce(true_normals[pairs] * normals, axis=1) > _TRUE_NORMAL_COSINE)
