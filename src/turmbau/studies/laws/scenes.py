"""Random structures, of any size, mass, place and heading."""

import math
import random
from collections.abc import Sequence

import msgspec

from turmbau.geometry.placing import lowered
from turmbau.physics.statics import stability, structures
from turmbau.scene import samples
from turmbau.scene.actions import Push
from turmbau.scene.builders import block
from turmbau.scene.buildings import square_tower
from turmbau.scene.model import BARE_TABLE, Scene
from turmbau.scene.pieces import Piece, carried
from turmbau.scene.rotations import ZERO, Quaternion, Vector, Z, heading, turn, vector
from turmbau.studies.laws.bench import Bench

BY = "Tester"
LEAST_MARGIN_DEG = 3.0
SLAB_MM = 20.0


def along(heading_deg: float, length: float) -> Vector:
    return vector(length * part for part in heading(heading_deg))


def push(piece: Piece, velocity_mm_s: Vector) -> Push:
    return Push(by=BY, target=piece.id, velocity_mm_s=velocity_mm_s)


def random_mass_g(rng: random.Random, size_mm: Vector) -> float:
    """From balsa to steel."""
    return math.prod(size_mm) / 1000 * math.exp(rng.uniform(math.log(0.15), math.log(8)))


def random_rotation(rng: random.Random) -> Quaternion:
    return turn(vector(rng.gauss(0, 1) for _ in range(3)), rng.uniform(0, 180))


def random_block(rng: random.Random, bench: Bench, size_mm: Vector, height_mm: float) -> Piece:
    """In the air, and turned any way."""
    box = block("block", size_mm, random_mass_g(rng, size_mm), (0, 0, height_mm), random_rotation(rng))
    return bench.loose(rng, box)


def anywhere(rng: random.Random, pieces: Sequence[Piece]) -> tuple[Piece, ...]:
    heading_deg = rng.choice([0, rng.uniform(0, 360)])  # square to the axes, faces meet exactly
    return tuple(carried(pieces, (rng.uniform(-500, 500), rng.uniform(-500, 500), 0), heading_deg))


def _rescaled(rng: random.Random, scene: Scene) -> list[Piece]:
    factor = rng.choice([1, rng.uniform(0.7, 2)])
    mass_g = random_mass_g(rng, vector(factor * side for side in scene.pieces[0].size_mm))
    return [
        msgspec.structs.replace(
            piece,
            position_mm=vector(factor * part for part in piece.position_mm),
            size_mm=vector(factor * side for side in piece.size_mm),
            mass_g=mass_g,
        )
        for piece in scene.pieces
    ]


def _column(rng: random.Random) -> Scene:
    return samples.dice_at(samples.random_walk(rng, rng.randint(2, 19), rng.choice([0, rng.uniform(0, 1.5)])))


def _wall(rng: random.Random) -> Scene:
    return samples.wall(across=rng.randint(2, 6), high=rng.randint(2, 8))


def _plank_tower(rng: random.Random) -> Scene:
    return square_tower(rng.randint(2, 20))


def _jenga(rng: random.Random) -> Scene:
    """A player has taken blocks out of some layers, and put them on top."""
    left, layers, thinned = rng.choice([54, rng.randint(6, 54)]), [], rng.uniform(0, 0.8)
    while left:
        layers.append(rng.choice([(-1, 1), (-1, 0), (0, 1), (0,)]) if rng.random() < thinned else (-1, 0, 1))
        layers[-1] = (0,) if len(layers[-1]) > left else layers[-1]
        left -= len(layers[-1])
    return samples.jenga(layers, rng.choice([0, 0.5]))


def sturdy_structure(rng: random.Random) -> list[Piece]:
    """A column, wall, plank tower or Jenga tower with a tilt margin of 3° or more. It stands at the origin."""
    kind = rng.choice([_column, _column, _wall, _plank_tower, _jenga])
    while True:
        if _is_sturdy(pieces := _rescaled(rng, kind(rng))):
            return pieces


def _is_sturdy(pieces: Sequence[Piece]) -> bool:
    """The margin is slow to work out, so it is asked for only where two quicker tests disagree."""
    scene = BARE_TABLE.with_pieces(pieces)
    parts = structures(pieces, scene)
    if all(part.surely_bears(LEAST_MARGIN_DEG) for part in parts):
        return True
    if not all(part.surely_bears(LEAST_MARGIN_DEG / math.sqrt(2)) for part in parts):
        return False
    return (stability(scene).tilt_margin_deg or 0) >= LEAST_MARGIN_DEG


def heap(rng: random.Random, count: int, bench: Bench | None = None) -> list[Piece]:
    """Blocks of many sizes and masses, let down on each other, most of them at a slant."""
    pieces: list[Piece] = []
    for number in range(count):
        size = vector(rng.uniform(10, longest) for longest in (30, 40, 100))
        rotation = random_rotation(rng) if rng.random() < 0.7 else turn(Z, rng.uniform(0, 90))
        box = block(f"b{number}", size, rng.uniform(0.4, 2) * math.prod(size) / 1000, ZERO, rotation)
        loose = bench.loose(rng, box) if bench else box
        spread_mm = 12 * math.sqrt(count)
        pieces.append(lowered(loose.moved((rng.gauss(0, spread_mm / 2), rng.gauss(0, spread_mm / 2), 0)), pieces, 1e4))
    return pieces


def tile_on_slabs(rng: random.Random) -> tuple[list[Piece], Piece]:
    """Each is turned its own way. Under the slab there may be more, so that the count of pieces varies."""
    count, size = rng.choice([1, 1, rng.randint(2, 8)]), vector((rng.uniform(16, 40), rng.uniform(16, 40), 8))
    slabs = [
        block(f"slab{n}", (400, 400, SLAB_MM), 2000, (0, 0, SLAB_MM * (n + 0.5)), turn(Z, rng.uniform(0, 90)))
        for n in range(count)
    ]
    at = (0, 0, count * SLAB_MM + size[2] / 2)
    return slabs, block("tile", size, random_mass_g(rng, size), at, turn(Z, rng.uniform(0, 90)))
