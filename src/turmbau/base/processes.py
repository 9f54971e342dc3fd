"""Worker processes that never outlive the one that started them."""

import ctypes
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from typing import Any, TypeVar

_Result = TypeVar("_Result")
_MOST_WORKERS_ON_WINDOWS = 61  # it can wait for only 63 things at once, and a pool takes two for itself


class AtOnce(Executor):
    """Works in this process, for when nobody minds the wait."""

    def submit(self, work: Callable[..., _Result], /, *arguments: Any, **keywords: Any) -> Future[_Result]:
        future: Future[_Result] = Future()
        future.set_result(work(*arguments, **keywords))
        return future


def serve_until_parent_ends() -> None:
    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def deaf_to_ctrl_c() -> Iterator[None]:
    """A process that starts meanwhile inherits this, so Ctrl-C cannot reach it even while it imports."""
    if sys.platform == "win32":
        ctypes.windll.kernel32.SetConsoleCtrlHandler(None, True)
        try:
            yield
        finally:
            ctypes.windll.kernel32.SetConsoleCtrlHandler(None, False)
    else:
        before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            yield
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)


class _Pool(ProcessPoolExecutor):
    def submit(self, work: Callable[..., _Result], /, *arguments: Any, **keywords: Any) -> Future[_Result]:
        with deaf_to_ctrl_c():  # a worker may start here
            return super().submit(work, *arguments, **keywords)


def possible_workers(wanted: int) -> int:
    return min(wanted, _MOST_WORKERS_ON_WINDOWS) if sys.platform == "win32" else wanted


@contextmanager
def worker_processes(count: int) -> Iterator[Executor]:
    others = set(multiprocessing.active_children())
    pool = _Pool(possible_workers(count), multiprocessing.get_context("spawn"), serve_until_parent_ends)
    try:
        yield pool
    finally:
        for process in set(multiprocessing.active_children()) - others:
            process.terminate()  # nobody is left to read its answer
        pool.shutdown(cancel_futures=True)
