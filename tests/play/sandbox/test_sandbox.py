import pytest

from turmbau import Remove, Shake, simulate
from turmbau.base.processes import AtOnce
from turmbau.physics.simulation import state_hash
from turmbau.play.building import PlaceHeld, Redo, Take, Undo
from turmbau.play.sandbox import Sandbox
from turmbau.scene import samples


def run(box):
    while box.busy:
        box.step()


def test_live_play_and_the_headless_simulation_agree():
    scene = samples.column(7).with_actions(
        Remove(by="Ada", target="d6"), Shake(by="Ben", at_s=0.025, amplitude_mm=30, hz=3, seconds=0.5)
    )
    box = Sandbox(samples.gate(), AtOnce())
    box.open(scene)
    run(box)
    [collapse] = box.table.take_collapses()
    assert collapse.causes == simulate(scene).causes
    assert state_hash(box.scene) == simulate(scene).state_hash


def test_moving_a_piece_is_one_step_to_undo():
    box = Sandbox(samples.gate(), AtOnce())
    box.submit(Take("yellow-1"))
    run(box)
    box.submit(PlaceHeld((120, 0, 12.5)))
    run(box)
    moved = box.scene
    assert moved.piece("yellow-1").position_mm == pytest.approx((120, 0, 12.5))
    box.submit(Undo())
    assert box.scene == samples.gate()
    box.submit(Redo())
    assert box.scene == moved


def test_taking_a_new_piece_puts_the_held_one_back():
    box = Sandbox(samples.gate(), AtOnce())
    box.submit(Take("yellow-1"))
    box.take_new(box.hand.held)
    run(box)
    assert box.hand.held.id == "yellow-2"
    assert box.scene.piece("yellow-1").position_mm == pytest.approx((0, 0, 62.5))


def test_a_thrown_die_comes_to_rest_flat_on_the_table():
    box = Sandbox(samples.gate(), AtOnce())
    box.throw_die((300, 0, 0), 90)
    run(box)
    assert box.scene.piece("d1").position_mm[2] == pytest.approx(8, abs=0.05)
