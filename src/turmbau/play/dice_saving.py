"""Würfelturm, as it is stored."""

from concurrent.futures import Executor

import msgspec

from turmbau.errors import InputError
from turmbau.language import tr
from turmbau.play.dice_game import DiceGame, DiceSetup, Seat
from turmbau.rules.dice import DICE, DiceState, Phase
from turmbau.scene.model import Scene

_PHASES = {"throw": Phase.THROW, "stack": Phase.STACK, "bystander": Phase.BYSTANDER, "over": Phase.OVER}


class SavedDice(msgspec.Struct, frozen=True, forbid_unknown_fields=True, tag_field="kind", tag="dice"):
    seats: tuple[Seat, ...]
    edition: str
    mischief: bool
    seed: int
    draws: int
    dice_made: int
    hands: tuple[int, ...]
    turn: int
    phase: str
    faces: tuple[int, ...]
    stacked_from_throw: bool
    unclaimed: int
    winner: int | None
    turns: int
    collapses: int
    tower: tuple[str, ...]
    thrown: tuple[str, ...]
    throwing: bool
    news: tuple[str, ...]


def dice_moment(game: DiceGame) -> object:
    """Something that changes with every move; None while one is under way."""
    return None if game.busy or game.fall else (game.state, game.table.last_rest, game.draws)


def store_dice(game: DiceGame) -> SavedDice:
    state = game.state
    return SavedDice(
        seats=tuple(game.seats),
        edition=state.edition,
        mischief=game.allows_mischief,
        seed=game.seed,
        draws=game.draws,
        dice_made=game.dice_made,
        hands=state.hands,
        turn=state.turn,
        phase=next(name for name, phase in _PHASES.items() if phase is state.phase),
        faces=state.thrown,
        stacked_from_throw=state.stacked_from_throw,
        unclaimed=state.unclaimed,
        winner=state.winner,
        turns=state.turns,
        collapses=state.collapses,
        tower=tuple(piece.id for piece in game.column),
        thrown=tuple(game.thrown),
        throwing=game.throwing,
        news=tuple(game.news),
    )


def restore_dice(saved: SavedDice, scene: Scene, worker: Executor) -> DiceGame:
    game, seats = (
        DiceGame(DiceSetup(saved.seats, saved.edition, saved.mischief, saved.seed), worker),
        range(len(saved.seats)),
    )
    if (
        sum(saved.hands) + len(saved.tower) + saved.unclaimed != DICE
        or len(saved.hands) != len(seats)
        or min(saved.hands) < 0
    ):
        raise InputError(tr("hands: the dice do not add up to {dice}", dice=DICE))
    if saved.phase not in _PHASES or saved.turn not in seats or saved.winner not in (None, *seats):
        raise InputError(tr("phase, turn or winner is not one of this game"))
    game.state = DiceState(
        edition=saved.edition,
        names=game.state.names,
        hands=saved.hands,
        height=len(saved.tower),
        turn=saved.turn,
        phase=_PHASES[saved.phase],
        thrown=saved.faces,
        stacked_from_throw=saved.stacked_from_throw,
        unclaimed=saved.unclaimed,
        winner=saved.winner,
        turns=saved.turns,
        collapses=saved.collapses,
    )
    game.draws, game.dice_made, game.news = saved.draws, saved.dice_made, list(saved.news)
    game.thrown, game.throwing = list(saved.thrown), saved.throwing
    game.set_table(scene, [scene.piece(id).id for id in saved.tower])
    return game
