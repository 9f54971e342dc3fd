"""Flight, impacts, and Coulomb's friction: from the first instant, under any load, and always against the slip."""

import math
import random
from itertools import product

import msgspec
import numpy as np

from turmbau.base.tolerances import BOUNCE_MM_S, OVERLAP_MM
from turmbau.geometry.separation import separate
from turmbau.physics.bodies import posed_solids
from turmbau.physics.ticks import GRAVITY_MM_S2, TICK_S
from turmbau.physics.world import World
from turmbau.scene import samples
from turmbau.scene.actions import Place, Throw
from turmbau.scene.builders import block
from turmbau.scene.model import Scene, Table
from turmbau.scene.pieces import FACE_UP, Piece, carried
from turmbau.scene.rotations import ZERO, Vector, Z, degrees_between, turn, vector
from turmbau.studies.laws import scenes
from turmbau.studies.laws.bench import Bench, Finding, aside_mm, worst
from turmbau.studies.laws.scenes import BY, SLAB_MM, along, push

_FRICTION_SHARE = 0.05
_FULL_LAYER = (-1, 0, 1)
_EXACT_STEP_S = 1e-4
_AFTER_HIT_S = 0.2
_BRAKED_S = 0.01  # soon after, before friction has evened out a hop
_LEAST_WITH_FRICTION_MM_S = 600.0  # a slower cube might not bounce after its slide
_STEP_S = TICK_S / 2  # in the step of the hit, friction may be off by what it does in this time


def bounce(rng: random.Random, bench: Bench) -> Finding:
    """A cube that drops flat on the table, or on a column, keeps the stated share of its speed."""
    below = samples.column(rng.choice([0, 0, rng.randint(1, 21)]), sizes=bench.sizes).pieces
    edge = bench.sizes.die_edge_mm if below else rng.uniform(10, 50)
    mass_g = bench.sizes.die_mass_g if below else scenes.random_mass_g(rng, (edge, edge, edge))
    rest_z, drop_mm = edge * (len(below) + 0.5), rng.uniform(20, 500)
    *under, cube = scenes.anywhere(rng, [*below, block("cube", (edge, edge, edge), mass_g, (0, 0, rest_z + drop_mm))])
    scene = bench.scene(under, Place(by=BY, piece=cube))
    landing_s = math.sqrt(2 * drop_mm / GRAVITY_MM_S2)
    top = max(world.position_of("cube")[2] for world in bench.watch(scene, 1.5 * landing_s) if world.time_s > landing_s)
    kept = math.sqrt(max(top - rest_z, 0) / drop_mm)
    return Finding("error of the share of speed kept", abs(kept - scene.bounce), 0.05, scene)


def _spun(rng: random.Random, piece: Piece, velocity_mm_s: Vector, most_rad_s: float) -> Throw:
    spin = vector(rng.uniform(-most_rad_s, most_rad_s) for _ in range(3))
    return Throw(by=BY, piece=piece, velocity_mm_s=velocity_mm_s, spin_rad_s=spin)


def tumble(rng: random.Random, bench: Bench) -> Finding:
    """In half a second of flight, a block keeps its angular momentum."""
    piece = scenes.random_block(rng, bench, vector(rng.uniform(8, longest) for longest in (25, 50, 120)), 200)
    scene = bench.scene((), _spun(rng, piece, (0, 0, 2500), 25))
    flight = (world.bodies["block"] for world in bench.watch(scene, 0.5))
    momenta = np.array([body.angular_momentum(body.motion) for body in flight])
    lengths = np.linalg.norm(momenta, axis=1)
    cosines = momenta @ momenta[0] / (lengths * lengths[0])
    return worst(
        scene,
        ("turn of the angular momentum, in degrees", math.degrees(math.acos(min(cosines.min(), 1))), 5.0),
        ("change of its size, in per cent", 100 * float(np.abs(lengths / lengths[0] - 1).max()), 15.0),
    )


def _slid(bench: Bench, scene: Scene, slider: Piece, way_mm: Vector, seconds: float) -> Finding:
    travel = np.subtract(bench.run(scene, seconds).position_of(slider.id), slider.position_mm)
    error = math.dist(travel, way_mm) / math.hypot(*way_mm)
    return Finding("error of the way that it slides, in per cent", 100 * error, 100 * _FRICTION_SHARE, scene)


def _slide(bench: Bench, floor: list[Piece], slider: Piece, heading_deg: float, mm: float, friction: float) -> Finding:
    """Push the slider so that it should go this far, over pieces that a rough table keeps in place."""
    velocity = along(heading_deg, math.sqrt(2 * friction * GRAVITY_MM_S2 * mm))
    scene = bench.scene((*floor, slider), push(slider, velocity), friction=friction, table=Table(friction=1.0))
    return _slid(bench, scene, slider, along(heading_deg, mm), 2)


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


def grip(rng: random.Random, bench: Bench) -> Finding:
    """On a tilted slab, tiles stay just below the angle of friction, and just above it speed straight downhill."""
    (slab, *_), tile = scenes.tile_on_slabs(rng)
    count, (_, _, thick_mm) = rng.choice([1, rng.randint(2, 12)]), tile.size_mm
    places = ((0, 0, SLAB_MM + thick_mm * (level + 0.5)) for level in range(count))
    stack = [msgspec.structs.replace(tile, id=f"tile{level}", position_mm=at) for level, at in enumerate(places)]
    downhill_deg, seconds = rng.choice([45, rng.uniform(0, 360)]), 0.3
    friction = rng.uniform(0.2, 0.8) * min(1, 1.5 / count)  # low enough that the stack slides before it tips
    slope = friction * (1 + rng.choice([-_FRICTION_SHARE, _FRICTION_SHARE, rng.uniform(0.1, 0.4)]))
    tilt = math.atan(slope)
    table = Table(tilt_deg=math.degrees(tilt), downhill_deg=downhill_deg, friction=2)
    world = bench.run(scene := bench.scene((slab, *stack), friction=friction, table=table), seconds)
    mm_per_friction = GRAVITY_MM_S2 * math.cos(tilt) * seconds**2 / 2
    expected = along(downhill_deg, max(slope - friction, 0) * mm_per_friction)
    error = math.dist(world.position_of(stack[-1].id)[:2], expected[:2]) / (friction * mm_per_friction)
    return Finding("error of the friction, in per cent", 100 * error, 100 * _FRICTION_SHARE / 2, scene)


def glide(rng: random.Random, bench: Bench) -> Finding:
    """A tile that is pushed across a slab goes v² / 2μg, at every heading."""
    return _slide(bench, *scenes.tile_on_slabs(rng), rng.uniform(0, 360), rng.uniform(30, 150), rng.uniform(0.2, 0.8))


def flick(rng: random.Random, bench: Bench) -> Finding:
    """A Jenga block that is flicked along its length is braked from above and below, by all that it bears."""
    below, above, heading_deg = rng.choice([0, 2]), rng.randint(1, 14), rng.choice([0, rng.uniform(0, 360)])
    tower = samples.jenga([_FULL_LAYER] * below + [(0,)] + [_FULL_LAYER] * above, rng.choice([0, 0.2]))
    pieces = carried(tower.pieces, ZERO, heading_deg)
    flicked, borne, mm = pieces[3 * below], 3 * above, rng.uniform(1, 8)
    friction = rng.uniform(0.2, min(0.6, 4 / above))  # with more, the load would rock, and press harder
    # It drags its load up to this share of its first speed, and then they slide on together.
    shared = 1 / (2 * borne + 2)
    speed = math.sqrt(2 * friction * GRAVITY_MM_S2 * mm / ((1 - shared**2) / (2 * borne + 1) + shared**2))
    scene = bench.scene(pieces, push(flicked, along(heading_deg, speed)), friction=friction)
    return _slid(bench, scene, flicked, along(heading_deg, mm), 0.1)


def swerve(rng: random.Random, bench: Bench) -> Finding:
    """A tile that is pushed across a tilted slab curves downhill, although it would not slide by itself."""
    slabs, tile = scenes.tile_on_slabs(rng)
    friction, downhill_deg = rng.uniform(0.2, 0.6), rng.uniform(0, 360)
    tilt = math.atan(friction * rng.uniform(0.2, 0.6))
    braking, pull = friction * GRAVITY_MM_S2 * math.cos(tilt), along(downhill_deg, GRAVITY_MM_S2 * math.sin(tilt))
    start = along(downhill_deg + rng.choice([-90, 90]), math.sqrt(2 * braking * rng.uniform(30, 100)))
    table = Table(tilt_deg=math.degrees(tilt), downhill_deg=downhill_deg, friction=2)
    scene = bench.scene((*slabs, tile), push(tile, start), friction=friction, table=table)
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
    scene = bench.scene((*slabs, *stack), *(push(tile, velocity) for tile in stack), friction=friction)
    world = bench.run(scene, 1)
    error = max(math.dist(world.position_of(tile.id)[:2], along(heading_deg, mm)[:2]) for tile in stack) / mm
    return Finding("error of the way that a tile slides, in per cent", 100 * error, 5.0, scene)


def skid(rng: random.Random, bench: Bench) -> Finding:
    """The table never pushes a tumbling block aside by more than the friction times what it pushes it up."""
    size, friction = vector(rng.uniform(16, 100) for _ in range(3)), rng.uniform(0.1, 0.5)
    piece = scenes.random_block(rng, bench, size, math.hypot(*size) / 2 + rng.uniform(0, 100))
    velocity = along(rng.uniform(0, 360), rng.uniform(0, 1500))
    scene = bench.scene((), _spun(rng, piece, velocity, 15), friction=friction)
    changes = np.diff([world.bodies["block"].motion.velocity_mm_s for world in bench.watch(scene, 1)], axis=0)
    aside, up = np.hypot(changes[:, 0], changes[:, 1]), changes[:, 2] + GRAVITY_MM_S2 * TICK_S
    pressed = up > GRAVITY_MM_S2 * TICK_S / 2
    excess = (aside[pressed] / up[pressed]).max() / friction - 1
    return Finding("excess of friction, in per cent", 100 * max(float(excess), 0), 5.0, scene)


def _turn_deg(world: World, id: str) -> float:
    body = world.bodies[id]
    return degrees_between(body.piece.rotation, body.posed.rotation)


def square_hit(rng: random.Random, bench: Bench) -> Finding:
    """Two cubes that meet face on face part as momentum, bounce and friction say, and do not turn."""
    edge, heading_deg = rng.choice([16, rng.uniform(10, 50)]), rng.choice([0, rng.uniform(0, 360)])
    # With round numbers they meet just as a step ends.
    speed = rng.choice([120 * rng.randint(2, 16), rng.uniform(1.1 * BOUNCE_MM_S, 2000)])
    gap_mm, ratio = rng.choice([rng.randint(0, 20), rng.uniform(0, 20)]), rng.choice([1, rng.uniform(0.2, 5)])
    size = (edge, edge, edge)
    mass_g = scenes.random_mass_g(rng, size)
    cubes = [block("a", size, mass_g, (0, 0, edge / 2)), block("b", size, ratio * mass_g, (edge + gap_mm, 0, edge / 2))]
    friction = rng.choice([0, rng.uniform(0.1, 0.5)]) if speed > _LEAST_WITH_FRICTION_MM_S else 0
    shove = push(cubes[0], along(heading_deg, speed))
    scene = bench.scene(carried(cubes, ZERO, heading_deg), shove, friction=friction, bounce=rng.uniform(0.1, 0.7))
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
    world = bench.run(scene := bench.scene(under, Place(by=BY, piece=dropped)), 1)
    drift_mm, turn_deg = aside_mm(world, placed), _turn_deg(world, dropped.id)
    return worst(scene, ("drift aside, in mm", drift_mm, 0.1), ("turn, in degrees", turn_deg, 0.5))


def _deepest_mm(world: World) -> float:
    solids = posed_solids(list(world.bodies.values()))
    first, second = solids.near_pairs(0)
    return -float(np.append(separate(solids[first], solids[second]).widest, solids.bottoms).min())


def solid(rng: random.Random, bench: Bench) -> Finding:
    """A block that lands spinning, on the table or a slab, never digs in deeper than a scene file allows."""
    slabs = rng.choice([[], [block("slab", (1000, 1000, SLAB_MM), 9000, (0, 0, SLAB_MM / 2))]])
    size = vector(rng.uniform(10, longest) for longest in (25, 50, 120))
    piece = scenes.random_block(rng, bench, size, SLAB_MM + math.hypot(*size) / 2 + rng.uniform(0, 50))
    velocity = (rng.uniform(-500, 500), rng.uniform(-500, 500), rng.uniform(-2000, 0))
    scene = bench.scene(slabs, _spun(rng, piece, velocity, 60))
    return Finding("deepest overlap, in mm", max(map(_deepest_mm, bench.watch(scene, 0.6))), OVERLAP_MM, scene)


LAWS = (bounce, tumble, seams, grip, glide, flick, swerve, convoy, skid, square_hit, level_drop, solid)
