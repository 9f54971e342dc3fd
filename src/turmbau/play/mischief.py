"""Pushes, puffs, shakes, slaps and pulls, at a strength from 0 (a hint) to 1 (all that a person would try)."""

import numpy as np

from turmbau.geometry.picking import solids_in_sight
from turmbau.play.crew import is_large
from turmbau.scene.actions import Blow, PullPaper, Push, Shake, Slap
from turmbau.scene.model import Scene
from turmbau.scene.rotations import Vector, Z, heading, vector

_BURIED = 8  # with so many close over and under it, friction holds a piece against any flick
_CLOSE_MM = 110.0
_SWATH_MM = (600.0, 240.0, 100.0)  # how far an arm goes at most, along its way, sideways, and up and down
_SHOVE_MM_S, _MOST_SHOVED = 8000.0, 250


def push(by: str, target: str, heading_deg: float, strength: float) -> Push:
    return Push(by=by, target=target, velocity_mm_s=vector(2000 * strength * part for part in heading(heading_deg)))


def shove(by: str, scene: Scene, target: str, at_mm: Vector, heading_deg: float, strength: float) -> list[Push]:
    """A flick; but deep in a large build, an arm's blow, which takes more pieces along the harder it is."""
    tower, flick = scene.tower, [push(by, target, heading_deg, strength)]
    if not is_large(scene):
        return flick
    solids, own = solids_in_sight(tower), [piece.id for piece in tower].index(target)
    offsets = solids.centres - at_mm
    in_other_layers = (solids.bottoms > solids.centres[own, 2]) | (solids.tops < solids.centres[own, 2])
    if (in_other_layers & (np.linalg.norm(offsets, axis=1) < _CLOSE_MM)).sum() < _BURIED:
        return flick
    ways = np.array([heading(heading_deg), heading(heading_deg + 90), Z])
    shares = np.linalg.norm(offsets @ ways.T / _SWATH_MM, axis=1)
    shares[own] = 0
    nearest = np.argsort(shares, kind="stable")[:_MOST_SHOVED]
    velocity = vector(_SHOVE_MM_S * strength * ways[0])
    struck = nearest[shares[nearest] <= strength**0.5].tolist()
    return [Push(by=by, target=tower[index].id, velocity_mm_s=velocity) for index in struck]


def blow(by: str, at_mm: Vector, heading_deg: float, strength: float) -> Blow:
    return Blow(by=by, at_mm=at_mm, heading_deg=heading_deg % 360, speed_mm_s=20_000 * strength)


def shake(by: str, heading_deg: float, strength: float) -> Shake:
    return Shake(by=by, amplitude_mm=40 * strength**2, hz=3, seconds=1, heading_deg=heading_deg % 360)


def slap(by: str, heading_deg: float, strength: float) -> Slap:
    return Slap(by=by, amplitude_mm=4 * strength, heading_deg=heading_deg % 360)


def pull_paper(by: str, heading_deg: float, strength: float) -> PullPaper:
    return PullPaper(by=by, speed_mm_s=3000 * strength**0.5, heading_deg=heading_deg % 360)
