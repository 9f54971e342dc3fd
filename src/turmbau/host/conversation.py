"""One page and the party, whatever carries their words: its hello, its messages, their limits, and its updates."""

import asyncio
import logging
import time
from abc import ABC, abstractmethod
from contextlib import suppress

import msgspec
from aiohttp import WSCloseCode

from turmbau.base.errors import InputError, TurmbauError
from turmbau.base.language import speaking, tr
from turmbau.base.message import for_players
from turmbau.hand.gestures import Gesture
from turmbau.host import limits
from turmbau.host.guest import Guest
from turmbau.host.messages import Hello, Message, Seen, read_message
from turmbau.host.moments import Mark, Moment, gone_by
from turmbau.host.party import Party
from turmbau.host.screens.screens import Screen

REPLACED, FULL, STOPPED = 4001, 4002, 4003
"""Our own closing codes. After the first two, the page waits to be told to try again."""
_BEAT_S = 3.0  # a page that hears nothing is sent an empty update, or it would think the host gone
_QUICK_S, _REST_FACTOR = 0.003, 3  # after a slower message, a guest waits this many times as long as it took
_LONGEST_REST_S = 0.5


class _Envelope(msgspec.Struct, frozen=True):
    """What any message may carry beside its own fields."""

    moment: Moment | None = None
    receipt: int | None = None
    """The next update repeats it, so that the page knows that the message has arrived."""


class Conversation(ABC):
    """Nothing queues up for a slow page. It skips the states that it has missed, so it costs the others nothing."""

    def __init__(self, party: Party) -> None:
        self.guest: Guest | None = None
        self._party, self._has_news = party, asyncio.Event()
        self._allowance, self._heard_at = float(limits.MOST_MESSAGES_AT_ONCE), time.monotonic()
        self._latest: Screen = {}
        self._sent: Screen = {}
        self._updates = self._seen = 0
        self._receipt: int | None = None

    @property
    @abstractmethod
    def closed(self) -> bool: ...

    @abstractmethod
    async def close(self, code: int, reason: str = "") -> None: ...

    def show(self, screens: dict[Guest, Screen]) -> None:
        if self.guest in screens:
            self._latest = screens[self.guest]
        self._has_news.set()

    async def _greet(self, text: str | bytes) -> Guest | None:
        try:
            hello = read_message(text)
        except InputError:
            hello = None
        if not isinstance(hello, Hello):
            await self.close(WSCloseCode.POLICY_VIOLATION, "the first message must be hello")
            return None
        try:
            with self._party.lock, speaking(hello.language):
                self.guest = self._party.admit(hello)
        except TurmbauError as error:
            await self.close(FULL, str(error))
        return self.guest

    def _leave(self) -> None:
        if self.guest:
            with self._party.lock:
                self._party.leave(self.guest)

    async def _within_allowance(self) -> bool:
        """Counts one message, and closes if that is too many."""
        now = time.monotonic()
        earned, self._heard_at = (now - self._heard_at) * limits.MESSAGES_A_SECOND, now
        self._allowance = min(self._allowance + earned, limits.MOST_MESSAGES_AT_ONCE) - 1
        if is_flood := self._allowance < 0:
            await self.close(WSCloseCode.POLICY_VIOLATION, "too many messages")
        return not is_flood

    async def _hear(self, guest: Guest, text: str | bytes) -> None:
        if guest.replaced:
            return
        began = time.thread_time()
        with self._party.lock, speaking(guest.language):
            try:
                envelope, content = _opened(text)
                self._receipt = envelope.receipt or self._receipt
                self._heed(guest, read_message(content), envelope.moment)
            except TurmbauError as error:
                guest.notices.append(tr("Not now: {error}.", error=for_players(error)))
            except Exception as error:  # one guest's message must never end the evening
                logging.getLogger("turmbau").error("a guest's message failed: %r", error)
                guest.notices.append(tr("Not now: {error}.", error=tr("the host could not do that")))
        self._has_news.set()
        took_s = time.thread_time() - began
        await asyncio.sleep(min(_REST_FACTOR * took_s, _LONGEST_REST_S) if took_s > _QUICK_S else 0)

    def _heed(self, guest: Guest, message: Message | Gesture, seen: Moment | None) -> None:
        if isinstance(message, Seen):
            self._seen = max(self._seen, min(message.update, self._updates))
        elif seen is None or (changed := gone_by(self._party, guest, message, seen)) is None:
            self._party.hear(guest, message)
        elif changed is Mark.TOWER:  # any other change leaves no such button, so its player needs no word
            guest.notices.append(tr("Nothing was done, because the tower had just changed."))

    async def _next_update(self, guest: Guest) -> bytes | None:
        """As soon as there is one. None if there will be no more."""
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(_BEAT_S):
                    await self._has_news.wait()
            if guest.replaced or self.closed:
                return None
            is_beat = not self._has_news.is_set()
            self._has_news.clear()
            if update := self._changes(guest, even_if_none=is_beat):
                return update

    def _changes(self, guest: Guest, even_if_none: bool) -> bytes | None:
        """Only the sections that have changed. One that is gone is null."""
        if self._updates - self._seen >= limits.MOST_UNSEEN_UPDATES:
            return None
        latest, sent = self._latest, self._sent
        changes: dict[str, msgspec.Raw | None] = dict.fromkeys(sent.keys() - latest.keys())
        changes |= {name: msgspec.Raw(section) for name, section in latest.items() if sent.get(name) != section}
        notices = [guest.notices.popleft() for _ in range(len(guest.notices))]
        answers = {name: each for name, each in (("notices", notices), ("receipt", self._receipt)) if each}
        if not (changes or answers or even_if_none):
            return None
        self._sent, self._updates, self._receipt = latest, self._updates + 1, None
        return msgspec.json.encode({"update": self._updates, "changes": changes} | answers)


def _opened(text: str | bytes) -> tuple[_Envelope, str | bytes]:
    """What is malformed stays whole, for `read_message` to say why."""
    try:
        envelope = msgspec.json.decode(text, type=_Envelope)
        fields = msgspec.json.decode(text, type=dict[str, msgspec.Raw])
    except (msgspec.DecodeError, RecursionError, UnicodeError):
        return _Envelope(), text
    own = {name: value for name, value in fields.items() if name not in _Envelope.__struct_fields__}
    return envelope, msgspec.json.encode(own)
