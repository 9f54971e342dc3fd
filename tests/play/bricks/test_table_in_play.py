"""The deal, the cards' pictures, the hints and the bots go by the game's own table, house rule and set."""

import pytest

from turmbau import Deck, Table, check, load_deck
from turmbau.base.own_set import own_set
from turmbau.base.processes import AtOnce
from turmbau.base.sizes import ASSUMED
from turmbau.games.starting import start_game
from turmbau.play.bricks import BrickSetup, dealer, play_rounds
from turmbau.play.bricks.commands import AskHint, Deal
from turmbau.play.building import PlaceHeld, Steady, Stow, Swap, Take
from turmbau.play.core import Seat
from turmbau.rules.bricks import Ending

pytestmark = pytest.mark.slow

ODD = {
    "table": Table(friction=0.2, tilt_deg=2),
    "grazing_touches": True,
    "sizes": own_set({"brick_width_mm": 20, "brick_length_mm": 60}, ASSUMED),
}


def play(game, *commands):
    for command in commands:
        game.submit(0, command)
        while game.pending:
            game.tick()


def solo(ids, **options):
    cards = tuple(card for card in load_deck("green").cards if card.id in ids)
    game = start_game(BrickSetup([Seat("Ada")], "solo", Deck("few", "green", cards), seed=0, **options), AtOnce())
    play(game, Deal(*(sum(card.value == value for card in cards) for value in (2, 3))))
    return game


def carry_out(game, change):
    if change.kind == "swap":
        return play(game, Swap(*change.bricks))
    after = {piece.id: piece for piece in change.after}
    for id in change.bricks:
        landing = PlaceHeld if id == change.bricks[-1] else Steady
        play(game, Take(id), landing(after[id].position_mm, after[id].rotation) if id in after else Stow())
        assert not game.state.table.fell


def test_hints_and_pictures_are_for_the_games_table():
    game = solo(["G27", "G39", "G1", "G20"], **ODD)
    for card in game.view(0).cards:
        assert check(game.state.setting.scene(card.example.tower), [card.id], grazing_touches=True).ok
        assert {piece.size_mm for piece in card.example.tower} == {(20, 20, 60)}
    for _ in range(8):
        play(game, AskHint())
        if change := game.view(0).hint.change:
            carry_out(game, change)
    assert game.state.unfinished is None


def test_the_dealer_asks_the_solver_about_this_table(monkeypatch):
    solve, towers = dealer.solve_repeatably, []
    monkeypatch.setattr(dealer, "solve_repeatably", lambda *given: towers.append(solve(*given)) or towers[-1])
    game = solo(["G27", "G39", "G1", "G20"], **ODD)
    assert {piece.size_mm for piece in towers[-1].scene.pieces} == {(20, 20, 60)}
    assert check(game.state.setting.scene(towers[-1].scene.pieces), game.state.cards, grazing_touches=True).ok


def test_bots_win_a_round_there():
    game = start_game(BrickSetup([Seat("One", bot=True), Seat("Two", bot=True)], "base", seed=0, **ODD), AtOnce())
    assert next(play_rounds(game)).result.ending is Ending.WON
    assert {piece.size_mm for piece in game.state.table.last_rest.pieces} == {(20, 20, 60)}
