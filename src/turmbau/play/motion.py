"""A table in motion, as a scene and the actions since. That gives the same fall again, and the same blame."""

from collections.abc import Sequence

from turmbau.base.errors import located
from turmbau.base.records import require_fitting
from turmbau.physics.ticks import tick_of
from turmbau.play.table import LiveTable, require_within_reach
from turmbau.scene.actions import AnyAction, Carry, LetGo, Shift
from turmbau.scene.model import Scene


def set_going(table: LiveTable, start: Scene, actions: Sequence[AnyAction]) -> None:
    """Up to the last action. What follows from it takes its usual time."""
    table.restore(start) if actions else table.reset(start)
    ticks = 0
    for number, action in enumerate(actions):
        while table.moving and ticks < tick_of(action.at_s):
            table.step()
            ticks += 1
        with located(f"actions[{number}]"):
            _require_within_a_hands_power(action, {piece.id for piece in table.scene.pieces})
            table.act(action)


def _require_within_a_hands_power(action: AnyAction, on_table: set[str]) -> None:
    """A hand's actions are in no scene file, so nothing else checks them."""
    if isinstance(action, Carry | Shift):
        for point_mm in action.path_mm:
            require_within_reach("path_mm", point_mm)
    match action:
        case Carry():
            require_fitting(piece=action.piece.id not in on_table)
        case Shift():
            require_fitting(target=action.target in on_table, path_mm=bool(action.path_mm))
        case LetGo():
            require_fitting(target=action.target in on_table)
            require_within_reach("velocity_mm_s", action.velocity_mm_s)
