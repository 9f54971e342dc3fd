"""Draws a scene with OpenGL 3.3."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import Any, NamedTuple

import moderngl
import numpy as np

from turmbau.base.resources import asset
from turmbau.geometry.boxes import Boxes, Floats, cross
from turmbau.render import textures
from turmbau.render.camera import Camera
from turmbau.render.looks import BACKDROP, HINTED, PIP, TO_LIGHT, Rgb, paint_of, painted_sheets
from turmbau.render.meshes import BEVEL_MM, bevelled_box
from turmbau.scene.model import Scene, Sheet
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import ZERO, Vector, rotate, turn

_SHADOW_PIXELS = 768  # few, and smoothed: that softens the shadows and costs little
_TO_LIGHT = np.array(TO_LIGHT)
_INSTANCE_LAYOUT = (
    "3f 3f 3f 3f 3f 4f 4f 1f/i",
    "centre",
    "axis_x",
    "axis_y",
    "axis_z",
    "half_size",
    "paint",
    "glow",
    "marking",
)


class Marker(NamedTuple):
    """A small flat-coloured box that shows through the pieces."""

    at_mm: Vector
    size_mm: Vector
    paint: Rgb


@dataclass(frozen=True)
class Overlay:
    """What is drawn besides the scene."""

    ghost: Piece | None = None
    glows: Mapping[str, Rgb] = field(default_factory=dict)
    table_offset_mm: Vector = ZERO
    marks: tuple[tuple[Sheet, Rgb], ...] = ()
    """Rectangles painted on the table, in order."""
    markers: tuple[Marker, ...] = ()
    guide: Piece | None = None
    """A second ghost, where a hint wants a piece."""


def _bytes(values: Floats) -> bytes:
    return values.astype("f4").tobytes()


def _sheets(scene: Scene, overlay: Overlay, boxes: Boxes) -> list[tuple[tuple[float, ...], tuple[float, ...]]]:
    """The rectangles on the table, each as its centre and half size, and its paint. The last holds the shadows."""
    sheets = [
        (rectangle, (*(part / 255 for part in paint), 1.0)) for rectangle, paint in painted_sheets(scene, overlay.marks)
    ]
    if not len(boxes):
        return list(sheets)
    corners = boxes.corners.reshape(-1, 3)
    cast = (corners - corners[:, 2:] / _TO_LIGHT[2] * _TO_LIGHT)[:, :2]
    low, high = cast.min(axis=0) - 4, cast.max(axis=0) + 4
    return [*sheets, ((*(low + high) / 2, *(high - low) / 2), (0, 0, 0, 0))]


class Renderer:
    def __init__(self, context: Any) -> None:
        self._gl = gl = context
        self._piece_program = self._program("piece.vert", "piece.frag")
        self._shadow_program = self._program("piece.vert", "shadow.frag")
        self._table_program = self._program("table.vert", "table.frag")
        self._instances = gl.buffer(reserve=4, dynamic=True)
        buffers = [
            (gl.buffer(_bytes(np.hstack(bevelled_box()))), "3f 3f", "corner", "normal"),
            (self._instances, *_INSTANCE_LAYOUT),
        ]
        self._pieces = gl.vertex_array(self._piece_program, buffers, skip_errors=True)
        self._casters = gl.vertex_array(self._shadow_program, buffers, skip_errors=True)
        self._contact_program = self._program("contact.vert", "contact.frag")
        patch = gl.buffer(_bytes(np.array([(-1, -1), (1, -1), (1, 1), (-1, -1), (1, 1), (-1, 1)])))
        self._contacts = gl.vertex_array(self._contact_program, [(patch, "2f", "corner"), buffers[1]], skip_errors=True)
        self._sheet_program = self._program("sheet.vert", "sheet.frag")
        self._sheet = gl.vertex_array(self._sheet_program, [(patch, "2f", "corner")])
        screen = gl.buffer(_bytes(np.array([(-1, -1), (3, -1), (-1, 3)])))
        self._table = gl.vertex_array(self._table_program, [(screen, "2f", "on_screen")])

        depth = gl.depth_texture((_SHADOW_PIXELS, _SHADOW_PIXELS))
        depth.repeat_x = depth.repeat_y = False
        self._shadow_target = gl.framebuffer(depth_attachment=depth)
        self._textures = {
            "shadows": depth,
            "wood": self._texture(textures.wood()),
            "markings": self._texture(textures.markings()),
        }

    def _program(self, vertex: str, fragment: str) -> Any:
        def source(*names: str) -> str:
            return "#version 330 core\n" + "".join(asset("shaders", name).read_text("utf-8") for name in names)

        return self._gl.program(vertex_shader=source(vertex), fragment_shader=source("light.glsl", fragment))

    def _texture(self, pixels: textures.Pixels) -> Any:
        texture = self._gl.texture(pixels.shape[::-1], 1, pixels.tobytes())
        texture.build_mipmaps()
        texture.filter = (moderngl.LINEAR_MIPMAP_NEAREST, moderngl.LINEAR)
        return texture

    def draw(self, target: Any, size: tuple[int, int], scene: Scene, camera: Camera, overlay: Overlay) -> None:
        gl = self._gl
        pieces = [*scene.pieces, *filter(None, [overlay.guide, overlay.ghost])]
        boxes = Boxes.of(pieces)
        light, texel_mm = _light_matrix(boxes, camera)
        instances = _instances(pieces, boxes, overlay)

        gl.enable_only(moderngl.DEPTH_TEST | moderngl.CULL_FACE)
        self._shadow_target.use()
        self._shadow_target.clear(depth=1.0)
        self._set(self._shadow_program, {"view": light, "bevel_mm": BEVEL_MM})
        self._draw_boxes(self._casters, instances)

        target.viewport = (0, 0, *size)
        target.use()
        target.clear(*BACKDROP, 1.0, depth=1.0)
        to_room = _table_to_room(scene, overlay.table_offset_mm)
        view = camera.matrix(size[0] / size[1]) @ to_room
        shared = {
            "view": view,
            "bevel_mm": BEVEL_MM,
            "floor_from_screen": np.linalg.inv(view[np.ix_([0, 1, 3], [0, 1, 3])]),
            "light_view": light,
            "to_light": tuple(_TO_LIGHT),
            "shadow_texel": (1 / _SHADOW_PIXELS, texel_mm),
            "eye": tuple((np.linalg.inv(to_room) @ np.append(camera.eye, 1))[:3]),
            "focus": (*camera.target_mm[:2], 450 + 0.9 * camera.distance_mm),
            "backdrop": BACKDROP,
            "pip_paint": tuple(part / 255 for part in PIP),
        }
        for unit, (name, texture) in enumerate(self._textures.items()):
            texture.use(unit)
            shared[name] = unit
        for program in (self._table_program, self._sheet_program, self._contact_program, self._piece_program):
            self._set(program, shared)
        solid, ghosts = instances[: len(scene.pieces)], instances[len(scene.pieces) :]
        gl.blend_func = (moderngl.SRC_ALPHA, moderngl.ONE_MINUS_SRC_ALPHA, moderngl.ZERO, moderngl.ONE)
        # Nothing is ever under the table, so it is the background and needs no depth.
        gl.enable_only(moderngl.NOTHING)
        self._table.render()
        gl.enable_only(moderngl.BLEND)
        for rectangle, paint in _sheets(scene, overlay, boxes):
            self._set(self._sheet_program, {"rectangle": rectangle, "paint": paint})
            self._sheet.render()
        for flags, array, drawn in (
            (moderngl.BLEND, self._contacts, solid),
            (moderngl.DEPTH_TEST | moderngl.CULL_FACE, self._pieces, solid),
            (moderngl.DEPTH_TEST | moderngl.CULL_FACE | moderngl.BLEND, self._pieces, ghosts),
            (moderngl.CULL_FACE | moderngl.BLEND, self._pieces, _marker_instances(overlay.markers)),
        ):
            gl.enable_only(flags)
            self._draw_boxes(array, drawn)

    def _draw_boxes(self, array: Any, instances: Floats) -> None:
        if len(instances):
            data = _bytes(instances)
            self._instances.orphan(len(data))
            self._instances.write(data)
            array.render(instances=len(instances))

    @staticmethod
    def _set(program: Any, values: Mapping[str, object]) -> None:
        for name, value in values.items():
            if (uniform := program.get(name, None)) is None:
                continue
            if isinstance(value, np.ndarray):
                uniform.write(_bytes(value.T))
            else:
                uniform.value = value


def _instances(pieces: Sequence[Piece], boxes: Boxes, overlay: Overlay) -> Floats:
    glows = [HINTED if piece is overlay.guide else overlay.glows.get(piece.id) for piece in pieces]
    looks = [
        (
            *paint_of(piece),
            160 if piece is overlay.ghost or piece is overlay.guide else 255,
            *((*glow, 255) if glow else (0, 0, 0, 0)),
        )
        for piece, glow in zip(pieces, glows, strict=True)
    ]
    markings = [[textures.marking_of(piece)] for piece in pieces]
    poses = [boxes.centres, boxes.axes.reshape(-1, 9), boxes.halves]
    return np.hstack([*poses, np.reshape(looks, (-1, 8)) / 255, np.reshape(markings, (-1, 1))])


def _marker_instances(markers: Sequence[Marker]) -> Floats:
    no_glow_or_marking = (0, 0, 0, 0, -1)
    return np.array(
        [
            [*at_mm, *np.eye(3).ravel(), *np.divide(size_mm, 2), *np.divide(paint, 255), 0.9, *no_glow_or_marking]
            for at_mm, size_mm, paint in markers
        ]
    )


def _table_to_room(scene: Scene, offset_mm: Vector) -> Floats:
    matrix = np.eye(4)
    x, y, _ = scene.table.down
    if scene.table.tilt_deg:
        tilt = turn((-y, x, 0), scene.table.tilt_deg)
        matrix[:3, :3] = np.array([rotate(tilt, (a, b, c)) for a, b, c in np.eye(3)]).T
    matrix[:3, 3] = offset_mm
    return matrix


def _light_matrix(boxes: Boxes, camera: Camera) -> tuple[Floats, float]:
    """A parallel view from the light that just holds the pieces near the camera's target; and its texel."""
    right = cross(np.array([0.0, 0.0, 1.0]), _TO_LIGHT)
    right /= np.linalg.norm(right)
    basis = np.stack([right, cross(_TO_LIGHT, right), -_TO_LIGHT])
    target = np.array(camera.target_mm)
    near = boxes[np.linalg.norm(boxes.centres - target, axis=1) < 3 * camera.distance_mm]
    points = np.vstack([near.corners.reshape(-1, 3), target + np.array(list(product((-1, 1), repeat=3)))]) @ basis.T
    # Rounded outwards, so that the shadows' edges do not crawl while a piece moves.
    low, high = np.floor(points.min(axis=0) / 64 - 0.2) * 64, np.ceil(points.max(axis=0) / 64 + 0.2) * 64
    half = np.array([*[(high - low)[:2].max() / 2] * 2, (high - low)[2] / 2])
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = basis / half[:, None], -(low + high) / 2 / half
    return matrix, float(2 * half[0] / _SHADOW_PIXELS)
