"""A scene as a model for plain MuJoCo, in SI units."""

from collections.abc import Iterable
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import numpy as np

from turmbau.physics.ticks import GRAVITY_MM_S2
from turmbau.render.looks import paint_of
from turmbau.scene.model import Scene

# MuJoCo's own contacts are made for a robot's size, and a tall stack of small pieces sways on them until it falls.
_STEP_S = 0.001
_HARD_CONTACTS = {"solref": f"{2 * _STEP_S:g} 1", "solimp": "0.999 0.999 0.001"}
_SOLVER = {"cone": "elliptic", "impratio": "10", "tolerance": "1e-12"}  # friction then hardly creeps
_MARGIN_M = 2e-6  # within it, faces that only just meet are in contact
_TABLE_RGBA = "0.67 0.49 0.33 1"


def _numbers(values: Iterable[float]) -> str:
    return " ".join(f"{value + 0.0:.12g}" for value in values)


def mjcf_of(scene: Scene) -> bytes:
    """Each piece of the tower is a free body, named by its id. A tilted table is a turned gravity."""
    root = Element("mujoco", model="turmbau")
    gravity = _numbers(np.multiply(scene.table.down, GRAVITY_MM_S2 / 1000))
    SubElement(root, "option", _SOLVER, timestep=f"{_STEP_S:g}", gravity=gravity)
    defaults = SubElement(root, "default")
    SubElement(defaults, "geom", _HARD_CONTACTS, friction=f"{scene.friction:g}", margin=f"{_MARGIN_M:g}")
    world = SubElement(root, "worldbody")
    SubElement(world, "light", directional="true", dir="0.48 0.36 -0.8")
    floor = {"friction": f"{scene.floor_friction:g}", "priority": "1", "rgba": _TABLE_RGBA}
    SubElement(world, "geom", floor, type="plane", size="0 0 0.01")
    ids = {piece.id for piece in scene.tower}
    for piece in scene.tower:
        name = piece.id
        while name == "world" or (name != piece.id and name in ids):  # MuJoCo has taken that name
            name += "_"
        x, y, z, w = piece.rotation
        position = _numbers(np.divide(piece.position_mm, 1000))
        body = SubElement(world, "body", name=name, pos=position, quat=_numbers((w, x, y, z)))
        SubElement(body, "freejoint")
        SubElement(
            body,
            "geom",
            type="box",
            size=_numbers(np.divide(piece.size_mm, 2000)),
            mass=_numbers([piece.mass_g / 1000]),
            rgba=_numbers(round(part / 255, 3) for part in (*paint_of(piece), 255)),
        )
    indent(root)
    return bytes(tostring(root, "utf-8")) + b"\n"
