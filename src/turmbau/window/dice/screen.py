"""Würfelturm in the window: turns the mouse and the keys into a `DiceGame`'s moves, and shows it."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QPoint, QPointF, Qt, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from turmbau.base.errors import TurmbauError
from turmbau.base.language import marked, tr
from turmbau.physics.ticks import TICK_S
from turmbau.play.dice.bots import DiceBots
from turmbau.play.dice.game import DiceGame, Mischief, Seat
from turmbau.play.narration import fall_lines
from turmbau.play.table import Frame
from turmbau.render.camera import Camera
from turmbau.render.looks import SEAT_PAINTS, Rgb
from turmbau.render.renderer import Overlay
from turmbau.rules.dice import BYSTANDER, MOST_SEATS, Phase
from turmbau.scene.rotations import Vector, vector
from turmbau.window.dice.director import Handover, Replay, eased, wanted_camera
from turmbau.window.dice.panels import BYSTANDER_PAINT, SeatPanel, TurnPanel
from turmbau.window.dice.widgets import FITS, AimView
from turmbau.window.widgets.basics import bind_keys, column, row
from turmbau.window.widgets.clock import Clock
from turmbau.window.widgets.offers import Offer
from turmbau.window.widgets.shared import Shared
from turmbau.window.widgets.viewport import Viewport

BOT_PAUSE_S = 0.9
_AIM_MM_A_PIXEL = 0.08
_AIM_MM_A_KEY = 0.5
_AIMING = marked("Mouse or arrows: aim · hold Shift or the right button: steady · click or Space: let go")


class DiceScreen(QWidget):
    left = Signal()
    again = Signal()
    shown = Signal()

    def __init__(self, shared: Shared) -> None:
        super().__init__()
        self._shared = shared
        self.game: DiceGame
        self._bots: DiceBots
        self.showing: Replay | Handover | None = None
        self._wanted: Camera | None = None
        self._mood: object = None
        self._pointer: QPointF | None = None
        self.view, self.seats, self.turn = Viewport(), SeatPanel(), TurnPanel()
        self.aim_view = AimView(self.view)
        self.aim_view.move(14, 14)
        self.clock = Clock(self, self._step, self._show)
        table = column(self.view, self.turn)
        table.setSpacing(0)
        whole = row(self.seats, table)
        whole.setSpacing(0)
        self.setLayout(whole)
        self.setFocusProxy(self.view)

        self.view.pointed.connect(self._point)
        self.view.clicked.connect(partial(self.do, self._click))
        self.view.camera_taken.connect(self._leave_camera)
        self.seats.mischief.connect(lambda seat, kind: self.do(partial(self._make_mischief, seat, kind)))
        self.turn.thrown.chosen.connect(lambda face: self.do(partial(self._pick_face, face)))
        keys: dict[str, Callable[[], object]] = {
            "Space": self._usual_move,
            "Return": self._usual_move,
            "Esc": lambda: self.game.withdraw() if self._person_is_aiming else None,
            "F": self._direct_camera,
            "0": partial(self._make_mischief, BYSTANDER, "shake"),
        }
        keys |= {str(seat + 1): partial(self._make_mischief, seat, "shake") for seat in range(MOST_SEATS)}
        for key, (right, away) in {"Left": (-1, 0), "Right": (1, 0), "Up": (0, 1), "Down": (0, -1)}.items():
            keys[key] = partial(self._shift_aim, right * _AIM_MM_A_KEY, away * _AIM_MM_A_KEY)
        # Shift steadies the hand, so these keys must work with it too.
        keys |= {f"Shift+{key}": work for key, work in keys.items() if len(key) > 1}
        bind_keys(self, keys | self.view.camera_keys(), self.do)

    def start(self, game: DiceGame) -> None:
        self.game, self._bots, self.showing, self._mood = game, DiceBots(game, BOT_PAUSE_S), None, None
        game.table.filming = True
        self.view.banner.hide()
        self.view.look(wanted_camera(game, Camera(heading_deg=104, pitch_deg=27), self.view.aspect))
        self.do(lambda: None)

    def hideEvent(self, event: QHideEvent) -> None:
        self.clock.stop()

    def showEvent(self, event: QShowEvent) -> None:
        self.clock.wake()

    def do(self, work: Callable[[], object]) -> None:
        """Every move goes through here; a refused one is answered with its reason."""
        try:
            work()
        except TurmbauError as error:
            self.view.announce(tr("Not now: {error}.", error=error), 3)
        self.view.setFocus()
        self._show()
        if self.isVisible():
            self.clock.wake()

    # Moves

    @property
    def _person_is_aiming(self) -> bool:
        return self.game.arm is not None and not self.game.player.bot

    def _usual_move(self) -> None:
        if self._person_is_aiming:
            self.game.let_go()
        else:
            self.turn.offers.choose(0)

    def _click(self) -> None:
        game = self.game
        if self._person_is_aiming:
            game.let_go()
        elif not (game.player.bot or game.fall) and (hit := self.view.hit(game.table.scene.pieces)):
            if game.state.phase is Phase.THROW:
                game.throw(hit.point_mm, self.turn.dice_count.value())
            elif hit.piece:
                game.pick_up(hit.piece.id)

    def _pick_face(self, face: int) -> None:
        if not self.game.player.bot:
            self.game.state.require_stack(self.game.state.turn, face)
            self.game.pick_up()

    def _point(self) -> None:
        """The hand follows the pointer's motion, not its place, so the die does not jump when it is taken up."""
        before, self._pointer = self._pointer, self.view.pointer
        if before is not None and self._pointer is not None:
            moved = (self._pointer - before) * _AIM_MM_A_PIXEL
            self._shift_aim(moved.x(), -moved.y())

    def _shift_aim(self, right_mm: float, away_mm: float) -> None:
        if self._person_is_aiming and self.game.arm:
            (x, y, _), (right_x, right_y, _) = self.game.arm.aim_mm, self.view.camera.basis[0]
            self.game.aim(x + right_mm * right_x - away_mm * right_y, y + right_mm * right_y + away_mm * right_x)

    def _make_mischief(self, seat: int, kind: Mischief) -> None:
        if seat < len(self.game.seats):
            self.game.make_mischief(seat, kind, heading_deg=self.view.camera.heading_deg + 90)

    def _replay(self) -> None:
        if self.game.fall:
            self.showing = Replay(self.game.fall, list(self.game.table.film))

    def _hand_over(self) -> None:
        if self.game.fall:
            self.showing = Handover(self.game.fall, self.game.table.scene, self._place_of_seat)

    def _place_of_seat(self, seat: int) -> Vector:
        """A point just outside the view, beside that seat's panel."""
        panel, camera = self.seats.views[seat], self.view.camera
        y = self.view.mapFromGlobal(panel.mapToGlobal(QPoint(0, panel.height() // 2))).y()
        ray = camera.ray(-1.15, 1 - 2 * y / self.view.height(), self.view.aspect)
        return vector(camera.eye + 0.7 * camera.distance_mm * ray)

    def _offers(self) -> tuple[str, str, list[Offer]]:
        """The title, the advice, and the moves that a person can make now."""
        game, state = self.game, self.game.state
        if isinstance(self.showing, Handover):
            return game.news[-1], "", []
        if game.fall:
            title = tr("The die slips off") if game.fall.slip else tr("Collapse!")
            return title, game.news[-1], [(tr("Go on"), self._hand_over), (tr("Slow replay"), self._replay)]
        if state.winner is not None:
            told = tr(
                "Turns: {turns} · collapses: {collapses} · dice in the tower: {height}",
                turns=state.turns,
                collapses=state.collapses,
                height=state.height,
            )
            return (
                tr("{winner} wins!", winner=state.names[state.winner]),
                told,
                [(tr("Play again"), self.again.emit), (tr("Start screen"), self.left.emit)],
            )
        if state.phase is Phase.BYSTANDER:
            offers: list[Offer] = [(tr("Decline"), partial(game.bystander_decides, None))]
            if state.bystander_may_join:
                offers.insert(
                    0, (tr("Join in"), lambda: game.bystander_decides(Seat(self.turn.newcomer.text().strip())))
                )
            return (
                tr("The bystander felled the tower"),
                tr("They may join the game with the fallen dice, if a seat is free."),
                offers,
            )
        title = tr("{name}’s turn", name=game.player.name)
        if game.player.bot or game.busy:
            return title, tr(_AIMING) if self._person_is_aiming else game.news[-1], []
        if state.phase is Phase.THROW:
            advice, offers = (
                tr("Press Space, or click where to throw."),
                [(tr("Throw"), lambda: game.throw(None, self.turn.dice_count.value()))],
            )
        else:
            advice, offers = (
                tr("Press Space, or click a marked die."),
                [(tr("Stack the {needed}", needed=state.needed), game.pick_up), (tr("Pass"), game.pass_on)],
            )
        return title, advice, offers + [(tr("Straighten"), game.straighten)] * (state.height > 1)

    # Time and showing

    def _step(self) -> None:
        if self._wanted:
            wanted = self._wanted
            self.view.camera = eased(self.view.camera, wanted, TICK_S)
            self.view.update()
            self._wanted = None if self.view.camera == wanted else wanted
        if self.showing:
            self.showing.step()
            if self.showing.over:
                if isinstance(self.showing, Handover):
                    self.game.carry_on()
                self.showing, self._mood = None, None
            return
        if self._person_is_aiming and self.game.arm:
            self.game.arm.steadying = self.view.gripping
        self._bots.step()

    def _leave_camera(self) -> None:
        self._wanted = None

    def _direct_camera(self) -> None:
        self._wanted = wanted_camera(self.game, self.view.camera, self.view.aspect)

    def _show(self) -> bool:
        game, view = self.game, self.view
        if (mood := (game.arm, game.fall, game.state.height, view.aspect)) != self._mood:
            self._mood = mood
            # While a die just let go may still bring the tower down, the view widens to show all of it.
            self._direct_camera()
            if game.fall:
                view.announce("\n".join(fall_lines(game.fall.collapse.causes, game.fall.slip)), math.inf)
            elif view.banner.property("lasting"):
                view.banner.hide()
        if isinstance(self.showing, Replay) and game.fall:
            view.announce(
                "\n".join([self.showing.caption, *fall_lines(game.fall.collapse.causes, game.fall.slip)]), math.inf
            )

        self._shared.speaker.play(game.table.take_knocks())
        title, advice, offers = self._offers()
        self.seats.show_game(game)
        self.turn.show_game(game, title, advice, [(text, partial(self.do, work)) for text, work in offers])
        view.locked = self._person_is_aiming
        view.setCursor(Qt.CursorShape.BlankCursor if view.locked else Qt.CursorShape.ArrowCursor)
        self.aim_view.setVisible(game.arm is not None)
        if game.arm and (held := game.held):
            self.aim_view.show_aim(held, game.column, np.array(view.camera.basis[0]), game.arm.breath)
        frame = self.showing.frame if self.showing else Frame(game.table.scene, game.table.offset_mm)
        view.display(frame.scene, Overlay(None, self._glows(), frame.offset_mm))
        self.shown.emit()
        return bool(game.busy or self.showing or self._wanted or self._bots.on_the_move)

    def _glows(self) -> dict[str, Rgb]:
        if self.game.fall:
            takers = self.game.fall.takers.items()
            return {id: BYSTANDER_PAINT if seat == BYSTANDER else SEAT_PAINTS[seat] for id, seat in takers}
        return {} if self.game.busy else dict.fromkeys(self.game.matching, FITS)
