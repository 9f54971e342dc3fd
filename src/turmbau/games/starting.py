"""From what a user asks for to a running game."""

from concurrent.futures import Executor
from dataclasses import replace
from os import PathLike
from typing import Any, overload

import msgspec

from turmbau.base.errors import InputError, require_between, unknown
from turmbau.base.language import tr
from turmbau.base.records import Record, as_record, build, choice
from turmbau.base.sizes import ASSUMED, DieStyle, Sizes
from turmbau.base.spelling import shortened, word
from turmbau.bots.bricks.levels import LEVELS, crew_for
from turmbau.bots.dice import DiceBot
from turmbau.cards.decks import Deck, as_deck
from turmbau.play.bricks import BrickSetup, BrickView
from turmbau.play.bricks.game import BrickGame
from turmbau.play.bricks.state import BrickState
from turmbau.play.core import Core, Seat
from turmbau.play.dice import DiceSeat, DiceSetup, DiceView, parse_steadiness
from turmbau.play.dice.game import DiceGame
from turmbau.play.dice.moves import tidy
from turmbau.play.dice.state import DiceState
from turmbau.play.storing import by_name
from turmbau.play.together import TableSetup
from turmbau.play.together.game import open_table
from turmbau.rules.seats import MOST_SEATS

Setup = DiceSetup | BrickSetup
"""Of the two games that also the window and programs play."""


class _Options(msgspec.Struct):
    players: tuple[str, ...] = ()
    bots: int = 0
    seed: int | None = None
    engine: str | None = None

    @property
    def seats(self) -> list[Seat]:
        require_between("bots", self.bots, 0, MOST_SEATS)
        return [*map(Seat, self.players), *(Seat(f"Bot {number + 1}", True) for number in range(self.bots))]


class _DiceOptions(_Options):
    edition: str = "de"
    hand: Any = "normal"
    mischief: bool = True
    dice: DieStyle | None = None
    """None for those of the set."""


class _BrickOptions(_Options):
    mode: str = "base"
    challenge: int | None = None
    value: int = 12
    filtered: bool = True
    automatic_thumbs: bool = True
    bot_level: str = "partner"


def make_setup(game: str, options: Record, deck: object = None, sizes: Sizes = ASSUMED) -> Setup:
    """The options are those of `new_game` and of `turmbau play`."""
    if choice("game", game, ("dice", "bricks")) == "dice":
        if deck is not None:
            raise unknown("key", "deck", _DiceOptions.__struct_fields__)
        dice = build(_DiceOptions, options)
        sizes = sizes.with_dice(dice.dice)
        hand = ",".join(map(str, dice.hand)) if isinstance(dice.hand, list) else str(dice.hand)
        steadiness = parse_steadiness(hand, sizes)
        seats = [DiceSeat(seat.name, seat.bot, steadiness) for seat in dice.seats]
        return DiceSetup(seats, word(dice.edition), dice.mischief, dice.seed, engine=dice.engine, sizes=sizes)
    if word("dice") in as_record(options):
        raise InputError(tr("dice: only Würfelturm has dice; TowerBrix is played with bricks"))
    bricks = build(_BrickOptions, options)
    if not isinstance(deck, str | PathLike | Deck | None):
        raise InputError(tr("a deck is a name, a path or a Deck, not {value}", value=shortened(deck)))
    require_between("value", bricks.value, 2, 54)
    mode = word(bricks.mode)
    if bricks.challenge is not None and mode in ("base", "solo"):
        mode = "challenge"
    setup = BrickSetup(bricks.seats, deck=as_deck(deck or "green"), **by_name(BrickSetup.__match_args__, bricks))
    return replace(setup, mode=mode, bot_level=choice("bot_level", bricks.bot_level, sorted(LEVELS)), sizes=sizes)


@overload
def start_game(setup: DiceSetup, worker: Executor, watched: bool = False) -> Core[DiceView]: ...
@overload
def start_game(setup: BrickSetup, worker: Executor, watched: bool = False) -> Core[BrickView]: ...
@overload
def start_game(setup: Setup | TableSetup, worker: Executor, watched: bool = False) -> Core[Any]: ...
def start_game(setup: Setup | TableSetup, worker: Executor, watched: bool = False) -> Core[Any]:
    """If it is `watched`, the bots leave people time to follow, and falls are filmed."""
    if isinstance(setup, TableSetup):
        return open_table(setup, worker)
    if isinstance(setup, BrickSetup):
        return with_bots(BrickState(setup, worker, watched))
    state = DiceState(setup, worker, watched)
    tidy(state)  # dice that are left over begin the tower
    return with_bots(state)


def with_bots(state: DiceState | BrickState) -> DiceGame | BrickGame:
    return BrickGame(state, crew_for) if isinstance(state, BrickState) else DiceGame(state, DiceBot(state.watched).act)


def rematch(game: Core[Any]) -> Setup:
    """The same seats and rules, with new luck."""
    if isinstance(game, DiceGame):
        return replace(game.state.setup, seats=game.state.seats, seed=None)
    assert isinstance(game, BrickGame)
    return replace(game.state.setup, seed=None)
