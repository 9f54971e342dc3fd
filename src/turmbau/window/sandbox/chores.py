"""Work that the player waits for, such as opening or saving a large build. The view stays alive meanwhile."""

from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

from PySide6.QtCore import QEventLoop, QTimer, Signal

from turmbau.base.errors import Cancelled
from turmbau.base.stoppable import StoppableWorker
from turmbau.window.widgets.activity import Activity

_Result = TypeVar("_Result")
_ASKING_MS = 20


class Chores(Activity):
    busy_changed = Signal(bool)

    def __init__(self, worker: StoppableWorker) -> None:
        super().__init__(worker.stop)
        self._worker = worker
        self.busy = False

    def run(self, text: str, work: Callable[[], _Result]) -> _Result:
        """It returns when the worker has done it, as a dialog does when it is closed; or it raises `Cancelled`."""
        answer, loop = self._worker.submit(work), QEventLoop()
        timer = QTimer(loop, interval=_ASKING_MS)
        timer.timeout.connect(lambda: self._look_at(answer, text, loop))
        self._set_busy(text)
        try:
            timer.start()
            loop.exec()
        finally:
            timer.stop()
            self._set_busy("")
        if not answer.done() or answer.cancelled():  # the application is ending, or the job had not begun
            self._worker.stop()
            raise Cancelled
        return answer.result()

    def _look_at(self, answer: Future[_Result], text: str, loop: QEventLoop) -> None:
        loop.quit() if answer.done() else self.show_work(text, self._worker.progress)

    def _set_busy(self, text: str) -> None:
        self.busy = bool(text)
        self.show_work(text)
        self.busy_changed.emit(self.busy)
