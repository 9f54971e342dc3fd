"""The moves of TowerBrix: whether a seat may give a command, which ones to offer it, and what each does."""

from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache, partial
from itertools import combinations
from typing import Any

from msgspec.structs import asdict, replace

from turmbau.base.errors import IllegalMove, require_between
from turmbau.base.language import marked, tr
from turmbau.judge import bonus_points
from turmbau.physics.ticks import TICK_S
from turmbau.play import building
from turmbau.play.bricks import commands, dealer, finales
from turmbau.play.bricks.commands import AT_WORK, COMMANDS, Stage
from turmbau.play.bricks.crew import Crew
from turmbau.play.bricks.events import SOLVER, Collapsed, Did, Proposed, Result, RoundEnded, towers_proposed
from turmbau.play.bricks.narration import unfinished_line
from turmbau.play.bricks.showing import rulings
from turmbau.play.bricks.state import BrickState
from turmbau.play.bricks.views import Example
from turmbau.play.messages import Command, GoOn, Wait, name_of
from turmbau.play.table import require_within_reach
from turmbau.rules.bricks import Ending, Match, Mix
from turmbau.scene.pieces import upwards
from turmbau.scene.rotations import LYING, LYING_ACROSS, UPRIGHT
from turmbau.solver.hints import Hint, hint

MOST_BOT_ROUNDS = 12  # a table of bots then leaves the game unfinished
_IN_THE_AIR = (building.Hold, building.Steady, building.Stow)
_AT_ONCE = {
    building.Swap: marked("swapped two bricks"),
    building.Undo: marked("undid a move"),
    building.Redo: marked("redid a move"),
}
_PLACINGS_TO_FORGET = 2  # a collapse; the first may be by someone who was already setting a brick down
_did = lru_cache(4096)(Did)  # a long game repeats a few events thousands of times, and keeps each once


def check(state: BrickState, seat: int | None, command: Command) -> None:
    """It changes nothing."""
    if state.stage not in COMMANDS.get(type(command), ()):
        raise IllegalMove(tr(state.stage.why_not_now))
    if seat is None:
        raise IllegalMove(tr("someone who only watches cannot move"))
    team = state.seats
    if isinstance(command, building.Building | commands.Point | commands.LastStep) and state.is_blind(seat):
        raise IllegalMove(tr("{name} can neither see nor build", name=team[seat].name))
    if isinstance(command, building.Building | commands.Point) and state.clock_waits:
        raise IllegalMove(tr("everyone must read their cards first"))
    match command:
        case building.Building():
            if state.limits.bricks_stay and state.builder.changes_placed_pieces(seat, command):
                raise IllegalMove(tr("a brick that has been placed may not be moved again"))
            if isinstance(command, building.Posing):
                require_within_reach("position_mm", command.position_mm or ())
            state.builder.check(seat, command)
        case commands.Pick():
            for field, value in _picks_in(command).items():
                require_between(field, value, 0, len(team) - 1 if field == "extra_to" else commands.MOST_OF_A_VALUE)
        case commands.Deal():
            state.match.deal(_mix_of(state, command), command.extra_to)
        case commands.Ready() if seat not in state.unread:
            raise IllegalMove(tr("nobody is waiting for this seat to read its cards"))
        case commands.Thumb() if state.has_automatic_thumb(seat):
            raise IllegalMove(tr("this thumb goes up and down by itself"))
        case commands.SayNo() if state.limits.silent or len(team) == 1:
            raise IllegalMove(
                tr("nobody may talk; point at a brick instead") if team[1:] else tr("nobody else is playing")
            )
        case commands.Point():
            state.builder.require_in_sight(command.piece)
        case commands.Waive():
            if not state.may_waive:
                raise IllegalMove(
                    tr("only one card may be waived") if state.waived else tr("no card may be waived here")
                )
            require_between("owner", command.owner, 0, len(team) - 1)
            require_between("index", command.index, 0, len(state.shares[command.owner]) - 1)
        case commands.AskHint() if len(team) > 1 and not state.open:
            raise IllegalMove(tr("a hint would give secret cards away"))
        case commands.AskHint() if state.limits.silent:
            raise IllegalMove(tr("nobody may talk"))
        case commands.PauseBots() if not any(mate.bot for mate in team):
            raise IllegalMove(tr("no bot is playing"))
        case commands.Invite() if not state.setup.has_partners:
            raise IllegalMove(tr("no bot is building as a partner"))
        case commands.Announce() if seat != SOLVER and not team[seat].bot:
            raise IllegalMove(tr("only a bot announces what it is doing"))
        case commands.Finish() if state.unfinished:
            raise IllegalMove(unfinished_line(state.unfinished, state.setup.deck.bricks))
        case commands.LastStep():
            if name_of(type(command)) != state.limits.last_step:
                raise IllegalMove(tr("this challenge has another last step"))
            if isinstance(command, commands.PullBrick):
                state.builder.require_in_sight(command.piece)
            finales.action_for(command, team[seat].name, state.table.last_rest, state.setup.grazing_touches)
        case GoOn() | commands.ShowSolution() if state.stage is Stage.OPEN and not state.solution:
            raise IllegalMove(tr("the solver is still looking at the cards"))
        case commands.ShowSolution() if not (state.solution and state.solution.scene):
            raise IllegalMove(tr("the solver has no tower to show"))


def _mix_of(state: BrickState, deal: commands.Deal) -> Mix:
    return state.picked_mix if deal.twos is deal.threes is None else Mix(deal.twos or 0, deal.threes or 0)


def _picks_in(pick: commands.Pick) -> dict[str, int]:
    return {field: value for field, value in asdict(pick).items() if value is not None}


# What to offer


def candidates(state: BrickState, seat: int | None, bots: Crew) -> Iterator[Command]:
    if state.stage is Stage.CHOOSE:
        yield from (commands.Deal(mix.twos, mix.threes) for mix in (state.picked_mix, *state.match.mixes))
    if state.stage is Stage.FINALE and state.limits.last_step:
        yield from finales.choices(state.limits.last_step, state.table.last_rest.tower, state.setting)
    yield from (commands.JudgeNext(), GoOn(), commands.Ready())
    if state.stage in AT_WORK and seat is not None:
        yield from _natural_moves(state, seat, bots)
        yield from _other_moves(state, seat)
    yield commands.GiveUp()


def _natural_moves(state: BrickState, seat: int, bots: Crew) -> Iterator[Command]:
    builder, judgement = state.builder, state.judgement
    if builder.hands[seat].held:
        poses = [builder.posed(seat, building.Posing(None, pose)) for pose in (LYING, LYING_ACROSS, UPRIGHT)]
        for kind in (building.PlaceHeld, building.Steady):
            yield from (kind(pose.position_mm, pose.rotation) for pose in poses)
    # The blind seat is not told whether its cards hold, and so the order must not tell it either.
    content = state.is_blind(seat) or all(verdict.holds for verdict in judgement.cards[seat])
    if judgement.complete and content != state.thumbs[seat]:
        yield commands.Thumb(content)
    if not judgement.demand or judgement.demand.holds:
        yield commands.Finish()
    if state.invited and bots.active and not judgement.complete:
        yield Wait()
    if not judgement.complete:
        yield from (building.Take(piece.id) for piece in builder.supply)
    others = [other for other in range(len(state.seats)) if other != seat]
    others_owe_a_thumb = not all(state.thumbs[other] or state.has_automatic_thumb(other) for other in others)
    others_hold = any(hand.pieces for other, hand in builder.hands.items() if other != seat)
    others_build = state.is_blind(seat) and not (state.setup.has_partners and all(map(state.is_bot, others)))
    if others_hold or bots.active or others_build or state.unread or (content and others_owe_a_thumb):
        yield Wait()
    elif state.stage is Stage.BUILD and state.setup.bot_level == "partner" and any(mate.bot for mate in state.seats):
        yield _way_on(state, seat)


def _way_on(state: BrickState, seat: int) -> Command:
    """When the bots beside a person have done all that they would."""
    if state.pending:
        return Wait()
    if state.bots_paused:
        return commands.PauseBots(False)
    would_help = state.setup.has_partners and not state.invited and not state.is_blind(seat)
    return commands.Invite() if would_help else commands.GiveUp()


def _other_moves(state: BrickState, seat: int) -> Iterator[Command]:
    placed = [piece.id for piece in reversed(upwards(state.table.scene.pieces))]
    yield from map(building.Take, (*(piece.id for piece in state.builder.supply), *placed))
    yield from (building.Stow(), building.PutBack(), commands.Finish(), commands.Thumb(not state.thumbs[seat]))
    yield from (building.Swap(*pair) for pair in combinations(placed, 2))
    yield from (building.Undo(), building.Redo(), commands.SayNo(), *map(commands.Point, placed))
    for owner, share in enumerate(state.shares):
        yield from (commands.Waive(owner, index) for index in range(len(share)))
    yield commands.Invite(not state.invited)
    yield from (
        commands.AskHint(),
        commands.ShowSolution(),
        commands.PauseBots(not state.bots_paused),
        building.Clear(),
    )


# What a command does


def apply(state: BrickState, seat: int | None, command: Command) -> None:
    """After `check`."""
    assert seat is not None
    if not isinstance(command, building.Hold | commands.Pick | commands.Announce | Wait):
        state.note(_did(seat, name_of(type(command)), _pieces_in(command, state.builder.hands[seat])))
    if isinstance(command, building.Building | commands.Ready | commands.Invite):
        state.unread = tuple(other for other in state.unread if other != seat)
    match command:
        case building.Building():
            build(state, seat, command)
        case commands.Pick():
            state.picks = {**state.picks, **_picks_in(command)}
        case commands.Deal():
            state.stage, mix = Stage.DEALING, _mix_of(state, command)
            extra_to = command.extra_to or state.picked_extra_to
            work = partial(dealer.deal, state.match, mix, extra_to, state.setup, state.setting)
            _ask(state, work, lambda dealing: _begin_round(state, *dealing))
        case commands.Invite():
            state.invited = command.invited
        case commands.Thumb():
            state.show_thumb(seat, command.up)
        case commands.SayNo():
            state.say_no(seat)
        case commands.Point():
            state.pointing = (seat, command.piece)
        case commands.Waive():
            state.waive(command.owner, command.index)
        case commands.AskHint() if not state.job:
            _ask_hint(state)
        case commands.PauseBots():
            state.bots_paused = command.paused
        case commands.Announce():
            state.doing[seat] = command.doing
            if command.doing == "thinking" and state.unfinished != "bricks":
                # People have had time to look, so a thumb that they left as it was counts for this tower too.
                state.amend_signal(thumbs=state.thumbs)
            elif command.doing == "building":
                state.note(Proposed(seat))
        case commands.Finish():
            state.stage = Stage.SETTLE if state.table.moving else Stage.JUDGE
            state.job = state.hint = None
        case commands.JudgeNext():
            _judge_next(state)
        case commands.LastStep():
            scene = state.table.last_rest
            finale = finales.action_for(command, state.seats[seat].name, scene, state.setup.grazing_touches)
            state.table.act(finale)
            state.stage, state.finale = Stage.PERFORMING, (finale, scene)
        case commands.GiveUp() if state.stage is Stage.FINALE:
            _end(state, Result(Ending.FAILED, "skipped"))
        case commands.GiveUp():
            open_cards(state)
        case GoOn():
            _go_on(state)


def _pieces_in(command: Command, hand: building.Hand) -> tuple[str, ...]:
    if isinstance(command, building.Take | commands.Point | commands.PullBrick):
        return (command.piece,)
    if isinstance(command, building.Swap):
        return (command.first, command.second)
    held = tuple(piece.id for piece in hand.pieces)
    if isinstance(command, building.PlaceHeld | building.PutBack):
        return held
    return held[-1:] if isinstance(command, building.Posing | building.Stow) else ()


def build(state: BrickState, seat: int, command: building.Building) -> None:
    table, before, changes = state.table, state.table.last_rest, state.builder.changes
    from_supply = isinstance(command, building.Take) and command.piece in {piece.id for piece in state.builder.supply}
    state.builder.apply(seat, command)
    if state.builder.changes != changes:
        state.lower_stale_thumbs()  # now, since the team may finish before the table rests
    if isinstance(command, building.PlaceHeld | building.Swap):
        state.placed_since_collapse += 1
        state.collapse = state.collapse if state.placed_since_collapse < _PLACINGS_TO_FORGET else None
    if isinstance(command, building.Take) and from_supply:
        state.brought_by = {**state.brought_by, command.piece: seat}
    elif table.last_rest is not before or (table.moving and not isinstance(command, _IN_THE_AIR)):
        state.movers.add(seat)
    if table.last_rest is not before:  # a swap, an undo or the like, which needs no time
        deed = _AT_ONCE.get(type(command))
        state.hint, state.set_up = None, (state.name_of(seat), deed) if deed and table.moving else None
        state.observe()


def _ask(state: BrickState, work: Callable[[], Any], then: Callable[[Any], None]) -> None:
    state.job = (state.worker.submit(work), then)
    collect_answer(state)


def collect_answer(state: BrickState) -> None:
    if state.job and state.job[0].done():
        (future, then), state.job = state.job, None
        then(future.result())


def _ask_hint(state: BrickState) -> None:
    scene, setup = state.table.last_rest, state.setup

    def keep(advice: Hint) -> None:
        state.hint = advice if scene is state.table.last_rest else None

    work = partial(
        hint,
        scene,
        state.cards,
        deck=setup.deck.bricks,
        challenge=setup.challenge,
        engine=state.engine,
        grazing_touches=setup.grazing_touches,
        sizes=state.sizes,
    )
    _ask(state, work, keep)


def _judge_next(state: BrickState) -> None:
    cards = rulings(state)
    if state.judged < len(cards):
        state.judged += 1
    elif unmet := tuple(card.id for card in cards if card.verdict and not card.verdict.holds):
        _end(state, Result(Ending.FAILED, "unmet", unmet))
    elif state.limits.last_step:
        state.stage = Stage.FINALE
    else:
        _end(state, Result(Ending.WON, "met"))


def open_cards(state: BrickState) -> None:
    state.stage, state.open, state.unread = Stage.OPEN, True, ()
    work = partial(dealer.solve_openly, state.cards, state.may_waive, state.setup, state.setting)
    _ask(state, work, partial(setattr, state, "solution"))


def _go_on(state: BrickState) -> None:
    rounds = sum(isinstance(event, RoundEnded) for event in state.events)
    if state.solution and state.stage is Stage.OPEN:
        impossible = state.solution.status == "impossible"
        _end(state, Result(Ending.REDRAWN, "contradictory") if impossible else Result(Ending.GAVE_UP, "gave_up"))
    elif state.match.over or (state.setup.only_bots and rounds >= MOST_BOT_ROUNDS):
        state.stage = Stage.OVER
    else:
        _begin_round(state, state.match, {})


def _begin_round(state: BrickState, match: Match, examples: Mapping[str, Example]) -> None:
    """The last fall can still be watched again at the new table."""
    last_fall = state.table.last_fall
    state.begin_round(match, examples)
    state.table.last_fall = last_fall


def _end(state: BrickState, result: Result) -> None:
    bonus, score = bonus_points(state.facts, state.sizes), state.match.score
    state.match = state.match.end_round(result.ending, bonus)
    points = state.match.score - score
    state.stage, state.outcome = Stage.RESULT, replace(result, points=points, bonus=bonus if points else 0)
    state.note(RoundEnded(result.ending, points, towers_proposed(state.events)))
    state.builder.hands.clear()
    state.job = state.hint = None


# What time does


def tick(state: BrickState) -> None:
    if state.stage is Stage.BUILD and not state.clock_waits:
        state.elapsed_s += TICK_S
    if state.table.moving:
        state.hint = None
        state.table.step()
        if not state.table.moving:
            _come_to_rest(state)
    for collapse in state.table.take_collapses():
        state.collapse, state.placed_since_collapse = replace(collapse, set_up=state.set_up), 0
        if (fall := state.table.last_fall) and fall.collapse is collapse:
            fall.collapse = state.collapse
    if state.stage is Stage.BUILD and state.limits.time_s and state.elapsed_s >= state.limits.time_s:
        _end(state, Result(Ending.FAILED, "time_up"))


def _come_to_rest(state: BrickState) -> None:
    if fell := state.table.fell:
        state.note(Collapsed())
    else:
        state.set_up = None
    if state.finale:
        _end(state, finales.judge_finale(*state.finale, state.table.last_rest, state.setup.grazing_touches))
        return
    state.observe()
    if fell and state.limits.bricks_stay and state.stage in (Stage.BUILD, Stage.SETTLE):
        _end(state, Result(Ending.FAILED, "fell_for_good"))
    elif state.stage is Stage.SETTLE and (fell or not state.judgement.complete):
        _end(state, Result(Ending.FELL, "fell"))
    elif state.stage is Stage.SETTLE:
        state.stage = Stage.JUDGE
