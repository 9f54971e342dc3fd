"""TowerBrix's setup. Beyond what a lobby has, it shows the player's records and opens their own decks."""

from msgspec.structs import replace
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox

from turmbau.base.errors import TurmbauError
from turmbau.base.language import tr
from turmbau.cards.challenges import challenges
from turmbau.cards.decks import load_deck
from turmbau.play.bricks import BrickSetup, Progress, load_progress
from turmbau.play.core import MOST_SEATS
from turmbau.presentation.choices import DECKS
from turmbau.presentation.parts import Field
from turmbau.window.widgets.basics import label, labelled, panel
from turmbau.window.widgets.dialogs import ask_what_to_open, showing_errors
from turmbau.window.widgets.setup_screen import SeatRow, SetupScreen

_FROM_A_FILE = "file"


def _best_score(mode_and_deck: str, score: int) -> str:
    mode, _, deck = mode_and_deck.partition(" ")
    deck = tr(deck.capitalize()) if deck in DECKS else deck
    name = tr("solo") if mode == "solo" else tr("base game")
    title = f"{name} ({deck})"
    return tr("{name}: {score} points", name=title, score=score)


def _record_line(progress: Progress) -> str:
    best = [_best_score(key, score) for key, score in progress.best_scores.items()]
    if progress.fewest_intro_attempts:
        best.append(tr("intro: {count} attempts", count=progress.fewest_intro_attempts))
    if progress.mastered:
        best.append(tr("challenges mastered: {count} of {all}", count=len(progress.mastered), all=len(challenges())))
    return tr("Your best · {best}", best=" · ".join(best)) if best else ""


class BrickSetupScreen(SetupScreen):
    def __init__(self) -> None:
        self._progress, self.record = Progress(), label(role="quiet")
        self.filtered = QCheckBox(tr("The dealer passes over hands that the solver cannot build"))
        rows = [SeatRow(seat) for seat in range(MOST_SEATS)]
        super().__init__(1, rows, panel(labelled(label(), self.filtered)), self.record)
        self.filtered.clicked.connect(self._filter)
        self.show_setup(BrickSetup())

    def showEvent(self, event: QShowEvent) -> None:
        try:
            self._progress = load_progress()
            self.record.setText(_record_line(self._progress))
        except TurmbauError as error:
            self.record.setText(tr("Your records cannot be shown: {error}", error=error))
        self._show()

    def _show(self) -> None:
        super()._show()
        self.filtered.setChecked(self._choices.filtered)

    def _filter(self, on: bool) -> None:
        self._choices = replace(self._choices, filtered=on)

    def _fields(self) -> list[Field]:
        return [replace(field, options=self._options(field)) for field in super()._fields()]

    def _options(self, field: Field) -> tuple[tuple[str, str], ...]:
        if field.name == "challenge":
            ticks = {str(each): tr("  ✓ at {number}", number=value) for each, value in self._progress.mastered.items()}
            return tuple((each, text + ticks.get(each, "")) for each, text in field.options)
        return (*field.options, (_FROM_A_FILE, tr("Your own…"))) if field.name == "deck" else field.options

    def _choose(self, name: str, value: str) -> None:
        if value != _FROM_A_FILE:
            super()._choose(name, value)
        elif file := ask_what_to_open(self, tr("Open a deck")):
            with showing_errors(self):
                self._choices = replace(self._choices, deck="own", own_deck=load_deck(file))
                self._show()
