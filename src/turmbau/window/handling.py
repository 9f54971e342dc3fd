"""What the sandbox and TowerBrix share about a piece in the hand."""

from collections.abc import Callable
from functools import partial

from turmbau.cards.meaning import Verdict
from turmbau.geometry.placing import tipped
from turmbau.render.looks import Rgb
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import Z, heading, then, turn
from turmbau.window.viewport import Viewport

POINTED_AT: Rgb = (255, 255, 255)
HOLDING_HINT = (
    "Click: place · T: tip over · R: turn · Q/E: turn 15° · Z/X: tilt 5° · Shift: no snap · Del: remove · Esc: put back"
)
_MEETS: Rgb = (90, 255, 140)
_BREAKS: Rgb = (255, 110, 220)


def turning_keys(view: Viewport) -> dict[str, Callable[[Piece], Piece]]:
    """Tipping and tilting go sideways as the player sees it."""

    def about_plumb_line(degrees: float, piece: Piece) -> Piece:
        return piece.moved(piece.position_mm, then(piece.rotation, turn(Z, degrees)))

    def sideways(degrees: float, piece: Piece) -> Piece:
        return tipped(piece, heading(view.camera.heading_deg), degrees)

    turns = {key: partial(about_plumb_line, degrees) for key, degrees in (("R", 90), ("Q", 15), ("E", -15))}
    return {**turns, **{key: partial(sideways, degrees) for key, degrees in (("T", 90), ("Z", -5), ("X", 5))}}


def verdict_glows(verdict: Verdict) -> dict[str, Rgb]:
    return dict.fromkeys(verdict.meeting, _MEETS) | dict.fromkeys(verdict.breaking, _BREAKS)
