"""The task, the stock, the goals and the score of the puzzle that is being played."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtWidgets import QFrame, QLabel, QPushButton, QWidget

from turmbau.base.language import tr
from turmbau.base.message import say
from turmbau.puzzles.bests import Best
from turmbau.puzzles.goals import Score, star_row
from turmbau.puzzles.judging import Judgement, demands, shortfall
from turmbau.puzzles.model import Puzzle, Stock
from turmbau.window.sandbox.pictures import Pictures
from turmbau.window.sandbox.puzzle_chooser import best_line, difficulty_dots
from turmbau.window.widgets.basics import button, column, grid, label, panel, restyle, row, show_text
from turmbau.window.widgets.keys import Work
from turmbau.window.widgets.names import NamesLabel

_SIGNS = {True: "✓", False: "✗", None: "○"}


class Wishes(NamedTuple):
    """What the buttons do."""

    take: Callable[[int], None]
    test: Work
    restart: Work
    next: Work
    leave: Work
    show_solution: Work
    show_best: Work


def _marks_line(score: Score) -> str:
    marks = "   ".join(f"{'★' * stars} {score.spelled(mark)}" for stars, mark in enumerate(score.marks, 1))
    if score.best_known is None:
        return marks
    return marks + "\n" + tr("Best known: {score}", score=score.spelled(score.best_known))


class PuzzlePanel(QFrame):
    def __init__(self, puzzle: Puzzle, wishes: Wishes, pictures: Pictures) -> None:
        super().__init__()
        self._puzzle = puzzle
        self.stock = [
            self._stock_button(entry, partial(wishes.take, at), pictures) for at, entry in enumerate(puzzle.stock)
        ]
        self._texts = demands(puzzle)
        self.goals = [label(role="goal") for _ in self._texts]
        self.score, self.stars = label(role="name"), label(role="step", wraps=False)
        self.why = NamesLabel("error")
        self.test_button = button(tr("Test it"), wishes.test, tr("Try a copy of your build; yours stays"), "primary")
        self.best_button = button("", wishes.show_best, tr("Bring your best build back"), "flat")
        solution = button(tr("Show a solution"), wishes.show_solution, tr("It earns no stars; an undo takes it away"))
        self._hint = panel(column(label(str(puzzle.hint)), solution, margin=6), "card")
        self.hint_button = button(tr("Hint"), self._show_hint, tr("A nudge, and the solution"), "tool", checkable=True)
        ways = (
            button(tr("Restart"), wishes.restart, tr("Begin this puzzle anew"), "tool"),
            button(tr("Next"), wishes.next, tr("Go on to the next puzzle"), "tool"),
            button(tr("Leave"), wishes.leave, tr("End the puzzle, and keep its pieces to play with"), "tool"),
        )
        title = row(label(str(puzzle.title), "step"), label(difficulty_dots(puzzle), "quiet", False), growing=0)
        marks = label(_marks_line(puzzle.score) if puzzle.score else "", "quiet")
        result = panel(
            column(row(self.score, self.stars, growing=0), marks, self.best_button, margin=6, spacing=2), "card"
        )
        self.setLayout(
            column(
                *(title, label(str(puzzle.task)), grid(self.stock, min(len(self.stock), 2) or 1, spacing=4)),
                *(column(*self.goals, spacing=1), self.why, self.test_button, result),
                *(row(self.hint_button, *ways, spacing=3), self._hint),
            )
        )
        needed: dict[QWidget, object] = {
            self.test_button: puzzle.trials,
            solution: puzzle.solution,
            marks: puzzle.score,
        }
        needed |= {self._hint: False, self.hint_button: str(puzzle.hint) or puzzle.solution}
        for widget in (widget for widget, is_needed in needed.items() if not is_needed):
            widget.hide()

    def _stock_button(self, entry: Stock, take: Work, pictures: Pictures) -> QPushButton:
        size = " × ".join(tr("{value:g}", value=round(side, 1)) for side in entry.piece.size_mm)
        tip = tr("Take one: {size} mm, {grams:g} g", size=size, grams=entry.piece.mass_g)
        widget = button("", take, tip, "stock", checkable=True)
        widget.setMinimumWidth(100)  # a long name is cut off, and does not widen the panel
        pictures.want(widget, lambda: entry.piece)
        return widget

    def _show_hint(self) -> None:
        self._hint.setVisible(self.hint_button.isChecked())

    def show_stock(self, left: Sequence[int], in_hand: int | None) -> None:
        for at, (widget, entry, count) in enumerate(zip(self.stock, self._puzzle.stock, left, strict=True)):
            name = (str(entry.name) or tr("Piece")).replace("&", "&&")
            widget.setText(f"{name}\n" + tr("{count} × {grams:g} g", count=count, grams=entry.piece.mass_g))
            widget.setEnabled(count > 0)
            widget.setChecked(at == in_hand)

    def show_best(self, best: Best | None) -> None:
        self.best_button.setText(tr("Your best: {score}", score=best_line(self._puzzle, best)))
        self.best_button.setVisible(best is not None)

    def show_judgement(self, judgement: Judgement | None, waits: str, may_test: bool) -> None:
        """`waits` says why it would not count even if all were met."""
        verdicts = [line.verdict for line in judgement.lines] if judgement else [None] * len(self.goals)
        for widget, text, verdict in zip(self.goals, self._texts, verdicts, strict=True):
            self._show_goal(widget, text, verdict.holds if verdict else None)
        self.test_button.setEnabled(may_test)
        self.stars.setText(star_row(judgement.stars if judgement and not waits else 0))
        if score := self._puzzle.score:
            value = "–" if judgement is None or judgement.score is None else score.spelled(judgement.score)
            self.score.setText(f"{score}: {value}")
        else:
            self.score.setText(tr("Solved") if judgement and judgement.stars and not waits else tr("Not solved yet"))
        why = (judgement and shortfall(self._puzzle, judgement)) or waits
        self.why.tell(say("Does not count yet: {why}.", why=why) if why else "")
        self.why.setVisible(bool(why))

    def _show_goal(self, widget: QLabel, text: str, holds: bool | None) -> None:
        show_text(widget, f"{_SIGNS[holds]} {text}")
        restyle(widget, "holds", str(holds).lower())
