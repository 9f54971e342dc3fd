"""Anti-aliasing: a canvas with several samples a pixel."""

from typing import Any

_MOST_SAMPLES = 4


class SmoothCanvas:
    def __init__(self, context: Any, size: tuple[int, int]) -> None:
        self._gl, self.size = context, size
        self.framebuffer = context.simple_framebuffer(size, samples=min(_MOST_SAMPLES, context.max_samples))
        # OpenGL lets a driver refuse the whole copy if the depth formats differ, and Qt's differs from ours.
        self._colours = context.framebuffer(self.framebuffer.color_attachments)

    def copy_to(self, target: Any) -> None:
        self._gl.copy_framebuffer(target, self._colours)

    def release(self) -> None:
        attachments = (*self.framebuffer.color_attachments, self.framebuffer.depth_attachment)
        for part in (self._colours, self.framebuffer, *attachments):
            part.release()
