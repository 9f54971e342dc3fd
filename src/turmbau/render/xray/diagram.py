"""What the X-ray marks and says, wherever the camera is."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from turmbau.base.arrays import Floats
from turmbau.physics.statics import ContactForce
from turmbau.physics.statics.leverage import Balance, Edge
from turmbau.render.looks import Rgb
from turmbau.render.xray.palette import Pattern
from turmbau.scene.rotations import Vector

Symbol = Literal["forces", "centre", "support", "pivot"]


class Glazing(NamedTuple):
    paint: Rgb
    pattern: Pattern = Pattern.PLAIN


class Label(NamedTuple):
    text: str
    at_mm: Vector
    paint: Rgb


@dataclass(frozen=True, eq=False)
class Diagram:
    """It is told from another by identity. Its words are in the language in which it was made."""

    headline: str
    legend: tuple[tuple[Symbol | Glazing, str], ...] = ()
    glazings: Mapping[str, Glazing] = field(default_factory=dict)
    """By id; all others are plain glass."""
    forces: tuple[ContactForce, ...] = ()
    balance: Balance | None = None
    other_balances: tuple[Balance, ...] = ()
    """They are drawn smaller."""
    joint_mm: Vector | None = None
    pivots_mm: tuple[Edge, ...] = ()
    way: tuple[Vector, Vector, str] | None = None
    """An arrow's start, its direction, and its label."""
    labels: tuple[Label, ...] = ()
    """The most important first."""
    remarks: Mapping[str, str] = field(default_factory=dict)
    """By id, for a piece that is pointed at."""
    language: str = "en"

    @cached_property
    def points_mm(self) -> Floats:
        return np.array([force.point_mm for force in self.forces], float).reshape(-1, 3)

    @cached_property
    def loads_n(self) -> Floats:
        """The forces as they press on what is below."""
        return -np.array([force.force_n for force in self.forces], float).reshape(-1, 3)

    @cached_property
    def joints_of(self) -> dict[str | None, list[int]]:
        """By id, the places of its forces, the greatest first."""
        joints: dict[str | None, list[int]] = {}
        for place, force in sorted(enumerate(self.forces), key=lambda each: -math.hypot(*each[1].force_n)):
            for id in (force.a, force.b):
                joints.setdefault(id, []).append(place)
        return joints
