"""The process that does the slow work of a live game: blame, dealing, hints and the bots' thinking."""

from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeVar

from turmbau.base.language import language, speaking
from turmbau.base.processes import worker_processes

_Result = TypeVar("_Result")


def _run_as(code: str, work: Callable[[], _Result]) -> _Result:
    with speaking(code):
        return work()


class _InStep(Executor):
    """Hands the caller's language on with each job."""

    def __init__(self, pool: Executor) -> None:
        self._pool = pool

    def submit(self, work: Callable[..., _Result], /, *arguments: Any, **keywords: Any) -> Future[_Result]:
        return self._pool.submit(_run_as, language(), partial(work, *arguments, **keywords))


@contextmanager
def background_worker() -> Iterator[Executor]:
    """A process, not a thread: PyBullet keeps the interpreter's lock, and would make the table stutter."""
    with worker_processes(1) as worker:
        yield _InStep(worker)
