"""TowerBrix: dealing, rounds, scores and ratings. docs/rules.md states each ruling."""

import random
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property

from turmbau.base.errors import IllegalMove, InputError, unknown
from turmbau.base.language import marked, tr
from turmbau.cards.decks import Card
from turmbau.rules.seats import MOST_SEATS

MODES = ("intro", "base", "solo", "challenge")
ROUNDS = 3
_MOST_CARDS = 18  # far beyond "hard"; it keeps the dealer and the bots quick
CHALLENGE_TOTALS = (12, 15, 18)
RATINGS = (
    marked("Groundbreakers"),
    marked("Apprentices"),
    marked("Journeymen"),
    marked("Master builders"),
    marked("Star architects"),
    marked("Living legends"),
)
RATING_STARTS = (43, 55, 67, 79, 90)
Piles = tuple[tuple[Card, ...], ...]


def rating(score: int) -> int:
    """From 1 to 6."""
    return bisect_right(RATING_STARTS, score) + 1


def difficulty(total: int) -> str:
    return "easy" if total <= 12 else "medium" if total < 20 else "hard"


@dataclass(frozen=True)
class Mix:
    """How many cards of each value a round has."""

    twos: int
    threes: int = 0

    @staticmethod
    def of(cards: Sequence[Card]) -> "Mix":
        return Mix(*map(len, _by_value(cards)))

    @property
    def cards(self) -> int:
        return self.twos + self.threes

    @property
    def total(self) -> int:
        return 2 * self.twos + 3 * self.threes

    @property
    def unevenness(self) -> float:
        """Least with as many 2s as 3s, or one more."""
        return abs(self.twos - self.threes - 0.5)


def _by_value(cards: Sequence[Card]) -> Piles:
    return tuple(tuple(card for card in cards if card.value == value) for value in (2, 3))


def _share_out(cards: Sequence[Card], seats: int, extra_to: Sequence[int] = ()) -> Piles:
    """As evenly as possible. The cards left over go to the seats in `extra_to` first."""
    if not set(extra_to) <= set(range(seats)):
        raise InputError(tr("the extra cards can only go to seats 0 to {last}", last=seats - 1))
    order = list(dict.fromkeys([*extra_to, *range(seats)]))
    return tuple(tuple(cards[order.index(seat) :: seats]) for seat in range(seats))


class Ending(Enum):
    WON = "won"
    FAILED = "failed"
    GAVE_UP = "gave up"
    FELL = "fell"  # while it was being judged
    REDRAWN = "redrawn"  # the hand contradicts itself, or the dealer passed over it


@dataclass(frozen=True)
class Attempt:
    mix: Mix
    ending: Ending
    points: int


@dataclass(frozen=True)
class Match:
    """The cards and the rounds so far. Each move gives a new match."""

    mode: str
    seats: int
    seed: int
    stocks: Piles
    """One for each value, as are the discards."""
    discards: Piles = ((), ())
    shares: Piles = ()
    """Each seat's cards; empty between rounds."""
    attempts: tuple[Attempt, ...] = ()

    @staticmethod
    def start(mode: str, seats: int, cards: Sequence[Card], seed: int) -> "Match":
        if mode not in MODES:
            raise unknown("mode", mode, MODES)
        if not 1 <= seats <= (1 if mode == "solo" else MOST_SEATS):
            rule = tr("solo is for one player") if mode == "solo" else tr("TowerBrix is for 1 to 6 players")
            raise InputError(tr("{rule}, not {seats}", rule=rule, seats=seats))
        rng = random.Random(seed)
        stocks = _by_value(rng.sample(list(cards), len(cards)))
        match = Match(mode, seats, rng.getrandbits(64), stocks)
        if not match.mixes or (mode == "intro" and match._whole_deck.twos < seats + ROUNDS - 1):
            raise InputError(tr("the deck has too few cards for {seats} in the {mode} mode", seats=seats, mode=mode))
        return match

    @property
    def dealt(self) -> list[Card]:
        return [card for share in self.shares for card in share]

    @property
    def rounds_won(self) -> int:
        return sum(attempt.ending is Ending.WON for attempt in self.attempts)

    @property
    def over(self) -> bool:
        """A challenge is one round, won or lost."""
        if self.mode == "challenge":
            return any(attempt.ending is not Ending.FELL for attempt in self.attempts)
        return self.rounds_won == ROUNDS

    @property
    def won(self) -> bool:
        return self.over and self.attempts[-1].ending is Ending.WON

    @property
    def score(self) -> int:
        return sum(attempt.points for attempt in self.attempts)

    @cached_property
    def _whole_deck(self) -> Mix:
        return Mix.of([card for pile in (*self.stocks, *self.discards, *self.shares) for card in pile])

    @cached_property
    def mixes(self) -> list[Mix]:
        """Those that the team may choose for the next round."""
        most = self._whole_deck
        every = [Mix(twos, threes) for twos in range(most.twos + 1) for threes in range(most.threes + 1)]
        return [mix for mix in every if self._objection(mix) is None]

    def _objection(self, mix: Mix) -> str | None:
        last = self.attempts[-1] if self.attempts else None
        if self.mode == "intro":
            count = self.seats + self.rounds_won
            return (
                None if mix == Mix(count) else tr("this round of the intro has {count} cards of value 2", count=count)
            )
        if mix.cards < self.seats:
            return tr("everyone must get a card")
        if mix.cards > _MOST_CARDS:
            return tr("a round has at most {most_cards} cards", most_cards=_MOST_CARDS)
        if self.mode == "challenge":
            return None if mix.total in CHALLENGE_TOTALS else tr("a challenge has a total value of 12, 15 or 18")
        if last and last.ending in (Ending.FAILED, Ending.GAVE_UP):
            # The same total will do once it cannot go lower.
            twos = min(self._whole_deck.twos, self.seats)
            most = max(last.mix.total - 1, Mix(twos, self.seats - twos).total)
            return None if mix.total <= most else tr("after a failed round the total must be at most {most}", most=most)
        return None

    def deal(self, mix: Mix, extra_to: Sequence[int] = ()) -> "Match":
        if mix not in self.mixes:
            raise IllegalMove(self._objection(mix) or tr("the deck has not that many cards"))
        rng, drawn = random.Random(self.seed), list[Card]()
        stocks, discards = list(self.stocks), list(self.discards)
        for pile, count in enumerate((mix.twos, mix.threes)):
            if count > len(stocks[pile]):
                stocks[pile] += tuple(rng.sample(discards[pile], len(discards[pile])))
                discards[pile] = ()
            drawn += stocks[pile][:count]
            stocks[pile] = stocks[pile][count:]
        shares = _share_out(rng.sample(drawn, mix.cards), self.seats, extra_to)
        return replace(self, stocks=tuple(stocks), discards=tuple(discards), shares=shares, seed=rng.getrandbits(64))

    def end_round(self, ending: Ending, bonus: int = 0) -> "Match":
        mix = Mix.of(self.dealt)
        points = mix.total + bonus if ending is Ending.WON and self.mode in ("base", "solo") else 0
        discards = tuple(old + new for old, new in zip(self.discards, _by_value(self.dealt), strict=True))
        attempts = self.attempts if ending is Ending.REDRAWN else (*self.attempts, Attempt(mix, ending, points))
        return replace(self, discards=discards, shares=(), attempts=attempts)

    def mix_near(self, total: int) -> Mix:
        """The allowed mix whose total is nearest, with about as many 2s as 3s."""
        return min(self.mixes, key=lambda mix: (abs(mix.total - total), mix.unevenness))
