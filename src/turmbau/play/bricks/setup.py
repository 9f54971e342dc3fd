"""Who plays TowerBrix, and how."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from turmbau.cards.decks import Deck, load_deck
from turmbau.play.core import Seat
from turmbau.scene.model import Table


@dataclass(frozen=True)
class BrickSetup:
    team: Sequence[Seat] = (Seat("Player 1"), Seat("Bot 1", bot=True), Seat("Bot 2", bot=True))
    mode: str = "intro"
    deck: Deck = field(default_factory=lambda: load_deck("green"))
    challenge: int | None = None
    filtered: bool = True
    automatic_thumbs: bool = True
    seed: int | None = None
    table: Table = field(default_factory=Table)
    grazing_touches: bool = False
    engine: str | None = None
    value: int = 12
    """The total that is suggested for the first round, and that a table of bots goes for in each."""
    bots_learn: bool = True
