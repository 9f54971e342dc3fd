"""Keeps a hand in step with a screen that is far away.

That screen sways the die by itself, and says at which tick of the hold its player did what. The table waits for each
word, so the hand takes the very path that the player saw, only later. Nothing is ever taken back.
"""

from collections import deque
from collections.abc import Iterator

from turmbau.physics.ticks import tick_of
from turmbau.play.dice.commands import Aim

MOST_LAG_TICKS = tick_of(2.0)
"""How long the table waits in all; and how far beyond the hand a named tick may lie."""
_SLACK_TICKS = tick_of(0.2)  # kept in hand against jitter; more is caught up with


class Pacing:
    def __init__(self) -> None:
        self._aims: deque[tuple[int, Aim]] = deque()
        self._known_until = self._waited = 0

    def hear(self, tick: int, aim: Aim) -> None:
        self._aims.append((tick, aim))
        self._known_until = max(self._known_until, tick)

    def due(self, tick: int) -> Iterator[Aim]:
        """Each only once. One that has come too late is due at once."""
        while self._aims and self._aims[0][0] <= tick:
            yield self._aims.popleft()[1]

    def steps_from(self, tick: int) -> int:
        """How many ticks the hand goes on by, while one passes for all else."""
        known = self._known_until - tick
        if known <= 0 and self._waited < MOST_LAG_TICKS:
            self._waited += 1
            return 0
        if known > _SLACK_TICKS and self._waited:
            self._waited -= 1
            return 2
        return 1
