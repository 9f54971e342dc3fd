"""The window's share in a hosted game. It plays and sees only for the seats that no guest has."""

from typing import Any

from turmbau.base.errors import IllegalMove
from turmbau.base.language import tr
from turmbau.host.guest import Guest
from turmbau.host.party import Party
from turmbau.play.core import Core
from turmbau.play.messages import Command


class SharedGame:
    """An `Access`. The host lets the time pass, so a tick here does nothing."""

    has_guests = True

    def __init__(self, party: Party, window: Guest, core: Core[Any]) -> None:
        self._party, self._window, self.core = party, window, core

    @property
    def seats_here(self) -> list[int]:
        with self._party.lock:
            return self._party.seats_of(self._window) if self._party.game is self.core else []

    def _is_own(self, seat: int | None) -> bool:
        here = self.seats_here
        return self._party.game is self.core and (seat in here if here else seat is None)

    def legal(self, seat: int | None) -> list[Command]:
        with self._party.lock:
            return self.core.legal(seat) if self._is_own(seat) else []

    def allows(self, seat: int | None, command: Command) -> bool:
        with self._party.lock:
            return self._is_own(seat) and self.core.allows(seat, command)

    def submit(self, seat: int | None, command: Command) -> None:
        with self._party.lock:
            if not self._is_own(seat):
                raise IllegalMove(tr("that seat is not played at this screen"))
            self._party.move(self._window, command, seat)

    def view(self, seat: int | None) -> Any:
        with self._party.lock:
            return self._party.view_for(self._window, self.core, seat if self._is_own(seat) else None)

    def tick(self) -> None:
        pass

    @property
    def busy(self) -> bool:
        return False  # each of the host's frames wakes the screen
