"""Coulomb's friction: from the first instant, under any load, and always against the slip."""

import math
import random

import numpy as np

from turmbau.physics.ticks import GRAVITY_MM_S2, TICK_S
from turmbau.scene import samples
from turmbau.scene.actions import Push, Throw
from turmbau.scene.model import Table
from turmbau.scene.pieces import block, carried
from turmbau.scene.rotations import ZERO, Z, turn, vector
from turmbau.studies.laws import scenes
from turmbau.studies.laws.bench import Bench, Finding
from turmbau.studies.laws.scenes import SLAB_MM, along

_FULL_LAYER = (-1, 0, 1)
_EXACT_STEP_S = 1e-4


def flick(rng: random.Random, bench: Bench) -> Finding:
    """A Jenga block that is flicked along its length is braked from above and below, by all that it bears."""
    below, above, heading_deg = rng.choice([0, 2]), rng.randint(1, 14), rng.choice([0, rng.uniform(0, 360)])
    tower = samples.jenga([_FULL_LAYER] * below + [(0,)] + [_FULL_LAYER] * above, rng.choice([0, 0.2]))
    pieces = tuple(carried(tower.pieces, ZERO, heading_deg))
    flicked, borne, mm = pieces[3 * below], 3 * above, rng.uniform(1, 8)
    friction = rng.uniform(0.2, min(0.6, 4 / above))  # with more, the load would rock, and press harder
    # It drags its load up to this share of its first speed, and then they slide on together.
    shared = 1 / (2 * borne + 2)
    speed = math.sqrt(2 * friction * GRAVITY_MM_S2 * mm / ((1 - shared**2) / (2 * borne + 1) + shared**2))
    scene = bench.scene(
        pieces, (Push(by="Tester", target=flicked.id, velocity_mm_s=along(heading_deg, speed)),), friction=friction
    )
    travel = np.subtract(bench.run(scene, 0.1).position_of(flicked.id), flicked.position_mm)
    error = math.dist(travel, along(heading_deg, mm)) / mm
    return Finding("error of the way that it slides, in per cent", 100 * error, 5.0, scene)


def swerve(rng: random.Random, bench: Bench) -> Finding:
    """A tile that is pushed across a tilted slab curves downhill, although it would not slide by itself."""
    slabs, tile = scenes.tile_on_slabs(rng)
    friction, downhill_deg = rng.uniform(0.2, 0.6), rng.uniform(0, 360)
    tilt = math.atan(friction * rng.uniform(0.2, 0.6))
    braking, pull = friction * GRAVITY_MM_S2 * math.cos(tilt), along(downhill_deg, GRAVITY_MM_S2 * math.sin(tilt))
    start = along(downhill_deg + rng.choice([-90, 90]), math.sqrt(2 * braking * rng.uniform(30, 100)))
    table = Table(tilt_deg=math.degrees(tilt), downhill_deg=downhill_deg, friction=2)
    scene = bench.scene(
        (*slabs, tile), (Push(by="Tester", target=tile.id, velocity_mm_s=start),), friction=friction, table=table
    )
    velocity, exact = complex(*start[:2]), 0j
    while abs(velocity) > 2 * braking * _EXACT_STEP_S:
        gain = (complex(*pull[:2]) - braking * velocity / abs(velocity)) * _EXACT_STEP_S
        velocity, exact = velocity + gain, exact + (velocity + gain / 2) * _EXACT_STEP_S
    error = abs(complex(*bench.run(scene, 2).position_of(tile.id)[:2]) - exact) / abs(exact)
    return Finding("error of where it ends, in per cent of its way", 100 * error, 5.0, scene)


def convoy(rng: random.Random, bench: Bench) -> Finding:
    """A low stack that slides as one stays one, although each of its joints needs all of its friction."""
    count, size = rng.randint(2, 8), vector((rng.uniform(30, 50), rng.uniform(30, 50), rng.uniform(3, 6)))
    friction, mm = rng.uniform(0.2, 0.5), rng.uniform(30, 150)
    slabs, heading_deg = rng.choice([[], scenes.tile_on_slabs(rng)[0]]), rng.uniform(0, 360)
    mass_g, rotation = scenes.random_mass_g(rng, size), turn(Z, rng.uniform(0, 90))
    heights = (len(slabs) * SLAB_MM + size[2] * (level + 0.5) for level in range(count))
    stack = [block(f"tile{level}", size, mass_g, (0, 0, z), rotation) for level, z in enumerate(heights)]
    velocity = along(heading_deg, math.sqrt(2 * friction * GRAVITY_MM_S2 * mm))
    pushes = tuple(Push(by="Tester", target=tile.id, velocity_mm_s=velocity) for tile in stack)
    scene = bench.scene((*slabs, *stack), pushes, friction=friction)
    world = bench.run(scene, 1)
    error = max(math.dist(world.position_of(tile.id)[:2], along(heading_deg, mm)[:2]) for tile in stack) / mm
    return Finding("error of the way that a tile slides, in per cent", 100 * error, 5.0, scene)


def skid(rng: random.Random, bench: Bench) -> Finding:
    """The table never pushes a tumbling block aside by more than the friction times what it pushes it up."""
    size, friction = vector(rng.uniform(16, 100) for _ in range(3)), rng.uniform(0.1, 0.5)
    at = (0, 0, math.hypot(*size) / 2 + rng.uniform(0, 100))
    piece = block("block", size, scenes.random_mass_g(rng, size), at, scenes.random_rotation(rng))
    velocity, spin = along(rng.uniform(0, 360), rng.uniform(0, 1500)), vector(rng.uniform(-15, 15) for _ in range(3))
    scene = bench.scene(
        (), (Throw(by="Tester", piece=piece, velocity_mm_s=velocity, spin_rad_s=spin),), friction=friction
    )
    changes = np.diff([world.bodies["block"].motion.velocity_mm_s for world in bench.watch(scene, 1)], axis=0)
    aside, up = np.hypot(changes[:, 0], changes[:, 1]), changes[:, 2] + GRAVITY_MM_S2 * TICK_S
    pressed = up > GRAVITY_MM_S2 * TICK_S / 2
    excess = (aside[pressed] / up[pressed]).max() / friction - 1
    return Finding("excess of friction, in per cent", 100 * max(float(excess), 0), 5.0, scene)
