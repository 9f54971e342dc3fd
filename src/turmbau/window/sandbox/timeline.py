"""A collapse, watched again. Watching changes only the picture, and never the table."""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from functools import partial
from typing import Any, Self

from msgspec.structs import replace
from PySide6.QtCore import QPointF, Qt, QTimer
from PySide6.QtGui import QGuiApplication

from turmbau.base.errors import IllegalMove
from turmbau.base.language import tr
from turmbau.play.building import Stow
from turmbau.play.crew import is_large
from turmbau.play.hindsight.playback import Playback
from turmbau.play.hindsight.reel import Reel, record
from turmbau.play.hindsight.turning_point import TurningPoint, turning_point
from turmbau.play.table import Collapse
from turmbau.render.renderer import Overlay
from turmbau.scene.actions import Place
from turmbau.window.sandbox.blaming import Blaming
from turmbau.window.sandbox.clips import Clips
from turmbau.window.sandbox.stage import Command, Feature, Picture, Stage
from turmbau.window.sandbox.timeline_bar import PastFrame, TimelineBar
from turmbau.window.sandbox.xray import Xray
from turmbau.window.widgets.keys import Work, tip_of, with_native_keys
from turmbau.window.widgets.viewport import Dragging, Viewport

_FRAME_MS = 16
_LONGEST_FRAME_S = 0.1  # on a machine that cannot keep up, it plays more slowly
_AIMED_KEYS = ("Del", "Backspace", "C", "G")  # they act on what the pointer is on, which was not what is shown


class _Looking:
    """A drag that only moves the camera, whichever tool is chosen."""

    def __init__(self, view: Viewport, start: QPointF) -> None:
        self._view, self._last = view, start

    def move(self) -> None:
        before, self._last = self._last, self._view.pointer or self._last
        pans = QGuiApplication.keyboardModifiers() & Qt.KeyboardModifier.ShiftModifier
        self._view.steer(self._last - before, bool(pans))

    def end(self) -> None:
        pass

    cancel = end


class Timeline(Feature):
    def __init__(self, stage: Stage, blaming: Blaming, xray: Xray) -> None:
        super().__init__(stage)
        self._blaming, self._xray = blaming, xray
        self.bar, self.past, self.clips = TimelineBar(), PastFrame(stage.viewport), Clips(stage)
        self.foot, self.side = self.bar, self.clips.activity
        self.playback: Playback | None = None
        """None in the present."""
        self._collapse: Collapse | None = None
        self._reel: Reel | None = None
        self._awaited: tuple[Future[Any], Callable[[Any], object]] | None = None
        """A worker's answer, and what is to be done with it."""
        self._doings: object = None
        self._timer, self._advanced_s = QTimer(self.bar, interval=_FRAME_MS), 0.0
        self._timer.timeout.connect(self._advance)
        self._connect()

    def _connect(self) -> None:
        bar, guarded = self.bar, self.stage.guarded
        self._keys: dict[str, Work] = {
            "Space": partial(self._watch, Playback.play_or_pause),
            "Left": partial(self._watch, lambda playback: playback.step(-1)),
            **dict.fromkeys(("Right", "."), partial(self._watch, lambda playback: playback.step(1))),
        }
        for widget, work in (
            *((bar.watch, self._toggle), (bar.leave, self._leave), (bar.play, self._keys["Space"])),
            *((bar.earlier, self._keys["Left"]), (bar.later, self._keys["Right"])),
            *((bar.first, self._jump_to_first), (bar.go_back, self._go_back), (bar.clip, self._save_clip)),
        ):
            widget.clicked.connect(lambda _=False, work=work: self.stage.do(work))
        for widget in (bar.earlier, bar.later):
            widget.setAutoRepeat(True)
        bar.scrubber.moved.connect(guarded(lambda tick: self._watch(lambda playback: playback.seek(tick))))
        bar.hidden.connect(self._timer.stop)

    def commands(self) -> Sequence[Command]:
        bar = self.bar
        return (
            Command("view", tr("Watch it again"), self._toggle, "Ctrl+T", tip_of(bar.watch), lambda: self._engaged),
            Command("view", tr("First to move"), self._jump_to_first, tip=tip_of(bar.first)),
            Command("edit", tr("Go back to before the collapse"), self._go_back, tip=tip_of(bar.go_back)),
            Command("file", tr("Save a clip of the collapse…"), self._save_clip, tip=tip_of(bar.clip)),
        )

    # What the player asks for

    @property
    def _engaged(self) -> bool:
        return self.playback is not None or self._awaited is not None

    def _toggle(self) -> None:
        self._leave() if self._engaged else self._watch(Playback.play_or_pause)

    def _jump_to_first(self) -> None:
        self._watch(lambda playback: playback.seek(playback.reel.first.tick))

    def _save_clip(self) -> None:
        def ask(playback: Playback) -> None:
            playback.seek(playback.tick)
            self.clips.ask_for_one(playback.reel, self.bar.speed, self._xray.on)

        self._watch(ask)

    def _go_back(self) -> None:
        if self._reel:
            self._restore(self._reel.turning_point)
        else:
            self._ask(turning_point, self._restore)

    def _restore(self, turn: TurningPoint) -> None:
        """A table that never stood comes back as a draft, and a piece that was badly placed into the hand."""
        assert self._collapse
        box, move = self.stage.sandbox, self._collapse.actions[turn.move.start : turn.move.stop]
        while box.hand.pieces:
            box.submit(Stow())
        box.change(turn.before if move else replace(turn.before, draft=True))
        box.rewinds += 1
        if len(move) == 1 and isinstance(placing := move[0], Place):
            box.take_new(placing.piece, unasked=True)
        self._leave()
        self.stage.viewport.announce(with_native_keys(tr("Back to just before. Ctrl+Z brings the ruins back.")), 4)

    def _watch(self, then: Callable[[Playback], object]) -> None:
        """It is recorded first, if need be."""

        def begin(reel: Reel) -> None:
            self._reel, self._doings = reel, self._doings_now
            if not self.playback:
                self.playback = Playback(reel)
                self.past.show_cause(reel.cause_line)
                self._blaming.take_banner_down()
                self._bring_into_view(reel)
            then(self.playback)

        begin(self._reel) if self._reel else self._ask(record, begin)

    def _bring_into_view(self, reel: Reel) -> None:
        """The camera has closed in on a large build's ruins."""
        view, tower = self.stage.viewport, reel.start.tower
        top = max((piece.position_mm for piece in tower), key=lambda place: place[2], default=None)
        if top and is_large(reel.start) and view.camera.project(top, view.aspect)[1] > 1:
            view.glide_to(view.camera.showing(tower, view.aspect, room=1.4))

    def _ask(self, work: Callable[[Collapse, str | None], object], then: Callable[[Any], object]) -> None:
        if not (collapse := self._collapse):
            raise IllegalMove(tr("nothing has fallen yet"))
        self._leave()
        shared = self.stage.shared
        worker = shared.crew.film if is_large(collapse.start) else shared.worker
        self._awaited = (worker.submit(work, collapse, self.stage.sandbox.table.engine), then)
        self._doings = self._doings_now

    def _leave(self) -> None:
        if self._awaited and not self._awaited[0].cancel() and self._collapse and is_large(self._collapse.start):
            self.stage.shared.crew.film.stop()
        if self.playback:
            self.past.show_cause(None)
        self.playback = self._awaited = None

    # Following the table

    @property
    def _doings_now(self) -> object:
        """It differs once the player has done anything, also what has not yet moved a piece."""
        box = self.stage.sandbox
        move, held = box.table.last_move, box.hand.held
        return move and (id(move.start), len(move.actions)), held and held.id, self.stage.tools.tool

    def follow(self) -> bool:
        if self._collapse is not self._blaming.latest:
            self._leave()
            self._collapse, self._reel = self._blaming.latest, None
        if self._engaged and self._doings != self._doings_now:
            self._leave()
        if (awaited := self._awaited) and awaited[0].done():
            QTimer.singleShot(0, self.bar, self.stage.guarded(self._take_answer))  # a move cannot begin in mid-frame
        if self.playback and self.playback.playing and not self._timer.isActive() and self.bar.isVisible():
            self._advanced_s = time.perf_counter()
            self._timer.start()
        self.bar.show_state(self._collapse is not None, self.playback, self._waiting_line)
        return self.clips.follow() or self._awaited is not None

    def _take_answer(self) -> None:
        if self._awaited and self._awaited[0].done():
            (answer, then), self._awaited = self._awaited, None
            then(answer.result())

    @property
    def _waiting_line(self) -> str:
        if not self._awaited:
            return ""
        progress = self.stage.shared.crew.film.progress
        return tr("Running it again… {seconds:.1f} s", seconds=progress.done) if progress else tr("Running it again…")

    def _advance(self) -> None:
        if not (self.playback and self.playback.playing):
            self._timer.stop()
            return
        before_s, self._advanced_s = self._advanced_s, time.perf_counter()
        self.playback.advance(self.bar.speed * min(self._advanced_s - before_s, _LONGEST_FRAME_S))
        self.stage.refresh()

    def changed(self) -> None:
        self._leave()

    def rewound(self) -> None:
        self._leave()

    def take_over(self, other: Self) -> None:
        """A reel has its words in the earlier language, so it is recorded anew."""
        other._leave()
        self.clips.under_way, other.clips.under_way = other.clips.under_way, []
        self.bar.speeds.setCurrentIndex(other.bar.speeds.currentIndex())

    # While it is watched

    def dress(self, picture: Picture) -> Picture:
        if not (playback := self.playback):
            return picture
        reel, shown, xray = playback.reel, playback.shown, self._xray
        at_rest = reel.at_rest(playback.tick) if xray.on and not playback.playing else None
        scene, poses = (at_rest, None) if at_rest else (shown.scene, shown.poses)
        grid_mm, is_paused = picture[1].grid_mm, not playback.playing
        picture = scene, Overlay(table_offset_mm=shown.offset_mm, poses=poses, grid_mm=grid_mm, is_paused=is_paused)
        picture = xray.explain(picture, still=at_rest is not None)
        return self._blaming.with_spotlight(picture, otherwise=(reel.first.piece.id,))

    @property
    def advice(self) -> str:
        if not self.playback:
            return ""
        return tr("You are watching the past · Space: play or pause · ← →: one frame · Drag: orbit · Esc: the present")

    def click(self) -> bool:
        """The pieces are not where they are shown, so it only brings the present back."""
        if was_watching := self.playback is not None:
            self._leave()
        return was_watching

    def take_drag(self, start: QPointF) -> Dragging | None:
        return _Looking(self.stage.viewport, start) if self.playback else None

    def press(self, key: str) -> bool:
        if key == "Esc" and self._engaged:
            self._leave()
            return True
        if not self.playback or key == "F" or key in self.stage.viewport.camera_keys():
            return False
        self._keys.get(key, self._leave)()
        return key in self._keys or key in _AIMED_KEYS
