"""What the benchmarks share: the machine's description, two-core mapping and the result lines."""

import os
import platform
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from typing import TypeVar

TURMBAU = (sys.executable, "-m", "turmbau")
JOBS = os.cpu_count() or 1
_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


def in_parallel(work: Callable[[_Item], _Result], items: Iterable[_Item]) -> list[_Result]:
    with ProcessPoolExecutor() as pool:
        return list(pool.map(work, items))


def seconds_for(command: list[str]) -> float:
    """Of the whole process."""
    began = time.monotonic()
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert "Traceback" not in done.stderr, done.stderr
    return time.monotonic() - began


class Report:
    """Prints each figure beside its target. `exit_code` is 1 if any is missed."""

    def __init__(self, title: str) -> None:
        self.exit_code = 0
        print(f"{title} ({os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()})")

    def figure(self, name: str, value: str, target: str = "", met: bool = True) -> None:
        verdict = f"  [target {target}: {'met' if met else 'MISSED'}]" if target else ""
        print(f"  {name}: {value}{verdict}", flush=True)
        self.exit_code |= not met
