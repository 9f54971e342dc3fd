"""Who plays TowerBrix, in which mode, and with which deck."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QFileDialog, QFormLayout, QSpinBox, QWidget

from turmbau.base.errors import TurmbauError
from turmbau.base.language import tr
from turmbau.cards.challenges import challenges
from turmbau.cards.decks import Deck, built_in_decks, load_deck
from turmbau.play.bricks import BrickSetup, Progress, load_progress
from turmbau.play.core import MOST_SEATS, Seat
from turmbau.presentation.options import BOT_LEVELS, BRICK_RULES, DECKS, MODES
from turmbau.window.widgets.basics import button, centred, column, label, row, show_error
from turmbau.window.widgets.seat_rows import SeatRow, number_unnamed


def _best_score(mode_and_deck: str, score: int) -> str:
    mode, _, deck = mode_and_deck.partition(" ")
    deck = tr(deck.capitalize()) if deck in ("green", "pink") else deck
    name = tr("solo") if mode == "solo" else tr("base game")
    return tr("{name}: {score} points", name=f"{name} ({deck})", score=score)


class BrickSetupScreen(QWidget):
    started = Signal()
    invited = Signal()
    left = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._seed: int | None = None
        self._decks = built_in_decks()
        self.mode, self.challenge, self.deck = QComboBox(), QComboBox(), QComboBox()
        for name, text in MODES.items():
            self.mode.addItem(tr(text), name)
        self.challenge.addItems([""] * len(challenges()))
        self.challenge.setMaxVisibleItems(len(challenges()))
        self.deck.addItems([tr(text) for text in DECKS.values()])
        self.about, self.record = label(role="quiet"), label(role="quiet")
        self.count = QSpinBox(minimum=1, maximum=MOST_SEATS)
        self.rows = [SeatRow() for _ in range(MOST_SEATS)]
        self.bot_level = QComboBox()
        for level, text in BOT_LEVELS.items():
            self.bot_level.addItem(tr(text), level)
        self.automatic = QCheckBox(tr("Thumbs go up and down by themselves"))
        self.filtered = QCheckBox(tr("The dealer passes over hands that the solver cannot build"))
        self.invite_button = button(tr("Invite…"), self.invited.emit, tr("Others join from their phones"), "large")
        self.start_button = button(tr("Start the game"), self.started.emit, role="primary")

        self._form = form = QFormLayout()
        self._deck_row = row(self.deck, button(tr("Your own…"), self._open_deck))
        self._deck_row.setStretch(0, 1)
        form.addRow(tr("Mode"), self.mode)
        form.addRow(tr("Challenge"), self.challenge)
        form.addRow("", self.about)
        form.addRow(tr("Deck"), self._deck_row)
        form.addRow(tr("Seats"), self.count)
        for number, seat_row in enumerate(self.rows, 1):
            form.addRow(tr("Seat {number}", number=number), seat_row)
            seat_row.kind.activated.connect(self._show_rows)
        form.addRow(tr("Bots"), self.bot_level)
        form.addRow("", self.automatic)
        form.addRow("", self.filtered)
        buttons = row(button(tr("Back"), self.left.emit), None, self.invite_button, self.start_button)
        self.setLayout(
            centred(column(label("TowerBrix", "title"), label(tr(BRICK_RULES)), form, self.record, buttons), 640)
        )
        for changed in (self.mode.currentIndexChanged, self.challenge.currentIndexChanged, self.count.valueChanged):
            changed.connect(self._show_rows)
        self.show_setup(BrickSetup())

    def showEvent(self, event: QShowEvent) -> None:
        try:
            progress = load_progress()
        except TurmbauError as error:
            progress = Progress()
            self.record.setText(tr("Your records cannot be shown: {error}", error=error))
        else:
            best = [_best_score(key, score) for key, score in progress.best_scores.items()]
            if progress.fewest_intro_attempts:
                best.append(tr("intro: {count} attempts", count=progress.fewest_intro_attempts))
            if mastered_count := len(progress.mastered):
                best.append(tr("challenges mastered: {count} of {all}", count=mastered_count, all=len(challenges())))
            self.record.setText(tr("Your best · {best}", best=" · ".join(best)) if best else "")
        for index, each in enumerate(challenges()):
            mastered = (
                tr("  ✓ at {number}", number=progress.mastered[each.number]) if each.number in progress.mastered else ""
            )
            self.challenge.setItemText(index, f"{each.number}. {tr(each.name)}{mastered}")

    def _show_rows(self) -> None:
        mode, form = self.mode.currentData(), self._form
        for widget in (self.challenge, self.about):
            form.setRowVisible(widget, mode == "challenge")
        self.about.setText(tr(challenges()[self.challenge.currentIndex()].text))
        form.setRowVisible(self._deck_row, mode != "intro")
        form.setRowVisible(self.count, mode != "solo")
        for index, seat_row in enumerate(self.rows):
            form.setRowVisible(seat_row, index < self._seats)
        kinds = {seat_row.seat[1] for seat_row in self.rows[: self._seats]}
        form.setRowVisible(self.bot_level, len(kinds) == 2)
        number_unnamed(self.rows)

    @property
    def _seats(self) -> int:
        return 1 if self.mode.currentData() == "solo" else self.count.value()

    def _open_deck(self) -> None:
        name, _ = QFileDialog.getOpenFileName(self, tr("Open a deck"), "", "*.json")
        try:
            if name:
                self._choose_deck(load_deck(name))
        except TurmbauError as error:
            show_error(self, error)

    def _choose_deck(self, deck: Deck) -> None:
        if deck not in self._decks:
            self._decks.append(deck)
            self.deck.addItem(deck.name)
        self.deck.setCurrentIndex(self._decks.index(deck))

    def show_setup(self, setup: BrickSetup) -> None:
        self._seed = setup.seed
        self.mode.setCurrentIndex(self.mode.findData(setup.mode))
        self.challenge.setCurrentIndex((setup.challenge or 1) - 1)
        self._choose_deck(setup.deck)
        self.count.setValue(len(setup.team))
        for seat_row, mate in zip(self.rows, setup.team, strict=False):
            seat_row.show_seat(mate.name, mate.bot)
        self.bot_level.setCurrentIndex(self.bot_level.findData(setup.bot_level))
        self.automatic.setChecked(setup.automatic_thumbs)
        self.filtered.setChecked(setup.filtered)
        self._show_rows()

    def take_setup(self) -> BrickSetup:
        """A seed is used once, so that the next game is a new one."""
        mode, seed, self._seed = self.mode.currentData(), self._seed, None
        deck = self._decks[self.deck.currentIndex()]
        return BrickSetup(
            team=[Seat(*seat_row.seat) for seat_row in self.rows[: self._seats]],
            mode=mode,
            deck=self._decks[0] if mode == "intro" and deck.bricks != "green" else deck,
            challenge=self.challenge.currentIndex() + 1 if mode == "challenge" else None,
            filtered=self.filtered.isChecked(),
            automatic_thumbs=self.automatic.isChecked(),
            seed=seed,
            bot_level=self.bot_level.currentData(),
        )
