"""Gets every missing trial of a plan into the journal, whatever happens to the workers."""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass
from itertools import islice

from turmbau.base.errors import SetupError
from turmbau.studies.journal import Journal
from turmbau.studies.plan import Batch, Plan, Series, run_trials
from turmbau.studies.workers import Workers, open_workers

_BATCH_S = 0.3  # long enough to hide the cost of handing out, short enough for an even finish
_MOST_A_BATCH = 500
_MOST_LOSSES = 3  # in a row, with no trial finished between them

Progress = Callable[[int, str], None]
"""Is told how many trials are done, and what is being waited for, if anything."""


@dataclass
class _Queue:
    series: Series
    key: str
    missing: Iterator[int]
    batch_size: int = 1


class Dispatcher:
    def __init__(self, plan: Plan, journal: Journal, progress: Progress) -> None:
        self._plan, self._journal, self._progress = plan, journal, progress
        self.done = sum(journal.count(key, count) for key, _, count in plan.numbering)

    def finish(self, jobs: int | None, scheduler: str | None) -> None:
        losses = 0
        while (before := self.done) < sum(self._plan.counts):
            with open_workers(jobs, scheduler) as workers:
                try:
                    self._hand_out(workers)
                    losses = 0
                except workers.losses:
                    losses = 1 if self.done > before else losses + 1
            if losses == _MOST_LOSSES:
                raise SetupError(
                    f"workers died {losses} times in a row. They may lack memory; or, in a script, the call is not "
                    'under `if __name__ == "__main__":`'
                )

    def _hand_out(self, workers: Workers) -> None:
        """The cases take turns, so that the time left can be told from the trials done."""
        queues = deque(
            _Queue(series, key, self._journal.missing(key, count))
            for series, (key, _, count) in zip(self._plan.series, self._plan.numbering, strict=True)
        )
        running: dict[Future[Batch], _Queue] = {}
        while queues or running:
            room = workers.room()
            while queues and len(running) < room:
                queue = queues.popleft()
                if repeats := list(islice(queue.missing, queue.batch_size)):
                    running[workers.executor.submit(run_trials, queue.series, repeats)] = queue
                    queues.append(queue)
            finished, _ = wait(running, timeout=1, return_when=FIRST_COMPLETED)
            for future in finished:
                queue, (entries, seconds) = running.pop(future), future.result()
                self._journal.add(queue.key, entries)
                self.done += len(entries)
                queue.batch_size = min(max(int(_BATCH_S * len(entries) / (seconds + 1e-6)), 1), _MOST_A_BATCH)
            self._progress(self.done, "" if finished else workers.absence())
