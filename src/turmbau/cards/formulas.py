"""What each form of a card means, said once, in a few primitives: facts, not, and, or, and counts.

The judge, its reasons, the solver's masks and its proofs know only those. So a new form needs only a case in `lower`.

A formula speaks of the tower, of a brick, or of two bricks, as the facts in it do. A count sums over the last brick:
counting red bricks says something of the tower, and counting touched ones says something of the brick that touches.
"""

import operator
from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import Any, Literal

from msgspec import Struct

from turmbau.cards import conditions as forms
from turmbau.cards.conditions import SOME, Amount, Bricks, Comparison, Condition, Height, Level, Relation, Trait
from turmbau.geometry.orientation import Orientation
from turmbau.scene.colors import Color

COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    "more": operator.gt,
    "fewer": operator.lt,
    "as_many": operator.eq,
    "at_least_as_many": operator.ge,
    "at_most_as_many": operator.le,
}


class Fact(Struct, frozen=True):
    """Of the tower, of a brick, or of two bricks. No brick has a relation to itself."""

    name: Literal["symmetric", "connected", "in_tower", "other"] | Color | Orientation | Level | Relation


class Spans(Struct, frozen=True, dict=True):
    """The one fact of three bricks: the first rests on two of `piers` that do not touch each other."""

    piers: "Selection"

    @cached_property
    def found(self) -> "Formula":
        return And((Fact("rests_on"), self.piers))


class Not(Struct, frozen=True):
    part: "Formula"


class And(Struct, frozen=True, cache_hash=True):
    parts: tuple["Formula", ...]


class Or(Struct, frozen=True):
    parts: tuple["Formula", ...]


class Selection(And, frozen=True):
    """The bricks for which all the parts hold."""

    called: Bricks
    """Only for the words about them."""


class Count(Struct, frozen=True, dict=True, cache_hash=True):
    """`having` holds for `amount` of the bricks `among`. Without it, all of them count."""

    amount: Amount
    among: Selection
    having: "Formula | None" = None
    per_color: Amount | None = None
    """If given, their colours are counted instead: each that has this amount of such bricks."""

    @cached_property
    def found(self) -> "Formula":
        return And((self.among, self.having)) if self.having else self.among


class Compare(Struct, frozen=True):
    """Two counts against each other. Each of `right` counts so many `times`."""

    left: Selection
    comparison: Comparison
    right: Selection
    times: int


Formula = Fact | Height | Spans | Not | And | Or | Count | Compare

IN_TOWER, OTHER, SAME_COLOR = Fact("in_tower"), Fact("other"), Fact("same_color")


@lru_cache(maxsize=4096)
def lower(form: Condition | Trait) -> Formula:
    """A condition becomes a formula of the tower, and a trait one of a brick."""
    match form:
        case forms.Not(part) | forms.Lacks(part):
            return Not(lower(part))
        case forms.AllOf(parts) | forms.HasAll(parts):
            return And(tuple(map(lower, parts)))
        case forms.AnyOf(parts) | forms.HasAny(parts):
            return Or(tuple(map(lower, parts)))

        case forms.Count(amount, bricks, trait, negated):
            return Count(amount, select(bricks), Not(lower(trait)) if negated else lower(trait))
        case forms.Total(amount, bricks):
            return Count(amount, select(bricks))
        case forms.PerColor(colors, amount, bricks, excepted):
            counted = select(Bricks(), *(Not(Fact(color)) for color in excepted))
            return Count(colors, counted, select(bricks), per_color=amount)
        case forms.Compare(left, comparison, right, times):
            return Compare(select(left), comparison, select(right), times)
        case forms.Height():
            return form
        case forms.Symmetric():
            return Fact("symmetric")
        case forms.OneTower():
            return Fact("connected")

        case forms.Is(bricks):
            return select(bricks)
        case forms.Related(relation, amount, bricks):
            return Count(amount, _others(amount, bricks), Fact(relation))
        case forms.TouchesOwnColor(how):
            return Count(SOME, select(Bricks(), SAME_COLOR), Fact(how))
        case forms.TouchesColors(amount, how, besides_own):
            others = select(Bricks(), OTHER, Not(SAME_COLOR)) if besides_own else _others(amount, Bricks())
            return Count(amount, others, Fact(how), per_color=SOME)
        case forms.Bridges(bricks):
            return Spans(select(bricks))


def _others(amount: Amount, bricks: Bricks) -> Selection:
    """Leaving the brick itself out takes time, and matters only where all of them are asked for."""
    return select(bricks, OTHER) if amount.kind in ("every", "both") else select(bricks)


def select(bricks: Bricks, *also: Formula) -> Selection:
    groups = (bricks.colors, bricks.orientations, (bricks.level,) if bricks.level else ())
    kinds = [Or(tuple(map(Fact, names))) if len(names) > 1 else Fact(names[0]) for names in groups if names]
    traits = [lower(bricks.that)] if bricks.that else []
    return Selection((*(kinds or [IN_TOWER]), *traits, *also), called=bricks)
