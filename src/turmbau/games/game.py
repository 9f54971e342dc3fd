"""A game as programs get it: JSON in and JSON out. docs/games.md describes it."""

import operator
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import msgspec

from turmbau.base.errors import InputError
from turmbau.base.language import LANGUAGES, speaking, tr
from turmbau.base.message import Message
from turmbau.base.own_set import own_set
from turmbau.base.processes import AtOnce
from turmbau.base.records import build, choice, plain_record, unwrapped
from turmbau.base.sizes import ASSUMED, Sizes
from turmbau.games.starting import make_setup, start_game
from turmbau.play.core import Core
from turmbau.play.messages import Command, name_of


class Game:
    """A running game, from `new_game`. A seat is a number from 0, and None is someone who only watches."""

    def __init__(self, core: Core[Any], language: str) -> None:
        self._core, self._language = core, language

    def legal(self, seat: int | None) -> list[dict[str, Any]]:
        """Commands that this seat may give now, each valid as it is. The natural next move is first."""
        return list(_as_json(self._spoken(self._core.legal, seat)))

    def submit(self, seat: int | None, command: Mapping[str, Any]) -> None:
        """Do it; or raise with the reason, and change nothing."""
        self._spoken(lambda own: self._core.submit(own, read_command(self._core, command)), seat)

    def view(self, seat: int | None) -> dict[str, Any]:
        """All that this seat may know, and no more."""
        return dict(_as_json(self._spoken(self._core.view, seat)))

    def advance(self) -> None:
        """Run the physics and the bots until a player must decide, or the game ends."""
        self._core.advance()

    def tick(self) -> None:
        """Let 1/120 s pass, for live play."""
        self._core.tick()

    @property
    def over(self) -> bool:
        return self._core.over

    def _spoken(self, work: Callable[[int | None], object], seat: Any) -> object:
        is_numpy_whole = not isinstance(seat, int) and getattr(seat, "shape", None) == () and seat.dtype.kind in "iu"
        with speaking(self._language):
            return work(operator.index(seat) if is_numpy_whole else seat)


def new_game(
    game: str,
    players: Sequence[str] = (),
    bots: int = 0,
    seed: int | None = None,
    *,
    language: str = "en",
    sizes: Sizes = ASSUMED,
    **options: Any,
) -> Game:
    """A game of "dice" or "bricks". The players take the first seats. The options are those of `turmbau play`."""
    language = choice("language", language, LANGUAGES)
    with speaking(language):
        deck, sizes = options.pop("deck", None), own_set(options.pop("set", None), sizes)
        setup = make_setup(game, plain_record({"players": players, "bots": bots, "seed": seed, **options}), deck, sizes)
        return Game(start_game(setup, AtOnce()), language)


def read_command(core: Core[Any], given: object) -> Command:
    record, kinds = plain_record(given), {name_of(kind): kind for kind in core.COMMANDS}
    if "do" not in record:
        raise InputError(tr("{key} is missing", key="do"))
    return build(kinds[choice("command", record["do"], kinds)], record)


def _as_json(value: object) -> Any:
    return msgspec.json.decode(msgspec.json.encode(value, enc_hook=_plain))


def _plain(value: object) -> object:
    return str(value) if isinstance(value, Message) else unwrapped(value)
