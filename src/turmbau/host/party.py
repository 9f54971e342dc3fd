"""A party: its lobby, and one game after another. It knows no network; each guest's wishes come as messages."""

import logging
import threading
from collections.abc import Callable
from concurrent.futures import Executor

from msgspec.structs import replace

from turmbau.base.errors import IllegalMove, InputError, TurmbauError
from turmbau.base.language import LANGUAGES, listing, speaking, tr
from turmbau.games.game import read_command
from turmbau.games.saving import Recorder, SavedGame, restore
from turmbau.games.starting import start_game
from turmbau.hand.gestures import Gesture
from turmbau.host import messages
from turmbau.host.company import Company, require_right
from turmbau.host.guest import Guest
from turmbau.host.news import News
from turmbau.host.seating import Place, Seating, new_key
from turmbau.play.core import Seat
from turmbau.play.dice import BYSTANDER
from turmbau.play.messages import Command
from turmbau.presentation.choices import Choices, Wish
from turmbau.presentation.outcome import Outcome, outcome_of

_READING_S = 8.0  # a result that was in sight for less is pointed out in the next game


def unsaved_line() -> str:
    """Without the error, which names the host's folders."""
    return tr("The host cannot save the game. If it stops now, the latest moves are lost.")


class Party(Company):
    """Whoever reads or changes it holds `lock`, since the window does so from its own thread."""

    def __init__(self, worker: Executor, choices: Choices, asked: str = "", seating: Seating | None = None) -> None:
        super().__init__(worker, choices, seating or Seating())
        self.lock = threading.RLock()
        self.asked, self.link_key, self.port = asked, new_key(), 0
        self.recorder: Recorder | None = None
        self.games_begun = 0
        self.wish: Wish | None = None
        self.last_outcome: dict[str, Outcome] = {}
        """Of the last game that was played to its end, by language."""
        self.missed_outcome: set[str] = set()
        """The keys of those from whom a rematch took it away."""
        self._over_at: float | None = None
        self.unsaved = False
        self.on_saved_again: Callable[[], object] = lambda: None
        self.on_trouble: Callable[[TurmbauError], object] = logging.getLogger("turmbau").error
        """Both may be called on any thread."""

    @property
    def saved_game(self) -> SavedGame | None:
        return self.recorder.saved if self.recorder else None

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

    # Messages

    def hear(self, guest: Guest, message: messages.Message | Gesture) -> None:
        """Do it; or raise with the reason, and change nothing."""
        seating, attendance = self.seating, self.attendance
        match message:
            case messages.Speak():
                guest.language = message.language
            case _ if isinstance(message, messages.AboutSeats):
                self._change_seats(guest, message)
            case messages.Noted():
                seating.forget_loss(guest.key)
                self.missed_outcome -= {guest.key}
            case messages.Choose() if self.game:
                self._require_game().pick(guest, message.field, message.value)
            case messages.Choose():
                require_right(attendance.leads(guest))
                self.choices = self.choices.choose(message.field, message.value)
            case messages.Start():
                require_right(attendance.leads(guest))
                self._start(guest, message)
            case messages.End():
                if self.unfinished or (self.game and not message.midway):
                    require_right(self.may_end(guest))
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

    # The game

    def _start(self, guest: Guest, wish: messages.Start) -> None:
        if self.unfinished:
            self._require_lobby()
        away, is_rematch = self.away_at_start, self.game is not None
        if unasked := [place.name for place in away if place.name not in wish.away]:
            raise IllegalMove(tr("not everyone is here: {names}", names=listing(unasked)))
        require_right(not wish.without_them or all(self.attendance.may_unseat(guest, place) for place in away))
        places = self.seating.line_up([place.name for place in away], wish.without_them, self.choices.has_bots)
        game = start_game(self.choices.setup([place.seat for place in places]), self.worker, watched=True)
        was_read = self._over_at is not None and self.attendance.clock() - self._over_at >= _READING_S
        self._play(Recorder(game), places)
        self.choices = replace(self.choices, seed=None)
        for place in away if wish.without_them or self.choices.has_bots else ():
            self._tell_loss(place, "seat" if wish.without_them else "to_bot", was_away=True)
        if is_rematch:
            readers = {each.key for each in self.guests if each is guest or (was_read and not each.resting)}
            self.missed_outcome = {place.key for place in places if place.key and place.key not in readers}

    def adopt(self, recorder: Recorder, choices: Choices | None = None) -> None:
        """A game that was begun in the window. Whoever had a seat at the party watches it, until they take one."""
        self.choices = choices or self.choices
        for place in self.seating.places:
            self._tell_loss(place, "seat", was_away=False)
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
