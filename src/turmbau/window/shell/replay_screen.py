"""A saved game, move by move."""

import math
from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QSlider, QWidget

from turmbau.base.language import tr
from turmbau.base.message import for_players
from turmbau.games.saving import RecordedMove, told_of
from turmbau.presentation.glows import POINTED_AT
from turmbau.render.renderer import Overlay
from turmbau.window.widgets.basics import button, column, label, row
from turmbau.window.widgets.keys import Work, bind_keys
from turmbau.window.widgets.viewport import Viewport

_MOVED_MM = 3


class ReplayScreen(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.moves: Sequence[RecordedMove] = ()
        self.viewport, self.told, self.slider = Viewport(), label(role="hint"), QSlider(Qt.Orientation.Horizontal)
        self.play_button = button(tr("Play"), lambda: None, checkable=True)
        self._timer = QTimer(self, interval=1100)
        self._timer.timeout.connect(partial(self._step, 1))
        self.play_button.toggled.connect(self._play)
        self.slider.valueChanged.connect(self._show)
        self.setLayout(column(self.viewport, self.told, row(self.play_button, self.slider, margin=8), growing=0))
        keys: dict[str, Work] = {"Left": partial(self._step, -1), "Right": partial(self._step, 1)}
        bind_keys(self, {"Space": self.play_button.click, **keys, **self.viewport.camera_keys()}, lambda work: work())

    def start(self, moves: Sequence[RecordedMove]) -> None:
        self.moves = moves
        self.slider.setRange(0, len(moves) - 1)
        self.slider.setValue(0)
        tallest = max(moves, key=lambda move: max((piece.position_mm[2] for piece in move.scene.pieces), default=0))
        self.viewport.look(self.viewport.camera.framing(tallest.scene, self.viewport.aspect, room=1.8))
        self.play_button.setChecked(True)
        self._show()

    def hideEvent(self, event: QHideEvent) -> None:
        self.play_button.setChecked(False)

    def _play(self, on: bool) -> None:
        self._timer.start() if on else self._timer.stop()

    def _step(self, by: int) -> None:
        self.slider.setValue(self.slider.value() + by)
        if self.slider.value() == self.slider.maximum():
            self.play_button.setChecked(False)

    def _show(self) -> None:
        number = self.slider.value()
        move = self.moves[number]
        self.told.setText(f"{number + 1}/{len(self.moves)}  {for_players(told_of(self.moves, number))}")
        before = {piece.id: piece.position_mm for piece in self.moves[max(number - 1, 0)].scene.pieces}
        moved = {
            piece.id: POINTED_AT
            for piece in move.scene.pieces
            if piece.id not in before or math.dist(piece.position_mm, before[piece.id]) > _MOVED_MM
        }
        self.viewport.display(move.scene, Overlay(glows=moved))
