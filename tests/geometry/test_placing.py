import numpy as np
import pytest
from builders import named, random_pile, seeds
from hypothesis import given

from turmbau.geometry.boxes import Boxes
from turmbau.geometry.facts import find_facts
from turmbau.geometry.loading import require_clear
from turmbau.geometry.picking import Hit, pick
from turmbau.geometry.placing import landing
from turmbau.render.orbit import Orbit
from turmbau.scene import samples
from turmbau.scene.rotations import Z

POST = named("red-1", (0, 0, 25))
HELD = named("blue-1", (0, 0, 0))


def test_a_ray_through_a_projected_point_picks_that_point():
    camera = Orbit()
    hit = pick([POST], camera.eye, camera.ray(*camera.project((3, -12.5, 30), 1.5), 1.5))
    assert (hit.piece, hit.normal) == (POST, (0, -1, 0))
    assert hit.point_mm == pytest.approx((3, -12.5, 30))
    assert pick([POST], camera.eye, np.array([0.0, 0.0, 1.0])) is None


@pytest.mark.parametrize(
    ("hit", "snap", "expected"),
    [
        (Hit(POST, (2, -1, 50), Z), True, (0, 0, 75)),
        (Hit(POST, (2, -1, 50), Z), False, (2, -1, 75)),
        (Hit(POST, (12.5, 2, 40), (1, 0, 0)), True, (25, 0, 25)),
        (Hit(None, (27, 1, 0), Z), True, (25, 0, 25)),
        (Hit(None, (23, 1, 0), Z), True, (25, 0, 25)),
    ],
)
def test_landing(hit, snap, expected):
    assert landing(HELD, hit, [POST], snap).position_mm == pytest.approx(expected)


def test_a_piece_can_be_set_under_a_bridge():
    bridge = samples.carried(samples.gate().pieces[2:], (0, 0, 0))
    assert landing(HELD, Hit(None, (0, 0, 0), Z), bridge).position_mm == pytest.approx((0, 0, 25))


@given(seeds)
def test_a_landed_piece_is_clear_of_the_others_and_rests_on_something(seed):
    rng, pile, camera = np.random.default_rng(seed), random_pile(seed).pieces, Orbit()
    hit = pick(pile, camera.eye, camera.ray(*rng.uniform(-0.3, 0.3, 2), 1))
    landed = landing(named("grey-1", (0, 0, 0), tuple(rng.normal(size=4))), hit, pile)
    require_clear([*pile, landed])
    assert Boxes.of([landed]).bottoms[0] < 1e-6 or find_facts([*pile, landed]).pieces["grey-1"].touches
