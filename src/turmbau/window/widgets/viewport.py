"""The 3D view: moves the camera, and reports the pointer, its clicks and its strokes."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QLineF, QPointF, Qt, QVariantAnimation, Signal
from PySide6.QtGui import QGuiApplication, QKeyEvent, QMouseEvent, QNativeGestureEvent, QResizeEvent, QWheelEvent

from turmbau.base.language import tr
from turmbau.geometry.boxes import Boxes, Floats
from turmbau.geometry.picking import Hit, pick
from turmbau.render.orbit import Orbit
from turmbau.render.renderer import Marker, Overlay
from turmbau.scene.model import Scene
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import Vector, heading, vector
from turmbau.window.widgets.basics import label
from turmbau.window.widgets.canvas import Canvas
from turmbau.window.widgets.strokes import Stroke, StrokeArrow

_DRAG_PIXELS = 5
_ORBIT_DEG_A_PIXEL = 0.35
_RIM_PIXELS = 48  # a drag from this near to the view's edge always orbits


class Viewport(Canvas):
    pointed = Signal()
    clicked = Signal()
    stroked = Signal(Stroke)
    camera_taken = Signal()
    dragged_piece = Signal()
    """A drag began on a piece. Set `carrying` in reply, and its end is a click instead of an orbit."""

    def __init__(self) -> None:
        super().__init__()
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.pointer: QPointF | None = None
        self.modifiers = Qt.KeyboardModifier.NoModifier
        self.carrying = False
        self.keyed: tuple[float, float] | None = None
        """A place on the table that stands in for the pointer, moved with the arrows."""
        self.take_aim: Callable[[], Vector | None] = lambda: None
        """Asked when the arrows take over from the mouse: where they start, if not at the pointer."""
        self.grid_mm = 12.5
        """How far an arrow moves it: half a brick."""
        self._glide = QVariantAnimation(self, duration=450, startValue=0.0, endValue=1.0)
        self._glide_between = (self.camera, self.camera)
        self._glide.valueChanged.connect(
            lambda share: self.look(self._glide_between[0].towards(self._glide_between[1], share))
        )
        self.locked = False
        """While set, a press is a click at once, and only a drag with Ctrl moves the camera."""
        self._pressed_at: QPointF | None = None
        self._dragging = False
        self._stroke_caption: Callable[[Stroke], str] | None = None
        self._stroke_start: Hit | None = None
        self.arrow = StrokeArrow(self)
        self._rim_note = label(tr("To look around, drag from the edge"), "tag")
        self._rim_note.setParent(self)
        self._rim_note.setWordWrap(False)
        self._rim_note.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._rim_note.hide()

    def display(self, scene: Scene, overlay: Overlay) -> None:
        if self.keyed and (hit := self.hit(scene.pieces)):
            overlay = replace(overlay, markers=(*overlay.markers, Marker(hit.point_mm, (4, 4, 1), (255, 255, 255))))
        super().display(scene, overlay)
        self._show_cursor()

    # The camera

    def look(self, camera: Orbit) -> None:
        if camera != self.camera:
            self.camera = camera
            self.update()
            self.pointed.emit()

    def _steer(self, camera: Orbit) -> None:
        self._glide.stop()
        self.camera_taken.emit()
        self.look(camera)

    @property
    def steering(self) -> bool:
        """Whether a drag is moving the camera."""
        return self._dragging and not self.carrying and not self._stroke_start

    @property
    def gripping(self) -> bool:
        """Whether Shift or the right button is held."""
        shift = QGuiApplication.queryKeyboardModifiers() & Qt.KeyboardModifier.ShiftModifier
        return bool(shift or QGuiApplication.mouseButtons() & Qt.MouseButton.RightButton)

    def camera_keys(self) -> dict[str, Callable[[], object]]:
        orbits = {"Ctrl+Left": (15, 0), "Ctrl+Right": (-15, 0), "Ctrl+Up": (0, 8), "Ctrl+Down": (0, -8)}
        moves = {key: partial(Orbit.orbited, left_deg=left, down_deg=down) for key, (left, down) in orbits.items()}
        moves |= {key: partial(Orbit.zoomed, factor=factor) for key, factor in (("+", 1.2), ("=", 1.2), ("-", 1 / 1.2))}
        return {key: partial(self._steer_by, move) for key, move in moves.items()}

    def _steer_by(self, move: Callable[[Orbit], Orbit]) -> None:
        self._steer(move(self.camera))

    def keep_in_view(self, scene: Scene, about: Sequence[Piece]) -> None:
        """If the top of `about` has grown out of the picture, glide back until the whole scene shows."""
        tops = Boxes.of(about).corners.reshape(-1, 3)
        if len(about) and self.camera.project(vector(tops[tops[:, 2].argmax()]), self.aspect)[1] > 0.8:
            wanted = self.camera.framing(scene, self.aspect, room=1.4)
            self._glide_between = (self.camera, wanted)
            self._glide.start()

    # The pointer

    def pointer_keys(self) -> dict[str, Callable[[], object]]:
        """Arrows move by half a brick, or with Shift by a millimetre; Enter clicks."""
        keys: dict[str, Callable[[], object]] = {"Return": self.clicked.emit, "Enter": self.clicked.emit}
        for quarters, key in enumerate(("Up", "Left", "Down", "Right")):
            keys[key] = partial(self._step_pointer, quarters, None)
            keys[f"Shift+{key}"] = partial(self._step_pointer, quarters, 1.0)
        return keys

    def _step_pointer(self, quarters: int, mm: float | None) -> None:
        dx, dy, _ = np.round(heading(90 * (round(self.camera.heading_deg / 90) + quarters))) * (mm or self.grid_mm)
        start = self.keyed or self.take_aim() or ((hit := self.hit(self._scene.pieces)) and hit.point_mm)
        # With nothing aimed at, the first press only shows the place, at the middle of the table.
        self.keyed = (start[0] + float(dx), start[1] + float(dy)) if start else (0.0, 0.0)
        self.pointed.emit()

    def _on_screen(self, pixel: QPointF) -> tuple[float, float]:
        return 2 * pixel.x() / self.width() - 1, 1 - 2 * pixel.y() / self.height()

    @property
    def ray(self) -> tuple[Floats, Floats] | None:
        """Its origin and direction, through the pointer."""
        if self.keyed:
            return np.array([*self.keyed, 4000.0]), np.array([0.0, 0.0, -1.0])
        if self.pointer is None:
            return None
        return self.camera.eye, self.camera.ray(*self._on_screen(self.pointer), self.aspect)

    def hit(self, pieces: Sequence[Piece]) -> Hit | None:
        """What the pointer is on."""
        return pick(pieces, *ray) if (ray := self.ray) else None

    # Strokes

    @property
    def stroke_caption(self) -> Callable[[Stroke], str] | None:
        """While set, a plain drag is a stroke with this caption. One from the view's edge or the sky still orbits."""
        return self._stroke_caption

    @stroke_caption.setter
    def stroke_caption(self, caption: Callable[[Stroke], str] | None) -> None:
        self._stroke_caption = caption
        self._rim_note.setVisible(caption is not None)
        if caption is None and self._stroke_start:
            self._end_drag()

    def _stroke_start_at_pointer(self) -> Hit | None:
        if self._stroke_caption is None or self.pointer is None or not (hit := self.hit(self._scene.pieces)):
            return None
        inner = self.rect().adjusted(_RIM_PIXELS, _RIM_PIXELS, -_RIM_PIXELS, -_RIM_PIXELS)
        return hit if hit.piece or inner.contains(self.pointer.toPoint()) else None

    def _stroke(self) -> Stroke | None:
        """The one being drawn; None while the pointer is back at its start."""
        if not self._stroke_start or self._pressed_at is None or self.pointer is None:
            return None
        if not (strength := self.arrow.strength_of(QLineF(self._pressed_at, self.pointer))):
            return None
        start, end = self._on_screen(self._pressed_at), self._on_screen(self.pointer)
        return Stroke(self._stroke_start, self.camera.heading_of_drag(start, end, self.aspect), strength)

    def _show_stroke(self, drag: QLineF) -> None:
        stroke, caption = self._stroke(), self._stroke_caption
        self.arrow.show_drag(drag, caption(stroke) if stroke and caption else tr("Let go here to cancel"))

    def _end_drag(self) -> None:
        self._pressed_at, self._stroke_start, self._dragging, self.carrying = None, None, False, False
        self.arrow.hide()

    def _show_cursor(self) -> None:
        shapes = Qt.CursorShape
        if self.locked or self._stroke_caption is None:
            shape = shapes.BlankCursor if self.locked else shapes.ArrowCursor
        else:
            strokes = self._stroke_start if self._dragging else self._stroke_start_at_pointer()
            shape = shapes.CrossCursor if strokes else shapes.OpenHandCursor
        if shape != self.cursor().shape():
            self.setCursor(shape)

    # Events

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        note = self._rim_note
        note.adjustSize()
        note.move(self.width() - note.width() - 8, self.height() - note.height() - 8)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._end_drag()
        self.pointer = self._pressed_at = event.position()
        if self.locked and not event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self._pressed_at = None
            if event.button() == Qt.MouseButton.LeftButton:
                self.clicked.emit()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.modifiers, self.keyed = event.modifiers(), None
        if self._pressed_at is not None and not self._dragging:
            if (event.position() - self._pressed_at).manhattanLength() < _DRAG_PIXELS:
                return
            self._begin_drag(plain=event.buttons() == Qt.MouseButton.LeftButton and not self.modifiers)
        moved = event.position() - (event.position() if self.pointer is None else self.pointer)
        self.pointer = event.position()
        self._show_cursor()
        if self._stroke_start and self._pressed_at is not None:
            self._show_stroke(QLineF(self._pressed_at, self.pointer))
        elif not self.steering:
            self.pointed.emit()
        elif event.buttons() & Qt.MouseButton.MiddleButton or self.modifiers & Qt.KeyboardModifier.ShiftModifier:
            self._steer(self.camera.panned(2 * moved.x() / self.height(), -2 * moved.y() / self.height()))
        else:
            self._steer(self.camera.orbited(-moved.x() * _ORBIT_DEG_A_PIXEL, moved.y() * _ORBIT_DEG_A_PIXEL))

    def _begin_drag(self, plain: bool) -> None:
        self._dragging = True
        if not plain:
            return
        self._stroke_start = self._stroke_start_at_pointer()
        if self._stroke_start:
            self.setFocus()  # to hear Esc
        else:
            self.dragged_piece.emit()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.modifiers, stroke = event.modifiers(), self._stroke()
        is_click = self._pressed_at is not None and (self.carrying or not self._dragging)
        self._end_drag()
        if stroke:
            self.stroked.emit(stroke)
        elif is_click and event.button() == Qt.MouseButton.LeftButton:
            self.clicked.emit()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QNativeGestureEvent) and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
            self._steer(self.camera.zoomed(1 + event.value()))
            return True
        if isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape and self._stroke_start:
            # Accepted as a shortcut's override too, so that the screen's own Esc does not fire.
            if event.type() == QEvent.Type.KeyPress:
                self._end_drag()
            event.accept()
            return True
        if isinstance(event, QKeyEvent):
            self.notice_shift(event)
        return super().event(event)

    def notice_shift(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Shift:
            self.modifiers = QGuiApplication.queryKeyboardModifiers()
            self.pointed.emit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._steer(self.camera.zoomed(1.12 ** (event.angleDelta().y() / 120)))

    def leaveEvent(self, event: QEvent) -> None:
        self.pointer = None
        self.pointed.emit()
