import numpy as np
import pytest
from builders import named, random_pile, seeds
from hypothesis import given

from turmbau.geometry.boxes import Boxes
from turmbau.geometry.facts import find_facts
from turmbau.geometry.loading import require_clear
from turmbau.geometry.picking import Hit, pick
from turmbau.geometry.placing import is_clear, landing, let_down, lowered
from turmbau.render.orbit import Orbit
from turmbau.scene import samples
from turmbau.scene.pieces import carried
from turmbau.scene.rotations import Y, Z, then, turn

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
    bridge = carried(samples.gate().pieces[2:], (0, 0, 0))
    assert landing(HELD, Hit(None, (0, 0, 0), Z), bridge).position_mm == pytest.approx((0, 0, 25))


@pytest.mark.parametrize("from_z_mm", [100, 1e3, 1e4])
@pytest.mark.parametrize("askew_deg", [-0.05, -0.01, 0.01, 0.05])
@pytest.mark.parametrize(("x_mm", "z_mm"), [(24, 75), (25.1, 25)])
def test_a_post_that_is_not_quite_upright_stops_a_piece_or_lets_it_pass_from_any_height(
    from_z_mm, askew_deg, x_mm, z_mm
):
    post = POST.moved(POST.position_mm, turn(Y, askew_deg))
    assert lowered(HELD.moved((x_mm, 0, 0)), [post], from_z_mm).position_mm[2] == pytest.approx(z_mm, abs=0.02)


@given(seeds)
def test_a_piece_that_is_let_down_on_an_uneven_pile_is_clear_of_it_and_rests_on_something(seed):
    rng = np.random.default_rng(seed)
    pile = [
        piece.moved(piece.position_mm, then(piece.rotation, turn(tuple(rng.normal(size=3)), rng.uniform(0, 0.05))))
        for piece in random_pile(seed).pieces
    ]
    for x, y in 12.5 * rng.integers(-3, 4, (5, 2)) + rng.uniform(-2, 2, (5, 2)):
        landed = let_down(named("grey-1", (x, y, 0)), pile)
        assert is_clear(landed, pile, most_mm=0.2)
        assert Boxes.of([landed]).bottoms[0] < 1e-6 or not is_clear(landed, pile, most_mm=-1e-6)


@given(seeds)
def test_a_landed_piece_is_clear_of_the_others_and_rests_on_something(seed):
    rng, pile, camera = np.random.default_rng(seed), random_pile(seed).pieces, Orbit()
    hit = pick(pile, camera.eye, camera.ray(*rng.uniform(-0.3, 0.3, 2), 1))
    landed = landing(named("grey-1", (0, 0, 0), tuple(rng.normal(size=4))), hit, pile)
    require_clear([*pile, landed])
    assert Boxes.of([landed]).bottoms[0] < 1e-6 or find_facts([*pile, landed]).pieces["grey-1"].touches
