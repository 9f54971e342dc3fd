"""Random hands of a given total value."""

import random

from turmbau.cards.decks import Card, Deck


def mixes_for(deck: Deck, total: int) -> list[tuple[int, int]]:
    """The numbers of the deck's 3s and 2s that add up to `total`."""
    threes, twos = (sum(card.value == value for card in deck.cards) for value in (3, 2))
    return [(three, two) for three in range(threes + 1) for two in range(twos + 1) if 3 * three + 2 * two == total]


def draw_cards(deck: Deck, total: int, rng: random.Random) -> list[Card]:
    """Each mix is as likely as any other."""
    drawn = []
    for value, count in zip((3, 2), rng.choice(mixes_for(deck, total)), strict=True):
        drawn += rng.sample([card for card in deck.cards if card.value == value], count)
    return drawn
