"""A diagram's lines and symbols, in space. Whoever has a camera draws them flat, at a size in points."""

from collections.abc import Iterator
from typing import NamedTuple

from turmbau.physics.statics.leverage import Balance
from turmbau.render.looks import Rgb
from turmbau.render.xray.diagram import Diagram
from turmbau.render.xray.ink import Shape
from turmbau.render.xray.palette import SUPPORT, WEAK, WHITE
from turmbau.scene.rotations import Vector

WAY_LENGTH, WAY_WIDTH, WAY_GAP = 76.0, 7.0, 12.0  # in points; its arrow begins that gap from its start


class Mark(NamedTuple):
    shape: Shape
    start_mm: Vector
    end_mm: Vector
    width: float
    paint: Rgb
    opacity: float = 1.0
    clearance: float = 0.0
    """Labels keep this far off it; with 0, they may cover it."""
    least_dot: float = 0.0
    """Its width when it is seen end on."""


def marks_under_forces(diagram: Diagram) -> Iterator[Mark]:
    for balance in diagram.other_balances:
        yield from _support(balance, 1.2, 0.6)


def marks_over_forces(diagram: Diagram) -> Iterator[Mark]:
    if diagram.balance:
        yield from _support(diagram.balance, 2, 1)
    for balance in diagram.other_balances:
        yield from _plumb_line(balance, 12)
    for start, end in diagram.pivots_mm:
        yield Mark(Shape.LINE, start, end, 5, WEAK, clearance=3, least_dot=10)
    if joint := diagram.joint_mm:
        yield Mark(Shape.RING, joint, joint, 22, WEAK, clearance=12)
    if diagram.balance:
        yield from _plumb_line(diagram.balance, 19)


def _support(balance: Balance, width: float, opacity: float) -> Iterator[Mark]:
    for place, corner in enumerate(balance.outline_mm):
        yield Mark(Shape.LINE, corner, balance.outline_mm[place - 1], width, SUPPORT, opacity)


def _plumb_line(balance: Balance, size: float) -> Iterator[Mark]:
    centre, foot = balance.centre_mm, balance.foot_mm
    yield Mark(Shape.DASHES, centre, foot, size / 9, WHITE, clearance=size / 2)
    yield Mark(Shape.LINE, foot, foot, size / 2.8, WHITE)
    yield Mark(Shape.CENTRE, centre, centre, size, WHITE)
