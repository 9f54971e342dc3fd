"""The pinned cards, each with its live verdict."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import product

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QMenu, QWidget

from turmbau.base.errors import InputError
from turmbau.base.language import language, tr
from turmbau.base.message import for_players
from turmbau.cards.decks import MOST_CARDS, Card, built_in_decks, card, reading
from turmbau.cards.meaning import Verdict
from turmbau.window.widgets.basics import button, column, discard, label, row
from turmbau.window.widgets.keys import Work
from turmbau.window.widgets.verdict_frame import VerdictFrame


class PinnedCard(VerdictFrame):
    def __init__(self, card: Card, unpin: Callable[[Card], None], on_hover: Work) -> None:
        super().__init__("card", on_hover)
        self.card, self.title, self.why = card, label(card.label), label(role="quiet")
        self.unpin_button = button("✕", partial(unpin, card), tr("Unpin this card"), "flat")
        read_as = reading(card, language())
        notes = [label(tr("Read as: {text}", text=read_as), "quiet")] if read_as and read_as != card.text else []
        self.setLayout(row(column(self.title, *notes, self.why, None), self.unpin_button, margin=8, growing=0))

    def show_verdict(self, verdict: Verdict) -> None:
        self.title.setText(self._mark(verdict, self.card.label))
        self.why.setText(for_players(verdict.reason))


class CardPanel(QWidget):
    changed = Signal(object)
    """With the cards that are to be pinned now."""

    def __init__(self, solve: Work, show_plan: Work, on_hover: Work) -> None:
        super().__init__()
        self.views: list[PinnedCard] = []
        self._on_hover, self.menu = on_hover, QMenu(self)
        for deck, value in product(built_in_decks(), (2, 3)):
            pile = self.menu.addMenu(tr("{deck}, value {value}", deck=tr(deck.name.capitalize()), value=value))
            for known in (known for known in deck.cards if known.value == value):
                pile.addAction(known.label, partial(self.pin, known))
        self.entry, self.refusal = QLineEdit(placeholderText=tr("An id or a sentence")), label(role="error")
        self.entry.returnPressed.connect(self._pin_typed)
        self.entry.textEdited.connect(self.refusal.hide)
        self.refusal.hide()
        choose = button(tr("Choose "), lambda: None)
        choose.setMenu(self.menu)
        self._list = column()
        self.solve_button = button(tr("Solve these cards"), solve)
        self.plan_button = button(tr("Building plan"), show_plan, role="primary")
        top = column(label(tr("Cards"), "heading"), row(self.entry, choose), self.refusal)
        self.setLayout(column(top, self.plan_button, self._list, self.solve_button, None))

    @property
    def cards(self) -> list[Card]:
        return [view.card for view in self.views]

    def _pin_typed(self) -> None:
        try:
            if self.entry.text().strip():
                self.pin(card(self.entry.text()))
                self.entry.clear()
        except InputError as error:
            self._refuse(str(error))

    def _refuse(self, reason: str) -> None:
        self.refusal.setText(reason)
        self.refusal.show()

    def pin(self, card: Card) -> None:
        if len(cards := tuple(dict.fromkeys((*self.cards, card)))) > MOST_CARDS:
            self._refuse(tr("{count} cards are more than the limit of {most}", count=len(cards), most=MOST_CARDS))
        else:
            self.changed.emit(cards)

    def _unpin(self, card: Card) -> None:
        self.changed.emit(tuple(other for other in self.cards if other != card))

    def show_cards(self, cards: Sequence[Card], verdicts: Sequence[Verdict]) -> None:
        if list(cards) != self.cards:
            old = {view.card: view for view in self.views}
            self.views = [old.get(card) or PinnedCard(card, self._unpin, self._on_hover) for card in cards]
            discard(view for card, view in old.items() if card not in cards)
            for view in self.views:
                self._list.addWidget(view)  # one that is there already moves to the end
        self.solve_button.setVisible(bool(cards))
        for view, verdict in zip(self.views, verdicts, strict=True):
            view.show_verdict(verdict)
