"""Draws a scene with OpenGL 3.3.

Software OpenGL pays for each pixel that is shaded. So the table is one screen-filling triangle with a very cheap
shader, and paper, marks and shadows are rectangles over it, no larger than they need be.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import moderngl
import numpy as np
from numpy.typing import NDArray

from turmbau.base.arrays import UP, Floats, cross
from turmbau.base.resources import asset
from turmbau.geometry.posing import solids_of
from turmbau.geometry.solids import Solids
from turmbau.render import textures
from turmbau.render.camera import Camera
from turmbau.render.looks import BACKDROP, HINTED, PIP, TO_LIGHT, Rgb, paint_of, painted_sheets
from turmbau.render.meshes import BEVEL_MM, FACE_VERTICES, bevelled_box
from turmbau.render.orbit import Orbit
from turmbau.scene.model import Scene, Sheet
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import ZERO, Vector
from turmbau.scene.shapes.parts import CORNER_SIGNS

_SHADOW_PIXELS = (320, 768)  # few, and smoothed: that softens the shadows and costs little
_TO_LIGHT = np.array(TO_LIGHT)
_NEAR_SHARE, _LEAST_NEAR_MM = 0.05, 0.5
_MOST_SAMPLES = 4  # in a pixel, against aliasing
_INSTANCE_FORMAT = "3f 3f 3f 3f 3f 4f 4f 1f/i"
_INSTANCE_FIELDS = ("centre", "axis_x", "axis_y", "axis_z", "half_size", "paint", "glow", "marking")
_SOLID = moderngl.DEPTH_TEST | moderngl.CULL_FACE

Size = tuple[int, int]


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


def _sheets(scene: Scene, overlay: Overlay, solids: Solids) -> Iterator[dict[str, tuple[float, ...]]]:
    """The rectangles on the table, each as its centre and half size, and its paint. The last holds the shadows."""
    for rectangle, paint in painted_sheets(scene, overlay.marks):
        yield {"rectangle": rectangle, "paint": (*(part / 255 for part in paint), 1.0)}
    if len(solids):
        corners = solids.corners.reshape(-1, 3)
        cast = (corners - corners[:, 2:] / _TO_LIGHT[2] * _TO_LIGHT)[:, :2]
        low, high = cast.min(axis=0) - 4, cast.max(axis=0) + 4
        yield {"rectangle": (*(low + high) / 2, *(high - low) / 2), "paint": (0, 0, 0, 0)}


class Renderer:
    def __init__(self, context: Any) -> None:
        self._gl = gl = context
        self._instances = gl.buffer(reserve=4, dynamic=True)
        instances = (self._instances, _INSTANCE_FORMAT, *_INSTANCE_FIELDS)
        box = np.hstack(bevelled_box())
        bevelled = (gl.buffer(_bytes(box)), "3f 3f", "corner", "normal")
        sharp = (gl.buffer(_bytes(box[:FACE_VERTICES])), "3f 3f", "corner", "normal")
        patch = (gl.buffer(_bytes(np.array([(-1, -1), (1, -1), (1, 1), (-1, -1), (1, 1), (-1, 1)]))), "2f", "corner")
        screen = (gl.buffer(_bytes(np.array([(-1, -1), (3, -1), (-1, 3)]))), "2f", "on_screen")
        self._pieces = self._drawable("piece", "piece", bevelled, instances)
        self._casters = self._drawable("piece", "shadow", sharp, instances)
        self._labelled = self._drawable("piece", "labels", sharp, instances)
        self._contacts = self._drawable("contact", "contact", patch, instances)
        self._sheet = self._drawable("sheet", "sheet", patch)
        self._table = self._drawable("table", "table", screen)
        self._canvases: dict[str, Any] = {}
        self._shadow_maps = {pixels: self._shadow_map(pixels) for pixels in _SHADOW_PIXELS}
        self._textures = {"wood": self._texture(textures.wood()), "markings": self._texture(textures.markings())}

    def _shadow_map(self, pixels: int) -> Any:
        depth = self._gl.depth_texture((pixels, pixels))
        depth.repeat_x = depth.repeat_y = False
        return self._gl.framebuffer(depth_attachment=depth)

    def _drawable(self, vertex_shader: str, fragment_shader: str, *buffers: tuple[Any, ...]) -> Any:
        def source(*names: str) -> str:
            return "#version 330 core\n" + "".join(asset("shaders", name).read_text("utf-8") for name in names)

        program = self._gl.program(source(f"{vertex_shader}.vert"), source("light.glsl", f"{fragment_shader}.frag"))
        return self._gl.vertex_array(program, buffers, skip_errors=True)

    def _texture(self, pixels: textures.Pixels) -> Any:
        texture = self._gl.texture(pixels.shape[::-1], 1, pixels.tobytes())
        texture.build_mipmaps()
        texture.filter = (moderngl.LINEAR_MIPMAP_NEAREST, moderngl.LINEAR)
        return texture

    def _canvas(self, name: str, size: Size, **format: object) -> Any:
        """A framebuffer, which is kept until one of another size is needed."""
        if any(canvas.size != size for canvas in self._canvases.values()):
            for canvas in self._canvases.values():
                for part in (canvas, *canvas.color_attachments, canvas.depth_attachment):
                    part.release()
            self._canvases = {}
        if name not in self._canvases:
            self._canvases[name] = self._gl.simple_framebuffer(size, **format)
        return self._canvases[name]

    def draw_smoothly(self, target: Any, size: Size, scene: Scene, camera: Camera | Orbit, overlay: Overlay) -> None:
        canvas = self._canvas("smooth", size, samples=min(_MOST_SAMPLES, self._gl.max_samples))
        self.draw(canvas, size, scene, camera, overlay)
        # OpenGL lets a driver refuse the whole copy if the depth formats differ, and Qt's differs from ours.
        self._gl.copy_framebuffer(target, colours := self._gl.framebuffer(canvas.color_attachments))
        target.use()
        colours.release()

    def draw(self, target: Any, size: Size, scene: Scene, camera: Camera | Orbit, overlay: Overlay) -> None:
        gl = self._gl
        if isinstance(camera, Orbit):
            camera = camera.camera_on(scene.table, overlay.table_offset_mm)
        pieces = [*scene.pieces, *filter(None, [overlay.guide, overlay.ghost])]
        solids = solids_of(pieces)
        light, lit_width_mm = _light_matrix(solids, camera)
        shadow_pixels = _SHADOW_PIXELS[max(size) > _SHADOW_PIXELS[0]]
        shadow_map = self._shadow_maps[shadow_pixels]
        instances = _instances(pieces, solids, overlay)

        shadow_map.use()
        shadow_map.clear(depth=1.0)
        _set(self._casters, {"view": light, "bevel_mm": 0.0})
        self._draw_boxes(self._casters, instances, _SOLID)

        target.viewport = (0, 0, *size)
        target.use()
        target.clear(*BACKDROP, 1.0, depth=1.0)
        view, sees_table = _clip_matrix(camera, size, solids), camera.eye_mm[2] > 0
        shared = {
            "view": view,
            "bevel_mm": BEVEL_MM,
            "floor_from_screen": np.linalg.inv(view[np.ix_([0, 1, 3], [0, 1, 3])]) if sees_table else np.eye(3),
            "light_view": light,
            "to_light": tuple(_TO_LIGHT),
            "shadow_texel": (1 / shadow_pixels, lit_width_mm / shadow_pixels),
            "eye": camera.eye_mm,
            "focus": (*camera.target_mm[:2], 450 + 0.9 * _sight_mm(camera, solids)),
            "backdrop": BACKDROP,
            "pip_paint": tuple(part / 255 for part in PIP),
        }
        for unit, (name, texture) in enumerate({"shadows": shadow_map.depth_attachment, **self._textures}.items()):
            texture.use(unit)
            shared[name] = unit
        for drawable in (self._table, self._sheet, self._contacts, self._pieces):
            _set(drawable, shared)
        nearest_first = np.argsort(_gaps_mm(camera, solids)[: len(scene.pieces)])  # what is hidden is then not shaded
        solid, ghosts = instances[nearest_first], instances[len(scene.pieces) :]
        gl.blend_func = (moderngl.SRC_ALPHA, moderngl.ONE_MINUS_SRC_ALPHA, moderngl.ZERO, moderngl.ONE)
        # Nothing is ever under the table, so it is the background and needs no depth.
        if sees_table:
            gl.enable_only(moderngl.NOTHING)
            self._table.render()
            gl.enable_only(moderngl.BLEND)
            for sheet in _sheets(scene, overlay, solids):
                _set(self._sheet, sheet)
                self._sheet.render()
            self._draw_boxes(self._contacts, solid, moderngl.BLEND)
        self._draw_boxes(self._pieces, solid, _SOLID)
        self._draw_boxes(self._pieces, ghosts, _SOLID | moderngl.BLEND)
        self._draw_boxes(self._pieces, _marker_instances(overlay.markers), moderngl.CULL_FACE | moderngl.BLEND)

    def colours(self, size: Size, scene: Scene, camera: Camera, overlay: Overlay, smooth: bool) -> textures.Pixels:
        """By row, from the top, and then by column."""
        canvas, draw = self._canvas("colours", size), self.draw_smoothly if smooth else self.draw
        draw(canvas, size, scene, camera, overlay)
        return np.frombuffer(canvas.read(), np.uint8).reshape(size[1], size[0], 3)[::-1].copy()

    def labels(self, size: Size, scene: Scene, camera: Camera) -> NDArray[np.float32]:
        """For each pixel, a piece's depth and its index plus 1; or two zeros. Edges are sharp, as in the physics."""
        canvas, solids = self._canvas("labels", size, components=2, dtype="f4"), solids_of(scene.pieces)
        instances = _instances(scene.pieces, solids, Overlay())
        instances[:, -1] = 1 + np.arange(len(solids))
        canvas.use()
        canvas.clear(depth=1.0)
        _set(self._labelled, {"view": _clip_matrix(camera, size, solids), "bevel_mm": 0.0})
        self._draw_boxes(self._labelled, instances, _SOLID)
        return np.frombuffer(canvas.read(components=2, dtype="f4"), np.float32).reshape(size[1], size[0], 2)[::-1]

    def _draw_boxes(self, drawable: Any, instances: Floats, flags: int) -> None:
        self._gl.enable_only(flags)
        if len(instances):
            data = _bytes(instances)
            self._instances.orphan(len(data))
            self._instances.write(data)
            drawable.render(instances=len(instances))


def _set(drawable: Any, uniforms: Mapping[str, object]) -> None:
    """Those of them that its shaders use."""
    for name in uniforms.keys() & drawable.program:
        if isinstance(value := uniforms[name], np.ndarray):
            drawable.program[name].write(_bytes(value.T))
        else:
            drawable.program[name].value = value


def _instances(pieces: Sequence[Piece], solids: Solids, overlay: Overlay) -> Floats:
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
    poses = [solids.centres, solids.axes.reshape(-1, 9), solids.halves]
    return np.hstack([*poses, np.reshape(looks, (-1, 8)) / 255, np.reshape(markings, (-1, 1))])


def _marker_instances(markers: Sequence[Marker]) -> Floats:
    no_glow_or_marking = (0, 0, 0, 0, -1)
    return np.array(
        [
            [*at_mm, *np.eye(3).ravel(), *np.divide(size_mm, 2), *np.divide(paint, 255), 0.9, *no_glow_or_marking]
            for at_mm, size_mm, paint in markers
        ]
    )


def _gaps_mm(camera: Camera, solids: Solids) -> Floats:
    """From the eye to each piece, at least."""
    return np.asarray(np.linalg.norm(solids.centres - camera.eye_mm, axis=1) - solids.radii)


def _sight_mm(camera: Camera, solids: Solids) -> float:
    """How far off the things of interest are. A target may be given only for its direction."""
    return max(math.dist(camera.eye_mm, camera.target_mm), min(_gaps_mm(camera, solids).tolist(), default=0))


def _clip_matrix(camera: Camera, size: Size, solids: Solids) -> Floats:
    """From the table's coordinates to clip space. Nothing is too far, and the near plane is short of all there is."""
    right, down, forward, one = camera.extrinsics
    nearest_mm = _gaps_mm(camera, solids).min(initial=camera.eye_mm[2] if camera.eye_mm[2] > 0 else 1e4)
    near_mm, focal = max(nearest_mm * _NEAR_SHARE, _LEAST_NEAR_MM), camera.intrinsics(size)[0, 0]
    return np.stack([2 * focal / size[0] * right, -2 * focal / size[1] * down, forward - 2 * near_mm * one, forward])


def _light_matrix(solids: Solids, camera: Camera) -> tuple[Floats, float]:
    """A parallel view from the light that just holds the pieces near the camera's target; and its width."""
    right = cross(UP, _TO_LIGHT)
    right /= np.linalg.norm(right)
    basis = np.stack([right, cross(_TO_LIGHT, right), -_TO_LIGHT])
    target = np.array(camera.target_mm)
    near = solids[np.linalg.norm(solids.centres - target, axis=1) < 3 * _sight_mm(camera, solids)]
    points = np.vstack([near.corners.reshape(-1, 3), target + CORNER_SIGNS]) @ basis.T
    # Rounded outwards, so that the shadows' edges do not crawl while a piece moves.
    low, high = np.floor(points.min(axis=0) / 64 - 0.2) * 64, np.ceil(points.max(axis=0) / 64 + 0.2) * 64
    half = np.array([*[(high - low)[:2].max() / 2] * 2, (high - low)[2] / 2])
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = basis / half[:, None], -(low + high) / 2 / half
    return matrix, float(2 * half[0])
