"""How bodies turn within a step. MuJoCo keeps a spin along its body's own axes, which is sound only for slow ones."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from turmbau.base.arrays import Floats, cross
from turmbau.base.tolerances import NEGLIGIBLE
from turmbau.physics.bodies import Body
from turmbau.physics.ticks import GRAVITY_MM_S2
from turmbau.scene.shapes.parts import Cylinder

_BEARING_STEPS = 10  # a mean over fewer would follow a rolling coin's shimmy, late, and so feed it
_STRUCK_WEIGHTS = 2.0  # a wheel that is pressed harder than this has been struck


def is_even_ball(body: Body) -> bool:
    """However it is turned, it takes up the same space and resists the same."""
    return body.solid.parts[0].is_ball and _is_even(body, axes=3)


def is_wheel(body: Body) -> bool:
    """The same, for turns about its own z axis."""
    return isinstance(body.solid.parts[0], Cylinder) and _is_even(body, axes=2)


def _is_even(body: Body, axes: int) -> bool:
    gyrations = body.mass_frame.gyration_mm2[:axes]
    return body.mass_frame.is_own and math.isclose(min(gyrations), max(gyrations), rel_tol=NEGLIGIBLE)


class Spins:
    """In MuJoCo a wheel never turns about its axis, however fast it spins. Those turns are counted here."""

    def __init__(self, bodies: Sequence[Body], model: Any, data: Any) -> None:
        self.balls = [place for place, body in enumerate(bodies) if is_even_ball(body)]
        self.wheels = [place for place, body in enumerate(bodies) if is_wheel(body)]
        self.wheel_angles = np.zeros(len(self.wheels))
        self._spins, self._twists = data.qvel.reshape(-1, 6)[:, 3:], data.qfrc_applied.reshape(-1, 6)[:, 3:]
        self._inertias = model.dof_M0.reshape(-1, 6)[:, 3:]
        uneven = (body for body in bodies if len(set(body.mass_frame.gyration_mm2)) > 1)  # a cube turns alike every way
        self._may_wobble = not all(map(is_wheel, uneven))
        self._across, _, self._along = self._inertias[self.wheels].T
        self._bearing, self._borne_steps = np.zeros(len(self.wheels), complex), 0
        self._data, self._most_bearing = data, _STRUCK_WEIGHTS * GRAVITY_MM_S2 * model.body_mass[1:][self.wheels]

    def centre_gyroscopic_torques(self, step_s: float) -> None:
        """MuJoCo takes them at the start of a step, which would spin a tumbling block up."""
        spins, inertias = self._spins, self._inertias
        if self._may_wobble:
            at_start = cross(spins, inertias * spins)
            halfway = spins - step_s / 2 * at_start / inertias
            self._twists[:] = at_start - cross(halfway, inertias * halfway)
        if self.wheels:  # a wheel's spin across its axis, here a complex number, goes round that axis evenly
            x, y, z = spins[self.wheels].T
            angles = step_s * z * self._along / self._across
            gone_round = np.exp(1j * angles) - 1
            twists = (x + 1j * y) * (gone_round * self._across / step_s - 1j * z * (self._along - self._across))
            if self._data.nefc:
                twists += self._bearing_torques() * (np.exp(0.5j * angles) * np.sinc(angles / (2 * math.pi)) - 1)
            self._twists[self.wheels, 0], self._twists[self.wheels, 1] = twists.real, twists.imag
            self._twists[self.wheels, 2] = 0

    def _bearing_torques(self) -> Any:
        """The mean of those that contacts have lately put across each wheel's axis, but for blows.

        The spin that they give goes round within the step too. Else a coin that leans would sink instead of turning.
        """
        pressed = self._data.qfrc_constraint.reshape(-1, 6)[self.wheels]
        torques = (pressed[:, 3] + 1j * pressed[:, 4]) * (np.linalg.norm(pressed[:, :3], axis=1) < self._most_bearing)
        self._borne_steps += 1
        self._bearing += (torques - self._bearing) / min(max(self._borne_steps - 1, 1), _BEARING_STEPS)
        return self._bearing

    def idle(self) -> Floats | None:
        """The part of all speeds that moves no surface, but for the balls': the wheels' spins about their axes."""
        if not self.wheels:
            return None
        speeds = np.zeros((len(self._spins), 6))
        speeds[self.wheels, 5] = self._spins[self.wheels, 2]
        return speeds

    def take_over(self, during: Floats, gains: Floats, step_s: float) -> None:
        """Change the speeds at which the bodies move `during` a step, at whose end they will have these gains."""
        if self.balls:  # the spin at the end stays true if the axes turn about it
            during[self.balls, 3:] = (self._spins + gains[:, 3:])[self.balls]
        if self.wheels:
            self.wheel_angles = self.wheel_angles + step_s * during[self.wheels, 5]
            during[self.wheels, 5] = 0

    def turn_wheels(self, rotations: Floats) -> None:
        """Add their own turns to MuJoCo's quaternions (w, x, y, z) of all bodies."""
        w, x, y, z = rotations[self.wheels].T
        cos, sin = np.cos(self.wheel_angles / 2), np.sin(self.wheel_angles / 2)
        rotations[self.wheels] = np.array(
            [w * cos - z * sin, x * cos + y * sin, y * cos - x * sin, z * cos + w * sin]
        ).T
