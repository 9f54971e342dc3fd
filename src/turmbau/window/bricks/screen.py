"""TowerBrix in the window: turns the mouse and the keys into commands, and shows a view."""

from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QHideEvent, QKeyEvent
from PySide6.QtWidgets import QPlainTextEdit, QStackedWidget

from turmbau.base.language import tr
from turmbau.base.message import for_players
from turmbau.hand.bricks import BrickGrip, last_stroke
from turmbau.physics.statics import Stability
from turmbau.play.access import Access
from turmbau.play.authorship import Rewound
from turmbau.play.bricks import BrickView, Stage, commands
from turmbau.play.building import PutBack, Redo, Rewinding, Undo
from turmbau.play.description import stability_line
from turmbau.play.messages import Command
from turmbau.presentation.bricks import moves, scenery, texts
from turmbau.presentation.bricks.dealing import pick_of
from turmbau.presentation.instructions import AT_THE_WINDOW
from turmbau.render.renderer import Overlay
from turmbau.scene.builders import block
from turmbau.scene.pieces import Piece
from turmbau.window.bricks.cards import CardList
from turmbau.window.bricks.panels import TeamPanel
from turmbau.window.bricks.peeking import Peeking
from turmbau.window.widgets.basics import button, column, floating, label, panel, percent_slider, row
from turmbau.window.widgets.building_screen import BuildingScreen
from turmbau.window.widgets.dialogs import confirm
from turmbau.window.widgets.parts import Direction, FieldBox, Footer, Repeated
from turmbau.window.widgets.plan_dialog import PlanDialog
from turmbau.window.widgets.shared import Shared

_NEWS_S = 5


class BrickScreen(BuildingScreen):
    """People at one screen share one mouse, so their building counts as the first sighted person's."""

    game: Access[BrickView]
    view: BrickView
    grip: BrickGrip

    def __init__(self, shared: Shared) -> None:
        super().__init__(shared)
        self.withheld: tuple[type[Command], ...] = ()
        """The commands for which a lesson shows no button yet."""
        self._peeking = Peeking(self)
        self._seated: object = None
        self._stability: Stability | None = None
        self._advice = ""
        self.team, self.cards = TeamPanel(self.give, self._peeking), CardList(self.viewport, self._show_table)
        self._told: Rewound | None = None
        self.fields = Repeated(partial(FieldBox, self.guarded(self._pick), label_above=True), Direction.LeftToRight)
        self.fields.setSpacing(16)
        self._strength = percent_slider(least=5, value=100)
        self._strength.setFixedWidth(160)
        strength_label = label(tr("Or click, with this strength:"), "quiet", wraps=False)
        self._strength_row = panel(row(strength_label, self._strength))
        self._plan_button = button(tr("Building plan"), self._show_plan)
        self.footer = Footer(self.give, [], [self.fields, self._strength_row, self._plan_button])
        self._pole_tags = [floating(label(text, "tag"), over=self.viewport) for text in scenery.POLE_LABELS]
        self._table_area, self._blind_words = QStackedWidget(), QPlainTextEdit(readOnly=True)
        self._blind_words.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._blind_words.setProperty("role", "words")
        self._table_area.addWidget(self.viewport)
        self._table_area.addWidget(self._blind_words)
        self.setLayout(column(row(self.team, self._table_area, self.cards, spacing=0), self.footer, spacing=0))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._peeking.changed.connect(self.guarded(self._note_reading))
        self._bind_keys(
            {
                "Space": self.footer.buttons.press_usual,
                "N": lambda: self.grip.take_next(),
                "Esc": lambda: self.grip.submit(PutBack()) if self.grip.hand.pieces else None,
                "Ctrl+Z": partial(self._rewind, Undo),
                "Ctrl+Shift+Z": partial(self._rewind, Redo),
                "H": lambda: self.grip.submit(commands.AskHint()),
                "P": lambda: self.grip.point_out(),
                "F": partial(self.viewport.look, scenery.HOME),
            }
        )

    def start(self, game: Access[BrickView]) -> None:
        self.game, self.view, self.withheld, self._seated = game, game.view(None), (), None
        self._follow_the_seats()
        self._told = self.view.rewound
        self.cards.pictures.clear()
        self.viewport.grid_mm = self.view.sizes.brick_width_mm / 2
        self.viewport.look(scenery.HOME)
        self.do()

    def _follow_the_seats(self) -> None:
        """In a hosted game, they can change hands."""
        view, people = self.game.view(None), self.game.seats_here
        if (seated := (people, [(seat.name, seat.bot) for seat in view.seats])) != self._seated:
            self._seated = seated
            self._peeking.seat(people, has_company=sum(not seat.bot for seat in view.seats) > 1)
            builder = min(people, key=lambda seat: view.seats[seat].blind, default=None)
            self.grip = BrickGrip(self.game, builder)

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

    def give(self, command: Command, seat: int | None = None) -> None:
        """For that seat, if a person has it here; else for the team."""
        self.do(partial(self.game.submit, seat if seat in self._peeking.people else self.grip.seat, command))

    def _pick(self, field: str, value: str) -> None:
        self.game.submit(self.grip.seat, pick_of(field, value))

    def _rewind(self, kind: type[Rewinding]) -> None:
        offer = moves.rewinding_offer(self.game.view(self.grip.seat), kind, self._peeking.people)
        if offer.question and self.game.allows(self.grip.seat, offer.send):
            confirm(self.window(), offer.question, offer.text, partial(self.give, offer.send))
        else:
            self.grip.submit(offer.send)

    def _offered(self, seat: int | None, command: Command) -> bool:
        return not isinstance(command, self.withheld) and self.game.allows(seat, command)

    def _click(self) -> None:
        if self.view.stage is Stage.FINALE:
            self.grip.click_last_step(self.viewport.camera.heading_deg, self._strength.value() / 100)
        else:
            self.grip.click()

    # Time and showing

    def _step(self) -> None:
        self.game.tick()

    def _show(self) -> bool:
        self._follow_the_seats()
        self.view = view = self.game.view(self._peeking.viewer)
        self.grip.follow(view)
        self.team.show_view(view, self._offered, self.grip.seat)
        self.cards.show_view(view, self._peeking.peekers)
        self._show_status(view)
        self.viewport.expect_stroke(None if self.grip.seat is None else last_stroke(view))
        self._table_area.setCurrentWidget(self.viewport if view.table else self._blind_words)
        wants_margin = self._show_tower(view)
        self._show_table()
        self.shown.emit()
        return self.game.busy or wants_margin

    def _show_status(self, view: BrickView) -> None:
        allows = partial(self.game.allows, self.grip.seat)
        status = moves.status(view, allows, self._peeking.people, AT_THE_WINDOW)
        offers = [offer for offer in status.offers if not isinstance(offer.send, self.withheld)]
        self._advice = status.advice
        # `_show_table` words the advice at a table. Setting it twice a frame would repaint the window each time.
        advice = self.footer.advice.text() if view.table else status.advice
        self.footer.show_status(replace(status, advice=advice, offers=offers))
        self.viewport.post(f"{status.banner}\n{status.advice}" if view.result and not view.hint else status.banner)
        if view.rewound is not self._told:
            self._told = view.rewound
            if self.game.has_guests and (told := texts.rewound_text(view)):
                self.viewport.announce(told, _NEWS_S)
        for box, field in self.fields.paired(status.fields):
            box.show_field(field)
        self._strength_row.setVisible(last_stroke(view) is not None)
        self._plan_button.setVisible(scenery.solvers_plan(view) is not None)

    def _show_plan(self) -> None:
        if plan := scenery.solvers_plan(self.view):
            PlanDialog(self, plan, []).show()

    def _show_tower(self, view: BrickView) -> bool:
        """Whether its margin is still being worked out."""
        table = view.table
        wanted = table is not None and self.shared.markers.weakest_joint and view.limits.aided
        self._stability = self._margins.of(table.resting) if table and wanted else None
        lines = [shape] if (shape := texts.tower_line(view)) else []
        lines += [for_players(stability_line(self._stability, view.facts.pieces))] if shape and self._stability else []
        self.cards.tower.setText("\n".join(lines))
        if table:
            self.shared.speaker.play(table.knocks)
            supply = block("supply", (*view.supply_area.size_mm, 1), 1, (*view.supply_area.center_mm, 0))
            self.viewport.keep_in_view(table.resting, supply)
        elif (words := "\n\n".join(texts.blind_lines(view))) != self._blind_words.toPlainText():
            self._blind_words.setPlainText(words)
        return wanted and not self._stability

    def _show_table(self) -> None:
        if not (hasattr(self, "view") and (table := self.view.table)):
            return
        view, grip = self.view, self.grip
        advice, pointed = self._show_grip(), None if grip.piece else grip.pointed
        about = self.cards.hovered_reason or texts.brick_line(view, pointed or "")
        self.footer.advice.setText(advice or "\n".join(filter(None, [self._advice, about])))
        self._tag_poles(scenery.poles(view))
        aided = view.limits.aided and not table.moving
        overlay = Overlay(
            ghost=None if grip.on_hint else grip.pose,
            glows=scenery.highlighted(view, grip, self.cards.hovered_verdict, pointed),
            table_offset_mm=table.offset_mm,
            marks=scenery.marks(view),
            markers=self.shared.markers.of(table.resting, self._stability) if aided else (),
            guide=grip.hinted,
        )
        solid = (piece for piece in scenery.pieces(view, table) if not (grip.piece and piece.id == grip.piece.id))
        self.viewport.display(table.scene.with_pieces(solid), overlay)

    def _tag_poles(self, poles: list[Piece]) -> None:
        for tag in self._pole_tags:
            tag.setVisible(bool(poles))
        for tag, pole in zip(self._pole_tags, poles, strict=False):
            top = self.viewport.pixel_of((*pole.position_mm[:2], pole.size_mm[2])).toPoint()
            tag.move(top.x() - tag.width() // 2, top.y() - tag.height() - 5)
