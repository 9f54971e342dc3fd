"""Who has which seat, by the key that lets them back to it. The game's core is kept in step."""

import hashlib
import secrets
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from typing import Any

import msgspec
from msgspec.structs import replace

from turmbau.base.errors import IllegalMove, InputError, located
from turmbau.base.language import tr
from turmbau.base.names import look_of
from turmbau.base.spelling import printable, shortened
from turmbau.host.news import Loss, News
from turmbau.play.bricks import BrickView
from turmbau.play.core import MOST_SEATS, Core, Seat, require_names
from turmbau.play.dice import BYSTANDER, seat_name

_KEY_BYTES = 16
_MOST_LEAVERS = 64
_HOLDER_DIGITS = 16


def new_key() -> str:
    return secrets.token_urlsafe(_KEY_BYTES)


def is_same_key(given: str | None, key: str | None) -> bool:
    """In a time that does not tell how much of it was right."""
    return bool(given and key and secrets.compare_digest(given.encode(errors="replace"), key.encode()))


def _as_name(typed: str) -> str:
    with located(tr("Name")):
        return printable(typed)


def _bot_name(places: Sequence["Place"]) -> str:
    taken = {look_of(place.name) for place in places}
    return next(name for number in count(1) if look_of(name := f"Bot {number}") not in taken)


class Place(msgspec.Struct, frozen=True):
    name: str
    bot: bool = False
    key: str | None = None
    """A bot's place has one if it stands in for a guest, who may take it back."""
    free: bool = False
    """Whether any watcher may take it."""
    stands_in: bool = False
    """Whether its bot plays under a person's name."""

    @property
    def holder(self) -> str:
        """Tells this guest from any other who has the place or the name later, and gives no key away."""
        return hashlib.sha256(f"{self.key} {self.key or self.name}".encode()).hexdigest()[:_HOLDER_DIGITS]

    @property
    def seat(self) -> Seat:
        return Seat(self.name, self.bot)


class Leaver(msgspec.Struct, frozen=True):
    """A guest who has had a seat in this game."""

    key: str
    """It opens that seat no more, but the guest's browser still has it."""
    seat: int
    secret_round: int | None
    """The round whose secret cards they have seen there."""


@dataclass
class Seating:
    """A change that everyone is to be told of is returned as `News`."""

    places: list[Place] = field(default_factory=list)
    bystander_key: str | None = None
    leavers: list[Leaver] = field(default_factory=list)
    losses: list[Loss] = field(default_factory=list)
    window_keys: list[str] = field(default_factory=list)
    """Those of the seats that people share the host's window for. No browser has one, and any may take such a seat."""
    adopted: bool = False
    """Whether the game was begun in the window alone."""
    game: Core[Any] | None = None

    @property
    def all_places(self) -> dict[int, Place]:
        """By seat, with the bystander's."""
        places = dict(enumerate(self.places))
        if key := self.bystander_key:
            places[BYSTANDER] = Place(seat_name(BYSTANDER, ()), key=key)
        return places

    def place_of(self, key: str | None) -> int | None:
        return next((seat for seat, place in enumerate(self.places) if is_same_key(key, place.key)), None)

    def seat_of(self, key: str | None) -> int | None:
        """The seat for which that key plays and sees, just now."""
        if is_same_key(key, self.bystander_key):
            return BYSTANDER
        seat = self.place_of(key)
        return None if seat is None or self.places[seat].bot else seat

    def knows(self, key: str | None) -> bool:
        return self.place_of(key) is not None or self.seat_of(key) is not None

    def leaver(self, key: str | None) -> Leaver | None:
        return next((each for each in reversed(self.leavers) if is_same_key(key, each.key)), None)

    def loss(self, key: str | None) -> Loss | None:
        return next((each for each in self.losses if is_same_key(key, each.key)), None)

    def note_loss(self, loss: Loss) -> None:
        self.forget_loss(loss.key)
        self.losses = [*self.losses, loss][-_MOST_LEAVERS:]

    def forget_loss(self, key: str | None) -> None:
        self.losses = [each for each in self.losses if not is_same_key(key, each.key)]

    def _new_window_key(self) -> str:
        self.window_keys = [*filter(self.knows, self.window_keys), key := new_key()]
        return key

    @property
    def _secret_round(self) -> int | None:
        view = self.game.view(None) if self.game else None
        has_secrets = isinstance(view, BrickView) and any(seat.backs for seat in view.seats) and not view.open_cards
        return len(view.attempts) if view and has_secrets else None

    def why_not_take(self, seat: int | None, key: str | None) -> str | None:
        if self.knows(key):
            return tr("you have a seat already")
        if seat is None or not self.require_place(seat).free:
            return tr("the game has begun, and that seat is not free")
        left = self.leaver(key)
        if left and left.seat != seat and left.secret_round is not None and left.secret_round == self._secret_round:
            return tr("you know the cards of another seat, and can take only that one until they are shown")
        return None

    def require_place(self, seat: int) -> Place:
        if not (place := self.all_places.get(seat)):
            raise InputError(tr("there is no seat {seat}", seat=shortened(seat)))
        return place

    def require_own(self, key: str | None) -> int:
        if (seat := self.place_of(key)) is None:
            raise IllegalMove(tr("you have no seat"))
        return seat

    def _set(self, seat: int, place: Place) -> None:
        if self.game and place.seat != self.places[seat].seat:
            self.game.reseat(seat, place.seat)
        self._arrange([place if index == seat else each for index, each in enumerate(self.places)])

    def _arrange(self, places: list[Place]) -> None:
        require_names([place.name for place in places])
        self.places = places

    @property
    def spare_bot(self) -> int | None:
        """The one that makes way for a person in a full lobby."""
        return max((seat for seat, place in enumerate(self.places) if place.bot and not place.key), default=None)

    def take(self, key: str, name: str, seat: int | None, known_by: Sequence[str | None]) -> News:
        """A free seat. `known_by` are the keys that the guest has come with, the latest last."""
        place = Place(_as_name(name), key=key)
        for why in filter(None, (self.why_not_take(seat, each) for each in (key, *known_by))):
            raise IllegalMove(why)
        assert seat is not None
        former, left = self.places[seat].name, next(filter(None, map(self.leaver, reversed(known_by))), None)
        last_there = next((each for each in reversed(self.leavers) if each.seat == seat), None)
        self._set(seat, place)
        is_back = left is not None and left is last_there and place.name == former
        return News("back", former) if is_back else News("taken", former, place.name)

    def sit(self, key: str, name: str) -> None:
        """In the lobby. People come before bots."""
        place = Place(_as_name(name), key=key)
        if len(self.places) < MOST_SEATS:
            people = max((seat + 1 for seat, each in enumerate(self.places) if not each.bot), default=0)
            self._arrange([*self.places[:people], place, *self.places[people:]])
        elif self.spare_bot is not None:
            self._set(self.spare_bot, place)
        else:
            raise IllegalMove(tr("all the seats are taken"))

    def join(self, key: str, name: str, known_by: Sequence[str | None], add_seat: Callable[[Seat], None]) -> News:
        """A running game: at the empty seat of that name, or else at a new one, or else at any empty one."""
        if any(map(self.knows, (key, *known_by))):
            raise IllegalMove(tr("you have a seat already"))
        place = Place(_as_name(name), key=key)
        empty = {each.name: seat for seat, each in enumerate(self.places) if each.free}
        if place.name in empty or len(self.places) >= MOST_SEATS:
            if not empty:
                raise IllegalMove(tr("all the seats are taken"))
            return self.take(key, name, empty.get(place.name, min(empty.values())), known_by)
        require_names([each.name for each in (*self.places, place)])
        add_seat(place.seat)
        self.places.append(place)
        return News("sat_down", place.name)

    def rename(self, seat: int, name: str) -> News | None:
        former = self.places[seat].name
        self._set(seat, place := replace(self.places[seat], name=_as_name(name)))
        return News("renamed", former, place.name) if place.name != former else None

    def set_bot(self, seat: int, bot: bool) -> News | None:
        """Let a bot stand in for the seat's guest, or give the seat back."""
        if seat == BYSTANDER:
            raise IllegalMove(tr("a bot cannot be the bystander"))
        if (place := self.require_place(seat)).bot == bot:
            return None
        self._set(seat, replace(place, bot=bot, stands_in=bot))
        self.forget_loss(place.key)
        return News("to_bot" if bot else "back", place.name)

    def shift(self, seat: int) -> None:
        self.places.insert((seat + 1) % len(self.places), self.places.pop(seat))

    def add_bot(self) -> None:
        if len(self.places) >= MOST_SEATS:
            raise IllegalMove(tr("all the seats are taken"))
        self.places.append(Place(_bot_name(self.places), True))

    def fill_with_bots(self, wanted: int) -> None:
        while len(self.places) < MOST_SEATS and sum(place.bot for place in self.places) < wanted:
            self.add_bot()

    def free(self, seat: int, to_the_window: bool = False) -> None:
        """In a game, it keeps its cards or dice, and a bot plays on until someone comes. Its key is void."""
        place = self.require_place(seat)
        if seat == BYSTANDER:
            self.bystander_key = None
        elif self.game:
            self._set(seat, replace(place, key=self._new_window_key() if to_the_window else None, free=True))
            if place.key:
                self.leavers = [*self.leavers, Leaver(place.key, seat, self._secret_round)][-_MOST_LEAVERS:]
        else:
            del self.places[seat]

    def seat_the_bystander(self, seat: Seat) -> News:
        """Once they have joined the game."""
        self.places.append(Place(seat.name, seat.bot, self.bystander_key, free=self.bystander_key in self.window_keys))
        self.bystander_key = None
        return News("joined", seat.name)

    @property
    def for_next_game(self) -> list[Place]:
        """A guest has their seat back from a bot. A bot whose guest has left stays, but gives up their name."""
        places: list[Place] = []
        for place in self.places:
            if place.key:
                places.append(Place(place.name, key=place.key, free=place.key in self.window_keys))
            elif place.bot:
                places.append(Place(_bot_name([*self.places, *places]) if place.stands_in else place.name, True))
        return places

    def line_up(self, away: Collection[str], without_them: bool, with_bots: bool) -> list[Place]:
        """For a game that begins while the guests of those names are away."""
        places = [place for place in self.for_next_game if with_bots or not place.bot]
        if without_them:
            return [place for place in places if place.name not in away]
        return [replace(each, bot=True, stands_in=True) if with_bots and each.name in away else each for each in places]

    def begin(self, game: Core[Any] | None, places: list[Place]) -> None:
        """A new game, or with None the lobby."""
        self.places, self.bystander_key, self.game = places, None, game
        self.leavers, self.adopted = [], False
        self.losses = [loss for loss in self.losses if loss.what == "seat"]

    def adopt(self, game: Core[Any]) -> None:
        """One that was begun in the window. Its people play on there until a guest takes their seat."""
        self.begin(game, [])
        self.adopted = True
        for seat in game.view(None).seats:
            self.places.append(Place(seat.name, seat.bot, None if seat.bot else self._new_window_key(), free=True))
        if BYSTANDER in game.seats_here:
            self.bystander_key = self._new_window_key()

    def resume(self, game: Core[Any]) -> None:
        """The game's file has the last word on the seats. A key stays with its own seat, if that has kept its name."""
        known = {(seat, place.name): place for seat, place in enumerate(self.places)}
        self.places = [
            replace(known.get((seat, each.name), Place(each.name, free=not each.bot)), bot=each.bot)
            for seat, each in enumerate(game.view(None).seats)
        ]
        self.game = game

    def carry_over_to(self, game: Core[Any]) -> None:
        """An earlier state of the same game. Whoever has taken a seat since keeps it."""
        for seat, (place, before) in enumerate(zip(self.places, game.view(None).seats, strict=False)):
            if place.seat != Seat(before.name, before.bot):
                with suppress(InputError):  # the name was then another seat's
                    game.reseat(seat, place.seat)
        self.resume(game)
