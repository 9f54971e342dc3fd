"""Footage with its words and colours, as the player in assets/page/viewer/ takes it."""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from itertools import cycle, groupby, product
from operator import itemgetter
from typing import NamedTuple

import msgspec

from turmbau.base.language import tr
from turmbau.base.message import Text, joined, named, phrases, say
from turmbau.physics.ticks import TICK_S
from turmbau.play.hindsight.footage import Deed, Footage
from turmbau.play.hindsight.tracks import ROTATION_STEP, STEP_MM
from turmbau.play.narration import move_line
from turmbau.presentation.aftermath import GIVES_WAY
from turmbau.presentation.glows import BYSTANDER_PAINT
from turmbau.render.for_browsers import look_of, meshes_of, rounded, sheets_of, tilt_of
from turmbau.render.looks import SEAT_PAINTS, Rgb
from turmbau.render.orbit import Orbit
from turmbau.render.sound import Sound, sounds_of
from turmbau.scene.actions import AnyAction, Blow, Carry, Drag, LetGo, Place, Push, Remove, Shift, Throw
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import heading

_MOST_TOLD_APART = 6  # guilty deeds; with more, each culprit is named once, with their worst
_MOST_HARMLESS = 100
_ACROSS_DEG = 90  # a slope is best seen from its side


def _by_id(text: Text) -> str:
    """But many pieces are only counted."""
    return "".join(phrase.words for phrase in phrases(text, lambda piece: piece.spoken_id))


class Telling(NamedTuple):
    """How a mode speaks of its pieces and players."""

    words: Callable[[Text], str] = _by_id
    deed: Callable[[Sequence[AnyAction], Mapping[str, Piece]], Text] = move_line
    seats: Sequence[str] = ()
    """Their names, in the order of their colours."""


def film_of(footage: Footage, title: str, telling: Telling) -> bytes:
    """As JSON, in the present language. assets/page/types/viewer.d.ts has its shape."""
    cast, tracks, start = footage.cast, footage.tracks, footage.start
    looks: dict[bytes, int] = {}
    numbers = [looks.setdefault(msgspec.json.encode(look_of(piece)), len(looks)) for piece in cast]
    table, *paper = tracks[len(cast) :]
    home = Orbit()
    film = {
        "title": title,
        "steps": (TICK_S, STEP_MM, ROTATION_STEP),
        "ticks": footage.last_tick,
        "cuts": footage.cuts,
        "meshes": meshes_of(cast),
        "looks": list(map(msgspec.Raw, looks)),
        "pieces": list(zip(numbers, tracks, strict=False)),
        "table": table,
        "paper": paper[0] if paper else None,
        "sheets": sheets_of(start if paper else msgspec.structs.replace(start, paper=None)),
        "knocks": _sounds(footage),
        "marks": _Marks(footage, telling).all(),
        "focus": {
            "points": [rounded(corner) for corner in product(*footage.sight_mm.T)],
            "margin": 6,
            "heading": start.table.downhill_deg + _ACROSS_DEG if start.table.tilt_deg else home.heading_deg,
            "pitch": home.pitch_deg,
            "tilt": tilt_of(start),
        },
    }
    return msgspec.json.encode(film)


def _sounds(footage: Footage) -> list[tuple[int, list[Sound]]]:
    by_tick = groupby(footage.knocks, key=itemgetter(0))
    return [(tick, sounds_of(knock for _, knock in knocks)) for tick, knocks in by_tick]


class _Mark(msgspec.Struct, omit_defaults=True):
    tick: int
    text: str
    paint: Rgb
    tag: str = ""
    """Shown at the first piece that it is on, or at its place."""
    on: Sequence[int] = ()
    """Places in the cast."""
    felled: Sequence[int] | None = None
    """None unless it is part of the verdict."""
    arrow: list[float] | None = None
    at: list[float] | None = None


class _Marks:
    def __init__(self, footage: Footage, telling: Telling) -> None:
        self._footage, self._telling = footage, telling
        self._places: defaultdict[str, list[int]] = defaultdict(list)
        for place, piece in enumerate(footage.cast):
            self._places[piece.id].append(place)
        self._paints = dict(zip(telling.seats, SEAT_PAINTS, strict=False))
        spare = cycle([BYSTANDER_PAINT] if telling.seats else SEAT_PAINTS)
        for deed in footage.deeds:
            if (by := deed.actions[0].by) not in self._paints:
                self._paints[by] = next(spare)

    def all(self) -> list[_Mark]:
        footage, words = self._footage, self._telling.words
        guilty = [deed for deed in footage.deeds if deed.felled]
        harmless = [deed for deed in footage.deeds if not deed.felled and not isinstance(deed.actions[-1], Carry)]
        marks = [*map(self._guilty, _worst_of_each(guilty) if len(guilty) > _MOST_TOLD_APART else guilty)]
        if ids := footage.fell_anyway:
            who = footage.set_up
            cause = joined([who[0], tr(who[1])], " ") if who else tr("Nobody is to blame")
            paint = self._paints.get(who[0], BYSTANDER_PAINT) if who else BYSTANDER_PAINT
            marks.append(_Mark(0, self._fall_line(cause, ids), paint, felled=self._on(ids, 0)))
        if footage.last_tick and not marks:
            marks.append(_Mark(footage.last_tick, tr("Nothing fell."), BYSTANDER_PAINT, felled=[]))
        if footage.first_to_move:
            tick, id = footage.first_to_move
            if (on := self._on([id], tick)) not in [mark.on[:1] for mark in marks]:
                text = words(say("First to move: {piece}", piece=named(footage.pieces[id])))
                marks.append(_Mark(tick, text, GIVES_WAY, tr("First to move"), on))
        for deed in harmless[-_MOST_HARMLESS:]:
            marks.append(_Mark(deed.tick, words(self._told(deed)), self._paints[deed.actions[0].by]))
        return sorted(marks, key=lambda mark: mark.tick)

    def _told(self, deed: Deed) -> Text:
        return self._telling.deed(deed.actions, self._footage.pieces)

    def _fall_line(self, cause: Text, ids: Sequence[str]) -> str:
        fallen = named(*(self._footage.pieces[id] for id in ids))
        return self._telling.words(say("{cause}: {ids} fell", cause=cause, ids=fallen))

    def _guilty(self, deed: Deed) -> _Mark:
        last, told = deed.actions[-1], self._told(deed)
        touched = dict.fromkeys(filter(None, map(_touched, reversed(deed.actions))))
        # What is set down is on the table only after that tick.
        on = self._on(list(touched), deed.tick + isinstance(last, Place | Throw))
        text, tag = self._fall_line(told, deed.felled), self._telling.words(told)
        felled = self._on(deed.felled, deed.tick + 1)
        at = rounded(last.at_mm) if isinstance(last, Blow) else None
        return _Mark(deed.tick, text, self._paints[last.by], tag, on, felled, _arrow(last), at)

    def _on(self, ids: Sequence[str], tick: int) -> tuple[int, ...]:
        """Of a piece's stays on the table, the nearest to that tick."""

        def ticks_away(place: int) -> int:
            stay = self._footage.stays[place]
            return max(stay.start - tick, tick - stay[-1], 0)

        return tuple(min(self._places[id], key=ticks_away) for id in ids if id in self._places)


def _worst_of_each(guilty: Sequence[Deed]) -> list[Deed]:
    """For each player, with all that they felled."""
    by_player: defaultdict[str, list[Deed]] = defaultdict(list)
    for deed in guilty:
        by_player[deed.actions[0].by].append(deed)
    return [
        max(own, key=lambda deed: len(deed.felled))._replace(felled=tuple(id for deed in own for id in deed.felled))
        for own in by_player.values()
    ]


def _touched(action: AnyAction) -> str | None:
    if isinstance(action, Place | Throw | Carry):
        return action.piece.id
    return action.target if isinstance(action, Remove | Push | Drag | LetGo | Shift) else None


def _arrow(action: AnyAction) -> list[float] | None:
    if isinstance(action, Push) and (speed_mm_s := math.hypot(*action.velocity_mm_s)):
        return rounded(part / speed_mm_s for part in action.velocity_mm_s)
    return rounded(heading(action.heading_deg)) if isinstance(action, Blow) else None
