"""A worker whose jobs say how far they are, and can be stopped at any moment."""

import multiprocessing
import time
from collections.abc import Callable
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from multiprocessing.connection import Connection
from typing import Any, NamedTuple, TypeVar

from turmbau.base.errors import Cancelled, SimulationError
from turmbau.base.language import language, speaking, tr
from turmbau.base.processes import deaf_to_ctrl_c, serve_until_parent_ends
from turmbau.base.progress import watching_progress

_Result = TypeVar("_Result")
_REPORTING_S = 0.05


class Progress(NamedTuple):
    stage: str
    done: float
    total: float | None


class StoppableWorker(Executor):
    """One process, started by the first job, which does its jobs in order and in the caller's language.

    It is stopped by killing it, since a solver or an engine heeds no request while it runs.
    """

    def __init__(self) -> None:
        self._line: _Line | None = None

    def submit(self, work: Callable[..., _Result], /, *arguments: Any, **keywords: Any) -> Future[_Result]:
        if self._line is None or self._line.is_cut:
            self.stop()
            self._line = _Line()
        return self._line.courier.submit(self._line.ask, language(), partial(work, *arguments, **keywords))

    @property
    def progress(self) -> Progress | None:
        """The last word from the job that is running."""
        return self._line.progress if self._line else None

    def stop(self) -> None:
        """The running job raises `Cancelled`, and those that wait are cancelled. A later one gets a new process."""
        if line := self._line:
            self._line = None
            line.cut()


class _Line:
    """A process, and the thread that waits for it, so that not even the sending of a large job holds the caller up."""

    def __init__(self) -> None:
        self.progress: Progress | None = None
        self.is_cut = False
        self.courier = ThreadPoolExecutor(1, "turmbau-courier")
        context = multiprocessing.get_context("spawn")
        self._pipe, far_end = context.Pipe()
        self._process = context.Process(target=_serve, args=(far_end,), daemon=True)
        with deaf_to_ctrl_c(), far_end:  # with this end closed here, the process's death ends any wait
            self._process.start()

    def ask(self, code: str, work: Callable[[], _Result]) -> _Result:
        try:
            self._pipe.send((code, work))
            while isinstance(answer := self._pipe.recv(), Progress):
                self.progress = answer
        except (EOFError, OSError):
            was_cut, self.is_cut = self.is_cut, True
            with speaking(code):
                raise Cancelled() if was_cut else SimulationError(tr("the worker process has ended")) from None
        finally:
            self.progress = None
        result: _Result
        result, error = answer
        if error:
            raise error
        return result

    def cut(self) -> None:
        self.is_cut = True
        self.courier.shutdown(wait=False, cancel_futures=True)
        self._process.kill()


def _serve(pipe: Connection) -> None:
    serve_until_parent_ends()
    reported_s = 0.0

    def pass_on(stage: str, done: float, total: float | None) -> None:
        nonlocal reported_s
        if time.monotonic() - reported_s >= _REPORTING_S:
            reported_s = time.monotonic()
            pipe.send(Progress(stage, done, total))

    with suppress(EOFError, OSError), watching_progress(pass_on):
        while True:
            code, work = pipe.recv()
            answer: tuple[object, Exception | None]
            try:
                with speaking(code):
                    answer = (work(), None)
            except Exception as error:  # it is raised again for the caller
                answer = (None, error)
            pipe.send(answer)
