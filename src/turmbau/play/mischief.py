"""Pushes, puffs, shakes, slaps and pulls, at a strength from 0 (a hint) to 1 (all that a person would try)."""

from turmbau.scene.actions import Blow, PullPaper, Push, Shake, Slap
from turmbau.scene.rotations import Vector, heading, vector


def push(by: str, target: str, heading_deg: float, strength: float) -> Push:
    return Push(by=by, target=target, velocity_mm_s=vector(2000 * strength * part for part in heading(heading_deg)))


def blow(by: str, at_mm: Vector, heading_deg: float, strength: float) -> Blow:
    return Blow(by=by, at_mm=at_mm, heading_deg=heading_deg % 360, speed_mm_s=20_000 * strength)


def shake(by: str, heading_deg: float, strength: float) -> Shake:
    return Shake(by=by, amplitude_mm=40 * strength**2, hz=3, seconds=1, heading_deg=heading_deg % 360)


def slap(by: str, heading_deg: float, strength: float) -> Slap:
    return Slap(by=by, amplitude_mm=4 * strength, heading_deg=heading_deg % 360)


def pull_paper(by: str, heading_deg: float, strength: float) -> PullPaper:
    return PullPaper(by=by, speed_mm_s=3000 * strength**0.5, heading_deg=heading_deg % 360)
