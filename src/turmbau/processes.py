"""Worker processes that never outlive the one that started them."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from typing import Any, TypeVar

_Result = TypeVar("_Result")


class AtOnce(Executor):
    """Works in this process, for when nobody minds the wait."""

    def submit(self, work: Callable[..., _Result], /, *arguments: Any, **keywords: Any) -> Future[_Result]:
        future: Future[_Result] = Future()
        future.set_result(work(*arguments, **keywords))
        return future


def _serve_until_parent_ends() -> None:
    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


class _Pool(ProcessPoolExecutor):
    def submit(self, work: Callable[..., _Result], /, *arguments: Any, **keywords: Any) -> Future[_Result]:
        """A worker may start here. It inherits the mask, so Ctrl-C cannot reach it even while it imports."""
        if not hasattr(signal, "pthread_sigmask"):
            return super().submit(work, *arguments, **keywords)
        before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            return super().submit(work, *arguments, **keywords)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)


@contextmanager
def worker_processes(count: int) -> Iterator[Executor]:
    others = set(multiprocessing.active_children())
    pool = _Pool(count, multiprocessing.get_context("spawn"), _serve_until_parent_ends)
    try:
        yield pool
    finally:
        for process in set(multiprocessing.active_children()) - others:
            process.terminate()  # nobody is left to read its answer
        pool.shutdown(cancel_futures=True)
