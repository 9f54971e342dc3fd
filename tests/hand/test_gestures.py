"""The hand without a window or a page."""

import math
from typing import get_args

import pytest
from builders import easy_deck, named

from turmbau import Scene
from turmbau.base.errors import IllegalMove, InputError
from turmbau.base.processes import AtOnce
from turmbau.games.starting import start_game
from turmbau.geometry.boxes import Boxes
from turmbau.geometry.placing import askew_deg
from turmbau.hand.bricks import BrickGrip
from turmbau.hand.dice import dice_command
from turmbau.hand.gestures import Lean, Nudge, Pointer, PutDown, Stroke, Turn, Turning
from turmbau.hand.sandbox import SandboxGrip
from turmbau.host.grip import GuestGrip
from turmbau.play.bricks import BrickSetup, commands
from turmbau.play.building import PlaceHeld, Take
from turmbau.play.core import Seat
from turmbau.play.dice import DiceSeat, DiceSetup
from turmbau.play.dice import commands as dice_commands
from turmbau.play.sandbox import Sandbox
from turmbau.scene.rotations import LYING, UPRIGHT

POST = named("red-1", (0, 0, 25))


def above(x, y, snap=True):
    return Pointer((x, y, 2000), (0, 0, -1), snap)


def in_a_game(kind=BrickGrip):
    game = start_game(BrickSetup([Seat("Ada")], "solo", easy_deck(), filtered=False, seed=1), AtOnce())
    for command in (commands.Deal(), Take(POST.id), PlaceHeld(POST.position_mm, UPRIGHT)):
        game.submit(0, command)
        game.advance()
    grip = kind(game, 0)
    grip.submit(Take("blue-1"))
    return grip


def in_the_sandbox():
    grip = SandboxGrip(Sandbox(Scene([POST, named("blue-1", (90, 0, 12.5), LYING)]), AtOnce()))
    grip.submit(Take("blue-1"))
    grip.sandbox.finish()
    grip.follow()
    return grip


def pose_after(grip, *gestures):
    for gesture in (Turn("lying"), *gestures):
        grip.handle(gesture)
    grip.find_pose()
    return grip.pose


@pytest.fixture(params=[in_a_game, in_the_sandbox])
def grip(request):
    """It holds a blue brick, and a red one stands in the middle."""
    return request.param()


@pytest.mark.parametrize(
    "gestures",
    [
        *([Turn(how, 100), above(2, 3)] for how in get_args(Turning)),
        [above(9, 3, snap=False), Turn("fine_left"), Turn("tilt_right", 200)],
        [Lean(), Pointer((0, -300, 30), (0, 2, 0))],
    ],
)
def test_the_same_gestures_give_the_same_pose_in_every_hand(gestures):
    first, *others = (pose_after(grip, *gestures) for grip in (in_the_sandbox(), in_a_game(), in_a_game(GuestGrip)))
    for pose in others:
        assert (*pose.position_mm, *pose.rotation) == pytest.approx((*first.position_mm, *first.rotation), abs=0.02)


def test_turns_add_up_to_the_degree(grip):
    turns = [Turn(how) for how in ("left", "fine_left", "fine_left", "fine_left", "fine_right")]
    assert askew_deg(Boxes.of([pose_after(grip, *turns, above(80, 0))])) == pytest.approx(17)


def test_it_snaps_warns_and_holds_a_piece_in_the_second_hand(grip):
    assert pose_after(grip, above(2, 3)).position_mm == pytest.approx((0, 0, 62.5), abs=0.02) and not grip.falls
    assert pose_after(grip, above(16, 0, snap=False)).position_mm[0] == 16 and grip.falls
    grip.handle(PutDown(steady=True))
    assert grip.hand.steadied.position_mm[0] == 16 and not (grip.piece or grip.pose or grip.falls)


def test_what_cannot_be_done_is_refused_with_its_reason(grip):
    with pytest.raises(IllegalMove, match="show where it should go"):
        grip.handle(PutDown())
    with pytest.raises(InputError, match="needs a direction"):
        grip.handle(Pointer((0, 0, 100), (0, 0, 0)))
    assert pose_after(grip, Lean(), Pointer((0, 0, 200), (0, 0, 1))) is None
    with pytest.raises(IllegalMove, match="nothing to lean it on"):
        grip.click()
    grip.remove()
    for gesture in (Turn("left"), Lean(), PutDown(), Nudge(1, 0, 0)):
        with pytest.raises(IllegalMove, match="take a piece into the hand first"):
            grip.handle(gesture)


def test_a_click_sets_down_and_picks_up_and_the_next_piece_starts_afresh(grip):
    pose_after(grip, Lean(), Pointer((0, -300, 30), (0, 1, 0)))
    grip.click()
    assert not grip.piece
    grip.handle(above(0, 8))
    grip.click()
    assert grip.piece.id == POST.id and not grip.leaning


def test_all_see_a_held_brick_and_over_the_supply_it_goes_back():
    grip = in_a_game()
    assert pose_after(grip, Turn("left"), above(60, 0)).position_mm == grip.game.view(None).hands[0].held.position_mm
    grip.pointer = None
    grip.find_pose()
    assert grip.game.view(None).hands[0].held.position_mm == pytest.approx((60, 0, 42.5))
    pose_after(grip, above(*grip.game.view(None).supply_area.center_mm))
    grip.click()
    assert "blue-1" in [piece.id for piece in grip.supply]


def test_a_new_piece_in_the_sandbox_is_not_turned_like_the_one_that_it_replaces():
    grip = in_the_sandbox()
    grip.take_new(POST)
    fresh = grip.piece
    grip.handle(Turn("tip"))
    grip.take_new(POST)
    assert grip.piece == fresh


@pytest.mark.parametrize(("heading_deg", "moved_mm"), [(90, (2, 1)), (180, (-1, 2))])
def test_a_die_is_nudged_as_the_player_sees_it_and_only_the_towers_dice_are_pushed(heading_deg, moved_mm):
    game = start_game(DiceSetup([DiceSeat("Ada"), DiceSeat("Ben")], "en", seed=2), AtOnce())
    while not game.allows(game.view(None).turn, dice_commands.PickUp()):
        game.submit(game.view(None).turn, dice_commands.ThrowDice())
        game.advance()
    game.submit(game.view(None).turn, dice_commands.PickUp())
    view = game.view(None)
    aim = dice_command(Nudge(2, 1, heading_deg, steady=True), view)
    x, y, _ = view.held.aim_mm
    assert aim.steady and math.dist(aim.aim_mm, (x + moved_mm[0], y + moved_mm[1])) < 1e-9

    for die, pushed in ((view.tower[0].id, view.tower[0].id), (view.held.piece.id, None)):
        assert dice_command(Stroke("push", (0, 0, 0), die, 30, 0.4), view) == dice_commands.PushTower(0.4, 30, pushed)
