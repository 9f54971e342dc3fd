"""A party without a network, whose clock a test moves."""

from builders import easy_deck

from turmbau.base.processes import AtOnce
from turmbau.host.messages import Hello, Sit
from turmbau.host.party import Party
from turmbau.host.screens.lobby import lobby_for
from turmbau.presentation.choices import Choices


class Evening:
    """With `hosted`, the first guest is the host."""

    def __init__(self, names=("Ana", "Ben", "Cleo"), hosted=False, **choices):
        quick = {"seed": 1, "deck": "own", "own_deck": easy_deck(), "filtered": False}
        self.party = party = Party(AtOnce(), Choices(**quick | choices))
        self.now = party.attendance.now
        party.attendance.clock = lambda: self.now
        self.guests = [self.come(is_host=hosted and name == names[0]) for name in names]
        for guest, name in zip(self.guests, names, strict=True):
            self.hear(guest, Sit(name))

    @property
    def names(self):
        return [place.name for place in self.party.seating.places]

    def come(self, key=None, is_host=False):
        guest = self.party.admit(Hello(seat_key=key, host_key=self.party.host_key if is_host else None))
        self.party.follow_up()
        return guest

    def leave(self, *guests):
        for guest in guests:
            self.party.leave(guest)
        self.party.follow_up()

    def hear(self, guest, message):
        self.party.hear(guest, message)
        self.party.follow_up()

    def wait(self, seconds):
        self.now += seconds + 0.01
        self.party.follow_up()

    def lobby(self, guest):
        return lobby_for(self.party, guest)

    def offers(self, guest, seat=None):
        """The lobby's, or those at one seat, by their texts."""
        lobby = self.lobby(guest)
        return {offer.text: offer for offer in (lobby if seat is None else lobby.seats[seat]).offers}

    def ways_out(self, guest):
        waiting = self.lobby(guest).waiting
        return {offer.text: offer for offer in waiting.offers} if waiting else {}

    def press(self, guest, text, seat=None):
        self.hear(guest, self.offers(guest, seat)[text].send)

    def settle(self):
        """Unlike `advance`, it stops at a collapse."""
        while self.party.game.stage == "settle":
            self.party.game.tick()
        self.party.follow_up()
