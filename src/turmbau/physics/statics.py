"""Whether pieces can stand as they are, by what margin, and where they would give way."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from turmbau.geometry.boxes import Boxes, Floats
from turmbau.geometry.contacts import FLOOR, Contact, find_contacts
from turmbau.geometry.graphs import components
from turmbau.geometry.orientation import tilted
from turmbau.language import tr
from turmbau.physics.equilibrium import AROUND_CONE, Equilibrium, Failure, Limit
from turmbau.physics.programs import balances_at_extreme
from turmbau.scene.model import Scene
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import Vector, vector
from turmbau.tolerances import BEARING_GAP_MM, STANDS_MM, STEEP_DEG


@dataclass(frozen=True)
class Joint:
    """Where a structure gives way first."""

    piece: str
    support: str | None
    """The id of the piece that it rests on; None for the table, or when nothing holds it."""
    failure: Literal["tips", "slides", "drops"]
    at_mm: Vector

    def __str__(self) -> str:
        if self.failure == "drops":
            return tr("nothing holds {piece}", piece=self.piece)
        return tr(
            "{piece} {failure} on {support}",
            piece=self.piece,
            failure=tr(self.failure),
            support=self.support or tr("the table"),
        )


@dataclass(frozen=True)
class Stability:
    stands: bool | None
    """None where only the simulation can tell."""
    tilt_margin_deg: float | None
    """The least tilt of the table, in the worst direction, that tips or slides something; 0 if it falls."""
    weakest_joint: Joint | None


class Structure:
    """Pieces that press on each other.

    Friction statics may invent a squeeze that nothing produces. So there are two programs: a cautious one
    without friction wherever a squeeze could be, and a hopeful one with friction everywhere.
    """

    def __init__(self, pieces: Sequence[Piece], boxes: Boxes, contacts: list[Contact], scene: Scene) -> None:
        self._pieces, self._boxes, self._contacts = pieces, boxes, contacts
        self._masses = np.array([piece.mass_g for piece in pieces])
        self._down = np.array(scene.table.down)
        self._frictions = np.array(
            [scene.floor_friction if contact.lower == FLOOR else scene.friction for contact in contacts]
        )

    def __len__(self) -> int:
        return len(self._pieces)

    @property
    def points(self) -> int:
        """How many points of contact it has."""
        return sum(len(contact.points) for contact in self._contacts)

    def _program(self, frictions: Floats) -> Equilibrium:
        return Equilibrium(self._boxes, self._masses, self._contacts, frictions, self._down)

    def _balances_at_extreme(self, *, rough: bool) -> bool:
        return balances_at_extreme(self._boxes, self._masses, self._contacts, self._down, rough=rough)

    @cached_property
    def _hopeless(self) -> bool:
        return not self._balances_at_extreme(rough=True)

    @cached_property
    def _cautious_frictions(self) -> Floats:
        return np.where(self._could_be_squeezed(), 0.0, self._frictions)

    @cached_property
    def _cautious(self) -> Equilibrium:
        return self._program(self._cautious_frictions)

    @cached_property
    def _hopeful(self) -> Equilibrium:
        return self._program(self._frictions * AROUND_CONE)

    def _could_be_squeezed(self) -> list[bool]:
        """Every steep joint, except where a tilted piece leans on one side only."""
        steep = [contact.normal[2] < math.cos(math.radians(STEEP_DEG)) for contact in self._contacts]
        pushes: list[list[Floats]] = [[] for _ in self._pieces]
        for contact, is_steep in zip(self._contacts, steep, strict=True):
            if is_steep:
                pushes[contact.upper].append(contact.normal)
                pushes[contact.lower].append(-contact.normal)
        leans = tilted(self._boxes)

        def is_lean(contact: Contact) -> bool:
            sides = ((contact.upper, contact.normal), (contact.lower, -contact.normal))
            pinched = any(push @ other < -0.7 for piece, push in sides if leans[piece] for other in pushes[piece])
            flank_on_flank = contact.normal[2] < 0.1 and len(contact.points) > 2
            return bool(leans[contact.upper] or leans[contact.lower]) and not pinched and not flank_on_flank

        return [is_steep and not is_lean(contact) for contact, is_steep in zip(self._contacts, steep, strict=True)]

    @cached_property
    def surely_stands(self) -> bool:
        return self._balances_at_extreme(rough=False) or (not self._hopeless and self._cautious.balances())

    def surely_bears(self, tilt_deg: float) -> bool:
        return self._cautious.bears(tilt_deg)

    @cached_property
    def might_stand(self) -> bool:
        return self.surely_stands or (not self._hopeless and self._hopeful.balances())

    @cached_property
    def _limit(self) -> Limit:
        return (self._cautious if self.surely_stands else self._hopeful).limit()

    @property
    def margin_deg(self) -> float:
        return self._limit.tilt_deg if self.might_stand else 0.0

    @property
    def weakest_joint(self) -> Joint:
        return self._joint(self._limit.failure) if self.might_stand else self.collapse

    @cached_property
    def collapse(self) -> Joint:
        """Where it gives way, if it does not surely stand."""
        return self._joint(self._program(self._cautious_frictions).collapse())

    def _joint(self, failure: Failure) -> Joint:
        piece, contact = self._pieces[failure.piece], failure.contact
        if contact is None:
            return Joint(piece.id, None, "drops", piece.position_mm)
        other = contact.lower if failure.piece == contact.upper else contact.upper
        support = None if other == FLOOR else self._pieces[other].id
        return Joint(piece.id, support, "slides" if failure.slides else "tips", vector(contact.points.mean(axis=0)))


def structures(pieces: Sequence[Piece], scene: Scene, reach_mm: float = BEARING_GAP_MM) -> list[Structure]:
    """`pieces` on `scene`'s table, split into parts that do not press on each other."""
    boxes = Boxes.of(pieces)
    contacts = find_contacts(boxes, reach_mm)
    result = []
    for members in components(len(pieces), ((c.lower, c.upper) for c in contacts if c.lower != FLOOR)):
        local = {FLOOR: FLOOR} | {index: place for place, index in enumerate(members)}
        own = [
            Contact(local[c.lower], local[c.upper], c.normal, c.points, c.gap_mm) for c in contacts if c.upper in local
        ]
        result.append(Structure([pieces[index] for index in members], boxes[members], own, scene))
    return result


def _parts(scene: Scene, reach_mm: float = BEARING_GAP_MM) -> list[Structure]:
    return structures(sorted(scene.tower, key=lambda piece: piece.id), scene, reach_mm)


def _verdict(scene: Scene, parts: list[Structure]) -> bool | None:
    if all(part.surely_stands for part in parts):
        return True
    if all(part.might_stand for part in parts):
        return None
    # A piece may close a small gap and still count as having stood.
    loose = _parts(scene, STANDS_MM)
    if sum(part.points for part in loose) == sum(part.points for part in parts):
        return False
    return None if all(part.might_stand for part in loose) else False


def static_verdict(scene: Scene) -> bool | None:
    """`stability(scene).stands`, without the work of finding the margin."""
    return _verdict(scene, _parts(scene))


def surely_bears(pieces: Sequence[Piece], tilt_deg: float) -> bool:
    """Whether the pieces stand on a standard table with at least this margin. It errs towards no."""
    return all(part.surely_bears(tilt_deg) for part in structures(pieces, Scene()))


def stability(scene: Scene, *, seen: bool | None = None) -> Stability:
    """Judge a scene by statics. `seen` is whether it stood in the simulation, which settles any doubt."""
    parts = _parts(scene)
    stands = _verdict(scene, parts) if seen is None else seen
    if stands is None:
        return Stability(None, None, None)
    if not stands:
        return Stability(False, 0.0, next((part.collapse for part in parts if not part.surely_stands), None))
    if not parts:
        return Stability(True, 90.0, None)
    weakest = min(parts, key=lambda part: part.margin_deg)
    return Stability(True, weakest.margin_deg, weakest.weakest_joint)
