"""Takes an owner's real cards as sentences, and shows mistakes as they are typed."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import pairwise

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog, QLineEdit, QMessageBox, QWidget

from turmbau.base.errors import InputError, TurmbauError
from turmbau.base.language import language, tr
from turmbau.cards.decks import Card, Deck, load_deck, save_deck
from turmbau.presentation.options import DECKS
from turmbau.window.shell.deck_draft import drop_draft, keep_draft, kept_draft
from turmbau.window.widgets.basics import (
    button,
    choice_box,
    column,
    discard,
    label,
    restyle,
    row,
    scrolling,
)
from turmbau.window.widgets.dialogs import (
    ask_what_to_open,
    ask_where_to_save,
    showing_errors,
)

_DRAFT_AFTER_MS = 500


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


class DeckEditor(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Deck editor"))
        self.resize(860, 560)
        self.rows: list[CardRow] = []
        self.name, self.status, self._list = QLineEdit(tr("My deck")), label(role="error"), column()
        self.bricks = choice_box({name: tr(text) for name, text in DECKS.items()})
        self._scroll = scrolling(column(self._list, None))
        self.save_button = button(tr("Save"), self._save, role="primary")
        about = label(
            tr("Type each card with its printed number and value. To drop a card, empty its sentence."), "quiet"
        )
        later = button(tr("Go on later"), self._put_off, tr("Keeps all that you have typed, mistakes too"))
        buttons = row(button(tr("Open…"), self._open), None, later, button(tr("Close"), self.reject), self.save_button)
        self.setLayout(column(row(self.name, self.bricks), about, self._scroll, self.status, buttons, margin=14))
        self._drafting = QTimer(self, singleShot=True, interval=_DRAFT_AFTER_MS)
        self._drafting.timeout.connect(self._keep_draft)
        self.name.textChanged.connect(self._note_change)
        self.bricks.currentIndexChanged.connect(self._note_change)
        self._add(Card("", ""))
        self._saved = self._typed
        with self._errors_in_status():
            if draft := kept_draft():
                self._show(draft)

    @contextmanager
    def _errors_in_status(self) -> Iterator[None]:
        try:
            yield
        except TurmbauError as error:
            self.status.setText(str(error))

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
        self.bricks.setCurrentIndex(self.bricks.findData(deck.bricks))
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
        with self._errors_in_status():
            keep_draft(self._typed) if self._typed != self._saved else drop_draft()
            return True
        return False

    def _note_nothing_unsaved(self) -> None:
        self._saved = self._typed
        drop_draft()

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
        self.status.clear()
        if file := ask_where_to_save(self, tr("Save the deck"), "json"):
            with self._errors_in_status():
                save_deck(replace(self._typed, cards=tuple(card for card in self._typed.cards if card.text)), file)
                self._note_nothing_unsaved()
