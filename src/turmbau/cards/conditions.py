"""What a card can ask of a tower, as composable data. `formulas.py` says what each form means."""

import math
from collections.abc import Iterator
from typing import Any, Literal, TypeVar, cast, get_args

from msgspec import Struct
from msgspec.structs import astuple, force_setattr

from turmbau.base.errors import InputError, unknown
from turmbau.base.tolerances import ROUNDING_MM, TOPMOST_MM
from turmbau.geometry.orientation import ORIENTATIONS, Orientation
from turmbau.scene.colors import COLORS, Color

TIE_MM = TOPMOST_MM + ROUNDING_MM

Level = Literal["bottom", "topmost"]
Bound = Literal["at_least", "at_most", "exactly"]
Comparison = Literal["more", "fewer", "as_many", "at_least_as_many", "at_most_as_many"]
Contact = Literal["touches", "rests_on", "carries"]
CONTACTS = get_args(Contact)
Relation = Contact | Literal["higher", "lower", "level", "same_color"]


class Bricks(Struct, frozen=True):
    """The bricks that have one of `colors`, one of `orientations`, `level`, and the trait `that`. Empty means any."""

    colors: tuple[Color, ...] = ()
    orientations: tuple[Orientation, ...] = ()
    level: Level | None = None
    """A bottom brick is one that touches the floor."""
    that: "Trait | None" = None

    def __post_init__(self) -> None:
        for field, what, known in (
            ("colors", "color", COLORS),
            ("orientations", "orientation", ORIENTATIONS),
        ):
            given = getattr(self, field)
            given = (given,) if isinstance(given, str) else given
            for name in given:
                if name not in known:
                    raise unknown(what, name, known)
            force_setattr(self, field, tuple(name for name in known if name in given))
        if self.level not in (None, "bottom", "topmost"):
            raise unknown("level", self.level, ("bottom", "topmost"))


class Amount(Struct, frozen=True):
    """How many of some bricks. "every" holds when there are none; "both" needs exactly two."""

    kind: Bound | Literal["every", "both"]
    number: int = 0

    def __post_init__(self) -> None:
        if self.kind not in (kinds := ("at_least", "at_most", "exactly", "every", "both")):
            raise unknown("amount", self.kind, kinds)
        if self.number < 0:
            raise InputError(f"an amount cannot be {self.number}")
        if self.kind == "at_most" and self.number == 0:
            force_setattr(self, "kind", "exactly")

    def allows(self, count: Any, out_of: Any) -> Any:
        """Takes numbers, or arrays of them."""
        match self.kind:
            case "at_least":
                return count >= self.number
            case "at_most":
                return count <= self.number
            case "exactly":
                return count == self.number
            case "every":
                return count == out_of
            case "both":
                return (count == out_of) & (count == 2)


SOME = Amount("at_least", 1)
NO = Amount("exactly", 0)
EVERY = Amount("every")
BOTH = Amount("both")


class Is(Struct, frozen=True):
    """The brick is one of `bricks`."""

    bricks: Bricks


class Related(Struct, frozen=True):
    """The brick has this relation to `amount` of the other `bricks`.

    Higher, lower and level compare highest points, with the same tie as topmost.
    """

    relation: Relation
    amount: Amount
    bricks: Bricks = Bricks()


class TouchesOwnColor(Struct, frozen=True):
    """The brick touches another of its own colour."""

    how: Contact = "touches"


class TouchesColors(Struct, frozen=True):
    """The bricks that this one touches have `amount` different colours."""

    amount: Amount
    how: Contact = "touches"
    besides_own: bool = False


class Bridges(Struct, frozen=True):
    """The brick rests on two of `bricks` that do not touch each other."""

    bricks: Bricks = Bricks()


class Lacks(Struct, frozen=True):
    trait: "Trait"


class HasAll(Struct, frozen=True):
    traits: tuple["Trait", ...]


class HasAny(Struct, frozen=True):
    traits: tuple["Trait", ...]


Trait = Is | Related | TouchesOwnColor | TouchesColors | Bridges | Lacks | HasAll | HasAny


BRIDGES = Bricks(that=Bridges())


class Count(Struct, frozen=True):
    """`amount` of `bricks` have `trait`, or lack it if `negated`."""

    amount: Amount
    bricks: Bricks
    trait: Trait
    negated: bool = False


class Compare(Struct, frozen=True):
    """There are more of `left` than of `right`, or fewer, or as many. Each of `right` counts so many `times`."""

    left: Bricks
    relation: Comparison
    right: Bricks
    times: int = 1


class Total(Struct, frozen=True):
    """The tower holds `amount` of `bricks`."""

    amount: Amount
    bricks: Bricks = Bricks()


class PerColor(Struct, frozen=True):
    """`colors` of the colours in the tower, not counting those `excepted`, each have `amount` of `bricks`."""

    colors: Amount
    amount: Amount
    bricks: Bricks
    excepted: tuple[Color, ...] = ()


class Height(Struct, frozen=True):
    """The tower's height against so many units, with the same tie as topmost; "over" and "under" are strict."""

    bound: Bound | Literal["over", "under"]
    units: float
    unit: Literal["mm", "vertical", "horizontal"] = "mm"
    """A millimetre, or one of the tower's own bricks in that orientation."""

    def mm(self, brick_width_mm: float, brick_length_mm: float) -> float:
        return self.units * {"mm": 1, "vertical": brick_length_mm, "horizontal": brick_width_mm}[self.unit]

    def range_mm(self, brick_width_mm: float, brick_length_mm: float) -> tuple[float, float]:
        """From where to where the top may lie."""
        mm = self.mm(brick_width_mm, brick_length_mm)
        return {
            "at_least": (mm - TIE_MM, math.inf),
            "at_most": (-math.inf, mm + TIE_MM),
            "exactly": (mm - TIE_MM, mm + TIE_MM),
            "over": (mm + ROUNDING_MM, math.inf),
            "under": (-math.inf, mm - ROUNDING_MM),
        }[self.bound]


class Symmetric(Struct, frozen=True):
    pass


class OneTower(Struct, frozen=True):
    pass


class AllOf(Struct, frozen=True):
    parts: tuple["Condition", ...]


class AnyOf(Struct, frozen=True):
    parts: tuple["Condition", ...]


class Not(Struct, frozen=True):
    part: "Condition"


Condition = Count | Compare | Total | PerColor | Height | Symmetric | OneTower | AllOf | AnyOf | Not


_Either = TypeVar("_Either", bound=str)
_INVERSES = {"rests_on": "carries", "carries": "rests_on", "higher": "lower", "lower": "higher"}


def inverse(relation: _Either) -> _Either:
    """The same relation, as the other brick has it."""
    return cast(_Either, _INVERSES.get(relation, relation))


def from_layer(layer: int) -> Bricks:
    """The bricks in this layer or a higher one. Each is one layer above the highest that it rests on."""
    return Bricks(that=Related("rests_on", SOME, from_layer(layer - 1))) if layer > 1 else Bricks()


def least_layer(bricks: Bricks) -> int:
    """The inverse of `from_layer`; 0 for any other bricks."""
    if not isinstance(bricks.that, Related):
        return int(bricks == Bricks())
    below = least_layer(bricks.that.bricks)
    return below + 1 if bricks == from_layer(below + 1) else 0


def parts_of(whole: object) -> Iterator[object]:
    """A condition, and all that it is made of."""
    yield whole
    if isinstance(whole, tuple | Struct):
        for part in whole if isinstance(whole, tuple) else astuple(whole):
            yield from parts_of(part)
