"""Which commands a seat of TowerBrix may give, beyond what the stage settles. Nothing here changes the game."""

from collections.abc import Iterator
from itertools import combinations
from typing import TYPE_CHECKING

from turmbau.base.errors import IllegalMove, require_between
from turmbau.base.language import tr
from turmbau.play import building
from turmbau.play.bricks import commands, finales
from turmbau.play.bricks.narration import unfinished_line
from turmbau.play.bricks.round import SOLVER
from turmbau.play.bricks.stages import AT_WORK, Stage
from turmbau.play.messages import Command, GoOn, Wait, name_of
from turmbau.play.table import require_within_reach
from turmbau.scene.pieces import upwards
from turmbau.scene.rotations import LYING, LYING_ACROSS, UPRIGHT

if TYPE_CHECKING:
    from turmbau.play.bricks.game import BrickGame


def check(game: "BrickGame", seat: int | None, command: Command) -> None:
    if seat is None:
        raise IllegalMove(tr("someone who only watches cannot move"))
    round, team = game.round, game.setup.team
    if isinstance(command, building.Building | commands.Point | commands.LastStep) and round.is_blind(seat):
        raise IllegalMove(tr("{name} can neither see nor build", name=team[seat].name))
    if isinstance(command, building.Building | commands.Point) and round.clock_waits:
        raise IllegalMove(tr("everyone must read their cards first"))
    match command:
        case building.Building():
            if round.limits.bricks_stay and round.builder.changes_placed_pieces(seat, command):
                raise IllegalMove(tr("a brick that has been placed may not be moved again"))
            if isinstance(command, building.Posing):
                require_within_reach("position_mm", command.position_mm or ())
            round.builder.check(seat, command)
        case commands.Deal():
            game.match.deal(game.mix_of(command), command.extra_to)
        case commands.Ready() if seat not in round.unread:
            raise IllegalMove(tr("nobody is waiting for this seat to read its cards"))
        case commands.Thumb() if round.automatic[seat]:
            raise IllegalMove(tr("this thumb goes up and down by itself"))
        case commands.SayNo() if round.limits.silent or len(team) == 1:
            raise IllegalMove(
                tr("nobody may talk; point at a brick instead") if team[1:] else tr("nobody else is playing")
            )
        case commands.Point():
            round.builder.require_in_sight(command.piece)
        case commands.Waive():
            if not round.may_waive:
                raise IllegalMove(
                    tr("only one card may be waived") if round.waived else tr("no card may be waived here")
                )
            require_between("owner", command.owner, 0, len(team) - 1)
            require_between("index", command.index, 0, len(round.shares[command.owner]) - 1)
        case commands.AskHint() if len(team) > 1 and not round.open:
            raise IllegalMove(tr("a hint would give secret cards away"))
        case commands.AskHint() if round.limits.silent:
            raise IllegalMove(tr("nobody may talk"))
        case commands.PauseBots() if not any(mate.bot for mate in team):
            raise IllegalMove(tr("no bot is playing"))
        case commands.Invite() if not game.setup.has_partners:
            raise IllegalMove(tr("no bot is building as a partner"))
        case commands.Announce() if seat != SOLVER and not team[seat].bot:
            raise IllegalMove(tr("only a bot announces what it is doing"))
        case commands.Finish() if round.unfinished:
            raise IllegalMove(unfinished_line(round.unfinished, game.setup.deck.bricks))
        case commands.LastStep():
            if name_of(type(command)) != round.limits.last_step:
                raise IllegalMove(tr("this challenge has another last step"))
            finales.action_for(command, team[seat].name, round.table.last_rest, game.setup.grazing_touches)
        case GoOn() | commands.ShowSolution() if game.stage is Stage.OPEN and not game.solution:
            raise IllegalMove(tr("the solver is still looking at the cards"))
        case commands.ShowSolution() if not (game.solution and game.solution.scene):
            raise IllegalMove(tr("the solver has no tower to show"))


def candidates(game: "BrickGame", seat: int | None) -> Iterator[Command]:
    round = game.round
    if game.stage is Stage.CHOOSE:
        yield from (commands.Deal(mix.twos, mix.threes) for mix in (game.suggested_mix, *game.match.mixes))
    if game.stage is Stage.FINALE and round.limits.last_step:
        yield from finales.choices(round.limits.last_step, round.table.last_rest.tower, round.setting)
    yield from (commands.JudgeNext(), GoOn(), commands.Ready())
    if game.stage in AT_WORK and seat is not None:
        yield from _natural_moves(game, seat)
        yield from _other_moves(game, seat)
    yield commands.GiveUp()


def _natural_moves(game: "BrickGame", seat: int) -> Iterator[Command]:
    round, builder, judgement = game.round, game.round.builder, game.round.judgement
    if builder.hands[seat].held:
        poses = [builder.posed(seat, building.Posing(None, pose)) for pose in (LYING, LYING_ACROSS, UPRIGHT)]
        for kind in (building.PlaceHeld, building.Steady):
            yield from (kind(pose.position_mm, pose.rotation) for pose in poses)
    # The blind seat is not told whether its cards hold, and so the order must not tell it either.
    content = round.is_blind(seat) or all(verdict.holds for verdict in judgement.cards[seat])
    if judgement.complete and content != round.thumbs[seat]:
        yield commands.Thumb(content)
    if not judgement.demand or judgement.demand.holds:
        yield commands.Finish()
    if round.invited and game.bots.active and not judgement.complete:
        yield Wait()
    if not judgement.complete:
        yield from (building.Take(piece.id) for piece in builder.supply)
    others_owe_a_thumb = any(
        not up and not round.automatic[other] for other, up in enumerate(round.thumbs) if other != seat
    )
    others_build = round.is_blind(seat) and not (game.setup.has_partners and _is_only_person(game, seat))
    if game.others_at_work(seat) or others_build or round.unread or (content and others_owe_a_thumb):
        yield Wait()
    elif game.stage is Stage.BUILD and game.setup.bot_level == "partner" and any(mate.bot for mate in game.setup.team):
        yield _way_on(game, seat)


def _is_only_person(game: "BrickGame", seat: int) -> bool:
    return all(mate.bot for other, mate in enumerate(game.setup.team) if other != seat)


def _way_on(game: "BrickGame", seat: int) -> Command:
    """When the bots beside a person have done all that they would."""
    if game.pending:
        return Wait()
    if game.bots_paused:
        return commands.PauseBots(False)
    would_help = game.setup.has_partners and not game.round.invited and not game.round.is_blind(seat)
    return commands.Invite() if would_help else commands.GiveUp()


def _other_moves(game: "BrickGame", seat: int) -> Iterator[Command]:
    round = game.round
    placed = [piece.id for piece in reversed(upwards(round.table.scene.pieces))]
    yield from map(building.Take, (*(piece.id for piece in round.builder.supply), *placed))
    yield from (building.Stow(), building.PutBack(), commands.Finish(), commands.Thumb(not round.thumbs[seat]))
    yield from (building.Swap(*pair) for pair in combinations(placed, 2))
    yield from (building.Undo(), building.Redo(), commands.SayNo(), *map(commands.Point, placed))
    for owner, share in enumerate(round.shares):
        yield from (commands.Waive(owner, index) for index in range(len(share)))
    yield commands.Invite(not round.invited)
    yield from (commands.AskHint(), commands.ShowSolution(), commands.PauseBots(not game.bots_paused), building.Clear())
