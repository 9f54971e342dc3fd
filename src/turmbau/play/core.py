"""What both games are to a client: commands go in, and views come out."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from enum import StrEnum
from typing import ClassVar, Generic, TypeVar

import msgspec

from turmbau.base.errors import IllegalMove, InputError
from turmbau.base.language import tr
from turmbau.base.sizes import Sizes
from turmbau.base.spelling import shortened
from turmbau.play.messages import Command, View
from turmbau.rules.seats import LONGEST_NAME, MOST_SEATS, require_names

__all__ = ["LONGEST_NAME", "MOST_SEATS", "Core", "Seat", "require_names"]
_View = TypeVar("_View", bound=View)


class Seat(msgspec.Struct, frozen=True):
    name: str
    bot: bool = False


class Core(ABC, Generic[_View]):
    """A running game. Clients hold it as this type, which shows nothing of a game's insides.

    A seat is its place in the list of seats; None is someone who only watches. A command is first checked, which
    changes nothing, and only then applied. Whatever a game does, it does with its own sizes.
    """

    COMMANDS: ClassVar[Mapping[type[Command], Sequence[StrEnum]]]
    """The stages at which each command can be given."""
    _NEXT_STAGES: ClassVar[Mapping[StrEnum, Sequence[StrEnum]]]
    has_guests = False

    def __init__(self, seats: Sequence[Seat], stage: StrEnum, sizes: Sizes) -> None:
        self._seats, self._stage, self.sizes = seats, stage, sizes

    def legal(self, seat: int | None) -> list[Command]:
        """The natural next move comes first. Of poses, aims and strengths, there are only samples."""
        self._require_known(seat)
        return [command for command in dict.fromkeys(self._candidates(seat)) if self.allows(seat, command)]

    def allows(self, seat: int | None, command: Command) -> bool:
        try:
            self._require_allowed(seat, command)
        except (IllegalMove, InputError):
            return False
        return True

    def submit(self, seat: int | None, command: Command) -> None:
        """Do it; or raise IllegalMove or InputError with the reason, and change nothing."""
        self._require_allowed(seat, command)
        self._apply(seat, command)

    def view(self, seat: int | None) -> _View:
        """Its texts are in the caller's language."""
        self._require_known(seat)
        return self._view(seat)

    def tick(self) -> None:
        """Let 1/120 s pass: the bots act, and then the table moves."""
        self._tick()

    def advance(self, until: Callable[[_View], bool] | None = None) -> None:
        """Let time pass until a person must decide, or the game ends, or `until` holds after an event."""
        first = seen = self._event_count
        while self._runs_on(first):
            self._tick()
            if until and seen != (seen := self._event_count) and until(self._view(None)):
                return

    def reseat(self, seat: int, successor: Seat) -> None:
        """Another person, or a bot, goes on with that seat's cards or dice. What its hand held is put back."""
        self._require_known(seat)
        require_names([successor.name if index == seat else each.name for index, each in enumerate(self._seats)])
        self._reseat(seat, successor)

    @property
    def seats_here(self) -> list[int]:
        """A client that holds the core itself plays for every person."""
        return [seat for seat in self._known_seats() if seat < 0 or not self._seats[seat].bot]

    @property
    def over(self) -> bool:
        return not self._NEXT_STAGES[self._stage]

    @property
    @abstractmethod
    def busy(self) -> bool:
        """Whether a tick can change anything. A live client sleeps while it cannot."""

    def _require_known(self, seat: int | None) -> None:
        if seat is not None and (type(seat) is not int or seat not in self._known_seats()):
            raise InputError(tr("there is no seat {seat}", seat=shortened(seat)))

    def _require_allowed(self, seat: int | None, command: Command) -> None:
        self._require_known(seat)
        if seat is not None and seat >= 0 and self._seats[seat].bot:
            raise IllegalMove(tr("{name} is a bot, and makes its own moves", name=self._seats[seat].name))
        self._require_stage(command)
        self._check(seat, command)

    def _require_stage(self, command: Command) -> None:
        if self._stage not in self.COMMANDS.get(type(command), ()):
            raise IllegalMove(self._why_not_now(command))

    def _submit_for_bot(self, seat: int, command: Command) -> None:
        self._require_stage(command)
        self._check(seat, command)
        self._apply(seat, command)

    def _enter(self, stage: StrEnum) -> None:
        assert stage is self._stage or stage in self._NEXT_STAGES[self._stage], (self._stage, stage)
        self._stage = stage

    def _known_seats(self) -> Iterable[int]:
        return range(len(self._seats))

    @property
    @abstractmethod
    def _event_count(self) -> int: ...

    @abstractmethod
    def _why_not_now(self, command: Command) -> str: ...

    @abstractmethod
    def _candidates(self, seat: int | None) -> Iterable[Command]:
        """Commands worth checking, in order of naturalness."""

    @abstractmethod
    def _check(self, seat: int | None, command: Command) -> None: ...

    @abstractmethod
    def _apply(self, seat: int | None, command: Command) -> None: ...

    @abstractmethod
    def _reseat(self, seat: int, successor: Seat) -> None: ...

    @abstractmethod
    def _view(self, seat: int | None) -> _View: ...

    @abstractmethod
    def _tick(self) -> None: ...

    @abstractmethod
    def _runs_on(self, first_event: int) -> bool:
        """Whether `advance`, which began at that event, goes on."""
