"""Random scenes that stand or fall with at least 0.5° to spare, many of them with little more."""

import math
import random

import msgspec

from turmbau import Scene, Table
from turmbau.physics.statics import stability, static_verdict
from turmbau.scene import samples
from turmbau.studies.laws import scenes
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
        rng.choice([samples.wall(rng.randint(2, 4), rng.randint(2, 5)), samples.plank_tower(rng.randint(2, 10))]).pieces
    ),
}


def _tilted(scene: Scene, x_deg: float, y_deg: float) -> Scene:
    table = Table(tilt_deg=math.hypot(x_deg, y_deg), downhill_deg=math.degrees(math.atan2(y_deg, x_deg)) % 360)
    return msgspec.structs.replace(scene, table=table)


def _is_clear(scene: Scene, x_deg: float, y_deg: float) -> bool:
    """Whether statics gives one sure verdict for this tilt, and for the tilts 0.5° around it."""
    around = ((math.cos(math.radians(each)), math.sin(math.radians(each))) for each in _HEADINGS_DEG)
    tilts = [(x_deg, y_deg), *((x_deg + SPARE_DEG * x, y_deg + SPARE_DEG * y) for x, y in around)]
    return {static_verdict(_tilted(scene, *tilt)) for tilt in tilts} in ({True}, {False})


def draw(seed: int) -> tuple[str, Scene]:
    """Half of those that stand on a level table are put on one that is tilted to about their margin."""
    rng, kind = random.Random(seed), list(KINDS)[seed % len(KINDS)]
    while True:
        scene = Scene(scenes.anywhere(rng, KINDS[kind](rng)))
        margin_deg = stability(scene).tilt_margin_deg if rng.random() < 0.5 else None
        tilt_deg, way = (margin_deg * rng.uniform(0.7, 1.5) if margin_deg else 0), rng.uniform(0, math.tau)
        tilt = (tilt_deg * math.cos(way), tilt_deg * math.sin(way))
        if tilt_deg < 44 and _is_clear(scene, *tilt):
            return kind, _tilted(scene, *tilt)
