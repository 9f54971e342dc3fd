"""Energy comes from nowhere but the players: what stands goes on standing, and what has fallen lies still."""

import math
import random
from collections.abc import Sequence

import numpy as np

from turmbau.base.tolerances import STANDS_MM
from turmbau.geometry.posing import solids_of
from turmbau.physics.table_motion import SLAP_HZ
from turmbau.physics.ticks import GRAVITY_MM_S2
from turmbau.physics.world import World
from turmbau.scene import samples
from turmbau.scene.actions import Action, Blow, Slap
from turmbau.scene.builders import block
from turmbau.scene.model import Table
from turmbau.scene.pieces import Piece, carried
from turmbau.scene.rotations import ZERO, heading, vector
from turmbau.studies.laws import scenes
from turmbau.studies.laws.bench import Bench, Finding, aside_mm, worst
from turmbau.studies.laws.scenes import BY, along, push

_WATCH_S, _REST_S, _HEAP_REST_S = 1.0, 2.0, 5.0
_ROUND_HEAP_REST_S, _ROLLED_AWAY_MM = 15.0, 500.0  # a ball that stops just short of that rolls for 8 s
_STEEP = 1e4  # a direction so nearly down finds the rim of a flat foot
_WIDEST_GAP_MM = 0.3


def _total_energy(world: World) -> float:
    return sum(body.energy(body.motion, (0, 0, -1)) for body in world.bodies.values())


def energy(rng: random.Random, bench: Bench) -> Finding:
    """In a collapse, it never grows by over 1% of what there was at first."""
    match rng.randrange(3):
        case 0:
            pieces = scenes.heap(rng, rng.randint(3, 16), bench)
        case 1:
            pieces = list(samples.dice_at(samples.random_walk(rng, rng.randint(3, 36), 2.5), sizes=bench.sizes).pieces)
        case _:
            pieces = scenes.sturdy_structure(rng)
    speed, heading_deg = rng.uniform(100, 2000), rng.uniform(0, 360)
    shove = push(rng.choice(pieces), along(heading_deg, speed))
    scene = bench.scene(scenes.anywhere(rng, pieces), shove, friction=rng.uniform(0.2, 0.8))
    totals = np.array([_total_energy(world) for world in bench.watch(scene, _WATCH_S)])
    growth = (totals - np.minimum.accumulate(totals)).max() / totals[0]
    return Finding("growth of energy, in per cent", 100 * float(growth), 1.0, scene)


def jolt(rng: random.Random, bench: Bench) -> Finding:
    """A slap throws nothing higher than a bounce off the table at its top speed would."""
    slap = Slap(by=BY, amplitude_mm=rng.uniform(1, 4), heading_deg=rng.uniform(0, 360))
    column = samples.column(rng.randint(1, 36), sizes=bench.sizes).pieces if rng.random() < 0.4 else None
    scene = bench.scene(scenes.anywhere(rng, column or scenes.sturdy_structure(rng)), slap)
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
    bottoms = solids_of(built).bottoms.round(3).tolist()
    widest = rng.choice([-1, 1, 1]) * rng.uniform(0.02, _WIDEST_GAP_MM)
    evenly, lift_mm, lifts = rng.random() < 0.5, 0.0, {}
    for bottom in sorted(set(bottoms)):
        lifts[bottom] = lift_mm = lift_mm + (widest if evenly else rng.uniform(-1, 1) * widest)
    places = solids_of(built).centres + [(0, 0, lifts[bottom]) for bottom in bottoms]
    scene = bench.scene(piece.moved(vector(place)) for piece, place in zip(built, places, strict=True))
    ceilings = {a.id: max(a.position_mm[2], b.position_mm[2]) for a, b in zip(built, scene.pieces, strict=True)}
    rise_mm = 0.0
    for world in bench.watch(scene, 2):
        rise_mm = max(rise_mm, *(world.position_of(id)[2] - ceiling for id, ceiling in ceilings.items()))
    return worst(
        scene,
        ("rise above its start and its place, in mm", rise_mm, _WIDEST_GAP_MM),
        ("drift aside, in mm", aside_mm(world, built), STANDS_MM),
        ("seconds until rest", world.time_s if world.at_rest else math.inf, 2.0),
    )


def _after_a_faint_touch(rng: random.Random, bench: Bench, pieces: Sequence[Piece]) -> Finding:
    placed, heading_deg = scenes.anywhere(rng, pieces), rng.uniform(0, 360)
    target, touch_s = rng.choice(placed), rng.choice([0, 0.3])
    touch: Action
    if touch_s:
        # At 1 m/s on dice. Air must be slower to be as faint for lighter pieces.
        grams_per_mm2 = min(piece.mass_g * min(piece.size_mm) / math.prod(piece.size_mm) for piece in placed)
        speed = rng.uniform(300, 1000) * min(math.sqrt(grams_per_mm2 / 0.019), 1)
        touch = Blow(by=BY, at_mm=target.position_mm, heading_deg=heading_deg, speed_mm_s=speed, seconds=touch_s)
    else:
        touch = push(target, along(heading_deg, rng.uniform(1, 20)))
    scene = bench.scene(placed, touch)
    world = bench.run(scene, _REST_S)
    drift_mm = max(math.dist(piece.position_mm, world.position_of(piece.id)) for piece in placed)
    seconds = world.time_s - touch_s if world.at_rest else math.inf
    return worst(scene, ("drift, in mm", drift_mm, STANDS_MM), ("seconds until rest", seconds, _REST_S))


def rest(rng: random.Random, bench: Bench) -> Finding:
    """A structure with a tilt margin of 3° survives a faint draught or nudge, and rests again within 2 s."""
    return _after_a_faint_touch(rng, bench, scenes.sturdy_structure(rng))


def heavy_on_light(rng: random.Random, bench: Bench) -> Finding:
    """So does a block on a piece of down to a hundredth its mass."""
    small, large, mass_g = rng.uniform(12, 30), rng.uniform(30, 80), rng.uniform(1, 20)
    off_mm = rng.choice([0, rng.uniform(0, small / 8)])
    light = block("light", (small, small, small), mass_g, (0, 0, small / 2))
    heavy = block("heavy", (large, large, large), mass_g * rng.uniform(10, 100), (off_mm, 0, small + large / 2))
    return _after_a_faint_touch(rng, bench, [light, heavy])


def heap(rng: random.Random, bench: Bench) -> Finding:
    """Blocks that are dumped on each other come to rest, or roll away."""
    scene = bench.scene(scenes.anywhere(rng, scenes.heap(rng, rng.choice([12, rng.randint(4, 36)]), bench)))
    most_s = _HEAP_REST_S if bench.cut == "box" else _ROUND_HEAP_REST_S
    for world in bench.watch(scene, most_s):
        near = (body for body in world.bodies.values() if aside_mm(world, [body.piece]) < _ROLLED_AWAY_MM)
        if all(body.rests for body in near):
            return Finding("seconds until rest", world.time_s, most_s, scene)
    return Finding("seconds until rest", math.inf, most_s, scene)


def _foot_share(cube: Piece, heading_deg: float) -> float:
    """How far the rim of its foot is from its middle, that way, as a share of half its edge."""
    around = np.radians(heading_deg + np.arange(-89.5, 90, 0.5))
    ways = np.stack([np.cos(around), np.sin(around), np.full_like(around, -_STEEP)], axis=1)
    own = ways / np.linalg.norm(ways, axis=1, keepdims=True)
    reaches = (cube.solid.support(own)[:, :2] * ways[:, :2]).sum(axis=1)
    return float((reaches / np.cos(around - math.radians(heading_deg))).min()) / (cube.size_mm[0] / 2)


def brink(rng: random.Random, bench: Bench) -> Finding:
    """A column stands at 95–98% of the pull that tips it: on a slope while a piece slides by, or braked in a slide."""
    count, edge, heading_deg = rng.randint(5, 24), rng.uniform(12, 30), rng.choice([0, 45, rng.uniform(0, 360)])
    size, twist_deg = (edge, edge, edge), rng.choice([0, 0.01, rng.uniform(0, 0.1)])  # flush edges then cross
    mass_g = scenes.random_mass_g(rng, size)
    cubes = (block(f"cube{level}", size, mass_g, (0, 0, edge * (level + 0.5))) for level in range(count))
    column = [carried([cube], ZERO, level % 2 * twist_deg)[0] for level, cube in enumerate(cubes)]
    slope = rng.uniform(0.95, 0.98) / count * _foot_share(bench.scene(column).pieces[0], heading_deg)
    if rng.random() < 0.5:
        # It passes so near that the column is awake, and on the downhill side, so that it curves away.
        beside_mm = math.copysign(edge + 0.4, heading(heading_deg)[1])
        passer = block("passer", (20 * edge, edge, edge / 2), mass_g, (-5 * edge, beside_mm, edge / 4))
        table = Table(tilt_deg=math.degrees(math.atan(slope)), downhill_deg=heading_deg)
        scene = bench.scene((*column, passer), push(passer, (rng.uniform(50, 1000), 0, 0)), table=table)
    else:
        velocity = along(heading_deg, slope * GRAVITY_MM_S2 * rng.uniform(0.3, 1))
        sliding = (cube.moved(cube.position_mm, velocity_mm_s=velocity) for cube in column)
        scene = bench.scene(sliding, table=Table(friction=slope))
    world = bench.run(scene, _REST_S)
    foot, top = (world.position_of(cube.id) for cube in (column[0], column[-1]))
    return Finding("lean, in mm", math.dist(np.subtract(top, foot), (0, 0, edge * (count - 1))), STANDS_MM, scene)


LAWS = (energy, jolt, settling, rest, heavy_on_light, heap, brink)
