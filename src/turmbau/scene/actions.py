"""What a player can do to the table. Headings are in degrees, counter-clockwise from +x."""

import msgspec

from turmbau.base.errors import InputError, located, require_between
from turmbau.base.names import look_of, require_visible
from turmbau.scene.pieces import TABLE_REACH_MM, Piece
from turmbau.scene.rotations import ZERO, Vector

MAX_SECONDS = 1e7
MAX_SPEED_MM_S = 10_000.0


def _require_within(field: str, values: Vector, limit: float) -> None:
    for value in values:
        require_between(field, value, -limit, limit)


class _Action(msgspec.Struct, frozen=True, kw_only=True, tag_field="do"):
    at_s: float = 0.0
    by: str

    def __post_init__(self) -> None:
        require_between("at_s", self.at_s, 0, MAX_SECONDS)
        with located("by"):
            require_visible(self.by)
        if not look_of(self.by):
            raise InputError("by must name a player")
        self._validate()

    def _validate(self) -> None:
        pass


class Place(_Action, frozen=True, kw_only=True, tag="place"):
    """Let go of a new piece at its pose."""

    piece: Piece


class Throw(_Action, frozen=True, kw_only=True, tag="throw"):
    """Let go of a new piece that is already moving."""

    piece: Piece
    velocity_mm_s: Vector
    spin_rad_s: Vector = ZERO

    def _validate(self) -> None:
        _require_within("velocity_mm_s", self.velocity_mm_s, MAX_SPEED_MM_S)
        _require_within("spin_rad_s", self.spin_rad_s, 200)


class Remove(_Action, frozen=True, kw_only=True, tag="remove"):
    """The piece vanishes."""

    target: str


class Push(_Action, frozen=True, kw_only=True, tag="push"):
    """A flick: adds this velocity to the piece."""

    target: str
    velocity_mm_s: Vector

    def _validate(self) -> None:
        _require_within("velocity_mm_s", self.velocity_mm_s, MAX_SPEED_MM_S)


class _Lasting(_Action, frozen=True, kw_only=True):
    elapsed_s: float = 0.0
    """How long it has gone on already, in a scene that was taken in the middle of it."""

    def __post_init__(self) -> None:
        super().__post_init__()
        require_between("elapsed_s", self.elapsed_s, 0, 60)


class Shake(_Lasting, frozen=True, kw_only=True, tag="shake"):
    """The table moves by A·sin(2πft)·sin(πt/T), along x unless a heading is given."""

    amplitude_mm: float
    hz: float
    seconds: float
    heading_deg: float = 0.0

    def _validate(self) -> None:
        require_between("amplitude_mm", self.amplitude_mm, -200, 200)
        require_between("hz", self.hz, 0, 60)
        require_between("seconds", self.seconds, 0.01, 60)
        require_between("heading_deg", self.heading_deg, -360, 360)


class Slap(_Lasting, frozen=True, kw_only=True, tag="slap"):
    """A flat hand hits the table, which rings down and sideways."""

    amplitude_mm: float = 2.0
    heading_deg: float = 0.0

    def _validate(self) -> None:
        require_between("amplitude_mm", self.amplitude_mm, 0, 10)
        require_between("heading_deg", self.heading_deg, -360, 360)


class Blow(_Lasting, frozen=True, kw_only=True, tag="blow"):
    """A level jet of air through `at_mm`. Its speed falls to 1/e at `radius_mm` from its axis."""

    at_mm: Vector
    heading_deg: float = 0.0
    speed_mm_s: float = 10_000.0
    radius_mm: float = 40.0
    seconds: float = 0.6

    def _validate(self) -> None:
        _require_within("at_mm", self.at_mm, TABLE_REACH_MM)
        require_between("heading_deg", self.heading_deg, -360, 360)
        require_between("speed_mm_s", self.speed_mm_s, 0, 50_000)
        require_between("radius_mm", self.radius_mm, 1, 10_000)
        require_between("seconds", self.seconds, 0.01, 60)


class PullPaper(_Lasting, frozen=True, kw_only=True, tag="pull_paper"):
    """Pull the scene's paper along the table, until it is out or the arm is at its end."""

    speed_mm_s: float = 2000.0
    heading_deg: float = 0.0

    def _validate(self) -> None:
        require_between("speed_mm_s", self.speed_mm_s, 50, MAX_SPEED_MM_S)
        require_between("heading_deg", self.heading_deg, -360, 360)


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
