"""A scene holds all that its future and its verdict depend on."""

import math
import random

import msgspec

from turmbau.physics.statics import static_verdict
from turmbau.physics.ticks import TICK_S
from turmbau.scene import samples
from turmbau.scene.builders import block
from turmbau.scene.pieces import Piece, carried
from turmbau.studies.laws import scenes
from turmbau.studies.laws.bench import Bench, Finding
from turmbau.studies.random_towers import random_blocks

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
    scene = bench.scene(pieces, scenes.push(pieces[-1], velocity))
    whole = bench.run(scene, (ticks + _GOING_ON_TICKS - 0.5) * TICK_S)
    stopped = bench.run(scene, (ticks - 0.5) * TICK_S).scene
    resumed = bench.run(stopped, (_GOING_ON_TICKS - 0.5) * TICK_S)
    apart_mm = max(math.dist(whole.position_of(piece.id), resumed.position_of(piece.id)) for piece in pieces)
    return Finding("distance from the unbroken run, in mm", apart_mm, 0.5, scene)


def one_verdict(rng: random.Random, bench: Bench) -> Finding:
    """It does not depend on ids, place or heading, and the simulation never overrules statics."""
    match rng.randrange(4):
        case 0:
            pieces = list(samples.ridge(rng.uniform(5, 50), rng.choice([0, rng.uniform(0, 0.3)])).pieces)
        case 1:
            pieces = list(samples.lean(rng.choice([26.57, 65.2]) + rng.uniform(-1, 1)).pieces)  # its two limits
        case 2:
            dumped = bench.run(bench.scene(scenes.heap(rng, rng.randint(3, 6), bench)), 1)
            pieces = [dumped.bodies[piece.id].posed for piece in dumped.scene.pieces]  # a moving scene never stands
        case _:
            pieces = random_blocks(rng, rng.randint(3, 10), 7.5)
    scene, ids = bench.scene(pieces), rng.sample(range(1000), len(pieces))
    renamed = [msgspec.structs.replace(piece, id=f"p{id}") for piece, id in zip(pieces, ids, strict=True)]
    moved = bench.scene(carried(rng.sample(renamed, len(pieces)), (rng.uniform(-900, 900), 77, 0), rng.uniform(0, 360)))
    by_statics, checked = {static_verdict(scene), static_verdict(moved)}, {bench.stands(scene), bench.stands(moved)}
    contradictions = len(checked | (by_statics - {None})) - 1 + len(by_statics) - 1
    return Finding("contradictions", contradictions, 0.5, scene)


LAWS = (resume, one_verdict)
