"""What the screens of both games and the sandbox share: they show a table, act on it, and tick it while it is busy."""

import time
from collections.abc import Callable
from typing import ParamSpec

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from turmbau.base.errors import IllegalMove, InputError, TurmbauError
from turmbau.base.language import tr
from turmbau.base.message import for_players
from turmbau.hand.gestures import Stroke
from turmbau.physics.ticks import TICK_S
from turmbau.window.widgets.dialogs import showing_errors
from turmbau.window.widgets.keys import Work, is_typing
from turmbau.window.widgets.shared import Shared
from turmbau.window.widgets.viewport import Viewport

_MOST_WORK_S = 0.04  # a frame; on a machine that cannot keep up, time slows down and the window stays alive
_MOST_OWED_S = 0.15
_FRAME_MS, _WAITING_MS = 12, 80
_Arguments = ParamSpec("_Arguments")


class Clock(QObject):
    """Steps something in real time, and sleeps while nothing happens."""

    failed = Signal(object)
    """With the error for which it has stopped."""

    def __init__(self, parent: QObject, step: Callable[[], None], show: Callable[[], bool]) -> None:
        """`show` is called after each batch of ticks, and says whether more are needed."""
        super().__init__(parent)
        self.speed = 1.0
        self._step, self._show = step, show
        self._owed_s = self._last_s = 0.0
        self._timer = QTimer(self, interval=_FRAME_MS)
        self._timer.timeout.connect(self._advance)

    @property
    def running(self) -> bool:
        return self._timer.isActive()

    def wake(self) -> None:
        if not self.running:
            self._owed_s, self._last_s = 0.0, time.perf_counter()
            self._timer.start()

    def only_waits(self, waits: bool) -> None:
        """For a worker's answer. It then asks less often, and leaves the processor to that worker."""
        if (interval := _WAITING_MS if waits else _FRAME_MS) != self._timer.interval():
            self._timer.setInterval(interval)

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


class TableScreen(QWidget):
    shown = Signal()

    def __init__(self, shared: Shared) -> None:
        super().__init__()
        self.shared, self.viewport = shared, Viewport()
        self.clock = Clock(self, self._step, self._show)
        self.viewport.clicked.connect(self.guarded(self._click))
        self.viewport.stroked.connect(self.guarded(self._stroke))

    def _click(self) -> None:
        raise NotImplementedError

    def _stroke(self, stroke: Stroke) -> None:
        raise NotImplementedError

    def _step(self) -> None:
        raise NotImplementedError

    def _show(self) -> bool:
        """Whether the clock must go on."""
        raise NotImplementedError

    def do(self, work: Work = lambda: None) -> None:
        """Every move goes through here; a refused one is answered with its reason."""
        with showing_errors(self):
            try:
                work()
            except (IllegalMove, InputError) as error:
                self._refuse(error)
        if not is_typing():
            self.setFocus()
        self.refresh()

    def _refuse(self, error: TurmbauError) -> None:
        self.viewport.announce(tr("Not now: {error}.", error=for_players(error)), 3)

    def guarded(self, work: Callable[_Arguments, object]) -> Callable[_Arguments, None]:
        """The work as a move, for a signal or a button."""
        return lambda *arguments, **named: self.do(lambda: work(*arguments, **named))

    def refresh(self) -> None:
        if self._show() and self.isVisible():
            self.clock.wake()

    def hideEvent(self, event: QHideEvent) -> None:
        self.clock.stop()

    def showEvent(self, event: QShowEvent) -> None:
        self.clock.wake()
