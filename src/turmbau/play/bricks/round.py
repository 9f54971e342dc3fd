"""One round of TowerBrix: the cards, the table, what the judge makes of them, and the seats' signals."""

from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

from turmbau.base.language import language, tr
from turmbau.base.message import say
from turmbau.cards.challenges import NO_LIMITS, Limits, challenge
from turmbau.cards.decks import Card
from turmbau.cards.demands import brick_rule
from turmbau.cards.meaning import Verdict, evaluate
from turmbau.cards.progress import progress_line
from turmbau.geometry.facts import Facts, find_facts
from turmbau.judge import meets_challenge
from turmbau.play.bricks.setup import BrickSetup
from turmbau.play.bricks.supply import full_supply
from turmbau.play.building import Builder, Building, Hold, Steady, Stow, Take
from turmbau.play.static_table import StaticTable
from turmbau.play.table import LiveTable
from turmbau.scene.model import Scene
from turmbau.scene.pieces import Piece, bricks_called

SOLVER = -1
"""Stands for a seat: the hand that builds the solver's tower."""
_IN_THE_AIR = (Hold, Steady, Stow)
Unfinished = Literal["held", "bricks", "thumbs"]


@dataclass(frozen=True)
class Signal:
    """What everyone saw while one tower rested."""

    tower: tuple[Piece, ...]
    thumbs: tuple[bool | None, ...]
    """None for a thumb that has not been shown for this tower."""
    noes: tuple[int, ...]
    """The seats that said "no" to the move that led here."""
    movers: tuple[int, ...] = ()
    """The seats that made that move."""


facts_of = lru_cache(64)(find_facts)  # every view asks again


@dataclass(frozen=True)
class Judgement:
    cards: list[list[Verdict]]
    """By seat."""
    progress: list[list[str]]
    complete: bool
    """Whether it is one tower of the deck's bricks."""
    demand: Verdict | None
    """None if the challenge asks nothing of the tower's shape."""


class Round:
    def __init__(self, setup: BrickSetup, shares: Sequence[Sequence[Card]], worker: Executor, engine: str) -> None:
        self._setup, team = setup, setup.team
        self.challenge = None if setup.challenge is None else challenge(setup.challenge)
        self.shares = [list(share) for share in shares] or [[] for _ in team]
        self.waived: Card | None = None
        self.open = False
        """Whether the cards lie open after giving up."""
        reading_counts = self.limits.time_s or setup.has_partners
        self.unread = {seat for seat, mate in enumerate(team) if not mate.bot and reading_counts}
        self.invited = False
        self.brought_by: dict[str, int] = {}
        """For a brick, the seat that last took it from the supply."""
        self._movers: set[int] = set()
        self.elapsed_s = 0.0
        self.pointing: tuple[int, str] | None = None
        self.thumbs = [False] * len(team)
        self.signals: list[Signal] = []
        self.setting = setup.setting(engine)
        kind = StaticTable if setup.quick else LiveTable
        self.table = kind(self.setting.bare_table, worker, blames=False, engine=engine)
        self.builder = Builder(self.table, self._name_of, full_supply(setup.deck.bricks, setup.sizes), self._is_bot)
        self._judged: dict[str, Judgement] = {}
        self.observe()

    def resume(self, shares: list[list[Card]], signals: list[Signal], scene: Scene) -> None:
        self.shares, self.signals, self._judged = shares, signals, {}
        self.table.restore(scene)

    def reseat(self, setup: BrickSetup) -> None:
        self._setup = setup
        self.unread = {seat for seat in self.unread if not self._is_bot(seat)}
        self._show_automatic_thumbs()

    def _is_bot(self, seat: int) -> bool:
        return seat == SOLVER or self._setup.team[seat].bot

    @property
    def automatic(self) -> list[bool]:
        """By seat: whether its thumb moves by itself."""
        blind = len(self.shares) - 1 if self.challenge and self.challenge.limits.blind_seat else None
        return [
            self._is_bot(seat) or (self._setup.automatic_thumbs and seat != blind) for seat in range(len(self.shares))
        ]

    def _name_of(self, seat: int) -> str:
        return tr("The solver") if seat == SOLVER else self._setup.team[seat].name

    @property
    def limits(self) -> Limits:
        """Giving up lifts them all."""
        return self.challenge.limits if self.challenge and not self.open else NO_LIMITS

    @property
    def clock_waits(self) -> bool:
        """Whether a time limit has yet to start. Nobody may build until then."""
        return bool(self.limits.time_s and self.unread)

    def is_blind(self, seat: int | None) -> bool:
        return self.limits.blind_seat and seat == len(self.shares) - 1

    @property
    def may_waive(self) -> bool:
        return bool(self.challenge and self.challenge.limits.one_waiver) and self.waived is None

    @property
    def cards(self) -> list[Card]:
        """Of all the seats, without a waived one."""
        return [card for share in self.shares for card in share]

    @property
    def signal(self) -> Signal:
        return self.signals[-1]

    @property
    def facts(self) -> Facts:
        return facts_of(self.signal.tower, self._setup.grazing_touches)

    @property
    def judgement(self) -> Judgement:
        """Of the last signal's tower, with its reasons in the caller's language."""
        if language() not in self._judged:
            facts = self.facts
            cards = [[evaluate(card.condition, facts) for card in share] for share in self.shares]
            progress = [[self._progress(card) for card in share] for share in self.shares]
            complete = facts.connected and evaluate(brick_rule(self._setup.deck.bricks), facts).holds
            self._judged[language()] = Judgement(cards, progress, complete, self._demand())
        return self._judged[language()]

    def _progress(self, card: Card) -> str:
        return "" if self._setup.quick else progress_line(card.condition, self.facts)

    def _demand(self) -> Verdict | None:
        tower, paper = self.signal.tower, self.setting.bare_table.paper
        if paper and (beside := tuple(piece.id for piece in tower if not paper.covers(piece.position_mm))):
            return Verdict(False, say("not on the paper: {beside}", beside=bricks_called(*beside)), (), beside)
        if not self.challenge or not (self.challenge.demands or self.challenge.foundations):
            return None
        scene, sizes = self.setting.scene(tower), self.setting.sizes
        return meets_challenge(scene, self.challenge.number, self.facts, rehearsed=False, sizes=sizes)

    @property
    def unfinished(self) -> Unfinished | None:
        """What keeps the team from declaring the tower finished."""
        if self.builder.in_hands:
            return "held"
        if not self.judgement.complete:
            return "bricks"
        return None if all(self.thumbs) else "thumbs"

    def build(self, seat: int, command: Building) -> None:
        """After the builder's check."""
        before = self.table.last_rest
        from_supply = isinstance(command, Take) and command.piece in {piece.id for piece in self.builder.supply}
        self.builder.apply(seat, command)
        if isinstance(command, Take) and from_supply:
            self.brought_by[command.piece] = seat
        elif self.table.last_rest is not before or (self.table.moving and not isinstance(command, _IN_THE_AIR)):
            self._movers.add(seat)
        if self.table.last_rest is not before:  # a swap, an undo or the like, which needs no time
            self.observe()

    def bricks_brought(self, seat: int) -> int:
        """How many of the resting tower's bricks this seat took from the supply."""
        return sum(self.brought_by.get(piece.id) == seat for piece in self.table.last_rest.pieces)

    # Signals

    def show_thumb(self, seat: int, up: bool) -> None:
        self.thumbs[seat] = up
        self.signals[-1] = _with_thumb(self.signal, seat, up)

    def _show_automatic_thumbs(self) -> None:
        for seat, (automatic, verdicts) in enumerate(zip(self.automatic, self.judgement.cards, strict=True)):
            if automatic:
                self.show_thumb(seat, all(verdict.holds for verdict in verdicts))

    def take_thumbs_as_meant(self) -> None:
        """People have had time to look, so a thumb that they left as it was counts for this tower too."""
        self.signals[-1] = replace(self.signal, thumbs=tuple(self.thumbs))

    def say_no(self, seat: int) -> None:
        self.signals[-1] = replace(self.signal, noes=tuple(sorted({*self.signal.noes, seat})))

    def waive(self, seat: int, index: int) -> None:
        self.waived, self._judged = self.shares[seat].pop(index), {}
        # That seat's thumb may have been down for this very card, so those signals say nothing any more.
        for number, signal in enumerate(self.signals):
            noes = tuple(other for other in signal.noes if other != seat)
            self.signals[number] = replace(_with_thumb(signal, seat, signal.thumbs[seat] or None), noes=noes)
        self.observe()

    def observe(self) -> None:
        """Everyone looks at a changed tower. Automatic thumbs follow it, and a bot objects if others broke its card."""
        tower, team = self.table.last_rest.tower, self._setup.team
        before = self.judgement.cards if self.signals else None
        if self.signals and tower != self.signal.tower:
            self._judged = {}
        self.signals.append(Signal(tower, (None,) * len(team), (), tuple(sorted(self._movers))))
        self.pointing = None
        if not self.table.moving:
            self._movers = set()
        self._show_automatic_thumbs()
        for seat, verdicts in enumerate(self.judgement.cards):
            may_object = team[seat].bot and not {seat, SOLVER} & set(self.signal.movers)
            changes = zip(before[seat], verdicts, strict=True) if before and may_object else ()
            spoilt = next((now for was, now in changes if was.holds and not now.holds), None)
            if spoilt and not self.limits.silent:
                self.say_no(seat)
            elif spoilt and spoilt.breaking:
                self.pointing = (seat, spoilt.breaking[0])

    def keep_only_last(self, moves: int) -> None:
        """Many signals go at once, so that their number still changes with each tower: bots tell towers apart by it."""
        del self.builder.earlier[:-moves]
        if len(self.signals) > moves:
            del self.signals[: len(self.signals) - moves + moves // 10]


def _with_thumb(signal: Signal, seat: int, up: bool | None) -> Signal:
    return replace(signal, thumbs=(*signal.thumbs[:seat], up, *signal.thumbs[seat + 1 :]))
