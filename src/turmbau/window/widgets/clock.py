"""Steps something in real time, and sleeps while nothing happens."""

import time
from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer, Signal

from turmbau.base.errors import TurmbauError
from turmbau.physics.ticks import TICK_S

_MOST_WORK_S = 0.04  # a frame; on a machine that cannot keep up, time slows down and the window stays alive
_MOST_OWED_S = 0.15


class Clock(QObject):
    failed = Signal(object)
    """With the error for which it has stopped."""

    def __init__(self, parent: QObject, step: Callable[[], None], show: Callable[[], bool]) -> None:
        """`show` is called after each batch of ticks, and says whether more are needed."""
        super().__init__(parent)
        self.speed = 1.0
        self._step, self._show = step, show
        self._owed_s = self._last_s = 0.0
        self._timer = QTimer(self, interval=12)
        self._timer.timeout.connect(self._advance)

    @property
    def running(self) -> bool:
        return self._timer.isActive()

    def wake(self) -> None:
        if not self.running:
            self._owed_s, self._last_s = 0.0, time.perf_counter()
            self._timer.start()

    def stop(self) -> None:
        self._timer.stop()

    def _advance(self) -> None:
        try:
            self._catch_up()
            if not self._show():
                self.stop()
        except TurmbauError as error:
            self.stop()
            self.failed.emit(error)

    def _catch_up(self) -> None:
        now = time.perf_counter()
        self._owed_s, self._last_s = min(self._owed_s + self.speed * (now - self._last_s), _MOST_OWED_S), now
        while self._owed_s >= TICK_S and time.perf_counter() - now < _MOST_WORK_S:
            self._step()
            self._owed_s -= TICK_S
