"""What a guest can say. The host serves its own page, so the two always change together."""

from typing import Annotated, Any, Literal

import msgspec

from turmbau.base.errors import InputError
from turmbau.base.language import tr
from turmbau.play.messages import snake_case

_Coordinate = Annotated[float, msgspec.Meta(ge=-1e5, le=1e5)]
_Point = tuple[_Coordinate, _Coordinate, _Coordinate]
_Heading = Annotated[float, msgspec.Meta(ge=-360, le=360)]
_Strength = Annotated[float, msgspec.Meta(ge=0, le=1)]
Language = Literal["en", "de"]
Turning = Literal["upright", "lying", "quarter", "left", "right", "tip", "tilt_left", "tilt_right"]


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
    """In the lobby, at a new seat or under a new name. In a game, at a free seat."""

    name: str
    seat: int | None = None
    stored_key: str | None = None
    """The seat's key that the browser has just now, which another of its tabs may have got."""


class Stand(Message, frozen=True): ...


class TakeBack(Message, frozen=True):
    """The guest's own seat, from the bot that has been playing it."""


class StandBy(Message, frozen=True):
    """A watcher becomes the bystander of the French edition."""


class Shift(Message, frozen=True):
    """In the lobby, one place further down, or from the last to the first."""


class AddBot(Message, frozen=True): ...


class Free(Message, frozen=True):
    seat: int


class HandToBot(Message, frozen=True):
    seat: int


class Choose(Message, frozen=True):
    """One of the values of a field: in the lobby, or before a deal."""

    field: str
    value: str


class Start(Message, frozen=True): ...


class End(Message, frozen=True):
    """Back to the lobby."""


class Move(Message, frozen=True):
    """A command as in docs/games.md, for the guest's own seat."""

    command: Any


class Throw(Message, frozen=True):
    """By a stroke that starts over this point."""

    count: int
    from_mm: _Point
    heading_deg: _Heading
    strength: _Strength


class Rest(Message, frozen=True):
    """The page is out of sight, so what the seat holds is put back."""


class Handling(Message, frozen=True):
    """The base of what is done with a held brick."""


class AimRay(Handling, frozen=True, tag="aim"):
    eye_mm: _Point
    direction: _Point
    snap: bool = True


class Turn(Handling, frozen=True):
    how: Turning
    heading_deg: _Heading = 90.0
    """The way that the guest looks."""


class Lean(Handling, frozen=True):
    on: bool = True


class PutDown(Handling, frozen=True):
    """Where it is shown; over the supply, it goes back there."""

    steady: bool = False


_Seating = Sit | Stand | TakeBack | StandBy | Shift | AddBot | Free | HandToBot
_Any = Hello | Seen | Speak | _Seating | Choose | Start | End | Move | Throw | Rest | AimRay | Turn | Lean | PutDown
_DECODER: msgspec.json.Decoder[Message] = msgspec.json.Decoder(_Any)


def read_message(text: str | bytes) -> Message:
    try:
        return _DECODER.decode(text)
    except (msgspec.DecodeError, RecursionError, UnicodeError) as error:
        raise InputError(tr("the message is not understood: {why}", why=str(error)[:200])) from None
