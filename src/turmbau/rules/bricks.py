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


def share_out(cards: Sequence[Card], seats: int, extra_to: Sequence[int] = ()) -> tuple[tuple[Card, ...], ...]:
    """As evenly as possible. The cards left over go to the seats in `extra_to` first."""
    if not set(extra_to) <= set(range(seats)):
        raise InputError(tr("the extra cards can only go to seats 0 to {last}", last=seats - 1))
    order = list(dict.fromkeys([*extra_to, *range(seats)]))
    return tuple(tuple(cards[order.index(seat) :: seats]) for seat in range(seats))


@dataclass(frozen=True)
class Pile:
    """The cards of one value."""

    stock: tuple[Card, ...]
    discards: tuple[Card, ...] = ()

    def draw(self, count: int, rng: random.Random) -> tuple[tuple[Card, ...], "Pile"]:
        if count <= len(self.stock):
            return self.stock[:count], Pile(self.stock[count:], self.discards)
        cards = (*self.stock, *rng.sample(self.discards, len(self.discards)))
        return cards[:count], Pile(cards[count:])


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
    """Each move gives a new match, or raises IllegalMove with the reason."""

    mode: str
    seats: int
    twos: Pile
    threes: Pile
    seed: int
    shares: tuple[tuple[Card, ...], ...] = ()
    """Each seat's cards; empty between rounds."""
    attempts: tuple[Attempt, ...] = ()

    @staticmethod
    def start(mode: str, seats: int, cards: Sequence[Card], seed: int) -> "Match":
        if mode not in MODES:
            raise unknown("mode", mode, MODES)
        if not 1 <= seats <= (1 if mode == "solo" else MOST_SEATS):
            raise InputError(
                tr(
                    "{rule}, not {seats}",
                    rule=tr("solo is for one player") if mode == "solo" else tr("TowerBrix is for 1 to 6 players"),
                    seats=seats,
                )
            )
        rng = random.Random(seed)
        shuffled = rng.sample(list(cards), len(cards))
        twos, threes = (Pile(tuple(card for card in shuffled if card.value == value)) for value in (2, 3))
        match = Match(mode, seats, twos, threes, rng.getrandbits(64))
        if not match.mixes or (mode == "intro" and len(twos.stock) < seats + ROUNDS - 1):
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
    def mixes(self) -> list[Mix]:
        """Those that the team may choose for the next round."""
        held = [card.value for card in self.dealt]
        twos, threes = (
            len(pile.stock) + len(pile.discards) + held.count(value)
            for pile, value in ((self.twos, 2), (self.threes, 3))
        )
        every = [Mix(two, three) for two in range(twos + 1) for three in range(threes + 1)]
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
            most = max(last.mix.total - 1, self._least_total)
            return None if mix.total <= most else tr("after a failed round the total must be at most {most}", most=most)
        return None

    @property
    def _least_total(self) -> int:
        held = sum(card.value == 2 for card in self.dealt)
        twos = min(len(self.twos.stock) + len(self.twos.discards) + held, self.seats)
        return Mix(twos, self.seats - twos).total

    def deal(self, mix: Mix, extra_to: Sequence[int] = ()) -> "Match":
        if self.over or self.shares:
            raise IllegalMove(tr("the game is over") if self.over else tr("the cards have been dealt"))
        if mix not in self.mixes:
            raise IllegalMove(self._objection(mix) or tr("the deck has not that many cards"))
        rng = random.Random(self.seed)
        (twos, two_pile), (threes, three_pile) = self.twos.draw(mix.twos, rng), self.threes.draw(mix.threes, rng)
        shares = share_out(rng.sample([*twos, *threes], mix.cards), self.seats, extra_to)
        return replace(self, twos=two_pile, threes=three_pile, shares=shares, seed=rng.getrandbits(64))

    def end_round(self, ending: Ending, bonus: int = 0) -> "Match":
        if not self.shares:
            raise IllegalMove(tr("no round is being played"))
        twos, threes = (tuple(card for card in self.dealt if card.value == value) for value in (2, 3))
        mix = Mix(len(twos), len(threes))
        points = mix.total + bonus if ending is Ending.WON and self.mode in ("base", "solo") else 0
        return replace(
            self,
            twos=Pile(self.twos.stock, self.twos.discards + twos),
            threes=Pile(self.threes.stock, self.threes.discards + threes),
            shares=(),
            attempts=self.attempts if ending is Ending.REDRAWN else (*self.attempts, Attempt(mix, ending, points)),
        )

    def mix_near(self, total: int) -> Mix:
        """The allowed mix whose total is nearest, with about as many 2s as 3s."""
        return min(self.mixes, key=lambda mix: (abs(mix.total - total), mix.unevenness))
