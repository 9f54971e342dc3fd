"""Random scenes that stand or fall with at least 0.5° to spare, many of them with little more."""

import math
import random
from collections.abc import Sequence

import msgspec

from turmbau import Piece, Scene, Table, block
from turmbau.geometry.placing import lowered
from turmbau.physics.statics import stability, static_verdict
from turmbau.scene import samples, specimens
from turmbau.scene.buildings import square_tower
from turmbau.studies.laws import scenes
from turmbau.studies.laws.shapes import CUTS, recut
from turmbau.studies.random_towers import random_blocks, random_tower

SPARE_DEG = 0.5
_HEADINGS_DEG = range(0, 360, 30)

KINDS = {
    "blocks": lambda rng: random_blocks(rng, 10, rng.uniform(3, 7.5)),
    "dice": lambda rng: samples.dice_at(samples.random_walk(rng, rng.randint(2, 21), rng.uniform(0.3, 2.5))).pieces,
    "bricks": lambda rng: random_tower(rng.randrange(10**9), rng.choice(["green", "pink"])),
    "stairs": lambda rng: samples.staircase(rng.randint(2, 8), rng.uniform(0.7, 1.3)).pieces,
    "lean": lambda rng: samples.lean(rng.uniform(15, 80)).pieces,
    "wall or planks": lambda rng: (
        rng.choice([samples.wall(rng.randint(2, 4), rng.randint(2, 5)), square_tower(rng.randint(2, 10))]).pieces
    ),
}
SHAPED_KINDS = {
    "stack of other shapes": lambda rng: _recut(rng, KINDS[rng.choice(["blocks", "dice", "stairs"])](rng)),
    "arch": lambda rng: specimens.arch(rng.randint(5, 15), rng.uniform(0.07, 0.25)).pieces,
    "temple": lambda rng: specimens.temple(rng.randint(2, 4)).pieces,
    "piece on a plinth": lambda rng: _on_a_plinth(rng),
}


def _recut(rng: random.Random, pieces: Sequence[Piece]) -> list[Piece]:
    return [recut(piece, rng.choice(list(CUTS)), pieces) for piece in pieces]


def _on_a_plinth(rng: random.Random) -> list[Piece]:
    plinth, piece = (
        block("plinth", (40, 40, 20), 30, (0, 0, 10)),
        specimens.specimen(rng.choice(list(specimens.SHAPES))),
    )
    return [plinth, lowered(piece.moved((rng.uniform(0, 28), rng.uniform(0, 20), 0)), [plinth], 1000)]


def _tilted(scene: Scene, x_deg: float, y_deg: float) -> Scene:
    table = Table(tilt_deg=math.hypot(x_deg, y_deg), downhill_deg=math.degrees(math.atan2(y_deg, x_deg)) % 360)
    return msgspec.structs.replace(scene, table=table)


def _is_clear(scene: Scene, x_deg: float, y_deg: float) -> bool:
    """Whether statics gives one sure verdict for this tilt, and for the tilts 0.5° around it."""
    around = ((math.cos(math.radians(each)), math.sin(math.radians(each))) for each in _HEADINGS_DEG)
    tilts = [(x_deg, y_deg), *((x_deg + SPARE_DEG * x, y_deg + SPARE_DEG * y) for x, y in around)]
    return {static_verdict(_tilted(scene, *tilt)) for tilt in tilts} in ({True}, {False})


def draw(seed: int, kinds: dict = KINDS) -> tuple[str, Scene]:
    """Half of those that stand on a level table are put on one that is tilted to about their margin."""
    rng, kind = random.Random(seed), list(kinds)[seed % len(kinds)]
    while True:
        scene = Scene(scenes.anywhere(rng, kinds[kind](rng)))
        margin_deg = stability(scene).tilt_margin_deg if rng.random() < 0.5 else None
        tilt_deg, way = (margin_deg * rng.uniform(0.7, 1.5) if margin_deg else 0), rng.uniform(0, math.tau)
        tilt = (tilt_deg * math.cos(way), tilt_deg * math.sin(way))
        if tilt_deg < 44 and _is_clear(scene, *tilt):
            return kind, _tilted(scene, *tilt)
