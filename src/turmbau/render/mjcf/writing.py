"""Numbers as MJCF has them. MuJoCo's own `MjSpec.to_xml` would keep only six digits."""

from collections.abc import Iterable

from turmbau.scene.rotations import Quaternion


def numbers(values: Iterable[float]) -> str:
    return " ".join(f"{value + 0.0:.12g}" for value in values)


def metres(values_mm: Iterable[float]) -> str:
    return numbers(value / 1000 for value in values_mm)


def quat(rotation: Quaternion) -> str:
    x, y, z, w = rotation
    return numbers((w, x, y, z))
