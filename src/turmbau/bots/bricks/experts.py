"""When expert bots act. Each proposes a whole tower, which `planning.py` finds."""

from functools import partial

from turmbau.bots.bricks.bots import Bots, is_finished
from turmbau.bots.bricks.planning import plan
from turmbau.play.bricks import BrickView, Briefing, Stage, commands, rehearse, setting_of, towers_proposed
from turmbau.play.messages import GoOn

MOST_PROPOSALS = 40
WATCHED_PAUSE_S = 1.5
_THINKING_S = 1.0
_PATIENCE_S = 5.0  # with people at the table: how long it must have been left alone
_HELPING_FACTOR = 3  # a content bot waits this many times as long before it tries to help a person
_PROPOSALS_BEFORE_WAIVING = 4


class Experts(Bots):
    """With no person at the table, they also deal, finish, judge and give up."""

    def __init__(self, briefing: Briefing) -> None:
        super().__init__(briefing)
        self._pause_s = WATCHED_PAUSE_S if briefing.watched else 0.0
        self._alone = all(seat.bot for seat in self._view(None).seats)
        self._last_seat = -1

    @property
    def active(self) -> bool:
        return self._alone or super().active

    def _would_act(self, view: BrickView) -> bool:
        return self._alone or self._would_build(view)

    def _would_build(self, view: BrickView) -> bool:
        return self._table_is_free(view) and not is_finished(view)

    def _take_turn(self, view: BrickView) -> None:
        if view.stage is not Stage.BUILD:
            if self._idle_s >= self._pause_s:
                self._run_the_game(view)
        elif self._idle_s >= (_THINKING_S if self._alone else _PATIENCE_S):
            self._build(view)

    def _build(self, view: BrickView) -> None:
        builders, proposals = self._builders(view), towers_proposed(view.events)
        unhappy = [seat for seat in builders if not view.seats[seat].thumb]
        if not self._would_build(view):
            self._submit(0, commands.Finish())
        elif self._alone and (proposals >= MOST_PROPOSALS or (view.limits.bricks_stay and not view.supply)):
            self._submit(0, commands.GiveUp())
        elif self._alone and view.may_waive and unhappy and proposals >= _PROPOSALS_BEFORE_WAIVING:
            met = [card.verdict and card.verdict.holds for card in self._view(unhappy[0]).cards]
            self._submit(unhappy[0], commands.Waive(unhappy[0], met.index(False)))
        elif unhappy or self._alone or view.unfinished == "bricks" or self._idle_s >= _HELPING_FACTOR * _PATIENCE_S:
            self._last_seat = min(unhappy or builders, key=lambda seat: (seat <= self._last_seat, seat))
            self._plan(self._last_seat, plan)

    def _run_the_game(self, view: BrickView) -> None:
        self._idle_s = 0.0
        if view.stage is Stage.FINALE and view.limits.last_step and view.table:
            rehearsal = partial(rehearse, view.limits.last_step, view.table.resting.tower, setting_of(view))
            self._think(0, rehearsal, lambda _, found: self._submit(0, found[0] or commands.GiveUp()))
        else:
            self._submit(0, {Stage.CHOOSE: commands.Deal(), Stage.JUDGE: commands.JudgeNext()}.get(view.stage, GoOn()))
