"""The puzzles that come with turmbau, by name."""

from functools import cache
from pathlib import Path

from msgspec.structs import replace

from turmbau.base.resources import asset
from turmbau.puzzles.file import load_puzzle, name_of

FILES = {name_of(file): file for file in sorted(asset("puzzles").glob("*.json"))}
STORED = Path(__file__).parents[1] / "stored"


@cache
def puzzle(name):
    return load_puzzle(FILES[name])


def with_changed(scene, id, **changes):
    return scene.with_pieces(replace(piece, **changes) if piece.id == id else piece for piece in scene.pieces)


def shifted(scene, ids, x=0.0, y=0.0, z=0.0):
    def moved(piece):
        return piece.moved(tuple(at + by for at, by in zip(piece.position_mm, (x, y, z), strict=True)))

    return scene.with_pieces(moved(piece) if piece.id in ids else piece for piece in scene.pieces)


def without(scene, *ids):
    return scene.with_pieces(piece for piece in scene.pieces if piece.id not in ids)
