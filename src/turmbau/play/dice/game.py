"""A running game of Würfelturm."""

from collections.abc import Callable, Iterable
from functools import partial

from turmbau.play.core import Core, Seat
from turmbau.play.dice import moves
from turmbau.play.dice.commands import COMMANDS, Stage
from turmbau.play.dice.setup import DiceSeat
from turmbau.play.dice.state import DiceState, require_unreserved
from turmbau.play.dice.views import DiceView
from turmbau.play.messages import Command
from turmbau.rules.dice import BYSTANDER

Bot = Callable[[Callable[[], DiceView], Callable[[Command], None]], None]
"""Called in each tick in which it is up to a bot, with ways to see that seat's view and to give its commands."""


class DiceGame(Core[DiceView]):
    COMMANDS = COMMANDS
    state: DiceState

    def __init__(self, state: DiceState, bot: Bot) -> None:
        super().__init__(state, moves.check, moves.apply)
        self._bot = bot

    def tick(self) -> None:
        if self._bot_must_move:
            seat = self.state.match.turn
            self._bot(partial(self._view, seat), partial(self._play, seat))
        moves.tick(self.state)

    @property
    def busy(self) -> bool:
        return self.stage in (Stage.AIM, Stage.SETTLE) or self._bot_must_move

    @property
    def _bot_must_move(self) -> bool:
        return self.state.player.bot and self.state.stage in (Stage.THROW, Stage.STACK, Stage.AIM)

    def _runs_on(self, first_event: int) -> bool:
        state = self.state
        while state.stage is Stage.FALLEN:  # looking at a collapse is no decision
            moves.tidy(state)
        return self.busy and (not state.arm or state.player.bot or state.arm.held_s < state.arrives_s)

    def _reseat(self, seat: int, successor: Seat) -> None:
        state, leaver = self.state, self.state.seats[seat]
        require_unreserved(successor.name)
        if seat == state.match.turn and state.arm:
            state.arm = None
            if state.setup.quick:  # no table comes to rest there, which would put the die back
                moves.tidy(state, after_fall=False)
        if state.stage in (Stage.AIM, Stage.SETTLE) and leaver.name not in dict(state.former_names):
            state.former_names += ((leaver.name, seat),)
        seated = DiceSeat(successor.name, successor.bot, leaver.steadiness)
        state.seats = tuple(seated if each is leaver else each for each in state.seats)

    def _known_seats(self) -> Iterable[int]:
        return range(BYSTANDER if self.state.has_bystander else 0, len(self.state.seats))

    def _candidates(self, seat: int | None) -> Iterable[Command]:
        return moves.candidates(self.state, seat)

    def _view(self, seat: int | None) -> DiceView:
        return self.state.view(seat)
