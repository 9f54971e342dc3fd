"""The first screen: what to play."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from turmbau.window.widgets import button, centred, column, label

CREDIT = (
    "turmbau is unofficial. Würfelturm was invented by Georg Rönnau. "
    "TowerBrix was invented by Simon Thomas and is published by Kosmos."
)


class StartScreen(QWidget):
    dice_chosen = Signal()
    bricks_chosen = Signal()
    resume_chosen = Signal()
    sandbox_chosen = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.resume_button = button("Back to the game", self.resume_chosen.emit, role="primary")
        self.resume_button.hide()
        self.dice_button = button(
            "Würfelturm\nThrow dice and stack them, for 2–6 people or bots", self.dice_chosen.emit, role="choice"
        )
        self.bricks_button = button(
            "TowerBrix\nBuild one tower for everyone’s secret cards, for 1–6", self.bricks_chosen.emit, role="choice"
        )
        self.sandbox_button = button(
            "Sandbox\nBuild freely with bricks and dice, and try cards", self.sandbox_chosen.emit, role="choice"
        )
        heading = (label("turmbau", "title"), label("What would stand stands. What would fall falls."))
        choices = column(
            *heading,
            self.resume_button,
            self.dice_button,
            self.bricks_button,
            self.sandbox_button,
            label(CREDIT, "quiet"),
        )
        choices.setSpacing(14)
        self.setLayout(centred(choices, 460))
