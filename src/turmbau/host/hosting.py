"""A running host: the party's clock, its server and its autosave, on a thread of their own."""

import asyncio
import contextvars
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from typing import Any

from turmbau.base.errors import SetupError, TurmbauError
from turmbau.base.language import tr
from turmbau.host.addresses import listen, site_of
from turmbau.host.page_files import page_files
from turmbau.host.party import Party
from turmbau.host.saving import Keeper, PartyFolder
from turmbau.host.screens.screens import screens_of
from turmbau.host.server import Server
from turmbau.physics.ticks import TICK_S

_FRAME_S = 1 / 40
_MOST_WORK_S = 0.03  # a frame; on a machine that cannot keep up, time slows down and the guests are still heard
_MOST_OWED_S = 0.15


class Host:
    """It listens at its `link` from `start` until `stop`. `public_site` is where a proxy offers it, if one does."""

    def __init__(self, party: Party, folder: PartyFolder, public_site: str | None = None) -> None:
        self.party, self._folder, self._public_site = party, folder, public_site
        self.address = self.link = ""
        self.on_frame: Callable[[], object] = lambda: None
        """It is called on the host's thread."""
        self.failure: SetupError | None = None
        """Why it has stopped by itself."""
        self._keeper = Keeper(party, folder)
        self._changed = asyncio.Event()
        self._running: Future[tuple[asyncio.Future[Any], Server]] = Future()
        in_this_language = contextvars.copy_context().run
        self._thread = threading.Thread(target=lambda: in_this_language(asyncio.run, self._run()), daemon=True)

    @property
    def host_link(self) -> str:
        """A browser sends what follows the # to nobody; the page reads it."""
        return f"{self.link}#host={self.party.host_key}"

    def start(self, address: str, port: int = 0) -> None:
        """Called again, it listens there instead, and those who have joined stay."""
        listener = listen(address, port, self.party.port)
        page_files()
        if not self.link:
            self._thread.start()
        work, server = self._running.result()
        self.link = server.link = f"{self._public_site or site_of(listener)}/{self.party.link_key}/"
        self.address, self.party.port = address, listener.getsockname()[1]
        asyncio.run_coroutine_threadsafe(server.listen(listener), work.get_loop()).result()
        self.party.on_change()

    def stop(self) -> None:
        """An unfinished game can be gone on with, under the same link. Otherwise the keys end here."""
        if not self.link:
            return
        work, _ = self._running.result()
        with suppress(RuntimeError):  # the thread has ended by itself
            work.get_loop().call_soon_threadsafe(work.cancel)
        self._thread.join()
        self.link = ""
        self._keeper.write()
        if not self.party.unfinished:
            with suppress(OSError):  # the game's file stays, for a replay
                self._folder.party_file.unlink()

    async def _run(self) -> None:
        loop, server = asyncio.get_running_loop(), Server(self.party)
        self.party.on_change = lambda: self._changed.is_set() or loop.call_soon_threadsafe(self._changed.set)
        work = asyncio.gather(self._play(server), self._keeper.run())
        self._running.set_result((work, server))
        try:
            with suppress(asyncio.CancelledError):
                await work
            with self.party.lock:  # before the guests go, whose hands would take back a collapse as they empty
                self._keeper.follow()
        except Exception as error:  # such as a worker process that was killed
            self.failure = SetupError(tr("the host has failed: {why}. Host again to go on with the game", why=error))
            self.on_frame()
        finally:
            await server.close()
            self.party.on_change = lambda: None

    async def _play(self, server: Server) -> None:
        """A frame at once after a move, and 40 a second while anything goes on. Otherwise it sleeps."""
        played_until, busy = 0.0, False
        next_change_s: float | None = None
        while True:
            if not busy:
                with suppress(TimeoutError):
                    async with asyncio.timeout(next_change_s):
                        await self._changed.wait()
                played_until = time.perf_counter() - TICK_S
            began = time.perf_counter()
            with self.party.lock:
                self._changed.clear()
                played_until = self._let_time_pass(max(played_until, began - _MOST_OWED_S), began)
                self._keeper.follow()
                screens, busy = screens_of(self.party), self.party.busy
                next_change_s = self.party.next_change_s
            for connection in server.connections:
                connection.show(screens)
            self.on_frame()
            await asyncio.sleep(max(began + _FRAME_S - time.perf_counter(), _FRAME_S / 5))

    def _let_time_pass(self, played_until: float, now: float) -> float:
        party = self.party
        try:
            while party.game and played_until + TICK_S <= now and time.perf_counter() - now < _MOST_WORK_S:
                party.game.tick()
                played_until += TICK_S
            party.follow_up()
        except TurmbauError as error:
            party.go_back_to_last_move()
            party.tell_all(lambda: tr("The simulation failed, so the game goes on from the last move."))
            party.on_trouble(error)
        return played_until
