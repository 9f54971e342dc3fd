"""OpenGL without a display. The context is kept, since making one takes far longer than a picture."""

import ctypes
import os
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import moderngl
import numpy as np
from numpy.typing import NDArray

from turmbau.base.errors import SetupError
from turmbau.base.system import HEADLESS_GL, remedy
from turmbau.render.camera import Camera
from turmbau.render.renderer import Overlay, Renderer
from turmbau.render.smoothing import SmoothCanvas
from turmbau.scene.model import Scene

_Result = TypeVar("_Result")
Size = tuple[int, int]


class Studio:
    """Its arrays have the top row first."""

    def __init__(self) -> None:
        try:
            backend = {"backend": "egl"} if sys.platform == "linux" else {}
            self._gl = moderngl.create_context(standalone=True, require=330, **backend)
        except Exception as error:  # glcontext raises nothing more exact
            raise SetupError(
                f"pictures need OpenGL 3.3, which did not start ({error}). {remedy(HEADLESS_GL)}"
            ) from None
        self._renderer = Renderer(self._gl)
        self._smooth: SmoothCanvas | None = None

    def _canvas(self, size: Size) -> SmoothCanvas:
        if self._smooth and self._smooth.size == size:
            return self._smooth
        if self._smooth:
            self._smooth.release()
            for buffer in (self._plain, self._labels):
                for part in (buffer, *buffer.color_attachments, buffer.depth_attachment):
                    part.release()
        self._smooth = SmoothCanvas(self._gl, size)
        self._plain: Any = self._gl.simple_framebuffer(size)
        self._labels: Any = self._gl.simple_framebuffer(size, components=2, dtype="f4")
        return self._smooth

    def colours(self, scene: Scene, camera: Camera, size: Size, overlay: Overlay, smooth: bool) -> NDArray[np.uint8]:
        canvas = self._canvas(size)
        self._renderer.draw(canvas.framebuffer if smooth else self._plain, size, scene, camera, overlay)
        if smooth:
            canvas.copy_to(self._plain)
        return np.frombuffer(self._plain.read(), np.uint8).reshape(size[1], size[0], 3)[::-1].copy()

    def labels(self, scene: Scene, camera: Camera, size: Size) -> NDArray[np.float32]:
        """For each pixel, a piece's depth and its index plus 1; or two zeros."""
        self._canvas(size)
        self._renderer.draw_labels(self._labels, size, scene, camera)
        data = self._labels.read(components=2, dtype="f4")
        return np.frombuffer(data, np.float32).reshape(size[1], size[0], 2)[::-1]

    def close(self) -> None:
        """Mesa's drawing threads end only with the display, which moderngl leaves open."""
        egl = ctypes.CDLL("libEGL.so.1")
        egl.eglGetCurrentDisplay.restype = ctypes.c_void_p
        display = ctypes.c_void_p(egl.eglGetCurrentDisplay())
        self._gl.__exit__(None, None, None)  # unbinds it
        self._gl.release()
        egl.eglReleaseThread()
        egl.eglTerminate(display)


class _Keeper:
    """A thread has one OpenGL context at a time, and the caller's may belong to a window. So this has its own."""

    def __init__(self) -> None:
        self.start_afresh()

    def start_afresh(self) -> None:
        self._thread = ThreadPoolExecutor(1, "turmbau-studio")
        self._studio: Studio | None = None

    def run(self, work: Callable[[Studio], _Result]) -> _Result:
        def on_thread() -> _Result:
            self._studio = self._studio or Studio()
            return work(self._studio)

        return self._thread.submit(on_thread).result()

    def close(self) -> None:
        if self._studio:
            self.run(Studio.close)
            self._thread.shutdown()
            self.start_afresh()


_KEEPER = _Keeper()
in_studio = _KEEPER.run
if sys.platform == "linux":  # a forked worker has none of its parent's threads, and would wait for them for ever
    os.register_at_fork(before=_KEEPER.close, after_in_child=_KEEPER.start_afresh)
