"""The moves of Würfelturm: whether a seat may give a command, which ones to offer it, and what each does."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from typing import cast

from turmbau.base.errors import IllegalMove, require_between
from turmbau.base.language import marked, tr
from turmbau.base.tolerances import FALLEN_SHARE, STANDS_MM
from turmbau.geometry.placing import is_clear
from turmbau.physics.blame import Cause
from turmbau.physics.ticks import TICK_S, tick_of
from turmbau.play import mischief
from turmbau.play.dice import commands
from turmbau.play.dice.column import (
    beside,
    is_readable,
    laid_out,
    most_crooked,
    next_die,
    sound_aim,
    standing,
    straightening,
)
from turmbau.play.dice.commands import COMMANDS, Stage
from turmbau.play.dice.events import Deed, Did, Felled, Restacked, Stacked, Threw, ThrownAgain, Took
from turmbau.play.dice.narration import BYSTANDER_NAME, felling_by
from turmbau.play.dice.pacing import MOST_LAG_TICKS, Pacing
from turmbau.play.dice.setup import DiceSeat
from turmbau.play.dice.stacking import balanced, landing_from
from turmbau.play.dice.state import DiceState, require_unreserved
from turmbau.play.dice.steadiness import AIMING_S, Arm
from turmbau.play.dice.views import Fall
from turmbau.play.messages import Command, GoOn, Wait, name_of
from turmbau.play.table import Collapse, require_within_reach
from turmbau.play.throwing import toss
from turmbau.rules.dice import BYSTANDER, Match, Phase, face_at
from turmbau.rules.seats import MOST_SEATS, require_names
from turmbau.scene.actions import Carry, LetGo
from turmbau.scene.pieces import Piece

_NEED_AN_ENGINE = (commands.Mischief, commands.Straighten, commands.Withdraw)
_FOLLOWING_S = 0.3  # by then the arm has followed a new aim
_LANDING_TICKS = tick_of(0.075)  # by then a die that was let go has come down


def check(state: DiceState, seat: int | None, command: Command) -> None:
    """It changes nothing."""
    stages = COMMANDS.get(type(command), ())
    if state.stage not in stages or (state.setup.quick and isinstance(command, _NEED_AN_ENGINE)):
        empty_handed = state.stage is Stage.STACK and stages == (Stage.AIM,)
        raise IllegalMove(tr("no die is in the hand") if empty_handed else tr(state.stage.why_not_now))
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
            _check_hand(state, command)
            if (id := command.die or state.fitting_die) not in state.thrown:
                raise IllegalMove(tr("only a die that was just thrown can be stacked"))
            if (face := state.table.scene.piece(id).face_up) != (needed := state.match.needed):
                raise IllegalMove(tr("the tower needs a {needed}, not a {face}", needed=needed, face=face))
        case commands.Aim() | commands.Release():
            _check_hand(state, command)
        case commands.Straighten() if len(state.tower) < 2 or (command.die and command.die not in state.tower[1:]):
            raise IllegalMove(tr("only a die that stands on another can be straightened"))


def _check_hand(state: DiceState, command: commands.Aim | commands.Release) -> None:
    if isinstance(command, commands.Aim):
        require_within_reach("aim_mm", command.aim_mm or ())
    if command.tick is not None:
        require_between("tick", command.tick, 0, state.arm.ticks + MOST_LAG_TICKS if state.arm else 0)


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
    aim_mm, (x, y, _) = sound_aim(column := state.column), beside(column, state.sizes)
    newcomer = tr("Newcomer")
    names = (f"{newcomer} {number}".removesuffix(" 1") for number in count(1))
    yield from (GoOn(), commands.Join(next(name for name in names if name not in state.names)), commands.Decline())
    yield from (commands.ThrowDice(dice, (x, y)) for dice in range(state.match.most_to_throw, 0, -1))
    yield commands.PickUp(aim_mm, steady=True, die=state.fitting_die)
    yield from (commands.Release(), commands.Aim(aim_mm, steady=True), commands.Withdraw())
    yield from (commands.Pass(), commands.Straighten())
    if state.setup.mischief:
        if seat != state.match.turn or (state.table.moving and not state.arm):
            yield Wait()
        yield from (kind() for kind in commands.MISCHIEF)


# What a command does


def apply(state: DiceState, seat: int | None, command: Command) -> None:
    """After `check`."""
    turn, player = state.match.turn, state.player
    match command:
        case commands.ThrowDice():
            state.thrown = tuple(state.new_id() for _ in range(command.count or state.match.most_to_throw))
            _throw(state, state.thrown, command)
        case commands.PickUp():
            _pick_up(state, command.die or state.fitting_die)
            _aim(state, command, AIMING_S)
        case commands.Aim():
            _aim(state, command, _FOLLOWING_S)
        case commands.Release():
            while state.arm and state.arm.ticks < (command.tick or 0):
                _step_hand(state)
            if state.arm:
                _let_go(state)
        case commands.Withdraw():
            state.arm = None
        case commands.Pass():
            state.match = state.match.pass_on()
            state.note(Did(turn, "pass"))
        case commands.Straighten():
            level = state.tower.index(command.die) if command.die else most_crooked(state.column)
            state.table.act(straightening(player.name, state.column, level, player.steadiness, state.chance()))
            state.note(Did(turn, "straighten"))
        case commands.Mischief() if seat is not None:
            _make_mischief(state, seat, command)
        case commands.Join():
            state.note(Did(len(state.seats), "join"))
            state.match = state.match.bystander_joins()
            state.seats += (DiceSeat(command.name, command.bot),)
            tidy(state)
        case commands.Decline():
            state.note(Did(BYSTANDER, "decline"))
            state.match = state.match.bystander_declines()
            tidy(state)
        case GoOn():
            tidy(state)


def _pick_up(state: DiceState, id: str) -> None:
    _keep_only(state, [piece for piece in state.table.scene.pieces if piece.id != id])
    # Under a new id, or a replay without this action would find it on the table, and think it fallen.
    state.picked_id, state.held_id, state.arrives_s = id, state.new_id(), 0.0
    wanted = next_die(state.held_id, state.column, state.sizes)
    state.arm = Arm(state.player.steadiness, state.chance(), wanted.position_mm)
    state.pacing = None
    state.watch_tower(wanted.id)
    held = wanted.moved(state.arm.position_mm)
    if state.setup.quick:
        _keep_only(state, [*state.table.scene.pieces, held])
    else:
        state.table.act(Carry(by=state.player.name, piece=held))


def _aim(state: DiceState, command: commands.Aim, takes_s: float) -> None:
    assert state.arm
    if command.tick is None:
        _steer(state.arm, command)
    else:
        state.pacing = state.pacing or Pacing()
        state.pacing.hear(command.tick, command)
    state.arrives_s = max(state.arrives_s, max(state.arm.held_s, (command.tick or 0) * TICK_S) + takes_s)


def _steer(arm: Arm, command: commands.Aim) -> None:
    if command.aim_mm:
        arm.aim_at(*command.aim_mm)
    arm.steadying = command.steady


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
    _keep_only(state, [*column, *(piece for piece in before.pieces if piece.id not in state.tower)])
    lost = state.tower[balanced([die.position_mm[:2] for die in column], state.sizes) :]
    _judge(state, Collapse(before, (), dict.fromkeys(lost, Cause(state.player.name, None))) if lost else None)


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


# What time does, and how the table and the match are kept in step


def tick(state: DiceState) -> None:
    table, arm = state.table, state.arm
    if state.setup.quick:  # nothing can happen while a die is on its way to the aim, so that takes one tick
        while arm and arm.held_s < state.arrives_s:
            _step_hand(state)
    elif arm:
        for _ in range(state.pacing.steps_from(arm.ticks) if state.pacing else 1):
            _step_hand(state)
    elif state.stage is Stage.SETTLE:
        table.step()
        if _misses_the_tower(state):
            state.match, state.tower = state.match.unstack(), state.tower[:-1]
            state.thrown += (state.new_id(),)
            _keep_die(state)
        collapses = [] if table.moving else table.take_collapses()
        if not table.moving and not table.explaining:
            _judge(state, collapses[0] if collapses else None)


def _step_hand(state: DiceState) -> None:
    if not (arm := state.arm):
        return
    for aim in state.pacing.due(arm.ticks) if state.pacing else ():
        _steer(arm, aim)
    arm.step()
    if not state.setup.quick:
        state.table.lead(state.held_id, arm.position_mm)
        state.table.step()
        # Nobody goes on aiming at a tower that is gone; and the table could never rest if they did.
        if _is_gone(state, state.tower):
            _keep_die(state)


def _keep_die(state: DiceState) -> None:
    """The die that was meant for the tower goes back among the thrown ones, and is nobody's to fell."""
    state.arm = None
    state.watch_tower()
    state.note(Did(state.match.turn, "keep"))


def _is_gone(state: DiceState, tower: Sequence[str]) -> bool:
    """Whether its top has left the place where it rested: it has sunk or slid away, or a lone die is no tower now."""
    if not tower:
        return False
    table, edge_mm = state.table, state.sizes.die_edge_mm
    *place, height_mm = table.position_of(tower[-1])
    slid_mm = math.dist(place, table.last_rest.piece(tower[-1]).position_mm[:2])
    if height_mm < edge_mm * (len(tower) - 0.5 - FALLEN_SHARE) or slid_mm > edge_mm / 2:
        return True
    return len(tower) == 1 and slid_mm > STANDS_MM and not standing([table.scene.piece(tower[0])], table.scene)


def _misses_the_tower(state: DiceState) -> bool:
    """Whether someone has knocked the tower away from under a die that has been let go, and has yet to land."""
    if state.match.phase is not Phase.PLACING or not state.table.moving or not (move := state.table.last_move):
        return False
    is_landing = any(
        isinstance(action, LetGo) and move.ticks - tick_of(action.at_s) <= _LANDING_TICKS for action in move.actions
    )
    is_disturbed = not all(isinstance(action, Carry | LetGo) for action in move.actions)
    return is_landing and is_disturbed and _is_gone(state, state.tower[:-1])


def _judge(state: DiceState, collapse: Collapse | None) -> None:
    """The table has come to rest."""
    before, causes = state.match, collapse.causes if collapse else {}
    seat_of = {name: seat for seat, name in enumerate(state.names)} | {BYSTANDER_NAME: BYSTANDER}
    seat_of.update(state.former_names)
    state.former_names = ()
    if before.phase in (Phase.BYSTANDER, Phase.OVER):  # only restacked dice have moved, and nobody is to blame
        state.tower = state.tower[: standing(state.column, state.table.scene)]
        tidy(state)
        return
    culprits = {id: seat_of[cause.by] if (cause := causes[id]) else None for id in state.tower if id in causes}
    state.match = before.settle(list(culprits.values()))
    if collapse:
        _record_fall(state, collapse, before, culprits)
    else:
        if before.phase is Phase.PLACING:
            state.note(Stacked(before.turn, face_at(before.height - 1)))
        tidy(state, after_fall=False)
    if state.match.winner is not None:
        state.note(Did(state.match.winner, "win"))


def _record_fall(state: DiceState, collapse: Collapse, before: Match, culprits: dict[str, int | None]) -> None:
    slip = before.is_slip(list(culprits.values()))
    takers = {id: seat for id, seat in culprits.items() if seat is not None}
    if takers and not state.match.height:  # in the English edition, the standing dice go too
        takers = dict.fromkeys(state.tower, next(iter(takers.values()))) | takers
    state.fall = Fall(collapse, slip, takers, tuple(state.table.film))
    state.tower = tuple(id for id in state.tower if id not in culprits and id not in takers)
    if state.match.turns != before.turns:
        state.throwing = False
    if slip:
        state.note(Did(before.turn, "slip"))
        return
    fellings = Counter((seat, felling_by(collapse.causes[id])) for id, seat in culprits.items() if seat is not None)
    for (seat, how), felled in fellings.items():
        state.note(Felled(seat, how, felled))
    if unblamed := culprits.keys() - takers.keys():
        state.note(Restacked(len(unblamed)))
    for seat, taken in Counter(takers.values()).items():
        state.note(Took(seat, taken, besides=taken - list(culprits.values()).count(seat)))


def tidy(state: DiceState, after_fall: bool = True) -> None:
    """Make the table agree with the match, and then read a throw that is waiting to be read."""
    match, column = state.match, state.column
    while len(column) < match.height:
        column.append(next_die(state.new_id(), column, state.sizes))
    state.tower, state.fall = tuple(piece.id for piece in column), None
    state.watch_tower()
    if after_fall and not state.throwing and not match.faces:
        state.thrown = ()
    lying = state.lying
    disturbed = after_fall or Counter(piece.face_up for piece in lying) != Counter(match.faces)
    if not state.throwing and match.faces and disturbed:
        lying = laid_out(state.thrown, match.faces, beside(column, state.sizes), state.sizes)
    _keep_only(state, [*column, *(piece for piece in lying if is_clear(piece, column))])
    if state.throwing and match.phase is Phase.THROW:
        flat = {piece.id: piece.face_up for piece in state.lying if is_readable(piece)}
        if again := [id for id in state.thrown if id not in flat]:
            state.note(ThrownAgain(len(again)))
            _throw(state, again, commands.ThrowDice())
        else:
            _count_throw(state, flat.values())


def _keep_only(state: DiceState, pieces: list[Piece]) -> None:
    scene = state.table.scene
    if state.setup.quick:
        state.table.restore(scene.with_pieces(pieces))
    elif set(pieces) != set(scene.pieces):
        state.table.reset(scene.with_pieces(pieces))


def _throw(state: DiceState, ids: Sequence[str], how: commands.ThrowDice) -> None:
    """These of the thrown dice. In the quick model, their faces are drawn."""
    at_mm = (*how.at_mm, 0) if how.at_mm else beside(state.column, state.sizes)
    if state.setup.quick:
        faces = state.chance().choices(range(1, 7), k=len(ids))
        _keep_only(state, [*state.column, *laid_out(ids, faces, at_mm, state.sizes)])
        _count_throw(state, faces)
        return
    kept = {*state.tower, *state.thrown} - set(ids)
    _keep_only(state, [piece for piece in state.table.scene.pieces if piece.id in kept])
    state.throwing, by, others = True, state.player.name, state.table.scene.pieces
    for action in toss(state.chance(), by, ids, at_mm, how.heading_deg, others, how.strength, state.sizes):
        state.table.act(action)


def _count_throw(state: DiceState, shown: Iterable[int]) -> None:
    faces = tuple(sorted(shown))
    state.note(Threw(state.match.turn, faces, state.match.needed))
    state.match, state.throwing = state.match.throw(faces), False
