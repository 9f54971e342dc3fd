"""What a puzzle may ask of a build, and what it may score. Each says itself in words."""

from typing import Annotated, ClassVar

from msgspec import Meta, Struct

from turmbau.base.errors import InputError
from turmbau.base.language import tr
from turmbau.scene.actions import Shake
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import Vector

MOST_STARS = 3
_Mm = Annotated[float, Meta(ge=-10_000, le=10_000)]


class _Goal(Struct, frozen=True, kw_only=True, tag_field="goal"): ...


class OffTheTable(_Goal, frozen=True, tag="off_the_table"):
    def __str__(self) -> str:
        return tr("None of your pieces touches the table")


class UseAll(_Goal, frozen=True, tag="use_all"):
    def __str__(self) -> str:
        return tr("Every piece is used")


class InOneRow(_Goal, frozen=True, tag="in_one_row"):
    """It makes the problem a plane one: a block that is turned would reach out with its diagonal."""

    def __str__(self) -> str:
        return tr("They lie in one row, none turned")


class KeepClear(_Goal, frozen=True, tag="keep_clear"):
    center_mm: tuple[_Mm, _Mm, _Mm]
    size_mm: Vector

    def __post_init__(self) -> None:
        _ = self.space

    @property
    def space(self) -> Piece:
        return Piece(id="space", kind="block", position_mm=self.center_mm, size_mm=self.size_mm, mass_g=1)

    def __str__(self) -> str:
        return tr("The marked space stays free")


class Join(_Goal, frozen=True, tag="join"):
    pieces: tuple[str, str]

    def __str__(self) -> str:
        return tr("Your pieces join the two sides")


class Reach(_Goal, frozen=True, tag="reach"):
    height_mm: Annotated[float, Meta(ge=1, le=10_000)]

    def __str__(self) -> str:
        return tr("It is at least {mm:g} mm high", mm=self.height_mm)


class BearTilt(_Goal, frozen=True, tag="tilt"):
    tilt_deg: Annotated[float, Meta(ge=1, le=55)]

    def __str__(self) -> str:
        return tr("It bears a tilt of {degrees:g}° in every direction", degrees=self.tilt_deg)


class BearShake(_Goal, frozen=True, tag="shake"):
    amplitude_mm: float
    hz: float
    seconds: Annotated[float, Meta(ge=0.1, le=10)]

    def __post_init__(self) -> None:
        _ = self.shakes

    @property
    def shakes(self) -> list[Shake]:
        """One after the other: along x, and along y."""
        way = {"amplitude_mm": self.amplitude_mm, "hz": self.hz, "seconds": self.seconds}
        return [Shake(by="test", at_s=turn * self.seconds, heading_deg=90 * turn, **way) for turn in (0, 1)]

    def __str__(self) -> str:
        return tr("It survives a shake, sideways and then to and fro")


class BearLoad(_Goal, frozen=True, tag="load"):
    piece: Piece
    """It is let down from above, at its x and y."""

    def __str__(self) -> str:
        return tr("It carries {grams:g} g at the marked place", grams=self.piece.mass_g)


Look = OffTheTable | UseAll | InOneRow | KeepClear | Join | Reach
"""Those that a look at the build decides."""
Trial = BearTilt | BearShake | BearLoad
"""Those that a test decides."""
Goal = Look | Trial


class _Score(Struct, frozen=True, kw_only=True, tag_field="measure"):
    marks: tuple[_Mm, _Mm, _Mm]
    """For one, two and three stars."""
    best_known: float | None = None
    sign: ClassVar[int] = 1
    """−1 where less is better."""

    def __post_init__(self) -> None:
        ladder = [*self.marks, *([] if self.best_known is None else [self.best_known])]
        if ladder != sorted(ladder, reverse=self.sign < 0):
            raise InputError(tr("marks and best_known must run from the easiest to the hardest"))

    def beats(self, value: float, other: float) -> bool:
        return self.sign * value > self.sign * other

    def stars(self, value: float) -> int:
        return sum(not self.beats(mark, value) for mark in self.marks)

    def spelled(self, value: float) -> str:
        return tr("{value:g}", value=round(float(value), 1))


class _Length(_Score, frozen=True, kw_only=True):
    def spelled(self, value: float) -> str:
        return f"{super().spelled(value)} mm"


class Overhang(_Length, frozen=True, kw_only=True, tag="overhang"):
    beyond: str
    """The given piece whose edge towards +x counts."""

    def __str__(self) -> str:
        return tr("Overhang")


class Height(_Length, frozen=True, kw_only=True, tag="height"):
    def __str__(self) -> str:
        return tr("Height")


class TiltMargin(_Score, frozen=True, kw_only=True, tag="tilt_margin"):
    def spelled(self, value: float) -> str:
        return f"{super().spelled(value)}°"

    def __str__(self) -> str:
        return tr("Tilt that it bears")


class Removed(_Score, frozen=True, kw_only=True, tag="removed"):
    def __str__(self) -> str:
        return tr("Pieces taken out")


class Used(_Score, frozen=True, kw_only=True, tag="used"):
    sign = -1

    def __str__(self) -> str:
        return tr("Pieces used")


Score = Overhang | Height | TiltMargin | Removed | Used


def star_row(stars: int) -> str:
    return "★" * stars + "☆" * (MOST_STARS - stars)
