"""A TowerBrix team shares one state, and each screen says what became of it. No network is needed."""

import re

import pytest
from mates import BRICKS, team

from turmbau.base.errors import IllegalMove, InputError, TurmbauError
from turmbau.base.message import for_players
from turmbau.base.processes import AtOnce
from turmbau.games.saving import load_game, restore, save_game
from turmbau.play.building import Clear, Undo
from turmbau.scene.rotations import UPRIGHT

pytestmark = pytest.mark.slow


def reopened(party, folder):
    party.recorder.follow()
    save_game(party.saved_game, folder / "game.json")
    return restore(load_game(folder / "game.json"), AtOnce()).game


def test_all_see_one_choice_of_cards_and_a_deal_of_an_older_one_is_refused(tmp_path):
    party, ana, ben, cem = team(deal=False, deck="green")
    twelve = ben.offer("Deal")
    ana.say("choose", field="twos", value="4")
    cem.say("choose", field="threes", value="3")
    ben.say("choose", field="extra_to", value="2")
    for mate in (ana, ben, cem):
        assert [field["value"] for field in mate.sees("status")["fields"]] == ["4", "3", "2"]
        assert "Total value: 17" in mate.sees("status")["advice"]
    with pytest.raises(IllegalMove, match="just changed"):
        ben.press(twelve)
    assert reopened(party, tmp_path).view(1).suggested.total == 17
    with pytest.raises(InputError, match="extra_to"):
        ana.move("pick", extra_to=3)
    ben.press("Deal")
    backs = [seat["backs"] for seat in ana.sees("seats")]
    assert (list(map(len, backs)), sum(map(sum, backs))) == ([2, 2, 3], 17)


def test_removing_a_partners_work_asks_first_and_everyone_is_told(tmp_path):
    party, ana, ben, cem = team()
    ana.put("red-1")
    assert ana.question("Undo") is ana.question("Clear") is None
    unasked = ana.offer("Undo")
    ben.put("blue-1")
    with pytest.raises(IllegalMove, match="just changed"):
        ana.press(unasked)
    assert ana.question("Undo") == "Undo the last move? It was made by Ben." and ben.question("Undo") is None
    assert cem.question("Clear").endswith("built by Ana and Ben.") and ben.question("Clear").endswith("by Ana.")

    cem.move("take", piece="blue-1")
    cem.move("put_back")
    ana.move("take", piece="red-2")
    assert ana.question("Undo") is None  # it only empties her hand
    ana.move("put_back")
    assert "Ben" in ana.question("Undo") and "Cem" not in ana.question("Clear")

    cem.press("Clear")
    for mate in (ana, ben, cem):
        assert list(mate.guest.notices) == ["Cem cleared the table of what was built by Ana and Ben."]
    assert "Cem" in ana.question("Undo")
    ana.press("Undo")
    assert list(ben.guest.notices)[1:] == ["Ana undid a move by Cem."]
    assert ana.question("Redo").endswith("built by Ben.") and ana.question("Undo").endswith("by Ben.")

    game = reopened(party, tmp_path)
    assert game.state.builder.whose_work(2, Clear()) == (0, 1)
    game.submit(1, Undo())
    assert game.state.builder.whose_work(2, Undo()) == (0,)
    ana.press("Undo")
    assert ana.question("Redo") is None  # it only brings a brick back


def test_the_blind_seats_thumb_comes_down_whenever_the_tower_changes():
    party, ana, ben, blind = team(mode="challenge", challenge="10", deck="green")
    ana.put("red-1")
    ben.put("blue-1")
    changes = [
        lambda: ana.move("swap", first="red-1", second="blue-1"),
        lambda: ana.move("undo"),
        lambda: ana.move("redo"),
        lambda: ben.put("red-2", 34, rest=False),
        ben.wait,  # it falls only now
        lambda: ben.move("clear"),
    ]
    for change in changes:
        blind.move("thumb", rest=False, up=True)
        change()
        assert not ana.sees("seats")[2]["thumb"]
    assert blind.sees("blind")[0] == "Ben placed red: red fell."
    ana.put("red-1")
    blind.press("Thumb")
    ben.move("take", piece="blue-1")
    ben.move("put_back")
    ana.move("point", piece="red-1")
    assert party.game.state.thumbs[2]


def test_a_thumb_that_is_raised_by_hand_stays_until_the_table_is_cleared():
    party, ana, ben, _ = team(thumbs="by hand")
    ana.put("red-1")
    ben.press("Thumb")
    ana.put("red-2")
    assert party.game.state.thumbs[1]
    ana.press("Clear")
    assert not party.game.state.thumbs[1]


def test_every_culprit_of_a_collapse_is_named_with_their_deed_until_the_team_builds_on():
    _, ana, ben, cem = team()
    for brick, x in (("red-1", -150), ("red-2", -150), ("blue-1", 150)):
        cem.put(brick, x, rotation=UPRIGHT)
    ana.move("take", rest=False, piece="red-1")
    ben.put("yellow-1", 180, rest=False)
    ben.wait()
    told = ["Ana took red away: red fell.", "Ben placed yellow: yellow fell."]
    assert [mate.sees("status")["banner"].split("\n") for mate in (ana, ben, cem)] == [told] * 3
    ben.put("purple-1", 0, 100)
    assert cem.sees("status")["banner"]
    ben.put("purple-2", 0, 100)
    assert not cem.sees("status")["banner"]


def test_a_card_comes_with_its_reason_and_its_bricks_but_in_silence_with_no_words():
    _, ana, *_ = team()
    for brick in BRICKS:
        ana.put(brick)
    for card in ana.sees("cards")["cards"]:
        color = re.search("red|blue|yellow|purple", card["text"])[0]
        assert color in card["reason"].lower() and f"{color}-" not in card["reason"]
        assert set(card["glows"]) == {f"{color}-1", f"{color}-2"}
    _, ana, *_ = team(mode="challenge", challenge="3")
    ana.put("red-1")
    assert {card["reason"] for card in ana.sees("cards")["cards"]} == {""}
    assert "examine" not in ana.sees("building")["tools"]


def test_a_team_that_gives_up_gets_hints_redo_and_the_solvers_plan():
    _, ana, ben, _ = team()
    ana.put("red-1")
    assert ben.sees("plan") is None
    ana.press("Give up")
    ana.press("Undo")
    ben.press("Redo")
    ben.press("Hint")
    assert ana.sees("status")["banner"]
    steps = ben.sees("plan")["steps"]
    assert len(steps) > 3 and all(step["line"] and step["drawings"][0]["svg"].startswith("<svg") for step in steps)


@pytest.mark.parametrize(
    "command",
    [
        {"do": "swap", "first": "red-1", "second": "blue-2"},
        {"do": "swap", "first": "blue-2", "second": "purple-1"},
        {"do": "swap", "first": "blue-1", "second": "red-1"},
        {"do": "point", "piece": "blue-1"},
        {"do": "take", "piece": "blue-1"},
    ],
)
def test_a_tap_on_a_brick_in_the_supply_or_in_a_hand_is_refused_in_a_players_words(command):
    _, ana, ben, _ = team()
    ana.put("red-1")
    ben.move("take", piece="blue-1")
    with pytest.raises(TurmbauError) as refusal:
        ana.move(**command)
    assert not re.search(r"-\d|_|unknown", for_players(refusal.value))
