"""The pinned cards, each with its live verdict."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import product

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QMenu, QWidget

from turmbau.base.errors import InputError
from turmbau.base.language import language, tr
from turmbau.cards.decks import MOST_CARDS, Card, built_in_decks, card, reading
from turmbau.cards.meaning import Verdict
from turmbau.window.widgets.basics import button, column, label, row, show_text
from turmbau.window.widgets.dialogs import Refusal
from turmbau.window.widgets.keys import Work
from turmbau.window.widgets.names import NamesLabel
from turmbau.window.widgets.parts import Repeated
from turmbau.window.widgets.verdict_frame import VerdictFrame


class PinnedCard(VerdictFrame):
    def __init__(self, unpin: Callable[[Card], None], on_hover: Work) -> None:
        super().__init__("card", on_hover)
        self.card, self.title, self._reading, self.why = Card("", ""), label(), label(role="quiet"), NamesLabel("quiet")
        self.unpin_button = button("✕", lambda: unpin(self.card), tr("Unpin this card"), "flat")
        self.setLayout(row(column(self.title, self._reading, self.why, None), self.unpin_button, margin=8, growing=0))

    def show_card(self, card: Card, verdict: Verdict | None) -> None:
        if card != self.card:
            self.card, read_as = card, reading(card, language())
            show_text(self._reading, tr("Read as: {text}", text=read_as) if read_as and read_as != card.text else "")
        self.title.setText(self._mark(verdict, card.label))
        self.why.tell(verdict.reason if verdict else "…")


class CardPanel(QWidget):
    changed = Signal(object)
    """With the cards that are to be pinned now."""

    def __init__(self, solve: Work, show_plan: Work, on_hover: Work) -> None:
        super().__init__()
        self.pinned, self.menu = Repeated(partial(PinnedCard, self._unpin, on_hover)), QMenu(self)
        for deck, value in product(built_in_decks(), (2, 3)):
            pile = self.menu.addMenu(tr("{deck}, value {value}", deck=tr(deck.name.capitalize()), value=value))
            for known in (known for known in deck.cards if known.value == value):
                pile.addAction(known.label, partial(self.pin, known))
        self.entry, self.refusal = QLineEdit(placeholderText=tr("An id or a sentence")), Refusal()
        self.entry.setToolTip(tr("A card’s id, or a sentence about the tower. Enter pins it"))
        self.entry.returnPressed.connect(self._pin_typed)
        self.entry.textEdited.connect(self.refusal.hide)
        choose = button(tr("Choose "), lambda: None, tr("Pin a card from the decks"))
        choose.setMenu(self.menu)
        self.solve_button = button(
            tr("Solve these cards"), solve, tr("Let the solver build a tower that meets them all")
        )
        about_plan = tr("How to build the solver’s tower, step by step")
        self.plan_button = button(tr("Building plan"), show_plan, about_plan, "primary")
        top = column(label(tr("Cards"), "heading"), row(self.entry, choose), self.refusal)
        self.setLayout(column(top, self.plan_button, self.pinned, self.solve_button, None))

    @property
    def cards(self) -> list[Card]:
        return [frame.card for frame in self.pinned.widgets]

    def _pin_typed(self) -> None:
        with self.refusal.catching():
            if self.entry.text().strip():
                self.pin(card(self.entry.text()))
                self.entry.clear()

    def pin(self, card: Card) -> None:
        with self.refusal.catching():
            if len(cards := tuple(dict.fromkeys((*self.cards, card)))) > MOST_CARDS:
                told = tr("{count} cards are more than the limit of {most}", count=len(cards), most=MOST_CARDS)
                raise InputError(told)
            self.changed.emit(cards)

    def _unpin(self, card: Card) -> None:
        self.changed.emit(tuple(other for other in self.cards if other != card))

    def show_cards(self, cards: Sequence[Card], verdicts: Sequence[Verdict | None]) -> None:
        self.solve_button.setVisible(bool(cards))
        for (frame, each), verdict in zip(self.pinned.paired(cards), verdicts, strict=True):
            frame.show_card(each, verdict)
