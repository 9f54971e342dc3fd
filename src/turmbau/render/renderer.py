"""Draws a scene with OpenGL 3.3."""

import math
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
from turmbau.render.meshes import BEVEL_MM, FACE_VERTICES, bevelled_box
from turmbau.render.orbit import Orbit
from turmbau.scene.model import Scene, Sheet
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import ZERO, Vector

_SHADOW_PIXELS = (320, 768)  # few, and smoothed: that softens the shadows and costs little
_TO_LIGHT = np.array(TO_LIGHT)
_NEAR_SHARE, _LEAST_NEAR_MM = 0.05, 0.5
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
    paints: Mapping[str, Rgb] = field(default_factory=dict)
    """By id, in place of the pieces' own."""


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
        sharp = [(gl.buffer(_bytes(np.hstack(bevelled_box())[:FACE_VERTICES])), *buffers[0][1:]), buffers[1]]
        self._casters = gl.vertex_array(self._shadow_program, sharp, skip_errors=True)
        self._labelled = gl.vertex_array(self._program("piece.vert", "labels.frag"), sharp, skip_errors=True)
        self._contact_program = self._program("contact.vert", "contact.frag")
        patch = gl.buffer(_bytes(np.array([(-1, -1), (1, -1), (1, 1), (-1, -1), (1, 1), (-1, 1)])))
        self._contacts = gl.vertex_array(self._contact_program, [(patch, "2f", "corner"), buffers[1]], skip_errors=True)
        self._sheet_program = self._program("sheet.vert", "sheet.frag")
        self._sheet = gl.vertex_array(self._sheet_program, [(patch, "2f", "corner")])
        screen = gl.buffer(_bytes(np.array([(-1, -1), (3, -1), (-1, 3)])))
        self._table = gl.vertex_array(self._table_program, [(screen, "2f", "on_screen")])

        self._shadow_maps = {pixels: self._shadow_map(pixels) for pixels in _SHADOW_PIXELS}
        self._textures = {"wood": self._texture(textures.wood()), "markings": self._texture(textures.markings())}

    def _shadow_map(self, pixels: int) -> Any:
        depth = self._gl.depth_texture((pixels, pixels))
        depth.repeat_x = depth.repeat_y = False
        return self._gl.framebuffer(depth_attachment=depth)

    def _program(self, vertex: str, fragment: str) -> Any:
        def source(*names: str) -> str:
            return "#version 330 core\n" + "".join(asset("shaders", name).read_text("utf-8") for name in names)

        return self._gl.program(vertex_shader=source(vertex), fragment_shader=source("light.glsl", fragment))

    def _texture(self, pixels: textures.Pixels) -> Any:
        texture = self._gl.texture(pixels.shape[::-1], 1, pixels.tobytes())
        texture.build_mipmaps()
        texture.filter = (moderngl.LINEAR_MIPMAP_NEAREST, moderngl.LINEAR)
        return texture

    def draw(self, target: Any, size: tuple[int, int], scene: Scene, camera: Camera | Orbit, overlay: Overlay) -> None:
        gl = self._gl
        if isinstance(camera, Orbit):
            camera = camera.camera_on(scene.table, overlay.table_offset_mm)
        pieces = [*scene.pieces, *filter(None, [overlay.guide, overlay.ghost])]
        boxes = Boxes.of(pieces)
        light, lit_width_mm = _light_matrix(boxes, camera)
        shadow_pixels = _SHADOW_PIXELS[max(size) > _SHADOW_PIXELS[0]]
        shadow_map = self._shadow_maps[shadow_pixels]
        instances = _instances(pieces, boxes, overlay)

        gl.enable_only(moderngl.DEPTH_TEST | moderngl.CULL_FACE)
        shadow_map.use()
        shadow_map.clear(depth=1.0)
        self._set(self._shadow_program, {"view": light, "bevel_mm": 0.0})
        self._draw_boxes(self._casters, instances)

        target.viewport = (0, 0, *size)
        target.use()
        target.clear(*BACKDROP, 1.0, depth=1.0)
        view, sees_table = _clip_matrix(camera, size, boxes), camera.eye_mm[2] > 0
        shared = {
            "view": view,
            "bevel_mm": BEVEL_MM,
            "floor_from_screen": np.linalg.inv(view[np.ix_([0, 1, 3], [0, 1, 3])]) if sees_table else np.eye(3),
            "light_view": light,
            "to_light": tuple(_TO_LIGHT),
            "shadow_texel": (1 / shadow_pixels, lit_width_mm / shadow_pixels),
            "eye": camera.eye_mm,
            "focus": (*camera.target_mm[:2], 450 + 0.9 * _sight_mm(camera, boxes)),
            "backdrop": BACKDROP,
            "pip_paint": tuple(part / 255 for part in PIP),
        }
        for unit, (name, texture) in enumerate({"shadows": shadow_map.depth_attachment, **self._textures}.items()):
            texture.use(unit)
            shared[name] = unit
        for program in (self._table_program, self._sheet_program, self._contact_program, self._piece_program):
            self._set(program, shared)
        nearest_first = np.argsort(_gaps_mm(camera, boxes)[: len(scene.pieces)])  # what is hidden is then not shaded
        solid, ghosts = instances[nearest_first], instances[len(scene.pieces) :]
        gl.blend_func = (moderngl.SRC_ALPHA, moderngl.ONE_MINUS_SRC_ALPHA, moderngl.ZERO, moderngl.ONE)
        # Nothing is ever under the table, so it is the background and needs no depth.
        if sees_table:
            gl.enable_only(moderngl.NOTHING)
            self._table.render()
            gl.enable_only(moderngl.BLEND)
            for rectangle, paint in _sheets(scene, overlay, boxes):
                self._set(self._sheet_program, {"rectangle": rectangle, "paint": paint})
                self._sheet.render()
            self._draw_boxes(self._contacts, solid)
        for flags, array, drawn in (
            (moderngl.DEPTH_TEST | moderngl.CULL_FACE, self._pieces, solid),
            (moderngl.DEPTH_TEST | moderngl.CULL_FACE | moderngl.BLEND, self._pieces, ghosts),
            (moderngl.CULL_FACE | moderngl.BLEND, self._pieces, _marker_instances(overlay.markers)),
        ):
            gl.enable_only(flags)
            self._draw_boxes(array, drawn)

    def draw_labels(self, target: Any, size: tuple[int, int], scene: Scene, camera: Camera) -> None:
        """Each piece's depth and its index plus 1. The edges are sharp here, as they are in the physics."""
        boxes = Boxes.of(scene.pieces)
        instances = _instances(scene.pieces, boxes, Overlay())
        instances[:, -1] = 1 + np.arange(len(boxes))
        target.use()
        target.clear(depth=1.0)
        self._gl.enable_only(moderngl.DEPTH_TEST | moderngl.CULL_FACE)
        self._set(self._labelled.program, {"view": _clip_matrix(camera, size, boxes), "bevel_mm": 0.0})
        self._draw_boxes(self._labelled, instances)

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
            *(overlay.paints.get(piece.id) or paint_of(piece)),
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


def _gaps_mm(camera: Camera, boxes: Boxes) -> Floats:
    """From the eye to each piece, at least."""
    return np.asarray(np.linalg.norm(boxes.centres - camera.eye_mm, axis=1) - np.linalg.norm(boxes.halves, axis=1))


def _sight_mm(camera: Camera, boxes: Boxes) -> float:
    """How far off the things of interest are. A target may be given only for its direction."""
    return max(math.dist(camera.eye_mm, camera.target_mm), min(_gaps_mm(camera, boxes).tolist(), default=0))


def _clip_matrix(camera: Camera, size: tuple[int, int], boxes: Boxes) -> Floats:
    """From the table's coordinates to clip space. Nothing is too far, and the near plane is short of all there is."""
    right, down, forward, one = camera.extrinsics
    nearest_mm = _gaps_mm(camera, boxes).min(initial=camera.eye_mm[2] if camera.eye_mm[2] > 0 else 1e4)
    near_mm, focal = max(nearest_mm * _NEAR_SHARE, _LEAST_NEAR_MM), camera.intrinsics(size)[0, 0]
    return np.stack([2 * focal / size[0] * right, -2 * focal / size[1] * down, forward - 2 * near_mm * one, forward])


def _light_matrix(boxes: Boxes, camera: Camera) -> tuple[Floats, float]:
    """A parallel view from the light that just holds the pieces near the camera's target; and its width."""
    right = cross(np.array([0.0, 0.0, 1.0]), _TO_LIGHT)
    right /= np.linalg.norm(right)
    basis = np.stack([right, cross(_TO_LIGHT, right), -_TO_LIGHT])
    target = np.array(camera.target_mm)
    near = boxes[np.linalg.norm(boxes.centres - target, axis=1) < 3 * _sight_mm(camera, boxes)]
    points = np.vstack([near.corners.reshape(-1, 3), target + np.array(list(product((-1, 1), repeat=3)))]) @ basis.T
    # Rounded outwards, so that the shadows' edges do not crawl while a piece moves.
    low, high = np.floor(points.min(axis=0) / 64 - 0.2) * 64, np.ceil(points.max(axis=0) / 64 + 0.2) * 64
    half = np.array([*[(high - low)[:2].max() / 2] * 2, (high - low)[2] / 2])
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = basis / half[:, None], -(low + high) / 2 / half
    return matrix, float(2 * half[0])
