"""What storing either game takes: copying by name, a bounded list of events, and a table in motion."""

from collections.abc import Iterable
from typing import Any, TypeVar

from turmbau.base.errors import located
from turmbau.base.records import require_fitting
from turmbau.physics.ticks import tick_of
from turmbau.play.table import LiveTable, require_within_reach
from turmbau.scene.actions import AnyAction, Carry, LetGo, Shift
from turmbau.scene.model import Scene

Actions = tuple[AnyAction, ...] | None
"""Since the table last rested; None while it rests."""
_Event = TypeVar("_Event")


def by_name(names: Iterable[str], *records: object) -> dict[str, Any]:
    """For each name, the value in the first record that has such a field. A state's stored fields are immutable."""
    return {name: getattr(record, name) for name in names for record in reversed(records) if hasattr(record, name)}


def without_early(events: tuple[_Event, ...], kept: int, *lasting: type) -> tuple[_Event, ...]:
    """The last `kept`, after the earlier ones of the lasting kinds. Many go at once, or none."""
    remaining = (*(event for event in events[:-kept] if isinstance(event, lasting)), *events[-kept:])
    return remaining if len(events) - len(remaining) > kept // 10 else events


def set_going(table: LiveTable, start: Scene, actions: Actions) -> None:
    """Up to the last action, which gives the same fall again, and the same blame."""
    table.reset(start) if actions == () else table.restore(start)
    ticks = 0
    for number, action in enumerate(actions or ()):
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
