"""A diagram as one camera sees it."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from turmbau.base.arrays import Floats
from turmbau.base.language import speaking
from turmbau.base.tolerances import NEGLIGIBLE
from turmbau.render.camera import Camera
from turmbau.render.looks import Rgb
from turmbau.render.xray.arrows import MOST_NUMBERED, arrows_for, thinned
from turmbau.render.xray.diagram import Diagram
from turmbau.render.xray.explaining import newtons
from turmbau.render.xray.ink import Box, Ink, Shape
from turmbau.render.xray.legend import legend_of
from turmbau.render.xray.lettering import lettered
from turmbau.render.xray.marks import WAY_GAP, WAY_LENGTH, WAY_WIDTH, Mark, marks_over_forces, marks_under_forces
from turmbau.render.xray.palette import FORCE, NIGHT, WEAK, WHITE
from turmbau.render.xray.placing import Room
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import Vector

_NEAREST_MM = 1.0
_END_ON_COSINE = 0.97  # a force within 14° of the line of sight is a dot
_MOST_AVOIDED = 80  # more pieces are avoided as one
_LEAST_WAY_SHARE = 0.55  # an arrow that points at the eye keeps this much of its length
_PADDING = (5.0, 2.0)
_COST_OF_PIECES, _COST_OF_MARKS, _COST_OF_HIDING = 200.0, 500.0, 1e4


class _Style(NamedTuple):
    """Of a label, in points."""

    points: float
    gaps: tuple[float, ...]
    """The lengths that its leader may have."""
    shyness: float
    """How much it minds covering pieces and marks."""
    clearance: float
    """Between its leader and what it names."""


_APART = _Style(13, (16, 32, 56, 90, 130, 180, 240), 1.0, 10)
_BESIDE = _Style(13, (10, 24, 48, 80, 120), 0.2, 3)
_NUMBER = _Style(11.5, (9, 20, 36, 60, 90), 0.08, 0)


class Sketch:
    def __init__(self, diagram: Diagram, camera: Camera, size: tuple[int, int], scale: float) -> None:
        self._diagram, self._size, self._scale = diagram, size, scale
        self._matrix = camera.intrinsics(size) @ camera.extrinsics[:3]
        self._eye_mm = camera.eye_mm
        self._ink, self._marks = Ink(scale), [np.zeros((0, 4))]

    def drawn(self, corners_mm: Floats, pointed: Piece | None = None, covered: Sequence[Box] = ()) -> Ink:
        """`corners_mm` is (n, 8, 3), of the pieces. Labels keep off them, and off what is `covered`, in points."""
        diagram, ink, scale = self._diagram, self._ink, self._scale
        forces_n, places = np.linalg.norm(diagram.loads_n, axis=1), self._seen(diagram.points_mm)
        arrows = arrows_for(forces_n, places / scale) if len(forces_n) else None
        shown, is_thinned = thinned(forces_n, places / scale, np.divide(self._size, scale))
        own = diagram.joints_of.get(pointed.id, [])[:MOST_NUMBERED] if pointed else []
        self._mark(marks_under_forces(diagram))
        middles = places
        if arrows:
            tails = places - scale * arrows.lengths(forces_n)[:, None] * self._ways(diagram.points_mm, diagram.loads_n)
            sights = diagram.points_mm - self._eye_mm
            is_end_on = np.abs((sights * diagram.loads_n).sum(axis=1)) > _END_ON_COSINE * forces_n * np.linalg.norm(
                sights, axis=1
            )
            tails[is_end_on] = places[is_end_on]
            for chosen, paint in ((np.setdiff1d(shown, own).astype(int), FORCE), (np.array(own, int), WHITE)):
                dots, long = chosen[is_end_on[chosen]], chosen[~is_end_on[chosen]]
                ink.add(Shape.LINE, places[dots], places[dots], 3 * arrows.widths(forces_n[dots]), paint)
                ink.add(Shape.ARROW, tails[long], places[long], arrows.widths(forces_n[long]), paint)
            middles = (places + tails) / 2
        numbered = list(range(len(forces_n))) if len(forces_n) <= MOST_NUMBERED else own
        if arrows:
            self._keep_clear(tails[numbered], places[numbered], 5)
        self._mark(marks_over_forces(diagram))
        tip = self._way(*diagram.way[:2]) if diagram.way else None

        legend, legend_height = legend_of(diagram, arrows, is_thinned, self._size, scale)
        room = Room(Box(2, legend_height + 2, self._size[0] - 2, self._size[1] - 2), scale)
        room.avoid(np.reshape(covered, (-1, 4)) * scale, _COST_OF_HIDING)
        room.avoid(self._boxes_around(corners_mm), _COST_OF_PIECES)
        room.avoid(np.concatenate(self._marks), _COST_OF_MARKS)
        tags = Ink(scale)
        for place in numbered:
            with speaking(diagram.language):
                text, paint = newtons(float(forces_n[place])), WHITE if place in own else FORCE
            self._label(room, tags, text, middles[place], paint, _NUMBER)
        for text, at_mm, paint in diagram.labels:
            self._label(room, tags, text, self._seen(at_mm)[0], paint)
        if diagram.way and tip is not None:
            self._label(room, tags, diagram.way[2], tip, WEAK, _BESIDE)
        if pointed and pointed.id in diagram.remarks:
            self._label(room, tags, diagram.remarks[pointed.id], self._seen(pointed.position_mm)[0], WHITE)
        ink.lay_over(tags)
        ink.lay_over(legend)
        return ink

    def _seen(self, points_mm: ArrayLike) -> Floats:
        """(n, 2): in pixels; NaN for those behind the camera."""
        seen = np.reshape(points_mm, (-1, 3)) @ self._matrix[:, :3].T + self._matrix[:, 3]
        return np.asarray(seen[:, :2] / np.where(seen[:, 2:] > _NEAREST_MM, seen[:, 2:], np.nan))

    def _ways(self, points_mm: ArrayLike, ways: ArrayLike) -> Floats:
        """(n, 2): how directions from these points look, as unit vectors."""
        steps = np.reshape(ways, (-1, 3)) @ self._matrix[:, :3].T
        seen = steps[:, :2] - self._seen(points_mm) * steps[:, 2:] + (0, NEGLIGIBLE)
        return np.asarray(seen / np.linalg.norm(seen, axis=1, keepdims=True))

    def _boxes_around(self, corners_mm: Floats) -> Floats:
        if len(corners_mm) > _MOST_AVOIDED:
            corners_mm = corners_mm.reshape(1, -1, 3)
        seen = self._seen(corners_mm).reshape(*corners_mm.shape[:2], 2)
        return np.hstack([np.fmin.reduce(seen, axis=1), np.fmax.reduce(seen, axis=1)])

    def _keep_clear(self, starts: Floats, ends: Floats, points: float) -> None:
        margin = points * self._scale
        self._marks.append(np.hstack([np.minimum(starts, ends) - margin, np.maximum(starts, ends) + margin]))

    def _mark(self, marks: Iterable[Mark]) -> None:
        for mark in marks:
            start, end = self._seen([mark.start_mm, mark.end_mm])
            is_end_on = np.abs(end - start).max() <= mark.width * self._scale
            width = max(mark.width, mark.least_dot) if is_end_on else mark.width
            self._ink.add(mark.shape, start, end, width, mark.paint, mark.opacity)
            if mark.clearance:
                self._keep_clear(start[None], end[None], mark.clearance)

    def _way(self, start_mm: Vector, direction: Vector) -> Floats:
        """Returns where its arrow ends."""
        start, way = self._seen(start_mm), self._ways(start_mm, direction)
        facing = float(self._matrix[2, :3] @ direction)
        end = start + way * self._scale * WAY_LENGTH * max(math.sqrt(max(1 - facing**2, 0)), _LEAST_WAY_SHARE)
        self._ink.add(Shape.ARROW, start + way * WAY_GAP * self._scale, end, WAY_WIDTH, WEAK)
        self._keep_clear(start, end, 8)
        return np.asarray(end[0])

    def _label(self, room: Room, tags: Ink, text: str, anchor: Floats, paint: Rgb, style: _Style = _APART) -> None:
        words, padding = tags.words(text, style.points), np.multiply(_PADDING, self._scale)
        size = lettered(words).size + 2 * padding
        if box := room.place(anchor, size, style.gaps, style.shyness):
            end = np.clip(anchor, box[:2], box[2:])
            clear = style.clearance * self._scale / max(float(np.linalg.norm(end - anchor)), NEGLIGIBLE)
            self._ink.add(Shape.LINE, anchor + min(clear, 1) * (end - anchor), end, 1, paint, 0.85)
            tags.fill(box, NIGHT, 0.88)
            tags.write(words, box.left + padding[0], box.top + padding[1], paint)
