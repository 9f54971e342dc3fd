"""The 3D view: draws what it is given, moves the camera, and reports the pointer."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt, QTimer, QVariantAnimation, Signal
from PySide6.QtGui import (
    QGuiApplication,
    QImage,
    QMouseEvent,
    QNativeGestureEvent,
    QPixmap,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtOpenGLWidgets import QOpenGLWidget

from turmbau.geometry.boxes import Boxes
from turmbau.geometry.picking import Hit, pick
from turmbau.render.camera import Camera
from turmbau.render.renderer import Marker, Overlay, Renderer
from turmbau.render.smoothing import SmoothCanvas
from turmbau.scene.model import Scene
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import Vector, heading, vector
from turmbau.window.widgets.basics import label
from turmbau.window.widgets.opengl import attach

_SOFTWARE_RENDERERS = ("llvmpipe", "softpipe", "swiftshader", "software")
_DRAG_PIXELS = 5
_ORBIT_DEG_A_PIXEL = 0.35


class Viewport(QOpenGLWidget):
    pointed = Signal()
    clicked = Signal()
    camera_taken = Signal()
    dragged_piece = Signal()
    """A drag began on a piece. Set `carrying` in reply, and its end is a click instead of an orbit."""

    def __init__(self) -> None:
        super().__init__()
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMinimumSize(360, 300)
        self.camera = Camera()
        self.pointer: QPointF | None = None
        self.modifiers = Qt.KeyboardModifier.NoModifier
        self.carrying = False
        self.keyed: tuple[float, float] | None = None
        """A place on the table that stands in for the pointer, moved with the arrows."""
        self.grid_mm = 12.5
        """How far an arrow moves it: half a brick."""
        self._glide = QVariantAnimation(self, duration=450, startValue=0.0, endValue=1.0)
        self._glide_between = (self.camera, self.camera)
        self._glide.valueChanged.connect(
            lambda share: self.look(self._glide_between[0].towards(self._glide_between[1], share))
        )
        self.locked = False
        """While set, drags do not move the camera, and a press is a click at once."""
        self._scene, self._overlay = Scene(), Overlay()
        self._pressed_at: QPointF | None = None
        self._dragging = False
        self._gl: Any = None
        self._scratch: Any = None
        self._smooth: SmoothCanvas | None = None
        self._in_software = False
        self._drawn: object = None
        self._polish_timer = QTimer(self, singleShot=True, interval=150)
        self._polish_timer.timeout.connect(self.update)
        self._renderer: Renderer | None = None
        self.banner = label(role="banner")
        self.banner.setParent(self)
        self.banner.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.banner.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.banner.hide()
        self._banner_timer = QTimer(self, singleShot=True)
        self._banner_timer.timeout.connect(self.banner.hide)

    @property
    def aspect(self) -> float:
        return self.width() / self.height()

    def display(self, scene: Scene, overlay: Overlay) -> None:
        if self.keyed and (hit := self.hit(scene.pieces)):
            overlay = replace(overlay, markers=(*overlay.markers, Marker(hit.point_mm, (4, 4, 1), (255, 255, 255))))
        if (scene, overlay) != (self._scene, self._overlay):
            self._scene, self._overlay = scene, overlay
            self.update()

    def look(self, camera: Camera) -> None:
        if camera != self.camera:
            self.camera = camera
            self.update()
            self.pointed.emit()

    def _steer(self, camera: Camera) -> None:
        self._glide.stop()
        self.camera_taken.emit()
        self.look(camera)

    @property
    def gripping(self) -> bool:
        """Whether Shift or the right button is held."""
        shift = QGuiApplication.queryKeyboardModifiers() & Qt.KeyboardModifier.ShiftModifier
        return bool(shift or QGuiApplication.mouseButtons() & Qt.MouseButton.RightButton)

    def camera_keys(self) -> dict[str, Callable[[], object]]:
        orbits = {"Ctrl+Left": (15, 0), "Ctrl+Right": (-15, 0), "Ctrl+Up": (0, 8), "Ctrl+Down": (0, -8)}
        moves = {key: partial(Camera.orbited, left_deg=left, down_deg=down) for key, (left, down) in orbits.items()}
        moves |= {
            key: partial(Camera.zoomed, factor=factor) for key, factor in (("+", 1.2), ("=", 1.2), ("-", 1 / 1.2))
        }
        return {key: partial(self._steer_by, move) for key, move in moves.items()}

    def _steer_by(self, move: Callable[[Camera], Camera]) -> None:
        self._steer(move(self.camera))

    def pointer_keys(self) -> dict[str, Callable[[], object]]:
        """Arrows move by half a brick, or with Shift by a millimetre; Enter clicks."""
        keys: dict[str, Callable[[], object]] = {"Return": self.clicked.emit, "Enter": self.clicked.emit}
        for quarters, key in enumerate(("Up", "Left", "Down", "Right")):
            keys[key] = partial(self._step_pointer, quarters, None)
            keys[f"Shift+{key}"] = partial(self._step_pointer, quarters, 1.0)
        return keys

    def _step_pointer(self, quarters: int, mm: float | None) -> None:
        dx, dy, _ = np.round(heading(90 * (round(self.camera.heading_deg / 90) + quarters))) * (mm or self.grid_mm)
        # The first press only shows the place, at the middle of the table.
        self.keyed = (self.keyed[0] + float(dx), self.keyed[1] + float(dy)) if self.keyed else (0.0, 0.0)
        self.pointed.emit()

    def keep_in_view(self, scene: Scene, about: Sequence[Piece]) -> None:
        """If the top of `about` has grown out of the picture, glide back until the whole scene shows."""
        tops = Boxes.of(about).corners.reshape(-1, 3)
        if len(about) and self.camera.project(vector(tops[tops[:, 2].argmax()]), self.aspect)[1] > 0.8:
            wanted = self.camera.framing(scene, self.aspect, room=1.4)
            self._glide_between = (self.camera, wanted)
            self._glide.start()

    def announce(self, text: str, seconds: float = 6.0) -> None:
        self.banner.setText(text)
        self._place_banner()
        self.banner.show()
        self.banner.setProperty("lasting", seconds == math.inf)
        if seconds == math.inf:
            self._banner_timer.stop()
        else:
            self._banner_timer.start(round(1000 * seconds))

    def _place_banner(self) -> None:
        self.banner.ensurePolished()
        text_width = self.banner.fontMetrics().size(0, self.banner.text()).width()
        width = min(self.width() - 32, text_width + 56)
        self.banner.setGeometry((self.width() - width) // 2, 14, width, self.banner.heightForWidth(width))

    def hit(self, pieces: Sequence[Piece]) -> Hit | None:
        """What the pointer is on."""
        if self.keyed:
            return pick(pieces, np.array([*self.keyed, 4000.0]), np.array([0.0, 0.0, -1.0]))
        if self.pointer is None:
            return None
        x, y = 2 * self.pointer.x() / self.width() - 1, 1 - 2 * self.pointer.y() / self.height()
        return pick(pieces, self.camera.eye, self.camera.ray(x, y, self.aspect))

    def pixel_of(self, point_mm: Vector) -> QPointF:
        x, y = self.camera.project(point_mm, self.aspect)
        return QPointF((x + 1) / 2 * self.width(), (1 - y) / 2 * self.height())

    def initializeGL(self) -> None:
        self._gl = attach(self.context())
        self._renderer, self._scratch, self._smooth = Renderer(self._gl), None, None
        self._in_software = any(name in self._gl.info["GL_RENDERER"].lower() for name in _SOFTWARE_RENDERERS)

    def paintGL(self) -> None:
        if not self._renderer:
            return
        size = (round(self.width() * self.devicePixelRatio()), round(self.height() * self.devicePixelRatio()))
        target = self._gl.detect_framebuffer(self.defaultFramebufferObject())
        changed, self._drawn = self._drawn != (now := (self._scene, self.camera, self._overlay)), now
        # Without a graphics card, anti-aliasing waits until the motion has stopped.
        if self._in_software and changed:
            self._renderer.draw(target, size, *now)
            self._polish_timer.start()
            return
        if not self._smooth or self._smooth.size != size:
            if self._smooth:
                self._smooth.release()
            self._smooth = SmoothCanvas(self._gl, size)
        self._renderer.draw(self._smooth.framebuffer, size, *now)
        self._smooth.copy_to(target)
        target.use()

    def snapshot(self, scene: Scene, camera: Camera, overlay: Overlay, side: int) -> QPixmap | None:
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

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.pointer = self._pressed_at = event.position()
        self._dragging = self.carrying = False
        if self.locked:
            self._pressed_at = None
            if event.button() == Qt.MouseButton.LeftButton:
                self.clicked.emit()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.modifiers, self.keyed = event.modifiers(), None
        if self._pressed_at is not None and not self._dragging:
            if (event.position() - self._pressed_at).manhattanLength() < _DRAG_PIXELS:
                return
            self._dragging = True
            if event.buttons() == Qt.MouseButton.LeftButton and not self.modifiers:
                self.dragged_piece.emit()
        moved = event.position() - (event.position() if self.pointer is None else self.pointer)
        self.pointer = event.position()
        if not self._dragging or self.carrying:
            self.pointed.emit()
        elif event.buttons() & Qt.MouseButton.MiddleButton or self.modifiers & Qt.KeyboardModifier.ShiftModifier:
            self._steer(self.camera.panned(2 * moved.x() / self.height(), -2 * moved.y() / self.height()))
        else:
            self._steer(self.camera.orbited(-moved.x() * _ORBIT_DEG_A_PIXEL, moved.y() * _ORBIT_DEG_A_PIXEL))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.modifiers = event.modifiers()
        is_click = self._pressed_at is not None and (self.carrying or not self._dragging)
        self._pressed_at, self._dragging, self.carrying = None, False, False
        if is_click and event.button() == Qt.MouseButton.LeftButton:
            self.clicked.emit()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QNativeGestureEvent) and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
            self._steer(self.camera.zoomed(1 + event.value()))
            return True
        return super().event(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._steer(self.camera.zoomed(1.12 ** (event.angleDelta().y() / 120)))

    def leaveEvent(self, event: QEvent) -> None:
        self.pointer = None
        self.pointed.emit()
