"""Starts and stops the window's host, and brings its changes over to the window's thread."""

from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import partial
from typing import TYPE_CHECKING

from msgspec.structs import replace
from PySide6.QtCore import QCoreApplication, QObject, Qt, Signal
from PySide6.QtWidgets import QWidget

from turmbau.base.errors import InputError
from turmbau.base.language import language, listing, tr
from turmbau.games.saving import Recorder, SavedGame, stand_in_line
from turmbau.games.starting import Setup
from turmbau.host.addresses import usual_address
from turmbau.host.adopting import adopt, adopted_folder, disband, guests_names, vacant_folder
from turmbau.host.guest import Guest
from turmbau.host.messages import Message, Start
from turmbau.host.party import Party
from turmbau.host.saving import PartyFolder, party_folder
from turmbau.host.screens.lobby import Lobby, lobby_for
from turmbau.host.shared_game import SharedGame
from turmbau.presentation.choices import Choices, Wish, choices_of
from turmbau.window.widgets.dialogs import choose, confirm, show_error, showing_errors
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

    def __init__(self, parent: QWidget, shared: Shared, take_back: Callable[[Recorder], bool]) -> None:
        """`take_back` says whether the window has taken a game of its own over again, and stored it."""
        super().__init__(parent)
        self._take_back = take_back
        self._folder: PartyFolder | None = None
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
                self._run(self._start(party, folder), folder, held)
            if setup and self.host:
                with self.host.party.lock:
                    self.host.party.grant(Wish(self._at_this_table(choices_of(setup))))
            self._follow()
            self.lobby_wanted.emit()

    def _run(self, host: "Host", folder: PartyFolder, held: ExitStack) -> None:
        self.host, self._folder = host, folder
        self._held.enter_context(held.pop_all())
        self._held.callback(host.stop)

    # A game that was begun in the window alone

    def adopt(self, recorder: Recorder, let_go: Callable[[], object]) -> None:
        """Host that very game. `let_go` is called once the party has stored it; after any failure it stays yours."""
        if self.host and self.host.party.unfinished:
            question = tr("You are hosting another game. It is kept for later. Stop that, and host this one?")
            confirm(self._parent, question, tr("Host this game"), partial(self._adopt, recorder, let_go, None))
        else:
            self._adopt(recorder, let_go, self.host.party if self.host else None)

    def _adopt(self, recorder: Recorder, let_go: Callable[[], object], waiting: Party | None) -> None:
        """Guests who are `waiting` keep their link."""
        address = self.host.address if self.host else usual_address()
        self._release()
        with showing_errors(self._parent), ExitStack() as held, ExitStack() as undoing:
            folder = held.enter_context(vacant_folder())
            party = folder.new_party(Wish(Choices()), self._shared.worker, _ASKED)
            if waiting:
                party.link_key, party.host_key, party.port = waiting.link_key, waiting.host_key, waiting.port
            undoing.callback(disband, folder)
            adopt(party, folder, recorder)
            undoing.callback((host := self._start(party, folder, address)).stop)
            let_go()
            undoing.pop_all()
            self._run(host, folder, held)
            self._follow()
            self.lobby_wanted.emit()
        self.changed.emit()

    @property
    def adopted(self) -> SavedGame | None:
        """Such a game, while this window hosts it."""
        return self.host.party.saved_game if self.host and self.host.party.seating.adopted else None

    @property
    def keeps_a_game(self) -> bool:
        """Whether there is such a game to go on with."""
        if self.host:
            return bool(self.adopted) and self.host.party.unfinished
        with adopted_folder() as folder:
            return folder is not None

    def go_on(self) -> None:
        """With that game. Nothing listens, and no guest's cards can be seen, unless the user says so."""
        if self.host:
            self.table_wanted.emit()
            return
        with adopted_folder() as folder:
            party = folder and folder.former_party(self._shared.worker)
        if not (party and party.recorder):
            return
        names, engine = guests_names(party), party.recorder.missing_engine
        here, again = partial(self._resume, with_guests=False), partial(self._resume, with_guests=True)
        warning = stand_in_line(engine) if engine else ""
        if names:
            question = tr("Guests have seats in this game: {names}. Invite them again?", names=listing(names))
            choose(
                self._parent, f"{question} {warning}".strip(), {tr("Invite"): again, tr("Play all seats here"): here}
            )
        else:
            confirm(self._parent, warning, tr("Go on"), here) if warning else here()

    def _resume(self, with_guests: bool) -> None:
        with showing_errors(self._parent), ExitStack() as held:
            folder = held.enter_context(adopted_folder())
            if not (folder and (party := folder.former_party(self._shared.worker)) and party.recorder):
                return
            if with_guests:
                self._run(self._start(party, folder), folder, held)
                self._follow()
            elif self._take_back(party.recorder):
                disband(folder)

    # Any game

    def follow_settings(self) -> None:
        """They count from the next game."""
        if self.host:
            with (party := self.host.party).lock:
                party.choices = self._at_this_table(party.choices)
                party.wish = party.wish and replace(party.wish, choices=self._at_this_table(party.wish.choices))
                party.on_change()

    def _start(self, party: Party, folder: PartyFolder, address: str = "") -> "Host":
        from turmbau.host.hosting import Host  # the server library is slow to import

        self._window, host = party.open_window(language()), Host(party, folder)
        host.on_frame, party.on_trouble = self._note_frame, self._troubled.emit
        host.start(address or usual_address())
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
        self.host = self.lobby = self.game = self._folder = None

    @property
    def needs_no_guest(self) -> bool:
        """Whether the game is the window's own, and can go on there as it is."""
        return bool(self.host and self.keeps_a_game and not guests_names(self.host.party))

    def stop(self) -> None:
        host, folder, is_taken_back = self.host, self._folder, False
        if host and folder and not host.failure:
            host.stop()
            with showing_errors(self._parent):
                if self.needs_no_guest and host.party.recorder and self._take_back(host.party.recorder):
                    disband(folder)
                    is_taken_back = True
        self._release()
        self.changed.emit()
        if not is_taken_back:
            self.stopped.emit()

    def rematch(self) -> None:
        """It asks first if someone is away."""
        offers = self.lobby.offers if self.lobby else ()
        offer = next((each for each in offers if isinstance(each.send, Start)), None)
        if offer and offer.question:
            confirm(self._parent, offer.question, offer.text, partial(self.try_to_say, offer.send))
        else:
            self.say(Start())

    def try_to_say(self, message: Message) -> None:
        with showing_errors(self._parent):
            self.say(message)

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
