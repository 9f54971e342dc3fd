"""A scene as a model for plain MuJoCo, in SI units."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

import numpy as np

from turmbau.base.arrays import cross
from turmbau.base.tolerances import NEGLIGIBLE
from turmbau.geometry.posing import solids_of
from turmbau.physics.ticks import GRAVITY_MM_S2
from turmbau.render.looks import TO_LIGHT, paint_of
from turmbau.render.mjcf.contacts import STEP_S, TABLE, UNYIELDING, Attributes, Contacts, geom_name
from turmbau.render.mjcf.geoms import MARGIN_M, PARTS_BIT, Geom, geoms_of
from turmbau.render.mjcf.writing import metres, numbers, quat
from turmbau.render.names import free_name
from turmbau.scene.model import Scene
from turmbau.scene.pieces import Piece

_SOLVER = {"cone": "elliptic", "impratio": "10", "tolerance": "1e-12"}  # friction then hardly creeps
_HIDDEN_GROUP = "3"
_TABLE_RGBA = "0.67 0.49 0.33 1"
_KG_M2 = 1e-9  # in a g·mm²


def mjcf_of(scene: Scene) -> bytes:
    """Each piece of the tower is a free body, named by its id. A tilted table is a turned gravity.

    The keyframe `start` holds the pieces' motion.
    """
    root, tower, solids = Element("mujoco", model="turmbau"), scene.tower, solids_of(scene.tower)
    geoms, contacts = geoms_of(solids), Contacts(scene, solids)
    gravity = metres(np.multiply(scene.table.down, GRAVITY_MM_S2))
    SubElement(root, "option", _SOLVER, timestep=f"{STEP_S:g}", gravity=gravity)
    usual = SubElement(root, "default")
    SubElement(usual, "geom", UNYIELDING, margin=numbers([MARGIN_M]))
    SubElement(usual, "pair", UNYIELDING)
    assets, world = SubElement(root, "asset"), SubElement(root, "worldbody")
    distinct = dict.fromkeys(geom.numbers for own in geoms for geom in own if geom.type == "mesh")
    meshes = {vertices: f"mesh {number}" for number, vertices in enumerate(distinct)}
    assets.extend([Element("mesh", name=name, vertex=vertices) for vertices, name in meshes.items()])
    SubElement(world, "light", directional="true", dir=numbers(np.negative(TO_LIGHT)))
    SubElement(world, "geom", contacts.of_table(), name=TABLE, type="plane", size="0 0 0.01", rgba=_TABLE_RGBA)
    ids = {piece.id for piece in tower}
    for place, piece in enumerate(tower):
        name = free_name("world_", ids) if piece.id == "world" else piece.id  # MuJoCo has taken that name
        world.append(body := _body(piece, name))
        own = contacts.of_piece(place) | {"rgba": numbers(round(part / 255, 4) for part in (*paint_of(piece), 255))}
        for number, geom in enumerate(geoms[place]):
            SubElement(body, "geom", {"name": geom_name(place, number)} | _shape(geom, meshes) | own)
    SubElement(root, "contact").extend([Element("pair", pair) for pair in contacts.pairs(geoms)])
    motion = numbers(speed for piece in tower for speed in _speeds(piece))
    SubElement(SubElement(root, "keyframe"), "key", {"qvel": motion} if tower else {}, name="start")
    indent(root)
    return bytes(tostring(root, "utf-8")) + b"\n"


def _body(piece: Piece, name: str) -> Element:
    body = Element("body", name=name, pos=metres(piece.position_mm), quat=quat(piece.rotation))
    SubElement(body, "freejoint")
    frame = piece.mass_frame
    moments = np.multiply(frame.gyration_mm2, piece.mass_g * _KG_M2)
    # A flat plate's greatest moment is the sum of the others, and MuJoCo refuses one that is rounded up.
    moments = np.minimum(moments, (moments.sum() - moments) * (1 - NEGLIGIBLE))
    place = {"pos": metres(frame.centre_mm), "quat": quat(frame.rotation)}
    SubElement(body, "inertial", place, mass=numbers([piece.mass_g / 1000]), diaginertia=numbers(moments))
    return body


def _shape(geom: Geom, meshes: dict[str, str]) -> Attributes:
    shape = {"type": geom.type} | ({"mesh": meshes[geom.numbers]} if geom.type == "mesh" else {"size": geom.numbers})
    if geom.bit == PARTS_BIT:
        return shape
    meets = {"contype": str(geom.bit), "conaffinity": str(geom.bit), "margin": numbers([geom.margin_m])}
    return shape | meets | {"group": _HIDDEN_GROUP}


def _speeds(piece: Piece) -> list[float]:
    """A free joint has the velocity of the piece's own centre, along the table's axes; and spins about its own."""
    spin, lever_mm = np.array(piece.spin_rad_s), np.subtract(piece.position_mm, piece.mass_centre_mm)
    return [*(piece.velocity_mm_s + cross(spin, lever_mm)) / 1000, *(solids_of([piece]).axes[0] @ spin)]
