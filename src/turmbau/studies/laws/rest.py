"""What stands goes on standing, and what has fallen lies still."""

import math
import random
from collections.abc import Sequence

import numpy as np

from turmbau.base.tolerances import STANDS_MM
from turmbau.physics.ticks import GRAVITY_MM_S2
from turmbau.scene.actions import Action, Blow, Push
from turmbau.scene.model import Table
from turmbau.scene.pieces import Piece, block, carried
from turmbau.scene.rotations import ZERO, heading, vector
from turmbau.studies.laws import scenes
from turmbau.studies.laws.bench import Bench, Finding, worst

_REST_S = 2.0
_HEAP_REST_S = 5.0


def _after_a_faint_touch(rng: random.Random, bench: Bench, pieces: Sequence[Piece]) -> Finding:
    placed, heading_deg = scenes.anywhere(rng, pieces), rng.uniform(0, 360)
    target, touch_s = rng.choice(placed), rng.choice([0, 0.3])
    touch: Action
    if touch_s:
        # At 1 m/s on dice. Air must be slower to be as faint for lighter pieces.
        grams_per_mm2 = min(piece.mass_g * min(piece.size_mm) / math.prod(piece.size_mm) for piece in placed)
        speed = rng.uniform(300, 1000) * min(math.sqrt(grams_per_mm2 / 0.019), 1)
        touch = Blow(by="Tester", at_mm=target.position_mm, heading_deg=heading_deg, speed_mm_s=speed, seconds=touch_s)
    else:
        velocity = vector(rng.uniform(1, 20) * np.array(heading(heading_deg)))
        touch = Push(by="Tester", target=target.id, velocity_mm_s=velocity)
    scene = bench.scene(placed, (touch,))
    world = bench.run(scene, _REST_S)
    return worst(
        scene,
        ("drift, in mm", max(math.dist(piece.position_mm, world.position_of(piece.id)) for piece in placed), STANDS_MM),
        ("seconds until rest", world.time_s - touch_s if world.at_rest else math.inf, _REST_S),
    )


def rest(rng: random.Random, bench: Bench) -> Finding:
    """A structure with a tilt margin of 3° survives a faint draught or nudge, and rests again within 2 s."""
    return _after_a_faint_touch(rng, bench, scenes.sturdy_structure(rng))


def heavy_on_light(rng: random.Random, bench: Bench) -> Finding:
    """So does a block on a piece of down to a hundredth its mass."""
    small, large, mass_g = rng.uniform(12, 30), rng.uniform(30, 80), rng.uniform(1, 20)
    off_mm = rng.choice([0, rng.uniform(0, small / 8)])
    pieces = [
        block("light", (small, small, small), mass_g, (0, 0, small / 2)),
        block("heavy", (large, large, large), mass_g * rng.uniform(10, 100), (off_mm, 0, small + large / 2)),
    ]
    return _after_a_faint_touch(rng, bench, pieces)


def heap(rng: random.Random, bench: Bench) -> Finding:
    """Blocks that are dumped on each other come to rest."""
    scene = bench.scene(scenes.anywhere(rng, scenes.heap(rng, rng.choice([12, rng.randint(4, 36)]))))
    world = bench.run(scene, _HEAP_REST_S)
    return Finding("seconds until rest", world.time_s if world.at_rest else math.inf, _HEAP_REST_S, scene)


def brink(rng: random.Random, bench: Bench) -> Finding:
    """A column stands at 95–98% of the pull that tips it: on a slope while a piece slides by, or braked in a slide."""
    count, edge, heading_deg = rng.randint(5, 24), rng.uniform(12, 30), rng.choice([0, 45, rng.uniform(0, 360)])
    size, twist_deg = (edge, edge, edge), rng.choice([0, 0.01, rng.uniform(0, 0.1)])  # flush edges then cross
    mass_g = scenes.random_mass_g(rng, size)
    cubes = (block(f"cube{level}", size, mass_g, (0, 0, edge * (level + 0.5))) for level in range(count))
    column = [carried([cube], ZERO, level % 2 * twist_deg)[0] for level, cube in enumerate(cubes)]
    slope = rng.uniform(0.95, 0.98) / (count * max(map(abs, heading(heading_deg))))
    if rng.random() < 0.5:
        # It passes so near that the column is awake, and on the downhill side, so that it curves away.
        aside_mm = math.copysign(edge + 0.4, heading(heading_deg)[1])
        passer = block("passer", (20 * edge, edge, edge / 2), mass_g, (-5 * edge, aside_mm, edge / 4))
        push = Push(by="Tester", target="passer", velocity_mm_s=(rng.uniform(50, 1000), 0, 0))
        table = Table(tilt_deg=math.degrees(math.atan(slope)), downhill_deg=heading_deg)
        scene = bench.scene((*column, passer), (push,), table=table)
    else:
        velocity = scenes.along(heading_deg, slope * GRAVITY_MM_S2 * rng.uniform(0.3, 1))
        sliding = (cube.moved(cube.position_mm, velocity_mm_s=velocity) for cube in column)
        scene = bench.scene(tuple(sliding), table=Table(friction=slope))
    world = bench.run(scene, _REST_S)
    foot, top = (world.position_of(cube.id) for cube in (column[0], column[-1]))
    return Finding("lean, in mm", math.dist(np.subtract(top, foot), (0, 0, edge * (count - 1))), STANDS_MM, scene)
