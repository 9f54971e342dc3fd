"""A solved tower's building plan, in a window that can stay open beside the table."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtSvgWidgets import QSvgWidget
from PySide6.QtWidgets import QFrame, QLayout, QWidget

from turmbau.base.language import tr
from turmbau.cards.decks import Card
from turmbau.presentation.plans.leaflet import save_leaflet
from turmbau.presentation.plans.plan import Drawing, Instruction, Plan
from turmbau.window.widgets.basics import button, column, label, panel, row, scrolling
from turmbau.window.widgets.dialogs import Dialog, ask_where_to_save, showing_errors

_DRAWING_PIXELS = (250, 330)


class PlanDialog(Dialog):
    def __init__(self, parent: QWidget, plan: Plan, cards: Sequence[Card]) -> None:
        super().__init__(parent, tr("Building plan"))
        self.resize(600, 680)
        self._plan, self._cards = plan, cards
        steps = zip(plan.instructions, plan.drawings, strict=True)
        scroll_area = scrolling(column(*(_step(number, *step) for number, step in enumerate(steps, 1)), None))
        scroll_area.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        buttons = row(button(tr("Save for printing…"), self._save), None, button(tr("Close"), self.accept))
        about = label(plan.needs), label(f"{plan.about_the_drawings} {plan.about_the_grid}", "quiet")
        self.setLayout(column(*about, scroll_area, buttons, margin=10))

    def _save(self) -> None:
        if file := ask_where_to_save(self, tr("Save the plan"), "html", "htm"):
            with showing_errors(self):
                save_leaflet(self._plan, self._cards, file)


def _step(number: int, instruction: Instruction, drawings: Sequence[Drawing]) -> QFrame:
    words = label(f"{number}. {instruction.line}", "step"), label(instruction.place)
    return panel(column(*words, row(*map(_figure, drawings)), margin=10), "leaflet")


def _figure(drawing: Drawing) -> QLayout:
    picture, caption = QSvgWidget(), label(drawing.caption)
    picture.load(drawing.svg.encode())
    picture.setFixedSize(
        picture.renderer().viewBox().size().scaled(*_DRAWING_PIXELS, Qt.AspectRatioMode.KeepAspectRatio)
    )
    caption.setAlignment(Qt.AlignmentFlag.AlignHCenter)
    return column(None, row(None, picture, None), caption)
