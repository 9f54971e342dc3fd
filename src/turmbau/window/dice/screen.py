"""Würfelturm in the window: turns the mouse and the keys into commands, and shows a view."""

import math
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import numpy as np
from PySide6.QtCore import QPoint, QPointF

from turmbau.base.errors import IllegalMove
from turmbau.base.language import marked, tr
from turmbau.physics.ticks import TICK_S
from turmbau.play.access import Access
from turmbau.play.core import MOST_SEATS
from turmbau.play.dice import BYSTANDER, DiceView, Stage, commands, event_line, fall_lines
from turmbau.play.messages import Command, GoOn
from turmbau.play.table import Frame
from turmbau.presentation.dice.scenery import highlighted
from turmbau.presentation.dice.texts import buttons, headline
from turmbau.render.orbit import Orbit
from turmbau.render.renderer import Overlay
from turmbau.scene.rotations import Vector, vector
from turmbau.window.dice.director import Handover, eased, wanted_camera
from turmbau.window.dice.gestures import Readied, throw_caption, throw_of
from turmbau.window.dice.panels import SeatPanel, TurnPanel
from turmbau.window.dice.replay import GIVES_WAY, Replay, ReplayBar
from turmbau.window.dice.widgets import AimInset
from turmbau.window.widgets.basics import column, row
from turmbau.window.widgets.game_screen import GameScreen
from turmbau.window.widgets.keys import bind_keys
from turmbau.window.widgets.offers import Offer
from turmbau.window.widgets.shared import Shared
from turmbau.window.widgets.strokes import Stroke
from turmbau.window.widgets.viewport import Viewport

_AIM_MM_A_PIXEL = 0.08
_AIM_MM_A_KEY = 0.5
_LEAST_HELD_S = 0.25  # the second half of a double click must not drop the die
_ADVICE = {
    Stage.THROW: marked("Drag the way to throw, click where, or press Space."),
    Stage.STACK: marked("Press Space, or click a marked die."),
    Stage.AIM: marked("Mouse or arrows: aim · hold Shift or the right button: steady · click or Space: let go"),
}


class DiceScreen(GameScreen):
    def __init__(self, shared: Shared) -> None:
        super().__init__(shared, Viewport())
        self.game: Access[DiceView]
        self.view: DiceView
        self.showing: Replay | Handover | None = None
        self._wanted: Orbit | None = None
        self._mood: object = None
        self._pointer: QPointF | None = None
        self.readied: Readied | None = None
        self.seats, self.turn, self.replay_bar = SeatPanel(), TurnPanel(), ReplayBar()
        self.aim_inset = AimInset(self.viewport)
        self.aim_inset.move(14, 14)
        table = column(self.viewport, self.replay_bar, self.turn)
        table.setSpacing(0)
        whole = row(self.seats, table)
        whole.setSpacing(0)
        self.setLayout(whole)
        self.setFocusProxy(self.viewport)
        self._connect()
        self._bind_keys()

    def _connect(self) -> None:
        self.viewport.pointed.connect(self._point)
        self.viewport.clicked.connect(partial(self.do, self._click))
        self.viewport.stroked.connect(lambda stroke: self.do(partial(self._stroke, stroke)))
        self.viewport.camera_taken.connect(self._leave_camera)
        self.seats.mischief.connect(lambda seat, kind: self.do(partial(self._choose_mischief, seat, kind)))
        self.turn.thrown.chosen.connect(lambda face: self.do(partial(self._pick_face, face)))
        self.turn.dice_count.confirmed.connect(partial(self.do, self._throw))
        self.turn.newcomer.returnPressed.connect(partial(self.do, self._join))
        self.replay_bar.played.connect(partial(self.do, self._play_or_pause))
        self.replay_bar.sought.connect(lambda tick: self.do(partial(self._seek, tick)))
        self.replay_bar.view_switched.connect(partial(self.do, self._direct_camera))

    def _bind_keys(self) -> None:
        keys: dict[str, Callable[[], object]] = {
            "Space": self._space,
            "Return": self._enter,
            "Enter": self._enter,
            "Esc": self._think_again,
            "F": self._direct_camera,
            "C": lambda: self.replay_bar.close_button.click() if self._replay else None,
            "0": partial(self._make_mischief, BYSTANDER, commands.ShakeTable),
        }
        keys |= {str(seat + 1): partial(self._make_mischief, seat, commands.ShakeTable) for seat in range(MOST_SEATS)}
        for key, (right, away) in {"Left": (-1, 0), "Right": (1, 0), "Up": (0, 1), "Down": (0, -1)}.items():
            keys[key] = partial(self._arrow, right, away)
        # Shift steadies the hand, so these keys must work with it too.
        keys |= {f"Shift+{key}": work for key, work in keys.items() if len(key) > 1}
        bind_keys(self, keys | self.viewport.camera_keys(), self.do)

    def start(self, game: Access[DiceView]) -> None:
        self.game, self.view, self.showing, self._mood = game, game.view(None), None, None
        self.readied = None
        self.seats.seat(self.view, game.seats_here)
        self.viewport.banner.hide()
        self.viewport.look(wanted_camera(self.view, Orbit(heading_deg=104, pitch_deg=27), self.viewport.aspect))
        self.do()

    # Commands

    @property
    def _mover(self) -> int | None:
        """The seat whose turn it is, if a person has it; else any person's."""
        here = self.game.seats_here
        return self.view.turn if self.view.turn in here else next((seat for seat in here if seat != BYSTANDER), None)

    def _submit(self, command: Command) -> None:
        self.game.submit(self._mover, command)
        self.view = self.game.view(None)

    @property
    def _person_is_aiming(self) -> bool:
        return hasattr(self, "game") and self.game.allows(self._mover, commands.Release())

    def _space(self) -> None:
        """Only what a turn needs anyway. It neither leaves a collapse nor decides for the bystander."""
        if self.view.fall:
            self._play_or_pause()
        elif self._person_is_aiming:
            self._let_go()
        elif self.game.allows(self._mover, commands.ThrowDice()):
            self._throw()
        elif self.game.allows(self._mover, commands.PickUp()):
            self._submit(commands.PickUp())

    def _enter(self) -> None:
        if self.readied:
            self._make_mischief(self.readied.seat, self.readied.kind)
        elif self.view.fall:
            self._hand_over()
        else:
            self._space()

    def _think_again(self) -> None:
        if self.readied:
            self.readied = None
        elif self._replay:
            self.showing = None
        elif self._person_is_aiming:
            self._submit(commands.Withdraw())

    def _arrow(self, right: int, away: int) -> None:
        if self._replay:
            self._seek(self._replay.tick + right + 10 * away)
        else:
            self._shift_aim(right * _AIM_MM_A_KEY, away * _AIM_MM_A_KEY)

    def _throw(self) -> None:
        self._submit(commands.ThrowDice(self.turn.dice_count.value()))

    def _let_go(self) -> None:
        if self.view.held and self.view.held.held_s >= _LEAST_HELD_S:
            self._submit(commands.Release())

    def _join(self) -> None:
        self._submit(commands.Join(self.turn.newcomer.text().strip()))

    def _stroke(self, stroke: Stroke) -> None:
        readied, self.readied = self.readied, None
        if readied:
            self.game.submit(readied.seat, readied.command(stroke, self.view))
        else:
            self._submit(throw_of(stroke, self.turn.dice_count.value()))

    def _click(self) -> None:
        hit = self.viewport.hit(self.view.table.scene.pieces)
        if self.readied:
            self._make_mischief(self.readied.seat, self.readied.kind)
        elif self._person_is_aiming:
            self._let_go()
        elif hit and self.view.stage is Stage.THROW:
            self._submit(commands.ThrowDice(self.turn.dice_count.value(), hit.point_mm[:2]))
        elif hit and hit.piece and self.view.stage is Stage.STACK:
            self._submit(commands.PickUp(die=hit.piece.id))

    def _pick_face(self, face: int) -> None:
        self._submit(commands.PickUp(die=next((die.id for die in self.view.thrown if die.face_up == face), None)))

    def _point(self) -> None:
        """The hand follows the pointer's motion, not its place, so the die does not jump when it is taken up."""
        before, self._pointer = self._pointer, self.viewport.pointer
        if before is not None and self._pointer is not None and not (self.readied or self.viewport.steering):
            moved = (self._pointer - before) * _AIM_MM_A_PIXEL
            self._shift_aim(moved.x(), -moved.y())

    def _shift_aim(self, right_mm: float, away_mm: float) -> None:
        if self._person_is_aiming and (held := self.view.held):
            (x, y, _), (right_x, right_y, _) = held.aim_mm, self.viewport.camera.basis[0]
            aim_mm = (x + right_mm * right_x - away_mm * right_y, y + right_mm * right_y + away_mm * right_x)
            self._submit(commands.Aim(aim_mm, held.steady))

    def _choose_mischief(self, seat: int, kind: type[commands.Mischief]) -> None:
        """A push or a puff waits for its stroke, or for a second press of its button."""
        readied = Readied(seat, kind) if issubclass(kind, commands.AimedMischief) else None
        if readied and readied != self.readied and self.game.allows(seat, kind()):
            self.readied = readied
        else:
            self._make_mischief(seat, kind)

    def _make_mischief(self, seat: int, kind: type[commands.Mischief]) -> None:
        self.readied = None
        if seat in self.seats.widgets and (seat in self.game.seats_here or not self.game.has_guests):
            self.game.submit(seat, kind(heading_deg=(self.viewport.camera.heading_deg + 90) % 360))

    # After a fall

    @property
    def _replay(self) -> Replay | None:
        return self.showing if isinstance(self.showing, Replay) else None

    def _play_or_pause(self) -> None:
        if self._replay:
            self._replay.play_or_pause()
        elif self.view.fall and self.view.fall.film and not self.showing:
            self.showing = Replay(self.view.fall, self.view)

    def _seek(self, tick: int) -> None:
        if self._replay:
            self._replay.seek(tick)

    def _hand_over(self) -> None:
        if self.view.fall and not isinstance(self.showing, Handover) and self.game.allows(self._mover, GoOn()):
            self.showing = Handover(self.view.fall, self.view.table.scene, self._place_of_seat)

    def _place_of_seat(self, seat: int) -> Vector:
        """A point just outside the view, beside that seat's panel."""
        panel, camera = self.seats.widgets[seat], self.viewport.camera
        y = self.viewport.mapFromGlobal(panel.mapToGlobal(QPoint(0, panel.height() // 2))).y()
        ray = camera.ray(-1.15, 1 - 2 * y / self.viewport.height(), self.viewport.aspect)
        return vector(camera.eye + 0.7 * camera.distance_mm * ray)

    # What is said and offered

    def _headline(self) -> tuple[str, str]:
        view = self.view
        if self.readied:
            return self.readied.headline(view)
        if isinstance(self.showing, Handover):
            return event_line(view.events[-1], view.seats), ""
        return headline(view, _ADVICE if self._mover == view.turn else {})

    def _offers(self) -> list[Offer]:
        if self.view.fall:
            if isinstance(self.showing, Handover):
                return []
            go_on: list[Offer] = [(tr("Go on (Enter)"), self._hand_over)] * self.game.allows(self._mover, GoOn())
            return go_on if self._replay else [*go_on, (tr("Slow replay (Space)"), self._play_or_pause)]
        offers: list[Offer] = []
        if self.game.allows(self._mover, commands.ThrowDice()):
            offers.append((tr("Throw"), self._throw))
        if self._may_join:
            offers.append((tr("Join in"), self._join))
        pressable = buttons(self.view, partial(self.game.allows, self._mover))
        return offers + [(text, partial(self._submit, command)) for command, text in pressable.items()]

    @property
    def _may_join(self) -> bool:
        return self._mover == BYSTANDER and isinstance(self.game.legal(BYSTANDER)[0], commands.Join)

    # Time and showing

    def _step(self) -> None:
        if self._wanted:
            wanted = self._wanted
            self.viewport.camera = eased(self.viewport.camera, wanted, TICK_S)
            self.viewport.update()
            self._wanted = None if self.viewport.camera == wanted else wanted
        if self.showing:
            self.showing.step()
            if isinstance(self.showing, Handover) and self.showing.over:
                with suppress(IllegalMove):  # a guest may have gone on meanwhile
                    self._submit(GoOn())
                self.showing, self._mood = None, None
            return
        if self._person_is_aiming and self.view.held and self.view.held.steady != self.viewport.gripping:
            self._submit(commands.Aim(steady=self.viewport.gripping))
        self.game.tick()

    def _leave_camera(self) -> None:
        self._wanted = None

    def _direct_camera(self) -> None:
        if self._replay and self.replay_bar.close_button.isChecked():
            self._wanted = self._replay.close_view(self.viewport.camera)
        else:
            self._wanted = wanted_camera(self.view, self.viewport.camera, self.viewport.aspect)

    def _show_hand(self) -> None:
        """What the mouse does on the table just now."""
        if self.readied and not self.game.allows(self.readied.seat, self.readied.kind()):
            self.readied = None
        may_throw = self.game.allows(self._mover, commands.ThrowDice())
        self.viewport.stroke_caption = self.readied.caption if self.readied else throw_caption if may_throw else None
        self.viewport.locked = self._person_is_aiming and not self.readied

    def _show(self) -> bool:
        self.view = view = self.game.view(None)
        self.showing = self.showing if view.fall else None
        viewport, replay = self.viewport, self._replay
        if (mood := (view.held is None, view.fall is None, len(view.tower), viewport.aspect, replay)) != self._mood:
            self._mood = mood
            # While a die just let go may still bring the tower down, the view widens to show all of it.
            self._direct_camera()
            if view.fall:
                viewport.announce("\n".join(fall_lines(view.fall)), math.inf)
            elif viewport.banner.property("lasting"):
                viewport.banner.hide()

        self._show_hand()
        self.replay_bar.show_replay(replay)
        self._shared.speaker.play(view.table.knocks)
        self.seats.show_view(view, self.game.seats_here)
        self.turn.show_view(view, *self._headline(), self._guarded(self._offers()), self._may_join)
        self.aim_inset.setVisible(view.held is not None)
        if view.held:
            self.aim_inset.show_aim(view.held.piece, view.tower, np.array(viewport.camera.basis[0]), view.held.breath)
        frame = self.showing.frame if self.showing else Frame(view.table.scene, view.table.offset_mm)
        glows = highlighted(view) | ({replay.giving_way.die: GIVES_WAY} if replay else {})
        viewport.display(frame.scene, Overlay(None, glows, frame.offset_mm))
        self.shown.emit()
        return bool(self.game.busy or (replay.playing if replay else self.showing) or self._wanted)
