"""Who is at the party, who has been gone for longer than a reload, and who may therefore decide what."""

import math
import time
from collections.abc import Callable, Sequence

from turmbau.host.guest import Guest
from turmbau.host.seating import Place, Seating

RELOAD_S = 6.0
"""A guest whose page has been gone for this long is absent."""
DOZE_S = 20.0
"""So is one whose page is connected, but has been out of sight for this long."""
HOSTS_TURN_S = 45.0
"""For this long, an absent guest's seat is left to a host who is there. Nobody may be looking at the host's screen."""
IDLE_S = 180.0
"""Without a host, and with no move for this long, every player leads."""


class Attendance:
    """Its time moves only in `follow`, so all the screens of one frame agree."""

    def __init__(self, seating: Seating, guests: Sequence[Guest]) -> None:
        self.clock: Callable[[], float] = time.monotonic
        self._seating, self._guests = seating, guests
        self.now = self._stirred_at = self.clock()
        self._unseen_since: dict[str, float] = {}
        """By a place's key, or by its name if it has none."""
        self._host_unseen_since: float | None = -math.inf

    def follow(self) -> None:
        self.now = now = self.clock()
        unseen = [place.key or place.name for place in self._seating.all_places.values() if not self._in_sight(place)]
        self._unseen_since = {each: self._unseen_since.get(each, now) for each in unseen}
        if any(guest.is_host and not guest.resting for guest in self._guests):
            self._host_unseen_since = None
        elif self._host_unseen_since is None:
            self._host_unseen_since = now

    def stir(self) -> None:
        """The party is getting on."""
        self._stirred_at = self.clock()

    @property
    def next_change_s(self) -> float | None:
        """Until time alone can change an answer."""
        starts = [*self._unseen_since.values(), *filter(None, [self._host_unseen_since])]
        ends = [start + wait for start in starts for wait in (RELOAD_S, DOZE_S, HOSTS_TURN_S)]
        end = min((each for each in (*ends, self._stirred_at + IDLE_S) if each > self.now), default=None)
        return None if end is None else max(end - self.clock(), 0)

    # Who is there

    def screens_at(self, place: Place) -> list[Guest]:
        if place.key in self._seating.window_keys:
            return [guest for guest in self._guests if guest.is_window]
        # A guest's key was checked as they came in, so the time that this takes tells nobody anything.
        return [guest for guest in self._guests if guest.key == place.key] if place.key else []

    def _in_sight(self, place: Place) -> bool:
        return any(not guest.resting for guest in self.screens_at(place))

    def _unseen_s(self, place: Place) -> float:
        return 0 if self._in_sight(place) else self.now - self._unseen_since.get(place.key or place.name, self.now)

    def is_absent(self, place: Place) -> bool:
        """Whether its guest is. An empty seat's is, and a bot of the lobby's has none."""
        if not place.key:
            return not place.bot
        return self._unseen_s(place) >= (DOZE_S if self.screens_at(place) else RELOAD_S)

    def is_away(self, place: Place) -> bool:
        """Absent, or perhaps only reloading."""
        return bool(place.key) and (not self.screens_at(place) or self.is_absent(place))

    @property
    def absent(self) -> frozenset[int]:
        """The seats that nobody plays."""
        places = self._seating.all_places
        return frozenset(seat for seat, place in places.items() if not place.bot and self.is_absent(place))

    @property
    def has_host(self) -> bool:
        hosts, since = [guest for guest in self._guests if guest.is_host], self._host_unseen_since
        if since is None or any(not host.resting for host in hosts):
            return True
        return self.now - since < (DOZE_S if hosts else RELOAD_S)

    # Who decides

    @property
    def first_player(self) -> Place | None:
        return next((place for place in self._seating.places if place.key and not self.is_absent(place)), None)

    @property
    def leader(self) -> Place | None:
        """Who stands in for an absent host."""
        return None if self.has_host else self.first_player

    @property
    def is_idle(self) -> bool:
        return self.now >= self._stirred_at + IDLE_S

    def speaks_for_the_table(self, guest: Guest) -> bool:
        """A player does; a watcher only once every player has gone."""
        return self._seating.place_of(guest.key) is not None or not self.first_player

    def is_leader(self, guest: Guest) -> bool:
        return (leader := self.leader) is not None and guest.key == leader.key

    def leads(self, guest: Guest) -> bool:
        """Whether it may choose and start a game."""
        if guest.is_host or self.has_host:
            return guest.is_host
        return self.is_leader(guest) or (self.is_idle and self._seating.place_of(guest.key) is not None)

    def may_unseat(self, guest: Guest, place: Place) -> bool:
        """Free it, or hand it to a bot. Only the host may do that to a guest who is there."""
        if guest.is_host:
            return True
        is_due = not self.has_host or self._unseen_s(place) >= HOSTS_TURN_S
        return is_due and self.is_absent(place) and self.speaks_for_the_table(guest)
