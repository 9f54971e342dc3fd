"""A TowerBrix team at a party with no network. Each mate says what a page would, and reads what it would be sent."""

import json

from builders import easy_deck

from turmbau.base.processes import AtOnce
from turmbau.host import messages
from turmbau.host.party import Party
from turmbau.host.screens.screens import screens_of
from turmbau.presentation.choices import Choices
from turmbau.scene.rotations import LYING

BRICKS = [f"{color}-{number}" for color in ("red", "blue", "yellow", "purple") for number in (1, 2)]


class Mate:
    def __init__(self, party, name):
        self.party, self.guest = party, party.admit(messages.Hello(host_key=None if party.guests else party.host_key))
        self.say("sit", name=name)

    def say(self, say, **fields):
        self.party.hear(self.guest, messages.read_message(json.dumps({"say": say, **fields})))

    def move(self, do, rest=True, **fields):
        self.say("move", command={"do": do, **fields})
        if rest:
            self.wait()

    def wait(self):
        while self.party.game.pending or self.party.game.state.table.explaining:
            self.party.game.tick()
        self.party.follow_up()

    def put(self, brick, x=0, y=0, rotation=LYING, rest=True):
        self.move("take", rest, piece=brick)
        self.move("place", rest, position_mm=[x, y], rotation=rotation)

    def sees(self, section):
        return json.loads(screens_of(self.party)[self.guest].get(section, b"null"))

    def offer(self, text):
        return next(offer for offer in self.sees("status")["offers"] if offer["text"] == text)

    def press(self, offer):
        self.say(**(self.offer(offer) if isinstance(offer, str) else offer)["send"])
        self.wait()

    def question(self, text):
        return self.offer(text).get("question")


def team(*, deal=True, **choices):
    choices = {"mode": "base", "deck": "own", "own_deck": easy_deck()} | choices
    party = Party(AtOnce(), Choices(seed=2, filtered=False, **choices))
    mates = [Mate(party, name) for name in ("Ana", "Ben", "Cem")]
    mates[0].say("start")
    if deal:
        mates[0].press("Deal")
    return party, *mates
