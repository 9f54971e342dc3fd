"""One round of TowerBrix while the tower is being built: the table, the signals and the challenge's limits."""

from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field

import msgspec

from turmbau.base.errors import IllegalMove
from turmbau.base.language import tr
from turmbau.base.sizes import sizes
from turmbau.cards import demands
from turmbau.cards.decks import Card
from turmbau.cards.meaning import Verdict, evaluate
from turmbau.geometry.facts import Facts, find_facts
from turmbau.judge import meets_challenge
from turmbau.physics.ticks import TICK_S
from turmbau.play.aids import swapped
from turmbau.play.bricks.finales import PULL_PAPER
from turmbau.play.bricks.supply import waiting
from turmbau.play.table import LiveTable
from turmbau.scene.actions import Remove
from turmbau.scene.model import Scene, Sheet, Table
from turmbau.scene.pieces import Piece

TIMED, SILENT, NO_MOVING, BLIND = 2, 3, 8, 10
WAIVING = (9, 13)
TIME_LIMIT_S = 150.0


@dataclass(frozen=True)
class Teammate:
    name: str
    bot: bool = False


@dataclass
class Signal:
    """What everyone saw while one tower rested."""

    tower: tuple[Piece, ...]
    facts: Facts
    thumbs: list[bool | None]
    """None for a thumb that has not been shown for this tower."""
    noes: set[int] = field(default_factory=set)
    """The seats that said "no" to the move that led here."""


class Round:
    def __init__(
        self,
        team: Sequence[Teammate],
        hands: Sequence[Sequence[Card]],
        bricks: str,
        challenge: int | None,
        automatic_thumbs: bool,
        worker: Executor,
        table: Table,
        grazing_touches: bool,
        engine: str,
    ) -> None:
        self.team, self.bricks, self.challenge = team, bricks, challenge
        self.grazing_touches = grazing_touches
        self.hands = [list(hand) for hand in hands]
        self.blind_seat = len(team) - 1 if challenge == BLIND else None
        self.waived: Card | None = None
        self.open = False
        """Whether the cards lie open after giving up; then no limit applies any more."""
        self.unread = {seat for seat, mate in enumerate(team) if not mate.bot} if challenge == TIMED else set()
        self.elapsed_s = 0.0
        self.collapsed = False
        """Whether bricks fell in the last change."""
        self.held: Piece | None = None
        self.steadied: Piece | None = None
        self.pointing: tuple[int, str] | None = None
        self.thumbs = [False] * len(team)
        self.history: list[Signal] = []
        # The paper lies crosswise, which keeps it clear of the supply.
        paper = Sheet(size_mm=sizes().paper_mm[::-1]) if challenge == PULL_PAPER else None
        self.table = LiveTable(Scene(table=table, paper=paper), worker, blames=False, engine=engine)
        self._automatic = [mate.bot or (automatic_thumbs and seat != self.blind_seat) for seat, mate in enumerate(team)]
        self.earlier: list[Scene] = []
        self.undone: list[Scene] = []
        self._taken_from: Scene | None = None
        self._observe()

    # What can be seen

    @property
    def cards(self) -> list[Card]:
        """Of all the seats, without a waived one."""
        return [card for hand in self.hands for card in hand]

    @property
    def signal(self) -> Signal:
        return self.history[-1]

    @property
    def supply(self) -> list[Piece]:
        return waiting(self.bricks, (*self.table.scene.pieces, *filter(None, [self.held, self.steadied])))

    def verdicts(self, seat: int) -> list[Verdict]:
        return [evaluate(card.condition, self.signal.facts) for card in self.hands[seat]]

    def shows_own_thumb(self, seat: int) -> bool:
        return not self._automatic[seat]

    @property
    def brick_rule(self) -> Verdict:
        return evaluate(demands.brick_rule(self.bricks), self.signal.facts)

    @property
    def demand(self) -> Verdict | None:
        """Whether the resting tower meets the challenge's demand; None if there is none."""
        if self.challenge is None or not demands.challenge(self.challenge).demands:
            return None
        scene = self.table.last_rest
        if scene.paper and (beside := tuple(p.id for p in scene.tower if not scene.paper.covers(p.position_mm))):
            return Verdict(False, tr("not on the paper: {beside}", beside=", ".join(beside)), (), beside)
        return meets_challenge(scene, self.challenge, self.signal.facts, rehearsed=False)

    @property
    def unfinished(self) -> str | None:
        """Why the team cannot declare the tower finished yet."""
        if self.held or self.steadied:
            return tr("a brick is still in the hand")
        if not self.brick_rule.holds:
            wanted = tr("all eight bricks") if self.bricks == "green" else tr("a brick of each of the five colours")
            return tr("it must be one tower with {wanted}", wanted=wanted)
        return None if all(self.thumbs) else tr("not every thumb is up")

    @property
    def lost(self) -> str | None:
        if self.challenge == TIMED and self.elapsed_s >= TIME_LIMIT_S:
            return tr("The time is up.")
        return (
            tr("Bricks fell, and none may be moved again.") if self.challenge == NO_MOVING and self.collapsed else None
        )

    # Building

    def require_builder(self, seat: int) -> None:
        if self.open:
            return
        if seat == self.blind_seat:
            raise IllegalMove(tr("{name} can neither see nor build", name=self.team[seat].name))
        if self.unread:
            raise IllegalMove(tr("everyone must read their cards first"))

    def _require_free_moving(self) -> None:
        if self.challenge == NO_MOVING and not self.open:
            raise IllegalMove(tr("a brick that has been placed may not be moved again"))

    def take(self, seat: int, id: str) -> None:
        """Into the hand, from the supply or from the table."""
        self.require_builder(seat)
        if self.held:
            raise IllegalMove(tr("a brick is already in the hand"))
        self._taken_from = self.table.last_rest
        if spare := next((piece for piece in self.supply if piece.id == id), None):
            self.held = msgspec.structs.replace(spare, supply=False)
        else:
            self._require_free_moving()
            self.held = self.table.scene.piece(id)
            self.table.act(Remove(by=self.team[seat].name, target=id))

    def place(self, seat: int, pose: Piece) -> None:
        """Let go of the held brick at that pose."""
        self.require_builder(seat)
        if not self.held:
            raise IllegalMove(tr("no brick is in the hand"))
        placed = self.held.moved(pose.position_mm, pose.rotation)
        self.table.place(self.team[seat].name, [*filter(None, [self.steadied]), placed])
        self.steadied = None
        self.stow()

    def steady(self, seat: int, pose: Piece) -> None:
        """A second hand holds the held brick at that pose, until the next is placed."""
        self.require_builder(seat)
        if self.steadied or not self.held:
            raise IllegalMove(
                tr("the second hand already holds a piece") if self.steadied else tr("no brick is in the hand")
            )
        self.steadied = self.held.moved(pose.position_mm, pose.rotation)
        self.stow()

    def swap(self, seat: int, first: str, second: str) -> None:
        self._change(seat, swapped(self.table.scene, first, second))

    def stow(self) -> None:
        """Empty the hand; a brick that was not placed goes to the supply."""
        if self._taken_from and (not self.earlier or self.earlier[-1] is not self._taken_from):
            self.earlier.append(self._taken_from)
            self.undone.clear()
        self.held = self._taken_from = None

    def undo(self, seat: int) -> None:
        """Take back the last move; or, with a brick in the hand, put it back."""
        self.require_builder(seat)
        if self.steadied and not self.held:
            self.steadied = None
            return
        if self.held and self.table.last_rest is self._taken_from and not self.table.moving:
            self.held = self._taken_from = None  # it came from the supply, and nothing has changed
            return
        self._require_free_moving()
        self.stow()
        while self.earlier and self.earlier[-1] is self.table.last_rest and not self.table.moving:
            self.earlier.pop()  # a brick that only went from the supply to the supply was no move
        if self.earlier:
            self.undone.append(self.table.last_rest)
            self._reset(self.earlier.pop())

    def redo(self, seat: int) -> None:
        self.require_builder(seat)
        self._require_free_moving()
        if self.undone and not self.held:
            self.earlier.append(self.table.last_rest)
            self._reset(self.undone.pop())

    def clear(self, seat: int) -> None:
        self._change(seat, self.table.last_rest.with_pieces(()))

    def _change(self, seat: int, scene: Scene) -> None:
        self.require_builder(seat)
        self._require_free_moving()
        self._taken_from = self._taken_from or self.table.last_rest
        self.stow()
        self._reset(scene)

    def _reset(self, scene: Scene) -> None:
        self.steadied = None
        self.table.reset(scene)
        self._observe()

    # Signals

    def read(self, seat: int) -> None:
        self.unread.discard(seat)

    def show_thumb(self, seat: int, up: bool) -> None:
        if self._automatic[seat]:
            raise IllegalMove(tr("this thumb goes up and down by itself"))
        self.thumbs[seat] = self.signal.thumbs[seat] = up

    def take_thumbs_as_meant(self) -> None:
        """People have had time to look, so a thumb that they left as it was counts for this tower too."""
        self.signal.thumbs[:] = self.thumbs

    def say_no(self, seat: int) -> None:
        if self.challenge == SILENT:
            raise IllegalMove(tr("nobody may talk; point at a brick instead"))
        self.signal.noes.add(seat)

    def point(self, seat: int, id: str) -> None:
        self.require_builder(seat)
        self.pointing = (seat, id)

    @property
    def may_waive(self) -> bool:
        return self.challenge in WAIVING and self.waived is None

    def waive(self, seat: int, index: int) -> None:
        if not self.may_waive:
            raise IllegalMove(tr("only one card may be waived") if self.waived else tr("no card may be waived here"))
        self.waived = self.hands[seat].pop(index)
        # That seat's thumb may have been down for this very card, so those signals say nothing any more.
        for signal in self.history:
            signal.thumbs[seat] = signal.thumbs[seat] or None
            signal.noes.discard(seat)
        self._observe()

    # Time

    def step(self) -> None:
        if not self.unread:
            self.elapsed_s += TICK_S
        if self.table.moving:
            self.table.step()
            if not self.table.moving:
                self._observe()

    def _observe(self) -> None:
        tower = self.table.last_rest.tower
        self.collapsed, self.pointing = self.table.fell, None
        before = [self.verdicts(seat) for seat in range(len(self.team))] if self.history else []
        self.history.append(Signal(tower, find_facts(tower, self.grazing_touches), [None] * len(self.team)))
        for seat, mate in enumerate(self.team):
            verdicts = self.verdicts(seat)
            if self._automatic[seat]:
                self.thumbs[seat] = self.signal.thumbs[seat] = all(verdict.holds for verdict in verdicts)
            spoilt = (
                [now for was, now in zip(before[seat], verdicts, strict=True) if was.holds and not now.holds]
                if before
                else []
            )
            if mate.bot and spoilt and self.challenge != SILENT:
                self.signal.noes.add(seat)
            elif mate.bot and spoilt and spoilt[0].breaking:
                self.pointing = (seat, spoilt[0].breaking[0])
