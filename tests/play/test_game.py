"""`new_game`, used as a program would."""

import json
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from turmbau import Card, Deck, IllegalMove, InputError, new_game
from turmbau.base.language import language
from turmbau.base.surroundings import using_set


def first_moves_to_the_end(game, seat_of, most=600):
    done = []
    game.advance()
    while not game.over:
        seat = seat_of(game)
        done.append(game.legal(seat)[0])
        game.submit(seat, done[-1])
        game.advance()
        assert len(done) < most
    return done


@pytest.mark.long
@pytest.mark.parametrize(("players", "bots", "edition"), [(list("ABCDE"), 0, "en"), (["Ada"], 5, "de")])
def test_the_natural_moves_play_a_dice_game_to_its_end(players, bots, edition):
    game = new_game("dice", players, bots, seed=1, edition=edition, hand="shaky")
    done = first_moves_to_the_end(game, lambda game: game.view(0)["turn"])
    view = game.view(0)
    assert {command["do"] for command in done} == {"throw", "pick_up", "let_go"}
    assert view["seats"][view["winner"]]["dice"] == 0 and view["events"][-1]["do"] == "win" and game.legal(0) == []


@pytest.mark.long
def test_a_player_who_takes_the_natural_moves_plays_as_a_bot_does():
    people, bots = new_game("dice", [f"Bot {n}" for n in range(1, 7)], seed=4), new_game("dice", bots=6, seed=4)
    first_moves_to_the_end(people, lambda game: game.view(None)["turn"])
    bots.advance()
    assert bots.over and people.view(0)["events"] == bots.view(0)["events"]


@pytest.mark.long
def test_the_natural_moves_win_a_challenge_beside_experts():
    game = new_game("bricks", players=["Ada"], bots=2, seed=2, challenge=1, bot_level="expert")
    done = first_moves_to_the_end(game, lambda _: 0)
    assert done[0]["do"] == "deal" and game.view(0)["won"]


def test_bots_leave_a_game_that_they_cannot_win(monkeypatch):
    monkeypatch.setattr("turmbau.bots.bricks.experts.MOST_PROPOSALS", 0)
    game = new_game(
        "bricks", bots=1, seed=0, deck=Deck("x", "green", (Card("X", "No brick touches the floor", 2),)), filtered=False
    )
    game.advance()
    assert game.over and not game.view(0)["won"]


def test_the_keys_of_the_views_are_the_documented_ones(request):
    page = (request.config.rootpath / "docs" / "games.md").read_text("utf-8")
    for game in (new_game("dice", ["Ada", "Ben"]), new_game("bricks", ["Ada"])):
        commands = [kind.__struct_config__.tag for kind in game._core.COMMANDS]
        assert [key for key in (*game.view(0), *commands) if f"`{key}`" not in page] == []


def test_a_view_is_plain_json_that_cannot_change_the_game():
    game = new_game("bricks", ["Ada", "Ben"], seed=1, filtered=False)
    game.submit(1, {"do": "deal"})
    view = game.view(0)
    assert json.loads(json.dumps(view)) == view and all(card["text"] for card in view["cards"])
    view["cards"].clear()
    assert game.view(0)["cards"]


def test_the_blind_seat_is_told_no_pose_and_no_verdict():
    game = new_game("bricks", ["Ada", "Ben"], seed=1, challenge=10, filtered=False)
    for command in ({"do": "deal"}, {"do": "take", "piece": "red-1"}, {"do": "place", "position_mm": [43.21, 0]}):
        game.submit(0, command)
        game.advance()
    sighted, blind = (json.dumps([game.view(seat), game.legal(seat)]) for seat in (0, 1))
    assert "43.21" in sighted and "43.21" not in blind and '"_' not in sighted
    assert [card["verdict"] for card in game.view(1)["cards"]] == [None] * len(game.view(1)["cards"])


def test_commands_may_hold_tuples_and_numpys_values():
    game = new_game("bricks", ["Ada"], seed=1, filtered=False)
    for command in (
        {"do": "deal"},
        {"do": "take", "piece": "red-1"},
        {"do": "place", "position_mm": np.array([40, 0])},
    ):
        game.submit(np.int64(0), command)
    game.advance()
    assert game.view(0)["table"]["scene"]["pieces"][0]["position_mm"] == pytest.approx([40, 0, 12.5])


@pytest.mark.parametrize(
    ("seat", "command", "error", "told"),
    [
        (2, {"do": "deal"}, IllegalMove, "Bot 1 is a bot"),
        (None, {"do": "deal"}, IllegalMove, "only watches"),
        *((seat, {"do": "deal"}, InputError, "no seat") for seat in (3, -1, "0", True, 0.0, [0])),
        (0, {"do": "finish"}, IllegalMove, "not been dealt"),
        (0, {"do": "deal", "twos": 1}, IllegalMove, "everyone must get a card"),
        (0, {"do": "dael"}, InputError, "did you mean 'deal'"),
        (0, {"do": "deal", "tows": 3}, InputError, "unknown key 'tows'"),
        (0, {"do": "deal", "twos": "many"}, InputError, "twos: expected a number"),
        (0, {}, InputError, "do is missing"),
        (0, "deal", InputError, "expected an object"),
        (0, {"do": object()}, InputError, "JSON"),
    ],
)
def test_a_refusal_names_its_cause(seat, command, error, told):
    with pytest.raises(error, match=told):
        new_game("bricks", ["Ada", "Ben"], 1).submit(seat, command)


@pytest.mark.parametrize(
    ("game", "options", "told"),
    [
        ("brick", {}, "did you mean 'bricks'"),
        ("dice", {"bots": 0}, "2 to 6 players"),
        ("dice", {"bots": 10**9}, "bots must be between"),
        ("dice", {"players": "Ada"}, "players: expected a list"),
        ("dice", {"mode": "base"}, "unknown key 'mode'"),
        ("dice", {"deck": "green"}, "unknown key 'deck'"),
        ("dice", {"hand": "wobbly"}, "unknown hand"),
        ("dice", {"language": "fr"}, "unknown language"),
        ("dice", {"seed": "x"}, "seed: expected a number"),
        ("bricks", {"challenge": 99}, "no challenge 99"),
        ("bricks", {"bot_level": "export"}, "did you mean 'expert'"),
        ("bricks", {"deck": 3}, "a deck is"),
        ("bricks", {"engine": "ode"}, "unknown engine"),
    ],
)
def test_a_bad_setup_names_its_cause(game, options, told):
    with pytest.raises(InputError, match=told):
        new_game(game, **{"bots": 2} | options)


def test_two_games_in_one_process_keep_their_own_language_and_sizes():
    deck = Deck("tall", "green", (Card("H", "The tower is at least as high as 1 upright brick", 2),))
    with using_set(brick_width_mm=20):
        small = new_game("bricks", ["Ada"], deck=deck, filtered=False, language="de")
    usual = new_game("bricks", ["Ada"], deck=deck, filtered=False)

    def verdict(game):
        for command in ({"do": "deal"}, {"do": "take", "piece": "red-1"}, {"do": "place", "rotation": [0, 0, 0, 1]}):
            game.submit(0, command)
            game.advance()
        view = game.view(0)
        return (
            view["facts"]["height_mm"],
            view["cards"][0]["verdict"]["holds"],
            "Turm" in view["cards"][0]["verdict"]["why"],
        )

    with ThreadPoolExecutor(2) as threads:
        assert list(threads.map(verdict, (small, usual))) == [(40, True, True), (50, True, False)]
    with pytest.raises(IllegalMove, match="noch im Bau"):
        small.submit(0, {"do": "deal"})
    assert language() == "en"
