"""What falls without a piece, and under placement noise, against closed form."""

import json
from statistics import NormalDist

import numpy as np
import pytest
from PIL import Image

import turmbau
from turmbau import Scene, die, jitter, whatif
from turmbau.geometry.loading import require_clear
from turmbau.scene import samples
from turmbau.studies.random_towers import random_tower


def test_each_piece_is_missed_by_what_it_carries(engine):
    answer = whatif(samples.gate(), trials=5, error_mm=0)
    assert {id: piece.falls_without for id, piece in answer.pieces.items()} == {
        "red-1": ("yellow-1",),
        "blue-1": ("yellow-1",),
        "yellow-1": (),
    }
    assert (answer.stands, answer.falls_anyway, answer.fall_chance, answer.engine) == (True, (), 0, engine)
    assert whatif(samples.column(3), trials=1).pieces["d1"].falls_without == ("d2", "d3")


def test_a_counterweight_is_missed_by_what_it_holds_down():
    plank = turmbau.block("plank", (100, 20, 10), 10, (20, 0, 21))
    weight = turmbau.block("weight", (20, 20, 20), 40, (-4, 0, 36))
    assert whatif(Scene([die("post", (0, 0, 8)), plank, weight]), trials=1).pieces["weight"].falls_without == ("plank",)


@pytest.mark.slow
def test_the_chance_to_fall_is_that_of_the_centre_missing_its_support():
    error_mm, offset_mm = 2.0, 6.0
    answer = whatif(Scene([die("low", (0, 0, 8)), die("top", (offset_mm, 0, 24))]), error_mm=error_mm, trials=120)
    apart = NormalDist(0, error_mm * 2**0.5)
    stays = (apart.cdf(8 - offset_mm) - apart.cdf(-8 - offset_mm)) * (apart.cdf(8) - apart.cdf(-8))
    top = answer.pieces["top"]
    assert top.low < 1 - stays < top.high and answer.fall_chance == top.fall_chance
    assert answer.pieces["low"].fall_chance == 0


@pytest.mark.parametrize(
    "scene", [samples.wall(3, 3), samples.jenga([(-1, 0, 1)] * 3), *(Scene(random_tower(n, "pink")) for n in (0, 4))]
)
def test_noise_never_leaves_an_overlap_and_a_small_one_lifts_no_piece_onto_its_neighbour(scene):
    for seed, error_mm in enumerate((0.1, 0.1, 0.3, 0.5, 0.5, 2, 10)):
        copy = jitter(scene, error_mm, seed)
        require_clear(copy.tower)
        assert copy == jitter(scene, error_mm, seed) != scene
        if error_mm <= 0.5:
            assert (
                np.abs(
                    [np.subtract(a.position_mm, b.position_mm) for a, b in zip(copy.pieces, scene.pieces, strict=True)]
                ).max()
                < 5
            )


@pytest.mark.long
def test_the_command_answers_for_a_tower_that_falls_anyway_and_draws_it(turmbau_command, tmp_path):
    turmbau.save_scene(Scene([die("a", (0, 0, 8)), die("$b$", (11, 0, 24))]), tmp_path / "two.json")
    done = turmbau_command("whatif", "two.json", "--trials", 3, "--error-mm", 0.1, "-o", "why.png", "--json")
    answer = json.loads(done.stdout)
    assert (answer["stands"], answer["falls_anyway"], answer["pieces"]["$b$"]["fall_chance"]) == (False, ["$b$"], 1)
    red, green, _ = np.asarray(Image.open(tmp_path / "why.png").convert("RGB"), int)[:600].T
    assert (red > 5 * green + 40).mean() > 0.02
