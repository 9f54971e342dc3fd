"""The linear program behind statics: can contact forces within their friction cones balance every piece?"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np

from turmbau.base.arrays import Floats, Ints, cross
from turmbau.base.language import tr
from turmbau.base.message import Message, say
from turmbau.base.tolerances import LEVEL_JOINT_COSINE, MARGIN_PRECISION, NEGLIGIBLE, SIDE_COSINE, SLOPE_ROUNDING, TINY
from turmbau.geometry.contacts import FLOOR, Contact
from turmbau.geometry.posing import solids_of
from turmbau.scene.model import Table
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import Vector, vector

if TYPE_CHECKING:
    from highspy import HighsSolution

_SLOPES = np.array([0, 1], dtype=np.int32)
_LEVER_MM = 25.0  # brings torques to the size of forces
_ACTION_AND_REACTION = np.array([[1.0], [-1.0]])
_STEEPEST_SLOPE = 100.0
_IDLE_LOAD = 1e-3  # added to each joint's, so that one that bears nothing can still be named
_FLOOR_WINS_TIES = 1.001
_SLIDING_SHARE = 0.1  # of a joint's rolling: with more slip than this, it is said to slide
MOST_FOR_SIMPLEX = 40  # pieces; on a 100-brick wall the interior point method is twice as fast
_MOST_FOR_SMOOTH_SIMPLEX = 120  # the same without friction


@dataclass(frozen=True)
class Joint:
    """Where a structure gives way first."""

    piece: str
    support: str | None
    """The id of the piece that it rests on; None for the table, or when nothing holds it."""
    failure: Literal["tips", "slides", "drops"]
    at_mm: Vector

    def told(self, name: Callable[[str], object]) -> Message:
        """`name` gives a piece for its id."""
        if self.failure == "drops":
            return say("nothing holds {piece}", piece=name(self.piece))
        support = name(self.support) if self.support else tr("the table")
        return say("{piece} {failure} on {support}", piece=name(self.piece), failure=tr(self.failure), support=support)

    def __str__(self) -> str:
        return str(self.told(str))


class Limit(NamedTuple):
    tilt_deg: float
    joint: Joint


class Equilibrium:
    """Six balance rows for each piece. The columns are two slopes of gravity, then the edges of the friction pyramids.

    With no `sides`, there is no friction, and the program costs a fifth as much.
    """

    def __init__(
        self, pieces: Sequence[Piece], table: Table, contacts: list[Contact], frictions: Floats, sides: int
    ) -> None:
        from turmbau.physics.statics.programs import Program  # late: HiGHS takes 9 ms, and most verdicts need none

        self._pieces, self._solids, self._contacts = pieces, solids_of(pieces), contacts
        self._centres = np.array([piece.mass_centre_mm for piece in pieces])
        down, masses = np.array(table.down), np.array([piece.mass_g for piece in pieces])
        across = np.array([0.0, 1.0, 0.0]) - down * down[1]
        across /= np.linalg.norm(across)
        directions, no_torque = (-down, cross(down, across), across), np.zeros(3)
        load, *slopes = (np.outer(masses / masses.min(), np.append(way, no_torque)).ravel() for way in directions)
        self._contact_of_column, rows, values = self._force_columns(frictions, down, sides)
        by_simplex = len(pieces) <= (MOST_FOR_SIMPLEX if sides else _MOST_FOR_SMOOTH_SIMPLEX)
        self._lp = Program(load, rows, values, slopes, "simplex" if by_simplex else "ipm")

    def _force_columns(self, frictions: Floats, down: Floats, sides: int) -> tuple[Ints, Ints, Floats]:
        """For a unit force along each edge at each point: its contact, the 12 rows it enters, and its values there."""
        contacts, solids = self._contacts, self._solids
        normals = np.array([contact.normal for contact in contacts]).reshape(-1, 3)
        pairs = np.array([(contact.upper, contact.lower) for contact in contacts], dtype=int).reshape(-1, 2)
        points = np.concatenate([np.zeros((0, 3)), *(contact.points for contact in contacts)])
        contact_of_point = np.repeat(np.arange(len(contacts)), [len(contact.points) for contact in contacts])
        edges = _pyramids(normals, solids.axes[pairs[:, 0]], frictions, down, sides) if sides else normals[:, None]
        # Where a contact has no friction, all its edges are the same.
        point, edge = np.nonzero((frictions[contact_of_point, None] > 0) | (np.arange(edges.shape[1]) == 0))
        contact = contact_of_point[point]
        levers = (points[point, None] - self._centres[pairs[contact]]) / _LEVER_MM
        forces = edges[contact, edge, None] * _ACTION_AND_REACTION
        values = np.concatenate([forces, cross(levers, forces)], axis=2)
        return contact, (6 * pairs[contact, :, None] + np.arange(6)).reshape(-1, 12), values.reshape(-1, 12)

    def balances(self, slopes: Sequence[float] = (0.0, 0.0)) -> bool | None:
        self._lp.changeColsBounds(2, _SLOPES, np.array(slopes), np.array(slopes))
        return self._lp.solved()

    def bears(self, tilt_deg: float) -> bool:
        """Whether it surely bears this tilt in every direction. Quicker than `limit`, and up to 30% too strict."""
        reach = math.sqrt(2) * math.tan(math.radians(tilt_deg))
        return all(map(self.balances, [(reach, 0), (-reach, 0), (0, reach), (0, -reach)]))

    def limit(self) -> Limit | None:
        """The least tilt that upsets a structure that balances.

        The slopes that it bears form a convex polygon. Each LP gives the polygon's farthest corner in one
        direction; the next direction is the normal of the nearest side of the corners found so far.
        """
        if len(self._solids) <= MOST_FOR_SIMPLEX and self.balances() is None:  # the primal needs a feasible start
            return None
        self._lp.changeColsBounds(2, _SLOPES, np.full(2, -_STEEPEST_SLOPE), np.full(2, _STEEPEST_SLOPE))
        self._lp.setOptionValue("simplex_strategy", 4)  # primal: only the objective changes
        corners: dict[float, Floats] = {}
        least, least_solution = math.inf, None
        waiting = [0.0, 2 * math.pi / 3, -2 * math.pi / 3]
        while waiting:
            angle = waiting.pop()
            direction = np.array([math.cos(angle), math.sin(angle)])
            self._lp.changeColsCost(2, _SLOPES, -direction)
            if not self._lp.solved():
                return None  # it does balance, so this is rounding
            solution = self._lp.getSolution()
            corners[angle] = np.array(solution.col_value[:2])
            if (reach := float(corners[angle] @ direction)) < least:
                least, least_solution = reach, solution
            if not waiting:
                distance, angle = _nearest_side([corners[key] for key in sorted(corners)])
                may_be_less = distance < least * (1 - MARGIN_PRECISION) - SLOPE_ROUNDING
                if may_be_less and least > SLOPE_ROUNDING and angle not in corners:
                    waiting.append(angle)
        return Limit(math.degrees(math.atan(max(least, 0.0))), self._failure(least_solution))

    def collapse(self) -> Joint | None:
        """Where a structure that does not balance gives way: find the least outside help that would hold it."""
        self._lp.changeColsBounds(2, _SLOPES, np.zeros(2), np.zeros(2))
        rows = self._lp.getNumRow()
        count = 2 * rows
        self._lp.addCols(
            *(count, np.ones(count), np.zeros(count), np.full(count, np.inf), count),
            np.arange(count, dtype=np.int32),
            np.tile(np.arange(rows, dtype=np.int32), 2),
            np.repeat([1.0, -1.0], rows),
        )
        return None if self._lp.solved() is None else self._failure(self._lp.getSolution())

    def _failure(self, solution: "HighsSolution") -> Joint:
        # The rows' duals are the velocities with which the pieces start to move; the floor's are zero.
        twists = np.append(solution.row_dual, np.zeros(6)).reshape(-1, 2, 3)
        forces = np.array(solution.col_value[2 : 2 + len(self._contact_of_column)])
        loads = np.bincount(self._contact_of_column, forces, len(self._contacts))
        fastest = self._pieces[np.abs(twists[:-1]).sum(axis=(1, 2)).argmax()]
        worst, joint = TINY, Joint(fastest.id, None, "drops", fastest.position_mm)
        for contact, load in zip(self._contacts, loads, strict=True):
            middle = contact.points.mean(axis=0)
            upper, lower = (
                twists[side, 0] + cross(twists[side, 1], (middle - self._centres[side]) / _LEVER_MM)
                for side in (contact.upper, contact.lower)
            )
            slip = float(np.linalg.norm(cross(upper - lower, contact.normal)))
            roll = float(np.linalg.norm(cross(twists[contact.upper, 1] - twists[contact.lower, 1], contact.normal)))
            bearing = load + _IDLE_LOAD  # a joint that bears little is only being dragged along
            preference = _FLOOR_WINS_TIES if contact.lower == FLOOR else 1
            motion = (slip + roll) * bearing * preference
            if motion > worst:
                lower_moves = contact.normal[2] < SIDE_COSINE and np.linalg.norm(lower) > np.linalg.norm(upper)
                mover, other = (contact.lower, contact.upper) if lower_moves else (contact.upper, contact.lower)
                support, slides = None if other == FLOOR else self._pieces[other].id, slip > _SLIDING_SHARE * roll
                worst = motion
                joint = Joint(self._pieces[mover].id, support, "slides" if slides else "tips", vector(middle))
        return joint


def _pyramids(normals: Floats, upper_axes: Floats, frictions: Floats, down: Floats, sides: int) -> Floats:
    """(contacts, sides, 3): their edges.

    One points down the slope, where the pyramid is then exact. On a level joint it follows the piece, so that turning
    the scene changes nothing.
    """
    flattest = np.abs(upper_axes @ normals[:, :, None])[..., 0].argmin(axis=1)
    sloped = np.abs(normals @ down) < LEVEL_JOINT_COSINE
    sideways = cross(normals, np.where(sloped[:, None], down, upper_axes[np.arange(len(normals)), flattest]))
    sideways /= np.linalg.norm(sideways, axis=1, keepdims=True)
    angles = np.linspace(0, 2 * math.pi, sides, endpoint=False)
    around = np.stack([np.cos(angles), np.sin(angles)], axis=1) @ np.stack([cross(sideways, normals), sideways], axis=1)
    return np.asarray(normals[:, None] + frictions[:, None, None] * around)


def _nearest_side(corners: list[Floats]) -> tuple[float, float]:
    """The signed distance from the origin to a counter-clockwise polygon's nearest side, and its normal."""
    sides = []
    for start, end in zip(corners, corners[1:] + corners[:1], strict=True):
        dx, dy = end - start
        if (length := math.hypot(dx, dy)) > NEGLIGIBLE:
            sides.append((float(start[0] * dy - start[1] * dx) / length, math.atan2(-dx, dy)))
    return min(sides, default=(math.inf, 0.0))
