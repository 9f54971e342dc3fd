"""The card that greets a solved puzzle with its stars and its lesson."""

from PySide6.QtCore import Qt, QVariantAnimation
from PySide6.QtWidgets import QFrame, QWidget

from turmbau.base.language import marked, tr
from turmbau.puzzles.goals import MOST_STARS, star_row
from turmbau.puzzles.judging import Judgement
from turmbau.puzzles.model import Puzzle
from turmbau.window.widgets.basics import button, column, label, row, show_text
from turmbau.window.widgets.keys import Work

_PRAISE = (marked("Solved!"), marked("Well built!"), marked("Masterly!"))
_MS_A_STAR = 280
_WIDEST, _MARGIN = 620, 10


class SuccessCard(QFrame):
    def __init__(self, view: QWidget, go_on: Work) -> None:
        super().__init__(view)
        self._view = view
        self.setProperty("role", "success")
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)  # a click on it must not reach the table
        self.stars, self.title = label(role="stars", wraps=False), label(role="turn")
        self._score, self.lesson = label(), label()
        self.next_button = button(tr("Next puzzle"), go_on, tr("Go on to the next puzzle"), "primary")
        stay = button(tr("Keep building"), self.hide, tr("Stay with this puzzle"), "large", keys="Esc")
        head = row(self.stars, column(self.title, self._score, spacing=0), spacing=14, growing=1)
        self.setLayout(column(head, self.lesson, row(None, stay, self.next_button), margin=12))
        self._counting = QVariantAnimation(self, startValue=0)
        self._counting.valueChanged.connect(lambda stars: self.stars.setText(star_row(stars)))
        self.hide()

    def celebrate(self, puzzle: Puzzle, judgement: Judgement, is_best: bool) -> None:
        stars, score, said = judgement.stars, puzzle.score, []
        if score and judgement.score is not None:
            said = [f"{score}: {score.spelled(judgement.score)}", *[tr("your best so far")] * is_best]
            if stars < MOST_STARS:
                said.append(tr("next star at {score}", score=score.spelled(score.marks[stars])))
        self.title.setText(tr(_PRAISE[stars - 1 if score else 0]))
        show_text(self._score, " · ".join(said))
        show_text(self.lesson, str(puzzle.lesson))
        self._counting.stop()
        self.stars.setText(star_row(0))
        self._counting.setEndValue(stars)
        self._counting.setDuration(stars * _MS_A_STAR)
        self._counting.start()
        self.show()
        self.raise_()
        self.place()

    def place(self) -> None:
        if self.isVisible():
            width = min(self._view.width() - 2 * _MARGIN, _WIDEST)
            height = max(self.heightForWidth(width), self.minimumSizeHint().height())
            self.setGeometry((self._view.width() - width) // 2, _MARGIN, width, height)
