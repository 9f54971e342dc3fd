"""Who plays TowerBrix, and how."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, get_args

from turmbau.base.sizes import ASSUMED, Sizes
from turmbau.cards.challenges import challenge
from turmbau.cards.decks import Deck, load_deck
from turmbau.play.core import Seat
from turmbau.scene.model import Sheet, Table, scene_of
from turmbau.solver.setting import Setting

BotLevel = Literal["partner", "expert"]
BOT_LEVELS: tuple[BotLevel, ...] = get_args(BotLevel)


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
    bot_level: BotLevel = "partner"
    """A table of only bots plays as experts, whatever this says."""
    quick: bool = False
    """Statics in place of the engine, and no pictures or progress lines on the cards. It plays no challenge."""
    sizes: Sizes = ASSUMED

    def setting(self, engine: str) -> Setting:
        """With the engine that the game has chosen."""
        on_paper = self.challenge is not None and challenge(self.challenge).limits.last_step == "pull_paper"
        # The paper lies crosswise, which keeps it clear of the supply.
        paper = Sheet(size_mm=self.sizes.paper_mm[::-1]) if on_paper else None
        return Setting(self.sizes, scene_of(self.sizes, table=self.table, paper=paper), self.grazing_touches, engine)

    @property
    def only_bots(self) -> bool:
        return all(mate.bot for mate in self.team)

    @property
    def has_partners(self) -> bool:
        """Whether a bot builds beside people as their partner. A blind one does not build."""
        has_blind_seat = self.challenge is not None and challenge(self.challenge).limits.blind_seat
        sighted = self.team[:-1] if has_blind_seat else self.team
        return self.bot_level == "partner" and not self.only_bots and any(mate.bot for mate in sighted)
