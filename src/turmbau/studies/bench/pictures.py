"""Pictures of a question's start. Camera, light and background are drawn from its id, so they tell no answer."""

import colorsys
import io
import math
import random
from collections.abc import Collection, Mapping
from dataclasses import astuple
from itertools import cycle

import numpy as np
from PIL import Image

from turmbau.base.arrays import Floats
from turmbau.geometry.picking import solids_in_sight
from turmbau.render.camera import Camera
from turmbau.render.looks import Rgb, Room
from turmbau.render.orbit import Orbit, table_turn
from turmbau.render.picture import colours, mask_of
from turmbau.render.renderer import Overlay
from turmbau.scene.colors import COLORS
from turmbau.scene.rotations import Vector, axes, heading, rotate, vector
from turmbau.studies.bench.picture_labels import draw_axes, name_pieces
from turmbau.studies.bench.questions import Question

PIXELS = 336
MOST_NAMED = 24
"""With more pieces, their ids would hide them."""
_SIZE = (PIXELS, PIXELS)
_JPEG_QUALITY = 88
_NAMING_TRACKS, _HEADING_TRACKS = ("what-falls", "who-did-it"), ("margin",)

_OFF_BROADSIDE_DEG, _PITCH_DEG, _FOV_DEG = (8, 35), (10, 30), (24, 40)
_WEIGHT_OF_CORNERS = 0.01  # they decide only where the centres lie over each other
_ROOM_AROUND, _NEAREST_MM = (1.08, 1.25), 90
_LIGHT_OFF_CAMERA_DEG, _LIGHT_HEIGHT_DEG = 85, (28, 70)
_EXPOSURE, _WARMTH = (0.85, 1.08), 0.08
_CLOTH_CHANCE, _GRID_CHANCE, _GRID_MM = 0.75, 0.3, (25, 50, 100)
_PAINTS: tuple[Rgb, ...] = (
    (226, 194, 146),
    (228, 120, 90),
    (96, 164, 226),
    (240, 204, 84),
    (110, 188, 124),
    (178, 132, 214),
    (236, 236, 228),
    (80, 196, 192),
    (236, 144, 180),
)


def camera_of(question: Question) -> Camera:
    """It sees every piece, also those that actions bring. It stands upright where the table is tilted."""
    scene, rng = question.scene, random.Random(f"camera of {question.id}")
    pieces = (*scene.pieces, *scene.brought)
    solids = solids_in_sight(pieces)
    corners = solids.corners.reshape(-1, 3)
    corners = np.vstack([corners, corners * (1, 1, 0)])  # with the table beneath them
    off_deg = rng.choice((0, 180)) + rng.choice((-1, 1)) * rng.uniform(*_OFF_BROADSIDE_DEG)
    over_table = Orbit(
        heading_deg=_broadside_deg(solids.centres, corners) + off_deg, pitch_deg=rng.uniform(*_PITCH_DEG)
    )
    x, y, z = rotate(turn := table_turn(scene.table), vector(over_table.basis[2]))
    heading_deg, pitch_deg = math.degrees(math.atan2(y, x)), math.degrees(math.asin(-z))
    in_room = Orbit(heading_deg=heading_deg, pitch_deg=pitch_deg, fov_deg=rng.uniform(*_FOV_DEG))
    framed = in_room.holding(corners @ axes(turn), 1, rng.uniform(*_ROOM_AROUND), _NEAREST_MM)
    eye_mm, target_mm, fov_deg, up = astuple(framed.camera_on(scene.table))
    return Camera(_rounded(eye_mm, 1), _rounded(target_mm, 1), round(fov_deg, 1), _rounded(up, 4))


def _broadside_deg(centres: Floats, corners: Floats) -> float:
    """The heading across the line of the centres, from which an arch or an overhang shows its shape."""
    spread = np.cov(centres[:, :2].T, bias=True) + _WEIGHT_OF_CORNERS * np.cov(corners[:, :2].T)
    (along_x, mixed), (_, along_y) = spread.round(3) + 0.0  # a round plan has only noise to go by
    return math.degrees(math.atan2(2 * mixed, along_x - along_y) / 2) + 90


def _rounded(point: Vector, digits: int) -> Vector:
    return vector(np.round(point, digits) + 0.0)


def picture_of(
    question: Question, camera: Camera, paints: Mapping[str, Rgb] | None = None, to_name: Collection[str] = ()
) -> bytes:
    """As JPEG. A report may give its own paints, and pieces to name, by id. Without OpenGL it raises SetupError."""
    scene, rng = question.scene, random.Random(f"room of {question.id}")
    room, exposure = _room(camera, rng), _exposure(rng)
    grid_mm = rng.choice(_GRID_MM) if rng.random() < _GRID_CHANCE else 0
    overlay = Overlay(room=room, grid_mm=grid_mm, paints=paints or _paints(question, rng))
    image = Image.fromarray(colours(scene, _SIZE, camera, overlay)).point(exposure)
    if question.track in _NAMING_TRACKS and len(scene.pieces) <= MOST_NAMED:
        to_name = [piece.id for piece in scene.pieces]
    names = {number: piece.id for number, piece in enumerate(scene.pieces, 1) if piece.id in to_name}
    if 0 < len(names) <= MOST_NAMED:
        name_pieces(image, mask_of(scene, _SIZE, camera), names)
    if question.track in _HEADING_TRACKS:
        draw_axes(image, camera)
    image.save(data := io.BytesIO(), "JPEG", quality=_JPEG_QUALITY, subsampling=0)
    return data.getvalue()


def _room(camera: Camera, rng: random.Random) -> Room:
    """The light comes from the camera's half of the room. A cloth is duller than any piece."""
    x, y, _ = np.subtract(camera.eye_mm, camera.target_mm)
    x, y, _ = heading(math.degrees(math.atan2(y, x)) + rng.uniform(-1, 1) * _LIGHT_OFF_CAMERA_DEG)
    height = math.radians(rng.uniform(*_LIGHT_HEIGHT_DEG))
    to_light = (x * math.cos(height), y * math.cos(height), math.sin(height))
    backdrop = colorsys.hsv_to_rgb(rng.random(), rng.uniform(0, 0.35), rng.uniform(0.08, 0.85))
    cloth = colorsys.hsv_to_rgb(rng.random(), rng.uniform(0, 0.45), rng.uniform(0.25, 0.75))
    return Room(to_light, backdrop, cloth if rng.random() < _CLOTH_CHANCE else None)


def _exposure(rng: random.Random) -> list[int]:
    """A brighter or dimmer, warmer or cooler lamp, as a table for `Image.point`."""
    gains = rng.uniform(*_EXPOSURE) * (1 + rng.uniform(-_WARMTH, _WARMTH) * np.array([1, 0, -1]))
    return list(np.outer(gains, range(256)).clip(0, 255).astype(int).ravel().tolist())


def _paints(question: Question, rng: random.Random) -> dict[str, Rgb]:
    """They tell neighbours apart. A colour that a card can speak of stays."""
    free = (piece.id for piece in question.scene.pieces if piece.color not in COLORS)
    return {} if question.track == "cards" else dict(zip(free, cycle(rng.sample(_PAINTS, len(_PAINTS)))))
