"""All that the sandbox says about a resting build, but for its stability."""

from collections.abc import Sequence
from typing import NamedTuple

from turmbau.cards.decks import Card
from turmbau.cards.meaning import Verdict, evaluate
from turmbau.geometry.facts import find_facts
from turmbau.play.description import Description
from turmbau.scene.model import Scene


class Survey(NamedTuple):
    description: Description
    verdicts: list[Verdict]


def survey(scene: Scene, cards: Sequence[Card], grazing_touches: bool) -> Survey:
    facts = find_facts(scene.tower, grazing_touches)
    description = Description(facts.pieces, facts.height_mm, facts.connected, facts.symmetric)
    return Survey(description, [evaluate(card.condition, facts) for card in cards])
