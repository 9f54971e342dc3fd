"""TowerBrix in the window: turns the mouse and the keys into commands, and shows a view."""

import math
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QHideEvent, QKeyEvent

from turmbau.base.errors import IllegalMove, TurmbauError
from turmbau.base.language import tr
from turmbau.base.message import for_players
from turmbau.geometry.picking import Hit
from turmbau.physics.statics import Stability
from turmbau.play.access import Access
from turmbau.play.aids import Margins
from turmbau.play.bricks import BrickView, Stage, commands
from turmbau.play.building import Hand, Hold, PlaceHeld, PutBack, Redo, Steady, Stow, Take, Undo
from turmbau.play.description import shape_line, stability_line
from turmbau.play.messages import Command
from turmbau.presentation.bricks import moves
from turmbau.presentation.bricks.hint_ghost import HintGhost
from turmbau.presentation.bricks.scenery import HOME, highlighted, in_hands_of_others
from turmbau.presentation.bricks.texts import AT_THE_WINDOW, brick_line, headline
from turmbau.presentation.plans.plan import Plan
from turmbau.render.renderer import Overlay
from turmbau.scene.pieces import Piece
from turmbau.window.bricks import last_step
from turmbau.window.bricks.card_list import CardList
from turmbau.window.bricks.footer import BrickFooter
from turmbau.window.bricks.peeking import Peeking
from turmbau.window.bricks.table_area import TableArea
from turmbau.window.bricks.team_panel import TeamPanel
from turmbau.window.widgets.basics import column, row
from turmbau.window.widgets.building_controls import BuildingControls
from turmbau.window.widgets.game_screen import GameScreen
from turmbau.window.widgets.keys import bind_keys
from turmbau.window.widgets.plan_dialog import PlanDialog
from turmbau.window.widgets.questions import confirm
from turmbau.window.widgets.shared import Shared


class BrickScreen(GameScreen):
    """People at one screen share one mouse, so their building counts as the first sighted person's."""

    def __init__(self, shared: Shared) -> None:
        table_area = TableArea()
        super().__init__(shared, table_area.viewport)
        self.game: Access[BrickView]
        self.view: BrickView
        self.withheld: tuple[type[Command], ...] = ()
        """The commands for which a lesson shows no button yet."""
        self.hint_ghost, self._peeking = HintGhost(), Peeking(self)
        self._builder: int | None = None
        self._seated: object = None
        self._margins = Margins(shared.worker)
        self._stability: Stability | None = None
        self._advice = self._news = ""
        self.table_area, self.team, self.footer = table_area, TeamPanel(), BrickFooter()
        self.cards = CardList(table_area.picture)
        self.controls = BuildingControls(self.viewport, self._submit, self.do)
        middle = row(self.team, table_area, self.cards)
        whole = column(middle, self.footer)
        for layout in (middle, whole):
            layout.setSpacing(0)
        self.setLayout(whole)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._connect()

    def _connect(self) -> None:
        viewport, team = self.viewport, self.team
        viewport.pointed.connect(self._show_table)
        viewport.clicked.connect(partial(self.do, self._click))
        viewport.dragged_piece.connect(partial(self.do, self._start_carrying))
        viewport.stroked.connect(lambda stroke: self.give(last_step.by_stroke(self.view, stroke)))
        self.cards.hovered.connect(self._show_table)
        self.footer.changed.connect(self._show)
        self._peeking.changed.connect(partial(self.do, self._note_reading))
        team.commanded.connect(lambda seat, command: self.do(partial(self._submit_from_seat, seat, command)))
        team.peeked.connect(self._peeking.peek)
        team.bots_wait.clicked.connect(lambda on: self.give(commands.PauseBots(on)))
        team.bots_help.clicked.connect(lambda on: self.give(commands.Invite(on)))
        keys: dict[str, Callable[[], object]] = {
            "Space": self.footer.offers.choose_usual,
            "N": self._take_next,
            "Esc": lambda: self._submit(PutBack()) if self._hand.pieces else None,
            "Del": self._to_supply,
            "Backspace": self._to_supply,
            "Ctrl+Z": partial(self._submit, Undo()),
            "Ctrl+Shift+Z": partial(self._submit, Redo()),
            "H": partial(self._submit, commands.AskHint()),
            "P": self._point,
            "F": partial(viewport.look, HOME),
        }
        bind_keys(self, keys | self.controls.keys | viewport.camera_keys() | viewport.pointer_keys(), self.do)

    def start(self, game: Access[BrickView]) -> None:
        self.game, self.view, self.withheld, self._news = game, game.view(None), (), ""
        self._seated = None
        self.footer.suggest(self.view, anew=True)
        self.table_area.forget_pictures()
        self.viewport.grid_mm = self.view.sizes.brick_width_mm / 2
        self.viewport.banner.hide()
        self.viewport.look(HOME)
        self.do()

    def _follow_the_seats(self) -> None:
        """In a hosted game, they can change hands."""
        view, people = self.game.view(None), self.game.seats_here
        if (seated := (people, [(seat.name, seat.bot) for seat in view.seats])) != self._seated:
            self._seated = seated
            self._peeking.seat(people, has_company=sum(not seat.bot for seat in view.seats) > 1)
            self._builder = min(people, key=lambda seat: view.seats[seat].blind, default=None)
            self.team.seat(view)

    # Secret cards

    def _note_reading(self) -> None:
        if self._peeking.peekers and self.game.allows(self._peeking.viewer, commands.Ready()):
            self.game.submit(self._peeking.viewer, commands.Ready())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self._peeking.press(event)
        self.viewport.notice_shift(event)

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        self._peeking.release(event)
        self.viewport.notice_shift(event)

    def changeEvent(self, event: QEvent) -> None:
        # A key that is let go in another window would never be heard of.
        if event.type() == QEvent.Type.ActivationChange:
            self._peeking.stop()

    def hideEvent(self, event: QHideEvent) -> None:
        self._peeking.stop()
        super().hideEvent(event)

    # Commands

    def _submit(self, command: Command) -> None:
        self.game.submit(self._builder, command)
        self.view = self.game.view(self._peeking.viewer)

    def give(self, command: Command) -> None:
        self.do(partial(self._submit, command))

    def _submit_from_seat(self, seat: int, command: Command) -> None:
        """From the buttons at a seat. Those at a bot's are pressed by the team."""
        self.game.submit(seat if seat in self._peeking.people else self._builder, command)

    def _press(self, command: Command, text: str) -> None:
        question = self.game.allows(self._builder, command) and moves.question_before(command, self.view)
        confirm(self, question, text, partial(self.give, command)) if question else self.give(command)

    def _offered(self, seat: int | None, command: Command) -> bool:
        return not isinstance(command, self.withheld) and self.game.allows(seat, command)

    @property
    def _hand(self) -> Hand:
        own = (hand for hand in self.view.hands if hand.seat == self._builder)
        return next((Hand(hand.held, hand.steadied) for hand in own), Hand())

    @property
    def _placed(self) -> tuple[Piece, ...]:
        return self.view.table.scene.pieces if self.view.table else ()

    def _hit(self) -> Hit | None:
        return self.viewport.hit((*self._placed, *(() if self._hand.held else self.view.supply)))

    @property
    def _pointed_id(self) -> str | None:
        hit = self._hit()
        return hit.piece.id if hit and hit.piece else None

    @property
    def _hinted_pose(self) -> Piece | None:
        """The hint's ghost, while the brick for it is held over it."""
        ghost = self.hint_ghost.piece
        hit = self.viewport.hit((*self._placed, ghost)) if ghost and self.hint_ghost.takes(self._hand.held) else None
        return ghost if hit and hit.piece is ghost else None

    def _click(self) -> None:
        hit = self._hit()
        if hit and self.view.stage is Stage.FINALE:
            strength, towards_viewer = self.footer.strength.value() / 100, self.viewport.camera.heading_deg + 180
            if step := last_step.by_click(self.view, hit, strength, towards_viewer % 360):
                self._submit(step)
        elif pose := self._hinted_pose:
            landing = Steady if self.hint_ghost.needs_holding else PlaceHeld
            self._submit(landing(pose.position_mm, pose.rotation))
        elif self._hand.held:
            ghost = self.controls.ghost()
            over_supply = ghost and self.view.supply_area.covers(ghost.position_mm)
            self._submit(Stow()) if over_supply else self.controls.put_down()
        elif hit and hit.piece:
            self._submit(Take(hit.piece.id))

    def _start_carrying(self) -> None:
        if (id := self._pointed_id) and self.game.allows(self._builder, Take(id)):
            self._submit(Take(id))
            self.viewport.carrying = True

    def _take_next(self) -> None:
        """From the supply; pressed again, the one after it."""
        if held := self._hand.held:
            self._submit(Stow())
        ids = [piece.id for piece in self.view.supply]
        if not ids:
            raise IllegalMove(tr("the supply is empty"))
        self._submit(Take(ids[(ids.index(held.id) + 1) % len(ids)] if held else ids[0]))

    def _to_supply(self) -> None:
        if not self._hand.held and (id := self._pointed_id):
            self._submit(Take(id))
        if self._hand.held:
            self._submit(Stow())

    def _point(self) -> None:
        if id := self._pointed_id:
            self._submit(commands.Point(id))

    # Time and showing

    def _step(self) -> None:
        self.game.tick()

    def _show(self) -> bool:
        self._follow_the_seats()
        self.view = view = self.game.view(self._peeking.viewer)
        self.footer.suggest(view)
        self.team.show_view(view, self._offered, self._builder, self._peeking.peekers)
        self.cards.show_view(view, self._peeking.peekers)
        title, self._advice = headline(view, self.footer.mix, self._builder, AT_THE_WINDOW)
        self._show_footer(view, title)
        self._announce(view, title)
        by_stroke = view.stage is Stage.FINALE and self._builder is not None and last_step.takes_strokes(view)
        self.viewport.stroke_caption = partial(last_step.caption, view) if by_stroke else None
        wants_margin = self._show_tower(view)
        self._show_table()
        self.shown.emit()
        return self.game.busy or wants_margin

    def _show_footer(self, view: BrickView, title: str) -> None:
        deal = moves.deal_of(view, self.footer.mix, self.footer.extra_to.currentIndex())
        every = moves.buttons(view, partial(self.game.allows, self._builder), deal, self._peeking.people)
        shown = [(command, text) for command, text in every.items() if not isinstance(command, self.withheld)]
        has_usual = bool(shown) and moves.is_usual(shown[0][0], view)
        offers = [(text, partial(self._press, command, text)) for command, text in shown]
        if view.stage is Stage.OPEN and view.solution and view.solution.tower:
            offers.insert(1, (tr("Building plan"), partial(self._show_plan, view)))
        self.footer.show_view(view, title, offers, has_usual)

    def _show_plan(self, view: BrickView) -> None:
        assert view.solution
        foundations = len(view.challenge.foundations.areas) if view.challenge and view.challenge.foundations else 0
        PlanDialog(self, Plan(view.solution.tower, view.solution.order, foundations, view.sizes), []).show()

    def _announce(self, view: BrickView, title: str) -> None:
        """A hint or a round's result stays over the table for as long as it holds."""
        news = for_players(view.hint.text) if view.hint else f"{title}\n{self._advice}" if view.result else ""
        if news != self._news:
            self._news = news
            self.viewport.announce(news, math.inf) if news else self.viewport.banner.hide()

    def _show_tower(self, view: BrickView) -> bool:
        """Whether its margin is still being worked out."""
        table = view.table
        wanted = table is not None and self._shared.markers.weakest_joint and view.limits.aided
        self._stability = self._margins.of(table.resting) if table and wanted else None
        lines = [shape_line(view.facts)]
        lines += [for_players(stability_line(self._stability, view.facts.pieces))] if self._stability else []
        self.cards.tower.setText("\n".join(lines) if view.facts.pieces and not view.limits.silent else "")
        if table:
            self._shared.speaker.play(table.knocks)
        return wanted and not self._stability

    def _show_the_guests(self, ghost: Piece | None) -> None:
        """The held brick follows the pointer on their screens too. It stays turned as the player has turned it."""
        if self.game.has_guests and ghost and (held := self._hand.held) and held.position_mm != ghost.position_mm:
            with suppress(TurmbauError):  # a guest may just have ended the round
                self._submit(Hold(ghost.position_mm, held.rotation))

    def _show_table(self) -> None:
        if not hasattr(self, "view"):
            return
        view, hand = self.view, self._hand
        if not view.table:
            self.footer.advice.setText(self._advice)
            self.table_area.describe(view)
            return
        aided, pointed = view.limits.aided and not view.table.moving, None if hand.held else self._pointed_id
        ghost, glows, advice = self.controls.show(view.table.scene, hand, warns=aided)
        self._show_the_guests(ghost)
        self.hint_ghost.follow(view, hand.held)
        if self._hinted_pose:
            ghost, advice = None, tr("Click to put it where the hint shows.")
        if not advice and (about := brick_line(view, pointed or "")):
            advice = f"{self._advice}\n{about}"
        self.footer.advice.setText(advice or self._advice)
        markers = self._shared.markers.of(view.table.resting, self._stability) if aided else ()
        glows = highlighted(view, self.cards.hovered_verdict, pointed, in_hands_of_others(view, self._builder) | glows)
        overlay = Overlay(ghost, glows, markers=markers, guide=self.hint_ghost.piece)
        self.table_area.draw(view, view.table, hand.held, overlay)
