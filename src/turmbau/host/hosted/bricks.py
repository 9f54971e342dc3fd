"""TowerBrix at a party."""

from collections.abc import Sequence
from concurrent.futures import Executor

from msgspec.structs import replace

from turmbau.base.errors import IllegalMove
from turmbau.base.language import speaking, tr
from turmbau.hand.gestures import Gesture
from turmbau.host.grip import GuestGrip
from turmbau.host.guest import Guest
from turmbau.host.hosted.base import Hosted
from turmbau.host.seating import Seating
from turmbau.play.bricks import BrickView, commands
from turmbau.play.building import PutBack
from turmbau.play.core import Core
from turmbau.play.messages import Command
from turmbau.presentation.bricks.dealing import deal_fields, pick_of, picked_deal
from turmbau.presentation.bricks.texts import rewound_text
from turmbau.presentation.parts import require_offered


def _changed_choice() -> IllegalMove:
    return IllegalMove(tr("the choice of cards has just changed, so look again"))


class HostedBricks(Hosted[BrickView]):
    PUT_BACK = PutBack()

    def __init__(self, game: Core[BrickView], seating: Seating, worker: Executor) -> None:
        super().__init__(game, seating, worker)
        self._told = game.view(None).rewound

    def view_for(self, guest: Guest, seat: int | None) -> BrickView:
        """Someone who may be the blind player is not shown the table by watching."""
        view = self.game.view(seat)
        if seat is None and view.seats[-1].blind and self._may_be_at(guest, blind := len(view.seats) - 1):
            return replace(self.game.view(blind), seat=None, cards=())
        return view

    def _may_be_at(self, guest: Guest, seat: int) -> bool:
        """Any watcher may be another tab of that seat's guest. The host's screen is the big one for all."""
        place, own, left = self.seating.places[seat], self.seating.place_of(guest.key), self.seating.leaver(guest.key)
        if own is not None:
            return own == seat
        return bool(left and left.seat == seat) if guest.is_host else bool(place.key or place.free)

    def grip_of(self, guest: Guest) -> GuestGrip | None:
        seat = self.seat_of(guest)
        if seat is None or guest.is_window:
            guest.grip = None
        elif not guest.grip or (guest.grip.game, guest.grip.seat) != (self.game, seat):
            guest.grip = GuestGrip(self.game, seat)
            guest.grip.forecast.worker = self.worker
        return guest.grip

    def move(self, guest: Guest, command: Command) -> None:
        if isinstance(command, commands.Deal):
            self._require_teams_choice(command)
        super().move(guest, command)
        if grip := self.grip_of(guest):
            grip.keep_up(self.game.view(grip.seat))

    def _require_teams_choice(self, deal: commands.Deal) -> None:
        """A screen's Deal names all that it showed, which a pick may have changed while it was on its way."""
        view = self.game.view(None)
        if view.suggested and len(deal.extra_to) == len(view.seats) and deal != picked_deal(view):
            raise _changed_choice()

    def handle(self, guest: Guest, gesture: Gesture) -> None:
        if not (grip := self.grip_of(guest)):
            raise IllegalMove(tr("take a piece into the hand first"))
        grip.handle(gesture)

    def pick(self, guest: Guest, field: str, value: str) -> None:
        view = self.game.view(self.seat_of(guest))
        if not (fields := deal_fields(view, view.seat)):
            super().pick(guest, field, value)
        if field == "extra_to" and field not in [each.name for each in fields]:
            raise _changed_choice()
        require_offered(fields, field, value)
        self.move(guest, pick_of(field, value))

    def busy(self, guests: Sequence[Guest]) -> bool:
        return self.game.busy or any(guest.grip and guest.grip.due for guest in guests)

    def follow_up(self, guests: Sequence[Guest]) -> None:
        """Hands follow the table, and all hear who has taken something back."""
        for guest in guests:
            if grip := self.grip_of(guest):
                grip.keep_up(self.game.view(grip.seat))
        self._tell_of_rewinding(guests)

    def _tell_of_rewinding(self, guests: Sequence[Guest]) -> None:
        """The window finds it in its view."""
        view = self.game.view(None)
        if view.rewound is self._told:
            return
        self._told = view.rewound
        for guest in (guest for guest in guests if not guest.is_window):
            with speaking(guest.language):
                guest.notices.extend(filter(None, [rewound_text(view)]))
