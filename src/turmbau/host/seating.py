"""Who has which seat, in the lobby and in a game. The game's core is kept in step."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import count
from typing import Any

import msgspec
from msgspec.structs import replace

from turmbau.base.errors import IllegalMove, InputError, located
from turmbau.base.language import tr
from turmbau.base.spelling import printable, shortened
from turmbau.host.keys import is_same_key
from turmbau.play.bricks import BrickView
from turmbau.play.core import MOST_SEATS, Core, Seat, require_names
from turmbau.play.dice import BYSTANDER

_MOST_LEAVERS = 64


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


class Seating:
    def __init__(
        self, places: Sequence[Place] = (), bystander_key: str | None = None, leavers: Sequence[Leaver] = ()
    ) -> None:
        self.places, self.bystander_key, self.leavers = list(places), bystander_key, list(leavers)
        self.game: Core[Any] | None = None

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

    def sit(self, key: str, name: str, seat: int | None, known_by: Sequence[str | None] = ()) -> None:
        """`known_by` are the keys that the guest has come with."""
        with located(tr("Name")):
            place = Place(printable(name), key=key)
        if self.game:
            for why in filter(None, (self.why_not_take(seat, each) for each in (key, *known_by))):
                raise IllegalMove(why)
            assert seat is not None
            self._set(seat, place)
        elif (own := self.place_of(key)) is not None:
            self._set(own, place)
        elif len(self.places) < MOST_SEATS:
            people = max((seat + 1 for seat, each in enumerate(self.places) if not each.bot), default=0)
            self._arrange([*self.places[:people], place, *self.places[people:]])
        elif self.spare_bot is not None:
            self._set(self.spare_bot, place)
        else:
            raise IllegalMove(tr("all the seats are taken"))

    def take_back(self, key: str | None) -> Place:
        if (seat := self.place_of(key)) is None:
            raise IllegalMove(tr("you have no seat"))
        self._set(seat, replace(self.places[seat], bot=False))
        return self.places[seat]

    def shift(self, key: str | None) -> None:
        if (seat := self.place_of(key)) is None:
            raise IllegalMove(tr("you have no seat"))
        self.places.insert((seat + 1) % len(self.places), self.places.pop(seat))

    def add_bot(self) -> None:
        if len(self.places) >= MOST_SEATS:
            raise IllegalMove(tr("all the seats are taken"))
        taken = {place.name for place in self.places}
        self.places.append(Place(next(name for number in count(1) if (name := f"Bot {number}") not in taken), True))

    def fill_with_bots(self, wanted: int) -> None:
        while len(self.places) < MOST_SEATS and sum(place.bot for place in self.places) < wanted:
            self.add_bot()

    def free(self, seat: int) -> None:
        """In a game, it keeps its cards or dice, and a bot plays on until someone comes. Its key is void."""
        place = self.require_place(seat)
        if self.game:
            self._set(seat, replace(place, key=None, free=True))
            if place.key:
                self.leavers = [*self.leavers, Leaver(place.key, seat, self._secret_round)][-_MOST_LEAVERS:]
        else:
            del self.places[seat]

    def hand_to_bot(self, seat: int) -> None:
        self._set(seat, replace(self.require_place(seat), bot=True))

    def seat_the_bystander(self, seat: Seat) -> None:
        """Once they have joined the game."""
        self.places.append(Place(seat.name, seat.bot, self.bystander_key))
        self.bystander_key = None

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
