"""What a puzzle shows in the view: its marks, its load, and the film of a test."""

import time
from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import QPoint

from turmbau.play.table import Frame
from turmbau.presentation.glows import WILL_FALL
from turmbau.puzzles import scenery
from turmbau.puzzles.goals import BearLoad
from turmbau.puzzles.model import Puzzle
from turmbau.puzzles.trials import FILM_HZ
from turmbau.render.renderer import Overlay
from turmbau.scene.model import Scene
from turmbau.scene.pieces import Piece
from turmbau.window.sandbox.stage import Picture
from turmbau.window.widgets.basics import discard, floating, label
from turmbau.window.widgets.viewport import Viewport

_LAST_FRAME_S = 1.0


class Film:
    def __init__(self, frames: Sequence[Frame]) -> None:
        self._frames, self._began_s = frames, time.perf_counter()

    @property
    def _run_s(self) -> float:
        return time.perf_counter() - self._began_s

    @property
    def over(self) -> bool:
        return self._run_s > len(self._frames) / FILM_HZ + _LAST_FRAME_S

    @property
    def picture(self) -> Picture:
        frame = self._frames[min(int(self._run_s * FILM_HZ), len(self._frames) - 1)]
        return frame.scene, Overlay(table_offset_mm=frame.offset_mm)


class GoalView:
    def __init__(self, puzzle: Puzzle, viewport: Viewport) -> None:
        self._viewport, self._drawing = viewport, scenery.drawing(puzzle)
        self._captions = [floating(label(text, "mark", wraps=False), viewport) for _, text in self._drawing.captions]
        self._loads = [goal.piece for goal in puzzle.goals if isinstance(goal, BearLoad)]
        self._hanging: tuple[Scene | None, tuple[Piece, ...]] = (None, ())
        for caption in self._captions:
            caption.adjustSize()
            caption.lower()

    def dress(self, picture: Picture, resting: Scene, at_fault: Sequence[str]) -> Picture:
        scene, overlay = picture
        if self._hanging[0] is not resting:
            self._hanging = (resting, tuple(scenery.hanging(resting, load) for load in self._loads))
        for caption, (at_mm, _) in zip(self._captions, self._drawing.captions, strict=True):
            caption.move(self._viewport.pixel_of(at_mm).toPoint() + QPoint(2, -caption.height() // 2))
            caption.show()
        markers, ghosts = (*overlay.markers, *self._drawing.markers), overlay.ghosts + self._hanging[1]
        marks = (*self._drawing.site, *overlay.marks)
        glows = dict.fromkeys(at_fault, WILL_FALL) | dict(overlay.glows)
        return scene, replace(overlay, markers=markers, marks=marks, ghosts=ghosts, glows=glows)

    def hide(self) -> None:
        for caption in self._captions:
            caption.hide()

    def close(self) -> None:
        discard(self._captions)
