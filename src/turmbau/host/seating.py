"""Who has which seat, by the key that lets them back to it. The game's core is kept in step."""

import secrets
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from typing import Any, Literal

import msgspec
from msgspec.structs import replace

from turmbau.base.errors import IllegalMove, InputError, located
from turmbau.base.language import marked, tr
from turmbau.base.spelling import printable, shortened
from turmbau.games.saving import stand_in_line
from turmbau.play.bricks import BrickView
from turmbau.play.core import MOST_SEATS, Core, Seat, require_names
from turmbau.play.dice import BYSTANDER

_KEY_BYTES = 16
_MOST_LEAVERS = 64
Happening = Literal["left", "freed", "to_bot", "back", "taken", "stands_by", "stood_down", "joined", "engine"]
_LINES: dict[Happening, str] = {
    "left": marked("{name} has left their seat."),
    "freed": marked("The host has freed {name}’s seat."),
    "to_bot": marked("A bot now plays for {name}."),
    "back": marked("{name} has their seat back."),
    "taken": marked("Someone has taken {name}’s seat, under the name {other}."),
    "stands_by": marked("A watcher has become the bystander."),
    "stood_down": marked("There is no bystander any more."),
    "joined": marked("The bystander has joined the game as {name}."),
}


def new_key() -> str:
    return secrets.token_urlsafe(_KEY_BYTES)


def is_same_key(given: str | None, key: str | None) -> bool:
    """In a time that does not tell how much of it was right."""
    return bool(given and key and secrets.compare_digest(given.encode(errors="replace"), key.encode()))


class Place(msgspec.Struct, frozen=True):
    name: str
    bot: bool = False
    key: str | None = None
    """A bot's place has one if it stands in for a guest, who may take it back."""
    free: bool = False
    """Whether any watcher may take it."""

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


class News(msgspec.Struct, frozen=True, omit_defaults=True):
    """What everyone at a game is told, even if their page was away at the time."""

    what: Happening
    name: str = ""
    """Of the seat, or of the engine that is missing."""
    other: str = ""

    def line(self) -> str:
        if self.what == "engine":
            return stand_in_line(self.name)
        return tr(_LINES[self.what], name=self.name, other=self.other)


@dataclass
class Seating:
    """A change that everyone is to be told of is returned as `News`."""

    places: list[Place] = field(default_factory=list)
    bystander_key: str | None = None
    leavers: list[Leaver] = field(default_factory=list)
    game: Core[Any] | None = None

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

    @property
    def _secret_round(self) -> int | None:
        view = self.game.view(None) if self.game else None
        has_secrets = isinstance(view, BrickView) and any(seat.backs for seat in view.seats) and not view.open_cards
        return len(view.attempts) if view and has_secrets else None

    def why_not_take(self, seat: int | None, key: str | None) -> str | None:
        """In a game."""
        if self.knows(key):
            return tr("you have a seat already")
        if seat is None or not self.require_place(seat).free:
            return tr("the game has begun, and that seat is not free")
        left = self.leaver(key)
        if left and left.seat != seat and left.secret_round is not None and left.secret_round == self._secret_round:
            return tr("you know the cards of another seat, and can take only that one until they are shown")
        return None

    def require_place(self, seat: int) -> Place:
        if seat not in range(len(self.places)):
            raise InputError(tr("there is no seat {seat}", seat=shortened(seat)))
        return self.places[seat]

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

    def sit(self, key: str, name: str, seat: int | None, known_by: Sequence[str | None]) -> News | None:
        """`known_by` are the keys that the guest has come with, the latest last."""
        with located(tr("Name")):
            place = Place(printable(name), key=key)
        if self.game:
            for why in filter(None, (self.why_not_take(seat, each) for each in (key, *known_by))):
                raise IllegalMove(why)
            assert seat is not None
            former, left = self.places[seat].name, next(filter(None, map(self.leaver, reversed(known_by))), None)
            last_there = next((each for each in reversed(self.leavers) if each.seat == seat), None)
            self._set(seat, place)
            is_back = left is not None and left is last_there and place.name == former
            return News("back", former) if is_back else News("taken", former, place.name)
        if (own := self.place_of(key)) is not None:
            self._set(own, place)
        elif len(self.places) < MOST_SEATS:
            people = max((seat + 1 for seat, each in enumerate(self.places) if not each.bot), default=0)
            self._arrange([*self.places[:people], place, *self.places[people:]])
        elif self.spare_bot is not None:
            self._set(self.spare_bot, place)
        else:
            raise IllegalMove(tr("all the seats are taken"))
        return None

    def set_bot(self, seat: int, bot: bool) -> News | None:
        """Let a bot stand in for the seat's guest, or give the seat back."""
        place = self.require_place(seat)
        self._set(seat, replace(place, bot=bot))
        return News("to_bot" if bot else "back", place.name) if bot != place.bot else None

    def shift(self, seat: int) -> None:
        self.places.insert((seat + 1) % len(self.places), self.places.pop(seat))

    def add_bot(self) -> None:
        if len(self.places) >= MOST_SEATS:
            raise IllegalMove(tr("all the seats are taken"))
        taken = {place.name for place in self.places}
        self.places.append(Place(next(name for number in count(1) if (name := f"Bot {number}") not in taken), True))

    def fill_with_bots(self, wanted: int) -> None:
        while len(self.places) < MOST_SEATS and sum(place.bot for place in self.places) < wanted:
            self.add_bot()

    def free(self, seat: int, how: Literal["left", "freed"]) -> News | None:
        """In a game, it keeps its cards or dice, and a bot plays on until someone comes. Its key is void."""
        if seat == BYSTANDER and self.bystander_key:
            self.bystander_key = None
            return News("stood_down")
        if (place := self.require_place(seat)).free:
            return None
        if self.game:
            self._set(seat, replace(place, key=None, free=True))
            if place.key:
                self.leavers = [*self.leavers, Leaver(place.key, seat, self._secret_round)][-_MOST_LEAVERS:]
        else:
            del self.places[seat]
        return News(how, place.name)

    def seat_the_bystander(self, name: str, bot: bool) -> News:
        """Once they have joined the game."""
        self.places.append(Place(name, bot, self.bystander_key))
        self.bystander_key = None
        return News("joined", name)

    @property
    def for_next_game(self) -> list[Place]:
        return [replace(place, free=False) for place in self.places if place.bot or not place.free]

    def begin(self, game: Core[Any] | None) -> None:
        """A new game, or with None the lobby."""
        self.places, self.bystander_key, self.game = self.for_next_game, None, game
        self.leavers = []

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
