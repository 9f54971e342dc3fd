"""Draws a scene with OpenGL 3.3.

Software OpenGL pays for each pixel that is shaded. So the table is one screen-filling triangle with a very cheap
shader, and paper, marks and shadows are rectangles over it, no larger than they need be.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import moderngl
import numpy as np
from numpy.typing import NDArray

from turmbau.base.arrays import Floats, Ints
from turmbau.geometry.posing import solids_of
from turmbau.geometry.solids import Solids
from turmbau.render import textures
from turmbau.render.camera import Camera
from turmbau.render.light import light_on
from turmbau.render.looks import BACKDROP, HINTED, PIP, TO_LIGHT, Rgb, paint_of, painted_sheets
from turmbau.render.meshes import BOX, CONTACT_SHADOW_MM, Mesh, mesh_of
from turmbau.render.orbit import Orbit
from turmbau.render.passes import Batches, Passes
from turmbau.scene.model import Scene, Sheet
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import ZERO, Vector

_SHADOW_PIXELS = (320, 768)  # few, and smoothed: that softens the shadows and costs little
_NEAR_SHARE, _LEAST_NEAR_MM = 0.05, 0.5
_MOST_SAMPLES = 4  # in a pixel, against aliasing
_SOLID = moderngl.DEPTH_TEST | moderngl.CULL_FACE
_BLENDED = (moderngl.SRC_ALPHA, moderngl.ONE_MINUS_SRC_ALPHA, moderngl.ZERO, moderngl.ONE)
_SHADOWS_ONLY = (0.0, 0.0, 0.0, 0.0)  # as a sheet's paint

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


class Renderer:
    def __init__(self, context: Any) -> None:
        self._gl, self._passes = context, Passes(context)
        self._canvases: dict[str, Any] = {}
        self._shadow_maps = {pixels: self._shadow_map(pixels) for pixels in _SHADOW_PIXELS}
        self._textures = {"wood": self._texture(textures.wood()), "markings": self._texture(textures.markings())}

    def _shadow_map(self, pixels: int) -> Any:
        depth = self._gl.depth_texture((pixels, pixels))
        depth.repeat_x = depth.repeat_y = False
        return self._gl.framebuffer(depth_attachment=depth)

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
        gl, passes = self._gl, self._passes
        if isinstance(camera, Orbit):
            camera = camera.camera_on(scene.table, overlay.table_offset_mm)
        pieces = [*scene.pieces, *filter(None, [overlay.guide, overlay.ghost])]
        solids, meshes = solids_of(pieces), [mesh_of(piece) for piece in pieces]
        gaps_mm, instances = _gaps_mm(camera, solids), _instances(pieces, solids, overlay)
        sight_mm = _sight_mm(camera, gaps_mm)
        light = light_on(solids, meshes, camera.target_mm, sight_mm)
        shadow_pixels = _SHADOW_PIXELS[max(size) > _SHADOW_PIXELS[0]]
        shadow_map = self._shadow_maps[shadow_pixels]

        shadow_map.use()
        shadow_map.clear(depth=1.0)
        passes.share({"view": light.view})
        gl.enable_only(_SOLID)
        passes.surfaces("shadow", _batches(meshes, instances, light.casters))

        target.viewport = (0, 0, *size)
        target.use()
        target.clear(*BACKDROP, 1.0, depth=1.0)
        view, sees_table = _clip_matrix(camera, size, gaps_mm), camera.eye_mm[2] > 0
        shared = {
            "view": view,
            "floor_from_screen": np.linalg.inv(view[np.ix_([0, 1, 3], [0, 1, 3])]) if sees_table else np.eye(3),
            "light_view": light.view,
            "to_light": TO_LIGHT,
            "shadow_texel": (1 / shadow_pixels, light.width_mm / shadow_pixels),
            "contact_mm": CONTACT_SHADOW_MM,
            "eye": camera.eye_mm,
            "focus": (*camera.target_mm[:2], 450 + 0.9 * sight_mm),
            "backdrop": BACKDROP,
            "pip_paint": tuple(part / 255 for part in PIP),
        }
        for unit, (name, texture) in enumerate({"shadows": shadow_map.depth_attachment, **self._textures}.items()):
            texture.use(unit)
            shared[name] = unit
        passes.share(shared)
        nearest_first = np.argsort(gaps_mm[: len(scene.pieces)])  # what is hidden is then not shaded
        solid = _batches(meshes, instances, nearest_first)
        gl.blend_func = _BLENDED
        # Nothing is ever under the table, so it is the background and needs no depth.
        if sees_table:
            gl.enable_only(moderngl.NOTHING)
            passes.table()
            gl.enable_only(moderngl.BLEND)
            for rectangle, paint in painted_sheets(scene, overlay.marks):
                passes.sheet(rectangle, (*(part / 255 for part in paint), 1.0))
            if light.shaded:
                passes.sheet(light.shaded, _SHADOWS_ONLY)
            passes.contact_shadows(solid)
        gl.enable_only(_SOLID)
        passes.surfaces("piece", solid)
        gl.enable_only(_SOLID | moderngl.BLEND)
        passes.bands(solid)
        self._draw_ghosts(_batches(meshes, instances, np.arange(len(scene.pieces), len(pieces))))
        if overlay.markers:
            gl.enable_only(moderngl.CULL_FACE | moderngl.BLEND)
            passes.surfaces("piece", {BOX: _marker_instances(overlay.markers)})

    def _draw_ghosts(self, ghosts: Batches) -> None:
        """A hollow one can hide part of itself, so it lays down its depth first."""
        self._gl.depth_func, self._gl.blend_func = "<=", (moderngl.ZERO, moderngl.ONE)
        self._passes.surfaces("piece", {mesh: each for mesh, each in ghosts.items() if not mesh.is_box})
        self._gl.blend_func = _BLENDED
        self._passes.surfaces("piece", ghosts)
        self._passes.bands(ghosts)
        self._gl.depth_func = "<"

    def colours(self, size: Size, scene: Scene, camera: Camera, overlay: Overlay, smooth: bool) -> textures.Pixels:
        """By row, from the top, and then by column."""
        canvas, draw = self._canvas("colours", size), self.draw_smoothly if smooth else self.draw
        draw(canvas, size, scene, camera, overlay)
        return np.frombuffer(canvas.read(), np.uint8).reshape(size[1], size[0], 3)[::-1].copy()

    def labels(self, size: Size, scene: Scene, camera: Camera) -> NDArray[np.float32]:
        """For each pixel, a piece's depth and its index plus 1; or two zeros."""
        canvas, solids = self._canvas("labels", size, components=2, dtype="f4"), solids_of(scene.pieces)
        instances, indices = _instances(scene.pieces, solids, Overlay()), np.arange(len(solids))
        instances[:, -1] = 1 + indices
        canvas.use()
        canvas.clear(depth=1.0)
        self._passes.share({"view": _clip_matrix(camera, size, _gaps_mm(camera, solids))})
        self._gl.enable_only(_SOLID)
        self._passes.surfaces("labels", _batches([mesh_of(piece) for piece in scene.pieces], instances, indices))
        return np.frombuffer(canvas.read(components=2, dtype="f4"), np.float32).reshape(size[1], size[0], 2)[::-1]


def _batches(meshes: Sequence[Mesh], instances: Floats, chosen: Ints) -> Batches:
    alike: dict[Mesh, list[int]] = {}
    for index in chosen.tolist():
        alike.setdefault(meshes[index], []).append(index)
    return {mesh: instances[indices] for mesh, indices in alike.items()}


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
    poses = [solids.centres, solids.axes.reshape(-1, 9), solids.sizes / 2]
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


def _sight_mm(camera: Camera, gaps_mm: Floats) -> float:
    """How far off the things of interest are. A target may be given only for its direction."""
    return max(math.dist(camera.eye_mm, camera.target_mm), min(gaps_mm.tolist(), default=0))


def _clip_matrix(camera: Camera, size: Size, gaps_mm: Floats) -> Floats:
    """From the table's coordinates to clip space. Nothing is too far, and the near plane is short of all there is."""
    right, down, forward, one = camera.extrinsics
    nearest_mm = gaps_mm.min(initial=camera.eye_mm[2] if camera.eye_mm[2] > 0 else 1e4)
    near_mm, focal = max(nearest_mm * _NEAR_SHARE, _LEAST_NEAR_MM), camera.intrinsics(size)[0, 0]
    return np.stack([2 * focal / size[0] * right, -2 * focal / size[1] * down, forward - 2 * near_mm * one, forward])
