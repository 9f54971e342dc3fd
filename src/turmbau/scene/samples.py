"""Scenes with known answers. The demo, the window's examples, the tests and the benchmarks share them."""

import math
import random
from collections.abc import Callable, Sequence
from itertools import product

from turmbau.base.language import marked
from turmbau.base.sizes import ASSUMED, Sizes
from turmbau.scene.builders import block, brick, die
from turmbau.scene.colors import COLORS, Color
from turmbau.scene.flats import flat_of_die
from turmbau.scene.model import Scene, scene_of, standard_paper, standard_tray
from turmbau.scene.pieces import FACE_UP, Piece, carried
from turmbau.scene.rotations import LYING, ZERO, Y, turn


def dice_at(offsets_mm: Sequence[Sequence[float]], *, sizes: Sizes = ASSUMED) -> Scene:
    """A column with one die at each (x, y), bottom first, showing 1, 2, 3, …"""
    edge = sizes.die_edge_mm
    dice = [
        die(f"d{level + 1}", (x, y, edge * (level + 0.5)), FACE_UP[level % 6 + 1], sizes=sizes)
        for level, (x, y) in enumerate(offsets_mm)
    ]
    return scene_of(sizes, dice, tray=standard_tray(sizes))


def column(count: int = 21, *, sizes: Sizes = ASSUMED) -> Scene:
    """Aligned dice. They tip at atan(1 / count)."""
    return dice_at([(0.0, 0.0)] * count, sizes=sizes)


def joint_margins_mm(offsets_mm: Sequence[Sequence[float]], *, sizes: Sizes = ASSUMED) -> list[float]:
    """In closed form, for each die of a column: how far the centre of mass from it up lies inside the joint below."""
    margins = [math.inf] * len(offsets_mm)
    for along_x, along_y, half in flat_of_die(sizes).slabs:
        line, total = [along_x * x + along_y * y for x, y in offsets_mm], 0.0
        for count, level in enumerate(reversed(range(len(line))), 1):
            total += line[level]
            here, below, centre = line[level], line[max(level - 1, 0)], total / count
            margins[level] = min(margins[level], half - abs(centre - here), half - abs(centre - below))
    return margins


def random_walk(rng: random.Random, count: int, spread_mm: float) -> list[tuple[float, float]]:
    offsets = [(0.0, 0.0)]
    for _ in range(count - 1):
        offsets.append((rng.gauss(offsets[-1][0], spread_mm), rng.gauss(offsets[-1][1], spread_mm)))
    return offsets


def random_column(seed: int, stands: bool) -> Scene:
    """4 to 21 dice whose exact margin is 0.25 to 3 mm on the wanted side of zero."""
    rng = random.Random(seed)
    count = rng.randint(4, 21)
    while True:
        offsets = random_walk(rng, count, rng.uniform(0.5, 4))
        if 0.25 <= min(joint_margins_mm(offsets)) * (1 if stands else -1) <= 3:
            return dice_at(offsets)


def staircase(count: int = 5, share_of_limit: float = 0.95, *, sizes: Sizes = ASSUMED) -> Scene:
    """The harmonic overhang of lying bricks. It stands while `share_of_limit` is under 1."""
    width, length = sizes.brick_width_mm, sizes.brick_length_mm
    x, bricks = 0.0, []
    for level in range(count):
        color = COLORS[level % 4]
        bricks.append(brick(f"{color}-{level // 4 + 1}", color, (x, 0, width * (level + 0.5)), LYING, sizes=sizes))
        x += share_of_limit * length / 2 / max(count - 1 - level, 1)
    return scene_of(sizes, bricks)


def wall(across: int, high: int, depth: int = 1, *, sizes: Sizes = ASSUMED) -> Scene:
    """Lying bricks in a running bond. Every other layer is set off by two fifths of a brick."""
    width, length = sizes.brick_width_mm, sizes.brick_length_mm
    places = (
        (length * (x + 0.4 * (z % 2)), width * (y + 0.4 * (z % 2) * (depth > 1)), width * (z + 0.5))
        for z, y, x in product(range(high), range(depth), range(across))
    )
    return scene_of(
        sizes, tuple(brick(f"w{n + 1}", COLORS[n % 4], place, LYING, sizes=sizes) for n, place in enumerate(places))
    )


def jenga(
    layers: Sequence[Sequence[int]] = ((-1, 0, 1),) * 18, gap_mm: float = 0.0, *, sizes: Sizes = ASSUMED
) -> Scene:
    """Crossed layers of 75 × 25 × 15 mm blocks. A layer lists its places: −1, 0 and 1."""
    blocks = []
    for level, places in enumerate(layers):
        layer = [
            block(f"j{level}-{place + 1}", (75, 25, 15), 18, (0, place * (25 + gap_mm), 15 * (level + 0.5)))
            for place in places
        ]
        blocks += carried(layer, ZERO, 90 * (level % 2))
    return scene_of(sizes, blocks)


def ridge(degrees: float = 30.0, gap_mm: float = 0.0, *, sizes: Sizes = ASSUMED) -> Scene:
    """Two planks that lean on each other, edge against edge, each `degrees` off upright."""
    sin, cos = math.sin(math.radians(degrees)), math.cos(math.radians(degrees))
    centre = (-58.5 * sin - 3.9 * cos - gap_mm / 2, 0, 58.5 * cos + 3.9 * sin)
    left, right = (block(id, (7.8, 23.4, 117), 15, centre, turn(Y, degrees)) for id in ("left", "right"))
    return scene_of(sizes, (left, *carried([right], ZERO, 180)))


def leaning_brick(id: str, color: Color, degrees: float, wall_x_mm: float = 0.0, *, sizes: Sizes = ASSUMED) -> Piece:
    """A brick `degrees` off upright, with its foot on the floor and its head on a wall to its +x."""
    half_width, half_length = sizes.brick_width_mm / 2, sizes.brick_length_mm / 2
    sin, cos = math.sin(math.radians(degrees)), math.cos(math.radians(degrees))
    centre = (wall_x_mm - half_length * sin - half_width * cos, 0, half_length * cos + half_width * sin)
    return brick(id, color, centre, turn(Y, degrees), sizes=sizes)


def lean(degrees: float = 58.0, *, sizes: Sizes = ASSUMED) -> Scene:
    """A brick leaning on an upright one."""
    post = brick("blue-1", "blue", (sizes.brick_width_mm / 2, 0, sizes.brick_length_mm / 2), sizes=sizes)
    return scene_of(sizes, (post, leaning_brick("red-1", "red", degrees, sizes=sizes)))


def gate(*, sizes: Sizes = ASSUMED) -> Scene:
    width, length = sizes.brick_width_mm, sizes.brick_length_mm
    return scene_of(
        sizes,
        (
            brick("red-1", "red", (-0.72 * width, 0, length / 2), sizes=sizes),
            brick("blue-1", "blue", (0.72 * width, 0, length / 2), sizes=sizes),
            brick("yellow-1", "yellow", (0, 0, length + width / 2), LYING, sizes=sizes),
        ),
    )


def buttressed_tower(*, sizes: Sizes = ASSUMED) -> Scene:
    """All eight bricks, meeting the cards A4, A15, A21, A30 and A33."""
    width, length = sizes.brick_width_mm, sizes.brick_length_mm
    stack: list[tuple[str, Color]] = [
        ("purple-1", "purple"),
        ("blue-1", "blue"),
        ("yellow-1", "yellow"),
        ("blue-2", "blue"),
        ("red-1", "red"),
    ]
    bricks = [brick(*named, (0, 0, width * (level + 0.5)), LYING, sizes=sizes) for level, named in enumerate(stack)]
    bricks.append(brick("purple-2", "purple", (0, 0, 5 * width + length / 2), sizes=sizes))
    bricks.append(leaning_brick("red-2", "red", 42, -length / 2, sizes=sizes))
    bricks += carried([leaning_brick("yellow-2", "yellow", 42, -length / 2, sizes=sizes)], (0, 0, 0), 180)
    return scene_of(sizes, bricks)


def column_and_lean(*, sizes: Sizes = ASSUMED) -> Scene:
    """Two structures that need different solvers, on one table."""
    dice = column(sizes=sizes)
    return dice.with_pieces([*dice.pieces, *carried(lean(sizes=sizes).pieces, (-70, 0, 0))])


def gate_on_paper(*, sizes: Sizes = ASSUMED) -> Scene:
    return scene_of(sizes, gate(sizes=sizes).pieces, paper=standard_paper(sizes))


EXAMPLES: dict[str, Callable[..., Scene]] = {
    marked("Buttressed tower"): buttressed_tower,
    marked("Column of 21 dice"): column,
    marked("Column and a shallow lean"): column_and_lean,
    marked("Harmonic staircase"): staircase,
    marked("Gate on paper"): gate_on_paper,
}
