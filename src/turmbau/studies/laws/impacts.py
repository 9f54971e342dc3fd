"""Bounce, flight and friction."""

import math
import random
from itertools import product

import msgspec
import numpy as np

from turmbau.physics.ticks import GRAVITY_MM_S2
from turmbau.scene import samples
from turmbau.scene.actions import Place, Push, Throw
from turmbau.scene.model import Table
from turmbau.scene.pieces import Piece, block, carried
from turmbau.scene.rotations import ZERO, vector
from turmbau.studies.laws import scenes
from turmbau.studies.laws.bench import Bench, Finding, worst
from turmbau.studies.laws.scenes import SLAB_MM, along

_FRICTION_SHARE = 0.05


def bounce(rng: random.Random, bench: Bench) -> Finding:
    """A cube that drops flat on the table, or on a column, keeps the stated share of its speed."""
    below = samples.column(rng.choice([0, 0, rng.randint(1, 21)]), sizes=bench.sizes).pieces
    edge = bench.sizes.die_edge_mm if below else rng.uniform(10, 50)
    mass_g = bench.sizes.die_mass_g if below else scenes.random_mass_g(rng, (edge, edge, edge))
    rest_z, drop_mm = edge * (len(below) + 0.5), rng.uniform(20, 500)
    *under, cube = scenes.anywhere(rng, [*below, block("cube", (edge, edge, edge), mass_g, (0, 0, rest_z + drop_mm))])
    scene = bench.scene(tuple(under), (Place(by="Tester", piece=cube),))
    landing_s = math.sqrt(2 * drop_mm / GRAVITY_MM_S2)
    heights = [
        world.position_of("cube")[2] for world in bench.watch(scene, 1.5 * landing_s) if world.time_s > landing_s
    ]
    kept = math.sqrt(max(max(heights) - rest_z, 0) / drop_mm)
    return Finding("error of the share of speed kept", abs(kept - scene.bounce), 0.05, scene)


def tumble(rng: random.Random, bench: Bench) -> Finding:
    """In half a second of flight, a block keeps its angular momentum."""
    size = vector(rng.uniform(8, longest) for longest in (25, 50, 120))
    piece = block("block", size, scenes.random_mass_g(rng, size), (0, 0, 200), scenes.random_rotation(rng))
    spin = vector(rng.uniform(-25, 25) for _ in range(3))
    scene = bench.scene((), (Throw(by="Tester", piece=piece, velocity_mm_s=(0, 0, 2500), spin_rad_s=spin),))
    flight = (world.bodies["block"] for world in bench.watch(scene, 0.5))
    momenta = np.array([body.angular_momentum(body.motion) for body in flight])
    lengths = np.linalg.norm(momenta, axis=1)
    cosines = momenta @ momenta[0] / (lengths * lengths[0])
    return worst(
        scene,
        ("turn of the angular momentum, in degrees", math.degrees(math.acos(min(cosines.min(), 1))), 5.0),
        ("change of its size, in per cent", 100 * float(np.abs(lengths / lengths[0] - 1).max()), 15.0),
    )


def _slide(bench: Bench, floor: list[Piece], slider: Piece, heading_deg: float, mm: float, friction: float) -> Finding:
    """Push the slider so that it should go this far, over pieces that a rough table keeps in place."""
    speed = math.sqrt(2 * friction * GRAVITY_MM_S2 * mm)
    push = Push(by="Tester", target=slider.id, velocity_mm_s=along(heading_deg, speed))
    scene = bench.scene((*floor, slider), (push,), friction=friction, table=Table(friction=1.0))
    travel = np.subtract(bench.run(scene, 2).position_of(slider.id), slider.position_mm)
    error = math.dist(travel, along(heading_deg, mm)) / mm
    return Finding("error of the way that it slides, in per cent", 100 * error, 100 * _FRICTION_SHARE, scene)


def seams(rng: random.Random, bench: Bench) -> Finding:
    """A die slides over a row of flush blocks as it does over one."""
    layers, length, heading_deg = rng.choice([1, 1, 2, 4]), rng.uniform(20, 50), rng.choice([0, rng.uniform(0, 360)])
    count, size, gap_mm = rng.randint(2, 36 // layers), (length, 50, rng.uniform(10, 25)), rng.choice([0, 0, 0.2])
    row = [
        block(f"b{n}-{layer}", size, math.prod(size) / 1400, (n * (length + gap_mm), 0, size[2] * (layer + 0.5)))
        for n, layer in product(range(count), range(layers))
    ]
    edge = bench.sizes.die_edge_mm
    slider = block("slider", (edge, edge, edge), bench.sizes.die_mass_g, (0, 0, layers * size[2] + edge / 2))
    *row, slider = carried([*row, slider], ZERO, heading_deg)
    return _slide(bench, row, slider, heading_deg, rng.uniform(0.7, 1) * min((count - 1) * length, 200), 0.5)


def glide(rng: random.Random, bench: Bench) -> Finding:
    """A tile that is pushed across a slab goes v² / 2μg, at every heading."""
    return _slide(bench, *scenes.tile_on_slabs(rng), rng.uniform(0, 360), rng.uniform(30, 150), rng.uniform(0.2, 0.8))


def grip(rng: random.Random, bench: Bench) -> Finding:
    """On a tilted slab, tiles stay just below the angle of friction, and just above it speed straight downhill."""
    (slab, *_), tile = scenes.tile_on_slabs(rng)
    count, (_, _, thick_mm) = rng.choice([1, rng.randint(2, 12)]), tile.size_mm
    stack = [
        msgspec.structs.replace(tile, id=f"tile{n}", position_mm=(0, 0, SLAB_MM + thick_mm * (n + 0.5)))
        for n in range(count)
    ]
    pieces, downhill_deg, seconds = (slab, *stack), rng.choice([45, rng.uniform(0, 360)]), 0.3
    friction = rng.uniform(0.2, 0.8) * min(1, 1.5 / count)  # low enough that the stack slides before it tips
    slope = friction * (1 + rng.choice([-_FRICTION_SHARE, _FRICTION_SHARE, rng.uniform(0.1, 0.4)]))
    tilt = math.atan(slope)
    scene = bench.scene(
        pieces, friction=friction, table=Table(tilt_deg=math.degrees(tilt), downhill_deg=downhill_deg, friction=2)
    )
    world = bench.run(scene, seconds)
    mm_per_friction = GRAVITY_MM_S2 * math.cos(tilt) * seconds**2 / 2
    expected = along(downhill_deg, max(slope - friction, 0) * mm_per_friction)
    error = math.dist(world.position_of(stack[-1].id)[:2], expected[:2]) / (friction * mm_per_friction)
    return Finding("error of the friction, in per cent", 100 * error, 100 * _FRICTION_SHARE / 2, scene)
