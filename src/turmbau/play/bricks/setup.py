"""Who plays TowerBrix and how, and where the unused bricks wait."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import msgspec

from turmbau.base.sizes import ASSUMED, Sizes
from turmbau.cards.challenges import NO_LIMITS, Limits, challenge
from turmbau.cards.decks import Deck, load_deck
from turmbau.cards.demands import STOCK
from turmbau.play.core import Seat
from turmbau.scene.builders import brick
from turmbau.scene.model import Sheet, Table, scene_of
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import LYING_ACROSS
from turmbau.solver.setting import Setting

_ROW_Y_MM = -150.0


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
    bot_level: str = "partner"
    """One of `bots/bricks/levels.py`. A table of only bots plays as experts, whatever this says."""
    quick: bool = False
    """Statics in place of the engine, and no pictures or progress lines on the cards. It plays no challenge."""
    sizes: Sizes = ASSUMED

    def setting(self, engine: str) -> Setting:
        """With the engine that the game has chosen."""
        # The paper lies crosswise, which keeps it clear of the supply.
        paper = Sheet(size_mm=self.sizes.paper_mm[::-1]) if self.limits.last_step == "pull_paper" else None
        return Setting(self.sizes, scene_of(self.sizes, table=self.table, paper=paper), self.grazing_touches, engine)

    @cached_property
    def limits(self) -> Limits:
        return NO_LIMITS if self.challenge is None else challenge(self.challenge).limits

    @property
    def only_bots(self) -> bool:
        return all(mate.bot for mate in self.team)

    @property
    def playing_level(self) -> str:
        """Partners give way to experts where they have nobody to build with."""
        return "expert" if self.only_bots or (self.bot_level == "partner" and not self.has_partners) else self.bot_level

    @property
    def has_partners(self) -> bool:
        """Whether a bot builds beside people as their partner. A blind one does not build."""
        sighted = self.team[:-1] if self.limits.blind_seat else self.team
        return self.bot_level == "partner" and not self.only_bots and any(mate.bot for mate in sighted)


def _pitch_mm(sizes: Sizes) -> float:
    return 1.25 * sizes.brick_width_mm


def supply_area(sizes: Sizes) -> Sheet:
    return Sheet(center_mm=(0, _ROW_Y_MM), size_mm=(9.5 * _pitch_mm(sizes), 1.3 * sizes.brick_length_mm))


def full_supply(bricks: str, sizes: Sizes = ASSUMED) -> list[Piece]:
    """Each brick of the deck's set, in its own place."""
    named = [(f"{color}-{number + 1}", color) for color, (_, most) in STOCK[bricks].items() for number in range(most)]
    places = (
        ((index - (len(named) - 1) / 2) * _pitch_mm(sizes), _ROW_Y_MM, sizes.brick_width_mm / 2) for index in range(9)
    )
    return [
        msgspec.structs.replace(brick(id, color, place, LYING_ACROSS, sizes=sizes), supply=True)
        for (id, color), place in zip(named, places, strict=False)
    ]
