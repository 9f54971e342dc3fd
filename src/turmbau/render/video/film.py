"""The frames of a video, and how quickly they follow each other."""

import math
from collections.abc import Iterable, Iterator
from fractions import Fraction

import numpy as np
from PIL import Image

from turmbau.base.arrays import UP, Floats
from turmbau.base.language import marked
from turmbau.base.progress import report
from turmbau.geometry.posing import solids_of
from turmbau.physics.bodies import POSITION
from turmbau.physics.trajectory import Trajectory, states_shown
from turmbau.render.camera import Camera
from turmbau.render.looks import paint_of
from turmbau.render.orbit import Orbit, on_table
from turmbau.render.picture import colours, require_camera
from turmbau.render.renderer import Overlay, Size
from turmbau.render.strays import without_strays
from turmbau.render.video.rests import Rests
from turmbau.render.xray.legend import clear_of_legend
from turmbau.render.xray.palette import PAINTS
from turmbau.scene.model import Table
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import vector

_FOLLOWED_SIZES = 1.2  # a piece may leave the picture once it is this many times the scene's size from its middle
_LEAST_SCENE_MM = 100.0
_READING_S = 2  # for which a first X-ray is held that would else flash by
_MOST_TICKS_A_FRAME = 10_000  # of an MP4's clock; the longest video's still fit its 32 bits


class Film:
    def __init__(
        self, trajectory: Trajectory, camera: Camera | None, size: Size, speed: float, xray: bool = False
    ) -> None:
        require_camera(camera)
        self.size, self.count = size, len(trajectory.times_s)
        self.frames_a_second = Fraction(float(trajectory.record_hz * speed)).limit_denominator(_MOST_TICKS_A_FRAME)
        self._trajectory, start, firsts = trajectory, trajectory.scene(0), _as_they_arrive(trajectory)
        self.paints = sorted({paint_of(piece) for piece in (*start.pieces, *firsts)})
        if not camera:
            view = _steady_view(trajectory, firsts, size[0] / size[1])
            camera = (clear_of_legend(view.zoomed(0.9)) if xray else view).camera_on(start.table)
        self._camera, self._rests, self._lead_in = camera, Rests(trajectory) if xray else None, 0
        if self._rests:
            self.paints = list(PAINTS)
            self._lead_in = math.ceil(_READING_S * self.frames_a_second) if self._rests.begins_briefly else 0
            self.count += self._lead_in

    def images(self, frames: Iterable[int]) -> Iterator[Image.Image]:
        """The camera stands in the room, so a shaken table is seen to move."""
        last = None
        for frame in frames:
            if frame < self.count - 1:  # a GIF asks for the last one early, for its palette
                report(marked("filming"), frame, self.count)
            recorded = max(frame - self._lead_in, 0)
            scene = self._trajectory.scene(recorded)
            camera = on_table(self._camera, Table(), vector(self._trajectory.table_offsets_mm[recorded]))
            overlay = Overlay(diagram=self._rests.diagram_at(recorded, scene) if self._rests else None)
            if (now := (scene, camera, overlay)) != last:
                last, image = now, Image.fromarray(colours(scene, self.size, camera, overlay))
            yield image


def _as_they_arrive(trajectory: Trajectory) -> list[Piece]:
    """Each piece, in the first frame that shows it."""
    firsts: dict[str, Piece] = {}
    for frames, state in states_shown(trajectory):
        if any(piece.id not in firsts for piece in state.motions.pieces):
            firsts |= {piece.id: piece for piece in trajectory.scene(frames.start).tower if piece.id not in firsts}
    return list(firsts.values())


def _places_visited(trajectory: Trajectory) -> Floats:
    """(n, 4): the points of `positions_mm`, with a resting piece's only once; and half of that piece's length."""
    places, last = [], np.zeros((0, 4))
    for _, state in states_shown(trajectory):
        reaches_mm = [max(piece.size_mm) / 2 for piece in state.motions.pieces]
        now = np.column_stack([state.motions.rows[:, POSITION], reaches_mm])
        places.append(now[(now != last).any(axis=1)] if len(now) == len(last) else now)
        last = now
    return np.concatenate(places)


def _steady_view(trajectory: Trajectory, firsts: list[Piece], aspect: float) -> Orbit:
    """It shows where every piece begins and where it goes, unless that is far off."""
    if not firsts:
        return Orbit().framing(trajectory.scene(0), aspect)
    corners = solids_of(without_strays(firsts)).corners.reshape(-1, 3)
    middle, size_mm = corners.mean(axis=0), max(float(np.ptp(corners, axis=0).max()), _LEAST_SCENE_MM)
    places = _places_visited(trajectory)
    straight_below = np.linalg.norm(places[:, :2] - middle[:2], axis=1) < _FOLLOWED_SIZES * size_mm
    near, reaches_mm = np.hsplit(places[straight_below], [3])
    return Orbit().holding(np.vstack([corners, near - reaches_mm * UP, near + reaches_mm]), aspect, room=1.12)
