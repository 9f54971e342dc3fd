"""Keeps the X-ray of a changing table up to date, without ever waiting for the worker."""

import time
from concurrent.futures import Executor, Future
from copy import copy
from typing import NamedTuple

from turmbau.base.errors import Cancelled, TurmbauError
from turmbau.base.language import language, tr
from turmbau.physics.statics.anatomy import Anatomy, anatomy_of, tried_without
from turmbau.play.crew import is_large
from turmbau.render.xray.diagram import Diagram
from turmbau.render.xray.explaining import explained, unexplained
from turmbau.scene.model import Scene
from turmbau.scene.pieces import Piece

_FIRST_TRIALS = 3_000  # with the first answer: enough for all of 54 pieces
_FURTHER_TRIALS = 15_000  # in one job, which a newer question has to wait for
_PATIENCE_S = 3.0


class Case(NamedTuple):
    table: Scene
    held: Piece | None = None
    """It counts as placed."""
    fixtures: frozenset[str] = frozenset()
    seen_standing: bool = False

    @property
    def scene(self) -> Scene:
        return self.table.with_pieces((*self.table.pieces, self.held)) if self.held else self.table


def _examined(case: Case) -> Anatomy:
    return anatomy_of(case.scene, case.fixtures, case.seen_standing, _FIRST_TRIALS)


def _tried(case: Case, ids: tuple[str, ...]) -> dict[str, bool]:
    return tried_without(case.scene, ids, _FURTHER_TRIALS)


class Examination:
    """One job is with the worker at a time. First comes the anatomy, and then which pieces can be taken out."""

    def __init__(self) -> None:
        self.anatomy: Anatomy | None = None
        """The last that is known, perhaps of an earlier case."""
        self._known: Case | None = None
        self._failure: TurmbauError | None = None
        self._diagrams: dict[str, Diagram] = {}
        """Of the known case, by language."""
        self._asked: Case | None = None
        self._asked_s = 0.0
        self.job: Future[Anatomy] | Future[dict[str, bool]] | None = None
        """Once it is done, `diagram_of` has news."""

    def branch(self) -> "Examination":
        """For another case of the same table. It shows what this one knows until its own answer is there."""
        other = copy(self)
        other.job = None
        return other

    def diagram_of(self, case: Case, worker: Executor, pointed: str | None = None) -> Diagram:
        """Until the answer is there, the last one stays if it is near enough, so that the marks do not flicker."""
        self.collect()
        if self.job and self._asked != case and self.job.cancel():
            self.job = None
        if not self.job:
            self._ask(case, worker, pointed)
        if not self._known or (self._known.table != case.table and is_large(case.table)):
            return unexplained(tr("Working out the forces…"))
        if language() not in self._diagrams:
            self._diagrams[language()] = (
                explained(self.anatomy) if self.anatomy else unexplained(tr("No X-ray: {error}.", error=self._failure))
            )
        return self._diagrams[language()]

    def _ask(self, case: Case, worker: Executor, pointed: str | None) -> None:
        self._asked, self._asked_s = case, time.monotonic()
        if self._known != case:
            self.job = worker.submit(_examined, case)
        elif self.anatomy and (untried := self.anatomy.untried) and not (case.held and is_large(case.table)):
            self.job = worker.submit(_tried, case, tuple(sorted(untried, key=lambda id: id != pointed)))

    def collect(self) -> None:
        """Take the worker's answer, if it is there."""
        if not (self._asked and (job := self.job) and job.done()):
            return
        self.job = None
        if job.cancelled() or isinstance(job.exception(), Cancelled):
            return
        self._known, self._diagrams = self._asked, {}
        try:
            found = job.result()
        except TurmbauError as error:
            self.anatomy, self._failure = None, error
            return
        self.anatomy = found if isinstance(found, Anatomy) else self.anatomy and self.anatomy.with_trials(found)

    def is_overdue(self, table: Scene) -> bool:
        """Whether the worker has long been busy with another table, so that a new one would answer sooner."""
        is_behind = self.job and not self.job.done() and self._asked and self._asked.table != table
        return bool(is_behind) and time.monotonic() - self._asked_s > _PATIENCE_S
