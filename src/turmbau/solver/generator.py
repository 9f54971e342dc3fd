"""Grows the shape library. Usage: python -m turmbau.solver.generator [SCALE]

Shapes grow a brick at a time. Each step favours the kinds of shape that are rarest so far, so the
library covers odd demands far better than chance would.
"""

import sys
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass

import numpy as np

from turmbau.base.tolerances import BEARING_GAP_MM, LEAST_MARGIN_DEG, ROUNDING_MM
from turmbau.geometry.boxes import Boxes, Floats
from turmbau.geometry.facts import touching_pairs
from turmbau.geometry.foundations import MISPLACED, foundations
from turmbau.geometry.separation import separate
from turmbau.geometry.symmetry import is_symmetric
from turmbau.scene.pieces import Piece, brick
from turmbau.scene.rotations import vector
from turmbau.solver.library import BRICK_COUNTS, GROWN_MM, Shelf, save_shelf, shelf_path
from turmbau.solver.masks import Shapes
from turmbau.solver.setting import USUAL
from turmbau.solver.spots import FIRST_WEDGED, POSE_AXES, POSES, Spots, extended, find_spots, shape_of

# Of a family's size, by the number of bricks. The green deck needs eight.
_SHARES = {2: 0.01, 3: 0.03, 4: 0.06, 5: 0.1, 6: 0.17, 7: 0.33, 8: 1.0, 9: 0.45}
_CHILDREN = 4
_HALVES = USUAL.brick_halves
_UNSTEADY_SHARE = 0.12  # of the growing shapes: they wait, held by a second hand, for a counterweight


@dataclass(frozen=True)
class Family:
    size: int
    most_on_floor: int = 9
    most_tilted: int = 3
    lean_appeal: float = 0.7
    tall: bool = False
    symmetric: bool = False
    foundations: int = 0


FAMILIES = (
    *[Family(6000)] * 2,
    Family(6000, most_tilted=0),
    Family(6000, most_tilted=2, lean_appeal=3),
    Family(4000, most_tilted=5, lean_appeal=2),
    Family(5000, most_on_floor=3, lean_appeal=1.5),
    Family(4000, most_on_floor=2, lean_appeal=1.5),
    Family(4000, most_on_floor=2, lean_appeal=1.5, tall=True),
    Family(3000, most_on_floor=4, tall=True),
    Family(3000, most_on_floor=1, lean_appeal=1.5),
    Family(3000, most_tilted=4, symmetric=True),
    Family(3000, lean_appeal=1.5, foundations=2),
    Family(4000, lean_appeal=1.5, foundations=3),
)


@dataclass(frozen=True)
class Grown:
    pieces: tuple[Piece, ...]
    poses: tuple[int, ...]
    shape: Shapes
    steady: bool = True

    @property
    def signature(self) -> int:
        """The same for shapes that agree in contacts, orientations, levels and the order of heights."""
        shape = self.shape
        labels = list(
            zip(
                *(rows[:, 0].tolist() for rows in (shape.orientations, shape.on_floor, np.bitwise_count(shape.higher))),
                strict=True,
            )
        )
        hashes = [hash(label) for label in labels]
        neighbours = [
            [other for other in range(shape.bricks) if mask >> other & 1] for mask in shape.touches[:, 0].tolist()
        ]
        for _ in range(3):
            hashes = [
                hash((own, *sorted(hashes[other] for other in near)))
                for own, near in zip(hashes, neighbours, strict=True)
            ]
        return hash((round(float(shape.height_mm[0]) / _HALVES[0]), *sorted(hashes)))


def _grown(placed: list[tuple[Floats, int]]) -> Grown:
    pieces = tuple(brick(str(index), "grey", vector(at), POSES[pose]) for index, (at, pose) in enumerate(placed))
    return Grown(pieces, tuple(pose for _, pose in placed), shape_of(pieces, USUAL))


def _on_floor(x: float, y: float, pose: int) -> tuple[Floats, int]:
    return np.array([x, y, (_HALVES @ np.abs(POSE_AXES[pose]))[2]]), pose


def _seeds(family: Family, rng: np.random.Generator) -> Iterator[Grown]:
    half = _HALVES[0]
    if family.foundations:
        layout = foundations(family.foundations)
        for _ in range(3000):
            cells = [np.round(np.array(area.center_mm) / half) + rng.integers(-1, 2, 2) for area in layout.areas]
            seed = _grown([_on_floor(x * half, y * half, int(rng.integers(3))) for x, y in cells])
            if layout.areas_under(Boxes.of(seed.pieces)).tolist() == list(range(family.foundations)):
                yield seed
        return
    for pose in range(FIRST_WEDGED):
        yield _grown([_on_floor(0, 0, pose)])
        for gap in (0, half, 2 * half) if family.symmetric else ():
            x = gap / 2 + (_HALVES @ np.abs(POSE_AXES[pose]))[0]
            yield _grown([_on_floor(x, 0, pose), _on_floor(-x, 0, pose)])


def _mirrored(at: Floats, pose: int) -> list[tuple[Floats, int]]:
    """A brick with its image in the plane x = 0; alone, if it is its own image; nothing, if they collide."""
    corners = Boxes(np.zeros((len(POSES), 3)), POSE_AXES, np.tile(_HALVES, (len(POSES), 1))).corners
    misfit = np.linalg.norm(corners[:, :, None] - corners[pose] * (-1, 1, 1), axis=3).min(axis=2).max(axis=1)
    image = (at * (-1, 1, 1), int(misfit.argmin()))
    if abs(at[0]) < ROUNDING_MM and image[1] == pose:
        return [(at, pose)]
    pair = Boxes(np.array([at, image[0]]), POSE_AXES[[pose, image[1]]], np.tile(_HALVES, (2, 1)))
    return [(at, pose), image] if separate(pair[[0]], pair[[1]]).widest[0] > -BEARING_GAP_MM else []


class _Nursery:
    def __init__(self, family: Family, seed: int) -> None:
        self._family, self._rng = family, np.random.default_rng(seed)
        self._layout = foundations(family.foundations) if family.foundations else None
        self._kinds: Counter[bytes] = Counter()
        self._seen: set[int] = set()
        self.shapes: dict[int, list[Grown]] = {count: [] for count in range(1, 11)}
        for grown in _seeds(family, self._rng):
            self.shapes[len(grown.pieces)].append(grown)

    def grow(self, scale: float) -> None:
        for count, share in _SHARES.items():
            wanted = max(round(self._family.size * share * scale), 12)
            parents = self.shapes[count - 1] + (self.shapes[count - 2] if self._family.symmetric and count > 2 else [])
            for _ in range(2 * wanted if parents else 0):
                if len(self.shapes[count]) < wanted:
                    self._breed(parents[self._rng.integers(len(parents))], count)

    def _appeal(self, parent: Grown, spots: Spots) -> tuple[Floats, list[bytes]]:
        """How much each spot is wanted (0 if the family forbids it), and the kind of shape that it makes."""
        family, shapes = self._family, extended(parent.shape, spots)
        degrees, leaning, on_floor = (
            np.bitwise_count(shapes.touches),
            (shapes.orientations == 2).sum(axis=0),
            shapes.on_floor.sum(axis=0),
        )
        traits = [
            *((shapes.orientations == 0).sum(axis=0), leaning, on_floor, shapes.height_mm // (4 * _HALVES[0])),
            *(
                degrees.max(axis=0),
                degrees.min(axis=0),
                degrees.sum(axis=0) // 4,
                np.bitwise_count(shapes.kinds["topmost"]),
            ),
            np.full(len(spots), shapes.bricks),
        ]
        kinds = [row.tobytes() for row in np.array(traits, dtype=np.int8).T]
        appeal = self._rng.random(len(spots)) ** 2 / (1 + np.array([self._kinds[kind] for kind in kinds]))
        appeal *= family.lean_appeal**leaning * np.where(spots.supported, 1, 0.1 * (spots.poses < FIRST_WEDGED))
        appeal *= (on_floor <= family.most_on_floor) & (leaning <= family.most_tilted)
        if family.tall:
            appeal *= 2.2 ** (shapes.height_mm / (2 * _HALVES[0]))
        if self._layout:
            appeal *= (self._layout.areas_under(spots.boxes) != MISPLACED) * np.where(shapes.connected, 300, 1)
            appeal *= np.where(parent.shape.connected, 1, 6.0 ** degrees[-1])
        return appeal, kinds

    def _breed(self, parent: Grown, count: int) -> None:
        spots = find_spots(Boxes.of(parent.pieces), USUAL, self._rng, 70)
        if not len(spots):
            return
        appeal, kinds = self._appeal(parent, spots)
        placed = [(np.array(piece.position_mm), pose) for piece, pose in zip(parent.pieces, parent.poses, strict=True)]
        tried = 0
        for index in np.argsort(-appeal)[: 3 * _CHILDREN]:
            added = [(spots.boxes.centres[index].round(6), int(spots.poses[index]))]
            added = _mirrored(*added[0]) if self._family.symmetric else added
            if (
                not appeal[index]
                or len(placed + added) != count
                or (child := _grown(placed + added)).signature in self._seen
            ):
                continue
            steady = USUAL.bears(child.pieces, LEAST_MARGIN_DEG)
            self._kinds[kinds[index]] += 1
            if steady or (parent.steady and count < 8 and self._rng.random() < _UNSTEADY_SHARE):
                self.shapes[count].append(Grown(child.pieces, child.poses, child.shape, steady))
            # Small shapes that differ only in their offsets lead to different large ones.
            if steady and count > 5:
                self._seen.add(child.signature)
            if (tried := tried + 1) == _CHILDREN:
                return

    def finished(self, grown: Grown) -> bool:
        if not (grown.steady and grown.shape.connected[0]):
            return False
        boxes = Boxes.of(grown.pieces)
        return not self._layout or self._layout.bridged(self._layout.areas_under(boxes).tolist(), touching_pairs(boxes))


_Row = tuple[np.ndarray, tuple[int, ...], np.ndarray, np.ndarray, bool, int]


def grow_family(family: Family, seed: int, scale: float) -> dict[tuple[int, bool, int], _Row]:
    nursery = _Nursery(family, seed)
    nursery.grow(scale)
    rows = {}
    for grown in filter(nursery.finished, (grown for count in BRICK_COUNTS for grown in nursery.shapes[count])):
        boxes = Boxes.of(grown.pieces)
        marks = (is_symmetric(boxes), family.foundations)
        contacts = (grown.shape.touches[:, 0], grown.shape.rests_on[:, 0])
        rows[(grown.signature, *marks)] = (boxes.centres.T, grown.poses, *contacts, *marks)
    return rows


def make_shelf(rows: list[_Row]) -> Shelf:
    """Shuffled, but with fewer leaning bricks tending to come first: those towers are easier to build."""
    rng = np.random.default_rng(0)
    rows = sorted(rows, key=lambda row: rng.random() * 4.0 ** sum(pose >= FIRST_WEDGED for pose in row[1]))
    centres, poses, touches, rests_on, symmetric, bridged = (np.stack(each, -1) for each in zip(*rows, strict=True))
    return Shelf(GROWN_MM, centres, poses.astype(np.uint8), touches, rests_on, symmetric, bridged.astype(np.uint8))


def main(scale: float = 1.0) -> None:
    began, rows = time.monotonic(), {}
    with ProcessPoolExecutor() as pool:
        for found in pool.map(grow_family, FAMILIES, range(len(FAMILIES)), [scale] * len(FAMILIES)):
            rows.update(found)
            print(f"{len(found)} shapes grown, {len(rows)} different so far", flush=True)
    for count in BRICK_COUNTS:
        content = make_shelf([row for row in rows.values() if len(row[1]) == count])
        save_shelf(content, shelf_path(count))
        print(f"{count} bricks: {len(content.symmetric)} shapes, {shelf_path(count).stat().st_size / 1e6:.2f} MB")
    print(f"That took {time.monotonic() - began:.0f} s.")


if __name__ == "__main__":
    main(*map(float, sys.argv[1:]))
