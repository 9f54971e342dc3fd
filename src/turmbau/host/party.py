"""A party: its guests, its lobby and its one game. It knows no network; each guest's wishes come as messages."""

import logging
import threading
from collections.abc import Callable
from concurrent.futures import Executor
from typing import Any, Literal

from msgspec.structs import replace

from turmbau.base.errors import IllegalMove, InputError, TurmbauError
from turmbau.base.language import speaking, tr
from turmbau.games.game import read_command
from turmbau.games.saving import Recorder, SavedGame, restore
from turmbau.games.starting import start_game
from turmbau.hand.gestures import Gesture
from turmbau.host import messages
from turmbau.host.guest import Guest
from turmbau.host.hosted.base import Hosted
from turmbau.host.hosted.kinds import hosted
from turmbau.host.limits import MOST_WATCHERS
from turmbau.host.seating import News, Seating, is_same_key, new_key
from turmbau.play.core import Core
from turmbau.play.dice import BYSTANDER, DiceView, commands
from turmbau.play.messages import Command
from turmbau.presentation.choices import Choices, Wish

_MOST_NEWS = 20


def unsaved_line() -> str:
    """Without the error, which names the host's folders."""
    return tr("The host cannot save the game. If it stops now, the latest moves are lost.")


class Party:
    """Whoever reads or changes it holds `lock`, since the window does so from its own thread."""

    def __init__(self, worker: Executor, choices: Choices, asked: str = "") -> None:
        self.lock = threading.RLock()
        self.choices, self.seating, self.asked = choices, Seating(), asked
        self.link_key, self.host_key, self.port = new_key(), new_key(), 0
        self.guests: list[Guest] = []
        self.recorder: Recorder | None = None
        self.games_begun = 0
        self.wish: Wish | None = None
        self.news: tuple[News, ...] = ()
        """Of this game."""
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
        return self._hosted

    @property
    def unfinished(self) -> bool:
        return self.game is not None and not self.game.over

    @property
    def saved_game(self) -> SavedGame | None:
        return self.recorder.saved if self.recorder else None

    def seat_of(self, guest: Guest) -> int | None:
        return self.seating.seat_of(guest.key)

    def view_for(self, guest: Guest, game: Core[Any], seat: int | None) -> Any:
        """That seat's, or a watcher's."""
        return self.hosted.view_for(guest, seat) if self.hosted and game is self.game else game.view(seat)

    def is_here(self, key: str | None) -> bool:
        return any(is_same_key(guest.key, key) for guest in self.guests)

    @property
    def watchers(self) -> list[Guest]:
        return [guest for guest in self.guests if not guest.is_window and not self.seating.knows(guest.key)]

    def leads(self, guest: Guest) -> bool:
        """Whether it may choose and start a game: the host, or in the host's absence the first guest with a seat."""
        if guest.is_host or any(other.is_host for other in self.guests):
            return guest.is_host
        first = next((place for place in self.seating.places if not place.bot and self.is_here(place.key)), None)
        return first is not None and is_same_key(guest.key, first.key)

    # Coming and going

    def admit(self, hello: messages.Hello) -> Guest:
        key = hello.seat_key if self.seating.knows(hello.seat_key) else None
        left = self.seating.leaver(hello.seat_key)
        guest = Guest(hello.language, is_same_key(hello.host_key, self.host_key), left.key if left else key)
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
            self.tell_all(news.line)

    # Messages

    def hear(self, guest: Guest, message: messages.Message | Gesture) -> None:
        """Do it; or raise with the reason, and change nothing."""
        seating = self.seating
        match message:
            case messages.Speak():
                guest.language = message.language
            case messages.Sit():
                key = self._key_for(guest)
                self.announce(seating.sit(key, message.name, message.seat, (guest.key, message.stored_key)))
                guest.key = key
            case messages.StandBy():
                if not self.may_stand_by(guest):
                    raise IllegalMove(tr("no bystander is needed"))
                seating.bystander_key = guest.key = self._key_for(guest)
                self.announce(News("stands_by"))
            case messages.Stand():
                self._free(BYSTANDER if self.seat_of(guest) == BYSTANDER else seating.require_own(guest.key), "left")
            case messages.TakeBack():
                self.announce(seating.set_bot(seating.require_own(guest.key), False))
            case messages.Shift():
                self._require_lobby()
                seating.shift(seating.require_own(guest.key))
            case messages.AddBot():
                self._require_lobby()
                self._require_host(guest, or_leader=True)
                seating.add_bot()
            case messages.Free():
                is_spare = not self.game and seating.require_place(message.seat).key is None
                self._require_host(guest, or_leader=is_spare)
                self._free(message.seat, "freed")
            case messages.HandToBot():
                self._require_host(guest)
                self._require_game()
                self.announce(seating.set_bot(message.seat, True))
            case messages.Choose() if self.game:
                self._require_game().pick(guest, message.field, message.value)
            case messages.Choose():
                self._require_host(guest, or_leader=True)
                self.choices = self.choices.choose(message.field, message.value)
            case messages.Start():
                self._require_host(guest, or_leader=True)
                self._start()
            case messages.End():
                self._require_host(guest, or_leader=self.game is not None and self.game.over)
                self._play(None)
            case messages.Move():
                self.move(guest, read_command(self._require_game().game, message.command))
            case messages.Show():
                guest.shows = guest.shows | {message.what} if message.on else guest.shows - {message.what}
            case messages.Rest():
                self._put_back(self.seat_of(guest))
            case Gesture():
                self._require_game().handle(guest, message)
            case _:
                raise InputError(tr("hello is said only once"))
        self.on_change()

    def _require_host(self, guest: Guest, or_leader: bool = False) -> None:
        if not (guest.is_host or (or_leader and self.leads(guest))):
            raise IllegalMove(tr("only the host can do that"))

    def _require_game(self) -> Hosted[Any]:
        if not self.hosted:
            raise IllegalMove(tr("no game is being played"))
        return self.hosted

    def _require_lobby(self) -> None:
        if self.game:
            raise IllegalMove(tr("the game has begun"))

    def _key_for(self, guest: Guest) -> str:
        return guest.key if guest.key and (guest.is_window or self.seating.knows(guest.key)) else new_key()

    def may_stand_by(self, guest: Guest) -> bool:
        view = self.game.view(None) if self.game and not self.game.over else None
        is_vacant = isinstance(view, DiceView) and view.unclaimed is not None and not self.seating.bystander_key
        return is_vacant and not self.seating.knows(guest.key)

    def _free(self, seat: int, how: Literal["left", "freed"]) -> None:
        self.announce(self.seating.free(seat, how))
        self._put_back(seat)

    # The game

    def _start(self) -> None:
        if self.unfinished:
            self._require_lobby()
        setup = self.choices.setup([place.seat for place in self.seating.for_next_game])
        self._play(Recorder(start_game(setup, self.worker, watched=True)))
        self.choices = replace(self.choices, seed=None)

    def _play(self, recorder: Recorder | None) -> None:
        self.recorder = recorder
        self.seating.begin(recorder.game if recorder else None)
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
            self._play(None)

    def move(self, guest: Guest, command: Command) -> None:
        self._require_game().move(guest, command)
        if isinstance(command, commands.Join):
            self.announce(self.seating.seat_the_bystander(command.name, command.bot))
        self.on_change()

    # Time

    @property
    def busy(self) -> bool:
        return bool(self.hosted and self.hosted.busy(self.guests))

    def follow_up(self) -> None:
        """After ticks or moves."""
        if self.hosted:
            self.hosted.follow_up(self.guests)
