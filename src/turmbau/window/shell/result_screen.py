"""The end of a game: its tower, the score sheet or the standings, and what to do next."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QScrollArea, QWidget

from turmbau.base.errors import TurmbauError
from turmbau.base.language import tr
from turmbau.presentation.outcome import Outcome
from turmbau.render.orbit import Orbit
from turmbau.render.renderer import Overlay
from turmbau.scene.model import BARE_TABLE
from turmbau.window.widgets.basics import ask_where_to_save, button, column, label, row, save_png, show_error
from turmbau.window.widgets.keys import bind_keys
from turmbau.window.widgets.viewport import Viewport


class ResultScreen(QWidget):
    """No button is the usual one, so Space cannot wipe it."""

    again = Signal()
    left = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._tower = BARE_TABLE
        self.viewport = Viewport()
        self.game, self.title, self.stars = label(role="heading"), label(role="result"), label(role="stars")
        self.line, self.note, self.saved = label(role="lead"), label(role="quiet"), label(role="quiet")
        self._sheet = QScrollArea(widgetResizable=True)
        self._sheet.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        words = QWidget()
        words.setFixedWidth(440)
        lines = column(self.game, self.title, self.stars, self.line, self._sheet, self.note, margin=24)
        lines.setSpacing(14)
        words.setLayout(lines)
        self._picture = QWidget(autoFillBackground=True)
        self._picture.setLayout(row(self.viewport, words))
        self.again_button = button(tr("Rematch"), self.again.emit, tr("The same seats and rules"), "large")
        self.picture_button = button(tr("Save a picture…"), self._save_picture, role="large")
        self.leave_button = button(tr("Start screen"), self.left.emit, role="large")
        # The games' usual button is at the right; a click too many lands on the harmless note.
        buttons = row(self.leave_button, self.picture_button, self.again_button, self.saved, margin=14)
        buttons.setStretch(3, 1)
        whole = column(self._picture, buttons)
        whole.setStretch(0, 1)
        self.setLayout(whole)
        self.setFocusProxy(self.viewport)
        bind_keys(self, self.viewport.camera_keys(), lambda work: work())

    def show_outcome(self, outcome: Outcome) -> None:
        for widget, text in (
            (self.game, outcome.game),
            (self.title, outcome.title),
            (self.stars, outcome.stars),
            (self.line, outcome.line),
            (self.note, outcome.note),
        ):
            widget.setText(text)
            widget.setVisible(bool(text))
        self.saved.clear()
        self._sheet.setWidget(_sheet(outcome))
        self._tower = outcome.tower
        self.viewport.display(outcome.tower, Overlay())

    def showEvent(self, event: QShowEvent) -> None:
        self.viewport.look(Orbit(pitch_deg=18).framing(self._tower, aspect=1, room=1.35))

    def _save_picture(self) -> None:
        if not (file := ask_where_to_save(self, tr("Save a picture"), "png")):
            return
        try:
            save_png(self._picture.grab().toImage(), file)
        except TurmbauError as error:
            show_error(self, error)
        else:
            self.saved.setText(tr("Saved as {name}.", name=file.name))


def _sheet(outcome: Outcome) -> QWidget:
    grid = QGridLayout()
    grid.setSpacing(10)
    grid.setContentsMargins(16, 12, 16, 12)
    grid.setColumnStretch(0, 1)
    for line, texts in enumerate(outcome.sheet):
        for place, text in enumerate(texts):
            cell = label(text, "column" if not line else "sum" if line == outcome.bold_row else "entry")
            cell.setWordWrap(not place)
            cell.setAlignment(Qt.AlignmentFlag.AlignRight if place else Qt.AlignmentFlag.AlignLeft)
            grid.addWidget(cell, line, place)
    paper, holder = QFrame(), QWidget()
    paper.setProperty("role", "paper")
    paper.setLayout(grid)
    holder.setLayout(column(paper, None))
    return holder
