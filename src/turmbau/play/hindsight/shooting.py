"""Shoots the footage of a collapse, or of a whole scene."""

import math
from bisect import bisect_left
from collections import defaultdict, deque
from collections.abc import Callable, Collection, Sequence
from contextlib import closing
from functools import partial

import numpy as np

from turmbau.base.errors import InputError, located
from turmbau.base.language import marked, tr
from turmbau.base.progress import report
from turmbau.geometry.loading import require_clear
from turmbau.physics.bodies import POSITION
from turmbau.physics.engine_choice import engine_for
from turmbau.physics.ticks import TICK_HZ, TICK_S, tick_of
from turmbau.play.crew import is_large
from turmbau.play.hindsight.footage import Deed, Footage, Take
from turmbau.play.hindsight.frames import Sight
from turmbau.play.hindsight.rerun import Rerun
from turmbau.play.hindsight.turning_point import moves_in, turning_point
from turmbau.play.narration import pieces_in
from turmbau.play.table import GLIMPSE_TICKS, Collapse, Fallen, Glimpse
from turmbau.scene.actions import AnyAction, Blow, Drag, Shake
from turmbau.scene.model import Scene

MOST_MOTION_S = 300
_TICKS_A_LARGE_FRAME = 4
_LONGEST_REST_TICKS = TICK_HZ
_FALLING_MM = 4.0


def fall_footage(fall: Fallen, most_keys: int) -> Footage:
    """From the table's glimpses, if they show how it began."""
    collapse, glimpses = fall.explained(), fall.glimpses
    if not glimpses or (glimpses[0].tick and _falling_tick(collapse, glimpses, fall.ids) == glimpses[0].tick):
        return collapse_footage(collapse, fall.record.engine, most_keys)
    take, table_ticks = Take(collapse.start, pieces_in(collapse)), [glimpse.tick for glimpse in glimpses]
    # The table's own count leaps where a ball only rolls out of sight.
    ticks = np.minimum(np.diff(table_ticks, prepend=table_ticks[0]), GLIMPSE_TICKS).cumsum()
    take.frames.stride = GLIMPSE_TICKS
    for tick, (_, pieces, poses, offset_mm) in zip(ticks.tolist(), glimpses, strict=True):
        take.frames.add(tick, Sight(tuple(pieces), poses, offset_mm, collapse.start.paper))
    done = [tick_of(action.at_s) for action in collapse.actions]
    filmed = np.interp(done, table_ticks, ticks, left=-1).astype(int).tolist()
    _note(take, collapse, filmed, lambda ids: bisect_left(done, _falling_tick(collapse, glimpses, ids)) - 1)
    return take.footage(most_keys, from_the_cause=True)


def _falling_tick(collapse: Collapse, glimpses: Sequence[Glimpse], ids: Collection[str]) -> int:
    """When the first of those pieces is clearly on its way, with no hand drawing it."""
    origins, watched = (
        pieces_in(collapse),
        set(ids) - {each.target for each in collapse.actions if isinstance(each, Drag)},
    )
    for tick, pieces, poses, _ in glimpses:
        places = ((origins[piece.id], pose) for piece, pose in zip(pieces, poses, strict=True) if piece.id in watched)
        if any(math.dist(origin.position_mm, pose[POSITION]) > _FALLING_MM for origin, pose in places):
            return tick
    return glimpses[-1].tick


def collapse_footage(collapse: Collapse, engine: str | None, most_keys: int) -> Footage:
    """From just before its first cause."""
    shoot, waiting = _Shoot(collapse.start, collapse.actions, engine, blames=False), deque(collapse.actions)
    while shoot.table.moving or waiting:
        while waiting and shoot.table.is_time_for(waiting[0]):
            shoot.act(waiting.popleft())
        shoot.step()
    shoot.note(collapse)
    return shoot.take.footage(most_keys, from_the_cause=True)


def scene_footage(scene: Scene, engine: str | None, most_keys: int) -> Footage:
    """All that `simulate` makes of it. A scene that stands, and has no actions, is one frame."""
    require_clear(scene.tower)
    waiting = deque(sorted(enumerate(scene.actions, 1), key=lambda entry: entry[1].at_s))
    actions = [action for _, action in waiting]
    _require_short_enough(_least_s(actions))
    shoot = _Shoot(scene.with_actions().let_go(), actions, engine_for(scene, engine), blames=True)
    table = shoot.table
    with closing(table):
        while table.moving or waiting:
            if not table.moving:
                shoot.rest_until(tick_of(waiting[0][1].at_s))
            while waiting and tick_of(waiting[0][1].at_s) <= shoot.clock:
                number, action = waiting.popleft()
                with located(f"action {number}"):
                    shoot.act(action)
            table.hurries = not waiting
            shoot.step()
            if not table.moving:
                shoot.note(*table.take_collapses())
            _require_short_enough(shoot.tick * TICK_S)
    return shoot.take.footage(most_keys, from_the_cause=False)


def _require_short_enough(seconds: float) -> None:
    if seconds > MOST_MOTION_S:
        raise InputError(tr("a page holds at most {seconds} s of motion", seconds=MOST_MOTION_S))


def _least_s(actions: Sequence[AnyAction]) -> float:
    """How long their film is if the table rests whenever none of them is going on."""
    film_s = busy_until_s = 0.0
    for action in actions:
        film_s += min(max(action.at_s - busy_until_s, 0), _LONGEST_REST_TICKS * TICK_S)
        busy_until_s = max(busy_until_s, action.at_s)
        lasting_s = max(action.at_s + _lasting_s(action) - busy_until_s, 0)
        film_s, busy_until_s = film_s + lasting_s, busy_until_s + lasting_s
    return film_s


def _lasting_s(action: AnyAction) -> float:
    if isinstance(action, Drag):
        return action.seconds + action.hold_s - action.elapsed_s
    return action.seconds - action.elapsed_s if isinstance(action, Shake | Blow) else 0


class _Shoot:
    def __init__(self, start: Scene, actions: Sequence[AnyAction], engine: str | None, blames: bool) -> None:
        self.table, self.tick = Rerun(start, actions, engine, blames), 0
        self.take = Take(start, pieces_in(Collapse(start, tuple(actions), {})))
        self.take.frames.stride = _TICKS_A_LARGE_FRAME if is_large(start) else 1
        self.take.frames.add(0, self.table.sight)
        self._done: list[tuple[int, AnyAction]] = []
        """In this episode, each with its tick."""
        self._cut_ticks = 0

    @property
    def clock(self) -> int:
        """With the rests at their true length."""
        return self.tick + self._cut_ticks

    def rest_until(self, clock: int) -> None:
        if (ticks := clock - self.clock) > 0:
            self.tick += min(ticks, _LONGEST_REST_TICKS)
            self.take.frames.add(self.tick, self.table.sight)
        if (cut := ticks - _LONGEST_REST_TICKS) > 0:
            self.take.cuts.append((self.tick, cut))
            self._cut_ticks += cut

    def act(self, action: AnyAction) -> None:
        self.table.act(action)
        self._done.append((self.tick, action))

    def step(self) -> None:
        report(marked("recording"), self.tick * TICK_S)
        self.table.step(listening=False)
        self.tick += 1
        if self.tick % self.take.frames.stride == 0 or not self.table.moving:
            self.take.frames.add(self.tick, self.table.sight)

    def note(self, collapse: Collapse | None = None) -> None:
        """An episode has ended."""
        done, self._done = self._done, []
        collapse = collapse or Collapse(self.take.start, tuple(action for _, action in done), {})
        _note(self.take, collapse, [tick for tick, _ in done], partial(self._turning_place, collapse))

    def _turning_place(self, collapse: Collapse, ids: Sequence[str]) -> int:
        theirs = Collapse(collapse.start, collapse.actions, {id: collapse.causes[id] for id in ids})
        return turning_point(theirs, self.table.engine).move.start


def _note(take: Take, collapse: Collapse, ticks: Sequence[int], turning_place: Callable[[Sequence[str]], int]) -> None:
    """Blame names no action of a player who acted alone. It is then their last up to the `turning_place`."""
    actions, moves = collapse.actions, moves_in(collapse.actions)
    move_of = {actions[place]: move for move in moves for place in move}
    felled: defaultdict[range, list[str]] = defaultdict(list)
    by_player: defaultdict[str, list[str]] = defaultdict(list)
    for id, cause in collapse.causes.items():
        if not cause:
            take.fell_anyway.append(id)
        else:
            (felled[move_of[cause.action]] if cause.action else by_player[cause.by]).append(id)
    for by, ids in by_player.items():
        first, *later = (move for move in moves if actions[move.start].by == by)
        place = turning_place(ids) if later else first.start
        felled[[first, *(move for move in later if move.start <= place)][-1]] += ids
    take.deeds += [Deed(ticks[move.start], actions[move.start : move.stop], tuple(felled[move])) for move in moves]
    take.set_up = collapse.set_up
