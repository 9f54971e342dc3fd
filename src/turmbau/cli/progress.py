"""Shows on a terminal how far long work is."""

import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING

from turmbau.base.progress import watching_progress

if TYPE_CHECKING:
    from rich.progress import Progress

_QUIET_S = 0.7  # work that is over sooner needs no bar
_REDRAW_S = 0.1


@contextmanager
def showing_progress(unless: bool = False) -> Iterator[None]:
    """On standard error, if that is a terminal. The bar is gone again at the end, however that comes."""
    if unless or not (sys.stderr and sys.stderr.isatty()):
        yield
        return
    bar, began = None, time.monotonic()
    due = began + _QUIET_S

    def show(stage: str, done: float, total: float | None) -> None:
        nonlocal bar, due
        if (now := time.monotonic()) < due:
            return
        due = now + _REDRAW_S
        if bar is None:
            bar = _new_bar()
            if bar.console.is_interactive:
                shown.callback(bar.stop)
                bar.start()
        for task in bar.task_ids:  # rich cannot take a known total back
            bar.remove_task(task)
        percent = int(100 * done / total) if total else 0
        bar.add_task(stage, total=100 if total else None, completed=percent, spent=now - began)

    with ExitStack() as shown, watching_progress(show):
        yield


def _new_bar() -> "Progress":
    from rich import progress  # late: it is slow to import, and most work is short
    from rich.console import Console

    # It is drawn from this thread: PyBullet's output is silenced now and then, and would take the bar's with it.
    return progress.Progress(
        "{task.description}",
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        "{task.fields[spent]:.0f} s (Ctrl-C stops it)",
        console=Console(stderr=True),
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
    )
