"""The end of a game: its tower, the score sheet or the standings, and what to do next."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QGridLayout, QWidget

from turmbau.base.language import tr
from turmbau.presentation.outcome import Outcome
from turmbau.render.orbit import Orbit
from turmbau.render.renderer import Overlay
from turmbau.scene.model import BARE_TABLE
from turmbau.window.widgets.basics import button, column, label, panel, row, scrolling, show_text
from turmbau.window.widgets.dialogs import ask_where_to_save, save_png, showing_errors
from turmbau.window.widgets.keys import Work, bind_keys
from turmbau.window.widgets.viewport import Viewport

_ROLES = {"game": "heading", "title": "result", "stars": "stars", "line": "lead", "note": "quiet"}
"""Of an outcome's texts."""


class ResultScreen(QWidget):
    """No button is the usual one, so Space cannot wipe it."""

    def __init__(self, play_again: Work, leave: Work) -> None:
        super().__init__()
        self._tower, self.viewport, self._saved = BARE_TABLE, Viewport(), label(role="quiet")
        self._texts, self._sheet = {name: label(role=role) for name, role in _ROLES.items()}, scrolling(column())
        *above, note = self._texts.values()
        words = panel(column(*above, self._sheet, note, margin=24, spacing=14), width=440)
        self._picture = panel(row(self.viewport, words))
        self._picture.setAutoFillBackground(True)
        self.again_button = button(tr("Rematch"), play_again, tr("The same seats and rules"), "large")
        picture_button = button(tr("Save a picture…"), self._save_picture, role="large")
        leave_button = button(tr("Start screen"), leave, role="large")
        # The games' usual button is at the right; a click too many lands on the harmless note.
        buttons = row(leave_button, picture_button, self.again_button, self._saved, margin=14, growing=3)
        self.setLayout(column(self._picture, buttons, growing=0))
        self.setFocusProxy(self.viewport)
        bind_keys(self, self.viewport.camera_keys(), lambda work: work())

    def show_outcome(self, outcome: Outcome) -> None:
        for name, widget in self._texts.items():
            show_text(widget, getattr(outcome, name))
        self._saved.clear()
        self._sheet.setWidget(_sheet(outcome))
        self._tower = outcome.tower
        self.viewport.display(outcome.tower, Overlay())

    def showEvent(self, event: QShowEvent) -> None:
        self.viewport.look(Orbit(pitch_deg=18).framing(self._tower, aspect=1, room=1.35))

    def _save_picture(self) -> None:
        if file := ask_where_to_save(self, tr("Save a picture"), "png"):
            with showing_errors(self):
                save_png(self._picture.grab().toImage(), file)
                self._saved.setText(tr("Saved as {name}.", name=file.name))


def _sheet(outcome: Outcome) -> QWidget:
    grid = QGridLayout()
    grid.setSpacing(10)
    grid.setContentsMargins(16, 12, 16, 12)
    grid.setColumnStretch(0, 1)
    for line, texts in enumerate(outcome.sheet):
        role = "column" if not line else "sum" if line == outcome.bold_row else "entry"
        for place, text in enumerate(texts):
            cell = label(text, role, wraps=not place)
            cell.setAlignment(Qt.AlignmentFlag.AlignRight if place else Qt.AlignmentFlag.AlignLeft)
            grid.addWidget(cell, line, place)
    return panel(column(panel(grid, "paper"), None))
