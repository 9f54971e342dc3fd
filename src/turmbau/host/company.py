"""The people at a party: how they come and go, and take and lose their seats. `Party` adds the run of games."""

from collections.abc import Callable
from concurrent.futures import Executor
from typing import Any

from turmbau.base.errors import IllegalMove
from turmbau.base.language import speaking, tr
from turmbau.host import messages
from turmbau.host.attendance import Attendance
from turmbau.host.guest import Guest
from turmbau.host.hosted.base import Hosted
from turmbau.host.hosted.kinds import hosted
from turmbau.host.limits import MOST_WATCHERS
from turmbau.host.news import Loss, Lost, News
from turmbau.host.seating import Place, Seating, is_same_key, new_key
from turmbau.play.core import Core
from turmbau.play.dice import BYSTANDER
from turmbau.presentation.choices import Choices

_MOST_NEWS = 20


def require_right(has_it: bool) -> None:
    if not has_it:
        raise IllegalMove(tr("only the host can do that"))


class Company:
    def __init__(self, worker: Executor, choices: Choices, seating: Seating) -> None:
        self.worker, self.choices, self.seating = worker, choices, seating
        self.host_key = new_key()
        self.guests: list[Guest] = []
        self.attendance = Attendance(seating, self.guests)
        self.news: tuple[News, ...] = ()
        """Of this game."""
        self.on_change: Callable[[], object] = lambda: None
        """It may be called on any thread."""
        self._hosted: Hosted[Any] | None = None

    @property
    def game(self) -> Core[Any] | None:
        return self.seating.game

    @property
    def hosted(self) -> Hosted[Any] | None:
        if not self.game:
            self._hosted = None
        elif not self._hosted or self._hosted.game is not self.game:
            self._hosted = hosted(self.game, self.seating, self.worker)
            self._hosted.wake = lambda: self.on_change()
        return self._hosted

    @property
    def unfinished(self) -> bool:
        return self.game is not None and not self.game.over

    def seat_of(self, guest: Guest) -> int | None:
        return self.seating.seat_of(guest.key)

    def _hands_of(self, guest: Guest) -> dict[int, Guest]:
        """By seat. Several people may share the window, and each is a guest of their own to the game."""
        sharers = [
            Guest(guest.language, True, key, is_window=True) for key in self.seating.window_keys if guest.is_window
        ]
        return {seat: each for each in (guest, *sharers) if (seat := self.seat_of(each)) is not None}

    def _acting(self, guest: Guest, seat: int | None) -> Guest:
        """A screen with one seat is that seat's even when it only watches, which matters if the seat is blind."""
        hands = self._hands_of(guest)
        if seat is None:
            return next(iter(hands.values())) if len(hands) == 1 else guest
        return hands.get(seat, guest)

    def seats_of(self, guest: Guest) -> list[int]:
        return sorted(self._hands_of(guest))

    def view_for(self, guest: Guest, game: Core[Any], seat: int | None) -> Any:
        """That seat's, or a watcher's."""
        return (
            self.hosted.view_for(self._acting(guest, seat), seat)
            if self.hosted and game is self.game
            else game.view(seat)
        )

    @property
    def watchers(self) -> list[Guest]:
        return [guest for guest in self.guests if not guest.is_window and not self.seating.knows(guest.key)]

    @property
    def has_window(self) -> bool:
        return any(guest.is_window for guest in self.guests)

    @property
    def may_be_joined(self) -> bool:
        return bool(self.hosted and self.hosted.JOINABLE and self.unfinished)

    def may_free(self, guest: Guest, place: Place) -> bool:
        is_spare_bot = not self.game and not place.key
        return self.attendance.may_unseat(guest, place) or (is_spare_bot and self.attendance.leads(guest))

    def may_stand_by(self, guest: Guest) -> bool:
        if not (self.game and self.unfinished and BYSTANDER in self.game.seats_here) or self.seating.knows(guest.key):
            return False
        key = self.seating.bystander_key
        return not key or key in self.seating.window_keys or BYSTANDER in self.attendance.absent

    def _require_game(self) -> Hosted[Any]:
        if not self.hosted:
            raise IllegalMove(tr("no game is being played"))
        return self.hosted

    def _require_lobby(self) -> None:
        if self.game:
            raise IllegalMove(tr("the game has begun"))

    def _require_bots(self) -> None:
        if not self.choices.has_bots:
            raise IllegalMove(tr("this game has no bots"))

    # Coming and going

    def admit(self, hello: messages.Hello) -> Guest:
        key = hello.seat_key if self.seating.knows(hello.seat_key) else None
        left = self.seating.leaver(hello.seat_key) or self.seating.loss(hello.seat_key)
        guest = Guest(hello.language, is_same_key(hello.host_key, self.host_key), key or (left.key if left else None))
        if not key and len(self.watchers) >= MOST_WATCHERS:
            if not guest.is_host:
                raise IllegalMove(tr("there is no room for another watcher"))
            self._dismiss(self.watchers[-1])
        if hello.host_key and not guest.is_host:
            guest.notices.append(tr("That is not the host’s key."))
        for older in [other for other in self.guests if is_same_key(other.key, key)]:
            self._dismiss(older)
        self.guests.append(guest)
        self.on_change()
        return guest

    def _dismiss(self, guest: Guest) -> None:
        self.leave(guest)
        guest.key, guest.is_host, guest.replaced = None, False, True

    def open_window(self, language: str) -> Guest:
        self.guests.append(window := Guest(language, is_host=True, key=self.host_key, is_window=True))
        return window

    def leave(self, guest: Guest) -> None:
        if guest in self.guests:
            self._put_back(self.seat_of(guest))
            self.guests.remove(guest)
            self.on_change()

    def _put_back(self, seat: int | None) -> None:
        if self.hosted:
            self.hosted.put_back(seat)

    def tell_all(self, notice: Callable[[], str]) -> None:
        """`notice` is asked once in each guest's language."""
        for guest in self.guests:
            with speaking(guest.language):
                guest.notices.append(notice())
        self.on_change()

    def announce(self, news: News | None) -> None:
        if news and self.game:
            self.news = (*self.news, news)[-_MOST_NEWS:]
        if news and (self.game or news.what == "renamed"):
            self.tell_all(news.line)

    # Seats

    def _change_seats(self, guest: Guest, message: messages.AboutSeats) -> None:
        seating, attendance = self.seating, self.attendance
        match message:
            case messages.Sit():
                self._sit(guest, message)
            case messages.Rename():
                self.announce(seating.rename(seating.require_own(guest.key), message.name))
            case messages.StandBy():
                self._stand_by(guest)
            case messages.Stand():
                seat = BYSTANDER if self.seat_of(guest) == BYSTANDER else seating.require_own(guest.key)
                seating.forget_loss(guest.key)
                self._free(seat, News("left", seating.require_place(seat).name))
            case messages.TakeBack():
                self._take_back(guest, message.seat)
            case messages.Shift():
                self._require_lobby()
                seating.shift(seating.require_own(guest.key))
            case messages.AddBot():
                self._require_lobby()
                require_right(attendance.leads(guest))
                self._require_bots()
                seating.add_bot()
            case messages.Free() | messages.HandToBot():
                self._unseat(guest, message)

    def _key_for(self, guest: Guest) -> str:
        return guest.key if guest.key and (guest.is_window or self.seating.knows(guest.key)) else new_key()

    def _sit(self, guest: Guest, wish: messages.Sit) -> None:
        seating, key, known_by = self.seating, self._key_for(guest), (guest.key, wish.stored_key)
        if not self.game and (own := seating.place_of(key)) is not None:
            self.announce(seating.rename(own, wish.name))
        elif not self.game and wish.seat is None:
            seating.sit(key, wish.name)
        elif self.may_be_joined and wish.seat is None:
            self.announce(seating.join(key, wish.name, known_by, self._require_game().add_seat))
        else:
            self.announce(seating.take(key, wish.name, wish.seat, known_by))
            self._put_back(wish.seat)
        seating.forget_loss(guest.key)
        guest.key = key

    def _stand_by(self, guest: Guest) -> None:
        if not self.may_stand_by(guest):
            raise IllegalMove(tr("no bystander is needed"))
        if former := self.seating.all_places.get(BYSTANDER):
            self._tell_loss(former, "bystanding", was_away=True)
        self.seating.forget_loss(guest.key)
        self.seating.bystander_key = guest.key = self._key_for(guest)
        self.announce(News("stands_by"))

    def _take_back(self, guest: Guest, seat: int | None) -> None:
        if seat is None or guest not in self.attendance.screens_at(self.seating.require_place(seat)):
            seat = self.seating.require_own(guest.key)
        self.announce(self.seating.set_bot(seat, False))

    def _unseat(self, guest: Guest, wish: messages.Unseat) -> None:
        """A wish that comes late or twice finds its guest gone, and does nothing."""
        seating, attendance = self.seating, self.attendance
        meant = (seat for seat, place in seating.all_places.items() if place.holder == wish.who)
        if (seat := next(meant, None) if wish.who else wish.seat) is None:
            return
        place, to_bot = seating.require_place(seat), isinstance(wish, messages.HandToBot)
        if wish.if_absent and not attendance.is_absent(place):
            raise IllegalMove(tr("{name} is back", name=place.name))
        require_right(attendance.may_unseat(guest, place) if to_bot else self.may_free(guest, place))
        was_away, is_own = attendance.is_away(place), guest in attendance.screens_at(place)
        if to_bot:
            self._require_game()
            self._require_bots()
            self.announce(seating.set_bot(seat, True))
        elif self.game and place.free:
            return
        else:
            by = next((each.name for each in seating.places if is_same_key(guest.key, each.key)), "")
            self._free(seat, News("freed", place.name) if guest.is_host else News("missed", place.name, by))
        if not is_own:
            self._tell_loss(place, "to_bot" if to_bot else "bystanding" if seat == BYSTANDER else "seat", was_away)

    def _free(self, seat: int, news: News) -> None:
        self.seating.free(seat, to_the_window=self.seating.adopted and self.has_window)
        self.announce(News("stood_down") if seat == BYSTANDER else news)
        self._put_back(seat)

    def _tell_loss(self, place: Place, what: Lost, was_away: bool) -> None:
        if place.key and place.key not in (self.host_key, *self.seating.window_keys):
            self.seating.note_loss(Loss(place.key, what, was_away))
