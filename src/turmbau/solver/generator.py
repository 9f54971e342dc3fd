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
from functools import cached_property

import numpy as np

from turmbau.base.arrays import Floats
from turmbau.base.tolerances import BEARING_GAP_MM, LEAST_MARGIN_DEG, ROUNDING_MM
from turmbau.geometry.boxes import Boxes
from turmbau.geometry.foundations import foundations
from turmbau.geometry.separation import separate
from turmbau.geometry.symmetry import is_symmetric
from turmbau.scene.builders import brick
from turmbau.scene.rotations import vector
from turmbau.solver.library import BRICK_COUNTS, GROWN, Shelf, save_shelf, shelf_path
from turmbau.solver.masks import BITS
from turmbau.solver.setting import USUAL
from turmbau.solver.site import Site
from turmbau.solver.spots import FIRST_WEDGED, POSE_AXES, POSES, Spots, extended, find_spots, shape_of

# Of a family's size, by the number of bricks. The green deck needs eight.
_SHARES = {2: 0.01, 3: 0.03, 4: 0.06, 5: 0.1, 6: 0.17, 7: 0.33, 8: 1.0, 9: 0.45}
_CHILDREN = 4
_HALVES = USUAL.form.halves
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


_Place = tuple[Floats, int]
"""A brick's centre and pose."""


class Grown:
    def __init__(self, *places: _Place) -> None:
        self.places, self.poses = places, tuple(pose for _, pose in places)
        self.pieces = [brick(str(index), "grey", vector(at), POSES[pose]) for index, (at, pose) in enumerate(places)]
        self.boxes, self.shape = Boxes.of(self.pieces), shape_of(self.pieces, USUAL)

    @cached_property
    def is_steady(self) -> bool:
        return USUAL.bears(self.pieces, LEAST_MARGIN_DEG)

    @cached_property
    def signature(self) -> int:
        """The same for shapes that agree in contacts, orientations, levels and the order of heights."""
        shape = self.shape
        labels = (rows[:, 0].tolist() for rows in (shape.orientations, shape.on_floor, np.bitwise_count(shape.higher)))
        hashes = [hash(label) for label in zip(*labels, strict=True)]
        neighbours = [np.flatnonzero(mask & BITS) for mask in shape.touches]
        for _ in range(3):
            around = (sorted(hashes[other] for other in near) for near in neighbours)
            hashes = [hash((own, *others)) for own, others in zip(hashes, around, strict=True)]
        return hash((round(float(shape.height_mm[0]) / _HALVES[0]), *sorted(hashes)))


def _on_floor(x: float, y: float, pose: int) -> _Place:
    return np.array([x, y, (_HALVES @ np.abs(POSE_AXES[pose]))[2]]), pose


def _seeds(family: Family, rng: np.random.Generator) -> Iterator[Grown]:
    half = _HALVES[0]
    if family.foundations:
        layout = foundations(family.foundations)
        for _ in range(3000):
            cells = [np.round(np.array(area.center_mm) / half) + rng.integers(-1, 2, 2) for area in layout.areas]
            seed = Grown(*(_on_floor(x * half, y * half, int(rng.integers(3))) for x, y in cells))
            if layout.areas_under(seed.boxes).tolist() == list(range(family.foundations)):
                yield seed
        return
    for pose in range(FIRST_WEDGED):
        yield Grown(_on_floor(0, 0, pose))
        for gap in (0, half, 2 * half) if family.symmetric else ():
            x = gap / 2 + (_HALVES @ np.abs(POSE_AXES[pose]))[0]
            yield Grown(_on_floor(x, 0, pose), _on_floor(-x, 0, pose))


def _mirrored(at: Floats, pose: int) -> list[_Place]:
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
        self._site = Site(foundations(family.foundations) if family.foundations else None)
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
        degrees, on_floor = np.bitwise_count(shapes.touches), shapes.on_floor.sum(axis=0)
        upright, leaning, topmost = (np.bitwise_count(shapes.kinds[kind]) for kind in ("vertical", "tilted", "topmost"))
        contacts = degrees.max(axis=0), degrees.min(axis=0), degrees.sum(axis=0) // 4
        storeys = shapes.height_mm // (4 * _HALVES[0])
        traits = [upright, leaning, topmost, on_floor, storeys, *contacts, np.full(len(spots), shapes.bricks)]
        kinds = [row.tobytes() for row in np.array(traits, dtype=np.int8).T]
        appeal = self._rng.random(len(spots)) ** 2 / (1 + np.array([self._kinds[kind] for kind in kinds]))
        appeal *= family.lean_appeal**leaning * np.where(spots.supported, 1, 0.1 * (spots.poses < FIRST_WEDGED))
        appeal *= (on_floor <= family.most_on_floor) & (leaning <= family.most_tilted)
        if family.tall:
            appeal *= 2.2 ** (shapes.height_mm / (2 * _HALVES[0]))
        if family.foundations:
            appeal *= self._site.admits(spots.boxes) * np.where(shapes.connected, 300, 1)
            appeal *= np.where(parent.shape.connected, 1, 6.0 ** degrees[-1])
        return appeal, kinds

    def _breed(self, parent: Grown, count: int) -> None:
        spots = find_spots(parent.boxes, USUAL, self._rng, 70)
        if not len(spots):
            return
        appeal, kinds = self._appeal(parent, spots)
        tried = 0
        for index in np.argsort(-appeal)[: 3 * _CHILDREN]:
            place = spots.boxes.centres[index].round(6), int(spots.poses[index])
            places = (*parent.places, *(_mirrored(*place) if self._family.symmetric else [place]))
            if not appeal[index] or len(places) != count or (child := Grown(*places)).signature in self._seen:
                continue
            self._kinds[kinds[index]] += 1
            if child.is_steady or (parent.is_steady and count < 8 and self._rng.random() < _UNSTEADY_SHARE):
                self.shapes[count].append(child)
            # Small shapes that differ only in their offsets lead to different large ones.
            if child.is_steady and count > 5:
                self._seen.add(child.signature)
            if (tried := tried + 1) == _CHILDREN:
                return

    def finished(self, grown: Grown) -> bool:
        return grown.is_steady and grown.shape.connected[0] and not self._site.faults(grown.shape, grown.boxes)[0]


_Row = tuple[np.ndarray, tuple[int, ...], np.ndarray, np.ndarray, bool, int]


def grow_family(family: Family, seed: int, scale: float) -> dict[tuple[int, bool, int], _Row]:
    nursery = _Nursery(family, seed)
    nursery.grow(scale)
    rows = {}
    for grown in filter(nursery.finished, (grown for count in BRICK_COUNTS for grown in nursery.shapes[count])):
        marks = (is_symmetric(grown.boxes), family.foundations)
        contacts = (grown.shape.touches[:, 0], grown.shape.rests_on[:, 0])
        rows[(grown.signature, *marks)] = (grown.boxes.centres.T, grown.poses, *contacts, *marks)
    return rows


def make_shelf(rows: list[_Row]) -> Shelf:
    """Shuffled, but with fewer leaning bricks tending to come first: those towers are easier to build."""
    rng = np.random.default_rng(0)
    rows = sorted(rows, key=lambda row: rng.random() * 4.0 ** sum(pose >= FIRST_WEDGED for pose in row[1]))
    centres, poses, touches, rests_on, symmetric, bridged = (np.stack(each, -1) for each in zip(*rows, strict=True))
    return Shelf(GROWN, centres, poses.astype(np.uint8), touches, rests_on, symmetric, bridged.astype(np.uint8))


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
