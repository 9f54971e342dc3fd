"""A way from the tower on the table to one that meets the hand, in few changes.

Hints remember nothing, and yet following them ends. A small change always brings the tower nearer by one measure.
When none is found, the way leads to the hand's one goal, which is the same at every asking; and from a tower that is
a part of that goal, it leads nowhere else. Where placed bricks must stay, hints only add, and so there may be none.
"""

import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache, partial
from itertools import islice

import numpy as np

from turmbau.base.errors import require_between
from turmbau.base.language import tr
from turmbau.base.message import Message, joined, named, say
from turmbau.base.sizes import ASSUMED, Sizes
from turmbau.base.tolerances import LEAST_MARGIN_DEG
from turmbau.cards.decks import CardLike, DeckLike
from turmbau.geometry.facts import find_facts, touched_by
from turmbau.physics.engines import choose_engine
from turmbau.scene.model import Scene
from turmbau.scene.pieces import Piece, bricks_called, with_bricks_of
from turmbau.solver.aims import CARD_COST, Aim
from turmbau.solver.building import MOST_BRICKS
from turmbau.solver.colouring import colourings, miscount
from turmbau.solver.masks import color_masks
from turmbau.solver.rebuilding import Change, Tower, changes_between, colors_of, renamed
from turmbau.solver.search import ALL_KINDS, Leeway, Search
from turmbau.solver.setting import Setting
from turmbau.solver.solving import DEFAULT_SECONDS, Solution, as_solution, find, make_task
from turmbau.solver.task import Confirmed, Examiner, Task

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
    scene = scene.let_go()
    bricks = scene.with_pieces(piece for piece in scene.tower if piece.kind == "brick")
    engine = choose_engine(engine)  # not by the scene, or the goal could change on the way
    setting = Setting(with_bricks_of(scene.pieces, sizes), scene.with_pieces(()), grazing_touches, engine)
    task, given = make_task(cards, deck, challenge, setting)
    began, examiner = time.monotonic(), Examiner(seconds, counted=True)
    found, changes = _way(task, bricks, examiner, seconds)
    is_stuck = task.limits.bricks_stay and any(change.kind != "add" for change in changes)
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
    afresh = _towards(goal, tower, task.setting) if goal else (None, ())
    steps = min(round(seconds * _STEPS_A_SECOND), _MOST_STEPS)
    is_under_way = goal and afresh[1][0].kind == "add"
    return afresh if is_under_way else _small_changes(task, tower, examiner, steps) or afresh


@lru_cache(maxsize=8)  # it would come out the same
def _goal(task: Task, seconds: float) -> Confirmed | list[int] | None:
    return find(task, Examiner(seconds, counted=True))


def _towards(goal: Confirmed, tower: Tower, setting: Setting) -> tuple[Confirmed, _Changes]:
    """The goal comes back with the ids that its bricks have on this table."""
    wanted = renamed(goal.scene.pieces, tower)
    changes = changes_between(tower, wanted, setting)
    if not changes:  # all is in place, and the judge was not content: it is too loose to tell which brick is off
        changes = changes_between(tower, (), setting) + changes_between((), wanted, setting)
    ids = {old.id: new.id for old, new in zip(goal.scene.pieces, wanted, strict=True)}
    order = tuple(tuple(ids[id] for id in step) for step in goal.order)
    return Confirmed(setting.scene(wanted), goal.report, order), changes


def _small_changes(task: Task, tower: Tower, examiner: Examiner, steps: int) -> tuple[Confirmed, _Changes] | None:
    if not 0 < len(tower) <= MOST_BRICKS:
        return None
    aim = Aim.of(task, change_cost=CARD_COST / 2)
    remoteness = cache(partial(_remoteness, aim))

    def brings_it_nearer(before: Tower, change: Change) -> bool:
        return remoteness(change.after) < remoteness(before)

    leeway = Leeway(("add",) if task.limits.bricks_stay else ALL_KINDS, allows=brings_it_nearer, fine_share=0.25)
    search = Search(aim, leeway, np.random.default_rng(0))
    search.offer(aim.appraise([tower]))
    for idea in filter(None, islice(search.steps(), steps)):
        if idea.changes and not idea.shortfall and (confirmed := examiner.confirm(task, idea.tower)):
            return confirmed, idea.changes
    return None


def _remoteness(aim: Aim, tower: Tower) -> tuple[object, ...]:
    """In this order: bricks too few or too many, the shortfall that no swaps would mend, frailty, bricks to be swapped.

    A last entry puts the rest in some order, since one card may take two moves. It all comes from what the judge sees,
    so it has only so many values, and a tower that settles or is saved keeps its own.
    """
    wrong_count, shape = miscount(aim.task.deck, colors_of(tower)), aim.shape(tower)
    table = own = color_masks(tower)
    if not wrong_count:
        table = colourings(aim.task.deck, len(tower))
        table = table[:, (np.bitwise_count(table) == np.bitwise_count(own)).all(axis=0)]
    (shortfall,), _ = aim.judge(shape, table, aim.flaws(shape, tower), 0.0)
    misplaced = np.bitwise_count(table & ~own).sum(axis=0)[shortfall == shortfall.min()]
    looks = (rows[:, 0].tolist() for rows in (shape.on_floor, shape.orientations, np.bitwise_count(shape.touches)))
    is_frail = not aim.task.setting.bears(tower, LEAST_MARGIN_DEG)
    return wrong_count, shortfall.min(), is_frail, misplaced.min(), sorted(zip(*looks, strict=True))
