"""A scene has one verdict."""

import random

import msgspec

from turmbau.physics.statics import static_verdict
from turmbau.scene import samples
from turmbau.scene.pieces import carried
from turmbau.studies.laws import scenes
from turmbau.studies.laws.bench import Bench, Finding
from turmbau.studies.random_towers import random_blocks


def one_verdict(rng: random.Random, bench: Bench) -> Finding:
    """It does not depend on ids, place or heading, and the simulation never overrules statics."""
    match rng.randrange(4):
        case 0:
            pieces = list(samples.ridge(rng.uniform(5, 50), rng.choice([0, rng.uniform(0, 0.3)])).pieces)
        case 1:
            pieces = list(samples.lean(rng.choice([26.57, 65.2]) + rng.uniform(-1, 1)).pieces)  # its two limits
        case 2:
            dumped = bench.run(bench.scene(tuple(scenes.heap(rng, rng.randint(3, 6)))), 1)
            pieces = [dumped.bodies[piece.id].posed for piece in dumped.scene.pieces]  # a moving scene never stands
        case _:
            pieces = list(random_blocks(rng, rng.randint(3, 10), 7.5))
    scene, ids = bench.scene(tuple(pieces)), rng.sample(range(1000), len(pieces))
    renamed = [msgspec.structs.replace(piece, id=f"p{id}") for piece, id in zip(pieces, ids, strict=True)]
    moved = bench.scene(
        tuple(carried(rng.sample(renamed, len(pieces)), (rng.uniform(-900, 900), 77, 0), rng.uniform(0, 360)))
    )
    by_statics, checked = {static_verdict(scene), static_verdict(moved)}, {bench.stands(scene), bench.stands(moved)}
    contradictions = len(checked | (by_statics - {None})) - 1 + len(by_statics) - 1
    return Finding("contradictions", contradictions, 0.5, scene)
