"""The pinned cards, each with its live verdict."""

from collections.abc import Sequence
from functools import partial
from itertools import product

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QMenu, QWidget

from turmbau.base.errors import InputError
from turmbau.base.language import language, tr
from turmbau.cards.decks import MOST_CARDS, Card, built_in_decks, card, reading
from turmbau.cards.meaning import Verdict
from turmbau.window.sandbox.pinned_card import PinnedCard
from turmbau.window.widgets.basics import button, column, label, row
from turmbau.window.widgets.verdict_frame import verdict_under_pointer


class CardPanel(QWidget):
    changed = Signal()
    solve_asked = Signal()
    plan_asked = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.cards: list[Card] = []
        self.views: list[PinnedCard] = []
        self.menu = QMenu(self)
        for deck, value in product(built_in_decks(), (2, 3)):
            pile = self.menu.addMenu(tr("{deck}, value {value}", deck=tr(deck.name.capitalize()), value=value))
            for known in (known for known in deck.cards if known.value == value):
                pile.addAction(known.label, partial(self.pin, known))
        self.entry = QLineEdit(placeholderText=tr("An id or a sentence"))
        self.entry.returnPressed.connect(self._pin_typed)
        self.refusal = label(role="error")
        self.refusal.hide()
        self.entry.textEdited.connect(self.refusal.hide)
        self.pin_button = button(tr("Choose "), lambda: None)
        self.pin_button.setMenu(self.menu)
        self._list = column()
        self.solve_button = button(tr("Solve these cards"), self.solve_asked.emit)
        self.plan_button = button(tr("Building plan"), self.plan_asked.emit, role="primary")
        self.plan_button.hide()
        self.setLayout(
            column(
                label(tr("Cards"), "heading"),
                row(self.entry, self.pin_button),
                self.refusal,
                self.plan_button,
                self._list,
                self.solve_button,
                None,
            )
        )

    @property
    def hovered_verdict(self) -> Verdict | None:
        return verdict_under_pointer(self.views)

    def _pin_typed(self) -> None:
        if not self.entry.text().strip():
            return
        try:
            self.pin(card(self.entry.text()))
        except InputError as error:
            self._refuse(str(error))
        else:
            self.entry.clear()

    def _refuse(self, reason: str) -> None:
        self.refusal.setText(reason)
        self.refusal.show()

    def pin(self, card: Card) -> None:
        if card in self.cards:
            return
        if len(self.cards) == MOST_CARDS:
            self._refuse(tr("{count} cards are more than the limit of {most}", count=MOST_CARDS + 1, most=MOST_CARDS))
        else:
            self._add(card)
            self.changed.emit()

    def show_cards(self, cards: Sequence[Card]) -> None:
        """In place of those that are pinned. The caller renews the verdicts."""
        for view in list(self.views):
            self._remove(view)
        for each in cards:
            self._add(each)

    def _add(self, card: Card) -> None:
        read_as = reading(card, language())
        view = PinnedCard(card.label, None if read_as == card.text else read_as)
        view.hovered.connect(self.changed)
        view.dismissed.connect(lambda: self._unpin(view))
        self.cards.append(card)
        self.views.append(view)
        self._list.addWidget(view)

    def _remove(self, view: PinnedCard) -> None:
        del self.cards[self.views.index(view)]
        self.views.remove(view)
        view.hovered.disconnect()
        view.hide()
        view.deleteLater()

    def _unpin(self, view: PinnedCard) -> None:
        self._remove(view)
        self.changed.emit()

    def show_verdicts(self, verdicts: Sequence[Verdict]) -> None:
        self.solve_button.setVisible(bool(self.views))
        for view, verdict in zip(self.views, verdicts, strict=True):
            view.show_verdict(verdict)
