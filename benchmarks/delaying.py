"""A slow network on loopback: a relay that holds back all that passes through it, and that can be cut."""

import asyncio
import random
import threading
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit


class Relay:
    """Each parcel is late by `each_way_s` plus up to `jitter_s`, and none overtakes another."""

    def __init__(self, link: str, each_way_s: float, jitter_s: float = 0.0, seed: int = 0) -> None:
        self._site, self._each_way_s, self._jitter_s = urlsplit(link), each_way_s, jitter_s
        self._random = random.Random(seed)
        self._ends: set[asyncio.StreamWriter] = set()
        self._is_cut = False

    def __enter__(self) -> "Relay":
        started = Future[int]()
        self._thread = threading.Thread(target=asyncio.run, args=(self._serve(started),))
        self._thread.start()
        self.link = self._site._replace(netloc=f"127.0.0.1:{started.result()}").geturl()
        return self

    def __exit__(self, *_: object) -> None:
        self._loop.call_soon_threadsafe(self._stop.set)
        self._thread.join()

    def cut(self) -> None:
        """Ends every connection, with what is under way, and turns new ones away until `restore`."""
        self._is_cut = True
        asyncio.run_coroutine_threadsafe(self._end_all(), self._loop).result()

    def restore(self) -> None:
        self._is_cut = False

    async def _serve(self, started: Future[int]) -> None:
        self._loop, self._stop = asyncio.get_running_loop(), asyncio.Event()
        server = await asyncio.start_server(self._connect, "127.0.0.1")
        started.set_result(server.sockets[0].getsockname()[1])
        await self._stop.wait()
        server.close()
        await self._end_all()

    async def _end_all(self) -> None:
        for end in self._ends:
            end.transport.abort()

    async def _connect(self, from_guest: asyncio.StreamReader, to_guest: asyncio.StreamWriter) -> None:
        ends = [to_guest]
        try:
            with suppress(OSError, asyncio.CancelledError):
                from_host, to_host = await asyncio.open_connection("127.0.0.1", self._site.port)
                ends.append(to_host)
                self._ends.update(ends)
                if not self._is_cut:
                    await asyncio.gather(self._pass_on(from_guest, to_host), self._pass_on(from_host, to_guest))
        finally:
            self._ends.difference_update(ends)
            for end in ends:
                end.close()

    async def _pass_on(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        parcels = asyncio.Queue[tuple[float, bytes]]()

        def post(data: bytes) -> None:
            late_s = self._each_way_s + self._random.uniform(0, self._jitter_s)
            parcels.put_nowait((self._loop.time() + late_s, data))

        async def collect() -> None:
            with suppress(ConnectionError):
                while data := await reader.read(2**16):
                    post(data)
            post(b"")

        async def deliver() -> None:
            while True:
                due, data = await parcels.get()
                await asyncio.sleep(due - self._loop.time())
                if not data or writer.is_closing():
                    return writer.close()
                writer.write(data)

        await asyncio.gather(collect(), deliver())


@contextmanager
def delayed(link: str, each_way_s: float, jitter_s: float = 0.0, seed: int = 0) -> Iterator[str]:
    """The link that leads through a relay."""
    with Relay(link, each_way_s, jitter_s, seed) as relay:
        yield relay.link
