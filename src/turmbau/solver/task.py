"""What a tower is wanted for, and the confirmation of a tower that claims to do it."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from turmbau.base.tolerances import LEAST_MARGIN_DEG
from turmbau.cards.challenges import NO_LIMITS, Challenge, Limits
from turmbau.cards.conditions import Condition
from turmbau.geometry.foundations import foundations
from turmbau.geometry.loading import are_clear
from turmbau.geometry.posing import solids_of
from turmbau.judge import Report, check, stayed
from turmbau.physics.simulation import simulate
from turmbau.scene.model import Scene
from turmbau.scene.pieces import Piece
from turmbau.solver.building import Step, building_order, spare_bricks, survives_building
from turmbau.solver.setting import Setting
from turmbau.solver.site import Site

_STEP_S, _CONFIRMING_S = 0.004, 0.05  # about what each takes
_WATCH_S = 0.4  # a piece that is not held would by then be well under way


@dataclass(frozen=True)
class Task:
    cards: tuple[Condition, ...]
    deck: str
    setting: Setting
    challenge: Challenge | None = None
    extras: tuple[Condition, ...] = ()

    @cached_property
    def given(self) -> tuple[Condition, ...]:
        """All that is asked besides the cards and the brick rule."""
        return (*(self.challenge.demands if self.challenge else ()), *self.extras)

    @cached_property
    def conditions(self) -> tuple[Condition, ...]:
        return (*self.given, *self.cards)

    @cached_property
    def site(self) -> Site:
        count = self.challenge.foundations if self.challenge else 0
        paper = self.setting.bare_table.paper if self.limits.last_step == "pull_paper" else None
        return Site(foundations(count, self.setting.sizes) if count else None, paper)

    @property
    def limits(self) -> Limits:
        return self.challenge.limits if self.challenge else NO_LIMITS

    def asking_also(self, extra: Condition) -> "Task":
        return replace(self, extras=(*self.extras, extra))

    def judged(self, scene: Scene) -> Report:
        return check(
            scene,
            self.cards,
            deck=self.deck,
            challenge=self.challenge.number if self.challenge else None,
            grazing_touches=self.setting.grazing_touches,
            engine=self.setting.engine,
            sizes=self.setting.sizes,
        )

    def is_done_by(self, report: Report) -> bool:
        """Paper that is to be pulled out must be under the tower, which the judge does not ask."""
        return report.ok and bool(self.site.admits(solids_of(report.scene.tower)).all())


@dataclass(frozen=True)
class Confirmed:
    scene: Scene
    report: Report
    order: tuple[Step, ...]


class Examiner:
    """Confirms towers, and keeps the time.

    If `counted`, time passes only by a fixed price for each step, so the answer does not depend on the machine's load.
    """

    def __init__(self, seconds: float, counted: bool = False) -> None:
        self._counted_s = 0.0
        self._clock: Callable[[], float] = (lambda: self._counted_s) if counted else time.monotonic
        self._began = self._clock()
        self._deadline = self._began + seconds
        self._confirming_s = 0.0

    def count_step(self) -> None:
        self._counted_s += _STEP_S

    @property
    def seconds_left(self) -> float:
        return self._deadline - self._clock()

    @property
    def search_s(self) -> float:
        """The time so far, without that of confirming the towers that were accepted."""
        return self._clock() - self._began - self._confirming_s

    def confirm(self, task: Task, pieces: Sequence[Piece]) -> Confirmed | None:
        setting = task.setting
        needs_a_spare = task.limits.last_step == "pull_brick"
        spare = {piece.id for piece in spare_bricks(pieces, setting)} if needs_a_spare else set()
        if needs_a_spare and not spare:
            return None
        if not (setting.bears(pieces, LEAST_MARGIN_DEG) and are_clear(pieces)):
            return None
        began, scene = self._clock(), setting.scene(pieces)
        self._counted_s += _CONFIRMING_S
        report = task.judged(scene)
        if needs_a_spare and report.challenge and not spare & set(report.challenge.meeting):
            return None
        if not task.is_done_by(report) or (order := building_order(pieces, setting)) is None:
            return None
        if not survives_building(scene, order, setting.engine):
            return None
        if not stayed(scene, simulate(scene, _WATCH_S, holding=False, engine=setting.engine, record_hz=None).scene):
            return None
        self._confirming_s += self._clock() - began
        in_order = scene.with_pieces(scene.piece(id) for step in order for id in step)
        return Confirmed(in_order, report, order)
