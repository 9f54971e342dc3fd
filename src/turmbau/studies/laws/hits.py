"""Pieces that meet: squarely, wherever in a step that is, and without entering each other."""

import math
import random

import numpy as np

from turmbau.base.tolerances import BOUNCE_MM_S, OVERLAP_MM
from turmbau.geometry.separation import separate
from turmbau.physics.bodies import boxes_of
from turmbau.physics.ticks import GRAVITY_MM_S2, TICK_S
from turmbau.physics.world import World
from turmbau.scene.actions import Place, Push, Throw
from turmbau.scene.pieces import FACE_UP, block, carried
from turmbau.scene.rotations import ZERO, vector
from turmbau.studies.laws import scenes
from turmbau.studies.laws.bench import Bench, Finding, worst
from turmbau.studies.laws.scenes import SLAB_MM, along

_AFTER_HIT_S = 0.2
_BRAKED_S = 0.01  # soon after, before friction has evened out a hop
_LEAST_WITH_FRICTION_MM_S = 600.0  # a slower cube might not bounce after its slide
_STEP_S = TICK_S / 2  # in the step of the hit, friction may be off by what it does in this time


def _turn_deg(world: World, id: str) -> float:
    body = world.bodies[id]
    return math.degrees(2 * math.acos(min(abs(float(np.dot(body.motion.rotation, body.piece.rotation))), 1)))


def square_hit(rng: random.Random, bench: Bench) -> Finding:
    """Two cubes that meet face on face part as momentum, bounce and friction say, and do not turn."""
    edge, heading_deg = rng.choice([16, rng.uniform(10, 50)]), rng.choice([0, rng.uniform(0, 360)])
    # With round numbers they meet just as a step ends.
    speed = rng.choice([120 * rng.randint(2, 16), rng.uniform(1.1 * BOUNCE_MM_S, 2000)])
    gap_mm, ratio = rng.choice([rng.randint(0, 20), rng.uniform(0, 20)]), rng.choice([1, rng.uniform(0.2, 5)])
    size = (edge, edge, edge)
    mass_g = scenes.random_mass_g(rng, size)
    cubes = [block("a", size, mass_g, (0, 0, edge / 2)), block("b", size, ratio * mass_g, (edge + gap_mm, 0, edge / 2))]
    push = Push(by="Tester", target="a", velocity_mm_s=along(heading_deg, speed))
    friction = rng.choice([0, rng.uniform(0.1, 0.5)]) if speed > _LEAST_WITH_FRICTION_MM_S else 0
    scene = bench.scene(
        tuple(carried(cubes, ZERO, heading_deg)), (push,), friction=friction, bounce=rng.uniform(0.1, 0.7)
    )
    braking, passed_on = friction * GRAVITY_MM_S2, (1 + scene.bounce) / (1 + ratio)
    hit_mm_s = math.sqrt(speed**2 - 2 * braking * gap_mm)
    hit_s = 2 * gap_mm / (speed + hit_mm_s)
    world = bench.run(scene, hit_s + (_BRAKED_S if friction else _AFTER_HIT_S))
    error, lost_mm_s = 0.0, braking * (world.time_s - hit_s)
    for id, share in (("a", 1 - ratio * passed_on), ("b", passed_on)):
        left_mm_s = math.copysign(max(abs(share) * hit_mm_s - lost_mm_s, 0), share)
        error = max(error, math.dist(world.bodies[id].motion.velocity_mm_s, along(heading_deg, left_mm_s)) / speed)
    most_percent = 2 + 100 * braking * _STEP_S / speed if friction else 1.0
    return worst(
        scene,
        ("error of a speed, in per cent of the first", 100 * error, most_percent),
        ("turn, in degrees", max(_turn_deg(world, "a"), _turn_deg(world, "b")), 1.0),
    )


def level_drop(rng: random.Random, bench: Bench) -> Finding:
    """A level cube that is dropped squarely on others stays on its spot."""
    edge, count = rng.choice([16, rng.uniform(10, 50)]), rng.choice([1, rng.randint(1, 8)])
    size, drop_mm = (edge, edge, edge), rng.choice([rng.randint(1, 60), rng.uniform(0, 100)])
    mass_g = scenes.random_mass_g(rng, size)
    heights = [edge * (level + 0.5) + drop_mm * (level == count) for level in range(count + 1)]
    cubes = [block(f"cube{n}", size, mass_g, (0, 0, z), FACE_UP[rng.randint(1, 6)]) for n, z in enumerate(heights)]
    *under, dropped = placed = scenes.anywhere(rng, cubes)
    scene = bench.scene(tuple(under), (Place(by="Tester", piece=dropped),))
    world = bench.run(scene, 1)
    aside_mm = max(math.dist(world.position_of(cube.id)[:2], cube.position_mm[:2]) for cube in placed)
    return worst(scene, ("drift aside, in mm", aside_mm, 0.1), ("turn, in degrees", _turn_deg(world, dropped.id), 0.5))


def _deepest_mm(world: World) -> float:
    boxes = boxes_of(list(world.bodies.values()))
    first, second = boxes.near_pairs(0)
    return -float(np.append(separate(boxes[first], boxes[second]).widest, boxes.bottoms).min())


def solid(rng: random.Random, bench: Bench) -> Finding:
    """A block that lands spinning, on the table or a slab, never digs in deeper than a scene file allows."""
    slabs = rng.choice([[], [block("slab", (1000, 1000, SLAB_MM), 9000, (0, 0, SLAB_MM / 2))]])
    size = vector(rng.uniform(10, longest) for longest in (25, 50, 120))
    at = (0, 0, SLAB_MM + math.hypot(*size) / 2 + rng.uniform(0, 50))
    piece = block("block", size, scenes.random_mass_g(rng, size), at, scenes.random_rotation(rng))
    velocity = vector((rng.uniform(-500, 500), rng.uniform(-500, 500), rng.uniform(-2000, 0)))
    spin = vector(rng.uniform(-60, 60) for _ in range(3))
    scene = bench.scene(tuple(slabs), (Throw(by="Tester", piece=piece, velocity_mm_s=velocity, spin_rad_s=spin),))
    return Finding("deepest overlap, in mm", max(map(_deepest_mm, bench.watch(scene, 0.6))), OVERLAP_MM, scene)
