"""The sandbox's table. With a crew, a large build moves in another process, tick for tick as it would here."""

from collections.abc import Sequence
from concurrent.futures import Executor

from turmbau.base.arrays import Floats
from turmbau.base.errors import InputError
from turmbau.physics.dragging import Tug
from turmbau.play.crew import Crew, is_large
from turmbau.play.sandbox.backstage import inquire
from turmbau.play.sandbox.stream import Stream
from turmbau.play.table import LiveTable, Move
from turmbau.scene.actions import Action, AnyAction
from turmbau.scene.model import Scene, require_possible
from turmbau.scene.rotations import Vector


class CrewedTable(LiveTable):
    def __init__(self, scene: Scene, worker: Executor, engine: str | None, crew: Crew | None) -> None:
        self._crew = crew
        self._stream: Stream | None = None
        self._streamed_move: Move | None = None
        self.has_rested = True
        """False from when a large build is put on the table until it has been seen to rest."""
        self.refusals: list[InputError] = []
        """Of actions that the worker found impossible. A client empties it once it has said so."""
        self.ticks = 0
        """All that have passed, at rest or not. An action is done at that tick, however far the worker lags."""
        self.resets = 0
        """How often it has been given another scene."""
        super().__init__(scene, worker, engine=engine)

    def needs_crew(self, scene: Scene) -> bool:
        return self._crew is not None and is_large(scene)

    @property
    def streaming(self) -> bool:
        return self._stream is not None

    @property
    def settling(self) -> bool:
        """Whether the worker is still finding out what stands, and has moved nothing yet."""
        return self._stream is not None and self._stream.poses is None and self._stream.latest is None

    @property
    def behind(self) -> bool:
        """Whether `step` would wait for the worker."""
        return self._stream is not None and self._stream.behind

    @property
    def awaits_worker(self) -> bool:
        """Whether there is more to `catch_up` with, even if no more time passes."""
        return self._stream is not None and self._stream.awaits_worker

    @property
    def sight(self) -> tuple[Scene, Floats | None]:
        """The scene, quickly: with (n, 7) poses, those hold in place of its pieces' own."""
        return (self._stream.cast, self._stream.poses) if self._stream else (self.scene, None)

    @property
    def ticks_seen(self) -> int:
        """Those up to what `sight` shows."""
        return self.ticks - (self._stream.ticks_to_come if self._stream else 0)

    def restore(self, scene: Scene) -> None:
        self.resets += 1
        super().restore(scene)

    def reset(self, scene: Scene) -> None:
        self.resets += 1
        self._streamed_move, self.has_rested = None, not self.needs_crew(scene)
        if self.has_rested:
            super().reset(scene)
        else:
            self.restore(scene.with_actions())
            self._latest = None
            self._open_stream(settle=True)

    def _open_stream(self, settle: bool) -> Stream:
        assert self._crew
        self._stream = Stream(self._crew.motion, self.last_rest, self.engine, settle)
        return self._stream

    def close(self) -> None:
        super().close()
        if stream := self._stream:
            self._stream = None
            stream.stop()

    def act(self, action: AnyAction) -> None:
        if self._episode or not (self._stream or self.needs_crew(self.last_rest)):
            super().act(action)
            self._streamed_move = None
            return
        cast, _ = self.sight
        require_possible(action, {piece.id for piece in cast.tower}, cast.paper)
        (self._stream or self._open_stream(settle=False)).act(action)

    def step(self, listening: bool = True) -> None:
        while self._stream and self._stream.behind:
            self._stream.wait()
            self.catch_up()
        self.ticks += 1
        if self._stream:
            self._stream.step()
            if self._stream.has_a_full_order:
                self.catch_up()
        else:
            super().step(listening)

    def catch_up(self) -> None:
        """Take in what the worker has reported, and give it the ticks and actions since the last call."""
        if not ((stream := self._stream) and self._crew):
            return
        was_moving = stream.latest is not None and stream.latest.rows is not None
        for order, report in stream.reports():
            if was_moving and self._streamed_move:
                self._streamed_move = Move(self._streamed_move.start, report.actions, report.ticks)
            elif order.actions or order.settle:
                self._streamed_move = Move(self.last_rest, report.actions, report.ticks)
            was_moving = report.rows is not None
            self.last_rest, self.has_rested = report.rest or self.last_rest, self.has_rested or not was_moving
            self.refusals += report.refusal[:1] if report.refusal else ()
            self._knocks += report.knocks
            self._explaining += [self._crew.blame.submit(inquire, inquiry) for inquiry in report.inquiries]
        if stream.over:
            self.close()

    def call_off(self) -> None:
        self.restore(self.last_rest)
        self._latest = self._streamed_move = None

    def forget_blame(self) -> None:
        """Stop working it out."""
        self._explaining.clear()
        if self._crew:
            self._crew.blame.stop()

    @property
    def moving(self) -> bool:
        return self.streaming or super().moving

    @property
    def scene(self) -> Scene:
        return self._stream.scene if self._stream else super().scene

    @property
    def going_on(self) -> Sequence[Action]:
        return self._stream.latest.going_on if self._stream and self._stream.latest else super().going_on

    @property
    def tugs(self) -> tuple[Tug, ...]:
        return self._stream.latest.tugs if self._stream and self._stream.latest else super().tugs

    @property
    def action_count(self) -> int:
        return len(self._stream.latest.actions) if self._stream and self._stream.latest else super().action_count

    @property
    def offset_mm(self) -> Vector:
        return self._stream.latest.offset_mm if self._stream and self._stream.latest else super().offset_mm

    @property
    def last_move(self) -> Move | None:
        if move := self._streamed_move:
            return move if move.actions or move.ticks else None
        return super().last_move
