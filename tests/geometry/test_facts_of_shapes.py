import numpy as np
import pytest
from builders import named
from msgspec.structs import replace
from pairs_of_shapes import KINDS

from turmbau import Scene, ball, block, convex, cylinder, die, turn
from turmbau.geometry.facts import facts_record, find_facts
from turmbau.geometry.frames import Frame
from turmbau.judge import stayed
from turmbau.scene import samples
from turmbau.scene.builders import compound
from turmbau.scene.pieces import carried
from turmbau.scene.rotations import LYING, X, Y, Z, then
from turmbau.scene.specimens import arch, gateway, logs, on_table, prism, ramp, specimen, temple

RAMP_DEG = np.degrees(np.arctan(25 / 60))
MESHED_PILLAR = convex("meshed", prism([(10 * np.cos(a), 10 * np.sin(a)) for a in np.arange(48) * np.pi / 24], 40), 1)


@pytest.mark.parametrize(
    ("piece", "rotation", "expected"),
    [
        (specimen("ball"), turn((1, 2, 3), 50), "horizontal"),
        (specimen("pillar"), turn(Z, 31), "vertical"),
        (specimen("pillar"), then(turn(Z, 31), LYING), "horizontal"),
        (specimen("pillar"), turn(X, 84), "tilted"),
        (specimen("coin"), turn(X, 4), "horizontal"),
        (MESHED_PILLAR, turn(Y, 31), "horizontal"),
        (ramp("ramp"), turn(Y, 180 - RAMP_DEG), "horizontal"),
        (ramp("ramp"), turn(Y, 180), "tilted"),
        (specimen("gateway"), turn(Y, 90), "vertical"),
        (specimen("cut_corners"), turn(X, 90), "horizontal"),
        (specimen("cut_corners"), turn((1, 1, 0), 54.7), "tilted"),
    ],
)
def test_orientation(piece, rotation, expected):
    (facts,) = find_facts([on_table(piece, rotation=rotation)]).pieces.values()
    assert (facts.orientation, facts.on_floor, facts.topmost) == (expected, True, True)


@pytest.mark.parametrize(("gap", "touches"), [(0, True), (0.49, True), (0.51, False)])
def test_round_pieces_touch_by_their_surfaces_however_small(gap, touches):
    for first, second in [
        (ball("a", 1, 1, (0, 0, 1)), ball("b", 1, 1, (0.6 * (2 + gap), 0.8 * (2 + gap), 1))),
        (cylinder("a", 2, 20, 1, (0, 0, 10)), cylinder("b", 2, 20, 1, (0.6 * (4 + gap), 0.8 * (4 + gap), 10))),
        (gateway("a"), ball("b", 5, 1, (15 - gap, 0, 5))),
    ]:
        assert find_facts([first, second]).connected is touches


def test_pillars_that_meet_only_rim_to_rim_graze():
    pair = [cylinder("a", 10, 20, 1, (0, 0, 10)), cylinder("b", 10, 20, 1, (12, 16, 30))]
    assert not find_facts(pair).connected
    assert find_facts(pair, grazing_touches=True).connected


def test_what_rests_on_what():
    assert find_facts(logs(0.5).pieces).supports == {"left": [], "right": [], "top": ["left", "right"]}
    supports = find_facts(temple(3).pieces).supports
    assert (supports["lintel-1"], supports["gable"]) == (["pillar-1", "pillar-2"], ["lintel-1", "lintel-2"])


GRID = [named("red-1", (0, 0, 25)), named("red-2", (25, 25, 25)), named("blue-1", (0, 25, 25))]


@pytest.mark.parametrize("heading", [0, 37])
@pytest.mark.parametrize("tower", [samples.staircase(4, 0.8).pieces, [*GRID, named("grey-1", (12.5, 0, 62.5), LYING)]])
def test_rounded_bricks_give_the_facts_of_sharp_ones(tower, heading):
    sharp = find_facts(tower)
    rounded = find_facts([replace(piece, edge_radius_mm=1.5) for piece in carried(tower, (9, 9, 0), heading)])
    assert (facts_record(rounded), rounded.supports) == (facts_record(sharp), sharp.supports)


def is_symmetric(*pieces):
    answers = {find_facts(carried(pieces, (30, -70, 0), heading)).symmetric for heading in (0, 71)}
    assert len(answers) == 1
    return answers.pop()


def beside_each_other(left, right):
    """Out of line with a third, so that only one mirror can serve."""
    return replace(on_table(left, -40), id="left"), replace(on_table(right, 40), id="right"), die("die", (0, 50, 8))


@pytest.mark.parametrize("kind", KINDS)
def test_a_mirror_tells_shapes_apart(kind):
    piece, cube = specimen(kind), block("cube", (30, 30, 30), 1, (0, 0, 0))
    assert is_symmetric(*beside_each_other(piece, piece.moved((0, 0, 0), turn(Z, 180))))
    assert is_symmetric(*beside_each_other(piece, piece)) is (kind not in ("ramp", "ell"))
    assert not is_symmetric(*beside_each_other(piece, cube))


def test_a_mirror_does_not_see_how_a_round_piece_is_turned():
    for piece, rotation in ((specimen("ball"), turn((1, 2, 3), 50)), (specimen("pillar"), turn(Z, 40))):
        assert is_symmetric(*beside_each_other(piece, piece.moved((0, 0, 0), rotation)))


@pytest.mark.parametrize(("higher_mm", "expected"), [(1.9, True), (2.1, False)])
def test_round_pieces_are_symmetric_to_two_millimetres(higher_mm, expected):
    left, right, third = beside_each_other(specimen("ball"), specimen("ball"))
    assert is_symmetric(left, right.moved((40, 0, 15 + higher_mm)), third) is expected


def test_a_mirror_sees_hollows():
    gate = gateway("gate")
    filled = compound("filled", [prism([(x, z) for x in (-30, 30) for z in (0, 30)], 30)], 1)
    assert not is_symmetric(*beside_each_other(gate, filled))


def test_an_arch_and_a_temple_are_symmetric_and_a_mere_row_is_not():
    assert is_symmetric(*arch(5).pieces)
    assert is_symmetric(*temple(2).pieces)
    assert not is_symmetric(ball("small", 5, 1, (0, 0, 5)), ball("large", 15, 1, (20, 0, 15)))


@pytest.mark.parametrize(("kind", "axis", "expected"), [("ball", X, True), ("coin", Z, True), ("coin", X, False)])
def test_a_turn_that_cannot_be_seen_is_no_fall(kind, axis, expected):
    piece = specimen(kind)
    assert stayed(Scene([piece]), Scene([piece.moved(piece.position_mm, turn(axis, 20))])) is expected


def test_a_frame_does_not_hang_on_the_order_of_pieces_that_differ_only_in_shape():
    pair = [ball("ball", 10, 1, (-20, 0, 10), turn(Z, 180)), cylinder("pillar", 10, 20, 1, (20, 0, 10))]
    assert Frame.of(Scene(pair)) == Frame.of(Scene(pair[::-1]))
