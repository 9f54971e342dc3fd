"""What a guest can say. The host serves its own page, so the two always change together."""

from typing import Any, Literal

import msgspec

from turmbau.base.errors import InputError
from turmbau.base.language import tr
from turmbau.hand.gestures import AnyGesture, Gesture
from turmbau.hand.together import TowerGesture
from turmbau.play.messages import snake_case

Language = Literal["en", "de"]
Extra = Literal["xray", "replay", "knocks"]


class Message(msgspec.Struct, frozen=True, tag_field="say", tag=snake_case, forbid_unknown_fields=True): ...


class Hello(Message, frozen=True):
    """The first message. With no key that fits, the guest watches."""

    language: Language = "en"
    seat_key: str | None = None
    host_key: str | None = None


class Seen(Message, frozen=True):
    """The page has dealt with the updates up to this one."""

    update: int


class Speak(Message, frozen=True):
    language: Language


class Sit(Message, frozen=True):
    """At that free seat. With none given, at a new one: in the lobby, or in a game that can be joined."""

    name: str
    seat: int | None = None
    stored_key: str | None = None
    """The seat's key that the browser has just now, which another of its tabs may have got."""


class Rename(Message, frozen=True):
    name: str


class Stand(Message, frozen=True): ...


class TakeBack(Message, frozen=True):
    """The guest's own seat, from the bot that has been playing it."""

    seat: int | None = None
    """Which, for a window that has several."""


class StandBy(Message, frozen=True):
    """A watcher becomes the bystander of the French edition."""


class Shift(Message, frozen=True):
    """In the lobby, one place further down, or from the last to the first."""


class AddBot(Message, frozen=True): ...


class Unseat(Message, frozen=True):
    seat: int
    who: str | None = None
    """The place's `holder` as the sender saw it. If that has gone, nothing happens."""
    if_absent: bool = False
    """Whether it was meant only because they were gone."""


class Free(Unseat, frozen=True): ...


class HandToBot(Unseat, frozen=True): ...


class Noted(Message, frozen=True):
    """The guest has read what was kept for them alone."""


class Choose(Message, frozen=True):
    """One of the values of a field: in the lobby, or before a deal."""

    field: str
    value: str


class Start(Message, frozen=True):
    away: tuple[str, ...] = ()
    """The names of those whom the sender knows to be away. If anyone else is, the game does not start."""
    without_them: bool = False
    """Otherwise they keep their seats, and bots stand in."""


class End(Message, frozen=True):
    """Back to the lobby."""

    midway: bool = False
    """If the game has come to its own end since, the result stays."""


class Move(Message, frozen=True):
    """A command as in docs/games.md, for the guest's own seat."""

    command: Any


class Show(Message, frozen=True):
    """What a page is sent only while it asks for it."""

    what: Extra
    on: bool = True


class Rest(Message, frozen=True):
    """The page is out of sight, so what the seat holds is put back."""


class Wake(Message, frozen=True):
    """The page is in sight again."""


AboutSeats = Sit | Rename | Stand | TakeBack | StandBy | Shift | AddBot | Free | HandToBot
_Any = (
    Hello
    | Seen
    | Speak
    | AboutSeats
    | Noted
    | Choose
    | Start
    | End
    | Move
    | Show
    | Rest
    | Wake
    | AnyGesture
    | TowerGesture
)
_DECODER: msgspec.json.Decoder[Message | Gesture] = msgspec.json.Decoder(_Any)


def read_message(text: str | bytes) -> Message | Gesture:
    try:
        return _DECODER.decode(text)
    except (msgspec.DecodeError, RecursionError, UnicodeError) as error:
        raise InputError(tr("the message is not understood: {why}", why=str(error)[:200])) from None
