"""When partner bots act: turn about with the people, one change at a time. `changes.py` finds the change."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from turmbau.bots.bricks.bots import Bots, Planner, is_finished
from turmbau.bots.bricks.changes import plan_change
from turmbau.bots.bricks.mind import Mind
from turmbau.bots.bricks.planning import plan
from turmbau.play.bricks import Awaited, BrickView, Briefing, Dealt, Did, Proposed, Stage, commands
from turmbau.play.building import Clear, PlaceHeld, PutBack, Redo, Stow, Swap, Undo
from turmbau.play.messages import name_of
from turmbau.solver.colouring import brick_counts
from turmbau.solver.rebuilding import Change

REPLY_S = 1.5  # after a person's move, or between the moves of invited partners
SHORT_PAUSE_S = 5.0  # before a further move, if the people have nothing to do
LONG_PAUSE_S = 12.0  # ...and if they have bricks to place or cards to mend
_LOOKING_S = 6.0  # for people who show their thumbs by hand
MOST_TRIES = 6  # for each bot, between two moves of the people
_MOST_BLANKS = 3  # for each bot at one tower: a search samples places, so another may find more
MOST_INVITED_TRIES = 50  # for all together; then the people must ask again
_SMALL_TRIES = 12  # of invited partners, before they plan as experts do
_SMALL_TRIES_AT_A_DEMAND = 3
_MOVES = {name_of(kind) for kind in (PlaceHeld, Stow, PutBack, Swap, Undo, Redo, Clear, commands.Waive)}
_REQUESTS = {name_of(commands.Invite), name_of(commands.Waive)}


@dataclass(frozen=True)
class _Turn:
    seat: int
    after_s: float
    planner: Planner


def share_of_supply(view: BrickView) -> int:
    """A bot's. What is left over is the people's."""
    return max(brick_counts(view.bricks)) // sum(not seat.blind for seat in view.seats)


class Partners(Bots):
    def __init__(self, briefing: Briefing) -> None:
        super().__init__(briefing)
        self._automatic_thumbs = briefing.automatic_thumbs
        self._blanks: tuple[int, Counter[int]] = (0, Counter())
        """How often each seat has looked for a move in vain, and the number of events by then."""

    def awaited(self, view: BrickView) -> Awaited | None:
        if view.stage is not Stage.BUILD or self._carrier or self._thought or self._would_act(view):
            return None
        if not all(seat.ready for seat in view.seats):
            return "reading"
        return "move" if self._have_free_rein(view) or self._people_have_begun(view) else "start"

    def _would_act(self, view: BrickView) -> bool:
        return self._next_turn(view) is not None

    def _take_turn(self, view: BrickView) -> None:
        if (turn := self._next_turn(view)) and self._idle_s >= turn.after_s:
            self._plan(turn.seat, turn.planner)

    def _begin(self, seat: int, changes: Sequence[Change], view: BrickView) -> None:
        if changes:
            super()._begin(seat, changes, view)
        else:
            self._blanks = (len(view.events), self._blanks_drawn(view) + Counter([seat]))

    def _blanks_drawn(self, view: BrickView) -> Counter[int]:
        """They count until something happens."""
        events, blanks = self._blanks
        return blanks if events == len(view.events) else Counter()

    def _have_free_rein(self, view: BrickView) -> bool:
        return view.bots_invited or self._people_are_blind(view)

    def _people_are_blind(self, view: BrickView) -> bool:
        return all(seat.bot or seat.blind for seat in view.seats)

    def _people_have_begun(self, view: BrickView) -> bool:
        """Clearing the table is a new beginning."""
        movers = (seat for signal in view.signals for seat in signal.movers)
        return bool(view.signals[-1].tower) and any(not view.seats[seat].bot for seat in movers)

    def _next_turn(self, view: BrickView) -> _Turn | None:
        if not self._table_is_free(view):
            return None
        return self._invited_turn(view) if self._have_free_rein(view) else self._own_turn(view)

    def _own_turn(self, view: BrickView) -> _Turn | None:
        if view.unfinished is None or not self._people_have_begun(view):
            return None
        movers, blanks = self._movers_since(view, _MOVES), self._blanks_drawn(view)
        willing = [
            seat for seat in self._builders(view) if self._is_willing(view, seat, movers.count(seat), blanks[seat])
        ]
        if not willing:
            return None
        fewest = min(blanks[seat] for seat in willing)
        seat = self._longest_idle(view, [seat for seat in willing if blanks[seat] == fewest])
        people_are_done = view.unfinished != "bricks" and all(each.thumb for each in view.seats if not each.bot)
        pause_s = (SHORT_PAUSE_S if people_are_done else LONG_PAUSE_S) if movers or fewest else REPLY_S
        # It does not finish a tower that the people have barely begun.
        may_complete = _peoples_bricks(view) >= max(share_of_supply(view), 2)
        planner = partial(plan_change, may_add=_may_add(view, seat), may_complete=may_complete)
        return _Turn(seat, max(pause_s, self._looking_s(view)), planner)

    def _is_willing(self, view: BrickView, seat: int, tries: int, blanks: int) -> bool:
        may_add = _may_add(view, seat)
        would_mend = not view.seats[seat].thumb and (may_add or not view.limits.bricks_stay)
        if view.unfinished == "bricks":
            return not blanks and (may_add or (would_mend and not tries))
        return would_mend and tries < MOST_TRIES and blanks < _MOST_BLANKS

    def _invited_turn(self, view: BrickView) -> _Turn | None:
        tries = len(self._movers_since(view, _REQUESTS))
        if is_finished(view) or tries >= MOST_INVITED_TRIES or (view.limits.bricks_stay and not view.supply):
            return None
        blanks = self._blanks_drawn(view)
        if not (builders := [seat for seat in self._builders(view) if blanks[seat] < _MOST_BLANKS]):
            return None
        unhappy = [seat for seat in builders if not view.seats[seat].thumb and view.unfinished != "bricks"]
        planner = plan if _needs_a_whole_plan(view, tries) else _small_change_or_plan
        return _Turn(self._longest_idle(view, unhappy or builders), max(REPLY_S, self._looking_s(view)), planner)

    def _looking_s(self, view: BrickView) -> float:
        by_hand = not self._automatic_thumbs or any(seat.blind and not seat.bot for seat in view.seats)
        return _LOOKING_S if by_hand and view.unfinished != "bricks" else 0.0

    def _movers_since(self, view: BrickView, commands_of_people: set[str]) -> list[int]:
        """The seat of each move by a bot since the deal or one of these commands, latest first."""
        movers = []
        for event in reversed(view.events):
            if isinstance(event, Proposed):
                movers.append(event.seat)
            elif isinstance(event, Dealt) or (
                isinstance(event, Did) and event.do in commands_of_people and self._is_by_a_person(event)
            ):
                break
        return movers

    def _longest_idle(self, view: BrickView, seats: list[int]) -> int:
        movers = self._movers_since(view, set())
        return max(seats, key=lambda seat: movers.index(seat) if seat in movers else len(movers))


def _peoples_bricks(view: BrickView) -> int:
    return sum(seat.brought for seat in view.seats if not seat.bot)


def _may_add(view: BrickView, seat: int) -> bool:
    """A bot never gets ahead of the people."""
    return bool(view.supply) and view.seats[seat].brought < min(share_of_supply(view), _peoples_bricks(view))


def _needs_a_whole_plan(view: BrickView, tries: int) -> bool:
    """Whether single changes have had their chance, or the challenge asks for what they seldom come upon."""
    if tries >= _SMALL_TRIES or view.limits.bricks_stay or view.limits.last_step:
        return True
    if view.demand and not view.signals[-1].tower:
        return True
    misses_the_demand = view.demand is not None and not view.demand.holds and view.unfinished != "bricks"
    return misses_the_demand and tries >= _SMALL_TRIES_AT_A_DEMAND


def _small_change_or_plan(mind: Mind) -> Sequence[Change]:
    return plan_change(mind, may_add=True, may_complete=True, invited=True) or plan(mind)
