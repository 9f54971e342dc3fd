"""Draws the X-ray with OpenGL: the pieces as glass, and the ink over them."""

from typing import Any

import moderngl
import numpy as np

from turmbau.base.arrays import Ints
from turmbau.render.instances import Instances
from turmbau.render.passes import Passes
from turmbau.render.xray.diagram import Diagram
from turmbau.render.xray.ink import LAYOUT, Ink
from turmbau.render.xray.lettering import Words, lettered
from turmbau.render.xray.palette import GLASS

_MOST_KEPT = 200  # textures of words
_UNIT = 4  # after those of the pieces
_MOST_CLEAR = 40  # the hidden edges of more pieces would be a thicket


class Painter:
    def __init__(self, gl: Any, passes: Passes) -> None:
        self._gl, self._passes = gl, passes
        self._rows = gl.buffer(reserve=4, dynamic=True)
        rows = (self._rows, " ".join(f"{count}f" for count in LAYOUT.values()) + "/i", *LAYOUT)
        self._shapes = gl.vertex_array(passes.program("ink", "ink").linked, [passes.square, rows])
        self._words = gl.vertex_array(passes.program("words", "words").linked, [passes.square])
        self._dusk = gl.vertex_array(passes.program("table", "dusk").linked, [passes.screen])
        self._textures: dict[Words, Any] = {}

    def darken_table(self) -> None:
        self._passes.program("table", "dusk")
        self._dusk.render()

    def glass(self, diagram: Diagram, pieces: Instances, nearest_first: Ints) -> None:
        """Only the nearest surface is tinted, so that a thousand pieces are as clear as three."""
        gl, passes, batches = self._gl, self._passes, pieces.glazed(GLASS, diagram.glazings, nearest_first)
        if len(nearest_first) <= _MOST_CLEAR:
            gl.enable_only(moderngl.BLEND)
            passes.surfaces("glass", batches, clearness=1.0)
            passes.bands(batches, "glass_band")
        gl.enable_only(moderngl.DEPTH_TEST | moderngl.CULL_FACE | moderngl.BLEND)
        with passes.nearest_only(batches):
            passes.surfaces("glass", batches, clearness=0.0)
            passes.bands(batches, "glass_band")

    def annotate(self, ink: Ink) -> None:
        self._gl.enable_only(moderngl.BLEND)
        if len(rows := ink.rows):
            self._rows.orphan(rows.nbytes)
            self._rows.write(rows)
            self._passes.program("ink", "ink")
            self._shapes.render(instances=len(rows))
        for writing in ink.writings:
            self._texture(writing.words).use(_UNIT)
            uniforms = {"box": tuple(writing.box), "paint": tuple(np.divide(writing.paint, 255)), "letters": _UNIT}
            self._passes.program("words", "words").set(uniforms)
            self._words.render()
        while len(self._textures) > _MOST_KEPT:
            self._textures.pop(next(iter(self._textures))).release()

    def _texture(self, words: Words) -> Any:
        image = lettered(words)
        texture = self._textures.pop(words, None) or self._gl.texture(image.size, 1, image.tobytes())
        texture.repeat_x = texture.repeat_y = False
        self._textures[words] = texture
        return texture
