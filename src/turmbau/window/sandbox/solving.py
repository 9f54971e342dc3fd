"""The pinned cards, and the solver's tower for them."""

from concurrent.futures import Future
from dataclasses import replace
from functools import partial
from typing import Self

from turmbau.base.language import tr
from turmbau.cards.decks import Card
from turmbau.play.sandbox import Document
from turmbau.presentation.glows import verdict_glows
from turmbau.presentation.plans.plan import Plan
from turmbau.scene.model import Scene
from turmbau.solver.solving import Solution, solve
from turmbau.window.sandbox.card_panel import CardPanel
from turmbau.window.sandbox.stage import Feature, Picture, Stage
from turmbau.window.widgets.keys import with_native_keys
from turmbau.window.widgets.plan_dialog import PlanDialog
from turmbau.window.widgets.verdict_frame import verdict_under_pointer


class Solving(Feature):
    def __init__(self, stage: Stage) -> None:
        super().__init__(stage)
        self.search: Future[Solution] | None = None
        self._solved: tuple[Solution, list[Card]] | None = None
        self._solvers_tower: Scene | None = None
        self.panel = CardPanel(stage.guarded(self._solve), self._show_plan, stage.refresh)
        self.panel.changed.connect(self._pin)

    def _pin(self, cards: tuple[Card, ...]) -> None:
        self.stage.sandbox.cards = cards
        self.stage.refresh()

    def _solve(self) -> None:
        box, shared = self.stage.sandbox, self.stage.shared
        self._solved = None
        self.search = shared.worker.submit(
            solve,
            box.cards,
            engine=shared.engine,
            table=box.scene,
            grazing_touches=box.grazing_touches,
            sizes=shared.sizes,
        )
        self.stage.viewport.announce(tr("The solver is looking for a tower…"))

    def follow(self) -> bool:
        if (search := self.search) and search.done():
            self.search = None
            self.stage.do(partial(self._show_solution, search))
        self.panel.show_cards(self.stage.sandbox.cards, self.stage.findings.verdicts)
        self.panel.plan_button.setVisible(self._solved is not None)
        return self.search is not None

    def _show_solution(self, search: Future[Solution]) -> None:
        solution, box, view = search.result(), self.stage.sandbox, self.stage.viewport
        if solution.scene:
            box.document.set_aside = box.build_is_unsaved and box.build != self._solvers_tower
            self._solved, self._solvers_tower = (solution, list(box.cards)), solution.scene
            self.stage.open(solution.scene, Document(cards=box.document.cards))
            view.announce(with_native_keys(tr("Solved. Ctrl+Z brings your own tower back.")))
        elif solution.conflict:
            conflict = (card.label for card in solution.conflict)
            view.announce("\n".join([tr("No tower meets these cards together:"), *conflict]), 12)
        else:
            view.announce(tr("No tower was found in the time given."))

    def _show_plan(self) -> None:
        solution, cards = self._solved or (None, [])
        if solution and solution.scene:
            PlanDialog(self.panel, Plan(solution.scene.pieces, solution.order), cards).show()

    def dress(self, picture: Picture) -> Picture:
        verdict = verdict_under_pointer(self.panel.pinned.widgets)
        return (picture[0], replace(picture[1], glows=verdict_glows(verdict))) if verdict else picture

    def take_over(self, other: Self) -> None:
        self.search, self._solved, self._solvers_tower = other.search, other._solved, other._solvers_tower
        self.panel.entry.setText(other.panel.entry.text())
