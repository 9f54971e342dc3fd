"""Which file the sandbox belongs to, and what would be lost without saving."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from turmbau.cards.decks import Card
from turmbau.scene.model import Scene


@dataclass(frozen=True)
class Document:
    file: Path | None = None
    scene: Scene | None = None
    """As it was saved or opened; None for one that is stored nowhere."""
    cards: tuple[Card, ...] = ()

    def lacks_build(self, scene: Scene) -> bool:
        return bool(scene.pieces) and scene != self.scene

    def lacks_cards(self, cards: Sequence[Card]) -> bool:
        return tuple(cards) != self.cards and bool(cards or self.file)
