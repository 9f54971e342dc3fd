"""One page's WebSocket: its hello, its messages, the limits on them, and the updates that it is sent."""

import asyncio
import logging
import time
from contextlib import suppress

import msgspec
from aiohttp import WSCloseCode, WSMessage, WSMsgType, web

from turmbau.base.errors import InputError, TurmbauError
from turmbau.base.language import speaking, tr
from turmbau.base.message import for_players
from turmbau.host import limits
from turmbau.host.guest import Guest
from turmbau.host.messages import Hello, Seen, read_message
from turmbau.host.party import Party
from turmbau.host.screens.screens import Screen

REPLACED, FULL = 4001, 4002
"""Our own closing codes; the page then waits to be told to try again."""
_PING_S = 5.0  # a page that has not answered after half as long again has gone
_BEAT_S = 3.0  # the page cannot see pings, so it is sent an empty update
_QUICK_S, _REST_FACTOR = 0.003, 3  # after a slower message, a guest waits this many times as long as it took
_LONGEST_REST_S = 0.5


class Connection:
    """Nothing queues up for a slow page. It skips the states that it has missed, so it costs the others nothing."""

    def __init__(self, party: Party) -> None:
        self.socket = web.WebSocketResponse(
            timeout=1, heartbeat=_PING_S, autoping=False, compress=False, max_msg_size=limits.MOST_MESSAGE_BYTES + 1
        )
        self.guest: Guest | None = None
        self._party, self._has_news = party, asyncio.Event()
        self._allowance, self._heard_at = float(limits.MOST_MESSAGES_AT_ONCE), time.monotonic()
        self._latest: Screen = {}
        self._sent: Screen = {}
        self._updates = self._seen = 0

    def show(self, screens: dict[Guest, Screen]) -> None:
        if self.guest in screens:
            self._latest = screens[self.guest]
        self._has_news.set()

    async def serve(self) -> None:
        """Until the socket closes."""
        if not (guest := await self._greet()):
            return
        self.guest, sender = guest, asyncio.create_task(self._send(guest))
        try:
            async for frame in self.socket:
                await self._receive(guest, frame)
        finally:
            sender.cancel()
            with self._party.lock:
                self._party.leave(guest)

    async def close(self, code: int, reason: str = "") -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(2):
                await self.socket.close(code=code, message=reason.encode()[:120].decode(errors="ignore").encode())

    async def _greet(self) -> Guest | None:
        try:
            frame = await self.socket.receive(limits.MOST_SILENCE_S)
            hello = read_message(frame.data) if frame.type is WSMsgType.TEXT else None
        except (TimeoutError, InputError):
            hello = None
        if not isinstance(hello, Hello):
            await self.close(WSCloseCode.POLICY_VIOLATION, "the first message must be hello")
            return None
        try:
            with self._party.lock, speaking(hello.language):
                return self._party.admit(hello)
        except TurmbauError as error:
            await self.close(FULL, str(error))
            return None

    async def _receive(self, guest: Guest, frame: WSMessage) -> None:
        now = time.monotonic()
        earned, self._heard_at = (now - self._heard_at) * limits.MESSAGES_A_SECOND, now
        self._allowance = min(self._allowance + earned, limits.MOST_MESSAGES_AT_ONCE) - 1
        if self._allowance < 0:
            await self.close(WSCloseCode.POLICY_VIOLATION, "too many messages")
        elif frame.type is WSMsgType.PING:
            await self.socket.pong(frame.data)
        elif frame.type in (WSMsgType.TEXT, WSMsgType.BINARY) and not guest.replaced:
            began = time.thread_time()
            self._hear(guest, frame.data)
            took_s = time.thread_time() - began
            await asyncio.sleep(min(_REST_FACTOR * took_s, _LONGEST_REST_S) if took_s > _QUICK_S else 0)

    def _hear(self, guest: Guest, text: str | bytes) -> None:
        with self._party.lock, speaking(guest.language):
            try:
                if isinstance(message := read_message(text), Seen):
                    self._seen = max(self._seen, min(message.update, self._updates))
                else:
                    self._party.hear(guest, message)
            except TurmbauError as error:
                guest.notices.append(tr("Not now: {error}.", error=for_players(error)))
            except Exception as error:  # one guest's message must never end the evening
                logging.getLogger("turmbau").error("a guest's message failed: %r", error)
                guest.notices.append(tr("Not now: {error}.", error=tr("the host could not do that")))
        self._has_news.set()

    async def _send(self, guest: Guest) -> None:
        with suppress(ConnectionError):
            while not guest.replaced:
                with suppress(TimeoutError):
                    async with asyncio.timeout(_BEAT_S):
                        await self._has_news.wait()
                is_beat = not self._has_news.is_set()
                self._has_news.clear()
                if not guest.replaced and (update := self._next_update(guest, even_if_empty=is_beat)):
                    await self.socket.send_frame(update, WSMsgType.TEXT)
            await asyncio.shield(self.close(REPLACED))

    def _next_update(self, guest: Guest, even_if_empty: bool) -> bytes | None:
        """Only the sections that have changed. One that is gone is null."""
        if self._updates - self._seen >= limits.MOST_UNSEEN_UPDATES:
            return None
        latest, sent, notices = self._latest, self._sent, guest.notices
        changes: dict[str, msgspec.Raw | None] = dict.fromkeys(sent.keys() - latest.keys())
        changes |= {name: msgspec.Raw(section) for name, section in latest.items() if sent.get(name) != section}
        if not (changes or notices or even_if_empty):
            return None
        self._sent, self._updates = latest, self._updates + 1
        told = [notices.popleft() for _ in range(len(notices))]
        return msgspec.json.encode({"update": self._updates, "changes": changes} | ({"notices": told} if told else {}))
