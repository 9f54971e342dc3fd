"""The take-out game's tower: its layers, what may be drawn, what is out, and the free places on top."""

import math
from collections import Counter
from collections.abc import Collection, Sequence
from functools import lru_cache

import numpy as np

from turmbau.base.tolerances import FOR_GOOD_SHARE, TOUCH_MM
from turmbau.geometry.placing import let_down
from turmbau.physics.episode import Episode
from turmbau.scene.buildings import JENGA_MM
from turmbau.scene.model import Scene
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import Z, axes, heading, turn, vector

_IN_A_LAYER = 3
_, _WIDTH_MM, _HEIGHT_MM = JENGA_MM
_PITCH_MM = _WIDTH_MM + 0.6
_GIVING_WAY_MM = (0, 0.5, -0.5, 1, -1, 2, -2, 4, -4)  # to a neighbour that has slipped


def layer_of(block: Piece) -> int:
    """From 0, on the table."""
    return int(block.position_mm[2] // _HEIGHT_MM)


def _top_complete_layer(blocks: Sequence[Piece]) -> int:
    return max((layer for layer, count in Counter(map(layer_of, blocks)).items() if count >= _IN_A_LAYER), default=0)


def drawable(blocks: Sequence[Piece]) -> list[Piece]:
    top = _top_complete_layer(blocks)
    return [block for block in blocks if layer_of(block) < top]


def is_out(block: Piece, blocks: Sequence[Piece]) -> bool:
    """Whether nothing of the layers next to it is over or under it any more."""
    next_to_it = [other for other in blocks if abs(layer_of(other) - layer_of(block)) == 1]
    return let_down(block, next_to_it).position_mm[2] <= let_down(block, ()).position_mm[2] + TOUCH_MM


@lru_cache(maxsize=4)
def places_on_top(block: Piece, blocks: tuple[Piece, ...]) -> tuple[Piece, ...]:
    """The block at each, across the layer below. A layer with no room left in it counts as complete."""
    others = [other for other in blocks if other.id != block.id]
    for layer in range(_top_complete_layer(others), max(map(layer_of, others), default=-1) + 1):
        if (base := [other for other in others if layer_of(other) == layer]) and (
            places := _places_across(block, base, others)
        ):
            return places
    return (let_down(block, others),)


def _places_across(block: Piece, base: Sequence[Piece], others: Sequence[Piece]) -> tuple[Piece, ...]:
    x, y, _ = axes(base[0].rotation)[0]
    along_deg = math.degrees(math.atan2(y, x))
    middle, along = np.mean([each.position_mm for each in base], axis=0), np.array(heading(along_deg))
    places = []
    for aside_mm in (-_PITCH_MM, 0, _PITCH_MM):
        poses = (
            block.moved(vector(middle + (aside_mm + by) * along), turn(Z, along_deg + 90)) for by in _GIVING_WAY_MM
        )
        landed = (let_down(pose, others) for pose in poses)
        places.append(next((pose for pose in landed if layer_of(pose) == layer_of(base[0]) + 1), None))
    return tuple(filter(None, places))


def is_coming_down(before: Scene, now: Scene, drawn: Collection[str]) -> bool:
    """Whether a block that no hand has drawn at is by now too low to come back."""
    sunk_mm = (
        before.piece(each.id).position_mm[2] - each.position_mm[2] for each in now.pieces if each.id not in drawn
    )
    return max(sunk_mm, default=0) > FOR_GOOD_SHARE * _HEIGHT_MM


def fallen_with_the_tower(drawn: frozenset[str], episode: Episode) -> set[str]:
    """A block that slips out of the fingers is no fall, unless it takes another along."""
    fallen = episode.fallen
    return set() if fallen <= drawn else fallen
