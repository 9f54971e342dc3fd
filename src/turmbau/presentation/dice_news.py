"""Würfelturm's news: what has happened, to whom and why."""

from collections.abc import Iterable
from typing import NamedTuple

from turmbau.base.language import tr
from turmbau.play.dice import DiceEvent, DiceView, Did, Felled, Restacked, Stacked, Threw, Took, event_line, seat_name

_ORDER_OF_A_FALL = {Felled: 0, Restacked: 1, Took: 2}
_THROWS_UNTIL_OLD = 3


class FallStory(NamedTuple):
    causes: list[str]
    consequences: list[str]
    since: tuple[DiceEvent, ...]


def latest_news(view: DiceView) -> str:
    """Of a fall, what it has cost each culprit."""
    story = _last_fall(view)
    if story and (view.fall or not story.since):
        return " ".join([*story.consequences, *_lines(story.since, view)])
    return event_line(view.events[-1], view.seats)


def causes_of_fall(view: DiceView) -> str:
    """While the dice lie where they fell."""
    return "\n".join(story.causes) if view.fall and (story := _last_fall(view)) else ""


def recent_fall(view: DiceView) -> str:
    """What the latest news leaves out of it, for whoever was still reading when someone went on."""
    if view.fall or view.held or not (story := _last_fall(view)):
        return causes_of_fall(view)
    throws = [event.seat for event in story.since if isinstance(event, Threw)]
    if len(throws) >= _THROWS_UNTIL_OLD or view.seat in throws or Stacked in map(type, story.since):
        return ""
    return "\n".join(story.causes + (story.consequences if story.since else []))


def _lines(events: Iterable[DiceEvent], view: DiceView) -> list[str]:
    return [event_line(event, view.seats) for event in events]


def _last_fall(view: DiceView) -> FallStory | None:
    events = view.events
    for end in range(len(events), 0, -1):
        if isinstance(last := events[end - 1], Did) and last.do == "slip":
            goes_back = tr("The die goes back to {name}, whose turn ends.", name=seat_name(last.seat, view.seats))
            return FallStory(_lines([last], view), [goes_back], events[end:])
        if type(last) in _ORDER_OF_A_FALL:
            start = end - 1
            while start and _are_of_one_fall(events[start - 1], events[start]):
                start -= 1
            causes = [event for event in events[start:end] if isinstance(event, Felled)]
            kept = [event for event in events[:start][-1:] if isinstance(event, Did) and event.do == "keep"]
            consequences = events[start + len(causes) : end]
            return FallStory(_lines([*causes, *kept], view), _lines(consequences, view), events[end:])
    return None


def _are_of_one_fall(event: DiceEvent, following: DiceEvent) -> bool:
    return type(event) in _ORDER_OF_A_FALL and _ORDER_OF_A_FALL[type(event)] <= _ORDER_OF_A_FALL[type(following)]
