"""What a player can do to the table. Headings are in degrees, counter-clockwise from +x."""

from functools import cache
from typing import Annotated, Any, get_args, get_origin, get_type_hints

import msgspec

from turmbau.base.errors import InputError, located, require_between
from turmbau.base.names import look_of, require_visible
from turmbau.scene.pieces import TABLE_REACH_MM, Piece
from turmbau.scene.rotations import ZERO, Vector

MAX_SECONDS = 1e7
MAX_SPEED_MM_S = 10_000.0
MAX_SPIN_RAD_S = 200.0

# A field's two annotations are the least and the most that it, or each of its parts, may be.
_Heading = Annotated[float, -360, 360]
_Seconds = Annotated[float, 0.01, 60]
_Velocity = Annotated[Vector, -MAX_SPEED_MM_S, MAX_SPEED_MM_S]


@cache
def _limited_fields(kind: type) -> dict[str, Any]:
    hints = get_type_hints(kind, include_extras=True)
    return {field: get_args(hint) for field, hint in hints.items() if get_origin(hint) is Annotated}


class _Action(msgspec.Struct, frozen=True, kw_only=True, tag_field="do"):
    at_s: Annotated[float, 0, MAX_SECONDS] = 0.0
    by: str

    def __post_init__(self) -> None:
        with located("by"):
            require_visible(self.by)
        if not look_of(self.by):
            raise InputError("by must name a player")
        for field, (kind, least, most) in _limited_fields(type(self)).items():
            for value in [getattr(self, field)] if kind is float else getattr(self, field):
                require_between(field, value, least, most)


class Place(_Action, frozen=True, kw_only=True, tag="place"):
    """Let go of a new piece at its pose."""

    piece: Piece


class Throw(_Action, frozen=True, kw_only=True, tag="throw"):
    """Let go of a new piece that is already moving."""

    piece: Piece
    velocity_mm_s: _Velocity
    spin_rad_s: Annotated[Vector, -MAX_SPIN_RAD_S, MAX_SPIN_RAD_S] = ZERO


class Remove(_Action, frozen=True, kw_only=True, tag="remove"):
    """The piece vanishes."""

    target: str


class Push(_Action, frozen=True, kw_only=True, tag="push"):
    """A flick: adds this velocity to the piece."""

    target: str
    velocity_mm_s: _Velocity


class _Lasting(_Action, frozen=True, kw_only=True):
    elapsed_s: Annotated[float, 0, 60] = 0.0
    """How long it has gone on already, in a scene that was taken in the middle of it."""


class Shake(_Lasting, frozen=True, kw_only=True, tag="shake"):
    """The table moves by A·sin(2πft)·sin(πt/T), along x unless a heading is given."""

    amplitude_mm: Annotated[float, -200, 200]
    hz: Annotated[float, 0, 60]
    seconds: _Seconds
    heading_deg: _Heading = 0.0


class Slap(_Lasting, frozen=True, kw_only=True, tag="slap"):
    """A flat hand hits the table, which rings down and sideways."""

    amplitude_mm: Annotated[float, 0, 10] = 2.0
    heading_deg: _Heading = 0.0


class Blow(_Lasting, frozen=True, kw_only=True, tag="blow"):
    """A level jet of air through `at_mm`. Its speed falls to 1/e at `radius_mm` from its axis."""

    at_mm: Annotated[Vector, -TABLE_REACH_MM, TABLE_REACH_MM]
    heading_deg: _Heading = 0.0
    speed_mm_s: Annotated[float, 0, 50_000] = 10_000.0
    radius_mm: Annotated[float, 1, 10_000] = 40.0
    seconds: _Seconds = 0.6


class PullPaper(_Lasting, frozen=True, kw_only=True, tag="pull_paper"):
    """Pull the scene's paper along the table, until it is out or the arm is at its end."""

    speed_mm_s: Annotated[float, 50, MAX_SPEED_MM_S] = 2000.0
    heading_deg: _Heading = 0.0


Action = Place | Throw | Remove | Push | Shake | Slap | Blow | PullPaper


# A hand's actions. They exist only in a running game, and are not part of the scene file.


class Carry(_Action, frozen=True, kw_only=True):
    """Hold a new piece, and lead it through one point a tick. Unless let go, it is taken away at the end.

    While the player is still aiming, `Episode.lead` supplies the points.
    """

    piece: Piece
    path_mm: tuple[Vector, ...] = ()


class LetGo(_Action, frozen=True, kw_only=True):
    """Open the fingers. The carried piece keeps its speed, and gains this velocity."""

    target: str
    velocity_mm_s: Vector


class Shift(_Action, frozen=True, kw_only=True):
    """Grip a piece that is on the table, lead it through one point a tick, and leave it there."""

    target: str
    path_mm: tuple[Vector, ...]


AnyAction = Action | Carry | LetGo | Shift
