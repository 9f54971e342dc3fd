"""Puts the pieces' weight on their joints before time runs.

Rapier corrects each contact's impulse a little in every substep. From none, a tower would sink by millimetres before it
bore itself. So the solver first runs in steps too short to move anything, under a gravity that is stronger by as much.
The loads swing about their balance, and the bodies are stopped each time that a swing passes it.
"""

import math
from collections.abc import Iterable, Sequence

from rapier3d import SpringCoefficients, Vec3

from turmbau.physics.bodies import Body
from turmbau.physics.engines.rapier.frame import UNIT_MM, from_table
from turmbau.physics.engines.rapier.space import Space, renew_contacts
from turmbau.physics.engines.rapier.tuning import Tuning
from turmbau.scene.rotations import Vector

_SHORTER = 1e-9
_RIGID = SpringCoefficients(1e15, 1e6)  # even in so short a step
_CLOSED_MM = 0.003  # more skin meanwhile, since a joint that is open by any amount would bear nothing
_QUARTER_SWINGS = (0.6, 0.3, 0.2, 0.15) * 2  # up and down, and its overtones; in substeps for each level
_LEAST_SUBSTEPS = 4
_MOST_BENDING = 1.5  # substeps for each level and unit of slenderness: about five quarter swings
_BALANCED_MM_S2 = 10.0  # a thousandth of gravity


class FrozenTime:
    def __init__(self, space: Space, bodies: Sequence[Body], tuning: Tuning, gravity_mm_s2: Vector) -> None:
        self._world, self._tuning, self._gravity = space.world, tuning, from_table(gravity_mm_s2)
        self._rigids, self._colliders = [space.rigid[b] for b in bodies], [space.colliders[b] for b in bodies]

    def preload(self, levels: int, slenderness: float, stretch: float) -> None:
        """It leaves every pose and velocity as it was. The impulses that are known grow by `stretch` first."""
        parameters = self._world.integration_parameters
        velocities = [(rigid.linvel, rigid.angvel) for rigid in self._rigids]
        skins = [collider.contact_skin for collider in self._colliders]
        self._world.gravity, parameters.normalized_max_corrective_velocity = self._gravity / _SHORTER, 0.0
        parameters.contact_softness = parameters.static_contact_softness = _RIGID
        parameters.warmstart_coefficient = stretch
        self._stop()
        self._run(1)  # that rounds the poses; of a joint's many corners, Rapier then picks the same four each time
        parameters.warmstart_coefficient = 1.0
        self._set_skins(skin + _CLOSED_MM / UNIT_MM for skin in skins)
        for per_level in _QUARTER_SWINGS:
            self._run(max(round(per_level * levels), _LEAST_SUBSTEPS))
            self._stop()
        self._bend(max(levels, _LEAST_SUBSTEPS), _MOST_BENDING * levels * slenderness)
        self._set_skins(skins)
        for rigid, (velocity, spin) in zip(self._rigids, velocities, strict=True):
            rigid.linvel, rigid.angvel = velocity, spin
        self._tuning.give_to(parameters)

    def _bend(self, substeps_a_look: int, most_substeps: float) -> None:
        """A load that is off centre sets off a far slower swing. It passes its balance where it is fastest."""
        last_mm_s, swung_s = 0.0, 0.0
        for _ in range(int(most_substeps / substeps_a_look)):
            self._run(substeps_a_look)
            swung_s += substeps_a_look * self._tuning.substep_s
            mm_s = UNIT_MM * math.hypot(*(rigid.linvel.norm() for rigid in self._rigids)) / len(self._rigids) ** 0.5
            if mm_s < _BALANCED_MM_S2 * swung_s:
                return
            if mm_s < last_mm_s:
                self._stop()
                mm_s = swung_s = 0.0
            last_mm_s = mm_s

    def _set_skins(self, skins: Iterable[float]) -> None:
        for collider, skin in zip(self._colliders, skins, strict=True):
            collider.contact_skin = skin
            renew_contacts(collider)

    def _stop(self) -> None:
        still = Vec3.zeros()
        for rigid in self._rigids:
            rigid.linvel = rigid.angvel = still

    def _run(self, substeps: int) -> None:
        parameters = self._world.integration_parameters
        parameters.dt, parameters.num_solver_iterations = _SHORTER * self._tuning.substep_s * substeps, substeps
        self._world.step()
