"""What shows a newcomer the way: the bar over the view, the command search and the tour."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import Self

from PySide6.QtWidgets import QMenuBar, QWidget

from turmbau.base.language import tr
from turmbau.base.settings import remember_tour
from turmbau.window.sandbox.findable import actions_in, findables
from turmbau.window.sandbox.search import Search
from turmbau.window.sandbox.stage import Command, Feature, Stage
from turmbau.window.sandbox.tour import Tour
from turmbau.window.sandbox.tour_steps import tour_steps
from turmbau.window.sandbox.view_bar import ViewBar
from turmbau.window.widgets.basics import column, panel


class Guidance(Feature):
    def __init__(self, stage: Stage) -> None:
        super().__init__(stage)
        self.bar, self.search = ViewBar(), Search(stage.viewport)
        self._controls: dict[str, QWidget] = dict(self.bar.buttons)
        self._used: Counter[str] = Counter()
        self._menus: tuple[QMenuBar, QWidget] | None = None
        self.tour = Tour(tour_steps(stage, self._controls, self._used), stage.refresh)
        self.head = panel(column(self.bar, self.tour, spacing=0))

    def commands(self) -> Sequence[Command]:
        return (
            Command("help", tr("Search for a command…"), self._search, "Ctrl+K", tr("Find any command, tool or piece")),
            Command("help", tr("Tour of the sandbox"), self._begin_tour, tip=tr("Six short steps for a newcomer")),
        )

    def offer(self, menus: QMenuBar, screen: QWidget) -> None:
        """Once the menus have all the features' commands."""
        self._menus = menus, screen
        actions = {action.shortcut().toString(): action for _, action in actions_in(menus) if action.shortcut()}
        self.bar.offer(actions)
        if "Ctrl+E" in actions:
            self.stage.tools.offer_edge(actions["Ctrl+E"])
        for keys, action in actions.items():
            action.triggered.connect(partial(self._count, keys))

    def _count(self, keys: str, *_: object) -> None:
        self._used[keys] += 1
        self.tour.follow()

    def _search(self) -> None:
        if self._menus:
            menus, screen = self._menus
            self.search.open(screen, findables(menus, screen, self.stage.tools))

    def _begin_tour(self) -> None:
        self.stage.shared.tour_is_due = False
        remember_tour()
        self.tour.go_to(0)

    def follow(self) -> bool:
        if self.stage.shared.tour_is_due and self.stage.viewport.isVisible():
            self._begin_tour()
        self.tour.follow()
        return False

    def rewound(self) -> None:
        self.tour.go_to(self.tour.at)  # pieces that a file or an undo brings do not count

    def take_over(self, other: Self) -> None:
        self.tour.go_to(other.tour.at)
