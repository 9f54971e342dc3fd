"""The piece in a guest's hand, in TowerBrix and in the sandbox."""

from turmbau.hand.grip import Grip
from turmbau.host.screens.parts import Sections
from turmbau.presentation.instructions import ON_THE_PAGE, grip_advice


def hand_sections(grip: Grip | None) -> Sections:
    return {"hand": _hand(grip) if grip and grip.hand.pieces else None}


def _hand(grip: Grip) -> dict[str, object]:
    return {
        "held": grip.piece and grip.piece.id,
        "aimed": grip.pose is not None,
        "leaning": grip.leaning,
        "steadying": grip.hand.steadied is not None,
        "advice": grip_advice(grip, ON_THE_PAGE),
    }
