"""Line drawings for buttons, from assets/icons.toml."""

import tomllib
from functools import cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from turmbau.base.resources import asset

ICON_PIXELS = 18
_INKS = {QIcon.State.Off: "#f0e9df", QIcon.State.On: "#1c1917"}
_SCALES = (1, 2, 3)  # of the screen


@cache
def _paths() -> dict[str, str]:
    return tomllib.loads(asset("icons.toml").read_text("utf-8"))


def icon(name: str) -> QIcon:
    """Light, and dark on a button that is switched on."""
    drawn = QIcon()
    for state, ink in _INKS.items():
        pen = f'fill="none" stroke="{ink}" stroke-width="1.4" stroke-linecap="round" stroke-linejoin="round"'
        drawing = QSvgRenderer(f'<svg viewBox="0 0 18 18"><path d="{_paths()[name]}" {pen}/></svg>'.encode())
        for scale in _SCALES:
            picture = QPixmap(scale * ICON_PIXELS, scale * ICON_PIXELS)
            picture.fill(Qt.GlobalColor.transparent)
            with QPainter(picture) as painter:
                drawing.render(painter)
            drawn.addPixmap(picture, QIcon.Mode.Normal, state)
    return drawn
