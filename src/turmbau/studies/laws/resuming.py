"""A scene holds all that its future depends on."""

import math
import random

from turmbau.physics.ticks import TICK_S
from turmbau.scene import samples
from turmbau.scene.actions import Push
from turmbau.scene.pieces import Piece, block
from turmbau.studies.laws import scenes
from turmbau.studies.laws.bench import Bench, Finding

_GOING_ON_TICKS = 10  # few, since a collapse would blow up any difference


def _pushed_piece_last(rng: random.Random) -> list[Piece]:
    """It is to slide on a slab or under a load, to slip down a wall, or to topple."""
    slabs, tile = scenes.tile_on_slabs(rng)
    match rng.randrange(4):
        case 0:
            return [*slabs, tile]
        case 1:
            (*_, thick_mm), (*_, height_mm) = tile.size_mm, tile.position_mm
            load = block("load", (200, 200, 10), rng.uniform(1, 5) * tile.mass_g, (0, 0, height_mm + thick_mm / 2 + 5))
            return [*slabs, load, tile]
        case 2:
            return list(samples.lean(rng.uniform(66, 75)).pieces)
        case _:
            return list(samples.column(rng.randint(2, 8)).pieces)


def resume(rng: random.Random, bench: Bench) -> Finding:
    """Pieces that are stopped in mid-motion, and set up anew with their velocities, go on as they would have."""
    pieces, ticks = scenes.anywhere(rng, _pushed_piece_last(rng)), rng.randint(1, 12)
    velocity = scenes.along(rng.uniform(0, 360), rng.uniform(50, 700))
    scene = bench.scene(pieces, (Push(by="Tester", target=pieces[-1].id, velocity_mm_s=velocity),))
    whole = bench.run(scene, (ticks + _GOING_ON_TICKS - 0.5) * TICK_S)
    stopped = bench.run(scene, (ticks - 0.5) * TICK_S).scene
    resumed = bench.run(stopped, (_GOING_ON_TICKS - 0.5) * TICK_S)
    apart_mm = max(math.dist(whole.position_of(piece.id), resumed.position_of(piece.id)) for piece in pieces)
    return Finding("distance from the unbroken run, in mm", apart_mm, 0.5, scene)
