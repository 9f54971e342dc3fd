"""A conversation over a WebSocket."""

import asyncio
from contextlib import suppress

from aiohttp import WSMsgType, web

from turmbau.host import limits
from turmbau.host.conversation import REPLACED, Conversation
from turmbau.host.guest import Guest
from turmbau.host.party import Party

_PING_S = limits.MOST_ABSENCE_S / 1.5  # aiohttp waits half as long again for the answer


class Connection(Conversation):
    def __init__(self, party: Party) -> None:
        super().__init__(party)
        self.socket = web.WebSocketResponse(
            timeout=1, heartbeat=_PING_S, autoping=False, compress=False, max_msg_size=limits.MOST_MESSAGE_BYTES + 1
        )

    @property
    def closed(self) -> bool:
        return self.socket.closed

    async def serve(self) -> None:
        """Until the socket closes."""
        if not (guest := await self._greet(await self._first_text())):
            return
        sender = asyncio.create_task(self._send(guest))
        try:
            async for frame in self.socket:
                if not await self._within_allowance():
                    break
                if frame.type is WSMsgType.PING:
                    await self.socket.pong(frame.data)
                elif frame.type in (WSMsgType.TEXT, WSMsgType.BINARY):
                    await self._hear(guest, frame.data)
        finally:
            sender.cancel()
            self._leave()

    async def close(self, code: int, reason: str = "") -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(2):
                await self.socket.close(code=code, message=reason.encode()[:120].decode(errors="ignore").encode())

    async def _first_text(self) -> str:
        with suppress(TimeoutError):
            if (frame := await self.socket.receive(limits.MOST_SILENCE_S)).type is WSMsgType.TEXT:
                return str(frame.data)
        return ""

    async def _send(self, guest: Guest) -> None:
        with suppress(ConnectionError):
            while update := await self._next_update(guest):
                await self.socket.send_frame(update, WSMsgType.TEXT)
            await asyncio.shield(self.close(REPLACED))
