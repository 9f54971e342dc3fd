"""The first screen: what to play, or to go on with."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from turmbau.window.widgets import button, centred, column, label, row


class StartScreen(QWidget):
    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.buttons = {
            name: button(text, partial(self.chosen.emit, name), role=role)
            for name, text, role in (
                ("tour", "New here? Play a first round with a bot", "primary"),
                ("resume", "Go on with the last game", "primary"),
                ("recover", "Bring the last sandbox back", ""),
                ("dice", "Würfelturm\nThrow dice and stack them, for 2–6 people or bots", "choice"),
                ("bricks", "TowerBrix\nBuild one tower for everyone’s secret cards, for 1–6", "choice"),
                ("sandbox", "Sandbox\nBuild freely with bricks and dice, and try cards", "choice"),
                ("guide", "Guide", ""),
                ("decks", "Deck editor", ""),
                ("settings", "Settings", ""),
            )
        }
        credit = (
            "turmbau is unofficial. Würfelturm was invented by Georg Rönnau. "
            "TowerBrix was invented by Simon Thomas and is published by Kosmos."
        )
        heading, buttons = (
            (label("turmbau", "title"), label("What would stand stands. What would fall falls.")),
            list(self.buttons.values()),
        )
        choices = column(*heading, *buttons[:-3], row(*buttons[-3:]), label(credit, "quiet"))
        choices.setSpacing(10)
        self.setLayout(centred(choices, 520))
