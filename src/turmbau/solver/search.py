"""Finds a tower for a task: in the library, or else by changing its near misses."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import chain, islice, zip_longest

from turmbau.base.tolerances import LEAST_MARGIN_DEG
from turmbau.cards.conditions import Condition
from turmbau.scene.colors import Color
from turmbau.scene.model import Scene
from turmbau.scene.pieces import Piece
from turmbau.solver.colouring import Sieve, brick_counts
from turmbau.solver.library import Shelf, all_stand, on_foundations, shelves
from turmbau.solver.rebuilding import Rebuilder
from turmbau.solver.setting import Setting
from turmbau.solver.task import Confirmed, Examiner, Task

Candidates = Iterator[list[Piece] | None]
"""Towers worth confirming, with a None after each stretch of work, so that the caller can stop in time."""

_STARTS_A_CARD = 6
_BATCHES_FOR_STARTS = 60


def from_library(task: Task) -> Candidates:
    sieve, setting = Sieve(task.conditions, task.deck), task.setting
    is_sure = all_stand(setting)

    def from_shelves(bricks: int) -> Iterator[Candidates]:
        for part in shelves(bricks, setting):
            content = on_foundations(part, task.foundations, setting.sizes) if task.foundations else part
            for batch in sieve.sift(content.shapes):
                yield towers(content, batch)

    def towers(content: Shelf, batch: list[tuple[int, list[Color]]]) -> Candidates:
        for shape, colors in batch:
            yield content.tower(shape, colors, setting) if is_sure or _stands(content, shape, setting) else None

    for batch in chain.from_iterable(zip_longest(*map(from_shelves, brick_counts(task.deck)))):
        yield from batch or ()
        yield None


@lru_cache(maxsize=20_000)  # bots come upon the same shapes in plan after plan
def _stands(content: Shelf, shape: int, setting: Setting) -> bool:
    return setting.bears(content.tower(shape, ["grey"] * content.shapes.bricks, setting), LEAST_MARGIN_DEG)


def from_near_misses(task: Task) -> Candidates:
    rebuilder = Rebuilder(task, change_cost=0.1)
    for left_out in range(len(task.cards)):
        relaxed = from_library(replace(task, cards=task.cards[:left_out] + task.cards[left_out + 1 :]))
        for start in islice(filter(None, islice(relaxed, _BATCHES_FOR_STARTS)), _STARTS_A_CARD):
            rebuilder.start_from(start)
        yield None
    for start in islice(filter(None, from_library(replace(task, cards=()))), _STARTS_A_CARD):
        rebuilder.start_from(start)
    for found in rebuilder.towers():
        yield list(found[0]) if found else None


def first_confirmed(task: Task, candidates: Candidates, examiner: Examiner, seconds: float) -> Confirmed | None:
    """Take candidates for at most `seconds`. The rest can be taken by a later call."""
    stop_at = max(examiner.seconds_left - seconds, 0)
    for pieces in candidates:
        examiner.count_step()
        if pieces and (confirmed := examiner.confirm(task, pieces)):
            return confirmed
        if examiner.seconds_left <= stop_at:
            break
    return None


def first_example(condition: Condition, deck: str, setting: Setting) -> Scene:
    """A tower from the library that meets one card; an empty table if there is none."""
    return setting.scene(next(filter(None, from_library(Task((condition,), deck, setting))), ()))
