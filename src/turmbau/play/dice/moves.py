"""The moves of Würfelturm: whether a seat may give a command, which ones to offer it, and what each does."""

from collections.abc import Iterator
from itertools import count
from typing import cast

from turmbau.base.errors import IllegalMove, require_between
from turmbau.base.language import marked, tr
from turmbau.physics.blame import Cause
from turmbau.play import mischief
from turmbau.play.dice import commands
from turmbau.play.dice.column import beside, most_crooked, next_die, sound_aim, straightening
from turmbau.play.dice.commands import COMMANDS, WHY_NOT_NOW, Stage
from turmbau.play.dice.events import Deed, Did
from turmbau.play.dice.narration import BYSTANDER_NAME
from turmbau.play.dice.settling import judge, keep_only, throw, tidy
from turmbau.play.dice.setup import DiceSeat
from turmbau.play.dice.stacking import balanced, landing_from
from turmbau.play.dice.state import DiceState, require_unreserved
from turmbau.play.dice.steadiness import AIMING_S, Arm
from turmbau.play.messages import Command, GoOn, Wait, name_of
from turmbau.play.table import Collapse, require_within_reach
from turmbau.rules.dice import BYSTANDER, Phase
from turmbau.rules.seats import MOST_SEATS, require_names
from turmbau.scene.actions import Carry, LetGo

_NEED_AN_ENGINE = (commands.Mischief, commands.Straighten, commands.Withdraw)
_FOLLOWING_S = 0.3  # by then the arm has followed a new aim


def check(state: DiceState, seat: int | None, command: Command) -> None:
    """It changes nothing."""
    stages = COMMANDS.get(type(command), ())
    if state.stage not in stages or (state.setup.quick and isinstance(command, _NEED_AN_ENGINE)):
        empty_handed = state.stage is Stage.STACK and stages == (Stage.AIM,)
        raise IllegalMove(tr("no die is in the hand") if empty_handed else tr(WHY_NOT_NOW[state.stage]))
    if seat is None and not (isinstance(command, GoOn) and all(each.bot for each in state.seats)):
        raise IllegalMove(tr("someone who only watches cannot move"))
    match command:
        case commands.Mischief():
            _check_mischief(state, command)
        case commands.Join() | commands.Decline() if seat != BYSTANDER:
            raise IllegalMove(tr("the bystander must first join or decline"))
        case commands.Join():
            if len(state.seats) == MOST_SEATS:
                raise IllegalMove(tr("there is no seventh seat, so the bystander can only decline"))
            require_unreserved(command.name)
            require_names([*state.names, command.name])
        case commands.Decline() | Wait() | GoOn():
            pass
        case _ if seat != state.match.turn:
            raise IllegalMove(tr("it is {name}'s turn", name=state.player.name))
        case commands.ThrowDice():
            if command.count is not None and not 1 <= command.count <= (most := state.match.most_to_throw):
                refusal = marked("{name} may throw from 1 to {most} dice, not {count}")
                raise IllegalMove(tr(refusal, name=state.player.name, most=most, count=command.count))
            require_within_reach("at_mm", command.at_mm or ())
            _check_stroke(command)
        case commands.PickUp():
            require_within_reach("aim_mm", command.aim_mm or ())
            if (id := command.die or state.fitting_die) not in state.thrown:
                raise IllegalMove(tr("only a die that was just thrown can be stacked"))
            if (face := state.table.scene.piece(id).face_up) != (needed := state.match.needed):
                raise IllegalMove(tr("the tower needs a {needed}, not a {face}", needed=needed, face=face))
        case commands.Aim():
            require_within_reach("aim_mm", command.aim_mm or ())
        case commands.Straighten() if len(state.tower) < 2 or (command.die and command.die not in state.tower[1:]):
            raise IllegalMove(tr("only a die that stands on another can be straightened"))


def _check_mischief(state: DiceState, command: commands.Mischief) -> None:
    if not state.setup.mischief:
        raise IllegalMove(tr("mischief is switched off"))
    if state.table.explaining or state.match.phase in (Phase.BYSTANDER, Phase.OVER):
        raise IllegalMove(tr("the fallen dice must be handed over first"))
    if not state.tower and not isinstance(command, commands.ShakeTable):
        raise IllegalMove(tr("there is no tower yet"))
    if isinstance(command, commands.AimedMischief) and command.die and command.die not in state.tower:
        raise IllegalMove(tr("only a die of the tower can be pushed or blown at"))
    _check_stroke(command)


def _check_stroke(command: commands.Mischief | commands.ThrowDice) -> None:
    require_between("strength", command.strength, 0, 1)
    require_between("heading_deg", command.heading_deg, -360, 360)


def candidates(state: DiceState, seat: int | None) -> Iterator[Command]:
    aim_mm, (x, y, _) = sound_aim(column := state.column), beside(column)
    names = (f"{tr('Newcomer')} {number}".removesuffix(" 1") for number in count(1))
    yield from (GoOn(), commands.Join(next(name for name in names if name not in state.names)), commands.Decline())
    yield from (commands.ThrowDice(dice, (x, y)) for dice in range(state.match.most_to_throw, 0, -1))
    yield commands.PickUp(aim_mm, steady=True, die=state.fitting_die)
    yield from (commands.Release(), commands.Aim(aim_mm, steady=True), commands.Withdraw())
    yield from (commands.Pass(), commands.Straighten())
    if state.setup.mischief:
        if seat != state.match.turn or (state.table.moving and not state.arm):
            yield Wait()
        yield from (kind() for kind in commands.MISCHIEF)


def apply(state: DiceState, seat: int | None, command: Command) -> None:
    """After `check`."""
    match, player = state.match, state.player
    match command:
        case commands.ThrowDice():
            state.thrown = tuple(state.new_id() for _ in range(command.count or match.most_to_throw))
            throw(state, state.thrown, command)
        case commands.PickUp():
            _pick_up(state, command.die or state.fitting_die)
            _aim(state, command, AIMING_S)
        case commands.Aim():
            _aim(state, command, _FOLLOWING_S)
        case commands.Release():
            _let_go(state)
        case commands.Withdraw():
            state.arm = None
        case commands.Pass():
            state.match = match.pass_on()
            state.note(Did(match.turn, "pass"))
        case commands.Straighten():
            level = state.tower.index(command.die) if command.die else most_crooked(state.column)
            state.table.act(straightening(player.name, state.column, level, player.steadiness, state.chance()))
            state.note(Did(match.turn, "straighten"))
        case commands.Mischief() if seat is not None:
            _make_mischief(state, seat, command)
        case commands.Join():
            state.note(Did(len(state.seats), "join"))
            state.match, state.seats = match.bystander_joins(), (*state.seats, DiceSeat(command.name, command.bot))
            tidy(state)
        case commands.Decline():
            state.note(Did(BYSTANDER, "decline"))
            state.match = match.bystander_declines()
            tidy(state)
        case GoOn():
            tidy(state)


def _pick_up(state: DiceState, id: str) -> None:
    keep_only(state, [piece for piece in state.table.scene.pieces if piece.id != id])
    # Under a new id, or a replay without this action would find it on the table, and think it fallen.
    state.picked_id, state.held_id, state.arrives_s = id, state.new_id(), 0.0
    wanted = next_die(state.held_id, state.column, state.sizes)
    state.arm = Arm(state.player.steadiness, state.chance(), wanted.position_mm)
    state.watch_tower(wanted.id)
    held = wanted.moved(state.arm.position_mm)
    if state.setup.quick:
        keep_only(state, [*state.table.scene.pieces, held])
    else:
        state.table.act(Carry(by=state.player.name, piece=held))


def _aim(state: DiceState, command: commands.Aim, takes_s: float) -> None:
    assert state.arm
    if command.aim_mm:
        state.arm.aim_at(*command.aim_mm)
    state.arm.steadying = command.steady
    state.arrives_s = max(state.arrives_s, state.arm.held_s + takes_s)


def _let_go(state: DiceState) -> None:
    assert state.arm
    arm, state.arm, state.match = state.arm, None, state.match.stack()
    state.thrown = tuple(id for id in state.thrown if id != state.picked_id)
    state.tower += (state.held_id,)
    if not state.setup.quick:
        state.table.act(LetGo(by=state.player.name, target=state.held_id, velocity_mm_s=arm.release_mm_s))
        return
    # The die is set down where it would land, and statics says which dice fall.
    before, (*below, held), z = state.table.scene, state.column, arm.aim_mm[2]
    column = [*below, held.moved((*landing_from(arm, z), z))]
    keep_only(state, [*column, *(piece for piece in before.pieces if piece.id not in state.tower)])
    lost = state.tower[balanced([die.position_mm[:2] for die in column], state.sizes) :]
    judge(state, Collapse(before, (), dict.fromkeys(lost, Cause(state.player.name, None))) if lost else None)


def _make_mischief(state: DiceState, seat: int, command: commands.Mischief) -> None:
    by, table, tower = BYSTANDER_NAME if seat == BYSTANDER else state.seats[seat].name, state.table, state.tower
    way = (command.heading_deg, command.strength)
    if isinstance(command, commands.BlowAtTower):
        table.act(mischief.blow(by, table.position_of(command.die or tower[-1]), *way))
    elif isinstance(command, commands.PushTower):
        table.act(mischief.push(by, command.die or tower[3 * len(tower) // 4], *way))
    else:
        table.act(mischief.shake(by, *way))
    state.note(Did(seat, cast(Deed, name_of(type(command)))))
