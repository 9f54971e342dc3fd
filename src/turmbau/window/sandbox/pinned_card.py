"""A pinned card, with its verdict."""

from PySide6.QtCore import Signal

from turmbau.base.language import tr
from turmbau.base.message import for_players
from turmbau.cards.meaning import Verdict
from turmbau.window.widgets.basics import button, column, label, restyle, row
from turmbau.window.widgets.verdict_frame import VerdictFrame


class PinnedCard(VerdictFrame):
    dismissed = Signal()

    def __init__(self, text: str, read_as: str | None = None) -> None:
        super().__init__("card")
        self.text = text
        self.title, self.why = label(text), label(role="quiet")
        self.read_as = label(tr("Read as: {text}", text=read_as) if read_as else "", "quiet")
        unpin = button("✕", self.dismissed.emit, tr("Unpin this card"), "flat")
        whole = row(column(self.title, *[self.read_as] * bool(read_as), self.why, None), unpin, margin=8)
        whole.setStretch(0, 1)
        self.setLayout(whole)

    def show_verdict(self, verdict: Verdict | None) -> None:
        self.verdict = verdict
        self.title.setText(f"{'' if not verdict else '✓ ' if verdict.holds else '✗ '}{self.text}")
        self.why.setText(for_players(verdict.reason) if verdict else "")
        restyle(self, "holds", verdict.holds if verdict else "")
