"""The 3D view: moves the camera, and reports the pointer, its clicks and its strokes."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Protocol

import numpy as np
from PySide6.QtCore import QEasingCurve, QEvent, QLineF, QPointF, Qt, QVariantAnimation, Signal
from PySide6.QtGui import (
    QGuiApplication,
    QInputDevice,
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QResizeEvent,
    QWheelEvent,
)

from turmbau.base.language import tr
from turmbau.geometry.picking import Hit, solids_in_sight
from turmbau.hand.gestures import Deed, Nudge, Pointer, Stroke
from turmbau.presentation.instructions import stroke_caption
from turmbau.render.orbit import Orbit, table_turn
from turmbau.render.renderer import Marker, Overlay
from turmbau.render.strays import without_strays
from turmbau.scene.model import Scene
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import Vector, inverse, rotate, vector
from turmbau.window.widgets.basics import floating, label
from turmbau.window.widgets.canvas import Canvas
from turmbau.window.widgets.keys import Work
from turmbau.window.widgets.strokes import StrokeArrow

_ABOVE_ALL_MM = 4000.0
_DRAG_PIXELS = 5
_ORBIT_DEG_A_PIXEL = 0.35
_SIDEWAYS_DEG = 6  # a camera that looks down by less shows no top well enough to point at
_ZOOM_A_NOTCH, _NOTCH = 1.12, 120
_RIM_PIXELS = 48  # a drag from this near to the view's edge always orbits


class Dragging(Protocol):
    """A drag that a screen has taken for itself. It finds the pointer in the view."""

    def move(self) -> None: ...

    def end(self) -> None: ...

    def cancel(self) -> None: ...


class Viewport(Canvas):
    pointed = Signal()
    clicked = Signal()
    stroked = Signal(Stroke)
    displayed = Signal(Overlay)
    resized = Signal()
    dragged = Signal()
    """A plain drag has begun. Set `carrying` in reply, and its end is a click instead of an orbit."""

    def __init__(self) -> None:
        super().__init__()
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.pointer: QPointF | None = None
        self.carrying = False
        self.keyed: tuple[float, float] | None = None
        """A place on the table that stands in for the pointer, moved with the arrows."""
        self.take_drag: Callable[[QPointF], Dragging | None] = lambda start: None
        """Asked first when a drag with the left button begins."""
        self._taken: Dragging | None = None
        self.grid_mm = 12.5
        """A coarse step of the arrows: half a brick."""
        self.locked = False
        """While set, a press is a click at once, and only a drag with Ctrl moves the camera."""
        self.caption_of: Callable[[Stroke], str] = stroke_caption
        self.arrow = floating(StrokeArrow(), over=self)
        self._rim_note = floating(label(tr("To look around, drag from the edge"), "tag", wraps=False), over=self)
        self._modifiers = Qt.KeyboardModifier.NoModifier
        self._pressed_at: QPointF | None = None
        self._dragging = False
        self._deed: Deed | None = None
        self._stroke_start: Hit | None = None
        self._rested: Scene | None = None
        self._height_mm = 0.0
        self._glide_from = self._glide_to = self.camera
        self._glide = QVariantAnimation(self, duration=600, startValue=0.0, endValue=1.0)
        self._glide.setEasingCurve(QEasingCurve.Type.OutCubic)
        self._glide.valueChanged.connect(self._glide_on)

    def display(self, scene: Scene, overlay: Overlay) -> None:
        if self.keyed and (pointing := self.pointing) and (hit := pointing.hit(scene.pieces, overlay.poses)):
            overlay = replace(overlay, markers=(*overlay.markers, Marker(hit.point_mm, (4, 4, 1), (255, 255, 255))))
        super().display(scene, overlay)
        self.displayed.emit(overlay)
        self._show_cursor()

    # The camera

    def look(self, camera: Orbit) -> None:
        self._glide.stop()
        self._move_camera(camera)

    def glide_to(self, camera: Orbit) -> None:
        self._glide.stop()
        self._glide_from, self._glide_to = self.camera, camera
        self._glide.start()

    def _glide_on(self, share: float) -> None:
        self._move_camera(self._glide_from.towards(self._glide_to, share) if share < 1 else self._glide_to)

    def _move_camera(self, camera: Orbit) -> None:
        if camera != self.camera:
            self.camera = camera
            self.update()
            self.pointed.emit()

    @property
    def steering(self) -> bool:
        """Whether a drag is moving the camera."""
        return self._dragging and not (self.carrying or self._stroke_start or self._taken)

    @property
    def steadying(self) -> bool:
        """Whether Shift or the right button is held."""
        shift = QGuiApplication.queryKeyboardModifiers() & Qt.KeyboardModifier.ShiftModifier
        return bool(shift or QGuiApplication.mouseButtons() & Qt.MouseButton.RightButton)

    def camera_keys(self) -> dict[str, Work]:
        orbits = {"Ctrl+Left": (15, 0), "Ctrl+Right": (-15, 0), "Ctrl+Up": (0, 8), "Ctrl+Down": (0, -8)}
        keys: dict[str, Work] = {key: partial(self._orbit, *way) for key, way in orbits.items()}
        pans = {"Left": (40, 0), "Right": (-40, 0), "Up": (0, 40), "Down": (0, -40)}
        keys |= {f"Ctrl+Shift+{key}": partial(self.steer, QPointF(*way), pans=True) for key, way in pans.items()}
        return keys | {key: partial(self._zoom, factor) for key, factor in {"+": 1.2, "=": 1.2, "-": 1 / 1.2}.items()}

    def _orbit(self, left_deg: float, down_deg: float) -> None:
        self.look(self.camera.orbited(left_deg, down_deg))

    def steer(self, pixels: QPointF, pans: bool) -> None:
        """The table follows a hand that moves so far."""
        if pans:
            self.look(self.camera.panned(2 * pixels.x() / self.height(), -2 * pixels.y() / self.height()))
        else:
            self._orbit(-pixels.x() * _ORBIT_DEG_A_PIXEL, pixels.y() * _ORBIT_DEG_A_PIXEL)

    def _zoom(self, factor: float, at: QPointF | None = None) -> None:
        """What is seen at that pixel stays there."""
        camera, closer = self.camera, self.camera.zoomed(factor)
        if at is not None and not self.locked:
            pointer, target = self.pointing_at(at), np.array(camera.target_mm)
            eye, direction = camera.eye, camera.ray(*self._on_screen(at), self.aspect)
            depth_mm = (target - eye) @ camera.basis[2] / (direction @ camera.basis[2])
            if hit := pointer.hit(self._scene.pieces, self._overlay.poses):  # but not far behind the build
                depth_mm = min(math.dist(hit.point_mm, pointer.eye_mm), depth_mm + camera.distance_mm)
            fixed = eye + depth_mm * direction
            x, y, z = fixed + (target - fixed) * closer.distance_mm / camera.distance_mm
            closer = replace(closer, target_mm=vector((x, y, max(z, 0))))
        self.look(closer)

    def keep_in_view(self, resting: Scene, *beside: Piece) -> None:
        """If the tower has grown out of the picture since its last rest, glide back until it all shows."""
        before, self._rested = self._rested, resting
        if resting is before or not resting.tower:
            self._height_mm *= bool(resting.tower)
            return
        tops = solids_in_sight(without_strays(resting.tower)).corners.reshape(-1, 3)
        top, height_before_mm = vector(tops[tops[:, 2].argmax()]), self._height_mm
        self._height_mm = top[2]
        # Whoever works from close by, with the top out of the picture, is left there.
        if self.camera.project(top, self.aspect)[1] > 0.8 and top[2] >= height_before_mm + 1:
            self.glide_to(self.camera.framing(resting.with_pieces((*resting.pieces, *beside)), self.aspect, 1.4))

    # The pointer

    def step_pointer(self, nudge: Nudge) -> None:
        """With nothing aimed at, the first step only shows the place, at the middle of the table."""
        start = (*self.keyed, 0.0) if self.keyed else self.hit and self.hit.point_mm
        self.keyed = nudge.moved(start)[:2] if start else (0.0, 0.0)

    def _on_screen(self, pixel: QPointF) -> tuple[float, float]:
        return 2 * pixel.x() / self.width() - 1, 1 - 2 * pixel.y() / self.height()

    @property
    def pointing(self) -> Pointer | None:
        if self.keyed:
            return Pointer((*self.keyed, _ABOVE_ALL_MM), (0, 0, -1), snap=False)
        return None if self.pointer is None else self.pointing_at(self.pointer)

    def pointing_at(self, pixel: QPointF) -> Pointer:
        in_room = (self.camera.eye, self.camera.ray(*self._on_screen(pixel), self.aspect))
        back = inverse(table_turn(self._scene.table))
        eye, direction = (rotate(back, vector(each)) for each in in_room)
        snap = not self._modifiers & Qt.KeyboardModifier.ShiftModifier
        return Pointer(eye, direction, snap, self.camera.pitch_deg <= _SIDEWAYS_DEG)

    def pixel_of(self, point_mm: Vector) -> QPointF:
        return super().pixel_of(rotate(table_turn(self._scene.table), point_mm))

    @property
    def hit(self) -> Hit | None:
        """What the pointer is on, of all that is drawn."""
        return pointing.hit(self._scene.pieces, self._overlay.poses) if (pointing := self.pointing) else None

    # Strokes

    def expect_stroke(self, deed: Deed | None) -> None:
        """With a deed, a plain drag is a stroke. One from the view's edge or the sky still orbits."""
        self._deed = deed
        self._rim_note.setVisible(deed is not None)
        if deed is None and self._stroke_start:
            self._end_drag()

    def _stroke_start_at_pointer(self) -> Hit | None:
        if self._deed is None or self.pointer is None or not (hit := self.hit):
            return None
        inner = self.rect().adjusted(_RIM_PIXELS, _RIM_PIXELS, -_RIM_PIXELS, -_RIM_PIXELS)
        return hit if hit.piece or inner.contains(self.pointer.toPoint()) else None

    def _stroke(self) -> Stroke | None:
        """The one being drawn; None while the pointer is back at its start."""
        if not (self._deed and (start := self._stroke_start)) or self._pressed_at is None or self.pointer is None:
            return None
        strength = self.arrow.strength_of(QLineF(self._pressed_at, self.pointer))
        way = self.camera.heading_of_drag(self._on_screen(self._pressed_at), self._on_screen(self.pointer), self.aspect)
        return Stroke.at(start, self._deed, way, strength) if strength else None

    def _end_drag(self) -> None:
        self._pressed_at, self._stroke_start, self._dragging, self.carrying = None, None, False, False
        self.arrow.hide()
        if taken := self._taken:
            self._taken = None
            taken.cancel()

    def _show_cursor(self) -> None:
        shapes = Qt.CursorShape
        if self.locked or self._deed is None:
            shape = shapes.BlankCursor if self.locked else shapes.ArrowCursor
        else:
            strokes = self._stroke_start if self._dragging else self._stroke_start_at_pointer()
            shape = shapes.CrossCursor if strokes else shapes.OpenHandCursor
        if shape != self.cursor().shape():
            self.setCursor(shape)

    # Events

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.arrow.resize(self.size())
        note = self._rim_note
        note.adjustSize()
        note.move(self.width() - note.width() - 8, self.height() - note.height() - 8)
        self.resized.emit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._end_drag()
        self.pointer = self._pressed_at = event.position()
        if self.locked and not event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self._pressed_at = None
            if event.button() == Qt.MouseButton.LeftButton:
                self.clicked.emit()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._modifiers = event.modifiers()
        if (
            self.keyed
            and self.pointer is not None
            and (event.position() - self.pointer).manhattanLength() < _DRAG_PIXELS
        ):
            return  # a hand that rests on the mouse does not undo what the arrows have done
        if not event.buttons() & (Qt.MouseButton.RightButton | Qt.MouseButton.MiddleButton):
            self.keyed = None
        if self._pressed_at is not None and not self._dragging:
            if (event.position() - self._pressed_at).manhattanLength() < _DRAG_PIXELS:
                return
            self._begin_drag(self._pressed_at, left=event.buttons() == Qt.MouseButton.LeftButton)
        moved = event.position() - (event.position() if self.pointer is None else self.pointer)
        self.pointer = event.position()
        self._show_cursor()
        if self._taken:
            self._taken.move()
        elif self._stroke_start and self._pressed_at is not None:
            caption = self.caption_of(stroke) if (stroke := self._stroke()) else tr("Let go here to cancel")
            self.arrow.show_drag(QLineF(self._pressed_at, self.pointer), caption)
        elif not self.steering:
            self.pointed.emit()
        else:
            buttons, shift = event.buttons(), self._modifiers & Qt.KeyboardModifier.ShiftModifier
            pans = buttons & Qt.MouseButton.MiddleButton or (shift and not buttons & Qt.MouseButton.RightButton)
            self.steer(moved, bool(pans))

    def _begin_drag(self, start: QPointF, left: bool) -> None:
        self._dragging, self._taken = True, self.take_drag(start) if left else None
        plain = left and not (self._modifiers or self._taken)
        self._stroke_start = self._stroke_start_at_pointer() if plain else None
        if self._stroke_start or self._taken:
            self.setFocus()  # to hear Esc
        elif plain:
            self.dragged.emit()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._modifiers, stroke = event.modifiers(), self._stroke()
        is_click = self._pressed_at is not None and (self.carrying or not self._dragging)
        taken, self._taken = self._taken, None
        self._end_drag()
        if taken:
            taken.end()
        elif stroke:
            self.stroked.emit(stroke)
        elif is_click and event.button() == Qt.MouseButton.LeftButton:
            self.clicked.emit()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QNativeGestureEvent) and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
            self._zoom(max(1 + event.value(), 0.1), event.position())
            return True
        if isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape and (self._stroke_start or self._taken):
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
            self._modifiers = QGuiApplication.queryKeyboardModifiers()
            self.pointed.emit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        """A wheel zooms, and two fingers on a trackpad steer. Some systems send a pinch as a scroll with Ctrl."""
        is_trackpad = event.deviceType() == QInputDevice.DeviceType.TouchPad
        has_fingers = is_trackpad or event.phase() != Qt.ScrollPhase.NoScrollPhase
        notches, modifiers = event.angleDelta(), event.modifiers()
        if (has_fingers or not notches.y()) and not modifiers & Qt.KeyboardModifier.ControlModifier:
            pixels = QPointF(notches) / 4 if event.pixelDelta().isNull() else QPointF(event.pixelDelta())
            if not pixels.isNull():
                self.steer(pixels, pans=bool(modifiers & Qt.KeyboardModifier.ShiftModifier))
        else:
            self._zoom(_ZOOM_A_NOTCH ** (notches.y() / _NOTCH), event.position())

    def leaveEvent(self, event: QEvent) -> None:
        self.pointer = None
        self.pointed.emit()
