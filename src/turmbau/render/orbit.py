"""A camera that orbits a point. It stands in the room, where the table may be tilted or shaken."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from turmbau.base.arrays import Floats
from turmbau.geometry.picking import solids_in_sight
from turmbau.render.camera import FIELD_OF_VIEW_DEG, Camera
from turmbau.render.strays import without_strays
from turmbau.scene.model import Scene, Table
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import UPRIGHT, ZERO, Quaternion, Vector, Z, inverse, rotate, turn, vector

_TAN_HALF_VIEW = math.tan(math.radians(FIELD_OF_VIEW_DEG / 2))
_LEAST_LOOK_DOWN = math.sin(math.radians(8))
_FLATTEST_DEG, _STEEPEST_DEG = 2.0, 89.0  # of a camera that is steered by hand


@dataclass(frozen=True)
class Orbit:
    """Screen points run from (−1, −1) at the bottom left to (1, 1) at the top right."""

    target_mm: Vector = (0.0, 0.0, 50.0)
    distance_mm: float = 520.0
    heading_deg: float = 112.0  # the way it looks
    pitch_deg: float = 24.0  # downwards
    fov_deg: float = FIELD_OF_VIEW_DEG
    """With a narrower one the eye steps back beyond `distance_mm`, so that the target keeps its size."""

    @property
    def _tan_half_view(self) -> float:
        return math.tan(math.radians(self.fov_deg / 2))

    @property
    def _stepped_back(self) -> float:
        """By what factor."""
        return _TAN_HALF_VIEW / self._tan_half_view

    @property
    def basis(self) -> Floats:
        """Rows: right, up and forward."""
        heading, pitch = math.radians(self.heading_deg), math.radians(self.pitch_deg)
        x, y, sin, cos = math.cos(heading), math.sin(heading), math.sin(pitch), math.cos(pitch)
        return np.array([(y, -x, 0), (x * sin, y * sin, cos), (x * cos, y * cos, -sin)])

    @property
    def eye(self) -> Floats:
        return np.asarray(np.array(self.target_mm) - self._stepped_back * self.distance_mm * self.basis[2])

    def camera_on(self, table: Table, offset_mm: Vector = ZERO) -> Camera:
        up = vector(self.basis[1]) if self.pitch_deg > _STEEPEST_DEG else Z
        return on_table(Camera(vector(self.eye), self.target_mm, self.fov_deg, up), table, offset_mm)

    def project(self, point_mm: Vector, aspect: float) -> tuple[float, float]:
        right, up, forward = self.basis @ (point_mm - self.eye)
        return float(right / forward / self._tan_half_view / aspect), float(up / forward / self._tan_half_view)

    def ray(self, x: float, y: float, aspect: float) -> Floats:
        """The unit direction from the eye through a screen point."""
        direction = np.array([x * self._tan_half_view * aspect, y * self._tan_half_view, 1]) @ self.basis
        return np.asarray(direction / np.linalg.norm(direction))

    def heading_of_drag(self, start: tuple[float, float], end: tuple[float, float], aspect: float) -> float:
        """The heading of a level line that runs from one screen point towards another."""
        first, second = self.ray(*start, aspect), self.ray(*end, aspect)
        # Near the horizon, all level lines look alike; they are then taken as seen from a little higher.
        lowering = np.array([0, 0, max(first[2] + _LEAST_LOOK_DOWN, 0)])
        first, second = first - lowering, second - lowering
        x, y, _ = first * second[2] - second * first[2]
        return math.degrees(math.atan2(y, x)) % 360

    def orbited(self, left_deg: float, down_deg: float) -> "Orbit":
        """With the usual perspective."""
        pitch = min(max(self.pitch_deg + down_deg, _FLATTEST_DEG), _STEEPEST_DEG)
        return Orbit(self.target_mm, self.distance_mm, (self.heading_deg + left_deg) % 360, pitch)

    def panned(self, right: float, up: float) -> "Orbit":
        """The scene follows a drag of this much, in halves of the picture's height."""
        shift = np.array([right, up]) @ self.basis[:2] * self.distance_mm * _TAN_HALF_VIEW
        x, y, z = np.array(self.target_mm) - shift
        return replace(self, target_mm=vector((x, y, max(z, 0))))

    def towards(self, other: "Orbit", share: float) -> "Orbit":
        """That share of the way to the other, the shorter way round."""
        start, goal = (np.array([*at.target_mm, at.distance_mm, at.pitch_deg, at.fov_deg]) for at in (self, other))
        x, y, z, distance, pitch, fov = map(float, start + share * (goal - start))
        heading = self.heading_deg + share * math.remainder(other.heading_deg - self.heading_deg, 360)
        return Orbit((x, y, z), distance, heading % 360, pitch, fov)

    def zoomed(self, factor: float) -> "Orbit":
        return replace(self, distance_mm=min(max(self.distance_mm / factor, 60.0), 60_000.0))

    def framing(self, scene: Scene, aspect: float, room: float = 1.25, nearest_mm: float = 200) -> "Orbit":
        """From the same direction, at the distance that shows all but the pieces that have rolled far away."""
        return self.showing(without_strays(scene.pieces), aspect, room, nearest_mm)

    def showing(self, pieces: Sequence[Piece], aspect: float, room: float = 1.25, nearest_mm: float = 200) -> "Orbit":
        if not pieces:
            return Orbit(heading_deg=self.heading_deg, pitch_deg=self.pitch_deg, fov_deg=self.fov_deg)
        return self.holding(solids_in_sight(pieces).corners.reshape(-1, 3), aspect, room, nearest_mm)

    def holding(self, points: Floats, aspect: float, room: float = 1.25, nearest_mm: float = 200) -> "Orbit":
        middle = (points.min(axis=0) + points.max(axis=0)) / 2
        right, up, forward = self.basis @ (points - middle).T
        needed = room * np.maximum(np.abs(right) / aspect, np.abs(up)) / _TAN_HALF_VIEW - forward / self._stepped_back
        return replace(self, target_mm=vector(middle), distance_mm=max(float(needed.max()), nearest_mm * room))


def table_turn(table: Table) -> Quaternion:
    """How a table that is tilted lies in the room."""
    x, y, _ = table.down
    return turn((-y, x, 0), table.tilt_deg) if table.tilt_deg else UPRIGHT


def on_table(camera: Camera, table: Table, offset_mm: Vector) -> Camera:
    """A camera that stands in the room, as measured on a table that is tilted, and has moved by the offset."""
    back = inverse(table_turn(table))
    eye, target = (rotate(back, vector(np.subtract(at, offset_mm))) for at in (camera.eye_mm, camera.target_mm))
    return Camera(eye, target, camera.fov_deg, rotate(back, camera.up))
