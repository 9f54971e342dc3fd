"""What each engine must do beyond the laws: the hand, throws, whole games, hard cases and failure."""

import math
import random
from collections import Counter

import clear_scenes
import numpy as np
import pytest
from click.testing import CliRunner
from scipy.stats import chisquare

from turmbau import Push, Scene, Shake, Throw, TurmbauError, block, brick, die, save_scene, simulate, turn
from turmbau.base.processes import AtOnce
from turmbau.cli.main import app
from turmbau.games.starting import start_game
from turmbau.physics.disturbances import Disturbances
from turmbau.physics.episode import Episode, replay
from turmbau.physics.statics import static_verdict
from turmbau.play.dice import STEADINESS_PRESETS, DiceSeat, DiceSetup, column
from turmbau.play.throwing import toss
from turmbau.rules.dice import Phase
from turmbau.scene import samples
from turmbau.scene.actions import Carry, LetGo, Shift
from turmbau.scene.pieces import carried
from turmbau.scene.rotations import heading
from turmbau.studies.witnesses import stands_in_simulation


def test_the_hand_carries_a_die_along_its_path_and_sets_it_down(engine):
    path = [(40 - min(tick, 40), 0, 40.6) for tick in range(70)]
    actions = [
        Carry(by="Ada", piece=die("x", path[0]), path_mm=path),
        LetGo(by="Ada", at_s=0.55, target="x", velocity_mm_s=(0, 0, 0)),
    ]
    end = replay(samples.column(2), actions).world.scene
    assert end.piece("x").position_mm == pytest.approx((0, 0, 40), abs=0.1)


def test_a_die_that_a_live_hand_carries_twice_is_replayed_as_it_went(engine):
    with Episode(Scene()) as live:
        for y_mm in (0, 30):
            live.act(Carry(by="Ada", piece=die("x", (0, y_mm, 40))))
            for x_mm in range(10):
                live.lead("x", (x_mm, y_mm, 40))
                live.step()
        live.act(LetGo(by="Ada", target="x", velocity_mm_s=(0, 0, 0)))
        assert live.finish() == replay(Scene(), live.record.actions).world.scene


@pytest.mark.slow
def test_the_hand_slides_a_die_out_slowly_over_a_seam(engine):
    row = [block(f"b{n}", (40, 40, 10), 200, (40 * n, 0, 5)) for n in range(2)]
    shift = Shift(by="Ada", target="x", path_mm=[(min(tick / 4, 40), 0, 18) for tick in range(200)])
    end = replay(Scene([*row, die("x", (0, 0, 18))]), [shift]).world.scene
    assert end.piece("x").position_mm == pytest.approx((40, 0, 18), abs=0.5)
    assert end.piece("b1").position_mm == pytest.approx((40, 0, 5), abs=0.05)


@pytest.mark.long
def test_throws_are_fair(engine):
    throws = (toss(random.Random(seed), "Ada", list("abcdef"), (150, 0, 0), 90, []) for seed in range(40))
    dice = [piece for each in throws for piece in replay(Scene(), each).world.scene.pieces]
    faces = Counter(piece.face_up for piece in dice if column.is_readable(piece))
    assert faces.total() > 220 and len(faces) == 6 and chisquare(list(faces.values())).pvalue > 0.001


@pytest.mark.long
def test_shaky_bots_play_a_dice_game_through_its_collapses(engine):
    games = [
        start_game(
            DiceSetup([DiceSeat(f"Bot {n}", True, STEADINESS_PRESETS["shaky"]) for n in range(5)], seed=seed), AtOnce()
        )
        for seed in range(2)
    ]
    for game in games:
        game.advance()
    assert all(game.state.match.phase is Phase.OVER for game in games) and any(
        game.state.match.collapses for game in games
    )


@pytest.mark.slow
@pytest.mark.parametrize("seed", [*range(12), 132, 546, 860])
def test_a_scene_that_is_clear_of_its_limit_does_what_statics_says(seed, engine):
    _, scene = clear_scenes.draw(seed)
    assert stands_in_simulation(scene, 1.5) is static_verdict(scene)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(1, 5))
def test_so_does_one_of_other_shapes(seed, engine):
    _, scene = clear_scenes.draw(seed, clear_scenes.SHAPED_KINDS)
    assert stands_in_simulation(scene, 0.7) is static_verdict(scene)


@pytest.mark.slow
@pytest.mark.parametrize("heading_deg", range(0, 360, 45))
@pytest.mark.parametrize("turn_deg", [10, 45])
def test_a_joint_with_eight_corners_bears_a_load_over_any_of_them(turn_deg, heading_deg, engine):
    """Two equal squares meet in an octagon that holds their inner circle. Any four of its corners hold far less."""
    x, y, _ = heading(heading_deg + turn_deg / 2)
    pieces = [
        block("base", (40, 40, 10), 500, (0, 0, 5)),
        block("turned", (40, 40, 10), 10, (0, 0, 15), turn((0, 0, 1), turn_deg)),
        block("load", (10, 10, 10), 100, (19 * x, 19 * y, 25)),
    ]
    assert static_verdict(Scene(pieces)) and simulate(Scene(pieces), 0.5, holding=False).max_drift_mm < 0.1


@pytest.mark.parametrize("friction", [0.2, 2])
def test_a_brick_falls_freely_between_two_walls_that_just_touch_it(friction, engine):
    walls = [block(f"wall{side}", (50, 50, 200), 500, (37.5 * side, 0, 100)) for side in (-1, 1)]
    scene = Scene(carried([*walls, brick("x", "red", (0, 0, 150))], (0, 0, 0), 33), friction=friction)
    assert 150 - simulate(scene, 0.1).scene.piece("x").position_mm[2] == pytest.approx(9810 * 0.1**2 / 2, rel=0.03)


def test_a_die_bears_a_thousand_times_its_mass(engine):
    scene = Scene([die("d", (0, 0, 8)), block("heavy", (60, 60, 60), 5000, (1, 0, 46))])
    assert simulate(scene, 1, holding=False).max_drift_mm < 0.02


def test_a_fast_die_does_not_pass_through_a_thin_wall(engine):
    throw = Throw(by="Ada", piece=die("d", (-100, 0, 50)), velocity_mm_s=(9000, 0, 0))
    outcome = simulate(Scene([block("wall", (2, 100, 100), 5000, (0, 0, 50))], [throw]), 0.05)
    assert outcome.scene.piece("d").position_mm[0] < -50


def test_mujoco_keeps_a_column_of_a_hundred_dice_stiff():
    touched = samples.column(100).with_actions(Push(by="Ada", target="d100", velocity_mm_s=(3, 1, 0)))
    assert simulate(touched, 1, holding=False, engine="mujoco").max_drift_mm < 0.05


@pytest.mark.slow
def test_mujoco_lands_a_huge_stack_with_its_rough_solver_and_rests_it_with_the_exact_one():
    dice = [die(f"d{n}", (16.2 * (n % 8), 16.2 * (n // 8 % 8), 10 + 16 * (n // 64))) for n in range(128)]
    outcome = simulate(Scene(dice), 2, holding=False, engine="mujoco")
    assert outcome.at_rest and not outcome.fallen
    for before, after in zip(dice, outcome.scene.pieces, strict=True):
        assert np.subtract(after.position_mm, before.position_mm) == pytest.approx((0, 0, -2), abs=0.1)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:invalid value")
@pytest.mark.parametrize("bad", [math.nan, math.inf])
@pytest.mark.parametrize("count", [1, 5])
def test_a_step_that_diverges_is_an_error(count, bad, engine, monkeypatch, tmp_path, capfd):
    sound = Disturbances.gravity_during
    scene = samples.column(count).with_actions(Shake(by="Ada", amplitude_mm=2, hz=3, seconds=0.2))
    before = simulate(scene, holding=False).state_hash
    monkeypatch.chdir(tmp_path)
    with monkeypatch.context() as patch, pytest.raises(TurmbauError, match=r"diverged|could not take a step"):
        patch.setattr(
            Disturbances, "gravity_during", lambda self, t, step: sound(self, t, step) if t < 0.1 else (bad, 0, -9810)
        )
        simulate(scene, holding=False)
    assert capfd.readouterr() == ("", "") and not list(tmp_path.iterdir())
    assert simulate(scene, holding=False).state_hash == before


def test_check_names_the_file_that_diverged_and_goes_on_to_the_next(engine, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    save_scene(samples.staircase(3, 1.3), "falls.json")
    save_scene(samples.gate(), "stands.json")
    monkeypatch.setattr(Disturbances, "gravity_during", lambda self, time_s, step_s: (math.nan, 0, -9810))
    done = CliRunner().invoke(app, ["check", "falls.json", "stands.json"])
    assert done.exit_code == 2 and "stands.json: ok" in done.stdout
    assert "falls.json: " in done.stderr and "diverged" in done.stderr
