"""What shows a newcomer the way: the bar over the view, the command search and the tour."""

from collections.abc import Sequence
from typing import Self

from PySide6.QtWidgets import QMenuBar, QWidget

from turmbau.base.language import tr
from turmbau.base.settings import remember_tour
from turmbau.window.sandbox.findable import actions_in, findables
from turmbau.window.sandbox.search import Search
from turmbau.window.sandbox.stage import Command, Feature, Stage
from turmbau.window.sandbox.tour import Tour, TourStep
from turmbau.window.sandbox.view_bar import ViewBar
from turmbau.window.widgets.basics import column, panel

_LEAST_VIEW_PIXELS = 160  # on a small screen, the view gives way to the bars


class Guidance(Feature):
    def __init__(self, stage: Stage) -> None:
        super().__init__(stage)
        self.bar, self.search = ViewBar(), Search(stage.viewport)
        self._menus: tuple[QMenuBar, QWidget] | None = None
        self.tour = Tour()
        self.search.toggled.connect(self.tour.follow)
        self.head = panel(column(self.bar, self.tour, spacing=0))
        stage.viewport.setMinimumHeight(_LEAST_VIEW_PIXELS)

    def commands(self) -> Sequence[Command]:
        return (
            Command("help", tr("Search for a command…"), self._search, "Ctrl+K", tr("Find any command, tool or piece")),
            Command("help", tr("Tour of the sandbox"), self._begin_tour, tip=tr("Six short steps for a newcomer")),
        )

    def offer(self, menus: QMenuBar, screen: QWidget, tour: Sequence[TourStep]) -> None:
        """Once the menus have all the features' commands."""
        self._menus, self.tour.steps = (menus, screen), tour
        actions = {action.shortcut().toString(): action for _, action in actions_in(menus)}
        self.bar.offer(actions)
        self.stage.tools.offer_edge(actions["Ctrl+E"])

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
        return False

    def rewound(self) -> None:
        self.tour.go_to(self.tour.at)  # pieces that a file or an undo brings do not count

    def take_over(self, other: Self) -> None:
        self.tour.go_to(other.tour.at)
