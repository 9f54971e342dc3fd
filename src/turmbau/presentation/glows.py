"""The colours in which pieces are outlined."""

from turmbau.cards.meaning import Verdict
from turmbau.play.dice import BYSTANDER
from turmbau.render.looks import SEAT_PAINTS, Rgb

POINTED_AT: Rgb = (255, 255, 255)
WILL_FALL: Rgb = (255, 70, 50)
STEADIED: Rgb = (255, 210, 90)
FITS: Rgb = (70, 225, 120)
BYSTANDER_PAINT: Rgb = (170, 170, 170)
_MEETS: Rgb = (90, 255, 140)
_BREAKS: Rgb = (255, 110, 220)


def verdict_glows(verdict: Verdict) -> dict[str, Rgb]:
    return dict.fromkeys(verdict.meeting, _MEETS) | dict.fromkeys(verdict.breaking, _BREAKS)


def seat_paint(seat: int) -> Rgb:
    return BYSTANDER_PAINT if seat == BYSTANDER else SEAT_PAINTS[seat]
