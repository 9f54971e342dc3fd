"""The shortcut of statics must say what the programs say, or nothing."""

import math
import random
import subprocess
import sys
from unittest.mock import patch

import msgspec
import pytest

from turmbau import Scene, Table, block, cylinder, die, turn
from turmbau.geometry.placing import lowered
from turmbau.physics.statics import programs, shortcut, static_verdict, structures
from turmbau.physics.statics.shortcut import Shortcut
from turmbau.scene import samples, specimens
from turmbau.scene.pieces import FACE_UP, carried
from turmbau.scene.rotations import Z, heading, then
from turmbau.studies.random_towers import random_blocks

GAPS_MM = (-0.6, -0.45, -0.05, -0.003, 0.004, 0.0199, 0.0201, 0.1, 2.99, 3.01)
FRICTIONS = (0, 0.001, 0.05, 0.2, 0.5, 0.5, 0.5, 1.5, 5)


def grid_pile(rng):
    """Blocks on a grid, on any face, so that they share loads, flank each other and meet along edges."""
    pieces = []
    for number in range(rng.randint(1, 7)):
        size = [rng.choice([2, 10, 20, 20, 20, 40, 60]) for _ in range(3)]
        place = (10 * rng.randint(-2, 2) + rng.choice([0, 0, 0, 0.01, 0.15, 2]), 10 * rng.randint(-1, 1), 0)
        rotation = then(FACE_UP[rng.randint(1, 6)], turn(Z, rng.choice([0, 0, 0, 0.001, rng.uniform(0, 90)])))
        pieces.append(lowered(block(f"b{number}", size, 10 ** rng.uniform(0, 2), place, rotation), pieces, 1000))
    return pieces


def stepped_bridge(rng):
    """Seats at two heights: a lid lies on a high post, and on a beam that lies on a low one."""
    low, span = rng.uniform(5, 40), rng.uniform(25, 60)
    return [
        block("low", (20, 20, low), 20, (0, 0, low / 2)),
        block("high", (20, 20, low + 10), 20, (span, 0, low / 2 + 5)),
        block("beam", (28, 50, 10), 20, (0, rng.uniform(0, 14), low + 5)),
        block("lid", (span + 20, 50, 10), rng.uniform(1, 60), (span / 2, rng.uniform(-5, 14), low + 15)),
    ]


def settled(rng, pieces, slope):
    """Each a little off level, and off its height."""
    result = []
    for piece in pieces:
        x, y, z = piece.position_mm
        lean = turn(heading(rng.uniform(0, 360)), math.degrees(rng.uniform(0, slope)))
        result.append(piece.moved((x, y, z + rng.uniform(-0.003, 0.003)), then(piece.rotation, lean)))
    return result


def shifted_above(pieces, height_mm, by_mm):
    return [carried([piece], by_mm)[0] if piece.position_mm[2] >= height_mm else piece for piece in pieces]


def awkward_stack(rng):
    pieces = rng.choice(
        [
            lambda: grid_pile(rng),
            lambda: grid_pile(rng),
            lambda: stepped_bridge(rng),
            lambda: random_blocks(rng, rng.randint(2, 8), rng.uniform(1, 8)),
            lambda: samples.dice_at(samples.random_walk(rng, rng.randint(1, 8), 2)).pieces,
        ]
    )()
    if rng.random() < 0.3:
        pieces = shifted_above(pieces, rng.choice(pieces).position_mm[2], (0, 0, rng.choice(GAPS_MM)))
    if rng.random() < 0.4:
        pieces = settled(rng, pieces, rng.choice([1e-6, 1e-5, 1e-4, 5e-4]))
    pieces = carried(pieces, (rng.choice([0, 300, 9e6]), -70, 0), rng.choice([0, rng.uniform(0, 360)]))
    table = Table(
        tilt_deg=rng.choice([0, 0, 0, rng.uniform(0, 3), rng.uniform(0, 30)]),
        downhill_deg=rng.uniform(0, 360),
        friction=rng.choice([None, None, rng.choice(FRICTIONS)]),
    )
    return Scene(pieces, friction=rng.choice(FRICTIONS), table=table)


def reshaped(rng, piece):
    """With other edges, another material or a load, in the same outline."""
    size_mm = piece.size_mm
    changes = [{"edge_radius_mm": min(size_mm) * rng.uniform(0.02, 0.45)}] * 2 + [{}]
    changes += [{"shape": "cylinder"}] * 2 * (size_mm[0] == size_mm[1]) + [{"shape": "cut_corners"}] * (
        len({*size_mm}) == 1
    )
    load_mm = rng.choice([(0, 0, 0), tuple(side * rng.uniform(-0.2, 0.2) for side in size_mm)])
    friction = rng.choice([None, None, rng.choice(FRICTIONS)])
    return msgspec.structs.replace(
        piece, kind="block", center_of_mass_mm=load_mm, friction=friction, **rng.choice(changes)
    )


def stack_of_any_flats(rng):
    scene = awkward_stack(rng)
    return scene.with_pieces(reshaped(rng, piece) for piece in scene.pieces)


def by_shortcut(scene):
    return Shortcut(scene.tower, scene).stands


def answers(scene):
    parts = structures(scene.tower, scene)
    return static_verdict(scene), [(len(part), part.surely_stands, part.might_stand) for part in parts]


def answers_of_the_programs(scene):
    with patch.object(shortcut, "level_stack", return_value=None):
        return answers(scene)


def knife_edges(rng, draw=awkward_stack):
    """The scenes in which the shortcut only just says "stands", and only just "falls", as one is pushed or tilted."""
    scene = draw(rng)
    height_mm, (x, y, _) = rng.choice(scene.pieces).position_mm[2], heading(rng.choice([0, rng.uniform(0, 360)]))

    def pushed(share):
        return scene.with_pieces(shifted_above(scene.pieces, height_mm, (80 * share * x, 80 * share * y, 0)))

    def tilted(share):
        return msgspec.structs.replace(scene, table=msgspec.structs.replace(scene.table, tilt_deg=60 * share))

    changed = rng.choice([pushed, tilted])
    for verdict, sure, unsure in ((True, 0.0, 1.0), (False, 1.0, 0.0)):
        if by_shortcut(changed(sure)) is verdict and by_shortcut(changed(unsure)) is not verdict:
            for _ in range(30):
                middle = (sure + unsure) / 2
                sure, unsure = (middle, unsure) if by_shortcut(changed(middle)) is verdict else (sure, middle)
            yield changed(sure)


@pytest.mark.slow
def test_the_shortcut_and_the_programs_agree_on_awkward_stacks():
    scenes = [awkward_stack(random.Random(seed)) for seed in range(150)]
    assert {by_shortcut(scene) for scene in scenes} == {True, False, None}
    for seed, scene in enumerate(scenes):
        assert answers(scene) == answers_of_the_programs(scene), seed


@pytest.mark.slow
def test_they_agree_where_the_shortcut_is_only_just_sure():
    edges = [(seed, scene) for seed in range(100) for scene in knife_edges(random.Random(seed))]
    assert {by_shortcut(scene) for _, scene in edges} == {True, False}
    for seed, scene in edges:
        assert answers(scene) == answers_of_the_programs(scene), seed


@pytest.mark.slow
def test_they_agree_on_round_loaded_and_mixed_pieces():
    scenes = [stack_of_any_flats(random.Random(seed)) for seed in range(30)]
    scenes += [scene for seed in range(30) for scene in knife_edges(random.Random(seed), stack_of_any_flats)]
    assert {by_shortcut(scene) for scene in scenes} == {True, False, None}
    for number, scene in enumerate(scenes):
        assert answers(scene) == answers_of_the_programs(scene), number


def column_of(style, step_mm):
    return [die(f"d{at}", (step_mm * at, 0, 8 + 16 * at), FACE_UP[at % 6 + 1], style) for at in range(9)]


@pytest.mark.parametrize(
    ("pieces", "stands"),
    [
        ([], True),
        (samples.column(1).pieces, True),
        (samples.random_column(4, stands=True).pieces, True),
        (samples.random_column(5, stands=False).pieces, False),
        (samples.staircase(8, 0.99).pieces, True),
        (samples.staircase(8, 1.01).pieces, False),
        (samples.jenga([(-1, 0, 1), (0,), (-1, 1), (-1, 0, 1)]).pieces, True),
        (samples.jenga([(-1, 0, 1), (1,), (-1, 1), (-1, 0, 1)]).pieces, False),
        (samples.wall(3, 3).pieces, True),
        (column_of("rounded", 1), True),
        (column_of("rounded", 2.5), False),
        (column_of("cut_corners", 1), True),
        (column_of("cut_corners", 2.5), False),
        ([cylinder(f"c{at}", 12, 2, 5, (0.5 * at, 0, 1 + 2 * at)) for at in range(21)], True),
        (specimens.temple().pieces[:-1], True),
        ([block("hovering", (20, 20, 20), 5, (0, 0, 15))], False),
    ],
)
@pytest.mark.parametrize("tilt_deg", [0, 0.01])
def test_ordinary_stacks_need_no_program_even_when_they_have_settled(pieces, stands, tilt_deg):
    pieces = carried(settled(random.Random(0), pieces, 1e-5), (40, 7, 0), 33)
    scene = Scene(pieces, table=Table(tilt_deg=tilt_deg))
    with patch.object(programs, "_run", side_effect=AssertionError("a program was run")):
        assert static_verdict(scene) is stands
        assert all(part.surely_stands for part in structures(pieces, scene)) is stands


def test_a_verdict_that_needs_no_program_does_not_import_the_solver():
    script = (
        "import sys; from turmbau.physics.statics import static_verdict; from turmbau.scene.samples import gate\n"
        "assert static_verdict(gate()) and 'clarabel' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_scene_with_a_leaning_piece_is_left_to_the_programs():
    assert by_shortcut(samples.column_and_lean()) is None
