"""A slow network on loopback: a relay that holds back all that passes through it."""

import asyncio
import threading
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit


async def _pass_on(reader: asyncio.StreamReader, writer: asyncio.StreamWriter, delay_s: float) -> None:
    later = asyncio.get_running_loop().call_later
    with suppress(ConnectionError):
        while data := await reader.read(2**16):
            later(delay_s, lambda data=data: writer.is_closing() or writer.write(data))
    later(delay_s, writer.close)


@contextmanager
def delayed(link: str, each_way_s: float) -> Iterator[str]:
    """The link that leads through the relay."""
    site, started = urlsplit(link), Future[tuple[asyncio.AbstractEventLoop, asyncio.Event, int]]()

    async def connect(from_guest: asyncio.StreamReader, to_guest: asyncio.StreamWriter) -> None:
        with suppress(ConnectionError, asyncio.CancelledError):
            from_host, to_host = await asyncio.open_connection("127.0.0.1", site.port)
            await asyncio.gather(_pass_on(from_guest, to_host, each_way_s), _pass_on(from_host, to_guest, each_way_s))

    async def serve() -> None:
        server, stop = await asyncio.start_server(connect, "127.0.0.1"), asyncio.Event()
        started.set_result((asyncio.get_running_loop(), stop, server.sockets[0].getsockname()[1]))
        await stop.wait()
        server.close()

    thread = threading.Thread(target=asyncio.run, args=(serve(),))
    thread.start()
    loop, stop, port = started.result()
    try:
        yield site._replace(netloc=f"127.0.0.1:{port}").geturl()
    finally:
        loop.call_soon_threadsafe(stop.set)
        thread.join()
