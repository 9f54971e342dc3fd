"""The newcomer's tour: a bar that says what to try, and lights the control for it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtWidgets import QFrame, QWidget

from turmbau.base.language import tr
from turmbau.window.widgets.basics import button, column, label, restyle, row
from turmbau.window.widgets.keys import Work, with_native_keys


class Advice(NamedTuple):
    text: str
    control: QWidget | None = None


class TourStep(NamedTuple):
    title: str
    advice: Callable[[], Advice]
    """For the table as it now is."""
    tally: Callable[[], int]
    """The step is done once this has grown."""


class Tour(QFrame):
    def __init__(self, steps: Sequence[TourStep], refresh: Work) -> None:
        super().__init__()
        self.setProperty("role", "lesson")
        self._steps, self._refresh = steps, refresh
        self.at: int | None = None
        self.lit: QWidget | None = None
        self._least_tally = 0
        self.title, self.text = label(role="step"), label()
        self.text.setMinimumHeight(2 * self.fontMetrics().lineSpacing())  # so that the view does not jump
        self.next_button = button(tr("Next"), self._skip, tr("Skip this step"), "tour")
        self.end_button = button(tr("End the tour"), self.end, tr("The Help menu starts it again"), "tour")
        self.setLayout(lines := column(row(self.title, self.next_button, self.end_button, growing=0), self.text))
        lines.setSpacing(0)
        lines.setContentsMargins(12, 5, 6, 3)
        self.hide()

    def go_to(self, at: int | None) -> None:
        """None, or a step past the last, ends it."""
        self.at = at if at is not None and at < len(self._steps) else None
        self.setVisible(self.at is not None)
        if self.at is None:
            self._light(None)
        else:
            self._least_tally = self._steps[self.at].tally()

    def end(self) -> None:
        self.go_to(None)

    def _skip(self) -> None:
        self.go_to((self.at or 0) + 1)
        self._refresh()

    def follow(self) -> None:
        if self.at is not None:
            self._least_tally = min(self._least_tally, tally := self._steps[self.at].tally())
            if tally > self._least_tally:
                self.go_to(self.at + 1)
        if self.at is not None:
            step, count = self._steps[self.at], len(self._steps)
            advice = step.advice()
            self.title.setText(tr("Step {number} of {all}: {title}", number=self.at + 1, all=count, title=step.title))
            self.text.setText(with_native_keys(advice.text))
            self.next_button.setVisible(self.at + 1 < count)
            self._light(advice.control)

    def _light(self, control: QWidget | None) -> None:
        for widget in filter(None, {self.lit, control}):
            restyle(widget, "toured", widget is control)
        self.lit = control
