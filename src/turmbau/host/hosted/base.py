"""What a party asks of its game, whichever that is."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from concurrent.futures import Executor
from typing import Generic, TypeVar

from turmbau.base.errors import IllegalMove
from turmbau.base.language import tr
from turmbau.hand.gestures import Gesture
from turmbau.host.guest import Guest
from turmbau.host.seating import Seating
from turmbau.play.core import Core
from turmbau.play.messages import Command, View

_View = TypeVar("_View", bound=View)


class Hosted(ABC, Generic[_View]):
    PUT_BACK: Command
    """What empties a seat's hand."""

    def __init__(self, game: Core[_View], seating: Seating, worker: Executor) -> None:
        self.game, self.seating, self.worker = game, seating, worker

    def seat_of(self, guest: Guest) -> int | None:
        return self.seating.seat_of(guest.key)

    def view_for(self, guest: Guest, seat: int | None) -> _View:
        """That seat's, or a watcher's."""
        return self.game.view(seat)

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
