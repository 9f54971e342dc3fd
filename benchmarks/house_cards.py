"""Cards of the kinds that the built-in decks lack, and hands of them that are planted in a random tower."""

import random
from functools import cache
from itertools import count, permutations

from turmbau.cards.decks import Card, card
from turmbau.cards.meaning import evaluate
from turmbau.geometry.facts import find_facts
from turmbau.scene.colors import COLORS
from turmbau.studies.random_towers import random_tower

# Each asks for something to be there, since bans are met by most towers.
BRIDGES = ("A {a} brick is a bridge", "A {a} brick bridges two {b} bricks", "A bridge rests on a {a} brick")
OTHERS = (
    "A {a} brick rests on a {b} brick",
    "Every {a} brick rests on a {b} brick or touches the floor",
    "A {a} brick carries at least 2 bricks",
    "A vertical {a} brick rests on a horizontal brick",
    "Both {a} bricks are equally high",
    "A {a} brick is as high as a {b} brick",
    "All vertical bricks have the same colour",
    "The bricks on the floor have different colours",
    "A brick rests on a brick of its own colour",
    "Every colour touches the floor",
    "One brick of each colour is horizontal",
    "A {a} brick touches every other colour",
    "One {a} brick is vertical and the other is horizontal",
    "One {a} brick touches the floor and the other does not",
    "Both {a} bricks touch the same {b} brick",
    "Every brick touching a {a} brick is horizontal",
    "All bricks on the floor except the {a} ones are vertical",
    "If a brick is vertical, it touches a {a} brick",
    "A {a} brick touches both a {b} brick and the floor",
    "Neither a {a} nor a {b} brick carries a brick",
)


@cache
def _cards(template: str, deck: str) -> list[Card]:
    colors = COLORS if deck == "pink" else COLORS[:-1]
    return [card(text) for text in sorted({template.format(a=a, b=b) for a, b in permutations(colors, 2)})]


def planted_hand(seed: int, deck: str, size: int = 7) -> tuple[list[Card], list[Card]]:
    """A hand of different kinds, and all the cards that the tower meets. For odd seeds, it asks for a bridge."""
    rng = random.Random(seed)
    for attempt in count():
        facts = find_facts(random_tower(seed + 1_000_000 * attempt, deck))
        bridges, others = (
            [
                met
                for template in kinds
                if (met := [c for c in _cards(template, deck) if evaluate(c.condition, facts).holds])
            ]
            for kinds in (BRIDGES, OTHERS)
        )
        if bridges or seed % 2 == 0:
            break
    kinds = rng.sample(bridges, seed % 2)
    kinds += rng.sample(others, min(size - len(kinds), len(others)))
    return [rng.choice(met) for met in kinds], [each for met in bridges + others for each in met]
