"""A message names the moment that its sender saw, and is dropped if what it was meant for has gone by.

A moment has several marks, from the coarsest to the finest. Each kind of message must match only as many as its
meaning depends on, so that those who build at once, or make mischief, do not get in each other's way.
"""

from enum import IntEnum
from typing import Any
from zlib import crc32

from turmbau.games.game import read_command
from turmbau.hand.gestures import Gesture, Stroke
from turmbau.host import messages
from turmbau.host.guest import Guest
from turmbau.host.party import Party
from turmbau.play import bricks, dice, together
from turmbau.play.messages import Command, name_of

Moment = tuple[int, ...]
_TIMELESS = (messages.Speak, messages.Show, messages.Rest, messages.Wake, messages.Sit)
_ABOUT_THE_TOWER = (bricks.commands.Finish, bricks.commands.Thumb)  # Undo, Redo and Clear name their table themselves
_MISCHIEF = {name_of(kind) for kind in dice.commands.MISCHIEF}
_REBUILDING = {"place", "swap", "undo", "redo", "clear"}


class Mark(IntEnum):
    GAME = 0
    ROUND = 1
    STEP = 2
    TOWER = 3


def moment_of(party: Party, view: Any) -> Moment:
    """Made of the guest's own view, so it tells no secret. The lobby has no view."""
    game = party.games_begun, view is not None and view.over
    return tuple(crc32(repr(facts).encode()) for facts in (game, *_facts_of(view)))


def gone_by(party: Party, guest: Guest, message: messages.Message | Gesture, seen: Moment) -> Mark | None:
    """The coarsest mark that the message depends on and that has changed since."""
    if isinstance(message, _TIMELESS):
        return None
    hosted = party.hosted
    now = moment_of(party, hosted and hosted.view_for(guest, hosted.seat_of(guest)))
    changed = next((mark for mark in Mark if seen[mark : mark + 1] != now[mark : mark + 1]), None)
    # The game comes first, since another game may not know the command.
    return changed if changed in (None, Mark.GAME) or changed <= _finest_mark(party, message) else None


def _finest_mark(party: Party, message: messages.Message | Gesture) -> Mark:
    match message:
        case messages.Move() if party.game:
            return _finest_mark_of(read_command(party.game, message.command))
        case Stroke() if message.deed in _MISCHIEF:
            return Mark.ROUND
        case Gesture() | messages.Choose():
            return Mark.STEP
    return Mark.GAME


def _finest_mark_of(command: Command) -> Mark:
    if isinstance(command, dice.commands.Mischief):
        return Mark.ROUND
    return Mark.TOWER if isinstance(command, _ABOUT_THE_TOWER) else Mark.STEP


def _facts_of(view: Any) -> tuple[object, object, object]:
    """Those of the round, of the step and of the tower."""
    match view:
        case dice.DiceView():
            return (view.collapses, view.fall is None), (view.stage.value, view.turn, view.turns, view.needed), ()
        case bricks.BrickView():
            return len(view.attempts), (view.stage.value, view.unjudged), _brick_tower(view)
        case together.SharedView():
            return (), view.moment, ()
    return (), (), ()


def _brick_tower(view: bricks.BrickView) -> object:
    """It is still the same tower when its last brick has come to rest."""
    latest_first = zip(range(len(view.events), 0, -1), reversed(view.events), strict=True)
    rebuilt = (number for number, event in latest_first if isinstance(event, bricks.Did) and event.do in _REBUILDING)
    bricks_in_it = sorted(piece.id for piece in view.table.scene.pieces) if view.table else view.facts
    return next(rebuilt, 0), bricks_in_it
