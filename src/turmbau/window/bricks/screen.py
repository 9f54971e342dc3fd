"""TowerBrix in the window: turns the mouse and the keys into a `BrickGame`'s moves, and shows it."""

import math
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QHideEvent, QKeyEvent, QPixmap, QShowEvent
from PySide6.QtWidgets import QWidget

from turmbau.base.errors import IllegalMove, TurmbauError
from turmbau.base.language import tr
from turmbau.cards.decks import Card
from turmbau.geometry.picking import Hit
from turmbau.physics.statics import Stability, stability
from turmbau.play.bricks import finales, progress
from turmbau.play.bricks.bots import BrickBots
from turmbau.play.bricks.game import BrickGame, Stage
from turmbau.play.bricks.round import NO_MOVING, SILENT, TIMED
from turmbau.play.bricks.supply import supply_area
from turmbau.play.description import piece_line, shape_line, stability_line
from turmbau.play.seat_at_work import SeatAtWork
from turmbau.render.renderer import Overlay
from turmbau.scene.model import Scene
from turmbau.scene.pieces import Piece, block
from turmbau.window.bricks.card_list import HandPanel
from turmbau.window.bricks.footer import BrickFoot
from turmbau.window.bricks.offers import ScreenMoves, offers_for
from turmbau.window.bricks.table_view import HOME, BrickStage, highlighted
from turmbau.window.bricks.team_panel import TeamPanel
from turmbau.window.bricks.texts import guide_step, headline, visible_cards
from turmbau.window.widgets.basics import bind_keys, column, row, show_error
from turmbau.window.widgets.building_controls import Handling
from turmbau.window.widgets.clock import Clock
from turmbau.window.widgets.shared import Shared

BOT_PAUSE_S = 1.5
_UNAIDED = (SILENT, NO_MOVING, finales.SLAP)  # warnings and overlays would spoil these


class BrickScreen(QWidget):
    left = Signal()
    again = Signal()
    shown = Signal()

    def __init__(self, shared: Shared) -> None:
        super().__init__()
        self._shared, self._advice = shared, ""
        self._rested: Scene | None = None
        self._stability: Stability | None = None
        self.game: BrickGame
        self.bots: BrickBots
        self._peeking: int | None = None
        self._remembered = False
        self.guided = False
        """Whether a newcomer is told each next step."""
        self._has_peeked, self._guide_step = False, ""
        self.stage, self.team, self.foot = BrickStage(), TeamPanel(), BrickFoot()
        self.cards = HandPanel(self._picture_of)
        self.view = view = self.stage.view
        self.clock = Clock(self, self._step, self._show)
        middle = row(self.team, self.stage, self.cards)
        whole = column(middle, self.foot)
        for layout in (middle, whole):
            layout.setSpacing(0)
        self.setLayout(whole)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

        view.pointed.connect(self._show_table)
        view.clicked.connect(partial(self.do, self._click))
        view.dragged_piece.connect(partial(self.do, self._start_carrying))
        self.cards.hovered.connect(self._show_table)
        self.foot.changed.connect(self._show)
        self.team.signalled.connect(lambda *signal: self.do(partial(self._signal, *signal)))
        self.team.bots_wait.clicked.connect(lambda: self.do(self._pause_bots))
        keys: dict[str, Callable[[], object]] = {
            "Space": partial(self.foot.offers.choose, 0),
            "N": self._take_next,
            "Esc": lambda: self._undo() if self._persons_brick or self.game.round.steadied else None,
            "Del": self._to_supply,
            "Backspace": self._to_supply,
            "Ctrl+Z": self._undo,
            "Ctrl+Shift+Z": lambda: self.game.round.redo(self._at_work()),
            "H": lambda: self.game.ask_hint(),
            "P": self._point,
            "F": partial(view.look, HOME),
        }
        self._moves = ScreenMoves(
            again=self.again.emit,
            leave=self.left.emit,
            deal=lambda: self.game.deal(self.foot.mix, self.foot.extra_order(len(self.game.setup.team))),
            undo=self._undo,
            clear=lambda: self.game.round.clear(self._at_work()),
            give_up=self._give_up,
            watch_solver=lambda: self.bots.show_solution(),
        )
        self.handling = Handling(view, lambda: SeatAtWork(self.game.round, self._at_work()), self.do)
        bind_keys(self, keys | self.handling.keys | view.camera_keys() | view.pointer_keys(), self.do)

    def start(self, game: BrickGame) -> None:
        self.game, self.bots = game, BrickBots(game, pause_s=BOT_PAUSE_S)
        self._peeking, self._remembered, self.guided, self._has_peeked = None, game.match.over, False, False
        self.team.seat(game)
        self.view.banner.hide()
        self.view.look(HOME)
        self.do(lambda: None)

    def do(self, work: Callable[[], object]) -> None:
        """Every move goes through here; a refused one is answered with its reason."""
        try:
            work()
        except TurmbauError as error:
            self.view.announce(tr("Not now: {error}.", error=error), 3)
        self.setFocus()
        self._show()
        if self.isVisible():
            self.clock.wake()

    # Secret cards: shown only while a seat's key or button is down

    def _seat_of_key(self, event: QKeyEvent) -> int | None:
        seat = event.key() - Qt.Key.Key_1
        return seat if not event.isAutoRepeat() and seat in range(len(self.game.setup.team)) else None

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if (seat := self._seat_of_key(event)) is not None:
            self.do(partial(self._signal, seat, "peek"))

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if self._seat_of_key(event) is not None:
            self._hide_cards()

    def _hide_cards(self) -> None:
        if self._peeking is not None:
            self._peeking = None
            self._show()

    def changeEvent(self, event: QEvent) -> None:
        # A key that is let go in another window would never be heard of.
        if event.type() == QEvent.Type.ActivationChange:
            self._hide_cards()

    def hideEvent(self, event: QHideEvent) -> None:
        self._hide_cards()
        self.clock.stop()

    def showEvent(self, event: QShowEvent) -> None:
        self.clock.wake()

    def _signal(self, seat: int, kind: str, index: int = 0) -> None:
        round = self.game.round
        if kind in ("peek", "hide"):
            self._peeking = seat if kind == "peek" and not round.team[seat].bot else None
            if self._peeking is not None and self.game.stage is Stage.BUILD:
                round.read(seat)
                self._has_peeked = True
        elif kind == "thumb":
            round.show_thumb(seat, not round.thumbs[seat])
        elif kind == "no":
            round.say_no(seat)
        else:
            round.waive(seat, index)

    def _picture_of(self, card: Card) -> QPixmap | None:
        return self.stage.picture(card, self.game.examples.get(card.id))

    # Building

    @property
    def _builder(self) -> int:
        """People at one screen share one mouse; their moves count as the first sighted person's."""
        round = self.game.round
        people = [seat for seat, mate in enumerate(round.team) if not mate.bot]
        if not people:
            raise IllegalMove(tr("only bots are playing"))
        return min(people, key=lambda seat: seat == round.blind_seat)

    @property
    def _persons_brick(self) -> Piece | None:
        return None if self.bots.carrier else self.game.round.held

    def _at_work(self) -> int:
        self.game.require(Stage.BUILD, Stage.OPEN)
        builder = self._builder
        self.game.round.require_builder(builder)
        self.bots.make_way()
        return builder

    def _hit(self) -> Hit | None:
        round = self.game.round
        return self.view.hit((*round.table.scene.pieces, *(() if self._persons_brick else round.supply)))

    def _click(self) -> None:
        game, hit = self.game, self._hit()
        if hit and game.stage is Stage.FINALE:
            self._perform(hit)
        elif hit and self._persons_brick:
            game.round.stow() if supply_area().covers(hit.point_mm) else self.handling.put_down()
        elif hit and hit.piece:
            game.round.take(self._at_work(), hit.piece.id)

    def _start_carrying(self) -> None:
        if (
            self.game.stage in (Stage.BUILD, Stage.OPEN)
            and not self._persons_brick
            and (hit := self._hit())
            and hit.piece
        ):
            self.game.round.take(self._at_work(), hit.piece.id)
            self.view.carrying = True

    def _take_next(self) -> None:
        """From the supply; pressed again, the one after it."""
        builder, round = self._at_work(), self.game.round
        after = round.held.id if round.held else None
        round.stow()
        ids = [piece.id for piece in round.supply]
        if not ids:
            raise IllegalMove(tr("the supply is empty"))
        round.take(builder, ids[(ids.index(after) + 1) % len(ids)] if after in ids else ids[0])

    def _to_supply(self) -> None:
        hit, builder = self._hit(), self._at_work()
        if not self.game.round.held and hit and hit.piece:
            self.game.round.take(builder, hit.piece.id)
        self.game.round.stow()

    def _undo(self) -> None:
        self.game.round.undo(self._at_work())

    def _point(self) -> None:
        if (hit := self._hit()) and hit.piece:
            self.game.round.point(self._builder, hit.piece.id)

    def _pause_bots(self) -> None:
        self.bots.paused = self.team.bots_wait.isChecked()
        self.bots.make_way()

    def _perform(self, hit: Hit) -> None:
        game, strength = self.game, self.foot.strength.value() / 100
        by, scene = game.setup.team[self._builder].name, game.round.table.last_rest
        x, y, _ = scene.pieces[0].position_mm
        outwards = math.degrees(math.atan2(hit.point_mm[1] - y, hit.point_mm[0] - x))
        if game.setup.challenge == finales.PULL_BRICK:
            if hit.piece and not hit.piece.supply:
                game.perform(finales.pull_brick(by, scene, hit.piece.id, self.view.camera.heading_deg + 180))
        elif hit.piece:
            raise IllegalMove(tr("click beside the tower, not on it"))
        else:
            game.perform(
                (finales.slap if game.setup.challenge == finales.SLAP else finales.pull_paper)(by, outwards, strength)
            )

    def _give_up(self) -> None:
        self.bots.make_way()
        self.game.give_up()

    # Time and showing

    def _step(self) -> None:
        hint = self.game.hint
        self.bots.step()
        if self.game.hint and self.game.hint is not hint:
            self.view.announce(self.game.hint.text, 12)
        if self.game.match.over and not self._remembered:
            self._remembered = True
            try:
                progress.remember(self.game)
            except TurmbauError as error:
                show_error(self, error)

    def _show(self) -> bool:
        game, round = self.game, self.game.round
        self.foot.suggest(game)
        self.team.show_game(game, self.bots)
        self.cards.show_cards(*visible_cards(game, self._peeking))
        self._shared.speaker.play(round.table.take_knocks())
        self._show_tower()
        offers = [(text, partial(self.do, work)) for text, work in offers_for(game, self._moves, self._covered)]
        title, self._advice = headline(game, self.foot.mix)
        self.foot.show_game(game, title, offers)
        if self.guided and (step := guide_step(game, self._has_peeked)) != self._guide_step:
            self._guide_step = step
            self.view.announce(step, math.inf) if step else self.view.banner.hide()
        self._show_table()
        ticking = round.challenge == TIMED and game.stage is Stage.BUILD and not round.unread
        unremembered = game.match.over and not self._remembered
        self.shown.emit()
        return bool(game.pending or self.bots.active or ticking or unremembered)

    def _show_tower(self) -> None:
        round = self.game.round
        scene, wanted = round.table.last_rest, self._shared.insight.weakest_joint and round.challenge not in _UNAIDED
        if scene is not self._rested:
            self._rested, self._stability = scene, None
            supply = block("supply", (*supply_area().size_mm, 1), 1, (*supply_area().center_mm, 0))
            self.view.keep_in_view(scene.with_pieces((*scene.pieces, supply)), scene.pieces)
        self._stability = (self._stability or stability(scene, seen=True)) if wanted else None
        lines = [shape_line(round.signal.facts), *map(stability_line, filter(None, [self._stability]))]
        self.cards.tower.setText("\n".join(lines) if scene.pieces and round.challenge != SILENT else "")

    @property
    def _covered(self) -> bool:
        """Whether the one who is looking at the screen is the blind seat."""
        round = self.game.round
        people = [seat for seat, mate in enumerate(round.team) if not mate.bot]
        blind = round.blind_seat
        return self.game.stage is Stage.BUILD and blind in people and (self._peeking == blind or people == [blind])

    def _show_table(self) -> None:
        if not hasattr(self, "game"):
            return
        game, hit = self.game, self._hit()
        round = game.round
        building = game.stage in (Stage.BUILD, Stage.OPEN) and not self.bots.carrier
        aided = round.challenge not in _UNAIDED or round.open
        ghost, glows, advice = self.handling.show(
            SeatAtWork(round, 0) if building else None, aided and not round.table.moving
        )
        if not advice and round.challenge != SILENT and hit and hit.piece and hit.piece.id in round.signal.facts.pieces:
            advice = piece_line(round.signal.facts.pieces[hit.piece.id])
        self.foot.advice.setText(advice or self._advice)
        markers = (
            self._shared.insight.markers(round.table.last_rest, self._stability)
            if aided and not round.table.moving
            else ()
        )
        ghost, glows = highlighted(game, self.cards.hovered_verdict, hit, ghost, glows)
        self.stage.show_table(
            game,
            self._covered,
            self.bots.carrier.in_the_air if self.bots.carrier else (),
            Overlay(ghost, glows, markers=markers),
        )
