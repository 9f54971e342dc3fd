"""How much a bot likes each of many towers: by what it wants itself, and by the chance that the others are content."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import msgspec
import numpy as np

from turmbau.base.sizes import Sizes
from turmbau.bots.bricks.inference import Belief
from turmbau.cards.challenges import LastStep
from turmbau.cards.conditions import SOME, AllOf, Amount, Condition, Count, Height, Related, Total, TouchesColors
from turmbau.cards.decks import Card
from turmbau.geometry.boxes import Floats
from turmbau.scene.colors import COLORS
from turmbau.solver.masks import Masks, Shapes, Towers

_LEAST_CHANCE = 1e-4
_NOT_SHORTLISTED = -100.0

Wish = tuple[Condition, float]
"""With what it costs to miss it, in the logarithm of a chance."""


@dataclass(frozen=True)
class Appraiser:
    wishes: Sequence[Wish]
    beliefs: Sequence[Belief]
    deck: Sequence[Card]
    rng: np.random.Generator
    shortlist: int
    """Only so many towers of one call, the best by the wishes, are held against the whole deck."""

    def worth(self, shapes: Shapes, table: Masks, price: Floats | float) -> Floats:
        """(shapes, colourings), of each shape in each colouring."""
        size = (len(shapes), table.shape[1])
        return self.worth_of(coloured(shapes, table), np.broadcast_to(price, size).ravel()).reshape(size)

    def worth_of(self, towers: Towers, price: Floats | float) -> Floats:
        """The logarithm of the chance that all are content, less missed wishes and the price."""
        missed = sum(cost * ~towers.meet(condition) for condition, cost in self.wishes)
        own = self.rng.uniform(0, 0.05, len(towers.shape_of)) - missed - price
        best = np.argpartition(-own, min(self.shortlist, len(own) - 1))[: self.shortlist]
        colors = {color: masks[best] for color, masks in towers.colors.items()}
        chance = np.full(len(own), _NOT_SHORTLISTED)
        chance[best] = self._log_chance(Towers(towers.shapes, towers.shape_of[best], colors))
        return np.asarray(own + chance)

    def _log_chance(self, towers: Towers) -> Floats:
        met = np.zeros((len(self.deck), len(towers.shape_of)), dtype=bool)
        for card in {card for belief in self.beliefs for card in np.unique(belief.shares).tolist()}:
            met[card] = towers.meet(self.deck[card].condition)
        return sum((np.log(belief.content(met) + _LEAST_CHANCE) for belief in self.beliefs), np.zeros(met.shape[1]))


def coloured(shapes: Shapes, table: Masks) -> Towers:
    """Each shape in each colouring."""
    shape_of, column = np.indices((len(shapes), table.shape[1])).reshape(2, -1)
    return Towers(shapes, shape_of, dict(zip(COLORS, table[:, column], strict=True)))


def good_sense(last_step: LastStep | None) -> tuple[Condition, ...]:
    """A tower that is to be felled should be tall, and one that is to stay on its feet low."""
    if last_step == "slap":
        return (Height("at_least", 3.5, "vertical"),)
    return (Height("at_most", 2, "vertical"),) if last_step == "pull_paper" else ()


def milestones(condition: Condition, sizes: Sizes) -> Iterator[Condition]:
    """Easier conditions on the way to this one, so that a change can be progress without getting all the way."""
    replace = msgspec.structs.replace
    match condition:
        case AllOf(parts):
            yield from parts
        case Height(bound):
            mm = condition.mm(sizes.brick_width_mm, sizes.brick_length_mm)
            for short_mm in (step * sizes.brick_width_mm for step in range(1, 7)):
                yield from [Height("at_least", mm - short_mm)] * (bound not in ("at_most", "under"))
                yield from [Height("at_most", mm + short_mm)] * (bound not in ("at_least", "over"))
        case Count(amount) | Total(amount):
            yield from (replace(condition, amount=easier) for easier in _easier(amount))
    if isinstance(condition, Count) and isinstance(trait := condition.trait, Related | TouchesColors):
        wants_the_trait = not condition.negated and condition.amount.kind in ("at_least", "every", "both")
        for easier in _easier(trait.amount) if wants_the_trait else ():
            yield replace(condition, trait=replace(trait, amount=easier))


def _easier(amount: Amount) -> Iterator[Amount]:
    if amount.kind in ("every", "both"):
        yield SOME
    if amount.kind in ("at_least", "exactly"):
        yield from (Amount("at_least", number) for number in range(max(amount.number - 2, 1), amount.number))
    if amount.kind in ("at_most", "exactly"):
        yield from (Amount("at_most", amount.number + more) for more in (1, 2))
