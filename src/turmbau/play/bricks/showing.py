"""What a seat may know of TowerBrix. Nothing else decides that."""

from msgspec.structs import replace

from turmbau.base.language import tr
from turmbau.base.message import for_players
from turmbau.cards.decks import shown_text
from turmbau.cards.meaning import Verdict
from turmbau.geometry.foundations import foundations
from turmbau.play.bricks import views
from turmbau.play.bricks.commands import Stage
from turmbau.play.bricks.narration import blame_lines, result_line
from turmbau.play.bricks.setup import supply_area
from turmbau.play.bricks.state import BrickState
from turmbau.play.bricks.views import BrickView, CardView
from turmbau.play.building import Clear, Redo, Undo
from turmbau.play.description import Description
from turmbau.play.messages import name_of
from turmbau.rules.bricks import Ending, rating
from turmbau.solver.hints import hint_line
from turmbau.solver.solving import Solution

_REWINDINGS = {name_of(kind): kind() for kind in (Undo, Redo, Clear)}


def view_of(state: BrickState, seat: int | None) -> BrickView:
    """Without `bots_wait_for`, which the bots work out from it."""
    match, stage, setup, hint = state.match, state.stage, state.setup, state.hint
    sighted = not (state.is_blind(seat) and stage is Stage.BUILD)
    own = () if seat is None else _cards_of(state, seat)
    all_open = stage in (Stage.OPEN, Stage.RESULT, Stage.OVER) or len(setup.team) == 1
    to_judge = rulings(state) if stage is Stage.JUDGE or state.judged else ()
    hands = sorted(state.builder.hands.items()) if sighted else ()
    facts = views.facts_of(state.table.last_rest.tower, setup.grazing_touches)
    return BrickView(
        game="bricks",
        seat=seat,
        over=stage is Stage.OVER,
        engine=state.engine,
        sizes=state.sizes,
        stage=stage,
        mode=setup.mode,
        deck=setup.deck.name,
        bricks=setup.deck.bricks,
        grazing_touches=setup.grazing_touches,
        challenge=_challenge_view(state),
        limits=state.limits,
        seats=tuple(_seat_view(state, each) for each in range(len(setup.team))),
        cards=own if sighted else tuple(replace(card, verdict=None, progress="") for card in own),
        open_cards=_all_cards(state) if all_open else (),
        rulings=to_judge[: state.judged],
        unjudged=len(to_judge[state.judged :]),
        table=state.table.view if sighted else None,
        supply=tuple(state.builder.supply) if sighted else (),
        supply_area=supply_area(state.sizes),
        hands=tuple(views.HandView(each, hand.held, hand.steadied) for each, hand in hands if hand.pieces),
        signals=state.signals if sighted else (),
        changes=state.builder.changes,
        at_stake={do: state.builder.whose_work(seat, command) for do, command in _REWINDINGS.items()},
        rewound=state.builder.rewound,
        blame=blame_lines(state.collapse) if state.collapse else (),
        facts=Description(facts.pieces, facts.height_mm, facts.connected, facts.symmetric),
        demand=state.judgement.demand,
        unfinished=state.unfinished,
        time_left_s=state.limits.time_s and max(state.limits.time_s - state.elapsed_s, 0),
        may_waive=state.may_waive,
        bots_paused=state.bots_paused,
        bot_level="expert" if setup.only_bots else setup.bot_level,
        bots_invited=state.invited and stage is Stage.BUILD,
        hint=views.HintView(hint_line(hint), next(iter(hint.changes), None)) if hint else None,
        solution=_solution_view(state.solution) if state.solution else None,
        suggested=state.picked_mix if stage is Stage.CHOOSE else None,
        extra_to=state.picks.get("extra_to", 0),
        result=state.outcome if stage in (Stage.RESULT, Stage.OVER) else None,
        attempts=match.attempts,
        rounds_won=match.rounds_won,
        score=match.score,
        won=match.won,
        rating=rating(match.score) if match.won and setup.mode in ("base", "solo") else None,
        events=state.events,
    )


def rulings(state: BrickState) -> tuple[CardView, ...]:
    """All that the judging reads out, in order."""
    cards, demand, challenge = _all_cards(state), state.judgement.demand, state.challenge
    if not (demand and challenge):
        return cards
    result = state.outcome if state.stage in (Stage.RESULT, Stage.OVER) else None
    if result and demand.holds and result.reason != "met":  # a card or the last step has settled it
        why = tr("a card is not met") if result.reason == "unmet" else result_line(result, cards)
        demand = Verdict(result.ending is Ending.WON, why)
    line = tr("met so far") if demand.holds and not result else for_players(demand.reason)
    return (*cards, CardView("", tr(challenge.text), None, None, demand, progress=line))


def _all_cards(state: BrickState) -> tuple[CardView, ...]:
    return tuple(card for seat in range(len(state.setup.team)) for card in _cards_of(state, seat))


def _cards_of(state: BrickState, seat: int) -> tuple[CardView, ...]:
    judgement = state.judgement
    judged = zip(state.shares[seat], judgement.cards[seat], judgement.progress[seat], strict=True)
    return tuple(
        CardView(card.id, shown_text(card), card.value, seat, verdict, state.examples.get(card.id), progress)
        for card, verdict, progress in judged
    )


def _seat_view(state: BrickState, seat: int) -> views.SeatView:
    mate = state.setup.team[seat]
    return views.SeatView(
        name=mate.name,
        bot=mate.bot,
        blind=state.is_blind(seat),
        backs=tuple(card.value or 0 for card in state.shares[seat]),
        ready=seat not in state.unread,
        thumb=state.thumbs[seat],
        said_no=seat in state.signal.noes,
        points_at=state.pointing[1] if state.pointing and state.pointing[0] == seat else None,
        doing=state.doing.get(seat),
        brought=sum(state.brought_by.get(piece.id) == seat for piece in state.table.last_rest.pieces),
    )


def _challenge_view(state: BrickState) -> views.ChallengeView | None:
    if not (challenge := state.challenge):
        return None
    layout = foundations(challenge.foundations, state.sizes) if challenge.foundations else None
    return views.ChallengeView(challenge.number, tr(challenge.name), tr(challenge.text), layout)


def _solution_view(solution: Solution) -> views.SolutionView:
    tower = solution.scene.pieces if solution.scene else ()
    return views.SolutionView(solution.status, tuple(card.id for card in solution.conflict), tower, solution.order)
