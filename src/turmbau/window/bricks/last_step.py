"""A challenge's last step, from a click or a drag."""

import math

from turmbau.base.errors import IllegalMove
from turmbau.base.language import tr
from turmbau.geometry.picking import Hit
from turmbau.play.bricks import BrickView, commands
from turmbau.presentation.bricks.texts import STROKES
from turmbau.window.widgets.strokes import Stroke, caption_of

_BY_STROKE = {"slap": commands.SlapTable, "pull_paper": commands.PullOutPaper}


def takes_strokes(view: BrickView) -> bool:
    return view.limits.last_step in _BY_STROKE


def caption(view: BrickView, stroke: Stroke) -> str:
    return caption_of(tr(STROKES[view.limits.last_step or ""]), stroke)


def by_stroke(view: BrickView, stroke: Stroke) -> commands.LastStep:
    kind = _BY_STROKE[view.limits.last_step or ""]
    return kind(stroke.strength, heading_deg=stroke.heading_deg % 360)


def by_click(view: BrickView, hit: Hit, strength: float, towards_viewer_deg: float) -> commands.LastStep | None:
    """A slap or a pull goes from the tower towards the click."""
    if not takes_strokes(view):
        in_tower = hit.piece and not hit.piece.supply
        return commands.PullBrick(hit.piece.id, heading_deg=towards_viewer_deg) if hit.piece and in_tower else None
    if hit.piece:
        raise IllegalMove(tr("click beside the tower, not on it"))
    x, y, _ = view.signals[-1].tower[0].position_mm
    return by_stroke(view, Stroke(hit, math.degrees(math.atan2(hit.point_mm[1] - y, hit.point_mm[0] - x)), strength))
