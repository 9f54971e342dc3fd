"""The first screen: what to play, or to go on with."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from turmbau.base.language import tr
from turmbau.window.widgets.basics import button, centred, column, label, row


class StartScreen(QWidget):
    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.buttons = {
            name: button(text, partial(self.chosen.emit, name), role=role)
            for name, text, role in (
                ("tour", tr("New here? Play a first round with a bot"), "primary"),
                ("resume", tr("Go on with the last game"), "primary"),
                ("recover", tr("Bring the last sandbox back"), ""),
                ("dice", tr("Würfelturm\nThrow dice and stack them, for 2–6 people or bots"), "choice"),
                ("bricks", tr("TowerBrix\nBuild one tower for everyone’s secret cards, for 1–6"), "choice"),
                ("sandbox", tr("Sandbox\nBuild freely with bricks and dice, and try cards"), "choice"),
                ("guide", tr("Guide"), ""),
                ("decks", tr("Deck editor"), ""),
                ("settings", tr("Settings"), ""),
            )
        }
        credit = tr(
            "turmbau is unofficial. Würfelturm was invented by Georg Rönnau. "
            "TowerBrix was invented by Simon Thomas and is published by Kosmos."
        )
        heading, buttons = (
            (label("turmbau", "title"), label(tr("What would stand stands. What would fall falls."))),
            list(self.buttons.values()),
        )
        choices = column(*heading, *buttons[:-3], row(*buttons[-3:]), label(credit, "quiet"))
        choices.setSpacing(10)
        self.setLayout(centred(choices, 520))
