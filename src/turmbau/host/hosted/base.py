"""What a party asks of its game, whichever that is."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from typing import Generic, TypeVar

from turmbau.base.errors import IllegalMove
from turmbau.base.language import tr
from turmbau.hand.gestures import Gesture
from turmbau.host.guest import Guest
from turmbau.host.seating import Seating
from turmbau.host.senses import Senses
from turmbau.play.core import Core, Seat
from turmbau.play.messages import Command, View

_View = TypeVar("_View", bound=View)


class Hosted(ABC, Generic[_View]):
    PUT_BACK: Command
    """What empties a seat's hand."""
    JOINABLE = False
    """Whether a newcomer gets a new seat while it runs, through `add_seat`."""
    ENDLESS = False
    """Whether it goes on until someone ends it, as whoever leads then may."""

    def __init__(self, game: Core[_View], seating: Seating, worker: Executor) -> None:
        self.game, self.seating, self.worker = game, seating, worker
        self.absent: frozenset[int] = frozenset()
        """The seats that are empty, or whose guests have been gone for longer than a reload."""
        self.wake: Callable[[], object] = lambda: None
        """Asks for a frame, from any thread."""
        self.senses = Senses(worker, lambda: self.wake())

    def seat_of(self, guest: Guest) -> int | None:
        return self.seating.seat_of(guest.key)

    def view_for(self, guest: Guest, seat: int | None) -> _View:
        """That seat's, or a watcher's."""
        return self.game.view(seat)

    def awaited(self) -> Sequence[int]:
        """The seats without which it cannot go on: the one on turn, or else the whole team."""
        turn = getattr(self.game.view(None), "turn", None)
        return range(len(self.seating.places)) if turn is None else [turn]

    def add_seat(self, seat: Seat) -> None:
        raise IllegalMove(tr("the game has begun"))

    def put_back(self, seat: int | None) -> None:
        if self.game.allows(seat, self.PUT_BACK):
            self.game.submit(seat, self.PUT_BACK)

    def move(self, guest: Guest, command: Command) -> None:
        """The seat is never the guest's to name."""
        self.game.submit(self.seat_of(guest), command)

    @abstractmethod
    def handle(self, guest: Guest, gesture: Gesture) -> None: ...

    def pick(self, guest: Guest, field: str, value: str) -> None:
        """One of the values of a field that the game offers."""
        raise IllegalMove(tr("the game has begun"))

    def busy(self, guests: Sequence[Guest]) -> bool:
        return self.game.busy

    @abstractmethod
    def follow_up(self, guests: Sequence[Guest]) -> None:
        """After ticks or moves."""
