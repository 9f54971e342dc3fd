"""Energy comes from nowhere but the players."""

import math
import random

import numpy as np

from turmbau.base.tolerances import STANDS_MM
from turmbau.geometry.boxes import Boxes
from turmbau.physics.table_motion import SLAP_HZ
from turmbau.physics.ticks import GRAVITY_MM_S2
from turmbau.physics.world import World
from turmbau.scene import samples
from turmbau.scene.actions import Push, Slap
from turmbau.scene.rotations import heading, vector
from turmbau.studies.laws import scenes
from turmbau.studies.laws.bench import Bench, Finding, worst

_WATCH_S = 1.0
_WIDEST_GAP_MM = 0.3


def _total_energy(world: World) -> float:
    return sum(body.energy(body.motion, (0, 0, -1)) for body in world.bodies.values())


def energy(rng: random.Random, bench: Bench) -> Finding:
    """In a collapse, it never grows by over 1% of what there was at first."""
    match rng.randrange(3):
        case 0:
            pieces = scenes.heap(rng, rng.randint(3, 16))
        case 1:
            pieces = list(samples.dice_at(samples.random_walk(rng, rng.randint(3, 36), 2.5), sizes=bench.sizes).pieces)
        case _:
            pieces = scenes.sturdy_structure(rng)
    velocity = vector(rng.uniform(100, 2000) * np.array(heading(rng.uniform(0, 360))))
    push = Push(by="Tester", target=rng.choice(pieces).id, velocity_mm_s=velocity)
    scene = bench.scene(scenes.anywhere(rng, pieces), (push,), friction=rng.uniform(0.2, 0.8))
    totals = np.array([_total_energy(world) for world in bench.watch(scene, _WATCH_S)])
    growth = (totals - np.minimum.accumulate(totals)).max() / totals[0]
    return Finding("growth of energy, in per cent", 100 * float(growth), 1.0, scene)


def jolt(rng: random.Random, bench: Bench) -> Finding:
    """A slap throws nothing higher than a bounce off the table at its top speed would."""
    slap = Slap(by="Tester", amplitude_mm=rng.uniform(1, 4), heading_deg=rng.uniform(0, 360))
    pieces = (
        samples.column(rng.randint(1, 36), sizes=bench.sizes).pieces
        if rng.random() < 0.4
        else scenes.sturdy_structure(rng)
    )
    scene = bench.scene(scenes.anywhere(rng, pieces), (slap,))
    hop_mm = ((1 + scene.bounce) * 2 * math.pi * SLAP_HZ * slap.amplitude_mm) ** 2 / (2 * GRAVITY_MM_S2)
    rise_mm = max(
        world.position_of(piece.id)[2] + world.table_offset_mm[2] - piece.position_mm[2]
        for world in bench.watch(scene, 0.05)
        for piece in scene.pieces
    )
    return Finding("highest hop, in mm", rise_mm, hop_mm, scene)


def settling(rng: random.Random, bench: Bench) -> Finding:
    """With gaps or overlaps of up to 0.3 mm between its layers, a structure goes quietly to where it belongs."""
    built = scenes.anywhere(rng, scenes.sturdy_structure(rng))
    bottoms = Boxes.of(built).bottoms.round(3).tolist()
    widest = rng.choice([-1, 1, 1]) * rng.uniform(0.02, _WIDEST_GAP_MM)
    evenly, lift_mm, lifts = rng.random() < 0.5, 0.0, {}
    for bottom in sorted(set(bottoms)):
        lifts[bottom] = lift_mm = lift_mm + (widest if evenly else rng.uniform(-1, 1) * widest)
    scene = bench.scene(
        tuple(
            piece.moved((*piece.position_mm[:2], piece.position_mm[2] + lifts[bottom]))
            for piece, bottom in zip(built, bottoms, strict=True)
        )
    )
    ceilings = {a.id: max(a.position_mm[2], b.position_mm[2]) for a, b in zip(built, scene.pieces, strict=True)}
    rise_mm = 0.0
    for world in bench.watch(scene, 2):
        rise_mm = max(rise_mm, *(world.position_of(id)[2] - ceiling for id, ceiling in ceilings.items()))
    aside_mm = max(math.dist(world.position_of(piece.id)[:2], piece.position_mm[:2]) for piece in built)
    return worst(
        scene,
        ("rise above its start and its place, in mm", rise_mm, _WIDEST_GAP_MM),
        ("drift aside, in mm", aside_mm, STANDS_MM),
        ("seconds until rest", world.time_s if world.at_rest else math.inf, 2.0),
    )
