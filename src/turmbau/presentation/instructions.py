"""The advice that depends on what the player holds, a mouse and keys or a touch screen; and the words for a hand."""

from collections.abc import Mapping
from dataclasses import dataclass

from turmbau.base.language import marked, tr
from turmbau.hand.gestures import Stroke
from turmbau.hand.grip import Grip
from turmbau.play.dice import Stage
from turmbau.play.warning import Outlook


@dataclass(frozen=True)
class Instructions:
    dice: Mapping[Stage, str]
    begin: str
    point: str
    pull_brick: str
    light_cards: str
    would_fall: str
    lean: str
    leant: str = ""
    on_hint: str = ""
    hold: str = ""
    hold_finely: str = ""
    """For these two the page has its own, since only it knows whether it has a mouse."""


_LEAN_BY_MOUSE = marked("Point at the side to lean it on, and click · K: stop leaning")
_HOLD_IN_THE_SANDBOX = marked(
    "Click to place it · Arrows: 1 mm (Shift: 0.1, Alt: more) · Shift: no snapping · Del: remove · Esc: empty the hand"
)
AT_THE_WINDOW = Instructions(
    dice={
        Stage.THROW: marked("Drag the way to throw, click where, or press Space."),
        Stage.STACK: marked("Press Space, or click a marked die."),
        Stage.AIM: marked("Mouse or arrows: aim · hold Shift or the right button: steady · click or Space: let go"),
    },
    begin=marked("You begin. Click a brick in the supply, or press N, and then click where it should go."),
    point=marked("No talking. To point at a brick, move the mouse onto it and press P."),
    pull_brick=marked("Click a brick that touches the floor and at least 3 bricks. You have one try."),
    light_cards=marked("The pictures are only examples. Point at a card to light its bricks."),
    would_fall=marked("This would fall. A second hand (G) can hold it for a counterweight."),
    lean=_LEAN_BY_MOUSE,
    leant=_LEAN_BY_MOUSE,
    on_hint=marked("Click to put it where the hint shows."),
    hold=marked("Click to place it · Shift: no snapping · Del: remove · Esc: put back · F1: all keys"),
    hold_finely=_HOLD_IN_THE_SANDBOX,
)
ON_THE_PAGE = Instructions(
    dice={
        Stage.THROW: marked("Drag from the green patch, or press Throw."),
        Stage.STACK: marked("Choose a marked die."),
        Stage.AIM: marked("Drag to aim. Hold Steady to calm your hand, and let go."),
    },
    begin=marked("Anyone may begin. Drag a brick from the supply onto the table."),
    point=marked("No talking. To point at a brick, choose Point, and then the brick."),
    pull_brick=marked("Choose a brick that touches the floor and at least 3 bricks. You have one try."),
    light_cards=marked("The pictures are only examples. Choose a card to light its bricks."),
    would_fall=marked("This would fall. A second hand can hold it for a counterweight."),
    lean=marked("Show the side to lean it on."),
)
DEEDS = {
    "throw": marked("Throw"),
    "push": marked("Push"),
    "blow": marked("Blow"),
    "shake": marked("Shake"),
    "slap": marked("Slap"),
    "pull_paper": marked("Pull the paper"),
}
OUTLOOKS: dict[Outlook, str] = {
    "stays": marked("✓ It will stay"),
    "falls": marked("✗ It would fall"),
    "doubtful": marked("? It may fall"),
    "awaited": marked("… Not known yet"),
}


def stroke_caption(stroke: Stroke, deed: str = "") -> str:
    """Such as "Slap 60%"."""
    return tr("{deed} {percent}%", deed=tr(deed or DEEDS[stroke.deed]), percent=round(100 * stroke.strength))


def grip_advice(grip: Grip, how: Instructions) -> str:
    """The most pressing; empty if there is none."""
    advice = [
        (grip.on_hint, how.on_hint),
        (grip.falls and grip.scene.draft, marked("It would fall once you let go. Until then, it stays.")),
        (grip.falls, how.would_fall),
        (grip.outlook == "doubtful", marked("This may fall: it only just balances, or must settle first.")),
        (grip.leaning, how.leant if grip.pose else how.lean),
        (grip.piece and grip.nudges_finely, how.hold_finely),
        (grip.awaits_rest, marked("Whether it will stay is known once the table is at rest.")),
        (grip.piece, how.hold),
        (grip.hand.steadied, marked("Your second hand holds it until you place the next piece.")),
        (grip.marked, marked("Point at the piece to swap it with, and press C again.")),
    ]
    return next((tr(text) for applies, text in advice if applies and text), "")
