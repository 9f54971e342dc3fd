"""Würfelturm. docs/rules.md states each ruling."""

from collections.abc import Sequence
from enum import StrEnum, auto

import msgspec
from msgspec.structs import replace

from turmbau.base.errors import InputError, unknown
from turmbau.base.language import tr
from turmbau.rules.seats import MOST_SEATS

DICE = 21
MOST_THROWN = 6
FEWEST_SEATS = 2
EDITIONS = ("de", "en", "fr")
BYSTANDER = -1
"""Stands for a seat, where someone who is not playing is to blame."""


class Phase(StrEnum):
    THROW = auto()
    STACK = auto()
    PLACING = auto()
    BYSTANDER = auto()
    OVER = auto()


def face_at(level: int) -> int:
    """The number that belongs on top of `level` dice."""
    return level % 6 + 1


class Match(msgspec.Struct, frozen=True):
    """Who has how many dice, and whose turn it is. Each move gives a new match; the game says when one is allowed."""

    edition: str
    owned: tuple[int, ...]
    """How many dice each seat owns, those that it has thrown included."""
    height: int
    turn: int
    phase: Phase = Phase.THROW
    faces: tuple[int, ...] = ()
    """Of the thrown dice that have not been stacked."""
    stacked_from_throw: bool = False
    unclaimed: int = 0
    """Dice that a bystander felled, while they decide."""
    winner: int | None = None
    turns: int = 1
    collapses: int = 0

    @staticmethod
    def deal(seats: int, first: int, edition: str = "de", dice: int = DICE) -> "Match":
        if edition not in EDITIONS:
            raise unknown("edition", edition, EDITIONS)
        if not FEWEST_SEATS <= seats <= MOST_SEATS:
            limits = {"least": FEWEST_SEATS, "most": MOST_SEATS}
            raise InputError(tr("Würfelturm is for {least} to {most} players, not {count}", count=seats, **limits))
        each = min(dice // seats, MOST_THROWN if edition == "en" else dice)
        return Match(edition, (each,) * seats, dice - each * seats, first)

    @property
    def needed(self) -> int:
        return face_at(self.height)

    @property
    def most_to_throw(self) -> int:
        return min(self.owned[self.turn], MOST_THROWN)

    def throw(self, faces: Sequence[int]) -> "Match":
        return replace(self, phase=Phase.STACK, faces=tuple(faces), stacked_from_throw=False)._go_on()

    def stack(self) -> "Match":
        """Let go of the die that fits. It counts as stacked until `settle` says otherwise."""
        faces = list(self.faces)
        faces.remove(self.needed)
        placing = replace(self, phase=Phase.PLACING, faces=tuple(faces))
        return replace(placing._given(self.turn, -1), height=self.height + 1)

    def unstack(self) -> "Match":
        """The die that was let go has found no tower to land on, and is one of the thrown ones again."""
        faces = tuple(sorted((*self.faces, face_at(self.height - 1))))
        return replace(self._given(self.turn, 1), phase=Phase.STACK, faces=faces, height=self.height - 1)

    def pass_on(self) -> "Match":
        """Stacking is a right, not a duty."""
        turn = (self.turn + 1) % len(self.owned)
        return replace(self, turn=turn, turns=self.turns + 1, phase=Phase.THROW, faces=(), stacked_from_throw=False)

    def settle(self, culprits: Sequence[int | None] = ()) -> "Match":
        """The table is at rest. `culprits` has an entry for each die lost from the tower, lowest first.

        None is for a die that nobody felled; it is stacked again.
        """
        felled = [seat for seat in culprits if seat is not None]
        collapsed = bool(felled) and not self.is_slip(culprits)
        if collapsed and self.edition == "en":
            felled += felled[:1] * (self.height - len(felled))
        match = replace(self, phase=Phase.STACK, stacked_from_throw=True) if self.phase is Phase.PLACING else self
        match = replace(match, height=self.height - len(felled), collapses=self.collapses + collapsed)
        for seat in felled:
            match = match._given(seat, 1)
        if 0 in match.owned:
            won = replace(match, phase=Phase.OVER, winner=match.owned.index(0), faces=())
            return replace(won, height=won.height + won.unclaimed, unclaimed=0)
        if self.turn in felled:
            match = match.pass_on()
        return replace(match, phase=Phase.BYSTANDER) if match.unclaimed else match._go_on()

    def is_slip(self, culprits: Sequence[int | None]) -> bool:
        """Whether only the die being placed fell, by its owner's fault."""
        return self.phase is Phase.PLACING and list(culprits) == [self.turn]

    def bystander_joins(self) -> "Match":
        return replace(self._decided(), owned=(*self.owned, self.unclaimed))._go_on()

    def bystander_declines(self) -> "Match":
        return replace(self._decided(), height=self.height + self.unclaimed)._go_on()

    def _decided(self) -> "Match":
        return replace(self, unclaimed=0, phase=Phase.STACK if self.faces or self.stacked_from_throw else Phase.THROW)

    def _given(self, seat: int, dice: int) -> "Match":
        if seat == BYSTANDER:
            return replace(self, unclaimed=self.unclaimed + dice)
        return replace(self, owned=tuple(count + dice * (index == seat) for index, count in enumerate(self.owned)))

    def _go_on(self) -> "Match":
        """Move on if no thrown die fits."""
        if self.phase is not Phase.STACK or self.needed in self.faces:
            return self
        if self.edition == "en" and self.stacked_from_throw:
            return replace(self, phase=Phase.THROW, faces=(), stacked_from_throw=False)
        return self.pass_on()
