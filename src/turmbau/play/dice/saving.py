"""Würfelturm, as it is stored."""

import re
from collections.abc import Sequence
from concurrent.futures import Executor
from typing import Literal

import msgspec

from turmbau.base.errors import InputError
from turmbau.base.language import tr
from turmbau.base.records import require_fitting
from turmbau.base.sizes import Sizes
from turmbau.base.spelling import word
from turmbau.play.dice.events import DiceEvent, Noted
from turmbau.play.dice.game import Bot, DiceGame
from turmbau.play.dice.narration import BYSTANDER_NAME
from turmbau.play.dice.setup import DiceSeat, DiceSetup
from turmbau.play.dice.stages import Stage
from turmbau.rules.dice import BYSTANDER, DICE, DiceState, Phase, face_at
from turmbau.scene.actions import AnyAction, Carry, Place, Remove, Throw
from turmbau.scene.model import Scene

_PhaseName = Literal["throw", "stack", "placing", "bystander", "over"]
_PHASES: dict[_PhaseName, Phase] = {
    "throw": Phase.THROW,
    "stack": Phase.STACK,
    "placing": Phase.PLACING,
    "bystander": Phase.BYSTANDER,
    "over": Phase.OVER,
}


class SavedDice(msgspec.Struct, frozen=True, tag_field="kind", tag="dice", omit_defaults=True):
    seats: tuple[DiceSeat, ...]
    edition: str
    mischief: bool
    seed: int
    draws: int
    dice_made: int
    hands: tuple[int, ...]
    turn: int
    phase: _PhaseName
    faces: tuple[int, ...]
    stacked_from_throw: bool
    unclaimed: int
    winner: int | None
    turns: int
    collapses: int
    tower: tuple[str, ...]
    thrown: tuple[str, ...]
    throwing: bool
    events: tuple[DiceEvent, ...] = ()
    news: tuple[str, ...] = ()
    """What versions 1 and 2 had in place of events."""
    fallen: bool = False
    """Whether fallen dice still lie on the table. Those that nobody felled are in no hand, and not yet restacked."""
    former_names: tuple[tuple[str, int], ...] = ()

    @property
    def height(self) -> int:
        return DICE - sum(self.hands) - self.unclaimed


def dice_moment(game: DiceGame) -> object:
    """Something that changes with every move. None while a die can still be taken back, or blame is worked out."""
    if game.stage is Stage.AIM or (game.stage is Stage.SETTLE and not game.table.moving):
        return None
    return (game.state, tuple(game.seats), game.table.last_rest, game.draws, game.stage, len(game.events))


def store_dice(game: DiceGame) -> SavedDice:
    state = game.state
    return SavedDice(
        seats=tuple(game.seats),
        edition=state.edition,
        mischief=game.allows_mischief,
        seed=game.seed,
        draws=game.draws,
        dice_made=game.dice_made,
        hands=state.owned,
        turn=state.turn,
        phase=next(name for name, phase in _PHASES.items() if phase is state.phase),
        faces=state.thrown,
        stacked_from_throw=state.stacked_from_throw,
        unclaimed=state.unclaimed,
        winner=state.winner,
        turns=state.turns,
        collapses=state.collapses,
        tower=tuple(game.tower),
        thrown=tuple(game.thrown),
        throwing=game.throwing,
        events=tuple(game.events),
        fallen=game.fall is not None,
        former_names=tuple(game.former_names.items()),
    )


def _require_consistent(saved: SavedDice, scene: Scene, actions: Sequence[AnyAction] | None) -> None:
    seats, to_restack = range(len(saved.seats)), saved.height - len(saved.tower)
    if (to_restack and not saved.fallen) or min(*saved.hands, saved.unclaimed, to_restack) < 0:
        raise InputError(tr("hands: the dice do not add up to {dice}", dice=DICE))
    names = {BYSTANDER_NAME, *dict(saved.former_names), *(seat.name for seat in saved.seats)}
    scene = scene.with_pieces(
        (*scene.pieces, *(each.piece for each in actions or () if isinstance(each, Throw | Carry)))
    )
    on_table, stacking = {piece.id for piece in scene.tower if piece.kind == "die"}, saved.phase == "stack"
    may_have_none = saved.phase == "placing"
    require_fitting(
        hands=len(saved.hands) == len(seats),
        phase=saved.phase != "placing" or bool(actions),
        fallen=not saved.fallen or actions is None,
        actions=all(each.by in names and not isinstance(each, Place | Remove) for each in actions or ()),
        former_names=all(seat in seats for _, seat in saved.former_names),
        turn=saved.turn in seats,
        winner=saved.winner in seats
        if saved.phase == "over"
        else saved.winner is None and (0 not in saved.hands or may_have_none),
        unclaimed=bool(saved.unclaimed) == (saved.phase == "bystander")
        and (not saved.unclaimed or (word(saved.edition) == "fr" and saved.mischief)),
        tower=len(on_table.intersection(saved.tower)) == len(saved.tower),
        faces=set(saved.faces) <= set(range(1, 7)) and (not stacking or face_at(saved.height) in saved.faces),
        thrown=not set(saved.thrown) & set(saved.tower)
        and (not saved.faces or len(set(saved.thrown)) == len(saved.faces)),
        dice_made=all(
            re.fullmatch(r"d\d{1,9}", piece.id) and int(piece.id[1:]) <= saved.dice_made for piece in scene.pieces
        ),
        events=bool(saved.events or saved.news)
        and all(getattr(event, "seat", 0) in (BYSTANDER, *seats) for event in saved.events),
        scene=len(on_table) == len(scene.pieces),
    )


def restore_dice(
    saved: SavedDice,
    scene: Scene,
    actions: Sequence[AnyAction] | None,
    worker: Executor,
    engine: str,
    watched: bool,
    sizes: Sizes,
    bot: Bot,
) -> DiceGame:
    game = DiceGame(
        DiceSetup(saved.seats, word(saved.edition), saved.mischief, saved.seed, engine=engine, sizes=sizes),
        worker,
        watched,
        bot,
    )
    _require_consistent(saved, scene, actions)
    state = DiceState(
        edition=game.state.edition,
        names=game.state.names,
        owned=saved.hands,
        height=saved.height,
        turn=saved.turn,
        phase=_PHASES[saved.phase],
        thrown=saved.faces,
        stacked_from_throw=saved.stacked_from_throw,
        unclaimed=saved.unclaimed,
        winner=saved.winner,
        turns=saved.turns,
        collapses=saved.collapses,
    )
    game.draws, game.dice_made, game.events = saved.draws, saved.dice_made, [*map(Noted, saved.news), *saved.events]
    game.thrown, game.throwing, game.former_names = list(saved.thrown), saved.throwing, dict(saved.former_names)
    game.resume(state, scene, saved.tower, actions)
    if saved.fallen:
        game.clear_saved_fall()
    return game
