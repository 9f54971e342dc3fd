"""Starts and stops the window's host, and brings its changes over to the window's thread."""

from contextlib import ExitStack, suppress
from typing import TYPE_CHECKING

from msgspec.structs import replace
from PySide6.QtCore import QCoreApplication, QObject, Qt, Signal

from turmbau.base.errors import InputError, SetupError
from turmbau.base.language import language
from turmbau.games.saving import stand_in_line
from turmbau.host.addresses import usual_address
from turmbau.host.choices import Choices, Wish
from turmbau.host.guest import Guest
from turmbau.host.messages import Message
from turmbau.host.party import Party
from turmbau.host.saving import PartyFolder, party_folder
from turmbau.host.screens.lobby import Lobby, lobby_for
from turmbau.host.shared_game import SharedGame
from turmbau.window.widgets.shared import Shared

if TYPE_CHECKING:
    from turmbau.host.hosting import Host

_ASKED = "window"


class EngineMissing(SetupError):
    """The unfinished game could go on only with another engine than its own."""


class Hosting(QObject):
    changed = Signal()
    game_changed = Signal()
    """Another game has begun, or the party is back in its lobby."""
    stopped = Signal()
    troubled = Signal(object)
    _frame_made = Signal()

    def __init__(self, parent: QObject, shared: Shared) -> None:
        super().__init__(parent)
        self.host: Host | None = None
        self.address = ""
        self.lobby: Lobby | None = None
        self.game: SharedGame | None = None
        self._shared, self._window, self._behind = shared, Guest(), False
        self._held = held = ExitStack()
        self._frame_made.connect(self._follow, Qt.ConnectionType.QueuedConnection)
        self.destroyed.connect(lambda: held.close())
        if app := QCoreApplication.instance():
            app.aboutToQuit.connect(self._release)

    def begin(self, choices: Choices | None = None, on_any_engine: bool = False) -> None:
        """Nothing listens before this. The choices wait for the lobby; a hosted game stays as it is."""
        self.host = self.host or self._start(on_any_engine)
        with (party := self.host.party).lock:
            if choices:
                party.grant(Wish(self._at_this_table(choices)))
        self._follow()

    def follow_settings(self) -> None:
        """They count from the next game."""
        if self.host:
            with (party := self.host.party).lock:
                party.choices = self._at_this_table(party.choices)
                party.wish = party.wish and replace(party.wish, choices=self._at_this_table(party.wish.choices))
                party.on_change()

    def _start(self, on_any_engine: bool) -> "Host":
        from turmbau.host.hosting import Host  # the server library is slow to import

        with ExitStack() as held:
            folder = held.enter_context(party_folder())
            party = self._party(folder)
            if party.recorder and (engine := party.recorder.missing_engine) and not on_any_engine:
                raise EngineMissing(stand_in_line(engine))
            self._window, self.address = party.open_window(language()), usual_address()
            host = Host(party, folder)
            host.on_frame, party.on_trouble = self._note_frame, self.troubled.emit
            held.callback(host.stop)
            host.start(self.address)
            self._held.enter_context(held.pop_all())
        return host

    def _party(self, folder: PartyFolder) -> Party:
        try:
            if party := folder.former_party(self._shared.worker):
                if party.asked == _ASKED:
                    party.choices = self._at_this_table(party.choices)
                return party
        except InputError as error:
            self.troubled.emit(error)
        return folder.new_party(Wish(self._at_this_table(Choices())), self._shared.worker, _ASKED)

    def _at_this_table(self, choices: Choices) -> Choices:
        shared, grazing = self._shared, self._shared.settings.grazing_touches
        return replace(choices, engine=shared.engine, table=shared.table, grazing_touches=grazing, sizes=shared.sizes)

    def listen_at(self, address: str) -> None:
        if self.host:
            self.host.start(address)
            self.address = address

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
            self.troubled.emit(failure)
            return
        party = self.host.party
        with party.lock:
            self.lobby, core = lobby_for(party, self._window), party.game
        if core is not (self.game.core if self.game else None):
            self.game = SharedGame(party, self._window, core) if core else None
            self.game_changed.emit()
        self.changed.emit()
