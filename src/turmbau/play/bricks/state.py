"""All that a game of TowerBrix is at one moment: the cards, the table, what the judge makes of them, the signals."""

import random
from collections.abc import Callable, Mapping
from concurrent.futures import Executor, Future
from itertools import takewhile
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from turmbau.base.errors import InputError
from turmbau.base.language import language, tr
from turmbau.base.message import say
from turmbau.cards.challenges import NO_LIMITS, Challenge, Limits, challenge
from turmbau.cards.decks import Card
from turmbau.cards.demands import brick_rule
from turmbau.cards.meaning import Verdict, evaluate, meets
from turmbau.cards.progress import progress_line
from turmbau.geometry.facts import Facts
from turmbau.judge import meets_challenge
from turmbau.physics.engines import choose_engine
from turmbau.play.bricks.commands import PASSING, Activity, Stage
from turmbau.play.bricks.events import SOLVER, BrickEvent, Dealt, Did, Result
from turmbau.play.bricks.finales import Finale
from turmbau.play.bricks.setup import BrickSetup, full_supply
from turmbau.play.bricks.views import Example, Signal, Unfinished, facts_of
from turmbau.play.building import Builder
from turmbau.play.core import Seat
from turmbau.play.static_table import StaticTable
from turmbau.play.table import Collapse, LiveTable
from turmbau.rules.bricks import Match, Mix, Piles
from turmbau.rules.seats import require_names
from turmbau.scene.model import Scene
from turmbau.scene.pieces import bricks_called
from turmbau.solver.hints import Hint
from turmbau.solver.solving import Solution

_SAVING_EVERY_S = 1  # while a clock runs


class Judgement(Struct, frozen=True):
    about: object
    """The cards and the tower."""
    cards: list[list[Verdict]]
    """By seat."""
    progress: list[list[str]]
    complete: bool
    """Whether it is one tower of the deck's bricks."""
    demand: Verdict | None
    """None if the challenge asks nothing of the tower's shape."""


class BrickState:
    """A field is saved if `SavedBricks` has one of its name."""

    def __init__(self, setup: BrickSetup, worker: Executor, watched: bool) -> None:
        self.setup, self.worker, self.sizes, self.engine = setup, worker, setup.sizes, choose_engine(setup.engine)
        require_names([mate.name for mate in setup.team])
        if (setup.mode == "challenge") != (setup.challenge is not None):
            raise InputError(tr("a challenge's number belongs with the challenge mode, and that mode needs one"))
        if setup.mode == "intro" and setup.deck.bricks != "green":
            raise InputError(tr("the intro is played with a green deck"))
        match = Match.start(setup.mode, len(setup.team), setup.deck.cards, random.Random(setup.seed).getrandbits(64))
        self.setting, self.watched = setup.setting(self.engine), watched
        self.events: tuple[BrickEvent, ...] = ()
        self.outcome: Result | None = None
        """Of the last round."""
        self.bots_paused = False
        self.job: tuple[Future[Any], Callable[[Any], None]] | None = None
        """What the worker is doing, and what is to be done with its answer."""
        self.begin_round(match, {})
        if self.is_blind(0):
            raise InputError(tr("challenge {number} needs two seats; a bot can fill one", number=setup.challenge))

    def begin_round(self, match: Match, examples: Mapping[str, Example]) -> None:
        """With the match's cards; if it has dealt none, they are yet to be chosen."""
        setup, seats = self.setup, range(len(self.seats))
        self.match, self.examples = match, examples
        self.stage = Stage.BUILD if match.shares else Stage.CHOOSE
        self.shares: Piles = match.shares or ((),) * len(seats)
        """Each seat's cards, without a waived one."""
        self.picks: Mapping[str, int] = {}
        """What the team has chosen for the deal, by the fields of `Pick`."""
        self.waived: Card | None = None
        self.open = False
        """Whether the cards lie open after giving up."""
        reading_counts = self.limits.time_s or setup.has_partners
        self.unread = tuple(seat for seat in seats if reading_counts and not self.is_bot(seat))
        self.invited = False
        self.elapsed_s = 0.0
        kind = StaticTable if setup.quick else LiveTable
        self.table = kind(self.setting.bare_table, self.worker, blames=self.watched, engine=self.engine)
        self.builder = Builder(self.table, self.name_of, full_supply(setup.deck.bricks, self.sizes), self.is_bot)
        self.brought_by: Mapping[str, int] = {}
        """For a brick, the seat that last took it from the supply."""
        self.movers: set[int] = set()
        self.collapse: Collapse | None = None
        """The last one, from when its blame is known until the team has built on. Only a watched game has any."""
        self.placed_since_collapse = 0
        self.set_up: tuple[str, str] | None = None
        """As in a `Collapse`, for the last move that took no time."""
        self.doing: dict[int, Activity | None] = {}
        self.pointing: tuple[int, str] | None = None
        self.thumbs = (False,) * len(seats)
        self.signals: tuple[Signal, ...] = ()
        self.judged = 0
        """How many rulings have been read out."""
        self.hint: Hint | None = None
        self.solution: Solution | None = None
        self.finale: tuple[Finale, Scene] | None = None
        """The last step while it is under way, and the table before it."""
        self._judgements: dict[str, Judgement] = {}
        self.observe()
        if match.shares:
            mix = Mix.of(match.dealt)
            self.note(Dealt(mix.twos, mix.threes))

    def note(self, event: BrickEvent) -> None:
        self.events += (event,)

    @property
    def pending(self) -> bool:
        """Whether a move is still taking effect."""
        return self.stage in PASSING or self.job is not None or self.table.moving

    @property
    def moment(self) -> object:
        """It changes with every move. None while the cards are being dealt."""
        if self.stage is Stage.DEALING:
            return None
        takes = takewhile(lambda event: isinstance(event, Did) and event.do == "take", reversed(self.events))
        clock = self.limits.time_s and int(self.elapsed_s / _SAVING_EVERY_S)
        return (self.match, self.seats, self.stage, len(self.events) - len(list(takes)), clock, self.picks)

    # The seats, and what they may do

    @property
    def seats(self) -> tuple[Seat, ...]:
        return tuple(self.setup.team)

    def is_bot(self, seat: int) -> bool:
        return seat == SOLVER or self.seats[seat].bot

    def name_of(self, seat: int) -> str:
        return tr("The solver") if seat == SOLVER else self.seats[seat].name

    def is_blind(self, seat: int | None) -> bool:
        return self.limits.blind_seat and seat == len(self.seats) - 1

    def has_automatic_thumb(self, seat: int) -> bool:
        blind = self.setup.limits.blind_seat and seat == len(self.seats) - 1  # even after giving up
        return self.is_bot(seat) or (self.setup.automatic_thumbs and not blind)

    @property
    def challenge(self) -> Challenge | None:
        return None if self.setup.challenge is None else challenge(self.setup.challenge)

    @property
    def limits(self) -> Limits:
        """Giving up lifts them all."""
        return NO_LIMITS if self.open else self.setup.limits

    @property
    def clock_waits(self) -> bool:
        """Whether a time limit has yet to start. Nobody may build until then."""
        return bool(self.limits.time_s and self.unread)

    @property
    def may_waive(self) -> bool:
        return self.setup.limits.one_waiver and self.waived is None

    # The cards and the tower

    @property
    def suggested_mix(self) -> Mix:
        """People are offered their last total again, as far as the rules allow."""
        attempts = () if self.setup.only_bots else self.match.attempts
        return self.match.mix_near(attempts[-1].mix.total if attempts else self.setup.value)

    @property
    def picked_mix(self) -> Mix:
        suggested = self.suggested_mix
        return Mix(self.picks.get("twos", suggested.twos), self.picks.get("threes", suggested.threes))

    @property
    def picked_extra_to(self) -> tuple[int, ...]:
        """The seat that was picked, and then those on its left."""
        first, seats = self.picks.get("extra_to", 0), len(self.seats)
        return tuple((first + step) % seats for step in range(seats)) if first else ()

    @property
    def cards(self) -> list[Card]:
        return [card for share in self.shares for card in share]

    @property
    def facts(self) -> Facts:
        return facts_of(self.signal.tower, self.setup.grazing_touches)

    @property
    def judgement(self) -> Judgement:
        """Of the last signal's tower, with its reasons in the caller's language."""
        about, known = (self.shares, self.signal.tower), self._judgements.get(language())
        if not known or known.about != about:
            facts = self.facts
            cards = [[evaluate(card.condition, facts) for card in share] for share in self.shares]
            progress = [[self._progress(card) for card in share] for share in self.shares]
            complete = facts.connected and meets(brick_rule(self.setup.deck.bricks), facts)
            known = self._judgements[language()] = Judgement(about, cards, progress, complete, self._demand())
        return known

    def _progress(self, card: Card) -> str:
        return "" if self.setup.quick else progress_line(card.condition, self.facts)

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

    # Signals

    @property
    def signal(self) -> Signal:
        return self.signals[-1]

    def amend_signal(self, **changes: Any) -> None:
        self.signals = (*self.signals[:-1], replace(self.signal, **changes))

    def show_thumb(self, seat: int, up: bool) -> None:
        self.thumbs = _with(self.thumbs, seat, up)
        self.amend_signal(thumbs=_with(self.signal.thumbs, seat, up))

    def lower_stale_thumbs(self) -> None:
        """The tower has changed. The blind seat cannot see how, and for a bare table nobody has raised a thumb."""
        for seat, up in enumerate(self.thumbs):
            if up and not self.has_automatic_thumb(seat) and (self.is_blind(seat) or not self.table.scene.pieces):
                self.thumbs = _with(self.thumbs, seat, False)

    def show_automatic_thumbs(self) -> None:
        for seat, verdicts in enumerate(self.judgement.cards):
            if self.has_automatic_thumb(seat):
                self.show_thumb(seat, all(verdict.holds for verdict in verdicts))

    def say_no(self, seat: int) -> None:
        self.amend_signal(noes=tuple(sorted({*self.signal.noes, seat})))

    def waive(self, seat: int, index: int) -> None:
        share = list(self.shares[seat])
        self.waived = share.pop(index)
        self.shares = _with(self.shares, seat, tuple(share))

        def without_objection(signal: Signal) -> Signal:
            """That seat's thumb may have been down for this very card, which says nothing any more."""
            noes = tuple(other for other in signal.noes if other != seat)
            return replace(signal, thumbs=_with(signal.thumbs, seat, signal.thumbs[seat] or None), noes=noes)

        self.signals = tuple(map(without_objection, self.signals))
        self.observe()

    def observe(self) -> None:
        """Everyone looks at a changed tower. Automatic thumbs follow it, and a bot objects if others broke its card."""
        before = self.judgement.cards if self.signals else None
        if self.signals and self.signal.tower != self.table.last_rest.tower:
            self.lower_stale_thumbs()
        self.signals += (Signal(self.table.last_rest.tower, (None,) * len(self.seats), (), tuple(sorted(self.movers))),)
        self.pointing = None
        if not self.table.moving:
            self.movers = set()
        self.show_automatic_thumbs()
        for seat, verdicts in enumerate(self.judgement.cards):
            may_object = self.is_bot(seat) and not {seat, SOLVER} & set(self.signal.movers)
            changes = zip(before[seat], verdicts, strict=True) if before and may_object else ()
            spoilt = next((now for was, now in changes if was.holds and not now.holds), None)
            if spoilt and not self.limits.silent:
                self.say_no(seat)
            elif spoilt and spoilt.breaking:
                self.pointing = (seat, spoilt.breaking[0])


def _with(by_seat: tuple[Any, ...], seat: int, value: object) -> tuple[Any, ...]:
    return (*by_seat[:seat], value, *by_seat[seat + 1 :])
