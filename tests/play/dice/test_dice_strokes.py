import math

import numpy as np
import pytest

from turmbau.base.errors import IllegalMove, InputError
from turmbau.base.processes import AtOnce
from turmbau.games.starting import start_game
from turmbau.play.dice import DiceSeat, DiceSetup, Stage, first_giving_way
from turmbau.play.dice.commands import BlowAtTower, PushTower, ThrowDice
from turmbau.play.throwing import stopping_place
from turmbau.scene.rotations import heading


def nine_high():
    return start_game(DiceSetup([DiceSeat("Ada"), DiceSeat("Ben")], "en", seed=0), AtOnce(), watched=True)


def rest(game):
    while game.state.table.moving:
        game.state.table.step()


@pytest.mark.parametrize(("heading_deg", "strength"), [(0, 0.1), (90, 0.5), (-60, 0.9)])
def test_thrown_dice_stop_about_where_the_stroke_says(heading_deg, strength):
    game, start = nine_high(), (120, 0, 0)
    goal = stopping_place(start, heading_deg, strength)
    game.submit(game.state.match.turn, ThrowDice(3, goal[:2], heading_deg, strength))
    assert game.state.table.position_of(game.state.thrown[0])[:2] == pytest.approx(start[:2])
    rest(game)
    travelled = (np.mean([game.state.table.position_of(id) for id in game.state.thrown], axis=0) - start) @ heading(
        heading_deg
    )
    assert travelled == pytest.approx(math.dist(start, goal), rel=0.5)


@pytest.mark.parametrize(
    ("command", "told"),
    [
        (ThrowDice(strength=1.1), "strength"),
        (ThrowDice(heading_deg=math.nan), "heading_deg"),
        (PushTower(die="d99"), "only a die of the tower"),
        (BlowAtTower(die="d99"), "only a die of the tower"),
    ],
)
def test_an_impossible_stroke_is_refused_and_changes_nothing(command, told):
    game = nine_high()
    before = game.view(0)
    with pytest.raises((InputError, IllegalMove), match=told):
        game.submit(game.state.match.turn, command)
    assert game.view(0) == before


@pytest.mark.parametrize("level", [2, 6])
def test_the_tower_first_gives_way_at_the_die_that_was_pushed(level):
    game = nine_high()
    pushed = game.state.column[level]
    game.submit(0, PushTower(strength=0.9, die=pushed.id))
    while game.stage is Stage.SETTLE:
        game.tick()
    found = first_giving_way(game.state.fall)
    assert found.tick < 10 and math.dist(found.at_mm, pushed.position_mm) < 0.51 * pushed.size_mm[2]
