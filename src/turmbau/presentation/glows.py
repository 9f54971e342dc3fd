"""The colours in which pieces are outlined."""

from turmbau.cards.meaning import Verdict
from turmbau.hand.grip import Grip
from turmbau.play.dice import BYSTANDER
from turmbau.play.warning import Outlook
from turmbau.render.looks import SEAT_PAINTS, Rgb

POINTED_AT: Rgb = (255, 255, 255)
WILL_FALL: Rgb = (255, 70, 50)
FITS: Rgb = (70, 225, 120)
BYSTANDER_PAINT: Rgb = (170, 170, 170)
_STEADIED: Rgb = (255, 210, 90)
_MEETS: Rgb = (90, 255, 140)
_BREAKS: Rgb = (255, 110, 220)
_OUTLOOKS: dict[Outlook, Rgb] = {
    "stays": FITS,
    "falls": WILL_FALL,
    "doubtful": (255, 170, 30),
    "awaited": (130, 140, 160),
}


def verdict_glows(verdict: Verdict) -> dict[str, Rgb]:
    return dict.fromkeys(verdict.meeting, _MEETS) | dict.fromkeys(verdict.breaking, _BREAKS)


def grip_glows(grip: Grip) -> dict[str, Rgb]:
    glows = {id: _STEADIED for id in (grip.marked, grip.hand.steadied and grip.hand.steadied.id) if id}
    if grip.piece:
        glows[grip.piece.id] = _OUTLOOKS[grip.outlook] if grip.outlook else POINTED_AT
    return glows


def seat_paint(seat: int) -> Rgb:
    return BYSTANDER_PAINT if seat == BYSTANDER else SEAT_PAINTS[seat]
