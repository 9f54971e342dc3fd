"""Numbers and points as programs give them: in tuples, lists or numpy's arrays. An error names the argument."""

from typing import Any

import numpy as np

from turmbau.base.arrays import Floats
from turmbau.base.errors import InputError, require_between
from turmbau.base.language import tr
from turmbau.base.spelling import shortened
from turmbau.scene.rotations import Quaternion, Vector, quaternion, vector

_MALFORMED = (TypeError, ValueError, OverflowError)


def number(name: str, given: Any) -> float:
    try:
        return float(given)
    except _MALFORMED:
        raise InputError(tr("{name} must be a number, not {value}", name=name, value=shortened(given))) from None


def text(name: str, given: Any) -> str:
    if not isinstance(given, str):
        raise InputError(tr("{name} must be text, not {value}", name=name, value=shortened(given)))
    return str(given)


def whole(name: str, given: Any, least: int, most: int | None = None) -> int:
    if isinstance(given, bool) or not isinstance(given, int | np.integer):
        raise InputError(tr("{name} must be a whole number, not {value}", name=name, value=shortened(given)))
    if most is not None:
        require_between(name, int(given), least, most)
    elif given < least:
        raise InputError(tr("{name} must be at least {least}, not {value}", name=name, least=least, value=given))
    return int(given)


def three(name: str, given: Any) -> Vector:
    try:
        return vector(() if isinstance(given, str) else given)
    except _MALFORMED:
        raise InputError(tr("{name} must be three numbers, not {value}", name=name, value=shortened(given))) from None


def four(name: str, given: Any) -> Quaternion:
    try:
        return quaternion(() if isinstance(given, str) else given)
    except _MALFORMED:
        told = tr("{name} must be four numbers (x, y, z, w), not {value}", name=name, value=shortened(given))
        raise InputError(told) from None


def points(name: str, given: Any) -> Floats:
    """(n, 3)"""
    try:
        array = np.array(given if isinstance(given, np.ndarray) else list(given), dtype=float)
        return array.reshape(0, 3) if array.shape == (0,) else array.reshape(len(array), 3)
    except _MALFORMED:
        raise InputError(tr("{name} must be a list of points, each of three numbers", name=name)) from None


def point_lists(name: str, given: Any) -> list[Floats]:
    if isinstance(given, str) or not hasattr(given, "__iter__"):
        raise InputError(tr("{name} must be a list of lists of points", name=name))
    return [points(f"{name}[{index}]", each) for index, each in enumerate(given)]
