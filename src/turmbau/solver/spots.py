"""Places where one more brick could go: beside or on the others, leaning on them, or wedged between two."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from turmbau.base.arrays import Bools, Floats, Ints, cross
from turmbau.base.tolerances import BEARING_GAP_MM, CLEAR_GAP_MM, TOUCH_MM
from turmbau.geometry.boxes import Boxes
from turmbau.geometry.casting import blocked_spans
from turmbau.geometry.facts import resting_pairs, touching_pairs
from turmbau.geometry.orientation import ORIENTATIONS, orientations, tilted
from turmbau.geometry.placing import level_directions, resting_heights
from turmbau.geometry.separation import separate
from turmbau.geometry.solids import axes_of
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import LYING, LYING_ACROSS, UPRIGHT, Quaternion, X, Y, Z, heading, then, turn, vector
from turmbau.solver.bricks import brick_boxes
from turmbau.solver.masks import BITS, Masks, Shapes, pack
from turmbau.solver.setting import Setting

_LEANS = [(degrees, way) for degrees in (34, 40, 46, 52, 57) for way in (0, 90, 180, 270)]
# The shape library stores indices into this list, so it only ever grows at the end.
POSES: list[Quaternion] = [
    *(UPRIGHT, LYING, LYING_ACROSS),
    *(then(LYING, turn(X, 45)), then(LYING_ACROSS, turn(Y, 45))),
    *(then(turn(Y, degrees), turn(Z, way)) for degrees, way in _LEANS),
]
FIRST_WEDGED, FIRST_LEANING = 3, 5
POSE_AXES = axes_of(POSES)
_POSE_ORIENTATIONS = np.array([0, 1, 1] + [2] * (len(POSES) - FIRST_WEDGED))
_LEAN_WAYS = np.array([(0.0, 0.0, 0.0)] * FIRST_LEANING + [heading(way) for _, way in _LEANS])
_POSE_ODDS = np.array([0.27, 0.17, 0.17, 0.02, 0.02] + [0.35 / len(_LEANS)] * len(_LEANS))


def orientations_of(poses: Ints, brick_mm: tuple[float, float]) -> Ints:
    """As indices into ORIENTATIONS. A cube has no longest side, and so is never vertical."""
    width, length = brick_mm
    return _POSE_ORIENTATIONS[poses] if length > width else np.maximum(_POSE_ORIENTATIONS[poses], 1)


@dataclass(frozen=True, eq=False)
class Spots:
    setting: Setting
    boxes: Boxes
    poses: Ints
    turns_deg: Floats
    touches: Masks
    """The bricks that a brick in this spot would touch."""
    rests_on: Masks
    carries: Masks
    supported: Bools
    """A quick guess that a brick would stay here; only statics can tell."""

    def __len__(self) -> int:
        return len(self.poses)

    def __getitem__(self, chosen: Bools) -> "Spots":
        return Spots(self.setting, *(getattr(self, field.name)[chosen] for field in fields(self)[1:]))

    def brick(self, index: int, id: str, color: str) -> Piece:
        rotation = then(POSES[self.poses[index]], turn(Z, float(self.turns_deg[index])))
        return self.setting.brick(id, color, vector(self.boxes.centres[index].round(6) + 0.0), rotation)


def floor_spots(places_mm: Sequence[tuple[float, float]] | Floats, setting: Setting) -> Spots:
    """For a first brick: each level pose at each of these places."""
    poses = np.tile(np.arange(FIRST_WEDGED), len(places_mm))
    heights = setting.form.extents(POSE_AXES[poses])[:, 2]
    centres, count = np.column_stack([np.repeat(places_mm, FIRST_WEDGED, axis=0), heights]), len(poses)
    boxes = setting.form.boxes(centres, POSE_AXES[poses])
    none = np.zeros(count, dtype=np.uint16)
    return Spots(setting, boxes, poses, np.zeros(count), none, none, none, np.ones(count, dtype=bool))


def find_spots(base: Boxes, setting: Setting, rng: np.random.Generator, tries: int, fine_share: float = 0.0) -> Spots:
    """Random spots on a half-brick grid around bricks of `base`; `fine_share` of them on a quarter-brick grid."""
    halves = setting.form.halves
    level = np.flatnonzero(~tilted(base))
    anchors = rng.choice(level if len(level) else np.arange(len(base)), tries)
    poses = rng.choice(len(POSES), tries, p=_POSE_ODDS)
    along = level_directions(base)[anchors, 0]
    turns_deg = ((np.degrees(np.arctan2(along[:, 1], along[:, 0])) + 45).round(6) % 90) - 45
    along = np.stack([np.cos(np.radians(turns_deg)), np.sin(np.radians(turns_deg)), 0 * turns_deg], axis=1)
    frames = np.stack([along, cross(np.array(Z), along), np.tile(Z, (tries, 1))], axis=1)

    extents = setting.form.extents(POSE_AXES[poses])
    steps = halves[0] / np.where(rng.random((tries, 1)) < fine_share, 2, 1)
    end_to_end = extents + base[anchors].reach_along(frames)
    most = np.floor(end_to_end / steps + 0.01).astype(int)
    offsets = rng.integers(-most, most + 1) * steps
    # Between level bricks the grid starts from either end, as a length need not be a whole number of steps.
    both_level = (poses < FIRST_WEDGED) & np.isin(anchors, level)
    offsets += np.sign(offsets) * (end_to_end - most * steps) * both_level[:, None]
    offsets[rng.random((tries, 3)) < 0.25] = 0
    ways = _LEAN_WAYS[poses]
    leaning = poses >= FIRST_LEANING
    offsets = np.where(ways.round() != 0, -(1.5 * halves[0] + 2 * halves[2]) * ways, offsets)
    centres = base.centres[anchors] + (offsets[:, None] @ frames)[:, 0]
    ledges = np.append(base.tops[level], [0.0] * (1 + len(level) // 2))
    dropped_from = np.where(rng.random(tries) < 0.6, 0, base.tops.max())
    centres[:, 2] = extents[:, 2] + np.where(leaning, rng.choice(ledges, tries), dropped_from)

    start = setting.form.boxes(centres.copy(), POSE_AXES[poses] @ frames)
    centres[~leaning, 2] = resting_heights(start[~leaning], base)
    ways = (ways[:, None] @ frames)[leaning, 0]
    enter, leave = blocked_spans(start[leaning], base, ways)
    slides = np.where(leave > 0, enter, np.inf).min(axis=1)
    centres[leaning] += np.minimum(slides, 1000)[:, None] * ways

    distinct = np.unique(np.column_stack([centres.round(2) + 0.0, poses]), axis=0, return_index=True)[1]
    boxes = start.at(centres)[distinct]
    return _examine(base, setting, boxes, poses[distinct], turns_deg[distinct])


def _examine(base: Boxes, setting: Setting, boxes: Boxes, poses: Ints, turns_deg: Floats) -> Spots:
    bound_gaps = np.abs(base.centres[:, None] - boxes.centres) - base.extents[:, None] - boxes.extents
    near: Any = (bound_gaps <= 2 * CLEAR_GAP_MM).all(axis=2)  # most pairs are not, and need no closer look
    old, new = np.nonzero(near)
    apart, leans = separate(base[old], boxes[new]), poses >= FIRST_WEDGED
    leaning = tilted(base)[old] | leans[new]
    gaps, ways, firm = np.full(near.shape, np.inf), np.zeros(near.shape), near.copy()
    gaps[near], ways[near], firm[near] = apart.widest, apart.resting(leaning), leaning | ~apart.grazes(TOUCH_MM)
    meets = np.abs(gaps) <= BEARING_GAP_MM
    firm &= meets
    touching = meets if setting.grazes_count else firm
    usable: Any = (meets | (gaps > CLEAR_GAP_MM)).all(axis=0) & touching.any(axis=0)

    # The box around all that lies under a spot should hold its centre, or a leaning brick's foot.
    under = (firm & (np.abs(base.tops[:, None] - boxes.bottoms) < TOUCH_MM))[:, :, None]
    lows = np.where(under, (base.centres - base.extents)[:, None], np.inf).min(axis=0)
    highs = np.where(under, (base.centres + base.extents)[:, None], -np.inf).max(axis=0)
    lowest_two = np.argsort(boxes.corners[:, :, 2], axis=1)[:, :2, None]
    feet = np.take_along_axis(boxes.corners, lowest_two, axis=1).mean(axis=1)
    points = np.where(leans[:, None], feet, boxes.centres)
    carried = ((lows + 1 < points) & (points < highs - 1))[:, :2].all(axis=1) | (boxes.bottoms < TOUCH_MM)
    wedged = leans & (poses < FIRST_LEANING)
    supported = np.where(wedged, touching.sum(axis=0) >= 2, carried)
    rests_on, carries = pack(firm & (ways > 0)), pack(firm & (ways < 0))
    return Spots(setting, boxes, poses, turns_deg, pack(touching), rests_on, carries, supported)[usable]


def shape_of(pieces: Sequence[Piece], setting: Setting, symmetric: bool = False) -> Shapes:
    boxes = brick_boxes(pieces)
    touches, rests_on = np.zeros((2, len(boxes), 1), dtype=np.uint16)
    pairs = touching_pairs(boxes)
    for a, b in touching_pairs(boxes, grazing_touches=True) if setting.grazes_count else pairs:
        touches[a] |= BITS[b]
        touches[b] |= BITS[a]
    for upper, lower in resting_pairs(boxes, pairs):
        rests_on[upper] |= BITS[lower]
    kinds = np.array([ORIENTATIONS.index(name) for name in orientations(boxes)], dtype=int)
    on_floor = boxes.bottoms[:, None] <= TOUCH_MM
    return Shapes(
        setting.brick_mm, touches, rests_on, kinds[:, None], on_floor, boxes.tops[:, None], np.array([symmetric])
    )


def extended(base: Shapes, spots: Spots) -> Shapes:
    """One shape with a further brick, last, in each of the spots. None of them is taken as symmetric."""

    def with_row(old: np.ndarray, new: np.ndarray) -> np.ndarray:
        return np.vstack([np.broadcast_to(old, (base.bricks, len(spots))), new])

    touched, carried = ((met & BITS[: base.bricks] != 0) * BITS[base.bricks] for met in (spots.touches, spots.carries))
    return Shapes(
        base.brick_mm,
        with_row(base.touches | touched, spots.touches),
        with_row(base.rests_on | carried, spots.rests_on),
        with_row(base.orientations, orientations_of(spots.poses, base.brick_mm)),
        with_row(base.on_floor, spots.boxes.bottoms <= TOUCH_MM),
        with_row(base.tops_mm, spots.boxes.tops),
        np.zeros(len(spots), dtype=bool),
    )
