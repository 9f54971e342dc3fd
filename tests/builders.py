"""Small scenes and strategies for the tests."""

import random
from pathlib import Path

from hypothesis import strategies as st

from turmbau import Scene, brick, turn
from turmbau.cards.decks import Card, Deck
from turmbau.geometry.placing import lowered
from turmbau.scene.colors import COLORS
from turmbau.scene.rotations import LYING, LYING_ACROSS, UPRIGHT, Z, then

ROOT = Path(__file__).parents[1]
STORED = ROOT / "tests" / "stored"


def named(id, position, rotation=UPRIGHT):
    """A brick whose colour is the start of its id."""
    return brick(id, id.split("-")[0], position, rotation)


def random_pile(seed, count=8):
    """Bricks let down on each other, on and off the grid, some tilted. It need not stand."""
    rng, pieces = random.Random(seed), []
    for number in range(count):
        rotation = rng.choice([UPRIGHT, LYING, LYING_ACROSS])
        x, y = 12.5 * rng.randint(-3, 3), 12.5 * rng.randint(-1, 1)
        if rng.random() < 0.3:
            x, rotation = x + rng.uniform(-5, 5), then(rotation, turn(Z, rng.uniform(0, 90)))
        if rng.random() < 0.15:
            rotation = then(rotation, turn((rng.random(), 1, 0), rng.uniform(10, 80)))
        pieces.append(lowered(named(f"{COLORS[number // 2]}-{number % 2 + 1}", (x, y, 0), rotation), pieces, 1000))
    return Scene(pieces)


seeds = st.integers(0, 10**6)
shifts = st.tuples(st.floats(-900, 900), st.floats(-900, 900), st.just(0.0))
headings = st.floats(0, 360)


def easy_deck():
    """Any tower of lying bricks meets all its cards."""
    colors = ("red", "blue", "yellow", "purple")
    texts = [
        f"At least {count} horizontal."
        for color in colors
        for count in (f"1 {color} brick is", f"2 {color} bricks are")
    ]
    cards = (Card(f"E{number}", text, 2 + number % 2) for number, text in enumerate(texts))
    return Deck("easy", "green", tuple(cards))
