"""The last collapse at a party, without a network."""

import json
from concurrent.futures import Future

import pytest
from filming import farthest_off_mm, places_at, verdict_of

from turmbau.base.processes import AtOnce
from turmbau.host import messages
from turmbau.host.party import Party
from turmbau.host.screens.screens import screens_of
from turmbau.play.dice.commands import PickUp
from turmbau.play.hindsight import shooting
from turmbau.presentation.choices import Choices
from turmbau.render.looks import SEAT_PAINTS

pytestmark = pytest.mark.slow
BEARERS = ("block-3-1", "block-3-2")  # of the top layer of four


class Evening:
    def __init__(self, **choices):
        self.party = party = Party(AtOnce(), Choices(seed=2, filtered=False, **choices))
        self.guests = [party.admit(messages.Hello(host_key=party.host_key)), party.admit(messages.Hello())]
        for guest, name in zip(self.guests, ("Ana", "Ben"), strict=True):
            party.hear(guest, messages.Sit(name))
        party.hear(self.guests[0], messages.Start())
        self.game = party.game

    def move(self, seat, do, waits=True, **fields):
        self.party.hear(self.guests[seat], messages.Move({"do": do, **fields}))
        while waits and self.game.state.table.moving:
            self.game.tick()

    def sections(self, guest):
        return {name: json.loads(section) for name, section in screens_of(self.party)[guest].items()}

    def ask(self, guest):
        self.party.hear(guest, messages.Show("replay"))
        return self.sections(guest).get("replay")

    def stack_a_die(self, hold_ticks=60, **aim):
        game = self.game
        while not game.allows(game.view(None).turn, PickUp()):
            self.move(game.view(None).turn, "throw" if game.stage == "throw" else "pass")
        seat = game.view(None).turn
        self.move(seat, "pick_up", waits=False, **aim)
        for _ in range(hold_ticks):
            game.tick()
        self.move(seat, "let_go")
        return seat

    def drop_a_brick(self):
        """Ana builds, and Ben takes the lower brick away."""
        self.move(0, "deal")
        for seat in (0, 1):
            if not self.game.view(None).seats[seat].ready:
                self.move(seat, "ready")
        for brick in ("red-1", "blue-1"):
            self.move(0, "take", piece=brick)
            self.move(0, "place")
        self.move(0 if self.game.view(None).seats[1].blind else 1, "take", piece="red-1")


def test_a_latecomer_gets_the_true_fall_of_the_dice_on_request_also_after_go_on():
    evening = Evening(game="dice", hand="no-sway")
    for _ in range(2):
        evening.stack_a_die()
    assert evening.ask(evening.guests[0]) is None
    tower = evening.game.state.table.scene.pieces
    evening.move(1, "push", strength=1)
    ruins, fallen = evening.game.state.table.scene.pieces, len(evening.game.view(None).fall.collapse.causes)
    evening.move(0, "go_on")

    late = evening.party.admit(messages.Hello())
    assert evening.sections(late)["fall"] and "replay" not in evening.sections(late)
    film = evening.ask(late)["film"]
    [cause] = (mark for mark in film["marks"] if "felled" in mark)
    assert cause["text"].startswith("Ben pushed the tower: ") and len(cause["felled"]) == fallen
    assert (cause["tick"], cause["paint"], len(cause["on"])) == (0, list(SEAT_PAINTS[1]), 1)
    assert farthest_off_mm(places_at(film, 0), tower) < 0.05
    assert farthest_off_mm(places_at(film, film["ticks"]), ruins) < 0.05
    german = evening.party.admit(messages.Hello("de"))
    assert "Turm" in verdict_of(evening.ask(german)["film"])[0]


def test_a_die_that_was_held_for_long_is_shown_from_just_before_it_was_let_go():
    evening = Evening(game="dice", hand="no-sway")
    evening.stack_a_die()
    seat = evening.stack_a_die(hold_ticks=600, aim_mm=[11, 0])
    film = evening.ask(evening.guests[0])["film"]
    [cause] = (mark for mark in film["marks"] if "felled" in mark)
    assert cause["text"] == f"{['Ana', 'Ben'][seat]} set a die down: 1 die fell" and cause["on"] == cause["felled"]
    assert cause["tick"] == 60 and film["ticks"] < 400


def test_a_fall_of_bricks_is_told_and_outlasts_its_round():
    evening = Evening(game="bricks")
    evening.drop_a_brick()
    evening.move(0, "give_up")
    while evening.game.stage != "choose":
        evening.party.move(evening.guests[0], evening.game.legal(0)[0])
    assert verdict_of(evening.ask(evening.guests[0])["film"]) == ["Ben took red away: blue fell"]


def test_neither_the_blind_seat_nor_a_watcher_who_may_be_that_person_gets_a_film():
    evening = Evening(game="bricks", mode="challenge", challenge="10")
    evening.drop_a_brick()
    sighted, blind = evening.guests
    assert evening.ask(sighted)["film"]
    for guest in (blind, evening.party.admit(messages.Hello())):
        assert evening.ask(guest) is None and "fall" not in evening.sections(guest)


def test_the_table_goes_on_while_one_film_is_made_for_all_and_if_that_fails(monkeypatch):
    evening, jobs, frames = Evening(game="bricks"), [], []
    evening.drop_a_brick()
    monkeypatch.setattr(evening.party.worker, "submit", lambda *_: jobs.append(Future()) or jobs[-1])
    assert [evening.ask(guest)["film"] for guest in evening.guests] == [None, None] and len(jobs) == 1
    evening.party.on_change = lambda: frames.append(True)
    jobs[0].set_exception(RuntimeError("the worker has gone"))
    assert frames and evening.sections(evening.guests[0])["replay"]["trouble"] == "The host could not run it again."


def test_a_collapse_in_the_sandbox_is_not_run_again_and_only_the_push_that_did_it_is_marked(monkeypatch):
    monkeypatch.setattr(shooting, "Rerun", None)
    evening = Evening(game="sandbox")
    evening.move(0, "set_up", name="square_tower")
    table = evening.game.state.table
    for strength in (0.1, 1):
        evening.move(1, "push", waits=strength == 1, piece=table.scene.pieces[-1].id, strength=strength)
        for _ in range(2):
            evening.game.tick()
    film = evening.ask(evening.guests[0])["film"]
    assert [(mark["tick"], "felled" in mark) for mark in film["marks"][:2]] == [(0, False), (2, True)]
    assert verdict_of(film)[0].startswith("Ben pushed ")
    assert farthest_off_mm(places_at(film, film["ticks"]), table.scene.pieces) < 0.05


def test_a_take_out_tower_that_falls_by_itself_is_the_losers_in_the_replay_too():
    evening = Evening(game="sandbox", opening="4")
    table = evening.game.state.table
    table.begin_anew(table.scene.with_pieces(piece for piece in table.scene.pieces if piece.id not in BEARERS))
    evening.game.advance()
    assert evening.sections(evening.guests[1])["result"]["title"] == "Ana loses"
    [cause] = (mark for mark in evening.ask(evening.guests[1])["film"]["marks"] if "felled" in mark)
    assert cause["text"].startswith("Ana had left the tower so: ") and cause["paint"] == list(SEAT_PAINTS[0])
