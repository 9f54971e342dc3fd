"""Statics against MuJoCo alone, on random scenes of all shapes. Usage: python benchmarks/mixed_shapes.py [SCENES]

Half of those that stand on a level table are put on one that is tilted to about their margin.
"""

import math
import random
import sys
from collections import Counter
from itertools import product

from msgspec.structs import replace
from report import Report, in_parallel

from turmbau import Scene, Table, ball, block, convex, cylinder, simulate, turn
from turmbau.geometry.placing import lowered
from turmbau.physics.statics import stability
from turmbau.scene import specimens
from turmbau.scene.pieces import FACE_UP, Piece, carried
from turmbau.scene.rotations import LYING_ACROSS, ZERO, Y, Z, heading, then
from turmbau.studies.witnesses import WATCH_S, stands_in_simulation

LEAST_MARGIN_DEG = 0.05


def any_piece(rng: random.Random, number: int) -> Piece:
    piece = specimens.specimen(rng.choice(list(specimens.SHAPES)), rng.uniform(25, 50), f"p{number}")
    return replace(piece, friction=rng.choice([None, None, rng.uniform(0.2, 1)]))


def stack(rng: random.Random) -> Scene:
    pieces: list[Piece] = []
    for number in range(rng.randint(2, 4)):
        rotation = then(FACE_UP[rng.choice([1, 1, 1, rng.randint(1, 6)])], turn(Z, rng.uniform(0, 360)))
        pieces.append(
            lowered(any_piece(rng, number).moved((rng.gauss(0, 3), rng.gauss(0, 3), 0), rotation), pieces, 500)
        )
    return Scene(pieces)


def heap(rng: random.Random) -> Scene:
    """Poured between heavy blocks, and then maybe made smoother."""
    walls = [
        carried([block(f"w{n}", (40, 60, 40), 300, (52, 0, 20))], ZERO, 90 * n)[0] for n in range(rng.randint(2, 4))
    ]
    pieces = list(walls)
    for number in range(rng.randint(2, 4)):
        place, rotation = (rng.gauss(0, 8), rng.gauss(0, 8), 0), turn(heading(rng.uniform(0, 360)), rng.uniform(0, 180))
        pieces.append(lowered(any_piece(rng, number).moved(place, rotation), pieces, 500))
    settled = simulate(Scene(pieces, bounce=0), 1.5, engine="mujoco", record_hz=None).scene
    near = [piece.moved(piece.position_mm) for piece in settled.pieces if math.hypot(*piece.position_mm[:2]) < 70]
    return Scene(near, friction=rng.choice([0.5, rng.uniform(0.1, 0.5)]))


def arch(rng: random.Random) -> Scene:
    share, radius_mm, pier_mm = rng.uniform(0.07, 0.35), rng.uniform(60, 120), rng.choice([0, rng.uniform(15, 80)])
    stones = carried(specimens.arch(rng.randint(5, 13), share, radius_mm).pieces, (0, 0, pier_mm))
    size_mm = (rng.uniform(1, 3) * share * radius_mm, 0.4 * radius_mm, pier_mm)
    piers = [block(f"pier{side}", size_mm, 1, (side * radius_mm, 0, pier_mm / 2)) for side in (-1, 1) if pier_mm]
    return Scene([*stones, *map(specimens.wooden, piers)], friction=rng.uniform(0.25, 0.9))


def a_frame(degrees: float, edge_radius_mm: float, friction: float = 0.5) -> Scene:
    """Two bricks, edge against edge."""
    leg = block("left", (25, 25, 50), 22, ZERO, turn(Y, degrees), edge_radius_mm=edge_radius_mm)
    left = specimens.on_table(leg, -leg.solid.bounds(leg.rotation)[3])
    return Scene([left, *carried([replace(left, id="right")], ZERO, 180)], friction=friction)


def groove(degrees: float, friction: float = 0.5, radius_mm: float = 10.0) -> Scene:
    """A ball in a V along y, whose two faces are that far off upright."""
    run_mm = 40 * math.tan(math.radians(degrees))
    left = convex("left", specimens.prism([(0, 0), (-run_mm, 40), (-run_mm - 40, 40), (-run_mm - 40, 0)], 80), 500)
    marble = ball("ball", radius_mm, 10, (0, 0, radius_mm / math.sin(math.radians(degrees))))
    return Scene([left, *carried([replace(left, id="right")], ZERO, 180), marble], friction=friction)


def pile(rng: random.Random) -> Scene:
    """Balls or logs in a pyramid, which can roll away as a whole. So its table is tilted a little."""
    layers, radius_mm = rng.randint(2, 3), 10.0
    pitch_mm = 2 * radius_mm * rng.choice([1, 1, rng.uniform(1, 1.2)])
    places = [(layer, x, y) for layer in range(layers) for x, y in product(range(layers - layer), repeat=2)]
    if of_balls := rng.random() < 0.5:
        one, places = ball("one", radius_mm, 10, ZERO), [place for place in places if sum(place) < layers]
    else:
        one = cylinder("one", radius_mm, 50, 10, ZERO, LYING_ACROSS)
        places = [place for place in places if not place[2]]
    sideways = math.sqrt(1 / 12) if of_balls else 0.0
    rise_mm = math.sqrt(4 * radius_mm**2 - pitch_mm**2 * (1 / 4 + sideways**2))
    pieces = []
    for number, (layer, x, y) in enumerate(places):
        place = (pitch_mm * (x + (y + layer) / 2), pitch_mm * sideways * (3 * y + layer), radius_mm + rise_mm * layer)
        pieces.append(replace(one.moved(place), id=f"p{number}"))
    table = Table(tilt_deg=rng.choice([0, rng.uniform(0, 1.5)]), downhill_deg=rng.uniform(0, 360))
    return Scene(pieces, friction=rng.uniform(0.3, 1), table=table)


def temple(rng: random.Random) -> Scene:
    pieces = specimens.temple(rng.randint(2, 4)).pieces
    return Scene([carried([piece], (0, rng.gauss(0, 3), 0))[0] for piece in pieces], friction=rng.uniform(0.2, 0.8))


KINDS = {
    "stacks": stack,
    "heaps": heap,
    "arches": arch,
    "logs": lambda rng: specimens.logs(rng.uniform(0.15, 0.5), rng.uniform(8, 25)),
    "rounded A-frames": lambda rng: a_frame(rng.uniform(22, 60), rng.uniform(0.5, 4), rng.uniform(0.3, 0.9)),
    "sharp A-frames": lambda rng: a_frame(rng.uniform(22, 60), 0, rng.uniform(0.3, 0.9)),
    "grooves": lambda rng: groove(rng.uniform(15, 70), rng.uniform(0.1, 0.9)),
    "piles": pile,
    "temples": temple,
}


def draw(kind: str, seed: int) -> Scene:
    rng = random.Random(seed)
    scene = KINDS[kind](rng)
    scene = scene.with_pieces(carried(scene.pieces, ZERO, rng.uniform(0, 360)))
    if rng.random() < 0.5 and (margin_deg := stability(scene).tilt_margin_deg):
        tilt = {"tilt_deg": min(margin_deg * rng.uniform(0.5, 2), 44), "downhill_deg": rng.uniform(0, 360)}
        return replace(scene, table=Table(friction=scene.table.friction, **tilt))
    return scene


def verdicts(case: tuple[str, int], seconds: float = WATCH_S) -> tuple[bool | None, bool]:
    """By statics and by the engine. A balance with next to no margin counts as open."""
    scene = draw(*case)
    found = stability(scene)
    is_clear = found.stands is False or (found.tilt_margin_deg or 0) > LEAST_MARGIN_DEG
    return found.stands if is_clear else None, stands_in_simulation(scene, seconds, "mujoco")


def main(scenes: int = 100) -> int:
    report = Report("Statics against MuJoCo, on all shapes")
    for kind in KINDS:
        count = Counter(in_parallel(verdicts, [(kind, seed) for seed in range(scenes)]))
        still_open = count[None, True] + count[None, False]
        told = (
            f"{count[True, True]} stand, {count[False, False]} fall, {still_open} are open; "
            f"{count[True, False]} wrongly vouched for, {count[False, True]} wrongly condemned"
        )
        report.figure(kind, told, "none wrong", not count[True, False] + count[False, True])
    return report.exit_code


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
