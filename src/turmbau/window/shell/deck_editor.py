"""Takes an owner's real cards as sentences, and shows mistakes as they are typed."""

from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QComboBox, QDialog, QFileDialog, QLineEdit, QMessageBox, QScrollArea, QWidget

from turmbau.base.errors import InputError, TurmbauError
from turmbau.base.language import language, tr
from turmbau.cards.decks import Card, Deck, load_deck, save_deck
from turmbau.window.shell.deck_draft import drop_draft, keep_draft, kept_draft
from turmbau.window.widgets.basics import ask_where_to_save, button, column, label, restyle, row, show_error

_DRAFT_AFTER_MS = 500


class CardRow(QWidget):
    changed = Signal()

    def __init__(self, card: Card) -> None:
        super().__init__()
        self.origin = card.origin
        self.number, self.value = QLineEdit(card.id, placeholderText=tr("Number")), QComboBox()
        self.text, self.reading = (
            QLineEdit(card.text, placeholderText=tr("The card’s sentence, in English or German")),
            label(role="quiet"),
        )
        self.number.setFixedWidth(90)
        self.value.addItems(["2", "3"])
        self.value.setCurrentText(str(card.value or 2))
        self.text.textChanged.connect(self._read)
        for edited in (self.number.textChanged, self.value.currentIndexChanged, self.text.textChanged):
            edited.connect(self.changed)
        self.setLayout(column(row(self.number, self.value, self.text), self.reading))
        self._read()

    @property
    def card(self) -> Card:
        return Card(
            self.number.text().strip(),
            " ".join(self.text.text().split()),
            int(self.value.currentText()),
            None,
            self.origin,
        )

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
        self.name, self.bricks, self.status = QLineEdit(tr("My deck")), QComboBox(), label(role="error")
        self.bricks.addItem(tr("Green: all eight bricks"), "green")
        self.bricks.addItem(tr("Pink, harder: each of the five colours"), "pink")
        self._list, content = column(), QWidget()
        content.setLayout(column(self._list, None))
        self._scroll = QScrollArea(widgetResizable=True)
        self._scroll.setWidget(content)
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
        try:
            if draft := kept_draft():
                self._show(draft)
        except TurmbauError as error:
            self.status.setText(str(error))

    @property
    def deck(self) -> Deck:
        return replace(typed := self._typed, cards=tuple(card for card in typed.cards if card.text))

    @property
    def _typed(self) -> Deck:
        """With the cards that have only their number yet."""
        cards = (each.card for each in self.rows)
        return Deck(
            self.name.text().strip(), self.bricks.currentData(), tuple(card for card in cards if card.id or card.text)
        )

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
        for old in self.rows:
            old.deleteLater()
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
        try:
            keep_draft(self._typed) if self._typed != self._saved else drop_draft()
        except TurmbauError as error:
            self.status.setText(str(error))
            return False
        return True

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
        if not self._may_discard() or not (
            name := QFileDialog.getOpenFileName(self, tr("Open a deck"), "", "*.json")[0]
        ):
            return
        try:
            deck = load_deck(Path(name))
        except TurmbauError as error:
            show_error(self, error)
            return
        self._show(deck)
        self._note_nothing_unsaved()

    def _save(self) -> None:
        try:
            if file := ask_where_to_save(self, tr("Save the deck"), "json"):
                save_deck(self.deck, file)
                self._note_nothing_unsaved()
            self.status.clear()
        except TurmbauError as error:
            self.status.setText(str(error))
