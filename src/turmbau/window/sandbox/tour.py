"""The newcomer's tour: a bar that says what to try, and lights the control for it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtWidgets import QFrame, QScrollArea, QWidget

from turmbau.base.language import tr
from turmbau.window.widgets.basics import button, column, label, restyle, row
from turmbau.window.widgets.keys import with_native_keys

_TWO_LINES_PIXELS = 34  # so that the view does not jump from one advice to the next


class Advice(NamedTuple):
    text: str
    control: QWidget | None = None


class TourStep(NamedTuple):
    title: str
    advice: Callable[[], Advice]
    """For the table as it now is."""
    tally: Callable[[], int]
    """The step is done once this has grown."""


def _scroll_to(control: QWidget) -> None:
    around: QWidget | None = control
    while around := around and around.parentWidget():
        if isinstance(around, QScrollArea):
            around.ensureWidgetVisible(control, 0, 0)


class Tour(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "lesson")
        self.steps: Sequence[TourStep] = ()
        self.at: int | None = None
        self.lit: QWidget | None = None
        self._least_tally = 0
        self.title, self.text = label(role="step", wraps=False), label()
        self.text.setMinimumHeight(_TWO_LINES_PIXELS)
        self.next_button = button(tr("Next"), self._skip, tr("Skip this step"), "tour")
        self.end_button = button(tr("End tour"), self.end, tr("The Help menu starts it again"), "tour")
        self.setLayout(lines := column(row(self.title, self.next_button, self.end_button, growing=0), self.text))
        lines.setSpacing(0)
        lines.setContentsMargins(12, 5, 6, 3)
        self.hide()

    def go_to(self, at: int | None) -> None:
        """None, or a step past the last, ends it."""
        self.at = at if at is not None and at < len(self.steps) else None
        self.setVisible(self.at is not None)
        if self.at is None:
            self._light(None)
        else:
            self._least_tally = self.steps[self.at].tally()

    def end(self) -> None:
        self.go_to(None)

    def _skip(self) -> None:
        self.go_to((self.at or 0) + 1)
        self.follow()

    def follow(self) -> None:
        if self.at is not None:
            self._least_tally = min(self._least_tally, tally := self.steps[self.at].tally())
            if tally > self._least_tally:
                self.go_to(self.at + 1)
        if self.at is not None:
            step, count = self.steps[self.at], len(self.steps)
            advice = step.advice()
            self.title.setText(f"{self.at + 1}/{count}  {step.title}")
            self.text.setText(with_native_keys(advice.text))
            self.next_button.setVisible(self.at + 1 < count)
            self._light(advice.control)

    def _light(self, control: QWidget | None) -> None:
        for widget in filter(None, {self.lit, control}):
            restyle(widget, "toured", widget is control)
        if control and control is not self.lit:
            _scroll_to(control)
        self.lit = control
