"""The dice game's side and foot: the seats, the news, the number needed, and the throw."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QSpinBox, QWidget

from turmbau.base.language import tr
from turmbau.hand.gestures import Deed
from turmbau.play.core import LONGEST_NAME
from turmbau.play.dice import BYSTANDER, MOST_THROWN, DiceView, Stage, commands, dice_count, event_line, seat_name
from turmbau.play.messages import name_of
from turmbau.presentation.dice import PlayerLine, kind_of_dice, player_lines
from turmbau.presentation.glows import BYSTANDER_PAINT
from turmbau.presentation.instructions import DEEDS
from turmbau.presentation.parts import Offer
from turmbau.render.looks import die_solid
from turmbau.scene.shapes.solid import Solid
from turmbau.window.dice.drawings import DiceRow
from turmbau.window.widgets.basics import column, label, restyle, row, scrolling
from turmbau.window.widgets.parts import Footer, Repeated, SeatFrame, Send


class Mischief(NamedTuple):
    seat: int
    kind: type[commands.Mischief]

    @property
    def deed(self) -> Deed:
        """Of one that is aimed."""
        return "push" if self.kind is commands.PushTower else "blow"


def shake_key(seat: int) -> str:
    return "0" if seat == BYSTANDER else str(seat + 1)


def _mischief_offers(seat: int) -> list[Offer]:
    kinds, tips = {name_of(kind): kind for kind in commands.MISCHIEF}, {"shake": tr("Key {key}", key=shake_key(seat))}
    return [Offer(tr(DEEDS[name]), Mischief(seat, kind), tip=tips.get(name, "")) for name, kind in kinds.items()]


class PlayerFrame(SeatFrame):
    def __init__(self, send: Send) -> None:
        super().__init__(send, button_role="small", note_role="name")
        self._dice = DiceRow(8, 21)
        self.setLayout(column(row(self.name, self.note, growing=0), self._dice, self.buttons, margin=5, spacing=2))

    def show_player(self, line: PlayerLine, solid: Solid, mischievous: bool) -> None:
        self.show_line(line, _mischief_offers(line.seat) if mischievous else ())
        self._dice.setVisible(bool(line.note))
        self._dice.show_faces(solid, [0] * line.dice)
        restyle(self, "turn", line.turn)


class SeatPanel(QWidget):
    def __init__(self, make_mischief: Callable[[Mischief], None]) -> None:
        super().__init__()
        self._frames = Repeated(partial(PlayerFrame, make_mischief))
        self._news, self._news_shown = QPlainTextEdit(readOnly=True), 0
        self._news.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._news.setMinimumHeight(48)
        self.kind = label(role="quiet")
        self.setLayout(column(scrolling(column(self._frames, self.kind, self._news, margin=8))))
        self.setFixedWidth(262)

    @property
    def frames(self) -> dict[int | None, PlayerFrame]:
        return {frame.seat: frame for frame in self._frames.widgets}

    def forget_news(self) -> None:
        self._news.clear()
        self._news_shown = 0

    def show_view(self, view: DiceView, seats_here: Sequence[int]) -> None:
        self.kind.setText(kind_of_dice(view))
        lines = player_lines(view)
        if (dice := view.unclaimed) is not None:
            name, count = seat_name(BYSTANDER, ()), dice_count(dice) if dice else ""
            lines.append(PlayerLine(BYSTANDER, name, BYSTANDER_PAINT, count, dice, view.turn == BYSTANDER))
        for frame, line in self._frames.paired(lines):
            frame.show_player(
                line, die_solid(view.sizes), line.seat in seats_here and (view.mischief or line.seat == BYSTANDER)
            )
        if len(view.events) < self._news_shown:  # a long hosted game forgets its oldest events
            self.forget_news()
        for event in view.events[self._news_shown :]:
            self._news.appendPlainText(event_line(event, view.seats))
        self._news_shown = len(view.events)


class _DiceCount(QSpinBox):
    confirmed = Signal()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Space, Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.interpretText()
            self.confirmed.emit()
        else:
            super().keyPressEvent(event)


class TurnPanel(Footer):
    def __init__(self, send: Send) -> None:
        self.needed, self.thrown = DiceRow(40, 1), DiceRow(34, MOST_THROWN)
        self.dice_count = _DiceCount(minimum=1, suffix=tr(" dice"))
        self._count_is_for: object = None
        self.newcomer = QLineEdit(tr("Newcomer"), maxLength=LONGEST_NAME)
        self.newcomer.setFixedWidth(120)
        needed = column(label(tr("Needed"), "quiet"), self.needed)
        super().__init__(send, [needed], [self.thrown, self.dice_count, self.newcomer])

    def show_view(self, view: DiceView, may_throw: bool, may_join: bool) -> None:
        self.needed.show_faces(die_solid(view.sizes), [view.needed])
        faces = [] if view.fall else sorted(die.face_up for die in view.thrown)
        self.thrown.show_faces(die_solid(view.sizes), faces, view.needed if view.stage is Stage.STACK else 0)
        self.thrown.setVisible(bool(faces))
        if may_throw and self._count_is_for != (asked := (view.events, view.most_to_throw)):
            self._count_is_for = asked
            self.dice_count.setMaximum(view.most_to_throw)
            self.dice_count.setValue(view.most_to_throw)
        for field, wanted in ((self.dice_count, may_throw), (self.newcomer, may_join)):
            if field.hasFocus() and not wanted and (screen := self.parentWidget()):
                screen.setFocus()  # or it would pass to the next button, which Enter would then press
            field.setVisible(wanted)
