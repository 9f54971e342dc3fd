"""Gets every missing trial into the journal: by this process, by local processes, or by a Dask cluster."""

import logging
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, CancelledError, Executor, Future, wait
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import islice

from turmbau.base.errors import InputError, SetupError, TurmbauError
from turmbau.base.processes import AtOnce, possible_workers, worker_processes
from turmbau.studies.journal import Journal
from turmbau.studies.plan import Entry, Plan, Series, run_trials

_BATCH_S = 0.3  # long enough to hide the cost of handing out, short enough for an even finish
_MOST_A_BATCH = 500
_MOST_LOSSES = 3  # in a row, with no trial finished between them
_CONNECT_S = 10

Progress = Callable[[int, str], None]
"""Is told how many more trials are done, and what is being waited for, if anything."""


@dataclass(frozen=True)
class Workers:
    executor: Executor
    room: Callable[[], int]
    """How many batches to have under way: enough that no worker waits for its next."""
    losses: tuple[type[BaseException], ...] = ()
    """The errors that mean only that a worker is gone."""
    absence: Callable[[], str] = lambda: ""


def finish(plan: Plan, journal: Journal, jobs: int | None, scheduler: str | None, progress: Progress) -> None:
    """Whatever happens to the workers."""
    losses = 0
    while (done := journal.count(plan)) < plan.trials:
        with open_workers(jobs, scheduler) as workers:
            try:
                _hand_out(plan, journal, workers, progress)
                return
            except workers.losses:
                losses = 1 if journal.count(plan) > done else losses + 1
        if losses == _MOST_LOSSES:
            raise SetupError(
                f"workers died {losses} times in a row. They may lack memory; or, in a script, the call is not "
                'under `if __name__ == "__main__":`'
            )


def _hand_out(plan: Plan, journal: Journal, workers: Workers, progress: Progress) -> None:
    """The cases take turns, so that the time left can be told from the trials done."""
    waiting = deque((series, journal.missing(series)) for series in plan.series)
    batch_sizes = {series.key: 1 for series in plan.series}
    running: dict[Future[tuple[list[Entry], float]], Series] = {}
    while waiting or running:
        room = workers.room()
        while waiting and len(running) < room:
            series, missing = waiting.popleft()
            if repeats := list(islice(missing, batch_sizes[series.key])):
                running[workers.executor.submit(run_trials, series, repeats)] = series
                waiting.append((series, missing))
        finished, _ = wait(running, timeout=1, return_when=FIRST_COMPLETED)
        for future in finished:
            series, (entries, seconds) = running.pop(future), future.result()
            journal.add(series, entries)
            progress(len(entries), "")
            batch_sizes[series.key] = min(max(int(_BATCH_S * len(entries) / (seconds + 1e-6)), 1), _MOST_A_BATCH)
        if not finished:
            progress(0, workers.absence())


@contextmanager
def open_workers(jobs: int | None, scheduler: str | None) -> Iterator[Workers]:
    if scheduler is not None:
        with _cluster(scheduler) as workers:
            yield workers
    elif jobs is None:
        yield Workers(AtOnce(), lambda: 1)
    else:
        with worker_processes(jobs) as pool:
            yield Workers(pool, lambda: 2 * possible_workers(jobs), (BrokenExecutor,))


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

    def absence() -> str:
        return "" if threads() else "waiting for a worker"

    logger = logging.getLogger("distributed.client")
    level = logger.level
    logger.setLevel(logging.CRITICAL)  # it logs tracebacks for a lost connection, which is told in a sentence instead
    with ExitStack() as afterwards:
        afterwards.callback(logger.setLevel, level)
        executor = afterwards.enter_context(client).get_executor(pure=False)
        try:
            yield Workers(executor, lambda: 2 * threads() + 1, (KilledWorker,), absence)
        except (TurmbauError, KilledWorker):
            raise
        except Exception as error:  # Dask hands on whatever went wrong elsewhere, in any class
            lost = isinstance(error, CancelledError | OSError) or client.status != "running"
            raise SetupError(
                f"the scheduler at {address} is gone; run the study again to resume it"
                if lost
                else f"the cluster failed ({error!r}); turmbau must be installed on the scheduler and every worker"
            ) from None
