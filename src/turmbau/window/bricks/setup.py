"""Who plays TowerBrix, in which mode, and with which deck."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QComboBox

from turmbau.base.errors import TurmbauError
from turmbau.base.language import tr
from turmbau.cards.challenges import challenges
from turmbau.cards.decks import Deck, built_in_decks, load_deck
from turmbau.play.bricks import BrickSetup, Progress, load_progress
from turmbau.play.core import MOST_SEATS, Seat
from turmbau.presentation.options import BOT_LEVELS, BRICK_RULES, DECKS, MODES, translated
from turmbau.window.widgets.basics import button, choice_box, choose, label, row
from turmbau.window.widgets.dialogs import ask_what_to_open, showing_errors
from turmbau.window.widgets.setup_screen import SeatRow, SetupScreen


def _best_score(mode_and_deck: str, score: int) -> str:
    mode, _, deck = mode_and_deck.partition(" ")
    deck = tr(deck.capitalize()) if deck in DECKS else deck
    name = tr("solo") if mode == "solo" else tr("base game")
    return tr("{name}: {score} points", name=f"{name} ({deck})", score=score)


def _record_line(progress: Progress) -> str:
    best = [_best_score(key, score) for key, score in progress.best_scores.items()]
    if progress.fewest_intro_attempts:
        best.append(tr("intro: {count} attempts", count=progress.fewest_intro_attempts))
    if progress.mastered:
        best.append(tr("challenges mastered: {count} of {all}", count=len(progress.mastered), all=len(challenges())))
    return tr("Your best · {best}", best=" · ".join(best)) if best else ""


class BrickSetupScreen(SetupScreen):
    def __init__(self) -> None:
        super().__init__(1, [SeatRow() for _ in range(MOST_SEATS)])
        self._decks = built_in_decks()
        self.mode, self.deck, self.bot_level = (choice_box(translated(each)) for each in (MODES, DECKS, BOT_LEVELS))
        self.challenge = QComboBox(maxVisibleItems=len(challenges()))
        self.challenge.addItems([""] * len(challenges()))
        self.about, self.record = label(role="quiet"), label(role="quiet")
        self.automatic = QCheckBox(tr("Thumbs go up and down by themselves"))
        self.filtered = QCheckBox(tr("The dealer passes over hands that the solver cannot build"))
        self._deck_row = row(self.deck, button(tr("Your own…"), self._open_deck), growing=0)
        self._lay_out(
            "TowerBrix",
            BRICK_RULES,
            [
                (tr("Mode"), self.mode),
                (tr("Challenge"), self.challenge),
                ("", self.about),
                (tr("Deck"), self._deck_row),
            ],
            [(tr("Bots"), self.bot_level), ("", self.automatic), ("", self.filtered)],
            self.record,
        )
        for box in (self.mode, self.challenge):
            box.currentIndexChanged.connect(self._show_rows)
        self.show_setup(BrickSetup())

    def showEvent(self, event: QShowEvent) -> None:
        try:
            self.record.setText(_record_line(progress := load_progress()))
        except TurmbauError as error:
            progress = Progress()
            self.record.setText(tr("Your records cannot be shown: {error}", error=error))
        for index, each in enumerate(challenges()):
            tick = tr("  ✓ at {number}", number=value) if (value := progress.mastered.get(each.number)) else ""
            self.challenge.setItemText(index, f"{each.number}. {tr(each.name)}{tick}")

    @property
    def _seats(self) -> list[Seat]:
        return super()._seats[: 1 if self.mode.currentData() == "solo" else None]

    def _show_rows(self) -> None:
        super()._show_rows()
        mode, form = self.mode.currentData(), self._form
        for widget in (self.challenge, self.about):
            form.setRowVisible(widget, mode == "challenge")
        self.about.setText(tr(challenges()[self.challenge.currentIndex()].text))
        form.setRowVisible(self._deck_row, mode != "intro")
        form.setRowVisible(self.count, mode != "solo")
        form.setRowVisible(self.bot_level, {seat.bot for seat in self._seats} == {True, False})

    def _open_deck(self) -> None:
        if file := ask_what_to_open(self, tr("Open a deck")):
            with showing_errors(self):
                self._choose_deck(load_deck(file))

    def _choose_deck(self, deck: Deck) -> None:
        if deck not in self._decks:
            self._decks.append(deck)
            self.deck.addItem(deck.name)
        self.deck.setCurrentIndex(self._decks.index(deck))

    def show_setup(self, setup: BrickSetup) -> None:
        self._seed = setup.seed
        choose(self.mode, setup.mode)
        choose(self.bot_level, setup.bot_level)
        self.challenge.setCurrentIndex((setup.challenge or 1) - 1)
        self._choose_deck(setup.deck)
        self.automatic.setChecked(setup.automatic_thumbs)
        self.filtered.setChecked(setup.filtered)
        self._show_seats(setup.team)

    def take_setup(self) -> BrickSetup:
        mode, deck = self.mode.currentData(), self._decks[self.deck.currentIndex()]
        return BrickSetup(
            team=self._seats,
            mode=mode,
            deck=self._decks[0] if mode == "intro" and deck.bricks != "green" else deck,
            challenge=self.challenge.currentIndex() + 1 if mode == "challenge" else None,
            filtered=self.filtered.isChecked(),
            automatic_thumbs=self.automatic.isChecked(),
            seed=self._take_seed(),
            bot_level=self.bot_level.currentData(),
        )
