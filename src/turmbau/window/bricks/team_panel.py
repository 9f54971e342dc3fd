"""TowerBrix's seats: all that everyone may see of them."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QFrame, QMenu, QWidget

from turmbau.base.language import tr
from turmbau.cards.demands import challenge
from turmbau.play.bricks.bots import BrickBots
from turmbau.play.bricks.game import BrickGame, Stage
from turmbau.play.bricks.round import SILENT
from turmbau.render.looks import SEAT_PAINTS
from turmbau.rules.bricks import ROUNDS, Ending
from turmbau.window.widgets.basics import button, column, label, restyle, row


class MateView(QFrame):
    signalled = Signal(str, int)
    """What was asked for, and for a waiver the card's place in the hand."""

    def __init__(self, name: str, seat: int) -> None:
        super().__init__()
        self.setProperty("role", "seat")
        self.setStyleSheet(f"MateView {{ border-left-color: rgb{SEAT_PAINTS[seat]}; }}")
        self.name, self.thumb, self.backs, self.remark = (
            label(name, "name"),
            label(role="thumb"),
            label(role="quiet"),
            label(role="error"),
        )
        for word in (self.thumb, self.remark):
            word.setWordWrap(False)
        self.peek_button = button(
            tr("Cards"), lambda: None, tr("Hold this, or key {seat}, to see your cards", seat=seat + 1), "small"
        )
        self.peek_button.pressed.connect(partial(self.signalled.emit, "peek", 0))
        self.peek_button.released.connect(partial(self.signalled.emit, "hide", 0))
        self.thumb_button = button(
            tr("Thumb"), partial(self.signalled.emit, "thumb", 0), tr("Raise or lower it"), "small"
        )
        self.no_button = button(
            tr("No!"), partial(self.signalled.emit, "no", 0), tr("Object to the last move"), "small"
        )
        self.waive_button = button(tr("Waive"), lambda: None, tr("Give up one of these cards, unread"), "small")
        self.waive_menu = QMenu(self)
        self.waive_button.setMenu(self.waive_menu)
        top, middle = row(self.name, self.thumb), row(self.backs, self.remark)
        for line in (top, middle):
            line.setStretch(0, 1)
        whole = column(
            top, middle, row(self.peek_button, self.thumb_button, self.no_button), self.waive_button, margin=5
        )
        whole.setSpacing(2)
        self.setLayout(whole)
        self._values: list[int | None] = []

    def show_seat(self, game: BrickGame, seat: int, busy: str) -> None:
        round, building = game.round, game.stage is Stage.BUILD
        person, values = not round.team[seat].bot, [card.value for card in round.hands[seat]]
        self.thumb.setText((tr("▲ thumb up") if round.thumbs[seat] else tr("▼ not yet")) if game.match.hands else "")
        restyle(self.thumb, "up", round.thumbs[seat])
        notes = (
            [tr("cards: {values}", values=" ".join(map(str, values)))] * bool(values)
            + [tr("blind")] * (seat == round.blind_seat)
            + [busy] * bool(busy)
        )
        self.backs.setText(" · ".join(notes))
        points = round.pointing is not None and round.pointing[0] == seat
        self.remark.setText("" if not building else tr("“No!”") if seat in round.signal.noes else tr("points") * points)
        self.peek_button.setVisible(building and person and not game.cards_are_open)
        self.thumb_button.setVisible(building and round.shows_own_thumb(seat))
        self.no_button.setVisible(building and person and len(round.team) > 1 and round.challenge != SILENT)
        self.waive_button.setVisible(building and round.may_waive)
        if values != self._values:
            self._values = values
            self.waive_menu.clear()
            for index, value in enumerate(values):
                self.waive_menu.addAction(
                    tr("Card {index} (value {value})", index=index + 1, value=value),
                    partial(self.signalled.emit, "waive", index),
                )


class TeamPanel(QWidget):
    signalled = Signal(int, str, int)

    def __init__(self) -> None:
        super().__init__()
        self.views: list[MateView] = []
        self._seats = column()
        self._seats.setSpacing(4)
        self.standing, self.challenge = label(role="name"), label(role="quiet")
        self.bots_wait = QCheckBox(tr("The bots wait"))
        self.bots_wait.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setLayout(column(self.standing, self.challenge, self._seats, self.bots_wait, None, margin=8))
        self.setFixedWidth(236)

    def seat(self, game: BrickGame) -> None:
        for view in self.views:
            view.hide()
            view.deleteLater()
        self.views = [MateView(mate.name, seat) for seat, mate in enumerate(game.setup.team)]
        for seat, view in enumerate(self.views):
            view.signalled.connect(partial(self.signalled.emit, seat))
            self._seats.addWidget(view)
        self.bots_wait.setChecked(False)
        self.bots_wait.setVisible(len({mate.bot for mate in game.setup.team}) == 2)
        self.challenge.setText(tr(challenge(game.setup.challenge).text) if game.setup.challenge else "")
        self.challenge.setVisible(bool(game.setup.challenge))

    def show_game(self, game: BrickGame, bots: BrickBots) -> None:
        match, number = game.match, game.setup.challenge
        if number:
            self.standing.setText(tr("Challenge {number}: {name}", number=number, name=challenge(number).name))
        else:
            decided = game.stage in (Stage.RESULT, Stage.OVER)
            round_number = match.rounds_won + (not decided or game.ending is not Ending.WON)
            tally = (
                tr("attempt {number}", number=len(match.attempts) + (not decided))
                if match.mode == "intro"
                else tr("{score} points", score=match.score)
            )
            self.standing.setText(
                tr("Round {round_number} of {rounds} · {tally}", round_number=round_number, rounds=ROUNDS, tally=tally)
            )
        for seat, view in enumerate(self.views):
            building = bots.carrier is not None and bots.carrier.seat == seat and game.stage is Stage.BUILD
            view.show_seat(game, seat, tr("building") if building else tr("thinking") * (bots.thinking_seat == seat))
