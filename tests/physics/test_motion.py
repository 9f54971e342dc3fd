"""Scenes that an engine easily gets wrong once they wake, and what keeps runs repeatable."""

import math
import subprocess
import sys

import msgspec
import pytest

from turmbau import (
    Blow,
    InputError,
    Place,
    Push,
    Scene,
    Shake,
    Slap,
    Table,
    Throw,
    block,
    check,
    die,
    load_scene,
    save_scene,
    simulate,
    turn,
)
from turmbau.base.processes import AtOnce
from turmbau.geometry.loading import require_clear
from turmbau.geometry.overlaps import eased_scene
from turmbau.play.building import PlaceHeld, Steady
from turmbau.play.sandbox import Sandbox
from turmbau.scene import samples
from turmbau.scene.buildings import square_tower
from turmbau.scene.rotations import Z
from turmbau.studies.laws.bench import Bench

pytestmark = pytest.mark.usefixtures("engine")


def with_gaps(scene, gap_mm):
    levels = sorted({piece.position_mm[2] for piece in scene.pieces})
    return scene.with_pieces(
        piece.moved((*piece.position_mm[:2], piece.position_mm[2] + gap_mm * levels.index(piece.position_mm[2])))
        for piece in scene.pieces
    )


def highest_rise_mm(scene, seconds):
    return max(
        world.position_of(piece.id)[2] - piece.position_mm[2]
        for world in Bench(holding=True).watch(scene, seconds)
        for piece in scene.pieces
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("built", "gap_mm"),
    [(samples.column(15), 0.05), (square_tower(10), 0.1), (samples.jenga(gap_mm=0.5), 0.05)],
    ids=["dice", "planks", "jenga"],
)
def test_small_gaps_close_and_nothing_rises(built, gap_mm):
    scene = with_gaps(built, gap_mm)
    outcome = simulate(scene)
    assert outcome.at_rest and not outcome.fallen and highest_rise_mm(scene, 0.1) < 0.01
    assert all(math.dist(piece.position_mm, built.piece(piece.id).position_mm) < 0.2 for piece in outcome.scene.pieces)


@pytest.mark.slow
@pytest.mark.parametrize("count", [3, 21, 40])
def test_a_slap_makes_dice_hop_by_millimetres(count):
    assert 1 < highest_rise_mm(samples.column(count).with_actions(Slap(by="Ada")), 0.01) < 7.3


@pytest.mark.slow
def test_a_draught_leaves_a_jenga_tower_standing():
    outcome = simulate(samples.jenga().with_actions(Blow(by="Ada", at_mm=(0, 0, 200), speed_mm_s=1000)))
    assert outcome.fallen == {} and outcome.max_drift_mm < 0.3 and outcome.seconds < 1


@pytest.mark.parametrize("mass_g", [100, 490])
def test_a_heavy_block_lands_on_a_die_and_stands(mass_g):
    assert check(Scene([die("d", (0, 0, 8)), block("h", (60, 60, 60), mass_g, (0, 0, 46.05))])).stands


@pytest.mark.parametrize("degrees", [0, 20, 45])
def test_a_die_slides_down_a_slab_at_any_heading(degrees):
    pieces = [block("base", (200, 200, 10), 300, (0, 0, 5), turn(Z, degrees)), die("d", (0, 0, 18), turn(Z, degrees))]
    scene, tilt = Scene(pieces, table=Table(tilt_deg=32, downhill_deg=degrees, friction=0.9)), math.radians(32)
    expected_mm = 9810 * (math.sin(tilt) - 0.5 * math.cos(tilt)) * 0.3**2 / 2
    assert simulate(scene, 0.3).max_drift_mm == pytest.approx(expected_mm, rel=0.02)


def test_a_die_bounces_to_nine_per_cent_of_its_drop():
    scene = Scene((), [Place(by="Ada", piece=die("d", (0, 0, 308)))])
    heights = [world.position_of("d")[2] for world in Bench(True).watch(scene, 0.4) if world.time_s > 0.26]
    assert max(heights) - 8 == pytest.approx(27, abs=2)


def test_a_piece_is_refused_inside_another_while_things_move():
    first = Place(by="Ada", piece=die("m", (0, 0, 8)))
    with pytest.raises(InputError, match=r"action 2: piece 'n'.*overlap 'm'"):
        simulate(Scene((), [first, Place(by="Ada", piece=die("n", (1, 0, 8)))]))
    far = Throw(by="Ben", piece=die("far", (500, 0, 8)), velocity_mm_s=(1000, 0, 0))
    inside = Throw(by="Ada", at_s=0.1, piece=die("n", (2, 0, 24)), velocity_mm_s=(0, 0, 0))
    with pytest.raises(InputError, match=r"action 2: piece 'n'.*overlap 'd2'"):
        simulate(samples.column(3).with_actions(far, inside))


def test_the_sandbox_keeps_both_pieces_in_hand_when_one_has_no_room():
    sandbox = Sandbox(samples.column(2), AtOnce())
    sandbox.act(Throw(by="Ben", piece=die("far", (500, 0, 80)), velocity_mm_s=(0, 0, 0)))
    sandbox.take_new(die("sample", (0, 0, 0)))
    sandbox.submit(Steady((40, 0, 8)))
    sandbox.take_new(die("sample", (0, 0, 0)))
    with pytest.raises(InputError, match="overlap"):
        sandbox.submit(PlaceHeld((1, 0, 24)))
    assert len(sandbox.hand.pieces) == 2 and len(sandbox.scene.pieces) == 3


def test_a_scene_that_is_cut_off_in_an_impact_opens_again(tmp_path, engine):
    eased = 0
    for speed in range(2000, 9000, 350):
        throw = Throw(by="Ada", piece=die("x", (0, 0, 40 + 0.0082 * speed)), velocity_mm_s=(0, 0, -speed))
        outcome = simulate(samples.column(2).with_actions(throw), 1 / 120)
        save_scene(outcome.scene, tmp_path / "cut.json")
        assert load_scene(tmp_path / "cut.json") == outcome.scene
        eased += outcome.scene.piece("x").position_mm[2] < 39.7
    assert eased or engine == "mujoco"  # which stops a piece before it digs in


def test_easing_apart_moves_only_what_overlaps_too_deeply():
    pieces = [*(die(f"d{level}", (0, 0, 6 + 14 * level)) for level in range(8)), die("clear", (50, 0, 7.6))]
    eased = eased_scene(Scene(pieces)).pieces
    require_clear(eased)
    assert eased[-1] is pieces[-1] and eased[-2].position_mm[2] < 120


SHAKEN = samples.column(9).with_actions(Shake(by="Ada", amplitude_mm=25, hz=3, seconds=0.5))


@pytest.mark.slow
def test_a_run_repeats_whatever_its_engines_did_before():
    hashes = set()
    for count in (5, 14, 7):
        push = Push(by="Ben", target="d3", velocity_mm_s=(600, 100, 0))
        hashes.add(simulate(SHAKEN).state_hash)
        simulate(samples.column(count).with_actions(push), 0.3)
    assert len(hashes) == 1


@pytest.mark.slow
def test_ids_have_no_say_in_a_collapse():
    renamed = [msgspec.structs.replace(piece, id=f"x{99 - n}") for n, piece in enumerate(SHAKEN.pieces)]
    ends = [simulate(scene).scene for scene in (SHAKEN, msgspec.structs.replace(SHAKEN, pieces=renamed))]
    assert [piece.position_mm for piece in ends[0].pieces] == [piece.position_mm for piece in ends[1].pieces]


LEAK = """
import psutil, sys, turmbau
from turmbau.scene import samples
def run(times):
    for _ in range(times):
        turmbau.simulate(samples.column(21), 1 / 120, holding=False, engine=sys.argv[1])
    return psutil.Process().memory_info().rss / 2**20
before = run(10)
print(run(60) - before)
"""
OWN_CLIENT = """
import sys, turmbau
from turmbau.scene import samples
turmbau.simulate(samples.column(6), 0.1, holding=False, engine=sys.argv[1])
import pybullet
print(pybullet.connect(pybullet.DIRECT), pybullet.getNumBodies())
"""


def printed_by(program, engine):
    return subprocess.run([sys.executable, "-c", program, engine], capture_output=True, text=True, check=True).stdout


@pytest.mark.slow
def test_a_world_leaves_no_memory_behind(engine):
    assert float(printed_by(LEAK, engine)) < 5  # a new direct solver for each run would keep 60 MB


@pytest.mark.slow
def test_a_program_that_uses_pybullet_itself_still_gets_the_default_client(engine):
    pytest.importorskip("pybullet")
    assert printed_by(OWN_CLIENT, engine).split() == ["0", "0"]
