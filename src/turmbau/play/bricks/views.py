"""What a seat may know of TowerBrix. Nothing else decides that."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal

import msgspec

from turmbau.base.language import tr
from turmbau.base.message import Message, for_players
from turmbau.base.sizes import Sizes
from turmbau.cards.challenges import Challenge, Limits
from turmbau.cards.decks import shown_text
from turmbau.cards.meaning import Verdict
from turmbau.geometry.foundations import Foundations, foundations
from turmbau.play.bricks.commands import Activity
from turmbau.play.bricks.events import BrickEvent, Result
from turmbau.play.bricks.examples import Example
from turmbau.play.bricks.narration import result_line
from turmbau.play.bricks.round import Signal, Unfinished, facts_of
from turmbau.play.bricks.setup import BotLevel
from turmbau.play.bricks.stages import Stage
from turmbau.play.bricks.supply import supply_area
from turmbau.play.description import Description
from turmbau.play.messages import View
from turmbau.play.table import TableView
from turmbau.rules.bricks import Attempt, Ending, Mix, rating
from turmbau.scene.model import Sheet
from turmbau.scene.pieces import Piece
from turmbau.solver.hints import hint_line
from turmbau.solver.rebuilding import Change
from turmbau.solver.setting import Setting
from turmbau.solver.solving import Solution

if TYPE_CHECKING:
    from turmbau.play.bricks.game import BrickGame

Awaited = Literal["reading", "start", "move"]


@dataclass(frozen=True)
class CardView:
    """Without an owner, it stands for the challenge's demand."""

    id: str
    text: str
    value: int | None
    owner: int | None
    verdict: Verdict | None
    """None for a seat that cannot see the tower."""
    example: Example | None = None
    progress: str = ""
    """One plain line on how the card stands, such as "1 of 2 tilted"; empty without a verdict."""


@dataclass(frozen=True)
class SeatView:
    name: str
    bot: bool
    blind: bool
    backs: tuple[int, ...]
    """The values of its cards."""
    ready: bool
    thumb: bool
    said_no: bool
    points_at: str | None
    doing: Activity | None
    brought: int
    """How many of the tower's bricks it took from the supply."""


@dataclass(frozen=True)
class HandView:
    seat: int
    held: Piece | None
    steadied: Piece | None


@dataclass(frozen=True)
class ChallengeView:
    number: int
    name: str
    text: str
    foundations: Foundations | None


@dataclass(frozen=True)
class HintView:
    text: Message
    change: Change | None


@dataclass(frozen=True)
class SolutionView:
    status: str
    conflict: tuple[str, ...]
    tower: tuple[Piece, ...]
    order: tuple[tuple[str, ...], ...]


class BrickView(View, frozen=True, kw_only=True):
    stage: Stage
    mode: str
    deck: str
    bricks: str
    """Whose brick rule applies: green or pink."""
    grazing_touches: bool
    challenge: ChallengeView | None
    limits: Limits
    seats: tuple[SeatView, ...]
    turn: None = None
    cards: tuple[CardView, ...]
    """This seat's own."""
    open_cards: tuple[CardView, ...]
    """Those that everyone may see: a lone seat's, and all once the team has given up or the round is over."""
    rulings: tuple[CardView, ...]
    """Those that the judging has read out."""
    unjudged: int
    table: TableView | None
    """None for the blind seat, which also gets no supply, hands or signals."""
    supply: tuple[Piece, ...]
    supply_area: Sheet
    hands: tuple[HandView, ...]
    """Those that hold something."""
    signals: tuple[Signal, ...]
    facts: Description
    """Of the tower as it last rested."""
    demand: Verdict | None
    unfinished: Unfinished | None
    time_left_s: float | None
    may_waive: bool
    bots_paused: bool
    bot_level: BotLevel
    bots_invited: bool
    bots_wait_for: Awaited | None = None
    """Why partners do nothing: a person has not read their cards, none has placed a brick, or it is their move."""
    hint: HintView | None
    solution: SolutionView | None
    suggested: Mix | None
    result: Result | None
    attempts: tuple[Attempt, ...]
    rounds_won: int
    score: int
    won: bool
    rating: int | None
    events: tuple[BrickEvent, ...]


def setting_of(view: BrickView) -> Setting:
    """For a seat that sees the table."""
    assert view.table
    return Setting(view.sizes, view.table.resting.with_pieces(()), view.grazing_touches, view.engine)


def view_for(game: "BrickGame", seat: int | None) -> BrickView:
    view = bots_view(game, seat)
    # The answer rests on what a watcher sees, and so is the same for every seat.
    awaited = game.bots.awaited(view if view.table else bots_view(game, None))
    return msgspec.structs.replace(view, bots_wait_for=awaited)


def bots_view(game: "BrickGame", seat: int | None) -> BrickView:
    """Without `bots_wait_for`, which the bots work out from it."""
    round, match, stage, setup, builder = game.round, game.match, game.stage, game.setup, game.round.builder
    sighted = not (round.is_blind(seat) and stage is Stage.BUILD)
    own = () if seat is None else _cards_of(game, seat)
    all_open = stage in (Stage.OPEN, Stage.RESULT, Stage.OVER) or len(setup.team) == 1
    to_judge = rulings(game) if stage is Stage.JUDGE or game.judged else ()
    challenge, hint, solution = round.challenge, game.hint, game.solution
    facts = facts_of(round.table.last_rest.tower, setup.grazing_touches)
    return BrickView(
        game="bricks",
        seat=seat,
        over=game.over,
        engine=game.engine,
        sizes=game.sizes,
        stage=stage,
        mode=setup.mode,
        deck=setup.deck.name,
        bricks=setup.deck.bricks,
        grazing_touches=setup.grazing_touches,
        challenge=_challenge_view(challenge, game.sizes) if challenge else None,
        limits=round.limits,
        seats=tuple(_seat_view(game, each) for each in range(len(setup.team))),
        cards=own if sighted else tuple(replace(card, verdict=None, progress="") for card in own),
        open_cards=_all_cards(game) if all_open else (),
        rulings=to_judge[: game.judged],
        unjudged=len(to_judge[game.judged :]),
        table=round.table.view if sighted else None,
        supply=tuple(builder.supply) if sighted else (),
        supply_area=supply_area(game.sizes),
        hands=tuple(
            HandView(each, hand.held, hand.steadied)
            for each, hand in sorted(builder.hands.items())
            if hand.pieces and sighted
        ),
        signals=tuple(round.signals) if sighted else (),
        facts=Description(facts.pieces, facts.height_mm, facts.connected, facts.symmetric),
        demand=round.judgement.demand,
        unfinished=round.unfinished,
        time_left_s=round.limits.time_s and max(round.limits.time_s - round.elapsed_s, 0),
        may_waive=round.may_waive,
        bots_paused=game.bots_paused,
        bot_level="expert" if setup.only_bots else setup.bot_level,
        bots_invited=round.invited and stage is Stage.BUILD,
        hint=HintView(hint_line(hint), next(iter(hint.changes), None)) if hint else None,
        solution=_solution_view(solution) if solution else None,
        suggested=game.suggested_mix if stage is Stage.CHOOSE else None,
        result=game.result if stage in (Stage.RESULT, Stage.OVER) else None,
        attempts=match.attempts,
        rounds_won=match.rounds_won,
        score=match.score,
        won=match.won,
        rating=rating(match.score) if match.won and setup.mode in ("base", "solo") else None,
        events=tuple(game.events),
    )


def rulings(game: "BrickGame") -> tuple[CardView, ...]:
    """All that the judging reads out, in order."""
    cards, demand, challenge = _all_cards(game), game.round.judgement.demand, game.round.challenge
    if not (demand and challenge):
        return cards
    result = game.result if game.stage in (Stage.RESULT, Stage.OVER) else None
    if result and demand.holds and result.reason != "met":  # a card or the last step has settled it
        why = tr("a card is not met") if result.reason == "unmet" else result_line(result, cards)
        demand = Verdict(result.ending is Ending.WON, why)
    line = tr("met so far") if demand.holds and not result else for_players(demand.reason)
    return (*cards, CardView("", tr(challenge.text), None, None, demand, progress=line))


def _all_cards(game: "BrickGame") -> tuple[CardView, ...]:
    return tuple(card for seat in range(len(game.setup.team)) for card in _cards_of(game, seat))


def _cards_of(game: "BrickGame", seat: int) -> tuple[CardView, ...]:
    judgement = game.round.judgement
    judged = zip(game.round.shares[seat], judgement.cards[seat], judgement.progress[seat], strict=True)
    return tuple(
        CardView(card.id, shown_text(card), card.value, seat, verdict, game.examples.get(card.id), progress)
        for card, verdict, progress in judged
    )


def _seat_view(game: "BrickGame", seat: int) -> SeatView:
    round, mate = game.round, game.setup.team[seat]
    return SeatView(
        name=mate.name,
        bot=mate.bot,
        blind=round.is_blind(seat),
        backs=tuple(card.value or 0 for card in round.shares[seat]),
        ready=seat not in round.unread,
        thumb=round.thumbs[seat],
        said_no=seat in round.signal.noes,
        points_at=round.pointing[1] if round.pointing and round.pointing[0] == seat else None,
        doing=game.doing.get(seat),
        brought=round.bricks_brought(seat),
    )


def _challenge_view(challenge: Challenge, sizes: Sizes) -> ChallengeView:
    layout = foundations(challenge.foundations, sizes) if challenge.foundations else None
    return ChallengeView(challenge.number, tr(challenge.name), tr(challenge.text), layout)


def _solution_view(solution: Solution) -> SolutionView:
    tower = solution.scene.pieces if solution.scene else ()
    return SolutionView(solution.status, tuple(card.id for card in solution.conflict), tower, solution.order)
