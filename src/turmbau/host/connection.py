"""One page's WebSocket: its hello, its messages, and the limits on them."""

import asyncio
import logging
import time
from contextlib import suppress

from aiohttp import WSCloseCode, WSMessage, WSMsgType, web

from turmbau.base.errors import InputError, TurmbauError
from turmbau.base.language import speaking, tr
from turmbau.base.message import for_players
from turmbau.host import limits
from turmbau.host.feed import Feed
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
    def __init__(self, party: Party) -> None:
        self.socket = web.WebSocketResponse(
            timeout=1, heartbeat=_PING_S, autoping=False, compress=False, max_msg_size=limits.MOST_MESSAGE_BYTES + 1
        )
        self.feed: Feed | None = None
        self._party, self._has_news = party, asyncio.Event()
        self._allowance, self._heard_at = float(limits.MOST_MESSAGES_AT_ONCE), time.monotonic()

    def show(self, screen: Screen | None) -> None:
        if self.feed and screen is not None:
            self.feed.latest = screen
        self._has_news.set()

    async def serve(self) -> None:
        """Until the socket closes."""
        if not (feed := await self._greet()):
            return
        self.feed, sender = feed, asyncio.create_task(self._send(feed))
        try:
            async for frame in self.socket:
                await self._receive(feed, frame)
        finally:
            sender.cancel()
            with self._party.lock:
                self._party.leave(feed.guest)

    async def close(self, code: int, reason: str = "") -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(2):
                await self.socket.close(code=code, message=reason.encode()[:120].decode(errors="ignore").encode())

    async def _greet(self) -> Feed | None:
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
                return Feed(self._party.admit(hello))
        except TurmbauError as error:
            reason = str(error)
        await self.close(FULL, reason)
        return None

    async def _receive(self, feed: Feed, frame: WSMessage) -> None:
        now = time.monotonic()
        earned, self._heard_at = (now - self._heard_at) * limits.MESSAGES_A_SECOND, now
        self._allowance = min(self._allowance + earned, limits.MOST_MESSAGES_AT_ONCE) - 1
        if self._allowance < 0:
            await self.close(WSCloseCode.POLICY_VIOLATION, "too many messages")
        elif frame.type is WSMsgType.PING:
            await self.socket.pong(frame.data)
        elif frame.type in (WSMsgType.TEXT, WSMsgType.BINARY) and not feed.guest.replaced:
            began = time.thread_time()
            self._hear(feed, frame.data)
            took_s = time.thread_time() - began
            await asyncio.sleep(min(_REST_FACTOR * took_s, _LONGEST_REST_S) if took_s > _QUICK_S else 0)

    def _hear(self, feed: Feed, text: str | bytes) -> None:
        guest = feed.guest
        with self._party.lock, speaking(guest.language):
            try:
                if isinstance(message := read_message(text), Seen):
                    feed.note_seen(message.update)
                else:
                    self._party.hear(guest, message)
            except TurmbauError as error:
                guest.notices.append(tr("Not now: {error}.", error=for_players(error)))
            except Exception as error:  # one guest's message must never end the evening
                logging.getLogger("turmbau").error("a guest's message failed: %r", error)
                guest.notices.append(tr("Not now: {error}.", error=tr("the host could not do that")))
        self._has_news.set()

    async def _send(self, feed: Feed) -> None:
        with suppress(ConnectionError):
            while not feed.guest.replaced:
                with suppress(TimeoutError):
                    async with asyncio.timeout(_BEAT_S):
                        await self._has_news.wait()
                is_beat = not self._has_news.is_set()
                self._has_news.clear()
                if not feed.guest.replaced and (update := feed.next_update(even_if_empty=is_beat)):
                    await self.socket.send_frame(update, WSMsgType.TEXT)
            await asyncio.shield(self.close(REPLACED))
