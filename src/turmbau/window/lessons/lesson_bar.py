"""Shows a lesson's present step, and goes on once the player has done it."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QFrame

from turmbau.base.language import tr
from turmbau.window.lessons.steps import Chapter
from turmbau.window.widgets.basics import button, column, label, row

_LOOKING_EVERY_MS = 50


class LessonBar(QFrame):
    game_wanted = Signal(object)
    """With a setup. The window starts it on its screen, and hands that screen to `watch`."""
    finished = Signal()
    left = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "lesson")
        self.setFixedHeight(78)  # so that the table does not jump from step to step
        self._chapters: Sequence[Chapter[Any]] = ()
        self._chapter = self._step = 0
        self._screen: Any = None
        self.title, self.text = label(role="step"), label(role="lead")
        self.finish_button = button("", self.finished.emit, role="primary")
        self.leave_button = button("", self.left.emit)
        words = column(self.title, self.text, None)
        words.setSpacing(1)
        line = row(words, self.finish_button, self.leave_button, margin=6)
        line.setContentsMargins(14, 6, 14, 4)
        line.setStretch(0, 1)
        self.setLayout(line)
        self._timer = QTimer(self, interval=_LOOKING_EVERY_MS)
        self._timer.timeout.connect(self._follow)
        self.hide()

    @property
    def running(self) -> bool:
        return bool(self._chapters)

    def begin(self, chapters: Sequence[Chapter[Any]]) -> None:
        self._chapters = chapters
        self.show()
        self._begin_chapter(0)

    def end(self) -> None:
        self._chapters, self._screen = (), None
        self._timer.stop()
        self.hide()

    def watch(self, screen: object) -> None:
        self._screen = screen
        self._chapters[self._chapter].prepare(screen)
        self._timer.start()
        self._follow()

    def _begin_chapter(self, number: int) -> None:
        self._chapter, self._step = number, 0
        self.game_wanted.emit(self._chapters[number].setup())

    def _follow(self) -> None:
        chapter = self._chapters[self._chapter]
        step = chapter.steps[self._step]
        if step.done and chapter.spoilt(self._screen):
            self._begin_chapter(self._chapter)
        elif not (step.done and step.done(self._screen)):
            self._show_step()
        elif self._step + 1 < len(chapter.steps):
            self._step += 1
            self._follow()
        else:
            self._begin_chapter(self._chapter + 1)

    def _show_step(self) -> None:
        counts = [len(chapter.steps) for chapter in self._chapters]
        step, number = self._chapters[self._chapter].steps[self._step], sum(counts[: self._chapter]) + self._step + 1
        self.title.setText(tr("Step {number} of {all}: {title}", number=number, all=sum(counts), title=tr(step.title)))
        self.text.setText(tr(step.text if isinstance(step.text, str) else step.text(self._screen)))
        self.finish_button.setText(tr("Set up a game"))
        self.finish_button.setVisible(step.done is None)
        self.leave_button.setText(tr("Leave the lesson"))
