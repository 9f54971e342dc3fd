"""What stands goes on standing, and what has fallen lies still."""

import math
import random
from collections.abc import Sequence

import numpy as np

from turmbau.base.tolerances import STANDS_MM
from turmbau.scene.actions import Action, Blow, Push
from turmbau.scene.model import Scene
from turmbau.scene.pieces import Piece, block
from turmbau.scene.rotations import heading, vector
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
    scene = Scene(placed, (touch,))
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
    scene = Scene(scenes.anywhere(rng, scenes.heap(rng, rng.choice([12, rng.randint(4, 36)]))))
    world = bench.run(scene, _HEAP_REST_S)
    return Finding("seconds until rest", world.time_s if world.at_rest else math.inf, _HEAP_REST_S, scene)
