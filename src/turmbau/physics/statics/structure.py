"""Pieces that press on each other, and the questions that statics answers about them."""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from msgspec.structs import replace

from turmbau.base.arrays import Bools, Floats
from turmbau.base.tolerances import FLANK_COSINE, PINCH_COSINE, STEEP_DEG, UNEVENNESS
from turmbau.geometry.contacts import FLOOR, Contact, find_contacts
from turmbau.geometry.graphs import components
from turmbau.geometry.orientation import tilted
from turmbau.geometry.posing import solids_of
from turmbau.physics.statics.equilibrium import MOST_FOR_SIMPLEX, Equilibrium, Joint, Limit
from turmbau.physics.statics.shortcut import MOST_WITH_FRICTION, Shortcut
from turmbau.scene.materials import friction_between
from turmbau.scene.model import Scene
from turmbau.scene.pieces import Piece

_COARSE_SIDES = 4
_SLOPE_ALLOWANCE = 1.1  # a friction pyramid is up to 8% narrower than its cone


def _around_cone(sides: int) -> float:
    """A pyramid with its edges on the friction cone lies inside it; with friction times this, it lies around it."""
    return 1 / math.cos(math.pi / sides)


class Structure:
    """Pieces that press on each other.

    Friction statics may invent a squeeze that nothing produces. So there are two programs: a cautious one
    without friction wherever a squeeze could be, and a hopeful one with friction everywhere. Only the hopeful one
    has the doubtful contacts. A program that ends undecided proves nothing, either way.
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
    def _leans(self) -> Bools:
        return tilted(solids_of(self._pieces))

    @cached_property
    def _possible_contacts(self) -> list[Contact]:
        return find_contacts(solids_of(self._pieces)) if self._given_contacts is None else self._given_contacts

    @cached_property
    def _contacts(self) -> list[Contact]:
        return [contact for contact in self._possible_contacts if not contact.doubtful]

    def _frictions(self, contacts: list[Contact]) -> Floats:
        scene, pieces = self._scene, self._pieces
        pairs = ((pieces[each.upper], None if each.lower == FLOOR else pieces[each.lower]) for each in contacts)
        return np.array([friction_between(scene, *pair) for pair in pairs])

    def _program(self, frictions: Floats, sides: int) -> Equilibrium:
        return Equilibrium(self._pieces, self._scene.table, self._contacts, frictions, sides)

    def _hopeful_program(self, sides: int, friction_factor: float = 1.0) -> Equilibrium:
        frictions = self._frictions(self._possible_contacts) * friction_factor * _around_cone(sides)
        return Equilibrium(self._pieces, self._scene.table, self._possible_contacts, frictions, sides)

    @cached_property
    def _hopeless(self) -> bool:
        """Whether it fails in a small program that allows more than the hopeful one."""
        if len(self) > MOST_FOR_SIMPLEX:
            return False
        return self._hopeful_program(_COARSE_SIDES, _around_cone(self._sides)).balances() is False

    @cached_property
    def _cautious_frictions(self) -> Floats:
        return np.where(self._could_be_squeezed(), 0.0, self._frictions(self._contacts))

    @cached_property
    def _proving_frictions(self) -> Floats:
        """Where nothing leans, a joint gets only the friction that its slope calls for.

        With more, a post could be held upright by opposite pulls at its two ends, which nothing need produce.
        """
        if not self._contacts or self._leans.any():
            return self._cautious_frictions
        cosines = np.clip(-np.array([contact.normal for contact in self._contacts]) @ self._scene.table.down, 1e-6, 1)
        called_for = _SLOPE_ALLOWANCE * np.tan(np.arccos(cosines)) + UNEVENNESS
        return np.asarray(np.minimum(self._cautious_frictions, called_for))

    @cached_property
    def _cautious(self) -> Equilibrium:
        return self._program(self._cautious_frictions, self._sides)

    @cached_property
    def _hopeful(self) -> Equilibrium:
        return self._hopeful_program(self._sides)

    def _could_be_squeezed(self) -> list[bool]:
        """Every steep joint, except where a tilted piece leans on one side only."""
        steep = [contact.normal[2] < math.cos(math.radians(STEEP_DEG)) for contact in self._contacts]
        pushes: list[list[Floats]] = [[] for _ in self._pieces]
        for contact, is_steep in zip(self._contacts, steep, strict=True):
            if is_steep:
                pushes[contact.upper].append(contact.normal)
                pushes[contact.lower].append(-contact.normal)
        leans = self._leans

        def is_lean(contact: Contact) -> bool:
            sides = ((contact.upper, contact.normal), (contact.lower, -contact.normal))
            pinched = any(
                push @ other < PINCH_COSINE for piece, push in sides if leans[piece] for other in pushes[piece]
            )
            flank_on_flank = contact.normal[2] < FLANK_COSINE and len(contact.points) > 2
            return bool(leans[contact.upper] or leans[contact.lower]) and not pinched and not flank_on_flank

        return [is_steep and not is_lean(contact) for contact, is_steep in zip(self._contacts, steep, strict=True)]

    @cached_property
    def surely_stands(self) -> bool:
        if self._shortcut.stands is not None:
            return self._shortcut.stands
        # A lean hardly ever stands without friction, so that is not worth trying first.
        if (self.huge or not self._leans.any()) and self._program(np.zeros(len(self._contacts)), sides=0).balances():
            return True
        return not (self.huge or self._hopeless) and self.balances_cautiously()

    def balances_cautiously(self) -> bool:
        """The cautious program alone. For a few pieces with a lean, the quicker steps before it only cost time."""
        return self._program(self._proving_frictions, self._sides).balances() is True

    def surely_bears(self, tilt_deg: float) -> bool:
        return self._cautious.bears(tilt_deg)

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
        cautiously = self.surely_stands or self._cautious.balances()
        return None if cautiously is None else (self._cautious if cautiously else self._hopeful).limit()

    def collapse(self) -> Joint | None:
        """Where it gives way, if it does not surely stand."""
        return self._program(self._proving_frictions, self._sides).collapse()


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
