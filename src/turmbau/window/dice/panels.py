"""The dice game's side and foot: the seats, the number needed, the throw, and the moves on offer."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QScrollArea, QSpinBox, QWidget

from turmbau.base.language import tr
from turmbau.play.dice.game import BYSTANDER_NAME, DiceGame
from turmbau.render.looks import SEAT_PAINTS
from turmbau.rules.dice import BYSTANDER, MOST_THROWN, Phase
from turmbau.rules.seats import LONGEST_NAME
from turmbau.window.dice.widgets import DiceRow, SeatView
from turmbau.window.widgets.basics import column, label, row
from turmbau.window.widgets.offers import Offer, OfferButtons

BYSTANDER_PAINT = (170, 170, 170)


class SeatPanel(QWidget):
    mischief = Signal(int, str)

    def __init__(self) -> None:
        super().__init__()
        self.views: dict[int, SeatView] = {}
        self._seats = column()
        self._seats.setSpacing(4)
        self._shown: tuple[DiceGame, int] | None = None
        self.news = QPlainTextEdit(readOnly=True)
        self.news.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.news.setMinimumHeight(48)
        self._news_shown = 0
        content = QWidget()
        content.setLayout(column(self._seats, self.news, margin=8))
        scroll = QScrollArea(widgetResizable=True)
        scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        scroll.setWidget(content)
        self.setLayout(column(scroll))
        self.setFixedWidth(262)

    def _seat(self, game: DiceGame) -> None:
        for view in self.views.values():
            view.hide()
            view.deleteLater()
        self.views = {
            index: SeatView(seat.name, SEAT_PAINTS[index], str(index + 1), game.allows_mischief)
            for index, seat in enumerate(game.seats)
        }
        if game.state.edition == "fr" and game.allows_mischief:
            self.views[BYSTANDER] = SeatView(tr(BYSTANDER_NAME), BYSTANDER_PAINT, "0", True)
        for index, view in self.views.items():
            view.mischief.connect(partial(self.mischief.emit, index))
            self._seats.addWidget(view)
        self.news.clear()
        self._shown, self._news_shown = (game, len(game.seats)), 0

    def show_game(self, game: DiceGame) -> None:
        if self._shown != (game, len(game.seats)):
            self._seat(game)
        state = game.state
        for index, view in self.views.items():
            count = state.unclaimed or None if index == BYSTANDER else state.hands[index]
            view.show_dice(count, index == (state.turn if state.winner is None else state.winner))
        for line in game.news[self._news_shown :]:
            self.news.appendPlainText(line)
        self._news_shown = len(game.news)


class TurnPanel(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.title, self.advice = label(role="turn"), label(role="quiet")
        self.needed, self.thrown = DiceRow(40, 1), DiceRow(34, MOST_THROWN)
        self.dice_count = QSpinBox(minimum=1, suffix=tr(" dice"))
        self.dice_count.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._count_is_for: object = None
        self.newcomer = QLineEdit(tr("Newcomer"), maxLength=LONGEST_NAME)
        self.newcomer.setFixedWidth(120)
        self.offers = OfferButtons(3)
        words = column(self.title, self.advice)
        words.setSpacing(0)
        line = row(
            column(label(tr("Needed"), "quiet"), self.needed),
            words,
            self.thrown,
            self.dice_count,
            self.newcomer,
            self.offers,
            margin=10,
        )
        line.setSpacing(10)
        line.setStretch(1, 1)
        self.setLayout(line)
        self.setFixedHeight(92)

    def show_game(self, game: DiceGame, title: str, advice: str, offers: Sequence[Offer]) -> None:
        state = game.state
        self.title.setText(title)
        self.advice.setText(advice)
        self.needed.show_faces([state.tower[-1] if state.phase is Phase.PLACING else state.needed])
        lying = sorted(piece.face_up for piece in game.table.last_rest.pieces if piece.id in game.thrown)
        faces = sorted(state.thrown) or ([] if game.throwing or game.busy else lying)
        self.thrown.show_faces([] if game.fall else faces, state.needed if state.phase is Phase.STACK else 0)
        self.thrown.setVisible(bool(self.thrown.faces))
        choosing = bool(offers) and state.phase is Phase.THROW and not game.fall
        if choosing and self._count_is_for is not state:
            self._count_is_for = state
            self.dice_count.setMaximum(state.most_to_throw)
            self.dice_count.setValue(state.most_to_throw)
        self.dice_count.setVisible(choosing)
        self.newcomer.setVisible(state.phase is Phase.BYSTANDER and state.bystander_may_join and not game.fall)
        self.offers.offer(offers)
