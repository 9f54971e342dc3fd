"""Würfelturm in the window: turns the mouse and the keys into commands, and shows a view."""

from contextlib import suppress
from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QPoint, QPointF

from turmbau.base.errors import IllegalMove
from turmbau.base.language import tr
from turmbau.hand.dice import dice_command
from turmbau.hand.gestures import Nudge, Stroke
from turmbau.play.access import Access
from turmbau.play.core import MOST_SEATS
from turmbau.play.dice import BYSTANDER, DiceView, Stage, commands, seat_name
from turmbau.play.messages import Command, GoOn
from turmbau.play.table import Frame
from turmbau.presentation.aftermath import GIVES_WAY, Handover, Replay
from turmbau.presentation.dice import HOME, highlighted, status, wanted_camera
from turmbau.presentation.dice_news import latest_news
from turmbau.presentation.instructions import AT_THE_WINDOW
from turmbau.presentation.parts import Offer, Status
from turmbau.render.renderer import Overlay
from turmbau.scene.rotations import Vector, vector
from turmbau.window.dice.drawings import AimInset
from turmbau.window.dice.panels import Mischief, SeatPanel, TurnPanel, shake_key
from turmbau.window.dice.replay_bar import ReplayBar
from turmbau.window.widgets.basics import column, floating, row
from turmbau.window.widgets.keys import Work, bind_keys
from turmbau.window.widgets.shared import Shared
from turmbau.window.widgets.table_screen import TableScreen

_AIM_MM_A_PIXEL = 0.08
_AIM_MM_A_KEY = 0.5
_ROOM_FOR_NEWS_PIXELS = 760  # of the foot's width
_LEAST_HELD_S = 0.25  # the second half of a double click must not drop the die


class DiceScreen(TableScreen):
    game: Access[DiceView]
    view: DiceView

    def __init__(self, shared: Shared) -> None:
        super().__init__(shared)
        self.showing: Replay | Handover | None = None
        self.readied: Mischief | None = None
        """A seat has pressed Push or Blow, and has yet to show which way and how hard."""
        self._mood: object = None
        self._pointer: QPointF | None = None
        self.seats, self.turn = SeatPanel(self.guarded(self._choose_mischief)), TurnPanel(self.do)
        self.replay_bar = ReplayBar(self.guarded(self._play_or_pause), self.guarded(self._direct_camera))
        self.aim_inset = floating(AimInset(), over=self.viewport)
        self.aim_inset.move(14, 14)
        self.setLayout(row(self.seats, column(self.viewport, self.replay_bar, self.turn, spacing=0), spacing=0))
        self.setFocusProxy(self.viewport)
        self.viewport.pointed.connect(self._point)
        self.turn.thrown.chosen.connect(self.guarded(self._pick_face))
        self.turn.dice_count.confirmed.connect(self.guarded(self._throw))
        self.turn.newcomer.returnPressed.connect(self.guarded(self._join))
        self.replay_bar.slider.valueChanged.connect(self.guarded(self._seek))
        self._bind_keys()

    def _bind_keys(self) -> None:
        keys: dict[str, Work] = {
            "Space": self._space,
            "Return": self._enter,
            "Enter": self._enter,
            "Esc": self._think_again,
            "F": self._direct_camera,
            "C": lambda: self.replay_bar.close_button.click() if self._replay else None,
        }
        for seat in (BYSTANDER, *range(MOST_SEATS)):
            keys[shake_key(seat)] = partial(self._make_mischief, seat, commands.ShakeTable)
        for key, (right, away) in {"Left": (-1, 0), "Right": (1, 0), "Up": (0, 1), "Down": (0, -1)}.items():
            keys[key] = partial(self._arrow, right, away)
        # Shift steadies the hand, so these keys must work with it too.
        keys |= {f"Shift+{key}": work for key, work in keys.items() if len(key) > 1}
        bind_keys(self, keys | self.viewport.camera_keys(), self.do)

    def start(self, game: Access[DiceView]) -> None:
        self.game, self.view = game, game.view(None)
        self.showing = self.readied = self._mood = None
        self.seats.forget_news()
        self.viewport.look(wanted_camera(self.view, HOME, self.viewport.aspect))
        self.do()

    # Commands

    @property
    def _mover(self) -> int | None:
        """The seat whose turn it is, if a person has it; else any person's."""
        here = self.game.seats_here
        return self.view.turn if self.view.turn in here else next((seat for seat in here if seat != BYSTANDER), None)

    def _allows(self, command: Command) -> bool:
        return hasattr(self, "game") and not self._lags_behind and self.game.allows(self._mover, command)

    def _submit(self, command: Command) -> None:
        self.game.submit(self._mover, command)
        self.view = self.game.view(None)

    @property
    def _aiming(self) -> bool:
        return self._allows(commands.Release())

    def _space(self) -> None:
        """Only what a turn needs anyway. It neither leaves a collapse nor decides for the bystander."""
        if self.view.fall or self._replay:
            self._play_or_pause()
        elif self._aiming:
            self._let_go()
        elif self._allows(commands.ThrowDice()):
            self._throw()
        elif self._allows(commands.PickUp()):
            self._submit(commands.PickUp())

    def _enter(self) -> None:
        if self.readied:
            self._make_mischief(*self.readied)
        elif self.view.fall:
            self._hand_over()
        elif self._replay:
            self._think_again()
        else:
            self._space()

    def _think_again(self) -> None:
        if self.readied:
            self.readied = None
        elif self._replay:
            self.showing = None
        elif self._aiming:
            self._submit(commands.Withdraw())

    def _arrow(self, right: int, away: int) -> None:
        if self._replay:
            self._seek(self._replay.tick + right + 10 * away)
        else:
            self._nudge(right * _AIM_MM_A_KEY, away * _AIM_MM_A_KEY)

    def _throw(self) -> None:
        self._submit(commands.ThrowDice(self.turn.dice_count.value()))

    def _let_go(self) -> None:
        if self.view.held and self.view.held.held_s >= _LEAST_HELD_S:
            self._submit(commands.Release())

    def _join(self) -> None:
        self._submit(commands.Join(self.turn.newcomer.text().strip()))

    def _stroke(self, stroke: Stroke) -> None:
        seat, self.readied = self.readied.seat if self.readied else self._mover, None
        self.game.submit(seat, dice_command(replace(stroke, count=self.turn.dice_count.value()), self.view))

    def _click(self) -> None:
        hit = None if self._lags_behind else self.viewport.hit
        if self.readied:
            self._make_mischief(*self.readied)
        elif self._aiming:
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
            self._nudge(moved.x(), -moved.y())

    def _nudge(self, right_mm: float, away_mm: float) -> None:
        if self._aiming:
            nudge = Nudge(right_mm, away_mm, self.viewport.camera.heading_deg, self.viewport.steadying)
            self._submit(dice_command(nudge, self.view))

    def _choose_mischief(self, chosen: Mischief) -> None:
        """A push or a puff waits for its stroke, or for a second press of its button."""
        if issubclass(chosen.kind, commands.AimedMischief) and self.readied != chosen and self._may_make(chosen):
            self.readied = chosen
        else:
            self._make_mischief(*chosen)

    def _may_make(self, mischief: Mischief) -> bool:
        return self.game.allows(mischief.seat, mischief.kind())

    def _make_mischief(self, seat: int, kind: type[commands.Mischief]) -> None:
        self.readied = None
        if seat in self.seats.frames and (seat in self.game.seats_here or not self.game.has_guests):
            self.game.submit(seat, kind(heading_deg=(self.viewport.camera.heading_deg + 90) % 360))

    # After a fall

    @property
    def _replay(self) -> Replay | None:
        return self.showing if isinstance(self.showing, Replay) else None

    @property
    def _lags_behind(self) -> bool:
        """Whether a guest has gone on while the replay is still shown here."""
        return self._replay is not None and not self.view.fall

    def _play_or_pause(self) -> None:
        if self._replay:
            self._replay.play_or_pause()
        elif self.view.fall and self.view.fall.film and not self.showing:
            self.showing = Replay(self.view.fall, self.view)

    def _seek(self, tick: int) -> None:
        if self._replay:
            self._replay.seek(tick)

    def _hand_over(self) -> None:
        if self.view.fall and not isinstance(self.showing, Handover) and self._allows(GoOn()):
            self.showing = Handover(self.view.fall, self.view.table.scene, self._place_of_seat)

    def _place_of_seat(self, seat: int) -> Vector:
        """A point just outside the view, beside that seat's panel."""
        panel, camera = self.seats.frames[seat], self.viewport.camera
        y = self.viewport.mapFromGlobal(panel.mapToGlobal(QPoint(0, panel.height() // 2))).y()
        ray = camera.ray(-1.15, 1 - 2 * y / self.viewport.height(), self.viewport.aspect)
        return vector(camera.eye + 0.7 * camera.distance_mm * ray)

    # What is said and offered

    def _status(self, may_throw: bool, may_join: bool) -> Status:
        """Its offers send the work that they stand for."""
        view, usual = self.view, status(self.view, self._allows, self._mover, AT_THE_WINDOW)
        if isinstance(self.showing, Handover):
            return Status(tr("Handing the dice over"), latest_news(view), (), usual.banner)
        if self._lags_behind:
            back = Offer(tr("Back to the table (Esc)"), self._think_again, usual=True)
            return Status(usual.title, latest_news(view), [back])
        works = [
            (self._allows(GoOn()), tr("Go on (Enter)"), self._hand_over),
            (view.fall and not self._replay, tr("Slow replay (Space)"), self._play_or_pause),
            (may_throw, tr("Throw"), self._throw),
            (may_join, tr("Join in"), self._join),
            *((offer.send != GoOn(), offer.text, partial(self._submit, offer.send)) for offer in usual.offers),
        ]
        offers = [Offer(text, work) for offered, text, work in works if offered]
        offers = [replace(offer, usual=offer is offers[0]) for offer in offers]
        if not self.readied:
            return replace(usual, offers=offers)
        name, pushes = seat_name(self.readied.seat, view.seats), self.readied.deed == "push"
        title = tr("{name} is about to push", name=name) if pushes else tr("{name} is about to blow", name=name)
        advice = tr("Drag for direction and strength · click or Enter: half strength · Esc: leave it")
        return Status(title, advice, offers, usual.banner)

    def _fitted(self, wanted: Status) -> Status:
        """A narrow foot leaves the news to the list beside it, and that of a fall to the banner."""
        news = latest_news(self.view)
        if self.turn.width() >= _ROOM_FOR_NEWS_PIXELS or not wanted.offers or not wanted.advice.startswith(news):
            return wanted
        banner = f"{wanted.banner}\n{news}".strip() if self.view.fall else wanted.banner
        return replace(wanted, advice=wanted.advice.removeprefix(news).strip(), banner=banner)

    def _show_turn(self) -> None:
        may_throw = self._allows(commands.ThrowDice())
        may_join = self._mover == BYSTANDER and isinstance(self.game.legal(BYSTANDER)[0], commands.Join)
        self.turn.show_status(shown := self._fitted(self._status(may_throw, may_join)))
        self.viewport.post(shown.banner)
        self.turn.show_view(self.view, may_throw, may_join)
        self.viewport.expect_stroke(self.readied.deed if self.readied else "throw" if may_throw else None)
        self.viewport.locked = self._aiming and not self.readied

    # Time and showing

    def _step(self) -> None:
        if not self.showing:
            if self._aiming and self.view.held and self.view.held.steady != self.viewport.steadying:
                self._nudge(0, 0)
            self.game.tick()
            return
        self.showing.step()
        if isinstance(self.showing, Handover) and not self.showing.playing:
            with suppress(IllegalMove):  # a guest may have gone on meanwhile
                self._submit(GoOn())
            self.showing = self._mood = None

    def _direct_camera(self) -> None:
        if self._replay and self.replay_bar.close_button.isChecked():
            self.viewport.glide_to(self._replay.close_view(self.viewport.camera))
        else:
            self.viewport.glide_to(wanted_camera(self.view, self.viewport.camera, self.viewport.aspect))

    def _show(self) -> bool:
        self.view = view = self.game.view(None)
        self.showing = self.showing if view.fall or (self._replay and self.game.has_guests) else None
        if self.readied and not self._may_make(self.readied):
            self.readied = None
        viewport, replay = self.viewport, self._replay
        if (mood := (view.held is None, view.fall is None, len(view.tower), viewport.aspect, replay)) != self._mood:
            self._mood = mood
            # While a die just let go may still bring the tower down, the view widens to show all of it.
            self._direct_camera()
        self._show_turn()
        self.replay_bar.show_replay(replay)
        self.shared.speaker.play(view.table.knocks)
        self.seats.show_view(view, self.game.seats_here)
        self.aim_inset.show_aim(view, viewport.camera)
        frame = self.showing.frame if self.showing else Frame(view.table.scene, view.table.offset_mm)
        glows = highlighted(view) | ({replay.giving_way.die: GIVES_WAY} if replay else {})
        viewport.display(frame.scene, Overlay(None, glows, frame.offset_mm))
        self.shown.emit()
        return self.game.busy or (self.showing is not None and self.showing.playing)
