"""A scene as a model for plain MuJoCo, in SI units. Its own `MjSpec.to_xml` would keep only six digits."""

from collections.abc import Iterable, Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import numpy as np

from turmbau.base.arrays import Floats
from turmbau.base.tolerances import NEGLIGIBLE, TOUCH_MM
from turmbau.geometry.contacts import FLOOR, find_contacts
from turmbau.geometry.posing import solids_of
from turmbau.geometry.solids import Solids
from turmbau.physics.ticks import GRAVITY_MM_S2
from turmbau.render.looks import paint_of
from turmbau.render.names import free_name
from turmbau.scene.model import Scene
from turmbau.scene.pieces import Piece
from turmbau.scene.shapes.parts import CORNER_SIGNS

# MuJoCo's contact is a spring and a damper. On a stiff spring, a contact opens and shuts from one step to the next, and
# a piece that needs its friction slips while it is open. On a weak one, a tall stack bends until it falls. So each
# piece gets the weakest spring that will bear what stands on it, and the damper takes the impacts.
_STEP_S = 0.0005
_LEAST_STIFFNESS = 500.0  # in 1/s²; a piece's own weight presses it in by about a micrometre
_MOST_STIFFNESS = 0.1 / _STEP_S**2  # a stiffer one would add to the bounce
_MARGIN_M = 2e-6  # within it, faces that only just meet are in contact
_CONTACT = {"solimp": "0.9999 0.9999 0.001", "margin": f"{_MARGIN_M:g}"}  # as unyielding as MuJoCo allows
_SOLVER = {"cone": "elliptic", "impratio": "10", "tolerance": "1e-12"}  # friction then hardly creeps
# Beside its box, a piece may get meshes. Each kind has a bit of its own, and so meets only its like.
_FACES_BIT, _ROUND_EDGES_BIT = 2, 4
_EDGE_M = 1e-4  # for round edges, the mesh lies this far inside the box, and its margin reaches out to the box's edges
_HIDDEN_GROUP = "3"
_TABLE_RGBA = "0.67 0.49 0.33 1"


def mjcf_of(scene: Scene) -> bytes:
    """Each piece of the tower is a free body, named by its id. A tilted table is a turned gravity.

    The keyframe `start` holds the pieces' motion.
    """
    root, tower, solids = Element("mujoco", model="turmbau"), scene.tower, solids_of(scene.tower)
    gravity = _numbers(np.multiply(scene.table.down, GRAVITY_MM_S2 / 1000))
    SubElement(root, "option", _SOLVER, timestep=f"{_STEP_S:g}", gravity=gravity)
    usual = {"friction": _numbers([scene.friction]), "solref": _solref(_LEAST_STIFFNESS, scene.bounce)}
    SubElement(SubElement(root, "default"), "geom", _CONTACT | usual)
    assets, world = SubElement(root, "asset"), SubElement(root, "worldbody")
    SubElement(world, "light", directional="true", dir="0.48 0.36 -0.8")
    stiffnesses = np.clip(_LEAST_STIFFNESS * _leverages(tower, solids), _LEAST_STIFFNESS, _MOST_STIFFNESS)
    floor = {"friction": _numbers([scene.floor_friction]), "rgba": _TABLE_RGBA}
    # A contact takes the greater friction and stiffness, or all from one geom.
    if scene.floor_friction < scene.friction:
        floor |= {"priority": "1", "solref": _solref(stiffnesses.max(initial=_LEAST_STIFFNESS), scene.bounce)}
    SubElement(world, "geom", floor, type="plane", size="0 0 0.01")
    ids, (askew, edge_to_edge) = {piece.id for piece in tower}, _needing_meshes(solids)
    for place, (piece, stiffness) in enumerate(zip(tower, stiffnesses, strict=True)):
        name = free_name("world_", ids) if piece.id == "world" else piece.id  # MuJoCo has taken that name
        solref = _solref(stiffness, scene.bounce)
        world.append(body := _body(piece, name, solref))
        for needing, bit, inset_m in ((askew, _FACES_BIT, 0), (edge_to_edge, _ROUND_EDGES_BIT, _EDGE_M)):
            if place in needing:
                mesh, corners = f"{name} {bit}", CORNER_SIGNS * (np.divide(piece.solid.box_halves, 1000) - inset_m)
                SubElement(assets, "mesh", name=mesh, vertex=_numbers(corners.ravel()))
                meets = {"contype": str(bit), "conaffinity": str(bit), "margin": f"{inset_m * 2**0.5 + _MARGIN_M:.3g}"}
                SubElement(body, "geom", meets, type="mesh", mesh=mesh, mass="0", solref=solref, group=_HIDDEN_GROUP)
    motion = _numbers(speed for piece in tower for speed in _speeds(piece))
    SubElement(SubElement(root, "keyframe"), "key", {"qvel": motion} if tower else {}, name="start")
    indent(root)
    return bytes(tostring(root, "utf-8")) + b"\n"


def _leverages(pieces: Sequence[Piece], solids: Solids) -> Floats:
    """For each piece: the masses over it times their heights over it, in units of its own mass and width."""
    masses, offsets = np.array([piece.mass_g for piece in pieces]), solids.centres - solids.centres[:, None]
    in_line = (np.abs(offsets) < solids.extents + solids.extents[:, None])[..., :2].all(axis=2)
    moments = (in_line * np.maximum(offsets[..., 2], 0)) @ masses
    return np.asarray(moments / masses / solids.thicknesses)


def _needing_meshes(solids: Solids) -> tuple[set[int], set[int]]:
    """The places of the pieces that lie face on face but askew, and of those that lean edge against edge.

    Now and then MuJoCo's solids touch askew faces at one point only, and that jolt fells a tower near its limit.
    Two edges have no face to say which way they push. MuJoCo's solids take one of the faces beside them, and slide
    off it; round edges push straight at each other.
    """
    askew, edge_to_edge = set[int](), set[int]()
    for contact in find_contacts(solids, TOUCH_MM):
        if contact.doubtful:
            edge_to_edge |= {contact.lower, contact.upper}
        elif contact.lower != FLOOR and len(contact.points) > 2:
            cosines = np.abs(solids.axes[contact.lower] @ solids.axes[contact.upper].T)
            if cosines.max(axis=1).min() < 1 - NEGLIGIBLE:
                askew |= {contact.lower, contact.upper}
    return askew, edge_to_edge


def _body(piece: Piece, name: str, solref: str) -> Element:
    x, y, z, w = piece.rotation
    body = Element("body", name=name, pos=_numbers(np.divide(piece.position_mm, 1000)), quat=_numbers((w, x, y, z)))
    SubElement(body, "freejoint")
    halves_m, mass_kg = _numbers(np.divide(piece.solid.box_halves, 1000)), _numbers([piece.mass_g / 1000])
    rgba = _numbers(round(part / 255, 4) for part in (*paint_of(piece), 255))
    SubElement(body, "geom", type="box", size=halves_m, mass=mass_kg, solref=solref, rgba=rgba)
    return body


def _speeds(piece: Piece) -> list[float]:
    """A free joint moves along the table's axes, but spins about its own."""
    return [*np.divide(piece.velocity_mm_s, 1000), *(solids_of([piece]).axes[0] @ piece.spin_rad_s)]


def _solref(stiffness: float, bounce: float) -> str:
    """In one step, this damper stops an impact and gives back the share `bounce` of its speed."""
    return _numbers([-round(stiffness), -(1 + bounce) / _STEP_S])


def _numbers(values: Iterable[float]) -> str:
    return " ".join(f"{value + 0.0:.12g}" for value in values)
