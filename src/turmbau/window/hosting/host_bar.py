"""Stays at the top of the window for as long as it listens, so that nobody forgets that it does."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from turmbau.base.language import listing, tr
from turmbau.window.hosting.hosting import Hosting
from turmbau.window.widgets.basics import button, label, row
from turmbau.window.widgets.questions import confirm


class HostBar(QFrame):
    lobby_wanted = Signal()
    table_wanted = Signal()

    def __init__(self, hosting: Hosting) -> None:
        super().__init__()
        self._hosting = hosting
        self.setProperty("role", "lesson")
        self.words = label()
        self.words.setWordWrap(False)
        self.words.setMinimumWidth(1)  # long names must not widen the window
        self.table_button, self.lobby_button = button("", self.table_wanted.emit), button("", self.lobby_wanted.emit)
        self.stop_button = button("", self._ask_to_stop)
        line = row(self.words, self.table_button, self.lobby_button, self.stop_button, margin=4)
        line.setContentsMargins(14, 4, 14, 4)
        line.setStretch(0, 1)
        self.setLayout(line)
        hosting.changed.connect(self.refresh)
        self.hide()

    def refresh(self) -> None:
        self.setVisible((lobby := self._hosting.lobby) is not None)
        if not lobby:
            return
        away = [seat.name for seat in lobby.seats if seat.presence in ("away", "free")]
        parts = [
            tr("You are hosting"),
            lobby.warning,
            *lobby.news[-1:],
            tr("Away: {names}", names=listing(away)) if away else "",
            lobby.watching,
        ]
        self.words.setText(" · ".join(filter(None, parts)))
        self.table_button.setText(tr("To the table"))
        self.table_button.setVisible(lobby.playing)
        self.lobby_button.setText(tr("Seats and link"))
        self.stop_button.setText(tr("Stop hosting"))

    def _ask_to_stop(self) -> None:
        if (game := self._hosting.game) and not game.view(None).over:
            question = tr("Stop hosting? Invite goes on with this game later, with the same seats.")
            if (lobby := self._hosting.lobby) and lobby.warning:
                question = f"{question} {lobby.warning}"
            confirm(self, question, tr("Stop hosting"), self._hosting.stop)
        else:
            self._hosting.stop()
