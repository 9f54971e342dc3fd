"""Pieces that press on each other, and the questions that statics answers about them."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from msgspec.structs import replace

from turmbau.base.arrays import Bools, Floats
from turmbau.geometry.contacts import FLOOR, Contact, find_contacts
from turmbau.geometry.flats import is_box
from turmbau.geometry.graphs import components
from turmbau.geometry.orientation import tilted
from turmbau.geometry.posing import solids_of
from turmbau.physics.statics.determinate import determinate_limit
from turmbau.physics.statics.doubts import as_they_might_rock, ridges
from turmbau.physics.statics.equilibrium import MOST_FOR_SIMPLEX, Equilibrium
from turmbau.physics.statics.failures import Joint, Limit
from turmbau.physics.statics.forces import Forces, Grips, affordable, around_circle, spots_mm
from turmbau.physics.statics.leans import could_be_squeezed, frictions_called_for, is_level_or_upright
from turmbau.physics.statics.shortcut import MOST_WITH_FRICTION, Shortcut
from turmbau.physics.statics.thrust import Thrust
from turmbau.scene.materials import friction_between
from turmbau.scene.model import Scene
from turmbau.scene.pieces import Piece

_COARSE_SIDES = 4
_MOST_FOR_SMOOTH_SIMPLEX = 120  # pieces; without friction, a program costs a fifth as much


class Structure:
    """Pieces that press on each other.

    Friction statics may invent a squeeze that nothing produces. So there are two kinds of program: cautious ones, with
    only the friction that can be counted on, and a hopeful one with friction everywhere. Only the hopeful one has the
    doubtful contacts. A program that ends undecided proves nothing, either way.
    """

    def __init__(
        self, pieces: Sequence[Piece], scene: Scene, shortcut: Shortcut, contacts: list[Contact] | None = None
    ) -> None:
        """Without `contacts`, it finds the bearing ones when a program first needs them."""
        self._pieces, self._scene, self._shortcut, self._given_contacts = pieces, scene, shortcut, contacts
        self._sides = 16 if len(pieces) <= MOST_FOR_SIMPLEX else 8

    def __len__(self) -> int:
        return len(self._pieces)

    @property
    def huge(self) -> bool:
        """Then the programs with friction would take minutes, and only the one without is asked."""
        return len(self) > MOST_WITH_FRICTION

    @cached_property
    def _down(self) -> Floats:
        return np.array(self._scene.table.down)

    @cached_property
    def _leans(self) -> Bools:
        return tilted(solids_of(self._pieces))

    @cached_property
    def _is_of_boxes(self) -> bool:
        return all(is_box(piece.solid) for piece in self._pieces)

    @cached_property
    def _is_plain(self) -> bool:
        """Whether the quick rule of `leans.py` holds for it."""
        if self._is_of_boxes or self._shortcut.stands:
            return True
        convex = all(len(piece.solid.parts) == 1 for piece in self._pieces)
        return convex and all(map(is_level_or_upright, self._contacts)) and not self._leans.any()

    @cached_property
    def _possible_contacts(self) -> list[Contact]:
        return find_contacts(solids_of(self._pieces)) if self._given_contacts is None else self._given_contacts

    @cached_property
    def _contacts(self) -> list[Contact]:
        return [contact for contact in self._possible_contacts if not contact.doubtful]

    @cached_property
    def _ridges(self) -> list[Contact]:
        return ridges(self._possible_contacts)

    @cached_property
    def _forces(self) -> Forces:
        return Forces(self._pieces, affordable(self._contacts))

    def _grips(self, contacts: list[Contact]) -> Grips:
        scene, pieces = self._scene, self._pieces
        pairs = ((pieces[each.upper], None if each.lower == FLOOR else pieces[each.lower]) for each in contacts)
        return Grips(np.array([friction_between(scene, *pair) for pair in pairs]), spots_mm(contacts))

    def _program(self, grips: Grips) -> Equilibrium:
        return Equilibrium(self._forces, self._down, self._forces.edges(grips, self._down, self._sides))

    def _hopeful_program(self, sides: int, factor: float = 1.0) -> Equilibrium:
        contacts = as_they_might_rock(self._pieces, self._possible_contacts)
        forces = self._forces if contacts == self._forces.contacts else Forces(self._pieces, contacts)
        frictions, spots = self._grips(contacts)
        spots = spots * factor * around_circle(forces.spot_sides(sides))
        grips = Grips(frictions * factor * around_circle(sides), spots)
        # Around its cone, a pyramid is exact in the middle of a side. What is round gives way straight down a slope.
        offset = 0.5 if spots.any() else 0.0
        return Equilibrium(forces, self._down, forces.edges(grips, self._down, sides, offset))

    @cached_property
    def _hopeless(self) -> bool:
        """Whether it fails in a small program that allows more than the hopeful one."""
        if len(self) > MOST_FOR_SIMPLEX:
            return False
        return self._hopeful_program(_COARSE_SIDES, around_circle(self._sides)).balances() is False

    @cached_property
    def _hopeful(self) -> Equilibrium:
        return self._hopeful_program(self._sides)

    @cached_property
    def _squeezable(self) -> list[bool]:
        return could_be_squeezed(self._contacts, self._leans)

    @cached_property
    def _plain_grips(self) -> Grips:
        return Grips(*(np.where(self._squeezable, 0.0, each) for each in self._grips(self._contacts)))

    @cached_property
    def _plain(self) -> Equilibrium:
        return self._program(self._plain_grips)

    def _plain_proof(self) -> Equilibrium:
        frictions, spots = self._plain_grips
        if not self._leans.any():
            frictions = np.minimum(frictions, frictions_called_for(self._contacts, self._down))
        return self._program(Grips(frictions, spots))

    @cached_property
    def _thrust(self) -> Thrust:
        contacts = self._forces.contacts + self._ridges
        return Thrust(Forces(self._pieces, contacts), self._grips(contacts), self._down, self._sides)

    @cached_property
    def _stands_smoothly(self) -> bool:
        # A lean of boxes hardly ever stands without friction, so that is not worth trying first.
        if not self.huge and self._is_plain and self._leans.any():
            return False
        return Equilibrium(self._forces, self._down, self._forces.pushes(), _MOST_FOR_SMOOTH_SIMPLEX).balances() is True

    @cached_property
    def _stands_plainly(self) -> bool:
        return self._is_plain and self._plain_proof().balances() is True

    @cached_property
    def _stands_by_thrust(self) -> bool:
        if self._is_of_boxes:  # they are asked only where the quick rule withholds friction from a lean or a round edge
            leaning = self._leans.any() and (any(self._squeezable) or self._ridges)
            if not (leaning or any(contact.roundness_mm for contact in self._contacts)):
                return False
        return not self._stands_plainly and self._thrust.balances()

    @cached_property
    def surely_stands(self) -> bool:
        if self._shortcut.stands is not None:
            return self._shortcut.stands
        return self._stands_smoothly or (not (self.huge or self._hopeless) and self.balances_cautiously())

    def balances_cautiously(self) -> bool:
        """The cautious programs alone. For a few pieces with a lean, the quicker steps before them only cost time."""
        return self._stands_plainly or self._stands_by_thrust

    def surely_bears(self, tilt_deg: float) -> bool:
        return (self._plain if self._is_plain else self._thrust).bears(tilt_deg)

    @cached_property
    def might_stand(self) -> bool:
        if self._shortcut.stands is not None:
            return self._shortcut.stands
        return self.huge or self.surely_stands or not (self._hopeless or self._hopeful.balances() is False)

    @cached_property
    def limit(self) -> Limit | None:
        """None where it cannot be worked out."""
        if self.huge or not self.might_stand:
            return None
        all_sharp_boxes = all(piece.is_sharp_box for piece in self._pieces)
        if self.surely_stands and not (all_sharp_boxes or self._ridges):
            grips = self._grips(self._contacts)
            if limit := determinate_limit(self._pieces, self._contacts, grips, self._down):
                return limit
        if not self._is_plain:
            return (self._thrust if self.surely_stands else self._hopeful).limit()
        if not (self._shortcut.stands or self._stands_smoothly) and self._stands_by_thrust:
            return self._thrust.limit()
        cautiously = self.surely_stands or self._plain.balances()
        return None if cautiously is None else (self._plain if cautiously else self._hopeful).limit()

    def collapse(self) -> Joint | None:
        """Where it gives way, if it does not surely stand."""
        return (self._plain_proof() if self._is_plain and not self._ridges else self._thrust).collapse()


def structures(pieces: Sequence[Piece], scene: Scene) -> list[Structure]:
    """`pieces` on `scene`'s table, split into parts that do not press on each other."""
    shortcut = Shortcut(pieces, scene)
    if shortcut.stack and shortcut.stack.is_one_structure:
        return [Structure(pieces, scene, shortcut)]
    return split(pieces, scene, shortcut, find_contacts(solids_of(pieces)))


def split(pieces: Sequence[Piece], scene: Scene, shortcut: Shortcut, contacts: list[Contact]) -> list[Structure]:
    """Into the parts that `contacts` join. `shortcut` is that of all the pieces."""
    groups = components(len(pieces), ((c.lower, c.upper) for c in contacts if c.lower != FLOOR))
    if len(groups) == 1:
        return [Structure(pieces, scene, shortcut, contacts)]
    group_of = {index: number for number, members in enumerate(groups) for index in members}
    local = {FLOOR: FLOOR} | {index: place for members in groups for place, index in enumerate(members)}
    own: list[list[Contact]] = [[] for _ in groups]
    for c in contacts:
        own[group_of[c.upper]].append(replace(c, lower=local[c.lower], upper=local[c.upper]))
    parts = ([pieces[index] for index in members] for members in groups)
    return [Structure(part, scene, Shortcut(part, scene), theirs) for part, theirs in zip(parts, own, strict=True)]
