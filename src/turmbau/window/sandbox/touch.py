"""The physical hand: a drag draws a piece with a limited force, and a click taps it."""

from dataclasses import replace
from typing import Self

from PySide6.QtCore import QLineF, QPointF, QTimer

from turmbau.base.language import marked, tr
from turmbau.base.message import named, say
from turmbau.hand.steering import Steering
from turmbau.hand.touching import USUAL_FORCE_N, Drawing, Tap, Touching, landing_of, weight_n
from turmbau.presentation.glows import FITS, POINTED_AT
from turmbau.scene.actions import MAX_FORCE_N
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import heading
from turmbau.window.sandbox.pull_line import Pull, PullLine
from turmbau.window.sandbox.stage import Feature, Picture, Stage
from turmbau.window.sandbox.tool_panel import Tool
from turmbau.window.widgets.basics import column, floating, label, panel, row
from turmbau.window.widgets.building_screen import TURNS_DEG_BY_KEY
from turmbau.window.widgets.names import NamesLabel
from turmbau.window.widgets.numbers import NumberField
from turmbau.window.widgets.viewport import Dragging

_ARROWS = ("Up", "Left", "Down", "Right")
_IN_A_SLOT = marked("Draw it out, or push it through · Release to let go · Esc takes the move back")
_FREE = marked("Shift lifts · R, Q, E turn · Arrows nudge · Release to set it down · Esc takes the move back")
_TIGHT = (255, 170, 30)
_TELLING_MS = 2500
_AT_THE_LIMIT = 0.99


class Touch(Feature):
    def __init__(self, stage: Stage) -> None:
        super().__init__(stage)
        self._hands: list[Touching] = []
        """One that has been released may still be setting its piece down."""
        self._held: tuple[Drawing, Steering] | None = None
        self._tapped: Tap | None = None
        self._landing: Piece | None = None
        self.line = floating(PullLine(), over=stage.viewport)
        self._telling = QTimer(self.line, singleShot=True, interval=_TELLING_MS)
        self._telling.timeout.connect(self._stop_telling)
        tip = tr("The most force with which the hand draws a piece")
        self.limit, self.felt = NumberField(0.01, MAX_FORCE_N, USUAL_FORCE_N, tip, suffix=" N"), NamesLabel()
        self.limit.setStepType(NumberField.StepType.AdaptiveDecimalStepType)
        self.limit.entered.connect(stage.viewport.setFocus)
        limit = row(label(tr("Pulls with at most"), wraps=False), self.limit, growing=1)
        self.side = panel(column(label(tr("The hand"), "heading"), limit, self.felt))
        self.side.hide()
        self.felt.hide()

    @property
    def _is_chosen(self) -> bool:
        return self.stage.tools.tool is Tool.GRAB and not self.stage.grip.piece

    def click(self) -> bool:
        pointer, hit = self.stage.viewport.pointing, self.stage.viewport.hit if self._is_chosen else None
        if pointer and hit and hit.piece and not self._has_in_hand(hit.piece):
            self._hands.append(Tap(self.stage.sandbox, hit, pointer.direction))
        return self._is_chosen

    def _has_in_hand(self, piece: Piece) -> bool:
        return any(hand.piece.id == piece.id for hand in self._hands)

    def take_drag(self, start: QPointF) -> Dragging | None:
        pointer, (scene, poses) = self.stage.viewport.pointing_at(start), self.stage.sandbox.table.sight
        hit = pointer.hit(scene.pieces, poses) if self._is_chosen else None
        if not (hit and hit.piece) or hit.piece.id in self.stage.sandbox.locked:
            return None  # the drag then orbits

        def grip() -> None:
            assert hit and hit.piece
            box = self.stage.sandbox
            for hand in self._hands:
                if hand.piece.id == hit.piece.id:
                    hand.give_up()
            self.limit.interpretText()
            self._held = Drawing(box, hit, self.limit.value()), Steering(hit, box.scene.tower, pointer)
            self._hands.append(self._held[0])
            self._tapped = None
            self._tell_if_too_heavy(hit.piece)

        self.stage.do(grip)
        return self if self._held else None

    def _tell_if_too_heavy(self, piece: Piece) -> None:
        self.felt.setVisible(is_too_heavy := weight_n(piece) > self.limit.value())
        if is_too_heavy:
            told = marked("{piece} weighs {force:.2f} N, which is more than the hand can lift")
            self.felt.tell(say(told, piece=named(piece), force=weight_n(piece)), end=".")

    def move(self) -> None:
        if self._held and (pointer := self.stage.viewport.pointing):
            drawing, steering = self._held
            drawing.goal_mm = steering.goal_after(drawing.goal_mm, pointer, lifting=not pointer.snap)
            if not self.stage.tools.speed:  # or else the clock shows it
                self.stage.refresh()

    def end(self) -> None:
        if self._held:
            self._held[0].release()
            self._held = None
            self.stage.refresh()

    def cancel(self) -> None:
        if self._held:
            self._held = None
            self.stage.do(self.stage.sandbox.take_back)

    def press(self, key: str) -> bool:
        """No other key may act on the piece under the pointer meanwhile."""
        if not self._held:
            return False
        (drawing, steering), arrow = self._held, key.rpartition("+")[2]
        if key in TURNS_DEG_BY_KEY and not steering.in_slot:
            drawing.turn(TURNS_DEG_BY_KEY[key])
        elif arrow in _ARROWS and "Ctrl" not in key:
            quarters = round(self.stage.viewport.camera.heading_deg / 90) + _ARROWS.index(arrow)
            drawing.goal_mm = steering.nudged(drawing.goal_mm, heading(90 * quarters))
            return True
        return key in ("Del", "Backspace", "C", "Return", "Enter", *TURNS_DEG_BY_KEY)

    def follow(self) -> bool:
        assert self.side
        self.side.setVisible(self.stage.tools.tool is Tool.GRAB)
        hands, self._hands, self._landing = self._hands, [], None
        for hand in hands:
            hand.follow()
            if not hand.over:
                self._hands.append(hand)
            elif isinstance(hand, Tap) and hand.gave_mm is not None:
                self._tell_of(hand)
        if self._held and self._held[0].over:
            self._held = None
        if self._held:
            drawing, steering = self._held
            steering.notice(drawing.seen)
            self._landing = None if steering.in_slot else landing_of(drawing.seen, drawing.around)
        return bool(self._hands) and self.stage.tools.speed > 0

    def _tell_of(self, tap: Tap) -> None:
        loose = marked("{piece} is loose: it gives to {force:.2f} N")
        told = loose if tap.is_loose else marked("{piece} is tight: {force:.2f} N do not move it")
        self.felt.tell(say(told, piece=named(tap.piece), force=tap.force_n), end=".")
        self.felt.show()
        self._tapped = tap
        self._telling.start()

    def _stop_telling(self) -> None:
        self._tapped = None
        self.stage.refresh()

    def dress(self, picture: Picture) -> Picture:
        scene, overlay = picture
        self.line.show_pull(self._pull(), self.stage.viewport)
        glows = {}
        if self._held:
            glows = {self._held[0].piece.id: POINTED_AT}
        elif self._tapped:
            glows = {**overlay.glows, self._tapped.piece.id: FITS if self._tapped.is_loose else _TIGHT}
        if glows:
            overlay = replace(overlay, glows=glows, ghost=self._landing or overlay.ghost)
        return scene, overlay

    def _pull(self) -> Pull | None:
        pixel_of = self.stage.viewport.pixel_of
        if self._held and (tug := (drawing := self._held[0]).tug):
            share, landing = tug.force_n / drawing.force_n, self._landing
            told = marked("{force:.2f} N: at the limit") if share > _AT_THE_LIMIT else marked("{force:.2f} N")
            plumb = QLineF(pixel_of(drawing.seen.position_mm), pixel_of(landing.position_mm)) if landing else None
            caption = tr(told, force=tug.force_n)
            return Pull(pixel_of(tug.point_mm), pixel_of(drawing.goal_mm), share, caption, plumb)
        if tap := self._tapped:
            return Pull(at := pixel_of(tap.start_mm), at, None, tr("Loose") if tap.is_loose else tr("Tight"))
        if tug := next(iter(self.stage.sandbox.table.tugs), None):  # of a file that is played, or while setting down
            caption = tr("{force:.2f} N", force=tug.force_n)
            return Pull(pixel_of(tug.point_mm), pixel_of(tug.hand_mm), tug.force_n / (tug.most_n or 1), caption)
        return None

    @property
    def advice(self) -> str:
        return tr(_IN_A_SLOT if self._held[1].in_slot else _FREE) if self._held else ""

    def rewound(self) -> None:
        self._tapped = None
        self.felt.hide()

    def take_over(self, other: Self) -> None:
        other.end()
        self._hands = other._hands
        self.limit.setValue(other.limit.value())
