"""Who plays Würfelturm, and how."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import msgspec

from turmbau.play.core import Seat
from turmbau.play.dice.steadiness import STEADINESS_PRESETS, Steadiness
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
