"""Which commands a seat of Würfelturm may give, beyond what the stage settles. Nothing here changes the game."""

from collections.abc import Iterator
from itertools import count
from typing import TYPE_CHECKING

from turmbau.base.errors import IllegalMove, InputError, require_between
from turmbau.base.language import tr
from turmbau.play.dice import commands
from turmbau.play.dice.column import beside, sound_aim
from turmbau.play.dice.narration import BYSTANDER_NAME
from turmbau.play.messages import Command, GoOn, Wait
from turmbau.play.table import require_within_reach
from turmbau.rules.dice import BYSTANDER, Phase

if TYPE_CHECKING:
    from turmbau.play.dice.game import DiceGame


def require_unreserved(name: str) -> None:
    if name in (BYSTANDER_NAME, tr(BYSTANDER_NAME)):
        raise InputError(tr("no player can be called {name!r}", name=name))


def check(game: "DiceGame", seat: int | None, command: Command) -> None:
    state = game.state
    if isinstance(command, GoOn) and (seat is not None or all(each.bot for each in game.seats)):
        return
    if seat is None:
        raise IllegalMove(tr("someone who only watches cannot move"))
    match command:
        case commands.Mischief():
            _check_mischief(game, command)
        case commands.Join() | commands.Decline() if seat != BYSTANDER:
            raise IllegalMove(tr("the bystander must first join or decline"))
        case commands.Join():
            require_unreserved(command.name)
            state.bystander_joins(command.name)
        case commands.Decline() | Wait():
            pass
        case _:
            state.require_turn(seat, Phase.THROW, Phase.STACK)
            _check_own_move(game, seat, command)


def _check_mischief(game: "DiceGame", command: commands.Mischief) -> None:
    if not game.allows_mischief:
        raise IllegalMove(tr("mischief is switched off"))
    if game.table.explaining or game.state.phase in (Phase.BYSTANDER, Phase.OVER):
        raise IllegalMove(tr("the fallen dice must be handed over first"))
    if not game.tower and not isinstance(command, commands.ShakeTable):
        raise IllegalMove(tr("there is no tower yet"))
    if isinstance(command, commands.AimedMischief) and command.die and command.die not in game.tower:
        raise IllegalMove(tr("only a die of the tower can be pushed or blown at"))
    _check_stroke(command)


def _check_stroke(command: commands.Mischief | commands.ThrowDice) -> None:
    require_between("strength", command.strength, 0, 1)
    require_between("heading_deg", command.heading_deg, -360, 360)


def _check_own_move(game: "DiceGame", seat: int, command: Command) -> None:
    if isinstance(command, commands.Aim):
        require_within_reach("aim_mm", command.aim_mm or ())
    match command:
        case commands.ThrowDice():
            game.state.require_throw(seat, game.state.most_to_throw if command.count is None else command.count)
            require_within_reach("at_mm", command.at_mm or ())
            _check_stroke(command)
        case commands.PickUp():
            if (id := command.die or game.fitting_die) not in game.thrown:
                raise IllegalMove(tr("only a die that was just thrown can be stacked"))
            game.state.require_stack(seat, game.table.scene.piece(id).face_up)
        case commands.Straighten() if len(game.tower) < 2 or (command.die and command.die not in game.tower[1:]):
            raise IllegalMove(tr("only a die that stands on another can be straightened"))


def candidates(game: "DiceGame", seat: int | None) -> Iterator[Command]:
    state, column = game.state, game.column
    aim_mm, (x, y, _) = sound_aim(column), beside(column)
    names = (f"{tr('Newcomer')} {number}".removesuffix(" 1") for number in count(1))
    yield from (GoOn(), commands.Join(next(name for name in names if name not in state.names)), commands.Decline())
    yield from (commands.ThrowDice(dice, (x, y)) for dice in range(state.most_to_throw, 0, -1))
    yield commands.PickUp(aim_mm, steady=True, die=game.fitting_die)
    yield from (commands.Release(), commands.Aim(aim_mm, steady=True), commands.Withdraw())
    yield from (commands.Pass(), commands.Straighten())
    if game.allows_mischief:
        if seat != state.turn or (game.table.moving and not game.arm):
            yield Wait()
        yield from (kind() for kind in commands.MISCHIEF)
