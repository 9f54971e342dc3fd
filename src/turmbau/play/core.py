"""What every game is to a client: commands go in, and views come out."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from enum import StrEnum
from typing import Any, Generic, Protocol, TypeVar

import msgspec

from turmbau.base.errors import IllegalMove, InputError
from turmbau.base.language import tr
from turmbau.base.sizes import Sizes
from turmbau.base.spelling import shortened
from turmbau.play.messages import Command, Event, View
from turmbau.rules.seats import LONGEST_NAME, MOST_SEATS, require_names

__all__ = ["LONGEST_NAME", "MOST_SEATS", "Core", "Seat", "require_names"]
_View = TypeVar("_View", bound=View)


class Seat(msgspec.Struct, frozen=True):
    name: str
    bot: bool = False


class _State(Protocol):
    """What the states of all games have."""

    engine: str
    sizes: Sizes

    @property
    def seats(self) -> Sequence[Seat]: ...
    @property
    def stage(self) -> StrEnum: ...
    @property
    def events(self) -> Sequence[Event]: ...


_Move = Callable[[Any, int | None, Command], None]


class Core(ABC, Generic[_View]):
    """A running game: a state, the moves on it, and its bots. Clients hold it as this type.

    A seat is its place in the list of seats; None is someone who only watches. A command is first checked, which
    changes nothing, and only then applied. Whatever a game does, it does with its own sizes.
    """

    COMMANDS: Mapping[type[Command], Sequence[StrEnum]]
    """The stages at which each command can be given."""
    has_guests = False

    def __init__(self, state: _State, check: _Move, apply: _Move) -> None:
        self.state, self.engine, self.sizes = state, state.engine, state.sizes
        self._check, self._apply = check, apply

    def legal(self, seat: int | None) -> list[Command]:
        """The natural next move comes first. Of poses, aims and strengths, there are only samples."""
        self._require_known(seat)
        return [command for command in dict.fromkeys(self._candidates(seat)) if self.allows(seat, command)]

    def allows(self, seat: int | None, command: Command) -> bool:
        try:
            self._require_no_bot(seat)
            self._check(self.state, seat, command)
        except (IllegalMove, InputError):
            return False
        return True

    def submit(self, seat: int | None, command: Command) -> None:
        """Do it; or raise IllegalMove or InputError with the reason, and change nothing."""
        self._require_no_bot(seat)
        self._play(seat, command)

    def view(self, seat: int | None) -> _View:
        """Its texts are in the caller's language."""
        self._require_known(seat)
        return self._view(seat)

    @abstractmethod
    def tick(self) -> None:
        """Let 1/120 s pass: the bots act, and then the table moves."""

    def advance(self, until: Callable[[_View], bool] | None = None) -> None:
        """Let time pass until a person must decide, or the game ends, or `until` holds after an event."""
        first = seen = len(self.state.events)
        while self._runs_on(first):
            self.tick()
            if until and seen != (seen := len(self.state.events)) and until(self._view(None)):
                return

    def reseat(self, seat: int, successor: Seat) -> None:
        """Another person, or a bot, goes on with that seat's cards or dice. What its hand held is put back."""
        self._require_known(seat)
        require_names([successor.name if index == seat else each.name for index, each in enumerate(self.state.seats)])
        self._reseat(seat, successor)

    @property
    def seats_here(self) -> list[int]:
        """A client that holds the core itself plays for every person."""
        return [seat for seat in self._known_seats() if seat < 0 or not self.state.seats[seat].bot]

    @property
    def stage(self) -> StrEnum:
        return self.state.stage

    @property
    def over(self) -> bool:
        return self.state.stage == "over"

    @property
    @abstractmethod
    def busy(self) -> bool:
        """Whether a tick can change anything. A live client sleeps while it cannot."""

    def _known_seats(self) -> Iterable[int]:
        return range(len(self.state.seats))

    def _require_known(self, seat: int | None) -> None:
        if seat is not None and (type(seat) is not int or seat not in self._known_seats()):
            raise InputError(tr("there is no seat {seat}", seat=shortened(seat)))

    def _require_no_bot(self, seat: int | None) -> None:
        self._require_known(seat)
        if seat is not None and seat >= 0 and self.state.seats[seat].bot:
            raise IllegalMove(tr("{name} is a bot, and makes its own moves", name=self.state.seats[seat].name))

    def _play(self, seat: int | None, command: Command) -> None:
        self._check(self.state, seat, command)
        self._apply(self.state, seat, command)

    @abstractmethod
    def _candidates(self, seat: int | None) -> Iterable[Command]:
        """Commands worth checking, in order of naturalness."""

    @abstractmethod
    def _reseat(self, seat: int, successor: Seat) -> None: ...

    @abstractmethod
    def _view(self, seat: int | None) -> _View: ...

    @abstractmethod
    def _runs_on(self, first_event: int) -> bool:
        """Whether `advance`, which began at that event, goes on."""
