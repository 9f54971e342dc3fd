"""What a player can do to the table. Headings are in degrees, counter-clockwise from +x."""

import math
from functools import cache
from typing import Annotated, Any, get_args, get_origin, get_type_hints

import msgspec
from msgspec.structs import force_setattr

from turmbau.base.errors import InputError, located, require_between
from turmbau.base.language import tr
from turmbau.base.names import look_of, require_visible
from turmbau.scene.arguments import four, number, text, three
from turmbau.scene.pieces import MOST_SIDE_MM, TABLE_REACH_MM, Piece
from turmbau.scene.rotations import ZERO, Quaternion, Vector, unit

MAX_SECONDS = 1e7
MAX_SPEED_MM_S = 10_000.0
MAX_SPIN_RAD_S = 200.0
MAX_FORCE_N = 1000.0
BRAKING_S = 0.1  # in which a hand that drags comes to a stop

# A field's two annotations are the least and the most that it, or each of its parts, may be.
_Heading = Annotated[float, -360, 360]
_Seconds = Annotated[float, 0.01, 60]
_Point = Annotated[Vector, -TABLE_REACH_MM, TABLE_REACH_MM]
_Velocity = Annotated[Vector, -MAX_SPEED_MM_S, MAX_SPEED_MM_S]


@cache
def _limited_fields(kind: type) -> dict[str, Any]:
    hints = get_type_hints(kind, include_extras=True)
    return {field: get_args(hint) for field, hint in hints.items() if get_origin(hint) is Annotated}


class _Action(msgspec.Struct, frozen=True, kw_only=True, tag_field="do"):
    at_s: Annotated[float, 0, MAX_SECONDS] = 0.0
    by: str

    def __post_init__(self) -> None:
        for field in ("by", "target"):
            if hasattr(self, field):
                force_setattr(self, field, text(field, getattr(self, field)))
        with located("by"):
            require_visible(self.by)
        if not look_of(self.by):
            raise InputError("by must name a player")
        for field, (kind, least, most) in _limited_fields(type(self)).items():
            # Plain floats, since numpy's single precision would give another result than the saved scene does.
            given = getattr(self, field)
            force_setattr(self, field, read := number(field, given) if kind is float else three(field, given))
            for value in read if isinstance(read, tuple) else [read]:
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

    at_mm: _Point
    heading_deg: _Heading = 0.0
    speed_mm_s: Annotated[float, 0, 50_000] = 10_000.0
    radius_mm: Annotated[float, 1, 10_000] = 40.0
    seconds: _Seconds = 0.6


class PullPaper(_Lasting, frozen=True, kw_only=True, tag="pull_paper"):
    """Pull the scene's paper along the table, until it is out or the arm is at its end."""

    speed_mm_s: Annotated[float, 50, MAX_SPEED_MM_S] = 2000.0
    heading_deg: _Heading = 0.0


class Drag(_Lasting, frozen=True, kw_only=True, tag="drag"):
    """A hand grips the piece at `at_mm`, goes straight to `to_mm`, and lets go. Its force may not be enough."""

    target: str
    at_mm: _Point
    to_mm: _Point
    seconds: _Seconds = 1.0
    max_force_n: Annotated[float, 0, MAX_FORCE_N] = 5.0
    hold_s: Annotated[float, 0, 60] = 0.0
    """How long the hand stays at `to_mm` before it lets go."""
    max_torque_n_mm: Annotated[float, 0, 100 * MAX_FORCE_N] = 0.0
    """With which the fingers hold the piece against turning. Without, it swivels about the gripped point."""
    rotation: Quaternion | None = None
    """To which they turn it; by default, as it was gripped."""
    grip_mm: Vector | None = None
    """The gripped point along the piece's own axes, wherever the piece is. `at_mm` is then only where the hand starts.

    Such a drag takes over from one by the same player that has the same grip on the same piece.
    """
    elapsed_s: Annotated[float, 0, 120] = 0.0

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.grip_mm is not None:
            force_setattr(self, "grip_mm", three("grip_mm", self.grip_mm))
        for coordinate in self.grip_mm or ():
            require_between("grip_mm", coordinate, -MOST_SIDE_MM, MOST_SIDE_MM)
        if self.rotation is not None:
            force_setattr(self, "rotation", unit(four("rotation", self.rotation)))
        if math.dist(self.at_mm, self.to_mm) > MAX_SPEED_MM_S * self.seconds:
            raise InputError(tr("a hand goes at most {most:g} mm/s; give it more seconds", most=MAX_SPEED_MM_S))

    def hand_after(self, elapsed_s: float) -> tuple[Vector, Vector]:
        """Its place and velocity. It goes evenly, and brakes at the end, so that it throws nothing."""
        braking_s, left_s = min(BRAKING_S, self.seconds), self.seconds - elapsed_s
        if left_s <= 0:
            return self.to_mm, ZERO
        pace = min(left_s / braking_s, 1) / (self.seconds - braking_s / 2)
        left = pace * (left_s - min(left_s, braking_s) / 2)
        x, y, z = (to - at for at, to in zip(self.at_mm, self.to_mm, strict=True))
        to_x, to_y, to_z = self.to_mm
        return (to_x - left * x, to_y - left * y, to_z - left * z), (pace * x, pace * y, pace * z)


Action = Place | Throw | Remove | Push | Shake | Slap | Blow | PullPaper | Drag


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
