"""What a mouse, a key or a finger does over the table. The window makes these, and a page sends them as JSON."""

from collections.abc import Sequence
from typing import Annotated, Literal

import msgspec
import numpy as np

from turmbau.base.arrays import Floats
from turmbau.geometry.picking import Hit, at_the_builds_depth, pick
from turmbau.play.messages import snake_case
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import Vector, Z, heading, vector

_Length = Annotated[float, msgspec.Meta(ge=-1e5, le=1e5)]
_Vector = tuple[_Length, _Length, _Length]
_Heading = Annotated[float, msgspec.Meta(ge=-360, le=360)]
_Count = Annotated[int, msgspec.Meta(ge=0, le=2**53)]
Deed = Literal["throw", "push", "blow", "slap", "pull_paper", "roll"]
Turning = Literal[
    "upright", "lying", "quarter", "left", "right", "fine_left", "fine_right", "tip", "tilt_left", "tilt_right"
]


class Gesture(msgspec.Struct, frozen=True, kw_only=True, tag_field="say", tag=snake_case, forbid_unknown_fields=True):
    serial: _Count = 0
    """A page numbers its gestures, to learn which of them the host's picture already shows."""


class Pointer(Gesture, frozen=True, tag="aim"):
    eye_mm: _Vector
    direction: _Vector
    snap: bool = True
    sideways: bool = False
    """Whether the view is so level that no top can be pointed at."""

    @property
    def ray(self) -> tuple[Floats, Floats]:
        return np.array(self.eye_mm), np.array(self.direction) / np.linalg.norm(self.direction)

    def hit(self, pieces: Sequence[Piece], poses: Floats | None = None) -> Hit | None:
        """Seen from the side, all the air stands for the table under it, at the build's depth."""
        hit = pick(pieces, *self.ray, poses)
        if not self.sideways or (hit and hit.piece):
            return hit
        x, y, _ = at_the_builds_depth(pieces, *self.ray, poses)
        return Hit(None, vector((x, y, 0)), Z)


class PickUp(Gesture, frozen=True):
    piece: str
    at: Pointer | None = None
    """One from the table is gripped there."""


class Turn(Gesture, frozen=True):
    how: Turning
    heading_deg: _Heading = 90.0
    """The way that the player looks."""


class Lean(Gesture, frozen=True):
    on: bool = True


class PutDown(Gesture, frozen=True):
    """Where it is shown; with `steady`, into the second hand."""

    steady: bool = False
    sight: _Count | None = None
    """From a page, the number of the picture that the player saw."""


class Nudge(Gesture, frozen=True):
    """Of the hand that holds a piece, as seen by a player who looks along the heading."""

    right_mm: _Length
    away_mm: _Length
    heading_deg: _Heading
    steady: bool = False

    def moved(self, point_mm: Vector) -> Vector:
        (x, y, z), (away_x, away_y, _) = point_mm, heading(self.heading_deg)
        return x + self.right_mm * away_y + self.away_mm * away_x, y - self.right_mm * away_x + self.away_mm * away_y, z


class Stroke(Gesture, frozen=True):
    """A drag that stands for a move of the hand: where it starts, which way it goes, and how hard."""

    deed: Deed
    from_mm: _Vector
    piece: str | None
    heading_deg: _Heading
    """On the table, counter-clockwise from +x."""
    strength: Annotated[float, msgspec.Meta(ge=0, le=1)]
    count: int | None = None
    """Of the dice to throw."""

    @staticmethod
    def at(start: Hit, deed: Deed, heading_deg: float, strength: float) -> "Stroke":
        return Stroke(deed, start.point_mm, start.piece.id if start.piece else None, heading_deg, strength)


AnyGesture = PickUp | Pointer | Turn | Lean | PutDown | Nudge | Stroke
