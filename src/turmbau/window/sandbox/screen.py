"""The sandbox: connects the panels, the keys and the view to a `Sandbox`."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import msgspec
from PySide6.QtCore import Qt, Signal, Slot
from PySide6.QtWidgets import QApplication, QScrollArea, QWidget

from turmbau.base.errors import IllegalMove, InputError, TurmbauError
from turmbau.base.language import marked, tr
from turmbau.base.message import for_players
from turmbau.cards.decks import MOST_CARDS, Card
from turmbau.games.autosave import Autosave, sandbox_autosave
from turmbau.geometry.loading import load_scene
from turmbau.geometry.picking import Hit
from turmbau.physics.statics import Stability
from turmbau.play import mischief
from turmbau.play.aids import Margins
from turmbau.play.building import Stow, Take
from turmbau.play.description import piece_line, shape_line, stability_line
from turmbau.play.sandbox import Document, Sandbox, load_pinned, save_with_cards
from turmbau.presentation.glows import POINTED_AT, WILL_FALL, verdict_glows
from turmbau.presentation.plans.plan import Plan
from turmbau.render.renderer import Overlay
from turmbau.scene.colors import COLORS
from turmbau.scene.model import Scene, standard_paper
from turmbau.solver.solving import Solution, solve
from turmbau.window.sandbox.blame_log import BlameLog
from turmbau.window.sandbox.card_panel import CardPanel
from turmbau.window.sandbox.tool_panel import PIECE_NAMES, ToolPanel
from turmbau.window.sandbox.tools import Tool
from turmbau.window.widgets.basics import column, label, row, show_error
from turmbau.window.widgets.building_controls import BuildingControls
from turmbau.window.widgets.clock import Clock
from turmbau.window.widgets.key_names import with_native_keys
from turmbau.window.widgets.keys import bind_keys, is_typing
from turmbau.window.widgets.plan_dialog import PlanDialog
from turmbau.window.widgets.shared import Shared
from turmbau.window.widgets.strokes import Stroke
from turmbau.window.widgets.viewport import Viewport

_CAMERA_HINT = marked("Drag: orbit · Shift-drag: pan · Wheel: zoom · F: frame")
_TYPING_HINT = marked("You are typing · Esc or a click on the table gives the keys back")


class SandboxScreen(QWidget):
    changed = Signal()

    def __init__(self, shared: Shared) -> None:
        super().__init__()
        self.shared = shared
        self._solving: Future[Solution] | None = None
        self._solved: tuple[Solution, list[Card]] | None = None
        self._solvers_tower: Scene | None = None
        self._rested: Scene | None = None
        self._advice = ""
        self._margins = Margins(shared.worker)
        self.sandbox = Sandbox(shared.bare_table, shared.worker, shared.engine, shared.sizes)
        self._cards_of = self.document
        """The document whose cards are in the panel."""
        self._kept, self._kept_after = self.sandbox.snapshot(), self.sandbox.table.last_rest
        """What the autosave has, and the last rest before that."""
        self._standing_still = False
        self.viewport, self.tools, self.card_panel = Viewport(), ToolPanel(), CardPanel()
        self.stability, self.shape = label(), label(role="quiet")
        self.log, self.hint = BlameLog(), label(role="hint")
        # `take_over` replaces the sandbox, so nothing may hold on to one of its methods.
        self.controls = BuildingControls(self.viewport, lambda command: self.sandbox.submit(command), self.do)
        self.clock = Clock(self, self._step, self._show)
        self._lay_out()
        self._connect()
        self._bind_keys()
        self.refresh()

    def _lay_out(self) -> None:
        self.tools.setFixedWidth(228)
        cards = QScrollArea(widgetResizable=True)
        cards.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        cards.setWidget(self.card_panel)
        side = QWidget()
        side.setFixedWidth(290)
        side.setLayout(
            column(
                label(tr("The tower"), "heading"),
                self.stability,
                self.shape,
                cards,
                label(tr("Blame"), "heading"),
                self.log,
                margin=10,
            )
        )
        middle = row(self.tools, self.viewport, side)
        middle.setSpacing(0)
        whole = column(middle, self.hint)
        whole.setSpacing(0)
        whole.setStretch(0, 1)
        self.setLayout(whole)
        self.setFocusProxy(self.viewport)

    def _connect(self) -> None:
        self.clock.failed.connect(self._show_failure)
        self.viewport.pointed.connect(self._show_table)
        self.viewport.clicked.connect(partial(self.do, self._click))
        self.viewport.stroked.connect(lambda stroke: self.do(partial(self.tools.tool.use, self.sandbox, stroke)))
        self.viewport.dragged_piece.connect(partial(self.do, self._start_carrying))
        self.log.hovered.connect(self._show_table)
        self.card_panel.changed.connect(self.refresh)
        self.card_panel.solve_asked.connect(partial(self.do, self._solve))
        self.card_panel.plan_asked.connect(self._show_plan)
        self.tools.piece_chosen.connect(lambda name: self.do(partial(self._take, name)))
        self.tools.tool_chosen.connect(partial(self.do, self._change_tool))
        self.tools.shaken.connect(partial(self.do, self._shake))
        self.tools.paper_used.connect(partial(self.do, self._use_paper))
        self.tools.table_changed.connect(partial(self.do, lambda: self._change_scene(table=self.tools.table)))
        self.tools.speed_changed.connect(self.do)
        self.tools.stepped.connect(partial(self.do, self._step))
        self.tools.player_picked.connect(self.viewport.setFocus)
        if isinstance(application := QApplication.instance(), QApplication):
            application.focusChanged.connect(self._show_hint)

    def _bind_keys(self) -> None:
        keys: dict[str, Callable[[], object]] = {
            "Esc": lambda: self.sandbox.let_go(),
            "Del": self._remove,
            "Backspace": self._remove,
            "S": self._shake,
            "J": self._slap,
            "F": self.frame,
        }
        keys |= {str(number): partial(self._take, name) for number, name in enumerate(PIECE_NAMES, 1)}
        keys |= {tool.key: widget.click for tool, widget in self.tools.tool_buttons.items()}
        keys |= {"Space": self.tools.pause_button.click, ".": self._step}
        bind_keys(self, keys | self.controls.keys | self.viewport.camera_keys() | self.viewport.pointer_keys(), self.do)

    def do(self, work: Callable[[], object] = lambda: None) -> None:
        """Every change goes through here: as the chosen player, with errors shown and the view renewed."""
        self.sandbox.player, self.sandbox.sizes, before = self.tools.player, self.shared.sizes, self.sandbox.scene
        self._follow_document()
        try:
            work()
        except (IllegalMove, InputError) as error:
            self.viewport.announce(tr("Not now: {error}.", error=for_players(error)), 3)
        except TurmbauError as error:
            show_error(self, error)
        if self.sandbox.scene != before:
            self.log.dim()
        if not is_typing():
            self.viewport.setFocus()
        self.refresh()

    # What is on the table, and where it is kept

    @property
    def document(self) -> Document:
        return self.sandbox.document

    @property
    def is_empty(self) -> bool:
        return not (self.sandbox.build.pieces or self.card_panel.cards)

    @property
    def unsaved(self) -> bool:
        return self.document.lacks_build(self.sandbox.build) or self.document.lacks_cards(self.card_panel.cards)

    def show_scene(self, scene: Scene, file: Path | None = None) -> None:
        """A file's own cards take the place of the pinned ones."""
        cards = self._cards_in(file) if file else None
        document = Document(scene.with_actions(), self.document.cards if cards is None else cards)
        # Actions that have been played are not saved, nor cards that could not be read. So such a file is not its own.
        if file and cards is not None and not scene.actions:
            document.belong_to(file)
        self._open(scene, document, cards)

    def _cards_in(self, file: Path) -> tuple[Card, ...] | None:
        if not file.is_file():  # a pipe can be read only once
            return None
        try:
            return tuple(load_pinned(file))
        except TurmbauError as error:
            show_error(self, error)
            return None

    def _open(self, scene: Scene, document: Document, cards: tuple[Card, ...] | None = None) -> None:
        """Without cards of its own, it takes over the pinned ones."""
        self._follow_document()
        self.sandbox.open(scene, document)
        self._show_document(tuple(self.card_panel.cards) if cards is None else cards)
        self.log.dim()
        self.frame()
        self.refresh()

    def _follow_document(self) -> None:
        """After an undo or a redo that has brought another one back. Cards that are stored nowhere come along."""
        if self._cards_of is not self.document:
            along = self._cards_of.unsaved_among(self.card_panel.cards)
            self._show_document(tuple(dict.fromkeys((*self.document.pinned, *along)))[:MOST_CARDS])

    def _show_document(self, cards: tuple[Card, ...]) -> None:
        self._cards_of.pinned, self.document.pinned = tuple(self.card_panel.cards), cards
        self._cards_of = self.document
        self.card_panel.show_cards(cards)
        self.shape.clear()  # it is renewed only at rest

    @contextmanager
    def standing_still(self) -> Iterator[None]:
        """While a dialog is open, no time passes and no tower comes from the solver."""
        self.clock.stop()
        self._standing_still = True
        try:
            yield
        finally:
            self._standing_still = False
            self.refresh()

    def save(self, file: Path) -> None:
        document, cards = self.document, tuple(self.card_panel.cards)
        save_with_cards(self.sandbox.snapshot(), cards, file)
        document.scene, document.cards, document.set_aside = self.sandbox.build, cards, False
        document.belong_to(file)

    def keep(self, autosave: Autosave) -> Exception | None:
        """While time runs, only once after each rest: writing every frame would stall the window."""
        box = self.sandbox
        if not (box.busy and self.tools.speed > 0) or self._kept_after is not box.table.last_rest:
            self._kept_after = box.table.last_rest
            if (now := box.snapshot()) != self._kept:
                self._kept = now
        return autosave.keep_sandbox(self._kept, self.card_panel.cards)

    def recover(self) -> None:
        """Go on with the autosave, which counts as unsaved."""
        scene = load_scene(sandbox_autosave(self.shared.folder), sizes=self.shared.sizes)
        self._open(scene, Document(), self._cards_in(sandbox_autosave(self.shared.folder)))

    def take_over(self, other: "SandboxScreen") -> None:
        """Go on with all that another screen holds, which is not to be used again."""
        other.clock.stop()
        self.sandbox, self._cards_of, self._solving = other.sandbox, other._cards_of, other._solving
        self._solved, self._rested, self.viewport.camera = other._solved, other._rested, other.viewport.camera
        self._solvers_tower = other._solvers_tower
        self.tools.take_over(other.tools)
        self.card_panel.show_cards(other.card_panel.cards)
        self.card_panel.entry.setText(other.card_panel.entry.text())
        for collapse in other.log.collapses:
            self.log.tell(collapse)
        self.log.dim()
        self.refresh()

    def frame(self) -> None:
        self.viewport.look(self.viewport.camera.framing(self.sandbox.scene, self.viewport.aspect, room=1.5))

    # The hand

    def _hit(self) -> Hit | None:
        scene = self.sandbox.scene
        return self.viewport.hit(scene.tower if self.sandbox.hand.held else scene.pieces)

    def _take(self, name: str) -> None:
        self.tools.tool_buttons[Tool.MOVE].setChecked(True)
        if name == "die":
            self.sandbox.take_die()
        elif name == "block":
            self.sandbox.take_block(self.tools.block_size_mm)
        else:
            self.sandbox.take_brick(COLORS[PIECE_NAMES.index(name)])

    def _change_tool(self) -> None:
        self.sandbox.put_back()
        if self.tools.tool is Tool.PULL and not self.sandbox.scene.paper:
            self._change_scene(paper=standard_paper(self.shared.sizes))

    def _remove(self) -> None:
        if not self.sandbox.hand.held and (hit := self._hit()) and hit.piece:
            self.sandbox.submit(Take(hit.piece.id))
        if self.sandbox.hand.held:
            self.sandbox.submit(Stow())

    def _start_carrying(self) -> None:
        if self.tools.tool is Tool.MOVE and not self.sandbox.hand.held and (hit := self._hit()) and hit.piece:
            self.sandbox.submit(Take(hit.piece.id))
            self.viewport.carrying = True

    def _click(self) -> None:
        box, tool, away = self.sandbox, self.tools.tool, self.viewport.camera.heading_deg
        if not (hit := self._hit()):
            return
        if box.hand.held:
            self.controls.put_down()
        elif tool is Tool.THROW:
            box.throw_die(hit.point_mm, away, self.tools.strength)
        elif tool is not Tool.MOVE:
            tool.use(box, Stroke(hit, away, self.tools.strength))
        elif hit.piece:
            box.submit(Take(hit.piece.id))

    # The table

    def _step(self) -> None:
        self.sandbox.step()

    def _change_scene(self, **changes: object) -> None:
        self.sandbox.change(msgspec.structs.replace(self.sandbox.scene, **changes))

    @property
    def _rightwards_deg(self) -> float:
        return self.viewport.camera.heading_deg - 90

    def _shake(self) -> None:
        self.sandbox.act(mischief.shake(self.sandbox.player, self._rightwards_deg, self.tools.strength))

    def _slap(self) -> None:
        self.sandbox.act(mischief.slap(self.sandbox.player, self._rightwards_deg, self.tools.strength))

    def _use_paper(self) -> None:
        if self.sandbox.scene.paper:
            self.sandbox.act(mischief.pull_paper(self.sandbox.player, 0, self.tools.strength))
        else:
            self._change_scene(paper=standard_paper(self.shared.sizes))

    def _solve(self) -> None:
        self._solved = None
        self._solving = self.shared.worker.submit(
            solve,
            self.card_panel.cards,
            engine=self.shared.engine,
            table=self.sandbox.scene,
            grazing_touches=self.sandbox.grazing_touches,
            sizes=self.shared.sizes,
        )
        self.viewport.announce(tr("The solver is looking for a tower…"))

    def _show_solution(self, solution: Solution) -> None:
        if solution.scene:
            build = self.sandbox.build
            self.document.set_aside = self.document.lacks_build(build) and build != self._solvers_tower
            self._solved, self._solvers_tower = (solution, list(self.card_panel.cards)), solution.scene
            self._open(solution.scene, Document(cards=self.document.cards))
            self.viewport.announce(with_native_keys(tr("Solved. Ctrl+Z brings your own tower back.")))
        elif solution.conflict:
            self.viewport.announce(
                "\n".join([tr("No tower meets these cards together:"), *(card.label for card in solution.conflict)]), 12
            )
        else:
            self.viewport.announce(tr("No tower was found in the time given."))

    def _show_plan(self) -> None:
        solution, cards = self._solved or (None, [])
        if solution and solution.scene:
            PlanDialog(self, Plan(solution.scene.pieces, solution.order), cards).show()

    # Showing

    @property
    def _stability(self) -> Stability | None:
        return None if self.sandbox.table.moving else self._margins.of(self.sandbox.scene)

    def _show_failure(self, error: TurmbauError) -> None:
        show_error(self, error)
        self.refresh()

    def refresh(self) -> None:
        if not self._standing_still and self._show():
            self.clock.wake()

    def _show(self) -> bool:
        box = self.sandbox
        self._follow_document()
        if (solving := self._solving) and solving.done():
            self._solving = None
            self.do(lambda: self._show_solution(solving.result()))
        self.clock.speed, box.grazing_touches = self.tools.speed, self.shared.settings.grazing_touches
        self.shared.speaker.play(box.table.view.knocks)
        self.viewport.grid_mm = self.shared.sizes.brick_width_mm / 2
        self.tools.show_table(box.scene.table)
        if box.table.last_rest is not self._rested:
            self._rested = box.table.last_rest
            self.viewport.keep_in_view(self._rested, self._rested.tower)
        self.card_panel.show_verdicts(box.verdicts(self.card_panel.cards))
        self.card_panel.plan_button.setVisible(self._solved is not None)
        for collapse in box.table.take_collapses():
            self.viewport.announce(self.log.tell(collapse))
        stability, facts = self._stability, box.facts
        self.stability.setText(
            f"{for_players(stability_line(stability, facts.pieces))}."
            if stability
            else tr("In motion…")
            if box.table.moving
            else "…"
        )
        if not box.table.moving:
            self.shape.setText(shape_line(facts) if facts.pieces else "")
        self.tools.paper_button.setText(tr("Pull the paper") if box.scene.paper else tr("Lay paper"))
        self._show_table()
        self.changed.emit()
        waiting = box.table.explaining or self._solving is not None or (stability is None and not box.table.moving)
        return waiting or (box.busy and self.tools.speed > 0)

    @Slot()
    def _show_hint(self) -> None:
        self.hint.setText(tr(_TYPING_HINT) if is_typing() else self._advice)

    def _show_table(self) -> None:
        box, tool, hit, resting = self.sandbox, self.tools.tool, self._hit(), not self.sandbox.table.moving
        ghost, glows, hint = self.controls.show(box.scene, box.hand, warns=resting)
        glows = dict.fromkeys(self.log.lit, WILL_FALL) | glows
        if verdict := self.card_panel.hovered_verdict:
            glows = verdict_glows(verdict)
        elif hit and hit.piece and not box.hand.held:
            glows.setdefault(hit.piece.id, POINTED_AT)
            if resting and hit.piece.id in box.facts.pieces:
                hint = hint or f"{for_players(piece_line(hit.piece.id, box.facts.pieces))} · {tr(tool.advice)}"
        strokes = tool is not Tool.MOVE and not box.hand.held
        self.viewport.stroke_caption = tool.caption if strokes else None
        self._advice = hint or f"{tr(tool.advice)} · {tr('M: move pieces again') if strokes else tr(_CAMERA_HINT)}"
        self._show_hint()
        markers = self.shared.markers.of(box.scene, self._stability) if resting else ()
        scene = box.scene.with_pieces((*box.scene.pieces, box.hand.steadied)) if box.hand.steadied else box.scene
        self.viewport.display(scene, Overlay(ghost, glows, box.table.offset_mm, markers=markers))
