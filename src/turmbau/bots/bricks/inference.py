"""What a bot makes of the others' thumbs."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations, product
from math import comb

import numpy as np

from turmbau.cards.conditions import Condition
from turmbau.cards.decks import Card
from turmbau.cards.meaning import evaluate
from turmbau.geometry.boxes import Bools, Floats, Ints
from turmbau.play.bricks import BrickView, facts_of
from turmbau.scene.pieces import Piece

_MOST_GUESSES = 20_000
_MOST_KEPT = 300
_MOST_SIGNALS = 250  # the latest; it bounds the work in a long round
_SLIP_ODDS = 0.002  # that a signal is wrong; people make mistakes, and one must not rule out the truth


@dataclass(frozen=True, eq=False)
class Belief:
    """The sets of cards that another seat may hold."""

    shares: Ints  # (shares, cards): indices into the deck
    chances: Floats

    def content(self, met: Bools) -> Floats:
        """The chance of a raised thumb for each tower, given which (cards, towers) are met."""
        return np.asarray(self.chances.astype(np.float32) @ met[self.shares].all(axis=1))


def beliefs(view: BrickView, deck: Sequence[Card], rng: np.random.Generator, learns: bool = True) -> list[Belief]:
    """One for each other seat. A bot that does not learn knows only the deck and the cards' backs."""
    history, conditions = view.signals[-_MOST_SIGNALS:] if learns else (), tuple(card.condition for card in deck)
    by_tower = [_cards_met(signal.tower, view.grazing_touches, conditions) for signal in history]
    met = np.array(by_tower, dtype=bool).reshape(len(history), len(deck)).T.copy()
    result = []
    waived = view.limits.one_waiver and not view.may_waive
    for seat, other in enumerate(view.seats):
        if seat == view.seat or not other.backs:
            continue
        up, down = (
            np.array([signal.thumbs[seat] is shown for signal in history], dtype=bool) for shown in (True, False)
        )
        said_no = np.array([seat in signal.noes for signal in history[1:]], dtype=bool)
        shares = _possible_shares(view, deck, other.backs, _SLIP_ODDS ** (~met & up).sum(axis=1), rng)
        content = met[shares].all(axis=1)
        spoilt = (met[:, :-1] & ~met[:, 1:])[shares].any(axis=1)
        wrong_thumbs = (content & down) | (~content & up)
        # A bot that may talk never fails to say "no" when another seat breaks one of its cards; a person may.
        by_others = np.array([seat not in signal.movers for signal in history[1:]], dtype=bool)
        outspoken = other.bot and not view.limits.silent and not waived
        wrong_noes = said_no != (spoilt & by_others) if outspoken else said_no & ~spoilt
        slips = wrong_thumbs.sum(axis=1) + wrong_noes.sum(axis=1)
        chances = _SLIP_ODDS ** (slips - slips.min())
        kept = np.argsort(-chances * rng.uniform(0.9, 1, len(shares)))[:_MOST_KEPT]
        kept = kept[chances[kept] >= _SLIP_ODDS]
        result.append(Belief(shares[kept], chances[kept] / chances[kept].sum()))
    return result


@lru_cache(maxsize=2 * _MOST_SIGNALS)  # each plan looks at the round's towers again
def _cards_met(tower: tuple[Piece, ...], grazing_touches: bool, conditions: tuple[Condition, ...]) -> list[bool]:
    facts = facts_of(tower, grazing_touches)
    return [evaluate(condition, facts).holds for condition in conditions]


def _possible_shares(
    view: BrickView, deck: Sequence[Card], backs: Sequence[int], odds: Floats, rng: np.random.Generator
) -> Ints:
    """All of them; or if there are too many, a sample that favours cards which held whenever the thumb was up."""
    own = {card.id for card in view.cards}
    unseen = [(index, card.value) for index, card in enumerate(deck) if card.id not in own]
    piles = [([index for index, value in unseen if value == back], backs.count(back)) for back in (2, 3)]
    if np.prod([float(comb(len(pile), count)) for pile, count in piles]) <= _MOST_GUESSES:
        return np.array([twos + threes for twos, threes in product(*(combinations(*pile) for pile in piles))])
    draws = [
        np.array(pile, dtype=int)[
            np.argsort(rng.exponential(size=(_MOST_GUESSES, len(pile))) / (odds[pile] + 1e-30))[:, :count]
        ]
        for pile, count in piles
    ]
    return np.hstack(draws)
