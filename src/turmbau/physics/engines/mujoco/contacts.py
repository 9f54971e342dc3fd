"""Rigid contact, with Coulomb friction and a coefficient of bounce, out of MuJoCo's solver."""

from typing import Any

import mujoco
import numpy as np

from turmbau.geometry.boxes import Floats
from turmbau.physics.engines.mujoco.models import TRIM_MM
from turmbau.physics.ticks import GRAVITY_MM_S2
from turmbau.sizes import sizes
from turmbau.tolerances import BOUNCE_MM_S

_OVERLAP_DECAY_PER_S = 25.0
_BRAKING = 1.5
_MISJUDGED_MM = 0.1
_MOST_SOLVES = 3
STATS = {"steps": 0, "solves": 0, "iters": 0, "ncon": 0}


class ContactLaw:
    def __init__(self, model: Any, data: Any) -> None:
        self._model, self._data = model, data
        self._speeds, self._found, self._unhindered = data.qvel, data.qacc, data.qacc_smooth
        self._warm_start, self._masses = data.qacc_warmstart, model.dof_M0
        self._restitution = sizes().restitution

    def speeds(self, step_s: float, floor_mm_s: Floats | None) -> tuple[Floats, Floats]:
        model, data = self._model, self._data
        STATS["steps"] += 1
        STATS["ncon"] += data.ncon
        if not data.nefc:
            mujoco.mj_fwdConstraint(model, data)
            free = (self._speeds + step_s * self._found).reshape(-1, 6)
            return free, free
        before = data.efc_vel.reshape(-1, 3)
        contacts = data.contact
        if floor_mm_s is not None:
            geoms = contacts.geom
            dragging = floor_mm_s[geoms[:, 1]] * (geoms[:, :1] == 0)
            before = before - (contacts.frame.reshape(-1, 3, 3) @ dragging[:, :, None])[..., 0]
        gaps, frictions = contacts.dist - 2 * TRIM_MM, contacts.friction[:, 0]
        wanted, forces = data.efc_aref.reshape(-1, 3), data.efc_force[::3]
        wanted[:] = before / -step_s
        opening, slips_before = before[:, 0], np.hypot(before[:, 1], before[:, 2])

        def solve(lacking: Floats, slips: Floats) -> Floats:
            wanted[:, 0] = (lacking - frictions * slips) / step_s
            mujoco.mj_fwdConstraint(model, data)
            STATS["solves"] += 1
            STATS["iters"] += data.solver_niter.max()
            self._warm_start[:] = self._found
            return self._speeds + step_s * self._found

        def likely_slips(lacking: Floats) -> Floats:
            return np.maximum(
                slips_before - _BRAKING * frictions * (np.maximum(lacking, 0) + GRAVITY_MM_S2 * step_s), 0
            )

        lacking = -np.maximum(gaps / step_s, gaps * _OVERLAP_DECAY_PER_S) - opening
        slips = likely_slips(lacking)
        changes = np.empty_like(before)
        for solves in range(1, _MOST_SOLVES + 1):
            during = solve(lacking, slips)
            mujoco.mj_mulJacVec(model, data, changes.ravel(), self._found)
            now = before + step_s * changes
            found_slips = np.hypot(now[:, 1], now[:, 2])
            pressing = forces > 0
            if (np.abs(found_slips - slips) * frictions * pressing).max() * step_s < _MISJUDGED_MM:
                break
            slips = found_slips
        hits = pressing & (opening < -BOUNCE_MM_S)
        if not hits.any():
            return during.reshape(-1, 6), during.reshape(-1, 6)

        left = np.maximum(gaps / step_s + now[:, 0], 0)
        lacking = np.where(hits, -self._restitution * opening, -left) - opening
        more = np.maximum(lacking + opening - now[:, 0], 0)
        pressed = data.qfrc_constraint.copy()
        after = solve(lacking, np.maximum(found_slips - _BRAKING * frictions * more, 0))
        data.qfrc_constraint[:] = pressed
        free = self._speeds + step_s * self._unhindered
        if self._masses @ after**2 > max(self._masses @ free**2, self._masses @ during**2):
            after = during
        self._warm_start[:] = 0
        return during.reshape(-1, 6), after.reshape(-1, 6)
