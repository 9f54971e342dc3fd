"""Round things roll as their inertia says, and come to rest; and a piece's own material counts."""

import math
import random

import numpy as np
from msgspec.structs import replace

from turmbau.base.tolerances import ROLLING_RESISTANCE
from turmbau.physics.ticks import GRAVITY_MM_S2
from turmbau.scene import specimens
from turmbau.scene.actions import Place
from turmbau.scene.builders import ball, block, cylinder
from turmbau.scene.model import Table
from turmbau.scene.pieces import Piece, carried
from turmbau.scene.rotations import LYING_ACROSS, ZERO, Y, turn
from turmbau.studies.laws import scenes
from turmbau.studies.laws.bench import Bench, Finding, worst
from turmbau.studies.laws.scenes import BY, SLAB_MM, along, push

_ROLLING_S, _WOBBLE_REST_S = 0.5, 10.0


def _roller(rng: random.Random) -> tuple[Piece, float]:
    """A ball or a cylinder, ready to roll along x; and the share of its pull that does not go into turning it."""
    radius_mm = rng.uniform(6, 50)
    mass_g, at = scenes.random_mass_g(rng, (2 * radius_mm, radius_mm, 2 * radius_mm)), (0, 0, radius_mm)
    if rng.random() < 0.5:
        return ball("roller", radius_mm, mass_g, at, scenes.random_rotation(rng)), 5 / 7
    return cylinder("roller", radius_mm, rng.uniform(1, 5) * radius_mm, mass_g, at, LYING_ACROSS), 2 / 3


def roll(rng: random.Random, bench: Bench) -> Finding:
    """Down a slope, a ball gains 5/7 g sin θ and a cylinder 2/3 g sin θ, without a hop or a gain of energy."""
    (piece, share), tilt_deg, downhill_deg = _roller(rng), rng.uniform(6, 30), rng.choice([0, rng.uniform(0, 360)])
    table = Table(tilt_deg=tilt_deg, downhill_deg=downhill_deg)
    scene = bench.scene(carried([piece], ZERO, downhill_deg), table=table)
    heights, energies = [], []
    for world in bench.watch(scene, _ROLLING_S):
        body = world.bodies["roller"]
        heights.append(body.motion.position_mm[2])
        energies.append(body.energy(body.motion, table.down))
    way_mm = share * GRAVITY_MM_S2 * math.sin(math.radians(tilt_deg)) * world.time_s**2 / 2
    error = math.dist(body.motion.position_mm[:2], along(downhill_deg, way_mm)[:2]) / way_mm
    released = piece.mass_g * GRAVITY_MM_S2 * way_mm * math.sin(math.radians(tilt_deg))
    return worst(
        scene,
        ("error of the way that it rolls, in per cent", 100 * error, 3.0),
        ("hop, in mm", float(np.ptp(heights)), 0.1),
        ("gain of energy, in per cent", 100 * (max(energies) - energies[0]) / released, 0.5),
    )


def straight(rng: random.Random, bench: Bench) -> Finding:
    """On a level table or slab, it rolls straight on in every heading, and only rolling resistance slows it."""
    (piece, share), heading_deg, speed = _roller(rng), rng.uniform(0, 360), rng.uniform(50, 600)
    slabs = rng.choice([[], [block("slab", (1000, 1000, SLAB_MM), 9000, (0, 0, SLAB_MM / 2))]])
    radius_mm = piece.position_mm[2]
    at, spin = (0, 0, radius_mm + SLAB_MM * len(slabs)), (0, speed / radius_mm, 0)
    rolling = carried([piece.moved(at, velocity_mm_s=(speed, 0, 0), spin_rad_s=spin)], ZERO, heading_deg)
    world = bench.run(scene := bench.scene((*slabs, *rolling)), _ROLLING_S)
    way_mm = speed * world.time_s - share * ROLLING_RESISTANCE * GRAVITY_MM_S2 * world.time_s**2 / 2
    error = math.dist(world.position_of("roller")[:2], along(heading_deg, way_mm)[:2]) / way_mm
    return Finding("error of where it is, in per cent of its way", 100 * error, 1.0, scene)


def wobble(rng: random.Random, bench: Bench) -> Finding:
    """A coin or a pillar that is set rolling around its rim ends at rest on its flat."""
    radius_mm, coin = rng.uniform(8, 20), rng.random() < 0.5
    height_mm = radius_mm * (rng.uniform(0.15, 0.3) if coin else rng.uniform(2, 5))
    lean_deg = (
        rng.uniform(5, 30) if coin else rng.uniform(0.1, 0.4) * math.degrees(math.atan(2 * radius_mm / height_mm))
    )
    mass_g = scenes.random_mass_g(rng, (2 * radius_mm, radius_mm, height_mm))
    leaning = specimens.on_table(cylinder("wobbler", radius_mm, height_mm, mass_g, ZERO, turn(Y, lean_deg)))
    spun = leaning.moved(leaning.position_mm, spin_rad_s=(rng.uniform(-2, 2), 0, rng.uniform(-15, 15)))
    world = bench.run(scene := bench.scene(scenes.anywhere(rng, [spun])), _WOBBLE_REST_S)
    return worst(
        scene,
        ("seconds until rest", world.time_s if world.at_rest else math.inf, _WOBBLE_REST_S),
        ("height above its flat pose, in mm", abs(world.position_of("wobbler")[2] - height_mm / 2), 0.1),
    )


def own_bounce(rng: random.Random, bench: Bench) -> Finding:
    """A ball keeps its own share of speed on the table, and on a slab the geometric mean of both."""
    own, other, drop_mm, radius_mm = rng.uniform(0.3, 0.95), rng.uniform(0.3, 0.95), rng.uniform(50, 400), 8.0
    slabs = rng.choice([[], [block("slab", (300, 300, SLAB_MM), 1000, (0, 0, SLAB_MM / 2), bounce=other)]])
    rest_z = radius_mm + SLAB_MM * len(slabs)
    marble = ball("marble", radius_mm, 5, (0, 0, rest_z + drop_mm), bounce=own)
    scene, landing_s = bench.scene(slabs, Place(by=BY, piece=marble)), math.sqrt(2 * drop_mm / GRAVITY_MM_S2)
    top = max(world.position_of("marble")[2] for world in bench.watch(scene, 2 * landing_s) if world.time_s > landing_s)
    error = abs(math.sqrt(max(top - rest_z, 0) / drop_mm) - (math.sqrt(own * other) if slabs else own))
    return Finding("error of the share of speed kept", error, 0.05, scene)


def own_friction(rng: random.Random, bench: Bench) -> Finding:
    """A tile slides with the geometric mean of its own friction and the slab's."""
    (slab, *_), tile = scenes.tile_on_slabs(rng)
    own, other, mm, heading_deg = (
        rng.uniform(0.1, 0.8),
        rng.uniform(0.1, 0.8),
        rng.uniform(30, 150),
        rng.uniform(0, 360),
    )
    tile = replace(tile, friction=own, position_mm=(0, 0, SLAB_MM + tile.size_mm[2] / 2))
    velocity = along(heading_deg, math.sqrt(2 * math.sqrt(own * other) * GRAVITY_MM_S2 * mm))
    scene = bench.scene((replace(slab, friction=other), tile), push(tile, velocity), table=Table(friction=2))
    error = math.dist(bench.run(scene, 2).position_of(tile.id)[:2], along(heading_deg, mm)[:2]) / mm
    return Finding("error of the way that it slides, in per cent", 100 * error, 5.0, scene)


LAWS = (roll, straight, wobble, own_bounce, own_friction)
