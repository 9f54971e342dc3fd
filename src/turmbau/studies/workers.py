"""Who runs the trials: this process, local processes, or a Dask cluster."""

import logging
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass

from turmbau.base.errors import InputError, SetupError, TurmbauError
from turmbau.base.processes import AtOnce, possible_workers, worker_processes

_CONNECT_S = 10


@dataclass(frozen=True)
class Workers:
    executor: Executor
    room: Callable[[], int]
    """How many batches to have under way: enough that no worker waits for its next."""
    losses: tuple[type[BaseException], ...] = ()
    """The errors that mean only that a worker is gone."""
    absence: Callable[[], str] = lambda: ""


def open_workers(jobs: int | None, scheduler: str | None) -> AbstractContextManager[Workers]:
    return _local(jobs) if scheduler is None else _cluster(scheduler)


@contextmanager
def _local(jobs: int | None) -> Iterator[Workers]:
    if jobs is None:
        yield Workers(AtOnce(), lambda: 1)
        return
    with worker_processes(jobs) as pool:
        yield Workers(pool, lambda: 2 * possible_workers(jobs), (BrokenExecutor,))


@contextmanager
def _without_dask_logs() -> Iterator[None]:
    """Dask logs tracebacks for a lost connection, which is reported in a sentence instead."""
    logger = logging.getLogger("distributed.client")
    level = logger.level
    logger.setLevel(logging.CRITICAL)
    try:
        yield
    finally:
        logger.setLevel(level)


@contextmanager
def _cluster(address: str) -> Iterator[Workers]:
    try:
        from distributed import Client, KilledWorker
        from distributed.comm.addressing import get_address_host_port
    except ImportError:
        raise SetupError('a scheduler needs Dask. In turmbau\'s checkout, run: pip install ".[dask]"') from None
    try:
        get_address_host_port(address)  # a client with a malformed address would hang on the way out
    except (ValueError, LookupError, NotImplementedError):
        raise InputError(f"scheduler: {address!r} is no address; write it as tcp://HOST:PORT") from None
    try:
        client = Client(address, timeout=_CONNECT_S, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise SetupError(f"no Dask scheduler answers at {address!r}: {error}") from None

    def threads() -> int:
        return sum(client.nthreads().values())

    with _without_dask_logs(), client:
        try:
            yield Workers(
                client.get_executor(pure=False),
                lambda: 2 * threads() + 1,
                (KilledWorker,),
                lambda: "" if threads() else "waiting for a worker",
            )
        except (TurmbauError, KilledWorker):
            raise
        except Exception as error:  # Dask hands on whatever went wrong elsewhere, in any class
            lost = isinstance(error, CancelledError | OSError) or client.status != "running"
            raise SetupError(
                f"the scheduler at {address} is gone; run the study again to resume it"
                if lost
                else f"the cluster failed ({error!r}); turmbau must be installed on the scheduler and every worker"
            ) from None
