"""The piece in a guest's hand, in TowerBrix and in the sandbox."""

from turmbau.base.language import tr
from turmbau.hand.grip import TILTS_DEG, TURNS_DEG, arrow_steps_mm
from turmbau.host.grip import RemoteGrip
from turmbau.host.screens.parts import Sections
from turmbau.presentation.instructions import ON_THE_PAGE, OUTLOOKS, grip_advice
from turmbau.presentation.measures import measure_lines
from turmbau.render.for_browsers import pose_of


def hand_sections(grip: RemoteGrip | None) -> Sections:
    """`grip` changes with every move of the pointer, `hand` seldom, and `steps` never."""
    if not grip:
        return {}
    steps_mm = arrow_steps_mm(grip.grid_mm or grip.coarse_step_mm, grip.nudges_finely)
    return {
        "hand": _hand(grip) if grip.hand.pieces else None,
        "grip": _grip(grip),
        "steps": {
            "turns": TURNS_DEG,
            "tilts": TILTS_DEG,
            "nudges": {held.lower(): mm for held, mm in steps_mm.items()},
        },
    }


def _hand(grip: RemoteGrip) -> dict[str, object]:
    return {
        "held": grip.piece and grip.piece.id,
        "aimed": grip.pose is not None,
        "leaning": grip.leaning,
        "steadying": grip.hand.steadied is not None,
        "advice": grip_advice(grip, ON_THE_PAGE),
    }


def _grip(grip: RemoteGrip) -> dict[str, object]:
    answer, measures = grip.answer, grip.answer.measures
    return {
        "answered": answer.serial,
        "sight": grip.sight,
        "pose": answer.shown and pose_of(answer.shown),
        "by_pointer": answer.by_pointer,
        "rotations": answer.rotations,
        "outlook": grip.outlook and tr(OUTLOOKS[grip.outlook]),
        "angle": measures and measures.heading_deg,
        "measures": measure_lines(measures) if measures and answer.pose else [],
    }
