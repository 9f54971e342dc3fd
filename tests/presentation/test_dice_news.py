import pytest
from msgspec.structs import replace

from turmbau.base.processes import AtOnce
from turmbau.games.starting import start_game
from turmbau.play.dice import DiceSeat, DiceSetup, Did, Felled, Restacked, Stacked, Stage, Threw, Took
from turmbau.play.dice.commands import BlowAtTower, PushTower
from turmbau.play.messages import GoOn
from turmbau.presentation.dice import status
from turmbau.presentation.dice_news import latest_news, recent_fall
from turmbau.presentation.instructions import AT_THE_WINDOW, ON_THE_PAGE


def nine_high(edition):
    game = start_game(DiceSetup([DiceSeat("Ada"), DiceSeat("Ben")], "en", seed=0), AtOnce())
    game.state.match = replace(game.state.match, edition=edition, turn=0)
    return game


def settle(game):
    while game.stage is Stage.SETTLE:
        game.tick()


def status_of(game, seat, how=ON_THE_PAGE):
    return status(game.view(seat), lambda command: game.allows(seat, command), seat, how)


@pytest.mark.parametrize("how", [AT_THE_WINDOW, ON_THE_PAGE])
def test_the_english_rule_is_named_and_the_player_on_turn_still_reads_it_after_go_on(how):
    game = nine_high("en")
    game.submit(1, PushTower(die=game.state.tower[-1]))
    settle(game)
    takes = "Ben takes 9 dice: in the English edition, whoever fells dice takes the whole tower."
    assert (status_of(game, 0, how).banner, status_of(game, 0, how).advice) == (
        "Ben pushed the tower: 1 die fell.",
        takes,
    )
    game.submit(1, GoOn())
    assert status_of(game, 0, how).advice.splitlines() == [takes, how.dice[Stage.THROW]]
    assert recent_fall(game.view(0)) == "Ben pushed the tower: 1 die fell."


@pytest.mark.slow
def test_every_culprit_is_named():
    game = nine_high("de")
    game.submit(1, PushTower(die=game.state.tower[-1]))
    for _ in range(20):
        game.tick()
    game.submit(0, BlowAtTower(1, die=game.state.tower[5]))
    settle(game)
    shown, adas = status_of(game, 0), game.state.match.owned[0] - 6
    assert shown.banner.splitlines() == [f"Ada blew: {adas} dice fell.", "Ben pushed the tower: 1 die fell."]
    assert shown.advice == f"Ada takes {adas} dice. Ben takes 1 die."


def test_a_fall_is_told_apart_from_the_one_before_and_until_it_is_old():
    view = nine_high("de").view(0)
    fall = (Felled(0, "push", 5), Took(0, 5), Felled(1, "throw", 2), Restacked(1), Took(1, 2))

    def after(*events):
        return replace(view, events=(*view.events, *fall, *events))

    assert latest_news(after()) == "Nobody is to blame for 1 die: stacked again. Ben takes 2 dice."
    assert recent_fall(after()) == "Ben threw the dice: 2 dice fell."
    assert recent_fall(after(Threw(1, (3,), 1))).endswith("\nBen takes 2 dice.")
    assert recent_fall(after(Threw(0, (3,), 1))) == recent_fall(after(Stacked(1, 1))) == ""
    assert latest_news(after(Did(1, "slip"))) == "The die goes back to Ben, whose turn ends."
