"""Small pictures of pieces for buttons, drawn by the view itself."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QSize, QTimer
from PySide6.QtGui import QIcon, QImage, QPixmap
from PySide6.QtWidgets import QAbstractButton

from turmbau.render.orbit import Orbit
from turmbau.render.renderer import Overlay
from turmbau.scene.model import BARE_TABLE, Sheet
from turmbau.scene.pieces import Piece
from turmbau.window.widgets.canvas import Canvas

PICTURE_PIXELS = 36
_VIEW = Orbit(heading_deg=115, pitch_deg=25)
_SHOWN_MM = 40.0
_BACKDROP = Overlay(marks=((Sheet(size_mm=(2000, 2000)), (58, 52, 47)),))
_drawn: dict[tuple[Piece, float], QImage] = {}  # by the screen's scale too; the screens are made anew for each language


class Pictures(QObject):
    """One at a time, and only for buttons that can be seen, so that neither the start nor a click waits for them."""

    def __init__(self, canvas: Canvas) -> None:
        super().__init__(canvas)
        self._canvas = canvas
        self._wanted: dict[QAbstractButton, Callable[[], Piece]] = {}
        self._timer = QTimer(self, singleShot=True, interval=0)
        self._timer.timeout.connect(self._draw_next)
        canvas.frameSwapped.connect(self.catch_up)

    def want(self, button: QAbstractButton, sample: Callable[[], Piece], pixels: int = PICTURE_PIXELS) -> None:
        button.setIconSize(QSize(pixels, pixels))
        self._wanted[button] = sample
        self.catch_up()

    def catch_up(self) -> None:
        if any(button.isVisible() for button in self._wanted):
            self._timer.start()

    def _draw_next(self) -> None:
        if button := next((button for button in self._wanted if button.isVisible()), None):
            piece = self._wanted[button]()
            key = (piece, self._canvas.devicePixelRatio())
            if key not in _drawn and (picture := self._draw(piece)):
                _drawn[key] = picture.toImage()
            if key in _drawn:
                button.setIcon(QIcon(QPixmap.fromImage(_drawn[key])))
                del self._wanted[button]
                self.catch_up()

    def _draw(self, piece: Piece) -> QPixmap | None:
        scene = BARE_TABLE.with_pieces([piece.moved((0, 0, -piece.solid.bounds(piece.rotation)[2]))])
        camera = _VIEW.framing(scene, aspect=1, room=1.05, nearest_mm=_SHOWN_MM)
        return self._canvas.snapshot(scene, camera, _BACKDROP, PICTURE_PIXELS)
