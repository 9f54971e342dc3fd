"""Who plays Würfelturm, and how."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import msgspec

from turmbau.base.sizes import ASSUMED, Sizes
from turmbau.play.core import Seat
from turmbau.play.dice.steadiness import STEADINESS_PRESETS, Steadiness
from turmbau.rules.dice import DICE
from turmbau.scene.model import Table


class DiceSeat(Seat, frozen=True):
    steadiness: Steadiness = msgspec.field(default=STEADINESS_PRESETS["normal"], name="hand")


@dataclass(frozen=True)
class DiceSetup:
    seats: Sequence[DiceSeat] = (DiceSeat("Player 1"), DiceSeat("Bot 1", bot=True), DiceSeat("Bot 2", bot=True))
    edition: str = "de"
    mischief: bool = True
    seed: int | None = None
    table: Table = field(default_factory=Table)
    engine: str | None = None
    dice: int = DICE
    """At least one for each seat. Only a game with the usual number can be saved."""
    quick: bool = False
    """Statics in place of the engine. There is then no mischief and no straightening."""
    sizes: Sizes = ASSUMED
