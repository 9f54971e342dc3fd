"""A message that was meant for a moment that has gone by does nothing, and no other is dropped."""

import json

import pytest
from builders import easy_deck

from turmbau.play.dice import Did

pytestmark = pytest.mark.slow
EASY = {"deck": "own", "own_deck": easy_deck(), "value": 12, "filtered": False}


def send_late(visitor, text):
    """And wait until the host has dealt with it."""
    receipts = visitor.receipt + 1
    visitor.socket.send(json.dumps(json.loads(text) | {"receipt": receipts}))
    visitor.until(lambda: visitor.receipt == receipts)


def meant_now(visitor, do, **fields):
    return json.dumps({"say": "move", "command": {"do": do, **fields}, "moment": visitor.moment})


def test_builders_do_not_make_each_other_stale_but_undo_and_next_card_count_once(building):
    running, ana, ben = building(**EASY)
    game, first_seen = running.party.game, ben.moment
    ana.put("red-1", 0, 0)
    undo, clear = ana.reach_for("Undo"), ana.reach_for("Clear")
    ben.say("move", command={"do": "take", "piece": "blue-1"}, moment=first_seen)
    ben.say("move", command={"do": "place"}, moment=first_seen)
    ana.until(lambda: len(ana.building["about"]) == 2)
    for late in (undo, clear):
        send_late(ana, late)
        assert "the table has just changed" in ana.refusal()
    assert len(game.view(None).table.scene.pieces) == 2

    for count, brick in enumerate(["red-2", "blue-2", "yellow-1", "yellow-2", "purple-1", "purple-2"], 3):
        ana.move("take", piece=brick)
        ana.move("place")
        ana.until(lambda count=count: len(ana.building["about"]) == count)
    ana.press("Finished!")
    both = [(each, each.reach_for("Next card")) for each in (ana, ben, ana)]
    unjudged = game.view(None).unjudged
    for each, next_card in both:
        send_late(each, next_card)
    assert game.view(None).unjudged == unjudged - 1 and ana.notices == ben.notices == []


def test_late_taps_in_wuerfelturm_are_dropped_and_mischief_is_not(host, visit):
    running = host(game="dice", hand="no-sway")
    ana, ben = visit(running.link, host_key=running.party.host_key).sit("Ana"), visit(running.link).sit("Ben")
    start = ana.reach_for("Start the game")
    for _ in range(2):
        send_late(ana, start)
    game = running.party.game
    ana.until(lambda: ana.dice and game.stage == "throw")
    player, other = (ana, ben)[:: -1 if game.view(None).turn else 1]
    player.until(lambda: player.dice and player.dice["most_to_throw"])
    other.until(lambda: other.dice)
    throw, push, shake = meant_now(player, "throw"), meant_now(other, "push", strength=1), meant_now(other, "shake")
    for _ in range(2):
        send_late(player, throw)
    player.until(lambda: game.stage != "settle")
    send_late(other, push)
    player.until(lambda: player.dice["fallen"])
    assert Did((ana, ben).index(other), "push") in game.view(None).events
    go_on = [(each, each.reach_for("Go on")) for each in (ana, ben)]
    for each, late in go_on:
        send_late(each, late)
    ana.until(lambda: game.stage in ("throw", "stack"))
    events = game.view(None).events
    for each, late in ((player, throw), (other, shake), (ana, start)):
        send_late(each, late)
    assert running.party.game is game and game.view(None).events == events
    assert not [told for told in ana.notices + ben.notices if told.startswith("Not now")]


def test_the_blind_seats_thumb_is_for_the_tower_that_it_was_told_of(building):
    running, ana, ben = building(mode="challenge", challenge=10)
    thumb = meant_now(ben, "thumb")
    ana.put("red-1", 0, 0)
    send_late(ben, thumb)
    assert "the tower had just changed" in ben.refusal() and not running.party.game.view(None).seats[1].thumb


def test_a_malformed_moment_is_refused_or_stale(building):
    _, ana, _ = building(**EASY)
    for moment in ("now", [1.5], {"a": 1}):
        ana.say("move", command={"do": "take", "piece": "red-1"}, moment=moment)
        assert "not understood" in ana.refusal()
    send_late(ana, json.dumps({"say": "end", "moment": []}))
    assert ana.lobby["playing"]
