"""Würfelturm, as it is stored."""

import re
from concurrent.futures import Executor

import msgspec

from turmbau.base.errors import InputError
from turmbau.base.language import tr
from turmbau.base.records import require_fitting
from turmbau.base.sizes import Sizes
from turmbau.base.spelling import word
from turmbau.play.dice.events import DiceEvent, Noted
from turmbau.play.dice.moves import tidy
from turmbau.play.dice.narration import BYSTANDER_NAME
from turmbau.play.dice.setup import DiceSeat, DiceSetup
from turmbau.play.dice.state import DiceState
from turmbau.play.storing import Actions, by_name, set_going
from turmbau.rules.dice import BYSTANDER, DICE, Match, Phase, face_at
from turmbau.scene.actions import Carry, Place, Remove, Throw
from turmbau.scene.model import Scene


class SavedDice(msgspec.Struct, frozen=True, tag_field="kind", tag="dice", omit_defaults=True):
    """Each field is that of the same name in the state, its match or its setup."""

    seats: tuple[DiceSeat, ...]
    edition: str
    mischief: bool
    seed: int
    draws: int
    dice_made: int
    hands: tuple[int, ...]
    turn: int
    phase: Phase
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

    @staticmethod
    def of(state: DiceState) -> "SavedDice":
        fields = by_name(SavedDice.__struct_fields__, state, state.match, state.setup)
        return SavedDice(hands=state.match.owned, fallen=state.fall is not None, **fields)

    def restored(
        self, scene: Scene, actions: Actions, worker: Executor, watched: bool, engine: str, sizes: Sizes
    ) -> DiceState:
        setup = DiceSetup(self.seats, word(self.edition), self.mischief, self.seed, engine=engine, sizes=sizes)
        state = DiceState(setup, worker, watched)
        _require_consistent(self, scene, actions)
        vars(state).update(by_name(vars(state), self), events=(*map(Noted, self.news), *self.events))
        state.match = Match(owned=self.hands, **by_name(Match.__struct_fields__, setup, self))
        state.watch_tower()
        set_going(state.table, scene, actions)
        if self.fallen:
            tidy(state)
        return state


def _require_consistent(saved: SavedDice, scene: Scene, actions: Actions) -> None:
    seats, to_restack = range(len(saved.seats)), saved.height - len(saved.tower)
    if (to_restack and not saved.fallen) or min(*saved.hands, saved.unclaimed, to_restack) < 0:
        raise InputError(tr("hands: the dice do not add up to {dice}", dice=DICE))
    has_bystander = word(saved.edition) == "fr" and saved.mischief
    names = {*dict(saved.former_names), *(seat.name for seat in saved.seats)}
    if has_bystander:
        names.add(BYSTANDER_NAME)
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
        unclaimed=bool(saved.unclaimed) == (saved.phase == "bystander") and (not saved.unclaimed or has_bystander),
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
