"""What is shown after dice have fallen: the slow replay, and the dice changing hands."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from turmbau.base.language import tr
from turmbau.physics.ticks import TICK_HZ, tick_of
from turmbau.play.dice import DiceView, Fall, deed_line, first_giving_way
from turmbau.play.table import Frame
from turmbau.presentation.glows import BYSTANDER_PAINT
from turmbau.render.looks import SEAT_PAINTS, Rgb
from turmbau.render.orbit import Orbit
from turmbau.scene.actions import Carry
from turmbau.scene.model import Scene
from turmbau.scene.rotations import ZERO, Vector, vector

GIVES_WAY: Rgb = (255, 255, 255)
_SPEED = 0.25
_HANDOVER_TICKS = round(0.7 * TICK_HZ)
_LEAD_IN_TICKS, _RUN_OUT_TICKS = round(0.25 * TICK_HZ), round(1.6 * TICK_HZ)
_CLOSE_IN_EDGES = 13  # the close view's distance; it shows about seven dice


@dataclass(frozen=True)
class Moment:
    tick: int
    told: str
    paint: Rgb


class Replay:
    """A fall again, slowly, from just before its first cause."""

    def __init__(self, fall: Fall, view: DiceView) -> None:
        self._film, self._die_edge_mm = dict(fall.film), view.sizes.die_edge_mm
        self.giving_way = first_giving_way(fall)
        causes = [cause.action for cause in fall.collapse.causes.values() if cause and cause.action]
        # A die may have been held for a long time before it bumped the tower.
        begun = [tick_of(action.at_s) for action in causes if not isinstance(action, Carry)]
        self.first = min([self.giving_way.tick, *begun]) - _LEAD_IN_TICKS
        self._filmed_from = min(self._film)
        if self._filmed_from:  # before tick 0, the table simply stood as it did then
            self.first = max(self.first, self._filmed_from)
        self.last = min(max([self.giving_way.tick, *begun]) + _RUN_OUT_TICKS, max(self._film))
        paints = {seat.name: paint for seat, paint in zip(view.seats, SEAT_PAINTS, strict=False)}
        deeds = (
            Moment(tick_of(action.at_s), deed_line(action), paints.get(action.by, BYSTANDER_PAINT))
            for action in fall.collapse.actions
        )
        gives_way = Moment(self.giving_way.tick, tr("the die outlined in white gives way first"), GIVES_WAY)
        self.moments = sorted(dict.fromkeys([*deeds, gives_way]), key=lambda moment: moment.tick)
        self._at, self.playing = float(self.first), True

    @property
    def tick(self) -> int:
        return int(self._at)

    @property
    def frame(self) -> Frame:
        return self._film[max(self.tick, self._filmed_from)]

    @property
    def caption(self) -> str:
        """The time, and the last things that have happened by then."""
        past = [moment.told for moment in self.moments if moment.tick <= self.tick]
        return " · ".join([tr("{seconds:.2f} s", seconds=(self.tick - self.first) / TICK_HZ), *past[-2:]])

    def step(self) -> None:
        if self.playing:
            self._at = min(self._at + _SPEED, self.last)
            self.playing = self._at < self.last

    def seek(self, tick: int) -> None:
        self._at, self.playing = min(max(tick, self.first), self.last), False

    def play_or_pause(self) -> None:
        if self.tick == self.last:
            self._at = self.first
        self.playing = not self.playing

    def close_view(self, camera: Orbit) -> Orbit:
        return replace(camera, target_mm=self.giving_way.at_mm, distance_mm=_CLOSE_IN_EDGES * self._die_edge_mm)


class Handover:
    """The fallen dice fly to the seats that take them. It is only a picture; they have left the table."""

    def __init__(self, fall: Fall, scene: Scene, place_of_seat: Callable[[int], Vector]) -> None:
        self._scene, self._ticks = scene, 0
        self._goals = {id: np.array(place_of_seat(seat)) for id, seat in fall.takers.items()}

    @property
    def playing(self) -> bool:
        return self._ticks < _HANDOVER_TICKS

    def step(self) -> None:
        self._ticks += 1

    @property
    def frame(self) -> Frame:
        share = min(self._ticks / _HANDOVER_TICKS, 1) ** 2
        pieces = (
            piece.moved(vector((1 - share) * np.array(piece.position_mm) + share * self._goals[piece.id]))
            if piece.id in self._goals
            else piece
            for piece in self._scene.pieces
        )
        return Frame(self._scene.with_pieces(pieces), ZERO)
