"""What is known of the build on the table. A large one is judged by the crew, and its answers come as they can."""

from collections import deque
from collections.abc import Mapping
from concurrent.futures import Future
from dataclasses import dataclass

from turmbau.base.errors import TurmbauError
from turmbau.base.language import language
from turmbau.base.latest import Latest
from turmbau.cards.meaning import Verdict
from turmbau.geometry.facts import Facts, PieceFacts
from turmbau.physics.statics import Stability, stability
from turmbau.play.description import Description
from turmbau.play.sandbox import Sandbox, Survey, survey
from turmbau.scene.model import Scene
from turmbau.window.widgets.shared import Shared
from turmbau.window.widgets.stability import Margins

_MOST_REMEMBERED = 4  # so that an undo finds the verdict on the tower, after that on its ruins


@dataclass(eq=False)
class _Case:
    scene: Scene
    stability: Future[Stability] | None = None
    survey: Future[Survey] | None = None
    surveyed_for: object = None
    stopped: bool = False

    @property
    def pending(self) -> bool:
        return any(answer and not answer.done() for answer in (self.stability, self.survey))


class Findings:
    def __init__(self, shared: Shared, margins: Margins) -> None:
        self._worker, self._margins = shared.crew.verdict, margins
        self._shared, self._of_draft = shared, Latest[Stability]()
        self._cases: deque[_Case] = deque(maxlen=_MOST_REMEMBERED)
        self._case: _Case | None = None
        self.stability: Stability | None = None
        """None in motion, and until it is known."""
        self.shape: Facts | Description | None = None
        """Likewise."""
        self.verdicts: list[Verdict | None] = []
        self.awaited = False
        """Whether an answer is still to come."""

    @property
    def pieces(self) -> Mapping[str, PieceFacts]:
        return self.shape.pieces if self.shape else {}

    @property
    def stopped(self) -> bool:
        return self._case is not None and self._case.stopped and self.stability is None

    @property
    def takes_long(self) -> bool:
        return self._case is not None and self.awaited

    def follow(self, box: Sandbox) -> None:
        """An error of the worker's is raised once, and stops the judging."""
        moving, large = box.table.moving, box.table.needs_crew(box.table.last_rest)
        self._turn_to(box.scene if large and not moving else None)
        self.stability, self.shape, self.verdicts, self.awaited = None, None, [None] * len(box.cards), False
        if case := self._case:
            self._ask(case, box)
            self._read(case)
        elif not large:
            self.verdicts = list(box.verdicts(box.cards)) if box.cards else []
            if not moving:
                self.stability, self.shape = self._of_small(box.scene), box.facts
                self.awaited = self.stability is None

    def _of_small(self, scene: Scene) -> Stability | None:
        """Unlike a table at rest, a draft has not been seen to stand."""
        return self._of_draft.answer(self._shared.worker, stability, scene) if scene.draft else self._margins.of(scene)

    def _turn_to(self, scene: Scene | None) -> None:
        if self._case and self._case.scene is scene:
            return
        self._drop_unanswered()
        self._case = None
        if scene:
            self._case = next((case for case in self._cases if case.scene == scene), None)
            if self._case is None:
                self._cases.append(case := _Case(scene))
                self._case = case
            self._case.scene = scene

    def _ask(self, case: _Case, box: Sandbox) -> None:
        if case.stopped:
            return
        if case.surveyed_for != (wanted := (box.cards, box.grazing_touches, language())) or not case.survey:
            case.survey = self._worker.submit(survey, case.scene, box.cards, box.grazing_touches)
            case.surveyed_for = wanted
        if not case.stability:
            case.stability = self._worker.submit(stability, case.scene, seen=box.table.has_rested or None)

    def _read(self, case: _Case) -> None:
        self.awaited = case.pending
        try:
            if case.survey and case.survey.done():
                self.shape, verdicts = case.survey.result()
                self.verdicts = self.verdicts if case.stopped else list(verdicts)
            if case.stability and case.stability.done() and self.shape:
                self.stability = case.stability.result()
        except TurmbauError:
            self.stop()
            case.stability = case.survey = None
            raise

    def _drop_unanswered(self) -> None:
        if (case := self._case) and case.pending:
            case.survey = case.survey if case.survey and case.survey.done() else None
            case.stability = case.stability if case.stability and case.stability.done() else None
            self._worker.stop()

    def stop(self) -> None:
        """This build is not judged any further, until `resume`."""
        if self._case and (self._case.pending or not self.stability):
            self._drop_unanswered()
            self._case.stopped = True

    def resume(self) -> None:
        if self._case:
            self._case.stopped = False

    def leave(self) -> None:
        """Free the worker for another screen."""
        self._turn_to(None)
