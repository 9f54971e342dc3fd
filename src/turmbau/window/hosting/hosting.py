"""Starts and stops the window's host, and brings its changes over to the window's thread."""

from contextlib import ExitStack, suppress
from functools import partial
from typing import TYPE_CHECKING

from msgspec.structs import replace
from PySide6.QtCore import QCoreApplication, QObject, Qt, Signal
from PySide6.QtWidgets import QFrame, QWidget

from turmbau.base.errors import InputError
from turmbau.base.language import language, listing, tr
from turmbau.games.saving import stand_in_line
from turmbau.games.starting import Setup
from turmbau.host.addresses import usual_address
from turmbau.host.guest import Guest
from turmbau.host.messages import Message
from turmbau.host.party import Party
from turmbau.host.saving import PartyFolder, party_folder
from turmbau.host.screens.lobby import Lobby, lobby_for
from turmbau.host.shared_game import SharedGame
from turmbau.presentation.choices import Choices, Wish, choices_of
from turmbau.window.widgets.basics import button, label, row
from turmbau.window.widgets.dialogs import confirm, show_error, showing_errors
from turmbau.window.widgets.shared import Shared

if TYPE_CHECKING:
    from turmbau.host.hosting import Host

_ASKED = "window"


class Hosting(QObject):
    changed = Signal()
    table_wanted = Signal()
    """Also when another game has begun, or the party is back in its lobby."""
    lobby_wanted = Signal()
    stopped = Signal()
    _troubled = Signal(object)
    _frame_made = Signal()

    def __init__(self, parent: QWidget, shared: Shared) -> None:
        super().__init__(parent)
        self.host: Host | None = None
        self.lobby: Lobby | None = None
        self.game: SharedGame | None = None
        self._parent, self._shared, self._window, self._behind = parent, shared, Guest(), False
        self._held = held = ExitStack()
        self._frame_made.connect(self._follow, Qt.ConnectionType.QueuedConnection)
        self._troubled.connect(self._show_trouble)
        self.destroyed.connect(lambda: held.close())
        if app := QCoreApplication.instance():
            app.aboutToQuit.connect(self._release)

    def begin(self, setup: Setup | None = None, on_any_engine: bool = False) -> None:
        """Nothing listens before this. The setup's rules wait for the lobby; a hosted game stays as it is."""
        with showing_errors(self._parent), ExitStack() as held:
            if not self.host:
                folder = held.enter_context(party_folder())
                party = self._party(folder)
                if party.recorder and (engine := party.recorder.missing_engine) and not on_any_engine:
                    confirm(self._parent, stand_in_line(engine), tr("Go on"), partial(self.begin, setup, True))
                    return
                self.host = self._start(party, folder)
                self._held.enter_context(held.pop_all())
                self._held.callback(self.host.stop)
            if setup:
                with self.host.party.lock:
                    self.host.party.grant(Wish(self._at_this_table(choices_of(setup))))
            self._follow()
            self.lobby_wanted.emit()

    def follow_settings(self) -> None:
        """They count from the next game."""
        if self.host:
            with (party := self.host.party).lock:
                party.choices = self._at_this_table(party.choices)
                party.wish = party.wish and replace(party.wish, choices=self._at_this_table(party.wish.choices))
                party.on_change()

    def _start(self, party: Party, folder: PartyFolder) -> "Host":
        from turmbau.host.hosting import Host  # the server library is slow to import

        self._window, host = party.open_window(language()), Host(party, folder)
        host.on_frame, party.on_trouble = self._note_frame, self._troubled.emit
        host.start(usual_address())
        return host

    def _party(self, folder: PartyFolder) -> Party:
        try:
            if party := folder.former_party(self._shared.worker):
                if party.asked == _ASKED:
                    party.choices = self._at_this_table(party.choices)
                return party
        except InputError as error:
            self._troubled.emit(error)
        return folder.new_party(Wish(self._at_this_table(Choices())), self._shared.worker, _ASKED)

    def _at_this_table(self, choices: Choices) -> Choices:
        shared, grazing = self._shared, self._shared.settings.grazing_touches
        return replace(choices, engine=shared.engine, table=shared.table, grazing_touches=grazing, sizes=shared.sizes)

    def _show_trouble(self, error: Exception) -> None:
        show_error(self._parent, error)

    def _release(self) -> None:
        self._held.close()
        self.host = self.lobby = self.game = None

    def stop(self) -> None:
        self._release()
        self.changed.emit()
        self.stopped.emit()

    def say(self, message: Message) -> None:
        if self.host:
            with self.host.party.lock:
                self.host.party.hear(self._window, message)
            self._follow()

    def _note_frame(self) -> None:
        """On the host's thread. Frames must not queue up for a window that draws more slowly."""
        if not self._behind:
            self._behind = True
            with suppress(RuntimeError):  # the window is just being destroyed
                self._frame_made.emit()

    def _follow(self) -> None:
        self._behind = False
        if not self.host:
            return
        if failure := self.host.failure:
            self.stop()
            self._troubled.emit(failure)
            return
        party = self.host.party
        with party.lock:
            self.lobby, core = lobby_for(party, self._window), party.game
        if core is not (self.game.core if self.game else None):
            self.game = SharedGame(party, self._window, core) if core else None
            self.table_wanted.emit()
        self.changed.emit()


class HostBar(QFrame):
    """Stays at the top of the window for as long as it listens, so that nobody forgets that it does."""

    def __init__(self, hosting: Hosting) -> None:
        super().__init__()
        self.setProperty("role", "lesson")
        self._hosting, self._words = hosting, label(wraps=False)
        self._words.setMinimumWidth(1)  # long names must not widen the window
        self._table, self._lobby = button("", hosting.table_wanted.emit), button("", hosting.lobby_wanted.emit)
        self._stop = button("", self._ask_to_stop)
        self.setLayout(line := row(self._words, self._table, self._lobby, self._stop, growing=0))
        line.setContentsMargins(14, 4, 14, 4)
        hosting.changed.connect(self._show)
        self.hide()

    def _show(self) -> None:
        self.setVisible((lobby := self._hosting.lobby) is not None)
        if not lobby:
            return
        away = [seat.name for seat in lobby.seats if seat.presence in ("away", "free")]
        absence = tr("Away: {names}", names=listing(away)) if away else ""
        parts = [tr("You are hosting"), lobby.warning, *lobby.news[-1:], absence, lobby.watching]
        self._words.setText(" · ".join(filter(None, parts)))
        self._table.setText(tr("To the table"))
        self._table.setVisible(lobby.playing)
        self._lobby.setText(tr("Seats and link"))
        self._stop.setText(tr("Stop hosting"))

    def _ask_to_stop(self) -> None:
        game, lobby = self._hosting.game, self._hosting.lobby
        if game and lobby and not game.view(None).over:
            question = tr("Stop hosting? Invite goes on with this game later, with the same seats.")
            confirm(self, f"{question} {lobby.warning}".strip(), tr("Stop hosting"), self._hosting.stop)
        else:
            self._hosting.stop()
