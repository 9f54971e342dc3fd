"""Takes an owner's real cards as sentences, and shows mistakes as they are typed."""

from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from typing import Literal

import msgspec
from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QMessageBox, QWidget

from turmbau.base.errors import InputError
from turmbau.base.language import language, tr
from turmbau.base.records import load_record, save_record
from turmbau.base.settings import user_file
from turmbau.cards.decks import FORMAT, VERSION, Card, Deck, Origin, load_deck, save_deck
from turmbau.presentation.choices import DECKS, translated
from turmbau.window.widgets.basics import (
    button,
    choice_box,
    choose,
    column,
    discard,
    label,
    resize_on_screen,
    restyle,
    row,
    scrolling,
)
from turmbau.window.widgets.dialogs import Dialog, Refusal, ask_what_to_open, ask_where_to_save, showing_errors

_DRAFT_FILE = "deck-draft.json"
_DRAFT_AFTER_MS = 500


class _Entry(msgspec.Struct):
    id: str = ""
    text: str = ""
    value: int | None = None
    origin: Origin | None = None


class _Draft(msgspec.Struct):
    """The unsaved cards, in the user's folder. It is a deck file whose cards need not be right yet."""

    name: str = ""
    bricks: Literal["green", "pink"] = "green"
    cards: tuple[_Entry, ...] = ()


def _plain(text: str) -> str:
    """With a control character, the draft would not open again."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def _write_draft(deck: Deck) -> None:
    cards = tuple(_Entry(_plain(each.id), _plain(each.text), each.value, each.origin) for each in deck.cards)
    draft = _Draft(_plain(deck.name), "pink" if deck.bricks == "pink" else "green", cards)
    save_record(user_file(_DRAFT_FILE), draft, FORMAT, VERSION)


def kept_draft() -> Deck | None:
    if not (file := user_file(_DRAFT_FILE)).exists():
        return None
    return msgspec.convert(load_record(file, _Draft, FORMAT, VERSION), Deck, from_attributes=True)


class CardRow(QWidget):
    changed = Signal()

    def __init__(self, card: Card) -> None:
        super().__init__()
        self.origin, self.reading = card.origin, label(role="quiet")
        self.number = QLineEdit(card.id, placeholderText=tr("Number"))
        self.number.setFixedWidth(90)
        self.value = choice_box({"2": "2", "3": "3"}, str(card.value))
        self.text = QLineEdit(card.text, placeholderText=tr("The card’s sentence, in English or German"))
        self.text.textChanged.connect(self._read)
        for edited in (self.number.textChanged, self.value.currentIndexChanged, self.text.textChanged):
            edited.connect(self.changed)
        self.setLayout(column(row(self.number, self.value, self.text), self.reading))
        self._read()

    @property
    def card(self) -> Card:
        sentence = " ".join(self.text.text().split())
        return Card(self.number.text().strip(), sentence, int(self.value.currentText()), origin=self.origin)

    def _read(self) -> None:
        try:
            self.reading.setText(f"✓ {self.card.sentence(language())}" if self.card.text else "")
            restyle(self.reading, "role", "quiet")
        except InputError as error:
            self.reading.setText(f"✗ {error}")
            restyle(self.reading, "role", "error")


class DeckEditor(Dialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, tr("Deck editor"))
        resize_on_screen(self, 860, 560)
        self.rows: list[CardRow] = []
        self.name, self.status, self._list = QLineEdit(tr("My deck")), Refusal(), column()
        self.bricks = choice_box(translated(DECKS))
        self._scroll = scrolling(column(self._list, None))
        self.save_button = button(tr("Save"), self._save, role="primary")
        about = tr("Type each card with its printed number and value. To drop a card, empty its sentence.")
        later = button(tr("Go on later"), self._put_off, tr("Keeps all that you have typed, mistakes too"))
        buttons = row(button(tr("Open…"), self._open), None, later, button(tr("Close"), self.reject), self.save_button)
        parts = (row(self.name, self.bricks), label(about, "quiet"), self._scroll, self.status, buttons)
        self.setLayout(column(*parts, margin=14))
        self._drafting = QTimer(self, singleShot=True, interval=_DRAFT_AFTER_MS)
        self._drafting.timeout.connect(self._keep_draft)
        self.name.textChanged.connect(self._note_change)
        self.bricks.currentIndexChanged.connect(self._note_change)
        self._add(Card("", ""))
        self._saved = self._typed
        with self.status.catching():
            if draft := kept_draft():
                self._show(draft)

    @property
    def _typed(self) -> Deck:
        """With the cards that have only their number yet."""
        cards = tuple(card for each in self.rows if (card := each.card).id or card.text)
        return Deck(self.name.text().strip(), self.bricks.currentData(), cards)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter in a field goes on to the next. It would otherwise press a button."""
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
            return
        fields = [self.name, *(field for each in self.rows for field in (each.number, each.text))]
        if following := next((second for first, second in pairwise(fields) if first.hasFocus()), None):
            following.setFocus()
            self._scroll.ensureWidgetVisible(following)

    def _show(self, deck: Deck) -> None:
        discard(self.rows)
        self.rows = []
        self.name.setText(deck.name)
        choose(self.bricks, deck.bricks)
        for card in (*deck.cards, Card("", "")):
            self._add(card)

    def _add(self, card: Card) -> None:
        self.rows.append(CardRow(card))
        self._list.addWidget(self.rows[-1])
        self.rows[-1].changed.connect(self._note_change)
        self.rows[-1].text.textEdited.connect(self._keep_a_row_free)

    def _keep_a_row_free(self) -> None:
        if self.rows[-1].card.text:
            self._add(Card("", ""))

    def _note_change(self) -> None:
        self._drafting.start()

    def _keep_draft(self) -> bool:
        with self.status.catching():
            _write_draft(self._typed) if self._typed != self._saved else self._note_nothing_unsaved()
            return True
        return False

    def _note_nothing_unsaved(self) -> None:
        self._saved = self._typed
        with suppress(OSError):  # at worst the draft is offered once more
            user_file(_DRAFT_FILE).unlink()

    def _put_off(self) -> None:
        if self._keep_draft():
            self.accept()

    def _may_discard(self) -> bool:
        if self._typed == self._saved:
            return True
        choices, question = QMessageBox.StandardButton, tr("Discard the changes to this deck?")
        return QMessageBox.question(self, "turmbau", question, choices.Yes | choices.No, choices.No) == choices.Yes

    def reject(self) -> None:
        if self._may_discard():
            self._note_nothing_unsaved()
            super().reject()

    def _open(self) -> None:
        if self._may_discard() and (file := ask_what_to_open(self, tr("Open a deck"))):
            with showing_errors(self):
                self._show(load_deck(file))
                self._note_nothing_unsaved()

    def _save(self) -> None:
        self.status.hide()
        if file := ask_where_to_save(self, tr("Save the deck"), "json"):
            with self.status.catching():
                save_deck(replace(self._typed, cards=tuple(card for card in self._typed.cards if card.text)), file)
                self._note_nothing_unsaved()
