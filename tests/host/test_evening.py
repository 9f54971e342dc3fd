import json

import numpy as np
import pytest
from builders import easy_deck
from visitor import open_socket

from turmbau.base.errors import SimulationError
from turmbau.geometry.picking import pick
from turmbau.geometry.placing import landing
from turmbau.host import limits
from turmbau.host.conversation import REPLACED
from turmbau.physics.episode import Episode
from turmbau.render.looks import SEAT_PAINTS


def names(visitor):
    return [seat["name"] for seat in visitor.lobby["seats"]]


def card_ids(visitor):
    return [card["id"] for card in visitor.cards["cards"]]


def test_the_first_guest_leads_the_lobby_until_the_host_comes(host, visit):
    running = host(bots=1)
    ana, ben = visit(running.link).sit("Ana"), visit(running.link, language="de").sit("Ben")
    ben.say("choose", field="game", value="dice")
    assert ben.refusal() == "Geht gerade nicht: das kann nur der Gastgeber."
    ana.say("choose", field="game", value="dice")
    ana.press("Add a bot")
    ana.say("shift")
    ben.until(lambda: names(ben) == ["Ben", "Ana", "Bot 1", "Bot 2"] and ben.lobby["title"] == "Würfelturm")
    assert ben.lobby["leads"]
    ben.say("free", seat=1)
    assert "Gastgeber" in ben.refusal()
    owner = visit(running.link, host_key=running.party.host_key)
    ben.until(lambda: not ben.lobby["leads"])
    owner.say("choose", field="edition", value="en")
    owner.press("Start the game")
    ana.until(lambda: ana.dice)
    assert running.party.game.view(None).edition == "en"
    assert "watching" in visit(running.link).lobby["advice"]


def test_a_person_replaces_a_bot_in_a_full_lobby_and_a_bad_setup_says_why(host, visit):
    ana = visit(host(bots=6, mode="solo").link).sit("Ana")
    ana.press("Start the game")
    assert ana.refusal() == "Not now: solo is for one player, not 6."
    assert names(ana)[4:] == ["Bot 5", "Ana"]


@pytest.mark.slow
def test_a_held_brick_snaps_as_in_the_window_and_moves_live_in_its_seats_colour(building):
    running, ana, ben = building()
    ana.put("red-1", 0, 0)
    ben.take("blue-1")
    ben.say("put_down")
    assert ben.refusal() == "Not now: show where it should go."
    held, eye = running.party.game.view(1).hands[0].held, np.array([60.0, -400.0, 300.0])
    direction = (np.array([2.0, 3.0, 25.0]) - eye) / np.linalg.norm(np.array([2.0, 3.0, 25.0]) - eye)
    tower = running.party.game.view(1).table.scene.tower
    wanted = landing(held, pick(tower, eye, direction), tower)
    ben.say("aim", eye_mm=list(eye), direction=list(3 * direction))
    ana.until(lambda: ana.poses["blue-1"][:3] == pytest.approx(wanted.position_mm, abs=0.01))
    assert wanted.position_mm == pytest.approx((0, 0, 37.5), abs=0.05)
    assert (
        ana.glows["blue-1"] == list(SEAT_PAINTS[1]) and {"on": "blue-1", "text": "Ben"}.items() <= ana.tags[-1].items()
    )
    ben.aim(11, 0, snap=False)
    ben.say("turn", how="upright")
    ben.until(lambda: ben.poses["blue-1"][:3] == pytest.approx([11, 0, 50], abs=0.05))
    ben.aim(16, 0, snap=False)
    ben.until(lambda: "would fall" in ben.hand["advice"])
    ben.aim(0, -150)
    ben.say("put_down")
    ana.until(lambda: "blue-1" not in ana.glows and ana.poses["blue-1"][1] == -150)


@pytest.mark.slow
def test_a_brick_is_leant_and_another_is_steadied_for_its_counterweight(building):
    running, ana, _ = building()
    ana.take("red-1")
    ana.say("turn", how="upright")
    ana.aim(0, 0)
    ana.say("put_down")
    ana.until(lambda: "red-1" in ana.building["about"])
    ana.take("blue-1")
    ana.say("lean")
    ana.say("aim", eye_mm=[0, -300, 30], direction=[0, 1, 0])
    ana.say("put_down")
    ana.until(lambda: "tilted" in ana.building["about"].get("blue-1", ""))
    ana.take("yellow-1")
    ana.aim(100, 0)
    ana.say("put_down", steady=True)
    ana.until(lambda: ana.hand["steadying"])
    ana.put("yellow-2", 100, 0)
    assert len(running.party.game.view(0).table.resting.pieces) == 4


@pytest.mark.slow
def test_a_guest_who_drops_out_comes_back_to_the_same_cards_and_the_brick_is_put_back(building, visit):
    running, ana, ben = building()
    ben.put("red-1", 0, 0)
    home = ben.poses["red-1"]
    ben.take("red-1")
    ben.aim(-80, 0)
    ana.put("blue-1", 80, 0)
    ben.leave()
    ana.until(lambda: ana.lobby["seats"][1]["presence"] == "away" and set(ana.building["about"]) == {"red-1", "blue-1"})
    assert ana.poses["red-1"] == pytest.approx(home, abs=0.05)
    back = visit(running.link, seat_key=ben.key)
    assert card_ids(back) == card_ids(ben) and not back.hand

    back.take("yellow-1")
    back.say("rest")
    back.until(lambda: not back.hand)
    back.take("yellow-1")
    newer = visit(running.link, seat_key=ben.key)  # the host has not noticed yet that the phone has gone
    with pytest.raises(Exception, match=str(REPLACED)):
        back.until(lambda: False)
    assert card_ids(newer) == card_ids(ben) and not newer.hand


@pytest.mark.slow
def test_the_host_hands_a_seat_to_a_bot_and_frees_it_for_a_latecomer(building, visit):
    running, ana, ben = building(deck="own", own_deck=easy_deck())
    cards, key = card_ids(ben), ben.key
    ben.take("blue-1")
    ana.say("hand_to_bot", seat=1)
    ben.until(lambda: not card_ids(ben) and ben.lobby["seats"][1]["presence"] == "bot")
    ana.put("red-1", 0, 0)
    ana.until(lambda: len(ana.building["about"]) == 2)
    ben.say("take_back")
    ben.until(lambda: card_ids(ben) == cards)

    ana.say("free", seat=1)
    ben.until(lambda: not ben.key and not card_ids(ben))
    late = visit(running.link, seat_key=key)
    assert late.key is None and late.lobby["seats"][1]["may_take"]
    late.sit("Cleo", seat=1).put("purple-2", 100, 0)
    assert card_ids(late) == cards and late.key != key and [seat["name"] for seat in late.seats] == ["Ana", "Cleo"]


@pytest.mark.slow
def test_a_guest_who_reads_nothing_delays_nobody_and_is_sent_only_the_latest(building):
    running, ana, _ = building()
    with open_socket(running.link) as slow:
        slow.send('{"say": "hello"}')
        ana.take("red-1")
        for x in range(2 * limits.MOST_UNSEEN_UPDATES):
            ana.aim(x, 0, snap=False)
            ana.until(lambda x=x: ana.poses["red-1"][:2] == [x, 0])
        updates = [json.loads(slow.recv(60)) for _ in range(limits.MOST_UNSEEN_UPDATES)]
        with pytest.raises(TimeoutError):
            slow.recv(0.1)
        slow.send(json.dumps({"say": "seen", "update": updates[-1]["update"]}))
        assert json.loads(slow.recv(60))["changes"]["poses/red-1"][0] == x


@pytest.mark.slow
def test_the_last_step_and_the_outcome_and_a_rematch(building):
    running, ana, ben = building(mode="challenge", challenge="5", deck="own", own_deck=easy_deck())
    for color in ("red", "blue", "yellow", "purple"):
        ana.put(f"{color}-1", 0, 0)
        ben.put(f"{color}-2", 0, 0)
    ana.until(lambda: ana.offers["Finished!"].get("usual"))
    ana.press("Finished!")
    for count in range(6):
        ben.until(lambda count=count: ben.cards["judging"] and len(ben.cards["cards"]) == count)
        ben.press("Next card")
    ben.press("Go on")
    ben.until(lambda: ben.building["last_step"] == {"do": "slap", "stroke": "Slap"})
    ben.move("slap", strength=1, heading_deg=0)
    ben.press("See the result")
    ana.until(lambda: ana.outcome)
    assert ana.outcome["game"] == "TowerBrix · Botched job" and len(ana.poses) == 8
    assert "Rematch" not in ben.until(lambda: ben.outcome and ben).offers
    finished = running.party.game
    ana.press("Rematch")
    ben.until(lambda: "Deal" in ben.offers)
    assert running.party.game is not finished


@pytest.mark.slow
def test_a_watcher_becomes_the_bystander_and_joins_with_the_dice_they_felled(host, visit):
    running = host(bots=3, game="dice", edition="fr")
    ana, watcher = visit(running.link).sit("Ana"), visit(running.link)
    ana.press("Start the game")
    watcher.press("Be the bystander")
    watcher.until(lambda: watcher.dice["mischief"])
    watcher.move("push", strength=1)
    watcher.until(lambda: watcher.dice["fallen"])
    assert watcher.status["banner"] == "The bystander pushed the tower: 1 die fell."
    watcher.press("Go on")
    watcher.until(lambda: watcher.dice["may_join"])
    watcher.move("join", name="Dora")
    ana.until(lambda: names(ana)[-1] == "Dora" and ana.seats[-1]["note"] == "1 die")
    assert visit(running.link, seat_key=watcher.key).lobby["seats"][4]["own"]


@pytest.mark.slow
def test_after_a_failed_simulation_the_game_goes_on_from_the_last_move(building, monkeypatch):
    running, ana, ben = building()
    ana.put("red-1", 0, 0)
    cards, troubles = card_ids(ben), []
    running.party.on_trouble = troubles.append

    def fail(episode):
        raise SimulationError("it blew up")

    with monkeypatch.context() as patch:
        patch.setattr(Episode, "step", fail)
        ana.take("blue-1")
        ana.move("place", position_mm=[0, 0, 200])
        assert "goes on from the last move" in ben.refusal()
    ben.put("blue-1", 0, 0)
    assert card_ids(ben) == cards and len(ben.building["about"]) == 2 and len(troubles) == 1


def test_a_guest_is_sent_a_mesh_once_however_the_dice_roll(host, visit):
    running = host(game="dice", dice="rounded")
    guests = [visit(running.link, host_key=running.party.host_key).sit("Ana"), visit(running.link).sit("Ben")]
    ana = guests[0]
    ana.press("Start the game")
    ana.until(lambda: ana.dice and running.party.game.stage == "throw")
    guests[running.party.game.view(None).turn].move("throw")
    ana.until(lambda: ana.dice["thrown"])
    [mesh] = {look["mesh"] for look in ana.looks.values()}
    assert not ana.sections[f"meshes/{mesh}"]["is_box"]
    assert sum("meshes/" in text for text in ana.received) == 1 < sum("poses/" in text for text in ana.received)
