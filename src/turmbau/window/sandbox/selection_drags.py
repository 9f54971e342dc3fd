"""The drags that move or turn a selection."""

import math
from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF

from turmbau.base.language import tr
from turmbau.geometry.arranging import foot_of, moved_as_one, set_down, snapped_shift
from turmbau.geometry.pointing import along_line, on_level, on_plane
from turmbau.play.sandbox import Edit
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import ZERO, Vector, Z, heading, turn, vector
from turmbau.window.sandbox.handles import WAYS, Handle
from turmbau.window.sandbox.previewing import Previewing
from turmbau.window.sandbox.stage import Stage

_LEVEL_VIEW_DEG = 8.0  # from so low, a drag goes sideways and up, since depth cannot be seen
_TURN_STEPS_DEG = {True: 15, False: 1}  # by whether it snaps


class SelectionDrag:
    """By a handle; or with none, by a point of one of its pieces."""

    def __init__(
        self,
        stage: Stage,
        preview: Previewing,
        group: Sequence[Piece],
        handle: Handle | None,
        gripped_mm: Vector,
        start: QPointF,
    ) -> None:
        self._stage, self._preview = stage, preview
        self._group, self._handle, self._gripped_mm = group, handle, gripped_mm
        self._others = Edit.of_changed(group).kept_of(stage.sandbox.scene.tower)
        self._start_mm = self._pointed_mm(start)

    def _pointed_mm(self, pixel: QPointF) -> Vector | None:
        view = self._stage.viewport
        ray = view.pointing_at(pixel).ray
        if self._handle and self._handle != "ring":
            return along_line(*ray, self._gripped_mm, WAYS[self._handle])
        if view.camera.pitch_deg < _LEVEL_VIEW_DEG:
            return on_plane(*ray, self._gripped_mm, np.array(heading(view.camera.heading_deg)))
        return on_level(*ray, self._gripped_mm[2])

    def move(self) -> None:
        self._preview.show_soon(self._propose)

    def _propose(self) -> None:
        view, start = self._stage.viewport, self._start_mm
        if view.pointer is None or not (start and (now := self._pointed_mm(view.pointer))):
            return
        snaps = view.pointing_at(view.pointer).snap
        moved, caption = self._turned(start, now, snaps) if self._handle == "ring" else self._shifted(start, now, snaps)
        landed = set_down(moved, self._others, lowers=not self._stage.sandbox.drafting)
        self._preview.show(Edit.of_changed(landed), caption)

    def _turned(self, start: Vector, now: Vector, snaps: bool) -> tuple[list[Piece], str]:
        x, y, _ = self._gripped_mm
        first, second = (math.degrees(math.atan2(point[1] - y, point[0] - x)) for point in (start, now))
        degrees = _TURN_STEPS_DEG[snaps] * round(math.remainder(second - first, 360) / _TURN_STEPS_DEG[snaps])
        return moved_as_one(self._group, ZERO, turn(Z, degrees), foot_of(self._group)), f"{degrees:+d}°"

    def _shifted(self, start: Vector, now: Vector, snaps: bool) -> tuple[list[Piece], str]:
        shift = vector(np.subtract(now, start).round(1))
        if snaps:
            shift = snapped_shift(self._group, self._others, shift, self._stage.grip.grid_mm)
        told = [f"{name} {mm:+.1f}" for name, mm in zip(WAYS, shift, strict=True) if mm]
        return moved_as_one(self._group, shift), tr("{shifts} mm", shifts="  ".join(told) or "0")

    def end(self) -> None:
        self._preview.commit_or_drop()

    def cancel(self) -> None:
        self._stage.do(lambda: self._preview.show(None))
