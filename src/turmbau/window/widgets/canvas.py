"""Draws a scene in a widget, with a banner over it. Qt provides the OpenGL, and lends it to moderngl."""

from typing import Any

import moderngl
from PySide6.QtCore import QPointF, Qt, QTimer
from PySide6.QtGui import QImage, QOpenGLContext, QPixmap, QResizeEvent, QSurfaceFormat
from PySide6.QtOpenGLWidgets import QOpenGLWidget
from PySide6.QtWidgets import QWidget

from turmbau.base.errors import SetupError
from turmbau.base.system import remedy
from turmbau.render.orbit import Orbit
from turmbau.render.renderer import Overlay, Renderer
from turmbau.render.xray.ink import Box
from turmbau.scene.model import BARE_TABLE, Scene
from turmbau.scene.rotations import Vector
from turmbau.window.widgets.basics import floating, label

_VERSION = (3, 3)
_BELOW_LEGEND = 100  # pixels from the top, where the X-ray has it
_SOFTWARE_RENDERERS = ("llvmpipe", "softpipe", "swiftshader", "software")


def surface_format() -> QSurfaceFormat:
    surface = QSurfaceFormat()
    surface.setRenderableType(QSurfaceFormat.RenderableType.OpenGL)  # under EGL, Qt might choose OpenGL ES
    surface.setVersion(*_VERSION)
    surface.setProfile(QSurfaceFormat.OpenGLContextProfile.CoreProfile)  # macOS has 3.3 in no other
    surface.setDepthBufferSize(24)
    return surface


def require_opengl() -> None:
    """Qt settles for an older version without a word."""
    context = QOpenGLContext()
    if not context.create() or (context.format().majorVersion(), context.format().minorVersion()) < _VERSION:
        raise SetupError(f"the window needs OpenGL 3.3, which this display does not offer. {remedy({})}")


class _Loader:
    """Only Qt knows which library its context came from: GLX, EGL, the system's own or a software one."""

    def __init__(self, context: QOpenGLContext) -> None:
        self._context = context

    def load_opengl_function(self, name: str) -> int:
        return self._context.getProcAddress(name.encode())


class Canvas(QOpenGLWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setMinimumSize(360, 300)
        self.camera = Orbit()
        self._scene, self._overlay = BARE_TABLE, Overlay()
        self._gl: Any = None
        self._scratch: Any = None
        self._in_software = False
        self._drawn: object = None
        self._drawn_poses: object = None
        self._polish_timer = QTimer(self, singleShot=True, interval=150)
        self._polish_timer.timeout.connect(self.update)
        self._renderer: Renderer | None = None
        self.banner = floating(label(role="banner"), over=self)
        self.banner.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._posted = ""
        self._banner_timer = QTimer(self, singleShot=True)
        self._banner_timer.timeout.connect(lambda: self._show_banner(self._posted))

    @property
    def aspect(self) -> float:
        return self.width() / self.height()

    def display(self, scene: Scene, overlay: Overlay) -> None:
        if (scene, overlay) != (self._scene, self._overlay) or overlay.poses is not self._overlay.poses:
            self._scene, self._overlay = scene, overlay
            self.update()

    def announce(self, text: str, seconds: float = 6.0) -> None:
        self._show_banner(text)
        self._banner_timer.start(round(1000 * seconds))

    def post(self, text: str) -> None:
        """What the banner says whenever nothing is announced."""
        if text != self._posted:
            self._posted = text
            self._show_banner(text)

    def _show_banner(self, text: str) -> None:
        self.banner.setText(text)
        self._place_banner()
        self.banner.setVisible(bool(text))

    def _place_banner(self) -> None:
        self.banner.ensurePolished()
        text_width = self.banner.fontMetrics().size(0, self.banner.text()).width()
        width = min(self.width() - 32, text_width + 56)
        top = _BELOW_LEGEND if self._overlay.diagram else 14
        self.banner.setGeometry((self.width() - width) // 2, top, width, self.banner.heightForWidth(width))

    def pixel_of(self, point_mm: Vector) -> QPointF:
        x, y = self.camera.project(point_mm, self.aspect)
        return QPointF((x + 1) / 2 * self.width(), (1 - y) / 2 * self.height())

    def initializeGL(self) -> None:
        moderngl.init_context(_Loader(self.context()))  # each view needs a context of its own
        self._gl = moderngl.get_context()
        self._renderer, self._scratch = Renderer(self._gl), None
        self._in_software = any(name in self._gl.info["GL_RENDERER"].lower() for name in _SOFTWARE_RENDERERS)

    def _covered(self) -> list[Box]:
        """By the widgets that float over it. One as wide as the view is see-through."""
        places = (each.geometry() for each in self.children() if isinstance(each, QWidget) and each.isVisible())
        return [Box(at.left(), at.top(), at.right(), at.bottom()) for at in places if at.width() < self.width()]

    def paintGL(self) -> None:
        if not self._renderer:
            return
        size = (round(self.width() * self.devicePixelRatio()), round(self.height() * self.devicePixelRatio()))
        self._renderer.pixels_a_point, self._renderer.covered = self.devicePixelRatio(), self._covered()
        target = self._gl.detect_framebuffer(self.defaultFramebufferObject())
        now = (self._scene, self.camera, self._overlay)
        changed = self._drawn != now or self._drawn_poses is not self._overlay.poses
        self._drawn, self._drawn_poses = now, self._overlay.poses
        # Without a graphics card, anti-aliasing waits until the motion has stopped.
        if self._in_software and (changed or not (self._overlay.poses is None or self._overlay.is_paused)):
            self._renderer.draw(target, size, *now)
            if changed:
                self._polish_timer.start()
        else:
            self._renderer.draw_smoothly(target, size, *now)

    def snapshot(self, scene: Scene, camera: Orbit, overlay: Overlay, side: int) -> QPixmap | None:
        """A square picture of another scene; None before the view has first been shown."""
        if not self._renderer:
            return None
        pixels = 3 * side  # drawn large and scaled down, which smooths the edges
        self.makeCurrent()
        self._scratch = self._scratch or self._gl.simple_framebuffer((pixels, pixels))
        self._renderer.draw(self._scratch, (pixels, pixels), scene, camera, overlay)
        image = QImage(self._scratch.read(components=4), pixels, pixels, QImage.Format.Format_RGBX8888).flipped()
        self.doneCurrent()
        picture = QPixmap.fromImage(
            image.scaledToWidth(round(side * self.devicePixelRatio()), Qt.TransformationMode.SmoothTransformation)
        )
        picture.setDevicePixelRatio(self.devicePixelRatio())
        return picture

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._place_banner()
