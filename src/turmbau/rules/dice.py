"""Würfelturm. docs/rules.md states each ruling."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum

from turmbau.base.errors import IllegalMove, InputError, unknown
from turmbau.base.language import marked, tr
from turmbau.rules.seats import MOST_SEATS, require_names

DICE = 21
MOST_THROWN = 6
FEWEST_SEATS = 2
EDITIONS = ("de", "en", "fr")
BYSTANDER = -1
"""Stands for a seat, where someone who is not playing is to blame."""


class Phase(Enum):
    THROW = marked("the dice must be thrown first")
    STACK = marked("the dice have been thrown")
    PLACING = marked("a die is being placed")
    BYSTANDER = marked("the bystander must first join or decline")
    OVER = marked("the game is over")


def face_at(level: int) -> int:
    """The number that belongs on top of `level` dice."""
    return level % 6 + 1


@dataclass(frozen=True)
class DiceState:
    """Each move gives a new state, or raises IllegalMove with the reason. Seats are indices into `names`."""

    edition: str
    names: tuple[str, ...]
    owned: tuple[int, ...]
    """How many dice each seat owns, those that it has thrown included."""
    height: int
    turn: int
    phase: Phase = Phase.THROW
    thrown: tuple[int, ...] = ()
    stacked_from_throw: bool = False
    unclaimed: int = 0
    """Dice that a bystander felled, while they decide."""
    winner: int | None = None
    turns: int = 1
    collapses: int = 0

    @staticmethod
    def deal(names: Sequence[str], first: int, edition: str = "de", dice: int = DICE) -> "DiceState":
        if edition not in EDITIONS:
            raise unknown("edition", edition, EDITIONS)
        _require_seats(names)
        each = min(dice // len(names), MOST_THROWN if edition == "en" else dice)
        return DiceState(edition, tuple(names), (each,) * len(names), dice - each * len(names), first)

    @property
    def tower(self) -> tuple[int, ...]:
        return tuple(map(face_at, range(self.height)))

    @property
    def needed(self) -> int:
        return face_at(self.height)

    @property
    def most_to_throw(self) -> int:
        return min(self.owned[self.turn], MOST_THROWN)

    @property
    def bystander_may_join(self) -> bool:
        return len(self.names) < MOST_SEATS

    def require_turn(self, seat: int, *phases: Phase) -> None:
        if self.phase not in phases:
            raise IllegalMove(tr(self.phase.value))
        if seat != self.turn:
            raise IllegalMove(tr("it is {name}'s turn", name=self.names[self.turn]))

    def require_throw(self, seat: int, count: int) -> None:
        self.require_turn(seat, Phase.THROW)
        if not 1 <= count <= self.most_to_throw:
            raise IllegalMove(
                tr(
                    "{name} may throw from 1 to {most} dice, not {count}",
                    name=self.names[seat],
                    most=self.most_to_throw,
                    count=count,
                )
            )

    def require_culprit(self, seat: int) -> None:
        if seat == BYSTANDER and self.edition != "fr":
            raise IllegalMove(tr("only the French edition knows a bystander"))
        if seat != BYSTANDER and seat not in range(len(self.names)):
            raise InputError(tr("there is no seat {seat}", seat=seat))

    def throw(self, seat: int, faces: Sequence[int]) -> "DiceState":
        self.require_throw(seat, len(faces))
        if not set(faces) <= set(range(1, 7)):
            raise InputError(tr("a die shows 1 to 6, so {faces} is no throw", faces=list(faces)))
        return replace(self, phase=Phase.STACK, thrown=tuple(faces), stacked_from_throw=False)._go_on()

    def require_stack(self, seat: int, face: int) -> None:
        self.require_turn(seat, Phase.STACK)
        if face not in self.thrown:
            raise IllegalMove(tr("no thrown die shows a {face}", face=face))
        if face != self.needed:
            raise IllegalMove(tr("the tower needs a {needed}, not a {face}", needed=self.needed, face=face))

    def stack(self, seat: int, face: int) -> "DiceState":
        """Let go of a die over the tower. It counts as stacked until `settle` says otherwise."""
        self.require_stack(seat, face)
        thrown = list(self.thrown)
        thrown.remove(face)
        placing = replace(self, phase=Phase.PLACING, thrown=tuple(thrown), stacked_from_throw=True)
        return replace(placing._given(seat, -1), height=self.height + 1)

    def pass_on(self, seat: int) -> "DiceState":
        """Stacking is a right, not a duty."""
        self.require_turn(seat, Phase.STACK)
        return self._next_turn()

    def settle(self, culprits: Sequence[int | None] = ()) -> "DiceState":
        """The table is at rest. `culprits` has an entry for each die lost from the tower, lowest first.

        None is for a die that nobody felled; it is stacked again.
        """
        if self.phase in (Phase.BYSTANDER, Phase.OVER):
            raise IllegalMove(tr(self.phase.value))
        if len(culprits) > self.height:
            raise InputError(
                tr("{count} dice cannot fall from a tower of {height}", count=len(culprits), height=self.height)
            )
        felled = [seat for seat in culprits if seat is not None]
        for seat in felled:
            self.require_culprit(seat)
        slipped = self.is_slip(culprits)
        if felled and not slipped and self.edition == "en":
            felled += felled[:1] * (self.height - len(felled))

        state = replace(
            self,
            height=self.height - len(felled),
            collapses=self.collapses + (bool(felled) and not slipped),
            phase=Phase.STACK if self.phase is Phase.PLACING else self.phase,
        )
        for seat in felled:
            state = state._given(seat, 1)
        if 0 in state.owned:
            won = replace(state, phase=Phase.OVER, winner=state.owned.index(0), thrown=())
            return replace(won, height=won.height + won.unclaimed, unclaimed=0)
        if self.turn in felled:
            state = state._next_turn()
        return replace(state, phase=Phase.BYSTANDER) if state.unclaimed else state._go_on()

    def is_slip(self, culprits: Sequence[int | None]) -> bool:
        """Whether only the die being placed fell, by its owner's fault."""
        return self.phase is Phase.PLACING and list(culprits) == [self.turn]

    def bystander_joins(self, name: str) -> "DiceState":
        state = self._decided()
        if not self.bystander_may_join:
            raise IllegalMove(tr("there is no seventh seat, so the bystander can only decline"))
        _require_seats((*self.names, name))
        return replace(state, names=(*self.names, name), owned=(*self.owned, self.unclaimed))._go_on()

    def bystander_declines(self) -> "DiceState":
        return replace(self._decided(), height=self.height + self.unclaimed)._go_on()

    def _decided(self) -> "DiceState":
        if self.phase is not Phase.BYSTANDER:
            raise IllegalMove(tr("no bystander has felled the tower"))
        return replace(self, unclaimed=0, phase=Phase.STACK if self.thrown or self.stacked_from_throw else Phase.THROW)

    def _given(self, seat: int, dice: int) -> "DiceState":
        if seat == BYSTANDER:
            return replace(self, unclaimed=self.unclaimed + dice)
        return replace(self, owned=tuple(count + dice * (index == seat) for index, count in enumerate(self.owned)))

    def _go_on(self) -> "DiceState":
        """Move on if no thrown die fits."""
        if self.phase is not Phase.STACK or self.needed in self.thrown:
            return self
        if self.edition == "en" and self.stacked_from_throw:
            return replace(self, phase=Phase.THROW, thrown=(), stacked_from_throw=False)
        return self._next_turn()

    def _next_turn(self) -> "DiceState":
        turn = (self.turn + 1) % len(self.names)
        return replace(self, turn=turn, turns=self.turns + 1, phase=Phase.THROW, thrown=(), stacked_from_throw=False)


def _require_seats(names: Sequence[str]) -> None:
    if not FEWEST_SEATS <= len(names) <= MOST_SEATS:
        raise InputError(
            tr(
                "Würfelturm is for {least} to {most} players, not {count}",
                least=FEWEST_SEATS,
                most=MOST_SEATS,
                count=len(names),
            )
        )
    require_names(names)
