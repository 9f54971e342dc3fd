"""Bots for Würfelturm. They see the same view as a person, give the same commands, and have the same arm."""

from collections.abc import Callable

from turmbau.physics.ticks import tick_of
from turmbau.play.dice import AIMING_S, DiceView, Stage, sound_aim
from turmbau.play.dice.commands import PickUp, Release, ThrowDice
from turmbau.play.messages import Command

WATCHED_PAUSE_S = 0.9


class DiceBot:
    """Plays every bot seat. The pause before a move leaves people time to follow; it does not change the game."""

    def __init__(self, watched: bool) -> None:
        self._pause_ticks = self._ticks_to_wait = tick_of(WATCHED_PAUSE_S) if watched else 0

    def act(self, look: Callable[[], DiceView], submit: Callable[[Command], None]) -> None:
        """In each tick in which it is up to a bot."""
        if self._ticks_to_wait:
            self._ticks_to_wait -= 1
            return
        view = look()
        if view.stage is Stage.STACK:
            submit(PickUp(sound_aim(view.tower), steady=True))
            self._ticks_to_wait = tick_of(AIMING_S) - 1
        elif not view.held or view.held.held_s >= AIMING_S:
            submit(Release() if view.held else ThrowDice())
            self._ticks_to_wait = self._pause_ticks
