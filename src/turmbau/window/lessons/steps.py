"""What a lesson is made of, and the bar that shows it. It keeps no rule: it only watches a game's screen."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFrame

from turmbau.base.language import tr
from turmbau.games.starting import Setup
from turmbau.window.widgets.basics import button, column, label, row
from turmbau.window.widgets.keys import Work

_LOOKING_EVERY_MS = 50
_Screen = TypeVar("_Screen")


@dataclass(frozen=True)
class Step(Generic[_Screen]):
    """Its texts are marked, not yet translated. A button is named in “quotes”, as it is written."""

    title: str
    text: str | Callable[[_Screen], str]
    done: Callable[[_Screen], bool] | None
    """None for the last step."""


@dataclass(frozen=True)
class Chapter(Generic[_Screen]):
    """Steps that share one game."""

    setup: Callable[[], Setup]
    steps: Sequence[Step[_Screen]]
    spoilt: Callable[[_Screen], bool] = lambda screen: False
    """Whether the game has gone where the steps cannot follow, so that the chapter must begin again."""
    prepare: Callable[[_Screen], None] = lambda screen: None


class LessonBar(QFrame):
    """Shows a lesson's present step, and goes on once the player has done it."""

    def __init__(self, start_game: Callable[[Setup], None], finish: Work, leave: Work) -> None:
        """`start_game` starts it on its screen, and hands that screen to `watch`."""
        super().__init__()
        self.setProperty("role", "lesson")
        self.setFixedHeight(78)  # so that the table does not jump from step to step
        self._steps: list[tuple[Chapter[Any], Step[Any]]] = []
        self._start_game, self._at = start_game, 0
        self._screen: object = None
        self.title, self.text = label(role="step"), label(role="lead")
        self._finish, self._leave = button("", finish, role="primary"), button("", leave)
        words = column(self.title, self.text, None, spacing=1)
        self.setLayout(line := row(words, self._finish, self._leave, growing=0))
        line.setContentsMargins(14, 6, 14, 4)
        self._timer = QTimer(self, interval=_LOOKING_EVERY_MS)
        self._timer.timeout.connect(self._follow)
        self.hide()

    @property
    def running(self) -> bool:
        return bool(self._steps)

    def begin(self, chapters: Sequence[Chapter[Any]]) -> None:
        self._steps = [(chapter, step) for chapter in chapters for step in chapter.steps]
        self.show()
        self._begin_chapter(chapters[0])

    def end(self) -> None:
        self._steps, self._screen = [], None
        self._timer.stop()
        self.hide()

    def watch(self, screen: object) -> None:
        self._screen, (chapter, _) = screen, self._steps[self._at]
        chapter.prepare(screen)
        self._timer.start()
        self._follow()

    def _begin_chapter(self, chapter: Chapter[Any]) -> None:
        self._at = self._steps.index((chapter, chapter.steps[0]))
        self._start_game(chapter.setup())

    def _follow(self) -> None:
        chapter, step = self._steps[self._at]
        if step.done and chapter.spoilt(self._screen):
            self._begin_chapter(chapter)
        elif not (step.done and step.done(self._screen)):
            self._show_step(step)
        elif step is chapter.steps[-1]:
            self._begin_chapter(self._steps[self._at + 1][0])
        else:
            self._at += 1
            self._follow()

    def _show_step(self, step: Step[Any]) -> None:
        number, count = self._at + 1, len(self._steps)
        self.title.setText(tr("Step {number} of {all}: {title}", number=number, all=count, title=tr(step.title)))
        self.text.setText(tr(step.text if isinstance(step.text, str) else step.text(self._screen)))
        self._finish.setText(tr("Set up a game"))
        self._finish.setVisible(step.done is None)
        self._leave.setText(tr("Leave the lesson"))
