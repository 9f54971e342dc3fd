"""All that a bot teammate may know, and what it makes of the others' thumbs."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, product
from math import comb

import numpy as np

from turmbau.cards.decks import Card
from turmbau.cards.meaning import evaluate
from turmbau.geometry.boxes import Bools, Floats, Ints
from turmbau.play.bricks.round import SILENT, Round, Signal
from turmbau.scene.model import Scene

_MOST_GUESSES = 20_000
_MOST_KEPT = 300
_SLIP_ODDS = 0.002  # that a signal is wrong; people make mistakes, and one must not rule out the truth


@dataclass(frozen=True)
class View:
    """A bot decides from this alone, in another process when there is a window. No other seat's card is in it."""

    seat: int
    own_cards: tuple[Card, ...]
    deck: tuple[Card, ...]
    """Every card in the box, in the deck file's order."""
    backs: tuple[tuple[int, ...], ...]
    """The values on the backs of each seat's cards."""
    outspoken: tuple[bool, ...]
    """The seats that never fail to say "no" when a move breaks one of their cards: the bots, if they may talk."""
    history: tuple[Signal, ...]
    scene: Scene
    bricks: str
    challenge: int | None
    engine: str | None
    """The table's own, so that what works in the bot's head works there too."""

    @staticmethod
    def of(round: Round, seat: int, deck: Sequence[Card]) -> "View":
        backs = tuple(tuple(sorted(card.value or 0 for card in hand)) for hand in round.hands)
        outspoken = tuple(mate.bot and round.challenge != SILENT and not round.waived for mate in round.team)
        history = tuple(Signal(each.tower, each.facts, list(each.thumbs), set(each.noes)) for each in round.history)
        return View(
            seat,
            tuple(round.hands[seat]),
            tuple(deck),
            backs,
            outspoken,
            history,
            round.table.last_rest,
            round.bricks,
            round.challenge,
            round.table.engine,
        )


@dataclass(frozen=True, eq=False)
class Belief:
    """The hands that another seat may hold."""

    hands: Ints  # (hands, cards): indices into the deck
    chances: Floats

    def content(self, met: Bools) -> Floats:
        """The chance of a raised thumb for each tower, given which (cards, towers) are met."""
        return np.asarray(self.chances.astype(np.float32) @ met[self.hands].all(axis=1))


def beliefs(view: View, rng: np.random.Generator, learns: bool = True) -> list[Belief]:
    """One for each other seat. A bot that does not learn knows only the deck and the cards' backs."""
    history = view.history if learns else ()
    met = np.array(
        [[evaluate(card.condition, signal.facts).holds for signal in history] for card in view.deck], dtype=bool
    )
    result = []
    for seat, backs in enumerate(view.backs):
        if seat == view.seat or not backs:
            continue
        up, down = (
            np.array([signal.thumbs[seat] is shown for signal in history], dtype=bool) for shown in (True, False)
        )
        said_no = np.array([seat in signal.noes for signal in history[1:]], dtype=bool)
        hands = _possible_hands(view, backs, _SLIP_ODDS ** (~met & up).sum(axis=1), rng)
        content = met[hands].all(axis=1)
        spoilt = (met[:, :-1] & ~met[:, 1:])[hands].any(axis=1)
        slips = ((content & down) | (~content & up)).sum(axis=1) + (
            said_no != spoilt if view.outspoken[seat] else said_no & ~spoilt
        ).sum(axis=1)
        chances = _SLIP_ODDS ** (slips - slips.min())
        kept = np.argsort(-chances * rng.uniform(0.9, 1, len(hands)))[:_MOST_KEPT]
        kept = kept[chances[kept] >= _SLIP_ODDS]
        result.append(Belief(hands[kept], chances[kept] / chances[kept].sum()))
    return result


def _possible_hands(view: View, backs: Sequence[int], odds: Floats, rng: np.random.Generator) -> Ints:
    """All of them; or if there are too many, a sample that favours cards which held whenever the thumb was up."""
    piles = [
        (
            [index for index, card in enumerate(view.deck) if card.value == value and card not in view.own_cards],
            backs.count(value),
        )
        for value in (2, 3)
    ]
    if np.prod([float(comb(len(pile), count)) for pile, count in piles]) <= _MOST_GUESSES:
        return np.array([twos + threes for twos, threes in product(*(combinations(*pile) for pile in piles))])
    draws = [
        np.array(pile, dtype=int)[
            np.argsort(rng.exponential(size=(_MOST_GUESSES, len(pile))) / (odds[pile] + 1e-30))[:, :count]
        ]
        for pile, count in piles
    ]
    return np.hstack(draws)
