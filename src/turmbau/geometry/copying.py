"""A tower built again by a hand that misses."""

import math
import random
from collections.abc import Sequence

import numpy as np

from turmbau.base.arrays import Floats
from turmbau.base.language import marked
from turmbau.base.progress import report
from turmbau.base.tolerances import BEARING_GAP_MM, FLANK_COSINE, OVERLAP_MM, SLANTED_COSINE
from turmbau.geometry.casting import blocked_spans
from turmbau.geometry.contacts import FLOOR, find_contacts
from turmbau.geometry.orientation import tilted
from turmbau.geometry.placing import first_free, is_clear, lowered
from turmbau.geometry.posing import solids_of
from turmbau.geometry.solids import Solids
from turmbau.scene.model import Scene
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import vector

_MOST_ASIDE_MM = 40.0
_NEAR_MM = 3 * _MOST_ASIDE_MM + OVERLAP_MM  # a piece is leant, set aside and let down
_FEW = 100  # up to so many, each piece is held against all before it
_FACE_CORNERS = 3  # at least
_FAR_ERRORS = 8  # standard deviations; a row of flush pieces adds up a few
_ATTEMPTS_A_SPREAD, _MOST_ATTEMPTS = 10, 50
_WAYS_ASIDE = np.array([(np.cos(angle), np.sin(angle), 0) for angle in np.arange(16) * np.pi / 8])


def jittered(scene: Scene, error_mm: float, rng: random.Random) -> Scene:
    """A builder leaves room for each piece. So if one would have to go far aside, the misses are drawn again."""
    places = solids_of(scene.tower).centres
    for attempt in range(_MOST_ATTEMPTS):
        spread_mm = error_mm / 2 ** (attempt // _ATTEMPTS_A_SPREAD)
        copy = rebuilt(scene.tower, [(rng.gauss(0, spread_mm), rng.gauss(0, spread_mm)) for _ in scene.tower])
        shifts = solids_of(copy).centres - places
        aside_or_up_mm = np.maximum(np.hypot(shifts[:, 0], shifts[:, 1]), shifts[:, 2]).max(initial=0)
        if aside_or_up_mm <= _FAR_ERRORS * error_mm + 2 * OVERLAP_MM:
            break
    placed = {piece.id: piece for piece in copy}
    return scene.with_pieces(placed.get(piece.id, piece) for piece in scene.pieces)


def rebuilt(tower: Sequence[Piece], misses_mm: Sequence[tuple[float, float]]) -> list[Piece]:
    """Each piece off its place by its miss, as far as its neighbours allow, and let down. Supports come first."""
    solids = solids_of(tower)
    leans, towards, seats_mm = tilted(solids), np.zeros((len(tower), 3)), solids.bottoms.copy()
    contacts = find_contacts(solids)
    for contact in contacts:
        # An arch's stone sits on a slope without leaning, and an arch may reach lower than what it rests on.
        of_boxes = tower[contact.upper].is_sharp_box and (contact.lower == FLOOR or tower[contact.lower].is_sharp_box)
        if not of_boxes and contact.normal[2] > FLANK_COSINE:
            seats_mm[contact.upper] = max(seats_mm[contact.upper], contact.points[:, 2].max())
            leans[contact.upper] &= len(contact.points) < _FACE_CORNERS
    order = _building_order(solids, np.where(leans, solids.tops, seats_mm))
    turns, props = np.argsort(order).tolist(), dict[int, list[int]]()
    for contact in contacts:
        if contact.lower != FLOOR and contact.normal[2] < SLANTED_COSINE:
            earlier, later = sorted((contact.upper, contact.lower), key=turns.__getitem__)
            way = contact.normal * (1, 1, 0) * (-1 if later == contact.upper else 1)
            if leans[later] and towards[later] @ way >= 0:  # two opposite ways would add up to a sideways one
                towards[later] += way
                props.setdefault(later, []).append(turns[earlier])
    placed: list[Piece] = []
    centres, radii = np.empty((len(tower), 3)), solids.radii[order]
    for done, index in enumerate(order):
        piece, others = _moved(tower[index], np.array([*misses_mm[index], 0])), placed
        if done > _FEW:
            report(marked("rebuilding"), done, len(tower))
            gaps_mm = np.linalg.norm(centres[:done] - piece.position_mm, axis=1) - radii[:done] - radii[done]
            others = [placed[near] for near in np.flatnonzero(gaps_mm < _NEAR_MM).tolist()]
        if (length := np.linalg.norm(towards[index])) > 0.1:
            piece = _leant(piece, towards[index] / length, [placed[turn] for turn in props[index]])
        if not is_clear(piece, others, BEARING_GAP_MM):
            # Just off its supports, all that it still overlaps is beside it; even a hair would get it lifted on top.
            piece = _set_aside(_moved(piece, np.array([0, 0, OVERLAP_MM])), others)
        rested = lowered(piece, others, piece.position_mm[2])
        if others is not placed and math.dist(rested.position_mm, piece.position_mm) > _MOST_ASIDE_MM:
            rested = lowered(piece, placed, piece.position_mm[2])
        placed.append(rested)
        centres[done] = rested.position_mm
    return [placed[done] for done in turns]


def _building_order(solids: Solids, heights_mm: Floats) -> list[int]:
    """Upwards, and in each level from the middle outwards, so that no piece has to fit between two others."""
    levels, places = heights_mm.round(1), solids.centres[:, :2]
    middle_of = {level: places[levels == level].mean(axis=0) for level in set(levels.tolist())}
    middles = np.array([middle_of[level] for level in levels.tolist()]).reshape(-1, 2)
    return [int(index) for index in np.lexsort((np.linalg.norm(places - middles, axis=1).round(1), levels))]


def _moved(piece: Piece, by_mm: Floats) -> Piece:
    return piece.moved(vector(piece.position_mm + by_mm))


def _leant(piece: Piece, way: Floats, others: Sequence[Piece]) -> Piece:
    """Slid along `way`, forwards or back, until it just meets what it leans on."""
    enter, _ = blocked_spans(solids_of([piece]), solids_of(others), way[None])
    near = enter[np.abs(enter) < _MOST_ASIDE_MM]
    return _moved(piece, near.min() * way) if len(near) else piece


def _set_aside(piece: Piece, others: Sequence[Piece]) -> Piece:
    """By the shortest level way out of the others; if there is none near, `lowered` puts it on top."""
    if is_clear(piece, others, BEARING_GAP_MM):
        return piece
    enter, leave = blocked_spans(solids_of([piece] * len(_WAYS_ASIDE)), solids_of(others), _WAYS_ASIDE)
    travel = first_free(np.zeros((len(_WAYS_ASIDE), 1)), enter, leave)
    best = int(travel.argmin())
    return _moved(piece, travel[best] * _WAYS_ASIDE[best]) if travel[best] < _MOST_ASIDE_MM else piece
