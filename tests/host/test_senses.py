"""The X-ray, the knocks and the turn, as a party sends them."""

import base64
import json
from concurrent.futures import Executor, Future

import pytest
from msgspec.structs import replace

from turmbau.base.processes import AtOnce
from turmbau.hand.gestures import Pointer, PutDown
from turmbau.host import messages
from turmbau.host.party import Party
from turmbau.host.screens.screens import screens_of
from turmbau.host.senses import Senses
from turmbau.physics.statics.anatomy import anatomy_of
from turmbau.play.table import LiveTable
from turmbau.presentation.choices import Choices
from turmbau.render.sound import knock_wav
from turmbau.render.xray.explaining import diagram_of, newtons
from turmbau.render.xray.portable import portable
from turmbau.scene import samples

pytestmark = pytest.mark.slow


class Evening:
    def __init__(self, **choices):
        self.party = party = Party(AtOnce(), Choices(seed=2, filtered=False, **choices))
        self.ana, self.ben = party.admit(messages.Hello(host_key=party.host_key)), party.admit(messages.Hello("de"))
        party.hear(self.ana, messages.Sit("Ana"))
        party.hear(self.ben, messages.Sit("Ben"))
        party.hear(self.ana, messages.Start())
        if party.choices.game == "bricks":
            self.move(self.ana, "deal")
            self.settle()

    def move(self, guest, do, **fields):
        self.party.hear(guest, messages.Move({"do": do, **fields}))

    def settle(self):
        while self.party.busy:
            self.party.game.tick()
            self.party.follow_up()

    def sees(self, guest, section):
        screens_of(self.party)  # asks the worker
        return json.loads(screens_of(self.party)[guest].get(section, b"null"))

    def aim(self, guest, x):
        self.party.hear(guest, Pointer((x, 0, 2000), (0, 0, -1), snap=False))
        self.settle()

    def put(self, guest, brick, x):
        self.move(guest, "take", piece=brick)
        self.aim(guest, x)
        self.party.hear(guest, PutDown())
        self.settle()


class Queue(Executor):
    def __init__(self):
        self.jobs = []

    def submit(self, work, *arguments):
        self.jobs.append((future := Future(), lambda: future.set_result(work(*arguments))))
        return future


def test_the_xray_goes_to_those_who_ask_in_their_language_and_counts_their_own_piece():
    evening = Evening()
    party, ana, ben = evening.party, evening.ana, evening.ben
    evening.put(ana, "red-1", 0)
    party.hear(ana, messages.Show("xray"))
    assert evening.sees(ben, "may_xray") and not evening.sees(ben, "xray")
    party.hear(ben, messages.Show("xray"))
    (force,), weight_n = evening.sees(ana, "xray")["forces"], party.game.view(0).sizes.brick_mass_g * 9.81e-3
    assert (force["between"], force["way"], force["text"]) == (["red-1", None], [0, 0, -1], newtons(weight_n))
    assert evening.sees(ben, "xray")["headline"].startswith("Es steht")

    evening.move(ana, "take", piece="blue-1")
    evening.aim(ana, 17)
    assert evening.sees(ana, "xray")["headline"].startswith("It tips")
    assert evening.sees(ben, "xray")["headline"].startswith("Es steht")
    party.hear(ana, PutDown())
    assert {"glazing": [[124, 76, 32], 4], "text": "Went first"} in evening.sees(ana, "xray")["legend"]
    party.hear(ana, messages.Show("xray", on=False))
    assert not evening.sees(ana, "xray")


@pytest.mark.parametrize("choices", [*({"mode": "challenge", "challenge": each} for each in "358"), {"game": "dice"}])
def test_there_is_no_xray_where_the_window_gives_no_aid(choices):
    evening = Evening(**choices)
    evening.party.hear(evening.ana, messages.Show("xray"))
    assert not evening.sees(evening.ana, "may_xray") and not evening.sees(evening.ana, "xray")


def test_neither_the_blind_seat_nor_a_watcher_gets_the_xray_or_the_knocks():
    evening = Evening(mode="challenge", challenge="10")
    watcher = evening.party.admit(messages.Hello())
    for guest in evening.party.guests:
        evening.party.hear(guest, messages.Show("xray"))
        evening.party.hear(guest, messages.Show("knocks"))
    evening.put(evening.ana, "red-1", 0)
    for section in ("may_xray", "xray", "knocks"):
        assert [bool(evening.sees(each, section)) for each in (evening.ana, evening.ben, watcher)] == [1, 0, 0]


def test_the_host_never_waits_for_the_xray_and_asks_once_for_all():
    worker, woken, tower = Queue(), [], samples.buttressed_tower()
    senses, table = Senses(worker, lambda: woken.append(True)), replace(LiveTable(tower, worker).view, moving=False)
    assert {senses.xray(table, (), seat, None).headline for seat in (0, 1, None)} == {"Working out the forces…"}
    ((_, finish),) = worker.jobs
    finish()
    assert woken and senses.xray(table, (), 0, None) is senses.xray(table, (), None, None)
    assert portable(senses.xray(table, (), 0, None)) == portable(diagram_of(table.resting))
    assert len(portable(diagram_of(tower))["forces"]) == len(anatomy_of(tower).forces) and len(worker.jobs) == 1


def test_the_sandbox_has_the_xray_and_no_turns_until_the_take_out_game_begins():
    evening = Evening(game="sandbox")
    ana, ben = evening.ana, evening.ben
    evening.party.hear(ana, messages.Show("xray"))
    evening.move(ana, "take_new", name="plank")
    evening.aim(ana, 0)
    assert len(evening.sees(ana, "xray")["forces"]) == 1 and not evening.sees(ana, "turn")
    evening.move(ana, "stow")
    evening.move(ana, "play", layers=6)
    evening.settle()
    assert not evening.sees(ana, "xray")
    first, second = (ana, ben) if evening.sees(ana, "turn") else (ben, ana)
    assert (named := evening.sees(first, "turn")) and not evening.sees(second, "turn")
    for guest in (second, first):
        evening.move(guest, "skip")
        evening.settle()
    assert evening.sees(first, "turn") not in (None, named)


def test_dice_click_for_those_who_listen_and_each_turn_has_one_name():
    evening = Evening(game="dice")
    party, guests = evening.party, (evening.ana, evening.ben)
    party.hear(evening.ana, messages.Show("knocks"))
    assert base64.b64decode(evening.sees(evening.ana, "sounds")["die"]) == knock_wav("die")
    assert evening.sees(evening.ana, "knocks") == [0, []]
    names = []
    while len(names) < 3:
        seat = party.game.view(None).turn
        names.append(evening.sees(guests[seat], "turn"))
        assert names[-1] and not evening.sees(guests[1 - seat], "turn")
        evening.move(guests[seat], "throw", count=1)
        assert evening.sees(guests[seat], "turn") == names[-1]
        evening.settle()
        if party.game.view(None).turn == seat:
            evening.move(guests[seat], "pass")
    serial, ((kind, loudness),) = evening.sees(evening.ana, "knocks")
    assert len(set(names)) == 3 and serial > 0 and kind == "die" and 0 < loudness <= 1
    assert not evening.sees(evening.ben, "knocks") and not evening.sees(evening.ben, "sounds")
