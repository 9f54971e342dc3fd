"""The sandbox at a party."""

from collections.abc import Sequence
from concurrent.futures import Executor
from weakref import WeakKeyDictionary

from turmbau.base.errors import IllegalMove
from turmbau.base.language import tr
from turmbau.hand.gestures import Gesture
from turmbau.hand.together import TableGrip, TowerGesture, TowerHand
from turmbau.host.grip import RemoteGrip
from turmbau.host.guest import Guest
from turmbau.host.hosted.base import Hosted
from turmbau.host.seating import Seating
from turmbau.play.building import PutBack
from turmbau.play.core import Core, Seat
from turmbau.play.messages import Command
from turmbau.play.together import SharedView, Stage, TableGame


class GuestTableGrip(RemoteGrip, TableGrip): ...


class HostedSandbox(Hosted[SharedView]):
    PUT_BACK = PutBack()
    JOINABLE = ENDLESS = True
    game: TableGame

    def __init__(self, game: Core[SharedView], seating: Seating, worker: Executor) -> None:
        super().__init__(game, seating, worker)
        self._grips = WeakKeyDictionary[Guest, GuestTableGrip]()
        self._tower_hand = TowerHand(self.game)

    def grip_of(self, guest: Guest) -> GuestTableGrip | None:
        seat = self.seat_of(guest)
        if seat is None or guest.is_window:
            self._grips.pop(guest, None)
        elif guest not in self._grips or self._grips[guest].seat != seat:
            self._grips[guest] = GuestTableGrip(self.game, seat)
            self._grips[guest].forecast.worker = self.worker
        return self._grips.get(guest)

    def awaited(self) -> Sequence[int]:
        """Nobody, since an absent player's turn is skipped."""
        return ()

    def add_seat(self, seat: Seat) -> None:
        self.game.add_seat(seat)

    def put_back(self, seat: int | None) -> None:
        super().put_back(seat)
        self._tower_hand.let_go(seat)

    def move(self, guest: Guest, command: Command) -> None:
        super().move(guest, command)
        self._keep_up(guest)

    def handle(self, guest: Guest, gesture: Gesture) -> None:
        if not (grip := self.grip_of(guest)):
            raise IllegalMove(tr("you have no seat"))
        if self.game.stage is Stage.BUILD and not isinstance(gesture, TowerGesture):
            grip.handle(gesture)
        else:
            self._tower_hand.handle(grip.seat, gesture)

    def busy(self, guests: Sequence[Guest]) -> bool:
        return self.game.busy or any(grip.due for grip in map(self._grips.get, guests) if grip)

    def follow_up(self, guests: Sequence[Guest]) -> None:
        """The window cannot play here, so a seat that it holds is skipped too."""
        keys = (*self.seating.window_keys, *(guest.key for guest in guests if guest.is_window))
        at_the_window = map(self.seating.seat_of, keys)
        self.game.go_on_without(self.absent | {seat for seat in at_the_window if seat is not None})
        self._tower_hand.follow()
        for guest in guests:
            self._keep_up(guest)

    def _keep_up(self, guest: Guest) -> None:
        if grip := self.grip_of(guest):
            grip.catch_up()
            grip.pace()
