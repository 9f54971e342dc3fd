"""A conversation over plain HTTP, for a browser whose WebSocket does not get through.

The page posts its hello, and is given a key. Under that, it keeps one request waiting for the next update, and posts
its messages in numbered batches, one after the other.
"""

import asyncio
from contextlib import suppress

import msgspec
from aiohttp import WSCloseCode

from turmbau.host import limits
from turmbau.host.conversation import REPLACED, Conversation
from turmbau.host.party import Party
from turmbau.host.seating import new_key

_FAREWELL_S = 1.0  # for the page to come and be told why it is over


class Polling(Conversation):
    def __init__(self, party: Party) -> None:
        super().__init__(party)
        self.key = new_key()
        self.over: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        """Done once no request needs an answer any more."""
        self._code: int | None = None
        self._batches = 0
        self._hearing, self._telling = asyncio.Lock(), asyncio.Lock()
        self._absence = asyncio.get_running_loop().call_later(limits.MOST_ABSENCE_S, self.end)

    @property
    def closed(self) -> bool:
        return self._code is not None

    async def begin(self, hello: bytes) -> bytes:
        is_in = await self._greet(hello if len(hello) <= limits.MOST_MESSAGE_BYTES else b"")
        return msgspec.json.encode({"key": self.key}) if is_in else self._farewell()

    async def hear(self, number: int, batch: bytes) -> None:
        """One message a line. A browser may repeat a request by itself, and that must not repeat the moves."""
        async with self._hearing:
            if number <= self._batches:
                return
            self._batches += 1
            if number != self._batches:
                self._close(WSCloseCode.POLICY_VIOLATION)
            for text in batch.split(b"\n"):
                if len(text) > limits.MOST_MESSAGE_BYTES:
                    self._close(WSCloseCode.MESSAGE_TOO_BIG)
                if self.closed or not self.guest or not await self._within_allowance():
                    return
                await self._hear(self.guest, text)

    async def tell(self) -> bytes:
        """The next update, or why there is none."""
        if self._telling.locked():
            self._close(WSCloseCode.POLICY_VIOLATION)
        async with self._telling:
            if self.guest and not self.closed:
                self._absence.cancel()
                self._absence = asyncio.get_running_loop().call_later(limits.MOST_ABSENCE_S, self.end)
                if update := await self._next_update(self.guest):
                    return update
                self._close(REPLACED)
            return self._farewell()

    async def close(self, code: int, reason: str = "") -> None:
        self._close(code)
        if self.guest:
            with suppress(TimeoutError):
                await asyncio.wait_for(asyncio.shield(self.over), _FAREWELL_S)

    def end(self) -> None:
        """The page has gone, or has been told why it must."""
        self._close(WSCloseCode.GOING_AWAY)
        self._absence.cancel()
        if not self.over.done():
            self.over.set_result(None)

    def _close(self, code: int) -> None:
        if not self.closed:
            self._code = code
            self._leave()
            self._has_news.set()

    def _farewell(self) -> bytes:
        self.end()
        return msgspec.json.encode({"closed": self._code})
