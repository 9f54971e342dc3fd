"""What a puzzle draws into the view, where its camera stands, and its picture for choosing it."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from turmbau.base.arrays import Floats
from turmbau.geometry.posing import solids_of
from turmbau.puzzles import goals
from turmbau.puzzles.judging import edge_mm
from turmbau.puzzles.model import Puzzle, Stock
from turmbau.puzzles.trials import load_on
from turmbau.render.looks import Rgb
from turmbau.render.orbit import Orbit
from turmbau.render.renderer import Marker
from turmbau.scene.model import Scene, Sheet
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import Vector, vector

_MARK: Rgb = (255, 200, 70)
_FREE: Rgb = (90, 215, 255)
_HALF_BAR_MM = 90.0
_CAPTION_MM = 14.0  # between the heights of two marks' captions, which may be close together
_ROOM_TO_BUILD_MM = 30.0
_HIGHEST_PILE_MM = 50.0
_SITE = (Sheet(size_mm=(2 * _HALF_BAR_MM, 1.6 * _HALF_BAR_MM)), (112, 96, 80))


class Drawing(NamedTuple):
    markers: tuple[Marker, ...]
    captions: tuple[tuple[Vector, str], ...]
    """Each begins at its point."""
    site: tuple[tuple[Sheet, Rgb], ...]
    """Where to build, on a table that is empty."""


def drawing(puzzle: Puzzle, line_mm: float = 0.7) -> Drawing:
    markers: list[Marker] = []
    captions: list[tuple[Vector, str]] = []

    def bar(height_mm: float, caption: str) -> None:
        markers.append(Marker((0, 0, height_mm), (2 * _HALF_BAR_MM, line_mm, line_mm), _MARK))
        markers.append(Marker((_HALF_BAR_MM, 0, height_mm / 2), (line_mm, line_mm, height_mm), _MARK))
        captions.append(((_HALF_BAR_MM, 0, height_mm), caption))

    score = puzzle.score
    for stars, mark in enumerate(score.marks if score else (), 1):
        if isinstance(score, goals.Height):
            bar(mark, f"{'★' * stars} {score.spelled(mark)}")
        elif isinstance(score, goals.Overhang):
            ledge = puzzle.scene.piece(score.beyond)
            x, y = edge_mm(ledge) + mark, ledge.position_mm[1]
            top_mm = _work_top_mm(puzzle) + _CAPTION_MM * (goals.MOST_STARS - stars)
            markers.append(Marker((x, y, top_mm / 2), (line_mm, line_mm, top_mm), _MARK))
            captions.append(((x, y, top_mm), f"{'★' * stars} {score.spelled(mark)}"))
    for goal in puzzle.goals:
        if isinstance(goal, goals.Reach):
            bar(goal.height_mm, f"{goal.height_mm:g} mm")
        elif isinstance(goal, goals.KeepClear):
            markers += _edges(np.array(goal.center_mm), np.array(goal.size_mm), line_mm)
    return Drawing(tuple(markers), tuple(captions), () if puzzle.scene.pieces else (_SITE,))


def hanging(scene: Scene, load: Piece) -> Piece:
    """Over its place, and clear of all that is built."""
    lying = load_on(scene, load)
    x, y, z = lying.position_mm
    return lying.moved((x, y, max(z, solids_of(scene.tower).tops.max(initial=0)) + 2 * _ROOM_TO_BUILD_MM))


def _edges(centre: Floats, size: Floats, line_mm: float) -> Iterator[Marker]:
    for axis, signs in product(range(3), product((-0.5, 0.5), repeat=2)):
        sides = np.where(np.arange(3) == axis, size, line_mm)
        yield Marker(vector(centre + size * np.insert(signs, axis, 0)), vector(sides), _FREE)


def _work_top_mm(puzzle: Puzzle) -> float:
    return float(solids_of((puzzle.solved or puzzle.scene).tower).tops.max(initial=0))


def _corners(scene: Scene, drawn: Drawing) -> Floats:
    ends = [np.add(marker.at_mm, np.multiply(marker.size_mm, way)) for marker in drawn.markers for way in (-0.5, 0.5)]
    return np.vstack([solids_of(scene.tower).corners.reshape(-1, 3), *ends])


def _view(puzzle: Puzzle) -> Orbit:
    return Orbit(heading_deg=puzzle.view.heading_deg % 360, pitch_deg=puzzle.view.pitch_deg)


def camera(puzzle: Puzzle, aspect: float) -> Orbit:
    """It holds the marks and the room that the solution takes, and leaves some for the view's bars."""
    corners = _corners(puzzle.solved or cover(puzzle), drawing(puzzle))
    heights = (-_ROOM_TO_BUILD_MM, corners[:, 2].max() + _ROOM_TO_BUILD_MM)
    room = [(*corners.mean(axis=0)[:2], z) for z in heights]
    return _view(puzzle).holding(np.vstack([corners, *room]), aspect, room=1.35)


def cover_camera(puzzle: Puzzle, scene: Scene, aspect: float) -> Orbit:
    return _view(puzzle).orbited(14, 6).holding(_corners(scene, drawing(puzzle)), aspect, room=1.1, nearest_mm=100)


def cover(puzzle: Puzzle) -> Scene:
    """The start, with the stock piled up in front. It gives nothing away."""
    piles = [pile for entry in puzzle.stock for pile in _piles(entry)]
    given, stock = solids_of(puzzle.scene.tower), solids_of([piece for piece, _ in piles])
    sizes, gap_mm = stock.highs - stock.lows, 12.0
    x, front = -(sizes[:, 0] + gap_mm).sum() / 2, given.lows[:, 1].min(initial=0) - 4 * gap_mm
    piled: list[Piece] = []
    for (piece, count), size, low in zip(piles, sizes, stock.lows - stock.centres, strict=True):
        for level in range(count):
            place = np.array([x, front - size[1], level * size[2]]) - low
            piled.append(piece.moved(vector(place)))
        x += size[0] + gap_mm
    piled += [hanging(puzzle.scene, goal.piece) for goal in puzzle.goals if isinstance(goal, goals.BearLoad)][:1]
    tilts_deg = (goal.tilt_deg for goal in puzzle.goals if isinstance(goal, goals.BearTilt))
    table = replace(puzzle.scene.table, tilt_deg=max(tilts_deg, default=puzzle.scene.table.tilt_deg))
    pieces = (replace(piece, id=str(number)) for number, piece in enumerate((*puzzle.scene.pieces, *piled)))
    return replace(puzzle.scene, pieces=tuple(pieces), table=table)


def _piles(entry: Stock) -> list[tuple[Piece, int]]:
    most = max(int(_HIGHEST_PILE_MM / _height_mm(entry.piece)), 1)
    return [(entry.piece, min(most, entry.count - first)) for first in range(0, entry.count, most)]


def _height_mm(piece: Piece) -> float:
    solids = solids_of([piece])
    return float(solids.tops[0] - solids.bottoms[0])
