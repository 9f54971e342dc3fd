"""What a bot knows when it plans, and what it makes of the others' thumbs."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import combinations, product
from math import comb, prod

import numpy as np

from turmbau.base.arrays import Bools, Floats, Ints
from turmbau.cards import challenges
from turmbau.cards.conditions import Condition, Height
from turmbau.cards.decks import Card
from turmbau.cards.meaning import meets
from turmbau.play.bricks import BrickView, facts_of, setting_of
from turmbau.scene.pieces import Piece
from turmbau.solver.masks import Towers
from turmbau.solver.rebuilding import Tower
from turmbau.solver.task import Task

_MOST_GUESSES = 20_000
_MOST_KEPT = 300
_MOST_SIGNALS = 250  # the latest; it bounds the work in a long round
_SLIP_ODDS = 0.002  # that a signal is wrong; people make mistakes, and one must not rule out the truth
_LEAST_CHANCE = 1e-4
_SHORTLIST = 2000  # so many towers of one call, the best by their other costs, are held against the whole deck
_NOT_SHORTLISTED_COST = 100.0
_GOOD_SENSE: dict[str | None, tuple[Condition, ...]] = {
    "slap": (Height("at_least", 3.5, "vertical"),),
    "pull_paper": (Height("at_most", 2, "vertical"),),
}

Outline = frozenset[tuple[object, ...]]


def outline(pieces: Sequence[Piece]) -> Outline:
    """What tells one tower from another to the eye: each brick's colour and place."""
    return frozenset((piece.color, *(round(value) for value in piece.position_mm)) for piece in pieces)


@dataclass(frozen=True, eq=False)
class Belief:
    """The sets of cards that another seat may hold."""

    seat: int
    shares: Ints  # (shares, cards): indices into the deck
    chances: Floats

    def content(self, met: Bools) -> Floats:
        """The chance of a raised thumb for each tower, given which (cards, towers) are met."""
        return np.asarray(self.chances.astype(np.float32) @ met[self.shares].all(axis=1))


@dataclass(frozen=True)
class Mind:
    view: BrickView
    deck: Sequence[Card]
    """Every card in the box."""
    rng: np.random.Generator
    learns: bool = True
    """A bot that does not knows only the deck and the cards' backs."""

    @property
    def tower(self) -> Tower:
        assert self.view.table
        return self.view.table.resting.tower

    @cached_property
    def task(self) -> Task:
        """Its own cards and the challenge. A tower that is to be felled should be tall, and one on paper low."""
        view, conditions = self.view, {card.id: card.condition for card in self.deck}
        own = tuple(conditions[card.id] for card in view.cards)
        challenge = challenges.challenge(view.challenge.number) if view.challenge else None
        return Task(own, view.bricks, setting_of(view), challenge, _GOOD_SENSE.get(view.limits.last_step, ()))

    @cached_property
    def beliefs(self) -> list[Belief]:
        """One for each other seat."""
        view, conditions = self.view, tuple(card.condition for card in self.deck)
        first_signal = -_MOST_SIGNALS if self.learns else len(view.signals)
        history = view.signals[first_signal:]
        by_tower = [_cards_met(signal.tower, view.grazing_touches, conditions) for signal in history]
        met = np.array(by_tower, dtype=bool).reshape(len(history), len(conditions)).T.copy()
        others = [seat for seat, other in enumerate(view.seats) if seat != view.seat and other.backs]
        return [self._belief(seat, first_signal, met) for seat in others]

    def doubts(self, beliefs: Sequence[Belief], towers: Towers, costs: Floats) -> Floats:
        """For each tower, minus the logarithm of the chance that these seats are content."""
        whims = self.rng.uniform(0, 0.05, len(costs))
        best = np.argpartition(costs + whims, min(_SHORTLIST, len(costs) - 1))[:_SHORTLIST]
        colors = {color: masks[best] for color, masks in towers.colors.items()}
        shortlist = Towers(towers.shapes, towers.shape_of[best], colors)
        met = np.zeros((len(self.deck), len(best)), dtype=bool)
        for card in {card for belief in beliefs for card in np.unique(belief.shares).tolist()}:
            met[card] = shortlist.meet(self.deck[card].condition)
        doubts = np.full(len(costs), _NOT_SHORTLISTED_COST)
        doubts[best] = -sum(np.log(belief.content(met) + _LEAST_CHANCE) for belief in beliefs)
        return np.asarray(doubts + whims)

    def _belief(self, seat: int, first_signal: int, met: Bools) -> Belief:
        """`met` is (cards, signals)."""
        view, other, history = self.view, self.view.seats[seat], self.view.signals[first_signal:]
        up, down = (np.array([each.thumbs[seat] is shown for each in history], dtype=bool) for shown in (True, False))
        said_no = np.array([seat in signal.noes for signal in history[1:]], dtype=bool)
        shares = self._possible_shares(other.backs, _SLIP_ODDS ** (~met & up).sum(axis=1))
        content = met[shares].all(axis=1)
        spoilt = (met[:, :-1] & ~met[:, 1:])[shares].any(axis=1)
        wrong_thumbs = (content & down) | (~content & up)
        # A bot that may talk never fails to say "no" when another seat breaks one of its cards; a person may.
        by_others = np.array([seat not in signal.movers for signal in history[1:]], dtype=bool)
        waived = view.limits.one_waiver and not view.may_waive
        outspoken = other.bot and not view.limits.silent and not waived
        wrong_noes = said_no != (spoilt & by_others) if outspoken else said_no & ~spoilt
        slips = wrong_thumbs.sum(axis=1) + wrong_noes.sum(axis=1)
        chances = _SLIP_ODDS ** (slips - slips.min())
        kept = np.argsort(-chances * self.rng.uniform(0.9, 1, len(shares)))[:_MOST_KEPT]
        kept = kept[chances[kept] >= _SLIP_ODDS]
        return Belief(seat, shares[kept], chances[kept] / chances[kept].sum())

    def _possible_shares(self, backs: Sequence[int], odds: Floats) -> Ints:
        """All of them; or if there are too many, a sample that favours cards which held whenever the thumb was up."""
        own = {card.id for card in self.view.cards}
        unseen = [(index, card.value) for index, card in enumerate(self.deck) if card.id not in own]
        piles = [([index for index, value in unseen if value == back], backs.count(back)) for back in (2, 3)]
        if prod(comb(len(pile), count) for pile, count in piles) <= _MOST_GUESSES:
            return np.array([twos + threes for twos, threes in product(*(combinations(*pile) for pile in piles))])
        draws = []
        for pile, count in piles:
            arrivals = self.rng.exponential(size=(_MOST_GUESSES, len(pile))) / (odds[pile] + 1e-30)
            draws.append(np.array(pile, dtype=int)[np.argsort(arrivals)[:, :count]])
        return np.hstack(draws)


@lru_cache(maxsize=2 * _MOST_SIGNALS)  # each plan looks at the round's towers again
def _cards_met(tower: tuple[Piece, ...], grazing_touches: bool, conditions: tuple[Condition, ...]) -> list[bool]:
    facts = facts_of(tower, grazing_touches)
    return [meets(condition, facts) for condition in conditions]
