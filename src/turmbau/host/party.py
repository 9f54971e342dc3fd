"""A party: its guests, its lobby and its one game. It knows no network; each guest's wishes come as messages."""

import threading
from collections.abc import Callable
from concurrent.futures import Executor
from typing import Any

from msgspec.structs import replace

from turmbau.base.errors import IllegalMove, InputError
from turmbau.base.language import speaking, tr
from turmbau.host import messages
from turmbau.host.choices import Choices, require_offered
from turmbau.host.dealing import deal_fields
from turmbau.host.grip import Grip
from turmbau.host.guest import Guest
from turmbau.host.keys import is_same_key, new_key
from turmbau.host.limits import MOST_WATCHERS
from turmbau.host.seating import Seating
from turmbau.play.bricks import BrickView
from turmbau.play.building import PutBack
from turmbau.play.core import Core, Seat
from turmbau.play.dice import BYSTANDER, DiceView, commands
from turmbau.play.game import read_command
from turmbau.play.messages import Command
from turmbau.play.saving import Recorder, restore
from turmbau.play.starting import start_game
from turmbau.play.throwing import stopping_place


class Party:
    """Whoever reads or changes it holds `lock`, since the window does so from its own thread."""

    def __init__(self, worker: Executor, choices: Choices, seating: Seating, link_key: str, host_key: str) -> None:
        self.lock = threading.RLock()
        self.choices, self.seating, self.link_key, self.host_key = choices, seating, link_key, host_key
        self.guests: list[Guest] = []
        self.recorder: Recorder | None = None
        self.games_begun = 0
        self.on_change: Callable[[], object] = lambda: None
        self._worker = worker

    @property
    def game(self) -> Core[Any] | None:
        return self.seating.game

    def seat_of(self, guest: Guest) -> int | None:
        return self.seating.seat_of(guest.key)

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
        guest = Guest(hello.language, is_same_key(hello.host_key, self.host_key), key)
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
        for command in (PutBack(), commands.Withdraw()):
            if self.game and self.game.allows(seat, command):
                self.game.submit(seat, command)

    def tell_all(self, notice: Callable[[], str]) -> None:
        """`notice` is asked once in each guest's language."""
        for guest in self.guests:
            with speaking(guest.language):
                guest.notices.append(notice())
        self.on_change()

    # Messages

    def hear(self, guest: Guest, message: messages.Message) -> None:
        """Do it; or raise with the reason, and change nothing."""
        match message:
            case messages.Speak():
                guest.language = message.language
            case messages.Choose() if self.game:
                self._pick(guest, message)
            case messages.Choose():
                self._require_leader(guest)
                self.choices = self.choices.choose(message.field, message.value)
            case messages.Start():
                self._start(guest)
            case messages.End():
                self._require_leader(guest) if self.game and self.game.over else self._require_host(guest)
                self._play(None)
            case messages.Move():
                self.move(guest, read_command(self._require_game(), message.command))
            case messages.Throw():
                x, y, _ = stopping_place(message.from_mm, message.heading_deg, message.strength)
                self.move(guest, commands.ThrowDice(message.count, (x, y), message.heading_deg, message.strength))
            case messages.Rest():
                self._put_back(self.seat_of(guest))
            case messages.Handling():
                self._handle(guest, message)
            case _ if isinstance(message, messages.Seating):
                self._change_seats(guest, message)
            case _:
                raise InputError(tr("hello is said only once"))
        self.on_change()

    def _require_host(self, guest: Guest) -> None:
        if not guest.is_host:
            raise IllegalMove(tr("only the host can do that"))

    def _require_leader(self, guest: Guest) -> None:
        if not self.leads(guest):
            self._require_host(guest)

    def _require_game(self) -> Core[Any]:
        if not self.game:
            raise IllegalMove(tr("no game is being played"))
        return self.game

    def _require_lobby(self) -> None:
        if self.game:
            raise IllegalMove(tr("the game has begun"))

    def _change_seats(self, guest: Guest, message: messages.Seating) -> None:
        seating = self.seating
        own_key = guest.key if guest.key and (guest.is_window or seating.knows(guest.key)) else new_key()
        match message:
            case messages.Sit():
                seating.sit(own_key, message.name, message.seat)
                guest.key = own_key
            case messages.StandBy():
                if not self.may_stand_by(guest):
                    raise IllegalMove(tr("no bystander is needed"))
                seating.bystander_key = guest.key = own_key
            case messages.Stand():
                own = BYSTANDER if self.seat_of(guest) == BYSTANDER else seating.place_of(guest.key)
                if own is None:
                    raise IllegalMove(tr("you have no seat"))
                self._free(own)
            case messages.TakeBack():
                seating.take_back(guest.key)
            case messages.Shift():
                self._require_lobby()
                seating.shift(guest.key)
            case messages.AddBot():
                self._require_lobby()
                self._require_leader(guest)
                seating.add_bot()
            case messages.Free():
                is_spare = not self.game and seating.require_place(message.seat).key is None
                self._require_leader(guest) if is_spare else self._require_host(guest)
                self._free(message.seat)
            case messages.HandToBot():
                self._require_host(guest)
                self._require_game()
                seating.hand_to_bot(message.seat)

    def may_stand_by(self, guest: Guest) -> bool:
        view = self.game.view(None) if self.game and not self.game.over else None
        is_vacant = isinstance(view, DiceView) and view.unclaimed is not None and not self.seating.bystander_key
        return is_vacant and not self.seating.knows(guest.key)

    def _free(self, seat: int) -> None:
        if seat == BYSTANDER and self.seating.bystander_key:
            self.seating.bystander_key = None
        else:
            self.seating.free(seat)
            self._put_back(seat)

    # The game

    def _start(self, guest: Guest) -> None:
        self._require_leader(guest)
        if self.game and not self.game.over:
            self._require_lobby()
        setup = self.choices.setup([place.seat for place in self.seating.for_next_game])
        self._play(Recorder(start_game(setup, self._worker, watched=True)))
        self.choices = replace(self.choices, seed=None)

    def _play(self, recorder: Recorder | None) -> None:
        self.recorder = recorder
        self.seating.begin(recorder.game if recorder else None)
        self.games_begun += 1

    def resume(self, recorder: Recorder) -> None:
        self.recorder = recorder
        self.seating.resume(recorder.game)

    def go_back_to_last_move(self) -> None:
        """After a failure in the middle of one."""
        saved = self.recorder.saved if self.recorder else None
        self.resume(restore(saved, self._worker, watched=True)) if saved else self._play(None)

    def move(self, guest: Guest, command: Command) -> None:
        """The seat is never the guest's to name."""
        game = self._require_game()
        game.submit(self.seat_of(guest), command)
        if isinstance(command, commands.Join):
            self.seating.seat_the_bystander(Seat(command.name, command.bot))
        if grip := self.grip_of(guest):
            grip.follow(game.view(grip.seat))
        self.on_change()

    def grip_of(self, guest: Guest) -> Grip | None:
        game, seat = self.game, self.seat_of(guest)
        if not game or seat is None or guest.is_window or PutBack not in game.COMMANDS:
            guest.grip = None
        elif not guest.grip or (guest.grip.game, guest.grip.seat) != (game, seat):
            guest.grip = Grip(game, seat)
        return guest.grip

    def _handle(self, guest: Guest, message: messages.Handling) -> None:
        if not (grip := self.grip_of(guest)):
            raise IllegalMove(tr("take a piece into the hand first"))
        grip.handle(message)

    def _pick(self, guest: Guest, choice: messages.Choose) -> None:
        view = self._require_game().view(self.seat_of(guest))
        if not (fields := deal_fields(view, guest.picks) if isinstance(view, BrickView) else []):
            self._require_lobby()
        require_offered(fields, choice.field, choice.value)
        guest.picks[choice.field] = choice.value

    # Time

    @property
    def busy(self) -> bool:
        return bool(self.game and self.game.busy) or any(guest.grip and guest.grip.due for guest in self.guests)

    def follow_up(self) -> None:
        """After ticks or moves: hands follow the table, and a bystander who has gone declines."""
        for guest in self.guests:
            if grip := self.grip_of(guest):
                grip.follow(view := grip.game.view(grip.seat))
                guest.picks = guest.picks if view.suggested else {}
        game = self.game
        if game and not self.seating.bystander_key and game.allows(BYSTANDER, commands.Decline()):
            game.submit(BYSTANDER, commands.Decline())
