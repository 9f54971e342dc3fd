"""A party: its guests, its lobby and its one game. It knows no network; each guest's wishes come as messages."""

import logging
import threading
from collections.abc import Callable
from concurrent.futures import Executor
from typing import Any

from msgspec.structs import replace

from turmbau.base.errors import IllegalMove, InputError, TurmbauError
from turmbau.base.language import LANGUAGES, listing, speaking, tr
from turmbau.games.game import read_command
from turmbau.games.saving import Recorder, SavedGame, restore
from turmbau.games.starting import start_game
from turmbau.hand.gestures import Gesture
from turmbau.host import messages
from turmbau.host.attendance import Attendance
from turmbau.host.guest import Guest
from turmbau.host.hosted.base import Hosted
from turmbau.host.hosted.kinds import hosted
from turmbau.host.limits import MOST_WATCHERS
from turmbau.host.news import Loss, Lost, News
from turmbau.host.seating import Place, Seating, is_same_key, new_key
from turmbau.play.core import Core, Seat
from turmbau.play.dice import BYSTANDER
from turmbau.play.messages import Command
from turmbau.presentation.choices import Choices, Wish
from turmbau.presentation.outcome import Outcome, outcome_of

_MOST_NEWS = 20
_READING_S = 8.0  # a result that was in sight for less is pointed out in the next game


def unsaved_line() -> str:
    """Without the error, which names the host's folders."""
    return tr("The host cannot save the game. If it stops now, the latest moves are lost.")


def _require_right(has_it: bool) -> None:
    if not has_it:
        raise IllegalMove(tr("only the host can do that"))


class Party:
    """Whoever reads or changes it holds `lock`, since the window does so from its own thread."""

    def __init__(self, worker: Executor, choices: Choices, asked: str = "", seating: Seating | None = None) -> None:
        self.lock = threading.RLock()
        self.choices, self.seating, self.asked = choices, seating or Seating(), asked
        self.link_key, self.host_key, self.port = new_key(), new_key(), 0
        self.guests: list[Guest] = []
        self.attendance = Attendance(self.seating, self.guests)
        self.recorder: Recorder | None = None
        self.games_begun = 0
        self.wish: Wish | None = None
        self.news: tuple[News, ...] = ()
        """Of this game."""
        self.last_outcome: dict[str, Outcome] = {}
        """Of the last game that was played to its end, by language."""
        self.missed_outcome: set[str] = set()
        """The keys of those from whom a rematch took it away."""
        self._over_at: float | None = None
        self.unsaved = False
        self.on_change: Callable[[], object] = lambda: None
        self.on_saved_again: Callable[[], object] = lambda: None
        self.on_trouble: Callable[[TurmbauError], object] = logging.getLogger("turmbau").error
        """All three may be called on any thread."""
        self.worker = worker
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

    @property
    def saved_game(self) -> SavedGame | None:
        return self.recorder.saved if self.recorder else None

    def seat_of(self, guest: Guest) -> int | None:
        return self.seating.seat_of(guest.key)

    def _hands_of(self, guest: Guest) -> dict[int, Guest]:
        """By seat. Several people may share the window, and each is a guest of their own to the game."""
        sharers = [
            Guest(guest.language, True, key, is_window=True) for key in self.seating.window_keys if guest.is_window
        ]
        return {seat: each for each in (guest, *sharers) if (seat := self.seat_of(each)) is not None}

    def _acting(self, guest: Guest, seat: int | None) -> Guest:
        return guest if seat is None else self._hands_of(guest).get(seat, guest)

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
    def has_bots(self) -> bool:
        return getattr(self.choices, "has_bots", True)

    @property
    def may_be_joined(self) -> bool:
        return bool(self.hosted and self.hosted.JOINABLE and self.unfinished)

    @property
    def missed(self) -> list[int]:
        """The absent seats that the table waits for. With no player left, those are all."""
        if not (self.hosted and self.unfinished and (absent := self.attendance.absent)):
            return []
        is_deserted = all(place.bot or seat in absent for seat, place in enumerate(self.seating.places))
        return sorted(absent if is_deserted and not self.may_be_joined else absent.intersection(self.hosted.awaited()))

    @property
    def away_at_start(self) -> list[Place]:
        return [place for place in self.seating.for_next_game if self.attendance.is_away(place)]

    def may_end(self, guest: Guest) -> bool:
        """Without the host, a game that is under way is ended only if it is stuck."""
        attendance = self.attendance
        if guest.is_host or attendance.has_host or not attendance.speaks_for_the_table(guest):
            return guest.is_host
        is_due = not self.unfinished or self._require_game().ENDLESS or attendance.is_idle
        return bool((is_due and attendance.leads(guest)) or self.missed or not attendance.first_player)

    def may_free(self, guest: Guest, place: Place) -> bool:
        is_spare_bot = not self.game and not place.key
        return self.attendance.may_unseat(guest, place) or (is_spare_bot and self.attendance.leads(guest))

    def may_stand_by(self, guest: Guest) -> bool:
        if not (self.game and self.unfinished and BYSTANDER in self.game.seats_here) or self.seating.knows(guest.key):
            return False
        key = self.seating.bystander_key
        return not key or key in self.seating.window_keys or BYSTANDER in self.attendance.absent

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

    # Messages

    def hear(self, guest: Guest, message: messages.Message | Gesture) -> None:
        """Do it; or raise with the reason, and change nothing."""
        seating, attendance = self.seating, self.attendance
        match message:
            case messages.Speak():
                guest.language = message.language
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
                _require_right(attendance.leads(guest))
                self._require_bots()
                seating.add_bot()
            case messages.Unseat():
                self._unseat(guest, message)
            case messages.Noted():
                seating.forget_loss(guest.key)
                self.missed_outcome -= {guest.key}
            case messages.Choose() if self.game:
                self._require_game().pick(guest, message.field, message.value)
            case messages.Choose():
                _require_right(attendance.leads(guest))
                self.choices = self.choices.choose(message.field, message.value)
            case messages.Start():
                _require_right(attendance.leads(guest))
                self._start(guest, message)
            case messages.End():
                if self.unfinished or (self.game and not message.midway):
                    _require_right(self.may_end(guest))
                    self._play(None, seating.for_next_game)
            case messages.Move():
                self.move(guest, read_command(self._require_game().game, message.command))
            case messages.Show():
                guest.shows = guest.shows | {message.what} if message.on else guest.shows - {message.what}
            case messages.Wake():
                guest.resting = False
            case messages.Rest():
                guest.resting = True
                self._put_back(self.seat_of(guest))
            case Gesture():
                self._require_game().handle(guest, message)
                attendance.stir()
            case _:
                raise InputError(tr("hello is said only once"))
        if isinstance(message, messages.Choose | messages.AddBot | messages.Sit) and attendance.is_leader(guest):
            attendance.stir()
        self.on_change()

    def _require_game(self) -> Hosted[Any]:
        if not self.hosted:
            raise IllegalMove(tr("no game is being played"))
        return self.hosted

    def _require_lobby(self) -> None:
        if self.game:
            raise IllegalMove(tr("the game has begun"))

    def _require_bots(self) -> None:
        if not self.has_bots:
            raise IllegalMove(tr("this game has no bots"))

    # Seats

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
        _require_right(attendance.may_unseat(guest, place) if to_bot else self.may_free(guest, place))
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

    # The game

    def _start(self, guest: Guest, wish: messages.Start) -> None:
        if self.unfinished:
            self._require_lobby()
        away, is_rematch = self.away_at_start, self.game is not None
        if unasked := [place.name for place in away if place.name not in wish.away]:
            raise IllegalMove(tr("not everyone is here: {names}", names=listing(unasked)))
        _require_right(not wish.without_them or all(self.attendance.may_unseat(guest, place) for place in away))
        places = self.seating.line_up([place.name for place in away], wish.without_them, self.has_bots)
        game = start_game(self.choices.setup([place.seat for place in places]), self.worker, watched=True)
        was_read = self._over_at is not None and self.attendance.clock() - self._over_at >= _READING_S
        self._play(Recorder(game), places)
        self.choices = replace(self.choices, seed=None)
        for place in away if wish.without_them or self.has_bots else ():
            self._tell_loss(place, "seat" if wish.without_them else "to_bot", was_away=True)
        if is_rematch:
            readers = {each.key for each in self.guests if each is guest or (was_read and not each.resting)}
            self.missed_outcome = {place.key for place in places if place.key and place.key not in readers}

    def adopt(self, recorder: Recorder, choices: Choices | None = None) -> None:
        """A game that was begun in the window. Whoever had a seat at the party watches it, until they take one."""
        self.choices = choices or self.choices
        self._play(recorder, [])
        self.seating.adopt(recorder.game)
        self.on_change()

    def _play(self, recorder: Recorder | None, places: list[Place]) -> None:
        if self.game and self.game.over:
            for language in LANGUAGES:
                with speaking(language):
                    self.last_outcome[language] = outcome_of(self.game.view(None))
        self.recorder, self.missed_outcome, self._over_at = recorder, set(), None
        self.seating.begin(recorder.game if recorder else None, places)
        self.attendance.stir()
        self.games_begun += 1
        self.news = ()
        if self.wish and not recorder:
            self.grant(self.wish)

    def grant(self, wish: Wish) -> None:
        """At once in the lobby. A game is never given up for it, so there it waits."""
        self.wish = wish if self.game else None
        if not self.game:
            self.choices = wish.choices
            self.seating.fill_with_bots(wish.bots)
        self.on_change()

    def resume(self, recorder: Recorder) -> None:
        self.recorder = recorder
        self.seating.resume(recorder.game)
        self.news = tuple(news for news in self.news if news.what != "engine")
        if engine := recorder.missing_engine:
            self.announce(News("engine", engine))

    def go_back_to_last_move(self) -> None:
        """After a failure in the middle of one."""
        if self.recorder and (saved := self.recorder.last_move):
            self.recorder = restore(saved, self.worker, watched=True)
            self.seating.carry_over_to(self.recorder.game)
        else:
            self._play(None, self.seating.for_next_game)

    def move(self, guest: Guest, command: Command, seat: int | None = None) -> None:
        """Only the window has a choice of seats."""
        (hosted := self._require_game()).move(self._acting(guest, seat), command)
        self.attendance.stir()
        for newcomer in hosted.game.state.seats[len(self.seating.places) :]:
            self.announce(self.seating.seat_the_bystander(Seat(newcomer.name, newcomer.bot)))
        self.on_change()

    # Time

    @property
    def busy(self) -> bool:
        return bool(self.hosted and self.hosted.busy(self.guests))

    @property
    def next_change_s(self) -> float | None:
        """Until a `follow_up` is due even though nothing happens."""
        return self.attendance.next_change_s

    def follow_up(self) -> None:
        """After ticks or moves."""
        self.attendance.follow()
        if not self.hosted:
            return
        if BYSTANDER in self.attendance.absent and BYSTANDER in self.hosted.awaited():
            self._tell_loss(self.seating.require_place(BYSTANDER), "bystanding", was_away=True)
            self._free(BYSTANDER, News("stood_down"))
        self.hosted.absent = self.attendance.absent
        self.hosted.follow_up(self.guests)
        if self._over_at is None and not self.unfinished:
            self._over_at = self.attendance.now
