"""The bar that says that the window is hosting."""

from PySide6.QtWidgets import QFrame

from turmbau.base.language import listing, tr
from turmbau.window.hosting.hosting import Hosting
from turmbau.window.widgets.basics import button, label, row
from turmbau.window.widgets.dialogs import confirm
from turmbau.window.widgets.parts import Buttons


class HostBar(QFrame):
    """Stays at the top of the window for as long as it listens, so that nobody forgets that it does."""

    def __init__(self, hosting: Hosting) -> None:
        super().__init__()
        self.setProperty("role", "lesson")
        self._hosting, self._words = hosting, label(wraps=False)
        self._words.setMinimumWidth(1)  # long names must not widen the window
        self._table, self._lobby = button("", hosting.table_wanted.emit), button("", hosting.lobby_wanted.emit)
        self._stop = button("", self._ask_to_stop)
        self._ways_out = Buttons(hosting.try_to_say)
        self.setLayout(line := row(self._words, self._ways_out, self._table, self._lobby, self._stop, growing=0))
        line.setContentsMargins(14, 4, 14, 4)
        hosting.changed.connect(self._show)
        self.hide()

    def _show(self) -> None:
        self.setVisible((lobby := self._hosting.lobby) is not None)
        if not lobby:
            return
        away = [seat.name for seat in lobby.seats if seat.presence in ("away", "free")]
        absence = tr("Away: {names}", names=listing(away)) if away else ""
        absence = lobby.waiting.line if lobby.waiting else absence
        parts = [tr("You are hosting"), lobby.warning, *lobby.news[-1:], absence, lobby.watching]
        self._ways_out.show_offers(lobby.waiting.offers if lobby.waiting else ())
        self._words.setText(" · ".join(filter(None, parts)))
        self._table.setText(tr("To the table"))
        self._table.setVisible(lobby.playing)
        self._lobby.setText(tr("Seats and link"))
        self._stop.setText(tr("Stop hosting"))

    def _ask_to_stop(self) -> None:
        game, lobby = self._hosting.game, self._hosting.lobby
        if game and lobby and not game.view(None).over and not self._hosting.needs_no_guest:
            question = tr("Stop hosting? Invite goes on with this game later, with the same seats.")
            confirm(self, f"{question} {lobby.warning}".strip(), tr("Stop hosting"), self._hosting.stop)
        else:
            self._hosting.stop()
