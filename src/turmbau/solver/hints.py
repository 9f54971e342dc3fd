"""A way from the tower on the table to one that meets the hand, in few changes.

Hints remember nothing, and yet following them ends. A small change always brings the tower nearer (`nearing.py`).
When none is found, the way leads to the hand's one goal, which is the same at every asking; and from a tower that is
a part of that goal, it leads nowhere else. Where placed bricks must stay, hints only add, and so there may be none.
"""

import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import accumulate, count, islice, pairwise

import msgspec

from turmbau.base.errors import require_between
from turmbau.base.language import tr
from turmbau.base.message import Message, joined, named, say
from turmbau.base.sizes import ASSUMED, Sizes
from turmbau.cards.decks import CardLike, DeckLike
from turmbau.geometry.facts import find_facts, touched_by
from turmbau.physics.engines import choose_engine
from turmbau.scene.model import Scene
from turmbau.scene.pieces import Piece, bricks_called, upwards, with_bricks_of
from turmbau.solver.building import is_in_place, next_to_lift
from turmbau.solver.nearing import nearing
from turmbau.solver.rebuilding import Change, Rebuilder
from turmbau.solver.setting import Setting
from turmbau.solver.solving import DEFAULT_SECONDS, Solution, as_solution, find, make_task
from turmbau.solver.task import Confirmed, Examiner, Task

_MOST_BRICKS = 12  # the search keeps a set of bricks in 16 bits
_STEPS_A_SECOND = 100  # of the search for small changes, about
_MOST_STEPS = 1000  # what it finds later is no small change

_Changes = tuple[Change, ...]


@dataclass(frozen=True)
class Hint:
    solution: Solution
    """Where the changes lead; or that the hand is impossible."""
    changes: tuple[Change, ...]
    """The first is the hint. There are none if the tower is finished, or if no tower was found."""
    is_stuck: bool = False
    """Whether the hand has a tower, but the way to it that was found is barred because placed bricks must stay."""

    @property
    def engine(self) -> str:
        return self.solution.engine

    @property
    def text(self) -> str:
        return str(hint_line(self))


def hint_line(hint: Hint) -> Message:
    if hint.changes:
        return describe(hint.changes[0])
    if hint.is_stuck:
        return _stuck_line()
    return {
        "solved": say("The tower already meets every card."),
        "impossible": say("No tower meets these cards."),
        "unknown": say("No tower was found in the time given."),
    }[hint.solution.status]


def _stuck_line() -> Message:
    return say("Placed bricks must stay, and no way was found to finish this tower by adding more.")


def describe(change: Change) -> Message:
    if change.kind == "swap":
        one, other = map(bricks_called, change.bricks)
        return say("Swap {one} and {other}.", one=one, other=other)
    if change.kind == "remove":
        return say("Take {bricks} away.", bricks=bricks_called(*change.bricks))
    if len(change.bricks) == 2:
        held, last = change.bricks
        first = Change("add", (held,), tuple(piece for piece in change.after if piece.id != last))
        holding = tr("Your second hand holds it until you place the next piece.")
        return joined((describe(first), holding, describe(Change("add", (last,), change.after))), " ")
    where = _whereabouts(change.bricks[0], change.after)
    return say("Add {where}.", where=where) if change.kind == "add" else say("Move {where}.", where=where)


def _whereabouts(id: str, tower: Sequence[Piece]) -> Message:
    pieces = find_facts(tower).pieces
    return say(
        "{id} so that it is {orientation} and touches {touched}",
        id=named(pieces[id]),
        orientation=tr(pieces[id].orientation),
        touched=touched_by(pieces[id], pieces),
    )


def hint(
    scene: Scene,
    cards: Iterable[CardLike],
    *,
    deck: DeckLike | None = None,
    challenge: int | None = None,
    seconds: float = DEFAULT_SECONDS,
    engine: str | None = None,
    grazing_touches: bool = False,
    sizes: Sizes = ASSUMED,
) -> Hint:
    """Small changes to the scene's settled bricks, on its table. If none are found, the hint is to start afresh.

    `seconds` is taken as an amount of work, so the answer does not depend on the machine.
    """
    require_between("seconds", seconds, 0, 3600)
    bricks = scene.with_pieces(piece for piece in scene.tower if piece.kind == "brick")
    engine = choose_engine(engine)  # not by the scene, or the goal could change on the way
    setting = Setting(with_bricks_of(scene.pieces, sizes), scene.with_pieces(()), grazing_touches, engine)
    task, given = make_task(cards, deck, challenge, setting)
    began, examiner = time.monotonic(), Examiner(seconds, counted=True)
    found, changes = _way(task, bricks, examiner, seconds)
    is_stuck = task.bricks_stay and any(change.kind != "add" for change in changes)
    solution = as_solution(task, given, None if is_stuck else found, examiner)
    solution = replace(solution, search_s=time.monotonic() - began)
    return Hint(replace(solution, advice=str(_stuck_line())), (), is_stuck) if is_stuck else Hint(solution, changes)


def _way(task: Task, scene: Scene, examiner: Examiner, seconds: float) -> tuple[Confirmed | list[int] | None, _Changes]:
    report = task.judged(scene)
    if task.is_done_by(report):
        return Confirmed(report.scene, report, ()), ()
    tower, goal = report.scene.pieces, _goal(task, max(seconds, DEFAULT_SECONDS))
    if isinstance(goal, list):
        return goal, ()
    afresh = _towards(goal, tower, task) if goal else (None, ())
    steps = min(round(seconds * _STEPS_A_SECOND), _MOST_STEPS)
    is_under_way = goal and afresh[1][0].kind == "add"
    return afresh if is_under_way else _small_changes(task, tower, examiner, steps) or afresh


@lru_cache(maxsize=8)  # it would come out the same
def _goal(task: Task, seconds: float) -> Confirmed | list[int] | None:
    return find(task, Examiner(seconds, counted=True))


def _small_changes(
    task: Task, tower: tuple[Piece, ...], examiner: Examiner, steps: int
) -> tuple[Confirmed, _Changes] | None:
    if not 0 < len(tower) <= _MOST_BRICKS:
        return None
    rebuilder = Rebuilder(task, change_cost=0.5, admits=nearing(task), only_adding=task.bricks_stay)
    rebuilder.start_from(tower)
    for pieces, changes in filter(None, islice(rebuilder.towers(), steps)):
        if changes and (confirmed := examiner.confirm(task, pieces)):
            return confirmed, changes
    return None


def _towards(goal: Confirmed, tower: tuple[Piece, ...], task: Task) -> tuple[Confirmed, _Changes]:
    """One change takes away all but the goal's first steps, and each further one is a step of its building order.

    The goal comes back with the ids that its bricks have on this table.
    """
    kept = _begun(goal, tower)
    pieces = list(kept)
    for piece in goal.scene.pieces[len(kept) :]:
        used = {each.id for each in pieces}
        free = next(id for number in count(1) if (id := f"{piece.color}-{number}") not in used)
        pieces.append(msgspec.structs.replace(piece, id=free))
    steps = [pieces[start:end] for start, end in pairwise(_step_ends(goal))]
    changes = [Change("remove", _lifting_order(tower, kept, task.setting), kept)] if len(tower) > len(kept) else []
    for step, end in zip(steps, _step_ends(goal)[1:], strict=True):
        if added := tuple(piece.id for piece in step if piece not in kept):
            changes.append(Change("add", added, tuple(pieces[:end])))
    scene = task.setting.scene(pieces)
    order = tuple(tuple(piece.id for piece in step) for step in steps)
    return Confirmed(scene, goal.report, order), tuple(changes)


def _step_ends(goal: Confirmed) -> list[int]:
    return list(accumulate(map(len, goal.order), initial=0))


def _begun(goal: Confirmed, tower: tuple[Piece, ...]) -> tuple[Piece, ...]:
    """The bricks that are the goal's first ones, in its order."""
    found: list[Piece] = []
    for wanted in goal.scene.pieces:
        if not (match := next((piece for piece in tower if is_in_place(piece, wanted)), None)):
            break
        found.append(match)
    if len(found) == len(tower):
        # All of them, and the judge was not content: it is built too loosely to tell which brick is off.
        return () if len(found) == len(goal.scene.pieces) else tuple(found)
    # Half of a step for two hands may need one of the bricks that are to go.
    return tuple(found[: max(end for end in _step_ends(goal) if end <= len(found))])


def _lifting_order(tower: Sequence[Piece], kept: Sequence[Piece], setting: Setting) -> tuple[str, ...]:
    left, lifted = list(tower), list[str]()
    while wrong := [piece for piece in left if piece not in kept]:
        piece = next_to_lift(left, wrong, setting) if len(left) <= _MOST_BRICKS else upwards(wrong)[-1]
        piece = piece if piece in wrong else upwards(wrong)[-1]
        left.remove(piece)
        lifted.append(piece.id)
    return tuple(lifted)
