"""A running host: the party's clock, its server and its autosave, on a thread of their own."""

import asyncio
import contextvars
import logging
import socket
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress

from turmbau.base.errors import SetupError, TurmbauError
from turmbau.base.language import tr
from turmbau.host.addresses import listen, site_of
from turmbau.host.keeper import Keeper
from turmbau.host.page_files import page_files
from turmbau.host.party import Party
from turmbau.host.saving import PartyFolder
from turmbau.host.screens.screens import screens_of
from turmbau.host.server import Server
from turmbau.physics.ticks import TICK_S

_FRAME_S = 1 / 40
_MOST_WORK_S = 0.03  # a frame; on a machine that cannot keep up, time slows down and the guests are still heard
_MOST_OWED_S = 0.15


class Host:
    """It listens from `start` until `stop`. `public_site` is where a proxy offers it, if one does."""

    def __init__(self, party: Party, folder: PartyFolder, asked: str, public_site: str | None = None) -> None:
        self.party, self._folder, self._public_site, self._site = party, folder, public_site, ""
        self.on_frame: Callable[[], object] = lambda: None
        """All three are called on one of the host's threads."""
        self.on_saved_again: Callable[[], object] = lambda: None
        self.on_trouble: Callable[[TurmbauError], object] = lambda error: logging.getLogger("turmbau").error(error)
        self.failure: SetupError | None = None
        """Why it has stopped by itself."""
        self._keeper = Keeper(
            party, folder, asked, lambda error: self.on_trouble(error) if error else self.on_saved_again()
        )
        self._changed, self._stopping = asyncio.Event(), asyncio.Event()
        self._running: Future[tuple[asyncio.AbstractEventLoop, Server]] = Future()
        self._thread: threading.Thread | None = None

    @property
    def link(self) -> str:
        return f"{self._public_site or self._site}/{self.party.link_key}/"

    @property
    def host_link(self) -> str:
        """A browser sends what follows the # to nobody; the page reads it."""
        return f"{self.link}#host={self.party.host_key}"

    @property
    def port(self) -> int:
        return self._keeper.port

    def start(self, address: str, port: int = 0, former_port: int = 0) -> None:
        """Called again, it listens there instead, and those who have joined stay."""
        listener = listen(address, port, former_port or self.port)
        page_files()
        if not self._thread:  # with the caller's language
            work = contextvars.copy_context().run
            self._thread = threading.Thread(target=work, args=(asyncio.run, self._run()), name="host", daemon=True)
            self._thread.start()
        self._move_to(listener)

    def _move_to(self, listener: socket.socket) -> None:
        loop, server = self._running.result()
        self._site, self._keeper.port = site_of(listener), listener.getsockname()[1]
        asyncio.run_coroutine_threadsafe(server.listen(listener), loop).result()
        self.party.on_change()

    def stop(self) -> None:
        """An unfinished game can be gone on with, under the same link. Otherwise the keys end here."""
        if not self._thread:
            return
        with suppress(RuntimeError):  # the thread has ended by itself
            self._running.result()[0].call_soon_threadsafe(self._stopping.set)
        self._thread.join()
        self._thread = None
        self._keeper.write()
        if not self.party.game or self.party.game.over:
            self._folder.forget()

    async def _run(self) -> None:
        loop, server = asyncio.get_running_loop(), Server(self.party, lambda: self.link)
        self.party.on_change = lambda: self._changed.is_set() or loop.call_soon_threadsafe(self._changed.set)
        self._running.set_result((loop, server))
        tasks = [asyncio.create_task(each) for each in (self._play(server), self._keeper.run(), self._stopping.wait())]
        try:
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            for task in done:
                task.result()
            with self.party.lock:  # before the guests go, whose hands would take back a collapse as they empty
                self._keeper.follow()
        except Exception as error:  # such as a worker process that was killed
            self.failure = SetupError(tr("the host has failed: {why}. Host again to go on with the game", why=error))
            self.on_frame()
        finally:
            for task in tasks:
                task.cancel()
            await server.close()
            self.party.on_change = lambda: None

    async def _play(self, server: Server) -> None:
        """A frame at once after a move, and 40 a second while anything goes on. Otherwise it sleeps."""
        played_until, busy = 0.0, False
        while True:
            if not busy:
                await self._changed.wait()
                played_until = time.perf_counter() - TICK_S
            began = time.perf_counter()
            with self.party.lock:
                self._changed.clear()
                played_until = self._let_time_pass(max(played_until, began - _MOST_OWED_S), began)
                self._keeper.follow()
                screens, busy = screens_of(self.party), self.party.busy
            for connection in server.connections:
                connection.show(screens.get(connection.feed.guest) if connection.feed else None)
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
            self.on_trouble(error)
        return played_until
