"""Many shapes at once: moved to fit bricks of other proportions or with rounded edges, and who then touches whom.

Arrays are (shapes, bricks), and centres have x, y and z last.
"""

import numpy as np

from turmbau.base.arrays import Bools, Floats, Ints
from turmbau.base.tolerances import BEARING_GAP_MM, CLEAR_GAP_MM, ROUNDING_MM, TINY, TOUCH_MM
from turmbau.geometry.boxes import Boxes
from turmbau.geometry.separation import Separation, separate
from turmbau.solver.bricks import BrickForm
from turmbau.solver.masks import BITS, Masks
from turmbau.solver.spots import FIRST_WEDGED, POSE_AXES

# Weights in the least squares. A contact must hold, an offset should, and a place on the table only anchors the whole.
_CONTACT, _PINNED_PLACE, _OFFSET, _PLACE = 1e7, 1e2, 1.0, 1e-3


class _Pairs:
    """The pairs of bricks of each shape whose bounds are near each other."""

    def __init__(self, centres: Floats, poses: Ints, form: BrickForm) -> None:
        self.extents = form.extents(POSE_AXES)[poses]
        first, second = np.triu_indices(poses.shape[1], 1)
        gaps = np.abs(centres[:, first] - centres[:, second]) - self.extents[:, first] - self.extents[:, second]
        self.shape, pair = np.nonzero((gaps <= CLEAR_GAP_MM).all(axis=2))
        self.first, self.second = first[pair], second[pair]
        self._centres, self._poses, self._form = centres, poses, form

    def of_both(self, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return values[self.shape, self.first], values[self.shape, self.second]

    def boxes(self, form: BrickForm) -> list[Boxes]:
        both = zip(self.of_both(self._centres), self.of_both(self._poses), strict=True)
        return [form.boxes(centres, POSE_AXES[poses]) for centres, poses in both]

    @property
    def leaning(self) -> Bools:
        return np.asarray(np.maximum(*self.of_both(self._poses)) >= FIRST_WEDGED)

    def meetings(self) -> tuple[Separation, Bools, Bools]:
        """How they lie apart, which of them meet, and which of those do more than graze."""
        apart = separate(*self.boxes(self._form))
        meets = np.abs(apart.widest) <= BEARING_GAP_MM
        firm, level = meets.copy(), meets & ~self.leaning
        first, second = self.of_both(self._centres)
        gaps = np.abs(first - second) - np.add(*self.of_both(self.extents))
        firm[level] = (gaps[level] >= -TOUCH_MM).sum(axis=1) <= 1
        return apart, meets, firm

    def masks(self, of_first: Bools, of_second: Bools) -> Masks:
        """For each brick, the others that are marked in its pairs."""
        masks = np.zeros(self._poses.shape, dtype=np.uint16)
        for own, other, marked in ((self.first, self.second, of_first), (self.second, self.first, of_second)):
            np.bitwise_or.at(masks, (self.shape[marked], own[marked]), BITS[other[marked], 0])
        return masks


def refitted(centres: Floats, poses: Ints, old_form: BrickForm, form: BrickForm, pinned: Bools) -> Floats:
    """Each brick keeps its pose, the floor and its contacts, and lies along its neighbours as nearly as can be.

    A contact is one linear equation, since its normal follows from the poses. Not every shape can keep them all.
    In a `pinned` shape, as on foundations, the floor bricks keep their distance from the table's middle.
    """
    pairs = _Pairs(centres, poses, old_form)
    apart, _, firm = pairs.meetings()
    extents, normals = form.extents(POSE_AXES)[poses], apart.widest_normals
    reach = sum(boxes.reach_along(normals[:, None])[:, 0] for boxes in pairs.boxes(form))
    first, second = pairs.of_both(centres)
    offsets = _stretched(second - first, pairs.of_both(pairs.extents), pairs.of_both(extents))
    stiffness = (_CONTACT * normals[:, :, None] * normals[:, None] + _OFFSET * np.eye(3))[firm]
    pull = (_CONTACT * normals * np.asarray(reach)[:, None] + _OFFSET * offsets)[firm]

    shapes, bricks = poses.shape
    on_floor = centres[..., 2] - pairs.extents[..., 2] <= TOUCH_MM
    pinned = pinned[:, None, None]
    anchoring = on_floor[..., None] * np.where(
        pinned, (_PINNED_PLACE, _PINNED_PLACE, _CONTACT), (_PLACE, _PLACE, _CONTACT)
    )
    places = centres + pinned * np.sign(centres) * (extents - pairs.extents)
    matrix, wanted = np.zeros((shapes, bricks, bricks, 3, 3)), anchoring * np.dstack([places[..., :2], extents[..., 2]])
    shape, a, b, own = pairs.shape[firm], pairs.first[firm], pairs.second[firm], np.arange(bricks)
    matrix[shape, a, b] = matrix[shape, b, a] = -stiffness
    matrix[:, own, own] = anchoring[..., None] * np.eye(3) - matrix.sum(axis=2)
    np.add.at(wanted, (shape, b), pull)
    np.subtract.at(wanted, (shape, a), pull)
    square = matrix.transpose(0, 1, 3, 2, 4).reshape(shapes, 3 * bricks, 3 * bricks)
    return np.asarray(np.linalg.solve(square, wanted.reshape(shapes, -1, 1)), dtype=float).reshape(centres.shape)


def _stretched(offsets: Floats, old: tuple[Floats, Floats], new: tuple[Floats, Floats]) -> Floats:
    """Along each axis, two bricks that were centred, flush at one end, or end to end, stay so."""
    (was_flush, was_apart), (flush, apart) = ((np.abs(a - b), a + b) for a, b in (old, new))
    size = np.abs(offsets)
    inner = size * flush / np.maximum(was_flush, TINY)
    outer = flush + (size - was_flush) * (apart - flush) / (was_apart - was_flush)
    return np.asarray(np.sign(offsets) * np.where(size < was_flush - ROUNDING_MM, inner, outer))


def contacts(centres: Floats, poses: Ints, form: BrickForm, grazing_touches: bool) -> tuple[Masks, Masks, Bools]:
    """Whom each brick touches and rests on; and for each shape, whether all its gaps are none or plain to see."""
    pairs = _Pairs(centres, poses, form)
    apart, meets, firm = pairs.meetings()
    touching, ways = meets if grazing_touches else firm, firm * apart.resting(pairs.leaning)
    lifts = centres[..., 2] - pairs.extents[..., 2]
    is_clear = np.asarray(((np.abs(lifts) <= BEARING_GAP_MM) | (lifts > CLEAR_GAP_MM)).all(axis=1))
    is_clear[pairs.shape[~meets & (apart.widest <= CLEAR_GAP_MM)]] = False
    return pairs.masks(touching, touching), pairs.masks(ways < 0, ways > 0), is_clear
