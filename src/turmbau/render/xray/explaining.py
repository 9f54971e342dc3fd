"""Puts an anatomy into marks and words."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from turmbau.base.arrays import Floats
from turmbau.base.language import language, marked, tr, with_decimal_mark
from turmbau.physics.statics.anatomy import Anatomy, anatomy_of
from turmbau.physics.statics.weak_spots import WeakSpot
from turmbau.render.xray.diagram import Diagram, Glazing, Label, Symbol
from turmbau.render.xray.palette import DOUBTFUL_GLASS, FALLING_GLASS, GLASS, WEAK, WEAK_GLASS, WHITE, Pattern
from turmbau.scene.model import Scene
from turmbau.scene.rotations import Vector, quaternion, vector

_WAYS = {"tips": marked("Tips this way"), "slides": marked("Slides this way"), "rolls": marked("Rolls this way")}
_FEARED_WAYS = {
    "tips": marked("Would tip this way"),
    "slides": marked("Would slide this way"),
    "rolls": marked("Would roll this way"),
}
_FIRST, _FEARED_FIRST = Glazing(FALLING_GLASS, Pattern.DOTS), Glazing(WEAK_GLASS, Pattern.DOTS)


def diagram_of(scene: Scene) -> Diagram:
    return explained(anatomy_of(scene))


def explained(anatomy: Anatomy) -> Diagram:
    spot, falls = anatomy.weak_spot, anatomy.stands is False
    own = spot.balance if spot else None
    others = [each for each in anatomy.balances if not own or each.pieces != own.pieces]
    if not (own or falls) and others:  # where no one body gives way, the whole structure's is the one to label
        own = next((each for each in others if spot and spot.joint.piece in each.pieces), others[0])
        others.remove(own)
    pivots = (*filter(None, [spot.pivot_mm]), *spot.hinges_mm) if spot and spot.joint.failure == "tips" else ()
    diagram = Diagram(
        _headline(anatomy),
        glazings=_glazings(anatomy),
        forces=anatomy.forces,
        balance=own,
        other_balances=tuple(others),
        joint_mm=spot.joint.at_mm if spot else None,
        pivots_mm=pivots,
        remarks=_remarks(anatomy),
        language=language(),
    )
    if spot and spot.way:
        words = (_WAYS if falls else _FEARED_WAYS).get(spot.joint.failure, marked("Drops"))
        start_mm = spot.balance.centre_mm if spot.balance else spot.joint.at_mm
        diagram = replace(diagram, way=(start_mm, spot.way, tr(words)))
    return replace(diagram, labels=tuple(_labels(diagram, spot, falls)), legend=tuple(_legend(diagram, anatomy)))


def unexplained(headline: str) -> Diagram:
    return Diagram(headline, language=language())


def in_motion(scene: Scene, before: Anatomy | None = None, poses: Floats | None = None) -> Diagram:
    """Forces are known only at rest. Of a fall that was foreseen, the pivot stays and the centre of mass moves on."""
    diagram = unexplained(tr("In motion. Forces are shown at rest."))
    if not (before and before.stands is False and (spot := before.weak_spot)):
        return diagram
    moving, balance = set(spot.moving), None
    places = [place for place, piece in enumerate(scene.pieces) if piece.id in moving]
    if len(places) < len(moving):  # it was of a piece that stayed in the hand
        return diagram
    if spot.balance:
        body = [scene.pieces[place] for place in places]
        if poses is not None:
            body = [
                piece.moved(vector(pose[:3]), quaternion(pose[3:]))
                for piece, pose in zip(body, poses[places].tolist(), strict=True)
            ]
        centre = np.average([piece.mass_centre_mm for piece in body], axis=0, weights=[piece.mass_g for piece in body])
        foot = centre - np.multiply(scene.table.down, centre[2] / scene.table.down[2])
        balance = replace(spot.balance, centre_mm=vector(centre), foot_mm=vector(foot), outline_mm=())
    legend: list[tuple[Symbol | Glazing, str]] = [(_FIRST, tr("Went first"))]
    legend += [("centre", tr("Centre of mass, with its plumb line"))] if balance else []
    pivots = (spot.pivot_mm,) if spot.pivot_mm and not spot.hinges_mm else ()
    legend += [("pivot", tr("Pivot edge"))] if pivots else []
    glazings = dict.fromkeys(moving, _FIRST)
    return replace(diagram, legend=tuple(legend), glazings=glazings, balance=balance, pivots_mm=pivots)


def newtons(force_n: float) -> str:
    """To three figures, and never with an exponent."""
    digits = np.format_float_positional(force_n, 3, fractional=False, trim="-")
    return f"{with_decimal_mark(digits)} N"


def _headline(anatomy: Anatomy) -> str:
    spot = anatomy.weak_spot
    if anatomy.stands is None:
        return tr("Statics cannot tell whether the grey pieces stay.")
    if anatomy.stands and not spot:
        return tr("It stands.") if anatomy.forces else tr("There is nothing to look through yet.")
    if not spot:
        return tr("It falls.")
    if anatomy.stands:
        if anatomy.is_tilted:
            return tr("It stands. A further tilt of {tilt:.1f}° would upset it.", tilt=spot.tilt_deg)
        if spot.joint.failure == "slides" and not spot.way:
            return tr("It stands. A tilt of {tilt:.1f}°, whichever way, would make it slide.", tilt=spot.tilt_deg)
        return tr("It stands. A tilt of {tilt:.1f}° would upset it.", tilt=spot.tilt_deg)
    if spot.joint.failure == "drops":
        return tr("It falls, because nothing holds it.")
    if spot.joint.failure == "slides":
        return tr("It slides, because a friction of {friction:.2g} is too little.", friction=spot.friction)
    if spot.joint.failure == "rolls":
        return tr("It rolls, because nothing stops it.")
    if spot.balance:
        return tr("It tips, because the centre of mass is beyond the pivot edge.")
    return tr("It folds, because its joints open like hinges.")


def _labels(diagram: Diagram, spot: WeakSpot | None, falls: bool) -> Iterator[Label]:
    if balance := diagram.balance:
        lines = [tr("Centre of mass")]
        if falls and (diagram.forces or len(diagram.glazings) > len(balance.pieces)):
            lines = [tr("Centre of mass of what goes first")]
        elif any(balance.pieces[0] in other.pieces for other in diagram.other_balances):
            lines = [tr("Centre of mass of what would go first")]
        if balance.leeway_mm < 0:
            lines.append(tr("{mm:.4g} mm beyond the edge", mm=_rounded(-balance.leeway_mm)))
        else:
            lines.append(tr("{mm:.4g} mm inside the edge", mm=_rounded(balance.leeway_mm)))
        yield Label("\n".join(lines), balance.centre_mm, WHITE)
    if spot and spot.joint.failure != "drops":
        yield Label(tr("Failing joint") if falls else tr("Weakest joint"), spot.joint.at_mm, WEAK)
    if spot and spot.pivot_mm and diagram.pivots_mm:
        yield Label(tr("Hinge") if spot.hinges_mm else tr("Pivot edge"), _along(*spot.pivot_mm, 0.2), WEAK)


def _rounded(mm: float) -> float:
    return round(mm, 2 if mm < 1 else 1) + 0.0


def _along(start: Vector, end: Vector, share: float) -> Vector:
    return vector(np.add(start, share * np.subtract(end, start)))


def _bearing(anatomy: Anatomy) -> set[str | None]:
    """The pieces that another one presses on, from above or from the side."""
    sideways = (force.a for force in anatomy.forces if force.b and force.force_n[2] < math.hypot(*force.force_n[:2]))
    return {*(force.b for force in anatomy.forces), *sideways}


def _glazings(anatomy: Anatomy) -> dict[str, Glazing]:
    glazings = dict.fromkeys(anatomy.loose, Glazing(DOUBTFUL_GLASS if anatomy.stands is None else FALLING_GLASS))
    if (spot := anatomy.weak_spot) and all(set(spot.moving) != set(each.pieces) for each in anatomy.balances):
        glazings |= dict.fromkeys(spot.moving, _FEARED_FIRST if anatomy.stands else _FIRST)
    bearing = _bearing(anatomy)
    for id in filter(anatomy.is_spare.get, anatomy.is_spare):
        paint, pattern = glazings.get(id, Glazing(GLASS))
        glazings[id] = Glazing(paint, pattern | (Pattern.RISING if id in bearing else Pattern.CROSSED))
    return glazings


def _remarks(anatomy: Anatomy) -> dict[str, str]:
    bearing = _bearing(anatomy)
    by_case = {
        (False, True): tr("Bears nothing, and can be taken out"),
        (True, True): tr("Bears a load, but can be taken out"),
        (False, False): tr("Bears nothing, but is needed"),
        (True, False): tr("Bears a load, and is needed"),
    }
    return {id: by_case[id in bearing, is_spare] for id, is_spare in anatomy.is_spare.items()}


def _legend(diagram: Diagram, anatomy: Anatomy) -> Iterator[tuple[Symbol | Glazing, str]]:
    glazings, falls = set(diagram.glazings.values()), anatomy.stands is False
    hatchings = {glazing.pattern & Pattern.CROSSED for glazing in glazings}
    if diagram.forces:
        yield "forces", tr("Force at a joint") if anatomy.stands else tr("Force in what stays")
    if diagram.balance or diagram.other_balances:
        yield "centre", tr("Centre of mass, with its plumb line")
        yield "support", tr("Support")
    if Pattern.CROSSED in hatchings:
        yield Glazing(GLASS, Pattern.CROSSED), tr("Bears nothing, and can be taken out")
    if Pattern.RISING in hatchings:
        yield Glazing(GLASS, Pattern.RISING), tr("Bears a load, but can be taken out")
    if any(Pattern.DOTS in glazing.pattern for glazing in glazings):
        yield (_FIRST, tr("Goes first")) if falls else (_FEARED_FIRST, tr("Would go first"))
    if Glazing(FALLING_GLASS) in glazings:
        yield Glazing(FALLING_GLASS), tr("Falls too")
    if len(diagram.pivots_mm) > 1:
        yield "pivot", tr("Hinge")
    if anatomy.untried:
        tried, count = len(anatomy.is_spare), len(anatomy.is_spare) + len(anatomy.untried)
        yield Glazing(GLASS), tr("Needed, or not yet tried ({tried} of {count} tried)", tried=tried, count=count)
