"""TowerBrix's side: all that everyone may see of the seats, and the buttons of those that play here."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QWidget

from turmbau.base.language import tr
from turmbau.play.bricks import BrickView, Stage
from turmbau.play.messages import Command
from turmbau.presentation.bricks.scenery import DECK_PAINTS
from turmbau.presentation.bricks.seats import MateLine, bot_switches, mate_lines, signals, waivers
from turmbau.presentation.bricks.texts import standing_line
from turmbau.presentation.parts import Offer
from turmbau.window.bricks.cards import CardBacks
from turmbau.window.bricks.peeking import Peeking
from turmbau.window.widgets.basics import button, check_box, column, label, restyle, row, scrolling, show_text
from turmbau.window.widgets.parts import Buttons, Direction, Repeated, SeatFrame

Give = Callable[[Command, int | None], None]
"""With the seat at which the button is."""


class MateFrame(SeatFrame):
    def __init__(self, give: Give, peeking: Peeking) -> None:
        self._send = lambda command: give(command, self.seat)
        super().__init__(self._send, button_role="small")
        self._waivers: Sequence[Offer] = ()
        self.backs, self.thumb = CardBacks(), label(role="thumb", wraps=False)
        self._remark = label(role="remark", wraps=False)
        self.peek_button = button(tr("Cards"), lambda: None, role="small")
        self.peek_button.pressed.connect(lambda: peeking.peek(self.seat))
        self.peek_button.released.connect(peeking.stop)
        self.waive_button = button(tr("Waive"), lambda: None, tr("Give up one of these cards, unread"), "small")
        self.waive_button.setMinimumWidth(84)
        self.waive_menu = QMenu(self.waive_button)
        self.waive_button.setMenu(self.waive_menu)
        self.buttons.addWidget(self.peek_button)
        middle = row(self.backs, self.note, self._remark, self.waive_button, growing=0)
        self.setLayout(column(row(self.name, self.thumb, growing=0), middle, self.buttons, margin=5, spacing=2))

    def show_mate(self, line: MateLine, may_peek: bool, waivers: Sequence[Offer]) -> None:
        self.thumb.setText("" if line.thumb is None else tr("▲ thumb up") if line.thumb else tr("▼ not yet"))
        restyle(self.thumb, "up", bool(line.thumb))
        show_text(self._remark, line.remark)
        self.peek_button.setVisible(may_peek)
        self.peek_button.setToolTip(tr("Hold this, or key {seat}, to see your cards", seat=line.seat + 1))
        self.waive_button.setVisible(bool(waivers))
        if waivers != self._waivers:
            self._waivers = waivers
            self.waive_menu.clear()
            for offer in waivers:
                text = offer.text.replace("&", "&&")  # or one in a name would mark a shortcut
                self.waive_menu.addAction(text, partial(self._send, offer.send))


class TeamPanel(QWidget):
    def __init__(self, give: Give, peeking: Peeking) -> None:
        super().__init__()
        self._peeking = peeking
        self.standing, self._challenge = label(role="name"), label(role="quiet")
        self.mates = Repeated(partial(MateFrame, give, peeking))
        self.switches = Buttons(lambda command: give(command, None), direction=Direction.TopToBottom, make=check_box)
        scroll = scrolling(column(self.standing, self._challenge, self.mates, self.switches, None, margin=8))
        scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setLayout(column(scroll))
        self.setFixedWidth(244)

    def show_view(self, view: BrickView, allows: Callable[[int | None, Command], bool], builder: int | None) -> None:
        self.standing.setText(standing_line(view))
        show_text(self._challenge, view.challenge.text if view.challenge else "")
        for frame, line in self.mates.paired(mate_lines(view)):
            may_peek = view.stage is Stage.BUILD and line.seat in self._peeking.peekers
            frame.show_line(line, signals(view, partial(allows, line.seat), line.seat))
            frame.show_mate(line, may_peek, waivers(view, partial(allows, builder), line.seat))
            frame.backs.show_backs(line.backs, DECK_PAINTS[view.bricks])
        self.switches.show_offers(bot_switches(view, partial(allows, builder)))
