"""TowerBrix in the window: turns the mouse and the keys into commands, and shows a view."""

import math
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QHideEvent, QKeyEvent

from turmbau.base.errors import IllegalMove
from turmbau.base.language import marked, tr
from turmbau.geometry.picking import Hit
from turmbau.physics.statics import Stability
from turmbau.play.aids import Margins
from turmbau.play.bricks import BrickView, Stage, commands
from turmbau.play.building import Clear, Hand, Redo, Stow, Take, Undo
from turmbau.play.core import Core
from turmbau.play.description import piece_line, shape_line, stability_line
from turmbau.play.messages import Command, GoOn
from turmbau.render.renderer import Overlay
from turmbau.window.bricks.card_list import CardList
from turmbau.window.bricks.footer import BrickFooter
from turmbau.window.bricks.table_area import HOME, TableArea, highlighted
from turmbau.window.bricks.team_panel import TeamPanel
from turmbau.window.bricks.texts import guide_step, headline, listed_cards
from turmbau.window.widgets.basics import bind_keys, column, row
from turmbau.window.widgets.building_controls import BuildingControls
from turmbau.window.widgets.game_screen import GameScreen
from turmbau.window.widgets.offers import Offer
from turmbau.window.widgets.shared import Shared

_BUTTONS: dict[Command, str] = {
    commands.Finish(): marked("Finished!"),
    GoOn(): marked("Go on"),
    commands.ShowSolution(): marked("Watch the solver"),
    commands.AskHint(): marked("Hint"),
    Undo(): marked("Undo"),
    Clear(): marked("Clear"),
    commands.GiveUp(): marked("Give up"),
}


class BrickScreen(GameScreen):
    """People at one screen share one mouse, so their building counts as the first sighted person's."""

    def __init__(self, shared: Shared) -> None:
        table_area = TableArea()
        super().__init__(shared, table_area.viewport)
        self.game: Core[BrickView]
        self.view: BrickView
        self.guided = False
        """Whether a newcomer is told each next step."""
        self._people: list[int] = []
        self._builder: int | None = None
        self._peeking: int | None = None
        self._margins = Margins(shared.worker)
        self._stability: Stability | None = None
        self._advice = self._guide_step = self._hint = ""
        self.table_area, self.team, self.footer = table_area, TeamPanel(), BrickFooter()
        self.cards = CardList(table_area.picture)
        middle = row(self.team, table_area, self.cards)
        whole = column(middle, self.footer)
        for layout in (middle, whole):
            layout.setSpacing(0)
        self.setLayout(whole)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

        viewport = self.viewport
        viewport.pointed.connect(self._show_table)
        viewport.clicked.connect(partial(self.do, self._click))
        viewport.dragged_piece.connect(partial(self.do, self._start_carrying))
        self.cards.hovered.connect(self._show_table)
        self.footer.changed.connect(self._show)
        self.team.commanded.connect(lambda seat, command: self.do(partial(self._submit_from_seat, seat, command)))
        self.team.peeked.connect(lambda seat: self.do(partial(self._peek, seat)))
        self.team.bots_wait.clicked.connect(lambda on: self.do(partial(self._submit, commands.PauseBots(on))))
        keys: dict[str, Callable[[], object]] = {
            "Space": partial(self.footer.offers.choose, 0),
            "N": self._take_next,
            "Esc": lambda: self._submit(Undo()) if self._hand.pieces else None,
            "Del": self._to_supply,
            "Backspace": self._to_supply,
            "Ctrl+Z": partial(self._submit, Undo()),
            "Ctrl+Shift+Z": partial(self._submit, Redo()),
            "H": partial(self._submit, commands.AskHint()),
            "P": self._point,
            "F": partial(viewport.look, HOME),
        }
        self.controls = BuildingControls(viewport, self._submit, self.do)
        bind_keys(self, keys | self.controls.keys | viewport.camera_keys() | viewport.pointer_keys(), self.do)

    def start(self, game: Core[BrickView]) -> None:
        self.game, self.view, self._peeking, self.guided = game, game.view(None), None, False
        seats = self.view.seats
        self._people = [index for index, seat in enumerate(seats) if not seat.bot]
        self._builder = min(self._people, key=lambda seat: seats[seat].blind, default=None)
        self.team.seat(self.view)
        self.footer.suggest(self.view, anew=True)
        self.viewport.grid_mm = self.view.sizes.brick_width_mm / 2
        self.viewport.banner.hide()
        self.viewport.look(HOME)
        self.do()

    # Whose view it is: a lone person's; else a watcher's, but for while a seat's key or button is down

    @property
    def _viewer(self) -> int | None:
        return self._people[0] if len(self._people) == 1 else self._peeking

    def _peek(self, seat: int | None) -> None:
        self._peeking = seat if seat in self._people else None
        if len(self._people) > 1 and self.game.allows(self._peeking, commands.Ready()):
            self.game.submit(self._peeking, commands.Ready())

    def _seat_of_key(self, event: QKeyEvent) -> int | None:
        seat = event.key() - Qt.Key.Key_1
        return seat if not event.isAutoRepeat() and seat in self._people else None

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if (seat := self._seat_of_key(event)) is not None:
            self.do(partial(self._peek, seat))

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
        super().hideEvent(event)

    # Commands

    def _submit(self, command: Command) -> None:
        self.game.submit(self._builder, command)
        self.view = self.game.view(self._viewer)

    def _submit_from_seat(self, seat: int, command: Command) -> None:
        """From the buttons at a seat. Those at a bot's are pressed by the team."""
        self.game.submit(seat if seat in self._people else self._builder, command)

    @property
    def _hand(self) -> Hand:
        own = (hand for hand in self.view.hands if hand.seat == self._builder)
        return next((Hand(hand.held, hand.steadied) for hand in own), Hand())

    def _hit(self) -> Hit | None:
        placed = self.view.table.scene.pieces if self.view.table else ()
        return self.viewport.hit((*placed, *(() if self._hand.held else self.view.supply)))

    @property
    def _pointed_id(self) -> str | None:
        hit = self._hit()
        return hit.piece.id if hit and hit.piece else None

    def _click(self) -> None:
        hit = self._hit()
        if hit and self.view.stage is Stage.FINALE:
            self._do_last_step(hit)
        elif hit and self._hand.held:
            self._submit(Stow()) if self.view.supply_area.covers(hit.point_mm) else self.controls.put_down()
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

    def _do_last_step(self, hit: Hit) -> None:
        step, strength = self.view.limits.last_step, self.footer.strength.value() / 100
        x, y, _ = self.view.signals[-1].tower[0].position_mm
        outwards = math.degrees(math.atan2(hit.point_mm[1] - y, hit.point_mm[0] - x)) % 360
        if step == "pull_brick":
            if hit.piece and not hit.piece.supply:
                self._submit(
                    commands.PullBrick(hit.piece.id, heading_deg=(self.viewport.camera.heading_deg + 180) % 360)
                )
        elif hit.piece:
            raise IllegalMove(tr("click beside the tower, not on it"))
        else:
            self._submit(
                (commands.SlapTable if step == "slap" else commands.PullOutPaper)(strength, heading_deg=outwards)
            )

    def _offers(self) -> list[Offer]:
        view, allows = self.view, partial(self.game.allows, self._builder)
        if view.over:
            return self._ways_out
        if len(self._people) == 1 and allows(commands.Ready()):
            return [(tr("Start the clock"), partial(self._submit, commands.Ready()))]
        buttons: dict[Command, str] = {
            self.footer.deal(len(view.seats)): marked("Deal"),
            commands.JudgeNext(): marked("Next card") if view.unjudged else marked("Go on"),
            **_BUTTONS,
        }
        # These stay while they would be refused, and say why, so that no other button slides under the pointer.
        changes = () if view.limits.bricks_stay or not view.table else (Undo(), Clear())
        staying = {
            Stage.CHOOSE: list(buttons)[:1],
            Stage.BUILD: [commands.Finish(), *changes],
            Stage.OPEN: [GoOn(), *changes],
        }
        kept = staying.get(view.stage, []) if self._people else []
        return [
            (tr(text), partial(self._submit, command))
            for command, text in buttons.items()
            if command in kept or allows(command)
        ]

    # Time and showing

    def _step(self) -> None:
        self.game.tick()

    def _show(self) -> bool:
        self.view = view = self.game.view(self._viewer)
        self.footer.suggest(view)
        self.team.show_view(view, self.game.allows, self._builder)
        self.cards.show_cards(*listed_cards(view))
        title, self._advice = headline(view, self.footer.mix, self._builder)
        self.footer.show_view(view, title, self._guarded(self._offers()))
        if view.hint and view.hint.text != self._hint:
            self.viewport.announce(view.hint.text, 12)
        self._hint = view.hint.text if view.hint else ""
        if self.guided and (step := guide_step(view)) != self._guide_step:
            self._guide_step = step
            self.viewport.announce(step, math.inf) if step else self.viewport.banner.hide()
        wants_margin = self._show_tower(view)
        self._show_table()
        self.shown.emit()
        return self.game.busy or wants_margin

    def _show_tower(self, view: BrickView) -> bool:
        """Whether its margin is still being worked out."""
        table = view.table
        wanted = table is not None and self._shared.markers.weakest_joint and view.limits.aided
        self._stability = self._margins.of(table.resting) if table and wanted else None
        lines = [shape_line(view.facts), *([stability_line(self._stability)] if self._stability else [])]
        self.cards.tower.setText("\n".join(lines) if view.facts.pieces and not view.limits.silent else "")
        if table:
            self._shared.speaker.play(table.knocks)
        return wanted and not self._stability

    def _show_table(self) -> None:
        if not hasattr(self, "view"):
            return
        view, hit, hand = self.view, self._hit(), self._hand
        if not view.table:
            self.footer.advice.setText(self._advice)
            self.table_area.describe(view)
            return
        aided = view.limits.aided and not view.table.moving
        ghost, glows, advice = self.controls.show(view.table.scene, hand, warns=aided)
        if not advice and not view.limits.silent and (facts := view.facts.pieces.get(self._pointed_id or "")):
            advice = piece_line(facts)
        self.footer.advice.setText(advice or self._advice)
        markers = self._shared.markers.of(view.table.resting, self._stability) if aided else ()
        ghost, glows = highlighted(view, self.cards.hovered_verdict, hit, ghost, glows)
        self.table_area.draw(view, view.table, hand.held, Overlay(ghost, glows, markers=markers))
