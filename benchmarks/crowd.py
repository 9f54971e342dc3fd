"""Scripted guests of a real `turmbau host`, on loopback. They know only what a page is sent."""

import asyncio
import json
import os
import subprocess
import tempfile
import time
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from typing import Any
from urllib.parse import urlsplit

import psutil
from report import TURMBAU
from websockets.asyncio.client import ClientConnection, connect

SEATS, WATCHERS = 6, 10
_HEADER_BYTES = 70  # of WebSocket, TCP, IP and Ethernet, for each update


@contextmanager
def hosting(*arguments: str) -> Iterator[tuple[str, psutil.Process]]:
    with tempfile.TemporaryDirectory() as folder:
        command = [*TURMBAU, "host", *arguments, "--seed", "1", "--bind", "127.0.0.1", "--json"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, env=os.environ | {"XDG_DATA_HOME": folder}) as host:
            try:
                yield json.loads(host.stdout.readline())["url"], psutil.Process(host.pid)
            finally:
                host.terminate()


class Guest:
    def __init__(self, socket: ClientConnection) -> None:
        self.sections: dict[str, Any] = {}
        self.arrivals: list[tuple[float, int]] = []
        """When each update came, and its bytes."""
        self.refusals: list[str] = []
        self._socket = socket
        self._waiting: list[tuple[Callable[[Guest], object], asyncio.Future[float]]] = []

    def __getitem__(self, section: str) -> Any:
        return self.sections.get(section) or {}

    async def listen(self) -> None:
        async for text in self._socket:
            update, now = json.loads(text), time.perf_counter()
            self.sections |= update["changes"]
            self.arrivals.append((now, len(text.encode()) + _HEADER_BYTES))
            self.refusals += update.get("notices", [])
            for condition, seen in self._waiting:
                if not seen.done() and condition(self):
                    seen.set_result(now)
            self._waiting = [each for each in self._waiting if not each[1].done()]
            if update["update"] % 4 == 0:
                await self.say("seen", update=update["update"])

    def sees(self, condition: Callable[["Guest"], object]) -> asyncio.Future[float]:
        """Gives the time at which it did."""
        self._waiting.append((condition, seen := asyncio.get_running_loop().create_future()))
        if condition(self):
            seen.set_result(time.perf_counter())
        return seen

    async def say(self, what: str, **fields: object) -> None:
        await self._socket.send(json.dumps({"say": what, **fields}))

    async def move(self, do: str, **fields: object) -> None:
        await self.say("move", command={"do": do, **fields})

    def is_offered(self, do: str) -> bool:
        return any(offer["send"]["command"]["do"] == do for offer in self["status"].get("offers", ()))


@asynccontextmanager
async def crowd(link: str) -> AsyncIterator[list[Guest]]:
    """In a game that has begun: the seats, and then the watchers. Every other one reads German."""
    site, guests = urlsplit(link), []
    async with AsyncExitStack() as held, asyncio.timeout(1200):
        for number in range(SEATS + WATCHERS):
            socket = connect(f"ws://{site.netloc}{site.path}socket", origin=f"http://{site.netloc}", proxy=None)
            guests.append(guest := Guest(await held.enter_async_context(socket)))
            held.callback(asyncio.create_task(guest.listen()).cancel)
            await guest.say("hello", language=("en", "de")[number % 2])
            if number < SEATS:
                await guest.say("sit", name=f"Seat {number + 1}")
                await guest.sees(lambda each: each["you"].get("key"))
        await guests[0].say("start")
        await seen_by_all(guests, lambda each: each["status"])
        yield guests


def seen_by_all(guests: list[Guest], condition: Callable[[Guest], object]) -> asyncio.Future[float]:
    """Gives the seconds from now until the last of them has seen it."""
    began, each = time.perf_counter(), [guest.sees(condition) for guest in guests]

    async def last() -> float:
        return max(await asyncio.gather(*each)) - began

    return asyncio.ensure_future(last())
